/* One output on the disk: a temporary file, and the steps that put it in its target's place.
 * Functions that return an int give 0 or an errno value. */
#ifndef MT_BASE_IO_REPLACEMENT_H
#define MT_BASE_IO_REPLACEMENT_H

#include "base/status.h"

/* Set `target`, and zero the rest. The other paths are NULL until there is such a file. */
typedef struct mt_replacement {
    const char *target; /* canonical, so that a link is written through */
    char *temporary;
    char *reservation; /* tells other processes that the target's name is taken */
    char *backup;      /* holds the earlier file during a commit */
    bool placed;
} mt_replacement;

/* What all the replacements of a run share. Zeroed is empty. */
typedef struct mt_workspace {
    uint64_t serial; /* numbers the temporary files */
    char **made_folders;
} mt_workspace;

/* Creates the temporary file, and any missing folders. The caller closes `*descriptor`. */
int mt_replacement_open(mt_replacement *file, mt_workspace *workspace, int *descriptor);

/* Whether the target holds what the temporary file does. */
bool mt_replacement_is_same(const mt_replacement *file);

/* Asks for the target's name, once the temporary file is whole. Gives EEXIST if other bytes are
 * there, or another process has reserved it for other bytes. */
int mt_replacement_reserve(mt_replacement *file);

int mt_replacement_place(mt_replacement *file, bool may_need_undoing);

/* The same, and it can be undone. ext4 starts writing a file to the disk when it is renamed over
 * another, and this does not wait for that. Like any new file, it may not survive a power cut. */
int mt_replacement_place_quickly(mt_replacement *file);
void mt_replacement_undo(mt_replacement *file);

/* Removes every file but the target. */
void mt_replacement_remove(mt_replacement *file);
void mt_replacement_free(mt_replacement *file);

/* Removes the folders that were made, unless they hold anything. */
void mt_workspace_tidy(const mt_workspace *workspace);

#endif
