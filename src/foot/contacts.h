/* The points of a sole as a clip moves them: each is carried by the foot or a joint below it. */
#ifndef SN_FOOT_CONTACTS_H
#define SN_FOOT_CONTACTS_H

#include "foot/leg.h"
#include "processor/processor.h"

#define SN_MAX_SOLE_POINTS 24

typedef struct Contacts {
    int count, heel, toe;
    SolePoint points[SN_MAX_SOLE_POINTS]; /* each in its joint's space */
    float floor;                          /* the height of the lowest at rest, in model space */
} Contacts;

/* Those that the rig lists, or else the leg's sole and the rim of its skin. */
bool sn_find_contacts(Contacts *contacts, const Leg *leg, const CharacterSpace *space,
                      const Preparation *preparation);

/* A contact as the skin moves it: a sole that bends at the toes bulges where two joints share it. */
typedef struct SkinnedContact {
    SolePoint shares[4];
    float weights[4];
} SkinnedContact;

/* By the weights that the foot and the joints below it have in the skin there. The shin's count as its own
 * joint's, since IK will move that. */
SkinnedContact sn_skin_contact(const SolePoint *contact, const SinewSkeleton *skeleton, int foot,
                               float leg_length);

#endif
