#include "formats/obj/read/naming.h"

#include "base/text/text.h"
#include "formats/obj/mtl/mtl.h"

mt_obj_naming mt_obj_naming_for(mt_model *model, mt_obj_notes *notes) {
    return (mt_obj_naming){model, notes, .object = MT_NONE, .material = MT_NONE,
                           .smoothing = MT_SMOOTHING_UNSET};
}

void mt_obj_naming_free(mt_obj_naming *naming) {
    mt_release(naming->groups);
    mt_release(naming->next_object.text);
    mt_release(naming->next_groups.text);
    mt_release(naming->next_material.text);
    mt_release(naming->group_lines);
    mt_names_free(&naming->materials.names);
    mt_release(naming->materials.first_lines);
    mt_names_free(&naming->libraries.names);
    mt_release(naming->libraries.first_lines);
    mt_release(naming->model_materials);
}

/* An empty name is MT_NONE. */
static mt_status intern(mt_obj_naming *naming, mt_names *names, mt_span name, uint64_t line,
                        uint32_t *index) {
    *index = MT_NONE;
    if (name.begin == name.end) {
        return MT_OK;
    }
    const size_t count_before = mt_count(names->list);
    MT_TRY(mt_names_intern(names, name.begin, mt_span_size(name), index));
    if (*index == count_before && !mt_text_is_utf8(names->list[*index])) {
        mt_obj_note_times(naming->notes, MT_NOTE_NON_UTF8_NAME, line, 1, name);
    }
    return MT_OK;
}

static mt_status mention(mt_obj_naming *naming, mt_obj_mentions *mentions, mt_span name,
                         uint64_t line, uint32_t *index) {
    MT_TRY(intern(naming, &mentions->names, name, line, index));
    return *index == mt_count(mentions->first_lines) ? mt_push(mentions->first_lines, line) : MT_OK;
}

static mt_status hold(mt_obj_pending *pending, const char *text, uint64_t line) {
    pending->line = line;
    pending->waiting = true;
    mt_truncate(pending->text, 0);
    return mt_append(pending->text, text, strlen(text) + 1);
}

static mt_span release(mt_obj_pending *pending) {
    pending->waiting = false;
    return (mt_span){pending->text, &mt_last(pending->text)};
}

mt_status mt_obj_naming_apply(mt_obj_naming *naming, const mt_obj_chunk *chunk,
                              const mt_obj_statement *statement) {
    const uint64_t line = chunk->first_line + statement->line;
    char *text = (char *)statement->text;
    uint32_t index;
    switch (statement->kind) {
    case MT_OBJ_OBJECT:
        return hold(&naming->next_object, text, line);
    case MT_OBJ_GROUPS:
        return hold(&naming->next_groups, text, line);
    case MT_OBJ_MATERIAL:
        return hold(&naming->next_material, text, line);
    case MT_OBJ_LIBRARIES:
        return mention(naming, &naming->libraries, (mt_span){text, text + strlen(text)}, line,
                       &index);
    case MT_OBJ_SMOOTHING:
        naming->smoothing = statement->smoothing;
        return MT_OK;
    default:
        return MT_OK;
    }
}

static mt_status settle_groups(mt_obj_naming *naming) {
    const uint64_t line = naming->next_groups.line;
    mt_span rest = release(&naming->next_groups);
    mt_truncate(naming->groups, 0);
    for (mt_span name; mt_obj_take_field(&rest, &name);) {
        uint32_t group;
        MT_TRY(intern(naming, &naming->model->groups, name, line, &group));
        MT_TRY(mt_resize_zeroed(naming->group_lines, mt_count(naming->model->groups.list)));
        if (naming->group_lines[group] != line) {
            naming->group_lines[group] = line;
            MT_TRY(mt_push(naming->groups, group));
        }
    }
    return MT_OK;
}

mt_status mt_obj_naming_settle(mt_obj_naming *naming) {
    if (naming->next_object.waiting) {
        MT_TRY(intern(naming, &naming->model->objects, release(&naming->next_object),
                      naming->next_object.line, &naming->object));
    }
    if (naming->next_material.waiting) {
        MT_TRY(mention(naming, &naming->materials, release(&naming->next_material),
                       naming->next_material.line, &naming->material));
    }
    return naming->next_groups.waiting ? settle_groups(naming) : MT_OK;
}

static mt_status read_libraries(const mt_obj_naming *naming, const char *file,
                                const mt_read_options *options, const mt_context *context) {
    const mt_obj_mentions *libraries = &naming->libraries;
    mt_names seen = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; i < mt_count(libraries->first_lines) && status == MT_OK; i++) {
        status = mt_mtl_read_libraries(libraries->names.list[i],
                                       mt_at_line(file, libraries->first_lines[i]), options,
                                       context, &seen, naming->model);
    }
    mt_names_free(&seen);
    return status;
}

mt_status mt_obj_naming_finish(mt_obj_naming *naming, const char *file,
                               const mt_read_options *options, const mt_context *context) {
    MT_TRY(read_libraries(naming, file, options, context));
    const mt_obj_mentions *used = &naming->materials;
    MT_TRY(mt_resize(naming->model_materials, mt_count(used->first_lines)));
    size_t missing_count = 0, first_missing = 0;
    for (size_t i = 0; i < mt_count(used->first_lines); i++) {
        const char *name = used->names.list[i];
        uint32_t *material = &naming->model_materials[i];
        MT_TRY(mt_model_intern_material(naming->model, name, strlen(name), material));
        if (!naming->model->materials[*material].defined && missing_count++ == 0) {
            first_missing = i;
        }
    }
    if (missing_count > 0) {
        mt_warn_times(context, MT_W_MISSING_MATERIAL,
                      mt_at_line(file, used->first_lines[first_missing]), missing_count,
                      "no library defines the material '%s'", used->names.list[first_missing]);
    }
    return MT_OK;
}
