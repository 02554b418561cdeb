/* The arithmetic of skinning one vertex. Every kernel, on the CPU or an OpenCL device, compiles
 * this text, so all do the same operations in the same order and get the same bits.
 *
 * It needs records.h, and from the file that includes it:
 *   real, mask             a float or a vector of floats, and what comparing two gives
 *   splat, root, choose    a float as a real, the square root, and `mask ? a : b`
 *   fused                  a * b + c, rounded once
 *   MT_KERNEL_INLINE       the qualifiers of a function
 *   MT_GLOBAL              the address space of the records */
#ifndef MT_SKIN_KERNELS_DEFORM_INL
#define MT_SKIN_KERNELS_DEFORM_INL

typedef struct vector3 {
    real x, y, z;
} vector3;

typedef struct __attribute__((aligned(16))) vector4 {
    real x, y, z, w;
} vector4;

typedef struct matrix {
    vector4 x, y, z; /* rows */
} matrix;

/* An mt_joint_record in reals. */
typedef struct __attribute__((aligned(32))) joint {
    matrix of_points;
    vector4 rotation;
    matrix of_normals;
} joint;

typedef const MT_GLOBAL joint *joint_record;

typedef struct vertex {
    vector3 position, normal, tangent;
    real handedness; /* the tangent's w */
} vertex;

/* One vertex's joints and weights. */
typedef struct binding {
    const MT_GLOBAL mt_bindings *block;
    size_t index;
    const MT_GLOBAL mt_extra_weight *extras;
    unsigned extra_count;
} binding;

typedef struct sdef_points {
    vector3 center, anchors[2];
} sdef_points;

/* ---- Vectors and matrices */

MT_KERNEL_INLINE vector3 add3(vector3 a, vector3 b) {
    return (vector3){a.x + b.x, a.y + b.y, a.z + b.z};
}

MT_KERNEL_INLINE vector3 scale3(vector3 a, real factor) {
    return (vector3){a.x * factor, a.y * factor, a.z * factor};
}

MT_KERNEL_INLINE vector4 add4(vector4 a, vector4 b) {
    return (vector4){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

MT_KERNEL_INLINE vector4 add_scaled(vector4 sum, vector4 a, real factor) {
    return (vector4){fused(a.x, factor, sum.x), fused(a.y, factor, sum.y),
                     fused(a.z, factor, sum.z), fused(a.w, factor, sum.w)};
}

MT_KERNEL_INLINE vector4 scale4(vector4 a, real factor) {
    return (vector4){a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}

MT_KERNEL_INLINE real dot3(vector4 row, vector3 a) {
    return fused(row.z, a.z, fused(row.y, a.y, row.x * a.x));
}

MT_KERNEL_INLINE real dot4(vector4 a, vector4 b) {
    return fused(a.x, b.x, a.y * b.y) + fused(a.z, b.z, a.w * b.w);
}

MT_KERNEL_INLINE vector3 transform_direction(matrix m, vector3 direction) {
    return (vector3){dot3(m.x, direction), dot3(m.y, direction), dot3(m.z, direction)};
}

/* Starting from the translation needs no register beyond those of the matrix. */
MT_KERNEL_INLINE real affine(vector4 row, vector3 a) {
    return fused(row.z, a.z, fused(row.y, a.y, fused(row.x, a.x, row.w)));
}

MT_KERNEL_INLINE vector3 transform_point(matrix m, vector3 point) {
    return (vector3){affine(m.x, point), affine(m.y, point), affine(m.z, point)};
}

/* A vector with no direction left, as under a zero scale, becomes (x, 0, z). */
MT_KERNEL_INLINE vector3 unit(vector3 a, float x, float z) {
    const real square = fused(a.z, a.z, fused(a.y, a.y, a.x * a.x));
    const mask usable = (square >= FLT_MIN) & (square <= FLT_MAX);
    const vector3 scaled = scale3(a, 1.0f / root(square));
    return (vector3){choose(usable, scaled.x, splat(x)), choose(usable, scaled.y, splat(0.0f)),
                     choose(usable, scaled.z, splat(z))};
}

MT_KERNEL_INLINE vector3 unit_normal(vector3 a) {
    return unit(a, 0.0f, 1.0f);
}

MT_KERNEL_INLINE vector3 unit_tangent(vector3 a) {
    return unit(a, 1.0f, 0.0f);
}

/* The last step for a vertex of any kind. */
MT_KERNEL_INLINE vertex normalise(vertex v, int features) {
    if (features & MT_WITH_NORMALS) {
        v.normal = unit_normal(v.normal);
    }
    if (features & MT_WITH_TANGENTS) {
        v.tangent = unit_tangent(v.tangent);
    }
    return v;
}

MT_KERNEL_INLINE real negate_if_below_zero(real a, real test) {
    return choose(test < 0.0f, -a, a);
}

/* ---- Joints */

MT_KERNEL_INLINE joint_record slot_joint(binding by, int slot, joint_record joints) {
    return joints + by.block->joints[by.index][slot];
}

MT_KERNEL_INLINE real slot_weight(binding by, int slot) {
    return splat(by.block->weights[slot][by.index]);
}

MT_KERNEL_INLINE matrix matrix_of(joint_record record, bool for_normals) {
    return *(for_normals ? &record->of_normals : &record->of_points);
}

/* ---- Linear blending */

MT_KERNEL_INLINE matrix scale_matrix(matrix m, real factor) {
    return (matrix){scale4(m.x, factor), scale4(m.y, factor), scale4(m.z, factor)};
}

MT_KERNEL_INLINE matrix add_scaled_matrix(matrix sum, matrix m, real factor) {
    return (matrix){add_scaled(sum.x, m.x, factor), add_scaled(sum.y, m.y, factor),
                    add_scaled(sum.z, m.z, factor)};
}

MT_KERNEL_INLINE matrix blend_matrices(binding by, joint_record joints, bool for_normals) {
    matrix sum =
        scale_matrix(matrix_of(slot_joint(by, 0, joints), for_normals), slot_weight(by, 0));
    for (int slot = 1; slot < by.block->counts[by.index]; slot++) {
        sum = add_scaled_matrix(sum, matrix_of(slot_joint(by, slot, joints), for_normals),
                                slot_weight(by, slot));
    }
    for (unsigned i = 0; i < by.extra_count; i++) {
        sum = add_scaled_matrix(sum, matrix_of(joints + by.extras[i].joint, for_normals),
                                splat(by.extras[i].weight));
    }
    return sum;
}

/* Leaves the normal and handedness to apply_normal_matrix, if the pose has those. */
MT_KERNEL_INLINE vertex apply_matrix(vertex v, matrix blended, int features) {
    v.position = transform_point(blended, v.position);
    if ((features & MT_WITH_NORMALS) && !(features & MT_WITH_NORMAL_MATRICES)) {
        v.normal = transform_direction(blended, v.normal);
    }
    if (features & MT_WITH_TANGENTS) {
        v.tangent = transform_direction(blended, v.tangent);
    }
    return v;
}

MT_KERNEL_INLINE vertex apply_normal_matrix(vertex v, matrix blended) {
    v.normal = transform_direction(blended, v.normal);
    v.handedness = negate_if_below_zero(v.handedness, blended.x.w);
    return v;
}

MT_KERNEL_INLINE vertex deform_linear(vertex v, binding by, joint_record joints, int features) {
    v = apply_matrix(v, blend_matrices(by, joints, false), features);
    return features & MT_WITH_NORMAL_MATRICES
               ? apply_normal_matrix(v, blend_matrices(by, joints, true))
               : v;
}

/* ---- Blending rotations
 *
 * Let joint i have rotation q_i, and by its own matrix take a point or direction to v_i. With
 * q = sum(w_i q_i), and v_i read as a pure quaternion, the blend is
 *
 *     sum(w_i v_i q_i) conjugate(q) / |q|^2.
 *
 * For rigid joints this is dual quaternion skinning (Kavan, Collins, Zara and O'Sullivan, 2007),
 * rearranged. Unlike the usual form it also takes joints that scale, shear or mirror. */

typedef struct rotation_sum {
    vector4 rotation, position, normal, tangent;
    real handedness;
} rotation_sum;

MT_KERNEL_INLINE vector4 add_product(vector4 sum, vector3 v, vector4 q) {
    const vector4 product = {dot3((vector4){.x = q.w, .y = q.z, .z = -q.y}, v),
                             dot3((vector4){.x = -q.z, .y = q.w, .z = q.x}, v),
                             dot3((vector4){.x = q.y, .y = -q.x, .z = q.w}, v), -dot3(q, v)};
    return add4(sum, product);
}

/* The vector part of a * conjugate(q). */
MT_KERNEL_INLINE vector3 times_conjugate(vector4 a, vector4 q) {
    return (vector3){(a.x * q.w - a.w * q.x) - (a.y * q.z - a.z * q.y),
                     (a.y * q.w - a.w * q.y) - (a.z * q.x - a.x * q.z),
                     (a.z * q.w - a.w * q.z) - (a.x * q.y - a.y * q.x)};
}

/* Sums that start at +0 never become -0, so adding a joint of no weight changes no bit. */
MT_KERNEL_INLINE rotation_sum empty_sum(void) {
    const vector4 zero = {splat(0.0f), splat(0.0f), splat(0.0f), splat(0.0f)};
    return (rotation_sum){zero, zero, zero, zero, splat(0.0f)};
}

/* `moved` is what the joint makes of the position. `weight` is negative to take -q for q. */
MT_KERNEL_INLINE void add_joint(rotation_sum *sum, const vertex *v, vector3 moved, joint_record by,
                                real weight, int features) {
    const vector4 q = scale4(by->rotation, weight);
    sum->rotation = add4(sum->rotation, q);
    sum->position = add_product(sum->position, moved, q);
    if (features & MT_WITH_NORMALS) {
        const matrix m = matrix_of(by, features & MT_WITH_NORMAL_MATRICES);
        sum->normal = add_product(sum->normal, transform_direction(m, v->normal), q);
    }
    if (features & MT_WITH_TANGENTS) {
        sum->tangent = add_product(sum->tangent, transform_direction(by->of_points, v->tangent), q);
        sum->handedness += by->of_normals.x.w * negate_if_below_zero(weight, weight);
    }
}

MT_KERNEL_INLINE vertex finish_sum(vertex v, const rotation_sum *sum, int features) {
    const vector4 q = sum->rotation;
    v.position = scale3(times_conjugate(sum->position, q), 1.0f / dot4(q, q));
    if (features & MT_WITH_NORMALS) {
        v.normal = times_conjugate(sum->normal, q);
    }
    if (features & MT_WITH_TANGENTS) {
        v.tangent = times_conjugate(sum->tangent, q);
        v.handedness = negate_if_below_zero(v.handedness, sum->handedness);
    }
    return v;
}

/* `pivot` is the rotation of the heaviest joint. Every joint takes the sign that agrees with it, so
 * |q| is at least the largest weight. */
MT_KERNEL_INLINE void add_dual_quaternion(rotation_sum *sum, const vertex *v, vector4 pivot,
                                          joint_record by, real weight, int features) {
    add_joint(sum, v, transform_point(by->of_points, v->position), by,
              negate_if_below_zero(weight, dot4(pivot, by->rotation)), features);
}

MT_KERNEL_INLINE vertex deform_dual_quaternion(vertex v, binding by, joint_record joints,
                                               int features) {
    const vector4 pivot = slot_joint(by, 0, joints)->rotation;
    rotation_sum sum = empty_sum();
    for (int slot = 0; slot < by.block->counts[by.index]; slot++) {
        add_dual_quaternion(&sum, &v, pivot, slot_joint(by, slot, joints), slot_weight(by, slot),
                            features);
    }
    for (unsigned i = 0; i < by.extra_count; i++) {
        add_dual_quaternion(&sum, &v, pivot, joints + by.extras[i].joint,
                            splat(by.extras[i].weight), features);
    }
    return finish_sum(v, &sum, features);
}

/* sin(t a) / sin(a), given cos(a) - 1, by the series in Eberly's "A Fast and Accurate Algorithm for
 * Computing SLERP" (2011). Six terms reach a float's precision for t <= 2 and a <= 45 degrees. */
MT_KERNEL_INLINE real sine_ratio(real t, real cosine_less_one) {
    const real square = t * t;
    real sum = 1.0f + (square - 36.0f) * (cosine_less_one * (1.0f / 78.0f));
    sum = 1.0f + (square - 25.0f) * (cosine_less_one * (1.0f / 55.0f)) * sum;
    sum = 1.0f + (square - 16.0f) * (cosine_less_one * (1.0f / 36.0f)) * sum;
    sum = 1.0f + (square - 9.0f) * (cosine_less_one * (1.0f / 21.0f)) * sum;
    sum = 1.0f + (square - 4.0f) * (cosine_less_one * (1.0f / 10.0f)) * sum;
    sum = 1.0f + (square - 1.0f) * (cosine_less_one * (1.0f / 3.0f)) * sum;
    return t * sum;
}

typedef struct joint_pair {
    joint_record joints[2];
    real weights[2];
} joint_pair;

MT_KERNEL_INLINE joint_pair pair_of(binding by, joint_record joints) {
    const joint_pair pair = {{slot_joint(by, 0, joints), slot_joint(by, 1, joints)},
                             {slot_weight(by, 0), slot_weight(by, 1)}};
    return pair;
}

/* MMD's spherical deformation: the offset from the centre turns by the slerp of two joints, while
 * the centre moves linearly. Only the ratio of the slerp's weights counts, so they are taken over
 * half the angle, where the series converges fast. */
MT_KERNEL_INLINE vertex deform_sdef(vertex v, const joint_pair *by, const sdef_points *points,
                                    int features) {
    const real cosine = dot4(by->joints[0]->rotation, by->joints[1]->rotation);
    const real half_less_one = root(0.5f + 0.5f * negate_if_below_zero(cosine, cosine)) - 1.0f;
    const real near_weight = sine_ratio(by->weights[0] + by->weights[0], half_less_one);
    const real far_weight = sine_ratio(by->weights[1] + by->weights[1], half_less_one);
    const vector3 offset = {v.position.x - points->center.x, v.position.y - points->center.y,
                            v.position.z - points->center.z};

    rotation_sum sum = empty_sum();
    add_joint(&sum, &v, transform_direction(by->joints[0]->of_points, offset), by->joints[0],
              near_weight, features);
    add_joint(&sum, &v, transform_direction(by->joints[1]->of_points, offset), by->joints[1],
              negate_if_below_zero(far_weight, cosine), features);
    v = finish_sum(v, &sum, features);

    const vector3 center =
        add3(scale3(transform_point(by->joints[0]->of_points, points->anchors[0]), by->weights[0]),
             scale3(transform_point(by->joints[1]->of_points, points->anchors[1]), by->weights[1]));
    v.position = add3(v.position, center);
    return v;
}

#endif
