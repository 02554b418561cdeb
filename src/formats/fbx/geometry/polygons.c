/* Polygons are one list of positions, in which each polygon's last is stored as its complement. */
#include "formats/fbx/geometry/polygons.h"

mt_status mt_fbx_read_positions(fbx_mesh *mesh, double metres, fbx_worker *worker) {
    const fbx_record *record = mt_fbx_child(mesh->object->record, "Vertices");
    MT_TRY(mt_fbx_read_list(&worker->decoder, record, FBX_DOUBLE, 3, &mesh->geometry->positions));
    mt_dvec3 *positions = mesh->geometry->positions;
    for (size_t i = 0; i < mt_count(positions); i++) {
        positions[i] = mt_dvec3_scale(positions[i], metres);
        if (!mt_fits_floats(positions[i])) {
            return mt_fbx_fail_at(worker, MT_E_BAD_POSITION, record,
                                  "vertex %zu is not finite, or too large for a float", i);
        }
    }
    return MT_OK;
}

mt_status mt_fbx_read_polygons(fbx_mesh *mesh, fbx_worker *worker) {
    mt_model *geometry = mesh->geometry;
    const fbx_record *record = mt_fbx_child(mesh->object->record, "PolygonVertexIndex");
    MT_TRY(mt_fbx_read_indices(&worker->decoder, record, &geometry->corner_positions));
    uint32_t *corners = geometry->corner_positions;
    const uint32_t count = (uint32_t)mt_count(corners);
    if (count == 0) {
        return MT_OK;
    }
    /* Some exporters do not mark the very last corner. */
    corners[count - 1] = corners[count - 1] >> 31 ? corners[count - 1] : ~corners[count - 1];
    size_t faces = 0;
    for (size_t i = 0; i < count; i++) {
        faces += corners[i] >> 31;
    }
    MT_TRY(mt_resize(geometry->face_starts, faces + 1));
    uint32_t *end = geometry->face_starts + 1, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t is_last = corners[i] >> 31;
        corners[i] ^= 0 - is_last;
        highest = MT_MAX(highest, corners[i]);
        *end = i + 1;
        end += is_last;
    }
    mesh->last_position = highest;
    for (size_t face = 0; face < faces; face++) {
        if (mt_face_size(geometry, face) < 3) {
            mesh->has_short_faces = true;
            mt_fbx_note_flaw(&worker->findings, FBX_FLAW_SHORT_FACE, record);
        }
    }
    return MT_OK;
}

mt_status mt_fbx_check_polygons(const fbx_mesh *mesh, fbx_worker *worker) {
    const size_t count = mt_count(mesh->geometry->positions);
    if (mt_face_count(mesh->geometry) > 0 && mesh->last_position >= count) {
        return mt_fbx_fail_at(
            worker, MT_E_BAD_INDEX, mt_fbx_child(mesh->object->record, "PolygonVertexIndex"),
            "a polygon names vertex %u, and its mesh has %zu", mesh->last_position, count);
    }
    return MT_OK;
}

mt_status mt_fbx_read_face_materials(const fbx_record *mesh, fbx_worker *worker,
                                     uint32_t **numbers) {
    const fbx_record *element = mt_fbx_child(mesh, "LayerElementMaterial");
    MT_TRY(mt_fbx_read_indices(&worker->decoder, mt_fbx_child(element, "Materials"), numbers));
    if (strcmp(mt_fbx_child_string(element, "MappingInformationType"), "ByPolygon") != 0) {
        mt_truncate(*numbers, MT_MIN(mt_count(*numbers), 1));
    }
    return MT_OK;
}

/* Numbers the faces as they will be once the short ones have gone. */
static mt_status make_runs(const fbx_mesh *mesh, const uint32_t *numbers) {
    mt_model *geometry = mesh->geometry;
    mt_run run = MT_PLAIN_RUN;
    /* A mesh that has neither normals nor smoothing is faceted. */
    run.smoothing = geometry->streams[MT_STREAM_NORMAL].indices ? MT_SMOOTHING_UNSET : 0;
    const size_t choices = mt_count(mesh->materials);
    for (size_t face = 0; face < mt_face_count(geometry); face++) {
        if (mt_face_size(geometry, face) < 3) {
            continue;
        }
        const uint32_t number = mt_fbx_face_material(numbers, face);
        run.material = choices == 0 ? MT_NONE : mesh->materials[number < choices ? number : 0];
        if (!geometry->runs || run.material != mt_last(geometry->runs).material) {
            MT_TRY(mt_push(geometry->runs, run));
        }
        if (face + 1 >= mt_count(numbers)) {
            break;
        }
        run.first_face++;
    }
    return MT_OK;
}

static void keep_long_faces(const mt_model *geometry, uint32_t *per_corner) {
    size_t kept = 0;
    for (size_t face = 0; per_corner && face < mt_face_count(geometry); face++) {
        const size_t size = mt_face_size(geometry, face);
        if (size >= 3) {
            memmove(per_corner + kept, per_corner + geometry->face_starts[face],
                    size * sizeof *per_corner);
            kept += size;
        }
    }
    mt_truncate(per_corner, kept);
}

static void drop_short_faces(mt_model *geometry) {
    keep_long_faces(geometry, geometry->corner_positions);
    for (size_t i = 0; i < mt_count(geometry->streams); i++) {
        keep_long_faces(geometry, geometry->streams[i].indices);
    }
    uint32_t *starts = geometry->face_starts;
    size_t kept = 0;
    for (uint32_t face = 0, start = 0; face < mt_face_count(geometry); face++) {
        const uint32_t size = starts[face + 1] - start;
        start += size;
        if (size >= 3) {
            starts[kept + 1] = starts[kept] + size;
            kept++;
        }
    }
    mt_truncate(starts, kept + 1);
}

mt_status mt_fbx_finish_faces(fbx_mesh *mesh, fbx_worker *worker) {
    uint32_t *numbers = NULL;
    const fbx_record *record = mt_count(mesh->materials) > 1 ? mesh->object->record : NULL;
    mt_status status = mt_fbx_read_face_materials(record, worker, &numbers);
    if (status == MT_OK) {
        status = make_runs(mesh, numbers);
    }
    mt_release(numbers);
    if (mesh->has_short_faces) {
        drop_short_faces(mesh->geometry);
    }
    return status;
}
