/* The checks behind the assertions. */
#include "expect.h"

#include "common/hash.h"

static void fail_at(call_site site, const char *message)
{
    print_error("%s\n", message);
    _fail(site.file, site.line);
}

void check_status(call_site site, const char *call, larder_status actual, larder_status expected)
{
    if (actual != expected) {
        fail_at(site, text_of("%s gave \"%s\", not \"%s\"; the last error was \"%s\"", call,
                              larder_status_text(actual), larder_status_text(expected),
                              game.error.message));
    }
    if (actual != LARDER_OK && (game.error.status != actual || game.error.message[0] == '\0')) {
        fail_at(site, text_of("%s did not describe its failure", call));
    }
    game.error.status = LARDER_OK;
}

void check_holds(call_site site, const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_at(site, text_of("\"%s\" does not hold \"%s\"", text, part));
    }
}

void check_bytes(call_site site, const char *name, larder_bytes expected)
{
    larder_bytes bytes = {0};
    check_status(site, name, larder_load(game.context, name, &bytes, &game.error), LARDER_OK);
    assert_non_null(bytes.data);
    /* The terminator is compared too. */
    const bool same =
        bytes.size == expected.size && memcmp(bytes.data, expected.data, bytes.size + 1) == 0;
    const char *start = same ? "" : text_of("%.80s", bytes.data);
    larder_free(game.context, bytes.data);
    if (!same) {
        fail_at(site, text_of("%s holds \"%s\", not \"%.80s\"", name, start, expected.data));
    }
}

void check_text(call_site site, const char *name, const char *text)
{
    check_bytes(site, name, (larder_bytes){(char *)text, strlen(text)});
}

void check_finds(call_site site, const char *name, const char *answer)
{
    larder_asset asset = {.path = "not written"};
    check_status(site, name, larder_resolve(game.context, name, &asset, &game.error),
                 answer ? LARDER_OK : LARDER_NOT_FOUND);
    if (!answer) {
        assert_null(asset.path);
        return;
    }
    assert_non_null(asset.path);
    const char *path = strchr(answer, ':') + 1;
    if (strcmp(asset.path, path) != 0) {
        fail_at(site, text_of("%s gave the path %s, not %s", name, asset.path, path));
    }
    if (asset.path_length != strlen(path) || asset.key != larder_hash64(path, strlen(path)) ||
        asset.size != strlen(answer)) {
        fail_at(site, text_of("%s has not the length, key and size of %s", name, answer));
    }
    check_text(site, name, answer);
}

const char *joined(larder_strings strings)
{
    const char *text = "";
    for (size_t i = 0; i < strings.count; i++) {
        text = text_of("%s%s%s", text, i ? "|" : "", strings.items[i]);
    }
    return text;
}

const char *listed(listing_fn list, const char *name)
{
    larder_listing listing = {0};
    expect_ok(list(game.context, name, &listing, &game.error));
    const char **names = scratch_memory(listing.count * sizeof *names);
    for (size_t i = 0; i < listing.count; i++) {
        const larder_entry *entry = &listing.entries[i];
        names[i] = text_of("%s%s", entry->name, entry->kind == LARDER_DIRECTORY ? "/" : "");
    }
    larder_free(game.context, listing.entries);
    return joined((larder_strings){names, listing.count});
}

void log_path(void *log, const char *path)
{
    path_log *seen = log;
    assert_true(seen->count < LARDER_COUNT(seen->paths));
    seen->paths[seen->count++] = text_of("%s", path);
}

static int in_byte_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *logged_paths(path_log *log)
{
    const size_t count = log->count;
    log->count = 0;
    qsort(log->paths, count, sizeof *log->paths, in_byte_order);
    return joined((larder_strings){log->paths, count});
}
