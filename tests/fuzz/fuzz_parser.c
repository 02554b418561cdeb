/* A libFuzzer target for the parser that PARSER names. Without it, lists parsers and seeds. */
#include "faults/parsers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const parser *chosen;
static char path[512];

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *name = getenv("PARSER");
    for (chosen = parsers; chosen->name; chosen++) {
        if (name && strcmp(name, chosen->name) == 0) {
            snprintf(path, sizeof path, "%s/%s", DATA_FOLDER, chosen->seeds[0]);
            return 0;
        }
        for (const char *const *seed = chosen->seeds; !name && *seed; seed++) {
            printf("%s %s/%s\n", chosen->name, DATA_FOLDER, *seed);
        }
    }
    exit(name != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t errors;
    const mt_context context = counting_errors(&errors);
    const mt_input input = {.path = path, .data = size ? data : (const void *)"", .size = size};
    mt_model *model;
    const mt_status status = chosen->read(chosen, &input, &context, &model);
    require_explained(status, errors);
    if (status == MT_OK) {
        use_model(model);
    }
    mt_model_free(model);
    return 0;
}
