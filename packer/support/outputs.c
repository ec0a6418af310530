/* Telling a command's earlier outputs from the user's files, and replacing many files at once. */
#include "outputs.h"

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../../common/names.h"
#include "../platform/tool.h"
#include "files.h"
#include "interrupt.h"
#include "key_file.h"
#include "merges.h"
#include "message.h"
#include "stored.h"

enum { SAMPLE_SIZE = LARDER_TAIL_SIZE, MOST_REFUSALS_SHOWN = 20 };

#define REFUSE(error, ...) LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, __VA_ARGS__)

/* ---- What is there --------------------------------------------------------------------------- */

/* A file's start or its end. Empty if it cannot be read. */
typedef struct sample {
    uint8_t bytes[SAMPLE_SIZE + 1];
    size_t size;
} sample;

static sample sample_of(const char *path, bool from_end)
{
    sample part = {0};
    larder_os_file file;
    if (larder_os_open(path, &file, NULL) == LARDER_OK) {
        const size_t size = larder_least(file.size, SAMPLE_SIZE);
        const uint64_t offset = from_end ? file.size - size : 0;
        if (larder_os_read(&file, path, offset, part.bytes, size, NULL) == LARDER_OK) {
            part.size = size;
        }
        larder_os_close(&file);
    }
    return part;
}

static bool is_key(const char *path)
{
    sample head = sample_of(path, false);
    const bool found = cli_kind_of_key(head.bytes, head.size) != LARDER_KEY_KINDS;
    larder_wipe(&head, sizeof head);
    return found;
}

/* What not even --overwrite allows, or NULL. */
static const char *objection_to(const output_guard *guard, const char *path,
                                const larder_os_info *info)
{
    if (info->kind == LARDER_DIRECTORY) {
        return "is a directory, where a file must go";
    }
    for (size_t i = 0; i < guard->inputs.count; i++) {
        if (cli_is_same_file(guard->inputs.items[i], info)) {
            return "is both an input and the output";
        }
    }
    return is_key(path) ? "is a key, and keys are never overwritten" : NULL;
}

/* A damaged pack counts as either kind, since writing it anew is the cure. */
static bool is_of_kind(const char *path, uint64_t size, output_kind kind)
{
    const sample head = sample_of(path, false);
    if (kind == OUTPUT_REPORT || kind == OUTPUT_MERGES) {
        return strstr((const char *)head.bytes, kind == OUTPUT_REPORT
                                                    ? "<title>Larder report</title>"
                                                    : "<string>" MERGES_GENERATOR "<") != NULL;
    }
    const sample tail = sample_of(path, true);
    larder_trailer trailer;
    if (larder_trailer_find(tail.bytes, tail.size, size, path, &trailer, NULL) == LARDER_OK) {
        return ((trailer.features & LARDER_FEATURE_PATCH) != 0) == (kind == OUTPUT_PATCH);
    }
    return head.size >= LARDER_HEAD_SIZE && larder_starts_like_pack(head.bytes, LARDER_HEAD_SIZE);
}

larder_status output_check(const output_guard *guard, const char *option, const char *path,
                           output_kind kind, larder_error *error)
{
    static const char *const nouns[] = {[OUTPUT_PACK] = "a whole pack",
                                        [OUTPUT_PATCH] = "a patch",
                                        [OUTPUT_REPORT] = "an earlier report",
                                        [OUTPUT_MERGES] = "an earlier dictionary of merges"};
    if (!larder_can_name_file(larder_name_of(path))) {
        return REFUSE(error, path, "names a directory; give %s the path of a file", option);
    }
    larder_os_info info;
    if (larder_os_stat(path, &info, NULL) != LARDER_OK) {
        return LARDER_OK;
    }
    const char *const objection = objection_to(guard, path, &info);
    if (objection != NULL) {
        return REFUSE(error, path, "%s; give %s another path", objection, option);
    }
    return guard->overwrite || info.size == 0 || is_of_kind(path, info.size, kind)
               ? LARDER_OK
               : REFUSE(error, path,
                        "is there already, and is not %s; give %s another path, or replace it "
                        "with --overwrite",
                        nouns[kind], option);
}

/* ---- Made folders ---------------------------------------------------------------------------- */

/* Cuts off the last part. False if that was all. */
static bool cut_to_parent(char *path)
{
    char *const slash = strrchr(path, '/');
    *(slash != NULL ? slash : path) = '\0';
    return *path != '\0';
}

size_t output_existing_length(const char *path)
{
    char *const start = cli_copy(path);
    larder_os_info info;
    while (larder_os_stat(start, &info, NULL) != LARDER_OK && cut_to_parent(start)) {
    }
    const size_t length = strlen(start);
    free(start);
    return length;
}

void output_remove_made_folders(const char *path, size_t existing_length)
{
    char *const start = cli_copy(path);
    while (cut_to_parent(start) && strlen(start) > existing_length &&
           larder_os_remove_empty_directory(start)) {
    }
    free(start);
}

/* ---- Planning -------------------------------------------------------------------------------- */

/* The last one is kept back, to be the command's failure. */
static void add_refusal(output_folder *folder, const char *path, const char *cause,
                        const char *way_out)
{
    if (folder->refusal_count > 0 && folder->refusal_count <= MOST_REFUSALS_SHOWN) {
        cli_error("%s", folder->refusal.message);
    }
    folder->refusal_count++;
    larder_describe(&folder->refusal, LARDER_INVALID_ARGUMENT, path, "%s; %s", cause, way_out);
}

#define MOVE_IT "move it away, or write to another folder"

/* Of the folders above a file, those that the last file did not have. `target` ends in `path`. */
static void check_folders(output_folder *folder, const char *path, char *target)
{
    const size_t shared = folder->previous ? cli_shared_directories(path, folder->previous) : 0;
    char *slash = strchr(target + strlen(target) - strlen(path) + shared, '/');
    for (; slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        larder_os_info info;
        const bool is_link = larder_os_is_link(target);
        const bool exists = larder_os_stat(target, &info, NULL) == LARDER_OK;
        if (is_link && folder->refuses_links) {
            add_refusal(folder, target, "is a link, and unpack does not write through links",
                        MOVE_IT);
        } else if (exists ? info.kind != LARDER_DIRECTORY : is_link) {
            add_refusal(folder, target, "is a file, where a directory must go", MOVE_IT);
        }
        *slash = '/';
    }
    folder->previous = path;
}

bool output_folder_had(output_folder *folder, const char *path, larder_file *file)
{
    if (folder->earlier != NULL && !folder->has_tried_earlier) {
        larder_error ignored;
        (void)cli_pack_open(&(key_options){.ciphers = folder->ciphers}, folder->earlier,
                            &folder->earlier_pack, &ignored);
        folder->has_tried_earlier = true;
    }
    const larder_pack *const pack = folder->earlier_pack.pack;
    return pack != NULL && stored_find(pack, path, file) && (file->flags & LARDER_FILE_LOOSE);
}

static bool is_earlier_copy(output_folder *folder, const char *path, const char *target)
{
    larder_file earlier;
    return !larder_os_is_link(target) && output_folder_had(folder, path, &earlier) &&
           cli_file_holds(target, earlier.size, &earlier.content);
}

void output_folder_plan(output_folder *folder, const larder_file *file, size_t number)
{
    char *const target = cli_join(folder->directory, file->path);
    check_folders(folder, file->path, target);
    larder_os_info info;
    const bool exists = larder_os_stat(target, &info, NULL) == LARDER_OK;
    if (exists && info.kind == LARDER_FILE && cli_file_holds(target, file->size, &file->content)) {
        free(target);
        return;
    }
    const bool replaces = exists || larder_os_is_link(target);
    const char *const objection = exists ? objection_to(folder->guard, target, &info) : NULL;
    if (objection != NULL) {
        add_refusal(folder, target, objection, MOVE_IT);
    } else if (replaces && !folder->guard->overwrite &&
               !is_earlier_copy(folder, file->path, target)) {
        add_refusal(folder, target, "is there already, with other contents",
                    "write to another folder, or replace it with --overwrite");
    }
    LIST_ADD(folder->files, (output_file){target, number, replaces, FILE_PLANNED, 0});
}

larder_status output_folder_approve(output_folder *folder, larder_error *error)
{
    cli_pack_close(&folder->earlier_pack);
    if (folder->refusal_count == 0) {
        return LARDER_OK;
    }
    if (folder->refusal_count > MOST_REFUSALS_SHOWN + 1) {
        cli_note("%s in the way, not shown",
                 cli_count(folder->refusal_count - MOST_REFUSALS_SHOWN - 1, "more file").text);
    }
    *error = folder->refusal;
    return LARDER_INVALID_ARGUMENT;
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* Where the "new" or the "old" bytes wait. The name depends only on the file's, so the next run
 * clears away what a killed one left. Release it with free(). */
static char *waiting_path(const output_file *file, const char *which)
{
    const size_t base = larder_base_start(larder_name_of(file->target));
    const char *const name = file->target + base;
    return cli_format("%.*s.%016llx.%s" LARDER_DRAFT_SUFFIX, (int)base, file->target,
                      (unsigned long long)larder_hash64(name, strlen(name)), which);
}

larder_status output_folder_write(output_folder *folder, output_fill_fn fill, void *user,
                                  larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < folder->files.count; i++) {
        output_file *const file = &folder->files.items[i];
        char *const path = file->replaces ? waiting_path(file, "new") : cli_copy(file->target);
        file->existing_length = output_existing_length(file->target);
        larder_os_draft draft;
        status = cli_begin_draft(&draft, path, 0, error);
        if (status == LARDER_OK) {
            status = cli_end_draft(&draft, fill(user, file->number, &draft, error), error);
        }
        if (status == LARDER_OK) {
            file->stage = FILE_WRITTEN;
            status = cli_check_interrupt(folder->directory, error);
        } else {
            output_remove_made_folders(file->target, file->existing_length);
        }
        free(path);
        cli_progress("copying loose files", i, folder->files.count);
    }
    return status;
}

/* A name that could not be flushed has changed all the same. */
static larder_status move(const char *from, const char *to, larder_error *error)
{
    const larder_status status = larder_os_rename(from, to, error);
    return status == LARDER_NOT_DURABLE ? LARDER_OK : status;
}

larder_status output_folder_swap(output_folder *folder, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < folder->files.count; i++) {
        output_file *const file = &folder->files.items[i];
        if (!file->replaces) {
            continue;
        }
        char *const old_path = waiting_path(file, "old");
        char *const new_path = waiting_path(file, "new");
        status = move(file->target, old_path, error);
        if (status == LARDER_OK) {
            file->stage = FILE_SWAPPED;
            status = move(new_path, file->target, error);
        }
        free(new_path);
        free(old_path);
    }
    return status;
}

static void settle(const output_file *file, bool keep)
{
    if (!file->replaces) {
        if (!keep) {
            (void)larder_os_remove(file->target, NULL);
            output_remove_made_folders(file->target, file->existing_length);
        }
        return;
    }
    char *const old_path = waiting_path(file, "old");
    char *const new_path = waiting_path(file, "new");
    larder_error error;
    if (keep) {
        (void)larder_os_remove(old_path, NULL);
    } else if (file->stage == FILE_SWAPPED && move(old_path, file->target, &error) != LARDER_OK) {
        cli_error("%s; its earlier contents are in %s", error.message, old_path);
    }
    (void)larder_os_remove(new_path, NULL);
    free(new_path);
    free(old_path);
}

void output_folder_close(output_folder *folder, bool keep)
{
    for (size_t i = folder->files.count; i-- > 0;) {
        if (folder->files.items[i].stage != FILE_PLANNED) {
            settle(&folder->files.items[i], keep);
        }
        free(folder->files.items[i].target);
    }
    free(folder->files.items);
    cli_pack_close(&folder->earlier_pack);
}
