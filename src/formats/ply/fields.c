/* What the names of a PLY file's elements and properties mean. Only x, y, z and vertex_indices are
 * in the format's description; the rest are what programs write. */
#include "formats/ply/fields.h"

#include "base/array.h"

static const char *const element_names[] = {[MT_PLY_VERTICES] = "vertex",
                                            [MT_PLY_FACES] = "face",
                                            [MT_PLY_STRIPS] = "tristrips",
                                            [MT_PLY_EDGES] = "edge"};

typedef struct spelling {
    mt_ply_role role;
    mt_ply_field field;
    const char *parts[3];
} spelling;

static const spelling spellings[] = {
    {MT_PLY_VERTICES, MT_PLY_POSITION, {"x", "y", "z"}},
    {MT_PLY_VERTICES, MT_PLY_NORMAL, {"nx", "ny", "nz"}},
    {MT_PLY_VERTICES, MT_PLY_NORMAL, {"normal_x", "normal_y", "normal_z"}},
    {MT_PLY_VERTICES, MT_PLY_TEXCOORD, {"s", "t"}},
    {MT_PLY_VERTICES, MT_PLY_TEXCOORD, {"u", "v"}},
    {MT_PLY_VERTICES, MT_PLY_TEXCOORD, {"texture_u", "texture_v"}},
    {MT_PLY_VERTICES, MT_PLY_TEXCOORD, {"texture_s", "texture_t"}},
    {MT_PLY_VERTICES, MT_PLY_COLOR, {"red", "green", "blue"}},
    {MT_PLY_VERTICES, MT_PLY_COLOR, {"r", "g", "b"}},
    {MT_PLY_VERTICES, MT_PLY_COLOR, {"diffuse_red", "diffuse_green", "diffuse_blue"}},
    {MT_PLY_VERTICES, MT_PLY_ALPHA, {"alpha"}},
    {MT_PLY_VERTICES, MT_PLY_ALPHA, {"a"}},
    {MT_PLY_VERTICES, MT_PLY_ALPHA, {"diffuse_alpha"}},
    {MT_PLY_FACES, MT_PLY_INDICES, {"vertex_indices"}},
    {MT_PLY_FACES, MT_PLY_INDICES, {"vertex_index"}},
    {MT_PLY_FACES, MT_PLY_CORNER_TEXCOORDS, {"texcoord"}},
    {MT_PLY_STRIPS, MT_PLY_INDICES, {"vertex_indices"}},
    {MT_PLY_EDGES, MT_PLY_ENDS, {"vertex1", "vertex2"}},
};

static uint32_t find_property(const mt_ply_element *element, const char *name, bool list) {
    for (uint32_t i = 0; i < mt_count(element->properties); i++) {
        const mt_ply_property *property = &element->properties[i];
        if (mt_word_is(property->name, name) && (property->count_type.size > 0) == list) {
            return i;
        }
    }
    return MT_NONE;
}

static void try_spelling(const mt_ply_element *element, const spelling *names,
                         mt_ply_fields *fields) {
    uint32_t found[MT_LENGTH(names->parts)];
    size_t count = 0;
    for (; count < MT_LENGTH(found) && names->parts[count]; count++) {
        found[count] = find_property(element, names->parts[count], names->field >= MT_PLY_INDICES);
        if (found[count] == MT_NONE) {
            return;
        }
    }
    memcpy(&fields->properties[names->field], found, count * sizeof *found);
}

mt_ply_fields mt_ply_fields_of(const mt_ply_element *element) {
    mt_ply_fields fields = {.role = MT_PLY_UNKNOWN};
    memset(fields.properties, 0xFF, sizeof fields.properties);
    for (mt_ply_role role = MT_PLY_VERTICES; role < MT_LENGTH(element_names); role++) {
        fields.role = mt_word_is(element->name, element_names[role]) ? role : fields.role;
    }
    for (size_t i = 0; i < MT_LENGTH(spellings); i++) {
        const spelling *names = &spellings[i];
        if (names->role == fields.role && !mt_ply_has(&fields, names->field) &&
            (names->field != MT_PLY_ALPHA || mt_ply_has(&fields, MT_PLY_COLOR))) {
            try_spelling(element, names, &fields);
        }
    }
    return fields;
}

static bool holds_a_field(const mt_ply_fields *fields, size_t property) {
    for (size_t field = 0; field < MT_PLY_FIELD_COUNT; field++) {
        if (fields->properties[field] == property) {
            return true;
        }
    }
    return false;
}

void mt_ply_warn_of_unknown(const mt_ply_header *header, const char *path,
                            const mt_context *context) {
    const mt_ply_element *owner = NULL;
    const mt_ply_property *first = NULL;
    uint64_t count = 0;
    for (size_t e = 0; e < mt_count(header->elements); e++) {
        const mt_ply_element *element = &header->elements[e];
        const mt_ply_fields fields = mt_ply_fields_of(element);
        for (size_t i = 0; element->count > 0 && i < mt_count(element->properties); i++) {
            if (!holds_a_field(&fields, i) && count++ == 0) {
                owner = element;
                first = &element->properties[i];
            }
        }
    }
    if (first) {
        mt_warn_times(context, MT_W_IGNORED_DATA, mt_at_line(path, first->line), count,
                      "the property '%.*s' of '%.*s' is not read", MT_QUOTE_WORD(first->name),
                      MT_QUOTE_WORD(owner->name));
    }
}
