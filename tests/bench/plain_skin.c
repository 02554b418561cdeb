/* The yardstick: a plain cglm loop, built for this very CPU with cglm's SIMD and fused arithmetic.
 */
#include "skin_scene.h"

#include <cglm/cglm.h>

static void skin_vertex(const skin_scene *scene, mat4 *palette, size_t v, float *out) {
    vec4 position, normal, moved;
    vec4 position_sum = GLM_VEC4_ZERO_INIT, normal_sum = GLM_VEC4_ZERO_INIT;
    glm_vec4(scene->positions + 3 * v, 1, position);
    glm_vec4(scene->normals + 3 * v, 0, normal);
    for (size_t i = 4 * v; i < 4 * v + 4; i++) {
        glm_mat4_mulv(palette[scene->joints[i]], position, moved);
        glm_vec4_muladds(moved, scene->weights[i], position_sum);
        glm_mat4_mulv(palette[scene->joints[i]], normal, moved);
        glm_vec4_muladds(moved, scene->weights[i], normal_sum);
    }
    glm_vec3_copy(position_sum, out);
    glm_vec3_normalize_to(normal_sum, out + 3);
}

void skin_plainly(const skin_scene *scene, float *out) {
    for (size_t pose = 0; pose < scene->pose_count; pose++) {
        mat4 *palette = (mat4 *)scene->palettes + pose * SCENE_JOINTS;
        for (size_t v = 0; v < scene->vertex_count; v++, out += 6) {
            skin_vertex(scene, palette, v, out);
        }
    }
}
