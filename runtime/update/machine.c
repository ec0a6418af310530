/* The updater's steps, and the worker that takes them. Each step returns the next stage, and fills
 * the work's `error` if that is FAILED. */
#include "machine.h"

#include "../../common/error.h"
#include "../storage/transport.h"

#include <time.h>

enum {
    SHARE_OF_FRAME = 2, /* milliseconds */
    LONGEST_WAIT = 20,  /* likewise; an order cannot wake a thread inside the transport */
    FIRST_RETRY_SECONDS = 15,
    MOST_DOUBLINGS = 12
};

/* ---- The ledger ------------------------------------------------------------------------------ */

void larder_machine_note(larder_update *update, larder_ledger_event event)
{
    const larder_ledger before = update->ledger;
    larder_ledger_apply(&update->ledger, &event);
    if (!larder_ledger_equal(&before, &update->ledger)) {
        update->unsaved_count -= update->unsaved_count == LARDER_MOST_UNSAVED;
        update->unsaved[update->unsaved_count++] = event;
    }
}

static void note(larder_update *update, larder_ledger_event_kind kind, larder_installed version)
{
    larder_os_lock(&update->mutex);
    larder_machine_note(update, (larder_ledger_event){.kind = kind, .version = version});
    if (kind == LARDER_LEDGER_FORGET_NUMBERS) {
        update->mounted.release = 0;
    }
    larder_os_unlock(&update->mutex);
}

/* Unlike an unsaved event, `installed` takes effect only if it is written: the game hears that a
 * release is ready once the next start would find it. */
static larder_status save(larder_update *update, const larder_installed *installed,
                          larder_error *error)
{
    larder_ledger_event events[LARDER_MOST_UNSAVED + 2];
    larder_os_lock(&update->mutex);
    const size_t unsaved = update->unsaved_count;
    size_t count = unsaved;
    memcpy(events, update->unsaved, count * sizeof *events);
    if (installed != NULL && update->options.trial_starts == 0) {
        events[count++] = (larder_ledger_event){LARDER_LEDGER_CONFIRM, 0, update->mounted};
    }
    if (installed != NULL) {
        events[count++] = (larder_ledger_event){LARDER_LEDGER_INSTALL, 0, *installed};
    }
    update->wants_saving = false;
    larder_os_unlock(&update->mutex);

    const larder_status status =
        larder_update_dir_record(&update->dir, events, count, &update->work.stored, error);

    larder_os_lock(&update->mutex);
    if (status == LARDER_OK) {
        update->unsaved_count -= unsaved;
        memmove(update->unsaved, update->unsaved + unsaved, update->unsaved_count * sizeof *events);
    }
    update->ledger = update->work.stored;
    for (size_t i = 0; i < update->unsaved_count; i++) {
        larder_ledger_apply(&update->ledger, &update->unsaved[i]);
    }
    const larder_installed *const newest = &update->ledger.newest;
    if (larder_hash_equal(&update->mounted.id, &newest->id) &&
        newest->release > update->mounted.release) {
        update->mounted.release = newest->release;
    }
    larder_os_unlock(&update->mutex);
    return status;
}

larder_status larder_machine_save(larder_update *update, larder_error *error)
{
    return update->has_dir ? save(update, NULL, error) : LARDER_OK;
}

/* ---- The state directory --------------------------------------------------------------------- */

static larder_status take_lock(larder_update *update)
{
    larder_update_work *const work = &update->work;
    const larder_status status =
        work->has_lock ? LARDER_OK
                       : larder_update_dir_lock(&update->dir, &work->lock, &work->error);
    work->has_lock = status == LARDER_OK;
    return status;
}

static void put_work_down(larder_update_work *work)
{
    larder_download_stop(&work->downloader);
    larder_install_stop(&work->installer);
    if (work->has_lock) {
        larder_os_close(&work->lock);
    }
    work->has_lock = false;
    work->lock_failures = 0;
    work->lock_retry_at = 0;
}

typedef struct kept_files {
    const larder_update_work *work;
    larder_installed in_use[2];
    bool has_way;
} kept_files;

/* While one way is tried, the downloads of the others are kept, since a failure leads to them. */
static bool is_kept(const void *user, const larder_hash *name)
{
    const kept_files *const kept = user;
    const larder_update_work *const work = kept->work;
    return larder_ledger_names_file(&work->stored, name) ||
           larder_uses_file(&kept->in_use[0], name) || larder_uses_file(&kept->in_use[1], name) ||
           (kept->has_way && (larder_uses_file(&work->route.result, name) ||
                              larder_manifest_names_file(&work->manifest, name)));
}

static void sweep(larder_update *update, bool has_way)
{
    larder_os_lock(&update->mutex);
    const kept_files kept = {&update->work, {update->mounted, update->mounting}, has_way};
    larder_os_unlock(&update->mutex);
    if (update->work.has_lock) {
        larder_update_dir_sweep(&update->dir, is_kept, &kept);
    }
}

/* ---- Choosing a way -------------------------------------------------------------------------- */

static larder_update_stage unless_failed(larder_status status, larder_update_stage next)
{
    return status == LARDER_OK ? next : LARDER_STAGE_FAILED;
}

static larder_update_stage begin_next_file(larder_update *update)
{
    larder_update_work *const work = &update->work;
    const larder_route *const route = &work->route;
    if (work->file_number == route->file_count) {
        larder_download_stop(&work->downloader);
        return LARDER_STAGE_VERIFY;
    }
    const larder_published file = larder_route_file(route, &work->manifest, work->file_number);
    const larder_hash name = larder_route_file_name(route, &work->manifest, work->file_number);
    larder_path path;
    uint64_t size;
    return unless_failed(
        larder_update_dir_locate(&update->dir, &name, &path, &size)
            ? larder_download_check_copy(&work->downloader, &file, &path, &work->error)
            : larder_download_file(&work->downloader, &file, &path,
                                   route->kind == LARDER_ROUTE_WHOLE, &work->error),
        LARDER_STAGE_DOWNLOAD);
}

static uint64_t bytes_on_disk(const larder_update *update)
{
    const larder_update_work *const work = &update->work;
    uint64_t total = 0;
    for (uint32_t i = 0; i < work->route.file_count; i++) {
        const larder_hash name = larder_route_file_name(&work->route, &work->manifest, i);
        larder_path path;
        uint64_t size;
        (void)larder_update_dir_locate(&update->dir, &name, &path, &size);
        total += size <= larder_route_file(&work->route, &work->manifest, i).size ? size : 0;
    }
    return total;
}

static larder_update_stage follow_route(larder_update *update)
{
    larder_update_work *const work = &update->work;
    sweep(update, true);
    work->bytes_done = bytes_on_disk(update);
    work->earlier_bytes = work->file_number = 0;
    if (work->route.size >= work->allowance) {
        return LARDER_STAGE_AVAILABLE;
    }
    if (update->options.check_seconds == 0 || update->options.ask_first) {
        work->allowance = work->route.size + 1;
    }
    return work->has_lock ? begin_next_file(update) : LARDER_STAGE_QUEUED;
}

/* Every way starts here, from the ledger as it is on disk now. */
static larder_update_stage choose_way(larder_update *update)
{
    larder_update_work *const work = &update->work;
    const larder_manifest *const manifest = &work->manifest;
    larder_download_stop(&work->downloader);
    larder_install_stop(&work->installer);
    note(update, LARDER_LEDGER_NUMBER,
         (larder_installed){.release = manifest->release, .id = manifest->id});
    if (save(update, NULL, NULL) != LARDER_OK &&
        larder_update_dir_record(&update->dir, NULL, 0, &work->stored, &work->error) != LARDER_OK) {
        return LARDER_STAGE_FAILED;
    }
    larder_os_lock(&update->mutex);
    const uint64_t least = update->mounted.release > update->options.least_release
                               ? update->mounted.release
                               : update->options.least_release;
    work->route = larder_find_route(manifest, &update->ledger, least, &work->dead_ends);
    larder_os_unlock(&update->mutex);

    switch (work->route.kind) {
    case LARDER_ROUTE_NONE:
    case LARDER_ROUTE_UNKNOWN_BASE:
        sweep(update, false);
        return LARDER_STAGE_CURRENT;
    case LARDER_ROUTE_BLOCKED:
        work->error = work->setback;
        return LARDER_STAGE_FAILED;
    case LARDER_ROUTE_HISTORY:
        larder_download_history(&work->downloader, &manifest->history);
        return LARDER_STAGE_HISTORY;
    default:
        return follow_route(update);
    }
}

static larder_update_stage step_queued(larder_update *update)
{
    larder_update_work *const work = &update->work;
    if (larder_os_milliseconds() < work->lock_retry_at) {
        work->downloader.is_waiting = true;
        return LARDER_STAGE_QUEUED;
    }
    const larder_status status = take_lock(update);
    if (status == LARDER_BUSY && ++work->lock_failures < work->downloader.tries) {
        work->lock_retry_at = larder_os_milliseconds() + larder_retry_delay(work->lock_failures);
        return LARDER_STAGE_QUEUED;
    }
    return status == LARDER_OK ? choose_way(update) : LARDER_STAGE_FAILED;
}

/* ---- The manifest ---------------------------------------------------------------------------- */

static bool needs_other_proof(const larder_update *update)
{
    return !larder_keyring_trusts(update->dir.keyring) && !update->options.allow_unsigned;
}

static larder_update_stage step_begin(larder_update *update)
{
    larder_update_work *const work = &update->work;
    if (update->obstacle.status != LARDER_OK) {
        work->error = update->obstacle;
        return LARDER_STAGE_FAILED;
    }
    work->manifest = (larder_manifest){0};
    larder_download_manifest(&work->downloader);
    return LARDER_STAGE_MANIFEST;
}

static bool has_expired(const larder_manifest *manifest)
{
    const time_t now = time(NULL);
    return manifest->expires != 0 && now > 0 && (uint64_t)now > manifest->expires;
}

static larder_status judge_manifest(const larder_update *update, const larder_manifest *manifest,
                                    larder_error *error)
{
    if (strcmp(manifest->channel, update->dir.channel) != 0) {
        return LARDER_FAIL(error, LARDER_UNTRUSTED, LARDER_MANIFEST_NAME,
                           "is for the channel \"%s\", not \"%s\"", manifest->channel,
                           update->dir.channel);
    }
    if (!manifest->is_signed && larder_pack_has(update->layer.base, LARDER_FEATURE_SIGNED) &&
        needs_other_proof(update)) {
        return LARDER_FAIL(error, LARDER_UNTRUSTED, LARDER_MANIFEST_NAME,
                           "is not signed, though the base is; publish it with --sign");
    }
    return has_expired(manifest) ? LARDER_FAIL(error, LARDER_UNTRUSTED, LARDER_MANIFEST_NAME,
                                               "has expired, or this device's clock is wrong")
                                 : LARDER_OK;
}

static larder_status take_manifest(larder_update_work *work, const void *bytes, size_t size)
{
    work->manifest = (larder_manifest){0};
    larder_buffer_release(&work->manifest_bytes);
    larder_buffer_append(&work->manifest_bytes, bytes, size);
    return work->manifest_bytes.failed
               ? LARDER_OUT_OF_MEMORY(&work->error, LARDER_MANIFEST_NAME)
               : larder_manifest_decode(work->manifest_bytes.data, size, LARDER_MANIFEST_NAME, NULL,
                                        &work->manifest, &work->error);
}

/* A cache may serve a manifest that is older than one already seen, which then stands in for it.
 * Numbers count only while their key is trusted, so a thief's cannot hold a game back for ever. */
static larder_update_stage accept_manifest(larder_update *update, const larder_manifest *fetched)
{
    larder_update_work *const work = &update->work;
    const larder_buffer *const bytes = &work->downloader.bytes;
    if (take_lock(update) == LARDER_OK) {
        larder_update_dir_absorb(&update->dir, fetched);
    }
    larder_update_dir_list_base(&update->dir);
    uint8_t seen_bytes[LARDER_MAX_SEEN];
    size_t seen_size;
    larder_manifest seen;
    const larder_status seen_status =
        larder_update_dir_read_seen(&update->dir, seen_bytes, &seen_size, &seen);
    if (seen_status == LARDER_UNTRUSTED) {
        note(update, LARDER_LEDGER_FORGET_NUMBERS, (larder_installed){0});
    }
    const bool is_stale =
        seen_status == LARDER_OK &&
        (seen.release > fetched->release ||
         (seen.release == fetched->release && !larder_hash_equal(&seen.id, &fetched->id)));
    if (!is_stale && work->has_lock && save(update, NULL, NULL) == LARDER_OK &&
        (seen_size != bytes->size || memcmp(seen_bytes, bytes->data, seen_size) != 0)) {
        larder_update_dir_write_seen(&update->dir, bytes->data, bytes->size);
    }
    if ((is_stale ? seen.release : fetched->release) <= work->manifest.release) {
        return choose_way(update); /* after a setback, with nothing new */
    }
    work->dead_ends = (larder_dead_ends){0};
    work->silent_file = (larder_hash){{0}};
    const larder_status status = is_stale ? take_manifest(work, seen_bytes, seen_size)
                                          : take_manifest(work, bytes->data, bytes->size);
    return status == LARDER_OK ? choose_way(update) : LARDER_STAGE_FAILED;
}

/* `*finished` says that the manifest or history is there, and signed if it must be. */
static larder_status receive_manifest(larder_update *update, larder_manifest *manifest,
                                      bool *finished)
{
    larder_update_work *const work = &update->work;
    larder_downloader *const downloader = &work->downloader;
    bool has_arrived = false;
    larder_status status = larder_download_step(downloader, &has_arrived, &work->error);
    if (!has_arrived) {
        return status;
    }
    status = larder_manifest_decode(downloader->bytes.data, downloader->bytes.size,
                                    downloader->name, update->dir.keyring, manifest, &work->error);
    *finished = status == LARDER_OK;
    const bool is_garbled = status == LARDER_DAMAGED || status == LARDER_TRUNCATED;
    return is_garbled && larder_download_again(downloader) ? LARDER_OK : status;
}

static larder_update_stage step_manifest(larder_update *update)
{
    larder_manifest manifest;
    bool finished = false;
    const larder_status status = receive_manifest(update, &manifest, &finished);
    if (!finished) {
        return unless_failed(status, LARDER_STAGE_MANIFEST);
    }
    return judge_manifest(update, &manifest, &update->work.error) == LARDER_OK
               ? accept_manifest(update, &manifest)
               : LARDER_STAGE_FAILED;
}

/* A short outage must not cost the whole pack. So where the host has not said that it lacks a file,
 * that is given up only when it has twice brought nothing, with the manifest arriving in between.
 */
static bool is_lost_on_host(const larder_update_work *work)
{
    const larder_downloader *const downloader = &work->downloader;
    return downloader->blame == LARDER_BLAME_HOST ||
           (downloader->blame == LARDER_BLAME_NETWORK && !downloader->has_grown &&
            larder_hash_equal(&work->silent_file, &downloader->wanted.hash));
}

/* The manifest shows whether the host can be reached, and may by now name other files. */
static larder_update_stage check_again(larder_update_work *work)
{
    const larder_downloader *const downloader = &work->downloader;
    if (downloader->blame == LARDER_BLAME_DEVICE ||
        (downloader->blame == LARDER_BLAME_NETWORK && downloader->has_grown)) {
        return LARDER_STAGE_FAILED;
    }
    work->silent_file = downloader->wanted.hash;
    work->setback = work->error;
    larder_download_manifest(&work->downloader);
    return LARDER_STAGE_MANIFEST;
}

static larder_update_stage step_history(larder_update *update)
{
    larder_update_work *const work = &update->work;
    larder_manifest history;
    bool finished = false;
    larder_status status = receive_manifest(update, &history, &finished);
    if (finished && history.release == work->manifest.release && history.history.size == 0 &&
        larder_hash_equal(&history.id, &work->manifest.id)) {
        status = take_manifest(work, work->downloader.bytes.data, work->downloader.bytes.size);
        return status == LARDER_OK ? choose_way(update) : LARDER_STAGE_FAILED;
    }
    if (finished || status == LARDER_UNTRUSTED || status == LARDER_UNSUPPORTED) {
        work->downloader.blame = LARDER_BLAME_HOST;
        status = LARDER_FAIL(&work->error, LARDER_UNTRUSTED, work->downloader.name,
                             "is not the history that the manifest names");
    }
    if (status == LARDER_OK) {
        return LARDER_STAGE_HISTORY;
    }
    work->dead_ends.history = is_lost_on_host(work);
    return check_again(work);
}

/* ---- Downloading and installing -------------------------------------------------------------- */

/* A file that the ledger names stays in use until its repair is complete. */
static larder_status discard_file(larder_update *update, uint32_t number)
{
    larder_update_work *const work = &update->work;
    const larder_hash name = larder_route_file_name(&work->route, &work->manifest, number);
    larder_os_lock(&update->mutex);
    const bool is_named = larder_ledger_names_file(&update->ledger, &name);
    larder_os_unlock(&update->mutex);
    if (is_named) {
        note(update, LARDER_LEDGER_DAMAGE, (larder_installed){.pack = name});
        return LARDER_OK;
    }
    larder_path path;
    uint64_t size;
    (void)larder_update_dir_locate(&update->dir, &name, &path, &size);
    return larder_os_remove(path.text, &work->error);
}

static larder_update_stage after_failed_download(larder_update *update)
{
    larder_update_work *const work = &update->work;
    if (work->downloader.blame == LARDER_BLAME_COPY) {
        larder_download_stop(&work->downloader);
        return discard_file(update, work->file_number) == LARDER_OK ? choose_way(update)
                                                                    : LARDER_STAGE_FAILED;
    }
    if (is_lost_on_host(work) && work->route.kind == LARDER_ROUTE_WHOLE) {
        work->dead_ends.whole_pack = true;
    } else if (is_lost_on_host(work)) {
        work->dead_ends.first_usable_step = work->route.first_step + work->file_number + 1;
    }
    return check_again(work);
}

static larder_update_stage step_download(larder_update *update)
{
    larder_update_work *const work = &update->work;
    bool finished = false;
    if (larder_download_step(&work->downloader, &finished, &work->error) != LARDER_OK) {
        return after_failed_download(update);
    }
    const uint64_t done = work->earlier_bytes + work->downloader.have;
    work->bytes_done = done > work->bytes_done ? done : work->bytes_done;
    if (!finished) {
        return LARDER_STAGE_DOWNLOAD;
    }
    work->earlier_bytes = done;
    work->file_number++;
    return begin_next_file(update);
}

static larder_update_stage after_failed_install(larder_update *update, larder_status status)
{
    larder_update_work *const work = &update->work;
    larder_dead_ends *const dead_ends = &work->dead_ends;
    /* If only older files need a cipher key that the game has lost, the whole pack will open. */
    const bool lacks_old_key =
        status == LARDER_WRONG_KEY &&
        (work->route.kind == LARDER_ROUTE_AT_HAND || larder_install_has_key(&work->installer));
    if (!larder_is_fault_of_files(status) && !lacks_old_key) {
        return LARDER_STAGE_FAILED;
    }
    work->setback = work->error;
    larder_install_stop(&work->installer);
    if (work->route.kind == LARDER_ROUTE_WHOLE) {
        dead_ends->whole_pack = true;
        for (uint32_t i = 0; i < work->route.file_count; i++) {
            (void)discard_file(update, i);
        }
    } else if (dead_ends->start_count < LARDER_STARTS) {
        dead_ends->starts[dead_ends->start_count++] = work->route.start;
    } else {
        return LARDER_STAGE_FAILED;
    }
    return choose_way(update);
}

static larder_update_stage step_verify(larder_update *update)
{
    larder_update_work *const work = &update->work;
    bool finished = false;
    const larder_status status = larder_install_step(&work->installer, &finished, &work->error);
    if (!finished) {
        return status == LARDER_OK ? LARDER_STAGE_VERIFY : after_failed_install(update, status);
    }
    larder_install_stop(&work->installer);
    if (save(update, &work->route.result, &work->error) != LARDER_OK) {
        return LARDER_STAGE_FAILED;
    }
    sweep(update, false);
    return LARDER_STAGE_CURRENT;
}

/* ---- The worker ------------------------------------------------------------------------------ */

static larder_update_stage take_step(larder_update *update, larder_update_stage stage)
{
    switch (stage) {
    case LARDER_STAGE_BEGIN:
        return step_begin(update);
    case LARDER_STAGE_MANIFEST:
        return step_manifest(update);
    case LARDER_STAGE_HISTORY:
        return step_history(update);
    case LARDER_STAGE_QUEUED:
        return step_queued(update);
    case LARDER_STAGE_DOWNLOAD:
        return step_download(update);
    case LARDER_STAGE_VERIFY:
        return step_verify(update);
    default:
        return stage;
    }
}

static void schedule_check(larder_update *update, uint64_t seconds)
{
    const uint64_t longest = larder_least(update->options.check_seconds, UINT32_MAX);
    update->next_check = larder_os_milliseconds() + 1000 * (seconds < longest ? seconds : longest);
}

void larder_machine_fail(larder_update *update, const larder_error *error)
{
    update->stage = LARDER_STAGE_FAILED;
    update->failure = *error;
    update->has_untold_failure = true;
    schedule_check(update, (uint64_t)FIRST_RETRY_SECONDS
                               << larder_least(update->failures++, MOST_DOUBLINGS));
}

static void enter_stage(larder_update *update, larder_update_stage stage)
{
    const larder_update_work *const work = &update->work;
    larder_update_progress *const progress = &update->progress;
    const bool has_route = stage == LARDER_STAGE_AVAILABLE || stage == LARDER_STAGE_QUEUED ||
                           stage == LARDER_STAGE_DOWNLOAD;
    update->stage = stage;
    progress->newest = work->manifest.release > 0 ? work->manifest.release : progress->newest;
    progress->done = has_route ? work->bytes_done : work->installer.done;
    progress->total = has_route ? work->route.size : work->installer.total;
    progress->whole_pack = work->route.kind == LARDER_ROUTE_WHOLE;
    update->base_is_unknown = work->route.kind == LARDER_ROUTE_UNKNOWN_BASE;
    if (stage == LARDER_STAGE_FAILED) {
        larder_machine_fail(update, &work->error);
    } else if (stage == LARDER_STAGE_CURRENT) {
        update->failures = 0;
        schedule_check(update, UINT64_MAX);
    }
}

static bool has_work(const larder_update *update)
{
    return update->wants_saving || update->work.order != update->order ||
           larder_stage_is_busy(update->stage);
}

/* The lock is held before and after. False if there is nothing to do but wait. */
static bool do_work(larder_update *update)
{
    larder_update_work *const work = &update->work;
    const larder_update_stage stage = update->stage;
    const bool is_new_order = work->order != update->order;
    const bool wants_saving = update->wants_saving;
    work->order = update->order;
    work->allowance = is_new_order ? update->allowance : work->allowance;
    work->downloader.is_waiting = update->wants_saving = false;
    larder_os_unlock(&update->mutex);

    if (is_new_order) {
        put_work_down(work);
    }
    if (wants_saving) {
        (void)larder_machine_save(update, NULL); /* the next check tries again */
    }
    const larder_update_stage next = take_step(update, stage);
    if (!larder_stage_is_busy(next)) {
        put_work_down(work);
    }

    larder_os_lock(&update->mutex);
    update->progress.received = work->downloader.received;
    if (work->order == update->order && larder_stage_is_busy(stage)) {
        enter_stage(update, next);
    }
    return !work->downloader.is_waiting || work->order != update->order;
}

static void wait_for_server(larder_update *update)
{
    const larder_downloader *const downloader = &update->work.downloader;
    if (downloader->transfer == NULL || downloader->transport.wait == NULL) {
        larder_os_wait_at_most(&update->woken, &update->mutex, LONGEST_WAIT);
        return;
    }
    larder_os_unlock(&update->mutex);
    downloader->transport.wait(downloader->transport.user, &downloader->transfer, 1, LONGEST_WAIT);
    larder_os_lock(&update->mutex);
}

static void run_worker(void *user)
{
    larder_update *const update = user;
    larder_os_lock(&update->mutex);
    while (!update->is_closing) {
        if (!has_work(update)) {
            larder_os_wait(&update->woken, &update->mutex);
        } else if (!do_work(update)) {
            wait_for_server(update);
        }
    }
    larder_os_unlock(&update->mutex);
}

static void wake_worker(larder_update *update)
{
    if (!update->has_thread && !update->options.no_thread) {
        update->thread = (larder_os_thread){.run = run_worker, .user = update};
        update->has_thread = larder_os_thread_start(&update->thread);
        update->options.no_thread = !update->has_thread;
    }
    larder_os_wake_all(&update->woken);
}

void larder_machine_order(larder_update *update, larder_update_stage stage, uint64_t allowance)
{
    update->stage = stage;
    update->allowance = allowance;
    update->order++;
    if (stage != LARDER_STAGE_QUEUED) {
        update->progress.done = update->progress.total = 0;
    }
    wake_worker(update);
}

void larder_machine_save_soon(larder_update *update)
{
    if (update->unsaved_count > 0) {
        update->wants_saving = true;
        wake_worker(update);
    }
}

void larder_machine_poll(larder_update *update)
{
    bool goes_on = update->options.no_thread && has_work(update);
    const uint64_t deadline = goes_on ? larder_os_milliseconds() + SHARE_OF_FRAME : 0;
    while (goes_on) {
        goes_on = do_work(update) && has_work(update) && larder_os_milliseconds() < deadline;
    }
}

larder_status larder_machine_stop(larder_update *update, larder_error *error)
{
    larder_os_lock(&update->mutex);
    update->is_closing = true;
    larder_os_wake_all(&update->woken);
    larder_os_unlock(&update->mutex);
    if (update->has_thread) {
        larder_os_thread_join(&update->thread);
        update->has_thread = false;
    }
    put_work_down(&update->work);
    return update->unsaved_count > 0 ? larder_machine_save(update, error) : LARDER_OK;
}
