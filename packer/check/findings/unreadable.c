/* unreadable: an asset or a source that cannot be read or parsed. */
#include <ctype.h>

#include "../../references/text/slices.h"
#include "../caches.h"
#include "findings.h"

enum { PAGE_START_SIZE = 256 };

/* What a failed download leaves. Anything else may be a format, or a cipher, of the game's own. */
static bool is_web_page(larder_bytes start)
{
    static const char *const openings[] = {"<!doctype", "<html", "<head",   "<body",
                                           "<meta",     "<!--",  "<script", "<?xml"};
    const larder_name text = cli_trim(text_of_file((larder_name){start.data, start.size}));
    for (size_t i = 0; i < LARDER_COUNT(openings); i++) {
        if (text_starts_folded(text, openings[i])) {
            return true;
        }
    }
    return false;
}

/* A PNG's signature holds line ends, so that this shows. */
static bool was_taken_for_text(larder_bytes start)
{
    const larder_name bytes = {start.data, start.size};
    return text_starts(bytes, "\x89PNG\n") || text_starts(bytes, "\xEF\xBF\xBDPNG") ||
           (text_starts(bytes, "\x89PNG\r") && !text_starts(bytes, "\x89PNG\r\n\x1A\n"));
}

/* Whether a PNG ends inside its pixels. A sound one has its last chunk at its end, so few are read.
 */
static bool is_png_cut_short(const inventory *assets, const inventory_file *file)
{
    enum { SIGNATURE_SIZE = 8, CHUNK_FRAME_SIZE = 12 };
    larder_stream *stream = NULL;
    uint8_t chunk[8]; /* its length and its type */
    size_t count = 0;
    bool is_cut = false;
    if (larder_stream_open(assets->input.context, &file->asset, &stream, NULL) != LARDER_OK) {
        return false;
    }
    const bool has_end =
        larder_stream_seek(stream, -CHUNK_FRAME_SIZE, LARDER_SEEK_END, NULL) == LARDER_OK &&
        larder_stream_read(stream, chunk, sizeof chunk, &count, NULL) == LARDER_OK &&
        count == sizeof chunk && memcmp(chunk + 4, "IEND", 4) == 0;
    for (uint64_t at = SIGNATURE_SIZE;
         !has_end && larder_stream_seek(stream, (int64_t)at, LARDER_SEEK_SET, NULL) == LARDER_OK &&
         larder_stream_read(stream, chunk, sizeof chunk, &count, NULL) == LARDER_OK &&
         count == sizeof chunk && isalpha(chunk[4]) && memcmp(chunk + 4, "IEND", 4) != 0;) {
        at += CHUNK_FRAME_SIZE + ((uint64_t)chunk[0] << 24 | (uint64_t)chunk[1] << 16 |
                                  (uint64_t)chunk[2] << 8 | chunk[3]);
        is_cut = at > file->size && memcmp(chunk + 4, "IDAT", 4) == 0;
    }
    larder_stream_close(stream);
    return is_cut;
}

/* The check parses no image, sound or outline font, but sees whether a loaded one can be one. */
static void inspect_media(void *user, size_t number, size_t thread)
{
    (void)thread;
    check_result *result = user;
    inventory_file *file = &result->assets.files.items[number];
    const cache_kind kind = cache_of(file);
    const bool is_media =
        kind == CACHE_TEXTURES || kind == CACHE_SOUNDS || kind == CACHE_OUTLINE_FONTS;
    larder_bytes start;
    if (!is_media || file->fault || file->excluded || !file->asset.path ||
        result->graph.facts[number].reach == REACH_NONE ||
        inventory_read(&result->assets, file, PAGE_START_SIZE, &start, NULL) != LARDER_OK) {
        return;
    }
    if (file->size == 0 || is_web_page(start)) {
        set_fault(file, FAULT_BROKEN,
                  file->size == 0 ? "it is empty" : "it is an HTML or XML page");
    } else if (was_taken_for_text(start)) {
        set_fault(file, FAULT_BROKEN,
                  "its line ends were changed, as Git does to a file that it takes for text");
    } else if (text_starts((larder_name){start.data, start.size}, "\x89PNG") &&
               is_png_cut_short(&result->assets, file)) {
        set_fault(file, FAULT_BROKEN, "it is cut short");
    }
    free(start.data);
}

static const char *advice_for(const inventory_file *file)
{
    if (file->fault == FAULT_LFS_POINTER) {
        return "Run `git lfs pull`.";
    }
    if (file->fault == FAULT_UTF16 || file->fault == FAULT_UNDECODED) {
        return "Save it as UTF-8; or, if the game decodes it in a way of its own, --allow this "
               "finding.";
    }
    return file->fault == FAULT_OVER_LIMIT
               ? "The limit is the check's, and the game may load it; if so, --allow this finding."
               : "Mend it or export it again; or, if the game reads it in a way of its own, "
                 "--allow this finding.";
}

static void report(check_result *check, size_t number)
{
    const inventory_file *file = check_file(check, number);
    const file_facts *facts = &check->graph.facts[number];
    const bool is_reached = facts->reach == REACH_SURE;
    /* An empty sound may be a silence that somebody wanted, and the game runs on. */
    const bool is_tolerated = file->fault == FAULT_OVER_LIMIT || file->fault == FAULT_UNDECODED ||
                              (file->fault == FAULT_UTF16 && !check->is_on_cocos) ||
                              (file->size == 0 && cache_of(file) == CACHE_SOUNDS);
    const bool is_error = file->fault == FAULT_LFS_POINTER || (is_reached && !is_tolerated);
    finding *found = finding_begin(check, CODE_UNREADABLE, is_error ? LEVEL_ERROR : LEVEL_WARNING);
    found->message = check_text(check, "%s cannot be read: %s", file->path, file->fault_text);
    found->advice = advice_for(file);
    found->bytes = file->size;
    LIST_ADD(found->paths, file->path);
    LIST_ADD(found->places, (finding_place){file->path, file->fault_line, true, "is at fault"});
    if (is_reached) {
        finding_place place = check->graph.uses.items[facts->first_use].asked.place;
        place.note = "loads it";
        LIST_ADD(found->places, place);
    }
}

static void report_source(check_result *check, game_place source)
{
    finding *found = finding_begin(check, CODE_UNREADABLE, LEVEL_WARNING);
    found->message = check_text(check, "names in the code went unchecked: %s", source.note);
    found->advice = "Make it readable, or leave it out with --exclude.";
    LIST_ADD(found->paths, source.file);
    LIST_ADD(found->places, (finding_place){.file = source.file});
}

void find_unreadable_files(check_result *check)
{
    inventory_each_file(&check->assets, "inspecting", (size_t)check->options->jobs, inspect_media,
                        check);
    for (size_t i = 0; i < check->code.unread.count; i++) {
        report_source(check, check->code.unread.items[i]);
    }
    for (size_t i = 0; i < check->assets.files.count; i++) {
        if (check_file(check, i)->fault_text && !check_file(check, i)->excluded) {
            report(check, i);
        }
    }
}
