/* A host's triangles, read as quads. Neighbours in the list that share an edge are stored as one. */
#ifndef SN_GROUND_PAIRS_H
#define SN_GROUND_PAIRS_H

#include "ground/mesh.h"

/* Reads the quad that starts at a triangle. Returns how many triangles it holds: 0 for one with no area. */
int sn_mesh_read_quad(const SinewMeshDef *def, int triangle, MeshQuad *quad);

#endif
