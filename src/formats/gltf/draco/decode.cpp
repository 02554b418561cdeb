/* Decodes a Draco mesh or point cloud into plain arrays. */
#include "formats/gltf/draco/module.h"

#include <draco/compression/decode.h>

#include <vector>

namespace {

/* glTF has no signed 32-bit type, and what Draco holds in one is never negative. */
uint32_t gltf_component(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_INT32:
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return 5126;
    default:
        return 0;
    }
}

void append(std::vector<uint8_t> &out, const void *bytes, size_t size) {
    const auto *first = static_cast<const uint8_t *>(bytes);
    out.insert(out.end(), first, first + size);
}

void append_attribute(std::vector<uint8_t> &out, const draco::PointAttribute &attribute,
                      uint32_t vertex_count) {
    const mt_draco_attribute header = {attribute.unique_id(), gltf_component(attribute.data_type()),
                                       attribute.num_components()};
    const size_t size = header.width * static_cast<size_t>(DataTypeLength(attribute.data_type()));
    append(out, &header, sizeof header);
    for (draco::PointIndex i(0); header.component != 0 && i < vertex_count; ++i) {
        append(out, attribute.GetAddressOfMappedIndex(i), size);
    }
    out.resize((out.size() + 3) / 4 * 4);
}

/* Empty if the data is damaged. */
std::vector<uint8_t> decode(const uint8_t *data, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    std::vector<uint8_t> out;
    if (!type.ok() || !decoded.ok()) {
        return out;
    }
    const draco::PointCloud &cloud = *decoded.value();
    const auto *mesh =
        type.value() == draco::TRIANGULAR_MESH ? static_cast<const draco::Mesh *>(&cloud) : nullptr;
    const uint32_t face_count = mesh ? mesh->num_faces() : 0;
    const mt_draco_header header = {cloud.num_points(), 3 * face_count,
                                    static_cast<uint32_t>(cloud.num_attributes())};
    append(out, &header, sizeof header);
    for (draco::FaceIndex i(0); i < face_count; ++i) {
        for (const draco::PointIndex &corner : mesh->face(i)) {
            const uint32_t index = corner.value();
            append(out, &index, sizeof index);
        }
    }
    for (int i = 0; i < cloud.num_attributes(); i++) {
        append_attribute(out, *cloud.attribute(i), cloud.num_points());
    }
    return out;
}

} // namespace

void mt_draco_decode(const uint8_t *data, size_t size, void (*send)(void *, const void *, size_t),
                     void *channel) {
    std::vector<uint8_t> out;
    try {
        out = decode(data, size);
    } catch (const std::exception &) {
        out.clear();
    }
    const mt_draco_header damaged = {};
    if (out.empty()) {
        send(channel, &damaged, sizeof damaged);
    } else {
        send(channel, out.data(), out.size());
    }
}
