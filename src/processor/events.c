#include "processor/compiled.h"

#include "base/error.h"

#include <string.h>

SinewEventInfo *sn_queued_event(const SinewCharacter *character, int index) {
    const SinewRig *rig = character->rig;
    SinewEventInfo *ring = sn_character_at(character, rig->events_at);
    return &ring[(character->first_event + index) % rig->event_capacity];
}

static void drop_oldest(SinewCharacter *character) {
    character->first_event = (character->first_event + 1) % character->rig->event_capacity;
    character->event_count--;
}

SinewEventInfo *sn_post_event_info(SinewCharacter *character, SinewEventType type, int source) {
    if (character->event_count == character->rig->event_capacity)
        drop_oldest(character);
    SinewEventInfo *info = sn_queued_event(character, character->event_count++);
    memset(info, 0, sizeof *info);
    info->event.type = type;
    info->event.source = source;
    return info;
}

SinewEvent *sn_post_event(SinewCharacter *character, SinewEventType type, int source) {
    return &sn_post_event_info(character, type, source)->event;
}

void sn_post_weight_change(SinewCharacter *character, int set, float weight) {
    int kept = 0;
    for (int i = 0; i < character->event_count; i++) {
        const SinewEventInfo *info = sn_queued_event(character, i);
        if (info->event.type == SINEW_EVENT_WEIGHT_CHANGED && info->event.source == set)
            continue;
        if (kept++ != i)
            memcpy(sn_queued_event(character, kept - 1), info, sizeof *info);
    }
    character->event_count = kept;
    sn_post_event(character, SINEW_EVENT_WEIGHT_CHANGED, set)->weight = weight;
}

bool sinew_character_poll(SinewCharacter *character, SinewEvent *event) {
    if (character->event_count == 0)
        return false;
    *event = sn_queued_event(character, 0)->event;
    drop_oldest(character);
    return true;
}

int sinew_character_next_event(SinewCharacter *character, SinewEventInfo *info, SinewError *error) {
    SinewEventInfo given;
    if (!sn_read_sized(&given, sizeof given, info, SN_SIZE_THROUGH(SinewEventInfo, event), "SinewEventInfo",
                       error))
        return -1;
    if (character->event_count == 0)
        return 0;
    memcpy(info, sn_queued_event(character, 0), given.size);
    info->size = given.size;
    drop_oldest(character);
    return 1;
}
