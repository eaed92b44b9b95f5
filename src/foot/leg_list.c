#include "foot/leg_list.h"

#include <string.h>

static const Setting rows[] = {
    {SETUP(ListedLeg, name), .type = SETTING_TEXT, .meaning = "Its name in keys, such as left_front."},
    {"root", offsetof(ListedLeg, hip), .type = SETTING_JOINT, .required = true, .meaning = "The hip."},
    {"tip", offsetof(ListedLeg, foot), .type = SETTING_JOINT, .required = true,
     .meaning = "The foot: the joint whose skin, with that below it, touches the ground."},
};

const SettingTable sn_leg_table = {"leg", "One leg. It may also override its processor's leg settings.",
                                   TABLE_ROWS(rows), .setup_size = sizeof(ListedLeg)};

static bool find_listed(Preparation *preparation, const SettingList *listed, Anatomy *anatomy) {
    if (listed->count > SN_MAX_LEGS)
        return sn_prepare_fail(preparation, "legs", "there are %d legs; the limit is %d", listed->count,
                               SN_MAX_LEGS);
    SinewError cause;
    if (sn_anatomy_find(anatomy, preparation->skeleton, listed->items, listed->count, preparation->arena,
                        &cause))
        return true;
    return cause.status == SINEW_ERROR_MEMORY ? sn_fail_memory(preparation->error)
                                              : sn_prepare_fail(preparation, "legs", "%s", cause.message);
}

bool sn_prepare_legs(Preparation *preparation, const SettingList *listed, Anatomy *anatomy) {
    *anatomy = listed->given ? (Anatomy){0} : preparation->rig->anatomy;
    if (listed->count > 0 && !find_listed(preparation, listed, anatomy))
        return false;
    if (anatomy->leg_count == 0)
        return sn_prepare_fail(preparation, "legs",
                               "found no legs; if it has some, list them in the rig as "
                               "\"legs\": [{\"root\": HIP, \"tip\": FOOT}]");
    for (int leg = 0; leg < anatomy->leg_count; leg++) {
        const char *name = anatomy->legs[leg].name;
        for (int other = 0; other < leg; other++) {
            if (strcmp(anatomy->legs[other].name, name) == 0)
                return sn_prepare_fail(preparation, "legs", "two legs are called \"%s\"", name);
        }
        if (!sn_prepare_part(preparation, name, listed->given ? listed->sources[leg] : NULL))
            return false;
    }
    return true;
}
