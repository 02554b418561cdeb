#include "material/sampler.h"

enum { CHOICES = 3 };

static const int wraps[CHOICES] = {
    [MT_WRAP_REPEAT] = 10497, [MT_WRAP_CLAMP] = 33071, [MT_WRAP_MIRROR] = 33648};

/* By the filter between mipmap levels, and then the filter within one. */
static const int filters[CHOICES][CHOICES] = {[MT_FILTER_UNSET] = {0, 9728, 9729},
                                              [MT_FILTER_NEAREST] = {0, 9984, 9985},
                                              [MT_FILTER_LINEAR] = {0, 9986, 9987}};

void mt_sampler_to_gl(mt_sampler sampler, double numbers[MT_GL_SAMPLER_SIZE]) {
    numbers[MT_GL_WRAP_S] = wraps[sampler.wrap[0]];
    numbers[MT_GL_WRAP_T] = wraps[sampler.wrap[1]];
    numbers[MT_GL_MAG_FILTER] = filters[MT_FILTER_UNSET][sampler.mag_filter];
    numbers[MT_GL_MIN_FILTER] = filters[sampler.mip_filter][sampler.min_filter];
}

static unsigned find(const int choices[CHOICES], double number) {
    return number == choices[2] ? 2 : number == choices[1];
}

mt_sampler mt_sampler_from_gl(const double numbers[MT_GL_SAMPLER_SIZE]) {
    mt_sampler sampler = {
        .wrap = {find(wraps, numbers[MT_GL_WRAP_S]), find(wraps, numbers[MT_GL_WRAP_T])},
        .mag_filter = find(filters[MT_FILTER_UNSET], numbers[MT_GL_MAG_FILTER])};
    for (unsigned mip = 0; mip < CHOICES && !sampler.min_filter; mip++) {
        sampler.min_filter = find(filters[mip], numbers[MT_GL_MIN_FILTER]);
        sampler.mip_filter = sampler.min_filter ? mip : MT_FILTER_UNSET;
    }
    return sampler;
}
