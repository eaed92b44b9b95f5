#include "processor/draw.h"

#include "walk/setup.h"
#include "walk/walk.h"

#define SWING_LINES 10
/* Leg lengths. */
#define FOOTHOLD_RADIUS 0.06f
#define PROBE_START 0.35f
#define PROBE_TOP 0.5f
#define VELOCITY_TIME 0.5f /* seconds of travel that its line shows */

static void draw_line(const Drawing *drawing, Vec3 from, Vec3 to, SinewLineKind kind) {
    const Matrix *to_model = &((const WalkerState *)drawing->state)->posture.to_model;
    sn_draw_line(drawing, m_point(to_model, from), m_point(to_model, to), kind);
}

static void draw_swing(const Drawing *drawing, const Walk *walk, int leg) {
    Footstep step = *step_of(walk, leg);
    Vec3 from = sn_swing_pose(walk, leg, &step).point;
    float start = step.swing.progress;
    for (int i = 1; i <= SWING_LINES; i++) {
        step.swing.progress = f_lerp(start, 1, (float)i / SWING_LINES);
        Vec3 to = sn_swing_pose(walk, leg, &step).point;
        draw_line(drawing, from, to, SINEW_LINE_GOAL);
        from = to;
    }
}

static void draw_leg(const Drawing *drawing, const Walk *walk, int index) {
    const Leg *leg = &walk->physique->legs[index];
    const Foot *foot = &walk->state->feet[index];
    const Posture *posture = &walk->state->posture;
    const Foothold *foothold = &foot->step.foothold;
    for (int i = 0; i < leg->count; i++) {
        Vec3 end = i + 1 < leg->count
                       ? drawing->model[leg->joints[i + 1].joint].origin
                       : m_point(&posture->to_model, v3_add(foot->pose.goal.point, foot->pose.goal.to_end));
        sn_draw_line(drawing, drawing->model[leg->joints[i].joint].origin, end, SINEW_LINE_BONE);
    }
    sn_draw_circle(drawing, m_point(&posture->to_model, foothold->point),
                   q_rotate(posture->to_model_rotation, foothold->normal),
                   FOOTHOLD_RADIUS * walk->physique->space.length, SINEW_LINE_FOOTHOLD);
    if (is_planted(&foot->step))
        return;
    draw_swing(drawing, walk, index);
    Vec3 above = v3_add_scaled(foothold->point, foothold->up, PROBE_TOP);
    draw_line(drawing, v3_add_scaled(walk->base->position, walk->base->up, PROBE_START), above,
              SINEW_LINE_PROBE);
    draw_line(drawing, above, foothold->point, SINEW_LINE_PROBE);
}

void sn_walker_draw(const Drawing *drawing) {
    Walk walk = sn_walk(drawing->character, drawing->processor, NULL);
    const Base *base = walk.base;
    if (!walk.state->started)
        return;
    draw_line(drawing, walk.state->posture.position, base->position, SINEW_LINE_PROBE);
    draw_line(drawing, base->position, v3_add_scaled(base->position, base->velocity, VELOCITY_TIME),
              SINEW_LINE_GOAL);
    for (int leg = 0; leg < walk.physique->leg_count; leg++) {
        if (walk.settings->debug_leg < 0 || (int)walk.settings->debug_leg == leg)
            draw_leg(drawing, &walk, leg);
    }
}
