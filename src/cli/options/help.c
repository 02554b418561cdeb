/* --help. */
#include "cli/commands.h"
#include "cli/options/options.h"

#include <stdio.h>

enum { SYNOPSIS_WIDTH = 22 };

void print_overview(void) {
    puts("meshtool: " TOOL_SUMMARY "\n\nUsage: meshtool COMMAND [options]\n\nCommands:");
    for (const command *const *each = all_commands; *each; each++) {
        printf("  %-13s%s\n", (*each)->name, (*each)->summary);
    }
    puts("\nReads OBJ, MTL, glTF, GLB, PMX, PMD, PLY, STL and meshbin, gzipped or not.\n"
         "Writes OBJ, MTL, glTF, GLB, PLY, STL, meshbin and bare buffers (.bin).\n\nExamples:");
    /* The commands from `formats` on handle no meshes, and need no example here. */
    for (const command *const *each = all_commands; *each && *each != &formats_command; each++) {
        printf("  meshtool %.*s\n", (int)strcspn((*each)->examples, "\n"), (*each)->examples);
    }
    puts("\n`meshtool COMMAND --help` gives a command's options.\nExit codes: " EXIT_CODE_HELP ".");
}

static void print_option(const option_spec *spec) {
    char *synopsis = option_synopsis(spec);
    if (strlen(synopsis) < SYNOPSIS_WIDTH) {
        printf("  %-*s%s\n", SYNOPSIS_WIDTH, synopsis, spec->help);
    } else {
        printf("  %s\n  %*s%s\n", synopsis, SYNOPSIS_WIDTH, "", spec->help);
    }
    free(synopsis);
}

void print_command_help(const command *chosen) {
    printf("meshtool %s: %s\n\nUsage: meshtool %s %s%s[options]\n\nExamples:\n", chosen->name,
           chosen->summary, chosen->name, chosen->operands, *chosen->operands ? " " : "");
    for (const char *line = chosen->examples; *line; line = strchr(line, '\n') + 1) {
        printf("  meshtool %.*s\n", (int)strcspn(line, "\n"), line);
    }
    const char *title = "";
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (!((chosen->groups | GENERAL_OPTIONS) & spec->group)) {
            continue;
        }
        if (strcmp(title, group_title(spec->group)) != 0) {
            title = group_title(spec->group);
            printf("\n%s:\n", title);
        }
        print_option(spec);
    }
}
