/* Turning the directories that a game names, or leaves to the platform, into absolute ones. */
#include "context.h"

/* So that the root plus any path is a full path, and joining them cannot fail. */
enum { LONGEST_ROOT = LARDER_MAX_FULL_PATH - LARDER_MAX_NAME - 64 };

static larder_status end_directory(larder_path *directory, const char *name, larder_error *error)
{
    if (!larder_path_end_directory(directory) || directory->length > LONGEST_ROOT) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, name,
                           "over the limit of %d bytes in a directory's path", LONGEST_ROOT);
    }
    return LARDER_OK;
}

/* A name that had room can only have failed by climbing. */
static larder_status cannot_locate(const larder_roots *roots, const char *given,
                                   larder_error *error)
{
    return roots->root.length + strlen(given) < LARDER_MAX_FULL_PATH - 1
               ? LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, given, "it leaves the virtual root")
               : larder_path_too_long(given, error);
}

static larder_status absolute_root(const larder_context *context, const char *given,
                                   larder_path *root, larder_error *error)
{
    const larder_roots roots = {{"", 0}, context->disk.virtual_name};
    larder_status status = LARDER_OK;
    if (given == NULL) {
        return larder_find_place(context, LARDER_OS_RESOURCES, NULL, root, error);
    }
    const larder_name name = larder_name_of(given);
    if (larder_roots_absolute(&roots, name) || larder_disk_is_virtual(&context->disk, given)) {
        if (!larder_roots_clean(&roots, name, root)) {
            return cannot_locate(&roots, given, error);
        }
    } else {
        status = larder_os_find_place(LARDER_OS_WORKING, NULL, root, error);
        if (status == LARDER_OK && !larder_path_descend(root, name)) {
            return larder_path_too_long(given, error);
        }
    }
    return status == LARDER_OK ? end_directory(root, given, error) : status;
}

larder_status larder_find_root(const larder_context *context, const char *given, larder_live live,
                               larder_path *root, larder_error *error)
{
    larder_status status = absolute_root(context, given, root, error);
    /* The virtual root itself is there by definition. */
    if (status != LARDER_OK || live == LARDER_LIVE_OFF ||
        larder_name_compare(larder_name_of_path(root), context->disk.virtual_name) == 0) {
        return status;
    }
    larder_os_info info;
    status = larder_disk_stat(&context->disk, root->text, &info, error);
    if (status == LARDER_NOT_FOUND || (status == LARDER_OK && info.kind != LARDER_DIRECTORY)) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, root->text, "the root is not a directory");
    }
    return status;
}

larder_status larder_locate(const larder_context *context, const char *given, larder_path *path,
                            larder_error *error)
{
    const larder_ticket ticket = larder_pin(context);
    const larder_roots *const roots = &larder_current(context)->roots;
    const larder_status status = larder_roots_locate(roots, larder_name_of(given), path)
                                     ? LARDER_OK
                                     : cannot_locate(roots, given, error);
    larder_unpin(context, ticket);
    return status;
}

larder_status larder_locate_writable(const larder_context *context, const char *given,
                                     larder_path *directory, larder_error *error)
{
    larder_status status = larder_locate(context, given, directory, error);
    if (status == LARDER_OK) {
        status = end_directory(directory, given, error);
    }
    if (status == LARDER_OK && larder_disk_is_virtual(&context->disk, directory->text)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, directory->text,
                           "a virtual root cannot be written to");
    }
    return status;
}

larder_status larder_find_place(const larder_context *context, larder_os_place place,
                                const char *chosen, larder_path *directory, larder_error *error)
{
    larder_path found;
    if (chosen == NULL) {
        const larder_status status = larder_os_find_place(place, context->app_name, &found, error);
        if (status != LARDER_OK) {
            return status;
        }
        chosen = found.text;
    }
    if (!larder_path_clean(directory, larder_name_of(chosen))) {
        return larder_path_too_long(chosen, error);
    }
    return end_directory(directory, chosen, error);
}

bool larder_move_beside_files(larder_path *path, const char *sibling)
{
    const char *const files = strstr(path->text, "/files/");
    larder_path moved;
    return files != NULL &&
           larder_path_set(&moved, (larder_name){path->text, (size_t)(files - path->text) + 1}) &&
           larder_path_append(&moved, larder_name_of(sibling)) &&
           larder_path_append(&moved, larder_name_of(files + strlen("/files"))) &&
           larder_path_set(path, larder_name_of_path(&moved));
}
