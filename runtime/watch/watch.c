/* Turning hot reload on and off, and the poll. */
#include <larder/watch.h>

#include "../../common/hash.h"
#include "../context/context.h"
#include "../mount/mount.h"
#include "../read/content.h"
#include "scanner.h"
#include "watcher.h"

#include <stdlib.h>

/* ---- Mounting packs again that have been replaced or written over ---------------------------- */

/* `id` is that of a pack, and stays as it is for a patch. */
static larder_status remount_peek(larder_context *context, const char *path, bool as_patch,
                                  larder_hash *id, larder_error *error)
{
    larder_source source;
    larder_pack *pack;
    larder_status status = larder_disk_open(&context->disk, path, &source, error);
    if (status == LARDER_OK) {
        status = larder_pack_open_unproven(&source, path, &context->pack_settings, &pack, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    if (larder_pack_has(pack, LARDER_FEATURE_PATCH) != as_patch) {
        status = LARDER_FAIL(error, LARDER_WRONG_TYPE, path, "a %s cannot replace a mounted %s",
                             as_patch ? "pack" : "patch", as_patch ? "patch" : "pack");
    } else if (!as_patch) {
        *id = pack->index.id;
    }
    larder_pack_release(pack);
    return status;
}

static larder_status remount_file(larder_context *context, const larder_mounted *layer,
                                  bool is_patch, const larder_os_info *stamp, larder_error *error)
{
    const larder_packs packs = larder_layer_packs(layer);
    const larder_placement *const place = &layer->place;
    const char *const path = is_patch ? place->patch_path : place->path;
    const larder_mount_options options = {
        .struct_size = sizeof options,
        .label = is_patch && packs.patch != NULL ? packs.patch->label : place->label,
        .mount_point = place->mount_point,
        .replace = layer->id,
        .verify = true,
        .allow_unsigned_zip = packs.base == NULL};
    larder_hash id = {{0}};
    const larder_status status = packs.base != NULL && !larder_layer_is_mod(layer)
                                     ? remount_peek(context, path, is_patch, &id, error)
                                     : LARDER_OK;
    if (status != LARDER_OK) {
        return status;
    }
    if (packs.patch == NULL || !larder_hash_equal(&id, &packs.base->index.id)) {
        return larder_mount(context, path, &options, NULL, error);
    }
    /* The same contents keep their patch. A file that was only renamed away still reads. */
    const bool was_written_over = stamp->inode == place->info.inode;
    return was_written_over && place->patch_path[0] != '\0'
               ? larder_mount_pair(context, path, place->patch_path, &options, error)
               : LARDER_OK;
}

static larder_status remount_if_replaced(larder_context *context, larder_scanner *scanner,
                                         int32_t order, bool is_patch, larder_error *error)
{
    const larder_mounted *const layer =
        larder_stack_at_order(&larder_current(context)->stack, order);
    if (layer == NULL || larder_layer_is_live(layer)) {
        return LARDER_OK;
    }
    const char *const path = is_patch ? layer->place.patch_path : layer->place.path;
    if (path[0] == '\0' || larder_disk_is_virtual(&context->disk, path)) {
        return LARDER_OK;
    }
    larder_scanned_path *const file = larder_scanner_add(scanner, larder_name_of(path));
    if (file == NULL) {
        return LARDER_OUT_OF_MEMORY(error, path);
    }
    file->is_mounted = true;
    larder_os_info stamp;
    if (!larder_scanner_is_settled(scanner, file, &stamp) || stamp.kind != LARDER_FILE ||
        larder_stamps_equal(&stamp, is_patch ? &layer->place.patch_info : &layer->place.info) ||
        larder_stamps_equal(&stamp, &file->refused)) {
        return LARDER_OK;
    }
    const larder_status status = remount_file(context, layer, is_patch, &stamp, error);
    if (status != LARDER_OK && status != LARDER_NO_MEMORY && status != LARDER_IO_ERROR) {
        file->refused = stamp;
    }
    return status;
}

/* Has each layer's file scanned, and mounts those that have settled as another file. It stops
 * at the first failure. A file that is itself at fault is not tried again. The caller holds a pin.
 */
static larder_status remount_replaced(larder_context *context, larder_scanner *scanner,
                                      larder_error *error)
{
    const larder_stack *const stack = &larder_current(context)->stack;
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < stack->count; i++) {
        const int32_t order = stack->layers[i]->order;
        status = remount_if_replaced(context, scanner, order, false, error);
        if (status == LARDER_OK) {
            status = remount_if_replaced(context, scanner, order, true, error);
        }
    }
    return status;
}

/* ---- The calls ------------------------------------------------------------------------------- */

/* The pack knows the size that a loose file had when it was made. */
static LARDER_NOINLINE void watch_correct_size(const larder_context *context, larder_asset *asset)
{
    larder_path path;
    larder_os_info info;
    larder_disk_path(context, asset, &path);
    if (larder_disk_stat(&context->disk, path.text, &info, NULL) == LARDER_OK) {
        asset->size = info.size;
    }
}

static void watch_lookup(larder_context *context, const larder_lookup *lookup, larder_asset *asset)
{
    const larder_name name = lookup->name;
    if (lookup->status == LARDER_OK && asset->origin == LARDER_ORIGIN_LOOSE &&
        larder_asset_is_on_disk(asset)) {
        watch_correct_size(context, asset);
    }
    if ((lookup->status == LARDER_OK || lookup->status == LARDER_NOT_FOUND) &&
        larder_can_name_file(name)) {
        larder_watcher_add(context->watcher, name, lookup->asset);
    }
}

/* ---- On and off ------------------------------------------------------------------------------ */

static void watch_switch(larder_watcher *watcher, bool on)
{
    if (on == watcher->is_on) {
        return;
    }
    larder_os_lock(&watcher->lock);
    watcher->is_on = on;
    watcher->lost_a_name = false;
    larder_watcher_forget_names(watcher);
    larder_os_unlock(&watcher->lock);
    if (on) {
        larder_scanner_start(&watcher->scanner, &watcher->context->allocator);
        watcher->layers_are_due = true;
        larder_refresh(watcher->context);
    } else {
        larder_scanner_stop(&watcher->scanner);
    }
}

static void watch_close(larder_context *context)
{
    larder_watcher *const watcher = context->watcher;
    watch_switch(watcher, false);
    larder_os_mutex_destroy(&watcher->lock);
    larder_buffer_release(&watcher->news);
    larder_release(&context->allocator, watcher);
}

static bool watch_create(larder_context *context)
{
    larder_watcher *const watcher = larder_allocate(&context->allocator, sizeof *watcher);
    if (watcher != NULL) {
        *watcher = (larder_watcher){.context = context,
                                    .names = {.allocator = &context->allocator},
                                    .news = {.allocator = &context->allocator}};
        larder_os_mutex_init(&watcher->lock);
        context->watcher = watcher;
        context->close_watcher = watch_close;
    }
    return watcher != NULL;
}

larder_status larder_watch(larder_context *context, bool on, larder_error *error)
{
    if (context->watcher == NULL && !watch_create(context)) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    larder_settings settings = larder_begin_change(context);
    settings.watch = on ? watch_lookup : NULL;
    const larder_status status = larder_end_change(context, &settings, error);
    if (status == LARDER_OK) {
        watch_switch(context->watcher, on);
    }
    return status;
}

/* ---- Polling --------------------------------------------------------------------------------- */

/* A poll stops examining names when its time is up, and leaves the rest to the next. */
enum { WATCH_LEAST_MS = 1, WATCH_SHARE_OF_INTERVAL = 16, WATCH_LEAST_NAMES = 32 };

static void watch_enqueue(larder_watcher *watcher, larder_watched_name *name,
                          larder_urgency urgency)
{
    larder_waiting_names *const waiting = &watcher->waiting[urgency];
    if (!name->is_waiting[urgency]) {
        name->is_waiting[urgency] = true;
        name->next_waiting[urgency] = NULL;
        *(waiting->first != NULL ? &waiting->last->next_waiting[urgency] : &waiting->first) = name;
        waiting->last = name;
    }
}

static larder_watched_name *watch_dequeue(larder_watcher *watcher)
{
    for (larder_urgency urgency = LARDER_WRITTEN; urgency < LARDER_URGENCIES; urgency++) {
        larder_watched_name *const name = watcher->waiting[urgency].first;
        if (name != NULL) {
            watcher->waiting[urgency].first = name->next_waiting[urgency];
            name->is_waiting[urgency] = false;
            return name;
        }
    }
    return NULL;
}

static void watch_enqueue_dependents(void *user, larder_scanned_path *path)
{
    larder_watcher *const watcher = user;
    watcher->layers_are_due |= path->is_mounted;
    for (const larder_dependency *on = path->dependents; on != NULL; on = on->next_of_path) {
        on->name->must_read |= on->is_its_file;
        watch_enqueue(watcher, on->name, on->is_its_file ? LARDER_WRITTEN : LARDER_ROUTINE);
    }
}

/* New names, and those of the others that a change of state or a failure has put in doubt. */
static void watch_enqueue_names(larder_watcher *watcher, bool state_changed, bool retrying)
{
    larder_os_lock(&watcher->lock);
    larder_set_member *const newest = watcher->names.newest;
    larder_os_unlock(&watcher->lock);
    larder_set_member *member = newest;
    for (; member != watcher->newest_polled; member = member->older) {
        watch_enqueue(watcher, (larder_watched_name *)member, LARDER_ROUTINE);
    }
    for (; member != NULL && (state_changed || retrying); member = member->older) {
        larder_watched_name *const name = (larder_watched_name *)member;
        if (state_changed || name->has_failed) {
            watch_enqueue(watcher, name, LARDER_ROUTINE);
        }
    }
    watcher->newest_polled = newest;
}

/* A program that polls seldom gives each poll longer. One slow frame does not count as that. */
static uint64_t watch_deadline(larder_watcher *watcher, uint64_t now)
{
    const uint64_t interval = now - watcher->polled_at;
    const uint64_t usual = interval < watcher->last_interval ? interval : watcher->last_interval;
    const uint64_t share = usual / WATCH_SHARE_OF_INTERVAL;
    watcher->last_interval = watcher->polled_at != 0 ? interval : 0;
    watcher->polled_at = now;
    return now + (share > WATCH_LEAST_MS ? share : WATCH_LEAST_MS);
}

/* One name's failure does not hold up the others. */
static larder_status watch_examine_names(larder_watcher *watcher, uint64_t deadline,
                                         larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t done = 0; done < WATCH_LEAST_NAMES || larder_os_milliseconds() < deadline; done++) {
        larder_watched_name *const name = watch_dequeue(watcher);
        if (name == NULL) {
            break;
        }
        larder_error failure;
        if (larder_watcher_examine(watcher, name, &failure) != LARDER_OK && status == LARDER_OK) {
            status = failure.status;
            *error = failure;
        }
    }
    return status;
}

static larder_status watch_gather_news(larder_watcher *watcher, larder_error *error)
{
    larder_context *const context = watcher->context;
    const uint64_t now = larder_os_milliseconds();
    const bool retrying = watcher->retry_at != 0 && watcher->retry_at <= now;
    if (retrying) {
        watcher->retry_at = 0;
    }
    if (larder_scanner_poll(&watcher->scanner, watch_enqueue_dependents, watcher)) {
        larder_refresh(context);
    }
    larder_status status = LARDER_OK;
    if (watcher->layers_are_due || retrying || larder_current(context)->serial != watcher->serial) {
        watcher->layers_are_due = false;
        status = remount_replaced(context, &watcher->scanner, error);
    }
    const uint64_t serial = larder_current(context)->serial;
    watcher->layers_are_due = serial != watcher->serial; /* another thread may have just mounted */
    watch_enqueue_names(watcher, serial != watcher->serial, retrying);
    watcher->serial = serial;

    larder_error later;
    const larder_status examined = watch_examine_names(watcher, watch_deadline(watcher, now),
                                                       status == LARDER_OK ? error : &later);
    status = status != LARDER_OK ? status : examined;
    if (status != LARDER_OK) {
        watcher->retry_at = now + LARDER_SETTLE_MS;
    }
    return status;
}

static larder_status watch_report_loss(larder_watcher *watcher, larder_error *error)
{
    larder_os_lock(&watcher->lock);
    const bool lost_a_name = watcher->lost_a_name;
    watcher->lost_a_name = false;
    larder_os_unlock(&watcher->lock);
    return lost_a_name ? LARDER_FAIL(error, LARDER_NO_MEMORY, NULL,
                                     "memory ran out in a lookup, so its name is not watched")
                       : LARDER_OK;
}

static int watch_compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void watch_tell_news(larder_watcher *watcher, larder_path_fn on_change, void *user)
{
    char **const paths = watcher->news.data;
    const size_t count = watcher->news.size / sizeof *paths;
    if (count == 0) {
        return;
    }
    larder_refresh(watcher->context);
    qsort((void *)paths, count, sizeof *paths, watch_compare_paths);
    for (size_t i = 0; i < count; i++) {
        if (on_change != NULL && (i + 1 == count || strcmp(paths[i], paths[i + 1]) != 0)) {
            on_change(user, paths[i]);
        }
        larder_release(&watcher->context->allocator, paths[i]);
    }
    watcher->news.size = 0;
}

larder_status larder_poll_changes(larder_context *context, larder_path_fn on_change, void *user,
                                  larder_error *error)
{
    larder_watcher *const watcher = context->watcher;
    if (watcher == NULL || !watcher->is_on) {
        return LARDER_OK;
    }
    /* Its own, since the callback may use the game's for other calls. */
    larder_error failure;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = watch_gather_news(watcher, &failure);
    larder_unpin(context, ticket);
    if (status == LARDER_OK) {
        status = watch_report_loss(watcher, &failure);
    }
    watch_tell_news(watcher, on_change, user);
    if (status != LARDER_OK && error != NULL) {
        *error = failure;
    }
    return status;
}
