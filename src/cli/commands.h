/* The commands, one in each file of commands/. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options/settings.h"

extern const command info_command, list_command, convert_command, skin_command, rig_command,
    check_command, diff_command, render_command, generate_command, formats_command, manual_command,
    completions_command;

#define TOOL_SUMMARY "convert, inspect, rig and skin 3D models"
#define PLACEHOLDER_HELP                                                                           \
    "An output's name may hold {stem}, {folder}, {animation}, {pose} and {submesh}."
#define EXIT_CODE_HELP                                                                             \
    "0 done; 1 check failed or diff differs; 2 usage; 3 invalid input,\n"                          \
    "or any warning with --strict; 4 I/O or memory"

void print_overview(const command *const *commands);
void print_command_help(const command *chosen);

#endif
