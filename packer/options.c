/* Every command and every option. */
#include "options.h"

#include "commands/commands.h"

#define ANY SIZE_MAX

/* clang-format off */
const cli_command cli_commands[] = {
    {"pack", "SOURCE -o PACK", "Make a pack from a directory or an archive",
     command_pack, 1, 1, CLI_OUTPUT | CLI_RULES | CLI_EXCLUDE | CLI_PACKING | CLI_JOBS | CLI_SIGN |
                         CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET},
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
     command_unpack, 1, 1, CLI_OUTPUT | CLI_TRUST | CLI_KEY | CLI_JSON | CLI_STRICT | CLI_QUIET},
    {"check", "INPUT", "Find duplicate keys, wasted copies and broken references",
     command_check, 1, 1, CLI_INPUT | CLI_EXCLUDE | CLI_CHECKING | CLI_JOBS | CLI_JSON | CLI_STRICT},
    {"report", "INPUT -o FILE.html", "Write the check and a map of sizes as one HTML page",
     command_report, 1, 1, CLI_OUTPUT | CLI_INPUT | CLI_EXCLUDE | CLI_CHECKING | CLI_JOBS | CLI_JSON |
                           CLI_STRICT | CLI_QUIET},
    {"diff", "OLD NEW", "List the files and rules that differ between two packs",
     command_diff, 2, 2, CLI_TRUST | CLI_KEY | CLI_JSON},
    {"patch", "OLD NEW -o PATCH", "Make the update that turns one pack into another",
     command_patch, 2, 2, CLI_OUTPUT | CLI_ROOT | CLI_SIGN | CLI_TRUST | CLI_KEY | CLI_JSON |
                          CLI_STRICT | CLI_QUIET},
    {"keygen", "-o NAME", "Write new keys: NAME.secret, NAME.public and NAME.key",
     command_keygen, 0, 0, CLI_OUTPUT | CLI_QUIET},
    {0},
};

#define FIELD(name) offsetof(cli_arguments, name)

const cli_option cli_options[] = {
    {"output", "PATH", "Where to write the result",
     FIELD(output), CLI_PATH, CLI_OUTPUT, 0, 'o'},

    {"search-path", "DIR", "Look for names under DIR; repeat it, in order",
     FIELD(search_paths), CLI_TEXTS, CLI_RULES, 0, 0},
    {"resolution", "DIR", "Prefer variants in subdirectories called DIR; repeat it, in order",
     FIELD(resolutions), CLI_TEXTS, CLI_RULES, 0, 0},
    {"aliases", "FILE.plist", "Take aliases from a cocos2d-x lookup dictionary",
     FIELD(aliases), CLI_PATH, CLI_RULES, 0, 0},
    {"ignore-case", NULL, "When a name misses, try again with ASCII case ignored",
     FIELD(ignore_case), CLI_FLAG, CLI_RULES, 0, 0},
    {"mount", "PACK_OR_DIR", "Add a layer in front, or a patch; the last is front-most",
     FIELD(mounts), CLI_PATHS, CLI_MOUNT, 0, 0},
    {"root", "DIR", "The game's root: its live fallback, and where loose files are",
     FIELD(root), CLI_PATH, CLI_ROOT, 0, 0},
    {"recursive", NULL, "List at every depth",
     FIELD(recursive), CLI_FLAG, CLI_LISTING, 0, 'r'},

    {"exclude", "GLOB", "Leave matching files out; repeatable",
     FIELD(excludes), CLI_GLOBS, CLI_EXCLUDE, 0, 0},
    {"store", "GLOB", "Keep matching files raw and 16-byte aligned; repeatable",
     FIELD(stores), CLI_GLOBS, CLI_PACKING, 0, 0},
    {"loose", "GLOB", "Index matching files without storing them; repeatable",
     FIELD(looses), CLI_GLOBS, CLI_PACKING, 0, 0},
    {"loose-to", "DIR", "Copy the loose files into DIR",
     FIELD(loose_to), CLI_PATH, CLI_PACKING, 0, 0},
    {"preset", "cocos2d-x", "Leave loose what that engine opens by path, such as audio",
     FIELD(preset), CLI_TEXT, CLI_PACKING, 0, 0},
    {"level", "N", "1 to 3 load fastest; 4 to 22 are smaller (default: " CLI_DEFAULT_LEVEL_TEXT ")",
     FIELD(level), CLI_NUMBER, CLI_PACKING, 22, 0},
    {"jobs", "N", "How many threads to use (default: one a core, up to 32)",
     FIELD(jobs), CLI_NUMBER, CLI_JOBS, 1024, 'j'},

    {"code", "DIR", "Take names from the string literals of source code; repeatable",
     FIELD(code), CLI_PATHS, CLI_CHECKING, 0, 0},
    {"trace", "FILE", "Take names from a trace of the running game; repeatable",
     FIELD(traces), CLI_PATHS, CLI_CHECKING, 0, 0},
    {"variants", "A,B", "Search paths of which the game picks one by screen size",
     FIELD(variants), CLI_TEXTS, CLI_CHECKING, 0, 0},
    {"allow", "CODE[:GLOB]", "Silence one kind of finding, or only in matching files; repeatable",
     FIELD(allows), CLI_GLOBS, CLI_CHECKING, 0, 0},
    {"baseline", "FILE", "Report only what is not in this earlier --json output",
     FIELD(baseline), CLI_PATH, CLI_CHECKING, 0, 0},
    {"unused", NULL, "Also list files that nothing names",
     FIELD(unused), CLI_FLAG, CLI_CHECKING, 0, 0},

    {"sign", "NAME.secret", "Sign with this key",
     FIELD(sign), CLI_PATH, CLI_SIGN, 0, 0},
    {"trust", "NAME.public", "Refuse packs that this key did not sign; repeatable",
     FIELD(trusts), CLI_PATHS, CLI_TRUST, 0, 0},
    {"key", "NAME.key", "Encrypt or decrypt with this key",
     FIELD(key), CLI_PATH, CLI_KEY, 0, 0},

    {"json", NULL, "Print the result as JSON",
     FIELD(json), CLI_FLAG, CLI_JSON, 0, 0},
    {"strict", NULL, "Exit with 1 if there is a warning",
     FIELD(strict), CLI_FLAG, CLI_STRICT, 0, 0},
    {"quiet", NULL, "Print no summary",
     FIELD(quiet), CLI_FLAG, CLI_QUIET, 0, 'q'},
    {"help", NULL, "Show the command's options",
     FIELD(help), CLI_FLAG, CLI_EVERYONE, 0, 'h'},
    {0},
};
/* clang-format on */
