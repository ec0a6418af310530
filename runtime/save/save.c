/* Writing: saves, and the files and directories around them. */
#include "save.h"

#include "../context/context.h"

static larder_status place_relative(larder_context *context, const char *name, larder_path *path,
                                    larder_error *error)
{
    larder_path inside;
    larder_path_cut(&inside, 0);
    if (!larder_path_descend(&inside, larder_name_of(name)) || inside.length > LARDER_MAX_NAME) {
        return larder_name_too_long(name, LARDER_MAX_NAME, error);
    }
    if (larder_climbs_out(larder_name_of_path(&inside))) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, name,
                           "a relative name cannot leave the writable directory");
    }
    const larder_ticket ticket = larder_pin(context);
    const char *const writable = larder_current(context)->settings.writable;
    const larder_status status = larder_find_place(
        context, LARDER_OS_SAVES, writable[0] != '\0' ? writable : NULL, path, error);
    larder_unpin(context, ticket);
    if (status == LARDER_OK) {
        (void)larder_path_append(path, larder_name_of_path(&inside));
    }
    return status;
}

static larder_status place_name(larder_context *context, const char *name, larder_path *path,
                                larder_error *error)
{
    larder_path_cut(path, 0);
    if (name == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the name is NULL");
    }
    if (larder_anchor_length(larder_name_of(name)) == 0) {
        return place_relative(context, name, path, error);
    }
    return larder_path_clean(path, larder_name_of(name)) ? LARDER_OK
                                                         : larder_path_too_long(name, error);
}

larder_status larder_writable_path(larder_context *context, const char *name, larder_path *path,
                                   larder_error *error)
{
    const larder_status status = place_name(context, name, path, error);
    if (status == LARDER_OK) {
        const larder_ticket ticket = larder_pin(context);
        larder_mark_as_save(larder_current(context), path);
        larder_unpin(context, ticket);
    }
    return status;
}

larder_status larder_downloads_path(larder_context *context, const char *name, larder_path *path,
                                    larder_error *error)
{
    larder_status status = place_name(context, name, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (LARDER_OS_IS_ANDROID && larder_anchor_length(larder_name_of(name)) == 0) {
        (void)larder_move_beside_files(path, "no_backup");
    }
    status = larder_os_make_directories(path->text, error);
    if (status == LARDER_OK) {
        larder_os_skip_backup(path->text);
    }
    return status;
}

/* The path of something to replace or remove. A name that came out empty by mistake must not take
 * every save with it. */
static larder_status place_entry(larder_context *context, const char *name, larder_path *path,
                                 larder_error *error)
{
    const larder_status status = place_name(context, name, path, error);
    if (status == LARDER_OK && path->text[path->length - 1] == '/') {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path->text,
                           "\"%s\" names this directory itself, not something in it", name);
    }
    return status;
}

/* Even a failure may have changed something. */
static larder_status changed(larder_context *context, larder_status status)
{
    larder_refresh(context);
    return status;
}

larder_status larder_write(larder_context *context, const char *name, const void *data, size_t size,
                           larder_error *error)
{
    larder_path path;
    larder_status status = place_entry(context, name, &path, error);
    if (status == LARDER_OK && !larder_can_name_file(larder_name_of(name))) {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, name, "it names a directory");
    }
    if (status != LARDER_OK) {
        return status;
    }
    status = larder_make_parent(&path, error);
    if (status == LARDER_OK) {
        status = larder_os_follow_links(&path, error);
    }
    if (status == LARDER_OK) {
        status = larder_replace_file(path.text, LARDER_DRAFT_DURABLE, data, size, error);
    }
    return changed(context, status);
}

larder_status larder_write_text(larder_context *context, const char *name, const char *text,
                                larder_error *error)
{
    return larder_write(context, name, text, strlen(text), error);
}

larder_status larder_make_directory(larder_context *context, const char *name, larder_error *error)
{
    larder_path path;
    const larder_status status = place_name(context, name, &path, error);
    return status == LARDER_OK ? changed(context, larder_os_make_directories(path.text, error))
                               : status;
}

larder_status larder_rename(larder_context *context, const char *from, const char *to,
                            larder_error *error)
{
    larder_path old_path;
    larder_path new_path;
    larder_status status = place_entry(context, from, &old_path, error);
    if (status == LARDER_OK) {
        status = place_entry(context, to, &new_path, error);
    }
    larder_os_info info;
    if (status == LARDER_OK && larder_os_stat(old_path.text, &info, NULL) == LARDER_OK) {
        status = larder_make_parent(&new_path, error);
    }
    return status == LARDER_OK
               ? changed(context, larder_os_rename(old_path.text, new_path.text, error))
               : status;
}

larder_status larder_remove(larder_context *context, const char *name, larder_error *error)
{
    larder_path path;
    const larder_status status = place_entry(context, name, &path, error);
    return status == LARDER_OK ? changed(context, larder_os_remove(path.text, error)) : status;
}

larder_status larder_remove_tree(larder_context *context, const char *name, larder_error *error)
{
    larder_path path;
    const larder_status status = place_entry(context, name, &path, error);
    return status == LARDER_OK ? changed(context, larder_os_remove_tree(path.text, error)) : status;
}
