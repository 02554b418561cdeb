/* Small models written as OBJ text, and the indexed meshes that they give. */
#include "support/sketch.h"

#include "support/conversions.h"

#include <stdio.h>

mt_model *sketch(const char *obj) {
    return load_text("sketch.obj", obj, NULL);
}

mt_model *sketch_sheet(unsigned size, const char *halfway) {
    FILE *out = tmpfile();
    for (unsigned y = 0; y <= size; y++) {
        for (unsigned x = 0; x <= size; x++) {
            fprintf(out, "v %u %u %u\nvt %u %u\n", x, y, (x * x + y * y) / 16 % 2, x, y);
        }
    }
    for (unsigned y = 0; y < size; y++) {
        fprintf(out, "%s\n", y == size / 2 ? halfway : "");
        for (unsigned x = 0; x < size; x++) {
            const unsigned a = y * (size + 1) + x + 1, d = a + size + 1;
            fprintf(out, "f %u/%u %u/%u %u/%u %u/%u\n", a, a, a + 1, a + 1, d + 1, d + 1, d, d);
        }
    }
    size_t length;
    char *text = take_written(out, &length);
    mt_model *model = sketch(text);
    free(text);
    return model;
}

mt_indexed_mesh *mesh_of(mt_model *model, uint32_t attributes) {
    mt_indexed_mesh *mesh;
    assert_ok(
        mt_indexed_mesh_build(model, &(mt_mesh_options){.attributes = attributes}, NULL, &mesh));
    mt_model_free(model);
    return mesh;
}
