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

static void add_change(Modifier *modifier, int bone, SinewChannelPath path, const void *value, size_t size) {
    Change *change = &modifier->changes[modifier->change_count++];
    *change = (Change){bone, path};
    memcpy(change->value, value, size);
}

void pose_compare(Modifier *modifier) {
    const Blueprint *blueprint = modifier->blueprint;
    Xform extra;
    bool has_extra = find_extra(modifier, &extra);
    modifier->change_count = 0;
    for (int bone = 0; bone < blueprint->bone_count; bone++) {
        SinewTransform local = modifier->pose[bone];
        const SinewTransform *given = &modifier->input[bone];
        if (has_extra && sinew_skeleton_parent(blueprint->skeleton, bone) == blueprint->bone_count) {
            Xform moved = xform_product(extra, xform_of_transform(&local));
            local = transform_of_xform(&moved);
        }
        if (DIFFERS(local.translation, given->translation))
            add_change(modifier, bone, SINEW_TRANSLATION, &local.translation, sizeof local.translation);
        if (DIFFERS(local.rotation, given->rotation))
            add_change(modifier, bone, SINEW_ROTATION, &local.rotation, sizeof local.rotation);
        if (DIFFERS(local.scale, given->scale))
            add_change(modifier, bone, SINEW_SCALE, &local.scale, sizeof local.scale);
    }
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
    GDExtensionMethodBindPtr setters[] = {gd.set_bone_pose_position, gd.set_bone_pose_rotation,
                                          gd.set_bone_pose_scale};
    Object skeleton = object_of(modifier->skeleton);
    int count = modifier->character && modifier->turn.solved ? modifier->change_count : 0;
    if (count == 0 && modifier->turn.changed_bones)
        redraw(skeleton);
    modifier->turn.changed_bones = count > 0;
    for (int i = 0; i < count; i++) {
        const Change *change = &modifier->changes[i];
        invoke(setters[change->path], skeleton, &(int64_t){change->bone}, change->value, NULL);
    }
}
