/* Keeping stdout back under --strict, since a writer may warn after its first byte. */
#ifndef MT_CLI_RUN_HELD_STDOUT_H
#define MT_CLI_RUN_HELD_STDOUT_H

#include <stdbool.h>

/* Points stdout at a scratch file. Returns the real one's descriptor, or -1 with errno set. */
int hold_stdout(void);

/* Puts the real one back, and sends it what was held if `deliver`. False sets errno. */
bool release_stdout(int real, bool deliver);

#endif
