#include "processor/draw.h"

#include "math/placement.h"

#define LINES_A_TURN 24

static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

void sn_draw_line(const Drawing *drawing, Vec3 from, Vec3 to, SinewLineKind kind) {
    const SinewPlacement *root = &drawing->character->root;
    SinewPoint ends[] = {placement_to_world(root, from), placement_to_world(root, to)};
    drawing->line(drawing->context, &ends[0], &ends[1], kind);
}

void sn_draw_cross(const Drawing *drawing, Vec3 centre, float radius, SinewLineKind kind) {
    for (int i = 0; i < SN_COUNT(axes); i++)
        sn_draw_line(drawing, v3_add_scaled(centre, axes[i], -radius), v3_add_scaled(centre, axes[i], radius),
                     kind);
}

void sn_draw_arc(const Drawing *drawing, Vec3 centre, Vec3 axis, Vec3 start, float angle,
                 SinewLineKind kind) {
    int count = 1 + (int)(f_saturate(f_abs(angle) / (2 * SN_PI)) * (LINES_A_TURN - 0.5f));
    Vec3 from = v3_add(centre, start);
    for (int i = 1; i <= count; i++) {
        Vec3 to = v3_add(centre, q_rotate(q_about(axis, angle * (float)i / (float)count), start));
        sn_draw_line(drawing, from, to, kind);
        from = to;
    }
}

void sn_draw_circle(const Drawing *drawing, Vec3 centre, Vec3 axis, float radius, SinewLineKind kind) {
    sn_draw_arc(drawing, centre, axis, v3_scale(v3_perpendicular(axis), radius), 2 * SN_PI, kind);
}

void sn_draw_sphere(const Drawing *drawing, Vec3 centre, float radius, SinewLineKind kind) {
    for (int i = 0; i < SN_COUNT(axes); i++)
        sn_draw_circle(drawing, centre, axes[i], radius, kind);
}

bool sn_drawing_target(const Drawing *drawing, TargetRef target, Vec3 *position) {
    if (target.joint >= 0) {
        *position = drawing->model[target.joint].origin;
        return true;
    }
    const SinewCharacter *character = drawing->character;
    const Target *found =
        target.target < 0 ? NULL : sn_set_target(character, drawing->processor->set, target.target);
    if (!found || !found->present)
        return false;
    *position = placement_to_local(&character->root, found->position);
    if (found->is_aim)
        *position = v3_limit(*position, 4 * character->rig->size);
    return true;
}

static void draw_processor(Drawing *drawing, const Processor *processor) {
    drawing->processor = processor;
    drawing->setup = processor->setup;
    drawing->settings = sn_character_at(drawing->character, processor->settings_at);
    drawing->state = sn_character_at(drawing->character, processor->state_at);
    if (processor->type->draw)
        processor->type->draw(drawing);
}

void sinew_character_draw(const SinewCharacter *character, const SinewMatrix *matrices, int processor,
                          SinewDrawLine *line, void *context) {
    const SinewRig *rig = character->rig;
    Drawing drawing = {.character = character, .model = matrices, .line = line, .context = context};
    for (int id = 0; id < rig->processor_count; id++) {
        if (id == processor || (processor == -1 && sinew_character_outcome(character, id).weight > 0))
            draw_processor(&drawing, &rig->processors[id]);
    }
}
