/* Morphing and skinning, on the CPU or an OpenCL device. */
#ifndef MESHTOOL_SKIN_H
#define MESHTOOL_SKIN_H

#include <meshtool/layout.h>
#include <meshtool/rig.h>

MT_BEGIN_DECLARATIONS

/* An open OpenCL device. Opening one is slow, so keep it for many skinners. */
typedef struct mt_device mt_device;

/* The caller frees the device, after its skinners. Prefers a GPU, and warns when it takes something
 * else. With no device it is MT_IO_ERROR, as is any later call in which the device fails. */
MT_API mt_status mt_device_open(const mt_context *context, mt_device **device);
MT_API void mt_device_free(mt_device *device);

typedef enum mt_skin_method {
    MT_SKIN_AUTO, /* what the file says for each vertex, else linear */
    MT_SKIN_LINEAR,
    MT_SKIN_DUAL_QUATERNION
} mt_skin_method;

typedef struct mt_skinner_options {
    size_t joint_count; /* matrices per pose; 0 ignores the mesh's weights */
    size_t morph_count; /* morph weights per pose; 0 ignores its morphs */
    mt_skin_method method;
    mt_device *device; /* NULL for the CPU; must outlive the skinner */
} mt_skinner_options;

/* A mesh, checked and made ready for any number of jobs. Threads may share one. */
typedef struct mt_skinner mt_skinner;

/* The caller frees the skinner, which the mesh must outlive unchanged. A lazy mesh, over 65,535
 * joints or the wrong number of morphs is MT_BAD_REQUEST. A position that is not finite, a joint
 * past `joint_count`, or weights that are negative or do not sum to 1, is MT_INVALID_INPUT. */
MT_API mt_status mt_skinner_create(const mt_indexed_mesh *mesh, const mt_skinner_options *options,
                                   const mt_context *context, mt_skinner **skinner);
MT_API void mt_skinner_free(mt_skinner *skinner);

/* Everything is borrowed for the call. */
typedef struct mt_skin_job {
    const mt_skinner *skinner;
    size_t pose_count;
    const float *palettes;              /* [pose][joint][16] */
    const float *morph_weights;         /* [pose][morph], or NULL for zeros */
    const mt_vertex_descriptor *layout; /* NULL when only bounds are wanted */
    /* [pose][strides[b] * vertex_count] bytes each, padding zeroed. NULL skips a buffer. */
    void *buffers[MT_MAX_BUFFERS];
    mt_bounds *bounds; /* one per pose, or NULL */
    double *errors;    /* the largest quantisation error of each layout attribute, or NULL */
    size_t first_pose; /* only numbers the poses in messages */
} mt_skin_job;

/* Morphs, skins and packs. Normals and tangents come out unit length. The bytes are the same for
 * every kernel, thread count and way of dividing poses among jobs.
 *
 * A bad layout, or no skinner or palettes, is MT_BAD_REQUEST. A missing attribute, a value outside
 * its format's range, or a pose that is not finite or could take a coordinate past 1e36, is
 * MT_INVALID_INPUT. After a failure the buffers, which are the caller's, may be partly written. */
MT_API mt_status mt_skin(const mt_skin_job *job, const mt_context *context);

/* Called for each pose in order, on the caller's thread; `bounds` lasts for the call. Any status
 * but MT_OK stops the run, and is returned. */
typedef mt_status mt_bounds_visitor(void *user, size_t pose, const mt_bounds *bounds);

/* Evaluates and skins a whole list in batches, in bounded memory, keeping only the bounds. Poses
 * whose counts of joints and morphs are not the skinner's are MT_BAD_REQUEST. It also fails as
 * mt_poses_evaluate and mt_skin do, possibly after visiting earlier poses. */
MT_API mt_status mt_skin_bounds(const mt_skinner *skinner, const mt_poses *poses,
                                mt_bounds_visitor *visit, void *user, const mt_context *context);

/* `posed` has the model's faces and materials but no rig, and lasts for the call. Faces that the
 * pose mirrors are reversed. Any status but MT_OK stops the run, and is returned; a few later poses
 * may have been visited by then. */
typedef mt_status mt_pose_visitor(void *user, size_t pose, const mt_model *posed,
                                  const mt_context *context);

/* Poses a model for writers that keep polygons. Visits may run at once on the pool's threads, in
 * any order; each gets a context to use, whose diagnostics arrive in pose order. Only `method` and
 * `device` are read from `options`. Fails as mt_skinner_create and mt_skin_bounds do. */
MT_API mt_status mt_model_for_each_pose(const mt_model *model, const mt_poses *poses,
                                        const mt_skinner_options *options, mt_pose_visitor *visit,
                                        void *user, const mt_context *context);

/* Moves the vertices as mt_model_bake_rest_pose does, but keeps the rig and the weights, for
 * mt_diff to compare. Do not pose the result: its rest pose would be applied a second time. */
MT_API mt_status mt_model_bake_keeping_weights(mt_model *model, const mt_context *context);

MT_END_DECLARATIONS

#endif
