/* Joining what code builds in several steps: appends to a variable, and constants. */
#include "phrases.h"

#include "../text/holes.h"
#include "../text/slices.h"

enum { MAX_CONSTANT_DEPTH = 4 };

typedef struct word_count {
    size_t mentions;
    size_t assignments;
    size_t substitutions;
} word_count;

static word_count *count_of(phrase_book *book, larder_name word)
{
    const table_row *row = table_find_n(&book->words, word.text, word.length);
    if (!row) {
        row = table_row_for_n(&book->words, word.text, word.length);
        LIST_ADD(book->counts, (word_count){0});
    }
    return &book->counts.items[row - book->words.rows.items];
}

void phrases_count_word(phrase_book *book, const source_word *word)
{
    word_count *count = count_of(book, word->text);
    count->mentions++;
    count->assignments += word->is_assigned;
    /* name = "shot.png"; saveToFile(name); */
    const table_row *variable =
        word->callee.length > 0 ? table_find_n(&book->variables, word->text.text, word->text.length)
                                : NULL;
    if (variable &&
        purpose_of(&(literal){
            .callee = word->callee, .receiver = {"", 0}, .key = {"", 0}, .next = {"", 0}}) ==
            PURPOSE_WRITE) {
        book->phrases.items[variable->numbers.items[variable->numbers.count - 1]].meant =
            PURPOSE_WRITE;
    }
}

static void file_under(table *into, larder_name key, size_t number)
{
    LIST_ADD(table_row_for_n(into, key.text, key.length)->numbers, number);
}

static void add(phrase_book *book, phrase added, uint32_t stretch)
{
    LIST_ADD(book->phrases, added);
    LIST_ADD(book->stretches, stretch);
}

/* ---- Appending ------------------------------------------------------------------------------- */

/* After a branch, the fragment may or may not be there, and so may any that follow. */
static void append(phrase_book *book, const literal *found, phrase fragment)
{
    game_graph *graph = book->graph;
    const table_row *row = table_find_n(&book->variables, found->key.text, found->key.length);
    const size_t last = row ? row->numbers.items[row->numbers.count - 1] : NO_USE;
    phrase *start = row ? &book->phrases.items[last] : NULL;
    if (start && book->stretches.items[last] == found->stretch && !start->is_fragment &&
        strlen(start->text) + strlen(fragment.text) <= LARDER_MAX_NAME) {
        if (has_fixed_extension(start->text)) {
            add(book, *start, found->stretch); /* a name as it stands, too */
            start = &book->phrases.items[last];
            start->meant = PURPOSE_PROBE;
        }
        start->text = graph_text(graph, "%s%s", start->text, fragment.text);
        return;
    }
    if (start && !start->is_fragment && !has_fixed_extension(start->text)) {
        start->text = graph_text(graph, "%s" HOLE_TEXT, start->text);
        start->is_fragment = true;
    }
    fragment.text = graph_text(graph, HOLE_TEXT "%s%s", fragment.text,
                               has_fixed_extension(fragment.text) ? "" : HOLE_TEXT);
    fragment.is_fragment = true;
    add(book, fragment, found->stretch);
}

static bool starts_in_writable_place(const literal *found)
{
    static const char *const places[] = {"writable", "writeable", "save",    "documents",
                                         "cache",    "temp",      "tmp",     "url",
                                         "host",     "pref",      "storage", NULL};
    return holds_words(found->origin, places);
}

void phrases_add(phrase_book *book, const literal *found, const char *path, language syntax)
{
    const phrase added = {
        .text = cli_arena_copy(&book->graph->strings, found->text, strlen(found->text)),
        .place = {.file = path, .line = found->line},
        .syntax = syntax,
        .meant = starts_in_writable_place(found) ? PURPOSE_PROBE : purpose_of(found),
        .is_fragment = found->is_fragment,
        .more_arguments = found->more_arguments};
    if (found->is_appended) {
        append(book, found, added);
        return;
    }
    if (found->key.length > 0 && !found->is_fragment) {
        file_under(&book->variables, found->key, book->phrases.count);
        file_under(&book->definitions, found->key, book->phrases.count);
        if (!found->is_member && looks_like_asset(&book->graph->guess, found->text)) {
            file_under(&book->constants, found->key, book->phrases.count);
        }
    } else if (text_is(found->receiver, "string")) {
        file_under(&book->variables, found->callee, book->phrases.count); /* string p("a/"); */
    } else if (added.meant == PURPOSE_FRAGMENT && found->subject.length > 0) {
        file_under(&book->variables, found->subject, book->phrases.count); /* sprintf(p, ...); */
    }
    add(book, added, found->stretch);
}

void phrases_end_source(phrase_book *book)
{
    table_release(&book->variables);
}

/* ---- Constants ------------------------------------------------------------------------------- */

static const phrase *value_of(phrase_book *book, larder_name name)
{
    const table_row *row = table_find_n(&book->definitions, name.text, name.length);
    const bool is_constant =
        row && row->numbers.count == 1 && count_of(book, name)->assignments <= 1;
    return is_constant ? &book->phrases.items[row->numbers.items[0]] : NULL;
}

static void expand(phrase_book *book, const char *text, size_t depth, larder_buffer *out)
{
    for (larder_name rest = larder_name_of(text);
         rest.length > 0 && out->size <= LARDER_MAX_NAME;) {
        const larder_name fixed = text_before(rest, *CONSTANT_MARK);
        larder_buffer_append(out, fixed.text, fixed.length);
        rest = text_after(rest, CONSTANT_MARK);
        const larder_name name = text_before(rest, *CONSTANT_MARK);
        rest = text_after(rest, CONSTANT_MARK);
        const phrase *value = depth < MAX_CONSTANT_DEPTH ? value_of(book, name) : NULL;
        if (value) {
            count_of(book, name)->substitutions += depth == 0;
            expand(book, value->text, depth + 1, out);
        } else if (name.length > 0) {
            larder_buffer_append_text(out, HOLE_TEXT);
        }
    }
}

static void put_in_constants(phrase_book *book)
{
    /* Apart, so that every value is still as it was written when it is put in. */
    text_list whole = {0};
    larder_buffer text = {.allocator = &cli_allocator};
    for (size_t i = 0; i < book->phrases.count; i++) {
        const char *written = book->phrases.items[i].text;
        text.size = 0;
        if (strchr(written, *CONSTANT_MARK)) {
            expand(book, written, 0, &text);
            written = cli_arena_copy(&book->graph->strings, text.data ? text.data : "", text.size);
        }
        LIST_ADD(whole, written);
    }
    for (size_t i = 0; i < whole.count; i++) {
        book->phrases.items[i].text = whole.items[i];
    }
    free(whole.items);
    larder_buffer_release(&text);

    for (size_t i = 0; i < book->definitions.rows.count; i++) {
        const table_row *row = &book->definitions.rows.items[i];
        const word_count *count = count_of(book, larder_name_of(row->key));
        book->phrases.items[row->numbers.items[0]].is_spent =
            count->substitutions > 0 && count->mentions == count->substitutions + 1;
    }
}

static bool is_mentioned(phrase_book *book, const table_row *constant)
{
    return count_of(book, larder_name_of(constant->key))->mentions > constant->numbers.count;
}

/* Games list their assets as constants, and old ones stay in the list. If most are not mentioned,
 * though, the code goes through the list in a loop. */
static void doubt_dead_constants(phrase_book *book)
{
    const table *constants = &book->constants;
    size_t mentioned = 0;
    for (size_t i = 0; i < constants->rows.count; i++) {
        mentioned += is_mentioned(book, &constants->rows.items[i]);
    }
    for (size_t i = 0; 2 * mentioned > constants->rows.count && i < constants->rows.count; i++) {
        const table_row *constant = &constants->rows.items[i];
        for (size_t j = 0; j < constant->numbers.count && !is_mentioned(book, constant); j++) {
            book->phrases.items[constant->numbers.items[j]].is_left_over = true;
        }
    }
}

void phrases_finish(phrase_book *book)
{
    put_in_constants(book);
    doubt_dead_constants(book);
}

void phrases_release(phrase_book *book)
{
    free(book->phrases.items);
    free(book->counts.items);
    free(book->stretches.items);
    table_release(&book->words);
    table_release(&book->definitions);
    table_release(&book->constants);
    table_release(&book->variables);
}
