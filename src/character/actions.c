/* Switching sets and handing them targets. */
#include "character/actions.h"

#include "author/set_names.h"
#include "character/character.h"
#include "character/weights.h"
#include "processor/names.h"
#include "registry/gates.h"

#include <stdio.h>

int sn_take_set(const SinewRig *rig, const char **sets, SinewError *error) {
    /* A name that has a comma in it still works alone. */
    for (int id = 0; id < rig->set_count; id++) {
        if (strcmp(rig->sets[id].setup.name, *sets) == 0) {
            *sets = NULL;
            return id;
        }
    }
    SetNames names = {*sets};
    sn_next_set_name(&names);
    *sets = names.rest;
    for (int id = 0; id < rig->set_count; id++) {
        if (sn_is_set_name(&names, rig->sets[id].setup.name))
            return id;
    }
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(names.length < sizeof name ? names.length : sizeof name),
             names.name);
    sinew_rig_find(rig, SINEW_SET, name, error);
    return -1;
}

static bool check_change(SinewSwitch change, SinewError *error) {
    return (unsigned)change <= SINEW_DISABLE_NOW ||
           sn_fail(error, SINEW_ERROR_INPUT, "%d is not a SinewSwitch", (int)change);
}

bool sinew_character_switch_set(SinewCharacter *character, int set, SinewSwitch change, SinewError *error) {
    if (!sn_check_id(set, character->rig->set_count, "set", error) || !check_change(change, error))
        return false;
    sn_switch_set(character, set, change);
    return true;
}

bool sinew_character_switch(SinewCharacter *character, const char *sets, SinewSwitch change,
                            SinewError *error) {
    return sinew_character_act(character, &(SinewAction){sizeof(SinewAction), sets ? sets : "", change},
                               error);
}

bool sinew_character_set_weight(SinewCharacter *character, float weight, SinewError *error) {
    if (!(weight >= 0 && weight <= 1))
        return sn_fail(error, SINEW_ERROR_INPUT, "the global weight must be from 0 to 1");
    character->weight = weight;
    return true;
}

float sinew_character_weight(const SinewCharacter *character) {
    return character->weight;
}

bool sinew_character_status_of_set(const SinewCharacter *character, int set, SinewSetStatus *status,
                                   SinewError *error) {
    SinewSetStatus own = {0};
    if (!sn_check_id(set, character->rig->set_count, "set", error) ||
        !sn_read_sized(&own, sizeof own, status, SN_SIZE_THROUGH(SinewSetStatus, gate_type), "SinewSetStatus",
                       error))
        return false;
    const SetState *state = &sn_set_states(character)[set];
    int gate = (int)state->gate;
    own = (SinewSetStatus){status->size, state->enabled != 0,
                           state->level, state->final_weight,
                           gate,         gate < 0 ? NULL : character->rig->sets[set].gates[gate].type};
    memcpy(status, &own, status->size < sizeof own ? status->size : sizeof own);
    return true;
}

int sinew_rig_target_of_set(const SinewRig *rig, int set, int index) {
    bool exists = set >= 0 && set < rig->set_count && index >= 0 && index < rig->sets[set].targets.count;
    return exists ? rig->sets[set].targets.items[index] : -1;
}

bool sinew_character_give_target(SinewCharacter *character, int set, int target, const SinewPoint *position,
                                 const SinewQuat *rotation, SinewError *error) {
    const SinewRig *rig = character->rig;
    if (!sn_check_id(set, rig->set_count, "set", error) ||
        !sn_check_id(target, rig->targets.count, "target", error))
        return false;
    int own = sn_own_target(&rig->sets[set], target);
    if (own < 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "set \"%s\" does not use target \"%s\"; add it to its \"targets\"",
                       rig->sets[set].setup.name, rig->targets.names[target]);
    return sn_make_target(&sn_targets(character)[own], rig->targets.names[target], position, rotation, error);
}

/* Its place among a character's targets, for a set or with -1 for all; -1 when the set does not use it. */
static int place_of(const SinewRig *rig, int set, const SinewHandover *handover) {
    int target = handover->name ? sn_name_index(&rig->targets, handover->name)
                                : sinew_rig_target_of_set(rig, set, handover->index);
    return set < 0 ? target : sn_own_target(&rig->sets[set], target);
}

static bool make_target(Target *target, const SinewHandover *handover, SinewError *error) {
    const Quat *rotation = &handover->rotation;
    bool turned = rotation->x != 0 || rotation->y != 0 || rotation->z != 0 || rotation->w != 0;
    return sn_make_target(target, handover->name ? handover->name : "",
                          handover->clear ? NULL : &handover->position, turned ? rotation : NULL, error);
}

static bool check_handover(const SinewRig *rig, const char *sets, const SinewHandover *handover,
                           SinewError *error) {
    Target target;
    if (!make_target(&target, handover, error) ||
        (handover->name && sinew_rig_find(rig, SINEW_TARGET, handover->name, error) < 0))
        return false;
    if (!sets)
        return handover->name || sn_fail(error, SINEW_ERROR_INPUT,
                                         "a global target needs its name; an index is of a set's targets");
    for (const char *rest = sets; rest;) {
        if (place_of(rig, sn_take_set(rig, &rest, NULL), handover) >= 0)
            return true;
    }
    if (handover->name)
        return sn_fail(error, SINEW_ERROR_INPUT, "no set of \"%s\" uses target \"%s\"", sets, handover->name);
    return sn_fail(error, SINEW_ERROR_INPUT, "no set of \"%s\" has a target of index %d; they count from 0",
                   sets, handover->index);
}

bool sn_action_read(SinewAction *action, const SinewAction *given, const SinewRig *rig, SinewError *error) {
    *action = (SinewAction){0};
    if (!sn_read_sized(action, sizeof *action, given, SN_SIZE_THROUGH(SinewAction, targets), "SinewAction",
                       error) ||
        !check_change(action->change, error))
        return false;
    if (!action->sets && action->change != SINEW_KEEP)
        return sn_fail(error, SINEW_ERROR_INPUT, "an action that switches needs the names of its sets");
    if (action->target_count < 0 || (action->target_count > 0 && !action->targets))
        return sn_fail(error, SINEW_ERROR_INPUT, "an action's target_count does not match its targets");
    for (const char *rest = action->sets; rest;) {
        if (sn_take_set(rig, &rest, error) < 0)
            return false;
    }
    for (int i = 0; i < action->target_count; i++) {
        if (!check_handover(rig, action->sets, &action->targets[i], error))
            return false;
    }
    return true;
}

static void hand_over(SinewCharacter *character, int set, const SinewAction *action) {
    Target *targets = sn_targets(character);
    if (action->clear_targets && set >= 0)
        sn_clear_set_targets(character, set);
    else if (action->clear_targets)
        memset(targets, 0, (size_t)character->rig->targets.count * sizeof *targets);
    for (int i = 0; i < action->target_count; i++) {
        int place = place_of(character->rig, set, &action->targets[i]);
        if (place >= 0)
            make_target(&targets[place], &action->targets[i], NULL);
    }
}

void sn_action_run(SinewCharacter *character, const SinewAction *action) {
    if (!action->sets)
        hand_over(character, -1, action);
    for (const char *rest = action->sets; rest;) {
        int set = sn_take_set(character->rig, &rest, NULL);
        sn_switch_set(character, set, action->change);
        hand_over(character, set, action);
    }
}

bool sinew_character_act(SinewCharacter *character, const SinewAction *given, SinewError *error) {
    SinewAction action;
    if (!sn_action_read(&action, given, character->rig, error))
        return false;
    sn_action_run(character, &action);
    return true;
}
