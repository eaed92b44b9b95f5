/* A user's program that is both C and C++: it casts one ray, and succeeds when that lands. */
#include <sinew/sinew.h>

#include <string.h>

int main(void) {
    SinewVec3 vertices[3] = {{-1, 0, -1}, {0, 0, 1}, {1, 0, -1}};
    SinewMeshDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.vertex_count = 3;
    def.vertices = vertices;
    def.triangle_count = 1;
    SinewMesh *mesh = sinew_mesh_create(&def, NULL);
    if (!mesh)
        return 1;
    const SinewGround *ground = sinew_mesh_ground(mesh);
    SinewRay ray = {{0, 2, 0}, {0, -1, 0}, 5, 0};
    SinewHit hit;
    ground->cast(ground->context, &ray, &hit, 1);
    sinew_mesh_destroy(mesh);
    return hit.distance == 2 && strcmp(sinew_version(), SINEW_VERSION) == 0 ? 0 : 1;
}
