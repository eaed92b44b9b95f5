/* Follows the jumps and falls of a CharacterBody3D that the game moves. */
#include "node/modifier.h"

#include <math.h>

#define STAIR_DROP 0.25f /* of the model's size: a body that leaves the floor for no more has not left it */
#define FADE_TIME 0.1f   /* seconds */

static bool is_in_air(Modifier *modifier, Var body) {
    if (modifier->errand.order != FOLLOW_NODE || as_bool(ask(body, "is_on_floor")))
        return false;
    SinewVec3 up = as_vec3(get(body, "up_direction"));
    float rise = dot(as_vec3(get(body, "velocity")), up);
    /* A body that has never been moved by move_and_slide is on no floor either. */
    if (modifier->errand.airborne || rise >= 0)
        return modifier->errand.airborne || rise > 0;
    float drop = STAIR_DROP * modifier->blueprint->size * modifier->placing.root.scale;
    SinewVec3 start = along(to_vec3(modifier->placing.root.position), up, drop);
    return probe_cast(&modifier->probe, start, scaled(up, -1), 2 * drop).distance < 0;
}

static void fade_foot_placement(Modifier *modifier) {
    const Catalogue *catalogue = &modifier->blueprint->catalogue;
    for (int processor = 0; processor < catalogue->processor_count; processor++) {
        if (catalogue->roles[processor] != ROLE_FOOT_PLACEMENT)
            continue;
        int id = catalogue_find(catalogue, processor, "weight");
        Var stored = get(modifier->settings, catalogue->entries[id].key);
        float weight = modifier->errand.footing *
                       (float)as_float(is_nil(stored) ? setting_default(modifier, id) : stored);
        sinew_character_set(modifier->character, id, &weight, 1, NULL);
    }
}

void jumping_follow_body(Modifier *modifier, float delta) {
    Errand *errand = &modifier->errand;
    Object body = object_of(modifier->placing.body);
    bool airborne = body && !gd.in_editor && is_in_air(modifier, v_object(body));
    if (airborne != errand->airborne && modifier->blueprint->walker.processor >= 0)
        sinew_character_set(modifier->character, modifier->blueprint->walker.airborne, &(float){airborne}, 1,
                            NULL);
    errand->airborne = airborne;
    float footing = fminf(fmaxf(errand->footing + (airborne ? -delta : delta) / FADE_TIME, 0), 1);
    if (footing != errand->footing) {
        errand->footing = footing;
        fade_foot_placement(modifier);
    }
}
