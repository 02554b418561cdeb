/* What the skinning benchmarks share: a tube on a chain of joints, and a way to time it. */
#ifndef TESTS_BENCH_SKIN_SCENE_H
#define TESTS_BENCH_SKIN_SCENE_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SCENE_JOINTS = 64, SCENE_RING = 100, TIMED_RUNS = 5 };

/* Every vertex has four weights, on the joints nearest to it. */
typedef struct skin_scene {
    size_t vertex_count, pose_count;
    float *positions, *normals, *weights;
    uint16_t *joints;
    float *palettes; /* [pose][SCENE_JOINTS][16] */
} skin_scene;

/* Filled with something, so that no page is first touched on the clock. */
static inline void *allocate(size_t size) {
    void *memory = aligned_alloc(64, (size / 64 + 1) * 64);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memset(memory, 1, size);
}

static inline void place_vertex(skin_scene *scene, size_t v) {
    const float around = 6.2831853f * (float)(v % SCENE_RING) / SCENE_RING;
    const float along = (float)v / (float)scene->vertex_count * (SCENE_JOINTS - 3);
    const float normal[3] = {cosf(around), 0, sinf(around)};
    const float position[3] = {normal[0], along + 1, normal[2]};
    memcpy(scene->normals + 3 * v, normal, sizeof normal);
    memcpy(scene->positions + 3 * v, position, sizeof position);

    const size_t first = (size_t)fminf(along, SCENE_JOINTS - 4);
    const float past = along - (float)first, near = fminf(past, 1 - past);
    const size_t orders[2][4] = {{1, 2, 0, 3}, {2, 1, 3, 0}};
    const float weights[4] = {0.6f - 0.4f * near, 0.2f + 0.4f * near, 0.15f, 0.05f};
    for (size_t i = 0; i < 4; i++) {
        scene->joints[4 * v + i] = (uint16_t)(first + orders[past > 0.5f][i]);
        scene->weights[4 * v + i] = weights[i];
    }
}

/* Each joint leans about its own height, and turns about the tube. */
static inline void place_joint(float *matrix, size_t pose, size_t joint) {
    const float height = (float)joint, phase = 0.1f * (float)pose + 0.2f * height;
    const float c = cosf(0.5f * sinf(phase)), s = sinf(0.5f * sinf(phase));
    const float tc = cosf(phase), ts = sinf(phase);
    const float columns[4][4] = {{c * tc, s * tc, -ts, 0},
                                 {-s, c, 0, 0},
                                 {c * ts, s * ts, tc, 0},
                                 {s * height, height - c * height, 0, 1}};
    memcpy(matrix, columns, sizeof columns);
}

static inline skin_scene make_scene(size_t vertex_count, size_t pose_count) {
    skin_scene scene = {vertex_count,
                        pose_count,
                        allocate(vertex_count * sizeof(float[3])),
                        allocate(vertex_count * sizeof(float[3])),
                        allocate(vertex_count * sizeof(float[4])),
                        allocate(vertex_count * sizeof(uint16_t[4])),
                        allocate(pose_count * SCENE_JOINTS * sizeof(float[16]))};
    for (size_t v = 0; v < vertex_count; v++) {
        place_vertex(&scene, v);
    }
    for (size_t i = 0; i < pose_count * SCENE_JOINTS; i++) {
        place_joint(scene.palettes + 16 * i, i / SCENE_JOINTS, i % SCENE_JOINTS);
    }
    return scene;
}

static inline void free_scene(skin_scene *scene) {
    free(scene->positions);
    free(scene->normals);
    free(scene->weights);
    free(scene->joints);
    free(scene->palettes);
}

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* After one run to warm up. The thread's own clock leaves out what other programs take. */
static inline double median_seconds(clockid_t clock, void (*run)(void *), void *user) {
    double seconds[TIMED_RUNS];
    run(user);
    for (size_t i = 0; i < TIMED_RUNS; i++) {
        const double start = seconds_on(clock);
        run(user);
        seconds[i] = seconds_on(clock) - start;
    }
    return median(seconds, TIMED_RUNS);
}

static inline void print_figure(const char *name, double value, const char *unit) {
    printf("%s\t%.*f\t%s\n", name, value < 100 ? 2 : 0, value, unit);
    fflush(stdout);
}

/* Skins every pose to interleaved positions and normals, as a first attempt with cglm would. */
void skin_plainly(const skin_scene *scene, float *out);

#endif
