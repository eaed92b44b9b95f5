/* Draws a spring's bones, their limits and links, and the colliders that it uses. */
#include "spring/spring.h"

#include "processor/joint_limits.h"

static void draw_capsule(const Drawing *drawing, const Matrix *place, float radius, float tail_radius) {
    Vec3 tail = v3_add(place->origin, place->x), axis = v3_unit_or(place->x, v3(0, 1, 0));
    Vec3 side = v3_perpendicular(axis);
    sn_draw_sphere(drawing, tail, tail_radius, SINEW_LINE_COLLIDER);
    for (int i = 0; i < 4; i++, side = v3_cross(axis, side))
        sn_draw_line(drawing, v3_add_scaled(place->origin, side, radius),
                     v3_add_scaled(tail, side, tail_radius), SINEW_LINE_COLLIDER);
}

static Vec3 box_corner(const Matrix *place, int bits) {
    return m_point(place, v3(bits & 1 ? 1.0f : -1.0f, bits & 2 ? 1.0f : -1.0f, bits & 4 ? 1.0f : -1.0f));
}

static void draw_box(const Drawing *drawing, const Matrix *place) {
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            if (!(corner & bit))
                sn_draw_line(drawing, box_corner(place, corner), box_corner(place, corner | bit),
                             SINEW_LINE_COLLIDER);
        }
    }
}

static void draw_collider(const Drawing *drawing, const Collider *collider, float skeleton_size) {
    Matrix frame = collider->joint < 0 ? m_identity() : drawing->model[collider->joint];
    Matrix place = m_mul(&frame, &collider->place);
    float size = sn_frame_size(&frame);
    if (collider->shape == SHAPE_BOX) {
        draw_box(drawing, &place);
    } else if (collider->shape == SHAPE_PLANE) {
        Vec3 normal = v3_unit(v3_cross(place.x, place.y));
        normal = v3_scale(normal, f_sign(v3_dot(normal, place.z)));
        Vec3 middle = v3_add_scaled(place.origin, normal, collider->radius * size);
        sn_draw_circle(drawing, middle, normal, skeleton_size / 4, SINEW_LINE_COLLIDER);
        sn_draw_line(drawing, middle, v3_add_scaled(middle, normal, skeleton_size / 8), SINEW_LINE_COLLIDER);
    } else {
        sn_draw_sphere(drawing, place.origin, collider->radius * size, SINEW_LINE_COLLIDER);
        if (collider->shape == SHAPE_CAPSULE)
            draw_capsule(drawing, &place, collider->radius * size, collider->tail_radius * size);
    }
}

static Vec3 tip_of(const Drawing *drawing, const SpringBone *bone) {
    return bone->tip_joint >= 0 ? drawing->model[bone->tip_joint].origin
                                : m_point(&drawing->model[bone->joint], bone->shape.tip);
}

/* The cone, or a hinge's fan, round where the incoming pose had the bone. */
static void draw_limit(const Drawing *drawing, const SpringBone *bone, Quat pulled_to, float half_angle) {
    const SinewSkeleton *skeleton = drawing->character->rig->skeleton;
    int above = skeleton->parents[bone->joint];
    Matrix parent = above < 0 ? m_identity() : drawing->model[above];
    Vec3 head = drawing->model[bone->joint].origin;
    Vec3 middle = v3_unit(
        m_vector(&parent, q_rotate(pulled_to, v3_mul(skeleton->rest[bone->joint].scale, bone->shape.tip))));
    Vec3 hinge = v3_unit(m_vector(&parent, q_rotate(pulled_to, bone->shape.hinge)));
    bool hinged = v3_dot(hinge, hinge) > 0;
    if (!hinged && half_angle >= SN_PI)
        return;
    Vec3 edge = q_rotate(q_about(hinged ? hinge : v3_perpendicular(middle), -half_angle),
                         v3_scale(middle, v3_distance(head, tip_of(drawing, bone))));
    Vec3 axis = hinged ? hinge : middle;
    float sweep = hinged ? 2 * half_angle : 2 * SN_PI;
    sn_draw_arc(drawing, head, axis, edge, sweep, SINEW_LINE_LIMIT);
    for (int i = 0; i < (hinged ? 2 : 4); i++) {
        Quat turn = q_about(axis, sweep * (float)i / (hinged ? 1.0f : 4.0f));
        sn_draw_line(drawing, head, v3_add(head, q_rotate(turn, edge)), SINEW_LINE_LIMIT);
    }
}

static void draw_bone(const Drawing *drawing, int index, const SpringFeel *feel) {
    const SpringSetup *setup = drawing->setup;
    const SpringBone *bone = &setup->bones[index];
    const BoneState *state =
        (const BoneState *)((const char *)drawing->state + spring_bones_at(setup)) + index;
    Vec3 head = drawing->model[bone->joint].origin, tip = tip_of(drawing, bone);
    float radius = feel->radius * bone->shape.radius * v3_distance(head, tip) * bone->shape.inverse_length;
    sn_draw_line(drawing, head, tip, SINEW_LINE_BONE);
    sn_draw_limit(drawing, bone->joint, bone->tip_joint);
    if (radius > 0)
        sn_draw_sphere(drawing, tip, radius, SINEW_LINE_BONE);
    if (bone->links[1] >= 0)
        sn_draw_line(drawing, tip, tip_of(drawing, &setup->bones[bone->links[1]]), SINEW_LINE_BONE);
    float opening = feel->angle_limit < 360 ? feel->angle_limit * bone->shape.angle_limit : 360;
    draw_limit(drawing, bone, setup->integrator == INTEGRATOR_VRM ? bone->shape.rest : q_unit(state->memory),
               opening < 360 ? opening * (SN_RADIANS / 2) : SN_PI);
}

void sn_spring_draw(const Drawing *drawing) {
    const SpringSetup *setup = drawing->setup;
    for (const Strand *strand = setup->strands; strand < setup->strands + setup->strand_count; strand++) {
        for (int bone = strand->first_bone; bone < strand->first_bone + strand->bone_count; bone++) {
            if (setup->bones[bone].shape.inverse_length > 0)
                draw_bone(drawing, bone,
                          (const SpringFeel *)((const char *)drawing->settings + strand->feel_at));
        }
    }
    for (int i = 0; i < setup->obstacle_count; i++)
        draw_collider(drawing, setup->obstacles[i].collider, setup->size);
}
