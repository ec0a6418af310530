/* Collects what a reader finds, and turns it into a document. */
#include "reading.h"

#include <stdio.h>

#include "../text/slices.h"

typedef enum name_role { A_REFERENCE, A_FRAME, A_FRAME_USE, NAME_ROLES } name_role;

typedef struct noted_name {
    larder_name text; /* terminated */
    text_place place;
    reference_rule rule;
    name_role kind;
    uint32_t order;
} noted_name;

void reading_fail(reading *file, larder_status status, uint32_t line, const char *cause, ...)
{
    if (file->status != LARDER_OK) {
        return;
    }
    file->status = status;
    file->error.line = line;
    va_list arguments;
    va_start(arguments, cause);
    (void)vsnprintf(file->error.cause, sizeof file->error.cause, cause, arguments);
    va_end(arguments);
}

bool reading_decode(reading *file, larder_name bytes, larder_bytes *text)
{
    larder_error error;
    if (cli_decode_text(bytes, NULL, "", text, &error) == LARDER_OK) {
        return true;
    }
    const char *cause = text_after(larder_name_of(error.message), "line ").text;
    reading_fail(file, LARDER_BAD_ENCODING, (uint32_t)strtoul(cause, NULL, 10), "line %s", cause);
    return false;
}

bool reading_within_limits(reading *file, size_t depth, size_t values, uint32_t line)
{
    if (depth > FORMAT_MAX_DEPTH) {
        reading_fail(file, LARDER_OVER_LIMIT, line, "nested deeper than the limit of %d levels",
                     FORMAT_MAX_DEPTH);
    } else if (values > FORMAT_MAX_VALUES) {
        reading_fail(file, LARDER_OVER_LIMIT, line, "more values than the limit of %d million",
                     FORMAT_MAX_VALUES / 1000000);
    }
    return file->status == LARDER_OK;
}

static void add(reading *file, larder_name text, noted_name entry)
{
    text = text_before(text, '\0');
    if (text.length == 0 || !reading_within_limits(file, 0, file->name_count + 1, 0)) {
        return;
    }
    /* A binary file can name one string many times, so its own size bounds nothing. */
    file->text_size += text.length;
    if (file->text_size > FORMAT_MAX_SIZE) {
        reading_fail(file, LARDER_OVER_LIMIT, entry.place.line,
                     "its names add up to more than the limit of %d MiB", FORMAT_MAX_SIZE >> 20);
        return;
    }

    entry.text = (larder_name){cli_arena_copy(&file->strings, text.text, text.length), text.length};
    entry.order = (uint32_t)file->name_count;
    file->names = cli_grow(file->names, &file->name_capacity, file->name_count + 1, sizeof entry);
    file->names[file->name_count++] = entry;
}

void reading_refer(reading *file, larder_name text, text_place place, reference_rule rule)
{
    add(file, text, (noted_name){.kind = A_REFERENCE, .place = place, .rule = rule});
}

void reading_define_frame(reading *file, larder_name text, text_place place)
{
    add(file, text, (noted_name){.kind = A_FRAME, .place = place});
}

void reading_use_frame(reading *file, larder_name text, text_place place)
{
    add(file, text, (noted_name){.kind = A_FRAME_USE, .place = place});
}

/* ---- Sorting, and finding lines -------------------------------------------------------------- */

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_targets(const noted_name *a, const noted_name *b)
{
    int order = larder_name_compare(a->text, b->text);
    if (order == 0) {
        order = compare_numbers(a->kind, b->kind);
    }
    return order != 0 ? order : compare_numbers(a->rule.base, b->rule.base);
}

static int by_target(const void *first, const void *second)
{
    const noted_name *a = first;
    const noted_name *b = second;
    const int order = compare_targets(a, b);
    return order != 0 ? order : compare_numbers(a->order, b->order);
}

static int by_place(const void *first, const void *second)
{
    const noted_name *a = first;
    const noted_name *b = second;
    const int order = compare_numbers(a->place.line, b->place.line);
    return order != 0 ? order : compare_numbers(a->order, b->order);
}

void reading_sort(reading *file)
{
    if (file->name_count == 0) {
        return;
    }
    qsort(file->names, file->name_count, sizeof(noted_name), by_target);
    noted_name *kept = file->names;
    for (size_t i = 1; i < file->name_count; i++) {
        const noted_name *next = &file->names[i];
        if (compare_targets(kept, next) == 0) {
            kept->rule.flags &= next->rule.flags; /* an excuse must hold for every use */
        } else {
            *++kept = *next;
        }
    }
    file->name_count = (size_t)(kept - file->names) + 1;
}

void reading_locate(reading *file, larder_name key, larder_name text, uint32_t line)
{
    size_t low = 0;
    for (size_t high = file->name_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (larder_name_compare(file->names[middle].text, text) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < file->name_count; low++) {
        if (larder_name_compare(file->names[low].text, text) != 0) {
            break;
        }
        text_place *place = &file->names[low].place;
        if (place->line == 0 && (place->key == NULL || text_is(key, place->key))) {
            place->line = line;
        }
    }
}

/* ---- The document ---------------------------------------------------------------------------- */

static void fill_document(const reading *file, document *result)
{
    size_t counts[NAME_ROLES] = {0};
    for (size_t i = 0; i < file->name_count; i++) {
        counts[file->names[i].kind]++;
    }
    result->references = cli_allocate(counts[A_REFERENCE], sizeof(reference));
    result->frames = cli_allocate(counts[A_FRAME], sizeof(frame_name));
    result->frame_uses = cli_allocate(counts[A_FRAME_USE], sizeof(frame_name));

    for (size_t i = 0; i < file->name_count; i++) {
        const noted_name *entry = &file->names[i];
        if (entry->kind == A_FRAME) {
            result->frames[result->frame_count++] =
                (frame_name){entry->text.text, entry->place.line};
        } else if (entry->kind == A_FRAME_USE) {
            result->frame_uses[result->frame_use_count++] =
                (frame_name){entry->text.text, entry->place.line};
        } else {
            result->references[result->reference_count++] = (reference){
                entry->text.text, entry->place.line, entry->rule.base, entry->rule.flags};
        }
    }
}

void reading_finish(reading *file, document *result)
{
    *result = (document){.kind = file->status == LARDER_OK ? file->kind : DOCUMENT_FOREIGN};
    if (result->kind != DOCUMENT_FOREIGN && file->name_count > 0) {
        reading_sort(file);
        qsort(file->names, file->name_count, sizeof(noted_name), by_place);
        fill_document(file, result);
        result->strings = file->strings;
    } else {
        cli_arena_release(&file->strings);
    }
    free(file->names);
}

void document_release(document *result)
{
    free(result->references);
    free(result->frames);
    free(result->frame_uses);
    cli_arena_release(&result->strings);
    *result = (document){0};
}
