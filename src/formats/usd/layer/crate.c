/* The six tables of a crate. Each refers to those before it. */
#include "formats/usd/layer/crate.h"

#include "formats/usd/layer/crate_values.h"

enum { OLDEST_VERSION = 4, NEWEST_VERSION = 14, SECTION_NAME_SIZE = 16, SECTION_SIZE = 32 };

typedef struct crate_reader {
    usd_crate crate;
    usd_crate_input *input;
    usd_layer *layer;
    mt_cursor at;   /* in the table that is being read */
    uint64_t start; /* of that table */
    uint64_t count; /* of its entries */
    usd_field *fields;
    size_t field_count;
    usd_field **lists; /* the fields from each entry of the field sets to the end of its set */
    size_t list_count;
} crate_reader;

static mt_status require_sound(const crate_reader *reader, bool is_sound, const char *table) {
    return is_sound ? MT_OK
                    : mt_usd_fail_at(reader->input, MT_E_MALFORMED, reader->start,
                                     "the table of %s is damaged", table);
}

static mt_status take_column(crate_reader *reader, const uint32_t **column) {
    return mt_usd_take_integers(reader->input, &reader->at, reader->count, 4, (void *)column);
}

static mt_status read_tokens(crate_reader *reader) {
    const uint64_t size = mt_usd_take_u64(&reader->at);
    const uint8_t *bytes;
    MT_TRY(mt_usd_take_compressed(reader->input, &reader->at, size, &bytes));
    for (size_t i = 0, start = 0; i < reader->count; i++) {
        MT_TRY(require_sound(reader, start < size, "tokens"));
        const char *text = (const char *)bytes + start, *name;
        const size_t length = strnlen(text, size - start);
        MT_TRY(mt_usd_spend(reader->input->store, 1, sizeof name));
        MT_TRY(mt_usd_intern(reader->input->store, text, length, &name));
        MT_TRY(mt_push(reader->crate.tokens, name));
        start += length + 1;
    }
    return MT_OK;
}

static mt_status read_strings(crate_reader *reader) {
    usd_crate *crate = &reader->crate;
    MT_TRY(mt_usd_require(reader->input, &reader->at, reader->count, 4));
    MT_TRY(mt_resize(crate->strings, reader->count));
    for (size_t i = 0; i < reader->count; i++) {
        MT_TRY(mt_usd_take_listed(crate, &reader->at, crate->tokens, &crate->strings[i]));
    }
    return MT_OK;
}

/* The tree is in depth-first order. A step of -2 ends a branch, -1 leads to a child, 0 to a
 * sibling, and any other to a child and, that many entries on, a sibling. */
static mt_status read_paths(crate_reader *reader) {
    usd_crate *crate = &reader->crate;
    usd_store *store = reader->input->store;
    const uint64_t path_count = reader->count;
    const uint64_t count = reader->count = mt_usd_take_u64(&reader->at);
    const uint32_t *places, *names, *steps;
    usd_path *parents;
    MT_TRY(take_column(reader, &places));
    MT_TRY(take_column(reader, &names));
    MT_TRY(take_column(reader, &steps));
    MT_TRY(mt_usd_spend(store, path_count, sizeof(usd_path)));
    MT_TRY(mt_resize_to_none(&crate->paths, path_count));
    MT_TRY(mt_usd_new(store, parents, count + 1));

    memset(parents, 0xFF, count * sizeof *parents);
    for (size_t i = 0; i < count; i++) {
        const int32_t step = (int32_t)steps[i];
        const bool is_property = (int32_t)names[i] < 0;
        const uint32_t name = is_property ? -names[i] : names[i];
        const bool is_linked = i == 0 || (parents[i] != MT_NONE && name < mt_count(crate->tokens));
        const bool stays_inside = step <= 0 || steps[i] < count - i;
        MT_TRY(require_sound(reader, places[i] < path_count && is_linked && stays_inside, "paths"));
        usd_path path = USD_ROOT_PATH;
        if (i > 0) {
            MT_TRY(mt_usd_make_path(store, parents[i], crate->tokens[name], is_property, &path));
        }
        crate->paths[places[i]] = path;
        if (step >= 0) {
            parents[i + MT_MAX(steps[i], 1)] = parents[i];
        }
        if (step > 0 || step == -1) {
            parents[i + 1] = path;
        }
    }
    return MT_OK;
}

static mt_status read_fields(crate_reader *reader) {
    usd_crate *crate = &reader->crate;
    const uint32_t *names;
    const uint8_t *values;
    MT_TRY(take_column(reader, &names));
    MT_TRY(mt_usd_take_compressed(reader->input, &reader->at, 8 * reader->count, &values));
    MT_TRY(mt_usd_new(reader->input->store, reader->fields, reader->count));
    reader->field_count = reader->count;
    for (size_t i = 0; i < reader->count; i++) {
        MT_TRY(require_sound(reader, names[i] < mt_count(crate->tokens), "fields"));
        const char *name = crate->tokens[names[i]];
        usd_field *field = &reader->fields[i];
        uint64_t bits;
        memcpy(&bits, values + 8 * i, sizeof bits);
        field->key = mt_usd_key_named(name, strnlen(name, 32));
        if (field->key != USD_KEY_COUNT) {
            MT_TRY(mt_usd_decode(crate, bits, reader->start, &field->value));
        }
    }
    return MT_OK;
}

/* Each set is a run of field indices that ends in MT_NONE. */
static mt_status read_field_sets(crate_reader *reader) {
    const uint32_t *indices;
    usd_field *list = NULL;
    size_t length = 0;
    MT_TRY(take_column(reader, &indices));
    MT_TRY(mt_usd_new(reader->input->store, reader->lists, reader->count));
    reader->list_count = reader->count;
    for (size_t i = reader->count; i-- > 0; reader->lists[i] = list) {
        if (indices[i] == MT_NONE) {
            list = NULL;
            length = 0;
            continue;
        }
        MT_TRY(require_sound(reader, indices[i] < reader->field_count && length < USD_KEY_COUNT,
                             "field sets"));
        usd_field field = reader->fields[indices[i]];
        if (field.value) {
            field.next = list;
            MT_TRY(mt_usd_new(reader->input->store, list, 1));
            *list = field;
            length++;
        }
    }
    return MT_OK;
}

static mt_status read_specs(crate_reader *reader) {
    const usd_path *paths = reader->crate.paths;
    const uint32_t *places, *sets;
    MT_TRY(take_column(reader, &places));
    MT_TRY(take_column(reader, &sets));
    for (size_t i = 0; i < reader->count; i++) {
        uint32_t spec;
        MT_TRY(require_sound(reader,
                             places[i] < mt_count(paths) && paths[places[i]] != MT_NONE &&
                                 sets[i] < reader->list_count,
                             "specs"));
        MT_TRY(mt_usd_add_spec(reader->layer, paths[places[i]], &spec));
        reader->layer->specs[spec].fields = reader->lists[sets[i]];
    }
    return MT_OK;
}

static mt_status open_section(crate_reader *reader, uint64_t contents_offset, const char *name) {
    mt_cursor contents = mt_usd_cursor_at(reader->input, contents_offset);
    const uint64_t count = mt_usd_take_u64(&contents);
    MT_TRY(mt_usd_require(reader->input, &contents, count, SECTION_SIZE));
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = mt_cursor_take(&contents, SECTION_SIZE);
        if (entry && strncmp((const char *)entry, name, SECTION_NAME_SIZE) == 0) {
            memcpy(&reader->start, entry + SECTION_NAME_SIZE, sizeof reader->start);
            reader->at = mt_usd_cursor_at(reader->input, reader->start);
            reader->count = mt_usd_take_u64(&reader->at);
            return mt_usd_require(reader->input, &reader->at, 0, 0);
        }
    }
    return mt_usd_fail_at(reader->input, MT_E_MALFORMED, contents_offset,
                          "the table of contents has no %s", name);
}

static mt_status read_sections(crate_reader *reader) {
    static const struct {
        const char *name;
        mt_status (*read)(crate_reader *reader);
    } sections[] = {{"TOKENS", read_tokens}, {"STRINGS", read_strings},      {"PATHS", read_paths},
                    {"FIELDS", read_fields}, {"FIELDSETS", read_field_sets}, {"SPECS", read_specs}};
    mt_cursor header = mt_usd_cursor_at(reader->input, 8);
    uint8_t version[8];
    mt_cursor_copy(&header, version, sizeof version);
    const uint64_t contents_offset = mt_usd_take_u64(&header);
    MT_TRY(mt_usd_require(reader->input, &header, 0, 0));
    if (version[0] != 0 || version[1] < OLDEST_VERSION || version[1] > NEWEST_VERSION) {
        return mt_usd_fail_at(reader->input, MT_E_UNSUPPORTED, 8,
                              "the crate has version %d.%d, and only 0.%d to 0.%d are read",
                              version[0], version[1], OLDEST_VERSION, NEWEST_VERSION);
    }
    reader->crate.version = version[1];
    MT_TRY(mt_usd_load_lz4(reader->input));
    for (size_t i = 0; i < MT_LENGTH(sections); i++) {
        MT_TRY(open_section(reader, contents_offset, sections[i].name));
        MT_TRY(sections[i].read(reader));
    }
    return MT_OK;
}

mt_status mt_usd_read_crate(usd_store *store, usd_bytes file, usd_layer *layer) {
    crate_reader reader = {.crate.input = {.store = store, .file = file},
                           .input = &reader.crate.input,
                           .layer = layer};
    const mt_status status = read_sections(&reader);
    mt_usd_crate_free(&reader.crate);
    return status;
}
