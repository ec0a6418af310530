/* The walk. A directory is listed to its end before any of its subdirectories is opened, so depth
 * costs no descriptors. Whatever gets a message waits in sorted order, so messages do not depend on
 * the order in which the disk lists things. */
#include "walk.h"

#include "../../common/format/format.h"
#include "../../common/names.h"
#include "../support/files.h"
#include "../support/interrupt.h"
#include "../support/key_file.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/unicode.h"
#include "archive_tree.h"
#include "file_limit.h"

typedef enum own_role { OWN_OUTPUT, OWN_LOOSE_TO, OWN_SECRET, OWN_KEY, OWN_ROLES } own_role;

typedef struct walker {
    const pack_options *options;
    pack_source *source;
    uint32_t tree;
    const archive_tree *archive;
    const char *copies;
    larder_os_info own[OWN_ROLES]; /* of kind 0 where there is none */
    larder_os_info output_folder;  /* likewise */
    larder_path spelled;           /* of the entry in hand; a directory's ends in '/' */
    larder_path full;
    larder_error *error;
} walker;

typedef struct waiting_entry {
    char *spelled;
    larder_os_entry entry;
} waiting_entry;

typedef struct folder {
    walker *walk;
    const struct folder *parent;
    const larder_os_entry *entry;
    size_t length; /* of its spelled path */
    bool holds_copies;
    waiting_entry *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
} folder;

static bool is_same(const larder_os_info *own, const larder_os_entry *entry)
{
    return own->kind != 0 && own->inode == entry->inode && own->device == entry->device;
}

static own_role role_of(const walker *walk, const larder_os_entry *entry)
{
    own_role role = OWN_OUTPUT;
    while (role < OWN_ROLES && !is_same(&walk->own[role], entry)) {
        role++;
    }
    return role;
}

/* What is wrong with a file's path, or NULL. */
static const char *find_fault(const walker *walk, const char *path, bool is_ascii)
{
    if (!is_ascii && !cli_is_utf8(path)) {
        return walk->archive != NULL
                   ? "its name is not UTF-8; give the archive's encoding with --charset"
                   : "its name is not UTF-8; rename it, or leave it out with --exclude";
    }
    if (strchr(path, '\\') != NULL) {
        return "its name holds a backslash, which a game would take for a separator; rename it, or "
               "leave it out with --exclude";
    }
    return NULL;
}

static larder_status add_file(walker *walk, const char *path, const larder_os_entry *entry)
{
    pack_source *const source = walk->source;
    if (source->count == LARDER_MAX_FILES) {
        return refuse_too_many_files(source->label, walk->error);
    }
    source_file file = {.size = entry->size, .stamp = entry->stamp, .tree = walk->tree};
    file.path = file.spelled = cli_arena_copy(&source->strings, path, strlen(path));
    if (strcmp(path, walk->spelled.text) != 0) {
        file.spelled = cli_arena_copy(&source->strings, walk->spelled.text, walk->spelled.length);
    }
    source->files = cli_grow(source->files, &source->capacity, source->count + 1, sizeof file);
    source->files[source->count++] = file;
    cli_progress("finding files", source->count, 0);
    return LARDER_OK;
}

/* Whether the regular file in hand is a signing secret or a cipher key. */
static larder_status find_private_key(const walker *walk, const larder_os_entry *entry, bool *found)
{
    *found = false;
    if (!cli_may_be_key(walk->spelled.text, entry->size)) {
        return LARDER_OK;
    }
    const source_file file = {.spelled = walk->spelled.text,
                              .size = entry->size,
                              .stamp = entry->stamp,
                              .tree = walk->tree};
    char head[CLI_KEY_HEAD_SIZE];
    const size_t size = entry->size < sizeof head ? (size_t)entry->size : sizeof head;
    const larder_status status = source_read(walk->source, &file, 0, head, size, walk->error);
    if (status == LARDER_OK) {
        const larder_key_kind kind = cli_kind_of_key(head, size);
        *found = kind == LARDER_KEY_SECRET || kind == LARDER_KEY_CIPHER;
    }
    larder_wipe(head, sizeof head);
    return status;
}

static bool is_excluded(const walker *walk, const char *path)
{
    const larder_strings globs = walk->options->excludes;
    bool excluded = false;
    for (size_t i = 0; i < globs.count; i++) {
        if (cli_glob_matches(globs.items[i], path)) {
            walk->source->exclude_matched[i] = excluded = true;
        }
    }
    return excluded;
}

/* macOS writes "._a.png" beside "a.png" on a disk or in an archive that has no place for its
 * attributes. */
static bool is_companion(const char *path)
{
    return strncmp(path + larder_base_start(larder_name_of(path)), "._", 2) == 0;
}

static larder_status admit(folder *parent, const char *path, bool is_ascii,
                           const larder_os_entry *entry)
{
    walker *const walk = parent->walk;
    const own_role role = role_of(walk, entry);
    if (is_excluded(walk, path) || is_companion(path) || role == OWN_OUTPUT) {
        return LARDER_OK;
    }
    if (role == OWN_LOOSE_TO) {
        if (!walk->options->quiet) {
            cli_note("%s: left out of the pack, since --loose-to names it",
                     walk->options->loose_to);
        }
        /* With the pack in it, it is where the game is built, and all else there is no asset. */
        if (entry->type != LARDER_OS_DIRECTORY || is_same(&walk->output_folder, entry) ||
            walk->copies != NULL) {
            return LARDER_OK;
        }
        walk->copies = cli_arena_copy(&walk->source->strings, path, strlen(path));
    }
    if (strlen(path) > LARDER_MAX_NAME) {
        return LARDER_FAIL(walk->error, LARDER_OVER_LIMIT, path,
                           "its path is over the limit of %s; shorten it",
                           cli_count(LARDER_MAX_NAME, "byte").text);
    }
    if (entry->type == LARDER_OS_REGULAR && role == OWN_ROLES &&
        !find_fault(walk, path, is_ascii)) {
        bool is_key;
        const larder_status status = find_private_key(walk, entry, &is_key);
        if (status != LARDER_OK) {
            return status;
        }
        if (!is_key) {
            return add_file(walk, path, entry);
        }
    }
    parent->waiting = cli_grow(parent->waiting, &parent->waiting_capacity,
                               parent->waiting_count + 1, sizeof *parent->waiting);
    parent->waiting[parent->waiting_count++] =
        (waiting_entry){cli_copy(walk->spelled.text), *entry};
    return LARDER_OK;
}

static larder_status see_entry(void *sink, const char *name, const larder_os_entry *entry)
{
    folder *const parent = sink;
    walker *const walk = parent->walk;
    larder_status status = cli_check_interrupt(walk->options->output, walk->error);
    if (status != LARDER_OK || cli_is_junk(name)) {
        return status;
    }
    walk->spelled.length = parent->length;
    if (!larder_path_append(&walk->spelled, larder_name_of(name)) ||
        (entry->type == LARDER_OS_DIRECTORY && !larder_path_end_directory(&walk->spelled))) {
        return LARDER_FAIL(walk->error, LARDER_OVER_LIMIT, name, "its path is over the limit of %s",
                           cli_count(LARDER_MAX_NAME, "byte").text);
    }
    if (larder_name_is_ascii(larder_name_of_path(&walk->spelled))) {
        return admit(parent, walk->spelled.text, true, entry);
    }
    char *const path = cli_nfc(walk->spelled.text);
    status = admit(parent, path, false, entry);
    free(path);
    return status;
}

static larder_status walk_folder(folder *self);

static larder_status refuse_loop(const walker *walk)
{
    return LARDER_FAIL(walk->error, LARDER_INVALID_ARGUMENT, walk->full.text,
                       "is a link loop; remove the link, or leave it out with --exclude");
}

static larder_status descend(folder *parent, const waiting_entry *child)
{
    walker *const walk = parent->walk;
    for (const folder *above = parent; above != NULL; above = above->parent) {
        if (above->entry->inode == child->entry.inode &&
            above->entry->device == child->entry.device) {
            walk->full.text[--walk->full.length] = '\0';
            return refuse_loop(walk);
        }
    }
    (void)larder_path_set(&walk->spelled, larder_name_of(child->spelled));
    folder below = {.walk = walk,
                    .parent = parent,
                    .entry = &child->entry,
                    .length = walk->spelled.length,
                    .holds_copies =
                        parent->holds_copies || role_of(walk, &child->entry) == OWN_LOOSE_TO};
    return walk_folder(&below);
}

static larder_status attend_to(folder *parent, const waiting_entry *child)
{
    walker *const walk = parent->walk;
    const char *const full = walk->full.text;
    const source_file file = {.spelled = child->spelled, .tree = walk->tree};
    const larder_status status = source_full_path(walk->source, &file, &walk->full, walk->error);
    if (status != LARDER_OK) {
        return status;
    }
    switch (child->entry.type) {
    case LARDER_OS_DIRECTORY:
        return descend(parent, child);
    case LARDER_OS_LOOP:
        return refuse_loop(walk);
    case LARDER_OS_DANGLING:
        cli_warning("%s: left out, since it is a dangling link", full);
        break;
    case LARDER_OS_SPECIAL:
        cli_warning("%s: left out, since it is not a regular file", full);
        break;
    case LARDER_OS_REGULAR:
        if (find_fault(walk, child->spelled, false) != NULL) {
            return LARDER_FAIL(walk->error, LARDER_BAD_ENCODING, full, "%s",
                               find_fault(walk, child->spelled, false));
        }
        cli_warning("%s: left out, since it is a private key; keep it outside the source", full);
        break;
    }
    return LARDER_OK;
}

static int compare_waiting(const void *a, const void *b)
{
    return strcmp(((const waiting_entry *)a)->spelled, ((const waiting_entry *)b)->spelled);
}

/* Expects the folder's path in `walk->spelled`, and its full path in `walk->full`. */
static larder_status walk_folder(folder *self)
{
    walker *const walk = self->walk;
    if (is_same(&walk->output_folder, self->entry)) {
        cli_warning("%s: lies inside its own source, so shipping %s would ship every asset twice; "
                    "give -o a path outside it",
                    walk->options->output, walk->source->trees.items[walk->tree].label);
    }
    if (walk->options->loose_to != NULL && walk->archive == NULL && !self->holds_copies) {
        source_note_directory(walk->source, self->entry);
    }
    larder_status status = walk->archive != NULL
                               ? archive_tree_scan(walk->archive, self->entry, see_entry, self)
                               : larder_os_scan(walk->full.text, see_entry, self, walk->error);
    if (self->waiting_count > 0) {
        qsort(self->waiting, self->waiting_count, sizeof *self->waiting, compare_waiting);
    }
    for (size_t i = 0; i < self->waiting_count; i++) {
        if (status == LARDER_OK) {
            status = attend_to(self, &self->waiting[i]);
        }
        free(self->waiting[i].spelled);
    }
    free(self->waiting);
    return status;
}

/* Of kind 0 if the walk cannot meet it. */
static larder_os_info identify(const walker *walk, const char *path)
{
    larder_os_info info;
    const bool exists = path != NULL && larder_os_stat(path, &info, NULL) == LARDER_OK;
    return exists && walk->archive == NULL ? info : (larder_os_info){0};
}

larder_status walk_source(const pack_options *options, const larder_os_entry *top,
                          pack_source *source, const char **copies, larder_error *error)
{
    const uint32_t tree = (uint32_t)source->trees.count - 1;
    walker walk = {.options = options,
                   .source = source,
                   .tree = tree,
                   .archive = source->trees.items[tree].archive,
                   .error = error};
    const char *const own[OWN_ROLES] = {[OWN_OUTPUT] = options->output,
                                        [OWN_LOOSE_TO] = options->loose_to,
                                        [OWN_SECRET] = options->keys.sign,
                                        [OWN_KEY] = cli_cipher_key(&options->keys)};
    for (size_t i = 0; i < OWN_ROLES; i++) {
        walk.own[i] = identify(&walk, own[i]);
    }
    char *const above_output = cli_parent(options->output);
    walk.output_folder = identify(&walk, above_output);
    free(above_output);
    folder root = {.walk = &walk, .entry = top};
    larder_status status =
        source_full_path(source, &(source_file){.spelled = "", .tree = tree}, &walk.full, error);
    if (status == LARDER_OK) {
        status = walk_folder(&root);
    }
    *copies = walk.copies;
    return status;
}
