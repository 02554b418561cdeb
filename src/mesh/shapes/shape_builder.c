#include "mesh/shapes/shape_builder.h"

#include "material/pbr.h"

static mt_status intern(mt_value_pool *pool, mt_dvec3 value, uint32_t *index) {
    value = mt_dvec3_add(value, (mt_dvec3){0, 0, 0}); /* which turns -0 into 0 */
    MT_TRY(mt_distinct_add(&pool->seen, &value, sizeof value, index));
    return *index < mt_count(pool->values) ? MT_OK : mt_push(pool->values, value);
}

mt_status mt_shape_add_face(mt_shape_builder *builder, const mt_shape_corner *corners,
                            size_t count) {
    mt_model *model = builder->model;
    uint32_t positions[4];
    for (size_t i = 0; i < count; i++) {
        uint32_t normal;
        uint32_t texcoord;
        MT_TRY(intern(&builder->positions, corners[i].position, &positions[i]));
        MT_TRY(intern(&builder->normals, corners[i].normal, &normal));
        MT_TRY(intern(&builder->texcoords, (mt_dvec3){corners[i].u, corners[i].v, 0}, &texcoord));
        MT_TRY(mt_push(model->streams[MT_STREAM_NORMAL].indices, normal));
        MT_TRY(mt_push(model->streams[MT_STREAM_TEXCOORD].indices, texcoord));
    }
    return mt_model_add_face(model, positions, count);
}

/* Returns how much each axis was stretched. The ends land exactly on half the extent. */
static mt_dvec3 fit_positions(mt_model *model, const double extent[3]) {
    const mt_bounds bounds = mt_model_bounds(model);
    double stretch[3];
    for (int axis = 0; axis < 3; axis++) {
        const double size = bounds.max[axis] - bounds.min[axis];
        stretch[axis] = size > 0 ? extent[axis] / size : 1;
    }
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        double fitted[3];
        for (int axis = 0; axis < 3; axis++) {
            const double value = mt_dvec3_axis(model->positions[i], axis);
            const double low = bounds.min[axis];
            const double high = bounds.max[axis];
            const double share = high > low ? ((value - low) - (high - value)) / (high - low) : 0;
            fitted[axis] = share * (extent[axis] / 2);
        }
        model->positions[i] = (mt_dvec3){fitted[0], fitted[1], fitted[2]};
    }
    return (mt_dvec3){stretch[0], stretch[1], stretch[2]};
}

static mt_status store_attributes(const mt_shape_builder *builder, mt_dvec3 stretch) {
    mt_vertex_stream *streams = builder->model->streams;
    const double least = MT_MIN(stretch.x, MT_MIN(stretch.y, stretch.z));
    for (size_t i = 0; i < mt_count(builder->normals.values); i++) {
        const mt_dvec3 n = builder->normals.values[i];
        float normal[3];
        mt_dvec3_to_floats(
            mt_dvec3_unit((mt_dvec3){n.x * (least / stretch.x), n.y * (least / stretch.y),
                                     n.z * (least / stretch.z)}),
            normal);
        MT_TRY(mt_append(streams[MT_STREAM_NORMAL].values, normal, 3));
    }
    for (size_t i = 0; i < mt_count(builder->texcoords.values); i++) {
        float texcoord[3];
        mt_dvec3_to_floats(builder->texcoords.values[i], texcoord);
        MT_TRY(mt_append(streams[MT_STREAM_TEXCOORD].values, texcoord, 2));
    }
    return MT_OK;
}

mt_status mt_shape_finish(mt_shape_builder *builder, const double extent[3]) {
    mt_model *model = builder->model;
    MT_TRY(mt_append_all(model->positions, builder->positions.values));
    MT_TRY(store_attributes(builder, fit_positions(model, extent)));

    mt_run run = MT_PLAIN_RUN;
    MT_TRY(mt_model_intern_material(model, "default", strlen("default"), &run.material));
    mt_material *material = &model->materials[run.material];
    MT_TRY(mt_material_add_numbers(material, "Kd", (const double[]){0.8, 0.8, 0.8}, 3));
    MT_TRY(mt_material_define_from_statements(material, MT_NOWHERE));
    return mt_push(model->runs, run);
}

void mt_shape_builder_free(mt_shape_builder *builder) {
    mt_value_pool *pools[] = {&builder->positions, &builder->normals, &builder->texcoords};
    for (size_t i = 0; i < MT_LENGTH(pools); i++) {
        mt_release(pools[i]->values);
        mt_distinct_free(&pools[i]->seen);
    }
}
