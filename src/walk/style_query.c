/* What a host can ask about a walker's styles, and about a clip that might be one. */
#include "math/float_mode.h"
#include "walk/mix/mix.h"
#include "walk/query.h"

#include <sinew/walker.h>
#include <string.h>

static bool read_style(SinewStyle *style, const SinewStyle *given, SinewError *error) {
    *style = (SinewStyle){0};
    return sn_read_sized(style, sizeof *style, given, SN_SIZE_THROUGH(SinewStyle, lift_time), "SinewStyle",
                         error);
}

/* `lift` is the phase of the clip's own rows at which the left hind foot lifts. */
static void describe(const Physique *physique, const CycleFacts *facts, float lift, SinewStyle *style) {
    style->strides = facts->strides;
    style->start = facts->start;
    style->duration = facts->duration;
    style->speed = facts->speed * physique->space.length;
    style->direction = facts->direction * SN_DEGREES * physique->left;
    style->lift_time =
        facts->strides ? facts->start + sn_wrap(lift) / sn_stride_frequency(facts) : facts->start;
}

bool sinew_walker_style(const SinewCharacter *character, int walker, int index, SinewStyle *out,
                        SinewError *error) {
    Walk walk;
    SinewStyle style;
    if (!sn_find_walk(&walk, character, walker, error) || !read_style(&style, out, error))
        return false;
    const Repertoire *repertoire = &walk.walker->repertoire;
    if (index < 0 || index >= repertoire->cycle_count || repertoire->cycles[index].made)
        return sn_fail(error, SINEW_ERROR_INPUT, "the walker has no style %d", index);
    const Cycle *cycle = &repertoire->cycles[index];
    const LegTiming *hind = &cycle->legs[sn_leading_leg(walk.physique)].timing;
    describe(walk.physique, &cycle->facts, cycle->origin + hind->middle + 0.5f * hind->duty, &style);
    style.name = cycle->name;
    style.parameter = repertoire->groups[cycle->group].parameter;
    style.weight = 0;
    for (int i = 0; i < repertoire->cycle_count; i++)
        style.weight += repertoire->cycles[i].source == index ? cycle_weights(&walk)[i].weight : 0;
    memcpy(out, &style, style.size);
    return true;
}

bool sinew_walker_analyse(const SinewRig *rig, int walker, const SinewClip *clip, SinewStyle *out,
                          SinewError *error) {
    Walk walk;
    SinewStyle style;
    if (!sn_find_walk(&walk, rig->initial, walker, error) || !read_style(&style, out, error))
        return false;
    if (slithers(walk.walker))
        return sn_fail(error, SINEW_ERROR_INPUT, "the walker has no legs, so no clip is a style of it");
    if (!clip || clip->skeleton != rig->skeleton)
        return sn_fail(error, SINEW_ERROR_INPUT, "the clip is not of the rig's skeleton");
    Arena scratch = sn_arena(&rig->arena.allocator);
    Analysis analysis;
    FloatMode host = sn_float_mode_enter();
    bool found = sn_analyse(&analysis, &walk.walker->repertoire.rig, clip, &scratch, error);
    if (found) {
        LegTiming hind = sn_mean_timing(&analysis, sn_leading_leg(walk.physique));
        style = (SinewStyle){style.size, "", -1};
        describe(walk.physique, &analysis.facts, hind.middle + 0.5f * hind.duty, &style);
        memcpy(out, &style, style.size);
    }
    sn_float_mode_leave(host);
    sn_arena_release(scratch);
    return found;
}
