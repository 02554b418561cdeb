#include "formats/usd/read/placement.h"

#include "base/math/trig.h"
#include "base/text/text.h"

static const double zero[3] = {0, 0, 0}, one[3] = {1, 1, 1}, unturned[4] = {0, 0, 0, 1};

/* `name` is such as "xformOp:rotateXYZ:tilt". */
static bool read_kind(const char *name, usd_operation *operation) {
    static const char *const stems[] = {"xformOp:translate", "xformOp:orient", "xformOp:scale",
                                        "xformOp:rotate", "xformOp:transform"};
    for (usd_operation_kind kind = 0; kind < MT_LENGTH(stems); kind++) {
        if (mt_starts_with(name, stems[kind])) {
            const char *axes = name + strlen(stems[kind]);
            const size_t count = strspn(axes, "XYZ");
            operation->kind = kind;
            memcpy(operation->axes, axes, MT_MIN(count, 3));
            return kind == USD_ROTATE ? count == 1 || count == 3 : count <= 1;
        }
    }
    return false;
}

mt_status mt_usd_read_operations(usd_reader *reader, const usd_prim *prim, usd_placement *placement,
                                 bool *resets) {
    static const char invert[] = "!invert!";
    const usd_value *order = mt_usd_uniform(reader, prim, "xformOpOrder");
    usd_operation *operations;
    MT_TRY(mt_usd_new(reader->store, operations, mt_usd_name_count(order)));
    *placement = (usd_placement){.operations = operations, .prim = prim};
    *resets = false;
    for (size_t i = 0; i < mt_usd_name_count(order); i++) {
        const char *name = order->names[i];
        usd_operation operation = {.is_inverse = mt_starts_with(name, invert)};
        name += operation.is_inverse ? strlen(invert) : 0;
        if (strcmp(name, "!resetXformStack!") == 0) {
            *resets = true;
            placement->count = 0;
        } else if (read_kind(name, &operation)) {
            operation.attribute = mt_usd_attribute(&reader->stage, prim, name);
            operations[placement->count++] = operation;
            MT_TRY(operation.attribute.is_spline ? mt_usd_skip(reader->store, "splines") : MT_OK);
        } else {
            MT_TRY(mt_usd_skip(reader->store, "the transform '%s'", name));
        }
    }
    return MT_OK;
}

mt_status mt_usd_read_arrays(usd_reader *reader, const usd_prim *prim, const char *const names[3],
                             usd_placement *placement) {
    usd_operation *operations;
    MT_TRY(mt_usd_new(reader->store, operations, 3));
    for (usd_operation_kind kind = USD_TRANSLATE; kind <= USD_SCALE; kind++) {
        operations[kind] = (usd_operation){.kind = kind, .is_array = true};
        operations[kind].attribute = mt_usd_attribute(&reader->stage, prim, names[kind]);
    }
    *placement = (usd_placement){.operations = operations, .count = 3, .prim = prim};
    return MT_OK;
}

bool mt_usd_is_plain(const usd_placement *placement) {
    for (size_t i = 0; i < placement->count; i++) {
        const usd_operation *operation = &placement->operations[i];
        if (operation->kind > USD_SCALE || operation->is_inverse ||
            (i > 0 && operation->kind <= operation[-1].kind)) {
            return false;
        }
    }
    return true;
}

static mt_daffine matrix_of(usd_blend blend, size_t item, double metres) {
    double m[16];
    return mt_usd_blend_numbers(blend, item, 16, m) ? mt_daffine_of_columns(m, metres)
                                                    : MT_DAFFINE_IDENTITY;
}

mt_daffine mt_usd_matrix(const usd_reader *reader, const usd_value *value, size_t item) {
    return matrix_of((usd_blend){value, value, 0}, item, reader->metres);
}

/* Leaves the numbers that the operation does not set. */
static void get_vector(const usd_operation *operation, usd_blend blend, size_t item,
                       double xyz[3]) {
    const bool is_single = strlen(operation->axes) == 1;
    mt_usd_blend_numbers(blend, item, is_single ? 1 : 3,
                         is_single ? &xyz[operation->axes[0] - 'X'] : xyz);
}

/* The first axis that is named turns first. */
static mt_daffine euler_matrix(const char *axes, const double degrees[3]) {
    mt_daffine result = MT_DAFFINE_IDENTITY;
    for (; *axes; axes++) {
        const mt_sin_cos angle = mt_sin_cos_degrees(degrees[*axes - 'X']);
        const double s = angle.sin, c = angle.cos;
        const mt_daffine turns[] = {{.x = {1, 0, 0}, {0, c, s}, {0, -s, c}},
                                    {.x = {c, 0, -s}, {0, 1, 0}, {s, 0, c}},
                                    {.x = {c, s, 0}, {-s, c, 0}, {0, 0, 1}}};
        result = mt_daffine_product(&turns[*axes - 'X'], &result);
    }
    return result;
}

typedef struct parts {
    double translation[3], rotation[4], scale[3];
} parts;

#define UNMOVED ((parts){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

static void set_part(const usd_reader *reader, const usd_operation *operation, usd_blend blend,
                     size_t item, parts *result) {
    if (operation->kind == USD_ORIENT) {
        mt_usd_blend_rotation(blend, item, !operation->is_array, result->rotation);
    } else if (operation->kind == USD_SCALE) {
        get_vector(operation, blend, item, result->scale);
    } else {
        get_vector(operation, blend, item, result->translation);
        for (int i = 0; i < 3; i++) {
            result->translation[i] *= reader->metres;
        }
    }
}

static mt_daffine operation_matrix(const usd_reader *reader, const usd_operation *operation,
                                   size_t item, usd_moment moment) {
    const usd_blend blend = mt_usd_blend_at(&operation->attribute, moment);
    mt_daffine matrix, inverse;
    if (operation->kind == USD_MATRIX) {
        matrix = matrix_of(blend, item, reader->metres);
    } else if (operation->kind == USD_ROTATE) {
        double degrees[3] = {0};
        get_vector(operation, blend, item, degrees);
        const bool is_finite = isfinite(degrees[0] + degrees[1] + degrees[2]);
        matrix = is_finite ? euler_matrix(operation->axes, degrees)
                           : mt_daffine_of_parts(degrees, unturned, one);
    } else {
        parts own = UNMOVED;
        set_part(reader, operation, blend, item, &own);
        matrix = mt_daffine_of_parts(own.translation, own.rotation, own.scale);
    }
    return operation->is_inverse && mt_daffine_invert(&matrix, &inverse) ? inverse : matrix;
}

/* A quarter turn about -X takes (x, y, z) to (x, z, -y). */
static parts stand_up(parts lying) {
    const double *t = lying.translation, *q = lying.rotation, *s = lying.scale;
    return (parts){{t[0], t[2], -t[1]},
                   {q[0] - q[3], q[1] + q[2], q[2] - q[1], q[3] + q[0]},
                   {s[0], s[1], s[2]}};
}

mt_status mt_usd_pose(usd_reader *reader, const usd_placement *placement, usd_moment moment,
                      mt_scene_node *posed) {
    const bool stands_up = reader->z_up && posed->parent == MT_NONE;
    MT_TRY(mt_usd_spend(reader->store, placement->count, 8));
    if (mt_usd_is_plain(placement)) {
        parts all = UNMOVED;
        for (size_t i = 0; i < placement->count; i++) {
            const usd_operation *operation = &placement->operations[i];
            set_part(reader, operation, mt_usd_blend_at(&operation->attribute, moment),
                     placement->item, &all);
        }
        all = stands_up ? stand_up(all) : all;
        mt_scene_node_set_parts(posed, all.translation, all.rotation, all.scale);
    } else {
        mt_daffine matrix = euler_matrix("X", stands_up ? (double[]){-90, 0, 0} : zero);
        for (size_t i = 0; i < placement->count; i++) {
            const mt_daffine inner =
                operation_matrix(reader, &placement->operations[i], placement->item, moment);
            matrix = mt_daffine_product(&matrix, &inner);
        }
        mt_scene_node_set_matrix(posed, &matrix);
    }
    if (mt_daffine_fits_floats(&posed->local) && mt_floats_are_finite(posed->rest.scale, 3)) {
        return MT_OK;
    }
    return mt_usd_fail_in(reader, placement->prim, MT_E_BAD_NUMBER, "%s",
                          "a transform is not finite, or is too large for a float");
}

mt_status mt_usd_place(usd_reader *reader, const usd_placement *placement) {
    MT_TRY(mt_usd_pose(reader, placement, reader->rest, &reader->scene->nodes[placement->node]));
    for (size_t i = 0; i < placement->count; i++) {
        if (placement->operations[i].attribute.samples) {
            return mt_push(reader->moving_nodes, *placement);
        }
    }
    return MT_OK;
}
