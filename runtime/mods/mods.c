/* A folder of mods. The layers themselves remember which folder they came from, so a further call
 * needs no other record of the last one. */
#include <larder/mods.h>

#include "../../common/hash.h"
#include "../context/options.h"
#include "../mount/mount.h"
#include "fitted_layer.h"
#include "wrapping.h"

#include <stdlib.h>

typedef struct mods_pass {
    larder_context *context;
    larder_mods_options options;
    larder_path folder; /* absolute, with a final '/' */
    larder_mod_terms terms;

    /* What the last call left, back to front. One that stays is taken out. */
    const larder_mounted **former;
    size_t former_count;
    size_t next_former; /* none before this can stay and keep the order */

    larder_status status; /* of the first mod that was skipped */
    larder_error *error;
} mods_pass;

/* ---- What is in the folder ------------------------------------------------------------------- */

static larder_status add_mod_entry(void *entries, const char *name, larder_kind kind)
{
    if (name[0] != '.' && !larder_is_junk_in_mod(larder_name_of(name))) {
        larder_entries_add(entries, larder_name_of(name), kind);
    }
    return LARDER_OK;
}

static int compare_mod_names(const void *left, const void *right)
{
    const char *const a = ((const larder_entry *)left)->name;
    const char *const b = ((const larder_entry *)right)->name;
    size_t i = 0;
    while (a[i] != '\0' && larder_fold(a[i]) == larder_fold(b[i])) {
        i++;
    }
    const int order = (uint8_t)larder_fold(a[i]) - (uint8_t)larder_fold(b[i]);
    return order != 0 ? order : strcmp(a, b);
}

static bool names_an_archive(const char *name)
{
    const larder_name extension = larder_name_of(larder_extension(name));
    return larder_name_equal_folded(extension, larder_name_of(".lpak")) ||
           larder_name_equal_folded(extension, larder_name_of(".zip"));
}

/* Asks the disk, whatever the live fallback. Notes such as "put your mods here.txt" are left out.
 */
static larder_status list_mods(larder_context *context, const char *folder, larder_listing *mods,
                               larder_error *error)
{
    *mods = (larder_listing){0};
    larder_entries entries = {.allocator = &context->allocator};
    larder_status status = larder_disk_list(&context->disk, folder, add_mod_entry, &entries, error);
    if (status == LARDER_OK && !larder_entries_list(&entries, mods)) {
        status = LARDER_OUT_OF_MEMORY(error, folder);
    }
    larder_buffer_release(&entries);
    size_t kept = 0;
    for (size_t i = 0; i < mods->count; i++) {
        const larder_entry entry = mods->entries[i];
        mods->entries[kept] = entry;
        kept += entry.kind == LARDER_DIRECTORY || names_an_archive(entry.name) ||
                !larder_is_for_people(larder_name_of(entry.name));
    }
    mods->count = kept;
    if (kept > 0) {
        qsort(mods->entries, kept, sizeof *mods->entries, compare_mod_names);
    }
    return status == LARDER_NOT_FOUND ? LARDER_OK : status;
}

/* A directory that holds only a pack or a zip, as a store's workshop delivers one, stands for it.
 * A directory's path gets a final '/', as its layer's has. */
static larder_status locate_mod(const mods_pass *pass, const char *name, larder_path *path,
                                larder_os_info *info, larder_error *error)
{
    larder_context *const context = pass->context;
    larder_status status = LARDER_OK;
    if (name == NULL || name[0] == '\0') {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "a mod in `order` has no name");
    } else if (larder_is_absolute(context, name)) {
        status = larder_locate(context, name, path, error);
    } else if (!larder_path_set(path, larder_name_of_path(&pass->folder)) ||
               !larder_path_descend(path, larder_name_of(name))) {
        status = larder_path_too_long(name, error);
    }
    if (status == LARDER_OK) {
        status = larder_disk_stat(&context->disk, path->text, info, error);
    }
    if (status != LARDER_OK || info->kind != LARDER_DIRECTORY) {
        return status;
    }
    larder_listing inside = {0};
    status = larder_path_end_directory(path) ? list_mods(context, path->text, &inside, error)
                                             : larder_path_too_long(name, error);
    if (status == LARDER_OK && inside.count == 1 && inside.entries[0].kind == LARDER_FILE &&
        names_an_archive(inside.entries[0].name)) {
        status = larder_path_append(path, larder_name_of(inside.entries[0].name))
                     ? larder_disk_stat(&context->disk, path->text, info, error)
                     : larder_path_too_long(name, error);
    }
    larder_free(context, inside.entries);
    return status;
}

/* ---- One mod --------------------------------------------------------------------------------- */

/* A directory's own time does not tell what has changed deep inside it. */
static bool is_unchanged_mod(const mods_pass *pass, const larder_mounted *layer,
                             const larder_os_info *info)
{
    const larder_os_info *const then = &layer->place.info;
    return info->kind == LARDER_FILE && then->size == info->size && then->inode == info->inode &&
           then->modified == info->modified && then->changed == info->changed &&
           layer->place.mod.allow_unsigned == pass->terms.allow_unsigned;
}

static larder_status say_what_to_change(const mods_pass *pass, const char *path,
                                        larder_status status, larder_error *error)
{
    if (status == LARDER_UNTRUSTED) {
        return LARDER_FAIL(error, status, path,
                           "it is not a pack that the game's maker signed, and the game does not "
                           "set allow_unsigned for its mods");
    }
    if (status == LARDER_NOT_A_PACK && larder_pointer_load(&pass->context->zip_opener) == NULL) {
        return LARDER_FAIL(error, status, path,
                           "it is not a pack, and the game does not call larder_accept_zips; if it "
                           "is a zip, extract it");
    }
    return status;
}

static LARDER_NOINLINE larder_status mount_mod(mods_pass *pass, const char *name,
                                               larder_layer *layer, larder_error *error)
{
    larder_path path;
    larder_os_info info;
    larder_status status = locate_mod(pass, name, &path, &info, error);
    if (status != LARDER_OK) {
        return status;
    }
    size_t at = pass->next_former;
    while (at < pass->former_count && strcmp(pass->former[at]->place.path, path.text) != 0) {
        at++;
    }
    const larder_mounted *const former = at < pass->former_count ? pass->former[at] : NULL;
    const larder_mount_options options = {.on_change = pass->options.on_change,
                                          .user = pass->options.user,
                                          .replace = former != NULL ? former->id : 0};
    if (former != NULL && is_unchanged_mod(pass, former, &info)) {
        *layer = former->id;
    } else {
        status = larder_mount_mod(pass->context, path.text, &options, &pass->terms, layer, error);
    }
    if (status == LARDER_OK && former != NULL) {
        pass->former[at] = NULL;
    }
    /* A new layer goes in front of all the former ones, so what follows it must be new too. */
    if (status == LARDER_OK) {
        pass->next_former = former != NULL ? at + 1 : pass->former_count;
    }
    return say_what_to_change(pass, path.text, status, error);
}

static void take_mod(mods_pass *pass, const char *name)
{
    larder_error error;
    larder_mod mod = {.name = name};
    mod.status = mount_mod(pass, name, &mod.layer, &error);
    if (mod.status != LARDER_OK && pass->status == LARDER_OK) {
        pass->status = mod.status;
        if (pass->error != NULL) {
            *pass->error = error;
        }
    }
    if (pass->options.on_mod != NULL) {
        const larder_mounted *const layer =
            larder_stack_find(&larder_current(pass->context)->stack, mod.layer);
        const larder_fit *const fit = layer != NULL ? larder_fit_of(layer) : NULL;
        const char *const warning = fit != NULL ? fit->warning : NULL;
        mod.message = mod.status != LARDER_OK ? error.message : warning;
        pass->options.on_mod(pass->options.user, &mod);
    }
}

/* ---- All of them ----------------------------------------------------------------------------- */

static bool find_former_mods(mods_pass *pass)
{
    const larder_stack *const stack = &larder_current(pass->context)->stack;
    pass->former =
        larder_allocate(&pass->context->allocator, (uint64_t)stack->count * sizeof(void *));
    for (size_t i = stack->count; pass->former != NULL && i-- > 0;) {
        if (stack->layers[i]->place.mod.folder == pass->terms.folder) {
            pass->former[pass->former_count++] = stack->layers[i];
        }
    }
    return pass->former != NULL;
}

static void unmount_former_mods(mods_pass *pass)
{
    for (size_t i = 0; i < pass->former_count; i++) {
        if (pass->former[i] != NULL) {
            const bool is_first = pass->status == LARDER_OK;
            const larder_status status =
                larder_unmount(pass->context, pass->former[i]->id, pass->options.on_change,
                               pass->options.user, is_first ? pass->error : NULL);
            pass->status = is_first ? status : pass->status;
        }
    }
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (names[i] != NULL && name != NULL && strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void take_mods(mods_pass *pass, larder_listing found)
{
    const larder_strings *const order = pass->options.order;
    for (size_t i = 0; order != NULL && i < order->count; i++) {
        if (!is_among(order->items[i], order->items, i)) {
            take_mod(pass, order->items[i]);
        }
    }
    for (size_t i = 0; i < found.count; i++) {
        const larder_mod mod = {.name = found.entries[i].name};
        if (order == NULL) {
            take_mod(pass, mod.name);
        } else if (pass->options.on_mod != NULL &&
                   !is_among(mod.name, order->items, order->count)) {
            pass->options.on_mod(pass->options.user, &mod);
        }
    }
    unmount_former_mods(pass);
}

larder_status larder_mount_mods(larder_context *context, const char *folder,
                                const larder_mods_options *options, larder_error *error)
{
    mods_pass pass = {.context = context, .error = error};
    larder_status status = larder_read_options(
        &pass.options, LARDER_LAYOUT(larder_mods_options, user), options, error);
    if (status == LARDER_OK && (folder == NULL || folder[0] == '\0')) {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "there is no folder of mods");
    }
    if (status == LARDER_OK) {
        status = larder_locate(context, folder, &pass.folder, error);
    }
    if (status == LARDER_OK && !larder_path_end_directory(&pass.folder)) {
        status = larder_path_too_long(folder, error);
    }
    larder_listing found = {0};
    if (status == LARDER_OK) {
        status = list_mods(context, pass.folder.text, &found, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    pass.terms =
        (larder_mod_terms){.fit = larder_fit_layer,
                           .allow_unsigned = pass.options.allow_unsigned,
                           .folder = larder_hash64(pass.folder.text, pass.folder.length) | 1};
    const larder_ticket ticket = larder_pin(context);
    if (find_former_mods(&pass)) {
        take_mods(&pass, found);
    } else {
        pass.status = LARDER_OUT_OF_MEMORY(error, pass.folder.text);
    }
    larder_unpin(context, ticket);
    larder_free(context, (void *)pass.former);
    larder_free(context, found.entries);
    return pass.status;
}
