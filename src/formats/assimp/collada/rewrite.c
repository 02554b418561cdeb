/* Copying a Collada text, with other nodes, controllers and animations. */
#include "formats/assimp/collada/rewrite.h"

#include "formats/assimp/collada/animations.h"
#include "rig/rig.h"

static const xml_element *morph_source(const collada_document *document, const xml_element *morph,
                                       const char *semantic) {
    XML_FOR_CHILDREN(input, mt_xml_child(morph, "targets"), "input") {
        if (mt_word_is(mt_xml_attribute(input, "semantic"), semantic)) {
            return mt_collada_follow(document, input, "source");
        }
    }
    return NULL;
}

static mt_status list_targets(collada_document *document, const xml_element *morph) {
    const xml_element *ids = morph_source(document, morph, "MORPH_TARGET");
    collada_morph each = {.base = mt_collada_follow(document, morph, "source"),
                          .weights = morph_source(document, morph, "MORPH_WEIGHT"),
                          .relative = mt_word_is(mt_xml_attribute(morph, "method"), "RELATIVE")};
    if (!ids || !each.base || !each.weights) {
        return mt_fail(document->context, MT_E_BAD_REFERENCE, mt_in_file(document->file),
                       "a morph lacks its base, its targets or its weights");
    }
    MT_TRY(document->first_morphs
               ? MT_OK
               : mt_resize_to_none(&document->first_morphs, mt_count(document->elements)));
    document->first_morphs[mt_collada_index(document, each.base)] =
        document->first_morphs[mt_collada_index(document, each.weights)] =
            (uint32_t)mt_count(document->morphs);
    const xml_element *array = mt_xml_child(ids, "IDREF_array");
    mt_words targets = mt_xml_words(array ? array : mt_xml_child(ids, "Name_array"));
    mt_words weights = mt_xml_words(mt_xml_child(each.weights, "float_array"));
    MT_TRY(mt_collada_spend(document, (size_t)(ids->end - ids->content) +
                                          (size_t)(each.weights->end - each.weights->content)));
    while (mt_words_seek(&targets)) {
        each.target = mt_collada_find(document, &document->ids, mt_words_next(&targets));
        if (!each.target) {
            return mt_fail(document->context, MT_E_BAD_REFERENCE, mt_in_file(document->file),
                           "a morph's target is not in the file");
        }
        each.weight = mt_words_seek(&weights) ? mt_words_next(&weights) : (mt_word){"0", 1};
        MT_TRY(mt_push(document->morphs, each));
    }
    return MT_OK;
}

static mt_status list_morphs(collada_document *document) {
    XML_FOR_CHILDREN(library, document->elements, "library_controllers") {
        XML_FOR_CHILDREN(controller, library, "controller") {
            const xml_element *morph = mt_xml_child(controller, "morph");
            MT_TRY(morph ? list_targets(document, morph) : MT_OK);
        }
    }
    return MT_OK;
}

static mt_status write_own_nodes(collada_document *document) {
    for (size_t i = 0; i < mt_count(document->morphs); i++) {
        const collada_morph *morph = &document->morphs[i];
        const mt_word id = mt_xml_attribute(morph->target, "id");
        MT_TRY(mt_collada_print(document,
                                "<node id='$m%zu'><translate sid='t'>%.*s 0 0</translate>"
                                "<instance_geometry url=%c#%.*s%c/></node>",
                                i, (int)morph->weight.length, morph->weight.text, id.text[-1],
                                (int)id.length, id.text, id.text[-1]));
    }
    return mt_collada_print(document, "<node id='" COLLADA_MARKER
                                      "'><translate sid='t'>0 0 0</translate></node>");
}

/* Copies the text up to `start`, and skips it from there to `end`. */
static mt_status cut(collada_document *document, const char **copied, const char *start,
                     const char *end) {
    const char *from = *copied;
    *copied = end;
    return mt_collada_copy(document, from, start);
}

static mt_status cut_word(collada_document *document, const char **copied, mt_word word) {
    return cut(document, copied, word.text, word.text + word.length);
}

/* A reference to a morph's controller leads to its base instead. */
static mt_status bypass_morph(collada_document *document, const char **copied, mt_word reference) {
    const xml_element *controller = mt_collada_find(document, &document->ids, reference);
    if (!controller || !document->morphs || !mt_word_is(controller->tag, "controller")) {
        return MT_OK;
    }
    MT_TRY(mt_collada_spend(document, controller->extent));
    const mt_word base = mt_xml_attribute(mt_xml_child(controller, "morph"), "source");
    MT_TRY(base.length > 0 ? cut_word(document, copied, reference) : MT_OK);
    return mt_collada_copy(document, base.text, base.text + base.length);
}

/* A skin's matrix is the identity by default, but assimp would take it to be zero. */
static mt_status edit_skin(collada_document *document, const char **copied,
                           const xml_element *skin) {
    MT_TRY(bypass_morph(document, copied, mt_xml_attribute(skin, "source")));
    if (skin->extent == 1 || mt_xml_child(skin, "bind_shape_matrix")) {
        return MT_OK;
    }
    MT_TRY(cut(document, copied, skin->content, skin->content));
    return mt_collada_print(
        document, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
}

static bool is_left_out(const xml_element *element) {
    return mt_word_is(element->tag, "library_animation_clips") ||
           mt_word_is(element->tag, "channel") || mt_word_is(element->tag, "sampler") ||
           (mt_word_is(element->tag, "controller") && mt_xml_child(element, "morph"));
}

static mt_status edit(collada_document *document, const char **copied, const xml_element *element) {
    if (is_left_out(element)) {
        return cut(document, copied, mt_xml_start(element), element->end);
    }
    if (mt_word_is(element->tag, "node")) {
        MT_TRY(cut(document, copied, mt_xml_start(element), element->content));
        return mt_collada_print(document, "<node id='$%zu'%s>", mt_collada_index(document, element),
                                element->end == element->content ? "/" : "");
    }
    if (mt_word_is(element->tag, "instance_node")) {
        const mt_word url = mt_xml_attribute(element, "url");
        const xml_element *node = mt_collada_find(document, &document->node_ids, url);
        node = node ? node : mt_collada_find(document, &document->node_names, url);
        MT_TRY(node ? cut_word(document, copied, url) : MT_OK);
        return node ? mt_collada_print(document, "#$%zu", mt_collada_index(document, node)) : MT_OK;
    }
    if (mt_word_is(element->tag, "instance_controller")) {
        return bypass_morph(document, copied, mt_xml_attribute(element, "url"));
    }
    if (mt_word_is(element->tag, "skin")) {
        return edit_skin(document, copied, element);
    }
    /* assimp misreads several kinds of list if they start with a blank. */
    const mt_word blanks = {element->content, strspn(element->content, " \t\r\n")};
    return element->extent == 1 && element->end != element->content && blanks.length > 0
               ? cut_word(document, copied, blanks)
               : MT_OK;
}

mt_status mt_collada_rewrite(collada_document *document) {
    MT_TRY(list_morphs(document));
    MT_TRY(mt_reserve(document->rewritten, mt_count(document->text)));
    const xml_element *root = document->elements;
    const xml_element *shown = mt_xml_child(mt_xml_child(root, "scene"), "instance_visual_scene");
    const char *copied = mt_xml_start(root);
    for (const xml_element *each = root + 1; each < root + root->extent; each++) {
        if (mt_xml_start(each) < copied) {
            continue;
        }
        if (mt_word_is(each->tag, "visual_scene") && each->end != each->content &&
            mt_collada_follow(document, each, "id") == mt_collada_follow(document, shown, "url")) {
            MT_TRY(cut(document, &copied, each->content, each->content));
            MT_TRY(write_own_nodes(document));
        } else {
            MT_TRY(edit(document, &copied, each));
        }
    }
    MT_TRY(mt_collada_copy(document, copied, root->content_end));
    MT_TRY(mt_collada_write_clips(document));
    return mt_collada_copy(document, root->content_end, root->end);
}
