/* Making a model of some of another's runs: selections, and single submeshes. */
#include "mesh/edit/select.h"

#include "base/text/text.h"
#include "material/material.h"
#include "mesh/edit/rebuild.h"
#include "rig/rig.h"

/* These three turn an index of the source's into one of the part's, adding what the part lacks. */
static mt_status adopt_name(const mt_names *from, mt_names *to, uint32_t *index) {
    return *index == MT_NONE
               ? MT_OK
               : mt_names_intern(to, from->list[*index], strlen(from->list[*index]), index);
}

static mt_status adopt_material(const mt_model *model, mt_model *part, uint32_t *index) {
    if (*index == MT_NONE) {
        return MT_OK;
    }
    const mt_material *material = &model->materials[*index];
    const size_t known = mt_count(part->materials);
    MT_TRY(mt_model_intern_material(part, material->name, strlen(material->name), index));
    return *index < known ? MT_OK : mt_material_copy(material, &part->materials[*index]);
}

static mt_status adopt_groups(const mt_model *model, mt_model *part, mt_run *run) {
    const uint32_t first = run->first_group;
    run->first_group = (uint32_t)mt_count(part->run_groups);
    for (uint32_t i = 0; i < run->group_count; i++) {
        uint32_t group = model->run_groups[first + i];
        MT_TRY(adopt_name(&model->groups, &part->groups, &group));
        MT_TRY(mt_push(part->run_groups, group));
    }
    return MT_OK;
}

/* Runs share a long list of groups, so it is worth handling once. */
static bool shares_groups(const mt_run *run, const mt_run *other) {
    return run->first_group == other->first_group && run->group_count == other->group_count;
}

static mt_status adopt_names(const mt_model *model, mt_model *part) {
    mt_run before = MT_PLAIN_RUN;
    for (size_t i = 0; i < mt_count(part->runs); i++) {
        mt_run *run = &part->runs[i];
        const bool shared = i > 0 && shares_groups(run, &before);
        before = *run;
        MT_TRY(adopt_material(model, part, &run->material));
        MT_TRY(adopt_name(&model->objects, &part->objects, &run->object));
        if (shared) {
            run->first_group = run[-1].first_group;
        } else {
            MT_TRY(adopt_groups(model, part, run));
        }
    }
    return MT_OK;
}

/* `seen` has the source's image that each of the part's is a copy of. */
static mt_status adopt_image(mt_model *part, mt_names *seen, mt_texture *texture) {
    uint32_t image;
    MT_TRY(mt_number_image(seen, texture, &image));
    if (image == mt_count(part->images)) {
        return mt_embed_image(&part->images, texture->data, texture->size, texture);
    }
    texture->data = part->images[image];
    return MT_OK;
}

static mt_status adopt_images(mt_model *part) {
    mt_names seen = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; i < mt_count(part->materials); i++) {
        mt_texture *textures = (mt_texture *)part->materials[i].textures;
        for (size_t t = 0; status == MT_OK && t < part->materials[i].texture_count; t++) {
            status = textures[t].data ? adopt_image(part, &seen, &textures[t]) : MT_OK;
        }
    }
    mt_names_free(&seen);
    return status;
}

static mt_status copy_origin(const mt_model *model, mt_model *part) {

    MT_TRY(mt_append_all(part->source_files, model->source_files));
    MT_TRY(mt_names_copy(&model->missing_libraries, &part->missing_libraries));
    MT_TRY(mt_resize_zeroed(part->libraries, mt_count(model->libraries)));
    for (size_t i = 0; i < mt_count(model->libraries); i++) {
        MT_TRY(mt_text_copy(model->libraries[i], &part->libraries[i]));
    }
    for (size_t i = 0; i < mt_count(model->frames); i++) {
        MT_TRY(mt_text_copy(model->frames[i].name, &part->frames[i].name));
    }
    return mt_text_copy(model->comment, &part->comment);
}

/* Sets `*part` to the listed runs and what they use, without the rig. The caller frees it, even
 * after a failure. */
static mt_status copy_runs(const mt_model *model, const uint32_t *runs, mt_model **part) {
    MT_TRY(mt_model_create(model->path, part));
    MT_TRY(mt_model_copy_runs(model, runs, mt_count(runs), *part));
    MT_TRY(adopt_names(model, *part));
    MT_TRY(adopt_images(*part));
    return copy_origin(model, *part);
}

mt_status mt_model_extract(const mt_model *model, uint32_t material, mt_primitive primitive,
                           mt_model **part) {
    *part = NULL;
    uint32_t *runs = NULL;
    mt_status status = MT_OK;
    for (uint32_t i = 0; status == MT_OK && i < mt_count(model->runs); i++) {
        if (model->runs[i].material == material && model->runs[i].primitive == primitive) {
            status = mt_push(runs, i);
        }
    }
    if (status == MT_OK) {
        status = copy_runs(model, runs, part);
    }
    if (status == MT_OK && model->rig) {
        status = mt_rig_copy(model->rig, &(*part)->rig);
    }
    if (status != MT_OK) {
        mt_model_free(*part);
        *part = NULL;
    }
    mt_release(runs);
    return status;
}

static const char *const nouns[] = {
    [MT_SELECT_MATERIAL] = "material", [MT_SELECT_OBJECT] = "object", [MT_SELECT_GROUP] = "group"};

static const mt_names *names_for(const mt_model *model, mt_select_by by) {
    return by == MT_SELECT_MATERIAL ? &model->material_names
           : by == MT_SELECT_OBJECT ? &model->objects
                                    : &model->groups;
}

/* `hits` says which names the selector matches. */
static bool run_matches(const mt_model *model, const mt_run *run, mt_select_by by,
                        const bool *hits) {
    if (by != MT_SELECT_GROUP) {
        const uint32_t name = by == MT_SELECT_MATERIAL ? run->material : run->object;
        return name != MT_NONE && hits[name];
    }
    for (uint32_t i = 0; i < run->group_count; i++) {
        if (hits[model->run_groups[run->first_group + i]]) {
            return true;
        }
    }
    return false;
}

static void warn_unmatched(const mt_model *model, mt_selector selector, const mt_context *context) {
    const char *nearest = mt_names_nearest(names_for(model, selector.by), selector.pattern);
    if (nearest && strcmp(nearest, selector.pattern) != 0) {
        mt_warn(context, MT_W_UNMATCHED_SELECTOR, mt_in_file(model->path),
                "no face's %s matches '%s'; the nearest name is '%s'", nouns[selector.by],
                selector.pattern, nearest);
    } else {
        mt_warn(context, MT_W_UNMATCHED_SELECTOR, mt_in_file(model->path),
                "no face's %s matches '%s'", nouns[selector.by], selector.pattern);
    }
}

static mt_status mark_runs(const mt_model *model, mt_selector selector, const mt_context *context,
                           bool *marks) {
    if ((size_t)selector.by >= MT_LENGTH(nouns) || !selector.pattern) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a selector needs a pattern for materials, objects or groups");
    }
    const mt_names *names = names_for(model, selector.by);
    bool *hits = NULL;
    MT_TRY(mt_resize(hits, mt_count(names->list)));
    for (size_t i = 0; i < mt_count(hits); i++) {
        /* A name such as "wall[2]" also matches itself. */
        hits[i] = strcmp(selector.pattern, names->list[i]) == 0 ||
                  fnmatch(selector.pattern, names->list[i], 0) == 0;
    }
    bool matches = false;
    bool any = false;
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        const mt_run *run = &model->runs[i];
        if (i == 0 || selector.by != MT_SELECT_GROUP || !shares_groups(run, run - 1)) {
            matches = run_matches(model, run, selector.by, hits);
        }
        marks[i] |= matches;
        any |= matches;
    }
    mt_release(hits);
    if (!any) {
        warn_unmatched(model, selector, context);
    }
    return MT_OK;
}

mt_status mt_list_selected_runs(const mt_model *model, const mt_selector *selectors, size_t count,
                                const mt_context *context, uint32_t **runs) {
    bool *marks = NULL;
    mt_status status = mt_resize_zeroed(marks, mt_count(model->runs));
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        status = mark_runs(model, selectors[i], context, marks);
    }
    for (uint32_t i = 0; status == MT_OK && i < mt_count(marks); i++) {
        status = marks[i] ? mt_push(*runs, i) : MT_OK;
    }
    mt_release(marks);
    MT_TRY(status);
    return *runs ? MT_OK
                 : mt_fail(context, MT_E_NOTHING_SELECTED, mt_in_file(model->path),
                           "no face is selected");
}

mt_status mt_model_select(mt_model *model, const mt_selector *selectors, size_t count,
                          const mt_context *context) {
    uint32_t *runs = NULL;
    mt_model *part = NULL;
    mt_status status = mt_list_selected_runs(model, selectors, count, context, &runs);
    if (status == MT_OK) {
        status = copy_runs(model, runs, &part);
    }
    if (status == MT_OK) {
        const mt_model whole = *model;
        *model = *part;
        model->rig = whole.rig;
        *part = whole;
        part->rig = NULL;
    }
    mt_model_free(part);
    mt_release(runs);
    return status;
}
