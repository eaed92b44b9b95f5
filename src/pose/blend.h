/* Blending one pose towards another. */
#ifndef SN_POSE_BLEND_H
#define SN_POSE_BLEND_H

#include "math/geometry.h"
#include "math/widths.h"

/* `count` rotations that lie `stride` bytes apart, the short way round. */
typedef void RotationBlend(char *rotations, const char *towards, size_t stride, int count, float weight);
RotationBlend SN_EACH_WIDTH(sn_blend_rotations);

/* Equal ends keep their bits, so a joint that neither pose moves may be left out. */
static inline Vec3 sn_blend_vector(Vec3 a, Vec3 b, float weight) {
    return v3(a.x == b.x ? a.x : f_lerp(a.x, b.x, weight), a.y == b.y ? a.y : f_lerp(a.y, b.y, weight),
              a.z == b.z ? a.z : f_lerp(a.z, b.z, weight));
}

#endif
