/* Setting glibc's malloc up for the work at hand. Other C libraries are left as they are. */
#ifndef MT_CLI_SYSTEM_HEAP_H
#define MT_CLI_SYSTEM_HEAP_H

/* For many files in a row. */
void keep_freed_memory(void);

/* For converting this one file. Call it before any other thread allocates. */
void suit_heap_to_input(const char *path);

#endif
