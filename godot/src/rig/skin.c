/* The meshes that a skeleton moves, as the vertices in which Sinew finds the soles and the belly. */
#include "rig/recipe.h"

#include <stdlib.h>
#include <string.h>

enum { ARRAY_VERTEX = 0, ARRAY_BONES = 10, ARRAY_WEIGHTS = 11, KEPT_WEIGHTS = 4 };

/* From a mesh's space to the model's, by way of a bone at rest. The bone is -1 if it is missing. */
typedef struct Bind {
    int bone;
    Xform to_model;
} Bind;

typedef struct Skin {
    SinewSkinVertex *vertices;
    int count;
    Bind *binds; /* of the mesh in hand */
    size_t bind_count;
    bool rigid;
} Skin;

/* Adds the bone and the offset of a mesh that hangs from a BoneAttachment3D of this skeleton. */
static bool find_carrying_bone(Var entry, Var instance, Var skeleton) {
    Xform offset = XFORM_IDENTITY;
    Var node = instance;
    for (; is_a(node, "Node3D") && !is_a(node, "BoneAttachment3D"); node = ask(node, "get_parent"))
        offset = xform_product(as_xform(get(node, "transform")), offset);
    if (!is_a(node, "BoneAttachment3D") || !equal(ask(node, "get_parent"), skeleton))
        return false;
    put(entry, "bone", CALL(skeleton, "find_bone", get(node, "bone_name")));
    put(entry, "offset", v_xform(offset));
    return true;
}

void recipe_add_meshes(Var recipe, Var model, Var skeleton) {
    Var instances =
        CALL(model, "find_children", v_text("*"), v_text("MeshInstance3D"), v_bool(true), v_bool(false));
    Var meshes = v_new(TYPE(ARRAY));
    for (int i = 0; i < size_of(instances); i++) {
        Var instance = item(instances, i), entry = v_new(TYPE(DICTIONARY));
        put(entry, "mesh", get(instance, "mesh"));
        put(entry, "skin", get(instance, "skin"));
        bool skinned = equal(CALL(instance, "get_node_or_null", get(instance, "skeleton")), skeleton);
        if (!is_nil(get(entry, "mesh")) && (find_carrying_bone(entry, instance, skeleton) || skinned))
            append(meshes, entry);
    }
    put(recipe, "meshes", meshes);
}

static Bind bind_to(int64_t bone, Xform offset, Var recipe, const Xform *rests) {
    bool exists = bone >= 0 && bone < size_of(get(recipe, "names"));
    return exists ? (Bind){(int)bone, xform_product(rests[bone], offset)} : (Bind){-1};
}

static void find_binds(Skin *skin, Var entry, Var recipe, const Xform *rests) {
    Var resource = get(entry, "skin"), names = get(recipe, "names");
    skin->rigid = !is_nil(get(entry, "bone"));
    skin->bind_count =
        skin->rigid ? 1
                    : (size_t)(is_nil(resource) ? size_of(names) : as_int(ask(resource, "get_bind_count")));
    skin->binds = temporary(skin->bind_count, sizeof(Bind));
    for (size_t i = 0; i < skin->bind_count; i++) {
        Var index = v_int((int64_t)i);
        if (skin->rigid) {
            skin->binds[i] =
                bind_to(as_int(get(entry, "bone")), as_xform(get(entry, "offset")), recipe, rests);
        } else if (is_nil(resource)) {
            /* With no Skin, Godot binds a mesh in the rest pose. */
            skin->binds[i] = (Bind){(int)i, as_xform(get(recipe, "mount"))};
        } else {
            Var name = v_convert(TYPE(STRING), CALL(resource, "get_bind_name", index));
            Var bone = as_bool(name) ? CALL(names, "find", name) : CALL(resource, "get_bind_bone", index);
            skin->binds[i] =
                bind_to(as_int(bone), as_xform(CALL(resource, "get_bind_pose", index)), recipe, rests);
        }
    }
}

/* It keeps the heaviest four of a vertex's bones. False if one of them is missing. */
static bool add_vertex(Skin *skin, SinewVec3 position, const int32_t *binds, const float *weights,
                       size_t count) {
    SinewSkinVertex vertex = {0};
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(weights[i] > 0))
            continue;
        if ((size_t)binds[i] >= skin->bind_count || skin->binds[binds[i]].bone < 0)
            return false;
        const Bind *bind = &skin->binds[binds[i]];
        vertex.position = along(vertex.position, xform_point(&bind->to_model, position), weights[i]);
        total += weights[i];
        int lightest = 0;
        for (int slot = 1; slot < KEPT_WEIGHTS; slot++)
            lightest = vertex.weights[slot] < vertex.weights[lightest] ? slot : lightest;
        if (weights[i] > vertex.weights[lightest]) {
            vertex.joints[lightest] = (uint16_t)bind->bone;
            vertex.weights[lightest] = weights[i];
        }
    }
    if (total > 0) {
        vertex.position = scaled(vertex.position, 1 / total);
        skin->vertices[skin->count++] = vertex;
    }
    return true;
}

static bool add_surface(Skin *skin, Var arrays) {
    size_t size, bind_size, weight_size;
    if (type_of(item(arrays, ARRAY_VERTEX)) != TYPE(PACKED_VECTOR3_ARRAY))
        return true;
    const SinewVec3 *positions = as_bytes(item(arrays, ARRAY_VERTEX), &size);
    const int32_t *binds = as_bytes(item(arrays, ARRAY_BONES), &bind_size);
    const float *weights = as_bytes(item(arrays, ARRAY_WEIGHTS), &weight_size);
    size_t count = size / sizeof *positions;
    size_t each = count && bind_size == weight_size ? weight_size / sizeof *weights / count : 0;
    skin->vertices = reallocate(skin->vertices, (size_t)skin->count + count, sizeof *skin->vertices);
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= skin->rigid ? add_vertex(skin, positions[i], &(int32_t){0}, &(float){1}, 1)
                             : add_vertex(skin, positions[i], binds + i * each, weights + i * each, each);
    return whole;
}

SinewSkinVertex *recipe_make_skin(Var recipe, const Xform *rests, int *count, Var faults) {
    Var meshes = get(recipe, "meshes");
    Skin skin = {0};
    for (int i = 0; i < size_of(meshes); i++) {
        size_t mark = pool_mark();
        Var mesh = get(item(meshes, i), "mesh");
        find_binds(&skin, item(meshes, i), recipe, rests);
        bool whole = true;
        for (int64_t surface = 0; surface < as_int(ask(mesh, "get_surface_count")); surface++)
            whole &= add_surface(&skin, CALL(mesh, "surface_get_arrays", v_int(surface)));
        if (!whole)
            append(faults,
                   v_text(format("The mesh \"%s\" is bound to bones that the skeleton lacks, so those "
                                 "vertices are left out.",
                                 as_text(get(mesh, "resource_name")))));
        pool_release(mark);
    }
    SinewSkinVertex *vertices = temporary((size_t)skin.count, sizeof *vertices);
    if (skin.vertices)
        memcpy(vertices, skin.vertices, (size_t)skin.count * sizeof *vertices);
    free(skin.vertices);
    *count = skin.count;
    return vertices;
}
