/* Taking a character through its poses, and showing each to the rules. */
#include "base/threads/pipeline.h"
#include "inspect/deformation/rules.h"
#include "skin/skinner.h"

/* Poses are evaluated in batches of about this size, so that threads can share the work. */
enum { BATCH_BYTES = 1 << 20 };

typedef struct trial {
    mt_character character;
    mt_stretch_rule stretch;
    mt_collapse_rule collapse;
    mt_motion_rules motion;
    float *palettes, *morph_weights;
    uint64_t done, total; /* poses */
} trial;

static mt_status fill_in_defaults(mt_deformation_options *limits, const mt_context *context) {
    const struct {
        double *limit, usual;
    } rows[] = {{&limits->max_stretch, 8},   {&limits->min_growth, 0.1},
                {&limits->min_volume, 0.02}, {&limits->stray_distance, 0.1},
                {&limits->max_jump, 75},     {&limits->max_seam, 5}};
    for (size_t i = 0; i < MT_LENGTH(rows); i++) {
        if (!(*rows[i].limit >= 0)) {
            return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                           "a limit on deformation cannot be negative");
        }
        *rows[i].limit = *rows[i].limit > 0 ? *rows[i].limit : rows[i].usual;
    }
    return MT_OK;
}

static mt_status judge_take(trial *run, const mt_take *take, const mt_context *context) {
    const mt_rig *rig = run->character.model->rig;
    const size_t floats = 16 * mt_rig_joint_count(rig), morphs = mt_rig_morph_count(rig);
    const size_t count = mt_poses_count(take->poses);
    const size_t batch = MT_MIN(BATCH_BYTES / sizeof(float) / (floats + morphs + 1) + 1, count);
    MT_TRY(mt_check_poses(take->poses, floats / 16, morphs, context));
    MT_TRY(mt_resize(run->palettes, batch * floats));
    MT_TRY(mt_resize(run->morph_weights, batch * morphs));
    for (size_t pose = 0; pose < count; pose++, run->done++) {
        const size_t slot = pose % batch;
        if (slot == 0) {
            mt_report_progress(context, run->done, run->total);
            MT_TRY(mt_poses_evaluate(take->poses, pose, MT_MIN(batch, count - pose), run->palettes,
                                     run->morph_weights, context));
        }
        mt_character_set(&run->character, (mt_moment){take, pose}, run->palettes + slot * floats,
                         run->morph_weights + slot * morphs);
        MT_TRY(mt_stretch_judge(&run->stretch, &run->character, context));
        mt_collapse_judge(&run->collapse, &run->character);
        mt_motion_judge(&run->motion, &run->character);
    }
    return MT_OK;
}

static mt_status judge(trial *run, const mt_takes *takes, const mt_context *context) {
    const mt_character *character = &run->character;
    bool has_swap = false;
    MT_TRY(mt_check_swaps(character, context, &has_swap));
    MT_TRY(has_swap ? MT_OK : mt_check_strays(character, context));
    MT_TRY(mt_stretch_init(&run->stretch, character, mt_pool_of(context)));
    MT_TRY(mt_collapse_init(&run->collapse, character));
    MT_TRY(mt_motion_init(&run->motion, character));
    for (size_t i = 0; i < takes->count; i++) {
        run->total += mt_poses_count(takes->list[i].poses);
    }
    for (size_t i = 0; i < takes->count; i++) {
        MT_TRY(judge_take(run, &takes->list[i], context));
    }
    mt_stretch_report(&run->stretch, character, context);
    mt_collapse_report(&run->collapse, character, context);
    mt_motion_report(&run->motion, character, context);
    return MT_OK;
}

mt_status mt_check_deformation(const mt_model *model, const mt_takes *takes,
                               const mt_deformation_options *options, const mt_context *context) {
    mt_deformation_options limits = options ? *options : (mt_deformation_options){0};
    MT_TRY(fill_in_defaults(&limits, context));
    if (!model->rig || mt_face_count(model) == 0) {
        return MT_OK;
    }
    trial run = {0};
    mt_status status = mt_character_init(&run.character, model, &limits, context);
    if (status == MT_OK && run.character.size > 0) {
        status = judge(&run, takes ? takes : &(mt_takes){0}, context);
    }
    mt_release(run.palettes);
    mt_release(run.morph_weights);
    mt_release(run.motion.histories);
    mt_screen_free(&run.collapse.screen);
    mt_stretch_free(&run.stretch);
    mt_character_free(&run.character);
    return status;
}
