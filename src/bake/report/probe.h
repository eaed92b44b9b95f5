/* Where points of the posed skin are against the ground. */
#ifndef SN_BAKE_REPORT_PROBE_H
#define SN_BAKE_REPORT_PROBE_H

#include "bake/report/record.h"

#define SN_SEARCH 0.3f /* leg lengths: deeper than this is not told apart from being in the air */

/* For up to SN_SOLE_POINTS vertices, writes where each is in the world, and how far outside the ground in
 * world units: SN_SEARCH leg lengths when nothing is that near. */
void sn_probe_skin(const Record *record, const SinewPlacement *root, const Matrix *matrices,
                   const SinewSkinVertex *vertices, int count, SinewPoint *points, float *heights);

#endif
