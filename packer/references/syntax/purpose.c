/* Telling from a function's name what it does with a string. */
#include "purpose.h"

#include <ctype.h>

#include "../../../common/compiler.h"
#include "../text/holes.h"
#include "../text/slices.h"

enum { LONGEST_NAME = 128 };

typedef struct words {
    char text[2 * LONGEST_NAME + 3];
} words;

/* "IMG_SavePNGFile2" gives " img save png file 2 ". */
static words words_of(larder_name name)
{
    words cut = {" "};
    size_t length = 1;
    const unsigned char *letters = (const unsigned char *)name.text;
    for (size_t i = 0; i < name.length && i < LONGEST_NAME; i++) {
        const bool starts_word =
            i > 0 && (isupper(letters[i]) ? !isupper(letters[i - 1]) ||
                                                (i + 1 < name.length && islower(letters[i + 1]))
                                          : !isdigit(letters[i]) != !isdigit(letters[i - 1]));
        if ((starts_word || letters[i] == '_') && cut.text[length - 1] != ' ') {
            cut.text[length++] = ' ';
        }
        if (letters[i] != '_') {
            cut.text[length++] = (char)tolower(letters[i]);
        }
    }
    cut.text[length] = ' ';
    return cut;
}

static bool holds(const words *name, const char *run)
{
    for (const char *word = name->text + 1; *word; word += strcspn(word, " ") + 1) {
        if (*word == *run && strncmp(word, run, strlen(run)) == 0 && word[strlen(run)] == ' ') {
            return true;
        }
    }
    return false;
}

static bool holds_any(const words *name, const char *const *runs)
{
    while (*runs && !holds(name, *runs)) {
        runs++;
    }
    return *runs != NULL;
}

bool holds_words(larder_name name, const char *const *runs)
{
    const words cut = words_of(name);
    return holds_any(&cut, runs);
}

bool lists_folders(larder_name word)
{
    /* clang-format off */
    static const char *const listers[] = {
        "listFiles", "listFilesRecursively", "getDirectoryItems", "enumerate", "lfs",
        "opendir", "scandir", "readdir", "readdirSync", "_findfirst",
        "directory_iterator", "recursive_directory_iterator",
        "FindFirstFile", "FindFirstFileA", "FindFirstFileW",
        "LoadDirectoryFiles", "LoadDirectoryFilesEx", "larder_list", "larder_walk",
        "PHYSFS_enumerateFiles", "PHYSFS_enumerate", "SDL_GlobDirectory", "SDL_EnumerateDirectory",
        NULL};
    /* clang-format on */
    return text_is_any(word, listers);
}

/* "createSavePanel" saves nothing. */
static bool writes(const words *callee, const literal *found)
{
    static const char *const verbs[] = {"save",   "write",    "remove", "rename",
                                        "delete", "capture",  "export", "screenshot",
                                        "unlink", "download", "encode", NULL};
    static const char *const other_verbs[] = {" create ", " load ", " init ", " new ", " make ",
                                              " show ",   " add ",  " set ",  " play "};
    static const char *const modes[] = {"w", "wb", "w+", "wt", "wb+", "a", "ab", "a+", NULL};
    for (size_t i = 0; i < LARDER_COUNT(other_verbs); i++) {
        if (text_starts(larder_name_of(callee->text), other_verbs[i])) {
            return false;
        }
    }
    return holds_any(callee, verbs) || text_is(found->receiver, "ofstream") ||
           (strstr(callee->text, "open") && text_is_any(found->next, modes));
}

static bool makes_sprite(const literal *found)
{
    static const char *const classes[] = {"Sprite", "CCSprite", NULL};
    static const char *const loaders[] = {"addImage", "addImageAsync", "newSprite", NULL};
    return text_is_any(found->callee, loaders) ||
           (text_is_any(found->receiver, classes) && text_is(found->callee, "create")) ||
           (text_is(found->receiver, "cc") && text_is(found->callee, "Sprite"));
}

purpose purpose_of(const literal *found)
{
    enum { MOST_RUNS = 12 };
    /* The first row that the callee's name holds decides. */
    static const struct {
        purpose meant;
        const char *runs[MOST_RUNS];
    } rows[] = {
        {PURPOSE_KEY,
         {"sprite frames from file", "with file loaded", "remove armature", "remove texture"}},
        {PURPOSE_TEXTURE, {"sprite frame with file"}},
        {PURPOSE_SHEET, {"sprite frames with file", "add sprite frames"}},
        {PURPOSE_KEY, {"remove sprite frame", "child by name", "action by name", "for key"}},
        {PURPOSE_FRAME,
         {"with sprite frame name", "sprite frame by name", "get sprite frame", "set sprite frame",
          "new sprite frame"}},
        {PURPOSE_NEW_FRAME, {"add sprite frame"}},
        {PURPOSE_MESSAGE,
         {"assert", "ccassert", "cclog", "cclogerror", "cclogwarn", "ccloginfo", "trace log",
          "sdl log"}},
        {PURPOSE_PROBE, {"exist", "exists", "get info", "is file", "access", "stat"}},
        {PURPOSE_FRAGMENT, {"sprintf", "snprintf", "format", "append", "concat", "strcat", "join"}},
        {PURPOSE_KEY,
         {"strcmp", "strncmp", "strcasecmp", "compare", "strstr", "printf", "print", "fprintf",
          "frame name", "frame by name", "ends with"}},
    };
    static const char *const editors[] = {"replace", "replaceAll", "gsub", NULL};
    static const char *const imports[] = {"import", "from", NULL};
    /* A link's `download`; the key in addImage(image, "key"). */
    if (text_is(found->key, "download") ||
        (found->is_later_argument && text_is(found->callee, "addImage"))) {
        return PURPOSE_WRITE;
    }
    if (found->callee.length == 0) {
        return PURPOSE_LOAD;
    }
    if (text_is(found->callee, "require")) {
        return PURPOSE_MODULE;
    }
    if (text_is_any(found->callee, imports)) {
        return PURPOSE_IMPORT;
    }
    const words callee = words_of(found->callee);
    for (size_t i = 0; i < LARDER_COUNT(rows); i++) {
        if (holds_any(&callee, rows[i].runs)) {
            return rows[i].meant;
        }
    }
    if (found->is_later_argument && text_is_any(found->callee, editors) &&
        !has_fixed_extension(found->text)) {
        return PURPOSE_EDIT;
    }
    if (strcmp(callee.text, " log ") == 0) {
        return PURPOSE_MESSAGE;
    }
    if (lists_folders(found->callee) || text_is(found->receiver, "lfs")) {
        return PURPOSE_LIST;
    }
    if (writes(&callee, found)) {
        return PURPOSE_WRITE;
    }
    return makes_sprite(found) ? PURPOSE_TEXTURE : PURPOSE_LOAD;
}
