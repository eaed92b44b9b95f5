/* The cycles that a walker has, in groups of which one is in use at a time. */
#ifndef SN_STYLE_REPERTOIRE_H
#define SN_STYLE_REPERTOIRE_H

#include "style/analysis.h"

#define SN_MAX_STYLES 24
#define SN_MAX_CYCLES (2 * SN_MAX_STYLES + 1) /* with those that are made from them */
#define SN_MAX_DIRECTIONS 8
#define SN_MAX_LAYERS_OF_BODY 16

/* An item of the "styles" setting. */
typedef struct ListedStyle {
    const char *clip, *group;
    float air;
} ListedStyle;

extern const SettingTable sn_style_table;

/* The cycles of a group that go one way, slowest first. */
typedef struct Ladder {
    float direction;
    int count, cycles[SN_MAX_STYLES];
} Ladder;

typedef struct StyleGroup {
    int parameter; /* that switches it on, or -1 for the first group, which is on when no other is */
    int idle;
    int first_moving; /* whose speed is "auto", or -1 */
    int ladder_count;
    Ladder ladders[SN_MAX_DIRECTIONS]; /* by direction */
} StyleGroup;

/* A joint that some cycle moves. */
typedef struct CycleJoint {
    int joint;
    int leg;   /* whose phase it follows, or -1 for the body's */
    int layer; /* the part of the upper body that an incoming pose can take it with, or -1 */
    int move;  /* its place among those that are not only turned, or -1 */
} CycleJoint;

typedef struct Repertoire {
    CycleRig rig;
    int cycle_count, group_count;
    Cycle *cycles;
    int air; /* the cycle that plays while it is off the ground, or -1 */
    StyleGroup *groups;
    int joint_count, move_count;
    CycleJoint *joints;
    int layer_count;
    IntList layers[SN_MAX_LAYERS_OF_BODY]; /* the joints that show whether an incoming pose moves each */
    float *reaches;                        /* by leg: the furthest that its end may be from its hip */
} Repertoire;

/* repertoire.c. Set the skeleton, physique and carriers of its `rig` first. With no styles it has no cycles,
 * but can still analyse a clip. It prepares `upper` too, if that is given, since that depends on the styles.
 */
bool sn_repertoire_prepare(Repertoire *repertoire, const SettingList *listed, const Anatomy *anatomy,
                           int body, UpperBody *upper, Preparation *preparation);

/* A clip that is to be a cycle. */
typedef struct Candidate {
    const char *name, *group; /* NULL is the first group */
    bool made;
    Analysis analysis;
    bool air;
    int source; /* of one that is made */
} Candidate;

/* choose.c: for "auto". Sets the groups of cycles found in a model's clips, and puts the plain walk first. */
bool sn_choose_styles(Candidate *candidates, int count, Arena *scratch);

/* Whether a clip's name says that it is a jump or a fall. */
bool sn_names_flight(const char *name);

/* joints.c: lists the joints that the candidates move, and the layers. */
bool sn_list_cycle_joints(Repertoire *repertoire, const Candidate *candidates, int count,
                          const Anatomy *anatomy, Preparation *preparation);

/* tables.c. With `still` it is the mean pose of the take, standing. */
bool sn_build_cycle(Cycle *cycle, const Repertoire *repertoire, Analysis *analysis, bool still, Arena *arena,
                    Arena *scratch);

/* foot_rows.c: fills a leg's rows and neutral position from its samples, with its slips taken out. */
void sn_clean_foot(const Cycle *cycle, const LegSample *samples, int contact_count, CycleLeg *leg);

#endif
