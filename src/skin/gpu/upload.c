/* Copying a skinner's mesh to its device, once. */
#include "skin/gpu/device.h"
#include "skin/gpu/gpu.h"
#include "skin/gpu/launch.h"

_Static_assert(sizeof(mt_blending) == 40 && MT_BLEND_LINEAR == 0 && MT_BLEND_DUAL_QUATERNION == 1,
               "kernel.cl declares these again");

/* Vertex v has morphs[starts[v]] up to morphs[starts[v + 1]], in the order of the rig's morphs. */
typedef struct morphs_by_vertex {
    uint32_t *starts;
    mt_vertex_morph *morphs;
} morphs_by_vertex;

static mt_vertex_morph vertex_morph(const mt_morph_target *target, size_t morph, size_t element) {
    const float *const deltas[3] = {target->positions, target->normals, target->tangents};
    mt_vertex_morph result = {.morph = (unsigned)morph};
    for (int i = 0; i < 3; i++) {
        if (deltas[i]) {
            result.present |= 1u << i;
            memcpy(result.deltas[i], deltas[i] + 3 * element, sizeof result.deltas[i]);
        }
    }
    return result;
}

/* A counting sort, which fills each vertex's range from its end. */
static mt_status sort_morphs(const mt_skinner *skinner, morphs_by_vertex *sorted,
                             const mt_context *context) {
    const mt_morph_target *targets = skinner->targets;
    size_t total = 0;
    MT_TRY(mt_resize_zeroed(sorted->starts, skinner->mesh->vertex_count + 1));
    for (size_t morph = 0; morph < mt_count(targets); morph++) {
        for (size_t i = 0; i < mt_count(targets[morph].elements); i++, total++) {
            sorted->starts[targets[morph].elements[i]]++;
        }
    }
    if (total > UINT32_MAX) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "a device takes at most %u morph offsets", UINT32_MAX);
    }
    for (size_t v = 1; v < mt_count(sorted->starts); v++) {
        sorted->starts[v] += sorted->starts[v - 1];
    }
    MT_TRY(mt_resize(sorted->morphs, total));
    for (size_t morph = mt_count(targets); morph-- > 0;) {
        for (size_t i = 0; i < mt_count(targets[morph].elements); i++) {
            const uint32_t at = --sorted->starts[targets[morph].elements[i]];
            sorted->morphs[at] = vertex_morph(&targets[morph], morph, i);
        }
    }
    return MT_OK;
}

static mt_status upload(mt_gpu_skinner *gpu, const mt_skinner *skinner, morphs_by_vertex *sorted,
                        const mt_context *context) {
    const mt_indexed_mesh *mesh = skinner->mesh;
    const size_t count = mesh->vertex_count;
    if (count > MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE, "a device takes at most %u vertices",
                       MT_MAX_ELEMENTS);
    }
    if (skinner->targets) {
        MT_TRY(sort_morphs(skinner, sorted, context));
    }
    const struct {
        const void *data;
        size_t size;
    } arrays[MT_MESH_ARRAY_COUNT] = {
        [MT_MESH_POSITIONS] = {mesh->positions, count * sizeof(float[3])},
        [MT_MESH_NORMALS] = {mesh->normals, count * sizeof(float[3])},
        [MT_MESH_TANGENTS] = {mesh->tangents, count * sizeof(float[4])},
        [MT_MESH_BINDINGS] = {skinner->bindings, skinner->block_count * sizeof(mt_bindings)},
        [MT_MESH_EXTRA_STARTS] = {skinner->extra_starts, (count + 1) * sizeof(uint32_t)},
        [MT_MESH_EXTRAS] = {skinner->extras, mt_count(skinner->extras) * sizeof(mt_extra_weight)},
        [MT_MESH_BLENDINGS] = {skinner->blendings, count * sizeof(mt_blending)},
        [MT_MESH_MORPH_STARTS] = {sorted->starts, (count + 1) * sizeof(uint32_t)},
        [MT_MESH_MORPHS] = {sorted->morphs, mt_count(sorted->morphs) * sizeof(mt_vertex_morph)}};
    for (int i = 0; i < MT_MESH_ARRAY_COUNT; i++) {
        if (arrays[i].data && arrays[i].size > 0) {
            cl_int error;
            gpu->arrays[i] = gpu->device->cl.CreateBuffer(
                gpu->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, arrays[i].size,
                (void *)arrays[i].data, &error);
            MT_TRY(mt_opencl_check(error, "taking the mesh", context));
        }
    }
    return MT_OK;
}

mt_status mt_gpu_skinner_create(mt_device *device, const mt_skinner *skinner,
                                const mt_context *context, mt_gpu_skinner **gpu) {
    *gpu = calloc(1, sizeof **gpu);
    MT_TRY(mt_allocated(*gpu));
    (*gpu)->device = device;
    morphs_by_vertex sorted = {0};
    const mt_status status = upload(*gpu, skinner, &sorted, context);
    mt_release(sorted.starts);
    mt_release(sorted.morphs);
    if (status != MT_OK) {
        mt_gpu_skinner_free(*gpu);
        *gpu = NULL;
    }
    return status;
}

void mt_gpu_skinner_free(mt_gpu_skinner *gpu) {
    for (int i = 0; gpu && i < MT_MESH_ARRAY_COUNT; i++) {
        if (gpu->arrays[i]) {
            (void)gpu->device->cl.ReleaseMemObject(gpu->arrays[i]);
        }
    }
    free(gpu);
}
