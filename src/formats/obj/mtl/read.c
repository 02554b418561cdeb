/* The MTL reader. Nothing in a library stops a load: a line that cannot be used warns. */
#include "formats/obj/mtl/mtl.h"
#include "material/pbr.h"

#include <float.h>

typedef enum key_kind { NEW_MATERIAL, COLOR, NUMBERS, DISSOLVE, TRANSPARENCY, MAP, OTHER } key_kind;

typedef struct key {
    const char *name; /* as it is kept */
    key_kind kind;
} key;

static const key known_keys[] = {{"newmtl", NEW_MATERIAL},
                                 {"Ka", COLOR},
                                 {"Kd", COLOR},
                                 {"Ks", COLOR},
                                 {"Ke", COLOR},
                                 {"Tf", COLOR},
                                 {"Kt", COLOR},
                                 {"d", DISSOLVE},
                                 {"Tr", TRANSPARENCY},
                                 {"Ns", NUMBERS},
                                 {"Ni", NUMBERS},
                                 {"illum", NUMBERS},
                                 {"sharpness", NUMBERS},
                                 {"Pr", NUMBERS},
                                 {"Pm", NUMBERS},
                                 {"Ps", NUMBERS},
                                 {"Pc", NUMBERS},
                                 {"Pcr", NUMBERS},
                                 {"aniso", NUMBERS},
                                 {"anisor", NUMBERS},
                                 {"map_Ka", MAP},
                                 {"map_Kd", MAP},
                                 {"map_Ks", MAP},
                                 {"map_Ke", MAP},
                                 {"map_Ns", MAP},
                                 {"map_d", MAP},
                                 {"map_Tr", MAP},
                                 {"map_Bump", MAP},
                                 {"disp", MAP},
                                 {"decal", MAP},
                                 {"refl", MAP},
                                 {"norm", MAP},
                                 {"map_Pr", MAP},
                                 {"map_Pm", MAP},
                                 {"map_Ps", MAP},
                                 {"map_aat", OTHER}};

/* Where a key was last given. */
typedef struct sighting {
    uint64_t material_line;
    mt_span rest;
} sighting;

typedef struct opacity {
    bool given;
    double value;
    uint64_t line;
} opacity;

typedef struct reader {
    mt_model *model;
    const mt_read_options *options;
    const mt_context *context;
    mt_place place;

    mt_material *material; /* NULL while lines are being skipped */
    bool skipping_quietly;
    opacity dissolve, transparency;

    mt_names keys; /* in lower case */
    sighting *sightings;
    uint64_t comma_count, comma_line;

    /* Scratch. */
    double *numbers;
    char *key_text, *value_text;
} reader;

static mt_status copy_text(char **text, mt_span span) {
    MT_TRY(mt_resize(*text, mt_span_size(span) + 1));
    *(char *)mempcpy(*text, span.begin, mt_span_size(span)) = '\0';
    return MT_OK;
}

static void to_lower_case(char *text) {
    for (; *text; text++) {
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text + ('a' - 'A') : *text);
    }
}

/* An unknown key has no `name`. */
static key look_up(mt_span word) {
    for (size_t i = 0; i < MT_LENGTH(known_keys); i++) {
        if (mt_span_is(word, known_keys[i].name)) {
            return known_keys[i];
        }
    }
    if (mt_span_is(word, "bump")) {
        return (key){"map_Bump", MAP};
    }
    const bool is_map =
        mt_span_size(word) > 4 && mt_span_is((mt_span){word.begin, word.begin + 4}, "map_");
    return (key){.kind = is_map ? MAP : OTHER};
}

static mt_status skip_unusable(const reader *self, const char *name, const char *reason) {
    mt_warn(self->context, MT_W_UNUSABLE_STATEMENT, self->place, "'%.*s' is skipped: %s",
            MT_QUOTE(name, strlen(name)), reason);
    return MT_OK;
}

/* Fills `numbers`, or leaves it empty unless every field is a finite number. */
static mt_status read_numbers(reader *self, mt_span rest, bool commas_allowed) {
    mt_truncate(self->numbers, 0);
    bool had_comma = false;
    for (mt_span field; mt_obj_take_field(&rest, &field);) {
        double value;
        if (!mt_obj_read_double(field, &value, &had_comma) || !isfinite(value) ||
            (had_comma && !commas_allowed)) {
            mt_truncate(self->numbers, 0);
            return MT_OK;
        }
        MT_TRY(mt_push(self->numbers, value));
    }
    if (had_comma && self->comma_count++ == 0) {
        self->comma_line = self->place.line;
    }
    return MT_OK;
}

/* Numbers if it can be, else text. It borrows the reader's scratch. */
static mt_status read_property(reader *self, mt_span rest, bool commas_allowed,
                               mt_property *property) {
    MT_TRY(read_numbers(self, rest, commas_allowed));
    MT_TRY(copy_text(&self->value_text, rest));
    property->number_count = mt_count(self->numbers);
    property->numbers = self->numbers;
    property->text = property->number_count > 0 ? NULL : self->value_text;
    return MT_OK;
}

/* Whether this is the material's first use of the key. A repeat warns, unless it says the same.
 * `variant` tells apart uses of one key that do not clash. */
static mt_status claim_key(reader *self, const char *name, mt_span variant, mt_span rest,
                           bool *is_first) {
    MT_TRY(copy_text(&self->value_text, variant));
    mt_last(self->value_text) = ' ';
    MT_TRY(mt_append(self->value_text, name, strlen(name) + 1));
    to_lower_case(self->value_text);
    uint32_t index;
    MT_TRY(mt_names_intern(&self->keys, self->value_text, strlen(self->value_text), &index));
    MT_TRY(mt_resize_zeroed(self->sightings, mt_count(self->keys.list)));
    sighting *last = &self->sightings[index];
    *is_first = last->material_line != self->material->line;
    if (*is_first) {
        *last = (sighting){self->material->line, rest};
    } else if (strcmp(last->rest.begin, rest.begin) != 0) {
        mt_warn(self->context, MT_W_DUPLICATE_MATERIAL, self->place,
                "the material '%s' has '%s' twice; the first is used", self->material->name, name);
    }
    return MT_OK;
}

static mt_status add_value(reader *self, const mt_property *value, mt_span rest) {
    bool is_first;
    MT_TRY(claim_key(self, value->key, (mt_span){rest.end, rest.end}, rest, &is_first));
    return is_first ? mt_material_add_value(self->material, value) : MT_OK;
}

/* Digits such as "007" or a 64-bit ID, which would not survive as a number. */
static bool is_identifier(mt_span text) {
    const size_t size = mt_span_size(text);
    return strspn(text.begin, "0123456789") == size &&
           (size > DBL_DIG || (size > 1 && *text.begin == '0'));
}

static mt_status read_other(reader *self, const char *name, mt_span rest) {
    if (name[strspn(name, "0123456789+-.,;:/*{}")] == '\0') {
        return skip_unusable(self, name, "the line does not start with a key");
    }
    MT_TRY(read_numbers(self, rest, false));
    const size_t count = is_identifier(rest) ? 0 : mt_count(self->numbers);
    return add_value(
        self, &(mt_property){name, count > 0 ? NULL : rest.begin, self->numbers, count}, rest);
}

static mt_status read_value(reader *self, key known, mt_span rest) {
    MT_TRY(read_numbers(self, rest, true));
    size_t count = mt_count(self->numbers);
    if (count == 0 || (known.kind == COLOR && count == 2)) {
        return skip_unusable(self, known.name,
                             known.kind == COLOR ? "it needs one or three numbers, as RGB"
                                                 : "it needs a number");
    }
    if (known.kind == COLOR) {
        if (count > 3) {
            mt_warn(self->context, MT_W_IGNORED_DATA, self->place,
                    "'%s' has more than three numbers; the rest are skipped", known.name);
        }
        MT_TRY(mt_resize(self->numbers, 3));
        if (count == 1) {
            self->numbers[1] = self->numbers[2] = self->numbers[0];
        }
        count = 3;
    }
    return add_value(self, &(mt_property){known.name, NULL, self->numbers, count}, rest);
}

/* The first of `d` and `Tr` adds the value, which is settled at the material's end. */
static mt_status read_opacity(reader *self, key known, mt_span rest) {
    mt_span numbers = rest, first;
    if (mt_obj_take_field(&numbers, &first) && mt_span_is(first, "-halo")) {
        mt_warn(self->context, MT_W_IGNORED_DATA, self->place, "'-halo' is not read");
    } else {
        numbers = rest;
    }
    MT_TRY(read_numbers(self, numbers, true));
    const double *values = self->numbers;
    const size_t count = mt_count(values);
    if (count != 1 && (count != 3 || values[0] != values[1] || values[0] != values[2])) {
        return skip_unusable(self, known.name, "it needs one number");
    }
    bool is_first;
    MT_TRY(claim_key(self, known.name, (mt_span){rest.end, rest.end}, rest, &is_first));
    if (!self->dissolve.given && !self->transparency.given) {
        MT_TRY(mt_material_add_numbers(self->material, "d", values, 1));
    }
    if (is_first) {
        *(known.kind == DISSOLVE ? &self->dissolve : &self->transparency) =
            (opacity){true, values[0], self->place.line};
    }
    return MT_OK;
}

static void settle_opacity(reader *self) {
    const opacity dissolve = self->dissolve, transparency = self->transparency;
    self->dissolve.given = self->transparency.given = false;
    if (!transparency.given) {
        return;
    }
    const mt_place place = mt_at_line(self->place.file, transparency.line);
    const char *name = self->material->name;
    /* Rounding makes 1 - 0.9 the 0.1 that was meant. */
    const double exact = 1 - transparency.value;
    const double opposite = fabs(exact) < 1e3 ? round(exact * 1e12) / 1e12 : exact;
    if (dissolve.given && fabs(dissolve.value - opposite) > 1e-3) {
        mt_warn(self->context, MT_W_OPACITY_CONFLICT, place,
                "'d' and 'Tr' disagree in the material '%s'; 'd' is used", name);
    } else if (!dissolve.given && opposite <= 0) {
        mt_warn(self->context, MT_W_OPACITY_CONFLICT, place,
                "'Tr' makes the material '%s' invisible; some exporters write it for opacity",
                name);
    }
    *(double *)mt_material_value(self->material, "d")->numbers =
        dissolve.given ? dissolve.value : opposite;
}

static mt_status add_option(reader *self, const struct mt_mtl_option *from, mt_texture *texture) {
    MT_TRY(copy_text(&self->key_text, from->key));
    to_lower_case(self->key_text);
    mt_property option = {.key = self->key_text};
    if (mt_texture_option(texture, option.key)) {
        return skip_unusable(self, option.key, "the map has this option already");
    }
    MT_TRY(read_property(self, from->arguments, true, &option));
    return mt_texture_add_option(texture, &option);
}

static mt_status read_map(reader *self, const char *name, mt_span rest) {
    mt_mtl_map map;
    if (!mt_mtl_split_map(rest, &map)) {
        return skip_unusable(self, name, "it needs a file name");
    }
    /* A reflection cube takes six statements. */
    mt_span side = {rest.end, rest.end};
    for (size_t i = 0; i < map.option_count && strcmp(name, "refl") == 0; i++) {
        side = mt_span_is(map.options[i].key, "type") ? map.options[i].arguments : side;
    }
    bool is_first;
    MT_TRY(claim_key(self, name, side, rest, &is_first));
    if (!is_first) {
        return MT_OK;
    }
    mt_texture *texture;
    MT_TRY(copy_text(&self->value_text, map.path));
    mt_mtl_unescape_path(self->value_text);
    MT_TRY(mt_material_add_texture(self->material, name, self->value_text, &texture));
    for (size_t i = 0; i < map.option_count; i++) {
        MT_TRY(add_option(self, &map.options[i], texture));
    }
    mt_warn_unless_utf8(self->context, self->place, texture->path);
    return mt_texture_locate(texture, self->place, self->options, self->context);
}

static mt_status end_material(reader *self) {
    settle_opacity(self);
    mt_material *material = self->material;
    self->material = NULL;
    if (!material) {
        return MT_OK;
    }
    MT_TRY(
        mt_material_define_from_statements(material, mt_at_line(self->place.file, material->line)));
    /* An OBJ has one UV set, whichever it was in the file that the OBJ was made from. */
    mt_pbr_material pbr = *material->pbr;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        pbr.slots[i].uv_set = 0;
    }
    return mt_material_store_pbr(material, &pbr, MT_VIEW_STATEMENTS);
}

static mt_status begin_material(reader *self, mt_span name) {
    MT_TRY(end_material(self));
    self->skipping_quietly = true;
    if (name.begin == name.end) {
        return skip_unusable(self, "newmtl", "it needs a name");
    }
    uint32_t index;
    MT_TRY(mt_model_intern_material(self->model, name.begin, mt_span_size(name), &index));
    mt_material *material = &self->model->materials[index];
    if (material->defined) {
        mt_warn(self->context, MT_W_DUPLICATE_MATERIAL, self->place,
                "the material '%s' is defined again; the one at %s:%llu is used", material->name,
                material->file, (unsigned long long)material->line);
        return MT_OK;
    }
    mt_warn_unless_utf8(self->context, self->place, material->name);
    material->line = self->place.line;
    self->material = material;
    return MT_OK;
}

static mt_obj_line take_rest(const reader *self, mt_obj_text *text, mt_obj_syntax syntax) {
    const mt_obj_line line = mt_obj_take_rest(text, syntax);
    if (line.nul_count > 1 && !line.binary) {
        mt_warn(self->context, MT_W_NUL_PADDING, self->place, MT_OBJ_PADDING_MESSAGE);
    }
    return line;
}

static mt_status read_line(reader *self, mt_obj_text *text) {
    self->place.line = (uint64_t)text->line + 1;
    const mt_span word = mt_obj_take_keyword(text);
    if (word.begin == word.end) {
        const bool binary = take_rest(self, text, MT_COMMENT_LINE).binary;
        return binary ? skip_unusable(self, "this line", "it holds NUL bytes") : MT_OK;
    }
    const key found = look_up(word);
    const bool of_names = found.kind == NEW_MATERIAL || found.kind == OTHER;
    const mt_obj_line line = take_rest(self, text,
                                       found.kind == MAP ? MT_PATH_LINE
                                       : of_names        ? MT_NAME_LINE
                                                         : MT_NUMBER_LINE);
    if (found.kind == NEW_MATERIAL) {
        return begin_material(self, line.rest);
    }
    MT_TRY(copy_text(&self->key_text, word));
    const char *name = found.name ? found.name : self->key_text;
    if (line.binary) {
        return skip_unusable(self, name, "the line holds NUL bytes");
    }
    if (!self->material) {
        return self->skipping_quietly ? MT_OK
                                      : skip_unusable(self, name, "no 'newmtl' comes before it");
    }
    switch (found.kind) {
    case MAP:
        return read_map(self, name, line.rest);
    case OTHER:
        return read_other(self, name, line.rest);
    case DISSOLVE:
    case TRANSPARENCY:
        return read_opacity(self, (key){name, found.kind}, line.rest);
    default:
        return read_value(self, (key){name, found.kind}, line.rest);
    }
}

static mt_status read_lines(reader *self, char *bytes) {
    for (mt_obj_text text = {bytes, bytes + mt_count(bytes), 0}; text.at < text.end;) {
        MT_TRY(read_line(self, &text));
    }
    MT_TRY(end_material(self));
    if (self->comma_count > 0) {
        mt_warn_times(self->context, MT_W_DECIMAL_COMMA,
                      mt_at_line(self->place.file, self->comma_line), self->comma_count,
                      "a comma is read as a decimal point");
    }
    return MT_OK;
}

mt_status mt_mtl_parse(char *text, const char *file, const mt_read_options *options,
                       const mt_context *context, mt_model *model) {
    reader self = {model, options, context, .place = mt_in_file(file)};
    const mt_status status = read_lines(&self, text);
    mt_names_free(&self.keys);
    mt_release(self.sightings);
    mt_release(self.numbers);
    mt_release(self.key_text);
    mt_release(self.value_text);
    return status;
}
