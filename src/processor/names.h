/* Resolving and collecting a rig's names. */
#ifndef SN_PROCESSOR_NAMES_H
#define SN_PROCESSOR_NAMES_H

#include "processor/compiled.h"

#define SN_MAX_NAMES 4096 /* of targets, of parameters, of sets and of tags */

/* By "#12", then the rig's tags, then the joints' names, then the tags that anatomy guessed. Or -1. */
int sn_find_joint(const SinewRig *rig, const char *name, SinewError *error);

/* The index of a name, or -1. */
int sn_name_index(const NameList *list, const char *name);
/* The same, adding a copy of the name if it is new. */
int sn_intern_name(NameList *list, const char *name, Arena *arena, SinewError *error);
/* Adds a number unless it is there. */
bool sn_int_list_add(IntList *list, int item, Arena *arena, SinewError *error);

bool sn_rig_warn(SinewRig *rig, SinewError *error, const char *format, ...) SN_PRINTF(3);

#endif
