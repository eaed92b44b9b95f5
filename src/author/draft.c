#include "author/draft.h"

#include <stdio.h>
#include <string.h>

Value *sn_draft_put(RigDraft *draft, Value *parent, const char *key, Value *item) {
    item = key ? sn_value_put(parent, key, item) : sn_value_append(parent, item);
    draft->out_of_memory |= !item;
    return item;
}

Value *sn_draft_object(RigDraft *draft, Value *parent, const char *key) {
    return sn_draft_put(draft, parent, key, sn_value_new(draft->arena, VALUE_OBJECT));
}

Value *sn_draft_list(RigDraft *draft, Value *parent, const char *key) {
    return sn_draft_put(draft, parent, key, sn_value_new(draft->arena, VALUE_LIST));
}

void sn_draft_text(RigDraft *draft, Value *parent, const char *key, const char *text) {
    sn_draft_put(draft, parent, key, sn_value_text(draft->arena, text));
}

void sn_draft_number(RigDraft *draft, Value *parent, const char *key, float number) {
    sn_draft_put(draft, parent, key, sn_value_float(draft->arena, number));
}

void sn_draft_vector(RigDraft *draft, Value *parent, const char *key, Vec3 vector) {
    sn_draft_put(draft, parent, key,
                 sn_value_floats(draft->arena, (float[]){vector.x, vector.y, vector.z}, 3));
}

void sn_draft_joint(RigDraft *draft, Value *parent, const char *key, int joint) {
    JointLabel spare;
    const char *label = sn_joint_label(draft->skeleton, joint, &spare);
    /* A tag wins over a name, so a joint that is named like another's tag goes by its number. */
    for (int i = 0; i < draft->tags->count; i++) {
        if (draft->tags->tags[i].joint != joint && strcmp(draft->tags->tags[i].name, label) == 0) {
            snprintf(spare.text, sizeof spare.text, "#%d", joint);
            label = spare.text;
        }
    }
    sn_draft_text(draft, parent, key, label);
}

void sn_draft_along(RigDraft *draft, Value *chain, const char *key, const char *curve_key,
                    const float *values, int count) {
    float largest = values[0], least = values[0];
    for (int i = 1; i < count; i++) {
        largest = f_max(largest, values[i]);
        least = f_min(least, values[i]);
    }
    sn_draft_number(draft, chain, key, largest);
    Value *curve = least < largest ? sn_draft_list(draft, chain, curve_key) : NULL;
    for (int i = 0; i < count && curve; i++)
        sn_draft_number(draft, curve, NULL, values[i] / largest);
}
