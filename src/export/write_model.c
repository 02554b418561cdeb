#include "export/write_model.h"

#include "base/text/text.h"
#include "export/paths.h"
#include "export/write_buffers.h"
#include "export/write_tree.h"

#include <meshtool/format.h>
#include <meshtool/inspect.h>

#include <stdlib.h>

/* With poses, this runs on any of the pool's threads. */
static mt_status write_polygons(void *user, size_t pose, const mt_model *model,
                                const mt_context *context) {
    const mt_output *output = user;
    char *label = output->poses ? mt_pose_label(output->poses, pose) : NULL;
    mt_path_names names = output->names;
    names.pose = label;
    char *path = label || !output->poses ? mt_path_expand(output->options->path, &names) : NULL;
    const mt_status status =
        path ? mt_model_write(model, path, &output->options->write, context) : MT_OUT_OF_MEMORY;
    free(path);
    free(label);
    return status;
}

static mt_status write_posed_polygons(mt_output *output) {
    const size_t count = mt_poses_count(output->poses);
    if (count > 1 && !mt_pattern_has(output->options->path, "{pose}")) {
        return mt_fail(output->context, MT_E_DUPLICATE_OUTPUT, MT_NOWHERE,
                       "%zu poses need a file each: put {pose} in the output's name, or write a "
                       ".meshbin",
                       count);
    }
    for (size_t pose = 0; pose < count; pose++) {
        char *label = mt_pose_label(output->poses, pose);
        mt_path_names names = output->names;
        names.pose = label;
        const mt_status status = label ? mt_announce_output(output, &names) : MT_OUT_OF_MEMORY;
        free(label);
        MT_TRY(status);
    }
    const mt_skinner_options skinning = mt_output_skinning(output);
    return mt_model_for_each_pose(output->model, output->poses, &skinning, write_polygons, output,
                                  output->context);
}

static mt_status write_rig(const mt_output *output) {
    char *path = mt_path_expand(output->options->rig_path, &output->names);
    const mt_status status =
        path ? mt_model_write_rig(output->model, path, &output->options->write, output->context)
             : MT_OUT_OF_MEMORY;
    free(path);
    return status;
}

static mt_status write_whole(mt_output output) {
    const mt_export_options *options = output.options;
    /* One rig can serve all clips. */
    if (options->rig_path &&
        (!output.is_later_clip || mt_pattern_has(options->rig_path, "{animation}"))) {
        MT_TRY(write_rig(&output));
    }
    if (options->buffers.extras.keep & MT_KEEP_NODES) {
        return mt_write_model_as_tree(&output);
    }
    if (mt_format_has(options->write.format, MT_TRAIT_BUFFERS | MT_TRAIT_POINT_CACHE)) {
        return mt_write_buffers(&output);
    }
    if (output.poses) {
        return write_posed_polygons(&output);
    }
    MT_TRY(mt_announce_output(&output, &output.names));
    return write_polygons(&output, 0, output.model, output.context);
}

static mt_status write_submesh(mt_output output, const mt_submesh *submesh) {
    static const char *const suffixes[] = {
        [MT_TRIANGLES] = "", [MT_LINES] = "-lines", [MT_POINTS] = "-points"};
    const mt_material *material = mt_model_material(output.model, submesh->material);
    char *name =
        mt_text_format("%s%s", material ? material->name : "none", suffixes[submesh->primitive]);
    MT_TRY(mt_allocated(name));
    mt_model *part;
    mt_status status = mt_model_extract(output.model, submesh->material, submesh->primitive, &part);
    if (status == MT_OK) {
        output.model = part;
        output.names.submesh = name;
        status = write_whole(output);
    }
    mt_model_free(part);
    free(name);
    return status;
}

mt_status mt_write_model_files(const mt_output *output) {
    if (!mt_pattern_has(output->options->path, "{submesh}")) {
        return write_whole(*output);
    }
    mt_summary *summary;
    MT_TRY(mt_summarize(output->model, output->context, &summary));
    mt_status status = summary->submesh_count > 0
                           ? MT_OK
                           : mt_fail(output->context, MT_E_NOTHING_SELECTED, MT_NOWHERE,
                                     "the model has no submesh to write");
    for (size_t i = 0; status == MT_OK && i < summary->submesh_count; i++) {
        status = write_submesh(*output, &summary->submeshes[i]);
    }
    mt_summary_free(summary);
    return status;
}
