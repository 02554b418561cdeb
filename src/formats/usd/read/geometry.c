#include "formats/usd/read/geometry.h"

#include "base/text/text.h"

/* Where a corner of the model is in the prim. */
typedef struct corner_origin {
    uint32_t face, corner;
} corner_origin;

typedef struct mesh_builder {
    usd_reader *reader;
    const usd_prim *prim;
    const usd_surface *surface;
    const usd_part *parts;
    mt_scene_mesh *mesh;
    mt_model *model;
    size_t domain_sizes[USD_PER_CORNER + 1];
    uint32_t *face_materials;
    corner_origin *origins;
    mt_joint_weight *pairs;
    uint32_t *offset_of_point;
} mesh_builder;

#define warn_of(builder, ...) mt_usd_warn_in((builder)->reader, (builder)->prim, __VA_ARGS__)
#define fail_for(builder, ...) mt_usd_fail_in((builder)->reader, (builder)->prim, __VA_ARGS__)

static mt_status read_points(mesh_builder *builder) {
    const usd_value *points = builder->surface->points;
    MT_TRY(mt_resize(builder->model->positions, builder->domain_sizes[USD_PER_POINT]));
    for (size_t i = 0; i < builder->domain_sizes[USD_PER_POINT]; i++) {
        const mt_dvec3 point = {mt_usd_number(points, 3 * i), mt_usd_number(points, 3 * i + 1),
                                mt_usd_number(points, 3 * i + 2)};
        builder->model->positions[i] = mt_dvec3_scale(point, builder->reader->metres);
        if (!mt_fits_floats(builder->model->positions[i])) {
            return fail_for(builder, MT_E_BAD_POSITION, "point %zu is not finite", i);
        }
    }
    builder->model->float_positions = builder->reader->metres == 1 && points->scalar == USD_FLOAT;
    return MT_OK;
}

static mt_status mark_faces(mesh_builder *builder, const usd_value *faces, uint32_t material) {
    bool is_sound = true;
    MT_TRY(mt_usd_spend(builder->reader->store, mt_usd_count(faces, 1), 4));
    for (size_t i = 0; i < mt_usd_count(faces, 1); i++) {
        const uint32_t face = mt_usd_index(faces, i, builder->domain_sizes[USD_PER_FACE]);
        is_sound &= face != MT_NONE;
        if (face != MT_NONE) {
            builder->face_materials[face] = material;
        }
    }
    return is_sound ? MT_OK
                    : warn_of(builder, MT_W_BROKEN_REFERENCE, "%s",
                              "a subset names a face that is not there");
}

static mt_status assign_materials(mesh_builder *builder) {
    MT_TRY(mt_resize(builder->face_materials, builder->domain_sizes[USD_PER_FACE]));
    for (size_t i = 0; i < mt_count(builder->face_materials); i++) {
        builder->face_materials[i] = builder->surface->material;
    }
    for (size_t i = 0; i < mt_count(builder->parts); i++) {
        const usd_part *part = &builder->parts[i];
        MT_TRY(part->shape_name ? MT_OK
                                : mark_faces(builder, part->indices, (uint32_t)part->material));
    }
    return MT_OK;
}

static mt_status add_face(mesh_builder *builder, uint32_t face, uint32_t first, uint32_t size) {
    mt_model *model = builder->model;
    const usd_surface *surface = builder->surface;
    if (!model->runs || mt_last(model->runs).material != builder->face_materials[face]) {
        mt_run run = MT_PLAIN_RUN;
        run.material = builder->face_materials[face];
        run.smoothing =
            surface->is_faceted && !surface->primvars.normals.values ? 0 : run.smoothing;
        MT_TRY(mt_model_begin_run(model, run));
    }
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t corner = first + (surface->is_left_handed && i > 0 ? size - i : i);
        const uint32_t point = mt_usd_index(surface->corners, corner, mt_count(model->positions));
        if (point == MT_NONE) {
            return fail_for(builder, MT_E_BAD_INDEX, "face %u names point %.0f, but there are %zu",
                            face, mt_usd_number(surface->corners, corner),
                            mt_count(model->positions));
        }
        MT_TRY(mt_push(model->corner_positions, point));
        MT_TRY(mt_push(builder->origins, (corner_origin){face, corner}));
    }
    return mt_model_end_face(model);
}

static mt_status read_faces(mesh_builder *builder) {
    const size_t corner_count = builder->domain_sizes[USD_PER_CORNER];
    bool has_short_face = false;
    uint32_t first = 0;
    for (uint32_t face = 0; face < builder->domain_sizes[USD_PER_FACE]; face++) {
        const uint32_t size =
            mt_usd_index(builder->surface->face_sizes, face, corner_count - first + 1);
        if (size == MT_NONE) {
            return fail_for(builder, MT_E_BAD_INDEX,
                            "face %u does not fit in the %zu faceVertexIndices", face,
                            corner_count);
        }
        has_short_face |= size < 3;
        if (size >= 3) {
            MT_TRY(add_face(builder, face, first, size));
        }
        first += size;
    }
    if (first < corner_count) {
        MT_TRY(warn_of(builder, MT_W_IGNORED_DATA, "%zu faceVertexIndices that belong to no face",
                       corner_count - first));
    }
    return has_short_face ? warn_of(builder, MT_W_SHORT_FACE, "%s",
                                    "a face has fewer than three corners, and is dropped")
                          : MT_OK;
}

static mt_status check_primvar(mesh_builder *builder, const usd_primvar *primvar, uint32_t width,
                               bool *is_usable) {
    const size_t needed = builder->domain_sizes[primvar->domain];
    *is_usable = primvar->values && primvar->values->width >= width &&
                 primvar->values->count < MT_NONE && mt_usd_element_count(primvar) >= needed;
    if (*is_usable) {
        return mt_usd_spend(builder->reader->store,
                            mt_count(builder->origins) + 4 * primvar->values->count, 4);
    }
    return primvar->values ? warn_of(builder, MT_W_UNUSABLE_STATEMENT,
                                     "'%s' lacks the %zu values that it needs, and is skipped",
                                     primvar->name, needed)
                           : MT_OK;
}

/* The primvar's value for a corner of the model, or MT_NONE. */
static uint32_t value_at(const mesh_builder *builder, const usd_primvar *primvar, size_t corner) {
    const size_t elements[] = {0, builder->origins[corner].face,
                               builder->model->corner_positions[corner],
                               builder->origins[corner].corner};
    return mt_usd_element(primvar, elements[primvar->domain]);
}

/* Returns false if it had to put 0 for a number that is not finite. */
static bool load_floats(const usd_value *values, size_t item, size_t width, double scale,
                        float *floats) {
    bool is_finite = true;
    for (size_t i = 0; i < width; i++) {
        const double number = mt_usd_number(values, item * values->width + i) * scale;
        floats[i] = fabs(number) <= FLT_MAX ? (float)number : 0;
        is_finite &= fabs(number) <= FLT_MAX;
    }
    return is_finite;
}

static mt_status warn_unless_finite(mesh_builder *builder, bool is_finite, const char *name) {
    return is_finite ? MT_OK
                     : warn_of(builder, MT_W_NON_FINITE_ATTRIBUTE,
                               "'%s' has a number that is not finite; 0 stands in", name);
}

static mt_status read_stream(mesh_builder *builder, const usd_primvar *primvar,
                             mt_attribute meaning, uint32_t set) {
    const uint32_t width = mt_empty_stream(meaning, set).width;
    bool is_usable, is_finite = true, is_whole = true;
    uint32_t row;
    MT_TRY(check_primvar(builder, primvar, width, &is_usable));
    if (!is_usable) {
        return MT_OK;
    }
    MT_TRY(mt_model_add_stream(builder->model, meaning, set, &row));
    mt_vertex_stream *stream = &builder->model->streams[row];
    MT_TRY(mt_resize(stream->values, primvar->values->count * width));
    MT_TRY(mt_resize(stream->indices, mt_count(builder->origins)));
    for (size_t i = 0; i < primvar->values->count; i++) {
        is_finite &= load_floats(primvar->values, i, width, 1, stream->values + i * width);
    }
    for (size_t i = 0; i < mt_count(builder->origins); i++) {
        stream->indices[i] = value_at(builder, primvar, i);
        is_whole &= stream->indices[i] != MT_NONE;
    }
    MT_TRY(warn_unless_finite(builder, is_finite, primvar->name));
    return is_whole ? MT_OK
                    : warn_of(builder, MT_W_BAD_ATTRIBUTE_INDEX, "an index of '%s' is out of range",
                              primvar->name);
}

/* Colours stay with their points, unless the colour or the opacity varies by face or corner. */
static mt_status read_colors(mesh_builder *builder) {
    const usd_primvar *parts[] = {&builder->surface->primvars.colors,
                                  &builder->surface->primvars.opacities};
    mt_vertex_stream *stream = &builder->model->streams[MT_STREAM_COLOR];
    bool is_usable[2], is_finite = true;
    for (uint32_t i = 0; i < 2; i++) {
        MT_TRY(check_primvar(builder, parts[i], i == 0 ? 3 : 1, &is_usable[i]));
        stream->per_position &=
            !is_usable[i] || parts[i]->domain == USD_PER_MESH || parts[i]->domain == USD_PER_POINT;
    }
    if (!is_usable[0] && !is_usable[1]) {
        return MT_OK;
    }
    const size_t corner_count = mt_count(builder->origins);
    MT_TRY(mt_stream_pad_values(stream, stream->per_position ? mt_count(builder->model->positions)
                                                             : corner_count));
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const size_t place =
            stream->per_position ? builder->model->corner_positions[corner] : corner;
        MT_TRY(stream->per_position ? MT_OK : mt_push(stream->indices, corner));
        for (size_t i = 0; i < 2; i++) {
            const uint32_t value = is_usable[i] ? value_at(builder, parts[i], corner) : MT_NONE;
            is_finite &= value == MT_NONE || load_floats(parts[i]->values, value, i == 0 ? 3 : 1, 1,
                                                         stream->values + 4 * place + 3 * i);
        }
    }
    return warn_unless_finite(builder, is_finite, "displayColor");
}

/* Returns false if it had to leave any out. */
static bool gather_influences(mesh_builder *builder, size_t point, size_t *count) {
    const usd_primvar *joints = &builder->surface->primvars.joints;
    const usd_primvar *weights = &builder->surface->primvars.weights;
    const uint32_t first_joint = mt_usd_element(joints, joints->domain == USD_PER_MESH ? 0 : point);
    const uint32_t first_weight =
        mt_usd_element(weights, weights->domain == USD_PER_MESH ? 0 : point);
    bool is_sound = true;
    *count = 0;
    for (size_t i = 0;
         first_joint != MT_NONE && first_weight != MT_NONE && i < joints->element_size; i++) {
        const uint32_t joint =
            mt_usd_index(joints->values, first_joint + i, builder->surface->joint_count);
        const double weight = mt_usd_number(weights->values, first_weight + i);
        if (joint != MT_NONE && weight > 0 && weight <= FLT_MAX) {
            builder->pairs[(*count)++] = (mt_joint_weight){joint, (float)weight};
        } else {
            is_sound &= weight == 0;
        }
    }
    return is_sound;
}

static mt_status read_weights(mesh_builder *builder) {
    const usd_primvars *primvars = &builder->surface->primvars;
    const usd_primvar *both[] = {&primvars->joints, &primvars->weights};
    mt_model *model = builder->model;
    for (size_t i = 0; i < 2; i++) {
        const size_t needed = both[i]->domain == USD_PER_MESH ? 1 : mt_count(model->positions);
        if (both[i]->element_size != both[0]->element_size ||
            mt_usd_element_count(both[i]) < needed || both[i]->values->count >= MT_NONE) {
            return warn_of(builder, MT_W_UNUSABLE_STATEMENT,
                           "'%s' does not fit the mesh, which is left unskinned", both[i]->name);
        }
    }
    const size_t count = mt_count(model->positions), size = primvars->joints.element_size;
    mt_weight_faults faults = {0};
    bool is_sound = true;
    MT_TRY(mt_usd_spend(builder->reader->store, count, 8 * size));
    MT_TRY(mt_resize(builder->pairs, size));
    MT_TRY(mt_weight_table_reserve(&model->weights, count, 0));
    for (size_t i = 0; i < count; i++) {
        size_t used;
        is_sound &= gather_influences(builder, i, &used);
        MT_TRY(mt_weight_table_add(&model->weights, builder->pairs, used, &faults));
        if (builder->surface->blend != MT_BLEND_LINEAR) {
            MT_TRY(mt_push(model->blendings, (mt_blending){.blend = builder->surface->blend}));
        }
    }
    mt_weight_faults_report(&faults, mt_in_file(model->path), builder->reader->store->context);
    return is_sound ? MT_OK
                    : warn_of(builder, MT_W_BROKEN_REFERENCE, "%s",
                              "a weight is negative or has no joint, and is skipped");
}

static mt_status read_shape(mesh_builder *builder, const usd_part *shape) {
    const size_t point_count = mt_count(builder->model->positions);
    const size_t count = mt_usd_count(shape->offsets, 3), listed = mt_usd_count(shape->indices, 1);
    const bool has_normals = count > 0 && mt_usd_count(shape->normal_offsets, 3) == count;
    MT_TRY(mt_usd_spend(builder->reader->store, 1, point_count + 28 * count));
    const double rest = fmin(fmax(mt_usd_real(shape->rest_weight, 0), -FLT_MAX), FLT_MAX);
    MT_TRY(mt_push(builder->mesh->morphs, (mt_morph){.rest_weight = (float)rest}));
    MT_TRY(mt_text_copy(shape->shape_name, &mt_last(builder->mesh->morphs).name));
    MT_TRY(mt_push(builder->model->morph_targets, (mt_morph_target){0}));
    MT_TRY(mt_resize_to_none(&builder->offset_of_point, point_count));
    mt_morph_target *target = &mt_last(builder->model->morph_targets);
    bool is_sound = true;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t point = listed == 0  ? i
                               : i < listed ? mt_usd_index(shape->indices, i, point_count)
                                            : MT_NONE;
        is_sound &= point < point_count;
        if (point < point_count) {
            builder->offset_of_point[point] = i;
        }
    }
    for (uint32_t point = 0; point < point_count; point++) {
        const uint32_t offset = builder->offset_of_point[point];
        float delta[3];
        if (offset == MT_NONE) {
            continue;
        }
        is_sound &= load_floats(shape->offsets, offset, 3, builder->reader->metres, delta);
        MT_TRY(mt_push(target->elements, point));
        MT_TRY(mt_append(target->positions, delta, 3));
        if (has_normals) {
            is_sound &= load_floats(shape->normal_offsets, offset, 3, 1, delta);
            MT_TRY(mt_append(target->normals, delta, 3));
        }
    }
    return is_sound
               ? MT_OK
               : warn_of(builder, MT_W_BROKEN_REFERENCE,
                         "an offset of '%s' has no point or no finite value", shape->shape_name);
}

static mt_status build(mesh_builder *builder) {
    const usd_primvars *primvars = &builder->surface->primvars;
    for (size_t i = USD_PER_FACE; i <= USD_PER_CORNER; i++) {
        MT_TRY(mt_usd_spend(builder->reader->store, builder->domain_sizes[i], sizeof(mt_dvec3)));
        if (builder->domain_sizes[i] >= MT_MAX_ELEMENTS) {
            return fail_for(builder, MT_E_TOO_LARGE, "an array has more than %u items",
                            MT_MAX_ELEMENTS - 1);
        }
    }
    MT_TRY(read_points(builder));
    MT_TRY(assign_materials(builder));
    MT_TRY(read_faces(builder));
    if (mt_face_count(builder->model) > 0) {
        MT_TRY(read_stream(builder, &primvars->normals, MT_NORMAL, 0));
        for (uint32_t set = 0; set < primvars->uv_set_count; set++) {
            MT_TRY(read_stream(builder, &primvars->uv_sets[set], MT_TEXCOORD, set));
        }
        MT_TRY(read_colors(builder));
    }
    MT_TRY(builder->surface->joint_count > 0 ? read_weights(builder) : MT_OK);
    for (size_t i = 0; i < mt_count(builder->parts); i++) {
        MT_TRY(builder->parts[i].shape_name ? read_shape(builder, &builder->parts[i]) : MT_OK);
    }
    return MT_OK;
}

mt_status mt_usd_fill_mesh(usd_reader *reader, const usd_prim *prim, const usd_surface *surface,
                           const usd_part *parts, mt_scene_mesh *mesh) {
    mesh_builder builder = {reader,
                            prim,
                            surface,
                            parts,
                            mesh,
                            mesh->geometry,
                            .domain_sizes = {1, mt_usd_count(surface->face_sizes, 1),
                                             mt_usd_count(surface->points, 3),
                                             mt_usd_count(surface->corners, 1)}};
    const mt_status status = build(&builder);
    mt_release(builder.face_materials);
    mt_release(builder.origins);
    mt_release(builder.pairs);
    mt_release(builder.offset_of_point);
    return status;
}
