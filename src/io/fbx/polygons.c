/* Cuts a polygon into triangles by clipping its ears. */
#include "io/fbx/geometry.h"

static bool turns_left(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return v3_dot(v3_cross(v3_sub(b, a), v3_sub(c, a)), normal) > 0;
}

static bool is_ear(const Vec3 *points, uint32_t count, uint32_t at, Vec3 normal, uint64_t *tests) {
    Vec3 a = points[(at + count - 1) % count], b = points[at], c = points[(at + 1) % count];
    ++*tests;
    if (!turns_left(a, b, c, normal))
        return false;
    for (uint32_t i = 2; i + 1 < count; i++, ++*tests) {
        Vec3 p = points[(at + i) % count];
        if (!turns_left(b, a, p, normal) && !turns_left(c, b, p, normal) && !turns_left(a, c, p, normal) &&
            v3_distance(p, a) > 0 && v3_distance(p, b) > 0 && v3_distance(p, c) > 0)
            return false;
    }
    return true;
}

bool sn_fbx_triangulate(FbxFile *file, Vec3 *points, uint32_t count, uint32_t *corners) {
    uint32_t few[8], *places = count <= SN_COUNT(few) ? few : FBX_NEW(file, uint32_t, count);
    if (!places)
        return false;
    Vec3 normal = v3_zero();
    for (uint32_t i = 0; i < count; i++) {
        places[i] = i;
        normal = v3_add(normal,
                        v3_cross(v3_sub(points[i], points[0]), v3_sub(points[(i + 1) % count], points[0])));
    }
    for (uint32_t at = 1; count >= 3; count--, corners += 3) {
        /* One that crosses itself may have no ear, and loses any corner. */
        for (uint32_t tries = 0; count > 3 && tries < count; tries++, at = (at + 1) % count) {
            uint64_t tests = 0;
            bool found = is_ear(points, count, at, normal, &tests);
            if (!sn_fbx_spend(file, tests / 64 + 1, 1))
                return false;
            if (found)
                break;
        }
        for (uint32_t i = 0; i < 3; i++)
            corners[i] = places[(at + count - 1 + i) % count];
        for (uint32_t i = at; i + 1 < count; i++)
            points[i] = points[i + 1], places[i] = places[i + 1];
        at %= count - 1;
    }
    return true;
}
