/* The way that a foot goes through the air, and how it pitches there and on the ground. */
#include "math/placement.h"
#include "walk/probe.h"

#define PROFILE_SPACING 0.09f
#define CHECKS 12
#define HUMP_PEAK 0.36f
#define OBSTACLE_MARGIN 0.03f
#define MOST_TOE_BEND 0.6f /* radians */
#define LIFT_SPEED 0.7f    /* leg lengths a second, at the least */
#define HANGING_LIFT 0.1f

/* The ground under a swing: heights above its start, by distance along it. */
typedef struct Profile {
    int count;
    float start, spacing;
    float heights[SN_MAX_PROBES];
    float length, rise; /* to the end */
    float back, front;  /* how far the sole reaches along it */
    float slopes[2];    /* of the sole, at the start and the end */
} Profile;

/* The share of the way across. */
static float travel_share(const Swing *swing, float progress) {
    return f_smoothstep((progress - swing->wait_start) / (1 - swing->wait_start - swing->wait_end));
}

/* Steep at both ends, so that the foot does not drag. */
static float arch(const Swing *swing, float progress) {
    float squared = (2 * progress - 1) * (2 * progress - 1);
    return 1 - squared * f_lerp(1, squared, swing->steepness);
}

/* Peaks early. */
static float hump(float progress) {
    return f_smoothstep(progress < HUMP_PEAK ? progress / HUMP_PEAK : (1 - progress) / (1 - HUMP_PEAK));
}

/* Above the straight line between the ends, of which the second is `rise` higher. */
static float lift_at(const Swing *swing, float progress, float rise) {
    float more = swing->early * hump(progress) + swing->late * hump(1 - progress);
    if (more > 0) {
        float room = f_max(swing->ceiling - travel_share(swing, progress) * rise, 0);
        more = smooth_min(more, room, 0.6f * f_min(more, room) + 1e-6f);
    }
    return swing->height * arch(swing, progress) + more;
}

static float lift_of(const Foot *foot) {
    const Swing *swing = &foot->swing;
    return lift_at(swing, swing->progress, v3_dot(v3_sub(foot->spot.point, swing->from.point), swing->up));
}

static float detour_share(const Swing *swing) {
    return 1 - f_smoothstep((swing->progress - swing->detour_progress) / (0.92f - swing->detour_progress));
}

SN_INLINE Vec3 lifted_point(const Foot *foot, float lift) {
    const Swing *swing = &foot->swing;
    Vec3 level = v3_lerp(swing->from.point, foot->spot.point, travel_share(swing, swing->progress));
    /* A foot that is under its new path hurries up to it. */
    float under = f_min(v3_dot(swing->detour, swing->up), 0), left = detour_share(swing);
    float hurried = under * (left * left * left * left - left);
    return v3_add_scaled(v3_add_scaled(level, swing->up, lift + hurried), swing->detour, left);
}

Vec3 sn_swing_point(const Foot *foot) {
    return lifted_point(foot, lift_of(foot));
}

Quat sn_swing_rotation(const Foot *foot) {
    const Swing *swing = &foot->swing;
    Quat rotation = q_nlerp(swing->from.rotation, foot->spot.rotation, travel_share(swing, swing->progress));
    if (swing->detour_progress == 0)
        return rotation;
    return q_mul(q_from_turn(v3_scale(swing->detour_turn, detour_share(swing))), rotation);
}

static float slope_along(Vec3 normal, Vec3 up, Vec3 course) {
    return f_clamp(-v3_dot(normal, course) / f_max(v3_dot(normal, up), 0.1f), -1, 1);
}

static void feel_profile(const Walk *walk, int leg, Profile *profile) {
    const Foot *foot = &walk->state->feet[leg];
    const Swing *swing = &foot->swing;
    const Sole *sole = &walk->stance->legs[leg].sole;
    Vec3 chord = v3_sub(foot->spot.point, swing->from.point), level = v3_reject(chord, swing->up),
         course = v3_unit(level);
    Vec3 own = q_unrotate(foot->spot.rotation, course);
    profile->length = v3_length(level);
    profile->rise = v3_dot(chord, swing->up);
    profile->back =
        f_min(own.x * sole->low.x, own.x * sole->high.x) + f_min(own.z * sole->low.z, own.z * sole->high.z);
    profile->front =
        f_max(own.x * sole->low.x, own.x * sole->high.x) + f_max(own.z * sole->low.z, own.z * sole->high.z);
    profile->slopes[0] = slope_along(swing->from.normal, swing->up, course);
    profile->slopes[1] = slope_along(foot->spot.normal, swing->up, course);
    profile->start = 0.5f * profile->back + 0.03f;
    float span = f_max(profile->length + 0.5f * profile->front - 0.03f - profile->start, 0);
    profile->count = i_min(2 + (int)(f_min(span, 10) / PROFILE_SPACING), SN_MAX_PROBES);
    profile->spacing = span / (float)(profile->count - 1);
    Probe probes[SN_MAX_PROBES];
    Touch touches[SN_MAX_PROBES];
    for (int i = 0; i < profile->count; i++) {
        float share = (profile->start + profile->spacing * (float)i) / f_max(profile->length, 1e-3f);
        probes[i] = probe_down(v3_add_scaled(swing->from.point, chord, share), swing->up, 0.55f, 0.2f);
        probes[i].length = f_min(probes[i].length, walk->legs[leg].corner_probe);
    }
    sn_probe_all(walk, probes, touches, profile->count);
    for (int i = 0; i < profile->count; i++)
        profile->heights[i] =
            touches[i].hit ? v3_dot(v3_sub(touches[i].point, swing->from.point), swing->up) : -10;
}

/* How far the foot is under the ground at a point of its swing. An edge may lie anywhere between samples, and
 * the foot moves on between checks. */
static float depth_at(const Swing *swing, const Profile *profile, float progress) {
    float share = travel_share(swing, progress), along = share * profile->length, needed = -10;
    float doubt = profile->spacing + 0.06f * profile->length * f_sqrt(4 * share * (1 - share));
    float slope = f_lerp(profile->slopes[0], profile->slopes[1], share);
    for (int i = 0; i < profile->count; i++) {
        float offset = profile->start + profile->spacing * (float)i - along;
        if (offset > profile->back - doubt && offset < profile->front + doubt)
            needed = f_max(needed, profile->heights[i] - slope * offset);
    }
    float margin = f_min(OBSTACLE_MARGIN, 0.5f * swing->height) * arch(swing, progress);
    return needed + margin - share * profile->rise - swing->height * arch(swing, progress) -
           swing->early * hump(progress) - swing->late * hump(1 - progress);
}

/* Works from the middle outwards, where the humps have the most hold. */
static void clear_profile(Swing *swing, const Profile *profile) {
    swing->early = swing->late = 0;
    for (int check = 0; check < CHECKS; check++) {
        int outward = check / 2;
        float from_end = 0.47f - 0.055f * (float)outward, progress = check % 2 ? 1 - from_end : from_end;
        float depth = depth_at(swing, profile, progress), *more = check % 2 ? &swing->late : &swing->early;
        if (depth > 0)
            *more = f_min(*more + depth / hump(from_end), 0.6f);
    }
}

/* Where a swing must rise a lot, the foot first rises on the spot. */
static void clear_ground(const Walk *walk, int leg) {
    Swing *swing = &walk->state->feet[leg].swing;
    Profile profile;
    feel_profile(walk, leg, &profile);
    swing->wait_start = swing->wait_end = 0;
    swing->ceiling = f_max(profile.rise, 0);
    for (int i = 0; i < profile.count; i++)
        swing->ceiling = f_max(swing->ceiling, profile.heights[i]);
    float slope = f_max(f_abs(profile.slopes[0]), f_abs(profile.slopes[1]));
    swing->ceiling += 1.5f * OBSTACLE_MARGIN + slope * f_max(profile.front, -profile.back);
    clear_profile(swing, &profile);
    if (swing->early < 0.04f && swing->late < 0.04f)
        return;
    swing->wait_start = f_min(swing->early, 0.13f);
    swing->wait_end = f_min(swing->late, 0.13f);
    clear_profile(swing, &profile);
}

void sn_swing_shape(const Walk *walk, int leg) {
    const Stance *stance = walk->stance;
    Foot *foot = &walk->state->feet[leg];
    Swing *swing = &foot->swing;
    Vec3 chord = v3_sub(foot->spot.point, swing->from.point);
    float length = v3_length(chord), running = f_saturate((0.55f - walk->state->gait.duty) / 0.2f);
    float usual = stance->sprawled ? 0.15f : (stance->biped ? 0.05f : 0.085f) + 0.09f * running;
    swing->up =
        v3_unit_or(v3_lerp(foot->spot.up, swing->from.up, walk->settings->corner_probe_point), foot->spot.up);
    /* A short step is lower, and so is an upright leg's step to the side. */
    float ahead = q_unrotate(swing->from.rotation, chord).z,
          stride = stance->sprawled ? length : f_abs(ahead);
    swing->height = or_auto(walk->legs[leg].step_height, usual) * f_lerp(0.7f, 1, f_saturate(stride / 0.6f));
    swing->height *= 1 - 0.8f * f_min(walk->state->gait.steepness, 0.4f);
    swing->steepness = f_saturate(LIFT_SPEED * swing->duration / (4 * swing->height + 1e-6f) - 1);
    swing->forwardness = f_saturate(ahead / 0.9f);
    if (walk->legs[leg].corner_probe > 0 && length > 0.02f)
        clear_ground(walk, leg);
}

static void land(const Walk *walk, int leg) {
    WalkerState *state = walk->state;
    Foot *foot = &state->feet[leg];
    foot->swing.progress = 1;
    foot->stood = 0;
    foot->idle_share = random_between(&state->random, 0, 1);
    if (!foot->spot.grounded)
        return;
    SinewEvent *event = sn_post_event(walk->character, SINEW_EVENT_FOOTFALL, walk->processor);
    event->leg = leg;
    event->weight = sn_processor_state(walk->character, &walk->character->rig->processors[walk->processor])
                        ->outcome.weight;
    event->point = placement_to_world(&state->anchor, foot->spot.point);
    event->normal = q_rotate(state->anchor.rotation, foot->spot.normal);
    event->surface = foot->spot.surface;
}

/* A foot with nothing to stand on is carried near its home. */
static void hang(const Walk *walk, int leg) {
    const Base *base = &walk->state->base;
    Foot *foot = &walk->state->feet[leg];
    Vec3 home =
        v3_add(base->position, base_vector(base, v3_add_scaled(leg_home(walk, leg), AXIS_UP, HANGING_LIFT)));
    float blend = walk->snap ? 1 : 1 - decay_of(walk->delta_time / 0.1f);
    foot->wish = foot->spot.point =
        v3_lerp(v3_add_scaled(foot->spot.point, base->motion, walk->delta_time), home, blend);
    foot->wish_forward = base->forward;
    foot->spot.rotation = q_nlerp(foot->spot.rotation, sn_facing(base->up, base->forward), blend);
}

/* Radians, heel up. It rises as the foot trails, peaks early in the air, and turns to toes up for landing. */
static float wanted_pitch(const Walk *walk, int leg) {
    const LegSettings *settings = &walk->legs[leg];
    const Base *base = &walk->state->base;
    const Foot *foot = &walk->state->feet[leg];
    const Swing *swing = &foot->swing;
    const Leg *geometry = &walk->stance->legs[leg];
    bool biped = walk->stance->biped;
    /* A long foot lifts its ankle as much by a smaller angle. */
    float lever = geometry->sole.centre.z + geometry->sole.high.z - geometry->end.z;
    float trail = or_auto(settings->trail_angle, f_min(biped ? 38 : 30, 12 / f_max(lever, 0.01f))) *
                  SN_RADIANS * settings->foot_roll;
    if (is_planted(foot)) {
        float behind =
            v3_dot(v3_sub(base->position, foot->spot.point), base->forward) + leg_home(walk, leg).z;
        return trail * f_smoothstep((behind - 0.1f) / 0.38f) *
               f_saturate(v3_dot(base->velocity, base->forward) / 0.3f);
    }
    float level =
        1 - f_saturate((f_abs(v3_dot(v3_sub(foot->spot.point, swing->from.point), swing->up)) - 0.1f) / 0.1f);
    float lead = or_auto(settings->lead_angle, biped ? 14 * level : 4) * SN_RADIANS * settings->foot_roll;
    float peak = f_lerp(biped ? 1.35f : 2.1f, 0.6f, f_saturate(walk->state->gait.steepness / 0.35f)),
          turn_from = biped ? 0.1f : 0.35f;
    return swing->forwardness *
           f_lerp(peak * trail, -lead,
                  f_smoothstep((swing->progress - turn_from) / ((biped ? 0.8f : 0.9f) - turn_from)));
}

/* The toes stay down while the heel rises, until they can bend no more; then the sole rolls over them. */
static void pitch_foot(const Walk *walk, int leg) {
    const Leg *geometry = &walk->stance->legs[leg];
    Foot *foot = &walk->state->feet[leg];
    FootGoal *goal = &foot->goal;
    float rate = foot->pitch.value > 0 ? walk->legs[leg].trail_rate : walk->legs[leg].lead_rate;
    float pitch = ease(&foot->pitch, wanted_pitch(walk, leg), walk_easing(walk, 2 / rate));
    float bending = is_planted(foot) ? 1 : 1 - f_smoothstep(foot->swing.progress / 0.4f);
    goal->toe_bend = geometry->toe < 0 ? 0 : f_clamp(pitch, 0, MOST_TOE_BEND) * bending;
    goal->rotation = q_mul(goal->rotation, q_about(AXIS_SIDE, pitch - goal->toe_bend));
    Vec3 from_toe =
        q_rotate(q_about(AXIS_SIDE, goal->toe_bend), v3_sub(geometry->end, geometry->toe_position));
    goal->to_end =
        q_rotate(goal->rotation, v3_add(v3_sub(geometry->toe_position, geometry->sole.centre), from_toe));
    WRoll before = {wq_splat(foot->roll.rotation), wv3_splat(foot->roll.drift)};
    WRoll roll =
        roll_sole(&geometry->sole, &before, wq_splat(goal->rotation), wv3_splat(goal->normal), goal->grip);
    foot->roll =
        (Roll){goal->rotation, wv3_lane(roll.drift, 0), wv3_lane(roll.offset, 0), wv3_lane(roll.lowest, 0)};
}

void sn_move_foot(const Walk *walk, int leg) {
    Foot *foot = &walk->state->feet[leg];
    Swing *swing = &foot->swing;
    if (!is_planted(foot)) {
        swing->progress += walk->delta_time / swing->duration;
        if (swing->progress > 0.9999f)
            land(walk, leg);
    }
    if (is_planted(foot)) {
        if (!foot->spot.grounded)
            hang(walk, leg);
        foot->stood = f_min(foot->stood + walk->delta_time, 1e4f);
        foot->level = foot->spot.point;
        foot->goal =
            (FootGoal){foot->spot.point, foot->spot.normal, .rotation = foot->spot.rotation, .grip = 1};
    } else {
        float lift = lift_of(foot);
        Vec3 point = lifted_point(foot, lift);
        foot->level = v3_add_scaled(point, swing->up, -lift);
        Quat rotation = sn_swing_rotation(foot);
        foot->goal = (FootGoal){point, q_rotate(rotation, AXIS_UP), .rotation = rotation,
                                .curl = hump(swing->progress),
                                .grip = decay_of(3 * walk->delta_time / swing->duration)};
    }
    if (walk->stance->legs[leg].flat)
        pitch_foot(walk, leg);
}
