/* The pose that a model's skins were bound in. Inverse bind matrices may also hold a mesh's own placement and
 * quantisation, so only the rotations between joints are taken from them. */
#include "io/gltf/scene.h"

typedef struct Binding {
    Reader *reader;
    const Scene *scene;
    Transform *pose;
    Quat *bound;  /* each node's rotation in the mesh's space */
    int *skin_of; /* 1 + the last skin that listed each node */
    int *settled; /* the joint count of the skin that gave each node its rotation */
} Binding;

static Quat node_rotation(const Scene *scene, int node) {
    return node < 0 ? q_identity() : m_rotation(&scene->spaces[node].axes);
}

/* Exporters bind in the scene's space, the mesh's or the armature's: the nearest to the node pose is meant.
 */
static Quat top_rotation(const Binding *binding, int node, int mesh) {
    const Scene *scene = binding->scene;
    const int spaces[] = {-1, mesh, scene->parents[node]};
    Quat now = node_rotation(scene, node), best = binding->bound[node];
    for (int i = 0; i < SN_COUNT(spaces); i++) {
        Quat tried = q_mul(node_rotation(scene, spaces[i]), binding->bound[node]);
        best = f_abs(q_dot(tried, now)) > f_abs(q_dot(best, now)) ? tried : best;
    }
    return q_mul(q_inverse(node_rotation(scene, scene->parents[node])), best);
}

static bool read_skin(Binding *binding, int index, int mesh) {
    const json_t *skin = sn_json_item(binding->reader->root, "skins", index);
    const Scene *scene = binding->scene;
    const Accessor *binds = sn_read_floats(binding->reader, skin, "inverseBindMatrices", 16);
    if (!binds)
        return sn_error_prefix(binding->reader->error, "skins[%d]", index);
    int count = i_min(sn_json_count(skin, "joints"), (int)binds->count);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            int node = sn_json_as_index(sn_json_item(skin, "joints", i), scene->count);
            if (node < 0)
                continue;
            const float *m = binds->floats + 16 * (size_t)i;
            Matrix inverse = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
            Matrix bound = m_inverse(&inverse);
            binding->bound[node] = m_rotation(&bound);
            binding->skin_of[node] = index + 1;
            int parent = scene->parents[node];
            bool inner = parent >= 0 && binding->skin_of[parent] == index + 1;
            int worth = inner ? count + SINEW_MAX_JOINTS : count;
            if (pass == 0 || worth <= binding->settled[node])
                continue;
            Quat own = inner ? q_mul(q_inverse(binding->bound[parent]), binding->bound[node])
                             : top_rotation(binding, node, mesh);
            Vec3 scale = scene->locals[node].scale;
            binding->settled[node] = worth;
            if (isfinite(q_dot(own, own)) && scale.x > 0 && scale.y > 0 && scale.z > 0)
                binding->pose[node].rotation = q_unit(own);
        }
    }
    return true;
}

static bool read_pose(Reader *reader, Arena *arena, const Transform **pose) {
    Scene scene;
    if (!sn_read_scene(reader, &scene))
        return false;
    size_t count = (size_t)scene.count;
    int skins = sn_json_count(reader->root, "skins");
    int *meshes = SN_NEW(&reader->arena, int, skins); /* 1 + a node that uses each */
    Binding binding = {reader,
                       &scene,
                       sn_arena_copy(arena, scene.locals, count, sizeof(Transform)),
                       SN_NEW(&reader->arena, Quat, count),
                       SN_NEW(&reader->arena, int, count),
                       SN_NEW(&reader->arena, int, count)};
    if (!meshes || !binding.pose || !binding.bound || !binding.skin_of || !binding.settled)
        return sn_fail_memory(reader->error);
    for (int node = 0; node < scene.count; node++) {
        int skin =
            sn_json_as_index(json_object_get(sn_json_item(reader->root, "nodes", node), "skin"), skins);
        if (skin >= 0)
            meshes[skin] = node + 1;
    }
    for (int skin = 0; skin < skins; skin++) {
        if (!json_object_get(sn_json_item(reader->root, "skins", skin), "inverseBindMatrices"))
            continue;
        if (!read_skin(&binding, skin, meshes[skin] - 1))
            return false;
        *pose = binding.pose;
    }
    return true;
}

bool sn_model_bind_pose(const SinewModel *model, Arena *arena, const Transform **pose, SinewError *error) {
    Reader reader;
    *pose = NULL;
    return sn_reader_end(&reader, sn_reader_begin(&reader, model, error) && read_pose(&reader, arena, pose));
}
