/* Between a rig's names and its ids. */
#include "base/hash.h"
#include "compile/compile.h"
#include "math/float_mode.h"
#include "processor/names.h"
#include "settings/key.h"

#include <string.h>

const char *sinew_rig_warning(const SinewRig *rig, int index) {
    return index >= 0 && index < rig->warnings.count ? rig->warnings.names[index] : NULL;
}

SinewVec3 sinew_rig_forward(const SinewRig *rig) {
    return rig->anatomy.forward;
}

SinewQuat sinew_rig_heading(const SinewRig *rig, SinewVec3 direction) {
    FloatMode host = sn_float_mode_enter();
    Vec3 up = rig->skeleton->up;
    Quat heading = q_unit(q_about(up, v3_angle_about(rig->anatomy.forward, direction, up)));
    sn_float_mode_leave(host);
    return heading;
}

int sinew_rig_count(const SinewRig *rig, SinewKind kind) {
    switch (kind) {
    case SINEW_JOINT:
        return rig->skeleton->joint_count;
    case SINEW_SET:
        return rig->set_count;
    case SINEW_PROCESSOR:
        return rig->processor_count;
    case SINEW_SETTING:
        return rig->slot_count;
    case SINEW_TARGET:
        return rig->targets.count;
    case SINEW_PARAMETER:
        return rig->parameters.count;
    default:
        return 0;
    }
}

const char *sinew_rig_name(const SinewRig *rig, SinewKind kind, int id) {
    if (id < 0 || id >= sinew_rig_count(rig, kind))
        return NULL;
    switch (kind) {
    case SINEW_JOINT:
        return rig->skeleton->names[id];
    case SINEW_SET:
        return rig->sets[id].setup.name;
    case SINEW_PROCESSOR:
        return rig->processors[id].key;
    case SINEW_SETTING:
        return rig->slots[id].key;
    case SINEW_TARGET:
        return rig->targets.names[id];
    default:
        return rig->parameters.names[id];
    }
}

static int find_name(const SinewRig *rig, SinewKind kind, const char *name, const char *what,
                     SinewError *error) {
    int count = sinew_rig_count(rig, kind);
    for (int id = 0; id < count; id++) {
        if (strcmp(sinew_rig_name(rig, kind, id), name) == 0)
            return id;
    }
    Suggestion suggestion = sn_suggestion(name);
    for (int id = 0; id < count; id++)
        sn_suggestion_offer(&suggestion, sinew_rig_name(rig, kind, id));
    sn_fail(error, SINEW_ERROR_INPUT, "the rig has no %s \"%s\"", what, name);
    for (int id = 0; id < count && !suggestion.best; id++)
        sn_error_append(error, id ? ", %s" : "; it has %s", sinew_rig_name(rig, kind, id));
    sn_suggestion_append(&suggestion, count ? NULL : "it has none", error);
    return -1;
}

typedef struct KeyLink {
    int slot;
    const struct KeyLink *next;
} KeyLink;

static KeyLink **bucket_of(const SinewRig *rig, const char *ending) {
    return &rig->slots_by_ending[sn_hash(SN_HASH_START, ending, strlen(ending)) % (uint64_t)rig->slot_count];
}

bool sn_index_settings(SinewRig *rig, SinewError *error) {
    rig->slots_by_ending = SN_NEW(&rig->arena, KeyLink *, rig->slot_count);
    for (int slot = rig->slot_count - 1; rig->slots_by_ending && slot >= 0; slot--) {
        for (const char *ending = rig->slots[slot].key, *dot; ending; ending = dot ? dot + 1 : NULL) {
            KeyLink **bucket = bucket_of(rig, ending);
            dot = strchr(ending, '.');
            if (*bucket && (*bucket)->slot == slot)
                continue;
            KeyLink *link = SN_NEW(&rig->arena, KeyLink, 1);
            if (!link)
                return sn_fail_memory(error);
            *link = (KeyLink){slot, *bucket};
            *bucket = link;
        }
    }
    return rig->slots_by_ending || sn_fail_memory(error);
}

/* A setting's name alone means the processor's, not each part's. */
static void offer_key(KeySearch *search, const SinewRig *rig, SinewKind kind, int id) {
    if (kind != SINEW_SETTING || rig->slots[id].part < 0 || strchr(search->ending, '.'))
        sn_key_offer(search, sinew_rig_name(rig, kind, id), id);
}

static int find_key(const SinewRig *rig, SinewKind kind, const char *ending, const char *what,
                    const char *advice, SinewError *error) {
    KeySearch search = sn_key_search(ending);
    int count = sinew_rig_count(rig, kind);
    bool indexed = kind == SINEW_SETTING && count > 0 && rig->slots_by_ending;
    search.hurried = true;
    for (const KeyLink *link = indexed ? *bucket_of(rig, ending) : NULL; link; link = link->next)
        offer_key(&search, rig, kind, link->slot);
    for (int id = 0; !indexed && id < count; id++)
        offer_key(&search, rig, kind, id);
    /* Only a name that is missing needs a suggestion. */
    search.hurried = false;
    for (int id = 0; !search.found && error && id < count; id++)
        offer_key(&search, rig, kind, id);
    return sn_key_result(&search, what, advice, error);
}

int sinew_rig_find(const SinewRig *rig, SinewKind kind, const char *name, SinewError *error) {
    name = name ? name : "";
    switch (kind) {
    case SINEW_JOINT:
        return sn_find_joint(rig, name, error);
    case SINEW_PROCESSOR:
        return find_key(rig, kind, name, "processor", "`sinew verify` lists them", error);
    case SINEW_SETTING:
        return find_key(rig, kind, name, "setting", "`sinew settings` lists them", error);
    default:
        return find_name(rig, kind, name,
                         kind == SINEW_SET      ? "set"
                         : kind == SINEW_TARGET ? "target"
                                                : "parameter",
                         error);
    }
}
