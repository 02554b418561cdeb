/* Random meshes and poses for the skinning tests, and running a job into guarded buffers. */
#ifndef TESTS_SUPPORT_SKIN_FIXTURE_H
#define TESTS_SUPPORT_SKIN_FIXTURE_H

#include "buffers/index/deformers.h"
#include "support/testing.h"

#include <meshtool/skin.h>

/* A block of vertices follows 9, 24 or all of the joints, in turn. */
enum { FIXTURE_JOINTS = 40, FIXTURE_MORPHS = 3 };

/* What a fixture has beyond rigid joints and zero to four linear weights. */
enum {
    WITH_SCALES = 1, /* poses in turn mirror, scale unevenly, scale evenly and collapse joints */
    WITH_MORPHS = 2,
    WITH_BLENDS = 4, /* dual quaternion and SDEF vertices among the linear ones */
    WITH_EXTRAS = 8, /* up to 13 weights; the third block has none, and the fourth has 40 */
    WITH_EVERYTHING = 15,
    WITH_RUNS = 16 /* runs of vertices have the same joints in the same order */
};

typedef struct skin_fixture {
    mt_indexed_mesh mesh; /* with normals, tangents and texcoords */
    struct mt_deformers deformers;
    size_t pose_count;
    float *palettes, *morph_weights;
    float rotations[64][FIXTURE_JOINTS][4]; /* those of the first poses */
} skin_fixture;

skin_fixture *make_skin_fixture(uint64_t seed, size_t vertex_count, size_t pose_count, int with);
void free_skin_fixture(skin_fixture *fixture);

/* A matrix that scales, then turns by a unit quaternion, then moves. */
void compose_matrix(float *matrix, const float *scale, const float *rotation,
                    const float *translation);

/* Buffers as for --buffer, with a space between them. */
mt_vertex_descriptor layout_of(const char *buffers);

/* Layouts that take each way that there is from a kernel to a buffer. */
extern const char *const skin_layouts[];
extern const size_t skin_layout_count;

typedef struct skin_setup {
    const char *layout;
    mt_skin_method method;
    mt_kernel kernel;
    mt_pool *pool;
    mt_device *device;
    size_t poses_per_job; /* 0 for all at once */
} skin_setup;

/* All that a job gave: each buffer in turn, then the bounds and the errors. */
typedef struct skin_result {
    uint8_t *bytes;
    size_t size;
} skin_result;

/* Fails if anything is written just before or after a buffer. The caller frees `bytes`. */
skin_result skin_fixture_run(const skin_fixture *fixture, skin_setup setup);

/* Fails unless `setup` gives exactly `expected`. */
void assert_skins_to(const skin_fixture *fixture, skin_setup setup, skin_result expected);

#endif
