/* Taking the strings out of data files, scripts and unknown formats. */
#include "strings.h"

#include <ctype.h>
#include <inttypes.h>
#define ZLIB_CONST
#include <zlib.h>

#include "../../../common/hash.h"
#include "../syntax/escapes.h"
#include "../syntax/purpose.h"
#include "../text/holes.h"
#include "../text/slices.h"
#include "image.h"
#include "json.h"
#include "plist.h"
#include "sound.h"
#include "xml.h"

const char *const size_suffixes[] = {"-hd", "-ipad", "-ipadhd", "-iphone5hd",
                                     "@2x", "@3x",   "@4x",     NULL};

static bool ends_in(const char *path, const char *const *extensions)
{
    return text_has_any_extension(larder_name_of(path), extensions);
}

bool is_media_path(const char *path)
{
    static const char *const others[] = {".mid", ".xm",  ".mp4", ".webm",
                                         ".ogv", ".ttf", ".otf", NULL};
    return is_image_path(path) || is_sound_path(path) || ends_in(path, others);
}

bool may_hold_names(const char *path)
{
    static const char *const others[] = {
        ".mod", ".it",  ".s3m", ".midi",     ".wma",   ".qoa",   ".sf2", ".mov",
        ".avi", ".mpg", ".ttc", ".woff",     ".woff2", ".eot",   ".ico", ".icns",
        ".cur", ".hdr", ".exr", ".ktx2",     ".basis", ".avif",  ".qoi", ".pcx",
        ".psd", ".xcf", ".ase", ".aseprite", ".spv",   "@alpha", NULL};
    return !is_media_path(path) && !ends_in(path, others) && !is_program_path(path);
}

bool is_program_path(const char *path)
{
    static const char *const extensions[] = {".exe", ".dll", ".so", ".dylib", ".wasm", NULL};
    return ends_in(path, extensions);
}

bool is_shader_path(const char *path)
{
    static const char *const extensions[] = {".vsh",  ".fsh",  ".vs",   ".fs", ".vert",
                                             ".frag", ".glsl", ".hlsl", NULL};
    return ends_in(path, extensions);
}

bool is_compiled_script(const char *path)
{
    static const char *const extensions[] = {".luac", ".jsc", NULL};
    return ends_in(path, extensions);
}

char *script_key(const char *path, uint64_t text_hash)
{
    return is_compiled_script(path) ? cli_copy(path + larder_base_start(larder_name_of(path)))
                                    : cli_format("%" PRIx64, text_hash);
}

bool is_known_to_name_files(const char *path)
{
    static const char *const extensions[] = {
        ".fbx", ".dae",  ".3ds", ".blend", ".md2", ".md3", ".md5mesh", ".ms3d", ".x",   ".iqm",
        ".m3d", ".ccbi", ".csb", ".skel",  ".pu",  ".swf", ".usdz",    ".efk",  ".gaf", NULL};
    return ends_in(path, extensions);
}

/* ---- Collecting ------------------------------------------------------------------------------ */

static bool can_be_name(larder_name text)
{
    bool has_letter = false;
    for (size_t i = 0; i < text.length && text.length <= LARDER_MAX_NAME; i++) {
        const unsigned char letter = (unsigned char)text.text[i];
        if (letter < ' ' && letter != *HOLE_TEXT && letter != *HOLE_NUMBER) {
            return false;
        }
        has_letter |= isalpha(letter) || letter >= 0x80;
    }
    return has_letter;
}

/* Whether a dot stands between two letters, as before an extension. */
static bool has_inner_dot(larder_name text)
{
    for (text = text_after(text, "."); text.length > 0; text = text_after(text, ".")) {
        if (isalnum((unsigned char)text.text[0])) {
            return true;
        }
    }
    return false;
}

/* Most of a game's text is for its players. */
static bool is_prose(larder_name text)
{
    enum { MOST_SPACES = 3 };
    size_t spaces = 0;
    for (size_t i = 0; i < text.length; i++) {
        spaces += text.text[i] == ' ';
    }
    return spaces > MOST_SPACES && !has_inner_dot(text) && !text_contains(text, "/");
}

static void add(file_strings *strings, larder_name text, uint32_t line, string_kind kind)
{
    text = cli_trim(text);
    const table_row *known = table_find_n(&strings->seen, text.text, text.length);
    if (known && known->numbers.count > 0 && kind == STRING_WORD) {
        string_kind *earlier = &strings->list.items[known->numbers.items[0]].kind;
        *earlier = *earlier == STRING_BARE ? kind : *earlier;
    }
    if (known || is_prose(text) || !can_be_name(text)) {
        return;
    }
    char *copy = cli_copy_n(text.text, text.length);
    const bool has_extension = has_fixed_extension(copy) && !text_is_url(text);
    if (kind == STRING_NAME && !has_extension) {
        kind = STRING_WORD;
    } else if (strings->source == STRINGS_OF_UNDECODED && has_extension && !text_is_utf8(text)) {
        kind = STRING_NAME; /* so that its miss is reported, with the cause */
    }
    table_row *row = table_row_for(&strings->seen, copy);
    if (kind == STRING_BARE) {
        LIST_ADD(row->numbers, strings->list.count);
    }
    LIST_ADD(strings->list, (file_string){row->key, line, kind});
    free(copy);
}

/* In a page or a style sheet, only what these lead to is sure to be a name. */
static bool follows_link(larder_name before)
{
    static const char *const links[] = {"src=", "href=", "url(", NULL};
    while (before.length > 0 && strchr("\"' ", before.text[before.length - 1])) {
        before.length--;
    }
    return text_has_any_extension(before, links);
}

static void add_link(file_strings *strings, larder_name link, uint32_t line)
{
    char *path = text_of_uri(text_before(text_before(link, '?'), '#'));
    const bool is_beside =
        !text_is_url(link) && *path != '/' && !strpbrk(path, "{$+") && has_fixed_extension(path);
    add(strings, larder_name_of(path), line, is_beside ? STRING_IMPORT : STRING_WORD);
    free(path);
}

static bool parts_values(char letter)
{
    return (unsigned char)letter < ' ' || strchr("\"'`,;|=<>()[]", letter);
}

static size_t next_parting(larder_name text, size_t at)
{
    while (at < text.length && !parts_values(text.text[at])) {
        at++;
    }
    return at;
}

/* The signs in "king's.png" and "tree (2).png" part nothing. */
static size_t field_end(larder_name text, size_t start)
{
    size_t end = next_parting(text, start);
    while (end > start && end + 1 < text.length && strchr("'([", text.text[end])) {
        const char *sign = text.text + end;
        const size_t next = next_parting(text, end + 1);
        const larder_name rest = larder_name_from(text, next);
        if (*sign == '\'' && isalpha((unsigned char)sign[-1]) && isalpha((unsigned char)sign[1])) {
            end = next;
        } else if (*sign != '\'' && (text_starts(rest, ").") || text_starts(rest, "]."))) {
            end = next_parting(text, next + 1);
        } else {
            break;
        }
    }
    return end;
}

/* A field may be only the end of a name: of "x (old) y.png", or of "a,b.png" in quotes. */
static size_t cell_start(larder_name text, size_t start, size_t end)
{
    enum { LONGEST_CELL = 255 };
    const char *stops = text_starts(larder_name_from(text, end), "\"") ? "\"" : "\",;|=<>";
    while (start > 0 && end - start < LONGEST_CELL && (unsigned char)text.text[start - 1] >= ' ' &&
           !strchr(stops, text.text[start - 1])) {
        start--;
    }
    return start;
}

/* YAML, TOML and most languages escape letters as JavaScript does; links escape them with '%'. */
static void add_unescaped(file_strings *strings, larder_name field, uint32_t line)
{
    if (text_contains(field, "\\u") || text_contains(field, "\\U") || text_contains(field, "\\x") ||
        text_contains(field, "\\/")) {
        decoded plain = {0};
        decode_string(&plain, (token){.text = field}, LANGUAGE_JAVASCRIPT);
        add(strings, (larder_name){plain.text, plain.is_no_name ? 0 : plain.length}, line,
            STRING_WORD);
    } else if (text_contains(field, "%") && has_inner_dot(field)) {
        char *plain = text_of_uri(field);
        add(strings, larder_name_of(plain), line, STRING_WORD);
        free(plain);
    }
}

/* Only a space parts the folder from what leads to it in YAML's "frames: walk/" and "- walk/". */
static void add_final_folder(file_strings *strings, larder_name field, uint32_t line)
{
    size_t start = text_has_extension(field, "/") ? field.length : 0;
    while (start > 0 && field.text[start - 1] != ' ') {
        start--;
    }
    if (start > 0) {
        add(strings, larder_name_from(field, start), line, STRING_WORD);
    }
}

static void add_field(file_strings *strings, larder_name text, size_t start, size_t end,
                      uint32_t line, string_kind kind)
{
    const larder_name field = {text.text + start, end - start};
    const bool ends_quote = end < text.length && strchr("\"'`", text.text[end]);
    const bool may_be_cut = has_inner_dot(field) && (ends_quote || !text_contains(field, "/"));
    const size_t first = may_be_cut ? cell_start(text, start, end) : start;
    const larder_name before = {text.text + first, start - first};
    /* In quotes, "a, b.png" is one name, and "a.png, b.png" two. */
    const bool is_quoted_whole = first < start && first > 0 && text.text[first - 1] == '"' &&
                                 ends_quote && !has_inner_dot(before);
    const bool is_tail = is_quoted_whole || (first < start && strchr(")]", text.text[start - 1]));
    kind = kind == STRING_BARE && ends_quote ? STRING_WORD : kind;
    if (first < start) {
        add(strings, (larder_name){before.text, end - first}, line,
            is_quoted_whole ? kind : STRING_WORD);
    }
    add(strings, field, line, is_tail ? STRING_WORD : kind);
    add_unescaped(strings, field, line);
    add_final_folder(strings, cli_trim(field), line);
}

/* Cuts text at whatever may part two values. With STRING_IMPORT, only links are of that kind. */
static void add_fields(file_strings *strings, larder_name text, uint32_t line, string_kind kind)
{
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        end = field_end(text, start);
        const larder_name field = {text.text + start, end - start};
        if (kind != STRING_IMPORT) {
            add_field(strings, text, start, end, line, kind);
        } else if (follows_link((larder_name){text.text, start})) {
            add_link(strings, field, line);
        } else {
            add(strings, field, line, STRING_WORD);
        }
        const larder_name rest = larder_name_from(text, end);
        line += text_starts(rest, "\n") || (text_starts(rest, "\r") && !text_starts(rest, "\r\n"));
    }
}

/* A value may also be a list, or markup. */
static void add_value(file_strings *strings, larder_name text, uint32_t line, string_kind kind)
{
    if (can_be_name(cli_trim(text))) {
        add(strings, text, line, kind);
    } else if (text_contains(text, ".")) {
        add_fields(strings, text, line, STRING_WORD);
    }
}

/* ---- By format ------------------------------------------------------------------------------- */

/* Each part of a regular expression that is not a plain letter becomes a hole. */
static void add_expression(file_strings *strings, const json_text *string)
{
    char *text = cli_allocate(string->text.length + 1, 1);
    size_t length = 0;
    size_t depth = 0;
    for (size_t i = 0; i < string->text.length; i++) {
        const bool is_escaped = string->text.text[i] == '\\' && i + 1 < string->text.length;
        const char letter = string->text.text[i += is_escaped];
        const bool is_plain =
            is_escaped ? !isalnum((unsigned char)letter) : !strchr("()[]{}.*+?|^$", letter);
        length -= !is_plain && length > 0 && strchr("*?{", letter);
        depth += !is_plain && strchr("([{", letter);
        const bool makes_hole = !is_plain || depth > 0;
        length -= makes_hole && length > 0 && text[length - 1] == *HOLE_TEXT;
        text[length++] = (char)(makes_hole ? *HOLE_TEXT : letter);
        depth -= !is_plain && depth > 0 && strchr(")]}", letter);
    }
    add(strings, (larder_name){text, length}, string->line, STRING_WORD);
    free(text);
}

typedef struct json_reading {
    file_strings *strings;
    bool is_sheet; /* TexturePacker's, which has a frame in each key or "filename" */
} json_reading;

static void add_json_string(void *user, const json_text *string)
{
    const json_reading *work = user;
    if (work->is_sheet && (string->is_key || text_is(string->key, "filename"))) {
        add(work->strings, string->text, string->line, STRING_FRAME);
    } else if (!string->is_key && text_is(string->key, "regexp")) {
        add_expression(work->strings, string); /* the maps of a Tiled world */
    } else {
        add_value(work->strings, string->text, string->line,
                  string->is_key ? STRING_WORD : STRING_NAME);
    }
}

static void add_attributes(reading *file, const xml_element *element)
{
    const bool is_frame = text_is(element->name, "SubTexture"); /* in Starling's sheets */
    for (const char **pair = element->attributes; pair[0] != NULL; pair += 2) {
        add_value(file->user, larder_name_of(pair[1]), element->line,
                  is_frame ? STRING_FRAME : STRING_NAME);
    }
}

static void add_content(reading *file, const xml_element *element)
{
    add_value(file->user, element->content, element->line,
              text_is(element->name, "key") ? STRING_WORD : STRING_NAME);
}

static void add_plist_items(reading *file, const plist_item *root)
{
    for (const plist_item *item = root; item < root + root->size; item++) {
        add_value(file->user, item->key, 0, STRING_WORD);
        add_value(file->user, item->text, 0, STRING_NAME);
    }
}

typedef struct script_reading {
    file_strings *strings;
    bool is_bundle; /* it holds the scripts that it imports */
    bool lists_folders;
} script_reading;

static void add_literal(void *user, const literal *found)
{
    const script_reading *work = user;
    const purpose meant = purpose_of(found);
    char *text = without_constants(found->text);
    string_kind kind = STRING_WORD;
    if ((meant == PURPOSE_MODULE || meant == PURPOSE_IMPORT) && !is_pattern(text) &&
        !work->is_bundle) {
        const bool is_relative = strncmp(text, "./", 2) == 0 || strncmp(text, "../", 3) == 0;
        const string_kind by_name = meant == PURPOSE_MODULE ? STRING_MODULE : STRING_WORD;
        kind = is_relative ? STRING_IMPORT : by_name;
    }
    if (meant != PURPOSE_MESSAGE) {
        add(work->strings, larder_name_of(text), found->line, kind);
    }
    free(text);
}

static void note_word(void *user, const source_word *word)
{
    script_reading *work = user;
    work->lists_folders = work->lists_folders || lists_folders(word->text);
}

/* In a script that lists folders, any lone word may be one. */
static void add_words_as_folders(file_strings *strings)
{
    for (size_t i = 0, count = strings->list.count; i < count; i++) {
        const file_string word = strings->list.items[i];
        if (word.kind == STRING_WORD && !strpbrk(word.text, "./" HOLES)) {
            char *folder = cli_format("%s/", word.text);
            add(strings, larder_name_of(folder), word.line, STRING_WORD);
            free(folder);
        }
    }
}

/* Only runs of text with a dot in them, since any bytes spell a short word now and then. */
static void search_bytes(file_strings *strings, larder_name bytes)
{
    enum { SHORTEST_NAME = 5 };
    for (size_t start = 0, end = 0; start < bytes.length; start = ++end) {
        while (end < bytes.length && (unsigned char)bytes.text[end] >= ' ') {
            end++;
        }
        const larder_name run = {bytes.text + start, end - start};
        if (run.length >= SHORTEST_NAME && has_inner_dot(run)) {
            add(strings, run, 0, STRING_BYTES);
        }
    }
}

/* Without the zeroes, names in UTF-16 can be seen too. */
static void search_binary(file_strings *strings, larder_name bytes)
{
    search_bytes(strings, bytes);
    char *narrow = cli_allocate(bytes.length, 1);
    size_t length = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        const bool is_wide = (i + 1 < bytes.length && bytes.text[i + 1] == '\0') ||
                             (i > 0 && bytes.text[i - 1] == '\0');
        if (bytes.text[i] != '\0' || (i > 0 && bytes.text[i - 1] == '\0')) {
            narrow[length++] = (char)(is_wide ? bytes.text[i] : '\0');
        }
    }
    search_bytes(strings, (larder_name){narrow, length});
    free(narrow);
}

/* A compiler takes a script as bytes, whatever the encoding of its comments. */
static void read_script(const char *path, larder_name text, file_strings *strings)
{
    script_reading work = {strings,
                           .is_bundle = text_contains(text, "function(require,module,exports)") ||
                                        text_contains(text, "__webpack_require__")};
    strings->text_hash = larder_hash64(text.text, text.length);
    scan_literals(
        language_of(path), text.text, text.length,
        (literal_visitor){.on_literal = add_literal, .on_word = note_word, .user = &work});
    if (work.lists_folders) {
        add_words_as_folders(strings);
    }
}

/* False if it is not quite XML or JSON. */
static bool read_structure(const char *path, larder_name text, file_strings *strings)
{
    const larder_name start = cli_trim(text);
    if (text_is_markup(start)) {
        reading file = {.user = strings};
        xml_walk_text(&file, text, (xml_visitor){add_attributes, add_content, NULL, true});
        return file.status == LARDER_OK;
    }
    const bool is_sheet = text_contains(text, "\"frames\"") && text_contains(text, "\"frame\"");
    return (text_starts(start, "{") || text_has_extension(larder_name_of(path), ".json")) &&
           visit_json_strings(text, add_json_string, &(json_reading){strings, is_sheet});
}

static void read_text(const char *path, larder_name text, bool is_decoded, file_strings *strings)
{
    static const char *const tables[] = {".csv", ".tsv", NULL};
    static const char *const pages[] = {".html", ".htm", ".css", NULL};
    const string_kind kind = ends_in(path, pages)    ? STRING_IMPORT
                             : ends_in(path, tables) ? STRING_NAME
                                                     : STRING_BARE;
    if (language_of(path) != LANGUAGE_NONE && !text_is_markup(text)) {
        read_script(path, text, strings);
    } else if (!is_decoded || kind == STRING_IMPORT || !read_structure(path, text, strings)) {
        if (!is_shader_path(path)) {
            strings->source = !is_decoded           ? STRINGS_OF_UNDECODED
                              : kind == STRING_BARE ? STRINGS_OF_TEXT
                                                    : STRINGS_PARSED;
        }
        add_fields(strings, text, 1, kind);
    }
}

static bool is_binary(larder_name bytes)
{
    size_t controls = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        controls += (unsigned char)bytes.text[i] < '\t';
    }
    return controls > 1 || text_before(bytes, '\0').length + 1 < bytes.length;
}

/* A picture or a sound under a name of the game's own. */
static bool is_media(larder_name bytes)
{
    static const char *const signatures[] = {"\x89PNG", "\xFF\xD8\xFF", "GIF8",    "OggS",
                                             "fLaC",    "ID3",          "PVR\x03", "PKM "};
    for (size_t i = 0; i < LARDER_COUNT(signatures); i++) {
        if (text_starts(bytes, signatures[i])) {
            return true;
        }
    }
    return false;
}

static void read_plain(const char *path, larder_name bytes, file_strings *strings)
{
    larder_bytes text;
    if (cli_decode_text(bytes, NULL, path, &text, NULL) == LARDER_OK) {
        read_text(path, (larder_name){text.data, text.size}, true, strings);
        free(text.data);
    } else if (!is_binary(bytes)) {
        read_text(path, text_of_file(bytes), false, strings);
    } else if (!is_media(bytes)) {
        strings->source = STRINGS_OF_BINARY;
        search_binary(strings, bytes);
    }
}

/* What a gzip or zlib stream holds, up to the limit. Empty for any other bytes. */
static larder_bytes inflated(larder_name bytes)
{
    enum { ZLIB_OR_GZIP = 32, STEP = 64 * 1024 };
    larder_bytes plain = {0};
    z_stream stream = {.next_in = (const Bytef *)bytes.text, .avail_in = (uInt)bytes.length};
    if ((!text_starts(bytes, "\x1F\x8B") && !text_starts(bytes, "x")) ||
        inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP) != Z_OK) {
        return plain;
    }
    int result = Z_OK;
    for (size_t capacity = 0; result == Z_OK && plain.size < FORMAT_MAX_SIZE;) {
        plain.data = cli_grow(plain.data, &capacity, plain.size + STEP, 1);
        stream.next_out = (Bytef *)plain.data + plain.size;
        stream.avail_out = STEP;
        result = inflate(&stream, Z_NO_FLUSH);
        plain.size += STEP - stream.avail_out;
    }
    (void)inflateEnd(&stream);
    plain.size = result == Z_OK || result == Z_STREAM_END ? plain.size : 0;
    return plain;
}

void strings_read(const char *path, larder_name bytes, file_strings *strings)
{
    if (text_starts(bytes, "bplist")) {
        reading file = {.bytes = bytes, .user = strings};
        read_plist_with(&file, add_plist_items);
        if (file.status == LARDER_OK) {
            return;
        }
    }
    const larder_bytes inside = inflated(bytes);
    if (inside.size > 0) {
        read_plain("", (larder_name){inside.data, inside.size}, strings);
        strings->source = STRINGS_OF_COMPRESSED;
    } else {
        read_plain(path, bytes, strings);
    }
    free(inside.data);
}

void strings_release(file_strings *strings)
{
    free(strings->list.items);
    table_release(&strings->seen);
    *strings = (file_strings){0};
}
