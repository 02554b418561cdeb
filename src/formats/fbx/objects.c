/* Reading the Objects, Definitions and Connections sections. */
#include "formats/fbx/objects.h"

#include "base/text/text.h"

/* An object's record has its class for a name, and its subclass for a last value. */
static const struct {
    const char *name, *subclass; /* NULL is any */
    fbx_kind kind;
} classes[] = {{"AnimationCurve", NULL, FBX_CURVE},
               {"AnimationCurveNode", NULL, FBX_CURVE_NODE},
               {"Model", NULL, FBX_MODEL},
               {"Deformer", "Cluster", FBX_CLUSTER},
               {"Deformer", "Skin", FBX_SKIN},
               {"Deformer", "BlendShape", FBX_BLEND_SHAPE},
               {"Deformer", "BlendShapeChannel", FBX_BLEND_CHANNEL},
               {"Deformer", "VertexCacheDeformer", FBX_CACHE},
               {"Material", NULL, FBX_MATERIAL},
               {"Texture", NULL, FBX_TEXTURE},
               {"LayeredTexture", NULL, FBX_LAYERED_TEXTURE},
               {"Video", NULL, FBX_VIDEO},
               {"Pose", "BindPose", FBX_POSE},
               {"AnimationStack", NULL, FBX_STACK},
               {"AnimationLayer", NULL, FBX_LAYER},
               {"Constraint", NULL, FBX_CONSTRAINT},
               {"Audio", NULL, FBX_AUDIO}};

/* The subclasses of what a node can show. */
static const struct {
    const char *subclass;
    fbx_kind kind;
} attributes[] = {{"Mesh", FBX_MESH},
                  {"LimbNode", FBX_BONE},
                  {"Limb", FBX_BONE},
                  {"Root", FBX_BONE},
                  {"Shape", FBX_SHAPE},
                  {"Camera", FBX_CAMERA},
                  {"Light", FBX_LIGHT},
                  {"Line", FBX_LINE},
                  {"Nurb", FBX_NURBS},
                  {"NurbsCurve", FBX_NURBS},
                  {"NurbsSurface", FBX_NURBS},
                  {"Patch", FBX_NURBS},
                  {"TrimNurbsSurface", FBX_NURBS}};

static const char *without_prefix(const char *subclass) {
    return mt_starts_with(subclass, "Fbx") ? subclass + 3 : subclass;
}

static fbx_kind kind_of_attribute(const char *subclass) {
    for (size_t i = 0; i < MT_LENGTH(attributes); i++) {
        if (strcmp(subclass, attributes[i].subclass) == 0) {
            return attributes[i].kind;
        }
    }
    return FBX_OTHER;
}

static fbx_kind kind_of(const char *name, const char *subclass) {
    for (size_t i = 0; i < MT_LENGTH(classes); i++) {
        if (strcmp(name, classes[i].name) == 0 &&
            (!classes[i].subclass || strcmp(subclass, classes[i].subclass) == 0)) {
            return classes[i].kind;
        }
    }
    const bool is_attribute = strcmp(name, "Geometry") == 0 || strcmp(name, "NodeAttribute") == 0;
    return is_attribute ? kind_of_attribute(subclass) : FBX_OTHER;
}

typedef struct id_key {
    const fbx_object *objects;
    const fbx_value *id;
} id_key;

static bool has_id(const void *user, uint32_t index) {
    const id_key *key = user;
    const fbx_value *a = key->id, *b = key->objects[index].id;
    return a->kind == b->kind &&
           (a->kind == FBX_STRING
                ? a->length == b->length && memcmp(a->string, b->string, a->length) == 0
                : a->integer == b->integer);
}

static uint64_t hash_id(const fbx_value *id) {
    return id->kind == FBX_STRING ? mt_hash(id->string, id->length)
                                  : mt_hash(&id->integer, sizeof id->integer);
}

fbx_object *mt_fbx_find(const fbx_graph *graph, const fbx_record *record, size_t value) {
    if (!record || value >= record->value_count) {
        return NULL;
    }
    const id_key key = {graph->objects, &record->values[value]};
    const uint32_t index = mt_index_table_find(&graph->by_id, hash_id(key.id), has_id, &key);
    return index == MT_NONE ? NULL : &graph->objects[index];
}

/* Of several objects with one id, connections reach the first. `id` may be NULL. */
static mt_status add_object(fbx_graph *graph, fbx_object object) {
    const uint32_t index = (uint32_t)mt_count(graph->objects);
    object.made = MT_NONE;
    MT_TRY(mt_push(graph->objects, object));
    graph->counts[object.kind]++;
    if (!object.id) {
        return MT_OK;
    }
    const uint64_t hash = hash_id(object.id);
    const id_key key = {graph->objects, object.id};
    return mt_index_table_find(&graph->by_id, hash, has_id, &key) == MT_NONE
               ? mt_index_table_add(&graph->by_id, hash, index)
               : MT_OK;
}

/* In version 6100, a node's record holds its attribute too. That becomes the next object. */
static mt_status add_inline_attribute(fbx_graph *graph, const char *subclass) {
    fbx_object attribute = mt_last(graph->objects);
    const bool has_polygons = mt_fbx_child(attribute.record, "PolygonVertexIndex") != NULL;
    const fbx_record *id = mt_fbx_child(attribute.record, "NodeAttributeName");
    attribute.kind = has_polygons ? FBX_MESH : kind_of_attribute(subclass);
    attribute.id = id && id->value_count > 0 ? id->values : NULL;
    const bool is_elsewhere = attribute.kind == FBX_MESH && !has_polygons;
    return attribute.kind == FBX_OTHER || is_elsewhere ? MT_OK : add_object(graph, attribute);
}

static mt_status read_objects(fbx_graph *graph, const fbx_tree *tree, const fbx_record *section) {
    const size_t label = tree->version < 7000 ? 0 : 1;
    size_t count = 0;
    FBX_FOR_CHILDREN(record, section) {
        count++;
    }
    MT_TRY(mt_reserve(graph->objects, count));
    MT_TRY(mt_index_table_reserve(&graph->by_id, count));
    FBX_FOR_CHILDREN(record, section) {
        if (record->value_count < label + 2) {
            continue;
        }
        /* Text has "Class::Name". Binary has the name, a NUL and then the class. */
        const char *name = mt_fbx_string(record, label);
        const char *colons = tree->source.is_text ? strstr(name, "::") : NULL;
        const char *subclass = without_prefix(mt_fbx_string(record, label + 1));
        const fbx_kind kind = kind_of(record->name, subclass);
        MT_TRY(add_object(graph, (fbx_object){.record = record,
                                              .id = record->values,
                                              .name = colons ? colons + 2 : name,
                                              .kind = kind}));
        if (kind == FBX_MODEL && tree->version < 7000) {
            MT_TRY(add_inline_attribute(graph, subclass));
        }
    }
    return MT_OK;
}

static void read_templates(fbx_graph *graph, const fbx_record *section) {
    FBX_FOR_CHILDREN(type, section) {
        const fbx_record *defaults = mt_fbx_child(type, "PropertyTemplate");
        const char *subclass = without_prefix(mt_fbx_string(defaults, 0));
        graph->templates[kind_of(mt_fbx_string(type, 0), subclass)] = defaults;
    }
}

static mt_status read_links(fbx_graph *graph, const fbx_record *section) {
    for (size_t i = 1; i < mt_count(graph->objects); i++) {
        fbx_object *object = &graph->objects[i];
        if (object->record == object[-1].record) {
            MT_TRY(mt_push(graph->links, (fbx_link){object, object - 1, .property = ""}));
        }
    }
    FBX_FOR_CHILDREN(record, section) {
        /* A connection that starts at a property carries nothing that is read. */
        if (mt_fbx_string(record, 0)[0] == 'O') {
            const fbx_link link = {mt_fbx_find(graph, record, 1), mt_fbx_find(graph, record, 2),
                                   .property = mt_fbx_string(record, 3)};
            MT_TRY(link.from && link.to ? mt_push(graph->links, link) : MT_OK);
        }
    }
    for (size_t i = mt_count(graph->links); i-- > 0;) {
        fbx_link *link = &graph->links[i];
        link->next_in = link->to->first_in;
        link->next_out = link->from->first_out;
        link->to->first_in = link->from->first_out = link;
        link->to->link_count++;
    }
    return MT_OK;
}

mt_status mt_fbx_graph_read(fbx_graph *graph, const fbx_tree *tree, const mt_context *context) {
    const fbx_record *objects = mt_fbx_child(tree->records, "Objects");
    const fbx_record *connections = mt_fbx_child(tree->records, "Connections");
    /* Text has no mark for its end, so only this can tell that it was cut between sections. */
    if (!objects || (!connections && tree->source.is_text)) {
        return mt_fail(context, MT_E_TRUNCATED, mt_fbx_place(&tree->source, tree->source.size),
                       "the file ends without its %s section", objects ? "Connections" : "Objects");
    }
    MT_TRY(read_objects(graph, tree, objects));
    read_templates(graph, mt_fbx_child(tree->records, "Definitions"));
    return read_links(graph, connections);
}

void mt_fbx_graph_free(fbx_graph *graph) {
    mt_release(graph->objects);
    mt_release(graph->links);
    mt_index_table_free(&graph->by_id);
}
