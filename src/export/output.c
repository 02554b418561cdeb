#include "export/output.h"

#include <meshtool/format.h>

static bool may_add_images(const mt_model *model, const mt_write_options *write) {
    if (!mt_format_has(write->format, MT_TRAIT_IMAGE_FILES)) {
        return false;
    }
    const bool adds_any =
        write->textures == MT_TEXTURES_COPY || mt_format_has(write->format, MT_TRAIT_MAKES_IMAGES);
    for (size_t m = 0; m < mt_model_material_count(model); m++) {
        const mt_material *material = mt_model_material(model, m);
        for (size_t t = 0; t < material->texture_count; t++) {
            if (adds_any || material->textures[t].data) {
                return true;
            }
        }
    }
    return false;
}

mt_status mt_announce_output(const mt_output *output, const mt_path_names *names) {
    const mt_export_options *options = output->options;
    if (!options->before_output) {
        return MT_OK;
    }
    const mt_export_output file = {*names, may_add_images(output->model, &options->write)};
    return options->before_output(options->user, &file);
}

mt_skinner_options mt_output_skinning(const mt_output *output) {
    const mt_rig *rig = mt_model_rig(output->model);
    return (mt_skinner_options){.joint_count = mt_rig_joint_count(rig),
                                .morph_count = mt_rig_morph_count(rig),
                                .method = output->options->method,
                                .device = output->options->device};
}
