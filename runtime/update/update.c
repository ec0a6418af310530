/* The calls of <larder/update.h>. Most leave an order for the worker. */
#include "../context/context.h"
#include "../context/options.h"
#include "mounting.h"

/* ---- Opening and closing --------------------------------------------------------------------- */

/* A start is counted before the game runs, since a bad release may not let it do anything more. */
static void count_start(larder_update *update)
{
    larder_ledger *const ledger = &update->ledger;
    if (update->trial_starts > 0 && update->has_folder && !ledger->confirmed) {
        if (ledger->starts++ >= update->trial_starts) {
            larder_ledger_reject(ledger, ledger->newest);
        }
        update->unsaved = true;
    }
}

/* Whatever is wrong with the state directory, the game starts. A check then tells of it. */
static void mount_best_release(larder_update *update)
{
    larder_os_lock(&update->mutex);
    (void)larder_worker_take_folder(update, NULL);
    count_start(update);
    const larder_installed fallback = update->ledger.fallback;
    if (larder_mount_release(update, update->ledger.newest, NULL, NULL, NULL) != LARDER_OK) {
        (void)larder_mount_release(update, fallback, NULL, NULL, NULL);
    }
    if (update->has_folder) {
        (void)larder_worker_save(update, NULL);
    }
    larder_os_unlock(&update->mutex);
}

larder_status larder_update_open(larder_context *context, const larder_update_options *options,
                                 larder_update **update, larder_error *error)
{
    *update = NULL;
    larder_update_options chosen;
    larder_status status =
        larder_read_options(&chosen, LARDER_LAYOUT(larder_update_options, http), options, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (chosen.base == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "an updater needs a base");
    }
    larder_update *const self = larder_allocate_zeroed(&context->allocator, sizeof *self);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, chosen.base);
    }
    self->context = context;
    self->trial_starts = chosen.trial_starts;
    self->no_thread = chosen.no_thread;
    larder_os_mutex_init(&self->mutex);
    larder_os_condition_init(&self->ordered);
    status = larder_job_open(&self->job, context, &chosen, error);
    if (status == LARDER_OK) {
        self->base = larder_copy_text(&context->allocator, chosen.base);
        status = self->base != NULL ? larder_mount_base(self, error)
                                    : LARDER_OUT_OF_MEMORY(error, chosen.base);
    }
    if (status != LARDER_OK) {
        larder_update_close(self);
        return status;
    }
    mount_best_release(self);
    *update = self;
    return LARDER_OK;
}

void larder_update_close(larder_update *update)
{
    if (update != NULL) {
        (void)larder_update_save_now(update, NULL);
        larder_job_close(&update->job);
        if (update->has_folder) {
            larder_os_close(&update->folder_lock);
        }
        larder_os_condition_destroy(&update->ordered);
        larder_os_mutex_destroy(&update->mutex);
        larder_release(&update->context->allocator, update->base);
        larder_release(&update->context->allocator, update);
    }
}

/* ---- Orders ---------------------------------------------------------------------------------- */

static void give_order(larder_update *update, larder_order order)
{
    update->order = order;
    if (order == LARDER_ORDER_DOWNLOAD) {
        update->phase = LARDER_UPDATE_DOWNLOADING;
    } else {
        update->phase = order == LARDER_ORDER_STOP ? LARDER_UPDATE_IDLE : LARDER_UPDATE_CHECKING;
        update->progress.done = update->progress.total = 0;
    }
    larder_worker_wake(update);
}

static void save_soon(larder_update *update)
{
    update->unsaved = update->wants_saving = true;
    larder_worker_wake(update);
}

void larder_update_check(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (!larder_is_busy(update->phase)) {
        give_order(update, LARDER_ORDER_CHECK);
    }
    larder_os_unlock(&update->mutex);
}

void larder_update_download(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (!larder_is_busy(update->phase)) {
        give_order(update, update->phase == LARDER_UPDATE_AVAILABLE
                               ? LARDER_ORDER_DOWNLOAD
                               : LARDER_ORDER_CHECK_AND_DOWNLOAD);
    }
    larder_os_unlock(&update->mutex);
}

void larder_update_cancel(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (larder_is_busy(update->phase)) {
        give_order(update, LARDER_ORDER_STOP);
    }
    larder_os_unlock(&update->mutex);
}

larder_update_phase larder_update_poll(larder_update *update, larder_update_progress *progress,
                                       larder_error *error)
{
    larder_os_lock(&update->mutex);
    larder_worker_poll(update);
    const bool is_ready = update->phase == LARDER_UPDATE_CURRENT &&
                          !larder_same_files(&update->mounted, &update->ledger.newest);
    const larder_update_phase phase = is_ready ? LARDER_UPDATE_READY : update->phase;
    if (progress != NULL) {
        const size_t stated = progress->struct_size;
        *progress = update->progress;
        progress->struct_size = stated;
        progress->running = update->mounted.release;
        progress->layer = update->layer;
    }
    if (phase == LARDER_UPDATE_FAILED && error != NULL) {
        *error = update->failure;
    }
    larder_os_unlock(&update->mutex);
    return phase;
}

/* ---- Changing the release -------------------------------------------------------------------- */

larder_status larder_update_switch(larder_update *update, larder_path_fn on_change, void *user,
                                   larder_error *error)
{
    larder_os_lock(&update->mutex);
    const bool changes = !larder_same_files(&update->mounted, &update->ledger.newest);
    const larder_status status =
        larder_mount_release(update, update->ledger.newest, on_change, user, error);
    if (status != LARDER_OK) { /* so that a game does not try again each frame */
        give_order(update, LARDER_ORDER_STOP);
        save_soon(update);
    } else if (changes && update->phase == LARDER_UPDATE_CURRENT &&
               update->progress.newest > update->mounted.release) {
        give_order(update, LARDER_ORDER_CHECK); /* deltas may lead on from a whole pack */
    }
    larder_os_unlock(&update->mutex);
    return status;
}

void larder_update_confirm(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (larder_ledger_confirm(&update->ledger, &update->mounted)) {
        save_soon(update);
    }
    larder_os_unlock(&update->mutex);
}

static larder_status leave_release(larder_update *update, larder_path_fn on_change, void *user,
                                   larder_error *error)
{
    const larder_installed bad = update->mounted;
    if (larder_is_base(&bad)) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, update->base,
                           "there is no earlier release to go back to");
    }
    give_order(update, LARDER_ORDER_STOP);
    const larder_installed before = larder_ledger_before(&update->ledger, &bad);
    larder_status status = larder_mount_release(update, before, on_change, user, error);
    if (larder_is_fault_of_files(status) && !larder_is_base(&before)) {
        status = larder_mount_release(update, larder_ledger_base(&update->ledger), on_change, user,
                                      error);
    }
    if (status == LARDER_OK) {
        larder_ledger_reject(&update->ledger, bad);
        save_soon(update);
    }
    return status;
}

larder_status larder_update_go_back(larder_update *update, larder_path_fn on_change, void *user,
                                    larder_error *error)
{
    larder_os_lock(&update->mutex);
    const larder_status status = leave_release(update, on_change, user, error);
    larder_os_unlock(&update->mutex);
    return status;
}
