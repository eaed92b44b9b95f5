#include "bake/shot/footfalls.h"

#include "bake/shot/track.h"

#include <stdlib.h>
#include <string.h>

#define PASSED 1e-4 /* seconds, as the walker has it */

typedef struct Legs {
    const SinewCharacter *character;
    int walker, count;
} Legs;

static const char *leg_name(const Legs *legs, int leg) {
    SinewFoot foot = {.size = sizeof foot};
    return sinew_walker_foot(legs->character, legs->walker, leg, &foot, NULL) ? foot.name : "";
}

static bool find_leg(const Legs *legs, const Value *name, int *leg, SinewError *error) {
    if (!sn_value_expect(name, VALUE_TEXT, "leg", error))
        return false;
    for (*leg = 0; *leg < legs->count; (*leg)++) {
        if (strcmp(leg_name(legs, *leg), name->text) == 0)
            return true;
    }
    sn_value_fail(name, error, "the walker has no leg \"%s\"", name->text);
    for (int i = 0; i < legs->count; i++)
        sn_error_append(error, i ? ", %s" : "; its legs are %s", leg_name(legs, i));
    return false;
}

static bool read_footfall(const Legs *legs, const Value *item, Footfall *footfall, SinewError *error) {
    static const char *const keys[] = {"leg", "time", "position", NULL};
    if (!sn_value_expect(item, VALUE_OBJECT, "a footfall", error) || !sn_value_check_keys(item, keys, error))
        return false;
    for (const char *const *key = keys; *key; key++) {
        if (!sn_value_get(item, *key))
            return sn_value_fail(item, error,
                                 "this footfall has no \"%s\"; write it as {\"leg\": \"%s\", \"time\": 4, "
                                 "\"position\": [0.3, 0, 3.5]}",
                                 *key, leg_name(legs, 0));
    }
    double position[4];
    *footfall = (Footfall){item};
    if (!find_leg(legs, sn_value_get(item, "leg"), &footfall->leg, error) ||
        !sn_read_seconds(sn_value_get(item, "time"), &footfall->time, error) ||
        !sn_read_key_position(sn_value_get(item, "position"), position, NULL, error))
        return false;
    footfall->position = (SinewPoint){position[0], position[1], position[2]};
    return true;
}

static int by_leg_and_time(const void *first, const void *second) {
    const Footfall *a = first, *b = second;
    return a->leg != b->leg ? a->leg - b->leg : (a->time > b->time) - (a->time < b->time);
}

bool sn_footfalls_read(Footfalls *footfalls, const Value *given, const SinewCharacter *character, int walker,
                       Arena *arena, SinewError *error) {
    SinewBody body = {.size = sizeof body};
    *footfalls = (Footfalls){0};
    if (given && !sn_value_expect(given, VALUE_LIST, "footfalls", error))
        return false;
    if (!given || given->count == 0)
        return true;
    if (!sinew_walker_body(character, walker, &body, NULL))
        return sn_value_fail(given, error, "there are footfalls, but the rig has no walker to take them");
    Legs legs = {character, walker, body.leg_count};
    Footfall *all = SN_NEW(arena, Footfall, given->count), *end = all;
    *footfalls = (Footfalls){legs.count, SN_NEW(arena, LegFootfalls, legs.count)};
    if (!all || !footfalls->legs)
        return sn_fail_memory(error);
    SN_EACH (item, given) {
        if (!read_footfall(&legs, item, end++, error))
            return false;
    }
    qsort(all, (size_t)given->count, sizeof *all, by_leg_and_time);
    for (const Footfall *each = all; each < end; each++) {
        LegFootfalls *own = &footfalls->legs[each->leg];
        if (own->next && each[-1].time == each->time)
            return sn_value_fail(each->source, error, "leg \"%s\" has two footfalls at %g s; keep one",
                                 leg_name(&legs, each->leg), each->time);
        *own = (LegFootfalls){own->next ? own->next : each, each + 1};
        footfalls->end = each->time > footfalls->end ? each->time : footfalls->end;
    }
    return true;
}

bool sn_footfalls_direct(const Footfalls *footfalls, SinewCharacter *character, int walker, double time,
                         SinewError *error) {
    for (int leg = 0; leg < footfalls->leg_count; leg++) {
        const Footfall *next = footfalls->legs[leg].next;
        bool any = next != footfalls->legs[leg].end;
        if (!sinew_walker_direct_foot(character, walker, leg, any ? &next->position : NULL,
                                      any && next->time > time ? (float)(next->time - time) : 0, error))
            return false;
    }
    return true;
}

const Footfall *sn_footfall_due(const LegFootfalls *own, double time) {
    return own->next != own->end && own->next->time - time <= PASSED ? own->next : NULL;
}
