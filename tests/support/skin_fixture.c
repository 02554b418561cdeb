/* Random meshes and poses for the skinning tests, and running a job into guarded buffers. */
#include "support/skin_fixture.h"

#include "base/math/linear.h"

enum { GUARD = 64 };

const char *const skin_layouts[] = {
    "position:float32x3,normal:float32x3",
    "position:float32x3 normal:float32x3 tangent:float32x4 texcoord:float32x2",
    "position:float32x3,stride=16 normal:float32x3,tangent:float32x4,stride=48",
    "position:float32x3,normal:float32x3,tangent:float32x4,texcoord:float16x2",
    "normal:float32x3,position:float32x3 tangent:snorm8x4",
    "position:float32x3,stride=100 normal:float32x3 bitangent:float16x4",
    "position:float16x4 tangent:float32x4",
    "position:float32x3",
    "normal:float32x3",
};
const size_t skin_layout_count = MT_LENGTH(skin_layouts);

static float *random_floats(uint64_t *seed, size_t count, double size) {
    float *values = NULL;
    assert_ok(mt_resize(values, count));
    for (size_t i = 0; i < count; i++) { /* zeros of both signs test the order of operations */
        values[i] = (float)(random_between(seed, -size, size) * (random_below(seed, 16) > 0));
    }
    return values;
}

static size_t weight_count(uint64_t *seed, size_t v, mt_blend blend, int with) {
    if (blend == MT_BLEND_SDEF) {
        return 2;
    }
    if (!(with & WITH_EXTRAS) || v / 256 == 2) {
        return random_below(seed, 5);
    }
    return v == 3 * 256 + 7 ? 40 : random_below(seed, 14);
}

static uint16_t choose_joint(uint64_t *seed, size_t v, size_t slot, int with) {
    static const uint32_t spreads[] = {9, 24, FIXTURE_JOINTS};
    const uint32_t spread = spreads[v / 256 % 3];
    const size_t joint =
        with & WITH_RUNS ? (v / 40 + 5 * slot) % spread : random_below(seed, spread);
    return (uint16_t)(FIXTURE_JOINTS - 1 - joint);
}

static void add_weights(uint64_t *seed, skin_fixture *fixture, int with) {
    const size_t count = fixture->mesh.vertex_count;
    uint16_t *joints = NULL, *extra_joints = NULL;
    float *weights = NULL, *extra_weights = NULL;
    uint32_t *extra_starts = NULL;
    assert_ok(mt_resize_zeroed(joints, 4 * count));
    assert_ok(mt_resize_zeroed(weights, 4 * count));
    assert_ok(mt_resize_zeroed(extra_starts, count + 1));
    for (size_t v = 0; v < count; v++) {
        mt_blending blending = {.blend =
                                    with & WITH_BLENDS ? random_below(seed, 3) : MT_BLEND_LINEAR};
        fill_random(seed, blending.center, 3, -1, 1);
        fill_random(seed, blending.anchors[0], 3, -1, 1);
        fill_random(seed, blending.anchors[1], 3, -1, 1);
        assert_ok(with & WITH_BLENDS ? mt_push(fixture->deformers.blendings, blending) : MT_OK);

        uint64_t run_seed = v / 40;
        const size_t used =
            weight_count(with & WITH_RUNS ? &run_seed : seed, v, blending.blend, with);
        float left = 1;
        for (size_t i = 0; i < used; i++) { /* each takes over half of the rest: largest first */
            const uint16_t joint = choose_joint(seed, v, i, with);
            const float weight =
                i + 1 < used ? left * (float)random_between(seed, 0.51, 0.6) : left;
            left -= weight;
            if (i < 4) {
                joints[4 * v + i] = joint;
                weights[4 * v + i] = weight;
            } else {
                assert_ok(mt_push(extra_joints, joint));
                assert_ok(mt_push(extra_weights, weight));
            }
        }
        extra_starts[v + 1] = (uint32_t)mt_count(extra_joints);
    }
    if (!extra_joints) {
        mt_release(extra_starts);
    }
    fixture->mesh.joints = joints;
    fixture->mesh.weights = weights;
    fixture->mesh.extra_starts = extra_starts;
    fixture->mesh.extra_joints = extra_joints;
    fixture->mesh.extra_weights = extra_weights;
}

/* The first is dense, the second sparse, and the third moves only texcoords. */
static void add_morphs(uint64_t *seed, skin_fixture *fixture) {
    for (uint32_t morph = 0; morph < FIXTURE_MORPHS; morph++) {
        mt_morph_target target = {0};
        for (uint32_t v = 0; v < MT_MIN(fixture->mesh.vertex_count, 300 + 150 * morph); v++) {
            assert_ok(morph == 0 || random_below(seed, 3) == 0 ? mt_push(target.elements, v)
                                                               : MT_OK);
        }
        const size_t count = mt_count(target.elements);
        target.positions = morph < 2 ? random_floats(seed, 3 * count, 0.5) : NULL;
        target.normals = morph < 2 ? random_floats(seed, 3 * count, 0.2) : NULL;
        target.tangents = morph == 0 ? random_floats(seed, 3 * count, 0.2) : NULL;
        target.texcoords = morph == 2 ? random_floats(seed, 2 * count, 0.2) : NULL;
        assert_ok(mt_push(fixture->deformers.morph_targets, target));
    }
    fixture->morph_weights = random_floats(seed, fixture->pose_count * FIXTURE_MORPHS, 1);
}

void compose_matrix(float *matrix, const float *scale, const float *rotation,
                    const float *translation) {
    mat4s m = glms_scale(glms_quat_mat4(mt_quat_load(rotation)), mt_vec3_load(scale));
    m.col[3] = glms_vec4(mt_vec3_load(translation), 1);
    mt_mat4_store(matrix, m);
}

static void add_poses(uint64_t *seed, skin_fixture *fixture, int with) {
    assert_ok(mt_resize(fixture->palettes, fixture->pose_count * FIXTURE_JOINTS * 16));
    for (size_t i = 0; i < fixture->pose_count * FIXTURE_JOINTS; i++) {
        const size_t pose = i / FIXTURE_JOINTS, joint = i % FIXTURE_JOINTS;
        float scale[3] = {1, 1, 1}, rotation[4], translation[3];
        fill_random(seed, rotation, 4, -1, 1);
        mt_quat_store(rotation, glms_quat_normalize(mt_quat_load(rotation)));
        fill_random(seed, translation, 3, -2, 2);
        if ((with & WITH_SCALES) && joint % 2 == 0) {
            if (pose % 5 == 1) {
                scale[joint % 3] = -1;
            } else if (pose % 5 == 2) {
                fill_random(seed, scale, 3, -2, 2);
            } else if (pose % 5 == 3) {
                scale[0] = scale[1] = scale[2] = 0.5f + 0.125f * (float)joint;
            } else if (pose % 5 == 4) {
                memset(scale, 0, (1 + joint % 3) * sizeof *scale);
            }
        }
        compose_matrix(fixture->palettes + 16 * i, scale, rotation, translation);
        if (pose < MT_LENGTH(fixture->rotations)) {
            memcpy(fixture->rotations[pose][joint], rotation, sizeof rotation);
        }
    }
}

skin_fixture *make_skin_fixture(uint64_t seed, size_t vertex_count, size_t pose_count, int with) {
    skin_fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    float *tangents = random_floats(&seed, 4 * vertex_count, 1);
    for (size_t v = 0; v < vertex_count; v++) {
        tangents[4 * v + 3] = v % 3 ? 1 : -1;
    }
    fixture->pose_count = pose_count;
    fixture->mesh.vertex_count = vertex_count;
    fixture->mesh.positions = random_floats(&seed, 3 * vertex_count, 2);
    fixture->mesh.normals = random_floats(&seed, 3 * vertex_count, 1);
    fixture->mesh.tangents = tangents;
    fixture->mesh.texcoords = random_floats(&seed, 2 * vertex_count, 1);
    fixture->mesh.deformers = &fixture->deformers;
    add_weights(&seed, fixture, with);
    add_poses(&seed, fixture, with);
    if (with & WITH_MORPHS) {
        add_morphs(&seed, fixture);
    }
    return fixture;
}

void free_skin_fixture(skin_fixture *fixture) {
    mt_release_const(fixture->mesh.positions);
    mt_release_const(fixture->mesh.normals);
    mt_release_const(fixture->mesh.tangents);
    mt_release_const(fixture->mesh.texcoords);
    mt_release_const(fixture->mesh.joints);
    mt_release_const(fixture->mesh.weights);
    mt_release_const(fixture->mesh.extra_starts);
    mt_release_const(fixture->mesh.extra_joints);
    mt_release_const(fixture->mesh.extra_weights);
    mt_release(fixture->deformers.blendings);
    mt_morph_targets_free(fixture->deformers.morph_targets);
    mt_release(fixture->palettes);
    mt_release(fixture->morph_weights);
    free(fixture);
}

mt_vertex_descriptor layout_of(const char *buffers) {
    mt_vertex_descriptor layout = {0};
    char *copy = strdup(buffers), *rest = copy;
    assert_non_null(copy);
    while (rest) {
        assert_ok(mt_layout_add_buffer(&layout, strsep(&rest, " "), NULL));
    }
    free(copy);
    return layout;
}

/* Runs a job on poses [first, first + count), and copies what it gave to its place in `result`. */
static void run_guarded(const skin_fixture *fixture, mt_skin_job job, size_t first,
                        const mt_context *context, uint8_t *result) {
    static uint8_t filler; /* it changes, so that a byte left unwritten differs between runs */
    uint8_t guard[GUARD], *memory[MT_MAX_BUFFERS] = {NULL};
    memset(guard, ++filler, sizeof guard);
    for (size_t b = 0; job.layout->strides[b] > 0; b++) {
        const size_t size = job.layout->strides[b] * fixture->mesh.vertex_count * job.pose_count;
        memory[b] = malloc(size + 2 * sizeof guard);
        assert_non_null(memory[b]);
        job.buffers[b] = (uint8_t *)memset(memory[b], filler, size + 2 * sizeof guard) + GUARD;
    }
    job.palettes = fixture->palettes + first * FIXTURE_JOINTS * 16;
    job.morph_weights =
        fixture->morph_weights ? fixture->morph_weights + first * FIXTURE_MORPHS : NULL;
    assert_ok(mt_skin(&job, context));
    for (size_t b = 0; memory[b]; b++) {
        const size_t pose_size = job.layout->strides[b] * fixture->mesh.vertex_count;
        assert_memory_equal(memory[b], guard, GUARD);
        assert_memory_equal(memory[b] + GUARD + job.pose_count * pose_size, guard, GUARD);
        memcpy(result + first * pose_size, memory[b] + GUARD, job.pose_count * pose_size);
        result += fixture->pose_count * pose_size;
        free(memory[b]);
    }
    memcpy(result + first * sizeof(mt_bounds), job.bounds, job.pose_count * sizeof(mt_bounds));
}

skin_result skin_fixture_run(const skin_fixture *fixture, skin_setup setup) {
    const mt_vertex_descriptor layout = layout_of(setup.layout);
    const mt_context context = {.pool = setup.pool, .kernel = setup.kernel};
    const mt_skinner_options options = {FIXTURE_JOINTS, FIXTURE_MORPHS, setup.method, setup.device};
    mt_skinner *skinner;
    assert_ok(mt_skinner_create(&fixture->mesh, &options, &context, &skinner));

    double errors[MT_MAX_ATTRIBUTES] = {0}, largest[MT_MAX_ATTRIBUTES] = {0};
    skin_result result = {.size = fixture->pose_count * sizeof(mt_bounds) + sizeof errors};
    for (size_t b = 0; layout.strides[b] > 0; b++) {
        result.size += layout.strides[b] * fixture->mesh.vertex_count * fixture->pose_count;
    }
    result.bytes = malloc(result.size);
    mt_bounds *bounds = malloc(fixture->pose_count * sizeof *bounds);
    assert_true(result.bytes && bounds);
    const size_t step = setup.poses_per_job ? setup.poses_per_job : fixture->pose_count;
    for (size_t first = 0; first < fixture->pose_count; first += step) {
        const mt_skin_job job = {skinner, MT_MIN(step, fixture->pose_count - first),
                                 .layout = &layout, .bounds = bounds, .errors = errors};
        run_guarded(fixture, job, first, &context, result.bytes);
        for (size_t i = 0; i < MT_MAX_ATTRIBUTES; i++) {
            largest[i] = MT_MAX(largest[i], errors[i]);
        }
    }
    memcpy(result.bytes + result.size - sizeof largest, largest, sizeof largest);
    free(bounds);
    mt_skinner_free(skinner);
    return result;
}

void assert_skins_to(const skin_fixture *fixture, skin_setup setup, skin_result expected) {
    const skin_result actual = skin_fixture_run(fixture, setup);
    const bool same =
        actual.size == expected.size && memcmp(actual.bytes, expected.bytes, actual.size) == 0;
    free(actual.bytes);
    if (!same) {
        fail_msg("%zu vertices in %zu poses differ as %s, by method %d on kernel %d",
                 fixture->mesh.vertex_count, fixture->pose_count, setup.layout, setup.method,
                 setup.kernel);
    }
}
