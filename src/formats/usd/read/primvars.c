#include "formats/usd/read/primvars.h"

#include "base/text/text.h"

#include <stdio.h>

static const char prefix[] = "primvars:";

/* `name` is whole, and lasts. */
static mt_status read_primvar(usd_reader *reader, const usd_prim *prim, const char *name,
                              usd_primvar *primvar) {
    const bool has_prefix = mt_starts_with(name, prefix);
    const char *domain =
        mt_usd_name(mt_usd_metadata(reader->store, prim->opinions, name, USD_KEY_INTERPOLATION),
                    has_prefix ? "constant" : "vertex");
    const double size =
        mt_usd_real(mt_usd_metadata(reader->store, prim->opinions, name, USD_KEY_ELEMENT_SIZE), 1);
    char indices[256];
    snprintf(indices, sizeof indices, "%s:indices", name);
    *primvar = (usd_primvar){.name = name + (has_prefix ? strlen(prefix) : 0),
                             .domain = strcmp(domain, "constant") == 0      ? USD_PER_MESH
                                       : strcmp(domain, "uniform") == 0     ? USD_PER_FACE
                                       : strcmp(domain, "faceVarying") == 0 ? USD_PER_CORNER
                                                                            : USD_PER_POINT,
                             .element_size = (uint32_t)fmin(fmax(size, 1), UINT16_MAX)};
    MT_TRY(mt_usd_get(reader, prim, name, &primvar->values));
    MT_TRY(mt_usd_get(reader, prim, indices, &primvar->indices));
    if (mt_usd_count(primvar->indices, 1) == 0) {
        primvar->indices = NULL;
    }
    if (!primvar->values || primvar->values->kind != USD_NUMBERS || primvar->values->count == 0) {
        *primvar = (usd_primvar){0};
    }
    return MT_OK;
}

/* A constant primvar reaches the prims below its own. */
static mt_status read_inherited(usd_reader *reader, const usd_prim *mesh, const char *name,
                                usd_primvar *primvar) {
    MT_TRY(read_primvar(reader, mesh, name, primvar));
    const usd_prim *above = mt_usd_find_name(reader->store, name) ? mesh->parent : NULL;
    for (; above && !primvar->values; above = above->parent) {
        MT_TRY(read_primvar(reader, above, name, primvar));
        *primvar = primvar->domain == USD_PER_MESH ? *primvar : (usd_primvar){0};
    }
    return MT_OK;
}

static bool comes_before(const char *name, const char *other) {
    return strcmp(other, "st") != 0 && (strcmp(name, "st") == 0 || strcmp(name, other) < 0);
}

static bool is_read_by_name(const char *name) {
    const char *last = strrchr(name, ':');
    return strcmp(name, "normals") == 0 || strcmp(name, "displayColor") == 0 ||
           strcmp(name, "displayOpacity") == 0 || mt_starts_with(name, "skel:") ||
           (last && strcmp(last, ":indices") == 0);
}

/* Any pair of reals that varies over the mesh is taken for a UV set, as older files need. */
static mt_status add_other(usd_reader *reader, const usd_prim *mesh, const char *name,
                           usd_primvars *primvars) {
    usd_primvar primvar;
    MT_TRY(read_primvar(reader, mesh, name, &primvar));
    if (!primvar.values) {
        return MT_OK;
    }
    const char *type =
        mt_usd_name(mt_usd_metadata(reader->store, mesh->opinions, name, USD_KEY_TYPE_NAME), "");
    const bool is_uv = mt_starts_with(type, "texCoord") ||
                       (primvar.values->width == 2 && primvar.domain >= USD_PER_POINT &&
                        !mt_starts_with(type, "int"));
    if (!is_uv || primvar.values->width < 2 || primvars->uv_set_count == USD_MAX_UV_SETS) {
        return mt_usd_remark(reader->store, MT_NOTE, MT_W_IGNORED_DATA, "the primvar '%s'",
                             primvar.name);
    }
    size_t place = primvars->uv_set_count++;
    for (; place > 0 && comes_before(primvar.name, primvars->uv_sets[place - 1].name); place--) {
        primvars->uv_sets[place] = primvars->uv_sets[place - 1];
    }
    primvars->uv_sets[place] = primvar;
    return MT_OK;
}

mt_status mt_usd_read_primvars(usd_reader *reader, const usd_prim *mesh, usd_primvars *primvars) {
    *primvars = (usd_primvars){0};
    MT_TRY(read_primvar(reader, mesh, "primvars:normals", &primvars->normals));
    if (!primvars->normals.values) {
        MT_TRY(read_primvar(reader, mesh, "normals", &primvars->normals));
    }
    MT_TRY(read_inherited(reader, mesh, "primvars:displayColor", &primvars->colors));
    MT_TRY(read_inherited(reader, mesh, "primvars:displayOpacity", &primvars->opacities));
    MT_TRY(read_inherited(reader, mesh, "primvars:skel:jointIndices", &primvars->joints));
    MT_TRY(read_inherited(reader, mesh, "primvars:skel:jointWeights", &primvars->weights));
    const char **names = NULL;
    mt_status status =
        mt_usd_compose_names(reader->store, mesh->opinions, USD_KEY_PROPERTIES, &names);
    for (size_t i = 0; status == MT_OK && i < mt_count(names); i++) {
        if (mt_starts_with(names[i], prefix) && !is_read_by_name(names[i] + strlen(prefix))) {
            status = add_other(reader, mesh, names[i], primvars);
        }
    }
    mt_release(names);
    return status;
}

size_t mt_usd_element_count(const usd_primvar *primvar) {
    return primvar->indices ? primvar->indices->count
                            : primvar->values->count / primvar->element_size;
}

uint32_t mt_usd_element(const usd_primvar *primvar, size_t element) {
    const size_t count = primvar->values->count / primvar->element_size;
    const uint32_t index =
        primvar->indices ? mt_usd_index(primvar->indices, element, count) : (uint32_t)element;
    return index == MT_NONE ? MT_NONE : index * primvar->element_size;
}
