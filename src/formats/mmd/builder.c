/* The steps that come before and after reading a PMX or PMD. */
#include "formats/mmd/builder.h"

#include <stdio.h>

static void warn_of_extras(const mt_mmd_builder *builder) {
    static const char *const names[MT_MMD_EXTRA_COUNT] = {"additional UV set",   "sphere map",
                                                          "additional UV morph", "material morph",
                                                          "flip morph",          "impulse morph"};
    char list[MT_MMD_EXTRA_COUNT * 48];
    char *end = list;
    for (size_t i = 0; i < MT_MMD_EXTRA_COUNT; i++) {
        const size_t count = builder->extras[i];
        if (count > 0) {
            end += sprintf(end, "%s%zu %s%s", end == list ? "" : ", ", count, names[i],
                           count == 1 ? "" : "s");
        }
    }
    if (end != list) {
        mt_warn(builder->source.context, MT_W_IGNORED_DATA, mt_in_file(builder->source.file),
                "not read: %s", list);
    }
}

static mt_status build(mt_mmd_builder *builder, mt_status (*read)(mt_mmd_builder *builder)) {
    builder->model->uv_top_left = true;
    builder->model->float_positions = true;
    MT_TRY(mt_rig_create(&builder->model->rig));
    MT_TRY(read(builder));
    MT_TRY(mt_mmd_check(&builder->source));
    MT_TRY(mt_mmd_finish_geometry(builder));
    MT_TRY(mt_mmd_finish_bones(builder));
    MT_TRY(mt_mmd_order_groups(builder));
    warn_of_extras(builder);
    return MT_OK;
}

mt_status mt_mmd_build(mt_mmd_builder *builder, const mt_input *input, const char *magic,
                       const char *format, const mt_context *context,
                       mt_status (*read)(mt_mmd_builder *builder)) {
    mt_status status = mt_mmd_open(&builder->source, input, magic, format, context);
    if (status == MT_OK) {
        status = build(builder, read);
    }
    mt_mmd_close(&builder->source);
    free(builder->text);
    mt_release(builder->corners);
    mt_release(builder->bone_positions);
    mt_release(builder->rules);
    mt_release(builder->offsets);
    return status;
}
