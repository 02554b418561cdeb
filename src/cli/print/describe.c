#include "cli/print/describe.h"

#include "cli/options/options.h"

static json_t *parts_json(const mt_part *parts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_pack("{so so}", "name", text_json(parts[i].name),
                                               "triangles", count_json(parts[i].triangles)));
    }
    return array;
}

static json_t *submeshes_json(const mt_model *model, const mt_summary *summary) {
    json_t *array = json_array();
    for (size_t i = 0; i < summary->submesh_count; i++) {
        const mt_submesh *submesh = &summary->submeshes[i];
        const mt_material *material = mt_model_material(model, submesh->material);
        json_array_append_new(array, json_pack("{so ss so so}", "material",
                                               text_json(material ? material->name : NULL),
                                               "primitive", primitive_words[submesh->primitive],
                                               "first_index", count_json(submesh->first_index),
                                               "index_count", count_json(submesh->index_count)));
    }
    return array;
}

static json_t *attributes_json(uint32_t attributes) {
    json_t *array = json_array();
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (attributes & MT_BIT(attribute) && attribute != MT_SOURCE_INDEX) {
            json_array_append_new(array, json_string(mt_attribute_name(attribute)));
        }
    }
    return array;
}

void describe_summary(json_t *facts, const mt_model *model, const mt_summary *summary, bool quick) {
    json_object_set_new(
        facts, "source",
        json_pack("{so so so so}", "positions", count_json(summary->source.positions), "texcoords",
                  count_json(summary->source.texcoords), "normals",
                  count_json(summary->source.normals), "faces", count_json(summary->source.faces)));
    if (!quick) {
        json_object_set_new(facts, "vertices", count_json(summary->vertices));
    }
    json_object_set_new(facts, "triangles", count_json(summary->triangles));
    json_object_set_new(facts, "lines", count_json(summary->lines));
    json_object_set_new(facts, "points", count_json(summary->points));
    if (!quick) {
        json_object_set_new(facts, "attributes", attributes_json(summary->attributes));
        json_object_set_new(facts, "bounds", bounds_json(&summary->bounds));
        json_object_set_new(facts, "area", number_json(summary->area));
    }
    json_object_set_new(facts, "objects", parts_json(summary->objects, summary->object_count));
    json_object_set_new(facts, "groups", parts_json(summary->groups, summary->group_count));
    json_object_set_new(facts, "submeshes", submeshes_json(model, summary));
}

/* Keys come from the file too. */
static void set_member(json_t *object, const char *key, json_t *value) {
    json_t *text = text_json(key);
    json_object_set_new(object, json_string_value(text), value);
    json_decref(text);
}

static json_t *properties_json(const mt_property *properties, size_t count) {
    json_t *object = json_object();
    for (const mt_property *each = properties; count-- > 0; each++) {
        set_member(object, each->key,
                   each->text                ? text_json(each->text)
                   : each->number_count == 1 ? number_json(each->numbers[0])
                                             : numbers_json(each->numbers, each->number_count));
    }
    return object;
}

static json_t *texture_json(const mt_texture *texture) {
    return json_pack("{so sb sb so}", "path", text_json(texture->path), "found",
                     texture->found_at || texture->data, "embedded", texture->data != NULL,
                     "options", properties_json(texture->options, texture->option_count));
}

void describe_materials(json_t *facts, const mt_model *model) {
    json_t *materials = json_array();
    json_t *all_textures = json_array();
    for (size_t i = 0; i < mt_model_material_count(model); i++) {
        const mt_material *material = mt_model_material(model, i);
        json_t *textures = json_object();
        for (size_t t = 0; t < material->texture_count; t++) {
            const mt_texture *texture = &material->textures[t];
            json_t *described = texture_json(texture);
            json_t *row = json_pack("{so so}", "material", text_json(material->name), "key",
                                    text_json(texture->key));
            json_object_update(row, described);
            json_array_append_new(all_textures, row);
            set_member(textures, texture->key, described);
        }
        json_array_append_new(materials,
                              json_pack("{so sb so so}", "name", text_json(material->name),
                                        "defined", material->defined, "values",
                                        properties_json(material->values, material->value_count),
                                        "textures", textures));
    }
    json_object_set_new(facts, "materials", materials);
    json_object_set_new(facts, "textures", all_textures);
}

static void add_transform(json_t *object, mt_transform transform) {
    json_object_set_new(object, "translation", floats_json(transform.translation, 3));
    json_object_set_new(object, "rotation", floats_json(transform.rotation, 4));
    json_object_set_new(object, "scale", floats_json(transform.scale, 3));
}

static json_t *index_json(uint32_t index) {
    return index == MT_NONE ? json_null() : count_json(index);
}

void describe_nodes(json_t *facts, const mt_scene *scene) {
    json_t *nodes = json_array();
    for (size_t i = 0; i < mt_scene_count(scene).nodes; i++) {
        const mt_node_info node = mt_scene_node_at(scene, i);
        json_t *object =
            json_pack("{so so}", "name", text_json(node.name), "parent", index_json(node.parent));
        add_transform(object, node.transform);
        json_object_set_new(object, "mesh", index_json(node.mesh));
        json_object_set_new(object, "skin", index_json(node.skin));
        json_object_set_new(object, "camera", index_json(node.camera));
        json_object_set_new(object, "light", index_json(node.light));
        json_array_append_new(nodes, object);
    }
    json_object_set_new(facts, "nodes", nodes);
}

void describe_rig(json_t *facts, const mt_rig *rig) {
    json_t *joints = json_array();
    for (size_t i = 0; i < mt_rig_joint_count(rig); i++) {
        const mt_joint *joint = mt_rig_joint(rig, i);
        const char *parent =
            joint->parent == MT_NONE ? NULL : mt_rig_joint(rig, joint->parent)->name;
        json_t *object =
            json_pack("{so so}", "name", text_json(joint->name), "parent", text_json(parent));
        add_transform(object, joint->rest);
        json_array_append_new(joints, object);
    }
    json_t *animations = json_array();
    for (size_t i = 0; i < mt_rig_animation_count(rig); i++) {
        json_array_append_new(
            animations, json_pack("{so so}", "name", text_json(mt_rig_animation_name(rig, i)),
                                  "duration", number_json(mt_rig_animation_duration(rig, i))));
    }
    json_t *morphs = json_array();
    for (size_t i = 0; i < mt_rig_morph_count(rig); i++) {
        json_array_append_new(morphs,
                              json_pack("{so}", "name", text_json(mt_rig_morph_name(rig, i))));
    }
    json_object_update_new(facts, json_pack("{so so so}", "joints", joints, "animations",
                                            animations, "morphs", morphs));
}

static mt_status describe_model(job *work, mt_model *model, json_t *facts) {
    /* Posing the model removes its rig and its weights. */
    json_t *rig_facts = json_object();
    describe_rig(rig_facts, mt_model_rig(model));
    const uint32_t attributes = mt_model_attributes(model);
    mt_summary *summary = NULL;
    mt_status status = mt_model_rig(model) ? mt_model_bake_rest_pose(model, &work->context) : MT_OK;
    if (status == MT_OK) {
        status = mt_summarize(model, &work->context, &summary);
    }
    if (status == MT_OK) {
        summary->attributes |= attributes;
        describe_summary(facts, model, summary, false);
        describe_materials(facts, model);
    }
    json_object_update_new(facts, rig_facts);
    mt_summary_free(summary);
    return status;
}

static json_t *tree_json(const mt_scene *scene) {
    const mt_scene_counts counts = mt_scene_count(scene);
    return json_pack("{so so so so so so}", "nodes", count_json(counts.nodes), "meshes",
                     count_json(counts.meshes), "skins", count_json(counts.skins), "cameras",
                     count_json(counts.cameras), "lights", count_json(counts.lights), "copyright",
                     text_json(mt_scene_copyright(scene)));
}

static mt_status describe_tree(job *work, mt_scene *scene, json_t *facts) {
    json_object_set_new(facts, "scene", tree_json(scene));
    mt_model *outline;
    mt_summary *summary;
    MT_TRY(mt_scene_summarize(scene, &work->context, &outline, &summary));
    describe_summary(facts, outline, summary, false);
    describe_materials(facts, outline);
    describe_rig(facts, mt_model_rig(outline));
    mt_summary_free(summary);
    mt_model_free(outline);
    return MT_OK;
}

mt_status describe_scene(job *work, mt_scene *scene, json_t *facts) {
    if (mt_scene_has_tree(scene)) {
        return describe_tree(work, scene, facts);
    }
    mt_model *model;
    MT_TRY(mt_scene_flatten(scene, &work->context, &model));
    const mt_status status = describe_model(work, model, facts);
    mt_model_free(model);
    return status;
}
