/* Following connections and takes to their curves. */
#include "formats/fbx/animation/stacks.h"

#include "base/sort.h"
#include "base/text/text.h"

#define NO_CURVES ((fbx_curve_set){.fallbacks = {NAN, NAN, NAN}})

static mt_status add_binding(fbx_reader *reader, fbx_stacks *found, fbx_binding binding) {
    MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof binding));
    binding.stack = (uint32_t)mt_count(found->stacks) - 1;
    binding.layer = (uint32_t)mt_count(found->layers) - 1;
    binding.number = (uint32_t)mt_count(found->bindings);
    return mt_push(found->bindings, binding);
}

/* Binds curves to an object's property, in the last layer of the last stack. */
static mt_status bind(fbx_reader *reader, fbx_stacks *found, const fbx_object *object,
                      const char *property, const fbx_curve_set *set) {
    const fbx_part part = mt_fbx_part_named(property);
    if (object->kind == FBX_MODEL && part < FBX_ANIMATED_PARTS) {
        return add_binding(reader, found,
                           (fbx_binding){.target = object->made, .part = part, .set = *set});
    }
    const size_t old_count = mt_count(found->bindings);
    uint32_t slider =
        reader->first_sliders ? reader->first_sliders[object - reader->graph.objects] : MT_NONE;
    for (; slider != MT_NONE; slider = reader->sliders[slider].next) {
        MT_TRY(mt_fbx_spend(&reader->workers->decoder, 1));
        if (strcmp(reader->sliders[slider].property, property) == 0) {
            MT_TRY(add_binding(
                reader, found,
                (fbx_binding){.kind = FBX_TARGET_SLIDER, .target = slider, .set = *set}));
        }
    }
    const bool has_curves = set->curves[0] || set->curves[1] || set->curves[2];
    return mt_count(found->bindings) == old_count && has_curves
               ? add_binding(reader, found, (fbx_binding){.kind = FBX_TARGET_OTHER, .set = *set})
               : MT_OK;
}

/* Components are named "d|X" or "X". A property with one number has its own name there. */
static size_t axis_of(const char *name) {
    name += mt_starts_with(name, "d|") ? 2 : 0;
    return (name[0] == 'Y' || name[0] == 'Z') && !name[1] ? (size_t)(name[0] - 'X') : 0;
}

static mt_status read_curve_set(fbx_reader *reader, const fbx_object *node, fbx_curve_set *set) {
    *set = NO_CURVES;
    MT_TRY(mt_fbx_visit(reader, node));
    const fbx_record *properties = mt_fbx_property_list(node->record);
    FBX_FOR_CHILDREN(property, properties) {
        const double value = mt_fbx_component(property, 0, NAN);
        if (!isnan(value)) {
            set->fallbacks[axis_of(mt_fbx_string(property, 0))] = value;
        }
    }
    FBX_FOR_PARTS(link, node, FBX_CURVE) {
        set->curves[axis_of(link->property)] = link->from->record;
    }
    return MT_OK;
}

static fbx_layer layer_of(const fbx_graph *graph, const fbx_object *object, bool is_first) {
    enum { ADDITIVE, OVERRIDE, OVERRIDE_PASSTHROUGH };
    const fbx_properties properties = mt_fbx_properties(graph, object);
    const double mode = is_first ? OVERRIDE : mt_fbx_real(properties, "BlendMode", ADDITIVE);
    return (fbx_layer){
        .blending = {.mode = mode == ADDITIVE               ? FBX_LAYER_ADDS
                             : mode == OVERRIDE_PASSTHROUGH ? FBX_LAYER_MIXES
                                                            : FBX_LAYER_REPLACES,
                     .composes_rotation =
                         mt_fbx_real(properties, "RotationAccumulationMode", 0) == 0,
                     .multiplies_scale = mt_fbx_real(properties, "ScaleAccumulationMode", 0) == 0},
        .percent = mt_fbx_real(properties, "Weight", 100)};
}

static mt_status read_layer(fbx_reader *reader, fbx_stacks *found, const fbx_object *layer) {
    FBX_FOR_PARTS(part, layer, FBX_CURVE_NODE) {
        fbx_curve_set set;
        MT_TRY(read_curve_set(reader, part->from, &set));
        if (strcmp(part->property, "Weight") == 0) {
            mt_last(found->layers).percent_curve = set.curves[0];
            continue;
        }
        for (const fbx_link *link = part->from->first_out; link; link = link->next_out) {
            MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof *link));
            if (*link->property && link->to->kind != FBX_LAYER) {
                MT_TRY(bind(reader, found, link->to, link->property, &set));
            }
        }
    }
    return MT_OK;
}

static void read_take_times(const fbx_record *take, fbx_stack *stack) {
    const fbx_record *times = mt_fbx_child(take, "LocalTime");
    times = times ? times : mt_fbx_child(take, "ReferenceTime");
    stack->start = mt_fbx_number(times, 0, 0);
    stack->stop = mt_fbx_number(times, 1, 0);
}

/* Newer files still list takes, which hold the times of a stack that does not state them. */
static mt_status read_stack_times(fbx_reader *reader, const fbx_object *object, fbx_stack *stack) {
    const fbx_properties properties = mt_fbx_properties(&reader->graph, object);
    const bool is_local =
        mt_fbx_property(properties, "LocalStart") || mt_fbx_property(properties, "LocalStop");
    stack->start = mt_fbx_real(properties, is_local ? "LocalStart" : "ReferenceStart", 0);
    stack->stop = mt_fbx_real(properties, is_local ? "LocalStop" : "ReferenceStop", 0);
    if (mt_fbx_first_child(properties.own)) {
        return MT_OK;
    }
    const fbx_record *takes = mt_fbx_child(reader->tree.records, "Takes");
    FBX_FOR_CHILDREN(take, takes) {
        MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof *take));
        if (mt_fbx_is(take, "Take") && strcmp(mt_fbx_string(take, 0), object->name) == 0) {
            read_take_times(take, stack);
        }
    }
    return MT_OK;
}

static mt_status read_stack(fbx_reader *reader, fbx_stacks *found, const fbx_object *object) {
    MT_TRY(mt_fbx_visit(reader, object));
    MT_TRY(mt_push(found->stacks, (fbx_stack){object->record, object->name, 0, 0}));
    MT_TRY(read_stack_times(reader, object, &mt_last(found->stacks)));
    const size_t first_layer = mt_count(found->layers);
    FBX_FOR_PARTS(link, object, FBX_LAYER) {
        MT_TRY(mt_fbx_visit(reader, link->from));
        const bool is_first = mt_count(found->layers) == first_layer;
        MT_TRY(mt_push(found->layers, layer_of(&reader->graph, link->from, is_first)));
        MT_TRY(read_layer(reader, found, link->from));
    }
    return MT_OK;
}

static bool take_curve(const fbx_record *channel, size_t axis, fbx_curve_set *set) {
    const fbx_record *fallback = mt_fbx_child(channel, "Default");
    const bool has_keys = mt_fbx_child(channel, "Key") != NULL;
    if (fallback || has_keys) {
        set->curves[axis] = has_keys ? channel : NULL;
        set->fallbacks[axis] = mt_fbx_number(fallback, 0, NAN);
    }
    return fallback || has_keys;
}

/* A channel is a curve, or holds a channel for each axis. */
static mt_status read_channel(fbx_reader *reader, fbx_stacks *found, const fbx_object *object,
                              const fbx_record *channel, const char *property) {
    fbx_curve_set set = NO_CURVES;
    bool any = take_curve(channel, 0, &set);
    FBX_FOR_CHILDREN(part, channel) {
        any |= take_curve(part, axis_of(mt_fbx_string(part, 0)), &set);
    }
    return any ? bind(reader, found, object, property, &set) : MT_OK;
}

static mt_status read_take_object(fbx_reader *reader, fbx_stacks *found, const fbx_object *object,
                                  const fbx_record *record) {
    FBX_FOR_CHILDREN(channel, record) {
        const char *name = mt_fbx_string(channel, 0);
        if (strcmp(name, "Transform") != 0) {
            MT_TRY(read_channel(reader, found, object, channel, name));
            continue;
        }
        FBX_FOR_CHILDREN(part, channel) {
            const char letter = *mt_fbx_string(part, 0);
            MT_TRY(read_channel(reader, found, object, part,
                                letter == 'T'   ? "Lcl Translation"
                                : letter == 'R' ? "Lcl Rotation"
                                : letter == 'S' ? "Lcl Scaling"
                                                : ""));
        }
    }
    return MT_OK;
}

static mt_status read_take(fbx_reader *reader, fbx_stacks *found, const fbx_record *take) {
    fbx_stack stack = {.record = take};
    read_take_times(take, &stack);
    MT_TRY(mt_fbx_decode_name(reader, take, mt_fbx_string(take, 0), &stack.name));
    MT_TRY(mt_push(found->stacks, stack));
    MT_TRY(mt_push(found->layers, (fbx_layer){.blending.mode = FBX_LAYER_REPLACES}));
    FBX_FOR_CHILDREN(record, take) {
        const fbx_object *object = mt_fbx_find(&reader->graph, record, 0);
        MT_TRY(object ? read_take_object(reader, found, object, record) : MT_OK);
    }
    return MT_OK;
}

static int compare_bindings(const void *first, const void *second) {
    const fbx_binding *a = first, *b = second;
    const uint32_t keys[][2] = {
        {a->stack, b->stack}, {a->kind, b->kind}, {a->target, b->target}, {a->number, b->number}};
    for (size_t i = 0; i < MT_LENGTH(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

mt_status mt_fbx_find_stacks(fbx_reader *reader, fbx_stacks *found) {
    for (size_t i = 0; i < mt_count(reader->graph.objects); i++) {
        const fbx_object *object = &reader->graph.objects[i];
        MT_TRY(object->kind == FBX_STACK ? read_stack(reader, found, object) : MT_OK);
    }
    const fbx_record *takes =
        reader->tree.version < 7000 ? mt_fbx_child(reader->tree.records, "Takes") : NULL;
    FBX_FOR_CHILDREN(take, takes) {
        MT_TRY(mt_fbx_is(take, "Take") ? read_take(reader, found, take) : MT_OK);
    }
    mt_sort(found->bindings, compare_bindings);
    return MT_OK;
}

void mt_fbx_stacks_free(fbx_stacks *found) {
    mt_release(found->stacks);
    mt_release(found->layers);
    mt_release(found->bindings);
}
