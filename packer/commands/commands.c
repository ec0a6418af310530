/* Every command. */
#include "commands.h"

#define ANY SIZE_MAX

/* clang-format off */
const cli_command cli_commands[] = {
    {"pack", "SOURCE... -o PACK", "Make a pack from directories or archives, later over earlier",
     command_pack, 1, ANY, CLI_OUTPUT | CLI_RULES | CLI_EXCLUDE | CLI_PACKING | CLI_JOBS |
                           CLI_SIGN | CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET | CLI_OVERWRITE},
    {"resolve", "INPUT NAME...", "Print each name's path, or an empty line; - reads names from stdin",
     command_resolve, 2, ANY, CLI_INPUT | CLI_NAMES | CLI_JSON},
    {"cat", "INPUT NAME", "Write a file's contents to stdout",
     command_cat, 2, 2, CLI_INPUT | CLI_NAMES},
    {"explain", "INPUT NAME", "Show every candidate for a name, the winner, and what it hides",
     command_explain, 2, 2, CLI_INPUT | CLI_NAMES | CLI_JSON},
    {"ls", "INPUT [DIR]", "List a directory, merged over layers and search paths",
     command_ls, 1, 2, CLI_INPUT | CLI_NAMES | CLI_LISTING | CLI_JSON},
    {"verify", "PACK", "Check a pack or a patch for damage",
     command_verify, 1, 1, CLI_TRUST | CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET},
    {"unpack", "PACK -o DIR", "Write a pack's stored files into a directory",
     command_unpack, 1, 1, CLI_OUTPUT | CLI_TRUST | CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET |
                           CLI_OVERWRITE},
    {"check", "INPUT...", "Find duplicate keys, wasted copies and broken references",
     command_check, 1, ANY, CLI_INPUT | CLI_EXCLUDE | CLI_CHECKING | CLI_FINDINGS | CLI_JOBS |
                            CLI_JSON | CLI_STRICT | CLI_OVERWRITE},
    {"report", "INPUT... -o FILE.html", "Write the check and a map of sizes as one HTML page",
     command_report, 1, ANY, CLI_OUTPUT | CLI_INPUT | CLI_EXCLUDE | CLI_CHECKING | CLI_JOBS |
                             CLI_JSON | CLI_STRICT | CLI_QUIET | CLI_OVERWRITE},
    {"diff", "OLD NEW", "List the files and rules that differ between two packs",
     command_diff, 2, 2, CLI_TRUST | CLI_KEY | CLI_JSON},
    {"patch", "OLD NEW -o PATCH", "Make the update that turns one pack into another",
     command_patch, 2, 2, CLI_OUTPUT | CLI_ROOT | CLI_DELTA | CLI_SIGN | CLI_TRUST | CLI_KEY |
                          CLI_JSON | CLI_STRICT | CLI_QUIET | CLI_OVERWRITE},
    {"apply", "BASE PATCH... -o NEW", "Make the pack that a base and its patches give",
     command_apply, 2, ANY, CLI_OUTPUT | CLI_ROOT | CLI_LOOSE_TO | CLI_SIGN | CLI_TRUST | CLI_KEY |
                            CLI_JSON | CLI_STRICT | CLI_QUIET | CLI_OVERWRITE},
    {"publish", "PACK --to DIR", "Add a release to a folder of static files",
     command_publish, 1, 1, CLI_PUBLISHING | CLI_CHANNEL | CLI_ROOT | CLI_SIGN | CLI_TRUST |
                            CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET},
    {"update", "BASE --from URL_OR_DIR --state DIR", "Fetch the newest release, as a game does",
     command_update, 1, 1, CLI_MAY_OUTPUT | CLI_UPDATING | CLI_CHANNEL | CLI_ROOT | CLI_LOOSE_TO |
                           CLI_TRUST | CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET | CLI_OVERWRITE},
    {"keygen", "-o NAME", "Write new keys: NAME.secret, NAME.public and NAME.key",
     command_keygen, 0, 0, CLI_OUTPUT | CLI_QUIET},
    {0},
};
/* clang-format on */
