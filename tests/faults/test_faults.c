/* Every reader and writer, under each fault in turn. Sanitizers watch for crashes and leaks. */
#include "base/array.h"
#include "base/index_table.h"
#include "faults/failing_memory.h"
#include "faults/parsers.h"
#include "support/testing.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t faults_injected;

typedef struct seed {
    const parser *reader;
    char path[512];
    char *bytes;
    size_t size;
} seed;

static void for_each_seed(void (*visit)(seed *each)) {
    for (const parser *reader = parsers; reader->name; reader++) {
        for (const char *const *name = reader->seeds; *name; name++) {
            seed each = {.reader = reader};
            snprintf(each.path, sizeof each.path, "%s/%s", DATA_FOLDER, *name);
            each.bytes = read_file(each.path, &each.size);
            visit(&each);
            free(each.bytes);
        }
    }
}

static mt_status read_input(const seed *from, mt_input input, mt_model **model) {
    size_t errors;
    const mt_context context = counting_errors(&errors);
    input.path = from->path;
    const mt_status status = from->reader->read(from->reader, &input, &context, model);
    require_explained(status, errors);
    return status;
}

static mt_status read_seed(const seed *from, size_t size, mt_model **model) {
    return read_input(from, (mt_input){.data = from->bytes, .size = size}, model);
}

/* Hashes the names and bytes of the files in out/, and removes them. 0 if there are none. */
static uint64_t take_outputs(void) {
    uint64_t hash = 0;
    DIR *folder = opendir("out");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[300];
        snprintf(path, sizeof path, "out/%s", entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            size_t size;
            char *bytes = read_file(path, &size);
            hash += mt_hash(bytes, size) ^ mt_hash(path, strlen(path));
            free(bytes);
            unlink(path);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return hash;
}

/* Frees the model. */
static uint64_t fingerprint(mt_model *model) {
    if (model) {
        mt_model_write(model, "out/a.obj", NULL, NULL);
        mt_model_write(model, "out/a.glb", NULL, NULL);
    }
    mt_model_free(model);
    return take_outputs();
}

static uint64_t fingerprint_of_seed(const seed *from) {
    mt_model *model;
    assert_ok(read_seed(from, from->size, &model));
    return fingerprint(model);
}

/* Using every model that survives would take minutes; the fuzzers do that. */
static void read_damaged(const seed *damaged, size_t size) {
    mt_model *model;
    const mt_status status = read_seed(damaged, size, &model);
    assert_int_not_equal(status, MT_OUT_OF_MEMORY);
    if (status == MT_OK && faults_injected % 16 == 0) {
        use_model(model);
    }
    mt_model_free(model);
    faults_injected++;
}

static void cut_everywhere(seed *each) {
    for (size_t size = 0; size < each->size; size++) {
        read_damaged(each, size);
    }
}

static void patch_everywhere(seed *each) {
    uint64_t random = 5;
    for (size_t at = 0; at < each->size; at++) {
        const char original = each->bytes[at];
        const char patches[] = {'\0', '\x7F', '\x80', '\xFF', '9', '-', (char)(original + 1)};
        each->bytes[at] = patches[random_below(&random, sizeof patches)];
        read_damaged(each, each->size);
        each->bytes[at] = original;
    }
}

static ptrdiff_t read_one_byte(void *user, void *buffer, size_t capacity) {
    seed *rest = user;
    if (rest->size == 0) {
        return 0;
    }
    *(char *)buffer = *rest->bytes++;
    rest->size--;
    return 1;
}

static void read_byte_by_byte(seed *each) {
    seed rest = *each;
    mt_model *model;
    assert_ok(read_input(each, (mt_input){.read = read_one_byte, .user = &rest}, &model));
    const uint64_t read_slowly = fingerprint(model);
    assert_int_equal(read_slowly, fingerprint_of_seed(each));
}

static void fail_each_allocation_of_reading(seed *each) {
    const uint64_t whole = fingerprint_of_seed(each);
    for (size_t number = 0, reached = true; reached; number++, faults_injected++) {
        mt_model *model;
        fail_allocation(number);
        const mt_status status = read_seed(each, each->size, &model);
        reached = stop_failing();
        if (status == MT_OK) {
            assert_int_equal(fingerprint(model), whole);
        } else {
            assert_int_equal(status, MT_OUT_OF_MEMORY);
            mt_model_free(model);
        }
    }
}

/* Between them, these models have everything that a writer or an edit handles. */
static bool is_rich(const seed *each) {
    const char *extension = strrchr(each->path, '.');
    return strcmp(extension, ".obj") == 0 || strstr(each->path, "features.glb") ||
           strcmp(extension, ".vmd") == 0;
}

static mt_status run_operation(const operation *chosen, mt_model *model) {
    char path[32];
    snprintf(path, sizeof path, "out/a.%s", chosen->extension ? chosen->extension : "");
    size_t errors;
    const mt_context context = counting_errors(&errors);
    const mt_status status = chosen->run(model, path, &context);
    require_explained(status, errors);
    return status;
}

static void fail_each_allocation_of_using(seed *each) {
    for (const operation *chosen = operations; is_rich(each) && chosen->name; chosen++) {
        mt_model *model;
        assert_ok(read_seed(each, each->size, &model));
        assert_ok(run_operation(chosen, model));
        const uint64_t whole = take_outputs();
        for (size_t number = 0, reached = true; reached; number++, faults_injected++) {
            if (strcmp(chosen->name, "edit") == 0) {
                mt_model_free(model);
                assert_ok(read_seed(each, each->size, &model));
            }
            fail_allocation(number);
            const mt_status status = run_operation(chosen, model);
            reached = stop_failing();
            if ((status != MT_OK && status != MT_OUT_OF_MEMORY) ||
                take_outputs() != (status == MT_OK ? whole : 0)) {
                fail_msg("%s of %s: status %d at allocation %zu", chosen->name, each->path, status,
                         number);
            }
        }
        mt_model_free(model);
    }
}

static mt_status triangulate(void *user, mt_model *mesh, const mt_context *context) {
    return mt_model_set_primitive(mesh, MT_TRIANGLES, context);
}

static mt_status edit_and_write(mt_scene *scene, mt_compression compression) {
    const mt_placement mirror = {.axes = {1, 3, 2}, .scale = 2, .center = true};
    MT_TRY(mt_scene_select(scene, &(mt_selector){MT_SELECT_OBJECT, "*"}, 1, NULL));
    MT_TRY(mt_scene_weld(scene, 1e-3, NULL));
    MT_TRY(mt_scene_place(scene, &mirror, NULL));
    MT_TRY(mt_scene_edit_meshes(scene, triangulate, NULL, NULL));
    const mt_write_options options = {.quantize = true, .compression = compression};
    return mt_scene_write(scene, "out/a.gltf", &options, NULL);
}

static void fail_each_allocation_of_keeping_a_tree(seed *each) {
    if (each->reader->format != MT_FORMAT_GLB) {
        return;
    }
    for (mt_compression method = MT_COMPRESS_NONE; method <= MT_COMPRESS_MESHOPT; method++) {
        uint64_t whole = 0;
        for (size_t round = 0, reached = true; reached; round++, faults_injected++) {
            mt_scene *scene;
            assert_ok(mt_scene_read(&(mt_input){.path = each->path}, NULL, NULL, &scene));
            fail_allocation(round == 0 ? SIZE_MAX - 1 : round - 1); /* the first has no fault */
            const mt_status status = edit_and_write(scene, method);
            reached = stop_failing() || round == 0;
            mt_scene_free(scene);
            const uint64_t written = take_outputs();
            whole = round == 0 ? written : whole;
            assert_true(status == MT_OK || (status == MT_OUT_OF_MEMORY && round > 0));
            assert_int_equal(written, status == MT_OK ? whole : 0);
        }
    }
}

static void fail_writes(seed *each) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (const operation *chosen = operations; is_rich(each) && chosen->name; chosen++) {
        if (!chosen->extension) {
            continue;
        }
        mt_model *model;
        assert_ok(read_seed(each, each->size, &model));
        mt_status status = MT_IO_ERROR;
        for (rlim_t limit = 0; status != MT_OK; limit += 61, faults_injected++) {
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max});
            status = run_operation(chosen, model);
            setrlimit(RLIMIT_FSIZE, &usual);
            const uint64_t left = take_outputs();
            assert_true(status == MT_OK || (status == MT_IO_ERROR && left == 0));
        }
        mt_model_free(model);
    }
}

static void run_on_seeds(void **state) {
    void (*const *visit)(seed *) = *state;
    for_each_seed(*visit);
}

int main(void) {
    static void (*visits[])(seed *) = {cut_everywhere,
                                       patch_everywhere,
                                       read_byte_by_byte,
                                       fail_each_allocation_of_reading,
                                       fail_each_allocation_of_using,
                                       fail_writes,
                                       fail_each_allocation_of_keeping_a_tree};
    const struct CMUnitTest tests[] = {
        {"cuts", run_on_seeds, .initial_state = &visits[0]},
        {"patches", run_on_seeds, .initial_state = &visits[1]},
        {"one-byte reads", run_on_seeds, .initial_state = &visits[2]},
        {"memory while reading", run_on_seeds, .initial_state = &visits[3]},
        {"memory while writing and editing", run_on_seeds, .initial_state = &visits[4]},
        {"failed writes", run_on_seeds, .initial_state = &visits[5]},
        {"memory while editing and writing a scene", run_on_seeds, .initial_state = &visits[6]},
    };
    const int failures = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    printf("%zu faults injected\n", faults_injected);
    return failures;
}
