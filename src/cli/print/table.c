#include "cli/print/table.h"

#include "cli/system.h"

#include <meshtool/text.h>

#include <float.h>
#include <inttypes.h>

/* A longer cell pushes its own row along, and not its whole column. */
enum { WIDEST_COLUMN = 60 };

typedef struct cell {
    char *text;
    style look;
} cell;

void add_cell(table *rows, style look, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *raw = formatted_list(format, arguments);
    va_end(arguments);
    const cell added = {must(mt_text_escape(raw, MT_ESCAPE_CONTROL)), look};
    arrput(rows->cells, added);
    free(raw);
}

void add_count(table *rows, uint64_t count) {
    char *text = rows->aligned ? with_commas(count) : formatted("%" PRIu64, count);
    add_cell(rows, STYLE_PLAIN, "%s", text);
    free(text);
}

void add_name(table *rows, const char *name) {
    add_cell(rows, name ? STYLE_PLAIN : STYLE_DIM, "%s", name ? name : rows->aligned ? "-" : "");
}

static void print_aligned_row(FILE *out, const table *rows, const cell *row, const size_t *widths) {
    const bool color = wants_color(STANDARD_OUTPUT);
    size_t owed = 0; /* blanks wait for more text, so that no line ends in them */
    for (size_t column = 0; rows->titles[column]; column++) {
        const size_t width = display_width(row[column].text);
        const size_t slack = widths[column] > width ? widths[column] - width : 0;
        const bool to_right = rows->titles[column][0] == '>';
        owed += to_right ? slack : 0;
        if (width > 0) {
            fprintf(out, "%*s", (int)owed, "");
            print_styled(out, color, row[column].look, row[column].text);
            owed = 0;
        }
        owed += (to_right ? 0 : slack) + 2;
    }
    fputc('\n', out);
}

static void print_aligned(FILE *out, const table *rows, size_t columns, size_t shown) {
    cell titles[MOST_COLUMNS] = {0};
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t column = 0; column < columns; column++) {
        const char *title = rows->titles[column];
        titles[column] = (cell){(char *)title + (title[0] == '>'), STYLE_BOLD};
        widths[column] = strlen(titles[column].text);
    }
    for (size_t i = 0; i < shown * columns; i++) {
        const size_t width = display_width(rows->cells[i].text);
        if (width > widths[i % columns] && width <= WIDEST_COLUMN) {
            widths[i % columns] = width;
        }
    }
    print_aligned_row(out, rows, titles, widths);
    for (size_t row = 0; row < shown; row++) {
        print_aligned_row(out, rows, &rows->cells[row * columns], widths);
    }
}

size_t print_table(FILE *out, table *rows, size_t limit) {
    size_t columns = 1;
    while (rows->titles[columns]) {
        columns++;
    }
    const size_t count = arrlenu(rows->cells) / columns;
    const size_t shown = count < limit ? count : limit;
    if (rows->aligned) {
        print_aligned(out, rows, columns, shown);
    }
    for (size_t i = 0; i < arrlenu(rows->cells); i++) {
        if (!rows->aligned && i < shown * columns) {
            fprintf(out, "%s%c", rows->cells[i].text, (i + 1) % columns ? '\t' : '\n');
        }
        free(rows->cells[i].text);
    }
    arrfree(rows->cells);
    return count - shown;
}

void print_records(json_t *records, table rows, bool as_json) {
    if (as_json) {
        print_json(stdout, records, DBL_DIG);
        return;
    }
    rows.aligned = is_terminal(STANDARD_OUTPUT);
    for (size_t i = 0; i < json_array_size(records); i++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_array_get(records, i), key, value) {
            if (json_is_integer(value)) {
                add_count(&rows, (uint64_t)json_integer_value(value));
            } else {
                add_name(&rows, json_string_value(value));
            }
        }
    }
    print_table(stdout, &rows, SIZE_MAX);
    json_decref(records);
}
