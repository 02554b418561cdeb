/* Choosing the command. */
#include "cli/commands.h"
#include "cli/options/effects.h"
#include "cli/options/options.h"
#include "cli/options/values.h"
#include "cli/print/terminal.h"
#include "cli/system.h"

#include <errno.h>

static const command *const all_commands[] = {&info_command,
                                              &list_command,
                                              &convert_command,
                                              &skin_command,
                                              &rig_command,
                                              &check_command,
                                              &diff_command,
                                              &render_command,
                                              &generate_command,
                                              &formats_command,
                                              &manual_command,
                                              &completions_command,
                                              NULL};

static const command *find_command(const char *name) {
    mt_suggestion nearest = {.wanted = name};
    for (const command *const *each = all_commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
        mt_suggestion_offer(&nearest, (*each)->name);
    }
    if (name[0] == '-') {
        usage_error(NULL, "the command comes first, before '%s'", name);
    }
    usage_error(NULL, "unknown command '%s'%s", name, spelling_hint(&nearest, ""));
}

static exit_code run_command(int count, char **arguments) {
    settings given;
    parse_command_line(find_command(arguments[0]), count, arguments, &given);
    given.all_commands = all_commands;
    exit_code code = EXIT_DONE;
    if (given.help) {
        print_command_help(given.command);
    } else if (given.version) {
        puts("meshtool " MT_VERSION);
    } else {
        if (given.command->settle) {
            given.command->settle(&given);
        }
        report_idle_options(&given);
        code = given.command->run(&given);
    }
    free_settings(&given);
    return code;
}

static exit_code run(int count, char **arguments) {
    if (count == 0) {
        usage_error(NULL, "give a command, such as `meshtool info model.obj`");
    }
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0) {
        puts("meshtool " MT_VERSION);
    } else if (strcmp(first, "help") != 0 && strcmp(first, "--help") != 0 &&
               strcmp(first, "-h") != 0) {
        return run_command(count, arguments);
    } else if (count > 1) {
        print_command_help(find_command(arguments[1]));
    } else {
        print_overview(all_commands);
    }
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    if (!set_up_process(&argc, &argv)) {
        return EXIT_SYSTEM;
    }
    guard_json_memory();
    list_formats();

    const exit_code code = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno != (MT_ON_WINDOWS ? EINVAL : EPIPE)) { /* the reader has had enough */
            fputs("meshtool: error: cannot write to stdout [cannot-write]\n", stderr);
        }
        return EXIT_SYSTEM;
    }
    return (int)code;
}
