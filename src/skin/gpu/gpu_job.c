/* Running a skin job on a device, in batches of poses. While the device skins one batch, the CPU
 * packs the one before and prepares the joints of the next. */
#include "base/threads/parallel.h"
#include "skin/gpu/device.h"
#include "skin/gpu/gpu.h"
#include "skin/gpu/launch.h"
#include "skin/kernels/joints.h"

/* A batch has at least one pose, and stays within these. The last keeps a launch well short of the
 * seconds after which a desktop resets its GPU. */
enum { BATCH_BYTES_IN = 2 << 20, BATCH_BYTES_OUT = 32 << 20, BATCH_VERTICES = 1 << 28 };

/* A work-item takes more vertices, to spread the cost of its group's bounds, once there are enough
 * groups to fill a large GPU. */
enum { MAX_ITEM_VERTICES = 64, AMPLE_GROUPS = 4096 };

typedef struct gpu_worker {
    mt_output_scratch scratch;
    int features;
    size_t invalid_pose;
} gpu_worker;

typedef struct gpu_job {
    const mt_skin_job *job;
    const mt_context *context;
    mt_device *device;
    mt_skin_output output;
    size_t pose_sizes[MT_BATCH_ARRAY_COUNT]; /* the bytes of each array in one pose */
    size_t batch_poses;
    size_t chunk_size, chunk_count;
    gpu_worker *workers; /* per thread */
} gpu_job;

typedef struct batch {
    const gpu_job *run;
    mt_batch_queue *queue;
    size_t first_pose, pose_count;
} batch;

static void plan_batches(gpu_job *run) {
    const mt_skinner *skinner = run->job->skinner;
    const size_t count = skinner->mesh->vertex_count;
    const uint32_t wanted = run->output.attributes;
    size_t *sizes = run->pose_sizes;
    sizes[MT_BATCH_JOINTS] = mt_record_count(skinner) * sizeof(mt_joint_record);
    sizes[MT_BATCH_MORPH_WEIGHTS] =
        mt_job_morph_weights(run->job, 0) ? skinner->morph_count * sizeof(float) : 0;
    sizes[MT_BATCH_POSITIONS] = wanted & MT_BIT(MT_POSITION) ? count * sizeof(float[3]) : 0;
    sizes[MT_BATCH_NORMALS] = wanted & MT_BIT(MT_NORMAL) ? count * sizeof(float[3]) : 0;
    sizes[MT_BATCH_TANGENTS] = wanted & MT_BIT(MT_TANGENT) ? count * sizeof(float[4]) : 0;

    const size_t in = sizes[MT_BATCH_JOINTS] + sizes[MT_BATCH_MORPH_WEIGHTS];
    const size_t out =
        sizes[MT_BATCH_POSITIONS] + sizes[MT_BATCH_NORMALS] + sizes[MT_BATCH_TANGENTS];
    const size_t fit =
        MT_MIN(MT_MIN(BATCH_BYTES_IN / in, BATCH_BYTES_OUT / (out + 1)), BATCH_VERTICES / count);
    run->batch_poses = MT_MAX(MT_MIN(fit, run->job->pose_count), 1);

    const size_t share = run->batch_poses * count / (run->device->group_size * AMPLE_GROUPS);
    run->chunk_size = run->device->group_size * MT_MAX(MT_MIN(share, MAX_ITEM_VERTICES), 1);
    run->chunk_count = mt_block_count(count, run->chunk_size);
    sizes[MT_BATCH_BOXES] = run->job->bounds ? run->chunk_count * sizeof(mt_box) : 0;
}

static void *data_of(const batch *work, mt_batch_array array) {
    return work->run->pose_sizes[array] > 0 ? work->queue->transfers[array].data : NULL;
}

static void prepare_poses(void *user, size_t begin, size_t end, unsigned worker) {
    const batch *work = user;
    const mt_skin_job *job = work->run->job;
    gpu_worker *self = &work->run->workers[worker];
    mt_joint_record *records = data_of(work, MT_BATCH_JOINTS);
    for (size_t i = begin; i < end; i++) {
        if (!mt_prepare_joints(job, work->first_pose + i,
                               records + i * mt_record_count(job->skinner), &self->features)) {
            self->invalid_pose = MT_MIN(self->invalid_pose, work->first_pose + i);
        }
    }
}

/* Fills the arrays that go to the device, and returns the features that the batch needs. */
static int prepare_batch(batch *work, mt_skin_findings *findings) {
    const gpu_job *run = work->run;
    int features = run->output.features;
    for (size_t i = 0; i < mt_count(run->workers); i++) {
        run->workers[i].features = features;
        run->workers[i].invalid_pose = SIZE_MAX;
    }
    const size_t claim = mt_block_count(2048, mt_record_count(run->job->skinner));
    mt_parallel_for(mt_pool_of(run->context), work->pose_count, claim, prepare_poses, work);
    for (size_t i = 0; i < mt_count(run->workers); i++) {
        features |= run->workers[i].features;
        findings->invalid_pose = MT_MIN(findings->invalid_pose, run->workers[i].invalid_pose);
    }
    const float *weights = mt_job_morph_weights(run->job, work->first_pose);
    void *copy = data_of(work, MT_BATCH_MORPH_WEIGHTS);
    if (weights && copy) {
        memcpy(copy, weights, work->pose_count * run->pose_sizes[MT_BATCH_MORPH_WEIGHTS]);
    }
    return features;
}

static cl_int set_arguments(const batch *work, int features) {
    const gpu_job *run = work->run;
    const mt_skinner *skinner = run->job->skinner;
    const mt_launch launch = {
        .vertex_count = (unsigned)skinner->mesh->vertex_count,
        .chunk_size = (unsigned)run->chunk_size,
        .pose_count = (unsigned)work->pose_count,
        .record_count = (unsigned)mt_record_count(skinner),
        .morph_count = (unsigned)(run->pose_sizes[MT_BATCH_MORPH_WEIGHTS] / sizeof(float)),
        .features = features,
        .all_linear = skinner->blends == MT_BIT(MT_BLEND_LINEAR)};
    cl_mem arrays[(int)MT_MESH_ARRAY_COUNT + MT_BATCH_ARRAY_COUNT];
    memcpy(arrays, skinner->gpu->arrays, sizeof skinner->gpu->arrays);
    for (int i = 0; i < MT_BATCH_ARRAY_COUNT; i++) {
        arrays[MT_MESH_ARRAY_COUNT + i] =
            run->pose_sizes[i] > 0 ? work->queue->transfers[i].on_device : NULL;
    }
    const mt_device *device = run->device;
    cl_int error =
        device->cl.SetKernelArg(device->kernel, MT_LENGTH(arrays), sizeof launch, &launch);
    for (cl_uint i = 0; i < MT_LENGTH(arrays) && error == CL_SUCCESS; i++) {
        error = device->cl.SetKernelArg(device->kernel, i, sizeof(cl_mem), &arrays[i]);
    }
    return error;
}

/* Queues the copying of the arrays from `first` up to `end`, each in its own direction. */
static cl_int queue_copies(const batch *work, mt_batch_array first, mt_batch_array end) {
    const mt_opencl *cl = &work->run->device->cl;
    cl_command_queue queue = work->queue->commands;
    cl_int error = CL_SUCCESS;
    for (mt_batch_array array = first; array < end && error == CL_SUCCESS; array++) {
        const mt_batch_buffer *transfer = &work->queue->transfers[array];
        const size_t size = work->pose_count * work->run->pose_sizes[array];
        if (size > 0 && array < MT_BATCH_POSITIONS) {
            error = cl->EnqueueWriteBuffer(queue, transfer->on_device, false, 0, size,
                                           transfer->data, 0, NULL, NULL);
        } else if (size > 0) {
            error = cl->EnqueueReadBuffer(queue, transfer->on_device, false, 0, size,
                                          transfer->data, 0, NULL, NULL);
        }
    }
    return error;
}

static mt_status send_batch(batch *work, mt_skin_findings *findings) {
    const gpu_job *run = work->run;
    const mt_device *device = run->device;
    const mt_context *context = run->context;
    for (mt_batch_array array = 0; array < MT_BATCH_ARRAY_COUNT; array++) {
        MT_TRY(mt_batch_queue_reserve(device, work->queue, array,
                                      run->batch_poses * run->pose_sizes[array], context));
    }
    const int features = prepare_batch(work, findings);
    if (findings->invalid_pose != SIZE_MAX) {
        return MT_OK;
    }
    const size_t items = work->pose_count * run->chunk_count * device->group_size;
    MT_TRY(mt_opencl_check(queue_copies(work, 0, MT_BATCH_POSITIONS), "taking poses", context));
    MT_TRY(mt_opencl_check(set_arguments(work, features), "setting the kernel up", context));
    MT_TRY(mt_opencl_check(device->cl.EnqueueNDRangeKernel(work->queue->commands, device->kernel, 1,
                                                           NULL, &items, &device->group_size, 0,
                                                           NULL, NULL),
                           "starting the kernel", context));
    MT_TRY(mt_opencl_check(queue_copies(work, MT_BATCH_POSITIONS, MT_BATCH_ARRAY_COUNT),
                           "returning results", context));
    return mt_opencl_check(device->cl.Flush(work->queue->commands), "starting a batch", context);
}

static const float *posed_values(const batch *work, mt_batch_array array, size_t offset) {
    const float *values = data_of(work, array);
    return values ? values + offset : NULL;
}

/* A task is one block of vertices in one pose. */
static void pack_blocks(void *user, size_t begin, size_t end, unsigned worker) {
    const batch *work = user;
    const mt_skinner *skinner = work->run->job->skinner;
    for (size_t task = begin; task < end; task++) {
        const size_t i = task / skinner->block_count, block = task % skinner->block_count;
        const size_t first = i * skinner->mesh->vertex_count + block * MT_BLOCK_SIZE;
        const mt_skinned_block skinned = {
            .block = block,
            .first_pose = work->first_pose + i,
            .pose_count = 1,
            .positions = posed_values(work, MT_BATCH_POSITIONS, 3 * first),
            .normals = posed_values(work, MT_BATCH_NORMALS, 3 * first),
            .tangents = posed_values(work, MT_BATCH_TANGENTS, 4 * first)};
        mt_skin_output_complete(&work->run->output, &skinned, &work->run->workers[worker].scratch);
    }
}

static mt_status receive_batch(batch *work, mt_skin_findings *findings) {
    const gpu_job *run = work->run;
    MT_TRY(
        mt_opencl_check(run->device->cl.Finish(work->queue->commands), "skinning", run->context));
    if (run->output.buffer_count > 0) {
        mt_parallel_for(mt_pool_of(run->context), work->pose_count * run->job->skinner->block_count,
                        64, pack_blocks, work);
    }
    const mt_box *boxes = data_of(work, MT_BATCH_BOXES);
    for (size_t chunk = 0; boxes && chunk < run->chunk_count; chunk++) {
        for (size_t i = 0; i < work->pose_count; i++) {
            mt_box *box = &findings->boxes[work->first_pose + i];
            *box = mt_box_union(*box, boxes[chunk * work->pose_count + i]);
        }
    }
    return MT_OK;
}

static mt_status run_batches(const gpu_job *run, mt_skin_findings *findings) {
    const size_t total = run->job->pose_count;
    batch previous = {0};
    for (size_t first = 0, number = 0; first < total; first += run->batch_poses, number++) {
        batch next = {run, &run->device->queues[number % 2], first,
                      MT_MIN(run->batch_poses, total - first)};
        MT_TRY(send_batch(&next, findings));
        if (findings->invalid_pose != SIZE_MAX) {
            return MT_OK;
        }
        MT_TRY(previous.run ? receive_batch(&previous, findings) : MT_OK);
        previous = next;
    }
    return previous.run ? receive_batch(&previous, findings) : MT_OK;
}

mt_status mt_gpu_skin(const mt_skin_job *job, mt_skin_findings *findings,
                      const mt_context *context) {
    mt_device *device = job->skinner->gpu->device;
    gpu_job run = {.job = job,
                   .context = context,
                   .device = device,
                   .output = mt_skin_output_plan(job, false, context)};
    plan_batches(&run);
    MT_TRY(mt_resize(run.workers, mt_pool_size(mt_pool_of(context))));
    for (size_t i = 0; i < mt_count(run.workers); i++) {
        run.workers[i].scratch.report = (mt_pack_report){0};
    }

    mt_os_lock(&device->lock);
    mt_status status = run_batches(&run, findings);
    for (size_t i = 0; i < MT_LENGTH(device->queues); i++) { /* a failure may leave one busy */
        const cl_int error = device->cl.Finish(device->queues[i].commands);
        status = status == MT_OK ? mt_opencl_check(error, "skinning", context) : status;
    }
    mt_os_unlock(&device->lock);

    for (size_t i = 0; i < mt_count(run.workers); i++) {
        mt_pack_report_merge(&findings->report, &run.workers[i].scratch.report);
    }
    mt_release(run.workers);
    return status;
}
