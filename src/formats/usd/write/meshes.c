#include "formats/usd/write/meshes.h"

#include "base/math/srgb.h"
#include "base/sort.h"
#include "formats/usd/custom_data.h"
#include "formats/usd/write/skeleton.h"
#include "mesh/losses.h"

#include <stdio.h>

typedef struct mesh_job {
    usd_writer *writer;
    usd_text *text;
    const mt_scene_node *node;
    const mt_model *model;
    uint32_t *corners; /* those of polygons */
    bool has_point_normals;
    struct face_range *ranges;
} mesh_job;

/* A run of polygons, numbered as they are written. */
typedef struct face_range {
    uint32_t material, first, count;
} face_range;

bool mt_usd_has_polygons(const mt_model *geometry) {
    for (size_t i = 0; i < mt_count(geometry->runs); i++) {
        if (geometry->runs[i].primitive == MT_TRIANGLES) {
            return true;
        }
    }
    return false;
}

static bool is_deformed(const mt_scene *scene, const mt_scene_node *node) {
    return mt_usd_node_is_skinned(scene, node) || mt_usd_morph_count(scene, node) > 0;
}

const char *mt_usd_mesh_schemas(const usd_writer *writer, const mt_scene_node *node) {
    return is_deformed(writer->scene, node)
               ? "prepend apiSchemas = [\"MaterialBindingAPI\", \"SkelBindingAPI\"]"
               : "prepend apiSchemas = [\"MaterialBindingAPI\"]";
}

static mt_status write_faces(mesh_job *job) {
    const mt_model *model = job->model;
    uint32_t written = 0;
    mt_usd_line(job->text, "int[] faceVertexCounts = [");
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        const uint32_t first = model->runs[i].first_face, end = mt_run_end(model, i);
        if (model->runs[i].primitive != MT_TRIANGLES) {
            continue;
        }
        MT_TRY(mt_push(job->ranges, (face_range){model->runs[i].material, written, end - first}));
        written += end - first;
        for (uint32_t face = first; face < end; face++) {
            mt_usd_put_index(job->text, mt_face_size(model, face));
        }
        for (uint32_t corner = model->face_starts[first]; corner < model->face_starts[end];
             corner++) {
            MT_TRY(mt_push(job->corners, corner));
        }
    }
    mt_usd_put(job->text, "]");
    mt_usd_line(job->text, "int[] faceVertexIndices = [");
    for (size_t i = 0; i < mt_count(job->corners); i++) {
        mt_usd_put_index(job->text, model->corner_positions[job->corners[i]]);
    }
    mt_usd_put(job->text, "]");
    return MT_OK;
}

static mt_status write_points(mesh_job *job) {
    const mt_bounds bounds = mt_model_bounds(job->model);
    float xyz[3];
    mt_usd_line(job->text, "float3[] extent = [");
    for (int end = 0; end < 2; end++) {
        const double *corner = end == 0 ? bounds.min : bounds.max;
        const mt_dvec3 point = {corner[0], corner[1], corner[2]};
        if (!mt_fits_floats(point)) {
            return mt_fail(job->writer->context, MT_E_OUT_OF_RANGE, mt_in_file(job->writer->path),
                           "a position is beyond the range of a float");
        }
        mt_dvec3_to_floats(point, xyz);
        mt_usd_put_floats(job->text, xyz, 3);
    }
    mt_usd_put(job->text, "]");
    mt_usd_line(job->text, "point3f[] points = [");
    for (size_t i = 0; i < mt_count(job->model->positions); i++) {
        mt_dvec3_to_floats(job->model->positions[i], xyz);
        mt_usd_put_floats(job->text, xyz, 3);
    }
    mt_usd_put(job->text, "]");
    if (mt_narrowing_share(job->model) > MT_VISIBLE_NARROWING) {
        mt_warn(job->writer->context, MT_W_PRECISION_LOSS, mt_in_file(job->writer->path),
                "a mesh is so far from its origin that USD's floats visibly move its points");
    }
    return MT_OK;
}

static bool is_per_point(const mesh_job *job, const mt_vertex_stream *stream) {
    bool same = stream->per_position || mt_value_count(stream) == mt_count(job->model->positions);
    for (size_t i = 0; same && !stream->per_position && i < mt_count(job->corners); i++) {
        same = stream->indices[job->corners[i]] == job->model->corner_positions[job->corners[i]];
    }
    return same;
}

static bool has_gaps(const mesh_job *job, const mt_vertex_stream *stream) {
    for (size_t i = 0; !stream->per_position && i < mt_count(job->corners); i++) {
        if (stream->indices[job->corners[i]] == MT_NONE) {
            return true;
        }
    }
    return false;
}

/* Writes `width` of each value's numbers, from `first`. Corners without a value get a blank one. */
static void write_primvar(mesh_job *job, const mt_vertex_stream *stream, const char *type,
                          const char *name, size_t first, size_t width) {
    const size_t count = mt_value_count(stream), total = count + has_gaps(job, stream);
    mt_usd_line(job->text, "%s[] primvars:%s = [", type, name);
    for (size_t i = 0; i < total; i++) {
        float value[MT_MAX_STREAM_WIDTH] = {0};
        for (size_t k = 0; k < stream->width; k++) {
            value[k] = i < count ? stream->values[i * stream->width + k] : mt_stream_blank(stream);
            if (stream->meaning == MT_COLOR && k < 3 && !job->model->linear_colors) {
                value[k] = (float)mt_srgb_to_linear(value[k]);
            }
        }
        if (stream->meaning == MT_TEXCOORD && job->model->uv_top_left) {
            value[1] = 1 - value[1];
        }
        mt_usd_put_floats(job->text, value + first, width);
    }
    if (is_per_point(job, stream)) {
        mt_usd_put(job->text, "] (interpolation = \"vertex\")");
        return;
    }
    mt_usd_put(job->text, "] (interpolation = \"faceVarying\")");
    mt_usd_line(job->text, "int[] primvars:%s:indices = [", name);
    for (size_t i = 0; i < mt_count(job->corners); i++) {
        mt_usd_put_index(job->text, MT_MIN(stream->indices[job->corners[i]], count));
    }
    mt_usd_put(job->text, "]");
}

static mt_status write_stream(mesh_job *job, const mt_vertex_stream *stream) {
    if (stream->meaning == MT_TEXCOORD) {
        char name[16];
        snprintf(name, sizeof name, USD_UV_SET_NAME, stream->set);
        write_primvar(job, stream, "texCoord2f", name, 0, 2);
    } else if (stream->meaning == MT_NORMAL) {
        if (has_gaps(job, stream)) {
            return mt_usd_lose(job->writer, "the normals of a mesh in which some faces have none");
        }
        job->has_point_normals = is_per_point(job, stream);
        write_primvar(job, stream, "normal3f", "normals", 0, 3);
    } else if (stream->meaning == MT_COLOR && stream->set == 0) {
        bool has_alpha = false;
        for (size_t i = 0; i < mt_value_count(stream); i++) {
            has_alpha |= stream->values[4 * i + 3] != 1;
        }
        write_primvar(job, stream, "color3f", "displayColor", 0, 3);
        if (has_alpha) {
            write_primvar(job, stream, "float", "displayOpacity", 3, 1);
        }
    }
    return MT_OK;
}

static int compare_ranges(const void *a, const void *b) {
    const face_range *first = a, *second = b;
    return first->material != second->material ? MT_ORDER(first->material, second->material)
                                               : MT_ORDER(first->first, second->first);
}

/* A mesh with several materials has a subset for each. */
static void write_bindings(mesh_job *job) {
    const face_range *ranges = job->ranges, *end = ranges + mt_count(ranges);
    const char *const *names = job->writer->material_names;
    bool is_double_sided = false;
    mt_sort(job->ranges, compare_ranges);
    for (const face_range *range = ranges; range < end && range->material != MT_NONE; range++) {
        is_double_sided |= job->writer->scene->model->materials[range->material].pbr->double_sided;
    }
    if (is_double_sided) {
        mt_usd_line(job->text, "uniform bool doubleSided = 1");
    }
    const bool has_subsets = ranges->material != end[-1].material;
    if (has_subsets) {
        mt_usd_line(job->text,
                    "uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"");
    }
    for (const face_range *range = ranges; range < end && range->material != MT_NONE;) {
        const uint32_t material = range->material;
        if (!has_subsets) {
            mt_usd_line(job->text, "rel material:binding = </root/Materials/%s>", names[material]);
            break;
        }
        char name[32];
        snprintf(name, sizeof name, "faces%u", material);
        mt_usd_begin_prim(job->writer, "GeomSubset", name, NULL,
                          "prepend apiSchemas = [\"MaterialBindingAPI\"]");
        mt_usd_line(job->text, "uniform token elementType = \"face\"");
        mt_usd_line(job->text, "uniform token familyName = \"materialBind\"");
        mt_usd_line(job->text, "rel material:binding = </root/Materials/%s>", names[material]);
        mt_usd_line(job->text, "int[] indices = [");
        for (; range < end && range->material == material; range++) {
            for (uint32_t i = 0; i < range->count; i++) {
                mt_usd_put_index(job->text, range->first + i);
            }
        }
        mt_usd_put(job->text, "]");
        mt_usd_close(job->text);
    }
}

/* A shape that moves nothing still lists one point, since no list at all means every point. */
static void write_offsets(mesh_job *job, const char *name, const float *offsets, size_t count) {
    mt_usd_line(job->text, "uniform vector3f[] %s = [", name);
    for (size_t i = 0; i < MT_MAX(count, 1); i++) {
        mt_usd_put_floats(job->text, offsets && i < count ? offsets + 3 * i : (float[3]){0}, 3);
    }
    mt_usd_put(job->text, "]");
}

static mt_status write_shapes(mesh_job *job) {
    const mt_morph *morphs = job->writer->scene->meshes[job->node->mesh].morphs;
    const char *const *names = job->writer->shape_names + job->node->first_morph;
    for (int of_prims = 0; of_prims < 2; of_prims++) {
        mt_usd_line(job->text, "%s = [",
                    of_prims ? "rel skel:blendShapeTargets" : "uniform token[] skel:blendShapes");
        for (size_t i = 0; i < mt_count(morphs); i++) {
            mt_usd_separate(job->text);
            mt_usd_put(job->text, of_prims ? "<shape_%s>" : "\"%s\"", names[i]);
        }
        mt_usd_put(job->text, "]");
    }
    for (size_t i = 0; i < mt_count(morphs); i++) {
        const mt_morph_target *target = &job->model->morph_targets[i];
        const size_t count = mt_count(target->elements);
        char name[256];
        snprintf(name, sizeof name, "shape_%s", names[i]);
        mt_usd_begin_prim(job->writer, "BlendShape", name, morphs[i].name, NULL);
        const double rest = job->writer->scene->morph_weights[job->node->first_morph + i];
        if (rest != 0) {
            mt_usd_put_attribute(job->text, "custom float " USD_REST_WEIGHT, &rest, 1);
        }
        write_offsets(job, "offsets", target->positions, count);
        if (target->normals && job->has_point_normals) {
            write_offsets(job, "normalOffsets", target->normals, count);
        }
        mt_usd_line(job->text, "uniform int[] pointIndices = [");
        for (size_t k = 0; k < MT_MAX(count, 1); k++) {
            mt_usd_put_index(job->text, k < count ? target->elements[k] : 0);
        }
        mt_usd_put(job->text, "]");
        mt_usd_close(job->text);
        if (target->normals && !job->has_point_normals) {
            MT_TRY(mt_usd_lose(job->writer, "what morphs do to normals that vary by corner"));
        }
        MT_TRY(target->texcoords ? mt_usd_lose(job->writer, "what morphs do to UVs") : MT_OK);
    }
    return MT_OK;
}

static mt_status write_mesh(mesh_job *job) {
    const mt_scene *scene = job->writer->scene;
    mt_usd_line(job->text, "uniform token subdivisionScheme = \"none\"");
    MT_TRY(write_points(job));
    MT_TRY(write_faces(job));
    for (size_t i = 0; i < mt_count(job->model->streams); i++) {
        const mt_vertex_stream *stream = &job->model->streams[i];
        MT_TRY(mt_stream_is_filled(stream) ? write_stream(job, stream) : MT_OK);
    }
    if (is_deformed(scene, job->node)) {
        mt_usd_line(job->text, "rel skel:skeleton = </root/Skeleton>");
    }
    if (mt_usd_node_is_skinned(scene, job->node)) {
        mt_usd_write_influences(job->writer, job->node);
    }
    if (mt_count(job->ranges) > 0) {
        write_bindings(job);
    }
    return mt_usd_morph_count(scene, job->node) > 0 ? write_shapes(job) : MT_OK;
}

mt_status mt_usd_write_mesh(usd_writer *writer, const mt_scene_node *node) {
    mesh_job job = {writer, &writer->text, node,
                    .model = writer->scene->meshes[node->mesh].geometry};
    const mt_status status = write_mesh(&job);
    mt_release(job.corners);
    mt_release(job.ranges);
    return status;
}
