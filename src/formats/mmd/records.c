/* Reading and naming the records of a list. */
#include "base/text/text.h"
#include "formats/mmd/builder.h"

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
