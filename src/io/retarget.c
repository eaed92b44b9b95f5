/* A clip from another file, with the humanoid maps of VRM and VRMA files as tags. */
#include "anatomy/retarget.h"
#include "io/gltf/clips.h"
#include "io/humanoid.h"

static void warn_of_the_rest(const SinewModel *source, const char *name) {
    const json_t *vrma = sn_json_extension(source->root, "VRMC_vrm_animation");
    if (sn_clip_has_more(source, sn_model_find_clip(source, name ? name : "#0", NULL)))
        sn_model_warn(
            source,
            "the clip's morph weights and animation pointers are left out, since they are of its own meshes");
    if (json_object_get(vrma, "expressions") || json_object_get(vrma, "lookAt"))
        sn_model_warn(source, "its expressions and gaze are left out");
}

SinewClip *sn_model_retarget(const SinewModel *model, const SinewSkeleton *skeleton, const SinewTag *tags,
                             int tag_count, const SinewModel *source, const char *name, SinewError *error) {
    SinewSkeleton *source_skeleton = sinew_model_create_skeleton(source, error);
    SinewClip *original =
        source_skeleton ? sinew_model_create_clip(source, source_skeleton, name, error) : NULL;
    SinewClip *clip = NULL;
    Arena arena = sn_arena(model->options.allocator);
    HumanTags from, to;
    BindPoses binds;
    bool ready = original && sn_model_bind_pose(source, &arena, &binds.source, error) &&
                 sn_model_bind_pose(model, &arena, &binds.target, error);
    if (ready && sn_human_tags(&from, source, source_skeleton, NULL, 0, &arena) &&
        sn_human_tags(&to, model, skeleton, tags, tag_count, &arena)) {
        SinewRetargetDef def = {sizeof def, original,  skeleton, from.count,
                                to.count,   from.tags, to.tags,  model->options.allocator};
        if (sn_json_count(model->root, "nodes") < skeleton->joint_count)
            binds.target = NULL;
        clip = sn_clip_retarget(&def, binds, error);
        if (!clip)
            sn_error_prefix(error, "%s on %s", source->name, model->name);
        else
            warn_of_the_rest(source, name);
    } else if (ready) {
        sn_fail_memory(error);
    }
    sn_arena_release(arena);
    sinew_clip_destroy(original);
    sinew_skeleton_destroy(source_skeleton);
    return clip;
}

SinewClip *sinew_model_retarget_clip(const SinewModel *model, const SinewSkeleton *skeleton,
                                     const SinewModel *source, const char *name, SinewError *error) {
    return sn_model_retarget(model, skeleton, NULL, 0, source, name, error);
}
