/* A Skeleton3D as a Sinew skeleton. */
#include "rig/recipe.h"

void recipe_add_bones(Var recipe, Var skeleton, Xform mount) {
    Var names = v_new(TYPE(ARRAY)), parents = v_new(TYPE(ARRAY)), rests = v_new(TYPE(ARRAY));
    int64_t count = as_int(ask(skeleton, "get_bone_count"));
    for (int64_t bone = 0; bone < count; bone++) {
        append(names, CALL(skeleton, "get_bone_name", v_int(bone)));
        append(parents, CALL(skeleton, "get_bone_parent", v_int(bone)));
        append(rests, CALL(skeleton, "get_bone_rest", v_int(bone)));
    }
    put(recipe, "names", names);
    put(recipe, "parents", parents);
    put(recipe, "rests", rests);
    put(recipe, "mount", v_xform(mount));
}

static Xform *rests_in_model(const SinewSkeleton *skeleton) {
    size_t count = (size_t)sinew_skeleton_joint_count(skeleton);
    SinewMatrix *matrices = temporary(count, sizeof *matrices);
    Xform *rests = temporary(count, sizeof *rests);
    sinew_pose_matrices(skeleton, sinew_skeleton_rest(skeleton), matrices);
    for (size_t i = 0; i < count; i++) {
        SinewMatrix m = matrices[i];
        rests[i] = (Xform){{{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}}, m.origin};
    }
    return rests;
}

SinewSkeleton *recipe_make_skeleton(Var recipe, Var faults, SinewError *error) {
    Var bone_names = get(recipe, "names"), bone_parents = get(recipe, "parents"),
        bone_rests = get(recipe, "rests");
    int mount = size_of(bone_names);
    size_t count = (size_t)mount + 1;
    int *parents = temporary(count, sizeof *parents);
    SinewTransform *rest = temporary(count, sizeof *rest);
    const char **names = temporary(count, sizeof *names);
    bool *skinned = temporary(count, sizeof *skinned);
    for (int joint = 0; joint <= mount; joint++) {
        Xform local = as_xform(joint < mount ? item(bone_rests, joint) : get(recipe, "mount"));
        rest[joint] = transform_of_xform(&local);
        parents[joint] = -1;
    }
    for (int bone = 0; bone < mount; bone++) {
        int parent = (int)as_int(item(bone_parents, bone));
        parents[bone] = parent < 0 ? mount : parent;
        names[bone] = as_text(item(bone_names, bone));
        skinned[bone] = true;
    }
    SinewSkeletonDef def = {
        sizeof def, mount + 1, parents, rest, names, skinned, .forward = as_vec3(get(recipe, "forward"))};
    /* The skin is placed by the bones, so they are made once without it. */
    SinewSkeleton *bare = sinew_skeleton_create(&def, error);
    if (!bare)
        return NULL;
    def.vertices = recipe_make_skin(recipe, rests_in_model(bare), &def.vertex_count, faults);
    sinew_skeleton_destroy(bare);
    return sinew_skeleton_create(&def, error);
}
