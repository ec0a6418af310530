/* missing-frame: a sprite frame that is shown, and that no sheet defines. */
#include "../../references/text/holes.h"
#include "../../references/text/slices.h"
#include "findings.h"

typedef struct frame_search {
    check_result *check;
    text_list made; /* patterns of the frames that code adds to the cache */
    table findings; /* a frame to its finding */
} frame_search;

static bool is_defined(const frame_search *search, const char *frame)
{
    for (size_t i = 0; i < search->made.count; i++) {
        if (pattern_matches(search->made.items[i], frame)) {
            return true;
        }
    }
    return table_find(&search->check->graph.frames, frame) ||
           table_find(&search->check->graph.other_frames, frame);
}

static const char *explain(check_result *check, const char *frame)
{
    if (look_up(first_device(&check->graph), frame, false).file != NO_FILE) {
        return "; there is only a file of that name";
    }
    const number_list *others = guess_subjects(&check->graph.guess, frame);
    for (size_t i = 0; i < others->count; i++) {
        const subject *other = &check->graph.guess.subjects.items[others->items[i]];
        if (other->file == NO_FILE) {
            return check_text(check, "; did you mean \"%s\"?", other->text);
        }
    }
    return "";
}

static void check_frame(frame_search *search, const char *frame, finding_place place)
{
    check_result *check = search->check;
    if (is_defined(search, frame)) {
        return;
    }
    finding_list *findings = &check->findings;
    if (!table_find(&search->findings, frame)) {
        table_add(&search->findings, frame, findings->count);
        finding *found = finding_begin(check, CODE_MISSING_FRAME, LEVEL_WARNING);
        found->message =
            check_text(check, "no sheet has the frame \"%s\"%s", frame, explain(check, frame));
        found->advice = "Add the frame to a sheet or correct the name, unless the code makes it.";
        LIST_ADD(found->names, frame);
    }
    finding *found = &findings->items[table_find(&search->findings, frame)->numbers.items[0]];
    LIST_ADD(found->places, place);
    if (place.is_asset) {
        LIST_ADD(found->paths, place.file);
    }
}

/* A frame may be in a sheet that went unread. */
static bool knows_every_sheet(const check_result *check)
{
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const inventory_file *file = check_file(check, i);
        if ((file->fault || file->excluded) &&
            (check->graph.facts[i].usage != USAGE_UNUSED || !knows_game(check)) &&
            text_has_extension(larder_name_of(file->path), ".plist")) {
            return false;
        }
    }
    return true;
}

void find_missing_frames(check_result *check)
{
    if (!knows_every_sheet(check)) {
        return;
    }
    frame_search search = {.check = check};
    for (size_t i = 0; i < check->roots.mentions.count; i++) {
        if (check->roots.mentions.items[i].kind == MENTION_NEW_FRAME) {
            char *pattern = pattern_of(check->roots.mentions.items[i].text);
            LIST_ADD(search.made, check_text(check, "%s", pattern));
            free(pattern);
        }
    }
    for (size_t i = 0; i < check->roots.frame_requests.count; i++) {
        const name_request *asked = &check->roots.frame_requests.items[i];
        check_frame(&search, asked->target.name, asked->place);
    }
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const inventory_file *file = check_file(check, i);
        for (size_t j = 0; j < file->document.frame_use_count && !check->graph.facts[i].lacks_file;
             j++) {
            const frame_name *frame = &file->document.frame_uses[j];
            check_frame(&search, frame->text, asset_place(file->path, frame->line));
        }
    }
    free(search.made.items);
    table_release(&search.findings);
}
