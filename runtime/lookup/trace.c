/* Telling the game's observer about lookups, and recording them for `larder check --trace`. */
#include "trace.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

/* The trace is a memo whose notes never go out of date. */
enum { FOREVER = 1 };

static bool fits_on_a_line(larder_name text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.text[i] < ' ') {
            return false;
        }
    }
    return true;
}

static void record(larder_context *context, const larder_lookup *lookup)
{
    const larder_name name = lookup->name;
    const uint64_t hash = larder_hash64(name.text, name.length);
    if (name.length == 0 || !fits_on_a_line(name) ||
        (lookup->status != LARDER_OK && lookup->status != LARDER_NOT_FOUND) ||
        larder_memo_find(&context->trace, name, hash, FOREVER) != NULL) {
        return;
    }
    /* As a live asset, it gets a copy of its path, which must outlast the layer. */
    const larder_memo_answer answer = {
        .asset = {.path = lookup->asset != NULL ? lookup->asset->path : "",
                  .origin = LARDER_ORIGIN_LIVE,
                  .private_place = ""}};
    if (larder_memo_keep(&context->trace, name, hash, FOREVER, &answer) == NULL) {
        (void)larder_counter_add(&context->trace_losses, 1);
    }
}

void larder_tell_observers(larder_context *context, const larder_settings *settings,
                           const larder_lookup *lookup, larder_asset *asset)
{
    if (settings->watch != NULL) {
        settings->watch(context, lookup, asset);
    }
    if (settings->recording) {
        record(context, lookup);
    }
    if (settings->observe != NULL) {
        settings->observe(settings->observer, lookup);
    }
}

larder_status larder_set_observer(larder_context *context, larder_lookup_fn observe, void *user,
                                  larder_error *error)
{
    larder_settings settings = larder_begin_change(context);
    settings.observe = observe;
    settings.observer = user;
    return larder_end_change(context, &settings, error);
}

larder_status larder_record(larder_context *context, bool on, larder_error *error)
{
    larder_settings settings = larder_begin_change(context);
    settings.recording = on;
    return larder_end_change(context, &settings, error);
}

/* Notes are linked from the newest, and a trace reads from the oldest. */
static void append_notes(larder_buffer *text, const larder_memo_entry *newest)
{
    size_t size = 0;
    for (const larder_memo_entry *entry = newest; entry != NULL; entry = entry->older) {
        size += entry->name.length + strlen(entry->answer.asset.path) + 2;
    }
    char *const lines = larder_buffer_extend(text, size);
    for (const larder_memo_entry *entry = newest; lines != NULL && entry != NULL;
         entry = entry->older) {
        const larder_name path = larder_name_of(entry->answer.asset.path);
        size -= entry->name.length + path.length + 2;
        char *const line = memcpy(lines + size, entry->name.text, entry->name.length);
        line[entry->name.length] = '\t';
        memcpy(line + entry->name.length + 1, path.text, path.length);
        line[entry->name.length + 1 + path.length] = '\n';
    }
}

larder_status larder_write_trace(larder_context *context, const char *name, larder_error *error)
{
    larder_buffer text = {.allocator = &context->allocator};
    larder_buffer_append_text(&text, "# Larder trace: each name that was asked for, a tab, and the "
                                     "path that it first found.\n# root: ");
    const larder_ticket ticket = larder_pin(context);
    larder_buffer_append_text(&text, larder_root(context));
    larder_unpin(context, ticket);
    larder_buffer_append_text(&text, "\n");
    larder_os_lock(&context->trace.lock);
    append_notes(&text, context->trace.newest);
    larder_os_unlock(&context->trace.lock);

    larder_status status = text.failed ? LARDER_OUT_OF_MEMORY(error, name)
                                       : larder_write(context, name, text.data, text.size, error);
    larder_buffer_release(&text);
    const uint64_t losses = larder_counter_load(&context->trace_losses);
    if (status == LARDER_OK && losses > 0) {
        (void)larder_counter_add(&context->trace_losses, -(int64_t)losses);
        status =
            LARDER_FAIL(error, LARDER_NO_MEMORY, name,
                        "written, but memory ran out while recording, so names may be missing");
    }
    return status;
}
