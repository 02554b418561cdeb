#include "export/prepare.h"

#include "export/edits.h"
#include "export/paths.h"
#include "export/poses.h"
#include "export/source_order.h"
#include "export/textures.h"
#include "formats/blob_tree.h"
#include "mesh/attributes.h"
#include "scene/scene.h"

#include <meshtool/format.h>

bool mt_output_has(const mt_export_options *options, unsigned traits) {
    const unsigned keep = options->buffers.extras.keep;
    const unsigned kept =
        (keep & MT_KEEP_CLIPS ? MT_TRAIT_CLIPS : 0) | (keep & MT_KEEP_NODES ? MT_TRAIT_NODES : 0);
    return (kept & traits) || mt_format_has(options->write.format, traits);
}

static bool layout_has(const mt_export_options *options, uint32_t attributes) {
    return options->buffers.layout && (mt_layout_attributes(options->buffers.layout) & attributes);
}

bool mt_writes_each_clip(const mt_export_options *options) {
    const bool holds_many = mt_output_has(options, MT_TRAIT_NODES) || options->buffers.extras.keep;
    return options->skin || !holds_many || mt_pattern_has(options->path, "{animation}");
}

static bool sets_timing(const mt_motion *motion) {
    return motion->fps != 0 || motion->first_frame > 0 || motion->frame_count > 0 ||
           motion->time_count > 0;
}

/* Naming a clip that the output would have anyway, for no other purpose, asks for its frames. */
static bool samples_own_clips(const mt_export_options *options) {
    return options->motion.name || (!mt_writes_each_clip(options) && !options->motion.in_place);
}

/* What needs the whole scene in one space, or NULL if its nodes can stay. */
static const char *reason_to_flatten(const mt_export_job *job) {
    const mt_export_options *options = &job->options;
    return options->skin                                ? "baking poses"
           : options->rig || options->rig_path          ? "a rig file"
           : mt_pattern_has(options->path, "{submesh}") ? "a file for each submesh"
           : options->vertex_order == MT_ORDER_SOURCE   ? "keeping the source's vertex order"
           : options->motion.pose_file_count > 0        ? "making a clip of poses"
                                                        : NULL;
}

static mt_status flatten_if_needed(mt_export_job *job) {
    if (job->scene->flat) {
        return MT_OK;
    }
    if (mt_output_has(&job->options, MT_TRAIT_NODES) && !job->options.flatten) {
        const char *reason = reason_to_flatten(job);
        if (!reason) {
            return MT_OK;
        }
        mt_note(job->context, MT_W_FLATTENED, MT_NOWHERE,
                "%s needs one space, so the output lacks the scene's node tree, cameras and lights",
                reason);
    } else if (job->options.path && (job->scene->cameras || job->scene->lights)) {
        mt_note(job->context, MT_W_FLATTENED, MT_NOWHERE,
                "the output is one space, without the scene's cameras and lights");
    }
    mt_scene *tree = job->scene;
    job->scene = NULL;
    mt_model *model;
    MT_TRY(mt_scene_flatten(tree, job->context, &model));
    return mt_scene_of_model(model, &job->scene);
}

static void note_rig_data_left_out(const mt_export_job *job) {
    const mt_model *model = job->scene->model;
    const bool has_weights = mt_model_attributes(model) & MT_BIT(MT_WEIGHTS);
    const char *lost[3];
    size_t count = 0;
    if (has_weights) {
        lost[count++] = "skin weights";
    }
    if (mt_rig_morph_count(model->rig) > 0) {
        lost[count++] = "morphs";
    }
    if (mt_rig_animation_count(model->rig) > 0) {
        lost[count++] = "animation clips";
    }
    if (count > 0 && mt_output_has(&job->options, MT_TRAIT_GEOMETRY)) {
        mt_note(job->context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE,
                "the %s output is the rest pose, without the model's %s%s%s%s%s",
                mt_format_name(job->options.write.format), lost[0], count > 2 ? ", " : "",
                count > 2 ? lost[1] : "", count > 1 ? " and " : "",
                count > 1 ? lost[count - 1] : "");
    }
}

/* Vertices stay in bind space only if their weights go along. */
static mt_status pose_at_rest_if_needed(const mt_export_job *job) {
    const mt_export_options *options = &job->options;
    mt_model *model = job->scene->model;
    if (!model->rig || options->skin || options->rig_path ||
        mt_output_has(options, MT_TRAIT_CLIPS) || layout_has(options, MT_WEIGHT_ATTRIBUTES) ||
        mt_kept(&options->buffers.extras) & MT_KEEP_RIG) {
        return MT_OK;
    }
    note_rig_data_left_out(job);
    return mt_output_has(options, MT_TRAIT_JOINTS)
               ? mt_model_bake_keeping_joints(model, job->context)
               : mt_model_bake_rest_pose(model, job->context);
}

static mt_status check_flat_model(const mt_export_job *job) {
    const mt_export_options *options = &job->options;
    const mt_model *model = job->scene->model;
    const bool has_mesh = mt_count(model->positions) > 0;
    const bool wants_vertices =
        options->path ? mt_output_has(options, MT_TRAIT_GEOMETRY) : !options->skeleton_only;
    if (!has_mesh && model->rig && wants_vertices &&
        (options->skin || !mt_output_has(options, MT_TRAIT_NODES))) {
        return mt_fail(job->context, MT_E_NOT_A_MESH, MT_NOWHERE,
                       "the file has joints or clips, but no mesh");
    }
    if (options->motion.pose_file_count + options->motion.animation_count == 0) {
        return MT_OK;
    }
    if (!model->rig) {
        return mt_fail(job->context, MT_E_NO_RIG, MT_NOWHERE, "the model has no rig to pose");
    }
    const bool moves_vertices =
        (mt_model_attributes(model) & MT_BIT(MT_WEIGHTS)) || mt_rig_morph_count(model->rig) > 0;
    return has_mesh && wants_vertices && !moves_vertices
               ? mt_fail(job->context, MT_E_NO_RIG, MT_NOWHERE,
                         "the model has no weights, so no pose would move it")
               : MT_OK;
}

static mt_status edit_scene(mt_export_job *job) {
    mt_export_options *options = &job->options;
    const bool keeps_order = options->vertex_order == MT_ORDER_SOURCE;
    mt_edits edits = options->edits;
    if (keeps_order && edits.optimize) {
        mt_note(job->context, MT_W_UNUSED_OPTION, MT_NOWHERE,
                "the vertices keep the source's order, so the mesh is not optimized");
        edits.optimize = false;
    }
    /* The best order for meshopt depends on the bytes that are stored, so the writer finds it. */
    if (edits.optimize && options->write.compression == MT_COMPRESS_MESHOPT &&
        mt_output_has(options, MT_TRAIT_COMPRESSION)) {
        options->write.optimize = true;
        edits.optimize = false;
    }
    const bool needs_normals = layout_has(options, MT_BIT(MT_NORMAL));
    MT_TRY(mt_apply_edits(job->scene, &edits, needs_normals, job->context));
    const bool keeps_attributes = !mt_output_has(options, MT_TRAIT_POINT_CACHE);
    return keeps_order ? mt_use_source_order(job->scene->model, keeps_attributes, needs_normals,
                                             job->context)
                       : MT_OK;
}

static mt_status finish_clips(mt_export_job *job) {
    const mt_export_options *options = &job->options;
    const mt_motion *motion = &options->motion;
    for (size_t i = 0; i < mt_count(job->clips); i++) {
        mt_chosen_clip *clip = &job->clips[i];
        if (motion->in_place) {
            MT_TRY(mt_scene_hold_in_place(job->scene, clip->animation, job->context));
        }
        /* MMD's motions are nothing without the rig's rules, so only their poses can be written. */
        const bool is_sampled = sets_timing(motion) ||
                                (clip->request && samples_own_clips(options)) ||
                                mt_animation_at(job->scene, clip->animation)->is_motion;
        if (is_sampled && !options->skin) {
            MT_TRY(mt_add_sampled_clip(job->scene, motion, clip, job->context));
        }
    }
    mt_drop_superseded_clips(job->scene, job->clips);
    if (motion->pose_file_count == 0 || options->skin) {
        return MT_OK;
    }
    const size_t added = mt_rig_animation_count(job->scene->model->rig);
    MT_TRY(mt_add_sampled_clip(job->scene, motion, NULL, job->context));
    return mt_push(job->clips, (mt_chosen_clip){.animation = added});
}

mt_status mt_prepare_scene(mt_export_job *job) {
    MT_TRY(flatten_if_needed(job));
    if (job->options.rig) {
        MT_TRY(mt_model_read_rig(job->scene->model, job->options.rig, job->context));
    }
    if (job->scene->flat) {
        MT_TRY(check_flat_model(job));
        MT_TRY(pose_at_rest_if_needed(job));
    }
    /* Clips bind before any edit moves the skeleton, but lose their travel in the final space. */
    MT_TRY(mt_choose_clips(job->scene, &job->options, job->context, &job->clips));
    MT_TRY(edit_scene(job));
    if ((job->options.compress_textures || job->options.max_texture_size > 0) &&
        mt_output_has(&job->options, MT_TRAIT_TEXTURES)) {
        MT_TRY(mt_bake_textures(job->scene->model, &job->options, job->context));
    }
    return finish_clips(job);
}
