/* Saving and restoring a character's block. */
#include "base/hash.h"
#include "compile/compile.h"

#include <string.h>

#define STATE_AT offsetof(SinewCharacter, root)

typedef struct SnapshotHead {
    uint64_t rig, checksum;
} SnapshotHead;

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? sn_hash(hash, text, strlen(text) + 1) : hash;
}

static uint64_t hash_value(uint64_t hash, const Value *value) {
    const double numbers[] = {value->kind, value->count, value->number};
    hash = hash_text(sn_hash(hash, numbers, sizeof numbers), value->kind == VALUE_TEXT ? value->text : NULL);
    SN_EACH (item, value)
        hash = hash_value(hash_text(hash, value->kind == VALUE_OBJECT ? item->key : NULL), item);
    return hash;
}

uint64_t sn_fingerprint(const Value *document, const SinewSkeleton *skeleton) {
    size_t count = (size_t)skeleton->joint_count;
    uint64_t hash = hash_text(SN_HASH_START, SINEW_VERSION);
    hash = sn_hash(hash, skeleton->parents, count * sizeof *skeleton->parents);
    hash = sn_hash(hash, skeleton->rest, count * sizeof *skeleton->rest);
    hash = sn_hash(sn_hash(hash, &skeleton->up, sizeof(Vec3)), &skeleton->forward, sizeof(Vec3));
    hash = sn_hash(hash, &skeleton->vertex_count, sizeof skeleton->vertex_count);
    for (size_t joint = 0; joint < count; joint++)
        hash = hash_text(hash, skeleton->names[joint]);
    return document ? hash_value(hash, document) : hash;
}

/* A word at a time, since a game may save every frame. */
static uint64_t checksum(const char *bytes, size_t size) {
    uint64_t sum = SN_HASH_START, word;
    size_t whole = size - size % sizeof word;
    for (size_t at = 0; at < whole; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        sum = ((sum << 23 | sum >> 41) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return sn_hash(sum, bytes + whole, size - whole);
}

size_t sinew_rig_snapshot_size(const SinewRig *rig) {
    return sizeof(SnapshotHead) + rig->character_size - STATE_AT;
}

bool sinew_character_save(const SinewCharacter *character, void *snapshot, size_t capacity,
                          SinewError *error) {
    const SinewRig *rig = character->rig;
    if (!snapshot || capacity < sinew_rig_snapshot_size(rig))
        return sn_fail(error, SINEW_ERROR_MEMORY,
                       "the buffer has %zu bytes, and sinew_rig_snapshot_size asks for %zu",
                       snapshot ? capacity : 0, sinew_rig_snapshot_size(rig));
    const char *state = sn_character_at(character, STATE_AT);
    SnapshotHead head = {rig->fingerprint, checksum(state, rig->character_size - STATE_AT)};
    memcpy(snapshot, &head, sizeof head);
    memcpy((char *)snapshot + sizeof head, state, rig->character_size - STATE_AT);
    return true;
}

bool sinew_character_restore(SinewCharacter *character, const void *snapshot, size_t size,
                             SinewError *error) {
    const SinewRig *rig = character->rig;
    SnapshotHead head = {0};
    if (snapshot && size >= sizeof head)
        memcpy(&head, snapshot, sizeof head);
    if (!snapshot || head.rig != rig->fingerprint)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "this is no snapshot of this rig; restore it on the rig that saved it, then use "
                       "sinew_character_rebind");
    const char *state = (const char *)snapshot + sizeof head;
    if (size < sinew_rig_snapshot_size(rig) ||
        head.checksum != checksum(state, rig->character_size - STATE_AT))
        return sn_fail(error, SINEW_ERROR_INPUT, "the snapshot is cut short or damaged");
    memcpy(sn_character_at(character, STATE_AT), state, rig->character_size - STATE_AT);
    return true;
}
