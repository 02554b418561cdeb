/* Loads a rigged model, and skins its first animation into a vertex buffer of our own layout. */
#include <meshtool/meshtool.h>

#include <stdio.h>
#include <stdlib.h>

/* The sample is both C and C++, which zero a struct differently. */
/* clang-format off */
#ifdef __cplusplus
#define ZEROED {}
#else
#define ZEROED {0}
#endif
/* clang-format on */

static void print_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    fprintf((FILE *)user, "%s [%s]\n", diagnostic->message, diagnostic->code);
}

typedef struct character {
    mt_vertex_descriptor layout;
    mt_model *model;
    mt_indexed_mesh *mesh;
    mt_skinner *skinner;
    mt_poses *poses;
    float *palette;
    float *morph_weights;
    void *vertices;
} character;

static bool load(character *self, const char *path, const mt_context *context) {
    mt_input input = ZEROED;
    input.path = path;
    if (mt_layout_add_buffer(&self->layout, "position:float32x3,normal:snorm8x4", context) !=
            MT_OK ||
        mt_model_read(&input, NULL, context, &self->model) != MT_OK) {
        return false;
    }
    const mt_rig *rig = mt_model_rig(self->model);
    if (mt_rig_animation_count(rig) == 0) {
        fprintf(stderr, "%s has no animation\n", path);
        return false;
    }
    /* The mesh needs the model's joints and weights, besides what the layout has. */
    mt_mesh_options wanted = ZEROED;
    wanted.attributes = mt_model_attributes(self->model);
    mt_skinner_options options = ZEROED;
    options.joint_count = mt_rig_joint_count(rig);
    options.morph_count = mt_rig_morph_count(rig);
    self->palette = (float *)calloc(16 * options.joint_count + 1, sizeof(float));
    self->morph_weights = (float *)calloc(options.morph_count + 1, sizeof(float));
    return self->palette && self->morph_weights &&
           mt_layout_build_mesh(&self->layout, self->model, &wanted, context, &self->mesh) ==
               MT_OK &&
           mt_skinner_create(self->mesh, &options, context, &self->skinner) == MT_OK &&
           mt_poses_create(rig, NULL, &self->poses) == MT_OK &&
           mt_poses_add_frames(self->poses, 0, 30, 0, MT_LAST_FRAME, context) == MT_OK;
}

static bool play(character *self, const mt_context *context) {
    self->vertices = calloc(self->mesh->vertex_count, self->layout.strides[0]);

    mt_bounds bounds = ZEROED;
    mt_skin_job job = ZEROED;
    job.skinner = self->skinner;
    job.pose_count = 1;
    job.palettes = self->palette;
    job.morph_weights = self->morph_weights;
    job.layout = &self->layout;
    job.buffers[0] = self->vertices;
    job.bounds = &bounds;
    bool ok = self->vertices != NULL;
    for (size_t frame = 0; ok && frame < mt_poses_count(self->poses); frame++) {
        ok = mt_poses_evaluate(self->poses, frame, 1, self->palette, self->morph_weights,
                               context) == MT_OK &&
             mt_skin(&job, context) == MT_OK;
        printf("frame %zu is %.3f tall\n", frame, bounds.max[1] - bounds.min[1]);
    }
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: skin_in_memory FILE\n");
        return 2;
    }
    mt_context context = ZEROED;
    context.on_diagnostic = print_diagnostic;
    context.user = stderr;

    character hero = ZEROED;
    const bool ok = mt_pool_create(0, &context.pool) == MT_OK && load(&hero, argv[1], &context) &&
                    play(&hero, &context);
    free(hero.vertices);
    free(hero.morph_weights);
    free(hero.palette);
    mt_poses_free(hero.poses);
    mt_skinner_free(hero.skinner);
    mt_indexed_mesh_free(hero.mesh);
    mt_model_free(hero.model);
    mt_pool_free(context.pool);
    return ok ? 0 : 1;
}
