/* Telling credentials, Git LFS pointers, editors' leftovers and earlier packs from assets. They are
 * packed all the same: any of these signs can be wrong, and a missing asset is worse. */
#include "suspects.h"

#include "../../common/format/format.h"
#include "../../common/names.h"
#include "../references/formats/format.h"
#include "../support/message.h"
#include "../support/pattern.h"

enum {
    LARGEST_KEY_TEXT = 32 * 1024, /* a key after a chain of certificates, with room to spare */
    SHORTEST_KEY_BODY = 40,
    MOST_WARNINGS_A_KIND = 10
};

/* ---- By contents ----------------------------------------------------------------------------- */

/* Whether a key follows its PEM heading, and not just more of some code that parses keys. In JSON,
 * a line break is spelt as an escape. */
static bool starts_key_body(const char *text)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    text += strspn(text, "- \t\r\n\\rn");
    return strspn(text, base64) >= SHORTEST_KEY_BODY || strncmp(text, "Proc-Type:", 10) == 0;
}

static bool holds_pem_key(const uint8_t *bytes, size_t size)
{
    static const char heading[] = "PRIVATE KEY-----";
    const bool is_utf16 = size >= 2 && bytes[0] >= 0xFE && bytes[1] >= 0xFE;
    if (size > LARGEST_KEY_TEXT || (!is_utf16 && memchr(bytes, 0, size) != NULL)) {
        return false;
    }
    char text[LARGEST_KEY_TEXT + 1];
    size_t length = is_utf16 ? 0 : size;
    memcpy(text, bytes, length);
    for (size_t i = 0; is_utf16 && i < size; i++) {
        text[length] = (char)bytes[i];
        length += bytes[i] != 0;
    }
    text[length] = '\0';
    for (const char *at = strstr(text, heading); at != NULL; at = strstr(at + 1, heading)) {
        if (starts_key_body(at + strlen(heading))) {
            return true;
        }
    }
    return false;
}

static bool is_java_keystore(const uint8_t *bytes, size_t size)
{
    return size >= 8 && (memcmp(bytes, "\xFE\xED\xFE\xED\0\0\0", 7) == 0 ||
                         memcmp(bytes, "\xCE\xCE\xCE\xCE\0\0\0", 7) == 0);
}

suspect_kind suspect_by_contents(const uint8_t *bytes, size_t size)
{
    if (size >= LARDER_HEAD_SIZE && larder_starts_like_pack(bytes, LARDER_HEAD_SIZE)) {
        return SUSPECT_PACK;
    }
    if (is_lfs_pointer(bytes, size)) {
        return SUSPECT_LFS_POINTER;
    }
    return is_java_keystore(bytes, size) || holds_pem_key(bytes, size) ? SUSPECT_CREDENTIAL
                                                                       : SUSPECT_NONE;
}

/* ---- By name --------------------------------------------------------------------------------- */

/* How a part of a path starts and ends, in any case. Globs would do, but would take seconds over a
 * million files. */
typedef struct telltale {
    larder_name start;
    larder_name end;
    bool is_whole;
    suspect_kind kind;
} telltale;

/* clang-format off */
#define WHOLE(text, kind) {{text, sizeof(text) - 1}, {"", 0}, true, SUSPECT_##kind}
#define AROUND(start, end, kind) \
    {{start, sizeof(start) - 1}, {end, sizeof(end) - 1}, false, SUSPECT_##kind}

static const telltale telltales[] = {
    WHOLE(".env", CREDENTIAL),          AROUND(".env.", "", CREDENTIAL),
    WHOLE(".netrc", CREDENTIAL),        WHOLE(".git-credentials", CREDENTIAL),
    WHOLE(".npmrc", CREDENTIAL),        WHOLE("keystore.properties", CREDENTIAL),
    AROUND("", ".keystore", CREDENTIAL), AROUND("", ".jks", CREDENTIAL),
    AROUND("", ".p12", CREDENTIAL),     AROUND("", ".pfx", CREDENTIAL),
    AROUND("", ".ppk", CREDENTIAL),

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

static bool tells(const telltale *sign, larder_name part)
{
    const size_t known = sign->start.length + sign->end.length;
    return (sign->is_whole ? part.length == known : part.length >= known) &&
           larder_name_equal_folded((larder_name){part.text, sign->start.length}, sign->start) &&
           larder_name_equal_folded(larder_name_from(part, part.length - sign->end.length),
                                    sign->end);
}

static suspect_kind suspect_by_name(const char *path)
{
    const larder_name whole = larder_name_of(path);
    for (size_t start = 0; start < whole.length;) {
        const larder_name part = larder_part_at(whole, start);
        start += part.length + 1;
        const bool may_tell =
            start > whole.length || part.text[0] == '.'; /* no plain folder does */
        for (size_t i = 0; may_tell && i < LARDER_COUNT(telltales); i++) {
            if (tells(&telltales[i], part)) {
                return telltales[i].kind;
            }
        }
    }
    return SUSPECT_NONE;
}

/* ---- Warnings -------------------------------------------------------------------------------- */

#define WAYS_OUT "leave it out with --exclude, or allow it with --ship"

void warn_about_suspects(const pack_options *options, const pack_source *source,
                         const uint8_t *by_contents)
{
    static const struct {
        const char *noun;
        const char *verdict;
    } words[SUSPECT_KINDS] = {
        [SUSPECT_CREDENTIAL] =
            {"more credential",
             "looks like a credential, which every player could read; " WAYS_OUT},
        [SUSPECT_LFS_POINTER] = {"more Git LFS pointer",
                                 "is a Git LFS pointer, not the asset; run 'git lfs pull'"},
        [SUSPECT_LEFTOVER] = {"more leftover", "looks like an editor's leftover; " WAYS_OUT},
        [SUSPECT_PACK] = {"more pack", "is an earlier pack or patch; " WAYS_OUT},
    };
    size_t counts[SUSPECT_KINDS] = {0};
    for (size_t i = 0; i < source->count; i++) {
        const char *const path = source->files[i].path;
        const suspect_kind kind =
            by_contents[i] != SUSPECT_NONE ? by_contents[i] : suspect_by_name(path);
        if (kind != SUSPECT_NONE && !cli_any_glob_matches(options->ships, path) &&
            ++counts[kind] <= MOST_WARNINGS_A_KIND) {
            cli_warning("'%s' %s", path, words[kind].verdict);
        }
    }
    for (suspect_kind kind = 0; kind < SUSPECT_KINDS; kind++) {
        if (counts[kind] > MOST_WARNINGS_A_KIND) {
            cli_warning("%s went into the pack too",
                        cli_count(counts[kind] - MOST_WARNINGS_A_KIND, words[kind].noun).text);
        }
    }
}
