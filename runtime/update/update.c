/* The calls of <larder/update.h>, which run on the game's thread. */
#include "update.h"

#include "../context/context.h"
#include "../context/options.h"
#include "../storage/transport.h"
#include "machine.h"

enum { DEFAULT_TRIES = 5 };

static void note_event(larder_update *update, larder_ledger_event_kind kind,
                       larder_installed version)
{
    larder_machine_note(update, (larder_ledger_event){.kind = kind, .version = version});
}

/* The lock is held before and after. A release whose files fail is forgotten. */
static larder_status mount_version(larder_update *update, larder_installed version,
                                   larder_path_fn on_change, void *user, larder_error *error)
{
    if (larder_same_files(&update->mounted, &version)) {
        update->mounted = version;
        return LARDER_OK;
    }
    update->mounting = version;
    larder_os_unlock(&update->mutex);
    const larder_status status =
        larder_update_layer_mount(&update->layer, &update->dir, &version, on_change, user, error);
    larder_os_lock(&update->mutex);
    if (status == LARDER_OK) {
        update->mounted = version;
    } else if (!larder_is_base(&version) &&
               (larder_is_fault_of_files(status) || status == LARDER_WRONG_KEY ||
                status == LARDER_UNSUPPORTED)) {
        note_event(update, LARDER_LEDGER_DROP, version);
    }
    update->mounting = update->mounted;
    return status;
}

/* The lock is held. What the game's reads have met is repaired at the next check. */
static void note_damage(larder_update *update)
{
    const larder_pack *const packs[] = {update->layer.mounted.base, update->layer.mounted.patch};
    const larder_hash names[] = {update->mounted.pack, update->mounted.patch};
    for (size_t i = 0; i < LARDER_COUNT(packs); i++) {
        if (packs[i] != NULL && larder_word_load(&packs[i]->source.is_damaged) != 0 &&
            larder_ledger_names_file(&update->ledger, &names[i]) &&
            !larder_ledger_is_damaged(&update->ledger, &names[i])) {
            update->wants_repair = true;
            note_event(update, LARDER_LEDGER_DAMAGE, (larder_installed){.pack = names[i]});
        }
    }
}

/* The lock is held. */
static void begin_check(larder_update *update, bool and_download)
{
    const bool is_automatic = update->options.check_seconds > 0 && !update->options.ask_first;
    note_damage(update);
    update->is_paused = update->wants_repair = false;
    larder_machine_order(update, LARDER_STAGE_BEGIN, and_download || is_automatic ? UINT64_MAX : 0);
}

/* ---- Opening and closing --------------------------------------------------------------------- */

/* A start is counted before the game runs, since a bad release may not let it do anything more. */
static void count_start(larder_update *update)
{
    const larder_ledger before = update->ledger;
    if (update->options.trial_starts == 0 || before.confirmed) {
        return;
    }
    const bool is_spent = before.starts >= update->options.trial_starts;
    larder_machine_note(update,
                        (larder_ledger_event){is_spent ? LARDER_LEDGER_REJECT : LARDER_LEDGER_START,
                                              before.starts + 1, before.newest});
    larder_os_unlock(&update->mutex);
    (void)larder_machine_save(update, NULL);
    larder_os_lock(&update->mutex);
    update->start_is_uncounted = !is_spent && larder_ledger_equal(&update->work.stored, &before);
}

/* Whatever is wrong with the state directory, the game starts. */
static void mount_best_release(larder_update *update)
{
    (void)larder_machine_save(update, NULL);
    larder_os_lock(&update->mutex);
    count_start(update);
    const larder_installed fallback = update->ledger.fallback;
    if (update->start_is_uncounted ||
        mount_version(update, update->ledger.newest, NULL, NULL, NULL) != LARDER_OK) {
        (void)mount_version(update, fallback, NULL, NULL, NULL);
    }
    const bool has_news = update->unsaved_count > 0;
    larder_os_unlock(&update->mutex);
    if (!larder_is_base(&update->mounted)) {
        larder_update_dir_list_base(&update->dir);
    }
    if (has_news) {
        (void)larder_machine_save(update, NULL);
    }
}

static larder_status check_channel(const char *channel, larder_error *error)
{
    return channel == NULL || strlen(channel) < LARDER_CHANNEL_SIZE
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_OVER_LIMIT, channel, "a channel has at most %d bytes",
                             LARDER_CHANNEL_SIZE - 1);
}

static void find_directory(larder_update *update, const larder_update_options *options)
{
    larder_error error;
    larder_status status = check_channel(options->channel, &error);
    if (status == LARDER_OK && options->channel != NULL) {
        memcpy(update->dir.channel, options->channel, strlen(options->channel));
    }
    if (status == LARDER_OK) {
        status = larder_update_dir_find(&update->dir, options->state, &error);
    }
    update->has_dir = status == LARDER_OK;
    if (status != LARDER_OK && update->obstacle.status == LARDER_OK) {
        update->obstacle = error;
    }
}

static void refuse_plain_http(larder_update *update)
{
    if (update->obstacle.status == LARDER_OK && !larder_keyring_trusts(update->dir.keyring) &&
        !update->options.allow_unsigned &&
        larder_is_exposed_url(update->work.downloader.transport.location)) {
        larder_describe(&update->obstacle, LARDER_UNTRUSTED, NULL,
                        "anybody on the way could alter an update over plain HTTP; use HTTPS, or "
                        "sign the releases and trust their key");
    }
}

static larder_update *new_updater(larder_context *context, const larder_update_options *options,
                                  const larder_update_source *source)
{
    larder_update *const self = larder_allocate_zeroed(&context->allocator, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    larder_update_work *const work = &self->work;
    self->options = *options;
    self->dir.context = context;
    self->dir.keyring = source->keyring;
    self->obstacle = source->obstacle;
    self->close_transport = source->close_transport;
    work->downloader.transport = source->transport;
    work->downloader.tries = options->tries != 0 ? options->tries : DEFAULT_TRIES;
    work->downloader.bytes.allocator = work->manifest_bytes.allocator = &context->allocator;
    work->installer =
        (larder_installer){.dir = &self->dir, .manifest = &work->manifest, .route = &work->route};
    larder_os_mutex_init(&self->mutex);
    larder_os_condition_init(&self->woken);
    return self;
}

larder_status larder_update_open_source(larder_context *context,
                                        const larder_update_options *options,
                                        larder_update_source *source, larder_update **update,
                                        larder_error *error)
{
    const char *const base = options->base != NULL ? options->base : "game.lpak";
    larder_update *const self = new_updater(context, options, source);
    if (self == NULL) {
        if (source->close_transport != NULL) {
            source->close_transport(&source->transport);
        }
        return LARDER_OUT_OF_MEMORY(error, base);
    }
    const larder_status status = larder_update_layer_open(&self->layer, &self->dir, base, error);
    if (status != LARDER_OK) {
        larder_update_close(self);
        return status;
    }
    self->work.installer.base = self->layer.base;
    self->ledger = self->work.stored = larder_ledger_begin(&self->dir.base);
    self->mounted = self->mounting = self->ledger.newest;
    refuse_plain_http(self);
    if (!source->lacks_keys) {
        find_directory(self, options);
    }
    mount_best_release(self);
    if (options->check_seconds > 0) {
        larder_update_check(self);
    }
    *update = self;
    return LARDER_OK;
}

larder_status larder_update_read_options(larder_update_options *options,
                                         const larder_update_options *given, larder_error *error)
{
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the last field is a pointer
    return larder_read_options(options, LARDER_LAYOUT(larder_update_options, http), given, error);
}

larder_status larder_update_open(larder_context *context, const larder_update_options *options,
                                 larder_update **update, larder_error *error)
{
    *update = NULL;
    larder_update_options chosen;
    larder_update_source source = {.keyring = context->pack_settings.keyring};
    larder_status status = larder_update_read_options(&chosen, options, error);
    if (status == LARDER_OK && (chosen.url != NULL || chosen.public_key != NULL ||
                                chosen.more_public_keys.count > 0 || chosen.http != NULL)) {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                             "a URL, public keys and HTTP options need larder_update_open_url");
    }
    if (status == LARDER_OK) {
        status = check_channel(chosen.channel, error);
    }
    if (status == LARDER_OK) {
        status = larder_copy_transport(&source.transport, chosen.transport, error);
    }
    return status == LARDER_OK ? larder_update_open_source(context, &chosen, &source, update, error)
                               : status;
}

larder_status larder_update_finish(larder_update *update, larder_error *error)
{
    larder_os_lock(&update->mutex);
    note_damage(update);
    larder_os_unlock(&update->mutex);
    const larder_status status = larder_machine_stop(update, error);
    return status != LARDER_OK && !larder_ledger_equal(&update->ledger, &update->work.stored)
               ? status
               : LARDER_OK;
}

void larder_update_close(larder_update *update)
{
    if (update == NULL) {
        return;
    }
    (void)larder_update_finish(update, NULL);
    if (update->close_transport != NULL) {
        update->close_transport(&update->work.downloader.transport);
    }
    larder_buffer_release(&update->work.downloader.bytes);
    larder_buffer_release(&update->work.manifest_bytes);
    larder_update_layer_close(&update->layer);
    larder_os_condition_destroy(&update->woken);
    larder_os_mutex_destroy(&update->mutex);
    larder_release(&update->dir.context->allocator, update);
}

/* ---- Changing the release -------------------------------------------------------------------- */

/* The lock is held. Another copy of the game may have lost the files that this one is reading. */
static bool has_release_waiting(const larder_update *update)
{
    const larder_installed *const mounted = &update->mounted;
    const larder_ledger *const ledger = &update->ledger;
    return !larder_same_files(mounted, &ledger->newest) &&
           !(update->start_is_uncounted && update->unsaved_count > 0) &&
           (ledger->newest.release >= mounted->release ||
            mounted->release == ledger->rejected_release);
}

/* The lock is held. A failure ends READY, so that a game does not try again each frame. */
static larder_status switch_release(larder_update *update, larder_path_fn on_change, void *user,
                                    larder_error *error)
{
    larder_error failure;
    note_damage(update);
    if (!has_release_waiting(update) ||
        mount_version(update, update->ledger.newest, on_change, user, &failure) == LARDER_OK) {
        return LARDER_OK;
    }
    larder_machine_order(update, LARDER_STAGE_IDLE, 0);
    larder_machine_fail(update, &failure);
    if (error != NULL) {
        *error = failure;
    }
    return failure.status;
}

larder_status larder_update_switch(larder_update *update, larder_path_fn on_change, void *user,
                                   larder_error *error)
{
    larder_os_lock(&update->mutex);
    const larder_status status = switch_release(update, on_change, user, error);
    larder_machine_save_soon(update);
    larder_os_unlock(&update->mutex);
    return status;
}

void larder_update_confirm(larder_update *update)
{
    larder_os_lock(&update->mutex);
    note_event(update, LARDER_LEDGER_CONFIRM, update->mounted);
    larder_machine_save_soon(update);
    larder_os_unlock(&update->mutex);
}

static larder_status leave_release(larder_update *update, larder_path_fn on_change, void *user,
                                   larder_error *error)
{
    const larder_installed bad = update->mounted;
    if (larder_is_base(&bad)) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, update->dir.base_path.text,
                           "there is no earlier release to go back to");
    }
    note_damage(update);
    larder_machine_order(update, LARDER_STAGE_IDLE, 0);
    const larder_installed before = larder_ledger_before(&update->ledger, &bad);
    larder_status status = mount_version(update, before, on_change, user, error);
    if (larder_is_fault_of_files(status) || status == LARDER_WRONG_KEY) {
        status = mount_version(update, larder_ledger_base(&update->ledger), on_change, user, error);
    }
    if (status == LARDER_OK) {
        note_event(update, LARDER_LEDGER_REJECT, bad);
    }
    return status;
}

larder_status larder_update_go_back(larder_update *update, larder_path_fn on_change, void *user,
                                    larder_error *error)
{
    larder_os_lock(&update->mutex);
    const larder_status status = leave_release(update, on_change, user, error);
    larder_machine_save_soon(update);
    larder_os_unlock(&update->mutex);
    return status;
}

/* ---- Orders and progress --------------------------------------------------------------------- */

void larder_update_check(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (!larder_stage_is_busy(update->stage)) {
        begin_check(update, false);
    }
    larder_os_unlock(&update->mutex);
}

void larder_update_download(larder_update *update)
{
    larder_os_lock(&update->mutex);
    if (update->stage == LARDER_STAGE_AVAILABLE) {
        update->is_paused = false;
        note_damage(update);
        larder_machine_order(update, LARDER_STAGE_QUEUED, update->progress.total + 1);
    } else if (!larder_stage_is_busy(update->stage)) {
        begin_check(update, true);
    }
    larder_os_unlock(&update->mutex);
}

void larder_update_cancel(larder_update *update)
{
    larder_os_lock(&update->mutex);
    update->is_paused = true;
    if (larder_stage_is_busy(update->stage)) {
        larder_machine_order(update, LARDER_STAGE_IDLE, 0);
    }
    larder_os_unlock(&update->mutex);
}

static larder_update_phase phase_of(const larder_update *update)
{
    switch (update->stage) {
    case LARDER_STAGE_IDLE:
        return LARDER_UPDATE_IDLE;
    case LARDER_STAGE_AVAILABLE:
        return LARDER_UPDATE_AVAILABLE;
    case LARDER_STAGE_CURRENT:
        return has_release_waiting(update) ? LARDER_UPDATE_READY : LARDER_UPDATE_CURRENT;
    case LARDER_STAGE_FAILED:
        return LARDER_UPDATE_FAILED;
    case LARDER_STAGE_QUEUED:
    case LARDER_STAGE_DOWNLOAD:
        return LARDER_UPDATE_DOWNLOADING;
    case LARDER_STAGE_VERIFY:
        return LARDER_UPDATE_VERIFYING;
    default:
        return LARDER_UPDATE_CHECKING;
    }
}

/* A question that the player has not answered is left standing, and a failure is told first. */
static bool is_check_due(const larder_update *update)
{
    return update->options.check_seconds > 0 && update->obstacle.status == LARDER_OK &&
           !update->is_paused && !update->has_untold_failure &&
           !larder_stage_is_busy(update->stage) && update->stage != LARDER_STAGE_AVAILABLE &&
           (update->wants_repair || larder_os_milliseconds() >= update->next_check);
}

larder_update_phase larder_update_poll(larder_update *update, larder_update_progress *progress,
                                       larder_error *error)
{
    const larder_struct_layout layout = LARDER_LAYOUT(larder_update_progress, whole_pack);
    if (update == NULL) {
        larder_write_progress(progress, layout, &(larder_update_progress){0});
        return LARDER_UPDATE_IDLE;
    }
    const larder_update_options *const options = &update->options;
    larder_os_lock(&update->mutex);
    const size_t unsaved = update->unsaved_count;
    note_damage(update);
    if (update->unsaved_count > unsaved) {
        larder_machine_save_soon(update);
    }
    if (is_check_due(update)) {
        begin_check(update, false);
    }
    larder_machine_poll(update);
    if (options->on_change != NULL && phase_of(update) == LARDER_UPDATE_READY) {
        (void)switch_release(update, options->on_change, options->user, NULL);
        larder_machine_save_soon(update);
    }
    const larder_update_phase phase = phase_of(update);
    larder_update_progress now = update->progress;
    now.running = update->mounted.release;
    now.layer = update->layer.id;
    const bool tells_failure = update->has_untold_failure && options->on_failure != NULL;
    update->has_untold_failure = false;
    larder_error failure;
    if (tells_failure || phase == LARDER_UPDATE_FAILED) {
        failure = update->failure;
    }
    larder_os_unlock(&update->mutex);

    larder_write_progress(progress, layout, &now);
    if (phase == LARDER_UPDATE_FAILED && error != NULL) {
        *error = failure;
    }
    if (tells_failure) {
        options->on_failure(options->user, &failure);
    }
    return phase;
}

void larder_update_describe(larder_update *update, larder_update_details *details)
{
    larder_os_lock(&update->mutex);
    const larder_installed mounted = update->mounted;
    *details = (larder_update_details){.id = mounted.id,
                                       .base_is_unknown = update->base_is_unknown,
                                       .gave_up_newest = update->progress.newest ==
                                                         update->ledger.rejected_release};
    larder_os_unlock(&update->mutex);
    if (larder_names_a_file(&mounted.pack)) {
        (void)larder_update_dir_file(&update->dir, &mounted.pack, LARDER_INSTALLED_SUFFIX,
                                     &details->pack);
    }
    if (larder_names_a_file(&mounted.patch)) {
        (void)larder_update_dir_file(&update->dir, &mounted.patch, LARDER_INSTALLED_SUFFIX,
                                     &details->patch);
    }
}
