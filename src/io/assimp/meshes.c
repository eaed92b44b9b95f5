/* Assimp's meshes. Those of one node become the primitives of one mesh, with one skin. */
#include "io/assimp/assimp.h"

#ifdef SN_WITH_ASSIMP

#include "io/gltf/build.h"
#include "io/gltf/fields.h"
#include "io/materials.h"
#include "io/skin_fit.h"
#include "io/weights.h"

#include <string.h>

typedef struct NodeMeshes {
    Import *import;
    Arena arena;
    int node;
    int *places; /* for each node, 1 + its place in the skin */
    int joint_count, *joints;
    Matrix *binds;
    Matrix shape; /* from the vertices to the space that the skin was bound in */
} NodeMeshes;

static uint16_t place_in_skin(NodeMeshes *own, int node, Matrix bind) {
    if (!own->places[node]) {
        own->joints[own->joint_count] = node;
        own->binds[own->joint_count] = bind;
        own->places[node] = ++own->joint_count;
    }
    return (uint16_t)(own->places[node] - 1);
}

static Matrix scene_matrix(const struct aiNode *node) {
    Matrix matrix = m_identity();
    for (; node && node->mParent; node = node->mParent) {
        Matrix local = sn_import_matrix(&node->mTransformation);
        matrix = m_mul(&local, &matrix);
    }
    return matrix;
}

/* Assimp gives all zeros for a COLLADA skin that leaves out its bind shape. That is bound as it stands. */
static Matrix bind_of(const NodeMeshes *own, const struct aiBone *bone, int node) {
    Matrix bind = sn_import_matrix(&bone->mOffsetMatrix);
    if (f_abs(m_determinant(&bind)) > 0)
        return m_mul(&bind, &own->shape);
    Matrix joint = scene_matrix(own->import->nodes[node]), mesh = scene_matrix(own->import->nodes[own->node]);
    bind = m_inverse(&joint);
    return m_mul(&bind, &mesh);
}

static double misfit_of(const NodeMeshes *own) {
    const Import *import = own->import;
    const struct aiNode *node = import->nodes[own->node];
    SkinFit fit = {0};
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[i]];
        for (unsigned k = 0; k < mesh->mNumBones; k++) {
            const struct aiBone *bone = mesh->mBones[k];
            int joint = sn_import_find(import, &bone->mName);
            if (joint < 0)
                continue;
            Matrix placed = scene_matrix(import->nodes[joint]), bind = bind_of(own, bone, joint);
            Matrix skinning = m_mul(&placed, &bind);
            for (const struct aiVertexWeight *w = bone->mWeights; w && w < bone->mWeights + bone->mNumWeights;
                 w++)
                if (w->mVertexId < mesh->mNumVertices)
                    sn_skin_fit_add(&fit, m_point(&skinning, sn_import_vector(mesh->mVertices[w->mVertexId])),
                                    placed.origin, f_saturate(w->mWeight));
        }
    }
    return sn_skin_misfit(&fit);
}

/* COLLADA places a skin by its bind shape alone, but Blender leaves out of that what is above the mesh's
 * node, such as the armature's scale. The file does not say so; the skin then fits far better with it. */
static void choose_shape(NodeMeshes *own, const struct aiBone *first) {
    const struct aiNode *node = own->import->nodes[own->node];
    int joint = sn_import_find(own->import, &first->mName);
    if (joint < 0)
        return;
    Matrix above = scene_matrix(node->mParent), placed = scene_matrix(own->import->nodes[joint]);
    Matrix bind = bind_of(own, first, joint), stated = m_mul(&placed, &bind), unstated = m_inverse(&stated);
    Matrix moved = m_mul(&above, &stated), best = own->shape;
    const Matrix shapes[] = {scene_matrix(node), m_mul(&unstated, &moved)};
    double least = misfit_of(own) / 2;
    for (int i = 0; i < SN_COUNT(shapes); i++) {
        own->shape = shapes[i];
        double misfit = misfit_of(own);
        if (misfit < least)
            least = 0.95 * misfit, best = shapes[i];
    }
    own->shape = best;
}

static bool add_weights(NodeMeshes *own, const struct aiMesh *mesh, PrimitiveDef *def) {
    size_t count = mesh->mNumVertices;
    uint16_t *joints = SN_NEW(&own->arena, uint16_t, 4 * count);
    float *weights = SN_NEW(&own->arena, float, 4 * count);
    float *totals = SN_NEW(&own->arena, float, count);
    if (!joints || !weights || !totals)
        return false;
    for (unsigned index = 0; index < mesh->mNumBones; index++) {
        const struct aiBone *bone = mesh->mBones[index];
        int node = sn_import_find(own->import, &bone->mName);
        if (node < 0) {
            sn_omit(&own->import->omissions, "skin weights of joints that are not in the file");
            continue;
        }
        uint16_t joint = place_in_skin(own, node, bind_of(own, bone, node));
        for (unsigned i = 0; i < bone->mNumWeights; i++) {
            size_t vertex = bone->mWeights[i].mVertexId;
            float weight = f_saturate(bone->mWeights[i].mWeight);
            if (vertex >= count)
                continue;
            totals[vertex] += weight;
            sn_offer_weight(joints + 4 * vertex, weights + 4 * vertex, joint, weight);
        }
    }
    for (size_t at = 0; at < 4 * count; at += 4) {
        float kept = sn_normalise_weights(weights + at);
        if (kept < 0.95f * totals[at / 4])
            sn_omit(&own->import->omissions, OMITTED_WEIGHTS);
        if (kept == 0)
            sn_offer_weight(joints + at, weights + at, place_in_skin(own, own->node, m_identity()), 1);
    }
    def->joints = joints;
    def->weights = weights;
    return true;
}

static bool make_primitive(NodeMeshes *own, const struct aiMesh *mesh, PrimitiveDef *def) {
    Arena *arena = &own->arena;
    size_t count = mesh->mNumVertices, corners = 0;
    if (mesh->mNumAnimMeshes > 0)
        sn_omit(&own->import->omissions, "blend shapes");
    if (mesh->mTextureCoords[1])
        sn_omit(&own->import->omissions, "UV sets after the first");
    const struct aiVector3D *uv = mesh->mTextureCoords[0];
    const struct aiColor4D *tint = mesh->mColors[0];
    Vec3 *positions = SN_NEW(arena, Vec3, count), *normals = SN_NEW(arena, Vec3, mesh->mNormals ? count : 0);
    Vec3 *colours = SN_NEW(arena, Vec3, tint ? count : 0);
    float *texcoords = SN_NEW(arena, float, uv ? 2 * count : 0);
    uint32_t *indices = SN_NEW(arena, uint32_t, 3 * (size_t)mesh->mNumFaces);
    if (!positions || !normals || !colours || !texcoords || !indices)
        return false;
    for (size_t i = 0; i < count; i++) {
        positions[i] = sn_import_vector(mesh->mVertices[i]);
        if (mesh->mNormals)
            normals[i] = v3_unit_or(sn_import_vector(mesh->mNormals[i]), v3(0, 1, 0));
        if (tint)
            colours[i] = v3(f_saturate(tint[i].r), f_saturate(tint[i].g), f_saturate(tint[i].b));
        if (uv && isfinite(uv[i].x + uv[i].y))
            memcpy(texcoords + 2 * i, (float[]){uv[i].x, 1 - uv[i].y}, 2 * sizeof(float));
    }
    for (size_t face = 0; face < mesh->mNumFaces; face++) {
        if (mesh->mFaces[face].mNumIndices < 3)
            sn_omit(&own->import->omissions, OMITTED_LINES);
        for (int i = 0; i < 3 && mesh->mFaces[face].mNumIndices == 3; i++)
            indices[corners++] = mesh->mFaces[face].mIndices[i];
    }
    *def = (PrimitiveDef){(int)count,
                          positions,
                          mesh->mNormals ? normals : NULL,
                          tint ? colours : NULL,
                          uv ? texcoords : NULL,
                          .index_count = (int)corners,
                          .indices = indices,
                          .material =
                              sn_usable_material(own->import->model, (int)mesh->mMaterialIndex, uv != NULL)};
    return true;
}

static bool add_meshes(NodeMeshes *own) {
    Import *import = own->import;
    const struct aiNode *node = import->nodes[own->node];
    size_t bones = 0;
    own->shape = m_identity();
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[i]];
        if (bones == 0 && mesh->mNumBones > 0)
            choose_shape(own, mesh->mBones[0]);
        bones += mesh->mNumBones;
    }
    PrimitiveDef *primitives = SN_NEW(&own->arena, PrimitiveDef, node->mNumMeshes);
    own->joints = SN_NEW(&own->arena, int, bones + 1);
    own->binds = SN_NEW(&own->arena, Matrix, bones + 1);
    if (!primitives || !own->joints || !own->binds)
        return sn_fail_memory(import->error);
    int count = 0, skin = -1;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[i]];
        if (mesh->mNumFaces > SINEW_MAX_TRIANGLES || import->model->own_bytes > SINEW_MAX_FILE_BYTES)
            return sn_fail(import->error, SINEW_ERROR_LIMIT,
                           "its meshes are over the limit of %d triangles or %d bytes", SINEW_MAX_TRIANGLES,
                           SINEW_MAX_FILE_BYTES);
        if (!make_primitive(own, mesh, &primitives[count]) ||
            (bones > 0 && !add_weights(own, mesh, &primitives[count])))
            return sn_fail_memory(import->error);
        count += primitives[count].index_count > 0;
    }
    if (count == 0)
        return true;
    if (bones > 0)
        skin = sn_add_skin(import->model, own->joints, own->binds, own->joint_count, import->error);
    int mesh = bones == 0 || skin >= 0
                   ? sn_add_mesh(import->model, node->mName.data, primitives, count, import->error)
                   : -1;
    return mesh >= 0 && sn_attach_mesh(import->model, own->node, mesh, skin, import->error);
}

/* The mesh of an earlier node that has the same ones and no skin, or -1. */
static int shared_mesh(const Import *import, const struct aiNode *node, int earlier) {
    const json_t *written = sn_json_item(import->model->root, "nodes", earlier);
    if (!written || json_object_get(written, "skin") ||
        import->nodes[earlier]->mNumMeshes != node->mNumMeshes ||
        memcmp(import->nodes[earlier]->mMeshes, node->mMeshes, node->mNumMeshes * sizeof(unsigned)) != 0)
        return -1;
    return sn_json_as_index(json_object_get(written, "mesh"), INT32_MAX);
}

bool sn_import_meshes(Import *import) {
    int *places = SN_NEW(&import->scratch, int, import->node_count);
    int *last_users = SN_NEW(&import->scratch, int, import->scene->mNumMeshes); /* 1 + a node */
    bool done = (places && last_users) || sn_fail_memory(import->error);
    for (int index = 0; done && places && last_users && index < import->node_count; index++) {
        const struct aiNode *node = import->nodes[index];
        if (node->mNumMeshes == 0)
            continue;
        int mesh = shared_mesh(import, node, last_users[node->mMeshes[0]] - 1);
        NodeMeshes own = {import, sn_arena(import->model->options.allocator), index, places};
        done = mesh >= 0 ? sn_attach_mesh(import->model, index, mesh, -1, import->error) : add_meshes(&own);
        last_users[node->mMeshes[0]] = index + 1;
        for (int i = 0; i < own.joint_count; i++)
            places[own.joints[i]] = 0;
        sn_arena_release(own.arena);
    }
    return done;
}

#endif
