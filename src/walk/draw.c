#include "processor/draw.h"

#include "walk/setup.h"
#include "walk/walk.h"

#define SWING_LINES 10

static void draw_line(const Drawing *drawing, Vec3 from, Vec3 to, SinewLineKind kind) {
    const Matrix *to_model = &((const WalkerState *)drawing->state)->posture.to_model;
    sn_draw_line(drawing, m_point(to_model, from), m_point(to_model, to), kind);
}

static void draw_swing(const Drawing *drawing, Foot foot) {
    Vec3 from = sn_swing_point(&foot);
    float start = foot.swing.progress;
    for (int i = 1; i <= SWING_LINES; i++) {
        foot.swing.progress = f_lerp(start, 1, (float)i / SWING_LINES);
        Vec3 to = sn_swing_point(&foot);
        draw_line(drawing, from, to, SINEW_LINE_GOAL);
        from = to;
    }
}

static void draw_leg(const Drawing *drawing, const Walk *walk, int index) {
    const Leg *leg = &walk->stance->legs[index];
    const Foot *foot = &walk->state->feet[index];
    const Posture *posture = &walk->state->posture;
    const Spot *spot = &foot->spot;
    for (int i = 0; i < leg->count; i++) {
        Vec3 end = i + 1 < leg->count
                       ? drawing->model[leg->joints[i + 1].joint].origin
                       : m_point(&posture->to_model, v3_add(foot->goal.point, foot->goal.to_end));
        sn_draw_line(drawing, drawing->model[leg->joints[i].joint].origin, end, SINEW_LINE_BONE);
    }
    sn_draw_circle(drawing, m_point(&posture->to_model, spot->point),
                   q_rotate(posture->to_model_rotation, spot->normal), 0.06f * walk->stance->space.length,
                   SINEW_LINE_FOOTHOLD);
    if (is_planted(foot))
        return;
    draw_swing(drawing, *foot);
    Vec3 above = v3_add_scaled(spot->point, spot->up, 0.5f);
    draw_line(drawing, v3_add_scaled(walk->state->base.position, walk->state->base.up, 0.35f), above,
              SINEW_LINE_PROBE);
    draw_line(drawing, above, spot->point, SINEW_LINE_PROBE);
}

void sn_walker_draw(const Drawing *drawing) {
    Walk walk = sn_walk(drawing->character, drawing->processor, NULL);
    const Base *base = &walk.state->base;
    if (!walk.state->started)
        return;
    draw_line(drawing, walk.state->posture.position, base->position, SINEW_LINE_PROBE);
    draw_line(drawing, base->position, v3_add_scaled(base->position, base->velocity, 0.5f), SINEW_LINE_GOAL);
    for (int leg = 0; leg < walk.stance->leg_count; leg++) {
        if (walk.settings->debug_leg < 0 || (int)walk.settings->debug_leg == leg)
            draw_leg(drawing, &walk, leg);
    }
}
