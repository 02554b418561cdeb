#include "formats/usd/stage/files.h"

#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "formats/usd/layer/crate.h"
#include "formats/usd/layer/text.h"

enum { MAX_PACKAGE_DEPTH = 8 };

/* Finds the file of this name, or adds one without bytes. Frees `name`, which may be NULL. */
static mt_status intern_file(usd_files *files, char *name, usd_file **file) {
    uint32_t index = 0;
    const mt_status status =
        name ? mt_names_intern(&files->names, name, strlen(name), &index) : MT_OUT_OF_MEMORY;
    free(name);
    MT_TRY(status);
    if (index == mt_count(files->list)) {
        MT_TRY(mt_usd_new(files->store, *file, 1));
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        MT_TRY(mt_push(files->list, *file));
        (*file)->bytes.name = files->names.list[index];
    }
    *file = files->list[index];
    return MT_OK;
}

static void note_read(usd_files *files, usd_file *file) {
    file->bytes.data = file->read;
    file->bytes.size = mt_count(file->read);
    files->store->source_size += file->bytes.size;
}

static bool starts_with(const usd_file *file, const char *magic) {
    return file->bytes.size >= strlen(magic) && memcmp(file->bytes.data, magic, strlen(magic)) == 0;
}

static mt_status open_package(usd_files *files, usd_file *file) {
    if (file->is_package || !starts_with(file, "PK\3\4")) {
        return MT_OK;
    }
    size_t depth = 0;
    for (const usd_file *outer = file->container; outer; outer = outer->container) {
        depth++;
    }
    if (depth == MAX_PACKAGE_DEPTH) {
        return mt_fail(files->store->context, MT_E_TOO_LARGE, mt_in_file(file->bytes.name),
                       "packages are nested more than %d deep", MAX_PACKAGE_DEPTH);
    }
    file->is_package = true;
    return mt_usd_package_open(files->store, file->bytes, &file->package);
}

static mt_status open_member(usd_files *files, usd_file *container, uint32_t index,
                             usd_file **file) {
    const char *member = container->package.names.list[index];
    MT_TRY(intern_file(files, mt_text_format("%s[%s]", container->bytes.name, member), file));
    if ((*file)->bytes.data) {
        return MT_OK;
    }
    (*file)->container = container;
    (*file)->member = member;
    return mt_usd_package_read(files->store, &container->package, index, &(*file)->bytes);
}

/* Looks beside the member `anchor`, which may be NULL. */
static mt_status find_beside(const usd_package *package, const char *anchor, const char *name,
                             uint32_t *index) {
    char *joined = mt_path_beside(anchor, name);
    char *path = joined ? mt_path_normalized(joined) : NULL;
    free(joined);
    MT_TRY(mt_allocated(path));
    *index = mt_names_find(&package->names, path, strlen(path));
    free(path);
    return MT_OK;
}

/* Looks beside `anchor`, then beside the first member, and then for the base name alone. */
static mt_status find_member(usd_files *files, usd_file *container, const char *anchor,
                             const char *name, usd_file **found) {
    const usd_package *package = &container->package;
    char *const *names = package->names.list;
    uint32_t index = MT_NONE;
    MT_TRY(names ? find_beside(package, anchor, name, &index) : MT_OK);
    MT_TRY(names && index == MT_NONE ? find_beside(package, names[0], name, &index) : MT_OK);
    for (uint32_t i = 0; index == MT_NONE && i < mt_count(names); i++) {
        MT_TRY(mt_usd_spend(files->store, strlen(names[i]) + strlen(name), 1));
        if (strcasecmp(mt_path_base_name(names[i]), mt_path_base_name(name)) == 0) {
            index = i;
            MT_TRY(mt_usd_warn(files->store, MT_W_GUESSED_PATH,
                               "'%s' is not in the package; using '%s'", name, names[i]));
        }
    }
    *found = NULL;
    return index == MT_NONE ? MT_OK : open_member(files, container, index, found);
}

mt_place mt_usd_disk_place(const usd_file *file) {
    while (file->container) {
        file = file->container;
    }
    return mt_in_file(file->bytes.name);
}

static mt_status find_on_disk(usd_files *files, const usd_file *from, const char *name,
                              usd_file **found) {
    char *path;
    MT_TRY(mt_locate(name, mt_usd_disk_place(from), files->options, files->store->context, &path));
    if (!path) {
        return MT_OK;
    }
    /* One file may be reached by many spellings, and a cycle must be seen through them. */
    char *plain = mt_path_normalized(path);
    mt_status status = intern_file(files, plain, found);
    if (status == MT_OK && !(*found)->bytes.data) {
        status = mt_file_read(path, files->store->context, &(*found)->read);
        note_read(files, *found);
    }
    free(path);
    return status;
}

/* `name` may be "package[member]", with more of the same inside. It is cut up in place. */
static mt_status find_by_parts(usd_files *files, usd_file *from, char *name, bool only_packaged,
                               usd_file **found) {
    mt_path_use_slashes(name);
    char *end = name + strlen(name);
    usd_file *outer = NULL;
    for (char *inner; name; name = inner, outer = *found) {
        inner = end > name && end[-1] == ']' ? strchr(name, '[') : NULL;
        if (inner) {
            *inner++ = '\0';
            *--end = '\0';
        }
        if (outer) {
            MT_TRY(open_package(files, outer));
            MT_TRY(find_member(files, outer, NULL, name, found));
        } else if (from->container) {
            MT_TRY(find_member(files, from->container, from->member, name, found));
        }
        if (!*found && !outer && (inner || !only_packaged)) {
            MT_TRY(find_on_disk(files, from, name, found));
        }
        if (!*found) {
            break;
        }
    }
    return MT_OK;
}

static mt_status find_file(usd_files *files, usd_file *from, const char *asset, bool only_packaged,
                           usd_file **found) {
    *found = NULL;
    char *name = strdup(asset);
    MT_TRY(mt_allocated(name));
    const mt_status status = find_by_parts(files, from, name, only_packaged, found);
    free(name);
    return status;
}

mt_status mt_usd_find_packaged(usd_files *files, usd_file *from, const char *asset,
                               usd_file **found) {
    return find_file(files, from, asset, true, found);
}

/* The contents decide, since ".usd" may be text or a crate. */
static mt_status parse(usd_files *files, usd_file *file, usd_file **layer) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    MT_TRY(open_package(files, file));
    if (file->is_package && file->package.headers) {
        uint32_t first = 0;
        while (first + 1 < mt_count(file->package.headers) &&
               strncasecmp(mt_path_extension(file->package.names.list[first]), "usd", 3) != 0) {
            first++;
        }
        MT_TRY(open_member(files, file, first, &file));
        return parse(files, file, layer);
    }
    *layer = file;
    if (file->is_parsed) {
        return MT_OK;
    }
    file->is_parsed = true;
    if (starts_with(file, "PXR-USDC")) {
        return mt_usd_read_crate(files->store, file->bytes, &file->layer);
    }
    if (starts_with(file, byte_order_mark)) {
        file->bytes.data += strlen(byte_order_mark);
        file->bytes.size -= strlen(byte_order_mark);
    }
    if (starts_with(file, "#usda")) {
        return mt_usd_read_text(files->store, file->bytes, &file->layer);
    }
    return mt_fail(files->store->context, MT_E_NOT_A_MESH, mt_at_byte(file->bytes.name, 0),
                   "this is not a USD layer, which starts with '#usda' or 'PXR-USDC'");
}

mt_status mt_usd_open_root(usd_files *files, const mt_input *input, usd_file **layer) {
    usd_file *file;
    MT_TRY(intern_file(files, strdup(mt_input_name(input)), &file));
    MT_TRY(mt_input_read_all(input, files->store->context, &file->read));
    note_read(files, file);
    return parse(files, file, layer);
}

static mt_status answer(usd_files *files, usd_file *from, const char *asset, usd_file **layer) {
    if (asset[0] == '`') {
        return mt_usd_skip(files->store, "the layer %s, whose name is an expression", asset);
    }
    if (strncasecmp(mt_path_extension(asset), "usd", 3) != 0) {
        return mt_usd_skip(files->store, "the layer '%s', which is not USD", asset);
    }
    usd_file *file;
    MT_TRY(find_file(files, from, asset, false, &file));
    if (!file) {
        return mt_usd_warn(files->store, MT_W_BROKEN_REFERENCE,
                           "cannot find the layer '%s', which '%s' names", asset,
                           mt_path_base_name(from->bytes.name));
    }
    return parse(files, file, layer);
}

mt_status mt_usd_open_layer(usd_files *files, usd_file *from, const char *asset, usd_file **layer) {
    char *request = mt_text_format("%p %s", (void *)from, asset);
    MT_TRY(mt_allocated(request));
    uint32_t index;
    const mt_status status = mt_names_intern(&files->requests, request, strlen(request), &index);
    free(request);
    MT_TRY(status);
    MT_TRY(mt_usd_spend(files->store, strlen(asset), 1));
    if (index == mt_count(files->answers)) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        MT_TRY(mt_push(files->answers, NULL));
        MT_TRY(answer(files, from, asset, &files->answers[index]));
    }
    *layer = files->answers[index];
    return MT_OK;
}

void mt_usd_files_free(usd_files *files) {
    for (size_t i = 0; i < mt_count(files->list); i++) {
        mt_release(files->list[i]->read);
        mt_usd_package_free(&files->list[i]->package);
        mt_usd_layer_free(&files->list[i]->layer);
    }
    mt_release(files->list);
    mt_release(files->answers);
    mt_names_free(&files->names);
    mt_names_free(&files->requests);
}
