/* The one file that knows assimp's types. All but its last function run in the child. */
#include "formats/assimp/import.h"

#include "base/array.h"
#include "base/child.h"
#include "base/library.h"
#include "base/os.h"
#include "base/text/text.h"
#include "formats/assimp/dump.h"
#include "libraries.h"

#if MT_FOUND_ASSIMP

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#define FUNCTIONS(X)                                                                               \
    X(aiAttachLogStream)                                                                           \
    X(aiCreatePropertyStore)                                                                       \
    X(aiSetImportPropertyInteger)                                                                  \
    X(aiImportFileFromMemoryWithProperties)                                                        \
    X(aiGetErrorString)                                                                            \
    X(aiGetMaterialFloatArray)                                                                     \
    X(aiGetMaterialIntegerArray)                                                                   \
    X(aiGetMaterialString)

typedef struct functions {
#define AS_POINTER(name) __typeof__(name) *(name);
    FUNCTIONS(AS_POINTER)
} functions;

typedef struct job {
    functions api;
    const void *file;
    size_t size;
    const char *extension;
} job;

_Static_assert(sizeof(ai_real) == sizeof(float) &&
                   sizeof(struct aiVertexWeight) == sizeof(assimp_weight),
               "assimp's arrays are sent as they are");

enum { PIECE_BYTES = 2048, MOST_REMARKS = 1000 };

/* Gathers small items into pieces, without allocating. */
typedef struct sender {
    const functions *api;
    const struct aiScene *scene;
    mt_child_sender *send;
    void *channel;
    uint32_t counts[ASSIMP_LIST_COUNT], string_count;
    uint32_t held_sizes[ASSIMP_LIST_COUNT];
    uint8_t held[ASSIMP_LIST_COUNT][PIECE_BYTES];
} sender;

static void send_piece(const sender *out, assimp_list list, const void *items, size_t size) {
    if (size > 0) {
        out->send(out->channel, &(assimp_piece){list, (uint32_t)size}, sizeof(assimp_piece));
        out->send(out->channel, items, size);
    }
}

static void flush(sender *out, assimp_list list) {
    send_piece(out, list, out->held[list], out->held_sizes[list]);
    out->held_sizes[list] = 0;
}

/* Returns the first item's index. */
static uint32_t put(sender *out, assimp_list list, const void *items, size_t item_size,
                    size_t count) {
    const size_t size = item_size * count;
    if (size > PIECE_BYTES - out->held_sizes[list]) {
        flush(out, list);
    }
    if (size > PIECE_BYTES) {
        send_piece(out, list, items, size);
    } else if (size > 0) {
        memcpy(out->held[list] + out->held_sizes[list], items, size);
        out->held_sizes[list] += (uint32_t)size;
    }
    out->counts[list] += (uint32_t)count;
    return out->counts[list] - (uint32_t)count;
}

#define PUT(out, list, items, count)                                                               \
    put(out, ASSIMP_LIST_##list, items, sizeof *(assimp_dump){0}.list, count)
#define NEXT(out, list, count) ((assimp_range){(out)->counts[ASSIMP_LIST_##list], count})

static uint32_t put_text(sender *out, const char *text, size_t length) {
    PUT(out, text, text, length);
    PUT(out, text, "", 1);
    return out->string_count++;
}

static uint32_t put_name(sender *out, const struct aiString *name) {
    return put_text(out, name->data, strnlen(name->data, sizeof name->data));
}

/* A line of the log looks like "Warn,  T0: text\n". */
static void put_remark(const char *line, char *user) {
    sender *out = (sender *)(void *)user;
    const char *colon = strstr(line, ": ");
    if (colon && (mt_starts_with(line, "Warn") || mt_starts_with(line, "Error")) &&
        out->counts[ASSIMP_LIST_remarks] < MOST_REMARKS) {
        const uint32_t remark = put_text(out, colon + 2, strcspn(colon + 2, "\n"));
        PUT(out, remarks, &remark, 1);
    }
}

static assimp_matrix matrix_of(const struct aiMatrix4x4 *m) {
    return (assimp_matrix){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* NOLINTNEXTLINE(misc-no-recursion): assimp went as deep, and an overflow ends only the child. */
static void put_node(sender *out, const struct aiNode *from, uint32_t parent) {
    const assimp_node node = {
        put_name(out, &from->mName),
        parent,
        {PUT(out, node_parts, from->mMeshes, from->mNumMeshes), from->mNumMeshes},
        matrix_of(&from->mTransformation)};
    const uint32_t index = PUT(out, nodes, &node, 1);
    for (size_t i = 0; i < from->mNumChildren; i++) {
        put_node(out, from->mChildren[i], index);
    }
}

static void put_attributes(sender *out, const struct aiMesh *mesh, assimp_part *part) {
    const void *sources[ASSIMP_ATTRIBUTES] = {mesh->mVertices, mesh->mNormals};
    for (size_t set = 0; set < ASSIMP_SETS; set++) {
        sources[ASSIMP_TEXCOORDS + set] = mesh->mTextureCoords[set];
        sources[ASSIMP_COLORS + set] = mesh->mColors[set];
    }
    for (size_t i = 0; i < ASSIMP_ATTRIBUTES; i++) {
        const size_t count = (size_t)mesh->mNumVertices * mt_assimp_width(i);
        part->attributes[i] = sources[i] ? PUT(out, floats, sources[i], count) : MT_NONE;
    }
}

static void put_part(sender *out, const struct aiMesh *mesh) {
    assimp_part part = {.name = put_name(out, &mesh->mName),
                        .material = mesh->mMaterialIndex,
                        .vertex_count = mesh->mNumVertices,
                        .faces = NEXT(out, face_sizes, mesh->mNumFaces),
                        .corners = NEXT(out, corners, 0),
                        .bones = NEXT(out, bones, mesh->mNumBones)};
    put_attributes(out, mesh, &part);
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        PUT(out, face_sizes, &mesh->mFaces[i].mNumIndices, 1);
        PUT(out, corners, mesh->mFaces[i].mIndices, mesh->mFaces[i].mNumIndices);
        part.corners.count += mesh->mFaces[i].mNumIndices;
    }
    for (size_t i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *from = mesh->mBones[i];
        const assimp_bone bone = {put_name(out, &from->mName),
                                  NEXT(out, weights, from->mNumWeights),
                                  matrix_of(&from->mOffsetMatrix)};
        PUT(out, bones, &bone, 1);
        PUT(out, weights, from->mWeights, from->mNumWeights);
    }
    PUT(out, parts, &part, 1);
}

/* These two take one of assimp's AI_MATKEY macros, which is a key, a texture's type and an index.
 */
static void get_floats(const sender *out, const struct aiMaterial *material, const char *key,
                       unsigned type, unsigned index, float *values, unsigned count) {
    out->api->aiGetMaterialFloatArray(material, key, type, index, values, &count);
}

static uint32_t get_integer(const sender *out, const struct aiMaterial *material, const char *key,
                            unsigned type, unsigned index) {
    int value = 0;
    out->api->aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return (uint32_t)value;
}

static mt_wrap wrap_of(uint32_t mode) {
    return mode == aiTextureMapMode_Clamp    ? MT_WRAP_CLAMP
           : mode == aiTextureMapMode_Mirror ? MT_WRAP_MIRROR
                                             : MT_WRAP_REPEAT;
}

static assimp_map map_of(sender *out, const struct aiMaterial *from, enum aiTextureType type) {
    assimp_map map = {.path = MT_NONE, .image = MT_NONE};
    struct aiString path;
    if (type == aiTextureType_NONE ||
        out->api->aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &path) != AI_SUCCESS) {
        return map;
    }
    map.path = put_name(out, &path);
    for (uint32_t i = 0; i < out->scene->mNumTextures; i++) {
        map.image = strcmp(out->scene->mTextures[i]->mFilename.data, path.data) ? map.image : i;
    }
    map.uv_set = get_integer(out, from, AI_MATKEY_UVWSRC(type, 0));
    map.wraps[0] = wrap_of(get_integer(out, from, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map.wraps[1] = wrap_of(get_integer(out, from, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    float transform[5] = {0, 0, 1, 1, 0};
    get_floats(out, from, AI_MATKEY_UVTRANSFORM(type, 0), transform, MT_LENGTH(transform));
    memcpy(map.offset, transform, sizeof map.offset);
    memcpy(map.scale, transform + 2, sizeof map.scale);
    map.rotation = transform[4];
    return map;
}

static void put_material(sender *out, const struct aiMaterial *from) {
    static const enum aiTextureType types[MT_SLOT_COUNT] = {
        [MT_SLOT_BASE_COLOR] = aiTextureType_DIFFUSE, [MT_SLOT_OPACITY] = aiTextureType_OPACITY,
        [MT_SLOT_EMISSION] = aiTextureType_EMISSIVE,  [MT_SLOT_NORMAL] = aiTextureType_NORMALS,
        [MT_SLOT_BUMP] = aiTextureType_HEIGHT,        [MT_SLOT_OCCLUSION] = aiTextureType_LIGHTMAP,
        [MT_SLOT_SPECULAR] = aiTextureType_SPECULAR};
    struct aiString name = {0};
    out->api->aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    assimp_material material = {.name = put_name(out, &name),
                                .double_sided = get_integer(out, from, AI_MATKEY_TWOSIDED),
                                .unlit = get_integer(out, from, AI_MATKEY_SHADING_MODEL) ==
                                         aiShadingMode_NoShading,
                                .diffuse = {1, 1, 1, 1},
                                .opacity = 1};
    get_floats(out, from, AI_MATKEY_COLOR_AMBIENT, material.ambient, 4);
    get_floats(out, from, AI_MATKEY_COLOR_DIFFUSE, material.diffuse, 4);
    get_floats(out, from, AI_MATKEY_COLOR_SPECULAR, material.specular, 4);
    get_floats(out, from, AI_MATKEY_COLOR_EMISSIVE, material.emission, 4);
    get_floats(out, from, AI_MATKEY_SHININESS, &material.shininess, 1);
    get_floats(out, from, AI_MATKEY_OPACITY, &material.opacity, 1);
    for (size_t slot = 0; slot < MT_SLOT_COUNT; slot++) {
        material.maps[slot] = map_of(out, from, types[slot]);
    }
    PUT(out, materials, &material, 1);
}

static assimp_range put_vector_keys(sender *out, const struct aiVectorKey *keys, uint32_t count) {
    const assimp_range range = NEXT(out, keys, count);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D v = keys[i].mValue;
        const assimp_key key = {(float)keys[i].mTime, {v.x, v.y, v.z}};
        PUT(out, keys, &key, 1);
    }
    return range;
}

static void put_channel(sender *out, const struct aiNodeAnim *from) {
    assimp_channel channel = {.node_name = put_name(out, &from->mNodeName)};
    channel.keys[MT_CHANNEL_TRANSLATION] =
        put_vector_keys(out, from->mPositionKeys, from->mNumPositionKeys);
    channel.keys[MT_CHANNEL_SCALE] =
        put_vector_keys(out, from->mScalingKeys, from->mNumScalingKeys);
    channel.keys[MT_CHANNEL_ROTATION] = NEXT(out, keys, from->mNumRotationKeys);
    for (size_t i = 0; i < from->mNumRotationKeys; i++) {
        const struct aiQuaternion q = from->mRotationKeys[i].mValue;
        const assimp_key key = {(float)from->mRotationKeys[i].mTime, {q.x, q.y, q.z, q.w}};
        PUT(out, keys, &key, 1);
    }
    PUT(out, channels, &channel, 1);
}

static void put_clip(sender *out, const struct aiAnimation *from) {
    const assimp_clip clip = {put_name(out, &from->mName), (float)from->mTicksPerSecond,
                              NEXT(out, channels, from->mNumChannels)};
    PUT(out, clips, &clip, 1);
    for (size_t i = 0; i < from->mNumChannels; i++) {
        put_channel(out, from->mChannels[i]);
    }
}

static void put_cameras_and_lights(sender *out) {
    for (size_t i = 0; i < out->scene->mNumCameras; i++) {
        const struct aiCamera *from = out->scene->mCameras[i];
        const assimp_camera camera = {put_name(out, &from->mName), from->mHorizontalFOV,
                                      from->mAspect, from->mClipPlaneNear, from->mClipPlaneFar};
        PUT(out, cameras, &camera, 1);
    }
    for (size_t i = 0; i < out->scene->mNumLights; i++) {
        const struct aiLight *from = out->scene->mLights[i];
        const assimp_light light = {
            put_name(out, &from->mName),
            from->mType == aiLightSource_DIRECTIONAL ? MT_LIGHT_DIRECTIONAL
            : from->mType == aiLightSource_POINT     ? MT_LIGHT_POINT
            : from->mType == aiLightSource_SPOT      ? MT_LIGHT_SPOT
                                                     : MT_NONE,
            {from->mColorDiffuse.r, from->mColorDiffuse.g, from->mColorDiffuse.b},
            from->mAngleInnerCone,
            from->mAngleOuterCone};
        PUT(out, lights, &light, 1);
    }
}

static void put_scene(sender *out) {
    const struct aiScene *scene = out->scene;
    put_node(out, scene->mRootNode, MT_NONE);
    for (size_t i = 0; i < scene->mNumMeshes; i++) {
        put_part(out, scene->mMeshes[i]);
    }
    for (size_t i = 0; i < scene->mNumMaterials; i++) {
        put_material(out, scene->mMaterials[i]);
    }
    for (size_t i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *file = scene->mTextures[i]; /* its width is its size in bytes */
        const assimp_range image = {PUT(out, image_bytes, file->pcData, file->mWidth),
                                    file->mWidth};
        PUT(out, images, &image, 1);
    }
    for (size_t i = 0; i < scene->mNumAnimations; i++) {
        put_clip(out, scene->mAnimations[i]);
    }
    put_cameras_and_lights(out);
}

/* The process ends next, so nothing is freed. */
static void import_and_send(const void *user, mt_child_sender *send, void *channel) {
    const job *work = user;
    const functions *api = &work->api;
    sender out = {.api = api, .send = send, .channel = channel};
    api->aiAttachLogStream(&(struct aiLogStream){put_remark, (char *)&out});
    struct aiPropertyStore *settings = api->aiCreatePropertyStore();
    api->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    out.scene = api->aiImportFileFromMemoryWithProperties(work->file, (unsigned)work->size, 0,
                                                          work->extension, settings);
    assimp_ending ending = {MT_NONE};
    if (out.scene) {
        put_scene(&out);
    } else {
        ending.error = put_text(&out, api->aiGetErrorString(), strlen(api->aiGetErrorString()));
    }
    PUT(&out, endings, &ending, 1);
    for (assimp_list list = 0; list < ASSIMP_LIST_COUNT; list++) {
        flush(&out, list);
    }
}

mt_status mt_assimp_import(const void *file, size_t size, const char *extension, mt_place where,
                           const mt_context *context, uint8_t **pieces) {
    enum { MIB = 1 << 20, MOST_BYTES = 1024 * MIB, BASE_SECONDS = 5, BYTES_PER_SECOND = 100000 };
    static const mt_library library = MT_LIBRARY_ASSIMP;
#define AS_SYMBOL(name) MT_SYMBOL(functions, name, name),
    static const mt_symbol symbols[] = {FUNCTIONS(AS_SYMBOL)};
    if (size > MOST_BYTES) {
        return mt_fail(context, MT_E_TOO_LARGE, where, "is larger than the limit of 1 GiB");
    }
    job work = {.file = file, .size = size, .extension = extension};
    MT_TRY(mt_library_load(&library, "reading Collada and DirectX files", symbols,
                           MT_LENGTH(symbols), &work.api, context));
    /* Two bytes of text can ask for a vertex, and the dump counts its items in 32 bits. */
    const uint64_t output = MT_MIN(128 * (MIB + (uint64_t)size), UINT32_MAX);
    const mt_child_limits limits = {output, 4 * output,
                                    (unsigned)(BASE_SECONDS + size / BYTES_PER_SECOND)};
    return mt_run_in_child(import_and_send, &work, limits, context, pieces);
}

#else

mt_status mt_assimp_import(const void *file, size_t size, const char *extension, mt_place where,
                           const mt_context *context, uint8_t **pieces) {
    (void)file, (void)size, (void)extension, (void)pieces;
    return mt_fail(context, MT_E_MISSING_DEPENDENCY, where,
                   "reading Collada and DirectX files needs assimp, which this build lacks; %s",
                   MT_ON_WINDOWS ? "it cannot be used on Windows"
                                 : "install libassimp-dev, and build meshtool again");
}

#endif
