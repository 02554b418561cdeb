#include "export/clips.h"

#include "base/io/path.h"
#include "base/text/text.h"
#include "export/paths.h"
#include "scene/scene.h"

typedef struct chooser {
    mt_scene *scene;
    const mt_export_options *options;
    const mt_context *context;
    mt_joint_map *given_map;
    mt_joint_map *used_map; /* the pairs that are still to be written */
    mt_chosen_clip **chosen;
} chooser;

static size_t animation_count(const mt_scene *scene) {
    return scene->flat ? mt_rig_animation_count(scene->model->rig) : mt_count(scene->clips);
}

const mt_animation *mt_animation_at(const mt_scene *scene, size_t animation) {
    return scene->flat ? &scene->model->rig->animations[animation]
                       : &scene->clips[animation].animation;
}

char *mt_animation_label(const mt_scene *scene, size_t animation) {
    const char *name = mt_animation_at(scene, animation)->name;
    return name && *name ? strdup(name) : mt_text_format("%zu", animation);
}

static bool has_animation_named(const mt_scene *scene, const char *name) {
    for (size_t i = 0; i < animation_count(scene); i++) {
        const char *own = mt_animation_at(scene, i)->name;
        if (own && strcmp(own, name) == 0) {
            return true;
        }
    }
    return false;
}

size_t mt_clip_path_length(const char *request) {
    for (const char *end = request;; end++) {
        end += strcspn(end, "#");
        /* The last few characters hold any extension, and its ".gz". */
        char tail[32] = "";
        const size_t size = MT_MIN((size_t)(end - request), sizeof tail - 1);
        memcpy(tail, end - size, size);
        if (mt_format_of_path(tail) != MT_FORMAT_AUTO ||
            strcasecmp(mt_path_extension(tail), "vmd") == 0) {
            return (size_t)(end - request);
        }
        if (!*end) {
            return 0;
        }
    }
}

static bool picks_own_clip(const mt_scene *scene, const char *request) {
    return has_animation_named(scene, request) ||
           (strcmp(request, "all") != 0 && mt_clip_path_length(request) == 0);
}

static mt_status choose_once(const chooser *state, mt_chosen_clip clip) {
    for (size_t i = 0; i < mt_count(*state->chosen); i++) {
        if ((*state->chosen)[i].animation == clip.animation) {
            return MT_OK;
        }
    }
    return mt_push(*state->chosen, clip);
}

static const char *name_of_own(const void *scene, size_t animation) {
    return mt_animation_at(scene, animation)->name;
}

static mt_status choose_own(const chooser *state, const char *request) {
    size_t animation;
    MT_TRY(mt_find_animation_name(request, state->scene, animation_count(state->scene), name_of_own,
                                  MT_NOWHERE, state->context, &animation));
    return choose_once(state, (mt_chosen_clip){animation, request});
}

static mt_status choose_all_own(const chooser *state, size_t count) {
    if (count == 0) {
        return mt_fail(state->context, MT_E_UNKNOWN_NAME, MT_NOWHERE, "the model has no animation");
    }
    if (state->options->motion.name) {
        mt_note(state->context, MT_W_UNUSED_OPTION, MT_NOWHERE,
                "the clips that 'all' picks keep their names; pick one to name it '%s'",
                state->options->motion.name);
    }
    for (size_t i = 0; i < count; i++) {
        MT_TRY(choose_once(state, (mt_chosen_clip){.animation = i}));
    }
    return MT_OK;
}

static mt_status write_used_map(chooser *state, const char *animation) {
    const mt_export_options *options = state->options;
    const mt_path_names names = {.source = options->source, .animation = animation};
    char *path = mt_path_expand(options->motion.joint_map_path, &names);
    const mt_status status =
        path ? mt_joint_map_write(state->used_map, path, options->write.transaction, state->context)
             : MT_OUT_OF_MEMORY;
    free(path);
    mt_joint_map_free(state->used_map);
    state->used_map = NULL;
    return status;
}

static mt_status bind_clip(chooser *state, const mt_clip *clip, const char *name) {
    const mt_motion *motion = &state->options->motion;
    if (motion->joint_map_path && !state->used_map) {
        MT_TRY(mt_joint_map_create(&state->used_map));
    }
    const mt_bind_options binding = {.name = motion->name ? motion->name : name,
                                     .retarget = motion->retarget,
                                     .joint_map = state->given_map,
                                     .used_joint_map = state->used_map};
    mt_bind_result bound;
    MT_TRY(mt_scene_add_clip(state->scene, clip, &binding, state->context, &bound));
    MT_TRY(mt_push(*state->chosen, (mt_chosen_clip){.animation = bound.animation}));
    return mt_pattern_has(motion->joint_map_path, "{animation}")
               ? write_used_map(state, mt_animation_at(state->scene, bound.animation)->name)
               : MT_OK;
}

static bool means_all(const mt_clips *clips, const char *wanted) {
    bool all = wanted && strcmp(wanted, "all") == 0;
    for (size_t i = 0; all && i < mt_clips_count(clips); i++) {
        const char *name = mt_clip_view(mt_clips_at(clips, i)).name;
        all = !name || strcmp(name, wanted) != 0;
    }
    return all;
}

static const char *name_of_clip(const mt_clip *clip, const char *otherwise) {
    const char *name = mt_clip_view(clip).name;
    return name && *name ? name : otherwise;
}

/* `wanted` is what followed the "#", or NULL. */
static mt_status bind_clips(chooser *state, const mt_clips *clips, const char *wanted,
                            const char *stem) {
    const mt_clip *clip;
    if (!means_all(clips, wanted)) {
        MT_TRY(mt_clips_find(clips, wanted, state->context, &clip));
        return bind_clip(state, clip, wanted ? name_of_clip(clip, stem) : stem);
    }
    for (size_t i = 0; (clip = mt_clips_at(clips, i)); i++) {
        /* Exporters leave empty takes in their files. */
        if (mt_clip_view(clip).track_count > 0 || mt_clips_count(clips) == 1) {
            MT_TRY(bind_clip(state, clip, name_of_clip(clip, stem)));
        }
    }
    return MT_OK;
}

static mt_status choose_from_file(chooser *state, const char *request) {
    const size_t length = mt_clip_path_length(request);
    char *path = strndup(request, length);
    char *stem = path ? mt_source_stem(path) : NULL;
    const mt_read_options *given = state->options->motion.reading;
    mt_read_options reading = given ? *given : (mt_read_options){0};
    reading.format = MT_FORMAT_AUTO;
    mt_clips *clips = NULL;
    mt_status status =
        stem ? mt_clips_read(&(mt_input){.path = path}, &reading, state->context, &clips)
             : MT_OUT_OF_MEMORY;
    if (status == MT_OK) {
        status = bind_clips(state, clips, request[length] ? request + length + 1 : NULL, stem);
    }
    mt_clips_free(clips);
    free(stem);
    free(path);
    return status;
}

static mt_status choose_each(chooser *state) {
    const mt_motion *motion = &state->options->motion;
    if (motion->joint_map) {
        MT_TRY(mt_joint_map_read(motion->joint_map, state->context, &state->given_map));
    }
    const size_t own_count = animation_count(state->scene);
    for (size_t i = 0; i < motion->animation_count; i++) {
        const char *request = motion->animations[i];
        MT_TRY(picks_own_clip(state->scene, request) ? choose_own(state, request)
               : strcmp(request, "all") == 0         ? choose_all_own(state, own_count)
                                                     : choose_from_file(state, request));
    }
    return state->used_map ? write_used_map(state, NULL) : MT_OK;
}

mt_status mt_choose_clips(mt_scene *scene, const mt_export_options *options,
                          const mt_context *context, mt_chosen_clip **chosen) {
    chooser state = {.scene = scene, .options = options, .context = context, .chosen = chosen};
    const mt_status status = options->motion.animation_count > 0 ? choose_each(&state) : MT_OK;
    mt_joint_map_free(state.given_map);
    mt_joint_map_free(state.used_map);
    return status;
}
