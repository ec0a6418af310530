/* larder update: runs larder::update as a game would, and may write the result as one pack. */
#include <larder/crypto.h>

#include <stdio.h>
#include <string.h>

#include "../../runtime/storage/transport.h"
#include "../../runtime/update/update.h"
#include "../patch/apply.h"
#include "../support/files.h"
#include "../support/json_output.h"
#include "../support/url.h"
#include "commands.h"

enum { FRAME_MILLISECONDS = 2, BAR_WIDTH = 24 };

typedef struct game {
    const cli_arguments *arguments;
    larder_transport source;
    larder_keyring *keyring;
    larder_context *context;
    larder_update *update;
    larder_update_progress progress;
    larder_update_details details;
    uint64_t offered; /* the size of the last way that was on offer */
    bool is_available;
    bool has_changed;
} game;

static larder_status open_game(game *self, larder_error *error)
{
    const cli_arguments *const arguments = self->arguments;
    const char *const from = arguments->update.from;
    larder_path base;
    larder_path state;
    larder_status status = cli_absolute(arguments->operands.items[0], &base, error);
    if (status == LARDER_OK) {
        status = cli_absolute(arguments->update.state, &state, error);
    }
    if (status == LARDER_OK) {
        status = cli_is_url(from)
                     ? cli_http_open(from, arguments->update.certificates, &self->source, error)
                     : larder_directory_transport_open(from, NULL, &self->source, error);
    }
    if (status == LARDER_OK) {
        status = cli_keyring_open(&arguments->input.keys, &self->keyring, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    char *const beside = cli_parent(base.text);
    char *const cache = cli_join(state.text, "larder-cache");
    const larder_options options = {.struct_size = sizeof options,
                                    .root = arguments->input.root != NULL ? arguments->input.root
                                                                          : beside,
                                    .live = LARDER_LIVE_OFF,
                                    .cache_directory = cache,
                                    .keyring = self->keyring};
    const larder_update_options updating = {.struct_size = sizeof updating,
                                            .base = base.text,
                                            .state = state.text,
                                            .transport = &self->source,
                                            .channel = arguments->channel,
                                            .allow_unsigned = arguments->update.allow_unsigned};
    status = larder_open(&options, &self->context, error);
    free(beside);
    free(cache);
    return status == LARDER_OK ? larder_update_open(self->context, &updating, &self->update, error)
                               : status;
}

static void close_game(game *self)
{
    larder_update_close(self->update);
    larder_close(self->context);
    larder_keyring_close(self->keyring);
    (cli_is_url(self->arguments->update.from) ? cli_http_close
                                              : larder_directory_transport_close)(&self->source);
}

static void show_bar(const char *activity, const larder_update_progress *progress)
{
    const int filled =
        progress->total > 0 ? (int)(progress->done * BAR_WIDTH / progress->total) : 0;
    char line[64];
    (void)snprintf(line, sizeof line, "%-11s [%-*.*s]", activity, BAR_WIDTH, filled,
                   "########################");
    cli_progress(line, progress->done, progress->total > 0 ? progress->total : 1);
}

static larder_status catch_up(game *self, larder_error *error)
{
    larder_status status = LARDER_OK;
    larder_update_check(self->update);
    while (status == LARDER_OK) {
        const larder_update_phase phase = larder_update_poll(self->update, &self->progress, error);
        if (phase == LARDER_UPDATE_CHECKING || phase == LARDER_UPDATE_DOWNLOADING ||
            phase == LARDER_UPDATE_VERIFYING) {
            show_bar(phase == LARDER_UPDATE_CHECKING      ? "checking"
                     : phase == LARDER_UPDATE_DOWNLOADING ? "downloading"
                                                          : "verifying",
                     &self->progress);
            larder_transport_sleep(FRAME_MILLISECONDS);
        } else if (phase == LARDER_UPDATE_AVAILABLE) {
            self->offered = self->progress.total;
            self->is_available = self->arguments->update.check;
            if (self->is_available) {
                break;
            }
            larder_update_download(self->update);
        } else if (phase == LARDER_UPDATE_READY) {
            self->has_changed = true;
            status = larder_update_switch(self->update, NULL, NULL, error);
        } else {
            return phase == LARDER_UPDATE_FAILED ? error->status : LARDER_OK;
        }
    }
    return status;
}

static larder_status go_back(game *self, larder_error *error)
{
    const larder_status status = larder_update_go_back(self->update, NULL, NULL, error);
    (void)larder_update_poll(self->update, &self->progress, NULL);
    self->has_changed = true;
    return status == LARDER_OK ? larder_update_finish(self->update, error) : status;
}

static larder_status write_pack(const game *self, larder_error *error)
{
    const cli_arguments *const arguments = self->arguments;
    const larder_path *const pack = &self->details.pack;
    const char *const patches[] = {self->details.patch.text};
    const apply_options options = {.base =
                                       pack->length > 0 ? pack->text : arguments->operands.items[0],
                                   .patches = {patches, self->details.patch.length > 0},
                                   .output = arguments->output,
                                   .root = arguments->input.root,
                                   .loose_to = arguments->pack.loose_to,
                                   .guard = arguments->guard,
                                   .keys = arguments->input.keys};
    cli_written written;
    return cli_apply(&options, &written, error);
}

static void report(const game *self)
{
    const cli_arguments *const arguments = self->arguments;
    const larder_update_progress *const progress = &self->progress;
    const char *const way = progress->whole_pack ? "the whole pack" : "patches";
    char running[32] = "the base";
    if (progress->running > 0) {
        (void)snprintf(running, sizeof running, "release %llu",
                       (unsigned long long)progress->running);
    }
    if (arguments->json) {
        cli_print_json(json_pack(
            "{so so so sb sb so sb so so}", "release", cli_json_number(progress->running), "id",
            cli_json_hash(&self->details.id), "newest", cli_json_number(progress->newest),
            "changed", self->has_changed, "available", self->is_available, "bytes",
            cli_json_number(self->offered), "whole_pack", progress->whole_pack, "received",
            cli_json_number(progress->received), "warnings", cli_json_texts(cli_warnings())));
    } else if (arguments->quiet) {
        return;
    } else if (self->is_available) {
        cli_print_line("release %llu is available: %s, as %s", (unsigned long long)progress->newest,
                       cli_size(self->offered).text, way);
    } else if (arguments->update.go_back) {
        cli_print_line("went back to %s", running);
    } else if (self->has_changed) {
        cli_print_line("updated to %s by %s; received %s", running, way,
                       cli_size(progress->received).text);
    } else if (self->details.gave_up_newest) {
        cli_print_line("staying on %s, since release %llu was given up", running,
                       (unsigned long long)progress->newest);
    } else if (progress->newest != progress->running) {
        cli_print_line("staying on %s, since release %llu may be older", running,
                       (unsigned long long)progress->newest);
    } else {
        cli_print_line("%s is the newest", running);
    }
}

static larder_status play(game *self, larder_error *error)
{
    const cli_arguments *const arguments = self->arguments;
    larder_status status = arguments->update.go_back ? go_back(self, error) : catch_up(self, error);
    larder_update_describe(self->update, &self->details);
    if (status == LARDER_OK && self->details.base_is_unknown) {
        cli_warning("%s was never published there; if it is older, publish with --replaces",
                    arguments->operands.items[0]);
    }
    if (status == LARDER_OK && (arguments->output != NULL || arguments->pack.loose_to != NULL)) {
        status = write_pack(self, error);
    }
    if (status == LARDER_OK) {
        report(self);
    }
    return status;
}

cli_exit command_update(const cli_arguments *arguments)
{
    const cli_update_options *const options = &arguments->update;
    if (options->from == NULL || options->state == NULL) {
        cli_error("update needs --from URL_OR_DIR and --state DIR");
        return CLI_FAILED;
    }
    if (!cli_is_url(options->from) && strstr(options->from, "://") != NULL) {
        cli_error("--from takes a folder, or an http:// or https:// URL");
        return CLI_FAILED;
    }
    if (options->check && options->go_back) {
        cli_error("give --check or --go-back, not both");
        return CLI_FAILED;
    }
    game self = {.arguments = arguments, .progress.struct_size = sizeof self.progress};
    larder_error error;
    larder_status status =
        arguments->output != NULL
            ? output_check(&arguments->guard, "-o", arguments->output, OUTPUT_PACK, &error)
            : LARDER_OK;
    if (status == LARDER_OK) {
        status = open_game(&self, &error);
    }
    if (status == LARDER_OK) {
        status = play(&self, &error);
    }
    close_game(&self);
    return status == LARDER_OK ? CLI_FINE : cli_fail(&error);
}
