/* Turning a glTF document's VRM extensions into rig text. As VRM viewers do, it passes over what refers to
 * nothing, and takes the default for a value of the wrong kind. */
#ifndef SN_AUTHOR_VRM_H
#define SN_AUTHOR_VRM_H

#include "author/draft.h"
#include "settings/setting.h"

typedef struct Vrm {
    RigDraft draft;
    const Value *extensions; /* the document's */
    const Value **nodes;     /* one for each joint, or NULL */
    Value *rig;
    Value *processors;
} Vrm;

/* Adds the colliders, and the processors that run the springs. */
void sn_vrm_add_springs(Vrm *vrm);

static inline const Value *vrm_list(const Value *object, const char *key) {
    const Value *list = sn_value_get(object, key);
    return list && list->kind == VALUE_LIST ? list : NULL;
}

static inline float vrm_number(const Value *value, float otherwise) {
    if (!value || value->kind != VALUE_NUMBER)
        return otherwise;
    return fabs(value->number) < SN_HUGE ? (float)value->number : value->number < 0 ? -SN_HUGE : SN_HUGE;
}

/* An index below `count`, or -1. */
static inline int vrm_index(const Value *value, int count) {
    return value && value->kind == VALUE_NUMBER && value->number >= 0 && value->number < count
               ? (int)value->number
               : -1;
}

static inline int vrm_node(const Vrm *vrm, const Value *value) {
    return vrm_index(value, vrm->draft.skeleton->joint_count);
}

#endif
