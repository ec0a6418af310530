/* larder check: duplicate keys, wasted copies and broken references. */
#include "../check/check.h"
#include "../json.h"
#include "commands.h"

cli_exit command_check(const cli_arguments *arguments)
{
    check_result result;
    larder_error error;
    if (check_run(arguments, &result, &error) != LARDER_OK) {
        check_release(&result);
        return cli_fail(&error);
    }
    if (arguments->json) {
        cli_print_json(check_json(&result));
    } else {
        check_print(&result, arguments);
    }
    const size_t *levels = result.summary.levels;
    const bool has_fault =
        levels[LEVEL_ERROR] > 0 || (arguments->strict && levels[LEVEL_WARNING] > 0);
    check_release(&result);
    return has_fault ? CLI_FOUND_FAULT : CLI_FINE;
}
