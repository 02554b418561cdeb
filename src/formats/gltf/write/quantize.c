/* Chooses the grids of positions, and the integers of KHR_mesh_quantization and the core format. */
#include "formats/gltf/write/quantize.h"

#include "formats/gltf/meshopt/encode.h"
#include "mesh/bounds.h"
#include "scene/mesh_use.h"

#include <meshtool/buffers.h>

enum { POSITION_BITS = 14, TEXCOORD_BITS = 12, DIRECTION_BITS = 8, ROTATION_BITS = 12 };

/* What an 8-bit octahedral direction may be off by, in any component, once it is decoded. */
#define OCTAHEDRAL_ERROR 0.025

double mt_gltf_error_limit(const mt_gltf_writer *writer, mt_attribute attribute) {
    double limit = INFINITY;
    for (size_t i = 0; i < writer->options->limit_count; i++) {
        const mt_error_limit *given = &writer->options->limits[i];
        limit = given->attribute == attribute ? fmin(limit, given->max_error) : limit;
    }
    return limit;
}

bool mt_gltf_quantizes_motion(const mt_gltf_writer *writer) {
    return writer->options->quantize && isinf(mt_gltf_error_limit(writer, MT_POSITION));
}

/* `size` is the model's as it is shown, and `scale` takes the bounds to that space. */
static mt_gltf_grid grid_over(const mt_gltf_writer *writer, const mt_bounds *bounds, double size,
                              double scale) {
    /* A point may be off by half a step on all three axes, and the floats around it round too. */
    const double rounding = 4 * FLT_EPSILON * mt_bounds_reach(*bounds);
    const double allowed = mt_gltf_error_limit(writer, MT_POSITION) / scale - rounding;
    const double usual = size / scale / ((1 << POSITION_BITS) - 1);
    const float step = (float)fmin(usual, 2 * allowed / sqrt(3));
    if (!isnormal(step) || step < 0 || !(mt_bounds_longest_side(*bounds) / step < UINT16_MAX - 1)) {
        return (mt_gltf_grid){0};
    }
    const mt_dvec3 origin = {bounds->min[0], bounds->min[1], bounds->min[2]};
    return (mt_gltf_grid){mt_dvec3_narrowed(origin), step};
}

/* Steps are alike in the scene's space. Skins undo the grid, so all skinned meshes share one. */
static void lay_grids(mt_gltf_writer *writer, const double *scales, mt_bounds *bounds) {
    mt_bounds shown = MT_EMPTY_BOUNDS;
    mt_bounds skinned = MT_EMPTY_BOUNDS;
    double skinned_scale = 0;
    for (size_t i = 0; i < mt_count(bounds); i++) {
        const mt_model *geometry = writer->scene->meshes[i].geometry;
        bounds[i] = mt_model_bounds(geometry);
        mt_bounds scaled;
        for (int axis = 0; axis < 3; axis++) {
            scaled.min[axis] = bounds[i].min[axis] * scales[i];
            scaled.max[axis] = bounds[i].max[axis] * scales[i];
        }
        if (mt_face_count(geometry) > 0) {
            mt_bounds_merge(&shown, &scaled);
        }
        if (writer->plans[i].skinned) {
            mt_bounds_merge(&skinned, &bounds[i]);
            skinned_scale = fmax(skinned_scale, scales[i]);
        }
    }
    for (size_t i = 0; i < mt_count(bounds); i++) {
        mt_gltf_mesh_plan *plan = &writer->plans[i];
        *(writer->draco ? &plan->draco_grid : &plan->grid) =
            plan->skinned
                ? grid_over(writer, &skinned, mt_bounds_longest_side(shown), skinned_scale)
                : grid_over(writer, &bounds[i], mt_bounds_longest_side(shown), scales[i]);
    }
}

/* A grid moves the mesh to a scaled node of its own. A volume's thickness would scale with it, and
 * an extension such as VRM would look for the mesh on the old node. */
mt_status mt_gltf_choose_grids(mt_gltf_writer *writer) {
    static const char volume[] = "KHR_materials_volume";
    const bool must_stay = mt_gltf_has_foreign_extensions(writer) ||
                           mt_names_find(&writer->extensions, volume, strlen(volume)) != MT_NONE;
    if (!writer->options->quantize || (must_stay && !writer->draco)) {
        return MT_OK;
    }
    double *scales = NULL;
    mt_bounds *bounds = NULL;
    mt_status status = mt_scene_mesh_scales(writer->scene, &scales);
    if (status == MT_OK) {
        status = mt_resize(bounds, mt_count(scales));
    }
    if (status == MT_OK) {
        lay_grids(writer, scales, bounds);
    }
    mt_release(scales);
    mt_release(bounds);
    return status;
}

/* Points the elements at zeroed room for components of this type, and gives their old floats. */
static mt_status make_room(mt_gltf_writer *writer, mt_gltf_component component,
                           mt_gltf_elements *elements, const float **floats) {
    *floats = elements->data;
    elements->component = component;
    mt_truncate(writer->quantized, 0);
    MT_TRY(mt_resize_zeroed(writer->quantized,
                            mt_gltf_stored_count(elements) * mt_gltf_stride(elements)));
    elements->data = writer->quantized;
    return MT_OK;
}

static mt_status snap_to_grid(mt_gltf_writer *writer, const mt_gltf_grid *grid,
                              mt_gltf_elements *elements) {
    const float *floats;
    MT_TRY(make_room(writer, MT_GLTF_UINT16, elements, &floats));
    uint16_t *out = (uint16_t *)writer->quantized;
    const double origin[] = {grid->origin.x, grid->origin.y, grid->origin.z};
    for (size_t i = 0; i < elements->count; i++) {
        for (size_t c = 0; c < 3; c++) {
            const double steps = (floats[3 * i + c] - origin[c]) / grid->step;
            out[4 * i + c] = (uint16_t)lrint(MT_MIN(steps, UINT16_MAX));
        }
    }
    return mt_gltf_use_extension(writer, "KHR_mesh_quantization", true);
}

static mt_status normalize(mt_gltf_writer *writer, mt_gltf_component component,
                           mt_gltf_elements *elements) {
    const float *floats;
    MT_TRY(make_room(writer, component, elements, &floats));
    elements->normalized = true;
    const size_t size = mt_gltf_component_size(component);
    const size_t stride = mt_gltf_stride(elements);
    const bool is_signed = component == MT_GLTF_INT8 || component == MT_GLTF_INT16;
    const double one = (1 << (8 * size - is_signed)) - 1;
    for (size_t i = 0; i < elements->count; i++) {
        for (size_t c = 0; c < elements->width; c++) {
            const int32_t number = (int32_t)rint(*floats++ * one);
            memcpy(writer->quantized + i * stride + c * size, &number, size);
        }
    }
    return MT_OK;
}

/* Takes the smaller of the two types that is fine enough, if either is. */
static mt_status normalize_within(mt_gltf_writer *writer, double limit, bool is_signed,
                                  mt_gltf_elements *elements) {
    if (limit >= (is_signed ? 0.5 / INT8_MAX : 0.5 / UINT8_MAX) + FLT_EPSILON) {
        return normalize(writer, is_signed ? MT_GLTF_INT8 : MT_GLTF_UINT8, elements);
    }
    if (limit >= (is_signed ? 0.5 / INT16_MAX : 0.5 / UINT16_MAX) + FLT_EPSILON) {
        return normalize(writer, is_signed ? MT_GLTF_INT16 : MT_GLTF_UINT16, elements);
    }
    return MT_OK;
}

static mt_status quantize_directions(mt_gltf_writer *writer, double limit,
                                     mt_gltf_elements *elements) {
    MT_TRY(mt_gltf_use_extension(writer, "KHR_mesh_quantization", true));
    if (!writer->meshopt || limit < OCTAHEDRAL_ERROR) {
        return normalize_within(writer, limit, true, elements);
    }
    const float *floats;
    MT_TRY(make_room(writer, MT_GLTF_INT8, elements, &floats));
    elements->normalized = true;
    elements->filter = MT_GLTF_OCTAHEDRAL;
    int8_t *out = (int8_t *)writer->quantized;
    for (size_t i = 0; i < elements->count; i++, floats += elements->width) {
        mt_meshopt_encode_octahedral(floats, elements->width == 4 ? floats[3] : 0, out + 4 * i);
    }
    return MT_OK;
}

void mt_gltf_find_range(const mt_gltf_elements *elements, float *low, float *high) {
    const float *floats = elements->data;
    float least = 0, most = 0;
    for (size_t i = 0; i < mt_gltf_stored_count(elements) * elements->width; i++) {
        least = MT_MIN(least, floats[i]);
        most = MT_MAX(most, floats[i]);
    }
    *low = least;
    *high = most;
}

/* Rounds to multiples of the largest power of two up to `step`, where meshopt gains by that. */
static mt_status round_floats(mt_gltf_writer *writer, double step, mt_gltf_elements *elements) {
    enum { MANTISSA_BITS = 23, MAX_EXPONENT = 100 };
    const size_t count = mt_gltf_stored_count(elements) * elements->width;
    if (!writer->meshopt || !isnormal(step) || !mt_floats_are_finite(elements->data, count)) {
        return MT_OK;
    }
    const int exponent = ilogb(step);
    float low, high;
    mt_gltf_find_range(elements, &low, &high);
    if (abs(exponent) > MAX_EXPONENT ||
        ldexp(fmaxf(-low, high), -exponent) >= (1 << MANTISSA_BITS) - 1) {
        return MT_OK;
    }
    /* The elements may be in the scratch array already, which then has the room. */
    const float *floats = elements->data;
    MT_TRY(mt_resize(writer->quantized, count * sizeof(float)));
    float *out = (float *)writer->quantized;
    const float unit = ldexpf(1, exponent);
    for (size_t i = 0; i < count; i++) {
        out[i] = (float)lrintf(floats[i] / unit) * unit;
    }
    elements->data = out;
    elements->filter = MT_GLTF_EXPONENTIAL;
    elements->exponent = exponent;
    return MT_OK;
}

/* Texcoords that all lie near zero are likely to be scaled up by their texture's transform. */
static mt_status quantize_texcoords(mt_gltf_writer *writer, double limit,
                                    mt_gltf_elements *elements) {
    float low, high;
    mt_gltf_find_range(elements, &low, &high);
    const double reach = fmaxf(-low, high);
    const double range = reach > 0 && reach < 0.125 ? reach : 1;
    const double step = fmin(ldexp(range, -TEXCOORD_BITS), 2 * limit);
    if (writer->meshopt) {
        return round_floats(writer, step, elements);
    }
    const bool fits = low >= 0 && high <= 1 && step >= 1.0 / UINT16_MAX + 2 * FLT_EPSILON;
    return fits ? normalize(writer, MT_GLTF_UINT16, elements) : MT_OK;
}

mt_status mt_gltf_quantize_attribute(mt_gltf_writer *writer, mt_attribute meaning,
                                     const mt_gltf_grid *grid, mt_gltf_elements *elements) {
    if (!writer->options->quantize) {
        return MT_OK;
    }
    const double limit = mt_gltf_error_limit(writer, meaning);
    switch (meaning) {
    case MT_POSITION:
        return grid->step > 0 ? snap_to_grid(writer, grid, elements) : MT_OK;
    case MT_NORMAL:
    case MT_TANGENT:
        return quantize_directions(writer, limit, elements);
    case MT_TEXCOORD:
    case MT_TEXCOORD1:
        return quantize_texcoords(writer, limit, elements);
    case MT_COLOR:
        return normalize_within(writer, limit, false, elements);
    default:
        return MT_OK;
    }
}

mt_status mt_gltf_quantize_deltas(mt_gltf_writer *writer, mt_attribute meaning,
                                  const mt_gltf_grid *grid, mt_gltf_elements *elements) {
    const bool may_round = writer->options->quantize && isinf(mt_gltf_error_limit(writer, meaning));
    if (meaning != MT_POSITION) {
        const int bits = meaning == MT_TEXCOORD ? TEXCOORD_BITS : DIRECTION_BITS - 1;
        return may_round ? round_floats(writer, ldexp(1, -bits), elements) : MT_OK;
    }
    if (grid->step == 0) {
        return MT_OK;
    }
    const float *floats;
    MT_TRY(make_room(writer, MT_GLTF_FLOAT, elements, &floats));
    float *out = (float *)writer->quantized;
    for (size_t i = 0; i < mt_gltf_stored_count(elements) * elements->width; i++) {
        out[i] = (float)(floats[i] / grid->step);
    }
    return may_round ? round_floats(writer, 1, elements) : MT_OK;
}

static mt_status quantize_rotations(mt_gltf_writer *writer, mt_gltf_elements *elements) {
    if (!writer->meshopt) {
        return normalize(writer, MT_GLTF_INT16, elements);
    }
    const float *floats;
    MT_TRY(make_room(writer, MT_GLTF_INT16, elements, &floats));
    elements->normalized = true;
    elements->filter = MT_GLTF_QUATERNION;
    int16_t *out = (int16_t *)writer->quantized;
    for (size_t i = 0; i < elements->count; i++) {
        mt_meshopt_encode_quaternion(floats + 4 * i, ROTATION_BITS, out + 4 * i);
    }
    return MT_OK;
}

/* For translations and scales it is a share of the track's reach. */
float mt_gltf_key_tolerance(const mt_gltf_writer *writer, const mt_track *track) {
    if (!mt_gltf_quantizes_motion(writer)) {
        return 0;
    }
    if (track->channel == MT_CHANNEL_ROTATION || track->channel == MT_CHANNEL_MORPH) {
        return track->channel == MT_CHANNEL_ROTATION ? 0x1p-14F : 0x1p-10F;
    }
    float reach = 0;
    for (size_t i = 0; i < mt_count(track->values); i++) {
        reach = MT_MAX(reach, fabsf(track->values[i]));
    }
    return reach * 0x1p-15F;
}

/* A spline's tangents are neither unit length nor of its values' size, so they stay as they are. */
mt_status mt_gltf_quantize_keys(mt_gltf_writer *writer, const mt_track *track,
                                mt_gltf_elements *elements) {
    const size_t width = mt_channel_floats(track->channel);
    *elements = (mt_gltf_elements){track->values, mt_count(track->values) / width, width,
                                   .component = MT_GLTF_FLOAT};
    if (!mt_gltf_quantizes_motion(writer) || track->interpolation == MT_CUBIC_SPLINE) {
        return MT_OK;
    }
    return track->channel == MT_CHANNEL_ROTATION
               ? quantize_rotations(writer, elements)
               : round_floats(writer, 2 * mt_gltf_key_tolerance(writer, track), elements);
}
