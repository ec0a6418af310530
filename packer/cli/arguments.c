/* Parsing a command's words against the option table. Options are never abbreviated, so that a new
 * one cannot change what a script means. */
#include "arguments.h"

#include <string.h>

#include "../../common/error.h"
#include "../../common/names.h"
#include "../platform/tool.h"
#include "../support/files.h"
#include "../support/unicode.h"
#include "../support/url.h"
#include "option_file.h"

enum { MOST_DEFAULT_JOBS = 32, MOST_NESTED_FILES = 16 };

#define WRONG_USAGE(error, ...) LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, __VA_ARGS__)

typedef struct parser {
    cli_arguments *arguments;
    unsigned depth; /* of @FILEs */
} parser;

static const cli_option *find_option(const char *word)
{
    for (const cli_option *option = cli_options; option->name != NULL; option++) {
        if (word[0] == '-' && word[1] != '\0' &&
            (word[1] == '-' ? strcmp(word + 2, option->name) == 0
                            : word[1] == option->letter && word[2] == '\0')) {
            return option;
        }
    }
    return NULL;
}

static bool is_list(const cli_option *option)
{
    return option->value == CLI_TEXTS || option->value == CLI_PATHS || option->value == CLI_GLOBS;
}

static void *field_of(cli_arguments *arguments, const cli_option *option)
{
    return (char *)arguments + option->field;
}

/* Moves an allocated string into the arguments' care. */
static const char *keep(cli_arguments *arguments, char *text)
{
    const char *const kept = cli_arena_copy(&arguments->strings, text, strlen(text));
    free(text);
    return kept;
}

static void append(larder_strings *list, const char *text)
{
    const char **const items =
        cli_require(realloc((void *)list->items, (list->count + 1) * sizeof *items));
    items[list->count++] = text;
    list->items = items;
}

/* `file` is the @FILE that gave the path, or NULL. */
static char *locate(const char *typed, const char *file)
{
    if (cli_is_url(typed)) {
        return cli_copy(typed);
    }
    char *const directory = cli_parent(file != NULL ? file : "");
    char *const native = cli_native_path(typed);
    char *const path = cli_join(directory, native);
    free(native);
    free(directory);
    return path;
}

static larder_status set_number(int *field, const cli_option *option, const option_line *line,
                                larder_error *error)
{
    char *end = NULL;
    const long number = strtol(line->value, &end, 10);
    if (*end != '\0' || number < 1 || number > option->most) {
        return WRONG_USAGE(error, line->place, "%s takes a number from 1 to %d, not '%s'",
                           line->word, option->most, line->value);
    }
    *field = (int)number;
    return LARDER_OK;
}

/* Units mean what they do to GNU's tools: "M" and "MiB" go by 1,024, and "MB" by 1,000. Gives 0 for
 * anything else. */
static double bytes_in_unit(const char *unit)
{
    static const char prefixes[] = "kmgt";
    const char *const prefix = *unit != '\0' ? strchr(prefixes, larder_fold(*unit)) : NULL;
    const larder_name rest = larder_name_of(prefix != NULL ? unit + 1 : unit);
    const bool is_decimal = larder_name_equal_folded(rest, larder_name_of("b"));
    const bool is_binary = prefix != NULL && larder_name_equal_folded(rest, larder_name_of("ib"));
    double bytes = rest.length == 0 || is_decimal || is_binary ? 1 : 0;
    for (const char *step = prefixes; prefix != NULL && step <= prefix; step++) {
        bytes *= is_decimal ? 1000 : 1024;
    }
    return bytes;
}

static larder_status set_size(uint64_t *field, const option_line *line, larder_error *error)
{
    char *end = NULL;
    const double amount = strtod(line->value, &end);
    const double bytes = amount * bytes_in_unit(end + strspn(end, " "));
    if (end != line->value + strspn(line->value, "0123456789.") || !(bytes >= 1 && bytes < 1e18)) {
        return WRONG_USAGE(error, line->place,
                           "%s takes a size such as 4096, 150M (MiB), 150MB or 1.5G, not '%s'",
                           line->word, line->value);
    }
    *field = (uint64_t)(bytes + 0.5);
    return LARDER_OK;
}

static larder_status set_value(cli_arguments *arguments, const cli_option *option,
                               const option_line *line, larder_error *error)
{
    void *const field = field_of(arguments, option);
    const bool is_path =
        option->value == CLI_PATH || option->value == CLI_PATHS || option->value == CLI_TARGET;
    if (line->value == NULL || (is_path && line->value[0] == '\0')) {
        return WRONG_USAGE(error, line->place, "%s needs a value, as in '%s %s'", line->word,
                           line->word, option->placeholder);
    }
    if (option->value == CLI_NUMBER) {
        return set_number(field, option, line, error);
    }
    if (option->value == CLI_SIZE) {
        return set_size(field, line, error);
    }
    const char *const text = keep(arguments, is_path ? locate(line->value, line->file)
                                             : option->value == CLI_GLOBS ? cli_nfc(line->value)
                                                                          : cli_copy(line->value));
    if (is_list(option)) {
        append(field, text);
    } else {
        *(const char **)field = text;
    }
    return LARDER_OK;
}

static larder_status apply_option(cli_arguments *arguments, const option_line *line,
                                  larder_error *error)
{
    const cli_option *const option = find_option(line->word);
    if (option == NULL) {
        return WRONG_USAGE(error, line->place, "unknown option '%s'", line->word);
    }
    if (!cli_takes(arguments->command, option)) {
        /* One file serves every command, so each takes from it what it understands. */
        return line->file != NULL ? LARDER_OK
                                  : WRONG_USAGE(error, NULL, "%s does not take %s",
                                                arguments->command->name, line->word);
    }
    if (option->value != CLI_FLAG) {
        return set_value(arguments, option, line, error);
    }
    if (line->value != NULL) {
        return WRONG_USAGE(error, line->place, "%s takes no value", line->word);
    }
    *(bool *)field_of(arguments, option) = true;
    return LARDER_OK;
}

static larder_status apply_line(void *user, const option_line *line, larder_error *error)
{
    const parser *const outer = user;
    if (strcmp(line->word, "@") != 0) {
        return apply_option(outer->arguments, line, error);
    }
    if (line->value == NULL || line->value[0] == '\0') {
        return WRONG_USAGE(error, line->place, "@ needs the name of a file of options");
    }
    if (outer->depth == MOST_NESTED_FILES) {
        return WRONG_USAGE(error, line->place, "files of options include each other");
    }
    parser inner = {outer->arguments, outer->depth + 1};
    const char *const path = keep(outer->arguments, locate(line->value, line->file));
    append(&outer->arguments->guard.inputs, path);
    return option_file_read(path, apply_line, &inner, error);
}

/* Takes "--name value", "--name=value", "-n value" or "-nvalue" from the front of the words. */
static larder_status take_option(cli_arguments *arguments, larder_strings words, size_t *next,
                                 larder_error *error)
{
    const char *const typed = words.items[(*next)++];
    const size_t length = typed[1] == '-' ? strcspn(typed, "=") : 2;
    char *const word = cli_copy_n(typed, length);
    const cli_option *const option = find_option(word);

    option_line line = {.word = option != NULL || typed[1] == '-' ? word : typed};
    if (typed[length] != '\0') {
        line.value = typed + length + (typed[length] == '=');
    } else if (option != NULL && option->value != CLI_FLAG && *next < words.count) {
        line.value = words.items[(*next)++];
    }
    const larder_status status = apply_option(arguments, &line, error);
    free(word);
    return status;
}

/* As "-lr" is, for "-l -r". */
static bool is_run_of_flags(const char *typed)
{
    for (size_t i = 1; typed[i] != '\0'; i++) {
        const cli_option *const option = find_option((const char[]){'-', typed[i], '\0'});
        if (option == NULL || option->value != CLI_FLAG) {
            return false;
        }
    }
    return true;
}

static larder_status apply_flags(cli_arguments *arguments, const char *typed, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 1; status == LARDER_OK && typed[i] != '\0'; i++) {
        const char word[] = {'-', typed[i], '\0'};
        status = apply_option(arguments, &(option_line){.word = word}, error);
    }
    return status;
}

static void add_operand(cli_arguments *arguments, const char *word)
{
    const bool is_name = arguments->operands.count > 0 && (arguments->command->groups & CLI_NAMES);
    append(&arguments->operands, is_name ? word : keep(arguments, cli_native_path(word)));
}

static larder_status check_complete(const cli_arguments *arguments, larder_error *error)
{
    const cli_command *const command = arguments->command;
    if (arguments->operands.count > command->most_operands) {
        return WRONG_USAGE(error, NULL, "unexpected '%s'",
                           arguments->operands.items[command->most_operands]);
    }
    if (arguments->operands.count < command->least_operands ||
        ((command->groups & CLI_OUTPUT) && arguments->output == NULL && !arguments->list_inputs)) {
        return WRONG_USAGE(error, NULL, "%s needs %s", command->name, command->synopsis);
    }
    for (size_t i = 0; i < arguments->guard.inputs.count; i++) {
        if (arguments->guard.inputs.items[i][0] == '\0') {
            return WRONG_USAGE(error, NULL, "%s was given an empty path", command->name);
        }
    }
    return LARDER_OK;
}

/* They come from the option table, so a new option that takes a path is among them. */
static void gather_inputs(cli_arguments *arguments)
{
    larder_strings *const inputs = &arguments->guard.inputs;
    const bool rest_are_names = (arguments->command->groups & CLI_NAMES) != 0;
    for (size_t i = 0; i < arguments->operands.count && (i == 0 || !rest_are_names); i++) {
        append(inputs, arguments->operands.items[i]);
    }
    for (const cli_option *option = cli_options; option->name != NULL; option++) {
        const void *const field = field_of(arguments, option);
        if (option->value == CLI_PATH && *(const char *const *)field != NULL) {
            append(inputs, *(const char *const *)field);
        }
        const larder_strings *const paths = field;
        for (size_t i = 0; option->value == CLI_PATHS && i < paths->count; i++) {
            append(inputs, paths->items[i]);
        }
    }
}

larder_status cli_parse_arguments(const cli_command *command, larder_strings words,
                                  cli_arguments *arguments, larder_error *error)
{
    const unsigned processors = larder_os_processor_count();
    *arguments = (cli_arguments){
        .command = command,
        .jobs = processors < MOST_DEFAULT_JOBS ? (int)processors : MOST_DEFAULT_JOBS,
    };
    parser top = {arguments, 0};
    bool options_ended = false;
    larder_status status = LARDER_OK;
    for (size_t next = 0; status == LARDER_OK && next < words.count;) {
        const char *const word = words.items[next];
        if (options_ended || (word[0] != '@' && (word[0] != '-' || word[1] == '\0'))) {
            add_operand(arguments, words.items[next++]);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            next++;
        } else if (word[0] == '@') {
            status = apply_line(&top, &(option_line){.word = "@", .value = word + 1}, error);
            next++;
        } else if (is_run_of_flags(word)) {
            status = apply_flags(arguments, words.items[next++], error);
        } else {
            status = take_option(arguments, words, &next, error);
        }
    }
    gather_inputs(arguments);
    if ((command->groups & CLI_CHECKING) && arguments->operands.count > 1) {
        arguments->input.later_sources =
            (larder_strings){arguments->operands.items + 1, arguments->operands.count - 1};
    }
    return status != LARDER_OK || arguments->help ? status : check_complete(arguments, error);
}

void cli_release_arguments(cli_arguments *arguments)
{
    for (const cli_option *option = cli_options; option->name != NULL; option++) {
        if (is_list(option)) {
            free((void *)((larder_strings *)field_of(arguments, option))->items);
        }
    }
    free((void *)arguments->operands.items);
    free((void *)arguments->guard.inputs.items);
    cli_arena_release(&arguments->strings);
}
