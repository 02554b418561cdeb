/* Bends an arm that exists only as this program's own arrays. No file is read or written. */
#include <meshtool/meshtool.h>

#include <stdio.h>

enum { VERTICES = 5, JOINTS = 2 };

static const float positions[VERTICES * 3] = {0, -0.2F, 0,    0, 0.2F, 0, 1, -0.2F,
                                              0, 1,     0.2F, 0, 2,    0, 0};
static const uint32_t corners[] = {0, 2, 1, 1, 2, 3, 2, 4, 3};
static const uint16_t joints[VERTICES * 2] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
static const float weights[VERTICES * 2] = {1, 0, 1, 0, 0.5F, 0.5F, 0.5F, 0.5F, 0, 1};

static const mt_joint skeleton[JOINTS] = {{.name = "shoulder", .parent = MT_NONE},
                                          {.name = "elbow", .rest.translation = {1, 0, 0}}};

/* The elbow turns a quarter about Z in one second. */
static const float times[] = {0, 1};
static const float turns[] = {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F};
static const mt_clip_track bend = {"elbow", MT_CHANNEL_ROTATION, 2, times, turns, MT_LINEAR};

static void print_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    fprintf(user, "%s [%s]\n", diagnostic->message, diagnostic->code);
}

int main(void) {
    const mt_context context = {.on_diagnostic = print_diagnostic, .user = stderr};
    mt_rig *rig = NULL;
    mt_clip *clip = NULL;
    mt_model *model = NULL;
    mt_indexed_mesh *mesh = NULL;
    mt_skinner *skinner = NULL;
    mt_vertex_descriptor layout = {0};
    bool ok =
        !mt_rig_build(&(mt_rig_data){.joints = skeleton, .joint_count = JOINTS}, &context, &rig) &&
        !mt_clip_build(&(mt_clip_data){.tracks = &bend, .track_count = 1}, &context, &clip) &&
        !mt_rig_add_clip(rig, clip, NULL, &context, NULL);
    const mt_mesh_data data = {.positions = {positions, VERTICES},
                               .indices = {corners, 9},
                               .joints = joints,
                               .weights = weights,
                               .weights_per_vertex = 2,
                               .rig = rig};
    ok = ok && !mt_model_build(&data, &context, &model) &&
         !mt_indexed_mesh_build(model, NULL, &context, &mesh) &&
         !mt_skinner_create(mesh, &(mt_skinner_options){.joint_count = JOINTS}, &context,
                            &skinner) &&
         !mt_layout_add_buffer(&layout, "position:float32x3", &context);

    for (int frame = 0; ok && frame <= 2; frame++) {
        mt_transform locals[JOINTS];
        float palette[JOINTS * 16], posed[VERTICES][3] = {{0}};
        const mt_skin_job job = {skinner, 1, palette, .layout = &layout, .buffers = {posed}};
        ok = !mt_rig_sample(rig, 0, frame / 2.0, locals, NULL, &context);
        if (ok) {
            mt_rig_palette(rig, locals, palette);
            ok = !mt_skin(&job, &context);
        }
        printf("%.1f s: the tip is at %.3f, %.3f\n", frame / 2.0, posed[4][0], posed[4][1]);
    }
    mt_skinner_free(skinner);
    mt_indexed_mesh_free(mesh);
    mt_model_free(model);
    mt_clip_free(clip);
    mt_rig_free(rig);
    return ok ? 0 : 1;
}
