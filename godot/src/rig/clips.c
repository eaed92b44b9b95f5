/* A scene's animations as Sinew clips. They are sampled, so that curves, loops and compression stay Godot's.
 */
#include "rig/recipe.h"

#include <math.h>
#include <string.h>

enum { TRACK_POSITION = 1, TRACK_SCALE = 3, MOST_KEYS = 3600 };
/* Seconds. */
#define USUAL_STEP (1.0 / 60)
#define LONGEST_STEP 0.045
#define SHORTEST_STEP 0.008
#define LONGEST_LEAD_IN 0.1f

#define STILL 0.02f /* of the movement a few keys later */

/* By SinewChannelPath, which is in the order of the tracks' types. */
static const char *const samplers[] = {"position_track_interpolate", "rotation_track_interpolate",
                                       "scale_track_interpolate"};

void recipe_add_animations(Var recipe, Var mixer, Var skeleton) {
    Var names = ask(mixer, "get_animation_list"), animations = v_new(TYPE(DICTIONARY)),
        tracks = v_new(TYPE(ARRAY));
    for (int i = 0; i < size_of(names); i++) {
        if (strcmp(as_text(item(names, i)), "RESET") != 0)
            put(animations, as_text(item(names, i)), CALL(mixer, "get_animation", item(names, i)));
    }
    Var root = CALL(mixer, "get_node_or_null", get(mixer, "root_node"));
    append(tracks, v_text(as_text(CALL(root, "get_path_to", skeleton))));
    if (as_bool(get(skeleton, "unique_name_in_owner")))
        append(tracks, v_text(format("%%%s", as_text(get(skeleton, "name")))));
    put(recipe, "animations", animations);
    put(recipe, "tracks", tracks);
    put(recipe, "motion_scale", get(skeleton, "motion_scale"));
}

/* -1 for a track of anything else. */
static int bone_of_track(Var recipe, Var animation, Var track) {
    int64_t type = as_int(CALL(animation, "track_get_type", track));
    if (type < TRACK_POSITION || type > TRACK_SCALE || !as_bool(CALL(animation, "track_is_enabled", track)) ||
        as_int(CALL(animation, "track_get_key_count", track)) == 0)
        return -1;
    Var path = CALL(v_text(as_text(CALL(animation, "track_get_path", track))), "split", v_text(":"));
    if (size_of(path) != 2 || !as_bool(CALL(get(recipe, "tracks"), "has", item(path, 0))))
        return -1;
    return (int)as_int(CALL(get(recipe, "names"), "find", item(path, 1)));
}

static size_t width_of(const SinewChannel *channel) {
    return channel->path == SINEW_ROTATION ? 4 : 3;
}

static void sample(SinewChannel *channel, Var animation, Var track, float position_scale) {
    size_t width = width_of(channel);
    float *values = temporary((size_t)channel->key_count * width, sizeof *values);
    for (int key = 0; key < channel->key_count; key++) {
        Var value = CALL(animation, samplers[channel->path], track, v_float(channel->times[key]));
        SinewQuat rotation = as_quat(value);
        SinewVec3 vector = scaled(as_vec3(value), channel->path == SINEW_TRANSLATION ? position_scale : 1);
        memcpy(values + (size_t)key * width, width == 4 ? (void *)&rotation : &vector,
               width * sizeof *values);
    }
    channel->values = values;
}

/* The most that any value changes from a key to the next. */
static float change_after(int key, const SinewChannel *channels, int count) {
    float most = 0;
    for (const SinewChannel *channel = channels; channel < channels + count; channel++) {
        const float *values = channel->values + (size_t)key * width_of(channel);
        for (size_t i = 0; i < width_of(channel); i++)
            most = fmaxf(most, fabsf(values[i] - values[width_of(channel) + i]));
    }
    return most;
}

/* The importer's thinning of keys leaves a hold nearly still, and not quite. */
static bool starts_with_a_hold(const SinewChannel *channels, int count) {
    return count > 0 && channels->key_count > 4 && channels->times[1] <= LONGEST_LEAD_IN &&
           change_after(0, channels, count) < STILL * change_after(3, channels, count);
}

/* Many files have their first key on frame 1. Godot holds that from time 0, which would be a stumble in a
 * cycle. */
static void drop_lead_in(SinewChannel *channels, int count) {
    while (starts_with_a_hold(channels, count)) {
        for (SinewChannel *channel = channels; channel < channels + count; channel++) {
            channel->key_count--;
            channel->times++;
            channel->values += width_of(channel);
        }
    }
}

SinewClip *recipe_make_clip(Var recipe, Var animation, const SinewSkeleton *skeleton, SinewError *error) {
    size_t mark = pool_mark();
    double length = as_float(get(animation, "length"));
    /* Sinew closes a loop that lacks its last frame by one more step, so the animation's own is kept. */
    double step = as_float(get(animation, "step"));
    step = step >= SHORTEST_STEP && step <= LONGEST_STEP ? step : USUAL_STEP;
    int spans = (int)fmin(fmax(round(length / step), 1), MOST_KEYS);
    float *times = temporary((size_t)spans + 1, sizeof *times);
    for (int key = 0; key <= spans; key++)
        times[key] = (float)(length * key / spans);
    int64_t track_count = as_int(ask(animation, "get_track_count"));
    SinewChannel *channels = temporary((size_t)track_count, sizeof *channels);
    SinewClipDef def = {sizeof def, skeleton, 0, channels};
    for (int64_t index = 0; index < track_count; index++) {
        Var track = v_int(index);
        int bone = bone_of_track(recipe, animation, track);
        if (bone < 0)
            continue;
        SinewChannelPath path =
            (SinewChannelPath)(as_int(CALL(animation, "track_get_type", track)) - TRACK_POSITION);
        SinewChannel *channel = &channels[def.channel_count++];
        *channel = (SinewChannel){bone, path, SINEW_LINEAR, spans + 1, times};
        sample(channel, animation, track, (float)as_float(get(recipe, "motion_scale")));
    }
    drop_lead_in(channels, def.channel_count);
    SinewClip *clip = def.channel_count ? sinew_clip_create(&def, error) : NULL;
    pool_release(mark);
    return clip;
}
