/* Counts and measures a scene from its meshes, without expanding their instances. */
#include "base/threads/parallel.h"
#include "inspect/summary.h"
#include "mesh/bounds.h"
#include "scene/mesh_use.h"
#include "scene/rest.h"

enum { PRIMITIVE_COUNT = MT_POINTS + 1 };

typedef struct tally {
    mt_rest_walk walk;
    mt_summary *total;
    mt_summary **meshes; /* each made on first use */
    mt_part *objects;
    mt_submesh *submeshes;
    uint32_t *numbers; /* per material and primitive: its submesh, counted from 1 */
    mt_dvec3 *moved;
} tally;

/* The square of the map's scale if it keeps all angles, to within a float's rounding; else -1. */
static double area_factor(const mt_daffine *map) {
    const double square = mt_dvec3_dot(map->x, map->x);
    const double flaws = fabs(mt_dvec3_dot(map->y, map->y) - square) +
                         fabs(mt_dvec3_dot(map->z, map->z) - square) +
                         fabs(mt_dvec3_dot(map->x, map->y)) + fabs(mt_dvec3_dot(map->y, map->z)) +
                         fabs(mt_dvec3_dot(map->z, map->x));
    return flaws <= 1e-6 * square ? square : -1;
}

static mt_status add_area(tally *state, const mt_rest_instance *instance, double own_area) {
    const double factor = area_factor(&instance->map);
    if (instance->positions == instance->geometry->positions && factor >= 0) {
        state->total->area += factor * own_area;
        return MT_OK;
    }
    mt_model moved = *instance->geometry;
    MT_TRY(mt_rest_walk_spend(&state->walk,
                              mt_count(moved.positions) + mt_count(moved.corner_positions)));
    MT_TRY(mt_resize(state->moved, mt_count(moved.positions)));
    for (size_t i = 0; i < mt_count(moved.positions); i++) {
        state->moved[i] = mt_daffine_point(&instance->map, instance->positions[i]);
    }
    moved.positions = state->moved;
    return mt_measure_faces(&moved, mt_pool_of(state->walk.context), state->total);
}

static mt_status add_submeshes(tally *state, const mt_summary *mesh) {
    MT_TRY(mt_rest_walk_spend(&state->walk, mesh->submesh_count));
    for (size_t i = 0; i < mesh->submesh_count; i++) {
        const mt_submesh *own = &mesh->submeshes[i];
        const size_t material = own->material == MT_NONE ? 0 : (size_t)own->material + 1;
        uint32_t *number = &state->numbers[material * PRIMITIVE_COUNT + own->primitive];
        if (*number == 0) {
            MT_TRY(mt_push(state->submeshes,
                           (mt_submesh){.material = own->material, .primitive = own->primitive}));
            *number = (uint32_t)mt_count(state->submeshes);
        }
        state->submeshes[*number - 1].index_count += own->index_count;
    }
    return MT_OK;
}

static mt_status summarize_mesh(tally *state, uint32_t index) {
    mt_lone_mesh lone;
    mt_status status = mt_lone_mesh_make(state->walk.scene, index, &lone);
    if (status == MT_OK) {
        status = mt_summarize(&lone.model, state->walk.context, &state->meshes[index]);
    }
    for (size_t i = 0; status == MT_OK && i < state->meshes[index]->submesh_count; i++) {
        mt_submesh *own = (mt_submesh *)&state->meshes[index]->submeshes[i];
        own->material = own->material == MT_NONE ? MT_NONE : lone.scene_materials[own->material];
    }
    mt_lone_mesh_free(&lone);
    return status;
}

static mt_status add_instance(void *user, const mt_rest_instance *instance) {
    tally *state = user;
    const uint32_t index = state->walk.scene->nodes[instance->node].mesh;
    MT_TRY(state->meshes[index] ? MT_OK : summarize_mesh(state, index));
    const mt_summary *mesh = state->meshes[index];
    mt_summary *total = state->total;
    total->source.positions += mesh->source.positions;
    total->source.texcoords += mesh->source.texcoords;
    total->source.normals += mesh->source.normals;
    total->source.faces += mesh->source.faces;
    total->triangles += mesh->triangles;
    total->lines += mesh->lines;
    total->points += mesh->points;
    total->vertices += mesh->vertices;
    total->attributes |= mesh->attributes;
    MT_TRY(mt_push(state->objects, (mt_part){.triangles = mesh->triangles}));
    MT_TRY(add_submeshes(state, mesh));
    return add_area(state, instance, mesh->area);
}

static mt_status count_instances(tally *state) {
    const mt_scene *scene = state->walk.scene;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    MT_TRY(mt_resize_zeroed(state->meshes, mt_count(scene->meshes)));
    MT_TRY(mt_resize_zeroed(state->numbers,
                            (mt_count(scene->model->materials) + 1) * PRIMITIVE_COUNT));
    MT_TRY(mt_scene_walk_at_rest(&state->walk, add_instance, state));
    for (size_t i = 1; i < mt_count(state->submeshes); i++) {
        const mt_submesh *before = &state->submeshes[i - 1];
        state->submeshes[i].first_index = before->first_index + before->index_count;
    }
    const mt_bounds bounds = state->walk.bounds;
    state->total->bounds = mt_scene_narrows(&bounds) ? mt_bounds_narrowed(bounds) : bounds;
    return MT_OK;
}

/* Fills in all but the names of the objects, which flattening gives. */
static mt_status summarize_tree(const mt_scene *scene, const mt_context *context,
                                mt_summary **summary) {
    MT_TRY(mt_summary_create(summary));
    tally state = {.walk = {.scene = scene, .context = context}, .total = *summary};
    const mt_status status = count_instances(&state);
    state.total->objects = state.objects;
    state.total->object_count = mt_count(state.objects);
    state.total->submeshes = state.submeshes;
    state.total->submesh_count = mt_count(state.submeshes);
    for (size_t i = 0; i < mt_count(state.meshes); i++) {
        mt_summary_free(state.meshes[i]);
    }
    mt_release(state.meshes);
    mt_release(state.numbers);
    mt_release(state.moved);
    return status;
}

static void finish_summary(const mt_model *outline, mt_summary *summary) {
    const uint32_t skinning = MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS);
    summary->attributes |= mt_model_attributes(outline);
    summary->attributes |= outline->rig && summary->source.positions > 0 ? skinning : 0;
    for (size_t i = 0; i < summary->object_count; i++) {
        ((mt_part *)summary->objects)[i].name = outline->objects.list[i];
    }
}

mt_status mt_scene_summarize(mt_scene *scene, const mt_context *context, mt_model **outline,
                             mt_summary **summary) {
    *outline = NULL;
    const bool flat = scene->flat;
    mt_status status = flat ? mt_summarize(scene->model, context, summary)
                            : summarize_tree(scene, context, summary);
    if (status == MT_OK) {
        status = mt_scene_outline(scene, context, outline);
    } else {
        mt_scene_free(scene);
    }
    if (status != MT_OK) {
        mt_summary_free(*summary);
        *summary = NULL;
    } else if (!flat) {
        finish_summary(*outline, *summary);
    }
    return status;
}
