/* Cuts a character's frame into passes: whole steps, then a look ahead when the frame ends between two. */
#ifndef SN_SPRING_CLOCK_H
#define SN_SPRING_CLOCK_H

#include "spring/spring.h"

/* All floats, so that it packs into lanes. Switches are 0 or 1, and vectors are in this frame's model space.
 */
typedef struct Pass {
    Matrix carry; /* from the space that the state is in */
    Quat from_world;
    float from, to; /* shares of the frame */
    float skips;    /* the frame up to `from` is not simulated: bones ride on their anchors */
    float fraction; /* of a step */
    float travel;   /* how many frames' worth of motion that is */
    float runs, restarts, keeps_step, keeps_carry;
    float weight; /* of its result in the pose: 0 in all but the last */
    float link_stretch;
    float ground_level;
    Vec3 ground_normal, force, wind;
} Pass;

/* One character's part in a step, in the scratch. Its tracks, its forks and the predicted tips
 * that links read follow it. */
typedef struct Member {
    Pass pass;
    const SinewCharacter *character;
    SpringSettings *settings;
    SpringState *state;
    Transform *pose;
    Matrix carry;
    float weight;
    float span;  /* the frame, in steps */
    float first; /* where its first simulated step ends, in steps from its start */
    float start; /* the share of it that is skipped */
    float phase; /* after it */
    int step_count, pass_count;
    bool restarts, still;
} Member;

/* How a frame moves in this update. At the share s of it, its origin is bow * s * (1 - s) off the straight.
 */
typedef struct Track {
    Matrix before, now;
    Vec3 bow;
    float acceleration;
} Track;

static inline size_t member_track_at(int frame) {
    return sizeof(Member) + (size_t)frame * sizeof(Track);
}

static inline size_t member_fork_at(const SpringSetup *setup, int fork) {
    return member_track_at(setup->frames.count) + (size_t)fork * sizeof(Matrix);
}

static inline size_t member_ahead_at(const SpringSetup *setup) {
    return member_fork_at(setup, setup->fork_count);
}

static inline size_t member_size(const SpringSetup *setup) {
    return sn_align(member_ahead_at(setup) + (setup->links ? (size_t)setup->bone_count * sizeof(Vec3) : 0),
                    64);
}

/* The member's character, settings, state, pose, weight and each track's `now` must be there. */
void sn_spring_begin_frame(const SpringSetup *setup, Member *member, float delta_time, bool fresh);
/* Fills member->pass. One past its last does nothing. */
void sn_spring_begin_pass(const SpringSetup *setup, Member *member, int index);
void sn_spring_end_frame(const SpringSetup *setup, const Member *member);

#endif
