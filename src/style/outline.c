#include "style/upper_body.h"

/* The joint that holds the skin nearest to a point of model space, or with no skin the nearest joint. */
static int holder_of(const SinewSkeleton *skeleton, const JointChain *carriers, Vec3 point) {
    int holder = carriers->count ? carriers->joints[0] : 0;
    float least = INFINITY;
    for (int i = 0; i < (skeleton->vertex_count ? skeleton->vertex_count : skeleton->joint_count); i++) {
        int joint = skeleton->vertex_count ? skeleton->vertices[i].joints[0] : i;
        Vec3 gap = v3_sub(
            skeleton->vertex_count ? skeleton->vertices[i].position : sn_rest_position(skeleton, i), point);
        if (v3_dot(gap, gap) < least && sn_is_carried(skeleton, carriers, joint)) {
            least = v3_dot(gap, gap);
            holder = joint;
        }
    }
    return holder;
}

Outline sn_find_outline(const Physique *physique, const UpperBody *upper) {
    Outline outline = {0};
    for (int i = 0; i < physique->hull_count; i++)
        outline.points[outline.count++] = physique->hull[i];
    for (int part = 0; upper && part < upper->extremity_count; part++) {
        outline.points[outline.count++] = upper->extremities[part].root;
        for (int i = 0; i < SN_EXTREMITY_PROBES; i++)
            outline.points[outline.count++] = upper->extremities[part].probes[i];
    }
    return outline;
}

void sn_attach_outline(const Outline *outline, const Physique *physique, const SinewSkeleton *skeleton,
                       const JointChain *carriers, SolePoint *attached) {
    for (int i = 0; i < outline->count; i++) {
        Vec3 point = sn_from_character(&physique->space,
                                       v3_add_scaled(outline->points[i], AXIS_UP, physique->rest_height));
        int joint = holder_of(skeleton, carriers, point);
        Matrix inward = m_inverse(&skeleton->rest_model[joint]);
        attached[i] = (SolePoint){joint, m_point(&inward, point)};
    }
}
