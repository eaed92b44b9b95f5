#include "ground/pairs.h"

#include "ground/exact.h"

/* False for a triangle with no area. */
static inline bool read_triangle(const SinewMeshDef *def, int triangle, Vec3 corners[3]) {
    size_t first = 3 * (size_t)triangle;
    size_t places[3] = {first, first + 1 + def->reversed, first + 2 - def->reversed};
    for (int i = 0; i < 3; i++)
        corners[i] = def->vertices[def->indices ? def->indices[places[i]] : places[i]];
    Exact face = exact_face(exact_from(corners[0]), exact_from(corners[1]), exact_from(corners[2]));
    return exact_dot(face, face) > 0;
}

/* Places are compared, not indices, since exporters split vertices at every seam. */
static bool same(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static MeshQuad quad_of(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return (MeshQuad){{{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}}};
}

int sn_mesh_read_quad(const SinewMeshDef *def, int triangle, MeshQuad *quad) {
    static const int after[5] = {0, 1, 2, 0, 1};
    Vec3 own[3], next[3];
    if (!read_triangle(def, triangle, own))
        return 0;
    if (triangle + 1 < def->triangle_count && read_triangle(def, triangle + 1, next)) {
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++) {
                if (same(own[i], next[j]) && same(own[after[i + 2]], next[after[j + 1]])) {
                    *quad = quad_of(own[i], own[after[i + 1]], own[after[i + 2]], next[after[j + 2]]);
                    return 2;
                }
            }
        }
    }
    *quad = quad_of(own[0], own[1], own[2], own[2]);
    return 1;
}
