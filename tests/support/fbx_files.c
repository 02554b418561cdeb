/* The binary writer shares nothing with the reader. It takes each number's type from its spelling,
 * and each array's from its name. */
#include "support/fbx_files.h"

#include "base/text/base64.h"
#include "rig/track.h"

#include <ctype.h>
#include <stdio.h>
#include <zlib.h>

typedef struct encoder {
    const char *at;
    fbx_encoding encoding;
    uint8_t *bytes;
} encoder;

static void patch(const encoder *e, size_t offset, uint64_t bits, size_t size) {
    for (size_t i = 0; i < size; i++) {
        e->bytes[offset + (e->encoding.big_endian ? size - 1 - i : i)] = (uint8_t)(bits >> 8 * i);
    }
}

static void put(encoder *e, uint64_t bits, size_t size) {
    assert_ok(mt_resize(e->bytes, mt_count(e->bytes) + size));
    patch(e, mt_count(e->bytes) - size, bits, size);
}

static void put_bytes(encoder *e, const void *bytes, size_t size) {
    assert_ok(mt_append(e->bytes, (const uint8_t *)bytes, size));
}

static char peek(encoder *e) {
    while (isspace((unsigned char)*e->at) || *e->at == ',' || *e->at == ';') {
        e->at += *e->at == ';' ? strcspn(e->at, "\n") : 1;
    }
    return *e->at;
}

static size_t word_length(const encoder *e) {
    return strcspn(e->at, " \n,:{}");
}

/* `type` is an array's letter. KeyAttrDataFloat is 'f' in the file, and its text has the bits. */
static void put_number(encoder *e, char type) {
    char *end;
    const double real = strtod(e->at, &end);
    uint64_t bits = (uint64_t)strtoll(e->at, NULL, 10);
    if (type == 'd' || type == 'f') {
        memcpy(&bits, type == 'd' ? (void *)&real : &(float){(float)real}, type == 'd' ? 8 : 4);
    }
    put(e, bits, type == 'd' || type == 'l' ? 8 : 4);
    e->at = end;
}

static void put_array(encoder *e, const char *name) {
    encoder numbers = {strstr(e->at, "a:") + 2, e->encoding, NULL};
    const bool is_bits = strcmp(name, "KeyAttrDataFloat") == 0;
    const bool is_real = strcspn(numbers.at, ".n") < strcspn(numbers.at, "}") ||
                         strstr("Vertices Normals UV Transform", name);
    const char type = (char)(strcmp(name, "KeyTime") == 0         ? 'l'
                             : strcmp(name, "KeyValueFloat") == 0 ? 'f'
                             : is_real                            ? 'd'
                                                                  : 'i');
    size_t count = 0;
    for (; peek(&numbers) != '}'; count++) {
        put_number(&numbers, type);
    }
    e->at = numbers.at + 1;
    uLongf size = compressBound(mt_count(numbers.bytes));
    uint8_t *packed = malloc(size);
    assert_int_equal(compress(packed, &size, numbers.bytes, mt_count(numbers.bytes)), Z_OK);
    size = e->encoding.deflated ? size : mt_count(numbers.bytes);
    put(e, is_bits ? 'f' : type, 1);
    put(e, count, 4);
    put(e, e->encoding.deflated, 4);
    put(e, size, 4);
    put_bytes(e, e->encoding.deflated ? packed : numbers.bytes, size);
    free(packed);
    mt_release(numbers.bytes);
}

static void put_string(encoder *e, bool is_content) {
    size_t size = strcspn(e->at + 1, "\"");
    char *text = strndup(e->at + 1, size);
    e->at += size + 2;
    assert_true(!is_content || mt_base64_decode_in_place((uint8_t *)text, &size));
    const char *colons = is_content ? NULL : strstr(text, "::");
    put(e, is_content ? 'R' : 'S', 1);
    put(e, size, 4);
    if (colons) {
        put_bytes(e, colons + 2, strlen(colons + 2));
        put_bytes(e, "\0\1", 2);
    }
    put_bytes(e, text, colons ? (size_t)(colons - text) : size);
    free(text);
}

static void put_value(encoder *e, const char *name) {
    if (*e->at == '*') {
        put_array(e, name);
    } else if (*e->at == '"') {
        put_string(e, strcmp(name, "Content") == 0);
    } else if (isalpha((unsigned char)*e->at) && word_length(e) == 1) {
        put(e, 'C', 1);
        put(e, *e->at++, 1);
    } else {
        const bool is_real = strspn(e->at, "-0123456789") < word_length(e);
        const char type = (char)(is_real ? 'd' : word_length(e) > 8 ? 'l' : 'i');
        put(e, toupper(type), 1);
        put_number(e, type);
    }
}

static void put_records(encoder *e) { // NOLINT(misc-no-recursion)
    const size_t word = e->encoding.wide ? 8 : 4;
    while (peek(e) && *e->at != '}') {
        char *name = strndup(e->at, word_length(e));
        e->at += strlen(name) + 1;
        const size_t header = mt_count(e->bytes);
        assert_ok(mt_resize_zeroed(e->bytes, header + 3 * word));
        put(e, strlen(name), 1);
        put_bytes(e, name, strlen(name));
        const size_t values = mt_count(e->bytes);
        size_t count = 0;
        for (; !strchr("{}", peek(e)) && (*e->at == '"' || e->at[word_length(e)] != ':'); count++) {
            put_value(e, name);
        }
        free(name);
        patch(e, header + word, count, word);
        patch(e, header + 2 * word, mt_count(e->bytes) - values, word);
        if (*e->at == '{') {
            e->at++;
            put_records(e);
            e->at++;
        }
        patch(e, header, mt_count(e->bytes), word);
    }
    assert_ok(mt_resize_zeroed(e->bytes, mt_count(e->bytes) + 3 * word + 1));
}

uint8_t *encode_fbx(const char *text, fbx_encoding encoding) {
    char *quoted = strdup(text);
    for (char *quote = strchr(quoted, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const unsigned version = (text[6] - '0') * 1000 + (text[8] - '0') * 100;
    encoding.wide &= version == 7400;
    encoder e = {quoted, encoding, NULL};
    if (encoding.binary) {
        put_bytes(&e, "Kaydara FBX Binary  \0\x1A", 22);
        put(&e, encoding.big_endian, 1);
        put(&e, encoding.wide ? 7500 : version, 4);
        put_records(&e);
    } else {
        put_bytes(&e, quoted, strlen(quoted));
    }
    free(quoted);
    return e.bytes;
}

int run_in_each_fbx_encoding(const struct CMUnitTest *tests, size_t count) {
    static fbx_encoding encodings[] = {
        {0},
        {.binary = true},
        {.binary = true, .wide = true, .deflated = true},
        {.binary = true, .big_endian = true, .deflated = true},
    };
    static const char *const names[] = {"text", "binary", "wide and deflated", "big-endian"};
    struct CMUnitTest *copies = calloc(count, sizeof *copies);
    int failures = 0;
    for (size_t e = 0; e < MT_LENGTH(encodings); e++) {
        for (size_t i = 0; i < count; i++) {
            copies[i] = tests[i];
            copies[i].initial_state = &encodings[e];
        }
        void *folder = NULL;
        printf("%s\n", names[e]);
        failures += enter_scratch_folder(&folder);
        failures += _cmocka_run_group_tests(names[e], copies, count, NULL, NULL);
        failures += leave_scratch_folder(&folder);
    }
    free(copies);
    return failures;
}

static mt_status try_reading(void **state, const char *text, diagnostic_log *log,
                             mt_scene **scene) {
    uint8_t *bytes = encode_fbx(text, *(const fbx_encoding *)*state);
    const mt_input input = {.path = "test.fbx", .data = bytes, .size = mt_count(bytes)};
    const mt_status status = mt_scene_read(&input, NULL, log_begin(log), scene);
    mt_release(bytes);
    return status;
}

mt_scene *read_fbx(void **state, const char *text, diagnostic_log *log) {
    diagnostic_log own;
    diagnostic_log *used = log ? log : &own;
    mt_scene *scene;
    if (try_reading(state, text, used, &scene) != MT_OK || (!log && own.count > 0)) {
        fail_msg("%s", used->entries[0].message);
    }
    return scene;
}

void refuse_fbx(void **state, const char *text, diagnostic_log *log) {
    mt_scene *scene;
    assert_int_equal(try_reading(state, text, log, &scene), MT_INVALID_INPUT);
}

uint32_t node_named(const mt_scene *scene, const char *name) {
    for (uint32_t i = 0; i < mt_count(scene->nodes); i++) {
        if (scene->nodes[i].name && strcmp(scene->nodes[i].name, name) == 0) {
            return i;
        }
    }
    fail_msg("there is no node '%s'", name);
    return 0;
}

const mt_track *track_of(const mt_scene *scene, uint32_t target, mt_channel channel) {
    const mt_track *tracks = scene->clips ? scene->clips->animation.tracks : NULL;
    for (size_t i = 0; i < mt_count(tracks); i++) {
        if (tracks[i].target == target && tracks[i].channel == channel) {
            return &tracks[i];
        }
    }
    return NULL;
}

mt_dvec3 point_of_node(const mt_scene *scene, uint32_t node, double time, mt_dvec3 point) {
    for (; node != MT_NONE; node = scene->nodes[node].parent) {
        mt_transform transform = scene->nodes[node].rest;
        for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
            const mt_track *track = time == FBX_AT_REST ? NULL : track_of(scene, node, part);
            if (track) {
                mt_track_sample(track, (float)time, mt_transform_part(&transform, part));
            }
        }
        const mt_daffine matrix = mt_daffine_of_matrix(mt_transform_matrix(&transform));
        point = mt_daffine_point(&matrix, point);
    }
    return point;
}
