/* A snapshot is the character's own, then the errand, then its route's points, then a hash of those two. */
#include "node/hash.h"
#include "node/modifier.h"

#include <string.h>

Var snapshot_save(Modifier *modifier) {
    size_t own = sinew_rig_snapshot_size(modifier->blueprint->rig);
    size_t points = (size_t)modifier->errand.point_count * sizeof(SinewPoint),
           added = sizeof(Errand) + points;
    uint8_t *bytes = temporary(own + added + sizeof(uint64_t), 1);
    sinew_character_save(modifier->character, bytes, own, NULL);
    memcpy(bytes + own, &modifier->errand, sizeof(Errand));
    if (points)
        memcpy(bytes + own + sizeof(Errand), modifier->route, points);
    uint64_t check = hash_bytes(0, bytes + own, added);
    memcpy(bytes + own + added, &check, sizeof check);
    return v_bytes(bytes, own + added + sizeof check);
}

bool snapshot_restore(Modifier *modifier, Var snapshot) {
    size_t size, own = sinew_rig_snapshot_size(modifier->blueprint->rig);
    const uint8_t *bytes = as_bytes(snapshot, &size);
    Errand errand = {0};
    uint64_t check = 0;
    if (size >= own + sizeof errand + sizeof check) {
        memcpy(&errand, bytes + own, sizeof errand);
        memcpy(&check, bytes + size - sizeof check, sizeof check);
    }
    size_t points = (size_t)(uint32_t)errand.point_count * sizeof(SinewPoint), added = sizeof errand + points;
    if (size != own + added + sizeof check || check != hash_bytes(0, bytes + own, added))
        return refuse(modifier, "The snapshot is cut short or damaged, or is of another rig.");
    SinewError error;
    if (!sinew_character_restore(modifier->character, bytes, own, &error))
        return refuse(modifier, sentence(error.message));
    modifier->errand = errand;
    route_resize(modifier, errand.point_count);
    memcpy(modifier->route, bytes + own + sizeof errand, points);
    placing_write(modifier);
    return true;
}
