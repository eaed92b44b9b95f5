/* Builds a mesh's nodes and quads. */
#ifndef SN_GROUND_TREE_H
#define SN_GROUND_TREE_H

#include "ground/mesh.h"

/* The definition has been checked. False when memory runs out; the mesh owns what it was given until then. */
bool sn_mesh_build_tree(SinewMesh *mesh, const SinewMeshDef *def);

#endif
