/* Directories and links over an archive's sorted members. All that a directory holds is one run of
 * them, so its identity is that run's start (`inode`) and the length of its path (`device`). */
#include "archive_tree.h"

#include "../../common/names.h"
#include "../support/unicode.h"
#include "archive_members.h"

enum { MOST_LINKS = 40 }; /* followed for one name, as on Linux */

struct archive_tree {
    archive_members members;
    larder_os_draft scratch;
};

const larder_os_entry archive_tree_top = {.type = LARDER_OS_DIRECTORY};

/* ---- Finding --------------------------------------------------------------------------------- */

/* The first member whose path is not before this one. */
static size_t lower_bound(const archive_tree *tree, const char *path)
{
    size_t low = 0;
    size_t high = tree->members.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(tree->members.items[middle].path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool starts_with(const archive_tree *tree, size_t number, const char *prefix, size_t length)
{
    return number < tree->members.count &&
           strncmp(tree->members.items[number].path, prefix, length) == 0;
}

static archive_member *find_member(const archive_tree *tree, const char *path)
{
    const size_t number = lower_bound(tree, path);
    return starts_with(tree, number, path, strlen(path) + 1) ? &tree->members.items[number] : NULL;
}

static larder_os_entry directory_at(size_t first, size_t length)
{
    return (larder_os_entry){.type = LARDER_OS_DIRECTORY, .device = length, .inode = first};
}

/* ---- Following links ------------------------------------------------------------------------- */

typedef struct follower {
    const archive_tree *tree;
    larder_path at; /* the directory reached so far: empty, or ending in '/' */
    unsigned links;
} follower;

static const larder_os_entry dangling = {.type = LARDER_OS_DANGLING};

static larder_os_entry follow_member(follower *self, const archive_member *member);

static void drop_last_part(larder_path *path)
{
    path->length = larder_base_start((larder_name){path->text, path->length - 1});
    path->text[path->length] = '\0';
}

static larder_os_entry follow_part(follower *self, larder_name part)
{
    larder_path *const at = &self->at;
    if (larder_name_compare(part, larder_name_of("..")) == 0) {
        if (at->length == 0) {
            return dangling;
        }
        drop_last_part(at);
    } else if (part.length > 0 && larder_name_compare(part, larder_name_of(".")) != 0) {
        if (!larder_path_append(at, part)) {
            return dangling;
        }
        const archive_member *const member = find_member(self->tree, at->text);
        if (member != NULL) {
            return follow_member(self, member);
        }
        if (!larder_path_end_directory(at)) {
            return dangling;
        }
    }
    const size_t first = lower_bound(self->tree, at->text);
    return starts_with(self->tree, first, at->text, at->length) ? directory_at(first, at->length)
                                                                : dangling;
}

static larder_os_entry follow_member(follower *self, const archive_member *member)
{
    if (member->link == NULL) {
        return (larder_os_entry){.type = member->is_special ? LARDER_OS_SPECIAL : LARDER_OS_REGULAR,
                                 .size = member->size,
                                 .stamp = member->offset};
    }
    if (++self->links > MOST_LINKS) {
        return (larder_os_entry){.type = LARDER_OS_LOOP};
    }
    const size_t base = member->is_hard_link ? 0 : larder_base_start(larder_name_of(member->path));
    (void)larder_path_set(&self->at, (larder_name){member->path, base});

    const char *rest = member->link;
    if (*rest == '\0' || *rest == '/') {
        return dangling;
    }
    for (;; rest++) {
        const size_t length = strcspn(rest, "/");
        const larder_os_entry entry = follow_part(self, (larder_name){rest, length});
        rest += length;
        if (*rest == '\0' || entry.type == LARDER_OS_LOOP) {
            return entry;
        }
        if (entry.type != LARDER_OS_DIRECTORY) {
            return dangling;
        }
    }
}

/* ---- The tree -------------------------------------------------------------------------------- */

bool archive_tree_find(const archive_tree *tree, const char *path, larder_os_entry *directory)
{
    char *const nfc = cli_nfc(path); /* as libarchive gives names */
    larder_path clean;
    *directory = dangling;
    if (larder_path_clean(&clean, larder_name_of(nfc))) {
        const archive_member link = {.path = "", .link = clean.length > 0 ? clean.text : "."};
        *directory = follow_member(&(follower){.tree = tree}, &link);
    }
    free(nfc);
    return directory->type == LARDER_OS_DIRECTORY;
}

larder_status archive_tree_scan(const archive_tree *tree, const larder_os_entry *directory,
                                larder_os_scan_fn add, void *sink)
{
    const archive_member *const members = tree->members.items;
    const size_t start = (size_t)directory->device;
    size_t number = (size_t)directory->inode;
    const char *const prefix = tree->members.count > 0 ? members[number].path : "";
    follower links = {.tree = tree};
    larder_status status = LARDER_OK;
    while (status == LARDER_OK && starts_with(tree, number, prefix, start)) {
        const archive_member *const member = &members[number++];
        const char *const name = member->path + start;
        const size_t length = strcspn(name, "/");
        if (name[length] == '/') {
            const larder_os_entry entry = directory_at(number - 1, start + length + 1);
            char *const part = cli_copy_n(name, length);
            status = add(sink, part, &entry);
            free(part);
            while (starts_with(tree, number, member->path, start + length + 1)) {
                number++;
            }
        } else if (length > 0) {
            links.links = 0;
            const larder_os_entry entry = follow_member(&links, member);
            status = add(sink, name, &entry);
        }
    }
    return status;
}

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const archive_member *)a)->path, ((const archive_member *)b)->path);
}

/* cpio and xar put the bytes of hard-linked files with the last of them, not the first. */
static void hand_bytes_to_targets(archive_tree *tree)
{
    for (size_t i = 0; i < tree->members.count; i++) {
        const archive_member *const link = &tree->members.items[i];
        archive_member *const target =
            link->is_hard_link && link->size > 0 ? find_member(tree, link->link) : NULL;
        if (target != NULL) {
            target->size = link->size;
            target->offset = link->offset;
        }
    }
}

larder_status archive_tree_open(const pack_options *options, const char *path, archive_tree **tree,
                                larder_error *error)
{
    archive_tree *const self = cli_allocate(1, sizeof *self);
    larder_status status =
        larder_os_draft_begin(&self->scratch, options->output, LARDER_DRAFT_PRIVATE, error);
    if (status != LARDER_OK) {
        free(self);
        return status;
    }
    *tree = self;
    status = archive_members_extract(path, options->charset, &self->scratch, &self->members, error);
    if (status == LARDER_OK && self->members.count > 0) {
        qsort(self->members.items, self->members.count, sizeof(archive_member), compare_members);
        hand_bytes_to_targets(self);
    }
    return status;
}

void archive_tree_forget_names(archive_tree *tree)
{
    free(tree->members.items);
    cli_arena_release(&tree->members.strings);
    tree->members = (archive_members){0};
}

void archive_tree_close(archive_tree *tree)
{
    if (tree != NULL) {
        archive_tree_forget_names(tree);
        larder_os_draft_discard(&tree->scratch);
        free(tree);
    }
}

larder_status archive_tree_read(const archive_tree *tree, uint64_t offset, void *buffer,
                                size_t size, larder_error *error)
{
    return larder_os_read(&tree->scratch.file, tree->scratch.target, offset, buffer, size, error);
}
