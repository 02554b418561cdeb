/* Rows of text: aligned for people, or separated by tabs for programs. */
#ifndef MT_CLI_PRINT_TABLE_H
#define MT_CLI_PRINT_TABLE_H

#include "cli/print/json.h"
#include "cli/print/terminal.h"

enum { MOST_COLUMNS = 6 };

typedef struct table {
    const char *titles[MOST_COLUMNS + 1]; /* end in NULL; a leading '>' aligns to the right */
    bool aligned;
    struct cell *cells;
} table;

/* Cells fill the rows in order. */
void add_cell(table *rows, style look, const char *format, ...) MT_PRINTF(3, 4);
void add_count(table *rows, uint64_t count);

/* "-" for NULL when aligned, and otherwise nothing. */
void add_name(table *rows, const char *name);

/* Prints at most `limit` rows, frees them all, and returns how many it left out. Only an aligned
 * table has its titles. */
size_t print_table(FILE *out, table *rows, size_t limit);

/* Prints an array of flat objects on stdout, as JSON or a row each, and frees it. */
void print_records(json_t *records, table rows, bool as_json);

#endif
