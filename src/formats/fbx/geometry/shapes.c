/* From version 7100, a mesh has deformers, which have channels, which have shapes. Before that, its
 * record holds the shapes, and it has a property for each. */
#include "formats/fbx/geometry/shapes.h"

#include "base/text/text.h"

enum { MAX_IN_BETWEENS = 256 };

float mt_fbx_shape_weight(const double *stops, size_t shape, double percent) {
    const size_t count = mt_count(stops);
    const double own = stops[shape];
    /* Its neighbours are the next stops, or the bare mesh if that is nearer. */
    double below = shape > 0 ? stops[shape - 1] : -INFINITY;
    double above = shape + 1 < count ? stops[shape + 1] : INFINITY;
    below = own > 0 ? fmax(below, 0) : below;
    above = own < 0 ? fmin(above, 0) : above;
    const double toward =
        percent < own ? (isinf(below) ? above : below) : (isinf(above) ? below : above);
    if (isinf(toward) || toward == own) {
        return percent == own || isinf(toward) ? 1.0F : 0.0F;
    }
    const double weight = (percent - toward) / (own - toward);
    const bool is_outermost = toward == fmin(stops[0], 0) || toward == fmax(stops[count - 1], 0);
    return (float)(weight > 0 || is_outermost ? weight : 0);
}

static mt_status add_slider(fbx_mesh *mesh, const fbx_object *owner, const char *property,
                            double percent) {
    const fbx_slider slider = {.property = property,
                               .first_morph = (uint32_t)mt_count(mesh->shapes),
                               .percent = fabs(percent) <= 1e6 ? percent : 0};
    return mt_push(mesh->sliders, (struct fbx_mesh_slider){owner, slider});
}

static mt_status add_shape(fbx_reader *reader, fbx_mesh *mesh, fbx_shape shape, const char *name,
                           mt_scene_mesh *out) {
    MT_TRY(mt_fbx_spend(&reader->workers->decoder,
                        sizeof(mt_morph_target) + shape.record->extent + strlen(name)));
    const fbx_slider *slider = &mt_last(mesh->sliders).slider;
    const size_t own = mt_count(mesh->shapes) - slider->first_morph;
    MT_TRY(mt_push(mesh->shapes, shape));
    MT_TRY(mt_push(mesh->geometry->morph_targets, (mt_morph_target){0}));
    MT_TRY(mt_push(out->morphs,
                   (mt_morph){NULL, mt_fbx_shape_weight(slider->stops, own, slider->percent)}));
    return mt_text_copy(name, &mt_last(out->morphs).name);
}

static mt_status add_channel(fbx_reader *reader, fbx_mesh *mesh, const fbx_object *channel,
                             mt_scene_mesh *out) {
    /* Blender puts the value beside the properties, and a share for each vertex in FullWeights. */
    const fbx_properties own = {mt_fbx_property_list(channel->record), NULL};
    const double percent =
        mt_fbx_real(own, "DeformPercent", mt_fbx_child_number(channel->record, "DeformPercent", 0));
    const fbx_record *weights = mt_fbx_child(channel->record, "FullWeights");
    const bool per_vertex = reader->settings.blender_version > 0;
    MT_TRY(add_slider(mesh, channel, "DeformPercent", percent));
    double **stops = &mt_last(mesh->sliders).slider.stops;
    MT_TRY(mt_fbx_read_doubles(&reader->workers->decoder, per_vertex ? NULL : weights, stops));
    const size_t stated = mt_count(*stops);
    const fbx_object *shapes[MAX_IN_BETWEENS];
    size_t count = 0;
    FBX_FOR_PARTS(link, channel, FBX_SHAPE) {
        if (count == MAX_IN_BETWEENS) {
            return mt_fbx_fail_at(reader->workers, MT_E_TOO_LARGE, channel->record,
                                  "a blend shape has more than %d in-betweens", MAX_IN_BETWEENS);
        }
        MT_TRY(mt_resize(*stops, MT_MAX(stated, count + 1)));
        double stop = count < stated ? (*stops)[count] : 100;
        stop = fabs(stop) >= 1e-6 && fabs(stop) <= 1e6 ? stop : 100;
        size_t at = count++;
        for (; at > 0 && (*stops)[at - 1] > stop; at--) {
            (*stops)[at] = (*stops)[at - 1];
            shapes[at] = shapes[at - 1];
        }
        (*stops)[at] = stop;
        shapes[at] = link->from;
    }
    mt_truncate(*stops, count);
    for (size_t i = 0; i < count; i++) {
        MT_TRY(add_shape(reader, mesh, (fbx_shape){shapes[i]->record, per_vertex ? weights : NULL},
                         i + 1 == count && *channel->name ? channel->name : shapes[i]->name, out));
    }
    return MT_OK;
}

static mt_status add_inline_shape(fbx_reader *reader, fbx_mesh *mesh, const fbx_record *record,
                                  mt_scene_mesh *out) {
    const char *name = mt_fbx_string(record, 0);
    const fbx_properties own = {mt_fbx_property_list(mesh->object->record), NULL};
    MT_TRY(mt_fbx_spend(&reader->workers->decoder, mesh->object->record->extent));
    MT_TRY(add_slider(mesh, reader->tree.version < 7000 ? NULL : mesh->object, name,
                      mt_fbx_real(own, name, 0)));
    MT_TRY(mt_push(mt_last(mesh->sliders).slider.stops, 100));
    MT_TRY(mt_fbx_decode_name(reader, record, name, &name));
    return add_shape(reader, mesh, (fbx_shape){record, NULL}, name, out);
}

mt_status mt_fbx_plan_shapes(fbx_reader *reader, fbx_mesh *mesh, mt_scene_mesh *out) {
    FBX_FOR_CHILDREN(record, mesh->object->record) {
        MT_TRY(mt_fbx_is(record, "Shape") ? add_inline_shape(reader, mesh, record, out) : MT_OK);
    }
    FBX_FOR_PARTS(deformer, mesh->object, FBX_BLEND_SHAPE) {
        MT_TRY(mt_fbx_visit(reader, deformer->from));
        FBX_FOR_PARTS(channel, deformer->from, FBX_BLEND_CHANNEL) {
            MT_TRY(mt_fbx_visit(reader, channel->from));
            MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof *mesh->sliders));
            MT_TRY(add_channel(reader, mesh, channel->from, out));
        }
    }
    return MT_OK;
}

mt_status mt_fbx_add_sliders(fbx_reader *reader, const fbx_mesh *mesh, const fbx_object *model,
                             uint32_t first_morph) {
    if (mesh->sliders && !reader->first_sliders) {
        MT_TRY(mt_resize_to_none(&reader->first_sliders, mt_count(reader->graph.objects)));
    }
    for (size_t i = 0; i < mt_count(mesh->sliders); i++) {
        const fbx_slider *slider = &mesh->sliders[i].slider;
        const fbx_object *owner = mesh->sliders[i].owner ? mesh->sliders[i].owner : model;
        uint32_t *first = &reader->first_sliders[owner - reader->graph.objects];
        MT_TRY(mt_fbx_spend(&reader->workers->decoder,
                            sizeof *slider * (1 + mt_count(slider->stops))));
        MT_TRY(mt_push(reader->sliders,
                       (fbx_slider){slider->property, *first, first_morph + slider->first_morph,
                                    NULL, slider->percent}));
        *first = (uint32_t)mt_count(reader->sliders) - 1;
        MT_TRY(mt_append_all(mt_last(reader->sliders).stops, slider->stops));
    }
    return MT_OK;
}
