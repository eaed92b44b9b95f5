/* One number of a property through time. */
#ifndef SN_IO_FBX_CURVES_H
#define SN_IO_FBX_CURVES_H

#include "io/fbx/objects.h"

/* A key, and the way from it to the next. */
typedef struct FbxKey {
    double time; /* seconds */
    float value;
    uint32_t flags;
    float slopes[2], weights[2]; /* as it leaves this key, and as it reaches the next */
} FbxKey;

typedef struct FbxCurve {
    size_t count; /* at least 1 */
    FbxKey *keys; /* times rise */
    bool varies;
    char beyond[2]; /* before and after the keys: 'C' holds, 'K' keeps its slope, 'R' repeats, 'M' mirrors and
                     * 'A' repeats from where it got to */
    double repeats[2];
} FbxCurve;

/* Leaves NULL for an AnimationCurve without keys. */
bool sn_fbx_read_curve(Fbx *fbx, FbxObject *object, const FbxCurve **curve);
float sn_fbx_curve_at(const FbxCurve *curve, double time);
/* Where the value jumps between a key and the next, or NAN. */
double sn_fbx_jump_time(const FbxKey *key);

#endif
