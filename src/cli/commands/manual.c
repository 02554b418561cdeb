/* meshtool manual */
#include "cli/commands.h"
#include "cli/options/options.h"

#include <stdio.h>

static void print_roff(const char *before, const char *text, size_t length, const char *after) {
    fputs(before, stdout);
    for (size_t i = 0; i < length && text[i]; i++) {
        if (text[i] == '-' || text[i] == '\'') {
            fputs(text[i] == '-' ? "\\-" : "\\(aq", stdout);
        } else {
            putchar(text[i]);
        }
    }
    fputs(after, stdout);
}

static void print_option(const option_spec *spec) {
    char *synopsis = option_synopsis(spec);
    print_roff(".TP\n.B ", synopsis, SIZE_MAX, "\n");
    print_roff("\\&", spec->help, SIZE_MAX, "\n");
    free(synopsis);
}

static bool is_shared(const option_spec *spec) {
    return strcmp(group_title(spec->group), OWN_OPTIONS_TITLE) != 0;
}

static void print_command(const command *each) {
    print_roff(".SS ", each->name, SIZE_MAX, "\n");
    printf(".B meshtool %s\n", each->name);
    print_roff("\\&", each->operands, SIZE_MAX, "\n.br\n");
    print_roff("", each->summary, SIZE_MAX, "\n");
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (!is_shared(spec) && command_takes(each, spec)) {
            print_option(spec);
        }
    }
    puts(".PP\n.RS\n.EX");
    for (const char *line = each->examples; *line; line = strchr(line, '\n') + 1) {
        print_roff("meshtool ", line, strcspn(line, "\n"), "\n");
    }
    puts(".EE\n.RE");
}

static exit_code run_manual(settings *given) {
    puts(".TH MESHTOOL 1 \"\" \"meshtool " MT_VERSION
         "\"\n.ad l\n.SH NAME\nmeshtool \\- " TOOL_SUMMARY
         "\n.SH SYNOPSIS\n.B meshtool\n.I command\n.RI [ options ]\n.SH COMMANDS");
    for (const command *const *each = given->all_commands; *each; each++) {
        print_command(*each);
    }
    puts(".SH OPTIONS\n" PLACEHOLDER_HELP);
    const char *title = "";
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (is_shared(spec) && strcmp(title, group_title(spec->group)) != 0) {
            title = group_title(spec->group);
            printf(".SS %s\n", title);
        }
        if (is_shared(spec)) {
            print_option(spec);
        }
    }
    puts(".SH ENVIRONMENT\n.TP\n.B MESHTOOL_KERNEL\nscalar, avx2, avx512 or neon: forces a code "
         "path. All give the same bytes.\n.TP\n.B NO_COLOR\nTurns colour off.\n.SH EXIT "
         "STATUS\n" EXIT_CODE_HELP
         ".\nWith several inputs, all are tried and the highest code is returned.");
    return EXIT_DONE;
}

const command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "print the man page",
    .examples = "manual | man -l -\n",
    .run = run_manual,
};
