/* The OpenCL kernel. The build pastes in the files that it includes. */
#pragma OPENCL FP_CONTRACT OFF

#define MT_KERNEL_INLINE static inline __attribute__((always_inline))
#define MT_GLOBAL __global

typedef float real;
typedef int mask;

MT_KERNEL_INLINE real splat(float value) {
    return value;
}

MT_KERNEL_INLINE real fused(real a, real b, real c) {
    return fma(a, b, c);
}

MT_KERNEL_INLINE real root(real square) {
    return sqrt(square);
}

MT_KERNEL_INLINE real choose(mask condition, real yes, real no) {
    return condition ? yes : no;
}

#include "skin/gpu/launch.h"
#include "skin/kernels/records.h"

#include "skin/kernels/deform.inl"

/* mt_blend and mt_blending. */
enum { BLEND_LINEAR, BLEND_DUAL_QUATERNION };

typedef struct blending {
    int blend;
    sdef_points points;
} blending;

/* The mesh, and one pose with its place in the output. Arrays that are not needed are NULL. */
typedef struct task {
    const __global vector3 *positions, *normals;
    const __global vector4 *tangents;
    const __global mt_bindings *bindings;
    const __global uint *extra_starts;
    const __global mt_extra_weight *extras;
    const __global blending *blendings;
    const __global uint *morph_starts;
    const __global mt_vertex_morph *morphs;
    joint_record joints;
    const __global float *morph_weights;
    __global vector3 *posed_positions, *posed_normals;
    __global vector4 *posed_tangents;
} task;

typedef struct box {
    vector3 min, max;
} box;

MT_KERNEL_INLINE box unite(box a, box b) {
    const box both = {{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y), fmin(a.min.z, b.min.z)},
                      {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y), fmax(a.max.z, b.max.z)}};
    return both;
}

MT_KERNEL_INLINE vector3 add_delta(vector3 value, const __global mt_vertex_morph *morph, int which,
                                   float weight) {
    const __global float *delta = morph->deltas[which];
    if (morph->present >> which & 1) {
        return add3(value, scale3((vector3){delta[0], delta[1], delta[2]}, weight));
    }
    return value;
}

MT_KERNEL_INLINE vertex load_vertex(const task *work, size_t i, int features, bool plain) {
    vertex v = {work->positions[i]};
    if (features & MT_WITH_NORMALS) {
        v.normal = work->normals[i];
    }
    if (features & MT_WITH_TANGENTS) {
        const vector4 tangent = work->tangents[i];
        v.tangent = (vector3){tangent.x, tangent.y, tangent.z};
        v.handedness = tangent.w;
    }
    if (plain || !work->morph_weights) {
        return v;
    }
    for (uint k = work->morph_starts[i]; k < work->morph_starts[i + 1]; k++) {
        const float weight = work->morph_weights[work->morphs[k].morph];
        if (weight != 0.0f) {
            v.position = add_delta(v.position, &work->morphs[k], 0, weight);
            v.normal = add_delta(v.normal, &work->morphs[k], 1, weight);
            v.tangent = add_delta(v.tangent, &work->morphs[k], 2, weight);
        }
    }
    return v;
}

MT_KERNEL_INLINE vertex deform_vertex(const task *work, size_t i, int features, bool plain) {
    const vertex v = load_vertex(work, i, features, plain);
    binding by = {work->bindings + i / MT_BLOCK_SIZE, i % MT_BLOCK_SIZE};
    if (!plain && work->extra_starts) {
        by.extras = work->extras + work->extra_starts[i];
        by.extra_count = work->extra_starts[i + 1] - work->extra_starts[i];
    }
    if (plain || by.block->blends[by.index] == BLEND_LINEAR) {
        return deform_linear(v, by, work->joints, features);
    }
    if (by.block->blends[by.index] == BLEND_DUAL_QUATERNION) {
        return deform_dual_quaternion(v, by, work->joints, features);
    }
    const joint_pair pair = pair_of(by, work->joints);
    const sdef_points points = work->blendings[i].points;
    return deform_sdef(v, &pair, &points, features);
}

/* One work-item's share of a chunk. `plain` promises linear blending, and no extra weights or
 * morphs. */
MT_KERNEL_INLINE box skin_share(const task *work, size_t first, size_t end, int features,
                                bool plain) {
    box reached = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = first + get_local_id(0); i < end; i += get_local_size(0)) {
        const vertex v = normalise(deform_vertex(work, i, features, plain), features);
        reached = unite(reached, (box){v.position, v.position});
        if (work->posed_positions) {
            work->posed_positions[i] = v.position;
        }
        if (features & MT_WITH_NORMALS) {
            work->posed_normals[i] = v.normal;
        }
        if (features & MT_WITH_TANGENTS) {
            work->posed_tangents[i] =
                (vector4){v.tangent.x, v.tangent.y, v.tangent.z, v.handedness};
        }
    }
    return reached;
}

/* Posed arrays are [pose][vertex], and `boxes` is [chunk][pose]. Neighbouring groups take the same
 * chunk, so that its vertices stay in the cache. The group size is a power of two. */
__kernel void skin(const __global vector3 *positions, const __global vector3 *normals,
                   const __global vector4 *tangents, const __global mt_bindings *bindings,
                   const __global uint *extra_starts, const __global mt_extra_weight *extras,
                   const __global blending *blendings, const __global uint *morph_starts,
                   const __global mt_vertex_morph *morphs, const __global joint *joints,
                   const __global float *morph_weights, __global vector3 *posed_positions,
                   __global vector3 *posed_normals, __global vector4 *posed_tangents,
                   __global box *boxes, const mt_launch launch) {
    const size_t pose = (uint)get_group_id(0) % launch.pose_count;
    const size_t first = (size_t)((uint)get_group_id(0) / launch.pose_count) * launch.chunk_size;
    const size_t end = min(first + launch.chunk_size, (size_t)launch.vertex_count);
    const size_t skipped = pose * launch.vertex_count;
    const task work = {positions,
                       normals,
                       tangents,
                       bindings,
                       extra_starts,
                       extras,
                       blendings,
                       morph_starts,
                       morphs,
                       joints + pose * launch.record_count,
                       launch.morph_count ? morph_weights + pose * launch.morph_count : 0,
                       posed_positions ? posed_positions + skipped : 0,
                       posed_normals + skipped,
                       posed_tangents + skipped};

    __local box shares[MT_MAX_GROUP_SIZE];
    const size_t item = get_local_id(0);
    if (launch.features == 0 && launch.all_linear && !extra_starts && launch.morph_count == 0) {
        shares[item] = skin_share(&work, first, end, 0, true);
    } else {
        shares[item] = skin_share(&work, first, end, launch.features, false);
    }
    for (size_t apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < apart) {
            shares[item] = unite(shares[item], shares[item + apart]);
        }
    }
    if (item == 0 && boxes) {
        boxes[get_group_id(0)] = shares[0];
    }
}
