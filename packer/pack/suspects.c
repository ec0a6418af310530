/* Telling credentials, Git LFS pointers, editors' leftovers and earlier packs from assets. The
 * first two stop the pack, since one leaks and the other breaks the game; the rest only waste room.
 */
#include "suspects.h"

#include "../../common/error.h"
#include "../../common/format/format.h"
#include "../../common/names.h"
#include "../references/formats/format.h"
#include "../support/key_file.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/text.h"

enum { SHORTEST_KEY_BODY = 40, SETTINGS_SAMPLE = 4096, MOST_MESSAGES_A_KIND = 10 };

#define LITERAL(text) ((larder_name){text, sizeof(text) - 1})

/* ---- By contents ----------------------------------------------------------------------------- */

static bool skip(larder_name *text, larder_name start)
{
    const bool starts = larder_name_starts_with(*text, start);
    *text = larder_name_from(*text, starts ? start.length : 0);
    return starts;
}

static size_t span(larder_name text, const char *letters)
{
    size_t length = 0;
    while (length < text.length && text.text[length] != '\0' &&
           strchr(letters, text.text[length])) {
        length++;
    }
    return length;
}

#define WORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

/* Whether a key follows its PEM or PGP heading, and not just more of some code that parses keys. In
 * JSON, a line break is spelt as an escape. */
static bool starts_armoured_key(larder_name text)
{
    (void)skip(&text, LITERAL(" BLOCK"));
    if (!skip(&text, LITERAL("-----"))) {
        return false;
    }
    text = larder_name_from(text, span(text, " \t\r\n\\rn"));
    return span(text, WORD_LETTERS "+/") >= SHORTEST_KEY_BODY ||
           skip(&text, LITERAL("Proc-Type:")) || skip(&text, LITERAL("Version:")) ||
           skip(&text, LITERAL("Comment:"));
}

/* Moves to just behind the next `sought`, whose last letter is rare enough to hop by. */
static bool find(larder_name whole, larder_name sought, size_t *end)
{
    for (const char *at; (at = memchr(whole.text + *end, sought.text[sought.length - 1],
                                      whole.length - *end)) != NULL;) {
        *end = (size_t)(at - whole.text) + 1;
        if (*end >= sought.length &&
            memcmp(at + 1 - sought.length, sought.text, sought.length) == 0) {
            return true;
        }
    }
    return false;
}

static bool text_holds_key(larder_name text)
{
    for (size_t end = 0; find(text, LITERAL("PRIVATE KEY"), &end);) {
        if (starts_armoured_key(larder_name_from(text, end))) {
            return true;
        }
    }
    const larder_name secret = LITERAL("larder-secret-");
    for (size_t end = 0; find(text, secret, &end);) {
        const larder_name line = larder_name_from(text, end - secret.length);
        if (cli_kind_of_key(line.text, larder_least(line.length, CLI_KEY_HEAD_SIZE)) ==
            LARDER_KEY_SECRET) {
            return true;
        }
    }
    return larder_name_starts_with(text, LITERAL("PuTTY-User-Key-File-"));
}

static bool holds_key_as_text(larder_name bytes)
{
    const bool is_wide = larder_name_starts_with(bytes, LITERAL("\xFF\xFE")) ||
                         larder_name_starts_with(bytes, LITERAL("\xFE\xFF"));
    if (!is_wide) {
        return bytes.length > 0 && !memchr(bytes.text, 0, bytes.length) && text_holds_key(bytes);
    }
    larder_bytes text;
    const bool holds = cli_decode_text(bytes, NULL, "", &text, NULL) == LARDER_OK &&
                       text_holds_key((larder_name){text.data, text.size});
    free(text.data);
    return holds;
}

/* Steps into a DER or BER sequence. */
static bool enter_sequence(larder_name *bytes)
{
    if (bytes->length < 8 || bytes->text[0] != 0x30) {
        return false;
    }
    const uint8_t length = (uint8_t)bytes->text[1];
    *bytes = larder_name_from(*bytes, length > 0x80 && length <= 0x84 ? length - 0x7EU : 2);
    return true;
}

/* A Java keystore, a PKCS #12 store, or a key in PKCS #8, PKCS #1 or SEC 1. */
static bool is_binary_key(larder_name bytes)
{
    if (skip(&bytes, LITERAL("\xFE\xED\xFE\xED\0\0\0")) ||
        skip(&bytes, LITERAL("\xCE\xCE\xCE\xCE\0\0\0"))) {
        return true;
    }
    if (!enter_sequence(&bytes)) {
        return false;
    }
    if (skip(&bytes, LITERAL("\x02\x01\x01\x04"))) {
        return true;
    }
    if (!skip(&bytes, LITERAL("\x02\x01\x03")) && !skip(&bytes, LITERAL("\x02\x01\0"))) {
        return false;
    }
    return skip(&bytes, LITERAL("\x02\x82")) || (enter_sequence(&bytes) && bytes.text[0] == 0x06);
}

suspect_kind suspect_by_contents(const uint8_t *bytes, size_t size)
{
    if (size >= LARDER_HEAD_SIZE && larder_starts_like_pack(bytes, LARDER_HEAD_SIZE)) {
        return SUSPECT_PACK;
    }
    if (is_lfs_pointer(bytes, size)) {
        return SUSPECT_LFS_POINTER;
    }
    const larder_name all = {(const char *)bytes, size};
    return is_binary_key(all) || holds_key_as_text(all) ? SUSPECT_CREDENTIAL : SUSPECT_NONE;
}

/* ---- By name --------------------------------------------------------------------------------- */

/* How a part of a path starts and ends, in any case. Globs would do, but would take seconds over a
 * million files. */
typedef struct name_sign {
    larder_name start;
    larder_name end;
    bool is_whole;
    suspect_kind kind;
} name_sign;

/* clang-format off */
#define WHOLE(text, kind) {{text, sizeof(text) - 1}, {"", 0}, true, SUSPECT_##kind}
#define AROUND(start, end, kind) \
    {{start, sizeof(start) - 1}, {end, sizeof(end) - 1}, false, SUSPECT_##kind}

static const name_sign name_signs[] = {
    WHOLE(".env", CREDENTIAL),          AROUND(".env.", "", CREDENTIAL),
    WHOLE(".netrc", CREDENTIAL),        WHOLE(".git-credentials", CREDENTIAL),
    WHOLE(".npmrc", CREDENTIAL),        WHOLE("keystore.properties", CREDENTIAL),
    AROUND("", ".keystore", CREDENTIAL), AROUND("", ".jks", CREDENTIAL),
    AROUND("", ".p12", CREDENTIAL),     AROUND("", ".pfx", CREDENTIAL),
    AROUND("", ".ppk", CREDENTIAL),     AROUND("", ".kdbx", CREDENTIAL),
    WHOLE("key.properties", CREDENTIAL), WHOLE("_netrc", CREDENTIAL),
    WHOLE(".envrc", CREDENTIAL),        AROUND(".env-", "", CREDENTIAL),
    WHOLE(".pypirc", CREDENTIAL),       WHOLE(".pgpass", CREDENTIAL),
    WHOLE(".htpasswd", CREDENTIAL),     WHOLE(".s3cfg", CREDENTIAL),
    WHOLE(".aws", CREDENTIAL),          WHOLE(".ssh", CREDENTIAL),
    WHOLE(".gnupg", CREDENTIAL),        WHOLE("butler_creds", CREDENTIAL),

    AROUND("", "~", LEFTOVER),          AROUND("#", "#", LEFTOVER),
    AROUND(".#", "", LEFTOVER),         AROUND("~$", "", LEFTOVER),
    AROUND(".~lock.", "", LEFTOVER),    AROUND("", ".swp", LEFTOVER),
    AROUND("", ".swo", LEFTOVER),       AROUND("", ".bak", LEFTOVER),
    AROUND("", ".orig", LEFTOVER),      AROUND("", ".rej", LEFTOVER),
    AROUND("", ".tmp", LEFTOVER),       AROUND("", ".blend1", LEFTOVER),
    AROUND("", ".tiled-session", LEFTOVER),
    WHOLE(".idea", LEFTOVER),           WHOLE(".vs", LEFTOVER),
    WHOLE(".vscode", LEFTOVER),
};
/* clang-format on */

static bool tells(const name_sign *sign, larder_name part)
{
    const size_t known = sign->start.length + sign->end.length;
    return (sign->is_whole ? part.length == known : part.length >= known) &&
           larder_name_equal_folded((larder_name){part.text, sign->start.length}, sign->start) &&
           larder_name_equal_folded(larder_name_from(part, part.length - sign->end.length),
                                    sign->end);
}

/* What a leftover is a copy of, such as "a.jks" for "a.jks.bak". Any other name stays. */
static larder_name original_of(larder_name name)
{
    for (size_t i = 0; i < LARDER_COUNT(name_signs); i++) {
        const name_sign *const sign = &name_signs[i];
        if (sign->kind == SUSPECT_LEFTOVER && !sign->is_whole && tells(sign, name)) {
            return (larder_name){name.text + sign->start.length,
                                 name.length - sign->start.length - sign->end.length};
        }
    }
    return name;
}

static suspect_kind suspect_by_part(larder_name part)
{
    suspect_kind worst = SUSPECT_NONE;
    for (size_t i = 0; i < LARDER_COUNT(name_signs); i++) {
        if (name_signs[i].kind > worst && tells(&name_signs[i], part)) {
            worst = name_signs[i].kind;
        }
    }
    return worst;
}

static suspect_kind suspect_by_name(const char *path)
{
    const larder_name whole = larder_name_of(path);
    suspect_kind worst = SUSPECT_NONE;
    for (size_t start = 0; start < whole.length;) {
        const larder_name part = larder_part_at(whole, start);
        start += part.length + 1;
        const bool may_tell =
            start > whole.length || part.text[0] == '.'; /* no plain folder does */
        suspect_kind kind = may_tell ? suspect_by_part(part) : SUSPECT_NONE;
        if (kind == SUSPECT_LEFTOVER && suspect_by_part(original_of(part)) == SUSPECT_CREDENTIAL) {
            kind = SUSPECT_CREDENTIAL;
        }
        worst = kind > worst ? kind : worst;
    }
    return worst;
}

/* "prod.env" holds settings, but "sky.env" may be a texture. */
static bool is_env_file(const pack_source *source, const source_file *file)
{
    static const name_sign ending = AROUND("", ".env", CREDENTIAL);
    const larder_name path = larder_name_of(file->path);
    if (!tells(&ending, original_of(larder_name_from(path, larder_base_start(path))))) {
        return false;
    }
    char head[SETTINGS_SAMPLE];
    const size_t size = larder_least(file->size, sizeof head);
    if (source_read(source, file, 0, head, size, NULL) != LARDER_OK || memchr(head, 0, size)) {
        return false;
    }
    for (cli_lines lines = {.rest = {head, size}}; cli_next_line(&lines);) {
        larder_name line = lines.line;
        (void)skip(&line, LITERAL("\xEF\xBB\xBF"));
        (void)skip(&line, LITERAL("export "));
        const size_t name = span(line, WORD_LETTERS "_ ");
        if (name > 0 && name < line.length && line.text[name] == '=') {
            return true;
        }
    }
    return false;
}

/* ---- Verdicts -------------------------------------------------------------------------------- */

#define WAYS_OUT "leave it out with --exclude, or allow it with --ship"

static const struct {
    const char *noun;
    const char *verdict;
    bool stops_pack;
} kinds[SUSPECT_KINDS] = {
    [SUSPECT_LEFTOVER] = {"more leftover", "looks like an editor's leftover; " WAYS_OUT, false},
    [SUSPECT_PACK] = {"more pack", "is an earlier pack or patch; " WAYS_OUT, false},
    [SUSPECT_LFS_POINTER] =
        {"more Git LFS pointer",
         "is a Git LFS pointer, not the asset; run 'git lfs pull', or " WAYS_OUT, true},
    [SUSPECT_CREDENTIAL] = {"more credential",
                            "looks like a credential, which every player could read; " WAYS_OUT,
                            true},
};

static suspect_kind kind_of(const pack_source *source, const source_file *file,
                            suspect_kind by_contents)
{
    const suspect_kind by_name =
        is_env_file(source, file) ? SUSPECT_CREDENTIAL : suspect_by_name(file->path);
    return by_name > by_contents ? by_name : by_contents;
}

static void name_suspect(const pack_source *source, const source_file *file, suspect_kind kind)
{
    if (kinds[kind].stops_pack) {
        larder_path path;
        (void)source_full_path(source, file, &path, NULL);
        cli_error("%s: %s", path.text, kinds[kind].verdict);
    } else {
        char *const path = source_shown_path(source, file, strlen(file->path));
        cli_warning("'%s' %s", path, kinds[kind].verdict);
        free(path);
    }
}

larder_status suspects_judge(const pack_options *options, const pack_source *source,
                             const uint8_t *by_contents, larder_error *error)
{
    size_t counts[SUSPECT_KINDS] = {0};
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        const suspect_kind kind = kind_of(source, file, (suspect_kind)by_contents[i]);
        if (kind != SUSPECT_NONE && !cli_any_glob_matches(options->ships, file->path) &&
            ++counts[kind] <= MOST_MESSAGES_A_KIND) {
            name_suspect(source, file, kind);
        }
    }
    size_t refused = 0;
    for (suspect_kind kind = 0; kind < SUSPECT_KINDS; kind++) {
        refused += kinds[kind].stops_pack ? counts[kind] : 0;
        if (counts[kind] > MOST_MESSAGES_A_KIND) {
            const cli_words rest = cli_count(counts[kind] - MOST_MESSAGES_A_KIND, kinds[kind].noun);
            (kinds[kind].stops_pack ? cli_error : cli_warning)("and %s", rest.text);
        }
    }
    return refused == 0 ? LARDER_OK
                        : LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->output,
                                      "not written, since %s should not ship",
                                      cli_count(refused, "file").text);
}
