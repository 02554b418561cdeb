/* Every reader behind one signature, and every use of a model, for fault tests and fuzzing. */
#ifndef TESTS_FAULTS_PARSERS_H
#define TESTS_FAULTS_PARSERS_H

#include <meshtool/meshtool.h>

#define DATA_FOLDER SOURCE_ROOT "/tests/data"

typedef struct parser parser;

struct parser {
    const char *name;
    const char *seeds[5]; /* ending in NULL */
    /* The caller frees `*model` whatever happens. It may be NULL after a success too. */
    mt_status (*read)(const parser *self, const mt_input *input, const mt_context *context,
                      mt_model **model);
    mt_format format;
    const char *base; /* the model that a rig, pose or motion is for */
};

/* Both end with a NULL name. */
extern const parser parsers[];

typedef struct operation {
    const char *name;
    const char *extension; /* of what it writes to `path`; NULL if it only edits or reads */
    mt_status (*run)(mt_model *model, const char *path, const mt_context *context);
} operation;

extern const operation operations[];

/* Runs every operation, with outputs thrown away. Aborts if one fails without saying why. */
void use_model(mt_model *model);

/* A context that counts errors into `*errors`. */
mt_context counting_errors(size_t *errors);
void require_explained(mt_status status, size_t errors);

#endif
