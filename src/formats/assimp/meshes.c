/* Making one mesh of the parts that a node shows. Nodes that show the same parts share it. */
#include "base/text/text.h"
#include "formats/assimp/geometry.h"
#include "formats/assimp/skin.h"
#include "scene/rest.h"

typedef struct mesh_reader {
    assimp_reader *reader;
    mt_daffine *worlds; /* per node of the scene */

    /* assimp names a Collada part after its geometry. Its rank is its place in that geometry. */
    uint32_t *ranks; /* per part */
    mt_distinct shape_keys;
    uint32_t *shapes; /* per geometry and rank: the first part that has them */

    mt_distinct mesh_keys;     /* per mesh of the scene */
    uint32_t **morphs_by_mesh; /* arrays of the document's morphs */
} mesh_reader;

static const uint32_t *parts_of(const assimp_dump *dump, uint32_t node) {
    return dump->node_parts + dump->nodes[node].parts.first;
}

static const xml_element *geometry_of(const assimp_reader *reader, uint32_t part) {
    const char *id = reader->dump.strings[reader->dump.parts[part].name];
    const collada_document *document = reader->collada;
    return document ? mt_collada_find(document, &document->ids, (mt_word){id, strlen(id)}) : NULL;
}

/* `candidate` becomes the shape, if there is none yet. */
static mt_status find_shape(mesh_reader *self, const xml_element *geometry, uint32_t rank,
                            uint32_t candidate, uint32_t *part) {
    const uint64_t key[] = {mt_collada_index(self->reader->collada, geometry), rank};
    uint32_t number;
    MT_TRY(mt_distinct_add(&self->shape_keys, key, sizeof key, &number));
    MT_TRY(number == mt_count(self->shapes) ? mt_push(self->shapes, candidate) : MT_OK);
    *part = self->shapes[number];
    return MT_OK;
}

/* assimp 5.2 gives a part the wrong faces if an instance shares the materials of the parts before
 * it, but not its own. The first instance is always right, so the others borrow from it. */
static mt_status find_shapes(mesh_reader *self) {
    const assimp_reader *reader = self->reader;
    const assimp_dump *dump = &reader->dump;
    MT_TRY(mt_resize_to_none(&self->ranks, mt_count(dump->parts)));
    for (uint32_t node = 0; node < mt_count(dump->nodes); node++) {
        const xml_element *last = NULL;
        for (uint32_t i = 0, rank = 0; i < dump->nodes[node].parts.count; i++) {
            const uint32_t part = parts_of(dump, node)[i];
            const xml_element *geometry = geometry_of(reader, part);
            rank = geometry == last ? rank + 1 : 0;
            rank = self->ranks[part] = MT_MIN(self->ranks[part], rank);
            last = geometry;
        }
    }
    for (uint32_t index = 0; index < mt_count(dump->parts); index++) {
        const xml_element *geometry = geometry_of(reader, index);
        uint32_t first = index;
        MT_TRY(geometry ? find_shape(self, geometry, self->ranks[index], index, &first) : MT_OK);
        assimp_part *part = &dump->parts[index];
        if (part->bones.count == 0 && dump->parts[first].bones.count == 0) {
            const uint32_t material = part->material;
            *part = dump->parts[first];
            part->material = material;
        }
    }
    return MT_OK;
}

/* Appends one of the document's morphs to the last mesh. */
static mt_status add_morph(const mesh_reader *self, uint32_t morph) {
    const assimp_reader *reader = self->reader;
    const collada_morph *from = &reader->collada->morphs[morph];
    mt_words words = mt_words_of(from->weight.text, from->weight.length);
    double weight = 0;
    const bool has_weight = mt_words_number(&words, &weight) && fabs(weight) <= FLT_MAX;
    mt_scene_mesh *mesh = &mt_last(reader->scene->meshes);
    MT_TRY(mt_push(mesh->morphs, (mt_morph){.rest_weight = has_weight ? (float)weight : 0}));
    MT_TRY(mt_push(mesh->geometry->morph_targets, (mt_morph_target){0}));
    MT_TRY(mt_push(mt_last(self->morphs_by_mesh), morph));
    return mt_xml_unescape(mt_collada_name(from->target), &mt_last(mesh->morphs).name);
}

/* The morphs of the part's geometry are the last mesh's last ones, or are added now. */
static mt_status find_targets(mesh_reader *self, uint32_t part, assimp_target **targets) {
    assimp_reader *reader = self->reader;
    const collada_document *document = reader->collada;
    const xml_element *base = geometry_of(reader, part);
    if (!base || !document->morphs) {
        return MT_OK;
    }
    const uint32_t first = document->first_morphs[mt_collada_index(document, base)];
    uint32_t end = first;
    while (end < mt_count(document->morphs) && document->morphs[end].base == base) {
        end++;
    }
    MT_TRY(mt_assimp_spend(reader, 64 * (uint64_t)(end - first)));
    const uint32_t *known = mt_last(self->morphs_by_mesh);
    const bool is_known = known && mt_last(known) == end - 1;
    const size_t place = mt_count(known) - (is_known ? end - first : 0);
    for (uint32_t morph = first; morph < end; morph++) {
        MT_TRY(is_known ? MT_OK : add_morph(self, morph));
        const collada_morph *from = &document->morphs[morph];
        uint32_t shape;
        MT_TRY(find_shape(self, from->target, self->ranks[part], MT_NONE, &shape));
        const assimp_part *parts = reader->dump.parts;
        if (shape == MT_NONE || parts[shape].vertex_count != parts[part].vertex_count) {
            mt_warn(reader->context, MT_W_IGNORED_DATA, reader->where,
                    "a morph target of '%s' has other faces than its base, and is skipped",
                    reader->dump.strings[parts[part].name]);
            continue;
        }
        MT_TRY(mt_push(*targets, (assimp_target){&parts[shape], (uint32_t)place + (morph - first),
                                                 from->relative}));
    }
    return MT_OK;
}

/* A scene reverses the faces that a node mirrors, as glTF does. DirectX does not, so they are
 * reversed here too. A skinned mesh is mirrored only if its joints are. */
static bool must_reverse(const mesh_reader *self, const mt_scene_node *node) {
    const mt_scene *scene = self->reader->scene;
    if (self->reader->collada || mt_daffine_determinant(&self->worlds[node - scene->nodes]) >= 0) {
        return false;
    }
    const mt_scene_skin *skin = node->skin == MT_NONE ? NULL : &scene->skins[node->skin];
    return !skin || !skin->joints ||
           (mt_daffine_determinant(&self->worlds[skin->joints[0]]) < 0) !=
               (mt_daffine_determinant(skin->inverse_binds) < 0);
}

static mt_status add_part(mesh_reader *self, uint32_t index, assimp_skin *skin,
                          assimp_geometry *geometry) {
    assimp_reader *reader = self->reader;
    const mt_scene_node *node = &reader->scene->nodes[reader->scene_nodes[skin->node]];
    assimp_addition addition = {.part = &reader->dump.parts[index]};
    MT_TRY(mt_assimp_read_material(reader, addition.part, &addition.material));
    if (node->skin != MT_NONE) {
        MT_TRY(mt_assimp_skin_part(skin, addition.part));
        addition.weights = &skin->weights;
    }
    addition.reversed = must_reverse(self, node);
    mt_status status = find_targets(self, index, &addition.targets);
    if (status == MT_OK) {
        status = mt_assimp_geometry_add(geometry, &addition);
    }
    mt_release(addition.targets);
    return status;
}

static mt_status make_mesh(mesh_reader *self, uint32_t node) {
    assimp_reader *reader = self->reader;
    const assimp_dump *dump = &reader->dump;
    const uint32_t *parts = parts_of(dump, node);
    const xml_element *element = geometry_of(reader, parts[0]);
    MT_TRY(mt_push(self->morphs_by_mesh, NULL));
    MT_TRY(mt_scene_add_mesh(reader->scene,
                             element ? NULL : dump->strings[dump->parts[parts[0]].name]));
    mt_scene_mesh *mesh = &mt_last(reader->scene->meshes);
    MT_TRY(element ? mt_xml_unescape(mt_collada_name(element), &mesh->name) : MT_OK);
    mesh->geometry->float_positions = true;
    assimp_skin skin = {.reader = reader, .node = node};
    assimp_geometry geometry = {.reader = reader, .model = mesh->geometry};
    mt_status status = MT_OK;
    for (size_t i = 0; i < dump->nodes[node].parts.count && status == MT_OK; i++) {
        status = dump->parts[parts[i]].corners.count > 0
                     ? add_part(self, parts[i], &skin, &geometry)
                     : MT_OK;
    }
    mt_weight_faults_report(&skin.faults, reader->where, reader->context);
    mt_assimp_skin_free(&skin);
    mt_assimp_geometry_free(&geometry);
    return status;
}

static mt_status read_instance(mesh_reader *self, uint32_t index) {
    assimp_reader *reader = self->reader;
    mt_scene *scene = reader->scene;
    const assimp_dump *dump = &reader->dump;
    const size_t count = dump->nodes[index].parts.count;
    bool has_faces = false, has_bones = false;
    for (size_t i = 0; i < count; i++) {
        const assimp_part *part = &dump->parts[parts_of(dump, index)[i]];
        has_faces |= part->corners.count > 0;
        has_bones |= part->corners.count > 0 && part->bones.count > 0;
    }
    if (!has_faces) {
        return MT_OK;
    }
    mt_scene_node *node = &scene->nodes[reader->scene_nodes[index]];
    if (has_bones) {
        node->skin = (uint32_t)mt_count(scene->skins);
        MT_TRY(mt_push(scene->skins, (mt_scene_skin){0}));
    }
    const uint64_t key[] = {mt_hash(parts_of(dump, index), count * sizeof(uint32_t)), node->skin};
    uint32_t mesh;
    MT_TRY(mt_distinct_add(&self->mesh_keys, key, sizeof key, &mesh));
    MT_TRY(mesh == mt_count(scene->meshes) ? make_mesh(self, index) : MT_OK);
    const uint32_t *morphs = self->morphs_by_mesh[mesh];
    MT_TRY(mt_assimp_spend(reader, mt_count(morphs)));
    MT_TRY(mt_scene_attach_mesh(scene, reader->scene_nodes[index], mesh));
    for (uint32_t i = 0; i < mt_count(morphs); i++) {
        MT_TRY(mt_push(reader->morph_instances[morphs[i]], node->first_morph + i));
    }
    return MT_OK;
}

static mt_status read_instances(mesh_reader *self) {
    assimp_reader *reader = self->reader;
    MT_TRY(mt_resize_to_none(&reader->materials, mt_count(reader->dump.materials)));
    MT_TRY(mt_resize_to_none(&reader->images, mt_count(reader->dump.images)));
    if (reader->collada) {
        MT_TRY(mt_resize_zeroed(reader->morph_instances, mt_count(reader->collada->morphs)));
        MT_TRY(find_shapes(self));
    } else {
        MT_TRY(mt_scene_world_transforms(reader->scene, &self->worlds));
    }
    for (uint32_t i = 0; i < mt_count(reader->dump.nodes); i++) {
        MT_TRY(reader->scene_nodes[i] != MT_NONE ? read_instance(self, i) : MT_OK);
    }
    return MT_OK;
}

mt_status mt_assimp_read_meshes(assimp_reader *reader) {
    mesh_reader self = {.reader = reader};
    const mt_status status = read_instances(&self);
    for (size_t i = 0; i < mt_count(self.morphs_by_mesh); i++) {
        mt_release(self.morphs_by_mesh[i]);
    }
    mt_release(self.morphs_by_mesh);
    mt_release(self.worlds);
    mt_release(self.ranks);
    mt_release(self.shapes);
    mt_distinct_free(&self.shape_keys);
    mt_distinct_free(&self.mesh_keys);
    return status;
}
