/* What the tool needs from the operating system beyond base/os.h: what belongs to the whole
 * process, and so is no library's business. system/ has it for POSIX and for Windows. */
#ifndef MT_CLI_SYSTEM_H
#define MT_CLI_SYSTEM_H

#include "base/os.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

/* Makes the arguments UTF-8, and the standard streams fit for any bytes. */
bool set_up_process(int *count, char ***arguments);

/* Appends to an array of strings what `argument` stands for: the files that its wildcards match, if
 * the shell leaves that to programs and there are any, and otherwise a copy of itself. */
void expand_wildcards(const char *argument, char ***paths);

bool is_terminal(int descriptor);

/* Terminal cells that valid UTF-8 takes. */
size_t width_of_unicode(const char *text);

/* Opens a nameless file to write and read, which goes when it is closed. -1 sets errno. */
int open_scratch_file(void);

/* Has a thread call `clean_up` before Ctrl-C or a signal ends the process. Call this before any
 * other thread starts. */
void on_interruption(void (*clean_up)(void));

#endif
