/* Finding the meshes in a folder. */
#ifndef MT_CLI_RUN_FOLDERS_H
#define MT_CLI_RUN_FOLDERS_H

/* An array of those at any depth, by their paths within the folder, sorted. A folder that cannot be
 * read ends the process. */
char **meshes_in(const char *folder);

/* A string to free(). */
char *path_in(const char *folder, const char *name);

#endif
