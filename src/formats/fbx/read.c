/* Reading an FBX file into a scene. */
#include "formats/fbx/animation/clips.h"
#include "formats/fbx/geometry/meshes.h"
#include "formats/fbx/nodes/nodes.h"
#include "formats/fbx/syntax/binary.h"
#include "formats/fbx/syntax/text.h"
#include "formats/formats.h"

static mt_status parse(fbx_reader *reader, const mt_input *input) {
    fbx_tree *tree = &reader->tree;
    MT_TRY(mt_fbx_source_open(&tree->source, input, reader->context));
    MT_TRY(mt_fbx_create_workers(reader));
    MT_TRY(mt_fbx_tree_add(tree, "", 0, 0));
    fbx_window *window = &reader->workers->decoder.window;
    MT_TRY(tree->source.is_text ? mt_fbx_parse_text(tree, window)
                                : mt_fbx_parse_binary(tree, window));
    if (tree->version > FBX_NEWEST_VERSION) {
        mt_warn(reader->context, MT_W_APPROXIMATED, mt_in_file(tree->source.name),
                "FBX version %u is read as if it were %d", tree->version, FBX_NEWEST_VERSION);
    }
    MT_TRY(mt_fbx_graph_read(&reader->graph, tree, reader->context));
    reader->scene->source_size = tree->source.size;
    reader->settings = mt_fbx_read_settings(tree);
    return mt_fbx_unpacking_init(&reader->unpacking, tree, reader->context);
}

static mt_status decode_names(fbx_reader *reader) {
    for (size_t i = 0; i < mt_count(reader->graph.objects); i++) {
        fbx_object *object = &reader->graph.objects[i];
        if (object->kind != FBX_OTHER) {
            MT_TRY(mt_fbx_decode_name(reader, object->record, object->name, &object->name));
        }
    }
    return MT_OK;
}

static void report_findings(const fbx_reader *reader) {
    const size_t *counts = reader->graph.counts;
    fbx_findings all = {.skips = {[FBX_SKIPS_NURBS] = counts[FBX_NURBS] > 0,
                                  [FBX_SKIPS_LINES] = counts[FBX_LINE] > 0,
                                  [FBX_SKIPS_CONSTRAINTS] = counts[FBX_CONSTRAINT] > 0,
                                  [FBX_SKIPS_CACHES] = counts[FBX_CACHE] > 0,
                                  [FBX_SKIPS_AUDIO] = counts[FBX_AUDIO] > 0}};
    for (size_t i = 0; i < mt_count(reader->workers); i++) {
        mt_fbx_findings_add(&all, &reader->workers[i].findings);
    }
    mt_fbx_findings_report(&all, &reader->tree.source, reader->context);
}

static mt_status read_scene(fbx_reader *reader, const mt_input *input) {
    MT_TRY(parse(reader, input));
    MT_TRY(decode_names(reader));
    MT_TRY(mt_fbx_read_nodes(reader));
    MT_TRY(mt_fbx_read_cameras_and_lights(reader));
    MT_TRY(mt_fbx_read_meshes(reader));
    MT_TRY(mt_fbx_read_clips(reader));
    MT_TRY(mt_fbx_resolve_inheritance(reader));
    MT_TRY(mt_fbx_place_nodes(reader));
    /* Whether a file is refused must not depend on which thread did what. */
    for (size_t i = 0; i < mt_count(reader->workers); i++) {
        MT_TRY(mt_fbx_settle(&reader->workers[i].decoder));
    }
    report_findings(reader);
    return MT_OK;
}

mt_status mt_fbx_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_scene *scene) {
    fbx_reader reader = {.scene = scene, .options = options, .context = context};
    const mt_status status = read_scene(&reader, input);
    for (size_t i = 0; i < mt_count(reader.workers); i++) {
        mt_fbx_decoder_free(&reader.workers[i].decoder);
    }
    for (size_t i = 0; i < mt_count(reader.sliders); i++) {
        mt_release(reader.sliders[i].stops);
    }
    mt_release(reader.workers);
    mt_release(reader.sliders);
    mt_release(reader.first_sliders);
    mt_release(reader.nodes);
    mt_fbx_graph_free(&reader.graph);
    mt_fbx_tree_free(&reader.tree);
    return status;
}
