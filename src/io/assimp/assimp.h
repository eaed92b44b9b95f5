/* COLLADA, OBJ, STL and PLY: Assimp reads them, and its scene becomes a glTF document. */
#ifndef SN_IO_ASSIMP_ASSIMP_H
#define SN_IO_ASSIMP_ASSIMP_H

#include "io/omissions.h"

/* Fills an empty model. `ending`, such as ".dae", is the format. */
bool sn_assimp_parse(SinewModel *model, Bytes file, const char *ending, SinewError *error);

/* Assimp hangs or crashes on a PLY file with less in it than its header says, so that is refused first. */
bool sn_ply_check(Bytes file, SinewError *error);

#ifdef SN_WITH_ASSIMP

#include <assimp/scene.h>

typedef struct Import {
    SinewModel *model;
    const struct aiScene *scene;
    Arena scratch;
    SinewError *error;
    int node_count;
    const struct aiNode **nodes; /* in the document's order */
    json_t *named;               /* each name's node */
    Omissions omissions;
} Import;

static inline Vec3 sn_import_vector(struct aiVector3D v) {
    return v3(v.x, v.y, v.z);
}

static inline Matrix sn_import_matrix(const struct aiMatrix4x4 *m) {
    return (Matrix){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

/* -1 when no node has the name. */
int sn_import_find(const Import *import, const struct aiString *name);
bool sn_import_nodes(Import *import);
bool sn_import_materials(Import *import);
bool sn_import_meshes(Import *import);
bool sn_import_animations(Import *import);

#endif

#endif
