#include "cli/load.h"

#include "cli/system.h"

#include <errno.h>

static ptrdiff_t read_stdin(void *user, void *buffer, size_t capacity) {
    (void)user;
    size_t count;
    errno = mt_os_read(STANDARD_INPUT, MT_NEXT_BYTES, buffer, capacity, &count);
    return errno ? -1 : (ptrdiff_t)count;
}

mt_input input_at(const char *path) {
    return strcmp(path, "-") == 0 ? (mt_input){.path = "<stdin>", .read = read_stdin}
                                  : (mt_input){.path = path};
}

/* A budget for weights must see all that the file has. */
static uint32_t weights_to_keep(const settings *given) {
    return given->max_weights.given && !given->weights.given ? MT_ALL_WEIGHTS
                                                             : (uint32_t)given->weights.value;
}

mt_read_options read_options(const settings *given, const char *path) {
    return (mt_read_options){.format = input_format(given, path),
                             .encoding = given->encoding,
                             .search_paths = given->search_paths,
                             .search_path_count = arrlenu(given->search_paths),
                             .confine = given->confine,
                             .keep_lines = given->command->groups & CHECK_OPTIONS,
                             .keep_frames = given->command->groups & DIFF_OPTIONS,
                             .max_weights = weights_to_keep(given)};
}

mt_status load_model(job *work, const char *path, mt_model **model) {
    const mt_input input = input_at(path);
    const mt_read_options options = read_options(work->given, path);
    MT_TRY(mt_model_read(&input, &options, &work->context, model));
    if (!work->given->rig) {
        return MT_OK;
    }
    const mt_input rig = input_at(work->given->rig);
    return mt_model_read_rig(*model, &rig, &work->context);
}

mt_status load_scene(job *work, const char *path, mt_scene **scene) {
    if (!work->given->rig) {
        const mt_input input = input_at(path);
        const mt_read_options options = read_options(work->given, path);
        return mt_scene_read(&input, &options, &work->context, scene);
    }
    *scene = NULL;
    mt_model *model;
    const mt_status status = load_model(work, path, &model);
    if (status != MT_OK) {
        mt_model_free(model);
        return status;
    }
    return mt_scene_of_model(model, scene);
}
