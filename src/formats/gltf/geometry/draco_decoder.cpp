/* The only code that calls Draco. */
#include "formats/gltf/geometry/draco_decoder.h"

#include <cstring>
#include <draco/compression/decode.h>

struct pl_draco {
    std::unique_ptr<draco::PointCloud> points; // a Mesh, if there are faces
    uint32_t face_count;
};

pl_draco *pl_draco_decode(const char *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(bytes, size);
        auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!type.ok() || !decoded.ok()) {
            return nullptr;
        }
        auto *result = new pl_draco{std::move(decoded).value(), 0};
        if (type.value() == draco::TRIANGULAR_MESH) {
            result->face_count = static_cast<const draco::Mesh &>(*result->points).num_faces();
        }
        return result;
    } catch (...) {
        return nullptr;
    }
}

void pl_draco_free(pl_draco *draco) {
    delete draco;
}

uint32_t pl_draco_point_count(const pl_draco *draco) {
    return draco->points->num_points();
}

uint32_t pl_draco_face_count(const pl_draco *draco) {
    return draco->face_count;
}

static uint32_t component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

pl_draco_attribute pl_draco_describe(const pl_draco *draco, uint32_t id) {
    const draco::PointAttribute *attribute = draco->points->GetAttributeByUniqueId(id);
    if (!attribute) {
        return {0, 0};
    }
    return {component_of(attribute->data_type()), uint32_t(attribute->num_components())};
}

void pl_draco_copy_indices(const pl_draco *draco, uint32_t *out) {
    const auto &mesh = static_cast<const draco::Mesh &>(*draco->points);
    for (draco::FaceIndex face(0); face < draco->face_count; ++face) {
        for (draco::PointIndex point : mesh.face(face)) {
            *out++ = point.value();
        }
    }
}

bool pl_draco_copy_attribute(const pl_draco *draco, uint32_t id, void *out) {
    const draco::PointAttribute &attribute = *draco->points->GetAttributeByUniqueId(id);
    size_t size =
        size_t(attribute.num_components()) * size_t(draco::DataTypeLength(attribute.data_type()));
    uint32_t count = draco->points->num_points();
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < count) {
        return false;
    }
    for (draco::PointIndex point(0); point < count; ++point) {
        draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size()) {
            return false;
        }
        std::memcpy(static_cast<char *>(out) + point.value() * size, attribute.GetAddress(value),
                    size);
    }
    return true;
}
