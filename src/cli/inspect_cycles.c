#include "cli/inspect_cycles.h"

#include "cli/terminal.h"
#include "walk/walker.h"

#include <sinew/sinew.h>

static json_t *describe_leg(const SinewRig *rig, const Cycle *cycle, int index) {
    const Physique *physique = &((const Walker *)rig->processors[0].setup)->physique;
    const LegTiming *timing = &cycle->legs[index].timing;
    float length = physique->space.length, stride = cycle->facts.speed / sn_stride_frequency(&cycle->facts);
    return json_pack("{sssfsfsfsf}", "name", physique->legs[index].name, "phase",
                     (double)sn_wrap(timing->middle + 0.5f * timing->duty + 1e-4f), "duty",
                     (double)timing->duty, "stance_length", (double)(stride * timing->duty * length),
                     "step_height", (double)(timing->lift * length));
}

static json_t *describe_cycle(const SinewRig *rig) {
    const Walker *walker = rig->processors[0].setup;
    const Cycle *cycle = walker->repertoire.cycles;
    SinewStyle style = {sizeof style};
    sinew_walker_style(rig->initial, 0, 0, &style, NULL);
    json_t *legs = json_array();
    float low = INFINITY, high = -INFINITY, length = walker->physique.space.length;
    for (int leg = 0; leg < walker->physique.leg_count && style.strides; leg++)
        json_array_append_new(legs, describe_leg(rig, cycle, leg));
    for (int row = 0; row < cycle->row_count; row++) {
        float height = 0;
        for (int leg = 0; leg < walker->physique.leg_count; leg++)
            height += cycle->legs[leg].hips[row].y / (float)walker->physique.leg_count;
        low = f_min(low, height);
        high = f_max(high, height);
    }
    return json_pack("{sssisfsfsfsfsfsfsfso}", "kind", style.strides ? "moving" : "idle", "strides",
                     style.strides, "start", (double)style.start, "duration", (double)style.duration, "speed",
                     (double)style.speed, "direction", (double)style.direction + 0.0, "stride_length",
                     (double)(style.speed * style.duration / (float)i_max(style.strides, 1)), "hip_height",
                     (double)(cycle->facts.height * length), "hip_bob", (double)((high - low) * length),
                     "legs", legs);
}

/* A walker with this clip as its only style, or with none. */
static SinewRig *walker_with(const OpenModel *open, const SinewClip *clip, SinewError *error) {
    SinewBuilder *builder = sinew_builder_create(NULL, error);
    bool ready = builder && sinew_builder_add(builder, "Walk", "walker", NULL, error) &&
                 (!clip || (sinew_builder_add_clip(builder, "clip", clip, error) &&
                            sinew_builder_set(builder, "styles", "clip", error)));
    SinewRig *rig = ready ? sinew_rig_create(builder, open->skeleton, error) : NULL;
    sinew_builder_destroy(builder);
    return rig;
}

static bool describe_clip(const OpenModel *open, const SinewRig *plain, int index, json_t *facts,
                          SinewError *error) {
    char number[16];
    snprintf(number, sizeof number, "#%d", index);
    SinewClip *clip = sinew_model_create_clip(open->model, open->skeleton, number, NULL);
    SinewStyle style = {sizeof style};
    SinewError cause = {SINEW_OK};
    SinewRig *rig =
        clip && sinew_walker_analyse(plain, 0, clip, &style, &cause) ? walker_with(open, clip, &cause) : NULL;
    int failed = rig    ? json_object_set_new(facts, "cycle", describe_cycle(rig))
                 : clip ? json_object_set_new(facts, "no_cycle", json_string(cause.message))
                        : 0;
    sinew_rig_destroy(rig);
    sinew_clip_destroy(clip);
    return (!failed && cause.status != SINEW_ERROR_MEMORY) || sn_fail_memory(error);
}

bool sn_describe_cycles(const OpenModel *open, json_t *clips, SinewError *error) {
    SinewRig *plain = json_array_size(clips) ? walker_with(open, NULL, NULL) : NULL;
    bool done = true;
    for (size_t index = 0; plain && done && index < json_array_size(clips); index++)
        done = describe_clip(open, plain, (int)index, json_array_get(clips, index), error);
    sinew_rig_destroy(plain);
    return done;
}

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void sn_print_cycle(const json_t *clip) {
    const json_t *cycle = json_object_get(clip, "cycle"), *reason = json_object_get(clip, "no_cycle");
    const json_t *legs = json_object_get(cycle, "legs");
    if (reason) {
        fputs(": no cycle; it ", stdout);
        sn_print_text(stdout, json_string_value(reason));
    } else if (cycle && json_array_size(legs) == 0) {
        fputs(": an idle cycle", stdout);
    } else if (cycle) {
        printf(": a cycle of %.0f stride%s, %.2f to %.2f s; speed %.3g, heading %.0f degrees, stride %.3g, "
               "hips %.3g high, bob %.2g",
               number(cycle, "strides"), number(cycle, "strides") == 1 ? "" : "s", number(cycle, "start"),
               number(cycle, "start") + number(cycle, "duration"), number(cycle, "speed"),
               number(cycle, "direction"), number(cycle, "stride_length"), number(cycle, "hip_height"),
               number(cycle, "hip_bob"));
    }
    putchar('\n');
    for (size_t i = 0; i < json_array_size(legs); i++) {
        const json_t *leg = json_array_get(legs, i);
        fputs("          ", stdout);
        sn_print_text(stdout, json_string_value(json_object_get(leg, "name")));
        printf(": phase %.2f, duty %.2f, stance %.3g long, step %.2g high\n", number(leg, "phase"),
               number(leg, "duty"), number(leg, "stance_length"), number(leg, "step_height"));
    }
}
