/* Walking each tree, laying them over one another, and checking that the paths can share a pack. */
#include "source_open.h"

#include "../../common/error.h"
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
#include "loose_copies.h"

/* ---- Walking one tree, and deciding what of it goes into the pack ---------------------------- */

typedef enum own_role { OWN_OUTPUT, OWN_LOOSE_TO, OWN_SECRET, OWN_KEY, OWN_ROLES } own_role;

typedef struct tree_walker {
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
} tree_walker;

typedef struct waiting_entry {
    char *spelled;
    larder_os_entry entry;
} waiting_entry;

typedef struct walked_folder {
    tree_walker *walk;
    const struct walked_folder *parent;
    const larder_os_entry *entry;
    size_t length; /* of its spelled path */
    bool holds_copies;
    waiting_entry *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
} walked_folder;

static bool is_same(const larder_os_info *own, const larder_os_entry *entry)
{
    return own->kind != 0 && own->inode == entry->inode && own->device == entry->device;
}

static own_role role_of(const tree_walker *walk, const larder_os_entry *entry)
{
    own_role role = OWN_OUTPUT;
    while (role < OWN_ROLES && !is_same(&walk->own[role], entry)) {
        role++;
    }
    return role;
}

/* What is wrong with a file's path, or NULL. */
static const char *find_fault(const tree_walker *walk, const char *path, bool is_ascii)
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

static larder_status add_file(tree_walker *walk, const char *path, const larder_os_entry *entry)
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
static larder_status find_private_key(const tree_walker *walk, const larder_os_entry *entry,
                                      bool *found)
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

static bool is_excluded(const tree_walker *walk, const char *path)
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

static larder_status admit(walked_folder *parent, const char *path, bool is_ascii,
                           const larder_os_entry *entry)
{
    tree_walker *const walk = parent->walk;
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
    walked_folder *const parent = sink;
    tree_walker *const walk = parent->walk;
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

static larder_status walk_folder(walked_folder *self);

static larder_status refuse_loop(const tree_walker *walk)
{
    return LARDER_FAIL(walk->error, LARDER_INVALID_ARGUMENT, walk->full.text,
                       "is a link loop; remove the link, or leave it out with --exclude");
}

static larder_status descend(walked_folder *parent, const waiting_entry *child)
{
    tree_walker *const walk = parent->walk;
    for (const walked_folder *above = parent; above != NULL; above = above->parent) {
        if (above->entry->inode == child->entry.inode &&
            above->entry->device == child->entry.device) {
            walk->full.text[--walk->full.length] = '\0';
            return refuse_loop(walk);
        }
    }
    (void)larder_path_set(&walk->spelled, larder_name_of(child->spelled));
    walked_folder below = {.walk = walk,
                           .parent = parent,
                           .entry = &child->entry,
                           .length = walk->spelled.length,
                           .holds_copies = parent->holds_copies ||
                                           role_of(walk, &child->entry) == OWN_LOOSE_TO};
    return walk_folder(&below);
}

static larder_status attend_to(walked_folder *parent, const waiting_entry *child)
{
    tree_walker *const walk = parent->walk;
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
static larder_status walk_folder(walked_folder *self)
{
    tree_walker *const walk = self->walk;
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
static larder_os_info identify(const tree_walker *walk, const char *path)
{
    larder_os_info info;
    const bool exists = path != NULL && larder_os_stat(path, &info, NULL) == LARDER_OK;
    return exists && walk->archive == NULL ? info : (larder_os_info){0};
}

/* Adds the files under `top`, which is that of the source's last tree, in any order. If the
 * --loose-to folder is among them, `copies` gets its path, which ends in '/'; otherwise NULL. */
static larder_status walk_source(const pack_options *options, const larder_os_entry *top,
                                 pack_source *source, const char **copies, larder_error *error)
{
    const uint32_t tree = (uint32_t)source->trees.count - 1;
    tree_walker walk = {.options = options,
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
    walked_folder root = {.walk = &walk, .entry = top};
    larder_status status =
        source_full_path(source, &(source_file){.spelled = "", .tree = tree}, &walk.full, error);
    if (status == LARDER_OK) {
        status = walk_folder(&root);
    }
    *copies = walk.copies;
    return status;
}

/* ---- All the trees as one -------------------------------------------------------------------- */

static int compare_files(const void *left, const void *right)
{
    const source_file *const a = left;
    const source_file *const b = right;
    const int order = strcmp(a->path, b->path);
    if (order != 0 || a->tree != b->tree) {
        return order != 0 ? order : a->tree < b->tree ? -1 : 1;
    }
    return strcmp(a->spelled, b->spelled);
}

static larder_status refuse_twins(const pack_source *source, const source_file *a,
                                  const source_file *b, larder_error *error)
{
    const char *const label = source->trees.items[a->tree].label;
    if (strcmp(a->spelled, b->spelled) == 0) {
        /* libarchive normalizes names, so it hides which of the two happened. */
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label,
                           "holds '%s' twice%s; keep only one", a->path,
                           larder_name_is_ascii(larder_name_of(a->path))
                               ? ""
                               : ", or under names that differ only in Unicode form");
    }
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label,
                       "'%s' and '%s' differ only in Unicode form, so a game cannot tell them "
                       "apart; rename or remove one",
                       a->spelled, b->spelled);
}

/* Of the files at one path, keeps that of the last tree. */
static larder_status overlay(pack_source *source, larder_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        const bool is_hidden = i + 1 < source->count && strcmp(file->path, file[1].path) == 0;
        if (is_hidden && file->tree == file[1].tree) {
            return refuse_twins(source, file, file + 1, error);
        }
        if (!is_hidden) {
            source->files[count++] = *file;
        }
    }
    source->hidden_count = source->count - count;
    source->count = count;
    return LARDER_OK;
}

/* Even from a later tree: to drop a whole folder for one file would hardly be meant. */
static larder_status refuse_files_over_folders(const pack_source *source, larder_error *error)
{
    for (size_t i = 0; i + 1 < source->count; i++) {
        const source_file *const file = &source->files[i];
        const source_file *const under = strncmp(file->path, file[1].path, strlen(file->path)) == 0
                                             ? source_file_under(source, file->path)
                                             : NULL;
        if (under != NULL) {
            larder_path as_file;
            larder_path as_folder;
            (void)source_full_path(source, file, &as_file, NULL);
            (void)source_full_path(source, under, &as_folder, NULL);
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, as_file.text,
                               "'%s' is both a file and a directory, which holds %s; rename one",
                               file->path, as_folder.text);
        }
    }
    return LARDER_OK;
}

/* Drops the files that lie in the --loose-to folder. They must be the earlier pack's copies, or the
 * pack would lose assets. */
static larder_status drop_copies(const pack_options *options, const char *copies,
                                 pack_source *source, larder_error *error)
{
    output_folder folder = loose_folder(options);
    const size_t length = strlen(copies);
    bool *const kept = cli_allocate(source->count, sizeof *kept);
    const source_file *asset = NULL;
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        larder_file earlier;
        kept[i] = file->tree + 1 != source->trees.count || strncmp(file->path, copies, length) != 0;
        if (!kept[i] && !output_folder_had(&folder, file->path + length, &earlier) &&
            (asset == NULL || strcmp(file->path, asset->path) < 0)) {
            asset = file;
        }
    }
    larder_status status = LARDER_OK;
    if (asset != NULL) {
        larder_path path;
        (void)source_full_path(source, asset, &path, NULL);
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path.text,
                             "is in the --loose-to folder, but is no copy that was made for this "
                             "pack; give --loose-to a folder outside the source, or leave that "
                             "folder out with --exclude '/%s'",
                             copies);
    }
    (void)source_narrow(source, kept);
    free(kept);
    output_folder_close(&folder, false);
    return status;
}

static const char *keep(pack_source *source, char *text)
{
    const char *const kept = cli_arena_copy(&source->strings, text, strlen(text));
    free(text);
    return kept;
}

static larder_status open_archive(const pack_options *options, pack_source *source,
                                  source_tree *tree, larder_os_entry *top, larder_error *error)
{
    const larder_status status = archive_tree_open(options, tree->label, &tree->archive, error);
    *top = archive_tree_top;
    if (status != LARDER_OK || options->folder == NULL) {
        return status;
    }
    if (!archive_tree_find(tree->archive, options->folder, top)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, tree->label,
                           "holds no folder '%s' for --folder", options->folder);
    }
    tree->label = keep(source, cli_format("%s/%s", tree->label, options->folder));
    return LARDER_OK;
}

static larder_status add_tree(const pack_options *options, const char *path, pack_source *source,
                              larder_error *error)
{
    LIST_ADD(source->trees, (source_tree){.label = path});
    source_tree *const tree = &source->trees.items[source->trees.count - 1];
    larder_os_info info;
    larder_status status = larder_os_stat(path, &info, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_os_entry top = {.type = LARDER_OS_DIRECTORY, .device = info.device, .inode = info.inode};
    if (info.kind == LARDER_FILE) {
        status = open_archive(options, source, tree, &top, error);
    }
    source->label = source->label != NULL
                        ? keep(source, cli_format("%s + %s", source->label, tree->label))
                        : tree->label;
    const char *copies = NULL;
    if (status == LARDER_OK) {
        status = walk_source(options, &top, source, &copies, error);
    }
    if (tree->archive != NULL) {
        archive_tree_forget_names(tree->archive);
    }
    return status == LARDER_OK && copies != NULL ? drop_copies(options, copies, source, error)
                                                 : status;
}

larder_status source_check_operands(const pack_options *options, larder_error *error)
{
    bool has_archive = false;
    for (size_t i = 0; i < options->sources.count; i++) {
        larder_os_info info;
        const larder_status status = larder_os_stat(options->sources.items[i], &info, error);
        if (status != LARDER_OK) {
            return status;
        }
        has_archive = has_archive || info.kind == LARDER_FILE;
    }
    return options->folder != NULL && !has_archive
               ? LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->sources.items[0],
                             "--folder is for archives; give that folder itself as the source")
               : LARDER_OK;
}

larder_status source_open(const pack_options *options, pack_source *source, larder_error *error)
{
    *source = (pack_source){.exclude_matched = cli_allocate(options->excludes.count, sizeof(bool))};
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < options->sources.count; i++) {
        status = add_tree(options, options->sources.items[i], source, error);
    }
    if (status != LARDER_OK || source->count == 0) {
        return status;
    }
    qsort(source->files, source->count, sizeof *source->files, compare_files);
    status = overlay(source, error);
    return status == LARDER_OK ? refuse_files_over_folders(source, error) : status;
}
