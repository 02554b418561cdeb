/* Building and writing the head and tables of a .meshbin. */
#include "formats/blob/meshbin_tables.h"

#include "buffers/optimize/meshlets.h"
#include "formats/blob/kept_bounds.h"
#include "formats/blob/records.h"
#include "mesh/model.h"

_Static_assert((int)MESHBIN_COLOR1 == MT_COLOR1 && (int)MESHBIN_POINTS == MT_POINTS &&
                   (int)MESHBIN_UFLOAT9_9_9_E5 == MT_UFLOAT9_9_9_E5 && MESHBIN_NONE == MT_NONE,
               "the file stores the library's own values");

static mt_status add_submeshes(mt_records *out, uint32_t kind, const mt_submesh *submeshes,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        const meshbin_submesh record = {.first_index = submeshes[i].first_index,
                                        .index_count = submeshes[i].index_count,
                                        .base_vertex = submeshes[i].base_vertex,
                                        .material = submeshes[i].material,
                                        .primitive = submeshes[i].primitive};
        MT_TRY(mt_add_records(out, kind, &record, 1));
    }
    return MT_OK;
}

static mt_status add_geometry(mt_records *out) {
    const mt_blob *blob = out->blob;
    const mt_vertex_descriptor *layout = blob->job->layout;
    for (size_t i = 0; i < blob->buffer_count; i++) {
        const mt_blob_buffer *buffer = &blob->buffers[i];
        const meshbin_buffer record = {.offset = buffer->offset,
                                       .size = buffer->size,
                                       .pose_stride = buffer->posed ? blob->pose_stride : 0,
                                       .stride = layout->strides[i]};
        MT_TRY(mt_add_records(out, MESHBIN_BUFFERS, &record, 1));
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
        MT_TRY(mt_add_records(out, MESHBIN_ATTRIBUTES, &record, 1));
    }
    const mt_indexed_mesh *mesh = blob->job->mesh;
    return add_submeshes(out, MESHBIN_SUBMESHES, mesh->submeshes, mesh->submesh_count);
}

static mt_status add_poses(mt_records *out) {
    for (size_t pose = 0; pose < out->blob->pose_count; pose++) {
        char digits[MT_POSE_DIGITS];
        const mt_pose_info info = mt_blob_pose(out->blob, pose, digits);
        meshbin_pose record = {.number = info.number, .time = info.time};
        MT_TRY(mt_add_string(out, info.name, &record.name));
        MT_TRY(mt_add_records(out, MESHBIN_POSES, &record, 1));
    }
    return MT_OK;
}

static mt_status add_lods(mt_records *out) {
    const mt_lods *lods = &out->blob->lods;
    const mt_blob_extras *extras = &out->blob->job->extras;
    for (size_t i = 0; i < extras->lod_count; i++) {
        const meshbin_lod record = {(float)extras->lod_ratios[i], (float)lods->errors[i]};
        MT_TRY(mt_add_records(out, MESHBIN_LODS, &record, 1));
    }
    return add_submeshes(out, MESHBIN_LOD_SUBMESHES, lods->submeshes, mt_count(lods->submeshes));
}

static mt_status add_built_meshlets(mt_records *out, mt_meshlets *built) {
    const mt_blob_job *job = out->blob->job;
    MT_TRY(mt_meshlets_build(job->mesh, &job->extras, out->context, built));
    MT_TRY(mt_add_records(out, MESHBIN_MESHLETS, built->list, mt_count(built->list)));
    MT_TRY(
        mt_add_records(out, MESHBIN_MESHLET_VERTICES, built->vertices, mt_count(built->vertices)));
    return mt_add_records(out, MESHBIN_MESHLET_TRIANGLES, built->triangles,
                          mt_count(built->triangles));
}

static mt_status add_meshlets(mt_records *out) {
    mt_meshlets built = {0};
    const mt_status status =
        out->blob->job->extras.meshlet_vertices > 0 ? add_built_meshlets(out, &built) : MT_OK;
    mt_meshlets_free(&built);
    return status;
}

static mt_status add_blank_bounds(mt_records *out, uint32_t kind, size_t count) {
    return mt_resize_zeroed(out->sections[kind], count * sizeof(meshbin_bounds));
}

/* Bare buffers have only meshlets. */
static mt_status add_all(mt_records *out) {
    MT_TRY(add_meshlets(out));
    if (out->blob->job->options.format != MT_FORMAT_MESHBIN) {
        return MT_OK;
    }
    MT_TRY(add_geometry(out));
    MT_TRY(mt_add_material_records(out));
    MT_TRY(mt_add_rig_records(out));
    MT_TRY(add_poses(out));
    MT_TRY(add_lods(out));
    if (out->blob->keep) {
        MT_TRY(add_blank_bounds(out, MESHBIN_SUBMESH_BOUNDS, out->blob->job->mesh->submesh_count));
        MT_TRY(add_blank_bounds(
            out, MESHBIN_JOINT_BOUNDS,
            mt_record_count(out, out->blob->tree ? MESHBIN_SKIN_JOINTS : MESHBIN_ORDER)));
    }
    return add_blank_bounds(out, MESHBIN_BOUNDS, 1);
}

static mt_status join(mt_records *records, mt_blob *blob) {
    for (uint32_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        blob->tables.sections[kind] =
            (meshbin_section){.kind = kind,
                              .record_size = (uint32_t)meshbin_record_size(kind),
                              .offset = mt_count(blob->table_bytes),
                              .count = mt_record_count(records, kind)};
        MT_TRY(mt_append_all(blob->table_bytes, records->sections[kind]));
        MT_TRY(mt_resize_zeroed(blob->table_bytes, mt_blob_align(mt_count(blob->table_bytes))));
        mt_release(records->sections[kind]);
    }
    blob->tables.bytes = blob->table_bytes;
    blob->tables.header = &blob->header;
    const mt_indexed_mesh *mesh = blob->job->mesh;
    blob->header =
        (meshbin_header){.magic = MESHBIN_MAGIC,
                         .version = MESHBIN_VERSION,
                         .flags = mesh->uv_top_left ? MESHBIN_UV_TOP_LEFT : 0,
                         .file_size = mt_blob_align(blob->data_end) + mt_count(blob->table_bytes),
                         .sections_offset = sizeof blob->header,
                         .section_count = mt_blob_section_count(blob->job),
                         .index_size = blob->index_size,
                         .index_offset = blob->index_offset,
                         .index_count = mt_blob_index_count(blob),
                         .vertex_count = mesh->vertex_count};
    return MT_OK;
}

mt_status mt_blob_build_tables(mt_blob *blob, const mt_context *context) {
    mt_records records = {.blob = blob, .context = context};
    mt_status status = add_all(&records);
    if (status == MT_OK) {
        status = join(&records, blob);
    }
    for (size_t kind = 0; kind < MESHBIN_SECTION_KINDS; kind++) {
        mt_release(records.sections[kind]);
    }
    return status == MT_OK && blob->keep ? mt_blob_find_kept_bounds(blob, context) : status;
}

/* Whether a reader that skipped the section would draw the wrong thing. */
static bool is_required(const mt_blob *blob, uint32_t kind) {
    bool required = kind == MESHBIN_NODES && blob->tree;
    for (uint64_t i = 0; kind == MESHBIN_MORPH_WEIGHTS && i < blob->tables.sections[kind].count;
         i++) {
        required |= *(const float *)meshbin_record(&blob->tables, MESHBIN_MORPH_WEIGHTS, i) != 0;
    }
    return required;
}

void mt_blob_write_head(const mt_blob *blob, mt_sink *sink) {
    mt_sink_expect(sink, blob->header.file_size);
    mt_sink_write(sink, &blob->header, sizeof blob->header);
    for (uint32_t kind = 0; kind < blob->header.section_count; kind++) {
        meshbin_section section = blob->tables.sections[kind];
        section.offset = mt_blob_table_offset(blob, kind);
        section.flags = is_required(blob, kind) ? MESHBIN_REQUIRED : 0;
        mt_sink_write(sink, &section, sizeof section);
    }
}

static void fill_in_findings(const mt_blob *blob) {
    meshbin_attribute *attributes = mt_blob_table(blob, MESHBIN_ATTRIBUTES);
    for (size_t i = 0; i < blob->attribute_count; i++) {
        attributes[i].max_error = blob->errors[i];
    }
    meshbin_pose *poses = mt_blob_table(blob, MESHBIN_POSES);
    for (size_t i = 0; i < blob->pose_count; i++) {
        poses[i].bounds = mt_blob_narrow_bounds(&blob->pose_bounds[i]);
    }
    *(meshbin_bounds *)mt_blob_table(blob, MESHBIN_BOUNDS) = mt_blob_bounds(blob);
}

void mt_blob_write_tables(const mt_blob *blob, mt_sink *sink) {
    if (blob->job->options.format == MT_FORMAT_MESHBIN) {
        fill_in_findings(blob);
    }
    if (mt_count(blob->table_bytes) > 0) {
        mt_sink_pad_to(sink, mt_blob_align(blob->data_end));
        mt_sink_write(sink, blob->table_bytes, mt_count(blob->table_bytes));
    }
}
