/* Finding textures, and reading how they are laid on a surface. */
#include "formats/fbx/materials/textures.h"

#include "base/math/trig.h"
#include "formats/fbx/geometry/elements.h"
#include "formats/fbx/geometry/polygons.h"
#include "material/pbr.h"

static const fbx_link *texture_link_from(const fbx_link *link) {
    while (link && link->from->kind != FBX_TEXTURE && link->from->kind != FBX_LAYERED_TEXTURE) {
        link = link->next_in;
    }
    return link;
}

const fbx_object *mt_fbx_texture_on(const fbx_object *material, const char *property) {
    const fbx_link *link = texture_link_from(material->first_in);
    while (link && strcasecmp(link->property, property) != 0) {
        link = texture_link_from(link->next_in);
    }
    return link ? link->from : NULL;
}

/* The texture's number on the first face that has the material, or MT_NONE. */
static mt_status find_texture_number(fbx_worker *worker, const fbx_material_use *use,
                                     const fbx_record *element, uint32_t **ids,
                                     uint32_t **materials, uint32_t *number) {
    MT_TRY(mt_fbx_read_indices(&worker->decoder, mt_fbx_child(element, "TextureId"), ids));
    if (strcmp(mt_fbx_child_string(element, "MappingInformationType"), "AllSame") == 0) {
        *number = mt_count(*ids) > 0 ? **ids : 0;
        return MT_OK;
    }
    MT_TRY(mt_fbx_read_face_materials(use->mesh->record, worker, materials));
    for (size_t face = 0; face < mt_count(*ids) && *number == MT_NONE; face++) {
        if (mt_fbx_face_material(*materials, face) == use->number) {
            *number = (*ids)[face];
        }
    }
    return MT_OK;
}

mt_status mt_fbx_texture_in_layer(fbx_reader *reader, const fbx_material_use *use,
                                  const char *element, const fbx_object **texture) {
    const fbx_record *record = mt_fbx_child(use->mesh->record, element);
    uint32_t *ids = NULL, *materials = NULL, number = MT_NONE;
    const mt_status status =
        record ? find_texture_number(reader->workers, use, record, &ids, &materials, &number)
               : MT_OK;
    mt_release(ids);
    mt_release(materials);
    const fbx_link *link = number == MT_NONE ? NULL : texture_link_from(use->model->first_in);
    for (; link && number > 0; number--) {
        link = texture_link_from(link->next_in);
    }
    *texture = link ? link->from : NULL;
    return status;
}

static void read_placement(fbx_properties properties, mt_texture_slot *slot) {
    double offset[3], scale[3], degrees[3];
    mt_fbx_vector(properties, "Translation", 0, offset);
    mt_fbx_vector(properties, "Scaling", 1, scale);
    mt_fbx_vector(properties, "Rotation", 0, degrees);
    slot->transform = mt_uv_transform_flip((mt_uv_transform){
        {offset[0], offset[1]}, {scale[0], scale[1]}, degrees[2] * (MT_PI / 180)});
    slot->sampler.wrap[0] =
        mt_fbx_real(properties, "WrapModeU", 0) == 1 ? MT_WRAP_CLAMP : MT_WRAP_REPEAT;
    slot->sampler.wrap[1] =
        mt_fbx_real(properties, "WrapModeV", 0) == 1 ? MT_WRAP_CLAMP : MT_WRAP_REPEAT;
}

mt_status mt_fbx_read_slot(fbx_reader *reader, fbx_images *images, const fbx_material_use *use,
                           const fbx_object *texture, mt_texture *image, mt_texture_slot *slot) {
    /* Layered textures and 3ds Max's shader nodes have no image, but lead to textures that do. */
    enum { LONGEST_CHAIN = 8 };
    fbx_findings *findings = &reader->workers->findings;
    for (int depth = 0; texture && depth < LONGEST_CHAIN; depth++) {
        MT_TRY(mt_fbx_visit(reader, texture));
        MT_TRY(mt_fbx_find_image(reader, images, texture, image));
        if (*image->path) {
            const fbx_properties properties = mt_fbx_properties(&reader->graph, texture);
            *slot = mt_slot_of(image);
            slot->uv_set = mt_fbx_uv_set_named(use->mesh->record, mt_fbx_text(properties, "UVSet"));
            read_placement(properties, slot);
            return MT_OK;
        }
        const fbx_link *inner = texture_link_from(texture->first_in);
        if (inner && texture->kind == FBX_LAYERED_TEXTURE && texture_link_from(inner->next_in)) {
            mt_fbx_note_flaw(findings, FBX_FLAW_LAYERED_TEXTURE, texture->record);
        }
        texture = inner ? inner->from : NULL;
    }
    findings->skips[FBX_SKIPS_TEXTURES] = true;
    return MT_OK;
}
