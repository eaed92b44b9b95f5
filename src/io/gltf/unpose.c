/* FBX and COLLADA nodes hold whichever frame was showing at export. A character that is caught in mid-stride
 * would limp for ever, so its nodes get the pose that its skin was bound in instead. */
#include "io/gltf/unpose.h"

#include "anatomy/neutral.h"
#include "io/gltf/build.h"
#include "io/gltf/scene.h"
#include "math/placement.h"

#include <string.h>

typedef struct Unposing {
    SinewModel *model;
    Reader reader;
    Scene scene;
    Matrix *bound; /* each node in the scene's space, when it was bound */
    int *worth;    /* the joint count of the skin that says so, or 0 */
    Transform *pose;
    int moved_count, *moved; /* the nodes whose pose is not their own transform */
} Unposing;

/* Both readers bind a skin in the space of its mesh's node. */
static bool read_skin(Unposing *u, int mesh, const json_t *skin) {
    const Accessor *binds = sn_read_floats(&u->reader, skin, "inverseBindMatrices", 16);
    int count = binds ? i_min(sn_json_count(skin, "joints"), (int)binds->count) : 0;
    Matrix space = u->scene.spaces[mesh].axes;
    space.origin = point_sub(u->scene.spaces[mesh].origin, (SinewPoint){0});
    for (int i = 0; i < count; i++) {
        int node = sn_json_as_index(sn_json_item(skin, "joints", i), u->scene.count);
        const float *m = binds->floats + 16 * (size_t)i;
        if (node < 0 || u->worth[node] >= count)
            continue;
        Matrix inverse = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        Matrix joint = m_inverse(&inverse);
        u->bound[node] = m_mul(&space, &joint);
        u->worth[node] = count;
    }
    return binds != NULL;
}

/* Scales stay, so a joint that was bound at another size is not understood, and nothing moves. */
static void find_pose(Unposing *u) {
    for (int rank = 0; rank < u->scene.count; rank++) {
        int node = u->scene.order[rank], parent = u->scene.parents[node];
        Matrix above = parent < 0 ? m_identity() : u->bound[parent], inverse = m_inverse(&above);
        Matrix local = m_mul(&inverse, &u->bound[node]);
        Transform *own = &u->pose[node], found = u->worth[node] ? sn_matrix_transform(&local) : *own;
        if (!transform_finite(&found) ||
            v3_distance(found.scale, own->scale) > 0.2f * v3_length(own->scale)) {
            u->moved_count = 0;
            return;
        }
        if (f_abs(q_dot(found.rotation, own->rotation)) < 0.999999f ||
            v3_distance(found.translation, own->translation) > 1e-3f * v3_length(own->translation)) {
            *own = (Transform){found.translation, found.rotation, own->scale};
            u->moved[u->moved_count++] = node;
        }
        local = m_from_transform(own);
        u->bound[node] = m_mul(&above, &local);
    }
}

static bool read_pose(Unposing *u) {
    Reader *reader = &u->reader;
    if (!sn_read_scene(reader, &u->scene))
        return false;
    size_t count = (size_t)u->scene.count;
    u->bound = SN_NEW(&reader->arena, Matrix, count);
    u->worth = SN_NEW(&reader->arena, int, count);
    u->moved = SN_NEW(&reader->arena, int, count);
    u->pose = sn_arena_copy(&reader->arena, u->scene.locals, count, sizeof(Transform));
    if (!u->bound || !u->worth || !u->moved || !u->pose)
        return sn_fail_memory(reader->error);
    for (int node = 0; node < u->scene.count; node++) {
        int skin = sn_json_as_index(json_object_get(sn_json_item(reader->root, "nodes", node), "skin"),
                                    sn_json_count(reader->root, "skins"));
        if (skin >= 0 && !read_skin(u, node, sn_json_item(reader->root, "skins", skin)))
            return false;
    }
    find_pose(u);
    /* For the channels that hold_pose may add. */
    return sn_reader_spend(reader, (size_t)u->moved_count * (size_t)sn_json_count(reader->root, "animations"),
                           256);
}

static bool set_pose(const Unposing *u, const Transform *pose) {
    for (int i = 0; i < u->moved_count; i++) {
        json_t *node = sn_json_item(u->model->root, "nodes", u->moved[i]);
        Vec3 t = pose[u->moved[i]].translation;
        Quat q = pose[u->moved[i]].rotation;
        if (!sn_json_set(node, "translation", sn_json_floats((float[]){t.x, t.y, t.z}, 3)) ||
            !sn_json_set(node, "rotation", sn_json_floats((float[]){q.x, q.y, q.z, q.w}, 4)))
            return sn_fail_memory(u->reader.error);
    }
    return true;
}

static bool nodes_stand(Unposing *u, bool *stands) {
    SinewModel quiet = *u->model; /* its faults are told when it is used */
    quiet.options.warn = NULL;
    SinewSkeleton *skeleton = sinew_model_create_skeleton(&quiet, u->reader.error);
    Neutral neutral = {0};
    bool done = skeleton && sn_neutral_find(&neutral, &(NeutralDef){&(Motion){skeleton}}, &u->reader.arena,
                                            u->reader.error);
    *stands = neutral.rest_stands;
    sinew_skeleton_destroy(skeleton);
    return done;
}

/* What a clip leaves alone keeps the pose that the file gave it. `keyed` has two flags a node, all clear. */
static bool hold_pose(const Unposing *u, json_t *animation, bool *keyed) {
    static const char *const paths[] = {"translation", "rotation"};
    SinewError *error = u->reader.error;
    for (int i = 0; i < sn_json_count(animation, "channels"); i++) {
        const json_t *target = json_object_get(sn_json_item(animation, "channels", i), "target");
        int node = sn_json_as_index(json_object_get(target, "node"), u->scene.count);
        for (int path = 0; path < 2 && node >= 0; path++)
            keyed[2 * node + path] |= strcmp(sn_json_text(target, "path"), paths[path]) == 0;
    }
    for (int i = 0, time = -1; i < 2 * u->moved_count; i++) {
        int node = u->moved[i / 2], path = i % 2;
        bool needed = !keyed[2 * node + path];
        keyed[2 * node + path] = false;
        if (!needed)
            continue;
        const Transform *own = &u->scene.locals[node];
        AccessorDef key = {path ? (const void *)&own->rotation : &own->translation, 1, 3 + path, GLTF_FLOAT};
        if (time < 0)
            time = sn_add_accessor(u->model, &(AccessorDef){&(float){0}, 1, 1, GLTF_FLOAT, .bounded = true},
                                   error);
        int value = time < 0 ? -1 : sn_add_accessor(u->model, &key, error);
        if (value < 0 || !sn_add_channel(animation, json_pack("{siss}", "node", node, "path", paths[path]),
                                         time, value, "LINEAR"))
            return sn_fail_memory(error);
    }
    return true;
}

static bool unpose(Unposing *u) {
    bool stands = true;
    if (!read_pose(u) || (u->moved_count > 0 && !nodes_stand(u, &stands)))
        return false;
    if (stands)
        return true;
    bool done = set_pose(u, u->pose) && nodes_stand(u, &stands);
    if (!stands)
        return set_pose(u, u->scene.locals) && done;
    bool *keyed = SN_NEW(&u->reader.arena, bool, 2 * u->scene.count);
    if (!keyed)
        return sn_fail_memory(u->reader.error);
    for (int i = 0; i < sn_json_count(u->model->root, "animations"); i++)
        if (!hold_pose(u, sn_json_item(u->model->root, "animations", i), keyed))
            return false;
    sn_model_warn(u->model,
                  "it was saved in a pose that does not stand, so it rests in its bind pose instead");
    return true;
}

bool sn_model_unpose(SinewModel *model, SinewError *error) {
    if (sn_json_count(model->root, "skins") == 0)
        return true;
    SinewError cause = {SINEW_OK};
    Unposing u = {model};
    bool done = sn_reader_end(&u.reader, sn_reader_begin(&u.reader, model, &cause) && unpose(&u));
    /* What else is wrong with the file is reported when it is used. */
    return done || cause.status != SINEW_ERROR_MEMORY || sn_fail_memory(error);
}
