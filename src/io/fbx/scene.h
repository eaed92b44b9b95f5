/* From an FBX file's objects to a glTF document. */
#ifndef SN_IO_FBX_SCENE_H
#define SN_IO_FBX_SCENE_H

#include "io/fbx/objects.h"

/* The properties that place a node, and that a take may animate. */
typedef enum FbxPart {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_PARTS
} FbxPart;

extern const char *const sn_fbx_part_names[FBX_PARTS];

/* How a node takes its parent's scale: along its own axes, through the parent's matrix as in glTF, or not at
 * all. */
typedef enum FbxInherit { FBX_INHERIT_BY_AXIS, FBX_INHERIT_MATRIX, FBX_INHERIT_NO_SCALE } FbxInherit;

/* The glTF node stands on the rotation pivot, so that it turns about its own origin as a joint must. */
typedef struct FbxNode {
    FbxObject *object;
    int parent;
    Vec3 parts[FBX_PARTS];
    int order;     /* of its Euler angles */
    bool oriented; /* its order and its pre- and post-rotation count */
    FbxInherit inherit;
    int scale_from; /* the node whose scale multiplies its own, or -1 */
    bool uneven;    /* its scale differs between axes, at rest or in a take */
    /* The node above its children that undoes an uneven scale for those that do not inherit it, or -1. */
    int unscaler;
    int channel_count; /* its mesh's blend shapes */
    FbxObject **channels;
} FbxNode;

/* A node at one time. */
typedef struct FbxPose {
    Transform local;
    Vec3 scale; /* its own, times what it takes along its own axes */
} FbxPose;

/* transform.c */
Quat sn_fbx_euler(Vec3 degrees, int order);
/* `rotation` stands for the part of that name. The poses of the nodes above it must be there. */
void sn_fbx_pose_node(const Fbx *fbx, int index, const Vec3 *parts, Quat rotation, FbxPose *poses);
/* The scale of the node's unscaler. */
Vec3 sn_fbx_unscale(const FbxPose *pose);
bool sn_fbx_is_uneven(Vec3 scale);

/* nodes.c: lists the nodes, and later writes them. Node i becomes glTF node i. */
bool sn_fbx_find_nodes(Fbx *fbx);
bool sn_fbx_add_nodes(Fbx *fbx);

/* materials.c: each Material object's `made` is then its glTF material. */
bool sn_fbx_add_materials(Fbx *fbx);

/* meshes.c */
bool sn_fbx_add_meshes(Fbx *fbx);

/* shapes.c: a BlendShapeChannel's weight where no take drives it. */
float sn_fbx_shape_percent(const FbxObject *channel);

/* takes.c: marks the nodes that a take scales unevenly, and later writes the takes. */
bool sn_fbx_survey_takes(Fbx *fbx);
bool sn_fbx_add_takes(Fbx *fbx);

#endif
