/* Encodes plain arrays as a Draco mesh. */
#include "formats/gltf/draco/module.h"

#include <draco/compression/expert_encode.h>

#include <cstring>

namespace {

draco::DataType data_type(uint32_t component) {
    return component == 5121   ? draco::DT_UINT8
           : component == 5123 ? draco::DT_UINT16
                               : draco::DT_FLOAT32;
}

/* The meaning picks the predictor. */
draco::GeometryAttribute::Type attribute_type(const char *semantic) {
    using draco::GeometryAttribute;
    return std::strcmp(semantic, "POSITION") == 0        ? GeometryAttribute::POSITION
           : std::strcmp(semantic, "NORMAL") == 0        ? GeometryAttribute::NORMAL
           : std::strncmp(semantic, "TEXCOORD_", 9) == 0 ? GeometryAttribute::TEX_COORD
           : std::strncmp(semantic, "COLOR_", 6) == 0    ? GeometryAttribute::COLOR
                                                         : GeometryAttribute::GENERIC;
}

void fill_mesh(const mt_draco_job &job, draco::Mesh &mesh) {
    mesh.set_num_points(job.vertex_count);
    for (const uint32_t *at = job.indices; at < job.indices + job.index_count; at += 3) {
        mesh.AddFace(
            {draco::PointIndex(at[0]), draco::PointIndex(at[1]), draco::PointIndex(at[2])});
    }
    for (uint32_t i = 0; i < job.array_count; i++) {
        const mt_draco_array &array = job.arrays[i];
        const draco::DataType type = data_type(array.component);
        auto attribute = std::make_unique<draco::PointAttribute>();
        attribute->Init(attribute_type(array.semantic), static_cast<int8_t>(array.width), type,
                        array.normalized, job.vertex_count);
        attribute->buffer()->Write(0, array.values, attribute->buffer()->data_size());
        mesh.AddAttribute(std::move(attribute));
    }
}

bool encode(const mt_draco_job &job, bool keeps_order, draco::EncoderBuffer &out,
            mt_draco_header &header) {
    draco::Mesh mesh;
    fill_mesh(job, mesh);
    /* Edgebreaker follows shared positions, and would else take each seam for a border. */
    if (!keeps_order) {
        mesh.DeduplicateAttributeValues();
        mesh.DeduplicatePointIds();
    }
    draco::ExpertEncoder encoder(mesh);
    encoder.SetEncodingMethod(keeps_order ? draco::MESH_SEQUENTIAL_ENCODING
                                          : draco::MESH_EDGEBREAKER_ENCODING);
    encoder.SetSpeedOptions(3, 3);
    encoder.SetTrackEncodedProperties(true);
    for (int i = 0; i < mesh.num_attributes(); i++) {
        const mt_draco_array &array = job.arrays[i];
        if (array.bits > 0 && array.range > 0) {
            encoder.SetAttributeExplicitQuantization(i, array.bits, static_cast<int>(array.width),
                                                     array.origin, array.range);
        } else if (array.bits > 0) {
            encoder.SetAttributeQuantization(i, array.bits);
        }
    }
    const bool ok = encoder.EncodeToBuffer(&out).ok();
    header = {static_cast<uint32_t>(encoder.num_encoded_points()),
              static_cast<uint32_t>(3 * encoder.num_encoded_faces()), job.array_count};
    return ok;
}

} // namespace

bool mt_draco_encode(const mt_draco_job *job, mt_draco_header *header,
                     bool (*take)(void *, const void *, size_t), void *user) {
    try {
        /* Edgebreaker drops triangles that have two corners at one position. */
        for (const bool keeps_order : {job->keeps_order, true}) {
            draco::EncoderBuffer out;
            if (encode(*job, keeps_order, out, *header) &&
                header->index_count == job->index_count) {
                return take(user, out.data(), out.size());
            }
        }
        *header = {};
        return true;
    } catch (const std::exception &) {
        return false;
    }
}
