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
    const cli_exit outcome = check_exit(&result, arguments);
    check_release(&result);
    return outcome;
}
