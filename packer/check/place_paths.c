/* Where on the disk a finding's places are. */
#include "place_paths.h"

#include <inttypes.h>
#include <string.h>

#include "../../common/names.h"
#include "../support/files.h"
#include "../support/url.h"

enum { MOST_PLACES_PRINTED = 8 };

/* The file in that layer, or NULL if the layer lacks it or is no directory. */
static const char *path_in(check_result *check, const char *layer, const char *file)
{
    char *path = strcmp(layer, ".") == 0 ? cli_copy(file) : cli_join(layer, file);
    larder_os_info info;
    const char *kept =
        larder_os_stat(path, &info, NULL) == LARDER_OK ? check_text(check, "%s", path) : NULL;
    free(path);
    return kept;
}

/* NULL for an asset that only a pack holds. */
static const char *path_on_disk(check_result *result, const finding_place *place)
{
    const input_options *input = &result->options->input;
    const char *path = place->is_asset ? NULL : place->file;
    for (size_t i = input->mounts.count; !path && i-- > 0;) {
        path = path_in(result, input->mounts.items[i], place->file);
    }
    for (size_t i = input->later_sources.count; !path && i-- > 0;) {
        path = path_in(result, input->later_sources.items[i], place->file);
    }
    path = path ? path : path_in(result, result->options->path, place->file);
    return path || !input->root ? path : path_in(result, input->root, place->file);
}

const char *place_path(check_result *result, const finding_place *place)
{
    const char *path = path_on_disk(result, place);
    return path ? path : place->file;
}

static const char *from_working_directory(check_result *check, const char *typed)
{
    larder_path here;
    larder_path path;
    if (cli_is_url(typed)) {
        return typed + larder_base_start(larder_name_of(typed));
    }
    if (cli_absolute(".", &here, NULL) != LARDER_OK || !larder_path_end_directory(&here) ||
        cli_absolute(typed, &path, NULL) != LARDER_OK || !larder_path_end_directory(&path)) {
        return typed;
    }
    const size_t shared = cli_shared_directories(here.text, path.text);
    const char *rest = path.text + shared;
    for (const char *up = here.text + shared; shared > 0 && (up = strchr(up, '/')); up++) {
        rest = check_text(check, "../%s", rest);
    }
    return *rest ? check_text(check, "%.*s", (int)strlen(rest) - 1, rest) : ".";
}

const char *place_relative_path(check_result *result, const finding_place *place)
{
    const char *path = path_on_disk(result, place);
    return path ? from_working_directory(result, path) : place->file;
}

finding_place place_to_annotate(check_result *result, const finding_place *place)
{
    const char *path = path_on_disk(result, place);
    return (finding_place){.file =
                               from_working_directory(result, path ? path : result->shown_input),
                           .line = path ? place_line(place) : 1};
}

text_list place_lines(check_result *result, const finding *found, place_path_fn path_of)
{
    text_list lines = {0};
    const size_t count = found->places.count;
    const size_t shown = count > MOST_PLACES_PRINTED ? MOST_PLACES_PRINTED - 1 : count;
    for (size_t i = 0; i < shown; i++) {
        const finding_place *place = &found->places.items[i];
        const char *file = path_of(result, place);
        LIST_ADD(lines, place->note ? check_text(result, "%s:%" PRIu32 ": %s", file,
                                                 place_line(place), place->note)
                                    : file);
    }
    if (shown < count) {
        LIST_ADD(lines, check_text(result, "and %zu more, which --json lists", count - shown));
    }
    return lines;
}
