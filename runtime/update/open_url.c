/* larder::update_url: an updater with a transport and keys of its own. It is a library apart, so
 * that a game which brings those links neither libcurl nor libsodium. */
#include <larder/http.h>

#include "../context/context.h"
#include "../crypto/keys.h"
#include "update.h"

enum { DEFAULT_CHECK_SECONDS = 60 * 60 };

/* A release stays mounted when its updater is closed, so its keys last as long as the context. */
typedef struct kept_keyring {
    larder_belonging belonging;
    larder_keyring *keyring;
} kept_keyring;

static void release_keyring(larder_context *context, larder_belonging *belonging)
{
    larder_keyring_close(((kept_keyring *)belonging)->keyring);
    larder_release(&context->allocator, belonging);
}

static larder_status parse_keys(const larder_update_options *options, larder_key *keys,
                                size_t count, larder_error *error)
{
    const larder_strings more = options->more_public_keys;
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < count && status == LARDER_OK; i++) {
        const char *const label = i < more.count ? "more_public_keys" : "public_key";
        const char *const text = i >= more.count      ? options->public_key
                                 : more.items != NULL ? more.items[i]
                                                      : NULL;
        status = text != NULL ? larder_key_parse(text, strlen(text), LARDER_KEY_PUBLIC, label,
                                                 &keys[i], error)
                              : LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label, "holds NULL");
    }
    return status;
}

static larder_status open_keyring(larder_context *context, const larder_update_options *options,
                                  const larder_keyring **keyring, larder_error *error)
{
    const larder_allocator *const allocator = &context->allocator;
    const size_t count = options->more_public_keys.count + (options->public_key != NULL);
    *keyring = context->pack_settings.keyring;
    if (count == 0) {
        return LARDER_OK;
    }
    kept_keyring *const kept =
        larder_allocate(allocator, sizeof *kept + (uint64_t)count * sizeof(larder_key));
    if (kept == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    larder_key *const keys = (larder_key *)(kept + 1);
    larder_status status = parse_keys(options, keys, count, error);
    if (status == LARDER_OK) {
        status = larder_keyring_extend(*keyring, (larder_key_list){keys, count}, allocator,
                                       &kept->keyring, error);
    }
    if (status != LARDER_OK) {
        larder_release(allocator, kept);
        return status;
    }
    larder_os_lock(&context->lock);
    kept->belonging = (larder_belonging){context->belongings, release_keyring};
    context->belongings = &kept->belonging;
    larder_os_unlock(&context->lock);
    *keyring = kept->keyring;
    return LARDER_OK;
}

static larder_status open_transport(larder_context *context, const larder_update_options *options,
                                    larder_transport *transport, larder_error *error)
{
    if (options->url == NULL || options->transport != NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "larder_update_open_url needs `url`, and takes no `transport`");
    }
    const larder_http_options usual = {.allocator = &context->allocator};
    return larder_http_open(options->url, options->http != NULL ? options->http : &usual, transport,
                            error);
}

larder_status larder_update_open_url(larder_context *context, const larder_update_options *options,
                                     larder_update **update, larder_error *error)
{
    *update = NULL;
    larder_update_options chosen;
    const larder_status status = larder_update_read_options(&chosen, options, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (chosen.check_seconds == 0) {
        chosen.check_seconds = DEFAULT_CHECK_SECONDS;
    }
    larder_update_source source = {.close_transport = larder_http_close};
    larder_error obstacle;
    source.lacks_keys = open_keyring(context, &chosen, &source.keyring, &obstacle) != LARDER_OK;
    if (source.lacks_keys ||
        open_transport(context, &chosen, &source.transport, &obstacle) != LARDER_OK) {
        source.obstacle = obstacle;
    }
    return larder_update_open_source(context, &chosen, &source, update, error);
}
