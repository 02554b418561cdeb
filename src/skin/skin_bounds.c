/* The bounds of each pose of a list, a batch at a time. */
#include "skin/kernels/kernel.h"
#include "skin/skinner.h"

/* Batches are long enough to keep many threads or a GPU busy, if their poses fit in this much. */
enum { BATCH_POSES = 2048, BATCH_BYTES = 8 << 20 };

typedef struct batch {
    size_t capacity;
    float *palettes, *morph_weights;
    mt_bounds *bounds;
} batch;

static mt_status reserve_batch(batch *room, const mt_skinner *skinner, size_t pose_count) {
    const size_t pose_bytes =
        (16 * skinner->joint_count + skinner->morph_count + 1) * sizeof(float);
    const size_t fit =
        MT_MAX(BATCH_BYTES / pose_bytes / MT_MAX_GROUP_POSES, 1) * MT_MAX_GROUP_POSES;
    room->capacity = MT_MIN(MT_MIN(fit, BATCH_POSES), pose_count);
    MT_TRY(mt_resize(room->palettes, room->capacity * 16 * skinner->joint_count));
    MT_TRY(mt_resize(room->morph_weights, room->capacity * skinner->morph_count));
    return mt_resize(room->bounds, room->capacity);
}

static mt_status visit_batches(batch *room, const mt_skinner *skinner, const mt_poses *poses,
                               mt_bounds_visitor *visit, void *user, const mt_context *context) {
    const size_t total = mt_poses_count(poses);
    MT_TRY(reserve_batch(room, skinner, total));
    for (size_t first = 0; first < total; first += room->capacity) {
        const mt_skin_job job = {.skinner = skinner,
                                 .pose_count = MT_MIN(room->capacity, total - first),
                                 .palettes = room->palettes,
                                 .morph_weights = room->morph_weights,
                                 .bounds = room->bounds,
                                 .first_pose = first};
        MT_TRY(mt_poses_evaluate(poses, first, job.pose_count, room->palettes, room->morph_weights,
                                 context));
        MT_TRY(mt_skin(&job, context));
        for (size_t i = 0; i < job.pose_count; i++) {
            MT_TRY(visit(user, first + i, &room->bounds[i]));
        }
        mt_report_progress(context, first + job.pose_count, total);
    }
    return MT_OK;
}

mt_status mt_skin_bounds(const mt_skinner *skinner, const mt_poses *poses, mt_bounds_visitor *visit,
                         void *user, const mt_context *context) {
    MT_TRY(mt_check_poses(poses, skinner->joint_count, skinner->morph_count, context));
    batch room = {0};
    const mt_status status = visit_batches(&room, skinner, poses, visit, user, context);
    mt_release(room.palettes);
    mt_release(room.morph_weights);
    mt_release(room.bounds);
    return status;
}
