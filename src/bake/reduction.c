#include "bake/reduction.h"

#include <sinew/keys.h>
#include <string.h>

static bool reduce_channel(Recording *recording, int channel, float tolerance, bool *kept, Arena *arena,
                           SinewError *error) {
    SinewChannelPath path = (SinewChannelPath)(channel % 3);
    SinewKeys keys = {.size = sizeof keys,
                      .count = recording->frame_count,
                      .width = path == SINEW_ROTATION ? 4 : 3,
                      .rotation = path == SINEW_ROTATION,
                      .times = recording->times,
                      .values = recording->channels[channel].values,
                      .tolerance = tolerance,
                      .kept = memset(kept, 0, (size_t)recording->frame_count * sizeof *kept)};
    int count = sinew_keys_reduce(&keys, error);
    if (count < 0)
        return false;
    size_t width = (size_t)keys.width, key = 0;
    float *times = SN_NEW(arena, float, count), *values = SN_NEW(arena, float, (size_t)count *width);
    if (!times || !values)
        return sn_fail_memory(error);
    for (size_t frame = 0; frame < (size_t)keys.count; frame++) {
        if (!kept[frame])
            continue;
        times[key] = keys.times[frame];
        memcpy(values + width * key++, keys.values + width * frame, width * sizeof(float));
    }
    recording->channels[channel].reduced =
        (SinewChannel){channel / 3, path, SINEW_LINEAR, count, times, values};
    return true;
}

static bool reduce_recording(Recording *recording, float distance, Arena *arena, SinewError *error) {
    int count = 3 * recording->skeleton->joint_count;
    bool *moving = SN_NEW(arena, bool, count), *kept = SN_NEW(arena, bool, recording->frame_count);
    float *tolerances = SN_NEW(arena, float, count);
    if (!moving || !kept || !tolerances)
        return sn_fail_memory(error);
    for (int channel = 0; channel < count; channel++)
        moving[channel] = recording->channels[channel].values != NULL;
    bool done = sinew_keys_tolerances(recording->skeleton, moving, distance, tolerances, error);
    for (int channel = 0; channel < count && done; channel++)
        done =
            !moving[channel] || reduce_channel(recording, channel, tolerances[channel], kept, arena, error);
    return done;
}

bool sn_reduce_for_output(Recording *recording, const Scene *scene, const char *output, SinewError *error) {
    if (scene->shot->tolerance > 0 && sn_holds_one_animation(output))
        sn_model_warn(scene->model, "the tolerance is ignored, since %s gets every frame; use .glb", output);
    else if (scene->shot->tolerance > 0)
        return reduce_recording(recording, (float)scene->shot->tolerance, scene->arena, error);
    return true;
}
