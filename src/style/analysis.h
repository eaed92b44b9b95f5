/* Finds whether a clip is a cycle, and if so its speed, its direction and each leg's stances. */
#ifndef SN_STYLE_ANALYSIS_H
#define SN_STYLE_ANALYSIS_H

#include "style/take.h"

typedef struct Analysis {
    Take take; /* closed */
    CycleFacts facts;
    Stance (*stances)[SN_MAX_STRIDES]; /* by leg */
} Analysis;

/* analysis.c. A clip that is no cycle fails with the reason, which reads on from its name. What it finds
 * lives in `scratch`. */
bool sn_analyse(Analysis *analysis, const CycleRig *rig, const SinewClip *clip, Arena *scratch,
                SinewError *error);
/* The same cycle played backwards. It shares the other's take, so sample one at a time. */
bool sn_reverse(Analysis *reversed, const Analysis *analysis, Arena *scratch);
/* Of the phase of the cycle's own rows. */
LegTiming sn_mean_timing(const Analysis *analysis, int leg);

/* loop.c */
/* Whether the legs end as they began, wherever the root has got to. It adds the gap of a missing last key. */
bool sn_take_loops(Take *take);
/* Narrows the take to the stride that comes nearest to repeating. */
bool sn_find_stride(Take *take, Arena *scratch, SinewError *error);

/* stances.c: for a closed take, with `facts.duration` set. `travel` is its root's, or zero when in place. */
bool sn_find_stances(Analysis *analysis, Vec3 travel, Arena *scratch, SinewError *error);
/* As a pose to hold in the air: any loop in which the hips keep their height. */
bool sn_analyse_flight(Analysis *analysis, const CycleRig *rig, const SinewClip *clip, Arena *scratch,
                       SinewError *error);

#endif
