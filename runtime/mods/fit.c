/* Each file is left out, or loses the wrapping folder, is composed, and takes the game's case. */
#include "fit.h"

#include "../../common/hash.h"
#include "../lookup/search.h"
#include "junk.h"
#include "unicode_forms.h"
#include "wrapping.h"

bool larder_is_junk_in_mod(larder_name path)
{
    return larder_is_junk(path) ||
           larder_name_starts_with(larder_name_from(path, larder_base_start(path)),
                                   (larder_name){"._", 2});
}

static LARDER_NOINLINE larder_status list_mod(const larder_mounted *layer, larder_listing *listing,
                                              larder_error *error)
{
    larder_lister lister = {.depth = LARDER_ALL_LEVELS,
                            .entries = {.allocator = layer->place.allocator}};
    larder_status status = layer->kind->list(layer, &lister, error);
    if (status == LARDER_OK && !larder_entries_list(&lister.entries, listing)) {
        status = LARDER_OUT_OF_MEMORY(error, layer->place.label);
    }
    larder_buffer_release(&lister.entries);
    larder_listing_sort(listing);
    return status;
}

/* Takes the files from the listing, which then keeps only those that are no junk. */
static void take_mod_files(larder_fit *fit)
{
    size_t kept = 0;
    for (size_t i = 0; i < fit->listing.count; i++) {
        const larder_entry entry = fit->listing.entries[i];
        if (entry.kind == LARDER_FILE && strlen(entry.name) <= LARDER_MAX_NAME) {
            const bool is_junk = larder_is_junk_in_mod(larder_name_of(entry.name));
            fit->files[fit->count++] =
                (larder_mod_file){entry.name, NULL, is_junk ? LARDER_MOD_JUNK : LARDER_MOD_USED};
            fit->listing.entries[kept] = entry;
            kept += !is_junk;
        }
    }
    fit->listing.count = kept;
}

/* ---- The game's case -------------------------------------------------------------------------
 * Where case is ignored, an exact match in any layer beats an inexact one in a layer before it. So
 * a mod must spell a file as the game does, or the game's would win under its own spelling. */

static bool respell_at(larder_path *path, size_t start, larder_name spelled)
{
    const bool is_alike =
        larder_name_equal_folded((larder_name){path->text + start, spelled.length}, spelled);
    if (is_alike) {
        memcpy(path->text + start, spelled.text, spelled.length);
    }
    return is_alike;
}

static LARDER_NOINLINE bool take_case_of_file(larder_game_query *game, larder_path *path)
{
    const larder_query query = {.name = larder_name_of_path(path),
                                .hash = larder_hash64(path->text, path->length)};
    larder_attempt attempt;
    larder_memo_answer answer;
    if (!larder_game_said_yes(game,
                              larder_search_state(game->state, &query, &attempt, &answer, NULL))) {
        return false;
    }
    /* The path that was found is: search path, directory, resolution, base. */
    const size_t directory = larder_base_start(query.name);
    const size_t base = path->length - directory;
    const size_t resolution = strlen(answer.asset.resolution);
    const size_t length = path->length + resolution + (resolution > 0);
    const char *const end = answer.asset.path + answer.asset.path_length;
    return length <= answer.asset.path_length &&
           respell_at(path, 0, (larder_name){end - length, directory}) &&
           respell_at(path, directory, (larder_name){end - base, base});
}

static bool any_layer_has_folder(larder_game_query *game, larder_path *folder, bool fold_case)
{
    const larder_state *const state = game->state;
    const larder_live live = state->settings.live;
    for (size_t i = larder_state_depth(state, live); i-- > 0;) {
        if (larder_layer_has_folder(game, larder_state_layer(state, live, i), folder, fold_case)) {
            return true;
        }
    }
    return false;
}

/* The folder of the last file, which the next one mostly shares. */
typedef struct cased_folder {
    char given[LARDER_MAX_NAME + 1]; /* with its '/' */
    larder_path known;               /* as much of it as the game has, as the game spells that */
} cased_folder;

static void find_known_part(larder_game_query *game, larder_name given, larder_path *known)
{
    for (size_t end = given.length; end > 0; end = larder_base_start(larder_name_of_path(known))) {
        (void)larder_path_set(known, (larder_name){given.text, end - 1});
        if (any_layer_has_folder(game, known, false) || any_layer_has_folder(game, known, true)) {
            (void)larder_path_end_directory(known);
            return;
        }
    }
    larder_path_cut(known, 0);
}

/* A new file takes the case of its folders, so that their listings have it. */
static void take_case(larder_game_query *game, cased_folder *folder, larder_path *path)
{
    const larder_name given = {path->text, larder_base_start(larder_name_of_path(path))};
    if (larder_name_compare(given, larder_name_of(folder->given)) != 0) {
        char *room = folder->given;
        (void)larder_put_text(&room, given);
        find_known_part(game, given, &folder->known);
    }
    if (folder->known.length < given.length || !take_case_of_file(game, path)) {
        (void)respell_at(path, 0, larder_name_of_path(&folder->known));
    }
}

/* ---- Paths ----------------------------------------------------------------------------------- */

static LARDER_NOINLINE void place_mod_file(larder_game_query *game, const larder_mounted *layer,
                                           larder_fit *fit, cased_folder *folder,
                                           larder_mod_file *file)
{
    const larder_name own = larder_name_of(file->own);
    if (!larder_name_starts_with(own, fit->wrapping)) {
        file->fate = LARDER_MOD_OUTSIDE;
        return;
    }
    const larder_name mount_point = larder_name_of(layer->place.mount_point);
    const larder_name rest = larder_name_from(own, mount_point.length + fit->wrapping.length);
    larder_path path;
    (void)larder_path_set(&path, mount_point);
    if (larder_is_utf8(rest)) {
        larder_compose(rest, &path);
    } else if (larder_layer_is_live(layer)) {
        (void)larder_path_append(&path, rest); /* the disk's own bytes still find it */
    } else {
        file->fate = LARDER_MOD_UNREADABLE;
        return;
    }
    if (game->state->settings.ignore_case) {
        take_case(game, folder, &path);
    }
    memcpy(path.text, mount_point.text, mount_point.length);
    if (strcmp(path.text, file->own + fit->wrapping.length) == 0) {
        file->path = file->own + fit->wrapping.length;
    } else {
        larder_buffer_append(&fit->paths, path.text, path.length + 1);
    }
}

/* The paths that differ lie end to end, and could move until the last was added. */
static void hand_out_paths(larder_fit *fit)
{
    const char *next = fit->paths.data;
    for (size_t i = 0; i < fit->count; i++) {
        if (fit->files[i].fate == LARDER_MOD_USED && fit->files[i].path == NULL) {
            fit->files[i].path = next;
            next += strlen(next) + 1;
        }
    }
}

/* ---- What may be wrong ----------------------------------------------------------------------- */

static LARDER_NOINLINE larder_status blame_encoding(const larder_mounted *layer, larder_name name,
                                                    const char *outcome, larder_error *error)
{
    larder_path shown;
    (void)larder_path_set(&shown, name);
    larder_make_printable(&shown);
    return LARDER_FAIL(error, LARDER_BAD_ENCODING, layer->place.label,
                       "the name %.200s is in an encoding that is not stated, such as GBK or "
                       "Shift-JIS, so %s; make the zip again with UTF-8 names",
                       shown.text, outcome);
}

static bool is_archive_name(const char *path)
{
    static const char *const extensions[] = {".zip", ".lpak", ".rar", ".7z"};
    for (size_t i = 0; i < LARDER_COUNT(extensions); i++) {
        if (larder_name_equal_folded(larder_name_of(larder_extension(path)),
                                     larder_name_of(extensions[i]))) {
            return true;
        }
    }
    return false;
}

/* Gives a status that is not LARDER_OK for a warning. */
static larder_status doubt_layout(const larder_mounted *layer, const larder_fit *fit,
                                  const larder_wrapping *wrapping, larder_error *doubt)
{
    const char *const label = layer->place.label;
    const larder_name *const rivals = wrapping->rivals;
    if (rivals[0].length > 0) {
        return LARDER_FAIL(doubt, LARDER_NOT_FOUND, label,
                           "both %.*s and %.*s look like the mod; extract the one that you want",
                           (int)rivals[0].length, rivals[0].text, (int)rivals[1].length,
                           rivals[1].text);
    }
    const char *example = NULL;
    for (size_t i = 0; wrapping->likeness == LARDER_LIKE_NOTHING && i < fit->listing.count; i++) {
        const char *const path = fit->listing.entries[i].name;
        if (is_archive_name(path)) {
            return LARDER_FAIL(doubt, LARDER_NOT_FOUND, label,
                               "it holds %s, which is not opened there; take that out", path);
        }
        if (strchr(path, '/') != NULL) {
            example = example != NULL ? example : path;
        } else if (!larder_is_for_people(larder_name_of(path))) {
            return LARDER_OK; /* a new file at the top */
        }
    }
    if (fit->listing.count == 0) {
        return LARDER_FAIL(doubt, LARDER_NOT_FOUND, label, "it has no files");
    }
    return example == NULL ? LARDER_OK
                           : LARDER_FAIL(doubt, LARDER_NOT_FOUND, label,
                                         "it replaces nothing, and its files, such as %s, are in "
                                         "no folder that the game has",
                                         example);
}

/* A name that cannot be read fails the mount, unless a mod can do without the file. */
static LARDER_NOINLINE larder_status judge_fit(const larder_mounted *layer, larder_fit *fit,
                                               const larder_wrapping *wrapping, larder_error *error)
{
    const bool is_mod = layer->place.mod.fit != NULL;
    larder_error doubt;
    larder_status doubted = is_mod ? doubt_layout(layer, fit, wrapping, &doubt) : LARDER_OK;
    for (size_t i = 0; i < fit->count; i++) {
        const larder_mod_fate fate = fit->files[i].fate;
        if (fate != LARDER_MOD_USED && fate != LARDER_MOD_UNREADABLE) {
            continue;
        }
        const larder_name name = larder_name_of(fit->files[i].own + fit->wrapping.length);
        const bool is_needless =
            is_mod && larder_base_start(name) == 0 && larder_is_for_people(name);
        if (fate == LARDER_MOD_UNREADABLE && !is_needless) {
            return blame_encoding(layer, name, "no game could find it", error);
        }
        if (!larder_is_utf8(name)) {
            doubted = blame_encoding(layer, name, "that file has no effect", &doubt);
        }
    }
    if (doubted != LARDER_OK) {
        fit->warning = larder_copy_text(layer->place.allocator, doubt.message);
    }
    return doubted != LARDER_OK && fit->warning == NULL
               ? LARDER_OUT_OF_MEMORY(error, layer->place.label)
               : LARDER_OK;
}

larder_status larder_plan_fit(const larder_state *state, const larder_mounted *layer,
                              larder_fit *fit, larder_error *error)
{
    const larder_allocator *const allocator = layer->place.allocator;
    *fit = (larder_fit){.wrapping = {"", 0}, .paths = {.allocator = allocator}};
    const larder_status status = list_mod(layer, &fit->listing, error);
    if (status != LARDER_OK) {
        return status;
    }
    fit->files = larder_allocate(allocator, (uint64_t)fit->listing.count * sizeof *fit->files);
    if (fit->files == NULL) {
        return LARDER_OUT_OF_MEMORY(error, layer->place.label);
    }
    take_mod_files(fit);
    larder_game_query game = {.state = state};
    larder_wrapping wrapping = {.folder = fit->wrapping, .likeness = LARDER_LIKE_FOLDER};
    if (layer->place.mod.fit != NULL && layer->place.mount_point[0] == '\0') {
        wrapping = larder_find_wrapping(&game, layer, fit->listing);
    }
    fit->wrapping = wrapping.folder;
    cased_folder folder = {.given = ""};
    for (size_t i = 0; i < fit->count; i++) {
        if (fit->files[i].fate == LARDER_MOD_USED) {
            place_mod_file(&game, layer, fit, &folder, &fit->files[i]);
        }
    }
    if (fit->paths.failed || game.lacked_memory) {
        return LARDER_OUT_OF_MEMORY(error, layer->place.label);
    }
    hand_out_paths(fit);
    return judge_fit(layer, fit, &wrapping, error);
}

void larder_fit_release(larder_fit *fit, const larder_allocator *allocator)
{
    larder_release(allocator, fit->files);
    larder_release(allocator, fit->warning);
    larder_release(allocator, fit->listing.entries);
    larder_buffer_release(&fit->paths);
}
