/* Getting skinned values into a job's buffers. */
#include "skin/output.h"

/* The mesh's arrays that an attribute is made from. */
static uint32_t sources_of(mt_attribute semantic) {
    return semantic == MT_BITANGENT ? MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) : MT_BIT(semantic);
}

static mt_destination *destination_of(mt_skin_output *output, mt_attribute semantic) {
    return semantic == MT_POSITION ? &output->position
           : semantic == MT_NORMAL ? &output->normal
                                   : &output->tangent;
}

static uint8_t *vertex_address(const mt_skin_job *job, size_t buffer, size_t pose, size_t vertex) {
    return (uint8_t *)job->buffers[buffer] +
           (pose * job->skinner->mesh->vertex_count + vertex) * job->layout->strides[buffer];
}

/* A buffer qualifies if all that a pose changes in it is what kernels write, in their order, with
 * no gap before it, and is not among the `shared` arrays that another attribute reads too. */
static void plan_in_place(mt_skin_output *output, uint32_t buffer, uint32_t shared) {
    const mt_skin_job *job = output->job;
    const uint32_t stride = job->layout->strides[buffer];
    const uint32_t posed = mt_skinner_posed_attributes(job->skinner);
    const size_t attribute_count = mt_layout_attribute_count(job->layout);
    mt_skin_output planned = *output;
    uint32_t *end = &planned.in_place_bytes[buffer];
    mt_attribute leader = MT_POSITION;
    for (mt_attribute semantic = MT_POSITION; semantic <= MT_TEXCOORD; semantic++) {
        for (size_t i = 0; i < attribute_count && (posed & MT_BIT(semantic)); i++) {
            const mt_vertex_attribute *attribute = &job->layout->attributes[i];
            if (attribute->buffer != buffer || attribute->semantic != semantic) {
                continue;
            }
            const bool tangent = semantic == MT_TANGENT;
            if (semantic > MT_TANGENT || (shared & MT_BIT(semantic)) || attribute->bias ||
                attribute->format != (tangent ? MT_FLOAT32X4 : MT_FLOAT32X3) ||
                attribute->offset != *end) {
                return;
            }
            leader = *end == 0 ? semantic : leader;
            *destination_of(&planned, semantic) =
                (mt_destination){.first = vertex_address(job, buffer, 0, 0) + *end,
                                 .stride = stride,
                                 .pose_stride = stride * job->skinner->mesh->vertex_count,
                                 .offset = *end,
                                 .buffer = leader - MT_POSITION};
            *end += tangent ? 16 : 12;
        }
    }
    *output = planned;
}

mt_skin_output mt_skin_output_plan(const mt_skin_job *job, bool in_place,
                                   const mt_context *context) {
    mt_skin_output output = {.job = job, .kernel = mt_kernel_of(context)};
    if (!job->layout) {
        return output;
    }
    uint32_t shared = 0;
    for (size_t i = 0; i < mt_layout_attribute_count(job->layout); i++) {
        const mt_vertex_attribute *attribute = &job->layout->attributes[i];
        if (job->buffers[attribute->buffer]) {
            shared |= output.attributes & sources_of(attribute->semantic);
            output.attributes |= sources_of(attribute->semantic);
        }
    }
    output.features = (output.attributes & MT_BIT(MT_NORMAL) ? MT_WITH_NORMALS : 0) |
                      (output.attributes & MT_BIT(MT_TANGENT) ? MT_WITH_TANGENTS : 0);
    output.buffer_count = mt_layout_buffer_count(job->layout);
    for (uint32_t buffer = 0; in_place && buffer < output.buffer_count; buffer++) {
        const uint32_t stride = job->layout->strides[buffer];
        if (job->buffers[buffer] && stride <= MT_MAX_IN_PLACE_STRIDE &&
            stride % sizeof(float) == 0) {
            plan_in_place(&output, buffer, shared);
        }
    }
    for (uint32_t buffer = 0; buffer < output.buffer_count; buffer++) {
        output.incomplete |=
            job->buffers[buffer] && output.in_place_bytes[buffer] < job->layout->strides[buffer];
    }
    return output;
}

static void pack(const mt_skin_output *output, const mt_indexed_mesh *slice, size_t first,
                 uint32_t buffer, void *to, mt_pack_report *report) {
    mt_pack_report found = {0};
    mt_pack_slice(slice, first, output->job->layout, buffer, output->kernel, to, &found);
    mt_pack_report_merge(report, &found);
}

MT_ALWAYS_INLINE void copy_column(uint8_t *to, const uint8_t *from, size_t size, size_t stride,
                                  size_t count) {
#pragma GCC unroll 4
    for (size_t at = 0; at < count * stride; at += stride) {
        memcpy(to + at, from + at, size);
    }
}

/* Copies bytes [begin, stride) of each vertex, in pieces of a size that needs no call to memcpy. */
static void copy_tails(uint8_t *to, const uint8_t *from, size_t begin, size_t stride,
                       size_t count) {
    for (; begin + 8 <= stride; begin += 8) {
        copy_column(to + begin, from + begin, 8, stride, count);
    }
    if (begin < stride) {
        copy_column(to + begin, from + begin, 4, stride, count);
    }
}

/* What follows the values written in place is the same in every pose, so it is packed once. */
static void complete_in_place(const mt_skin_output *output, const mt_skinned_block *skinned,
                              const mt_indexed_mesh *unposed, uint32_t buffer,
                              mt_output_scratch *scratch) {
    const size_t first = skinned->block * MT_BLOCK_SIZE;
    const uint32_t stride = output->job->layout->strides[buffer];
    if (output->in_place_bytes[buffer] == stride) {
        return;
    }
    pack(output, unposed, first, buffer, scratch->unposed, &scratch->report);
    for (size_t i = 0; i < skinned->pose_count; i++) {
        copy_tails(vertex_address(output->job, buffer, skinned->first_pose + i, first),
                   scratch->unposed, output->in_place_bytes[buffer], stride, unposed->vertex_count);
    }
}

static void pack_pose(const mt_skin_output *output, const mt_skinned_block *skinned, size_t i,
                      mt_indexed_mesh slice, mt_output_scratch *scratch) {
    const mt_skin_job *job = output->job;
    const size_t pose = skinned->first_pose + i, first = skinned->block * MT_BLOCK_SIZE;
    const size_t skipped = i * skinned->vertex_stride;
    if (output->attributes & MT_BIT(MT_POSITION)) {
        slice.positions = skinned->positions + 3 * skipped;
    }
    if (output->features & MT_WITH_NORMALS) {
        slice.normals = skinned->normals + 3 * skipped;
    }
    if (output->features & MT_WITH_TANGENTS) {
        slice.tangents = skinned->tangents + 4 * skipped;
    }
    mt_block_vertices morphed = {.count = slice.vertex_count, .texcoords = slice.texcoords};
    mt_morph_block(job->skinner, skinned->block, mt_job_morph_weights(job, pose),
                   output->attributes & MT_BIT(MT_TEXCOORD), &scratch->morphed, &morphed);
    slice.texcoords = morphed.texcoords;
    for (uint32_t buffer = 0; buffer < output->buffer_count; buffer++) {
        if (job->buffers[buffer] && output->in_place_bytes[buffer] == 0) {
            pack(output, &slice, first, buffer, vertex_address(job, buffer, pose, first),
                 &scratch->report);
        }
    }
}

void mt_skin_output_complete(const mt_skin_output *output, const mt_skinned_block *skinned,
                             mt_output_scratch *scratch) {
    if (!output->incomplete) {
        return;
    }
    const mt_skinner *skinner = output->job->skinner;
    const mt_indexed_mesh unposed = mt_vertex_slice(skinner->mesh, skinned->block * MT_BLOCK_SIZE,
                                                    mt_block_vertex_count(skinner, skinned->block));
    bool packs = false;
    for (uint32_t buffer = 0; buffer < output->buffer_count; buffer++) {
        if (output->in_place_bytes[buffer] > 0) {
            complete_in_place(output, skinned, &unposed, buffer, scratch);
        } else if (output->job->buffers[buffer]) {
            packs = true;
        }
    }
    for (size_t i = 0; packs && i < skinned->pose_count; i++) {
        pack_pose(output, skinned, i, unposed, scratch);
    }
}
