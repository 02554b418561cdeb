/* Building a mesh for a layout, with its defaults for what the model lacks. */
#include "buffers/index/append.h"
#include "buffers/index/lazy_mesh.h"
#include "buffers/layout/layout.h"

/* Joints and weights come and go together, and so do the sets and directions made from others. */
static uint32_t with_companions(uint32_t attributes) {
    const uint32_t frame = MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT);
    return attributes | (attributes & MT_WEIGHT_ATTRIBUTES ? MT_WEIGHT_ATTRIBUTES : 0) |
           (attributes & frame ? frame : 0);
}

mt_status mt_layout_build_mesh(const mt_vertex_descriptor *layout, const mt_model *model,
                               const mt_mesh_options *options, const mt_context *context,
                               mt_indexed_mesh **mesh) {
    mt_mesh_options building = options ? *options : (mt_mesh_options){0};
    building.attributes = mt_attributes_needed(building.attributes | mt_layout_attributes(layout));
    const uint32_t filled =
        building.attributes & with_companions(layout->defaulted) & ~mt_available_attributes(model);
    building.attributes &= ~filled;
    building.lazy &= filled == 0;
    MT_TRY(mt_indexed_mesh_build(model, &building, context, mesh));
    mt_status status = MT_OK;
    for (mt_attribute each = MT_POSITION; status == MT_OK && mt_attribute_name(each); each++) {
        if (filled & MT_BIT(each)) {
            status = mt_indexed_mesh_fill(*mesh, each, layout->defaults[each]);
        }
    }
    if (status != MT_OK) {
        mt_indexed_mesh_free(*mesh);
        *mesh = NULL;
    }
    return status;
}
