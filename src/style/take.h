/* A stretch of a clip as a loop in place, and what its feet do. */
#ifndef SN_STYLE_TAKE_H
#define SN_STYLE_TAKE_H

#include "pose/clip.h"
#include "style/cycle.h"

typedef struct Take {
    const CycleRig *rig;
    const SinewClip *clip;
    float start, duration; /* seconds */
    float gap; /* the last of those, when the clip leaves out the key that would repeat its first */
    bool reversed;
    bool closed; /* `seam` is set */
    /* The root's motion: it goes from `origin` by `travel`, and turns from `heading` by `turn`. */
    Vec3 origin, travel;
    float heading, turn;
    Transform *seam; /* by joint: from the last pose to the first, which is made up in the gap, or else near
                        the end */
    /* The pose last sampled. */
    Transform *pose, *spare;
    Matrix *matrices;
} Take;

/* A leg in the pose last sampled. */
typedef struct LegSample {
    Vec3 hip, end, centre;
    Quat rotation;
    Vec3 points[SN_MAX_SOLE_POINTS];
    int lowest;
} LegSample;

/* take.c. It starts as the whole clip, with its root's motion left in. */
bool sn_take_begin(Take *take, const CycleRig *rig, const SinewClip *clip, Arena *scratch);
/* Measures the root's motion between `start` and the end, takes it out and closes the loop. With `aligned`
 * the body is also turned to face forward, as a capture must be. */
void sn_take_close(Take *take, bool aligned);
/* `share` is of the duration. */
void sn_take_sample(Take *take, float share);
/* The same, averaged over a frame, which rounds off the corners at a clip's keys. */
void sn_take_sample_smoothly(Take *take, float share);
Vec3 sn_take_point(const Take *take, int joint, Vec3 local);
Vec3 sn_take_hips(const Take *take);
/* Its turn from rest. */
Quat sn_take_pelvis(const Take *take);
/* Radians about up by which the body is turned from rest. */
float sn_take_heading(const Take *take);
void sn_take_leg(const Take *take, int leg, LegSample *sample);

#endif
