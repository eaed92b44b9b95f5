/* Gates: numbers from 0 to 1 that multiply the weight of a set. */
#ifndef SN_REGISTRY_GATES_H
#define SN_REGISTRY_GATES_H

#include "processor/draw.h"

/* Every type's settings; each uses some. */
typedef struct Gate {
    const struct GateType *kind;
    const char *type;
    int name; /* a parameter */
    TargetRef target;
    int joint;
    float invert, norm, is, inner, outer, level;
    Curve curve;
    const Value *value, *include, *exclude;
    /* The numbers and labels of those three: first what passes, then what does not. */
    float *values;
    int included, excluded;
    Vec3 origin; /* in model space */
} Gate;

/* NULL past the last. */
const SettingTable *sn_gate_table(int index);
bool sn_gate_read(Gate *gate, SinewRig *rig, const Value *source, SinewError *error);
float sn_gate_value(const Gate *gate, const SinewCharacter *character, int set);
void sn_gate_draw(const Gate *gate, const Drawing *drawing);

#endif
