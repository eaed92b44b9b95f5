/* From the settings of a chain processor to the solver's plan. */
#ifndef SN_CHAIN_CHAIN_SETUP_H
#define SN_CHAIN_CHAIN_SETUP_H

#include "chain/chain.h"
#include "processor/processor.h"

/* The first three are SinewGoalType's. */
typedef enum GoalKind { GOAL_POSITION, GOAL_ROTATION, GOAL_LOOK_AT, GOAL_POSE } GoalKind;

typedef struct GoalSetup {
    int joint;
    TargetRef target;
    float type;
    const char *name;
    Vec3 axis;
    float pull;
} GoalSetup;

typedef struct ChainSetup {
    int root, tip;
    SettingList goals;
    TargetRef target, pole;
    Vec3 pole_rest;
    float start, iterations, restarts;
    /* sn_chain_prepare fills in the rest. */
    Chain plan;
    int *joints;                /* the skeleton's joint for each of the plan's */
    int parts[SINEW_MAX_GOALS]; /* the item of `goals` for each of the plan's goals: a pose is two */
} ChainSetup;

/* Also adds the goals as parts, and declares the joints that the chain writes. */
bool sn_chain_prepare(Preparation *preparation, ChainSetup *setup, bool root_travels);

#endif
