/* What a two_bone processor holds, for the code that matches its targets to a pose. */
#ifndef SN_PROCESSORS_TWO_BONE_H
#define SN_PROCESSORS_TWO_BONE_H

#include "processors/pole.h"
#include "solve/limb.h"

typedef struct TwoBoneSetup {
    int root, tip, middle;
    TargetRef target, pole;
    Vec3 pole_rest, bend;
    Limb limb;
    PoleRest rest;
    int joints[SN_LIMB_JOINTS];
} TwoBoneSetup;

typedef struct TwoBoneSettings {
    float pole_angle, rotation_weight, soften, stretch;
} TwoBoneSettings;

#endif
