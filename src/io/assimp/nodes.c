/* Assimp's nodes and animations. */
#include "io/assimp/assimp.h"

#ifdef SN_WITH_ASSIMP

#include "io/gltf/build.h"
#include "io/gltf/scene.h"

#include <string.h>

int sn_import_find(const Import *import, const struct aiString *name) {
    return sn_json_as_index(json_object_get(import->named, name->data), import->node_count);
}

static bool add_node(Import *import, const struct aiNode *node, int parent, const Transform *transform) {
    if (import->node_count == SINEW_MAX_NODES)
        return sn_fail(import->error, SINEW_ERROR_LIMIT, "it has more than the limit of %d nodes",
                       SINEW_MAX_NODES);
    /* A bone wins over a mesh of the same name. */
    int rival = sn_import_find(import, &node->mName), index = import->node_count;
    bool wins = rival < 0 || (import->nodes[rival]->mNumMeshes > 0 && node->mNumMeshes == 0);
    import->nodes = sn_arena_grow(&import->scratch, import->nodes, (size_t)index, sizeof(struct aiNode *));
    if (!import->nodes ||
        (wins && json_object_set_new_nocheck(import->named, node->mName.data, json_integer(index)) != 0))
        return sn_fail_memory(import->error);
    import->nodes[import->node_count++] = node;
    return sn_add_node(import->model, node->mName.data, parent, transform, import->error) >= 0;
}

bool sn_import_nodes(Import *import) {
    Matrix matrix = sn_import_matrix(&import->scene->mRootNode->mTransformation);
    Transform transform = sn_matrix_transform(&matrix);
    if (import->scene->mNumCameras > 0)
        sn_omit(&import->omissions, "cameras");
    if (import->scene->mNumLights > 0)
        sn_omit(&import->omissions, "lights");
    if (!add_node(import, import->scene->mRootNode, -1, &transform))
        return false;
    for (int parent = 0; parent < import->node_count; parent++) {
        for (unsigned i = 0; i < import->nodes[parent]->mNumChildren; i++) {
            const struct aiNode *child = import->nodes[parent]->mChildren[i];
            matrix = sn_import_matrix(&child->mTransformation);
            transform = sn_matrix_transform(&matrix);
            if (!add_node(import, child, parent, &transform))
                return false;
        }
    }
    return true;
}

static double key_at(const struct aiNodeAnim *source, SinewChannelPath path, unsigned key, float *value) {
    if (path == SINEW_ROTATION) {
        struct aiQuaternion given = source->mRotationKeys[key].mValue;
        Quat q = q_unit((Quat){given.x, given.y, given.z, given.w});
        memcpy(value, &q, sizeof q);
        return source->mRotationKeys[key].mTime;
    }
    const struct aiVectorKey *given =
        &(path == SINEW_SCALE ? source->mScalingKeys : source->mPositionKeys)[key];
    Vec3 v = sn_import_vector(given->mValue);
    memcpy(value, &v, sizeof v);
    return given->mTime;
}

/* glTF's times start at zero or later and always rise, so other keys are left out. */
static bool read_keys(Import *import, const struct aiNodeAnim *source, double rate, SinewChannel *channel) {
    const unsigned counts[] = {source->mNumPositionKeys, source->mNumRotationKeys, source->mNumScalingKeys};
    size_t width = channel->path == SINEW_ROTATION ? 4 : 3, count = counts[channel->path], kept = 0;
    float *times = SN_NEW(&import->scratch, float, count),
          *values = SN_NEW(&import->model->arena, float, count *width);
    if (!times || !values)
        return sn_fail_memory(import->error);
    for (unsigned key = 0; key < count; key++) {
        float *value = values + kept * width;
        times[kept] = (float)(key_at(source, channel->path, key, value) / rate);
        kept += v3_finite(v3(value[0], value[1], value[2])) && times[kept] >= 0 && times[kept] < 1e9f &&
                (kept == 0 || times[kept] > times[kept - 1]);
    }
    *channel = (SinewChannel){channel->joint, channel->path, SINEW_LINEAR, (int)kept, times, values};
    return true;
}

static bool add_animation(Import *import, const struct aiAnimation *animation, unsigned *moved_by,
                          unsigned mark) {
    SinewChannel *channels = SN_NEW(&import->scratch, SinewChannel, 3 * (size_t)animation->mNumChannels);
    if (!channels)
        return sn_fail_memory(import->error);
    double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    int count = 0;
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        int node = sn_import_find(import, &animation->mChannels[i]->mNodeName);
        if (node < 0 || moved_by[node] == mark)
            continue;
        moved_by[node] = mark;
        for (SinewChannelPath path = SINEW_TRANSLATION; path <= SINEW_SCALE; path++) {
            SinewChannel *channel = &channels[count];
            *channel = (SinewChannel){node, path};
            if (!read_keys(import, animation->mChannels[i], rate, channel))
                return false;
            if (count > 0 && channel[-1].key_count == channel->key_count &&
                memcmp(channel[-1].times, channel->times, (size_t)channel->key_count * sizeof(float)) == 0)
                channel->times = channel[-1].times;
            count += channel->key_count > 0;
        }
    }
    return count == 0 ||
           sn_add_animation(import->model, animation->mName.data, channels, count, import->error) >= 0;
}

bool sn_import_animations(Import *import) {
    unsigned *moved_by = SN_NEW(&import->scratch, unsigned, import->node_count);
    if (!moved_by)
        return sn_fail_memory(import->error);
    for (unsigned i = 0; i < import->scene->mNumAnimations; i++) {
        if (!add_animation(import, import->scene->mAnimations[i], moved_by, i + 1))
            return false;
    }
    return true;
}

#endif
