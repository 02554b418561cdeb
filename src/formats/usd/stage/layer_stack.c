#include "formats/usd/stage/layer_stack.h"

double mt_usd_time_rate(const usd_file *file) {
    const double frames = mt_usd_real(mt_usd_layer_field(file, USD_KEY_FRAME_RATE), 24);
    const double rate = mt_usd_real(mt_usd_layer_field(file, USD_KEY_TIME_RATE), frames);
    return rate > 0 ? rate : 24;
}

usd_time_map mt_usd_time_between(const usd_file *used, const usd_file *user, usd_time_map offset) {
    if (!isfinite(offset.offset) || !isnormal(offset.scale)) {
        offset = (usd_time_map){0, 1};
    }
    offset.scale *= mt_usd_time_rate(user) / mt_usd_time_rate(used);
    return offset;
}

/* A layer, and the chain of those that have it as a sublayer. */
typedef struct nested_layer {
    usd_stacked_layer layer;
    const struct nested_layer *outer;
} nested_layer;

static mt_status add_layers(usd_files *files, const nested_layer *nested,
                            usd_stacked_layer **layers) {
    usd_file *file = nested->layer.file;
    size_t depth = 0;
    for (const nested_layer *outer = nested->outer; outer; outer = outer->outer, depth++) {
        if (outer->layer.file == file) {
            return mt_usd_warn(files->store, MT_W_BROKEN_REFERENCE,
                               "'%s' is a sublayer of itself, and the cycle is cut",
                               file->bytes.name);
        }
    }
    if (depth > USD_MAX_ARC_DEPTH) {
        return mt_fail(files->store->context, MT_E_TOO_LARGE, mt_in_file(file->bytes.name),
                       "sublayers are nested more than %d deep", USD_MAX_ARC_DEPTH);
    }
    MT_TRY(mt_push(*layers, nested->layer));
    if (mt_usd_layer_field(file, USD_KEY_RELOCATES) ||
        mt_usd_layer_field(file, USD_KEY_LAYER_RELOCATES)) {
        MT_TRY(mt_usd_skip(files->store, "relocates"));
    }
    const usd_value *names = mt_usd_layer_field(file, USD_KEY_SUBLAYERS);
    const usd_value *offsets = mt_usd_layer_field(file, USD_KEY_SUBLAYER_OFFSETS);
    for (size_t i = 0; i < mt_usd_name_count(names); i++) {
        usd_time_map time = {0, 1};
        if (i < mt_usd_count(offsets, 2)) {
            time = (usd_time_map){mt_usd_number(offsets, 2 * i), mt_usd_number(offsets, 2 * i + 1)};
        }
        usd_file *sublayer;
        MT_TRY(mt_usd_spend(files->store, 1, sizeof *file));
        MT_TRY(mt_usd_open_layer(files, file, names->names[i], &sublayer));
        if (sublayer) {
            time =
                mt_usd_chain_times(nested->layer.time, mt_usd_time_between(sublayer, file, time));
            MT_TRY(add_layers(files, &(nested_layer){{sublayer, time}, nested}, layers));
        }
    }
    return MT_OK;
}

static mt_status make_stack(usd_files *files, usd_file *root, usd_stacked_layer **layers) {
    usd_layer_stack *stack;
    MT_TRY(add_layers(files, &(nested_layer){.layer = {root, {0, 1}}}, layers));
    MT_TRY(mt_usd_new(files->store, stack, 1));
    stack->count = mt_count(*layers);
    root->stack = stack;
    return mt_usd_keep(files->store, stack->layers, *layers);
}

mt_status mt_usd_layer_stack(usd_files *files, usd_file *root, const usd_layer_stack **stack) {
    usd_stacked_layer *layers = NULL;
    const mt_status status = root->stack ? MT_OK : make_stack(files, root, &layers);
    mt_release(layers);
    *stack = root->stack;
    return status;
}
