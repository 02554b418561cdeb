/* Random meshes against the textbook formulas, written out here in doubles with libm. */
#include "support/skin_fixture.h"

#include <math.h>

enum { COUNT = 1100, POSES = 6, MOST_WEIGHTS = 40 };

typedef struct quaternion {
    mt_dvec3 v;
    double w;
} quaternion;

typedef struct posed {
    mt_dvec3 position, normal;
} posed;

/* One vertex in one pose. */
typedef struct subject {
    posed unskinned;
    size_t count;
    float weights[MOST_WEIGHTS];
    const float *matrices[MOST_WEIGHTS];
    quaternion rotations[MOST_WEIGHTS];
    const mt_blending *blending;
} subject;

static mt_dvec3 plus(mt_dvec3 a, mt_dvec3 b, double times) {
    return mt_dvec3_add(a, mt_dvec3_scale(b, times));
}

static quaternion sum(quaternion a, quaternion b, double times) {
    return (quaternion){plus(a.v, b.v, times), a.w + b.w * times};
}

static double dot(quaternion a, quaternion b) {
    return mt_dvec3_dot(a.v, b.v) + a.w * b.w;
}

static quaternion product(quaternion a, quaternion b) {
    return (quaternion){plus(plus(mt_dvec3_cross(a.v, b.v), b.v, a.w), a.v, b.w),
                        a.w * b.w - mt_dvec3_dot(a.v, b.v)};
}

static quaternion inverse(quaternion q) {
    return (quaternion){mt_dvec3_scale(q.v, -1 / dot(q, q)), q.w / dot(q, q)};
}

static mt_dvec3 rotate(quaternion q, mt_dvec3 a) {
    return product(product(q, (quaternion){a, 0}), inverse(q)).v;
}

static mt_dvec3 transform(const float *matrix, mt_dvec3 a, double w) {
    mt_dvec3 result = mt_dvec3_scale(mt_dvec3_of_floats(matrix + 12), w);
    for (int axis = 0; axis < 3; axis++) {
        result = plus(result, mt_dvec3_of_floats(matrix + 4 * axis), mt_dvec3_axis(a, axis));
    }
    return result;
}

static posed linear(const subject *s) {
    posed result = {0};
    for (size_t i = 0; i < s->count; i++) {
        result.position = plus(result.position, transform(s->matrices[i], s->unskinned.position, 1),
                               s->weights[i]);
        result.normal =
            plus(result.normal, transform(s->matrices[i], s->unskinned.normal, 0), s->weights[i]);
    }
    return result;
}

static posed dual_quaternion(const subject *s) {
    quaternion real = {0}, dual = {0};
    for (size_t i = 0; i < s->count; i++) {
        const double weight = copysign(s->weights[i], dot(s->rotations[0], s->rotations[i]));
        const quaternion translation = {mt_dvec3_of_floats(s->matrices[i] + 12), 0};
        real = sum(real, s->rotations[i], weight);
        dual = sum(dual, product(translation, s->rotations[i]), weight / 2);
    }
    return (posed){plus(rotate(real, s->unskinned.position), product(dual, inverse(real)).v, 2),
                   rotate(real, s->unskinned.normal)};
}

static posed sdef(const subject *s) {
    const double cosine = dot(s->rotations[0], s->rotations[1]),
                 angle = acos(fmin(fabs(cosine), 1 - 1e-12));
    quaternion q = sum((quaternion){0}, s->rotations[0], sin(s->weights[0] * angle));
    q = sum(q, s->rotations[1], copysign(sin(s->weights[1] * angle), cosine));
    mt_dvec3 position =
        rotate(q, mt_dvec3_sub(s->unskinned.position, mt_dvec3_of_floats(s->blending->center)));
    for (int i = 0; i < 2; i++) {
        const mt_dvec3 anchor = mt_dvec3_of_floats(s->blending->anchors[i]);
        position = plus(position, transform(s->matrices[i], anchor, 1), s->weights[i]);
    }
    return (posed){position, rotate(q, s->unskinned.normal)};
}

static posed morphed(const skin_fixture *fixture, size_t pose, size_t v) {
    posed result = {mt_dvec3_of_floats(fixture->mesh.positions + 3 * v),
                    mt_dvec3_of_floats(fixture->mesh.normals + 3 * v)};
    for (size_t morph = 0; morph < FIXTURE_MORPHS; morph++) {
        const mt_morph_target *target = &fixture->deformers.morph_targets[morph];
        const double weight = fixture->morph_weights[pose * FIXTURE_MORPHS + morph];
        for (size_t i = 0; target->positions && i < mt_count(target->elements); i++) {
            if (target->elements[i] == v) {
                result.position =
                    plus(result.position, mt_dvec3_of_floats(target->positions + 3 * i), weight);
                result.normal =
                    plus(result.normal, mt_dvec3_of_floats(target->normals + 3 * i), weight);
            }
        }
    }
    return result;
}

static void add_joint(subject *s, const skin_fixture *fixture, size_t pose, size_t joint,
                      float weight) {
    const float *q = fixture->rotations[pose][joint];
    s->weights[s->count] = weight;
    s->matrices[s->count] = fixture->palettes + 16 * (pose * FIXTURE_JOINTS + joint);
    s->rotations[s->count++] = (quaternion){mt_dvec3_of_floats(q), q[3]};
}

static posed expected(const skin_fixture *fixture, size_t pose, size_t v, mt_skin_method method) {
    const mt_indexed_mesh *mesh = &fixture->mesh;
    subject s = {.unskinned = morphed(fixture, pose, v),
                 .blending = &fixture->deformers.blendings[v]};
    for (size_t i = 4 * v; i < 4 * v + 4; i++) {
        add_joint(&s, fixture, pose, mesh->joints[i], mesh->weights[i]);
    }
    for (size_t i = mesh->extra_starts[v]; i < mesh->extra_starts[v + 1]; i++) {
        add_joint(&s, fixture, pose, mesh->extra_joints[i], mesh->extra_weights[i]);
    }
    const mt_blend blends[] = {[MT_SKIN_AUTO] = s.blending->blend,
                               [MT_SKIN_LINEAR] = MT_BLEND_LINEAR,
                               [MT_SKIN_DUAL_QUATERNION] = MT_BLEND_DUAL_QUATERNION};
    return s.weights[0] == 0                   ? s.unskinned
           : blends[method] == MT_BLEND_LINEAR ? linear(&s)
           : blends[method] == MT_BLEND_SDEF   ? sdef(&s)
                                               : dual_quaternion(&s);
}

static void each_method_follows_its_formula(void **state) {
    skin_fixture *fixture =
        make_skin_fixture(5, COUNT, POSES, WITH_MORPHS | WITH_BLENDS | WITH_EXTRAS);
    for (mt_skin_method method = MT_SKIN_AUTO; method <= MT_SKIN_DUAL_QUATERNION; method++) {
        const skin_result result =
            skin_fixture_run(fixture, (skin_setup){skin_layouts[0], .method = method});
        const float(*actual)[6] = (const void *)result.bytes;
        for (size_t i = 0; i < (size_t)POSES * COUNT; i++) {
            const posed want = expected(fixture, i / COUNT, i % COUNT, method);
            const mt_dvec3 normal =
                mt_dvec3_scale(mt_dvec3_of_floats(actual[i] + 3), mt_dvec3_length(want.normal));
            assert_near(mt_dvec3_length(mt_dvec3_sub(mt_dvec3_of_floats(actual[i]), want.position)),
                        0, 4e-6);
            assert_near(mt_dvec3_length(mt_dvec3_sub(normal, want.normal)), 0, 2e-6);
        }
        free(result.bytes);
    }
    free_skin_fixture(fixture);
}

/* The heaviest joint decides the signs of the quaternions, wherever a caller lists it. */
static void the_order_of_weights_does_not_matter(void **state) {
    skin_fixture *fixture = make_skin_fixture(8, COUNT, 1, WITH_EXTRAS);
    const skin_setup setup = {skin_layouts[0], .method = MT_SKIN_DUAL_QUATERNION};
    const skin_result sorted = skin_fixture_run(fixture, setup);
    const mt_indexed_mesh *mesh = &fixture->mesh;
    for (size_t v = 0; v < COUNT; v++) {
        const size_t end = mesh->extra_starts[v + 1];
        if (end > mesh->extra_starts[v]) {
            const uint16_t joint = mesh->joints[4 * v];
            const float weight = mesh->weights[4 * v];
            ((uint16_t *)mesh->joints)[4 * v] = mesh->extra_joints[end - 1];
            ((float *)mesh->weights)[4 * v] = mesh->extra_weights[end - 1];
            ((uint16_t *)mesh->extra_joints)[end - 1] = joint;
            ((float *)mesh->extra_weights)[end - 1] = weight;
        }
    }
    const skin_result swapped = skin_fixture_run(fixture, setup);
    for (size_t i = 0; i < 6 * (size_t)COUNT; i++) {
        assert_near(((const float *)swapped.bytes)[i], ((const float *)sorted.bytes)[i], 1e-5);
    }
    free(sorted.bytes);
    free(swapped.bytes);
    free_skin_fixture(fixture);
}

static void directions_are_unit_whatever_the_joints_do(void **state) {
    skin_fixture *fixture = make_skin_fixture(6, COUNT, POSES, WITH_EVERYTHING);
    const skin_result result = skin_fixture_run(
        fixture, (skin_setup){.layout = "position:float32x3,normal:float32x3,tangent:float32x4"});
    const float(*actual)[10] = (const void *)result.bytes;
    for (size_t i = 0; i < (size_t)POSES * COUNT; i++) {
        assert_near(mt_dvec3_length(mt_dvec3_of_floats(actual[i])), 0, 100);
        assert_near(mt_dvec3_length(mt_dvec3_of_floats(actual[i] + 3)), 1, 3e-7);
        assert_near(mt_dvec3_length(mt_dvec3_of_floats(actual[i] + 6)), 1, 3e-7);
        assert_near(fabsf(actual[i][9]), 1, 0);
    }
    free(result.bytes);
    free_skin_fixture(fixture);
}

/* Centimetres for metres, or a mirrored root, must not bend a character differently. */
static void scaling_the_whole_skeleton_scales_the_result(void **state) {
    const float factors[3] = {-100, 100, 100};
    skin_fixture *fixture = make_skin_fixture(7, COUNT, 1, WITH_BLENDS);
    const skin_result before = skin_fixture_run(fixture, (skin_setup){.layout = skin_layouts[0]});
    for (size_t i = 0; i < mt_count(fixture->palettes); i++) {
        fixture->palettes[i] *= i % 4 < 3 ? factors[i % 4] : 1;
    }
    const skin_result after = skin_fixture_run(fixture, (skin_setup){.layout = skin_layouts[0]});
    const float(*small)[6] = (const void *)before.bytes, (*large)[6] = (const void *)after.bytes;
    for (size_t v = 0; v < COUNT; v++) {
        for (int axis = 0; axis < 3 && fixture->mesh.weights[4 * v] > 0; axis++) {
            assert_near(large[v][axis], small[v][axis] * factors[axis], 1e-3);
            assert_near(large[v][3 + axis], small[v][3 + axis] * factors[axis] / 100, 1e-4);
        }
    }
    free(before.bytes);
    free(after.bytes);
    free_skin_fixture(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_method_follows_its_formula),
        cmocka_unit_test(the_order_of_weights_does_not_matter),
        cmocka_unit_test(directions_are_unit_whatever_the_joints_do),
        cmocka_unit_test(scaling_the_whole_skeleton_scales_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
