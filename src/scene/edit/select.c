/* Selecting faces by material or by node, while meshes stay shared. */
#include "mesh/edit/select.h"

#include "base/text/json.h"
#include "mesh/edit/rebuild.h"
#include "scene/scene.h"

#include <meshtool/scene_edit.h>

/* Selectors take all of a node, or those of its runs whose materials they name. So a mesh is needed
 * in two forms at most. */
typedef struct mesh_forms {
    bool whole;    /* some node keeps all of it */
    uint32_t part; /* 1 + the mesh that has those runs, or 0 as yet */
} mesh_forms;

typedef struct selection {
    mt_scene *scene;
    mt_model outline;  /* the runs of each node that is shown, in order, with it as their object */
    uint32_t *matched; /* the outline's runs */
    mesh_forms *forms; /* for each of the old meshes */

} selection;

/* Objects get the names that flattening would give them. */
static mt_status draw_outline(selection *state) {
    const mt_scene *scene = state->scene;
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t index = scene->order[i];
        const mt_scene_node *node = &scene->nodes[index];
        if (!mt_node_shows_mesh(node)) {
            continue;
        }
        const mt_scene_mesh *mesh = &scene->meshes[node->mesh];
        char room[MT_NAME_ROOM];
        const char *name = mt_scene_object_name(scene, index, room);
        mt_run run = MT_PLAIN_RUN;
        MT_TRY(mt_names_add_unique(&state->outline.objects, name, index, &run.object));
        for (size_t k = 0; k < mt_count(mesh->geometry->runs); k++) {
            run.material = mesh->geometry->runs[k].material;
            MT_TRY(mt_push(state->outline.runs, run));
        }
    }
    return MT_OK;
}

static mt_status copy_all_but_faces(const mt_scene_mesh *whole, mt_scene_mesh *part) {

    MT_TRY(mt_names_copy(&whole->geometry->objects, &part->geometry->objects));
    part->carried = json_incref(whole->carried);
    for (size_t i = 0; i < mt_count(whole->carried_by_object); i++) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        MT_TRY(mt_push(part->carried_by_object, json_incref(whole->carried_by_object[i])));
    }
    return mt_morphs_copy(whole->morphs, &part->morphs);
}

/* Appends a mesh of some of another's runs, which are given as the outline's from `first_run`, and
 * renumbered. */
static mt_status add_part(selection *state, uint32_t mesh, uint32_t *runs, size_t count,
                          size_t first_run) {
    mt_scene *scene = state->scene;
    const mt_model *whole = scene->meshes[mesh].geometry;
    for (size_t i = 0; i < count; i++) {
        runs[i] -= (uint32_t)first_run;
    }
    MT_TRY(mt_scene_add_mesh(scene, scene->meshes[mesh].name));
    state->forms[mesh].part = (uint32_t)mt_count(scene->meshes);
    MT_TRY(mt_model_copy_runs(whole, runs, count, mt_last(scene->meshes).geometry));
    return copy_all_but_faces(&scene->meshes[mesh], &mt_last(scene->meshes));
}

static mt_status give_nodes_their_forms(selection *state) {
    mt_scene *scene = state->scene;
    size_t first_run = 0;
    size_t next = 0;
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        mt_scene_node *node = &scene->nodes[scene->order[i]];
        const size_t run_count =
            mt_node_shows_mesh(node) ? mt_count(scene->meshes[node->mesh].geometry->runs) : 0;
        const size_t first = next;
        while (next < mt_count(state->matched) && state->matched[next] < first_run + run_count) {
            next++;
        }
        if (next == first) {
            node->mesh = node->skin = MT_NONE;
        } else if (next - first == run_count) {
            state->forms[node->mesh].whole = true;
        } else {
            if (state->forms[node->mesh].part == 0) {
                MT_TRY(
                    add_part(state, node->mesh, state->matched + first, next - first, first_run));
            }
            node->mesh = state->forms[node->mesh].part - 1;
        }
        first_run += run_count;
    }
    return MT_OK;
}

/* A mesh that nothing shows any more is emptied, so that the others keep their numbers. */
static mt_status select_in_tree(selection *state, const mt_selector *selectors, size_t count,
                                const mt_context *context) {
    mt_scene *scene = state->scene;
    MT_TRY(draw_outline(state));
    MT_TRY(mt_list_selected_runs(&state->outline, selectors, count, context, &state->matched));
    MT_TRY(mt_resize_zeroed(state->forms, mt_count(scene->meshes)));
    MT_TRY(give_nodes_their_forms(state));
    for (size_t i = 0; i < mt_count(state->forms); i++) {
        if (!state->forms[i].whole) {
            mt_scene_mesh_clear(&scene->meshes[i]);
            MT_TRY(mt_model_create(scene->model->path, &scene->meshes[i].geometry));
        }
    }
    return MT_OK;
}

mt_status mt_scene_select(mt_scene *scene, const mt_selector *selectors, size_t count,
                          const mt_context *context) {
    if (scene->flat) {
        return mt_model_select(scene->model, selectors, count, context);
    }
    selection state = {
        .scene = scene,
        .outline = {.path = scene->model->path, .material_names = scene->model->material_names}};
    const mt_status status = select_in_tree(&state, selectors, count, context);
    mt_release(state.outline.runs);
    mt_names_free(&state.outline.objects);
    mt_release(state.matched);
    mt_release(state.forms);

    return status;
}
