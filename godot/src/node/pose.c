/* Takes the skeleton's pose in, and gives it the result. */
#include "node/modifier.h"

#include <string.h>

#define DIFFERS(a, b) (memcmp(&(a), &(b), sizeof(a)) != 0)

void pose_read(Modifier *modifier) {
    Object skeleton = object_of(modifier->skeleton);
    for (int64_t bone = 0; bone < modifier->blueprint->bone_count; bone++) {
        SinewTransform *local = &modifier->input[bone];
        invoke(gd.get_bone_pose_position, skeleton, &bone, NULL, &local->translation);
        invoke(gd.get_bone_pose_rotation, skeleton, &bone, NULL, &local->rotation);
        invoke(gd.get_bone_pose_scale, skeleton, &bone, NULL, &local->scale);
    }
}

/* The root bones take on what no node shows: a mount that was moved, and in the editor the walker's travel.
 */
static bool find_extra(const Modifier *modifier, Xform *extra) {
    const Blueprint *blueprint = modifier->blueprint;
    const SinewTransform *mount = &modifier->pose[blueprint->bone_count];
    bool travels = previews(modifier, PREVIEW_WALK);
    if (!travels && !DIFFERS(*mount, modifier->input[blueprint->bone_count]))
        return false;
    *extra = xform_of_transform(mount);
    if (travels) {
        SinewPlacement root = sinew_character_root(modifier->character);
        Xform travel = xform_product(xform_inverse(xform_of_placement(&modifier->placing.root)),
                                     xform_of_placement(&root));
        *extra = xform_product(travel, *extra);
    }
    *extra = xform_product(blueprint->unmount, *extra);
    return true;
}

/* A skeleton in which no bone is set leaves its skin as it was, with the last change still in it. */
static void redraw(Object skeleton) {
    int64_t bone = 0;
    SinewVec3 scale;
    if (!skeleton || as_int(ask(v_object(skeleton), "get_bone_count")) == 0)
        return;
    invoke(gd.get_bone_pose_scale, skeleton, &bone, NULL, &scale);
    invoke(gd.set_bone_pose_scale, skeleton, &bone, &scale, NULL);
}

void pose_write(Modifier *modifier) {
    const Blueprint *blueprint = modifier->blueprint;
    Object skeleton = object_of(modifier->skeleton);
    Xform extra;
    bool solved = modifier->character && modifier->turn.solved,
         has_extra = solved && find_extra(modifier, &extra);
    bool changes =
        has_extra || (solved && memcmp(modifier->pose, modifier->input,
                                       (size_t)blueprint->bone_count * sizeof(SinewTransform)) != 0);
    if (!changes && modifier->turn.changed_bones)
        redraw(skeleton);
    modifier->turn.changed_bones = changes;
    if (!changes)
        return;
    for (int64_t bone = 0; bone < blueprint->bone_count; bone++) {
        SinewTransform local = modifier->pose[bone];
        const SinewTransform *given = &modifier->input[bone];
        if (has_extra && sinew_skeleton_parent(blueprint->skeleton, (int)bone) == blueprint->bone_count) {
            Xform moved = xform_product(extra, xform_of_transform(&local));
            local = transform_of_xform(&moved);
        }
        /* Each call costs the skeleton some work, and most bones only turn, if that. */
        if (DIFFERS(local.translation, given->translation))
            invoke(gd.set_bone_pose_position, skeleton, &bone, &local.translation, NULL);
        if (DIFFERS(local.rotation, given->rotation))
            invoke(gd.set_bone_pose_rotation, skeleton, &bone, &local.rotation, NULL);
        if (DIFFERS(local.scale, given->scale))
            invoke(gd.set_bone_pose_scale, skeleton, &bone, &local.scale, NULL);
    }
}
