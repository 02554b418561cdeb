/* A sampler as OpenGL's four numbers, which glTF and the "sampler" statements both use. */
#ifndef MT_MATERIAL_SAMPLER_H
#define MT_MATERIAL_SAMPLER_H

#include <meshtool/material.h>

enum { MT_GL_WRAP_S, MT_GL_WRAP_T, MT_GL_MAG_FILTER, MT_GL_MIN_FILTER, MT_GL_SAMPLER_SIZE };

static inline const char *mt_gl_sampler_member(size_t index) {
    static const char *const members[] = {"wrapS", "wrapT", "magFilter", "minFilter"};
    return members[index];
}

/* A filter that is not set is 0. Any number that OpenGL does not have stands for the default. */
void mt_sampler_to_gl(mt_sampler sampler, double numbers[MT_GL_SAMPLER_SIZE]);
mt_sampler mt_sampler_from_gl(const double numbers[MT_GL_SAMPLER_SIZE]);

#endif
