/* larder resolve: the path that each name finds. */
#include <stdio.h>
#include <string.h>

#include "../support/input.h"
#include "../support/json_output.h"
#include "../support/unicode.h"
#include "commands.h"

typedef struct resolver {
    larder_context *context;
    json_t *results; /* NULL without --json */
    size_t misses;
    char *first_miss;
    cli_exit worst;
} resolver;

static void resolve(resolver *self, const char *name, bool is_listed)
{
    larder_asset asset;
    larder_error error;
    const larder_status status = larder_resolve(self->context, name, &asset, &error);
    if (self->results != NULL) {
        json_array_append_new(self->results,
                              cli_json_answer(name, status == LARDER_OK ? &asset : NULL));
    } else {
        cli_print_line("%s", status == LARDER_OK ? asset.path : "");
    }
    if (*name == '\0' && is_listed) {
        return; /* a blank line, whose answer only keeps the lines in step */
    }
    if (status != LARDER_OK) {
        const cli_exit result = status == LARDER_NOT_FOUND ? CLI_FOUND_FAULT : cli_fail(&error);
        self->worst = result > self->worst ? result : self->worst;
    }
    if (status == LARDER_NOT_FOUND && self->misses++ == 0) {
        self->first_miss = cli_copy(name);
    }
}

/* Reads a line of any length, without its ending. Returns the length, or SIZE_MAX at the end.
 * `ending` is that of the line before: to look past a '\r' at once could wait for ever. */
static size_t read_line(char **line, size_t *capacity, int *ending)
{
    size_t length = 0;
    int letter = getchar();
    if (letter == '\n' && *ending == '\r') {
        letter = getchar();
    }
    if (letter == EOF) {
        return SIZE_MAX;
    }
    for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getchar()) {
        *line = cli_grow(*line, capacity, length + 2, 1);
        (*line)[length++] = (char)letter;
    }
    *ending = letter;
    (*line)[length] = '\0';
    return length;
}

static void resolve_standard_input(resolver *self)
{
    size_t capacity = 0;
    char *line = cli_grow(NULL, &capacity, 1, 1);
    const char *fault = NULL;
    size_t length = 0;
    int ending = 0;
    for (bool first = true; (length = read_line(&line, &capacity, &ending)) != SIZE_MAX;
         first = false) {
        if (strlen(line) != length) {
            fault = "holds zero bytes, as UTF-16 does; give the names as UTF-8";
            break;
        }
        const char *const name = line + (first ? cli_mark_length(line) : 0);
        resolve(self, name[strspn(name, " \t")] != '\0' ? name : "", true);
        (void)fflush(stdout); /* a program may wait for this answer before it asks again */
    }
    if (fault != NULL || ferror(stdin)) {
        cli_error("standard input: %s", fault != NULL ? fault : "cannot be read");
        self->worst = CLI_FAILED;
    }
    free(line);
}

/* A game asks for a name exactly as it is, so a blank is never trimmed. But it is hard to see. */
static const char *hint_for(const char *miss)
{
    const size_t length = strlen(miss);
    const bool has_blank = length > 0 && (strchr(" \t", *miss) || strchr(" \t", miss[length - 1]));
    return has_blank ? "the spaces around it count as part of the name"
                     : "'larder explain' tells why";
}

cli_exit command_resolve(const cli_arguments *arguments)
{
    cli_input input;
    larder_error error;
    if (cli_input_open(&arguments->input, arguments->operands.items[0], &input, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    resolver self = {.context = input.context, .results = arguments->json ? json_array() : NULL};
    for (size_t i = 1; i < arguments->operands.count; i++) {
        if (strcmp(arguments->operands.items[i], "-") == 0) {
            resolve_standard_input(&self);
        } else {
            resolve(&self, arguments->operands.items[i], false);
        }
    }
    if (self.results != NULL) {
        cli_print_json(json_pack("{so}", "results", self.results));
    }
    if (self.misses > 0) {
        cli_note("%s not found, starting with '%.200s'; %s", cli_count(self.misses, "name").text,
                 self.first_miss, hint_for(self.first_miss));
        free(self.first_miss);
    }
    cli_input_close(&input);
    return self.worst;
}
