/* A model's nodes and meshes as a skeleton. */
#include "pose/skeleton.h"
#include "io/gltf/scene.h"
#include "io/skin_fit.h"
#include "math/placement.h"

typedef struct Skin {
    SinewSkinVertex *vertices;
    int count;
} Skin;

static bool add_vertices(void *context, const Surface *surface) {
    Skin *skin = context;
    Vec3 origin = point_sub(surface->origin, (SinewPoint){0});
    for (size_t i = 0; i < surface->vertex_count; i++) {
        SinewSkinVertex *vertex = &skin->vertices[skin->count++];
        *vertex = sn_surface_vertex(surface, i);
        vertex->position = v3_add(vertex->position, origin);
    }
    return true;
}

/* Every mesh in the scene, but for a ground that was saved with the character. */
static bool read_skin(Reader *reader, Scene *scene, Skin *skin) {
    bool *grounded = sn_reader_allocate(reader, (size_t)scene->count, sizeof(bool));
    if (!grounded)
        return false;
    for (int rank = 0; rank < scene->count; rank++) {
        int node = scene->order[rank], parent = scene->parents[node];
        if (sn_json_is_ground(sn_json_item(reader->root, "nodes", node)) ||
            (parent >= 0 && grounded[parent])) {
            grounded[node] = true;
            scene->shown[node] = false;
        }
    }
    uint64_t vertices, triangles;
    if (!sn_count_surfaces(reader, scene, scene->shown, &vertices, &triangles))
        return false;
    if (vertices > SINEW_MAX_SKIN_VERTICES || triangles > SINEW_MAX_TRIANGLES)
        return sn_fail(reader->error, SINEW_ERROR_LIMIT,
                       "a character is limited to %d vertices and %d triangles", SINEW_MAX_SKIN_VERTICES,
                       SINEW_MAX_TRIANGLES);
    if (!sn_reader_spend(reader, (size_t)vertices, 9) || !sn_reader_spend(reader, (size_t)triangles, 1))
        return false;
    skin->vertices = sn_reader_allocate(reader, (size_t)vertices, sizeof(SinewSkinVertex));
    return skin->vertices && sn_visit_surfaces(reader, scene, scene->shown, add_vertices, skin);
}

static void mark_skinned(const json_t *root, bool *skinned, int count) {
    for (int index = 0; index < sn_json_count(root, "skins"); index++) {
        const json_t *skin = sn_json_item(root, "skins", index);
        for (int i = 0; i < sn_json_count(skin, "joints"); i++) {
            int node = sn_json_as_index(sn_json_item(skin, "joints", i), count);
            if (node >= 0)
                skinned[node] = true;
        }
    }
}

static Vec3 forward_of(const SinewModel *model) {
    if (v3_length(model->options.forward) > 0 || model->options.up.z != 0)
        return model->options.forward;
    if (sn_json_extension(model->root, "VRMC_vrm") || sn_json_extension(model->root, "VRMC_vrm_animation"))
        return v3(0, 0, 1);
    return sn_json_extension(model->root, "VRM") ? v3(0, 0, -1) : v3_zero();
}

static SinewSkeleton *read_skeleton(Reader *reader) {
    int count = sn_json_count(reader->root, "nodes");
    if (count == 0) {
        sn_fail(reader->error, SINEW_ERROR_INPUT, "it has no nodes; export the model with its armature");
        return NULL;
    }
    if (count > SINEW_MAX_JOINTS) {
        sn_fail(reader->error, SINEW_ERROR_LIMIT, "it has %d nodes; the limit for a character is %d", count,
                SINEW_MAX_JOINTS);
        return NULL;
    }
    const char **names = sn_reader_allocate(reader, (size_t)count, sizeof(char *));
    bool *skinned = sn_reader_allocate(reader, (size_t)count, sizeof(bool));
    Scene scene;
    Skin skin = {0};
    if (!names || !skinned || !sn_read_scene(reader, &scene) || !read_skin(reader, &scene, &skin))
        return NULL;
    for (int node = 0; node < count; node++)
        names[node] = sn_json_text(sn_json_item(reader->root, "nodes", node), "name");
    mark_skinned(reader->root, skinned, count);
    SinewSkeletonDef def = {.size = sizeof def,
                            .joint_count = count,
                            .parents = scene.parents,
                            .rest = scene.locals,
                            .names = names,
                            .skinned = skinned,
                            .vertex_count = skin.count,
                            .vertices = skin.vertices,
                            .up = reader->model->options.up,
                            .forward = forward_of(reader->model),
                            .allocator = reader->model->options.allocator};
    return sinew_skeleton_create(&def, reader->error);
}

/* Fewer than four joints may stand anywhere, as a door's hinge does. */
static void check_skin(const SinewModel *model, const SinewSkeleton *skeleton) {
    SkinFit fit = {0};
    int joints[4], count = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        int joint = skeleton->vertices[i].joints[0], known = 0;
        if (!skeleton->skinned[joint])
            continue;
        while (known < count && joints[known] != joint)
            known++;
        if (known == count && count < SN_COUNT(joints))
            joints[count++] = joint;
        sn_skin_fit_add(&fit, skeleton->vertices[i].position, sn_rest_position(skeleton, joint), 1);
    }
    double misfit = sn_skin_misfit(&fit);
    if (count == SN_COUNT(joints) && (misfit > 1.2 || misfit < 0.005))
        sn_model_warn(
            model,
            "its skin does not fit its skeleton: %s; apply the armature's and the meshes' transforms, "
            "and export it again",
            misfit > 1 ? "the vertices are far from their joints" : "it has shrunk onto the joints");
}

SinewSkeleton *sinew_model_create_skeleton(const SinewModel *model, SinewError *error) {
    Reader reader;
    SinewSkeleton *skeleton = sn_reader_begin(&reader, model, error) ? read_skeleton(&reader) : NULL;
    if (skeleton)
        check_skin(model, skeleton);
    sn_reader_end(&reader, skeleton != NULL);
    return skeleton;
}
