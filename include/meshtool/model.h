/* A model as its file describes it, and reading and writing it in any format.
 *
 * Whatever reads a file fails with MT_IO_ERROR if it cannot, and MT_INVALID_INPUT if the file is
 * broken. Any number of threads may write one model, while none changes it. */
#ifndef MESHTOOL_MODEL_H
#define MESHTOOL_MODEL_H

#include <meshtool/core.h>
#include <meshtool/material.h>
#include <meshtool/rig.h>
#include <meshtool/transaction.h>

MT_BEGIN_DECLARATIONS

/* Polygons, lines and points with their attributes, names and materials, and perhaps a rig. */
typedef struct mt_model mt_model;

typedef enum mt_format {
    MT_FORMAT_AUTO, /* by the path's extension; OBJ if that says nothing */
    MT_FORMAT_OBJ,
    MT_FORMAT_MTL,
    MT_FORMAT_GLTF,
    MT_FORMAT_GLB,
    MT_FORMAT_PMX,
    MT_FORMAT_PMD,
    MT_FORMAT_PLY,
    MT_FORMAT_STL,
    MT_FORMAT_MESHBIN,
    MT_FORMAT_BIN,
    MT_FORMAT_BVH,
    MT_FORMAT_FBX,
    MT_FORMAT_VRM,
    MT_FORMAT_NPY, /* these two are point caches, which only mt_export writes */
    MT_FORMAT_PC2,
    MT_FORMAT_DAE, /* Collada */
    MT_FORMAT_X,   /* DirectX */
    MT_FORMAT_USD, /* any of these four is read by its contents */
    MT_FORMAT_USDA,
    MT_FORMAT_USDC,
    MT_FORMAT_USDZ
} mt_format;

typedef enum mt_primitive { MT_TRIANGLES, MT_LINES, MT_POINTS } mt_primitive;

/* "obj", "glb", ...; NULL for MT_FORMAT_AUTO and past the last format. */
MT_API const char *mt_format_name(mt_format format);

/* By extension, in any letter case and before any ".gz". MT_FORMAT_AUTO if that is unknown. */
MT_API mt_format mt_format_of_path(const char *path);

#define MT_ALL_WEIGHTS UINT32_MAX

typedef struct mt_read_options {
    mt_format format;
    const char *encoding;            /* an iconv name for text that is not UTF-8 */
    const char *const *search_paths; /* more folders to find libraries and textures in */
    size_t search_path_count;
    const char *confine; /* refuse files that the model names outside this folder */
    bool keep_lines;     /* remember each face's and position's line, for mt_check */
    bool keep_frames;    /* load every pose of a .meshbin batch, for mt_diff; else only the first */
    size_t chunk_size;   /* bytes of OBJ text parsed at a time; never changes the result */
    /* How many weights a vertex keeps, or MT_ALL_WEIGHTS. 0 means four for mt_model_read, and all
     * for mt_scene_read. */
    uint32_t max_weights;
} mt_read_options;

/* The caller frees `*model`. A missing library or texture only warns, and MT_FORMAT_BIN is
 * MT_BAD_REQUEST. A rigged model comes in bind space: see mt_model_bake_rest_pose. */
MT_API mt_status mt_model_read(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_model **model);
MT_API void mt_model_free(mt_model *model);

/* These results are borrowed from the model, until it is edited or freed. A material past the last
 * is NULL, as is the rig of a model without one. */
MT_API size_t mt_model_material_count(const mt_model *model);
MT_API const mt_material *mt_model_material(const mt_model *model, size_t material);
MT_API const mt_rig *mt_model_rig(const mt_model *model);

/* Gives the model the rig in a JSON file. Call it before any edit: weight rows go by position.
 * It frees the old rig, whose lists of poses can then only be freed. A rig that does not fit the
 * model is MT_INVALID_INPUT. */
MT_API mt_status mt_model_read_rig(mt_model *model, const mt_input *input,
                                   const mt_context *context);

/* Adds an MMD motion (.vmd) as the last animation of the model's rig.
 * A model without a rig is MT_INVALID_INPUT. */
MT_API mt_status mt_model_read_animation(mt_model *model, const mt_input *input,
                                         const mt_context *context);

/* Adds an animation whose key at k / fps seconds is pose k. Writers put it in place of any
 * motion, or animation of the same name, that the poses sample. A model without a rig is
 * MT_INVALID_INPUT, and poses of another rig are MT_BAD_REQUEST. */
MT_API mt_status mt_model_add_animation(mt_model *model, const char *name, const mt_poses *poses,
                                        double fps, const mt_context *context);

typedef enum mt_texture_mode {
    MT_TEXTURES_REBASE, /* rewrite paths so that they resolve from the output's folder */
    MT_TEXTURES_KEEP,   /* write paths as they were read */
    MT_TEXTURES_COPY    /* copy the images beside the output */
} mt_texture_mode;

typedef enum mt_compression {
    MT_COMPRESS_NONE,
    MT_COMPRESS_MESHOPT,
    MT_COMPRESS_DRACO
} mt_compression;

typedef struct mt_write_options {
    mt_format format;
    mt_transaction *transaction; /* NULL commits before returning */
    mt_texture_mode textures;
    bool ascii;          /* PLY and STL */
    bool fixed_decimals; /* OBJ: print `decimals` digits, not the shortest exact text */
    unsigned decimals;
    bool rig_goes_along; /* mt_model_write_rig keeps the rig, so do not warn that it is lost */
    /* For glTF. Quantising stores attributes and keys in fewer bits, but within buffers.h's limits,
     * which are borrowed. Compression needs its library. */
    bool quantize;
    mt_compression compression;
    const struct mt_error_limit *limits;
    size_t limit_count;
    bool optimize; /* with MT_COMPRESS_MESHOPT: order triangles for size and the vertex cache */
} mt_write_options;

/* Writes OBJ, MTL, glTF, GLB, PLY, STL, BVH, USDA or USDZ, and the files that go with it. buffers.h
 * writes blobs, and other formats are MT_BAD_REQUEST. What the format has no place for draws a
 * warning, but a model that it cannot hold at all, such as points in STL, is MT_INVALID_INPUT. */
MT_API mt_status mt_model_write(const mt_model *model, const char *path,
                                const mt_write_options *options, const mt_context *context);

/* Writes the joints and one weight row per position, as mt_model_read_rig reads them.
 * A model without a rig is MT_INVALID_INPUT. */
MT_API mt_status mt_model_write_rig(const mt_model *model, const char *path,
                                    const mt_write_options *options, const mt_context *context);

MT_END_DECLARATIONS

#endif
