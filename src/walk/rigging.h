/* Adding drives while a walker is prepared. Positions and turns are in stance space, at rest. */
#ifndef SN_WALK_RIGGING_H
#define SN_WALK_RIGGING_H

#include "walk/life.h"

typedef struct Rigging {
    Life *life;
    const Stance *stance;
    Preparation *preparation;
    int body;
    bool failed; /* memory ran out */
} Rigging;

static inline Vec3 joint_position(const Rigging *rigging, int joint) {
    return sn_stance_joint(&rigging->stance->space, rigging->preparation->skeleton, joint);
}

static inline bool is_own(const Rigging *rigging, int joint) {
    return rigging->body < 0 || sn_in_subtree(rigging->preparation->skeleton, rigging->body, joint);
}

/* Terms of one joint that follow each other are summed into one turn, unless `apart`. */
void sn_drive(Rigging *rigging, int joint, Channel channel, Vec3 turn, bool apart);
/* Leaves the arms' channels at zero while a clip turns this joint. */
void sn_yield_to_clip(Rigging *rigging, int top);
/* The far end of a chain: its last joint, or the skin of one that has a single joint. */
Vec3 sn_chain_end(const Rigging *rigging, const JointChain *chain);

/* arms.c */
void sn_rig_arm(Rigging *rigging, const JointChain *arm);
void sn_rig_wing(Rigging *rigging, const JointChain *wing);

#endif
