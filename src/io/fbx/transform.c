/* An FBX node's transform is T Roff Rp Rpre R Rpost' Rp' Soff Sp S Sp', where ' is the inverse. */
#include "io/fbx/scene.h"

const char *const sn_fbx_part_names[] = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                         "PreRotation",     "PostRotation",  "RotationOffset",
                                         "RotationPivot",   "ScalingOffset", "ScalingPivot"};

Quat sn_fbx_euler(Vec3 degrees, int order) {
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}; /* first turn first */
    const float angles[] = {degrees.x, degrees.y, degrees.z};
    Quat rotation = q_identity();
    for (int i = 0; i < 3; i++) {
        int axis = orders[order][i] - 'x';
        if (angles[axis] != 0)
            rotation =
                q_mul(q_about(v3(axis == 0, axis == 1, axis == 2), fmodf(angles[axis], 720) * SN_RADIANS),
                      rotation);
    }
    return rotation;
}

bool sn_fbx_is_uneven(Vec3 scale) {
    return f_max(f_abs(scale.y - scale.x), f_abs(scale.z - scale.x)) > 1e-3f * f_abs(scale.x);
}

static float not_zero(float scale) {
    return f_abs(scale) < 1e-6f ? 1e-6f : scale;
}

Vec3 sn_fbx_unscale(const FbxPose *pose) {
    return v3(1 / pose->scale.x, 1 / pose->scale.y, 1 / pose->scale.z);
}

void sn_fbx_pose_node(const Fbx *fbx, int index, const Vec3 *parts, Quat rotation, FbxPose *poses) {
    const FbxNode *node = &fbx->nodes[index], *parent = &fbx->nodes[node->parent];
    if (node->oriented)
        rotation = q_mul(q_mul(sn_fbx_euler(parts[FBX_PRE_ROTATION], 0), rotation),
                         q_inverse(sn_fbx_euler(parts[FBX_POST_ROTATION], 0)));
    Vec3 scale = parts[FBX_SCALING], pivot = parts[FBX_ROTATION_PIVOT], centre = parts[FBX_SCALING_PIVOT];
    Vec3 inner = v3_add(v3_sub(parts[FBX_SCALING_OFFSET], pivot), v3_sub(centre, v3_mul(scale, centre)));
    Vec3 origin = v3_add(v3_add(parts[FBX_TRANSLATION], parts[FBX_ROTATION_OFFSET]),
                         v3_add(pivot, q_rotate(rotation, inner)));
    origin = v3_sub(origin, parent->parts[FBX_ROTATION_PIVOT]);
    if (node->scale_from >= 0)
        scale = v3_mul(scale, poses[node->scale_from].scale);
    /* A child that undoes this scale must have something left to undo. */
    FbxPose *pose = &poses[index];
    pose->scale = v3(not_zero(scale.x), not_zero(scale.y), not_zero(scale.z));
    if (node->inherit != FBX_INHERIT_MATRIX) {
        Vec3 above = poses[node->parent].scale;
        if (parent->unscaler >= 0)
            origin = v3_mul(origin, above);
        else
            scale = v3_scale(scale, 1 / above.x);
    }
    Vec3 shift = q_rotate(rotation, v3_mul(scale, node->parts[FBX_ROTATION_PIVOT]));
    pose->local = (Transform){v3_add(origin, shift), q_unit(rotation), scale};
}
