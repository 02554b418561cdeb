/* Skinning speed, as lines of name, value and unit. With --gpu, that of an OpenCL device instead,
 * beside the CPU on all its cores. */
#include "skin_scene.h"

#include "buffers/index/deformers.h"

#include <meshtool/skin.h>

enum { CHARACTER = 200000, CROWD = 2000000, BATCH = 8, TURNS = 11 };

#define POSITION_AND_NORMAL (MT_BIT(MT_POSITION) | MT_BIT(MT_NORMAL))

typedef enum output { INTERLEAVED, PLANAR, TEXTURED, BOUNDS_ONLY } output;

typedef struct trial {
    const skin_scene *scene;
    size_t pose_count;
    output output;
    mt_skin_method method;
    const struct mt_deformers *deformers;
    mt_pool *pool;
    mt_device *device;
    void (*yardstick)(void *); /* to time in place of mt_skin */
} trial;

typedef struct entrant {
    const char *name;
    trial trial;
    double rates[TURNS];
} entrant;

typedef struct call {
    mt_skin_job job;
    mt_context context;
} call;

typedef struct copy {
    const skin_scene *scene;
    void *from, *to;
    size_t size;
} copy;

static void show(void *user, const mt_diagnostic *diagnostic) {
    (void)user;
    fprintf(stderr, "%s\n", diagnostic->message);
}

static void require(mt_status status) {
    if (status != MT_OK) {
        exit(1);
    }
}

static void run_call(void *user) {
    const call *skin = user;
    require(mt_skin(&skin->job, &skin->context));
}

static void run_plain_loop(void *user) {
    const copy *work = user;
    skin_plainly(work->scene, work->to);
}

static void run_memcpy(void *user) {
    const copy *work = user;
    memcpy(work->to, work->from, work->size);
    __asm__ volatile("" : : "r"(work->to) : "memory");
}

static mt_indexed_mesh mesh_of(const trial *what) {
    return (mt_indexed_mesh){.vertex_count = what->scene->vertex_count,
                             .positions = what->scene->positions,
                             .normals = what->scene->normals,
                             .texcoords = what->scene->positions,
                             .joints = what->scene->joints,
                             .weights = what->scene->weights,
                             .deformers = what->deformers};
}

static mt_skinner *skinner_of(const trial *what, const mt_indexed_mesh *mesh) {
    const mt_skinner_options options = {SCENE_JOINTS, 0, what->method, what->device};
    mt_skinner *skinner;
    require(mt_skinner_create(mesh, &options, &(mt_context){.on_diagnostic = show}, &skinner));
    return skinner;
}

/* In millions of vertices a second. */
static double measure(trial what) {
    const mt_indexed_mesh mesh = mesh_of(&what);
    const size_t vertices = mesh.vertex_count * what.pose_count;
    mt_skinner *skinner = skinner_of(&what, &mesh);
    call skin = {
        {.skinner = skinner, .pose_count = what.pose_count, .palettes = what.scene->palettes},
        {.pool = what.pool, .on_diagnostic = show}};
    mt_vertex_descriptor layout;
    mt_layout_default(POSITION_AND_NORMAL | (what.output == TEXTURED ? MT_BIT(MT_TEXCOORD) : 0),
                      what.output == PLANAR, &layout);
    if (what.output == BOUNDS_ONLY) {
        skin.job.bounds = allocate(what.pose_count * sizeof(mt_bounds));
    } else {
        skin.job.layout = &layout;
        skin.job.buffers[0] = allocate(vertices * layout.strides[0]);
        skin.job.buffers[1] = allocate(vertices * layout.strides[1]);
    }
    const double seconds =
        median_seconds(what.pool ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, run_call, &skin);
    free(skin.job.buffers[0]);
    free(skin.job.buffers[1]);
    free(skin.job.bounds);
    mt_skinner_free(skinner);
    return 1e-6 * (double)vertices / seconds;
}

/* Times something else that writes all of the scene's interleaved output. */
static double measure_yardstick(const skin_scene *scene, void (*run)(void *)) {
    const size_t vertices = scene->vertex_count * scene->pose_count,
                 size = vertices * sizeof(float[6]);
    copy work = {scene, allocate(size), allocate(size), size};
    const double seconds = median_seconds(CLOCK_THREAD_CPUTIME_ID, run, &work);
    free(work.from);
    free(work.to);
    return 1e-6 * (double)vertices / seconds;
}

/* The entrants take turns, so that noise falls on all alike. */
static void race(entrant *entrants, size_t count) {
    for (size_t turn = 0; turn < TURNS; turn++) {
        for (entrant *each = entrants; each < entrants + count; each++) {
            const trial what = each->trial;
            each->rates[turn] =
                what.yardstick ? measure_yardstick(what.scene, what.yardstick) : measure(what);
        }
    }
    for (entrant *each = entrants; each < entrants + count; each++) {
        print_figure(each->name, median(each->rates, TURNS), "M vertices/s");
    }
}

static void print_ratio(const char *name, entrant one, entrant other) {
    print_figure(name, median(one.rates, TURNS) / median(other.rates, TURNS), "times");
}

/* Makes every fifth vertex SDEF, on its two nearest joints. */
static mt_blending *scatter_sdef(skin_scene *scene) {
    mt_blending *blendings = allocate(scene->vertex_count * sizeof *blendings);
    for (size_t v = 0; v < scene->vertex_count; v++) {
        const float y = scene->positions[3 * v + 1];
        blendings[v] =
            (mt_blending){MT_BLEND_LINEAR, {0, y, 0}, {{0, y - 0.1f, 0}, {0, y + 0.2f, 0}}};
        if (v % 5 == 0) {
            blendings[v].blend = MT_BLEND_SDEF;
            memcpy(scene->weights + 4 * v, (float[]){0.7f, 0.3f, 0, 0}, sizeof(float[4]));
        }
    }
    return blendings;
}

static void bench_character(void) {
    skin_scene scene = make_scene(CHARACTER, BATCH), mixed = make_scene(CHARACTER, BATCH);
    const struct mt_deformers sdef = {.blendings = scatter_sdef(&mixed)};
    const mt_skin_method dual = MT_SKIN_DUAL_QUATERNION;
    entrant entrants[] = {
        {"plain cglm loop", .trial = {&scene, .yardstick = run_plain_loop}},
        {"skin batch, interleaved", .trial = {&scene, BATCH, .output = INTERLEAVED}},
        {"skin batch, planar", .trial = {&scene, BATCH, .output = PLANAR}},
        {"skin batch, with texcoords", .trial = {&scene, BATCH, .output = TEXTURED}},
        {"skin batch, bounds only", .trial = {&scene, BATCH, .output = BOUNDS_ONLY}},
        {"skin batch, dual quaternion", .trial = {&scene, BATCH, .method = dual}},
        {"skin batch, a fifth SDEF", .trial = {&mixed, BATCH, .deformers = &sdef}},
        {"skin one pose, interleaved", .trial = {&scene, 1, .output = INTERLEAVED}},
        {"skin one pose, planar", .trial = {&scene, 1, .output = PLANAR}},
        {"skin one pose, dual quaternion", .trial = {&scene, 1, .method = dual}},
        {"skin one pose, a fifth SDEF", .trial = {&mixed, 1, .deformers = &sdef}},
    };
    race(entrants, MT_LENGTH(entrants));
    print_ratio("skin batch against the plain loop", entrants[1], entrants[0]);
    free(sdef.blendings);
    free_scene(&scene);
    free_scene(&mixed);
}

static void bench_crowd(void) {
    skin_scene scene = make_scene(CROWD, BATCH);
    mt_pool *pool;
    require(mt_pool_create(2, &pool));
    entrant entrants[] = {
        {"memcpy of 2 M vertices' output", .trial = {&scene, .yardstick = run_memcpy}},
        {"skin 2 M vertices", .trial = {&scene, .pose_count = BATCH}},
        {"skin 2 M vertices, two threads", .trial = {&scene, BATCH, .pool = pool}},
    };
    race(entrants, MT_LENGTH(entrants));
    print_ratio("skin 2 M vertices against memcpy", entrants[1], entrants[0]);
    print_ratio("skin on two threads against one", entrants[2], entrants[1]);
    mt_pool_free(pool);
    free_scene(&scene);
}

static void compare_devices(const char *work, trial on_gpu) {
    entrant entrants[] = {{"  gpu", .trial = on_gpu}, {"  cpu", .trial = on_gpu}};
    entrants[1].trial.device = NULL;
    puts(work);
    race(entrants, MT_LENGTH(entrants));
}

static void bench_gpu(void) {
    skin_scene character = make_scene(CHARACTER, 256), million = make_scene(1000000, 1024);
    trial what = {.scene = &million, .output = BOUNDS_ONLY};
    require(mt_pool_create(0, &what.pool));
    print_figure("cpu threads", mt_pool_size(what.pool), "threads");

    const double start = seconds_on(CLOCK_MONOTONIC);
    require(mt_device_open(&(mt_context){.on_diagnostic = show}, &what.device));
    print_figure("gpu start-up", 1e3 * (seconds_on(CLOCK_MONOTONIC) - start), "ms");

    for (what.pose_count = 1; what.pose_count <= million.pose_count; what.pose_count *= 32) {
        char work[64];
        snprintf(work, sizeof work, "bounds, 1 M vertices by %zu", what.pose_count);
        compare_devices(work, what);
    }
    what.scene = &character;
    what.pose_count = character.pose_count;
    compare_devices("bounds, 200,000 vertices by 256", what);
    what.output = INTERLEAVED;
    compare_devices("buffers, 200,000 vertices by 256", what);
    what.method = MT_SKIN_DUAL_QUATERNION;
    compare_devices("buffers, dual quaternion", what);
    what.output = BOUNDS_ONLY;
    compare_devices("bounds, dual quaternion", what);

    mt_device_free(what.device);
    mt_pool_free(what.pool);
    free_scene(&character);
    free_scene(&million);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--gpu") == 0) {
        bench_gpu();
    } else if (argc == 1) {
        bench_character();
        bench_crowd();
    } else {
        fputs("usage: bench_skin [--gpu]\n", stderr);
        return 2;
    }
    return 0;
}
