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
        const mt_vertex_descriptor *layout = blob->job->layout;
        if (layout->defaulted & MT_BIT(attribute->semantic)) {
            mt_json_set(&row, "default",
                        mt_json_floats(layout->defaults[attribute->semantic],
                                       mt_attribute_row_of(attribute->semantic)->width));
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
    set_count(&indices, "count", mt_blob_index_count(blob));
    return indices;
}

static json_t *submeshes_json(const mt_blob_job *job, const mt_submesh *submeshes,
                              const meshbin_bounds *bounds) {
    static const char *const primitives[] = {"triangles", "lines", "points"};
    json_t *list = json_array();
    for (size_t i = 0; i < job->mesh->submesh_count; i++) {
        const mt_submesh *submesh = &submeshes[i];
        const mt_material *material = mt_model_material(job->model, submesh->material);
        json_t *row = json_object();
        mt_json_set(&row, "material", mt_json_text(material ? material->name : NULL));
        mt_json_set(&row, "primitive", json_string(primitives[submesh->primitive]));
        set_count(&row, "first_index", submesh->first_index);
        set_count(&row, "index_count", submesh->index_count);
        set_count(&row, "base_vertex", submesh->base_vertex);
        if (bounds) {
            mt_json_set(&row, "bounds", bounds_json(bounds[i]));
        }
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

static json_t *lods_json(const mt_blob *blob) {
    const mt_blob_job *job = blob->job;
    json_t *list = json_array();
    for (size_t i = 0; i < job->extras.lod_count; i++) {
        const size_t first = i * job->mesh->submesh_count;
        const mt_submesh *submeshes = blob->lods.submeshes ? blob->lods.submeshes + first : NULL;
        mt_json_append(&list,
                       json_pack("{s:f, s:o, s:o}", "ratio", job->extras.lod_ratios[i], "error",
                                 mt_json_float((float)blob->lods.errors[i]), "submeshes",
                                 submeshes ? submeshes_json(job, submeshes, NULL) : json_array()));
    }
    return list;
}

static json_t *section_json(const mt_blob *blob, uint32_t kind) {
    json_t *section = json_object();
    set_count(&section, "count", blob->tables.sections[kind].count);
    set_count(&section, "byte_offset", mt_blob_table_offset(blob, kind));
    set_count(&section, "stride", meshbin_record_size(kind));
    return section;
}

static json_t *meshlets_json(const mt_blob *blob) {
    json_t *meshlets = section_json(blob, MESHBIN_MESHLETS);
    set_count(&meshlets, "max_vertices", blob->job->extras.meshlet_vertices);
    set_count(&meshlets, "max_triangles", blob->job->extras.meshlet_triangles);
    mt_json_set(&meshlets, "vertices", section_json(blob, MESHBIN_MESHLET_VERTICES));
    mt_json_set(&meshlets, "triangles", section_json(blob, MESHBIN_MESHLET_TRIANGLES));
    return meshlets;
}

static void set_index(json_t **object, const char *key, uint32_t index) {
    mt_json_set(object, key, index == MESHBIN_NONE ? json_null() : json_integer(index));
}

/* What a tool would look up in a named record. The rest is in its section. */
static json_t *record_json(const meshbin_file *file, uint32_t kind, uint64_t i) {
    json_t *row = json_pack("{s:o}", "name", mt_json_text(mt_blob_record_name(file, kind, i)));
    if (kind == MESHBIN_JOINTS) {
        set_index(&row, "parent", meshbin_joint_at(file, i)->parent);
    } else if (kind == MESHBIN_MORPHS) {
        set_count(&row, "vertices", meshbin_morph_at(file, i)->vertex_count);
    } else if (kind == MESHBIN_CLIPS) {
        mt_json_set(&row, "duration", mt_json_float(meshbin_clip_at(file, i)->duration));
        set_count(&row, "tracks", meshbin_clip_at(file, i)->track_count);
    } else if (kind == MESHBIN_NODES) {
        set_index(&row, "parent", meshbin_node_at(file, i)->parent);
        set_index(&row, "mesh", meshbin_node_at(file, i)->mesh);
        set_index(&row, "skin", meshbin_node_at(file, i)->skin);
    } else if (kind == MESHBIN_MESHES) {
        set_count(&row, "first_submesh", meshbin_mesh_at(file, i)->first_submesh);
        set_count(&row, "submesh_count", meshbin_mesh_at(file, i)->submesh_count);
    } else if (kind == MESHBIN_SKINS) {
        set_count(&row, "joints", meshbin_skin_at(file, i)->joint_count);
    } else {
        const meshbin_material *material = meshbin_material_at(file, i);
        json_t *textures = json_array();
        for (uint64_t k = 0; k < material->texture_count; k++) {
            const meshbin_texture *texture = meshbin_texture_at(file, material->first_texture + k);
            mt_json_append(&textures,
                           json_pack("{s:o, s:o}", "key",
                                     mt_json_text(meshbin_string(file, texture->key)), "path",
                                     mt_json_text(meshbin_string(file, texture->path))));
        }
        mt_json_set(&row, "textures", textures);
    }
    return row;
}

static void describe_kept(const mt_blob *blob, json_t **root) {
    json_t *sections = json_object();
    for (uint32_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        const uint64_t count = blob->tables.sections[kind].count;
        if (count > 0) {
            mt_json_set(&sections, mt_blob_section_name(kind), section_json(blob, kind));
        }
        if (count > 0 && mt_blob_section_is_named(kind)) {
            json_t *list = json_array();
            for (uint64_t i = 0; i < count; i++) {
                mt_json_append(&list, record_json(&blob->tables, kind, i));
            }
            mt_json_set(root, mt_blob_section_name(kind), list);
        }
    }
    mt_json_set(root, "sections", sections);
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
    mt_json_set(&root, "submeshes",
                submeshes_json(job, job->mesh->submeshes,
                               blob->keep ? mt_blob_table(blob, MESHBIN_SUBMESH_BOUNDS) : NULL));
    if (job->extras.lod_count > 0) {
        mt_json_set(&root, "lods", lods_json(blob));
    }
    if (job->extras.meshlet_vertices > 0) {
        mt_json_set(&root, "meshlets", meshlets_json(blob));
    }
    if (blob->keep) {
        describe_kept(blob, &root);
    }
    if (blob->pose_count > 0) {
        json_t *poses = json_array();
        for (size_t pose = 0; pose < blob->pose_count; pose++) {
            mt_json_append(&poses, pose_json(blob, pose));
        }
        mt_json_set(&root, "poses", poses);
    }
    return mt_json_write(root, true, job->options.transaction, job->manifest_path, context);
}
