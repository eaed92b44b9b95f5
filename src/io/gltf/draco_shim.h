/* Draco has only a C++ interface. This is as much of it as glTF needs, in C. */
#ifndef SN_IO_GLTF_DRACO_SHIM_H
#define SN_IO_GLTF_DRACO_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

/* NULL for damaged data. */
DracoMesh *sn_draco_open(const uint8_t *data, size_t size, size_t *points, size_t *faces);
void sn_draco_close(DracoMesh *mesh);
void sn_draco_indices(const DracoMesh *mesh, uint32_t *indices);
/* `width` numbers for each point. Whole numbers are not normalised. False when there is no such attribute. */
bool sn_draco_values(const DracoMesh *mesh, uint32_t id, int width, float *values);

#ifdef __cplusplus
}
#endif

#endif
