#include "bake/report/probe.h"

#include "math/placement.h"

static Vec3 pose_vertex(const Record *record, const Matrix *matrices, const SinewSkinVertex *vertex) {
    Vec3 sum = v3_zero();
    for (int i = 0; i < 4 && vertex->weights[i] > 0; i++) {
        int joint = vertex->joints[i];
        Vec3 local = m_point(&record->from_rest[joint], vertex->position);
        sum = v3_add_scaled(sum, m_point(&matrices[joint], local), vertex->weights[i]);
    }
    return sum;
}

/* How far each sphere's centre is outside the ground: its radius when nothing is that near. */
static void find_heights(const Record *record, const SinewPlacement *root, const SinewSphere *spheres,
                         int count, float *heights) {
    SinewNearest found[SN_SOLE_POINTS];
    if (record->ground)
        record->ground->nearest(record->ground->context, spheres, found, count);
    for (int i = 0; i < count; i++) {
        if (!record->ground)
            heights[i] = placement_to_local(root, spheres[i].centre).y * root->scale;
        else if (found[i].hit.distance < 0)
            heights[i] = spheres[i].radius;
        else
            heights[i] = found[i].hit.distance * -f_sign(v3_dot(found[i].offset, found[i].hit.normal));
    }
}

void sn_probe_skin(const Record *record, const SinewPlacement *root, const Matrix *matrices,
                   const SinewSkinVertex *vertices, int count, SinewPoint *points, float *heights) {
    SinewSphere spheres[SN_SOLE_POINTS] = {0};
    for (int i = 0; i < count; i++) {
        points[i] = placement_to_world(root, pose_vertex(record, matrices, &vertices[i]));
        spheres[i] = (SinewSphere){points[i], SN_SEARCH * (record->leg_length * root->scale), 0};
    }
    find_heights(record, root, spheres, count, heights);
}
