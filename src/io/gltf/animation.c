/* Puts a recording in a document, in place of the animations of its name. */
#include "io/gltf/draft.h"

#include <string.h>

#define DEFAULT_NAME "sinew"

/* Who uses an accessor or a view. */
enum { BY_OLD = 1, BY_KEPT = 2 };

typedef struct Uses {
    int count;
    uint8_t *users;
} Uses;

static void note_use(const Uses *uses, const json_t *object, const char *key, uint8_t user) {
    int index = sn_json_as_index(json_object_get(object, key), uses->count);
    if (index >= 0)
        uses->users[index] |= user;
}

static const char *name_of(const Recording *recording) {
    return recording->name ? recording->name : DEFAULT_NAME;
}

static bool is_replaced(const json_t *animation, const Recording *recording) {
    return recording && (strcmp(sn_json_text(animation, "name"), name_of(recording)) == 0 ||
                         is_replaced(animation, recording->next));
}

/* Those of the recordings that follow go now too, while their data may still be last in the file. */
static bool drop_animations(json_t *root, const Recording *recording, const Uses *accessors) {
    json_t *kept = json_array();
    for (int index = 0; index < sn_json_count(root, "animations"); index++) {
        json_t *animation = sn_json_item(root, "animations", index);
        bool old = is_replaced(animation, recording);
        for (int i = 0; i < sn_json_count(animation, "samplers"); i++) {
            note_use(accessors, sn_json_item(animation, "samplers", i), "input", old ? BY_OLD : BY_KEPT);
            note_use(accessors, sn_json_item(animation, "samplers", i), "output", old ? BY_OLD : BY_KEPT);
        }
        if (!old && json_array_append(kept, animation) != 0) {
            json_decref(kept);
            return false;
        }
    }
    return sn_json_set(root, "animations", kept);
}

/* Unknown extensions may hold indices, so nothing is renumbered: what is dead goes if it is last, and
 * otherwise becomes a copy of `stub`, which this takes over. */
static bool drop_dead(json_t *list, const Uses *uses, json_t *stub) {
    bool done = stub != NULL;
    for (size_t index = (size_t)uses->count; done && index-- > 0;) {
        if (uses->users[index] == BY_OLD)
            done = (index + 1 == json_array_size(list)
                        ? json_array_remove(list, index)
                        : json_array_set_new(list, index, sn_json_copy(stub))) == 0;
    }
    json_decref(stub);
    return done;
}

static bool drop_earlier(SinewModel *draft, const Recording *recording) {
    static const uint8_t nothing[4];
    json_t *root = draft->root;
    Uses accessors = {sn_json_count(root, "accessors")}, views = {sn_json_count(root, "bufferViews")};
    accessors.users = SN_NEW(&draft->arena, uint8_t, accessors.count);
    views.users = SN_NEW(&draft->arena, uint8_t, views.count);
    int spare = sn_add_buffer(draft, (Bytes){nothing, sizeof nothing}, NULL);
    if (!accessors.users || !views.users || spare < 0 || !drop_animations(root, recording, &accessors))
        return false;
    for (int index = 0; index < accessors.count; index++) {
        const json_t *accessor = sn_json_item(root, "accessors", index),
                     *sparse = json_object_get(accessor, "sparse");
        uint8_t user = accessors.users[index] == BY_OLD ? BY_OLD : BY_KEPT;
        note_use(&views, accessor, "bufferView", user);
        note_use(&views, json_object_get(sparse, "indices"), "bufferView", user);
        note_use(&views, json_object_get(sparse, "values"), "bufferView", user);
    }
    return drop_dead(json_object_get(root, "accessors"), &accessors,
                     json_pack("{sisiss}", "componentType", GLTF_FLOAT, "count", 1, "type", "SCALAR")) &&
           drop_dead(json_object_get(root, "bufferViews"), &views,
                     json_pack("{sisi}", "buffer", spare, "byteLength", (int)sizeof nothing));
}

/* A channel that does not change, with `count` equal keys. Its values are NULL when memory runs out. */
static SinewChannel held(const Recording *recording, int channel, const float *times, int count,
                         Arena *arena) {
    size_t width = channel % 3 == SINEW_ROTATION ? 4 : 3;
    float *values = SN_NEW(arena, float, (size_t)count *width);
    for (size_t key = 0; values && key < (size_t)count; key++)
        memcpy(values + key * width, recording->channels[channel].first, width * sizeof(float));
    return (SinewChannel){channel / 3, (SinewChannelPath)(channel % 3), SINEW_LINEAR, count, times, values};
}

/* A ground that an earlier save put in the file does not travel with the character. */
static bool stays(const SinewModel *draft, int channel) {
    return sn_json_is_ground(sn_json_item(draft->root, "nodes", channel / 3));
}

bool sn_draft_record(SinewModel *draft, const Recording *recording, SinewError *error) {
    int total = 3 * recording->skeleton->joint_count, frames = recording->frame_count, count = 0;
    if (frames == 0 || recording->skeleton->joint_count > sn_json_count(draft->root, "nodes"))
        return sn_fail(error, SINEW_ERROR_INPUT, "the animation has no frames, or is of another model");
    SinewChannel *channels = SN_NEW(&draft->arena, SinewChannel, total);
    if (!channels || !drop_earlier(draft, recording))
        return sn_fail_memory(error);
    for (int i = 0; i < total; i++) {
        const RecordedChannel *own = &recording->channels[i];
        SinewChannel whole = {i / 3,  (SinewChannelPath)(i % 3), SINEW_LINEAR,
                              frames, recording->times,          own->values};
        if (own->values && !stays(draft, i))
            channels[count++] = own->reduced.key_count ? own->reduced : whole;
    }
    /* A still animation's first channel has every frame, so that it tells its frame rate. */
    const float ends[] = {recording->times[0], recording->times[frames - 1]};
    for (int i = 0; i < total; i++) {
        bool last_chance = count == 0 && i == total - 1;
        if (!last_chance &&
            (recording->channels[i].values || sn_recorded_at_rest(recording, i) || stays(draft, i)))
            continue;
        channels[count] = count == 0 ? held(recording, i, recording->times, frames, &draft->arena)
                                     : held(recording, i, ends, i_min(frames, 2), &draft->arena);
        if (!channels[count++].values)
            return sn_fail_memory(error);
    }
    return sn_add_animation(draft, name_of(recording), channels, count, error) >= 0;
}
