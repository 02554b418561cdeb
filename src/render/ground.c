#include "render/ground.h"

#include "mesh/bounds.h"

enum { CELLS_PER_MODEL = 4, MOST_CELLS = 32 };

static const vec3s line_color = {{0.11F, 0.13F, 0.175F}};

static double size_of(const mt_bounds *box, size_t axis) {
    return box->max[axis] - box->min[axis];
}

/* A model stands on the ground at rest, so feet that sink or float can be seen to. A motion that
 * never comes near that level, as in captures whose rest pose is at the origin, has its own. */
mt_ground mt_ground_under(const mt_bounds *rest, const mt_bounds *motion) {
    const double size = mt_bounds_longest_side(*rest);
    const double travel = fmax(size_of(motion, 0), size_of(motion, 2));
    const double spacing = fmax(size / CELLS_PER_MODEL, travel / MOST_CELLS);
    if (!(spacing > 0 && travel >= 0)) {
        return (mt_ground){0};
    }
    const bool stays_near = fabs(motion->min[1] - rest->min[1]) <= size_of(rest, 1) / 4;
    mt_ground ground = {.spacing = spacing};
    double starts[2];
    for (size_t i = 0; i < 2; i++) {
        const double cells = ceil(size_of(motion, 2 * i) / spacing) + 2;
        ground.cells[i] = (uint32_t)cells;
        starts[i] = (motion->min[2 * i] + motion->max[2 * i] - cells * spacing) / 2;
    }
    ground.corner = (mt_dvec3){starts[0], (stays_near ? rest : motion)->min[1], starts[1]};
    return ground;
}

static void place_of(const mt_ground *ground, double x, double z, float place[3]) {
    const mt_dvec3 offset = mt_dvec3_scale((mt_dvec3){x, 0, z}, ground->spacing);
    mt_dvec3_to_floats(mt_dvec3_add(ground->corner, offset), place);
}

void mt_ground_show(const mt_ground *ground, mt_camera *camera) {
    float middle[3];
    place_of(ground, ground->cells[0] / 2.0, ground->cells[1] / 2.0, middle);
    mt_camera_include(camera, middle, ground->cells[0] > 0 ? 1 : 0);
}

void mt_ground_draw(const mt_ground *ground, const mt_camera *camera, const mt_srgb *srgb,
                    const mt_canvas *canvas) {
    const mt_pen pen = {line_color, glm_max((float)canvas->size / 1024, 0.5F), srgb};
    for (size_t axis = 0; axis < 2 && ground->cells[0] > 0; axis++) {
        for (uint32_t i = 0; i <= ground->cells[axis]; i++) {
            float ends[6];
            vec3s points[2];
            place_of(ground, axis ? 0 : i, axis ? i : 0, ends);
            place_of(ground, axis ? ground->cells[0] : i, axis ? i : ground->cells[1], ends + 3);
            mt_camera_project(camera, canvas->size, ends, 2, points);
            mt_stroke(canvas, &pen, points[0], points[1]);
        }
    }
}
