/* Orocos KDL's Levenberg-Marquardt solver on the Panda, behind C. */
#ifndef BENCH_KDL_H
#define BENCH_KDL_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KdlArm KdlArm;

/* A chain of eight links. Each of the first seven then turns about its own Z axis. */
KdlArm *kdl_create(const SinewTransform *links, double tolerance);
void kdl_destroy(KdlArm *arm);
/* Takes the seven angles to start from, and leaves those that it found. */
void kdl_solve(KdlArm *arm, SinewVec3 position, SinewQuat rotation, double *angles);

#ifdef __cplusplus
}
#endif

#endif
