/* How commands and options are described, to the parser, --help and the man page alike. */
#ifndef LARDER_PACKER_CLI_OPTIONS_H
#define LARDER_PACKER_CLI_OPTIONS_H

#include "../support/message.h"

/* Options come in groups, and a command takes whole groups. */
typedef enum cli_group {
    CLI_OUTPUT = 1 << 0,      /* -o, which is then required */
    CLI_RULES = 1 << 1,       /* --search-path --resolution --aliases --ignore-case */
    CLI_MOUNT = 1 << 2,       /* --mount */
    CLI_ROOT = 1 << 3,        /* --root */
    CLI_EXCLUDE = 1 << 4,     /* --exclude */
    CLI_PACKING = 1 << 5,     /* what only `pack` takes */
    CLI_JOBS = 1 << 6,        /* --jobs */
    CLI_CHECKING = 1 << 7,    /* --code --trace --variants --allow --baseline --unused */
    CLI_SIGN = 1 << 8,        /* --sign */
    CLI_TRUST = 1 << 9,       /* --trust */
    CLI_KEY = 1 << 10,        /* --key */
    CLI_JSON = 1 << 11,       /* --json */
    CLI_STRICT = 1 << 12,     /* --strict */
    CLI_QUIET = 1 << 13,      /* --quiet */
    CLI_EVERYONE = 1 << 14,   /* --help --list-inputs; no row needs to name it */
    CLI_LISTING = 1 << 15,    /* --recursive --long */
    CLI_NAMES = 1 << 16,      /* no option: the operands after the first are names, not paths */
    CLI_DELTA = 1 << 17,      /* --delta --old-root */
    CLI_LOOSE_TO = 1 << 18,   /* --loose-to, which CLI_PACKING has too */
    CLI_FINDINGS = 1 << 19,   /* --format --merge-copies */
    CLI_PUBLISHING = 1 << 20, /* --to --keep --expires --number */
    CLI_CHANNEL = 1 << 21,    /* --channel */
    CLI_UPDATING = 1 << 22,   /* --from --state --certificates --check --go-back */
    CLI_MAY_OUTPUT = 1 << 23, /* -o, which may be left out */
    CLI_OVERWRITE = 1 << 30,  /* --overwrite */

    /* All that cli_input_open reads. */
    CLI_INPUT = CLI_RULES | CLI_MOUNT | CLI_ROOT | CLI_TRUST | CLI_KEY
} cli_group;

typedef enum cli_value {
    CLI_FLAG,   /* bool */
    CLI_NUMBER, /* int */
    CLI_SIZE,   /* uint64_t, in bytes */
    CLI_TEXT,   /* const char * */
    CLI_PATH,   /* likewise; an input, which in an @FILE is relative to that file */
    CLI_TARGET, /* likewise, but the command writes there */
    CLI_TEXTS,  /* larder_strings */
    CLI_PATHS,
    CLI_GLOBS /* larder_strings, in NFC as paths are */
} cli_value;

typedef struct cli_option {
    const char *name; /* without its dashes */
    const char *placeholder;
    const char *help;
    size_t field; /* its offset in cli_arguments */
    cli_value value;
    unsigned groups; /* a command takes it with any one of these */
    int most;        /* of a number; the least is 1 */
    char letter;
} cli_option;

struct cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *synopsis; /* what follows the name */
    const char *summary;
    cli_exit (*run)(const struct cli_arguments *arguments);
    size_t least_operands;
    size_t most_operands;
    unsigned groups;
} cli_command;

extern const cli_option cli_options[]; /* ends with a row whose name is NULL */

static inline bool cli_takes(const cli_command *command, const cli_option *option)
{
    return ((command->groups | CLI_EVERYONE) & option->groups) != 0;
}

#endif
