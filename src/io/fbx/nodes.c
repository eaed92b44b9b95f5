/* The tree of Model objects, under one root that turns the file to +Y up and metres. */
#include "io/fbx/scene.h"
#include "io/gltf/build.h"
#include "io/gltf/fields.h"

#include <stdio.h>

static FbxNode node_of(const Fbx *fbx, FbxObject *object, int parent) {
    FbxNode node = {object, parent, .scale_from = -1, .unscaler = -1};
    for (int part = 0; part < FBX_PARTS; part++)
        node.parts[part] = sn_fbx_triple(object, sn_fbx_part_names[part], part == FBX_SCALING);
    node.oriented = sn_fbx_real(object, "RotationActive", 1) != 0 &&
                    sn_fbx_real(object, "RotationSpaceForLimitOnly", 0) == 0;
    node.order = node.oriented ? sn_fbx_choice(object, "RotationOrder", 6, 0) : 0;
    node.inherit = (FbxInherit)sn_fbx_choice(object, "InheritType", 3, FBX_INHERIT_MATRIX);
    if (node.inherit != FBX_INHERIT_MATRIX)
        node.scale_from = node.inherit == FBX_INHERIT_BY_AXIS ? parent : fbx->nodes[parent].scale_from;
    node.uneven = sn_fbx_is_uneven(node.parts[FBX_SCALING]);
    return node;
}

bool sn_fbx_find_nodes(Fbx *fbx) {
    size_t count = 1;
    for (size_t i = 0; i < fbx->object_count; i++)
        count += sn_fbx_is(&fbx->objects[i], "Model", NULL);
    if (count > SINEW_MAX_NODES / 2)
        return sn_fail(fbx->file.error, SINEW_ERROR_LIMIT, "it has more than the limit of %d nodes",
                       SINEW_MAX_NODES / 2);
    fbx->nodes = FBX_NEW(&fbx->file, FbxNode, count);
    if (!fbx->nodes)
        return false;
    fbx->nodes[fbx->node_count++] = (FbxNode){&fbx->scene, -1, .scale_from = -1, .unscaler = -1};
    for (int parent = 0; parent < fbx->node_count; parent++) {
        FBX_LINKS(link, fbx->nodes[parent].object) {
            if (link->property[0] || link->source->made || !sn_fbx_is(link->source, "Model", NULL))
                continue;
            fbx->nodes[fbx->node_count] = node_of(fbx, link->source, parent);
            link->source->made = ++fbx->node_count;
        }
    }
    for (size_t i = 0; i < fbx->object_count; i++)
        if (!fbx->objects[i].made && sn_fbx_source(&fbx->objects[i], "Geometry", NULL) &&
            sn_fbx_is(&fbx->objects[i], "Model", NULL))
            sn_omit(&fbx->omissions, "meshes outside the scene");
    return true;
}

static Vec3 axis_of(const FbxObject *scene, const char *name, const char *sign, int usual) {
    int axis = sn_fbx_choice(scene, name, 3, usual);
    return v3_scale(v3(axis == 0, axis == 1, axis == 2), sn_fbx_real(scene, sign, 1) < 0 ? -1.0f : 1.0f);
}

static Transform root_transform(const FbxObject *scene) {
    Vec3 up = axis_of(scene, "UpAxis", "UpAxisSign", 1),
         front = axis_of(scene, "FrontAxis", "FrontAxisSign", 2);
    Vec3 side = v3_cross(up, front);
    double centimetres = sn_fbx_real(scene, "UnitScaleFactor", 1);
    float scale = centimetres > 1e-6 && centimetres < 1e9 ? (float)(centimetres / 100) : 0.01f;
    Transform root = {v3_zero(), v3_length(side) > 0 ? q_inverse(q_from_axes(side, up, front)) : q_identity(),
                      v3(scale, scale, scale)};
    /* A left-handed file is mirrored along its side axis. */
    if (sn_fbx_property(scene, "CoordAxisSign") &&
        v3_dot(side, axis_of(scene, "CoordAxis", "CoordAxisSign", 0)) < 0)
        root.scale = v3_add_scaled(root.scale, v3_mul(side, side), -2 * scale);
    return root;
}

/* An even scale is undone in the child's own scale. An uneven one would shear it, and so needs a node. */
static void choose_unscalers(Fbx *fbx) {
    int count = fbx->node_count;
    for (FbxNode *node = fbx->nodes + 1; node < fbx->nodes + fbx->node_count; node++) {
        FbxNode *parent = &fbx->nodes[node->parent];
        node->uneven |= node->scale_from >= 0 && fbx->nodes[node->scale_from].uneven;
        if (node->inherit != FBX_INHERIT_MATRIX && parent->uneven && parent->unscaler < 0)
            parent->unscaler = 0;
    }
    for (FbxNode *node = fbx->nodes; node < fbx->nodes + fbx->node_count; node++)
        node->unscaler = node->unscaler == 0 ? count++ : -1;
}

/* Moves the children that do not inherit a node's scale under a new node, which undoes it. */
static bool add_unscaler(Fbx *fbx, int index, const FbxPose *pose) {
    SinewModel *model = fbx->model;
    json_t *node = sn_json_item(model->root, "nodes", index);
    json_t *children = json_incref(json_object_get(node, "children"));
    json_object_del(node, "children");
    char name[128];
    snprintf(name, sizeof name, "%.100s_unscaled", fbx->nodes[index].object->name);
    Transform transform = {v3_zero(), q_identity(), sn_fbx_unscale(pose)};
    int unscaler = sn_add_node(model, name, index, &transform, fbx->file.error);
    bool done = unscaler >= 0;
    for (size_t i = 0; done && i < json_array_size(children); i++) {
        int child = sn_json_as_index(json_array_get(children, i), fbx->node_count);
        bool inherits = fbx->nodes[child].inherit == FBX_INHERIT_MATRIX;
        done = sn_json_append(inherits ? node : sn_json_item(model->root, "nodes", unscaler), "children",
                              json_integer(child)) ||
               sn_fail_memory(fbx->file.error);
    }
    json_decref(children);
    return done;
}

bool sn_fbx_add_nodes(Fbx *fbx) {
    FbxPose *poses = FBX_NEW(&fbx->file, FbxPose, fbx->node_count);
    if (!poses)
        return false;
    choose_unscalers(fbx);
    poses[0] = (FbxPose){root_transform(&fbx->scene), v3(1, 1, 1)};
    for (int index = 0; index < fbx->node_count; index++) {
        const FbxNode *node = &fbx->nodes[index];
        if (index > 0)
            sn_fbx_pose_node(fbx, index, node->parts, sn_fbx_euler(node->parts[FBX_ROTATION], node->order),
                             poses);
        if (sn_add_node(fbx->model, node->object->name, node->parent, &poses[index].local, fbx->file.error) <
            0)
            return false;
    }
    for (int index = 0; index < fbx->node_count; index++)
        if (fbx->nodes[index].unscaler >= 0 && !add_unscaler(fbx, index, &poses[index]))
            return false;
    return true;
}
