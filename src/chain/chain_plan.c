/* What follows from a chain's shape alone. */
#include "base/error.h"
#include "chain/chain_work.h"

size_t sn_chain_work_size(int joint_count, int goal_count) {
    ChainWork work;
    return work_lay_out(&work, (size_t)joint_count, (size_t)goal_count, NULL);
}

static bool is_above(const Chain *chain, int ancestor, int joint) {
    do
        joint = chain->parents[joint];
    while (joint > ancestor);
    return joint == ancestor;
}

static void relate(Chain *chain, int g) {
    ChainGoal *goal = &chain->goals[g];
    int sharing = 0;
    goal->superior = 0;
    goal->partner = -1;
    for (int o = 0; o < chain->goal_count; o++) {
        const ChainGoal *other = &chain->goals[o];
        if (is_above(chain, goal->joint, other->joint))
            goal->superior |= (GoalSet)1 << o;
        if (other->joint != goal->joint || o == g || goal->type == SINEW_GOAL_POSITION)
            continue;
        if (other->type == SINEW_GOAL_POSITION)
            goal->partner = o;
        else
            sharing++;
    }
    const JointLimit *limit = &chain->limits[goal->joint];
    goal->direct = goal->type == SINEW_GOAL_ROTATION && goal->partner >= 0 && !goal->superior && !sharing &&
                   limit->kind == JOINT_FREE && limit->mobility == 1;
    chain->partnered |= goal->partner >= 0 && !goal->direct;
    chain->ranked |= goal->superior != 0;
}

static void find_base(Chain *chain, int g) {
    ChainGoal *goal = &chain->goals[g];
    GoalSet elsewhere = 0;
    for (int o = 0; o < chain->goal_count; o++) {
        int joint = chain->goals[o].joint;
        if (joint != goal->joint && !goal_in(goal->superior, o) && !goal_in(chain->goals[o].superior, g))
            elsewhere |= (GoalSet)1 << o;
    }
    goal->base = goal->joint;
    while (goal->base > 0 && !(chain->serves[chain->parents[goal->base]] & elsewhere))
        goal->base = chain->parents[goal->base];
    chain->branches |= elsewhere != 0;
}

void sn_chain_plan(Chain *chain) {
    chain->ranked = chain->partnered = chain->branches = false;
    chain->lead = -1;
    memset(chain->serves, 0, (size_t)chain->joint_count * sizeof *chain->serves);
    float strongest = 0;
    for (int g = 0; g < chain->goal_count; g++) {
        ChainGoal *goal = &chain->goals[g];
        relate(chain, g);
        strongest = f_max(strongest, goal->pull);
        bool positions = goal->type == SINEW_GOAL_POSITION;
        for (int j = positions ? chain->parents[goal->joint] : goal->joint; j >= 0 && !goal->direct;
             j = chain->parents[j])
            chain->serves[j] |= (GoalSet)1 << g;
        if (positions && (chain->lead < 0 || goal->joint > chain->goals[chain->lead].joint))
            chain->lead = g;
        int place = g;
        for (; place > 0 && chain->goals[chain->deepest_first[place - 1]].joint < goal->joint; place--)
            chain->deepest_first[place] = chain->deepest_first[place - 1];
        chain->deepest_first[place] = (uint8_t)g;
    }
    for (int g = 0; g < chain->goal_count; g++) {
        find_base(chain, g);
        chain->goals[g].pull /= strongest;
    }
}

bool sn_chain_takes_pole(const Chain *chain, SinewError *error) {
    if (chain->lead < 0 || chain->branches)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a pole needs a position goal on a chain that does not branch; "
                       "give each limb that has a pole a solver of its own");
    if (!joint_turns(chain, 0) || chain->limits[0].kind == JOINT_HINGE)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a pole swivels the chain about its root, which is a hinge or "
                       "cannot turn; remove the pole, or start the chain at a joint that can swivel");
    return true;
}
