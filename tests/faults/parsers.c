#include "faults/parsers.h"

#include <stdio.h>
#include <stdlib.h>

static void count_error(void *user, const mt_diagnostic *diagnostic) {
    *(size_t *)user += diagnostic->severity == MT_ERROR;
}

mt_context counting_errors(size_t *errors) {
    *errors = 0;
    return (mt_context){.on_diagnostic = count_error, .user = errors};
}

void require_explained(mt_status status, size_t errors) {
    if (status != MT_OUT_OF_MEMORY && (status == MT_OK) != (errors == 0)) {
        fprintf(stderr, "status %d came with %zu errors\n", status, errors);
        abort();
    }
}

static mt_status read_model(const parser *self, const mt_input *input, const mt_context *context,
                            mt_model **model) {
    const mt_read_options options = {
        .format = self->format, .confine = DATA_FOLDER, .keep_lines = true, .keep_frames = true};
    return mt_model_read(input, &options, context, model);
}

static mt_status read_base(const parser *self, const mt_context *context, mt_model **model) {
    return mt_model_read(&(mt_input){.path = self->base}, NULL, context, model);
}

static mt_status read_rig(const parser *self, const mt_input *input, const mt_context *context,
                          mt_model **model) {
    const mt_status status = read_base(self, context, model);
    return status == MT_OK ? mt_model_read_rig(*model, input, context) : status;
}

static mt_status read_motion(const parser *self, const mt_input *input, const mt_context *context,
                             mt_model **model) {
    const mt_status status = read_base(self, context, model);
    return status == MT_OK ? mt_model_read_animation(*model, input, context) : status;
}

static mt_status read_poses(const parser *self, const mt_input *input, const mt_context *context,
                            mt_model **model) {
    const mt_input rig = {.path = DATA_FOLDER "/v1/arm.rig.json"};
    mt_status status = self->format == MT_FORMAT_OBJ ? read_rig(self, &rig, context, model)
                                                     : read_base(self, context, model);
    mt_poses *poses = NULL;
    if (status == MT_OK) {
        status = mt_poses_create(mt_model_rig(*model), NULL, &poses);
    }
    if (status == MT_OK) {
        status = mt_poses_read(poses, input, context);
    }
    if (status == MT_OK) {
        status = mt_model_add_animation(*model, "poses", poses, 30, context);
    }
    mt_poses_free(poses);
    return status;
}

/* Damage can make a clip hours long, which is slow to retarget. */
static mt_status read_clip(const parser *self, const mt_input *input, const mt_context *context,
                           mt_model **model) {
    mt_clips *clips = NULL;
    mt_status status = read_base(self, context, model);
    if (status == MT_OK) {
        status = mt_clips_read(input, &(mt_read_options){.format = self->format}, context, &clips);
    }
    if (status == MT_OK && mt_clip_duration(mt_clips_at(clips, 0)) < 5) {
        const mt_bind_options options = {.retarget = true};
        status = mt_model_add_clip(*model, mt_clips_at(clips, 0), &options, context, NULL);
    }
    mt_clips_free(clips);
    return status;
}

/* A humanoid's clip goes to the arm, which only a map can pair it with. */
static mt_status read_joint_map(const parser *self, const mt_input *input,
                                const mt_context *context, mt_model **model) {
    mt_joint_map *map = NULL;
    mt_clips *clips = NULL;
    mt_status status =
        read_rig(self, &(mt_input){.path = DATA_FOLDER "/v1/arm.rig.json"}, context, model);
    if (status == MT_OK) {
        status = mt_joint_map_read(input, context, &map);
    }
    if (status == MT_OK) {
        const mt_input file = {.path = DATA_FOLDER "/seeds/figure.bvh"};
        status = mt_clips_read(&file, NULL, context, &clips);
    }
    if (status == MT_OK) {
        const mt_bind_options options = {.joint_map = map};
        status = mt_model_add_clip(*model, mt_clips_at(clips, 0), &options, context, NULL);
    }
    mt_clips_free(clips);
    mt_joint_map_free(map);
    return status;
}

static mt_status read_layout(const parser *self, const mt_input *input, const mt_context *context,
                             mt_model **model) {
    *model = NULL;
    mt_vertex_descriptor layout;
    const mt_status status = mt_layout_read(input, context, &layout);
    return status == MT_OK ? mt_layout_validate(&layout, MT_TARGET_ANY, context) : status;
}

const parser parsers[] = {
    {"obj", {"seeds/features.obj", "seeds/features.obj.gz"}, read_model, MT_FORMAT_OBJ, NULL},
    {"mtl", {"seeds/features.mtl"}, read_model, MT_FORMAT_MTL, NULL},
    {"gltf", {"gltf/features.gltf"}, read_model, MT_FORMAT_GLTF, NULL},
    {"glb", {"gltf/features.glb", "gltf/scene.glb"}, read_model, MT_FORMAT_GLB, NULL},
#ifdef HAS_DRACO
    {"draco", {"gltf/draco.glb"}, read_model, MT_FORMAT_GLB, NULL},
#endif
    {"pmx", {"mmd/leg.pmx"}, read_model, MT_FORMAT_PMX, NULL},
    {"pmd", {"mmd/leg.pmd"}, read_model, MT_FORMAT_PMD, NULL},
    {"vpd", {"mmd/lift.vpd"}, read_poses, MT_FORMAT_PMX, DATA_FOLDER "/mmd/leg.pmx"},
    {"vmd", {"mmd/lift.vmd"}, read_motion, MT_FORMAT_PMX, DATA_FOLDER "/mmd/leg.pmx"},
    {"ply", {"seeds/text.ply", "seeds/binary.ply"}, read_model, MT_FORMAT_PLY, NULL},
    {"stl", {"seeds/text.stl", "seeds/binary.stl"}, read_model, MT_FORMAT_STL, NULL},
    {"usda", {"seeds/features.usda"}, read_model, MT_FORMAT_USD, NULL},
    {"usdc", {"seeds/features.usdc"}, read_model, MT_FORMAT_USD, NULL},
    {"usdz", {"seeds/layers.usdz"}, read_model, MT_FORMAT_USD, NULL},
    {"fbx", {"seeds/binary.fbx", "seeds/binary_6100.fbx"}, read_model, MT_FORMAT_FBX, NULL},
    {"fbx_text", {"seeds/text.fbx", "seeds/text_6100.fbx"}, read_model, MT_FORMAT_FBX, NULL},
    {"dae", {"seeds/arm.dae"}, read_model, MT_FORMAT_DAE, NULL},
    {"x", {"seeds/arm.x"}, read_model, MT_FORMAT_X, NULL},
    {"meshbin",
     {"v1/flag.meshbin", "v1/poses.meshbin", "v1/scene.meshbin", "v1/character.meshbin"},
     read_model,
     MT_FORMAT_MESHBIN,
     NULL},
    {"rig", {"v1/arm.rig.json"}, read_rig, MT_FORMAT_OBJ, DATA_FOLDER "/v1/arm.obj"},
    {"poses", {"v1/arm.poses.json"}, read_poses, MT_FORMAT_OBJ, DATA_FOLDER "/v1/arm.obj"},
    {"bvh", {"seeds/figure.bvh"}, read_model, MT_FORMAT_BVH, NULL},
    {"clip", {"seeds/figure.bvh"}, read_clip, MT_FORMAT_BVH, DATA_FOLDER "/seeds/figure.bvh"},
    {"joint_map", {"v1/arm.map.json"}, read_joint_map, MT_FORMAT_OBJ, DATA_FOLDER "/v1/arm.obj"},
    {"layout", {"v1/layout.json"}, read_layout, MT_FORMAT_AUTO, NULL},
    {0},
};
