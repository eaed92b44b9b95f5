/* Handing a blow to a character's hit reactions and walkers. */
#include "body/blows.h"
#include "character/character.h"
#include "math/float_mode.h"
#include "registry/tables.h"

#define HARDEST 1e9f /* model units a second; sums of such speeds can be squared */

/* One that is off must not save a blow up for when it is next on. */
static bool is_listening(const SinewCharacter *character, const Processor *processor) {
    const SetState *set = &sn_set_states(character)[processor->set];
    const ProcessorState *state = sn_processor_state(character, processor);
    bool starting = set->enabled == 1 && (set->level < 1 || set->unsmoothed != 0);
    return state->outcome.weight > 0 || (starting && state->active * state->weight > 0);
}

bool sinew_character_hit(SinewCharacter *character, int joint, SinewVec3 impulse, SinewError *error) {
    const SinewRig *rig = character->rig;
    if (!sn_check_id(joint, rig->skeleton->joint_count, "joint", error))
        return false;
    if (!v3_finite(impulse))
        return sn_fail(error, SINEW_ERROR_INPUT, "the impulse of a hit is not finite");
    /* By name, since its address would keep its code in a build that leaves it out. */
    const ProcessorType *reaction = sn_processor_type_named("hit_reaction");
    FloatMode host = sn_float_mode_enter();
    Vec3 speed = v3_scale(q_unrotate(character->root.rotation, impulse), 1 / character->root.scale);
    bool bearable = v3_length(speed) < HARDEST, found = false;
    for (const Processor *each = rig->processors; each < rig->processors + rig->processor_count; each++) {
        found |= each->type == reaction || each->type->shove;
        if (!bearable || !is_listening(character, each))
            continue;
        if (each->type->shove)
            each->type->shove(sn_character_at(character, each->state_at), impulse);
        else if (each->type == reaction)
            sn_blows_add(sn_character_at(character, each->state_at), each->setup, rig->skeleton, joint,
                         speed);
    }
    sn_float_mode_leave(host);
    if (!bearable)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "the impulse of a hit is over a billion model units a second");
    return found ||
           sn_fail(
               error, SINEW_ERROR_INPUT,
               "the rig has no hit_reaction or walker; add one, or the humanoid library's \"Hit Reaction\"");
}
