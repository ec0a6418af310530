/* Sorting the graph's uses by the files at either end. */
#include "links.h"

#include <inttypes.h>

static void add_name(check_result *check, file_links *links, const char *name)
{
    size_t last = NO_FILE;
    for (size_t i = 0; i < check->devices.all.count; i++) {
        const device_answer got = look_up(&check->devices.all.items[i], name, false);
        if (got.kind == ANSWER_FOUND && got.file != last) {
            last = got.file;
            LIST_ADD(links[last].names, name);
        }
    }
}

static void add_names(check_result *check, file_links *links)
{
    text_list names = {0};
    for (size_t i = 0; i < check->assets.files.count; i++) {
        finder_names_of(&check->devices.names, i, &check->graph.strings, &names);
    }
    for (size_t i = 0; i < check->aliases.count; i++) {
        LIST_ADD(names, check->aliases.items[i].name);
    }
    text_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        add_name(check, links, names.items[i]);
    }
    free(names.items);
    for (size_t i = 0; i < check->assets.files.count; i++) {
        text_list_sort(&links[i].names);
    }
}

file_links *links_of_files(check_result *check)
{
    file_links *links = cli_allocate(check->assets.files.count, sizeof *links);
    add_names(check, links);
    table seen = {0}; /* a use comes up once for each device */
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const name_request *asked = &check->graph.uses.items[i].asked;
        const size_t file = check->graph.uses.items[i].got.file;
        if (file == NO_FILE || asked->origin == FROM_OUTSIDE) {
            continue;
        }
        game_place place = asked->place;
        if (is_first_sight(&seen, "%zu %" PRIu32 " %s", file, place.line, place.file)) {
            place.note = check_text(check, "%s for \"%s\"",
                                    asked->target.route == ROUTE_GUESS ? "may ask" : "asks",
                                    asked->target.name);
            if (asked->reason) {
                place.note = check_text(check, "%s, through %s", place.note, asked->reason);
            }
            LIST_ADD(links[file].referrers, place);
        }
        if (asked->referrer != NO_FILE && is_first_sight(&seen, "%zu>%zu", asked->referrer, file)) {
            LIST_ADD(links[asked->referrer].needs, file);
        }
    }
    table_release(&seen);
    return links;
}

void links_release(file_links *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(links[i].names.items);
        free(links[i].referrers.items);
        free(links[i].needs.items);
    }
    free(links);
}
