#include "mesh/model.h"
#include "rig/rig.h"
#include "support/testing.h"

#include <meshtool/buffers.h>
#include <meshtool/meshbin.h>

/* Enough for several blocks of vertices, and several batches of poses. */
enum { VERTICES = 65539, POSES = 19 };

/* Vertex v is at (v, 0, 0), and frame k moves it to y = k. */
typedef struct fixture {
    float positions[VERTICES][3];
    float texcoords[VERTICES][2];
    float weights[VERTICES][4];
    uint16_t joints[VERTICES][4];
    uint32_t indices[3];
    mt_submesh submesh;
    mt_indexed_mesh mesh;
    mt_vertex_descriptor layout;
    mt_model *model;
    mt_poses *poses;
    mt_skinner *skinner;
} fixture;

static void add_rig(mt_model *model) {
    assert_ok(mt_rig_create(&model->rig));
    assert_ok(mt_rig_add_joint(model->rig, "root", 0, MT_NOWHERE, NULL));
    assert_ok(mt_rig_finish(model->rig, MT_NOWHERE, NULL));
    mt_track track = {.channel = MT_CHANNEL_TRANSLATION, .interpolation = MT_LINEAR};
    assert_ok(mt_append(track.times, FLOATS(0, 16), 2));
    assert_ok(mt_append(track.values, FLOATS(0, 0, 0, 0, 32, 0), 6));
    mt_animation animation = {.name = strdup("rise"), .duration = 16};
    assert_ok(mt_push(animation.tracks, track));
    assert_ok(mt_push(model->rig->animations, animation));
}

static int set_up(void **state) {
    static fixture f = {.indices = {0, 1, 65534}, .submesh = {MT_NONE, .index_count = 3}};
    for (size_t v = 0; v < VERTICES; v++) {
        f.positions[v][0] = (float)v;
        f.texcoords[v][1] = (float)(v % 1000) + 0.125f;
        f.weights[v][0] = 1;
    }
    f.mesh = (mt_indexed_mesh){VERTICES,
                               f.positions[0],
                               .texcoords = f.texcoords[0],
                               .joints = f.joints[0],
                               .weights = f.weights[0],
                               .indices = f.indices,
                               .index_count = 3,
                               .submeshes = &f.submesh,
                               .submesh_count = 1};
    assert_ok(mt_layout_add_buffer(&f.layout, "position", NULL));
    assert_ok(mt_layout_add_buffer(&f.layout, "texcoord:half2", NULL));
    assert_ok(mt_model_create("line.obj", &f.model));
    add_rig(f.model);
    assert_ok(mt_poses_create(f.model->rig, NULL, &f.poses));
    assert_ok(mt_poses_add_frames(f.poses, 0, 2, 0, POSES - 1, NULL));
    assert_ok(
        mt_skinner_create(&f.mesh, &(mt_skinner_options){.joint_count = 1}, NULL, &f.skinner));
    *state = &f;
    return enter_scratch_folder(state);
}

static int tear_down(void **state) {
    fixture *f = *state;
    mt_skinner_free(f->skinner);
    mt_poses_free(f->poses);
    mt_model_free(f->model);
    return leave_scratch_folder(state);
}

/* No poses writes the mesh as it is. */
static mt_blob_job job_of(const fixture *f, const char *path, size_t first_pose, size_t count) {
    return (mt_blob_job){f->model,
                         &f->mesh,
                         &f->layout,
                         .skinner = count ? f->skinner : NULL,
                         .poses = f->poses,
                         .first_pose = first_pose,
                         .pose_count = count,
                         .path = path};
}

/* The caller frees the result. */
static void *write_and_open(mt_blob_job job, const mt_context *context, meshbin_file *file) {
    size_t size;
    assert_ok(mt_blob_write(&job, context));
    void *bytes = read_file(job.path, &size);
    assert_true(meshbin_open(file, bytes, size) == MESHBIN_OK);
    assert_int_equal(file->header->file_size, size);
    return bytes;
}

static void note_progress(void *user, uint64_t done, uint64_t total) {
    uint64_t *so_far = user;
    assert_true(done > *so_far && total == POSES);
    *so_far = done;
}

static void a_batch_stores_only_what_moves_for_each_pose(void **state) {
    uint64_t progress = 0;
    mt_context context = {.on_progress = note_progress, .user = &progress};
    assert_ok(mt_pool_create(3, &context.pool));
    meshbin_file file;
    void *bytes = write_and_open(job_of(*state, "all.meshbin", 0, POSES), &context, &file);
    assert_int_equal(progress, POSES);
    assert_true(file.header->file_size < VERTICES * (12 * POSES + 4) + 4096);
    assert_ptr_equal(meshbin_vertices(&file, 1, POSES - 1), meshbin_vertices(&file, 1, 0));
    assert_null(meshbin_vertices(&file, 0, POSES));
    for (size_t k = 0; k < POSES; k++) {
        const float *last = (const float *)meshbin_vertices(&file, 0, k) + 3 * (VERTICES - 1);
        assert_floats_near(last, FLOATS(VERTICES - 1, k, 0), 3, 0);
        assert_floats_near(meshbin_pose_at(&file, k)->bounds.min, FLOATS(0, k, 0), 3, 0);
        assert_near(meshbin_pose_at(&file, k)->time, k * 0.5, 0);
    }
    assert_floats_near(meshbin_mesh_bounds(&file)->max, FLOATS(VERTICES - 1, POSES - 1, 0), 3, 0);
    assert_near(meshbin_attribute_at(&file, 1)->max_error, 0.125, 0);
    assert_string_equal(meshbin_string(&file, meshbin_joint_at(&file, 0)->name), "root");

    meshbin_file serial;
    void *again = write_and_open(job_of(*state, "serial.meshbin", 0, POSES), NULL, &serial);
    assert_true(memcmp(again, bytes, file.header->file_size) == 0);
    free(again);
    free(bytes);
    mt_pool_free(context.pool);
}

static void shards_hold_the_same_bytes_as_one_run(void **state) {
    meshbin_file whole;
    void *whole_bytes = write_and_open(job_of(*state, "whole.meshbin", 8, 9), NULL, &whole);
    for (size_t count = 1; count <= 3; count += 2) {
        meshbin_file shard;
        void *bytes = write_and_open(job_of(*state, "shard.meshbin", 14, count), NULL, &shard);
        assert_string_equal(meshbin_string(&shard, meshbin_pose_at(&shard, 0)->name), "0014");
        for (size_t i = 0; i < 2 * count; i++) {
            assert_true(memcmp(meshbin_vertices(&shard, i % 2, i / 2),
                               meshbin_vertices(&whole, i % 2, 6 + i / 2),
                               meshbin_buffer_at(&shard, i % 2)->size) == 0);
        }
        free(bytes);
    }
    free(whole_bytes);
}

static void streaming_gives_what_packing_in_memory_does(void **state) {
    const fixture *f = *state;
    static uint8_t packed[2][12 * VERTICES];
    assert_ok(mt_pack(&f->mesh, &f->layout, (void *[]){packed[0], packed[1]}, NULL, NULL));
    mt_context context = {0};
    assert_ok(mt_pool_create(3, &context.pool));
    meshbin_file file;
    void *bytes = write_and_open(job_of(f, "rest.meshbin", 0, 0), &context, &file);
    assert_true(memcmp(meshbin_vertices(&file, 0, 0), packed[0], 12 * VERTICES) == 0);
    assert_true(memcmp(meshbin_vertices(&file, 1, 0), packed[1], 4 * VERTICES) == 0);
    assert_int_equal(file.header->index_size, 2);
    assert_memory_equal(meshbin_indices(&file), ((uint16_t[]){0, 1, 65534}), 6);
    free(bytes);
    mt_pool_free(context.pool);
}

static void assert_fails(mt_blob_job job, const char *code, const char *words) {
    diagnostic_log log;
    job.manifest_path = "failed.json";
    assert_true(mt_blob_write(&job, log_begin(&log)) != MT_OK);
    assert_logged(&log, code, words);
    assert_int_equal(log.count, 1);
    assert_false(file_exists("failed.bin") || file_exists("failed.json"));
}

static void uint16_never_holds_the_restart_index(void **state) {
    mt_blob_job job = job_of(*state, "wide.meshbin", 0, 0);
    mt_indexed_mesh mesh = *job.mesh;
    mesh.indices = (const uint32_t[]){0, 1, 65535};
    job.mesh = &mesh;
    meshbin_file file;
    void *bytes = write_and_open(job, NULL, &file);
    assert_int_equal(file.header->index_size, 4);
    assert_memory_equal(meshbin_indices(&file), mesh.indices, 12);
    free(bytes);

    job.path = "failed.bin";
    job.index_format = MT_INDEX_UINT16;
    assert_fails(job, "too-large", "split");
}

static void a_failure_in_any_part_leaves_no_file(void **state) {
    mt_blob_job job = job_of(*state, "failed.bin", 0, 0);
    job.limits = (const mt_error_limit[]){{MT_POSITION, 0}, {MT_TEXCOORD, 0.1}};
    job.limit_count = 2;
    assert_fails(job, "too-imprecise", "texcoord as float16x2 is off by up to 0.125");

    mt_vertex_descriptor narrow = {0};
    assert_ok(mt_layout_add_buffer(&narrow, "position:uint16x4", NULL));
    for (size_t poses = 0; poses <= 2; poses += 2) {
        job = job_of(*state, "failed.bin", 0, poses);
        job.layout = &narrow;
        assert_fails(job, "out-of-range", "vertex 65536");
    }
    assert_fails(job_of(*state, "failed.bin", POSES - 1, 2), "bad-argument", "a list of 19");
    assert_fails(job_of(*state, "failed.obj", 0, 0), "bad-argument", "bin or meshbin");

    job = job_of(*state, "/dev/full", 0, POSES);
    job.options.format = MT_FORMAT_BIN;
    assert_fails(job, "cannot-write", "");
}

static void reading_back_keeps_every_pose_only_on_request(void **state) {
    const mt_blob_job job = job_of(*state, "frames.meshbin", 4, 2);
    assert_ok(mt_blob_write(&job, NULL));
    for (int keep = 0; keep <= 1; keep++) {
        diagnostic_log log;
        mt_model *model;
        assert_ok(mt_model_read(&(mt_input){.path = job.path},
                                &(mt_read_options){.keep_frames = keep}, log_begin(&log), &model));
        assert_near(model->positions[7].y, 4, 0);
        assert_int_equal(mt_count(model->frames), 2 * keep);
        if (keep) {
            assert_string_equal(model->frames[1].name, "0005");
            assert_near(model->frames[1].positions[7].y, 5, 0);
            assert_null(model->frames[1].values[MT_STREAM_TEXCOORD]);
        } else {
            assert_logged(&log, "ignored-data", "first of the file's 2 poses");
        }
        mt_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_stores_only_what_moves_for_each_pose),
        cmocka_unit_test(shards_hold_the_same_bytes_as_one_run),
        cmocka_unit_test(streaming_gives_what_packing_in_memory_does),
        cmocka_unit_test(uint16_never_holds_the_restart_index),
        cmocka_unit_test(a_failure_in_any_part_leaves_no_file),
        cmocka_unit_test(reading_back_keeps_every_pose_only_on_request),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
