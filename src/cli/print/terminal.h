/* Printing for people. */
#ifndef MT_CLI_PRINT_TERMINAL_H
#define MT_CLI_PRINT_TERMINAL_H

#include "cli/memory.h"
#include "cli/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_YELLOW } style;

/* On a terminal, unless NO_COLOR is set. */
bool wants_color(int descriptor);

/* Prints text that may come from a file, with control characters escaped. */
void print_safely(FILE *out, const char *format, ...) MT_PRINTF(2, 3);
void print_styled(FILE *out, bool color, style look, const char *text);

/* Terminal cells that valid UTF-8 takes: two for most Japanese characters. */
size_t display_width(const char *text);

/* "1,368", to free(). */
char *with_commas(uint64_t number);

/* Draws a bar on stderr, if that is a terminal and the work has been going for a while. `share`
 * runs from 0 to 1. Hide the bar before printing anything else. */
void show_progress(double share);
void hide_progress(void);

/* For mistakes on the command line, found before any output is begun. `command` may be NULL. */
_Noreturn void usage_error(const char *command, const char *format, ...) MT_PRINTF(2, 3);

#endif
