#include "bake/shot/timeline.h"

#include "math/placement.h"
#include "processor/compiled.h"

typedef struct Reading {
    Timeline *timeline;
    const SinewRig *rig;
    Arena *arena;
    SinewError *error;
} Reading;

static bool read_field(const Reading *reading, Track *track, const Value *keys, const char *field,
                       TrackBlend blend, TrackReader *reader, const void *context) {
    if (!sn_track_read(track, keys, field, blend, reader, context, reading->arena, reading->error))
        return false;
    if (track->count > 0 && track->keys[track->count - 1].time > reading->timeline->end)
        reading->timeline->end = track->keys[track->count - 1].time;
    return true;
}

static bool read_place(const Reading *reading, Track *position, Track *rotation, const Value *keys) {
    return read_field(reading, position, keys, "position", BLEND_LINEAR, sn_read_key_position, NULL) &&
           read_field(reading, rotation, keys, "rotation", BLEND_ROTATION, sn_read_key_rotation, NULL);
}

static bool find_id(const Reading *reading, SinewKind kind, const Value *keys, int *id) {
    *id = sinew_rig_find(reading->rig, kind, keys->key, reading->error);
    return *id >= 0 || sn_value_locate(keys, reading->error);
}

static bool read_parameter(const Reading *reading, ValueTrack *track, const Value *keys) {
    bool labels = sn_keys_have_labels(keys);
    return find_id(reading, SINEW_PARAMETER, keys, &track->id) &&
           read_field(reading, &track->values, keys, "value", labels ? BLEND_STEP : BLEND_LINEAR,
                      sn_read_key_label, NULL);
}

static bool read_setting_key(const Value *field, double values[4], const void *setting, SinewError *error) {
    float floats[4] = {0};
    bool read = sn_setting_read_floats(setting, field, floats, error);
    for (int i = 0; i < 4; i++)
        values[i] = floats[i];
    return read;
}

static TrackBlend blend_of(SettingType type) {
    if (type == SETTING_NUMBER || type == SETTING_VECTOR)
        return BLEND_LINEAR;
    return type == SETTING_ROTATION ? BLEND_ROTATION : BLEND_STEP;
}

static bool read_setting(const Reading *reading, ValueTrack *track, const Value *keys) {
    if (!find_id(reading, SINEW_SETTING, keys, &track->id))
        return false;
    const SettingSlot *slot = &reading->rig->slots[track->id];
    if (slot->fixed)
        return sn_value_fail(keys, reading->error,
                             "%s is structural, so it cannot be keyed; give it in the rig, or with --set",
                             slot->key);
    for (const ValueTrack *earlier = reading->timeline->settings; earlier < track; earlier++) {
        if (earlier->id == track->id)
            return sn_value_fail(keys, reading->error, "%s is keyed twice; keep one list of keys", slot->key);
    }
    track->width = sn_setting_floats(slot->setting);
    return read_field(reading, &track->values, keys, "value", blend_of(slot->setting->type), read_setting_key,
                      slot->setting);
}

static int count_of(const Value *members) {
    return members ? members->count : 0;
}

bool sn_timeline_read(Timeline *timeline, const Value *shot, const SinewRig *rig, Arena *arena,
                      SinewError *error) {
    const Value *root = sn_value_get(shot, "root"), *targets = sn_value_get(shot, "targets");
    const Value *parameters = sn_value_get(shot, "parameters"), *settings = sn_value_get(shot, "settings");
    *timeline = (Timeline){.targets = SN_NEW(arena, TargetTrack, count_of(targets)),
                           .parameters = SN_NEW(arena, ValueTrack, count_of(parameters)),
                           .settings = SN_NEW(arena, ValueTrack, count_of(settings))};
    if (!timeline->targets || !timeline->parameters || !timeline->settings)
        return sn_fail_memory(error);
    Reading reading = {timeline, rig, arena, error};
    if (root &&
        !(read_place(&reading, &timeline->root_position, &timeline->root_rotation, root) &&
          read_field(&reading, &timeline->root_scale, root, "scale", BLEND_LINEAR, sn_read_key_scale, NULL)))
        return false;
    SN_EACH (keys, targets) {
        TargetTrack *track = &timeline->targets[timeline->target_count++];
        if (!find_id(&reading, SINEW_TARGET, keys, &track->id) ||
            !read_place(&reading, &track->position, &track->rotation, keys))
            return false;
    }
    SN_EACH (keys, parameters) {
        if (!read_parameter(&reading, &timeline->parameters[timeline->parameter_count++], keys))
            return false;
    }
    SN_EACH (keys, settings) {
        if (!read_setting(&reading, &timeline->settings[timeline->setting_count++], keys))
            return false;
    }
    if (!sn_cues_read(&timeline->cues, shot, rig, arena, error))
        return false;
    if (timeline->cues.end > timeline->end)
        timeline->end = timeline->cues.end;
    return true;
}

void sn_timeline_mute(Timeline *timeline, int setting) {
    for (int i = 0; i < timeline->setting_count; i++) {
        if (timeline->settings[i].id == setting)
            timeline->settings[i].values.count = 0;
    }
}

static bool sample_point(const Track *track, double time, SinewPoint *point) {
    double v[4];
    if (!sn_track_sample(track, time, v))
        return false;
    *point = (SinewPoint){v[0], v[1], v[2]};
    return true;
}

static bool sample_rotation(const Track *track, double time, Quat *rotation) {
    double v[4];
    if (!sn_track_sample(track, time, v))
        return false;
    *rotation = (Quat){(float)v[0], (float)v[1], (float)v[2], (float)v[3]};
    return true;
}

static bool apply_root(const Timeline *timeline, SinewCharacter *character, double time, SinewError *error) {
    if (timeline->root_position.count + timeline->root_rotation.count + timeline->root_scale.count == 0)
        return true;
    SinewPlacement root = sinew_character_root(character);
    double scale[4] = {root.scale};
    sample_point(&timeline->root_position, time, &root.position);
    sample_rotation(&timeline->root_rotation, time, &root.rotation);
    sn_track_sample(&timeline->root_scale, time, scale);
    root.scale = (float)scale[0];
    return (time > 0 ? sinew_character_set_root : sinew_character_teleport)(character, &root, error);
}

static bool apply_target(const TargetTrack *track, SinewCharacter *character, double time,
                         SinewError *error) {
    SinewPoint position = {0};
    Quat rotation;
    bool placed = sample_point(&track->position, time, &position),
         turned = sample_rotation(&track->rotation, time, &rotation);
    return !(placed || turned) ||
           sinew_character_set_target(character, track->id, &position, turned ? &rotation : NULL, error);
}

static bool apply_setting(const ValueTrack *track, SinewCharacter *character, double time,
                          SinewError *error) {
    double v[4];
    return !sn_track_sample(&track->values, time, v) ||
           sinew_character_set(character, track->id,
                               (float[]){(float)v[0], (float)v[1], (float)v[2], (float)v[3]}, track->width,
                               error);
}

bool sn_timeline_apply(Timeline *timeline, SinewCharacter *character, double time, SinewError *error) {
    bool done = apply_root(timeline, character, time, error);
    for (int i = 0; done && i < timeline->target_count; i++)
        done = apply_target(&timeline->targets[i], character, time, error);
    for (int i = 0; done && i < timeline->parameter_count; i++) {
        double value[4];
        if (sn_track_sample(&timeline->parameters[i].values, time, value))
            done =
                sinew_character_set_parameter(character, timeline->parameters[i].id, (float)value[0], error);
    }
    for (int i = 0; done && i < timeline->setting_count; i++)
        done = apply_setting(&timeline->settings[i], character, time, error);
    return done && sn_cues_apply(&timeline->cues, character, time, error);
}
