#include "processor/compiled.h"

#include <string.h>

static SinewEvent *queued(const SinewCharacter *character, int index) {
    const SinewRig *rig = character->rig;
    SinewEvent *ring = sn_character_at(character, rig->events_at);
    return &ring[(character->first_event + index) % rig->event_capacity];
}

static void drop_oldest(SinewCharacter *character) {
    character->first_event = (character->first_event + 1) % character->rig->event_capacity;
    character->event_count--;
}

SinewEvent *sn_post_event(SinewCharacter *character, SinewEventType type, int source) {
    if (character->event_count == character->rig->event_capacity)
        drop_oldest(character);
    SinewEvent *event = queued(character, character->event_count++);
    memset(event, 0, sizeof *event);
    event->type = type;
    event->source = source;
    return event;
}

void sn_post_weight_change(SinewCharacter *character, int set, float weight) {
    int kept = 0;
    for (int i = 0; i < character->event_count; i++) {
        const SinewEvent *event = queued(character, i);
        if (event->type == SINEW_EVENT_WEIGHT_CHANGED && event->source == set)
            continue;
        if (kept++ != i)
            memcpy(queued(character, kept - 1), event, sizeof *event);
    }
    character->event_count = kept;
    sn_post_event(character, SINEW_EVENT_WEIGHT_CHANGED, set)->weight = weight;
}

bool sinew_character_poll(SinewCharacter *character, SinewEvent *event) {
    if (character->event_count == 0)
        return false;
    *event = *queued(character, 0);
    drop_oldest(character);
    return true;
}
