#include "io/gltf/draco_shim.h"

#include <draco/compression/decode.h>

struct DracoMesh : draco::Mesh {};

DracoMesh *sn_draco_open(const uint8_t *data, size_t size, size_t *points, size_t *faces) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto mesh = std::make_unique<DracoMesh>();
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok())
            return nullptr;
        for (int id = 0; id < mesh->num_attributes(); id++)
            mesh->attribute(id)->set_normalized(false);
        *points = mesh->num_points();
        *faces = mesh->num_faces();
        return mesh.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

void sn_draco_close(DracoMesh *mesh) {
    delete mesh;
}

void sn_draco_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex &corner : mesh->face(face))
            *indices++ = corner.value();
    }
}

bool sn_draco_values(const DracoMesh *mesh, uint32_t id, int width, float *values) {
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() != width)
        return false;
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, values += width) {
        draco::AttributeValueIndex index = attribute->mapped_index(point);
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, static_cast<int8_t>(width), values))
            return false;
    }
    return true;
}
