/* Reading the clips or the skeleton of a file in any format. */
#include "base/io/path.h"
#include "base/io/stream.h"
#include "formats/formats.h"
#include "rig/clip.h"
#include "scene/skeleton.h"

#include <meshtool/autorig.h>

/* Readers warn of missing textures and the like, which are nothing to a clip. */
static void pass_on_unless_about_meshes(void *user, const mt_diagnostic *diagnostic) {
    static const char *const codes[] = {"missing-texture", "bad-texture",         "guessed-path",
                                        "dropped-weight",  "unweighted-vertex",   "weight-sum",
                                        "short-face",      "non-finite-attribute"};
    const mt_context *outer = user;
    for (size_t i = 0; i < MT_LENGTH(codes); i++) {
        if (diagnostic->severity != MT_ERROR && strcmp(diagnostic->code, codes[i]) == 0) {
            return;
        }
    }
    outer->on_diagnostic(outer->user, diagnostic);
}

static void pass_on_file(void *user, const char *path) {
    const mt_context *outer = user;
    outer->on_file_read(outer->user, path);
}

static mt_status read_ignoring_meshes(const mt_input *input, const mt_read_options *options,
                                      const mt_context *context, mt_scene **scene) {
    mt_context outer = context ? *context : (mt_context){0};
    mt_context inner = outer;
    inner.user = &outer;
    inner.on_diagnostic = outer.on_diagnostic ? pass_on_unless_about_meshes : NULL;
    inner.on_file_read = outer.on_file_read ? pass_on_file : NULL;
    inner.on_progress = NULL;
    return mt_scene_read(input, options, &inner, scene);
}

static mt_status read_skeleton(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_rig **skeleton) {
    mt_scene *scene;
    MT_TRY(read_ignoring_meshes(input, options, context, &scene));
    const mt_status status = mt_scene_take_skeleton(scene, context, skeleton);
    mt_scene_free(scene);
    return status;
}

static mt_status read_clips(const mt_input *input, const mt_read_options *options,
                            const mt_context *context, mt_clips **clips) {
    if (input->path && mt_path_has_extension(input->path, "vmd")) {
        return mt_vmd_read(input, context, clips);
    }
    mt_rig *skeleton;
    MT_TRY(read_skeleton(input, options, context, &skeleton));
    MT_TRY(mt_clips_create(skeleton, mt_input_name(input), clips));
    MT_TRY(mt_clips_take_animations(*clips));
    return (*clips)->list ? MT_OK
                          : mt_fail(context, MT_E_UNKNOWN_NAME, mt_in_file(mt_input_name(input)),
                                    "the file has no clips");
}

mt_status mt_clips_read(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, mt_clips **clips) {
    *clips = NULL;
    const mt_status status = read_clips(input, options, context, clips);
    if (status != MT_OK) {
        mt_clips_free(*clips);
        *clips = NULL;
    }
    return status;
}

mt_status mt_model_read_animation(mt_model *model, const mt_input *input,
                                  const mt_context *context) {
    mt_clips *clips = NULL;
    mt_status status = mt_vmd_read(input, context, &clips);
    if (status == MT_OK) {
        status = mt_model_add_clip(model, mt_clips_at(clips, 0), NULL, context, NULL);
    }
    mt_clips_free(clips);
    return status;
}

/* Flattening leaves out the nodes that only place meshes, cameras and lights. */
static mt_status read_model_skeleton(const mt_input *input, const mt_read_options *options,
                                     const mt_context *context, mt_rig **skeleton) {
    mt_scene *scene;
    mt_model *model;
    MT_TRY(read_ignoring_meshes(input, options, context, &scene));
    MT_TRY(mt_scene_flatten(scene, context, &model));
    *skeleton = model->rig;
    model->rig = NULL;
    mt_model_free(model);
    return MT_OK;
}

mt_status mt_skeleton_read(const mt_input *input, const mt_read_options *options,
                           const mt_context *context, mt_rig **skeleton) {
    *skeleton = NULL;
    const bool is_model = (options && options->format != MT_FORMAT_AUTO) ||
                          (input->path && mt_format_of_path(input->path) != MT_FORMAT_AUTO);
    mt_status status = is_model ? read_model_skeleton(input, options, context, skeleton)
                                : mt_rig_json_read_skeleton(input, context, skeleton);
    if (status == MT_OK && mt_rig_joint_count(*skeleton) == 0) {
        status = mt_fail(context, MT_E_NO_RIG, mt_in_file(mt_input_name(input)),
                         "the file has no joints");
    }
    if (status != MT_OK) {
        mt_rig_free(*skeleton);
        *skeleton = NULL;
    }
    return status;
}
