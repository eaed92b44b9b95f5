/* The settings tables that are not a processor's own, and the list of processor types. */
#ifndef SN_REGISTRY_TABLES_H
#define SN_REGISTRY_TABLES_H

#include "processor/processor.h"

#define SN_RIG_VERSION 1

extern const SettingTable sn_set_table, sn_processor_table;

/* NULL past the last. */
const ProcessorType *sn_processor_type(int index);
/* NULL if this build has none of that name. */
const ProcessorType *sn_processor_type_named(const char *name);
/* The type that a processor's object names. */
const ProcessorType *sn_processor_type_of(const Value *processor, SinewError *error);
/* Every table, NULL past the last. Those of objects inside a processor are reached through its rows. */
const SettingTable *sn_setting_table(int index);

#endif
