/* A mod starts in the outermost of its folders that looks like the game's root. A mod that looks
 * like it nowhere stays as it is, since it may bring a folder of its own. */
#include "wrapping.h"

#include "unicode_forms.h"

enum { MOST_WRAPPING_FOLDERS = 4 };

/* The files under one folder of the mod. */
typedef struct mod_folder {
    const larder_entry *files;
    size_t count;
    size_t length; /* of its path, with the final '/' */
} mod_folder;

typedef struct wrapping_search {
    larder_game_query *game;
    const larder_mounted *mod;
} wrapping_search;

static bool starts_folded(larder_name text, const char *start)
{
    const larder_name prefix = larder_name_of(start);
    return text.length >= prefix.length &&
           larder_name_equal_folded((larder_name){text.text, prefix.length}, prefix);
}

/* The game may have one of these too, so they show nothing. */
static bool is_about_the_mod(larder_name base)
{
    static const char *const starts[] = {".",       "readme",     "licen",
                                         "copying", "changelog",  "credits",
                                         "preview", "screenshot", "thumbnail"};
    for (size_t i = 0; i < LARDER_COUNT(starts); i++) {
        if (starts_folded(base, starts[i])) {
            return true;
        }
    }
    return false;
}

bool larder_is_for_people(larder_name base)
{
    static const char *const ends[] = {".txt", ".md", ".pdf", ".rtf", ".html", ".url", ".nfo"};
    for (size_t i = 0; i < LARDER_COUNT(ends); i++) {
        const size_t length = strlen(ends[i]);
        if (base.length >= length &&
            starts_folded(larder_name_from(base, base.length - length), ends[i])) {
            return true;
        }
    }
    return is_about_the_mod(base);
}

/* ---- What the game has ----------------------------------------------------------------------- */

static bool leads_into_layers(const larder_state *state, larder_name search_path)
{
    return !larder_roots_absolute(&state->roots, search_path) && !larder_climbs_out(search_path);
}

bool larder_layer_has_folder(larder_game_query *game, const larder_mounted *layer,
                             larder_path *folder, bool fold_case)
{
    const larder_state *const state = game->state;
    const larder_strings search_paths = state->settings.rules[LARDER_SEARCH_PATHS];
    for (size_t s = 0; s < search_paths.count; s++) {
        const larder_name search_path = larder_name_of(search_paths.items[s]);
        larder_lister lister;
        lister.depth = LARDER_JUST_FIND;
        lister.fold_case = fold_case;
        lister.found = false;
        lister.entries = (larder_entries){.allocator = layer->place.allocator};
        if (leads_into_layers(state, search_path) && larder_path_set(&lister.path, search_path) &&
            larder_path_descend(&lister.path, larder_name_of_path(folder)) &&
            larder_game_said_yes(game, layer->kind->list(layer, &lister, NULL)) && lister.found) {
            /* The path now ends in the folder as the layer spells it, with or without a '/'. */
            const size_t end =
                lister.path.length - (lister.path.text[lister.path.length - 1] == '/');
            const larder_name spelled = {lister.path.text + end - larder_least(end, folder->length),
                                         larder_least(end, folder->length)};
            if (larder_name_equal_folded(spelled, larder_name_of_path(folder))) {
                (void)larder_path_set(folder, spelled);
            }
            return true;
        }
    }
    return false;
}

static bool layer_has_file(larder_game_query *game, const larder_mounted *layer, larder_name name)
{
    const larder_state *const state = game->state;
    const larder_strings search_paths = state->settings.rules[LARDER_SEARCH_PATHS];
    const larder_strings resolutions = state->settings.rules[LARDER_RESOLUTIONS];
    larder_attempt attempt;
    larder_asset asset;
    attempt.fold_case = true;
    for (size_t i = 0; i < search_paths.count * resolutions.count; i++) {
        const larder_name search_path = larder_name_of(search_paths.items[i / resolutions.count]);
        if (leads_into_layers(state, search_path) &&
            larder_candidate_path(&attempt.path, search_path, name,
                                  larder_name_of(resolutions.items[i % resolutions.count])) &&
            !larder_climbs_out(larder_name_of_path(&attempt.path)) &&
            larder_game_said_yes(game, layer->kind->find(layer, &attempt, &asset, NULL))) {
            return true;
        }
    }
    return false;
}

static bool starts_a_rule(const larder_state *state, larder_name folder)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        const larder_strings rules = state->settings.rules[kind];
        for (size_t i = 0; i < rules.count; i++) {
            if (larder_name_equal_folded(larder_part_at(larder_name_of(rules.items[i]), 0),
                                         folder)) {
                return true;
            }
        }
    }
    return false;
}

/* The root has the folder of mods, and a mod that says "extract me there" has it too. */
static bool leads_to_the_mod(const wrapping_search *search, larder_name name)
{
    larder_name within;
    return larder_lies_within(larder_name_of(search->mod->place.path),
                              search->game->state->roots.root, &within) &&
           larder_name_equal_folded(larder_part_at(within, 0), larder_part_at(name, 0));
}

/* Case is ignored, and other mods are not asked, so that a mod starts where it does in any game. */
static LARDER_NOINLINE bool game_has(const wrapping_search *search, larder_name name,
                                     larder_kind kind)
{
    const larder_state *const state = search->game->state;
    if (name.length > LARDER_MAX_NAME || !larder_is_utf8(name)) {
        return false;
    }
    larder_path path;
    larder_path_cut(&path, 0);
    larder_compose(name, &path);
    const larder_live live =
        leads_to_the_mod(search, name) ? LARDER_LIVE_OFF : state->settings.live;
    for (size_t i = 0; i < larder_state_depth(state, live); i++) {
        const larder_mounted *const layer = larder_state_layer(state, live, i);
        if (!larder_layer_is_mod(layer) &&
            (kind == LARDER_FILE ? layer_has_file(search->game, layer, larder_name_of_path(&path))
                                 : larder_layer_has_folder(search->game, layer, &path, true))) {
            return true;
        }
    }
    return kind == LARDER_DIRECTORY && starts_a_rule(state, name);
}

/* ---- The mod's folders ----------------------------------------------------------------------- */

static larder_name path_in(mod_folder folder, size_t file)
{
    return larder_name_of(folder.files[file].name + folder.length);
}

static larder_name path_of_folder(mod_folder folder)
{
    return (larder_name){folder.count > 0 ? folder.files[0].name : "", folder.length};
}

/* The subfolder whose first file that is. It has no files if the file lies in `folder` itself. */
static mod_folder subfolder_at(mod_folder folder, size_t file)
{
    const larder_name path = path_in(folder, file);
    const size_t length = larder_part_at(path, 0).length + 1;
    mod_folder inner = {folder.files + file, 0, folder.length + length};
    while (length <= path.length && file + inner.count < folder.count &&
           strncmp(path_in(folder, file + inner.count).text, path.text, length) == 0) {
        inner.count++;
    }
    return inner;
}

static larder_likeness likeness_of(const wrapping_search *search, mod_folder folder)
{
    larder_likeness best = LARDER_LIKE_NOTHING;
    for (size_t i = 0; i < folder.count;) {
        const larder_name name = larder_part_at(path_in(folder, i), 0);
        const size_t count = subfolder_at(folder, i).count;
        if (count == 0 && best < LARDER_LIKE_FILE && !is_about_the_mod(name) &&
            game_has(search, name, LARDER_FILE)) {
            best = LARDER_LIKE_FILE;
        } else if (count > 0 && game_has(search, name, LARDER_DIRECTORY)) {
            best = best > LARDER_LIKE_FOLDER ? best : LARDER_LIKE_FOLDER;
            for (size_t file = i; file < i + count; file++) {
                if (game_has(search, path_in(folder, file), LARDER_FILE)) {
                    return LARDER_LIKE_FILE_IN_FOLDER;
                }
            }
        }
        i += count > 0 ? count : 1;
    }
    return best;
}

/* What lies beside a wrapping folder is left out, so the more there is, the surer it must be. A
 * pack was laid out by someone who meant it. */
static larder_likeness likeness_needed(const wrapping_search *search, mod_folder folder)
{
    size_t subfolders = 0;
    bool has_assets = larder_layer_packs(search->mod).base != NULL;
    for (size_t i = 0; i < folder.count;) {
        const size_t count = subfolder_at(folder, i).count;
        subfolders += count > 0 && path_in(folder, i).text[0] != '.';
        has_assets |= count == 0 && !larder_is_for_people(path_in(folder, i));
        i += count > 0 ? count : 1;
    }
    if (subfolders > 1) {
        return LARDER_LIKE_FILE_IN_FOLDER;
    }
    return has_assets ? LARDER_LIKE_FILE : LARDER_LIKE_FOLDER;
}

static larder_wrapping wrapping_within(const wrapping_search *search, mod_folder folder, int depth)
{
    const larder_wrapping here = {.folder = path_of_folder(folder),
                                  .likeness = likeness_of(search, folder)};
    if (here.likeness != LARDER_LIKE_NOTHING || depth == MOST_WRAPPING_FOLDERS) {
        return here;
    }
    const larder_likeness needed = likeness_needed(search, folder);
    larder_wrapping found = here;
    for (size_t i = 0; i < folder.count;) {
        const mod_folder inner = subfolder_at(folder, i);
        const larder_wrapping next =
            inner.count > 0 ? wrapping_within(search, inner, depth + 1) : here;
        if (next.rivals[0].length > 0) {
            return next;
        }
        if (next.likeness >= needed && found.likeness >= needed) {
            return (larder_wrapping){.folder = {"", 0}, .rivals = {found.folder, next.folder}};
        }
        found = next.likeness >= needed ? next : found;
        i += inner.count > 0 ? inner.count : 1;
    }
    return found;
}

/* The one subfolder, if all that lies beside it is for people. Otherwise it has no files. */
static mod_folder sole_subfolder(mod_folder folder)
{
    mod_folder sole = {0};
    for (size_t i = 0; i < folder.count;) {
        const mod_folder inner = subfolder_at(folder, i);
        if (inner.count > 0 ? sole.count > 0 : !larder_is_for_people(path_in(folder, i))) {
            return (mod_folder){0};
        }
        sole = inner.count > 0 ? inner : sole;
        i += inner.count > 0 ? inner.count : 1;
    }
    return sole;
}

/* Players add numbers to a mod's name, and so do browsers. */
static bool is_called_after(const larder_mounted *mod, larder_name word)
{
    const larder_name own = larder_name_of(mod->place.path);
    for (size_t at = larder_base_start((larder_name){own.text, own.length - (own.length > 0)});
         at + word.length <= own.length; at++) {
        if (larder_name_equal_folded((larder_name){own.text + at, word.length}, word)) {
            return true;
        }
    }
    return false;
}

/* Whether a folder at the top holds another of its own name, and the game's does not. */
static bool repeats_itself(const wrapping_search *search, mod_folder folder, larder_name name)
{
    for (size_t i = 0; i < folder.count; i++) {
        const larder_name path = path_in(folder, i);
        if (path.length > name.length && larder_name_equal_folded(larder_part_at(path, 0), name)) {
            const larder_name both = {folder.files[i].name, folder.length + name.length};
            return !game_has(search, both, LARDER_DIRECTORY);
        }
    }
    return false;
}

/* music.zip may wrap its files in a folder "music", which the game has too. But the folder of a
 * language or a size is meant to look like the root. */
static bool wraps_all_the_same(const wrapping_search *search, mod_folder folder)
{
    const larder_name name = larder_part_at(path_of_folder(folder), 0);
    return !starts_a_rule(search->game->state, name) &&
           (repeats_itself(search, folder, name) ||
            (is_called_after(search->mod, name) &&
             likeness_of(search, folder) == LARDER_LIKE_FILE_IN_FOLDER));
}

larder_wrapping larder_find_wrapping(larder_game_query *game, const larder_mounted *layer,
                                     larder_listing paths)
{
    const wrapping_search search = {game, layer};
    const mod_folder top = {paths.entries, paths.count, 0};
    const larder_wrapping found = wrapping_within(&search, top, 0);
    if (found.folder.length > 0 || found.likeness != LARDER_LIKE_FOLDER) {
        return found;
    }
    const mod_folder inner = sole_subfolder(top);
    return inner.count > 0 && wraps_all_the_same(&search, inner)
               ? (larder_wrapping){.folder = path_of_folder(inner),
                                   .likeness = likeness_of(&search, inner)}
               : found;
}
