/* A check's result as workflow commands, which GitHub Actions turns into annotations.
 *
 * The runner obeys "##[" anywhere in a line that is not itself a command, so every name of the
 * user's goes inside one. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../common/memory.h"
#include "../support/unicode.h"
#include "output.h"
#include "place_paths.h"

/* The runner decodes these characters and no others. */
static const char special_in_message[] = "%\r\n";
static const char special_in_property[] = "%\r\n:,";

static void append_escaped(larder_buffer *command, const char *text, const char *special)
{
    for (; *text; text++) {
        char code[sizeof "%00"] = {*text};
        if (strchr(special, *text)) {
            (void)snprintf(code, sizeof code, "%%%02X", (unsigned char)*text);
        }
        larder_buffer_append_text(command, code);
    }
}

/* The log shows a message decoded, so a line break in a name must be gone before that. */
static void append_line(larder_buffer *command, const char *before, const char *text)
{
    char *printable = cli_printable(text);
    larder_buffer_append_text(command, before);
    append_escaped(command, printable, special_in_message);
    free(printable);
}

static void print_command(larder_buffer *command)
{
    cli_print_line("::%.*s", (int)command->size, (const char *)command->data);
    larder_buffer_release(command);
}

static void print_finding(check_result *result, const finding *found)
{
    static const char *const commands[LEVEL_COUNT] = {"error", "warning", "notice"};
    const finding_place first = place_to_annotate(result, &found->places.items[0]);
    larder_buffer command = {.allocator = &cli_allocator};
    larder_buffer_append_text(&command, commands[found->level]);
    larder_buffer_append_text(&command, " file=");
    append_escaped(&command, first.file, special_in_property);
    append_line(&command,
                check_text(result, ",line=%" PRIu32 ",title=%s::", first.line,
                           finding_code_text(found->code)),
                found->message);
    /* The log shows no property, so the first place is listed too. */
    const text_list lines = place_lines(result, found, place_relative_path);
    for (size_t i = 0; i < lines.count; i++) {
        append_line(&command, "%0A    ", lines.items[i]);
    }
    free(lines.items);
    append_line(&command, "%0A", found->advice);
    print_command(&command);
}

void check_print_github(check_result *result)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        if (!is_folded(result, &result->findings.items[i])) {
            print_finding(result, &result->findings.items[i]);
        }
    }
    for (size_t i = 0; i < result->summary.unchecked.count; i++) {
        larder_buffer command = {.allocator = &cli_allocator};
        append_line(&command, "notice title=larder check::", result->summary.unchecked.items[i]);
        print_command(&command);
    }
    print_totals(result);
}
