/* The node tree. */
#include "base/text/text.h"
#include "formats/assimp/reader.h"

/* assimp puts a Collada file's unit and axes into the root's transform. The unit moves from there
 * into every length, so that clips fit the same character from another format. */
static void take_unit_from_root(assimp_reader *reader) {
    float(*rows)[4] = reader->dump.nodes->local.rows;
    const float unit = fabsf(rows[0][0] + rows[1][0] + rows[2][0]);
    if (unit >= FLT_MIN && unit <= FLT_MAX) {
        reader->metres = unit;
        for (size_t i = 0; i < 9; i++) {
            rows[i / 3][i % 3] /= unit;
        }
    }
}

static mt_status index_names(assimp_reader *reader) {
    const assimp_dump *dump = &reader->dump;
    MT_TRY(mt_resize_to_none(&reader->first_named, mt_count(dump->nodes)));
    MT_TRY(mt_resize_to_none(&reader->next_named, mt_count(dump->nodes)));
    for (uint32_t node = (uint32_t)mt_count(dump->nodes); node-- > 0;) {
        const char *name = dump->strings[dump->nodes[node].name];
        uint32_t index;
        MT_TRY(mt_names_intern(&reader->node_names, name, strlen(name), &index));
        reader->next_named[node] = reader->collada ? reader->first_named[index] : MT_NONE;
        reader->first_named[index] = node;
    }
    return MT_OK;
}

static mt_status add_node(assimp_reader *reader, const char *name, const xml_element *element) {
    static const char *const attributes[] = {"name", "id", "sid"};
    MT_TRY(mt_scene_add_node(reader->scene, element || !*name ? NULL : name));
    mt_scene_node *node = &mt_last(reader->scene->nodes);
    for (size_t i = 0; i < MT_LENGTH(attributes) && !node->name; i++) {
        const mt_word word = mt_xml_attribute(element, attributes[i]);
        MT_TRY(mt_assimp_spend(reader, word.length));
        MT_TRY(word.length > 0 ? mt_xml_unescape(word, &node->name) : MT_OK);
    }
    node->is_joint = mt_word_is(mt_xml_attribute(element, "type"), "JOINT");
    mt_warn_unless_utf8(reader->context, reader->where, node->name ? node->name : "");
    return MT_OK;
}

static mt_status read_node(assimp_reader *reader, uint32_t index) {
    const assimp_node *from = &reader->dump.nodes[index];
    const char *name = reader->dump.strings[from->name];
    const xml_element *element = reader->collada ? mt_collada_node(reader->collada, name) : NULL;
    const mt_daffine local = mt_assimp_affine(reader, &from->local);
    /* The root is assimp's own, unless a DirectX file has just one outermost frame. */
    const bool is_the_files = reader->collada ? element != NULL : !mt_starts_with(name, "$dummy");
    if (!is_the_files && (index > 0 ? reader->collada != NULL
                                    : mt_daffine_is_identity(&local) && from->parts.count == 0)) {
        return MT_OK;
    }
    reader->scene_nodes[index] = (uint32_t)mt_count(reader->scene->nodes);
    MT_TRY(add_node(reader, is_the_files || reader->collada ? name : "", element));
    mt_scene_node *node = &mt_last(reader->scene->nodes);
    node->parent = index > 0 ? reader->scene_nodes[from->parent] : MT_NONE;
    if (!mt_floats_are_finite((const float *)&from->local, 12) ||
        !mt_scene_node_set_matrix(node, &local)) {
        return mt_fail(reader->context, MT_E_BAD_NUMBER, reader->where,
                       "the transform of node '%s' is not finite", node->name ? node->name : "");
    }
    return MT_OK;
}

mt_status mt_assimp_read_nodes(assimp_reader *reader) {
    if (reader->collada) {
        take_unit_from_root(reader);
    }
    MT_TRY(index_names(reader));
    MT_TRY(mt_resize_to_none(&reader->scene_nodes, mt_count(reader->dump.nodes)));
    for (uint32_t i = 0; i < mt_count(reader->dump.nodes); i++) {
        MT_TRY(read_node(reader, i));
    }
    return mt_scene_finish(reader->scene, reader->context);
}
