/* Reading an object of rig text into the structs of a settings table. */
#ifndef SN_PROCESSOR_READ_H
#define SN_PROCESSOR_READ_H

#include "processor/compiled.h"

typedef struct Reader {
    SinewRig *rig;
    Processor *processor; /* that which is being read, or NULL */
    SinewError *error;
} Reader;

/* Fails on a key that neither `table` nor `other`, which may be NULL, has. */
bool sn_check_keys(const Value *object, const SettingTable *table, const SettingTable *other,
                   SinewError *error);
/* Fills every member that the table names, with its default where `object` is silent or says null. Keys that
 * the table lacks are passed over. */
bool sn_read_settings(const Reader *reader, const SettingTable *table, const Value *object, void *setup,
                      void *live);
/* Overrides a part's settings with those that `object` has, passing over its other keys. */
bool sn_read_part(const SettingTable *table, const Value *object, Part *part, SinewError *error);
/* Fails on a key that is not a part setting of `table`, nor a setting of `own`, which may be NULL. */
bool sn_check_part_keys(const Value *object, const SettingTable *table, const SettingTable *own,
                        SinewError *error);

/* A part setting's bit in Part.overridden. */
static inline uint64_t sn_override_bit(const Setting *setting) {
    return UINT64_C(1) << (setting->offset / sizeof(float));
}

#endif
