/* Materials belong to the node, so the scene gets a mesh for each pairing of a geometry with a list
 * of materials. All are planned first, and then decoded on the pool in three rounds. */
#include "formats/fbx/geometry/meshes.h"

#include "formats/fbx/geometry/elements.h"
#include "formats/fbx/geometry/offsets.h"
#include "formats/fbx/geometry/polygons.h"
#include "formats/fbx/geometry/shapes.h"
#include "formats/fbx/geometry/skins.h"
#include "formats/fbx/geometry/smoothing.h"
#include "formats/fbx/geometry/weights.h"
#include "formats/fbx/materials/materials.h"
#include "formats/fbx/nodes/nodes.h"

typedef enum step {
    DECODE_ELEMENT,
    POSITIONS,
    POLYGONS,
    DECODE_CLUSTER,
    WEIGHTS,
    MAP_ELEMENT,
    OFFSETS,
    FINISH
} step;

typedef struct mesh_task {
    step step;
    uint32_t mesh, part;
} mesh_task;

typedef struct mesh_reader {
    fbx_reader *reader;
    fbx_mesh *meshes; /* in the scene's order */
    mt_index_table by_pairing;
    const fbx_object *object, *model; /* the instance at hand */
    uint32_t *materials;
    fbx_skin_planner skins;
    fbx_images images;
    mesh_task *tasks;
} mesh_reader;

static bool is_pairing(const void *user, uint32_t index) {
    const mesh_reader *m = user;
    const fbx_mesh *mesh = &m->meshes[index];
    const size_t count = mt_count(m->materials);
    return mesh->object == m->object && mt_count(mesh->materials) == count &&
           (count == 0 || memcmp(mesh->materials, m->materials, count * sizeof(uint32_t)) == 0);
}

static mt_status list_materials(mesh_reader *m) {
    const fbx_object *model = m->model;
    mt_truncate(m->materials, 0);
    const fbx_object *owner = mt_fbx_part(model, FBX_MATERIAL) ? model : m->object;
    FBX_FOR_PARTS(link, owner, FBX_MATERIAL) {
        const fbx_material_use use = {model, m->object, (uint32_t)mt_count(m->materials)};

        MT_TRY(mt_fbx_read_material(m->reader, &m->images, link->from, &use));
        MT_TRY(mt_push(m->materials, link->from->made));
    }
    /* An instance may leave materials out, and then has those of the first. */
    if (m->object->made < mt_count(m->meshes)) {
        const uint32_t *first = m->meshes[m->object->made].materials;
        const size_t count = mt_count(m->materials);
        if (mt_count(first) > count) {
            MT_TRY(mt_fbx_spend(&m->reader->workers->decoder, mt_count(first) * sizeof *first));
            MT_TRY(mt_append(m->materials, first + count, mt_count(first) - count));
        }
    }
    return MT_OK;
}

static mt_status add_mesh(mesh_reader *m, uint32_t node, uint32_t holder) {
    fbx_reader *reader = m->reader;
    const fbx_object *object = m->object;
    MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof(fbx_mesh) + sizeof(mt_model)));
    MT_TRY(mt_scene_add_mesh(reader->scene,
                             *object->name ? object->name : reader->scene->nodes[node].name));
    mt_scene_mesh *out = &mt_last(reader->scene->meshes);
    MT_TRY(
        mt_push(m->meshes, (fbx_mesh){object, out->geometry, .skin = MT_NONE, .holder = holder}));
    fbx_mesh *mesh = &mt_last(m->meshes);
    MT_TRY(mt_append_all(mesh->materials, m->materials));
    MT_TRY(mt_fbx_plan_elements(reader, mesh));
    MT_TRY(mt_fbx_plan_shapes(reader, mesh, out));
    return mt_fbx_plan_skin(reader, &m->skins, node, mesh);
}

/* A geometry's `made` is its first mesh. */
static mt_status add_instance(mesh_reader *m, uint32_t node, fbx_object *object) {
    fbx_reader *reader = m->reader;
    const fbx_object *model = reader->nodes[node].model;
    MT_TRY(mt_fbx_visit(reader, model));
    MT_TRY(mt_fbx_visit(reader, object));
    if (!mt_fbx_child(object->record, "PolygonVertexIndex")) {
        reader->workers->findings.skips[FBX_SKIPS_POINTS] |=
            mt_fbx_has_values(mt_fbx_child(object->record, "Vertices"));
        return MT_OK;
    }
    if (object == m->object && model == m->model) {
        return MT_OK;
    }
    m->object = object;
    m->model = model;
    MT_TRY(list_materials(m));
    uint32_t holder;
    MT_TRY(mt_fbx_holder(reader, node, FBX_NO_ROTATION, &holder));
    const uint64_t hash = mt_hash(&object->record->offset, sizeof object->record->offset) +
                          mt_hash(m->materials, mt_count(m->materials) * sizeof *m->materials);
    uint32_t index = mt_index_table_find(&m->by_pairing, hash, is_pairing, m);
    if (index == MT_NONE) {
        index = (uint32_t)mt_count(m->meshes);
        MT_TRY(add_mesh(m, node, holder));
        MT_TRY(mt_index_table_add(&m->by_pairing, hash, index));
        object->made = MT_MIN(object->made, index);
    }
    MT_TRY(mt_scene_attach_mesh(reader->scene, holder, index));
    mt_scene_node *shown = &reader->scene->nodes[holder];
    shown->skin = m->meshes[index].skin;
    return mt_fbx_add_sliders(reader, &m->meshes[index], model, shown->first_morph);
}

static mt_status run_task(void *user, size_t index, fbx_worker *worker) {
    const mesh_reader *m = user;
    const mesh_task *task = &m->tasks[index];
    fbx_mesh *mesh = &m->meshes[task->mesh];
    const double metres = m->reader->settings.metres;
    switch (task->step) {
    case DECODE_ELEMENT:
        return mt_fbx_decode_element(&mesh->elements[task->part], worker);
    case POSITIONS:
        return mt_fbx_read_positions(mesh, metres, worker);
    case POLYGONS:
        return mt_fbx_read_polygons(mesh, worker);
    case DECODE_CLUSTER:
        return mt_fbx_decode_cluster(&mesh->clusters[task->part], worker);
    case WEIGHTS:
        return mt_fbx_read_weights(
            mesh, (uint32_t)mt_count(m->reader->scene->skins[mesh->skin].joints), worker);
    case MAP_ELEMENT:
        return mt_fbx_map_element(mesh->geometry, &mesh->elements[task->part], worker);
    case OFFSETS:
        return mt_fbx_read_offsets(mesh, task->part, metres, worker);
    default:
        MT_TRY(mt_fbx_install_elements(mesh));
        MT_TRY(mt_fbx_apply_smoothing(mesh, worker));
        return mt_fbx_finish_faces(mesh, worker);
    }
}

static size_t part_count(const fbx_mesh *mesh, step which) {
    return which == DECODE_ELEMENT || which == MAP_ELEMENT ? mt_count(mesh->elements)
           : which == DECODE_CLUSTER                       ? mt_count(mesh->clusters)
           : which == OFFSETS                              ? mt_count(mesh->shapes)
           : which == WEIGHTS                              ? mesh->skin != MT_NONE
                                                           : 1;
}

/* The steps of a round are independent, and the slowest tend to come first. */
static mt_status run_round(mesh_reader *m, step first, step last) {
    mt_truncate(m->tasks, 0);
    for (uint32_t mesh = 0; mesh < mt_count(m->meshes); mesh++) {
        for (step which = first; which <= last; which++) {
            for (uint32_t part = 0; part < part_count(&m->meshes[mesh], which); part++) {
                MT_TRY(mt_push(m->tasks, (mesh_task){which, mesh, part}));
            }
        }
    }
    return mt_fbx_run_tasks(m->reader, mt_count(m->tasks), run_task, m);
}

static mt_status read_meshes(mesh_reader *m) {
    fbx_reader *reader = m->reader;
    for (uint32_t node = 0; node < reader->graph.counts[FBX_MODEL]; node++) {
        FBX_FOR_PARTS(link, reader->nodes[node].model, FBX_MESH) {
            MT_TRY(add_instance(m, node, link->from));
        }
    }
    MT_TRY(run_round(m, DECODE_ELEMENT, DECODE_CLUSTER));
    for (size_t i = 0; i < mt_count(m->meshes); i++) {
        MT_TRY(mt_fbx_check_polygons(&m->meshes[i], reader->workers));
    }
    MT_TRY(run_round(m, WEIGHTS, OFFSETS));
    MT_TRY(run_round(m, FINISH, FINISH));
    for (size_t i = 0; i < mt_count(m->meshes); i++) {
        MT_TRY(mt_fbx_finish_skin(reader, &m->meshes[i]));
    }
    return MT_OK;
}

static void free_mesh(fbx_mesh *mesh) {
    for (size_t i = 0; i < mt_count(mesh->sliders); i++) {
        mt_release(mesh->sliders[i].slider.stops);
    }
    for (size_t i = 0; i < mt_count(mesh->clusters); i++) {
        mt_fbx_cluster_clear(&mesh->clusters[i]);
    }
    mt_release(mesh->sliders);
    mt_release(mesh->shapes);
    mt_release(mesh->clusters);
    mt_release(mesh->materials);
    mt_fbx_elements_free(mesh->elements);
}

mt_status mt_fbx_read_meshes(fbx_reader *reader) {
    mesh_reader m = {.reader = reader};
    const mt_status status = read_meshes(&m);
    for (size_t i = 0; i < mt_count(m.meshes); i++) {
        free_mesh(&m.meshes[i]);
    }
    mt_release(m.meshes);
    mt_release(m.materials);
    mt_release(m.tasks);
    mt_index_table_free(&m.by_pairing);
    mt_fbx_skin_planner_free(&m.skins);
    mt_fbx_images_free(&m.images);
    return status;
}
