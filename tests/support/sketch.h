/* Small models written as OBJ text, and the indexed meshes that they give. */
#ifndef TESTS_SUPPORT_SKETCH_H
#define TESTS_SUPPORT_SKETCH_H

#include "mesh/model.h"
#include "support/testing.h"

/* The corners and outward faces of the cube from -1 to 1. */
#define CUBE_POSITIONS                                                                             \
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
#define CUBE_FACES "f 5 6 7 8\nf 4 3 2 1\nf 2 3 7 6\nf 1 5 8 4\nf 4 8 7 3\nf 1 2 6 5\n"

mt_model *sketch(const char *obj);

/* A wavy sheet of `size` by `size` quads over the unit squares, with texcoords equal to x and y.
 * The rows from `size / 2` on are introduced by the statement `halfway`. */
mt_model *sketch_sheet(unsigned size, const char *halfway);

/* Frees the model. */
mt_indexed_mesh *mesh_of(mt_model *model, uint32_t attributes);

#endif
