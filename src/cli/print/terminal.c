#include "cli/print/terminal.h"

#include "cli/exit_code.h"

#include <meshtool/text.h>

#include <sys/time.h>

enum { BAR_CELLS = 30, FIRST_DRAW_MS = 400, REDRAW_MS = 80 };

bool wants_color(int descriptor) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && is_terminal(descriptor);
}

void print_safely(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_list(format, arguments);
    va_end(arguments);
    print_styled(out, false, STYLE_PLAIN, text);
    free(text);
}

void print_styled(FILE *out, bool color, style look, const char *text) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "1", [STYLE_DIM] = "2", [STYLE_RED] = "1;31", [STYLE_YELLOW] = "1;33"};
    char *escaped = must(mt_text_escape(text, MT_ESCAPE_CONTROL));
    if (color && look != STYLE_PLAIN) {
        fprintf(out, "\033[%sm%s\033[0m", codes[look], escaped);
    } else {
        fputs(escaped, out);
    }
    free(escaped);
}

size_t display_width(const char *text) {
    size_t ascii = 0;
    while (text[ascii] > 0 && text[ascii] < 0x7F) {
        ascii++;
    }
    /* Loading a locale would double the time of a small run. */
    return ascii + (text[ascii] ? width_of_unicode(text + ascii) : 0);
}

char *with_commas(uint64_t number) {
    char text[32] = {0};
    char *first = &text[sizeof text - 1];
    for (int digits = 0; digits == 0 || number > 0; digits++, number /= 10) {
        if (digits > 0 && digits % 3 == 0) {
            *--first = ',';
        }
        *--first = (char)('0' + number % 10);
    }
    return copy_of(first);
}

static int64_t next_draw_ms;
static bool bar_is_shown;

void show_progress(double share) {
    struct timeval now;
    gettimeofday(&now, NULL);
    const int64_t now_ms = now.tv_sec * INT64_C(1000) + now.tv_usec / 1000;
    next_draw_ms = next_draw_ms ? next_draw_ms : now_ms + FIRST_DRAW_MS;
    if (now_ms < next_draw_ms) {
        return;
    }
    next_draw_ms = now_ms + REDRAW_MS;
    if (is_terminal(STANDARD_ERROR)) {
        char bar[BAR_CELLS + 1] = {0};
        memset(bar, '#', (size_t)(share * BAR_CELLS));
        fprintf(stderr, "\r[%-*s] %3.0f%%", BAR_CELLS, bar, 100 * share);
        fflush(stderr);
        bar_is_shown = true;
    }
}

void hide_progress(void) {
    if (bar_is_shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
        bar_is_shown = false;
    }
}

void usage_error(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = formatted_list(format, arguments);
    va_end(arguments);
    fputs("meshtool: ", stderr);
    print_styled(stderr, wants_color(STANDARD_ERROR), STYLE_RED, "error:");
    print_safely(stderr, " %s [usage]", message);
    fprintf(stderr, "\nSee `meshtool %s%s--help`.\n", command ? command : "", command ? " " : "");
    _Exit(EXIT_USAGE);
}
