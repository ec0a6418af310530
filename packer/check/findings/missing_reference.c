/* missing-reference: one finding for each target that is asked for and is not there. */
#include "../../../common/names.h"
#include "../../support/unicode.h"
#include "findings.h"

enum { MOST_MISSES_APART = 10 }; /* of one data file */

/* An alias to nothing is a dangling-alias, whoever asks for it. */
static bool is_missing(const check_result *check, const use *one)
{
    const name_request *asked = &one->asked;
    const bool may_be_frame = asked->origin != FROM_ASSET || asked->target.on_miss != MISS_FATAL;
    return one->got.kind == ANSWER_MISSING &&
           !(may_be_frame && table_find(&check->graph.other_frames, asked->target.name)) &&
           unaliased(&check->devices.names, asked->target.name, asked->target.form == NAME_PATH) ==
               asked->target.name;
}

static bool is_fatal(const use *one)
{
    return one->asked.origin == FROM_ASSET && one->asked.reach == REACH_SURE &&
           one->asked.target.on_miss == MISS_FATAL;
}

/* An asset says where its target should be. A bare name joins a target that it would find. */
static const char *target_of(check_result *check, const table *written, const use *one)
{
    const text_list *search_paths = &one->on->search_paths;
    const bool is_bare = one->asked.target.form != NAME_PATH && !*one->asked.home;
    for (size_t i = 0; is_bare && i < search_paths->count; i++) {
        const char *path = check_clean(check, search_paths->items[i], one->asked.target.name);
        if (table_find(written, path) && inventory_find(&check->assets, path) == NO_FILE) {
            return path;
        }
    }
    const char *path = check_clean(check, one->asked.home, one->asked.target.name);
    const bool is_there =
        inventory_find(&check->assets, path) != NO_FILE; /* but not by this name */
    return is_there ? check_clean(check, "", one->asked.target.name) : path;
}

static table targets_as_written(check_result *check)
{
    table written = {0};
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (is_missing(check, one)) {
            table_insert(&written, check_clean(check, one->asked.home, one->asked.target.name));
        }
    }
    return written;
}

static void group_by_target(check_result *check, const table *written, table *targets,
                            bool from_assets)
{
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (is_missing(check, one) && (one->asked.origin == FROM_ASSET) == from_assets) {
            table_add(targets, target_of(check, written, one), i);
        }
    }
}

static const use *parent_of(const check_result *check, const use *one)
{
    return one->asked.parent == NO_USE ? NULL : &check->graph.uses.items[one->asked.parent];
}

static void add_chain(check_result *check, finding *found, const use *one)
{
    finding_add_use(check, found, one);
    for (const use *link = parent_of(check, one); link; link = parent_of(check, link)) {
        finding_place place = link->asked.place;
        place.note = check_text(check, "%s %s", link->asked.reason ? "may load" : "loads",
                                check_file(check, link->got.file)->path);
        LIST_ADD(found->places, place);
        if (place.is_asset) {
            LIST_ADD(found->paths, place.file);
        }
    }
}

/* "a.tmx -> b.tsx -> c.png" */
static const char *chain_in_words(check_result *check, const use *last, const char *target)
{
    const char *words = target;
    for (const use *link = last; link && link->asked.origin == FROM_ASSET;
         link = parent_of(check, link)) {
        words = check_text(check, "%s -> %s", link->asked.place.file, words);
    }
    return words;
}

/* The engine looks the bytes up as they are, and the files' names are UTF-8. */
static bool is_garbled(const use *one)
{
    return !cli_is_utf8(one->asked.target.name);
}

static const char *message_for(check_result *check, const use *one, const char *target,
                               const char *suggestion)
{
    const name_request *asked = &one->asked;
    if (is_garbled(one)) {
        return check_text(
            check,
            "%s names a file in an encoding that is not UTF-8, such as GBK or Latin-1, so the "
            "name misses wherever file names are UTF-8, as on phones",
            asked->place.file);
    }
    if (asked->origin == FROM_ASSET) {
        return check_text(check, "%s is missing (%s)%s", target, chain_in_words(check, one, target),
                          suggestion);
    }
    if (asked->target.form == NAME_PATTERN) {
        return check_text(check, "the built name \"%s\" matches no file", asked->target.name);
    }
    if (asked->module) {
        return check_text(check, "the module \"%s\" finds no file%s", asked->module, suggestion);
    }
    return check_text(check, "\"%s\" finds no file%s", asked->target.name,
                      table_find(&check->graph.frames, asked->target.name)
                          ? "; it is a sprite frame, but this call takes a file"
                          : suggestion);
}

static const char *advice_for(const use *one, const char *target)
{
    if (is_garbled(one)) {
        return "Save the referring file as UTF-8, or give its target a name in ASCII.";
    }
    if (one->asked.module) {
        return "Add the script or correct the name, unless the module is native.";
    }
    if (larder_climbs_out(larder_name_of(target))) {
        return "The reference leaves the root, so the file will not ship. Move it inside.";
    }
    if (one->asked.origin == FROM_CODE) {
        return "Add the file or correct the name, unless it is a frame, a fragment or a file that "
               "the game writes.";
    }
    if (one->asked.origin == FROM_TRACE) {
        return "Add the file or correct the name, unless the game only tests whether it is there.";
    }
    if (one->asked.target.on_miss != MISS_FATAL) {
        return "Add the file or correct the reference, unless the game does without it.";
    }
    return is_fatal(one) ? "Add the file or correct the reference."
                         : "Add the file or correct the reference; or, if nothing loads the "
                           "referring file, delete that.";
}

static void report(check_result *check, const table_row *row, const near_index *near)
{
    const char *target = check_text(check, "%s", row->key);
    const use *worst = &check->graph.uses.items[row->numbers.items[0]];
    for (size_t i = 1; i < row->numbers.count && !is_fatal(worst); i++) {
        const use *one = &check->graph.uses.items[row->numbers.items[i]];
        worst = is_fatal(one) ? one : worst;
    }
    const char *suggestion = near_suggestion(near, check, target);
    if (worst->asked.module && worst->asked.target.on_miss == MISS_EXPECTED && !*suggestion) {
        return; /* a native module, for all that is known */
    }
    finding *found =
        finding_begin(check, CODE_MISSING_REFERENCE, is_fatal(worst) ? LEVEL_ERROR : LEVEL_WARNING);
    found->message = message_for(check, worst, target, suggestion);
    found->advice = advice_for(worst, target);
    LIST_ADD(found->paths, target);
    add_chain(check, found, worst);
    for (size_t i = 0; i < row->numbers.count; i++) {
        add_chain(check, found, &check->graph.uses.items[row->numbers.items[i]]);
    }
}

/* The data file that alone asks for a target, and runs on without it; or NO_FILE. */
static size_t lone_data_file(const check_result *check, const number_list *uses)
{
    const size_t file = check->graph.uses.items[uses->items[0]].asked.referrer;
    for (size_t i = 0; i < uses->count && file != NO_FILE; i++) {
        const name_request *asked = &check->graph.uses.items[uses->items[i]].asked;
        if (asked->referrer != file || check_file(check, file)->document.kind != DOCUMENT_FOREIGN) {
            return NO_FILE;
        }
    }
    return file;
}

/* So many misses are more likely the regions of an atlas, or keys, than files. */
static void report_many(check_result *check, const char *path, const table *targets,
                        const number_list *rows)
{
    finding *found = finding_begin(check, CODE_MISSING_REFERENCE, LEVEL_WARNING);
    for (size_t i = 0; i < rows->count; i++) {
        const table_row *row = &targets->rows.items[rows->items[i]];
        finding_add_use(check, found, &check->graph.uses.items[row->numbers.items[0]]);
        LIST_ADD(found->paths, check_text(check, "%s", row->key));
    }
    found->message =
        check_text(check, "%s has %s that no file has: %s", path,
                   cli_count(rows->count, "name").text, list_in_words(check, &found->names, "\""));
    found->advice = "Add the files or correct the names; or, if they are the regions of an atlas "
                    "or keys, --allow this finding.";
}

void find_missing_references(check_result *check)
{
    table written = targets_as_written(check);
    table targets = {0};
    group_by_target(check, &written, &targets, true);
    group_by_target(check, &written, &targets, false);
    table_release(&written);

    near_index near = {0};
    for (size_t i = 0; i < targets.rows.count; i++) {
        near_want(&near, targets.rows.items[i].key);
    }
    near_build(&near, check);
    table by_data_file = {0}; /* "" for the targets that no one data file asks for */
    for (size_t i = 0; i < targets.rows.count; i++) {
        const size_t file = lone_data_file(check, &targets.rows.items[i].numbers);
        if (!is_excluded(check, targets.rows.items[i].key)) {
            table_add(&by_data_file, file == NO_FILE ? "" : check_file(check, file)->path, i);
        }
    }
    for (size_t i = 0; i < by_data_file.rows.count; i++) {
        const table_row *group = &by_data_file.rows.items[i];
        const bool is_many = *group->key && group->numbers.count > MOST_MISSES_APART;
        if (is_many) {
            report_many(check, group->key, &targets, &group->numbers);
        }
        for (size_t j = 0; !is_many && j < group->numbers.count; j++) {
            report(check, &targets.rows.items[group->numbers.items[j]], &near);
        }
    }
    table_release(&by_data_file);
    near_release(&near);
    table_release(&targets);
}
