#include "support/testing.h"

#include "base/os.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>

#include <unistd.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void check_floats_near(const float *actual, const float *expected, size_t count, double tolerance,
                       const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        check_near(actual[i], expected[i], tolerance, file, line);
    }
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

uint32_t random_below(uint64_t *seed, uint32_t bound) {
    return (uint32_t)((random_bits(seed) >> 32) * bound >> 32);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

void fill_random(uint64_t *seed, float *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)random_between(seed, low, high);
    }
}

static char scratch_folder[MT_PATH_BYTES];

int enter_scratch_folder(void **state) {
    int error = EEXIST;
    for (unsigned serial = mt_os_process_id(); error == EEXIST; serial++) {
        snprintf(scratch_folder, sizeof scratch_folder, "%s/meshtool-test-%u",
                 MT_ON_WINDOWS ? getenv("TEMP") : "/tmp", serial);
        error = mt_os_make_folder(scratch_folder);
    }
    return error ? -1 : chdir(scratch_folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return type == FTW_DP ? rmdir(path) : remove(path);
}

int leave_scratch_folder(void **state) {
    return chdir("/") || nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void write_bytes(const char *path, const void *data, size_t size) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(path, (size_t)(slash - path));
        mt_os_make_folder(folder);
        free(folder);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(size ? fwrite(data, 1, size, file) : 0, size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *take_written(FILE *file, size_t *size) {
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    char *bytes = calloc(length + 1, 1);
    assert_non_null(bytes);
    rewind(file);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) {
        *size = length;
    }
    return bytes;
}

char *read_file(const char *path, size_t *size) {
    return take_written(fopen(path, "rb"), size);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static void log_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    diagnostic_log *log = user;
    if (log->count == sizeof log->entries / sizeof *log->entries) {
        return;
    }
    logged *entry = &log->entries[log->count++];
    *entry = (logged){.severity = diagnostic->severity,
                      .line = diagnostic->line,
                      .offset = diagnostic->offset,
                      .count = diagnostic->count};
    snprintf(entry->code, sizeof entry->code, "%s", diagnostic->code);
    snprintf(entry->message, sizeof entry->message, "%s", diagnostic->message);
    snprintf(entry->file, sizeof entry->file, "%s", diagnostic->file ? diagnostic->file : "");
}

mt_context *log_begin(diagnostic_log *log) {
    log->count = 0;
    log->context = (mt_context){.on_diagnostic = log_diagnostic, .user = log};
    return &log->context;
}

const logged *log_find(const diagnostic_log *log, const char *code) {
    for (size_t i = 0; i < log->count; i++) {
        if (strcmp(log->entries[i].code, code) == 0) {
            return &log->entries[i];
        }
    }
    return NULL;
}

const logged *check_logged(const diagnostic_log *log, const char *code, const char *words,
                           const char *file, int line) {
    for (size_t i = 0; i < log->count; i++) {
        if (strcmp(log->entries[i].code, code) == 0 && strstr(log->entries[i].message, words)) {
            return &log->entries[i];
        }
    }
    print_error("no [%s] with \"%s\" among:\n", code, words);
    for (size_t i = 0; i < log->count; i++) {
        print_error("  %s [%s]\n", log->entries[i].message, log->entries[i].code);
    }
    _fail(file, line);
    abort();
}
