/* Writes each of the scene's meshes once. A flat model becomes a mesh for each of its objects. */
#include "formats/gltf/write/draco.h"
#include "formats/gltf/write/morphs.h"
#include "formats/gltf/write/quantize.h"
#include "scene/from_model.h"

typedef struct mesh_writer {
    mt_gltf_writer *writer;
    const mt_scene_mesh *source;
    mt_gltf_mesh_plan *plan;
    bool by_object;
    mt_gltf_parts parts;
    mt_gltf_morphs morphs;
    json_t *json; /* of the file's mesh at hand */
} mesh_writer;

static mt_status write_vertices(mt_gltf_primitive *primitive, uint32_t uv_sets, bool has_morphs) {
    const mt_gltf_writer *writer = primitive->writer;
    const bool merges = writer->options->quantize || writer->meshopt;
    primitive->holds_back = primitive->for_draco || merges;
    MT_TRY(mt_gltf_write_attributes(primitive, uv_sets));
    MT_TRY(primitive->plan->skinned ? mt_gltf_write_influences(primitive) : MT_OK);
    if (primitive->for_draco) {
        return mt_gltf_draco_write(primitive, has_morphs);
    }
    MT_TRY(merges ? mt_gltf_write_merged(primitive, has_morphs) : MT_OK);
    return mt_gltf_write_indices(primitive);
}

static mt_status write_primitive(mesh_writer *state, const mt_gltf_mesh *mesh, mt_gltf_part *part) {
    mt_gltf_writer *writer = state->writer;
    json_t *json = json_pack("{s{}}", "attributes");
    MT_TRY(mt_gltf_append(state->json, "primitives", json));
    if (part->object < mt_count(state->source->carried_by_object)) {
        MT_TRY(mt_gltf_set_carried(writer, json, state->source->carried_by_object[part->object]));
    }
    if (part->primitive != MT_TRIANGLES) {
        const mt_gltf_mode mode = part->primitive == MT_LINES ? MT_GLTF_LINES : MT_GLTF_POINTS;
        MT_TRY(mt_gltf_set(json, "mode", json_integer(mode)));
    }
    uint32_t uv_sets = 0;
    if (part->material != MT_NONE) {
        const mt_gltf_material_use *use = &writer->materials[part->material];
        MT_TRY(mt_gltf_set(json, "material", json_integer(use->index)));
        uv_sets = (uint32_t)use->uv_sets;
    }
    mt_gltf_primitive primitive = {
        writer, state->plan, &state->parts,
        part,   json,        .for_draco = writer->draco && part->primitive == MT_TRIANGLES};
    const mt_status status = write_vertices(&primitive, uv_sets, mesh->morphs != NULL);
    mt_gltf_primitive_free(&primitive);
    MT_TRY(status);
    return mt_gltf_write_targets(&primitive, &state->morphs, mesh->morphs);
}

/* Names go in the extras by custom. Extras that are not an object have no room for them. */
static mt_status describe_morphs(const mesh_writer *state, const mt_gltf_mesh *mesh) {
    const mt_morph *morphs = state->source->morphs;
    bool any_named = false;
    for (size_t i = 0; i < mt_count(mesh->morphs); i++) {
        const mt_morph *morph = &morphs[mesh->morphs[i]];
        MT_TRY(mt_gltf_append(state->json, "weights", mt_json_float(morph->rest_weight)));
        any_named |= morph->name != NULL;
    }
    if (any_named && !json_object_get(state->json, "extras")) {
        MT_TRY(mt_gltf_set(state->json, "extras", json_object()));
    }
    json_t *extras = json_object_get(state->json, "extras");
    if (!any_named || !json_is_object(extras)) {
        return MT_OK;
    }
    json_t *names = json_array();
    for (size_t i = 0; i < mt_count(mesh->morphs); i++) {
        const char *name = morphs[mesh->morphs[i]].name;
        mt_json_append(&names, mt_json_text(name ? name : ""));
    }
    return mt_gltf_set(extras, "targetNames", names);
}

static bool starts_mesh(const mesh_writer *state, size_t part) {
    const mt_gltf_part *parts = state->parts.list;
    return part == 0 || (state->by_object && parts[part].object != parts[part - 1].object);
}

/* Appends the file's meshes for this one, with their names and morphs. */
static mt_status list_meshes(mesh_writer *state) {
    mt_gltf_writer *writer = state->writer;
    const mt_gltf_part *parts = state->parts.list;
    state->plan->first = (uint32_t)mt_count(writer->meshes);
    for (size_t i = 0; i < mt_count(parts); i++) {
        if (starts_mesh(state, i)) {
            const bool is_object = state->by_object && parts[i].object != MT_NONE;
            const char *name = is_object ? state->parts.geometry->objects.list[parts[i].object]
                                         : state->source->name;
            MT_TRY(mt_push(writer->meshes, (mt_gltf_mesh){.name = name, .source = state->source}));
            for (uint32_t k = 0; !state->by_object && k < mt_count(state->morphs.targets); k++) {
                MT_TRY(mt_push(mt_last(writer->meshes).morphs, k));
            }
            state->plan->count++;
        }
    }
    return state->by_object
               ? mt_gltf_assign_morphs(&state->morphs, parts, writer->meshes + state->plan->first)
               : MT_OK;
}

static mt_status check_narrowing(const mesh_writer *state) {
    const mt_gltf_writer *writer = state->writer;
    const double limit = mt_gltf_error_limit(writer, MT_POSITION);
    const double error = state->parts.mesh->position_error;
    return error <= limit ? MT_OK
                          : mt_fail(writer->context, MT_E_TOO_IMPRECISE, mt_in_file(writer->path),
                                    "even as float32, a position is off by %.3g, past the limit "
                                    "of %.3g",
                                    error, limit);
}

static mt_status write_mesh(mesh_writer *state, size_t index) {
    mt_gltf_writer *writer = state->writer;
    MT_TRY(mt_gltf_find_parts(writer->scene, index, writer->context, &state->parts));
    MT_TRY(check_narrowing(state));
    MT_TRY(mt_gltf_index_morphs(state->parts.mesh, &state->morphs));
    MT_TRY(list_meshes(state));
    size_t part = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        const mt_gltf_mesh *mesh = &writer->meshes[state->plan->first + i];
        json_decref(state->json);
        state->json = mt_gltf_named(mesh->name);
        MT_TRY(mt_gltf_set_carried(writer, state->json, state->source->carried));
        MT_TRY(describe_morphs(state, mesh));
        do {
            MT_TRY(write_primitive(state, mesh, &state->parts.list[part++]));
        } while (part < mt_count(state->parts.list) && !starts_mesh(state, part));
        MT_TRY(mt_gltf_print(writer, MT_GLTF_MESHES, state->json));
    }
    return MT_OK;
}

mt_status mt_gltf_write_meshes(mt_gltf_writer *writer) {
    const mt_scene *scene = writer->scene;
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        if (mt_face_count(scene->meshes[i].geometry) == 0) {
            continue;
        }
        mesh_writer state = {.writer = writer,
                             .source = &scene->meshes[i],
                             .plan = &writer->plans[i],
                             .by_object = mt_scene_mesh_is_model(scene, i)};
        const mt_status status = write_mesh(&state, i);
        json_decref(state.json);
        mt_gltf_morphs_free(&state.morphs);
        mt_gltf_parts_free(&state.parts);
        MT_TRY(status);
    }
    return MT_OK;
}
