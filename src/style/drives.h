/* Adding drives while a walker is prepared. Positions and turns are in character space, at rest. */
#ifndef SN_STYLE_DRIVES_H
#define SN_STYLE_DRIVES_H

#include "style/upper_body.h"

typedef struct Rigging {
    UpperBody *upper;
    const Physique *physique;
    Preparation *preparation;
    int body;
    bool authored;
    bool failed; /* memory ran out */
} Rigging;

static inline Vec3 joint_position(const Rigging *rigging, int joint) {
    return sn_rest_point(&rigging->physique->space, rigging->preparation->skeleton, joint);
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

/* extremities.c */
void sn_rig_tail(Rigging *rigging, const JointChain *chain);
void sn_rig_antenna(Rigging *rigging, const JointChain *chain);
/* For a neck or an arm, which is turned from rest by `posed` and folded shorter by the share `shrink`. Its
 * first `count` joints lift it. */
void sn_lift_if_low(Rigging *rigging, const JointChain *chain, Quat posed, float shrink, int count);

/* arms.c */
void sn_rig_arm(Rigging *rigging, const JointChain *arm);
/* One that cycles move is only raised and spread. */
void sn_rig_authored_arm(Rigging *rigging, const JointChain *arm);
void sn_rig_wing(Rigging *rigging, const JointChain *wing);

#endif
