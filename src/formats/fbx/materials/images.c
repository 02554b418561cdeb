/* Finding images. */
#include "formats/fbx/materials/images.h"

#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/text/text.h"
#include "material/material.h"

/* The absolute path is from someone else's machine, so the relative one comes first. */
static const char *path_in(const fbx_record *record) {
    static const char *const names[] = {"RelativeFilename", "RelativeFileName", "FileName",
                                        "Filename"};
    const char *path = "";
    for (size_t i = 0; i < MT_LENGTH(names) && !*path; i++) {
        path = mt_fbx_child_string(record, names[i]);
    }
    return path;
}

/* An empty Content still has a comma, or the header of an empty string. */
static const fbx_record *content_of(const fbx_object *video) {
    enum { LONGEST_EMPTY_LIST = 16 };
    const fbx_record *content = video ? mt_fbx_child(video->record, "Content") : NULL;
    return content && content->list_size > LONGEST_EMPTY_LIST ? content : NULL;
}

static mt_status list_videos(const fbx_graph *graph, fbx_images *images) {
    images->listed = true;
    for (uint32_t i = 0; i < mt_count(graph->objects); i++) {
        const fbx_object *video = &graph->objects[i];
        if (video->kind == FBX_VIDEO && content_of(video)) {
            const char *path = path_in(video->record);
            uint32_t index;
            MT_TRY(mt_names_intern(&images->paths, path, strlen(path), &index));
            MT_TRY(index == mt_count(images->videos) ? mt_push(images->videos, i) : MT_OK);
        }
    }
    return MT_OK;
}

static mt_status embed(fbx_reader *reader, fbx_object *video, mt_texture *image) {
    mt_model *model = reader->scene->model;
    if (video->made == MT_NONE) {
        video->made = (uint32_t)mt_count(model->images);
        MT_TRY(mt_push(model->images, NULL));
        MT_TRY(mt_fbx_read_content(&reader->workers->decoder, content_of(video),
                                   &mt_last(model->images)));
    }
    image->size = mt_count(model->images[video->made]);
    image->data = image->size > 0 ? model->images[video->made] : NULL;
    return MT_OK;
}

mt_status mt_fbx_find_image(fbx_reader *reader, fbx_images *images, const fbx_object *texture,
                            mt_texture *image) {
    fbx_object *video = mt_fbx_part(texture, FBX_VIDEO);
    MT_TRY(video ? mt_fbx_visit(reader, video) : MT_OK);
    const char *path = path_in(texture->record);
    path = *path || !video ? path : path_in(video->record);
    if (!content_of(video) && *path) {
        MT_TRY(images->listed ? MT_OK : list_videos(&reader->graph, images));
        const uint32_t index = mt_names_find(&images->paths, path, strlen(path));
        video = index == MT_NONE ? NULL : &reader->graph.objects[images->videos[index]];
    }
    *image = (mt_texture){0};
    MT_TRY(mt_fbx_decode_name(reader, texture->record, path, &image->path));
    MT_TRY(content_of(video) ? embed(reader, video, image) : MT_OK);
    /* An embedded image needs only a name, and not the folders that it came from. */
    for (const char *at = image->path; image->data && *at; at++) {
        image->path = *at == '/' || *at == '\\' ? at + 1 : image->path;
    }
    if (image->data && !*image->path) {
        image->path = "image";
    }
    return MT_OK;
}

/* Looks without a word. A path that may not be read counts as not there. */
static mt_status look_for(const fbx_reader *reader, const char *path, char **found) {
    mt_context quiet = reader->context ? *reader->context : (mt_context){0};
    quiet.on_diagnostic = NULL;
    *found = NULL;
    MT_TRY(mt_allocated(path));
    const mt_status status =
        mt_locate(path, mt_in_file(reader->scene->model->path), reader->options, &quiet, found);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

/* Autodesk's importers unpack images into NAME.fbm, and downloads keep them in textures. */
static mt_status look_in_usual_folders(const fbx_reader *reader, const char *name, char **found) {
    const char *file = mt_path_base_name(reader->scene->model->path);
    const char *dot = strrchr(file, '.');
    const int stem = (int)(dot ? (size_t)(dot - file) : strlen(file));
    char *paths[] = {mt_text_format("%.*s.fbm/%s", stem, file, name),
                     mt_text_format("textures/%s", name), mt_text_format("../textures/%s", name)};
    mt_status status = MT_OK;
    for (size_t i = 0; i < MT_LENGTH(paths); i++) {
        if (status == MT_OK && !*found) {
            status = look_for(reader, paths[i], found);
        }
        free(paths[i]);
    }
    return status;
}

static mt_status locate(const fbx_reader *reader, mt_texture *texture) {
    const mt_place where = mt_in_file(reader->scene->model->path);
    char *found;
    MT_TRY(look_for(reader, texture->path, &found));
    if (!found) {
        MT_TRY(look_in_usual_folders(reader, mt_path_base_name(texture->path), &found));
        if (found) {
            texture->found_at = found;
            mt_warn(reader->context, MT_W_GUESSED_PATH, where, "'%s' is not there; using '%s'",
                    texture->path, found);
            return MT_OK;
        }
    }
    free(found);
    return mt_texture_locate(texture, where, reader->options, reader->context);
}

mt_status mt_fbx_locate_images(const fbx_reader *reader, mt_material *material) {
    for (size_t i = 0; i < material->texture_count; i++) {
        mt_texture *texture = (mt_texture *)&material->textures[i];
        MT_TRY(texture->data ? MT_OK : locate(reader, texture));
    }
    return MT_OK;
}

void mt_fbx_images_free(fbx_images *images) {
    mt_names_free(&images->paths);
    mt_release(images->videos);
}
