/* The "legs" setting of the processors that stand a character on the ground. */
#ifndef SN_FOOT_LEG_LIST_H
#define SN_FOOT_LEG_LIST_H

#include "processor/processor.h"

extern const SettingTable sn_leg_table;

#define SN_LEGS_SETTING                                                              \
    .type = SETTING_OBJECT, .table = &sn_leg_table, .list = true, .has_parts = true, \
    .meaning = "The legs, each from hip to foot; they are found when this is absent."

/* The anatomy with the listed legs, or with those that were found. Adds a part for each leg, and fails when
 * there are none. */
bool sn_prepare_legs(Preparation *preparation, const SettingList *listed, Anatomy *anatomy);

#endif
