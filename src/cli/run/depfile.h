/* Telling Make and Ninja which files an output came from. */
#ifndef MT_CLI_RUN_DEPFILE_H
#define MT_CLI_RUN_DEPFILE_H

#include <meshtool/transaction.h>

/* Zeroed is empty. */
typedef struct dependencies {
    char **inputs;
    struct depfile_target *targets;
} dependencies;

void add_dependency(dependencies *list, const char *path);

/* Takes over both strings: an output, and the depfile that lists it. */
void add_target(dependencies *list, char *path, char *depfile);

mt_status write_depfiles(dependencies *list, mt_transaction *transaction,
                         const mt_context *context);
void free_dependencies(dependencies *list);

#endif
