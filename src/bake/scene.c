#include "bake/scene.h"

#include "author/builder.h"
#include "bake/shot/open.h"
#include "bake/stage.h"
#include "bake/styles.h"
#include "processor/processor.h"

#include <string.h>

static bool retarget_clip(Scene *scene, const char *name, SinewError *error) {
    const TagList *own = &scene->rig->tags;
    SinewTag *tags = SN_NEW(scene->arena, SinewTag, own->count);
    if (!tags)
        return sn_fail_memory(error);
    for (int i = 0; i < own->count; i++)
        tags[i] = (SinewTag){own->tags[i].name, own->tags[i].joint};
    SinewModelOptions options = scene->options;
    options.up = scene->shot->clip_up;
    SinewModel *source = scene->clip_model = sn_open_model(scene->shot->clip_from, &options, error);
    if (source)
        scene->clip = sn_model_retarget(scene->model, scene->skeleton, tags, own->count, source, name, error);
    return scene->clip || sn_value_locate(sn_value_get(scene->shot->tree, "clip_from"), error);
}

/* After the rig is compiled, since its tags guide retargeting. */
static bool open_clip(Scene *scene, SinewError *error) {
    const Value *clip = sn_value_get(scene->shot->tree, "clip");
    if (scene->shot->clip_from)
        return retarget_clip(scene, clip ? clip->text : NULL, error);
    if (clip)
        scene->clip = sinew_model_create_clip(scene->model, scene->skeleton, clip->text, error);
    return !clip || scene->clip || sn_value_locate(clip, error);
}

static bool open_model(Scene *scene, SinewError *error) {
    const Shot *shot = scene->shot;
    SinewModelOptions options = scene->options;
    options.forward = shot->forward;
    scene->model = sn_open_model(shot->model, &options, error);
    if (!scene->model)
        return sn_value_locate(sn_value_get(shot->tree, "model"), error);
    scene->skeleton = sinew_model_create_skeleton(scene->model, error);
    return scene->skeleton != NULL;
}

bool sn_propose_rig(SinewBuilder *builder, const SinewModel *model, const SinewSkeleton *skeleton,
                    SinewError *error) {
    return sinew_model_add_rig(model, skeleton, builder, error) &&
           (sinew_builder_propose(builder, skeleton, error) || sn_error_prefix(error, "%s", model->name));
}

/* The rig of a shot that names none. */
static bool add_default_rig(const Scene *scene, SinewBuilder *builder, SinewError *error) {
    return scene->shot->needs_walker || sn_has_styles(scene->shot) ||
                   sn_value_get(scene->shot->tree, "footfalls")
               ? sn_propose_rig(builder, scene->model, scene->skeleton, error)
               : sinew_model_add_rig(scene->model, scene->skeleton, builder, error);
}

static bool add_rig(const Scene *scene, SinewBuilder *builder, SinewError *error) {
    const char *path = scene->shot->rig_path;
    const Value *rig = sn_value_get(scene->shot->tree, "rig");
    if (!path)
        return rig ? sn_builder_merge(builder, rig, error) : add_default_rig(scene, builder, error);
    Bytes text;
    return sn_open_text(path, &text, scene->arena, error)
               ? sinew_builder_read(builder, text.data, text.size, path, error)
               : sn_value_locate(rig, error);
}

static bool add_library(const Scene *scene, SinewBuilder *builder, SinewError *error) {
    const char *path = scene->shot->library;
    Bytes text;
    if (path && !sn_open_text(path, &text, scene->arena, error))
        return sn_value_locate(sn_value_get(scene->shot->tree, "library"), error);
    return !path || sinew_builder_load(builder, text.data, text.size, path, SINEW_LIBRARY_ADD, error);
}

static bool has_set(const SinewBuilder *builder, const char *name) {
    SN_EACH (set, sn_value_get(builder->document, "sets")) {
        if (strcmp(sn_value_get_text(set, "name", ""), name) == 0)
            return true;
    }
    return false;
}

/* A rig takes the place of an avatar's own, unless the shot keeps that or the rig was written from it. */
static bool add_rigs(const Scene *scene, SinewBuilder *builder, SinewError *error) {
    const Value *kept = sn_value_get(scene->shot->tree, "avatar_springs");
    bool given = sn_value_get(scene->shot->tree, "rig") != NULL;
    if ((given && kept && kept->number != 0 &&
         !sinew_model_add_rig(scene->model, scene->skeleton, builder, error)) ||
        !add_rig(scene, builder, error))
        return false;
    if (!given || kept || has_set(builder, "VRM"))
        return true;
    SinewBuilder *own = sinew_builder_create(NULL, error);
    if (own && sinew_model_add_rig(scene->model, scene->skeleton, own, NULL) && has_set(own, "VRM"))
        sn_model_warn(scene->model,
                      "the rig takes the place of the avatar's own springs and constraints; keep them with "
                      "--avatar-springs, or say \"avatar_springs\": true or false in the shot");
    sinew_builder_destroy(own);
    return own != NULL;
}

static bool fail_without_walker(const Shot *shot, SinewError *error) {
    const Value *rig = sn_value_get(shot->tree, "rig");
    if (!rig)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "%s: found no legs; `sinew inspect` shows its joints, and a rig can list legs by them, as "
            "{\"type\": \"walker\", \"legs\": [{\"root\": HIP, \"tip\": FOOT}]}",
            shot->model);
    sn_fail(error, SINEW_ERROR_INPUT, "the rig has no walker to %s; add {\"type\": \"walker\"} to a set",
            shot->walks ? "follow the path" : "take the steps");
    return shot->rig_path ? sn_error_prefix(error, "%s", shot->rig_path) : sn_value_locate(rig, error);
}

static bool compile_rig(Scene *scene, SinewBuilder *builder, SinewError *error) {
    /* A rig that is proposed depends on the clips, and clips that are retargeted on a given rig's tags. */
    bool proposed = !sn_value_get(scene->shot->tree, "rig");
    if ((proposed && !sn_lend_clips(scene, builder, error)) || !add_rigs(scene, builder, error) ||
        !add_library(scene, builder, error))
        return false;
    if (scene->shot->needs_walker && !sn_listed_walker(builder, NULL))
        return fail_without_walker(scene->shot, error);
    for (int i = 0; i < scene->override_count; i++) {
        if (!sinew_builder_set(builder, scene->overrides[i].key, scene->overrides[i].value, error))
            return sn_error_prefix(error, "--set");
    }
    if (!sn_lend_clips(scene, builder, error) || !sn_give_styles(scene->shot, builder, error))
        return false;
    scene->rig = sinew_rig_create(builder, scene->skeleton, error);
    return scene->rig ||
           (!sn_value_get(scene->shot->tree, "rig") && sn_error_prefix(error, "%s", scene->shot->model));
}

static bool make_character(Scene *scene, SinewError *error) {
    SinewBuilder *builder = sinew_builder_create(NULL, error);
    bool compiled = builder && compile_rig(scene, builder, error);
    sinew_builder_destroy(builder);
    scene->character = compiled ? sinew_character_create(scene->rig, error) : NULL;
    return scene->character != NULL;
}

static bool is_walker(const SinewRig *rig, int processor) {
    return strcmp(rig->processors[processor].type->settings->name, "walker") == 0;
}

static bool choose_walker(Scene *scene, SinewError *error) {
    const Value *named = sn_value_get(scene->shot->tree, "walker");
    if (!named) {
        for (int id = scene->rig->processor_count - 1; id >= 0; id--)
            scene->walker = is_walker(scene->rig, id) ? id : scene->walker;
        return true;
    }
    scene->walker = sinew_rig_find(scene->rig, SINEW_PROCESSOR, named->text, error);
    if (scene->walker < 0)
        return sn_value_locate(named, error);
    return is_walker(scene->rig, scene->walker) ||
           sn_value_fail(named, error, "\"%s\" is not a walker", named->text);
}

static int speed_setting(const SinewRig *rig, int walker) {
    for (int id = 0; id < rig->slot_count; id++) {
        const SettingSlot *slot = &rig->slots[id];
        if (slot->processor == &rig->processors[walker] && slot->part < 0 &&
            strcmp(slot->setting->name, "speed") == 0)
            return id;
    }
    return -1;
}

/* A clip that is no cycle keeps its own time. */
static bool analyse_clip(Scene *scene, SinewError *error) {
    SinewError cause;
    scene->clip_cycle.size = sizeof scene->clip_cycle;
    return !scene->clip || scene->walker < 0 ||
           sinew_walker_analyse(scene->rig, scene->walker, scene->clip, &scene->clip_cycle, &cause) ||
           cause.status != SINEW_ERROR_MEMORY || sn_fail_memory(error);
}

static bool settle_settings(Scene *scene, SinewError *error) {
    int speed = scene->shot->walks ? speed_setting(scene->rig, scene->walker) : -1;
    bool speed_given = scene->shot->speed > 0;
    scene->timeline.cues.clip_length = scene->clip ? (double)sinew_clip_duration(scene->clip) : 0;
    for (int i = 0; i < scene->override_count; i++) {
        int setting = sinew_rig_find(scene->rig, SINEW_SETTING, scene->overrides[i].key, NULL);
        sn_timeline_mute(&scene->timeline, setting);
        speed_given &= setting != speed;
    }
    scene->pilot = (Pilot){.character = scene->character, .walker = scene->walker, .speed = speed};
    return !speed_given ||
           sinew_character_set(scene->character, speed, &(float){(float)scene->shot->speed}, 1, error) ||
           sn_value_locate(sn_value_get(scene->shot->tree, "speed"), error);
}

/* The walker may stand about until its last footfall, and its path's last time. */
static bool read_directions(Scene *scene, SinewError *error) {
    const Shot *shot = scene->shot;
    if (!sn_footfalls_read(&scene->footfalls, sn_value_get(shot->tree, "footfalls"), scene->character,
                           scene->walker, scene->arena, error))
        return false;
    scene->timeline.end = fmax(scene->timeline.end, scene->footfalls.end);
    for (int i = 0; shot->times && i < shot->path_count; i++)
        scene->timeline.end = fmax(scene->timeline.end, (double)shot->times[i]);
    return true;
}

bool sn_scene_open(Scene *scene, SinewError *error) {
    scene->walker = -1;
    return open_model(scene, error) && make_character(scene, error) && open_clip(scene, error) &&
           choose_walker(scene, error) &&
           sn_timeline_read(&scene->timeline, scene->shot->tree, scene->rig, scene->arena, error) &&
           read_directions(scene, error) && settle_settings(scene, error) && analyse_clip(scene, error) &&
           sn_stage_set(scene, error);
}

void sn_scene_close(Scene *scene) {
    sinew_character_destroy(scene->character);
    sinew_rig_destroy(scene->rig);
    sn_release_clips(&scene->lent);
    sinew_clip_destroy(scene->clip);
    sinew_skeleton_destroy(scene->skeleton);
    sinew_mesh_destroy(scene->mesh);
    sinew_model_destroy(scene->clip_model);
    sinew_model_destroy(scene->ground_model);
    sinew_model_destroy(scene->model);
}
