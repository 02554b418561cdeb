/* Vertex descriptors: which bytes hold which attribute, and packing a mesh into them. */
#ifndef MESHTOOL_LAYOUT_H
#define MESHTOOL_LAYOUT_H

#include <meshtool/mesh.h>

MT_BEGIN_DECLARATIONS

/* Every MTLVertexFormat, in WebGPU's spelling. The values are stored in .meshbin files. */
/* clang-format off */
typedef enum mt_vertex_format {
    MT_NO_FORMAT,
    MT_UINT8, MT_UINT8X2, MT_UINT8X3, MT_UINT8X4,
    MT_SINT8, MT_SINT8X2, MT_SINT8X3, MT_SINT8X4,
    MT_UNORM8, MT_UNORM8X2, MT_UNORM8X3, MT_UNORM8X4,
    MT_SNORM8, MT_SNORM8X2, MT_SNORM8X3, MT_SNORM8X4,
    MT_UINT16, MT_UINT16X2, MT_UINT16X3, MT_UINT16X4,
    MT_SINT16, MT_SINT16X2, MT_SINT16X3, MT_SINT16X4,
    MT_UNORM16, MT_UNORM16X2, MT_UNORM16X3, MT_UNORM16X4,
    MT_SNORM16, MT_SNORM16X2, MT_SNORM16X3, MT_SNORM16X4,
    MT_FLOAT16, MT_FLOAT16X2, MT_FLOAT16X3, MT_FLOAT16X4,
    MT_FLOAT32, MT_FLOAT32X2, MT_FLOAT32X3, MT_FLOAT32X4,
    MT_UINT32, MT_UINT32X2, MT_UINT32X3, MT_UINT32X4,
    MT_SINT32, MT_SINT32X2, MT_SINT32X3, MT_SINT32X4,
    MT_UNORM10_10_10_2, MT_SNORM10_10_10_2, MT_UNORM8X4_BGRA, MT_UFLOAT11_11_10, MT_UFLOAT9_9_9_E5
} mt_vertex_format;
/* clang-format on */

typedef enum mt_target {
    MT_TARGET_ANY,
    MT_TARGET_METAL,
    MT_TARGET_WEBGPU,
    MT_TARGET_VULKAN,
    MT_TARGET_D3D12
} mt_target;

typedef struct mt_vertex_format_info {
    const char *name;  /* "float16x2" */
    const char *alias; /* Metal's short name: "half2" */
    uint32_t size;     /* in bytes */
    uint32_t components;
} mt_vertex_format_info;

/* Static data; NULL for MT_NO_FORMAT and past the last format. */
MT_API const mt_vertex_format_info *mt_vertex_format_describe(mt_vertex_format format);

/* The API's own name for the format, as static text, or NULL if it cannot be relied on there. */
MT_API const char *mt_vertex_format_on_target(mt_vertex_format format, mt_target target);

#define MT_MAX_ATTRIBUTES 31
#define MT_MAX_BUFFERS 31
#define MT_MAX_STRIDE 65536

typedef struct mt_vertex_attribute {
    mt_attribute semantic;
    mt_vertex_format format;
    uint32_t buffer;
    uint32_t offset;
    bool bias; /* store 0.5 x + 0.5 */
} mt_vertex_attribute;

/* Attributes end at the first MT_NO_ATTRIBUTE, and buffers at the first zero stride. */
typedef struct mt_vertex_descriptor {
    mt_vertex_attribute attributes[MT_MAX_ATTRIBUTES];
    uint32_t strides[MT_MAX_BUFFERS];
    uint32_t defaulted;    /* the set of attributes that a mesh may lack */
    float defaults[32][4]; /* by mt_attribute: what mt_layout_build_mesh then gives each vertex */
} mt_vertex_descriptor;

/* float32 position, normal, texcoord and color, as far as the set has them: in one buffer, or
 * `planar` in one each. */
MT_API void mt_layout_default(uint32_t attributes, bool planar, mt_vertex_descriptor *layout);

/* Appends a buffer written like "position:float32x3,normal:snorm8x4@12,stride=20". Start from
 * a zeroed layout. Bad text is MT_BAD_REQUEST, and leaves the layout as it was. Overlaps and the
 * like are left for mt_layout_validate. */
MT_API mt_status mt_layout_add_buffer(mt_vertex_descriptor *layout, const char *text,
                                      const mt_context *context);

/* Replaces the layout with the "buffers" of a JSON object, such as a manifest. Fails as above, or
 * with MT_INVALID_INPUT for broken JSON, or MT_IO_ERROR. */
MT_API mt_status mt_layout_read(const mt_input *input, const mt_context *context,
                                mt_vertex_descriptor *layout);

/* An overlap, a short stride, or anything that the target forbids is MT_BAD_REQUEST. */
MT_API mt_status mt_layout_validate(const mt_vertex_descriptor *layout, mt_target target,
                                    const mt_context *context);

/* The set of attributes to build a mesh with for this layout. */
MT_API uint32_t mt_layout_attributes(const mt_vertex_descriptor *layout);

/* As mt_indexed_mesh_build, for the layout's attributes and any more in `options`. One that the
 * model lacks takes the layout's default, if it has one, and the mesh is then not lazy. */
MT_API mt_status mt_layout_build_mesh(const mt_vertex_descriptor *layout, const mt_model *model,
                                      const mt_mesh_options *options, const mt_context *context,
                                      mt_indexed_mesh **mesh);

/* Fills each buffers[b] with strides[b] * vertex_count bytes, padding zeroed, unless it is NULL.
 * `errors`, if given, takes the largest quantisation error of each of the layout's attributes.
 * A bad layout is MT_BAD_REQUEST. A missing attribute, or a value outside its format's range, is
 * MT_INVALID_INPUT; the buffers, which are the caller's, may then be partly written. */
MT_API mt_status mt_pack(const mt_indexed_mesh *mesh, const mt_vertex_descriptor *layout,
                         void *const *buffers, double *errors, const mt_context *context);

MT_END_DECLARATIONS

#endif
