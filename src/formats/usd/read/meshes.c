#include "formats/usd/read/meshes.h"

#include "formats/usd/custom_data.h"
#include "formats/usd/read/geometry.h"
#include "formats/usd/read/materials.h"
#include "formats/usd/read/skeletons.h"

static mt_status add_subsets(usd_reader *reader, const usd_prim *mesh, usd_material_use *use,
                             usd_part **parts) {
    for (const usd_prim *child = mesh->first_child; child; child = child->next_sibling) {
        const char *element = mt_usd_name(mt_usd_uniform(reader, child, "elementType"), "face");
        if (mt_usd_is_a(child, "GeomSubset") && strcmp(element, "face") == 0 &&
            mt_usd_binds_material(reader, child)) {
            uint32_t material;
            MT_TRY(mt_usd_read_material(reader, child, use, &material));
            MT_TRY(mt_push(*parts, (usd_part){.material = material}));
            MT_TRY(mt_usd_get(reader, child, "indices", &mt_last(*parts).indices));
        }
    }
    return MT_OK;
}

/* One for each name in skel:blendShapes, even if its prim is missing. */
static mt_status add_shapes(usd_reader *reader, const usd_prim *mesh, usd_part **parts) {
    usd_stage *stage = &reader->stage;
    const usd_value *names = mt_usd_uniform(reader, mesh, "skel:blendShapes");
    MT_TRY(mt_usd_compose_list(reader->store, mesh->opinions, "skel:blendShapeTargets",
                               USD_KEY_TARGETS, &stage->entries));
    for (size_t i = 0; i < mt_usd_name_count(names); i++) {
        const usd_prim *shape = i < mt_count(stage->entries)
                                    ? mt_usd_prim_at(stage, stage->entries[i].item.path)
                                    : NULL;
        usd_part part = {.shape_name = names->names[i]};
        if (shape) {
            const char *label = mt_usd_label(reader, shape);
            part = (usd_part){mt_usd_uniform(reader, shape, "pointIndices"),
                              mt_usd_uniform(reader, shape, "offsets"),
                              mt_usd_uniform(reader, shape, "normalOffsets"),
                              mt_usd_uniform(reader, shape, USD_REST_WEIGHT),
                              .shape_name = label == shape->name ? names->names[i] : label};
        } else {
            MT_TRY(mt_usd_warn_in(reader, mesh, MT_W_BROKEN_REFERENCE,
                                  "the blend shape '%s' is missing", names->names[i]));
        }
        MT_TRY(mt_push(*parts, part));
    }
    return MT_OK;
}

static mt_status read_surface(usd_reader *reader, const usd_prim *prim, usd_surface *surface) {
    MT_TRY(mt_usd_get(reader, prim, "points", &surface->points));
    MT_TRY(mt_usd_get(reader, prim, "faceVertexCounts", &surface->face_sizes));
    MT_TRY(mt_usd_get(reader, prim, "faceVertexIndices", &surface->corners));
    if (mt_usd_count(mt_usd_uniform(reader, prim, "holeIndices"), 1) > 0) {
        MT_TRY(mt_usd_skip(reader->store, "holeIndices, so those faces are kept"));
    }
    surface->is_left_handed =
        mt_usd_name_is(mt_usd_uniform(reader, prim, "orientation"), "leftHanded");
    const usd_value *scheme = mt_usd_uniform(reader, prim, "subdivisionScheme");
    surface->is_faceted = mt_usd_name_is(scheme, "none") || mt_usd_name_is(scheme, "bilinear");
    if (!surface->is_faceted) {
        MT_TRY(mt_usd_remark(reader->store, MT_NOTE, MT_W_APPROXIMATED,
                             "a subdivision surface is read as its cage"));
    }
    return mt_usd_read_primvars(reader, prim, &surface->primvars);
}

/* A single display colour only stands in for a material, and would tint one. */
static void drop_stand_ins(usd_primvars *primvars, const usd_material_use *use) {
    usd_primvar *both[] = {&primvars->colors, &primvars->opacities};
    for (size_t i = 0; i < MT_LENGTH(both); i++) {
        if (use->is_shaded && !use->reads_colors && both[i]->domain == USD_PER_MESH) {
            *both[i] = (usd_primvar){0};
        }
    }
}

static mt_status find_mesh(usd_reader *reader, usd_prim *prim, const usd_deformed *deformed,
                           usd_part **parts) {
    usd_surface surface = {0};
    MT_TRY(read_surface(reader, prim, &surface));
    if (mt_usd_count(surface.points, 3) == 0 || mt_usd_count(surface.face_sizes, 1) == 0) {
        return mt_usd_remark(reader->store, MT_NOTE, MT_W_IGNORED_DATA,
                             "meshes without points or faces");
    }
    usd_material_use use = {&surface.primvars,
                            .is_double_sided =
                                mt_usd_real(mt_usd_uniform(reader, prim, "doubleSided"), 0) != 0};
    MT_TRY(mt_usd_read_material(reader, prim, &use, &surface.material));
    MT_TRY(add_subsets(reader, prim, &use, parts));
    MT_TRY(add_shapes(reader, prim, parts));
    drop_stand_ins(&surface.primvars, &use);
    if (surface.primvars.joints.values && surface.primvars.weights.values) {
        surface.joint_count = (uint32_t)mt_usd_name_count(deformed->joints);
        surface.blend = deformed->blend;
    }

    /* A mesh is known by its parts, and by one more that stands for its surface. */
    uint32_t *same_surface, *mesh;
    MT_TRY(mt_usd_recall(reader, &surface, sizeof surface, &same_surface));
    MT_TRY(mt_push(*parts, (usd_part){.material = (uintptr_t)same_surface}));
    MT_TRY(mt_usd_recall(reader, *parts, mt_count(*parts) * sizeof **parts, &mesh));
    (void)mt_pop(*parts);
    if (*mesh == MT_NONE) {
        *mesh = (uint32_t)mt_count(reader->scene->meshes);
        MT_TRY(mt_scene_add_mesh(reader->scene, mt_usd_label(reader, prim)));
        MT_TRY(mt_usd_fill_mesh(reader, prim, &surface, *parts, &mt_last(reader->scene->meshes)));
    }
    prim->made = *mesh;
    return MT_OK;
}

mt_status mt_usd_read_mesh(usd_reader *reader, usd_prim *prim, uint32_t node) {
    usd_deformed deformed;
    usd_part *parts = NULL;
    MT_TRY(mt_usd_read_binding(reader, prim, node, &deformed));
    const mt_status status =
        prim->made == MT_NONE ? find_mesh(reader, prim, &deformed, &parts) : MT_OK;
    mt_release(parts);
    if (status != MT_OK || prim->made == MT_NONE) {
        return status;
    }
    MT_TRY(mt_usd_spend(reader->store, mt_count(reader->scene->meshes[prim->made].morphs), 64));
    MT_TRY(mt_scene_attach_mesh(reader->scene, node, prim->made));
    return deformed.skeleton ? mt_push(reader->deformed, deformed) : MT_OK;
}
