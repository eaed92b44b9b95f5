/* Tags the fingers of a hand, by their names where all have one, and else by their places. */
#include "anatomy/tagger.h"

#include <stdio.h>

enum { FINGER_KINDS = 5, MOST_FINGERS = 8, MOST_JOINTS = 6, PHALANGES = 3 };

typedef struct Finger {
    int count;
    int joints[MOST_JOINTS];
    int kind;  /* 0 for the thumb to 4 for the little finger; -1 while unknown */
    Vec3 base; /* from the hand */
} Finger;

typedef struct Hand {
    const SinewSkeleton *skeleton;
    int joint, count;
    Finger fingers[MOST_FINGERS];
} Hand;

static bool is_finger_joint(const SinewSkeleton *skeleton, int joint) {
    return !sn_is_attachment(skeleton, joint) &&
           !(sn_joint_words(skeleton, joint) & (WORD_END | WORD_RIGID | WORD_CONTROL));
}

/* Gives how many children are finger joints, and the last of them. */
static int next_joints(const SinewSkeleton *skeleton, int joint, int *last) {
    int count = 0;
    for (int c = sn_first_child(skeleton, joint); c >= 0; c = sn_next_sibling(skeleton, c))
        if (is_finger_joint(skeleton, c))
            *last = c, count++;
    return count;
}

static int named_kind(uint32_t words) {
    for (int kind = 0; kind < FINGER_KINDS; kind++)
        if (words & ((uint32_t)WORD_THUMB << kind))
            return kind;
    return -1;
}

static float bone_length(const SinewSkeleton *skeleton, const int *joints) {
    return v3_distance(sn_rest_position(skeleton, joints[0]), sn_rest_position(skeleton, joints[1]));
}

/* A finger's first joint may lie in the palm, with a bone far longer than the next. */
static void drop_metacarpal(const SinewSkeleton *skeleton, Finger *finger, Vec3 wrist) {
    const int *joints = finger->joints;
    if (finger->kind == 0 || finger->count < 2)
        return;
    float from_wrist = v3_distance(sn_rest_position(skeleton, joints[0]), wrist);
    bool in_palm = finger->count > PHALANGES && from_wrist < bone_length(skeleton, joints) &&
                   bone_length(skeleton, joints) > 1.4f * bone_length(skeleton, joints + 1);
    if (in_palm || from_wrist == 0 || (sn_joint_words(skeleton, joints[0]) & WORD_PALM)) {
        finger->count--;
        for (int i = 0; i < finger->count; i++)
            finger->joints[i] = finger->joints[i + 1];
    }
}

/* A finger is a run of joints that does not fork again. */
static void gather_fingers(Hand *hand, int parent, int depth) {
    const SinewSkeleton *skeleton = hand->skeleton;
    Vec3 wrist = sn_rest_position(skeleton, hand->joint);
    for (int c = sn_first_child(skeleton, parent); c >= 0; c = sn_next_sibling(skeleton, c)) {
        if (!is_finger_joint(skeleton, c) || hand->count == MOST_FINGERS)
            continue;
        Finger finger = {.kind = -1};
        int next = c, branches = 1;
        while (branches == 1 && finger.count < MOST_JOINTS) {
            int kind = named_kind(sn_joint_words(skeleton, next));
            finger.kind = kind >= 0 ? kind : finger.kind;
            finger.joints[finger.count++] = next;
            branches = next_joints(skeleton, next, &next);
        }
        if (branches > 1 && depth < 2) {
            gather_fingers(hand, finger.joints[finger.count - 1], depth + 1);
        } else if (finger.count > 1 || finger.kind >= 0) {
            drop_metacarpal(skeleton, &finger, wrist);
            finger.base = v3_sub(sn_rest_position(skeleton, finger.joints[0]), wrist);
            hand->fingers[hand->count++] = finger;
        }
    }
}

/* The thumb starts nearest to the wrist, and the others follow in order of their distance from it. */
static void guess_kinds(Hand *hand) {
    Finger *thumb = &hand->fingers[0];
    for (int i = 1; i < hand->count; i++) {
        Finger *finger = &hand->fingers[i];
        if (thumb->kind != 0 && (finger->kind == 0 || v3_length(finger->base) < v3_length(thumb->base)))
            thumb = finger;
    }
    Vec3 along = v3_zero();
    for (int i = 0; i < hand->count; i++)
        if (&hand->fingers[i] != thumb)
            along = v3_add(along, hand->fingers[i].base);
    float distances[MOST_FINGERS];
    for (int i = 0; i < hand->count; i++)
        distances[i] = v3_length(v3_reject(v3_sub(hand->fingers[i].base, thumb->base), v3_unit(along)));
    for (int i = 0; i < hand->count; i++) {
        hand->fingers[i].kind = 0;
        for (int k = 0; k < hand->count; k++)
            hand->fingers[i].kind += distances[k] < distances[i];
        /* A cartoon hand lacks the ring finger. */
        hand->fingers[i].kind += hand->count == 4 && hand->fingers[i].kind == 3;
    }
}

void sn_tag_fingers(Tagger *tagger, const char *side, int joint) {
    static const char *const kinds[] = {"thumb", "index", "middle", "ring", "little"};
    static const char *const parts[2][PHALANGES] = {{"metacarpal", "proximal", "distal"},
                                                    {"proximal", "intermediate", "distal"}};
    Hand hand = {.skeleton = tagger->skeleton, .joint = joint};
    gather_fingers(&hand, joint, 0);
    int named = 0;
    for (int i = 0; i < hand.count; i++)
        named += hand.fingers[i].kind >= 0;
    if (hand.count > 1 && named < 2)
        guess_kinds(&hand);
    for (int i = 0; i < hand.count; i++) {
        const Finger *finger = &hand.fingers[i];
        if (finger->kind < 0 || finger->kind >= FINGER_KINDS)
            continue;
        for (int k = 0; k < PHALANGES && k < finger->count; k++) {
            char name[32];
            snprintf(name, sizeof name, "%s_%s", kinds[finger->kind], parts[finger->kind > 0][k]);
            sn_tag(tagger, side, name, finger->joints[k]);
        }
    }
}
