/* How high and how low the legs let the body be. */
#include "walk/walk.h"

#define FASTEST_SET_DOWN 0.3f /* leg lengths a second */

/* The height along `axis`, from `hip`, at which a leg that ends at `end` is `reach` long. */
static float highest_for(Vec3 hip, Vec3 end, Vec3 axis, float reach) {
    Vec3 line = v3_sub(end, hip);
    float along = v3_dot(line, axis), across_squared = v3_dot(line, line) - along * along;
    return along + f_sqrt(f_max(reach * reach - across_squared, 0.04f * reach * reach));
}

/* How much higher the body may be for one leg, some seconds from now, with the foot on its spot. */
SN_INLINE float leg_headroom(const Walk *walk, int leg, const Matrix *body, float seconds) {
    const Leg *geometry = &walk->stance->legs[leg];
    const Foot *foot = &walk->state->feet[leg];
    Vec3 axis = walk->state->body.lift_axis;
    Vec3 hip = v3_add_scaled(m_point(body, foot->hip), v3_reject(walk->state->body.travel, axis), seconds);
    Vec3 end = is_planted(foot)
                   ? v3_add(v3_add(foot->goal.point, foot->roll.offset), foot->goal.to_end)
                   : v3_add(foot->spot.point,
                            q_rotate(foot->spot.rotation, v3_sub(geometry->end, geometry->sole.centre)));
    return highest_for(hip, end, axis, geometry->length);
}

/* The share of the descent to a landing that is still to come, at a point of the swing. A small one comes
 * late, so that the standing leg is straight as the body passes over it. */
static float descent_left(const Swing *swing, float progress) {
    float start = f_lerp(0.55f, 0.15f, f_saturate((swing->descent - 0.1f) / 0.12f));
    return 1 - f_smoothstep((progress - start) / (1 - start));
}

/* How much higher the body must be for a leg to keep `spare` of its length above its tightest exact fold. */
static float lacking_for_fold(const Walk *walk, int leg, float spare) {
    const Leg *geometry = &walk->stance->legs[leg];
    return (geometry->shortest / geometry->reach + spare - walk->state->feet[leg].stretch) * geometry->length;
}

/* The body stops short of driving a leg's opposite into the ground, and lets the lower foot hang instead. */
static float least_room(const Walk *walk, int leg) {
    int opposite = walk->walker->neighbours[leg][SN_OPPOSITE];
    if (opposite < 0)
        return -INFINITY;
    const Foot *foot = &walk->state->feet[opposite];
    return lacking_for_fold(walk, opposite, 0.02f) - (is_planted(foot) ? 0 : 2 * foot->swing.progress);
}

/* What this step leaves of the gap under a hanging foot, so that the body is not snatched down. */
static float hanging_gap(const Walk *walk, int leg) {
    float beyond = walk->state->feet[leg].stretch - 1;
    if (beyond <= 0 || walk->snap)
        return 0;
    return f_min(beyond, 0.2f) * walk->stance->legs[leg].length * 1.5f * decay_of(walk->delta_time / 0.05f);
}

/* The body comes down to a landing through the whole of the swing. */
Headroom sn_headroom(const Walk *walk, Vec3 position) {
    WalkerState *state = walk->state;
    Matrix body = m_rigid(state->posture.rotation, position);
    Headroom room = {INFINITY, INFINITY, -INFINITY, {INFINITY, INFINITY}};
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        Swing *swing = &state->feet[leg].swing;
        if (!state->feet[leg].spot.grounded)
            continue;
        float easy = leg_headroom(walk, leg, &body, (1 - swing->progress) * swing->duration), most = easy;
        if (swing->progress >= 1 && !walk->stance->sprawled) {
            float until_due = (1 - state->feet[leg].phase) / state->gait.frequency;
            easy = f_min(easy,
                         leg_headroom(walk, leg, &body, f_min(until_due, 0.8f * walk->settings->body_lag)));
            room.least = f_max(room.least, lacking_for_fold(walk, leg, 0.1f));
        } else if (swing->progress < 1) {
            if (swing->descent < 0)
                swing->descent =
                    f_min(f_max(-easy, 0) / f_max(descent_left(swing, swing->progress), 0.1f), 1) + 0.06f;
            float left = descent_left(swing, swing->progress), young = 1 - swing->progress;
            easy +=
                swing->descent *
                (1.07f * descent_left(swing, swing->progress + walk->settings->body_lag / swing->duration) -
                 0.07f);
            most += 1.2f * swing->descent * left + FASTEST_SET_DOWN * young * swing->duration + young * young;
        }
        if (!walk->stance->sprawled) {
            float least = least_room(walk, leg);
            easy = f_max(easy, least);
            most = f_max(most + hanging_gap(walk, leg), least);
        }
        float *end = &room.ends[walk->stance->legs[leg].hip.z > 0];
        *end = f_min(*end, easy);
        room.easy = f_min(room.easy, easy);
        room.most = f_min(room.most, most);
    }
    return room;
}
