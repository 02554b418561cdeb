/* The C header for a layout: a struct for each buffer, and a table of the attributes. Of the mesh
 * it has only the names that are kept, so moving a vertex does not make the code that includes it
 * rebuild. */
#include "formats/blob/blob.h"

#include "base/io/path.h"
#include "buffers/layout/vertex_format.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { NAME_LIMIT = 62, PREFIX_SIZE = NAME_LIMIT + 16, MEMBER_SIZE = 32 };

#define MAYBE_UNUSED "#ifdef __GNUC__\n__attribute__((unused))\n#endif\n"

typedef struct header {
    mt_sink *sink;
    const mt_blob *blob;
    const mt_vertex_descriptor *layout;
    size_t attribute_count;
    char prefix[PREFIX_SIZE];
    char capitals[PREFIX_SIZE];
} header;

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c) {
    return is_lower(c) || (c >= 'A' && c <= 'Z');
}

/* The file's name up to its extension, as an identifier that ends in one underscore. */
static void choose_prefix(header *out, const char *name) {
    const char *dot = strrchr(name, '.');
    size_t length = is_letter(*name) ? 0 : (size_t)(stpcpy(out->prefix, "mesh_") - out->prefix);
    for (; *name && name != dot && length < NAME_LIMIT; name++) {
        if (is_letter(*name) || (*name >= '0' && *name <= '9')) {
            out->prefix[length++] = *name;
        } else if (out->prefix[length - 1] != '_') {
            out->prefix[length++] = '_';
        }
    }
    if (out->prefix[length - 1] != '_') {
        out->prefix[length++] = '_';
    }
    out->prefix[length] = '\0';
}

/* Whether the prefix leaves out some of the name's letters, so that other names may share it. */
static bool prefix_is_ambiguous(const header *out, const char *name) {
    bool ambiguous = strlen(out->prefix) > NAME_LIMIT;
    for (; *name; name++) {
        ambiguous |= (unsigned char)*name > 127;
    }
    return ambiguous;
}

static const char *c_type_of(const mt_format_row *row) {
    if (row->kind == MT_NUMBER_FLOAT) {
        return "float";
    }
    const bool is_signed = row->kind == MT_NUMBER_SINT || row->kind == MT_NUMBER_SNORM;
    switch (row->bits[0]) {
    case 8:
        return is_signed ? "int8_t" : "uint8_t";
    case 16:
        return is_signed ? "int16_t" : "uint16_t";
    default:
        return is_signed && row->bits[0] == 32 ? "int32_t" : "uint32_t";
    }
}

/* The attribute's name, numbered from its second use in one buffer. */
static void name_member(const header *out, const mt_vertex_attribute *attribute,
                        char name[MEMBER_SIZE]) {
    unsigned use = 1;
    for (const mt_vertex_attribute *other = out->layout->attributes; other < attribute; other++) {
        use += other->buffer == attribute->buffer && other->semantic == attribute->semantic;
    }
    const int length = snprintf(name, MEMBER_SIZE, "%s", mt_attribute_name(attribute->semantic));
    if (use > 1) {
        snprintf(name + length, MEMBER_SIZE - (size_t)length, "_%u", use);
    }
}

/* The buffer's first attribute at or after `offset`, or NULL. */
static const mt_vertex_attribute *next_member(const header *out, size_t buffer, uint32_t offset) {
    const mt_vertex_attribute *next = NULL;
    for (size_t i = 0; i < out->attribute_count; i++) {
        const mt_vertex_attribute *attribute = &out->layout->attributes[i];
        if (attribute->buffer == buffer && attribute->offset >= offset &&
            (!next || attribute->offset < next->offset)) {
            next = attribute;
        }
    }
    return next;
}

/* Whether a compiler would put padding where the layout has none. */
static bool needs_packing(const header *out, size_t buffer) {
    for (size_t i = 0; i < out->attribute_count; i++) {
        const mt_vertex_attribute *attribute = &out->layout->attributes[i];
        const uint32_t unit = mt_format_unit(mt_format_row_of(attribute->format));
        if (attribute->buffer == buffer &&
            (attribute->offset % unit != 0 || out->layout->strides[buffer] % unit != 0)) {
            return true;
        }
    }
    return false;
}

static void print_padding(const header *out, uint32_t from, uint32_t to) {
    if (from < to) {
        mt_sink_print(out->sink, "    uint8_t padding_%u[%u];\n", from, to - from);
    }
}

static void print_members(const header *out, size_t buffer) {
    uint32_t end = 0;
    for (const mt_vertex_attribute *member; (member = next_member(out, buffer, end));) {
        const mt_format_row *row = mt_format_row_of(member->format);
        char name[MEMBER_SIZE];
        name_member(out, member, name);
        print_padding(out, end, member->offset);
        mt_sink_print(out->sink, "    %s %s", c_type_of(row), name);
        if (row->info.size > mt_format_unit(row)) {
            mt_sink_print(out->sink, "[%u]", row->info.components);
        }
        mt_sink_print(out->sink, "; /* %s%s */\n", row->info.name, member->bias ? "+bias" : "");
        end = member->offset + row->info.size;
    }
    print_padding(out, end, out->layout->strides[buffer]);
}

static void print_struct(const header *out, size_t buffer) {
    const bool packed = needs_packing(out, buffer);
    mt_sink_print(out->sink, "\n%stypedef struct %svertex%zu {\n",
                  packed ? "#pragma pack(push, 1)\n" : "", out->prefix, buffer);
    print_members(out, buffer);
    mt_sink_print(out->sink, "} %svertex%zu;\n%s\n", out->prefix, buffer,
                  packed ? "#pragma pack(pop)\n" : "");

    mt_sink_print(out->sink, "static_assert(sizeof(%svertex%zu) == %u, \"stride\");\n", out->prefix,
                  buffer, out->layout->strides[buffer]);
    for (const mt_vertex_attribute *member = next_member(out, buffer, 0); member;
         member = next_member(out, buffer, member->offset + 1)) {
        char name[MEMBER_SIZE];
        name_member(out, member, name);
        mt_sink_print(out->sink, "static_assert(offsetof(%svertex%zu, %s) == %u, \"offset\");\n",
                      out->prefix, buffer, name, member->offset);
    }
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_table(const header *out) {
    mt_sink_print(out->sink,
                  "\ntypedef struct %sattribute_info {\n"
                  "    const char *name, *format;\n"
                  "    uint32_t buffer, offset, stride, components;\n"
                  "    bool normalized;\n"
                  "    bool bias; /* the value is 2 x - 1 */\n"
                  "} %sattribute_info;\n\n",
                  out->prefix, out->prefix);
    mt_sink_print(out->sink, "enum { %sBUFFER_COUNT = %zu, %sATTRIBUTE_COUNT = %zu };\n\n",
                  out->capitals, mt_layout_buffer_count(out->layout), out->capitals,
                  out->attribute_count);
    mt_sink_print(out->sink,
                  MAYBE_UNUSED
                  "static const %sattribute_info %sattributes[%sATTRIBUTE_COUNT] = {\n"
                  "    /* name, format, buffer, offset, stride, components, normalized, bias */\n",
                  out->prefix, out->prefix, out->capitals);
    for (size_t i = 0; i < out->attribute_count; i++) {
        const mt_vertex_attribute *attribute = &out->layout->attributes[i];
        const mt_format_row *row = mt_format_row_of(attribute->format);
        mt_sink_print(out->sink, "    {\"%s\", \"%s\", %u, %u, %u, %u, %s, %s},\n",
                      mt_attribute_name(attribute->semantic), row->info.name, attribute->buffer,
                      attribute->offset, out->layout->strides[attribute->buffer],
                      row->info.components, truth(mt_number_is_norm(row->kind)),
                      truth(attribute->bias));
    }
    mt_sink_print(out->sink, "};\n");
}

static void capitalize(const char *text, char capitals[PREFIX_SIZE]) {
    do {
        *capitals++ = (char)(is_lower(*text) ? *text - 'a' + 'A' : *text);
    } while (*text++);
}

/* Octal escapes keep quotes, trigraphs and any encoding out of the compiler's way. */
static void print_string(const header *out, const char *text) {
    mt_sink_print(out->sink, "    \"");
    for (; text && *text; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c >= ' ' && c <= '~' && !strchr("\"\\?", c)) {
            mt_sink_write(out->sink, text, 1);
        } else {
            mt_sink_print(out->sink, "\\%03o", c);
        }
    }
    mt_sink_print(out->sink, "\",\n");
}

static void print_names(const header *out, uint32_t kind) {
    const meshbin_file *file = &out->blob->tables;
    const char *what = mt_blob_section_name(kind);
    char capitals[PREFIX_SIZE];
    capitalize(what, capitals);
    /* With nodes, a palette has a matrix for each joint of a skin, and that joint is a node. */
    const bool of_skins = kind == MESHBIN_JOINTS && file->sections[MESHBIN_NODES].count > 0;
    const size_t count = file->sections[of_skins ? MESHBIN_SKIN_JOINTS : kind].count;
    mt_sink_print(out->sink, "\nenum { %s%s = %zu };\n", out->capitals, capitals, count);
    if (count == 0) {
        return;
    }
    mt_sink_print(out->sink, MAYBE_UNUSED "static const char *const %snames_of_%s[] = {\n",
                  out->prefix, what);
    for (size_t i = 0; i < count; i++) {
        print_string(out, of_skins ? mt_blob_record_name(file, MESHBIN_NODES,
                                                         meshbin_skin_joint_at(file, i)->node)
                                   : mt_blob_record_name(file, kind, i));
    }
    mt_sink_print(out->sink, "};\n");
}

static void print_extras(const header *out) {
    const mt_blob_extras *extras = &out->blob->job->extras;
    if (extras->lod_count > 0) {
        mt_sink_print(out->sink, "\nenum { %sLOD_COUNT = %zu };\n", out->capitals,
                      extras->lod_count);
    }
    if (extras->meshlet_vertices > 0) {
        mt_sink_print(
            out->sink,
            "\nenum { %sMESHLET_VERTICES = %u, %sMESHLET_TRIANGLES = %u };\n\n"
            "typedef struct %smeshlet {\n"
            "    uint32_t submesh, first_vertex, vertex_count, first_triangle, triangle_count;\n"
            "    float center[3], radius, cone_apex[3], cone_axis[3], cone_cutoff;\n"
            "} %smeshlet;\n",
            out->capitals, extras->meshlet_vertices, out->capitals, extras->meshlet_triangles,
            out->prefix, out->prefix);
    }
    for (uint32_t kind = 0; extras->keep && kind < MESHBIN_SECTION_KINDS; kind++) {
        if (mt_blob_section_is_named(kind)) {
            print_names(out, kind);
        }
    }
}

static void print_declarations(header *out) {
    capitalize(out->prefix, out->capitals);
    mt_sink_print(out->sink,
                  "#ifndef %sVERTEX_LAYOUT_H\n#define %sVERTEX_LAYOUT_H\n\n"
                  "#include <assert.h>\n#include <stdbool.h>\n"
                  "#include <stddef.h>\n#include <stdint.h>\n",
                  out->capitals, out->capitals);
    for (size_t buffer = 0; buffer < mt_layout_buffer_count(out->layout); buffer++) {
        print_struct(out, buffer);
    }
    print_table(out);
    print_extras(out);
    mt_sink_print(out->sink, "\n#endif\n");
}

mt_status mt_blob_write_c_header(const mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    header out = {.blob = blob,
                  .layout = job->layout,
                  .attribute_count = mt_layout_attribute_count(job->layout)};
    const char *path = job->header_path;
    const char *name = mt_is_direct_output(path) ? "" : mt_path_base_name(path);
    choose_prefix(&out, name);
    MT_TRY(mt_sink_open(job->options.transaction, path, context, &out.sink));
    mt_sink_print(out.sink,
                  "/* A vertex layout, for C11 or C++11. Generated by meshtool: do not edit. */\n");
    if (prefix_is_ambiguous(&out, name)) {
        header distinct = out;
        const size_t length = strlen(out.prefix);
        snprintf(distinct.prefix + length, PREFIX_SIZE - length, "%08lx_",
                 crc32_z(0, (const uint8_t *)name, strlen(name)));
        print_declarations(&distinct);
        mt_sink_print(out.sink, "\n/* The same under shorter names, unless another header has "
                                "taken them. */\n");
    }
    print_declarations(&out);
    return mt_sink_close(out.sink, MT_OK, context);
}
