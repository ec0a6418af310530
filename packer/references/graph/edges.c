/* From a file's references, strings and name to its edges. */
#include "edges.h"

#include <ctype.h>

#include "../syntax/language.h"
#include "../text/slices.h"

typedef struct edge_search {
    const finder *names;
    const file_load *load;
    const inventory_file *file;
    edge_fn visit;
    void *user;
} edge_search;

/* ---- References ------------------------------------------------------------------------------ */

static larder_name directory_of(const char *name)
{
    return (larder_name){name, larder_base_start(larder_name_of(name))};
}

/* Nothing is collapsed. False if the name does not fit. */
static bool reference_name(larder_path *name, reference_base base, const char *text,
                           const char *asked, const char *found)
{
    larder_name start = {"", 0};
    larder_name end = larder_name_of(text);
    switch (base) {
    case BASE_ROOT:
        break;
    case BASE_ASKED_DIR:
        start = directory_of(asked);
        break;
    case BASE_FOUND_DIR:
        start = directory_of(found);
        break;
    case BASE_PARTICLE:
        start = directory_of(asked);
        if (start.length > 0) {
            end = larder_name_from(end, larder_base_start(end));
        }
        break;
    case BASE_ASKED_STEM:
        start = text_without_extension(larder_name_of(asked));
        break;
    }
    return larder_path_set(name, start) && larder_path_append(name, end);
}

static name_form form_of(reference_base base, name_form asked)
{
    if (base == BASE_ROOT) {
        return NAME_WRITTEN;
    }
    if (base == BASE_FOUND_DIR || asked == NAME_PATH) {
        return NAME_PATH;
    }
    return asked == NAME_WRITTEN || asked == NAME_JOINED ? NAME_JOINED : NAME_ASSUMED;
}

static bool is_of_tiled(document_kind kind)
{
    return kind == DOCUMENT_MAP || kind == DOCUMENT_TILESET || kind == DOCUMENT_TEMPLATE;
}

static void visit_reference(const edge_search *search, const reference *link)
{
    const wanted_name *asked = &search->load->asked;
    const char *text = unaliased(search->names, link->text, !(link->flags & REFERENCE_BARE_ALIAS));
    larder_path name;
    const bool fits = reference_name(&name, link->base, text, asked->name, search->load->found);

    const document_kind kind = search->file->document.kind;
    const bool is_replaceable = (link->flags & REFERENCE_REPLACEABLE) != 0;
    const bool is_optional = (link->flags & REFERENCE_OPTIONAL) != 0 || asked->brings_texture;
    const bool is_for_game = kind == DOCUMENT_WORLD || kind == DOCUMENT_TEMPLATE ||
                             (is_replaceable && is_of_tiled(kind));
    const wanted_name target = {.name = fits ? name.text : link->text,
                                .form = form_of(link->base, asked->form),
                                .on_miss = is_optional      ? MISS_EXPECTED
                                           : is_replaceable ? MISS_SURVIVED
                                                            : MISS_FATAL,
                                .route = is_for_game && asked->route == ROUTE_ENGINE ? ROUTE_GAME
                                                                                     : asked->route,
                                .brings_texture = (link->flags & REFERENCE_OWN_TEXTURE) != 0};
    search->visit(search->user, &(edge){EDGE_REFERENCE, link->line, target,
                                        .alias = text != link->text ? link->text : NULL});
}

/* ---- Strings --------------------------------------------------------------------------------- */

/* A map has many names that only look like a file's, and paths that only its editor uses. */
static bool is_data_name(document_kind kind, const file_string *string)
{
    const bool is_property = is_of_tiled(kind) && strchr(string->text, '/') && *string->text != '.';
    return (string->kind == STRING_NAME || string->kind == STRING_IMPORT) &&
           (kind == DOCUMENT_FOREIGN || is_property);
}

static bool set_beside(string_target *target, const char *path, const char *text)
{
    target->is_full_path = true;
    const larder_name folder = {path, larder_base_start(larder_name_of(path))};
    return larder_path_set(&target->name, folder) &&
           larder_path_descend(&target->name, larder_name_of(text));
}

static bool set_module(string_target *target, const char *text)
{
    static const char *const extensions[] = {".lua", ".luac", NULL};
    const larder_name whole = larder_name_of(text);
    if (!larder_path_set(&target->name, text_has_any_extension(whole, extensions)
                                            ? text_without_extension(whole)
                                            : whole)) {
        return false;
    }
    for (char *dot = strchr(target->name.text, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    return true;
}

bool string_target_at(const char *path, const file_string *string, size_t turn,
                      string_target *target)
{
    static const char *const module_endings[] = {".luac", ".lua", "/init.lua"};
    static const char *const import_endings[] = {"",    ".js",  ".mjs",      ".json",
                                                 ".ts", ".tsx", "/index.js", "/index.ts"};
    target->is_full_path = false;
    if (string->kind == STRING_MODULE) {
        return turn < LARDER_COUNT(module_endings) && set_module(target, string->text) &&
               larder_path_append(&target->name, larder_name_of(module_endings[turn]));
    }
    if (string->kind == STRING_IMPORT) {
        return turn < LARDER_COUNT(import_endings) && set_beside(target, path, string->text) &&
               larder_path_append(&target->name, larder_name_of(import_endings[turn]));
    }
    return turn == 0 ? larder_path_set(&target->name, larder_name_of(string->text))
                     : turn == 1 && set_beside(target, path, string->text);
}

/* ---- Files that need no name ----------------------------------------------------------------- */

static bool visit_companion(const edge_search *search, size_t kept, const char *middle,
                            const char *end, const char *why)
{
    const char *own = search->file->path;
    larder_path path;
    const bool fits = larder_path_set(&path, (larder_name){own, kept}) &&
                      larder_path_append(&path, larder_name_of(middle)) &&
                      larder_path_append(&path, larder_name_of(end));
    const size_t file = fits ? inventory_find(search->names->assets, path.text) : NO_FILE;
    if (file != NO_FILE) {
        search->visit(search->user, &(edge){EDGE_COMPANION, .file = file, .why = why});
    }
    return file != NO_FILE;
}

/* Returns whether the file is a skeleton, which names nothing but the regions of its atlas. */
static bool visit_companions(const edge_search *search)
{
    static const struct {
        const char *ending;
        const char *instead;
    } atlases[] = {
        /* Spine */
        {".json", ".atlas"},
        {".json", ".atlas.txt"},
        {".skel", ".atlas"},
        {".skel", ".atlas.txt"},
        {".skel.bytes", ".atlas.txt"},
        /* DragonBones */
        {"_ske.json", "_tex.json"},
        {"_ske.dbbin", "_tex.json"},
    };
    const larder_name path = larder_name_of(search->file->path);
    visit_companion(search, path.length, "", "@alpha", NULL); /* of an ETC1 texture */
    const size_t base = larder_base_start(path);
    const size_t stem = base + strcspn(path.text + base, ".");
    for (size_t i = 0; size_suffixes[i] != NULL; i++) {
        visit_companion(search, stem, size_suffixes[i], path.text + stem, "another size of");
    }
    bool is_skeleton = false;
    for (size_t i = 0; i < LARDER_COUNT(atlases); i++) {
        if (text_has_extension(path, atlases[i].ending)) {
            is_skeleton |= visit_companion(search, path.length - strlen(atlases[i].ending), "",
                                           atlases[i].instead, "the atlas of");
        }
    }
    return is_skeleton;
}

/* ---- Names that cannot be seen --------------------------------------------------------------- */

static void visit_start(const edge_search *search, edge_kind kind, size_t kept, const char *end)
{
    char *start = cli_format("%.*s%s", (int)kept, search->file->path, end);
    search->visit(search->user, &(edge){kind, .target.name = start});
    free(start);
}

static bool shows_media_names(const inventory_file *file)
{
    for (size_t i = 0; i < file->strings.list.count; i++) {
        const char *text = file->strings.list.items[i].text;
        for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
            char extension[8] = ".";
            for (size_t j = 1; j + 1 < sizeof extension && isalnum((unsigned char)dot[j]); j++) {
                extension[j] = dot[j];
            }
            if (dot > text && strlen(extension) > strlen(".xm") && is_media_path(extension)) {
                return true;
            }
        }
    }
    return false;
}

/* What a file may plausibly name, besides the names that show in its bytes. */
static void visit_unseen(const edge_search *search)
{
    const inventory_file *file = search->file;
    const char *cause = unread_cause(file);
    const bool is_known = is_known_to_name_files(file->path) || format_is_known(file->path);
    const bool is_buffer = search->load->is_of_model && !is_known;
    if (is_buffer || (!cause && !(file->document.kind == DOCUMENT_FOREIGN &&
                                  is_known_to_name_files(file->path)))) {
        return;
    }
    if (cause) {
        search->visit(search->user, &(edge){EDGE_UNREAD, .why = cause});
    }
    if (is_compiled_script(file->path) || (!is_known && language_of(file->path) != LANGUAGE_NONE)) {
        visit_start(search, EDGE_TREE, 0, "");
        return;
    }
    /* Exporters call a file's parts after it: FairyGUI's Shop.fui has a Shop_atlas0.png. */
    const size_t base = larder_base_start(larder_name_of(file->path));
    larder_name stem = {file->path, base + strcspn(file->path + base, ".")};
    stem.length -= text_has_extension(stem, "_fui") ? strlen("_fui") : 0;
    static const char *const joints[] = {"_", "-", ".", "/"};
    for (size_t i = 0; i < LARDER_COUNT(joints); i++) {
        visit_start(search, EDGE_TREE, stem.length, joints[i]);
    }
    /* In text that did not decode every name shows, with holes for the letters that did not. */
    if (file->strings.source != STRINGS_OF_UNDECODED && !shows_media_names(file)) {
        visit_start(search, is_known || base > 0 ? EDGE_TREE : EDGE_FOLDER, base, "");
    }
}

void each_edge(const finder *names, const file_load *load, edge_set wanted, edge_fn visit,
               void *user)
{
    const inventory_file *file = &names->assets->files.items[load->file];
    const edge_search search = {names, load, file, visit, user};
    for (size_t i = 0; wanted == NAMED_EDGES && i < file->document.reference_count; i++) {
        visit_reference(&search, &file->document.references[i]);
    }
    for (size_t i = 0; i < file->strings.list.count; i++) {
        const file_string *string = &file->strings.list.items[i];
        if (wanted == GUESSED_EDGES || is_data_name(file->document.kind, string)) {
            visit(user, &(edge){wanted == NAMED_EDGES ? EDGE_DATA_NAME : EDGE_STRING, string->line,
                                .string = string});
        }
    }
    if (wanted == GUESSED_EDGES && !visit_companions(&search)) {
        visit_unseen(&search);
    }
}
