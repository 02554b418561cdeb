/* system.h on POSIX systems. */
#include "cli/memory.h"
#include "cli/system.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "en_US.UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

/* The next file to be opened would take a closed stream's number, and receive what is printed.
 * Each stand-in is open the wrong way round, so that using it still fails. */
static bool fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) {
            return false;
        }
    }
    return true;
}

bool set_up_process(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter) */
    (void)count, (void)arguments;
    /* As failed writes, these get a message and leave no temporary file. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A message is printed in pieces, which must not mix with those of a parallel build. */
    setvbuf(stderr, NULL, _IOLBF, 0);

    return fill_closed_streams();
}

void expand_wildcards(const char *argument, char ***paths) {
    arrput(*paths, copy_of(argument));
}

bool is_terminal(int descriptor) {
    return isatty(descriptor);
}

static locale_t utf8_locale;

static void load_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
}

size_t width_of_unicode(const char *text) {
    size_t width = 0;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8_locale);
    locale_t earlier = uselocale(utf8_locale);
    mbstate_t state = {0};
    for (wchar_t character; *text; text++) {
        if (mbrtowc(&character, text, 1, &state) == 1) {
            width += (size_t)abs(wcwidth(character));
        }
    }
    uselocale(earlier);
    return width;
}

int open_scratch_file(void) {
#ifdef __linux__
    return memfd_create("meshtool", MFD_CLOEXEC);
#else
    char path[] = "/tmp/meshtool-XXXXXX";
    const int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
    }
    return descriptor;
#endif
}
