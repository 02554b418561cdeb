/* Building and writing the head and tables of a .meshbin. */
#include "formats/blob/meshbin_tables.h"

#include "material/carried.h"
#include "mesh/model.h"
#include "mesh/texture_export.h"
#include "rig/rig.h"

_Static_assert((int)MESHBIN_COLOR1 == MT_COLOR1 && (int)MESHBIN_POINTS == MT_POINTS &&
                   (int)MESHBIN_UFLOAT9_9_9_E5 == MT_UFLOAT9_9_9_E5 && MESHBIN_NONE == MT_NONE,
               "the file stores the library's own values");

typedef struct builder {
    mt_meshbin_tables *tables;
    const mt_blob *blob;
    const mt_context *context;
} builder;

static uint32_t record_count(const mt_meshbin_tables *tables, uint32_t kind) {
    return (uint32_t)(mt_count(tables->records[kind]) / meshbin_record_size(kind));
}

static mt_status add_records(const builder *out, uint32_t kind, const void *records, size_t count) {
    if (count >= MESHBIN_NONE - record_count(out->tables, kind)) {
        return mt_fail(out->context, MT_E_TOO_LARGE, mt_in_file(out->blob->job->path),
                       "a .meshbin's table holds fewer than 2^32 records, or bytes of names");
    }
    return mt_append(out->tables->records[kind], (const uint8_t *)records,
                     count * meshbin_record_size(kind));
}

static mt_status add_string(const builder *out, const char *text, uint32_t *name) {
    *name = text ? record_count(out->tables, MESHBIN_STRINGS) : MESHBIN_NONE;
    return text ? add_records(out, MESHBIN_STRINGS, text, strlen(text) + 1) : MT_OK;
}

static mt_status add_geometry(const builder *out) {
    const mt_blob *blob = out->blob;
    const mt_vertex_descriptor *layout = blob->job->layout;
    for (size_t i = 0; i < blob->buffer_count; i++) {
        const mt_blob_buffer *buffer = &blob->buffers[i];
        const meshbin_buffer record = {.offset = buffer->offset,
                                       .size = buffer->size,
                                       .pose_stride = buffer->posed ? blob->pose_stride : 0,
                                       .stride = layout->strides[i]};
        MT_TRY(add_records(out, MESHBIN_BUFFERS, &record, 1));
    }
    for (size_t i = 0; i < blob->attribute_count; i++) {
        const mt_vertex_attribute *attribute = &layout->attributes[i];
        const bool linear =
            mt_meaning_of(attribute->semantic) == MT_COLOR && blob->job->model->linear_colors;
        const meshbin_attribute record = {.semantic = attribute->semantic,
                                          .format = attribute->format,
                                          .buffer = attribute->buffer,
                                          .offset = attribute->offset,
                                          .flags = (attribute->bias ? MESHBIN_BIAS : 0) |
                                                   (linear ? MESHBIN_LINEAR : 0)};
        MT_TRY(add_records(out, MESHBIN_ATTRIBUTES, &record, 1));
    }
    for (size_t i = 0; i < blob->job->mesh->submesh_count; i++) {
        const mt_submesh *submesh = &blob->job->mesh->submeshes[i];
        const meshbin_submesh record = {.first_index = submesh->first_index,
                                        .index_count = submesh->index_count,
                                        .base_vertex = submesh->base_vertex,
                                        .material = submesh->material,
                                        .primitive = submesh->primitive};
        MT_TRY(add_records(out, MESHBIN_SUBMESHES, &record, 1));
    }
    return MT_OK;
}

static mt_status add_properties(const builder *out, const mt_property *properties, size_t count,
                                uint32_t *first) {
    *first = record_count(out->tables, MESHBIN_PROPERTIES);
    for (size_t i = 0; i < count; i++) {
        const mt_property *property = &properties[i];
        meshbin_property record = {.first_number = record_count(out->tables, MESHBIN_NUMBERS),
                                   .number_count = (uint32_t)property->number_count};
        MT_TRY(add_string(out, property->key, &record.key));
        MT_TRY(add_string(out, property->text, &record.text));
        MT_TRY(add_records(out, MESHBIN_NUMBERS, property->numbers, property->number_count));
        MT_TRY(add_records(out, MESHBIN_PROPERTIES, &record, 1));
    }
    return MT_OK;
}

static mt_status add_texture(const builder *out, const mt_texture *texture,
                             mt_texture_export *exporter) {
    const char *path;
    MT_TRY(mt_texture_export_path(exporter, texture, &path));
    meshbin_texture record = {.option_count = (uint32_t)texture->option_count};
    MT_TRY(add_string(out, texture->key, &record.key));
    MT_TRY(add_string(out, path, &record.path));
    MT_TRY(add_properties(out, texture->options, texture->option_count, &record.first_option));
    return add_records(out, MESHBIN_TEXTURES, &record, 1);
}

static mt_status add_material(const builder *out, const mt_material *material,
                              mt_texture_export *exporter) {
    meshbin_material record = {.flags = material->defined ? MESHBIN_DEFINED : 0,
                               .value_count = (uint32_t)material->value_count,
                               .first_texture = record_count(out->tables, MESHBIN_TEXTURES),
                               .texture_count = (uint32_t)material->texture_count};
    MT_TRY(add_string(out, material->name, &record.name));
    MT_TRY(add_properties(out, material->values, material->value_count, &record.first_value));
    for (size_t i = 0; i < material->texture_count; i++) {
        MT_TRY(add_texture(out, &material->textures[i], exporter));
    }
    return add_records(out, MESHBIN_MATERIALS, &record, 1);
}

static mt_status list_texture_paths(const uint8_t *bytes, size_t size, mt_names *paths) {
    meshbin_file file;
    const bool opened = meshbin_open(&file, bytes, size) == MESHBIN_OK;
    for (uint64_t i = 0; opened && i < meshbin_count(&file, MESHBIN_TEXTURES); i++) {
        const char *path = meshbin_string(&file, meshbin_texture_at(&file, i)->path);
        uint32_t index;
        MT_TRY(mt_names_intern(paths, path, strlen(path), &index));
    }
    return MT_OK;
}

static mt_status add_materials(const builder *out) {
    const mt_blob_job *job = out->blob->job;
    mt_texture_export exporter = {.model = job->model,
                                  .output_path = job->path,
                                  .mode = job->options.textures,
                                  .transaction = job->options.transaction,
                                  .context = out->context,
                                  .list_previous = list_texture_paths};
    mt_status status = mt_warn_of_carried_losses(
        job->model->materials, mt_count(job->model->materials), job->path, out->context);
    for (size_t i = 0; i < mt_count(job->model->materials) && status == MT_OK; i++) {
        status = add_material(out, &job->model->materials[i], &exporter);
    }
    mt_texture_export_free(&exporter);
    return status;
}

static mt_status add_joint(const builder *out, const mt_joint *joint) {
    meshbin_joint record = {.parent = joint->parent};
    memcpy(record.translation, joint->rest.translation, sizeof record.translation);
    memcpy(record.rotation, joint->rest.rotation, sizeof record.rotation);
    memcpy(record.scale, joint->rest.scale, sizeof record.scale);
    memcpy(record.inverse_bind, joint->inverse_bind, sizeof record.inverse_bind);
    MT_TRY(add_string(out, joint->name, &record.name));
    return add_records(out, MESHBIN_JOINTS, &record, 1);
}

static mt_status add_joints(const builder *out) {
    const mt_rig *rig = out->blob->job->model->rig;
    for (size_t i = 0; i < mt_rig_joint_count(rig); i++) {
        const mt_joint joint = mt_rig_placed_joint(rig, i);
        MT_TRY(mt_check_joint_fits(&joint, out->context));
        MT_TRY(add_joint(out, &joint));
    }
    return MT_OK;
}

static mt_status add_poses(const builder *out) {
    for (size_t pose = 0; pose < out->blob->pose_count; pose++) {
        char digits[MT_POSE_DIGITS];
        const mt_pose_info info = mt_blob_pose(out->blob, pose, digits);
        meshbin_pose record = {.number = info.number, .time = info.time};
        MT_TRY(add_string(out, info.name, &record.name));
        MT_TRY(add_records(out, MESHBIN_POSES, &record, 1));
    }
    return MT_OK;
}

mt_status mt_meshbin_tables_build(mt_meshbin_tables *tables, const mt_blob *blob,
                                  const mt_context *context) {
    const builder out = {tables, blob, context};
    MT_TRY(add_geometry(&out));
    MT_TRY(add_materials(&out));
    MT_TRY(add_joints(&out));
    MT_TRY(add_poses(&out));
    return add_records(&out, MESHBIN_BOUNDS, &(meshbin_bounds){0}, 1);
}

void mt_meshbin_tables_free(mt_meshbin_tables *tables) {
    for (size_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        mt_release(tables->records[kind]);
    }
}

/* Of a table, or for MESHBIN_SECTION_KINDS of the file's end. */
static uint64_t table_offset(const mt_meshbin_tables *tables, const mt_blob *blob, uint32_t kind) {
    uint64_t offset = mt_blob_align(blob->data_end);
    for (uint32_t before = 0; before < kind; before++) {
        offset += mt_blob_align(mt_count(tables->records[before]));
    }
    return offset;
}

void mt_meshbin_write_head(const mt_meshbin_tables *tables, const mt_blob *blob, mt_sink *sink) {
    const mt_indexed_mesh *mesh = blob->job->mesh;
    const meshbin_header header = {.magic = MESHBIN_MAGIC,
                                   .version = MESHBIN_VERSION,
                                   .flags = mesh->uv_top_left ? MESHBIN_UV_TOP_LEFT : 0,
                                   .file_size = table_offset(tables, blob, MESHBIN_SECTION_KINDS),
                                   .sections_offset = sizeof header,
                                   .section_count = MESHBIN_SECTION_KINDS,
                                   .index_size = blob->index_size,
                                   .index_offset = blob->index_offset,
                                   .index_count = mesh->index_count,
                                   .vertex_count = mesh->vertex_count};
    mt_sink_expect(sink, header.file_size);
    mt_sink_write(sink, &header, sizeof header);
    for (uint32_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        const meshbin_section section = {.kind = kind,
                                         .record_size = (uint32_t)meshbin_record_size(kind),
                                         .offset = table_offset(tables, blob, kind),
                                         .count = record_count(tables, kind)};
        mt_sink_write(sink, &section, sizeof section);
    }
}

void mt_meshbin_write_tables(mt_meshbin_tables *tables, const mt_blob *blob, mt_sink *sink) {
    meshbin_attribute *attributes = (meshbin_attribute *)tables->records[MESHBIN_ATTRIBUTES];
    for (size_t i = 0; i < blob->attribute_count; i++) {
        attributes[i].max_error = blob->errors[i];
    }
    meshbin_pose *poses = (meshbin_pose *)tables->records[MESHBIN_POSES];
    for (size_t i = 0; i < blob->pose_count; i++) {
        poses[i].bounds = mt_blob_narrow_bounds(&blob->pose_bounds[i]);
    }
    *(meshbin_bounds *)tables->records[MESHBIN_BOUNDS] = mt_blob_bounds(blob);

    for (uint32_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        mt_sink_pad_to(sink, table_offset(tables, blob, kind));
        mt_sink_write(sink, tables->records[kind], mt_count(tables->records[kind]));
    }
    mt_sink_pad_to(sink, table_offset(tables, blob, MESHBIN_SECTION_KINDS));
}
