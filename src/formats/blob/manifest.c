/* The JSON that describes a blob. */
#include "formats/blob/blob.h"

#include "base/text/json.h"
#include "mesh/model.h"

static void set_count(json_t **object, const char *key, uint64_t count) {
    mt_json_set(object, key, json_integer((json_int_t)count));
}

static json_t *bounds_json(meshbin_bounds bounds) {
    return json_pack("{s:o, s:o}", "min", mt_json_floats(bounds.min, 3), "max",
                     mt_json_floats(bounds.max, 3));
}

static json_t *attributes_json(const mt_blob *blob, size_t buffer) {
    json_t *list = json_array();
    for (size_t i = 0; i < blob->attribute_count; i++) {
        const mt_vertex_attribute *attribute = &blob->job->layout->attributes[i];
        if (attribute->buffer != buffer) {
            continue;
        }
        json_t *row =
            json_pack("{s:s, s:s, s:I, s:f}", "name", mt_attribute_name(attribute->semantic),
                      "format", mt_vertex_format_describe(attribute->format)->name, "offset",
                      (json_int_t)attribute->offset, "max_error", blob->errors[i]);
        if (attribute->bias) {
            mt_json_set(&row, "bias", json_true());
        }
        mt_json_append(&list, row);
    }
    return list;
}

static json_t *buffers_json(const mt_blob *blob) {
    json_t *list = json_array();
    for (size_t i = 0; i < blob->buffer_count; i++) {
        json_t *row = json_object();
        set_count(&row, "byte_offset", blob->buffers[i].offset);
        set_count(&row, "byte_length", blob->buffers[i].size);
        set_count(&row, "stride", blob->job->layout->strides[i]);
        mt_json_set(&row, "attributes", attributes_json(blob, i));
        mt_json_append(&list, row);
    }
    return list;
}

static json_t *indices_json(const mt_blob *blob) {
    json_t *indices = json_pack("{s:s}", "format", blob->index_size == 2 ? "uint16" : "uint32");
    set_count(&indices, "byte_offset", blob->index_offset);
    set_count(&indices, "count", blob->job->mesh->index_count);
    return indices;
}

static json_t *submeshes_json(const mt_blob_job *job) {
    static const char *const primitives[] = {"triangles", "lines", "points"};
    json_t *list = json_array();
    for (size_t i = 0; i < job->mesh->submesh_count; i++) {
        const mt_submesh *submesh = &job->mesh->submeshes[i];
        const mt_material *material = mt_model_material(job->model, submesh->material);
        json_t *row = json_object();
        mt_json_set(&row, "material", mt_json_text(material ? material->name : NULL));
        mt_json_set(&row, "primitive", json_string(primitives[submesh->primitive]));
        set_count(&row, "first_index", submesh->first_index);
        set_count(&row, "index_count", submesh->index_count);
        set_count(&row, "base_vertex", submesh->base_vertex);
        mt_json_append(&list, row);
    }
    return list;
}

static json_t *pose_json(const mt_blob *blob, size_t pose) {
    json_t *offsets = json_array();
    for (size_t i = 0; i < blob->buffer_count; i++) {
        mt_json_append(&offsets, json_integer((json_int_t)mt_blob_offset(blob, i, pose)));
    }
    char digits[MT_POSE_DIGITS];
    const mt_pose_info info = mt_blob_pose(blob, pose, digits);
    return json_pack("{s:o, s:f, s:o, s:o}", "name", mt_json_text(info.name), "time", info.time,
                     "buffer_offsets", offsets, "bounds",
                     bounds_json(mt_blob_narrow_bounds(&blob->pose_bounds[pose])));
}

mt_status mt_blob_write_manifest(const mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    json_t *root = json_object();
    set_count(&root, "schema", 1);
    set_count(&root, "vertices", job->mesh->vertex_count);
    mt_json_set(&root, "bounds", bounds_json(mt_blob_bounds(blob)));
    mt_json_set(&root, "uv_origin",
                json_string(job->mesh->uv_top_left ? "top-left" : "bottom-left"));
    mt_json_set(&root, "buffers", buffers_json(blob));
    mt_json_set(&root, "indices", indices_json(blob));
    mt_json_set(&root, "submeshes", submeshes_json(job));
    if (blob->pose_count > 0) {
        json_t *poses = json_array();
        for (size_t pose = 0; pose < blob->pose_count; pose++) {
            mt_json_append(&poses, pose_json(blob, pose));
        }
        mt_json_set(&root, "poses", poses);
    }
    return mt_json_write(root, true, job->options.transaction, job->manifest_path, context);
}
