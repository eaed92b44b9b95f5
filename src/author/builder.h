#ifndef SN_AUTHOR_BUILDER_H
#define SN_AUTHOR_BUILDER_H

#include "processor/clips.h"
#include "text/value.h"

#include <sinew/rig.h>

/* Its sets are objects with names, and their processors are objects of known types. The rest is checked when
 * it is compiled. */
struct SinewBuilder {
    Arena arena;
    Value *document;
    ClipList clips;
};

/* sinew_builder_read, for a tree that is already parsed. It is copied. */
bool sn_builder_merge(SinewBuilder *builder, const Value *rig, SinewError *error);

/* A processor's name: its type unless it has one. */
static inline const char *sn_processor_name(const Value *processor) {
    return sn_value_get_text(processor, "name", sn_value_get_text(processor, "type", ""));
}

/* A member of an object, added empty if it is absent. NULL when memory runs out or `object` is NULL. */
Value *sn_builder_member(SinewBuilder *builder, Value *object, const char *key, ValueKind kind);

#endif
