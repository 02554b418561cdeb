/* The steps that come before and after reading a PMX or PMD. */
#include "formats/mmd/builder.h"

#include "base/text/text.h"

#include <stdio.h>

mt_status mt_mmd_read_records(mt_mmd_builder *builder, const char *kind, uint32_t count,
                              mt_mmd_record_reader *read) {
    for (uint32_t i = 0; i < count; i++) {
        mt_mmd_begin(&builder->source, kind, i);
        MT_TRY(read(builder));
        MT_TRY(mt_mmd_check(&builder->source));
    }
    return MT_OK;
}

mt_status mt_mmd_name_record(mt_mmd_builder *builder) {
    if (!builder->text || !builder->text[0]) {
        free(builder->text);
        builder->text =
            mt_text_format("%s%zu", builder->source.record_kind, builder->source.record_index);
    }
    return mt_allocated(builder->text);
}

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
