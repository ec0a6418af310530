/* From options and paths to the rules and maps of an index plan. */
#include "pack_rules.h"

#include "../../common/error.h"
#include "../../common/names.h"
#include "../support/files.h"
#include "../support/input.h"
#include "../support/unicode.h"

static const char *keep_nfc(pack_rules *rules, const char *text)
{
    char *const nfc = cli_nfc(text);
    const char *const kept = cli_arena_copy(&rules->strings, nfc, strlen(nfc));
    free(nfc);
    return kept;
}

/* An absolute directory inside the source is the relative one. Returns NULL for any other. */
static const char *from_source(const char *source, larder_path *directory)
{
    larder_path root;
    if (cli_absolute(source, &root, NULL) != LARDER_OK || !larder_path_end_directory(&root) ||
        !larder_path_end_directory(directory) ||
        !larder_name_starts_with(larder_name_of_path(directory), larder_name_of_path(&root))) {
        return NULL;
    }
    if (directory->length == root.length) {
        return "";
    }
    directory->text[directory->length - 1] = '\0';
    return directory->text + root.length;
}

static larder_status read_directory(const pack_options *options, const char *option,
                                    const char *typed, pack_rules *rules, const char **kept,
                                    larder_error *error)
{
    larder_path path;
    if (!cli_is_utf8(typed)) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, option, "'%s' is not UTF-8", typed);
    }
    if (!larder_path_clean(&path, larder_name_of(typed))) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, option, "is over the limit of %d bytes",
                           LARDER_MAX_NAME);
    }
    const bool is_absolute = larder_anchor_length(larder_name_of_path(&path)) > 0;
    const char *relative = is_absolute ? NULL : path.text;
    for (size_t i = 0; relative == NULL && i < options->sources.count; i++) {
        relative = from_source(options->sources.items[i], &path);
    }
    if (relative == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, option,
                           "'%s' is outside the source; give a folder inside it, such as 'res'",
                           typed);
    }
    *kept = keep_nfc(rules, relative);
    return LARDER_OK;
}

static larder_status read_directories(const pack_options *options, const char *option,
                                      larder_strings typed, pack_rules *rules, larder_strings *list,
                                      larder_error *error)
{
    const char **const items = cli_allocate(typed.count, sizeof *items);
    *list = (larder_strings){items, typed.count};
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < typed.count; i++) {
        status = read_directory(options, option, typed.items[i], rules, &items[i], error);
    }
    return status;
}

static larder_status read_variants(const pack_options *options, const char *list, pack_rules *rules,
                                   larder_error *error)
{
    larder_status status = LARDER_OK;
    for (list += strspn(list, ", "); status == LARDER_OK && *list != '\0';
         list += strspn(list, ", ")) {
        size_t length = strcspn(list, ",");
        while (list[length - 1] == ' ') {
            length--;
        }
        const char *variant = cli_arena_copy(&rules->strings, list, length);
        status = read_directory(options, "--variants", variant, rules, &variant, error);
        LIST_ADD(rules->variants, variant);
        list += length;
    }
    return status;
}

/* A name stays exactly as typed, since that is how an alias matches. */
static larder_status read_aliases(const char *path, pack_rules *rules, larder_error *error)
{
    const larder_status status = cli_read_aliases(path, &rules->aliases, error);
    const size_t count = status == LARDER_OK ? rules->aliases.count : 0;
    larder_alias *const pairs = cli_allocate(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        const larder_alias *const alias = &rules->aliases.items[i];
        pairs[i] = (larder_alias){alias->name, keep_nfc(rules, alias->target)};
    }
    rules->plan.maps[LARDER_ALIASES] = pairs;
    rules->plan.map_sizes[LARDER_ALIASES] = count;
    return status;
}

/* The index's builder knows the limits, so an index with no files tries them. */
static larder_status try_plan(const larder_index_plan *plan, const char *label, larder_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    const larder_status status =
        larder_index_build(plan, &cli_allocator, label, &bytes, &size, error);
    if (status == LARDER_OK) {
        free(bytes);
    }
    return status;
}

larder_status rules_read(const pack_options *options, pack_rules *rules, larder_error *error)
{
    *rules = (pack_rules){.plan.ignore_case = options->rules.ignore_case};
    larder_status status = read_directories(options, "--search-path", options->rules.search_paths,
                                            rules, &rules->plan.search_paths, error);
    if (status == LARDER_OK) {
        status = read_directories(options, "--resolution", options->rules.resolutions, rules,
                                  &rules->plan.resolutions, error);
    }
    for (size_t i = 0; status == LARDER_OK && i < options->variants.count; i++) {
        status = read_variants(options, options->variants.items[i], rules, error);
    }
    if (status == LARDER_OK) {
        status = try_plan(&rules->plan, options->output, error);
    }
    if (status == LARDER_OK && options->rules.aliases != NULL) {
        status = read_aliases(options->rules.aliases, rules, error);
        if (status == LARDER_OK) {
            status = try_plan(&rules->plan, options->rules.aliases, error);
        }
    }
    return status;
}

/* ---- Spellings ------------------------------------------------------------------------------- */

static void add_spelling(pack_rules *rules, const char *other, const char *nfc)
{
    size_t *const count = &rules->plan.map_sizes[LARDER_SPELLINGS];
    rules->spellings =
        cli_grow(rules->spellings, &rules->spelling_capacity, *count + 1, sizeof *rules->spellings);
    rules->spellings[(*count)++] = (larder_alias){
        cli_arena_copy(&rules->strings, other, strlen(other)),
        cli_arena_copy(&rules->strings, nfc, strlen(nfc)),
    };
    rules->plan.maps[LARDER_SPELLINGS] = rules->spellings;
}

static void add_spellings_of_part(pack_rules *rules, larder_name part)
{
    char *const spelled = cli_copy_n(part.text, part.length);
    char *const nfc = cli_nfc(spelled);
    char *const nfd = cli_nfd(spelled);
    if (strcmp(nfd, nfc) != 0) {
        add_spelling(rules, nfd, nfc);
    }
    if (strcmp(spelled, nfc) != 0 && strcmp(spelled, nfd) != 0) {
        add_spelling(rules, spelled, nfc);
    }
    free(nfd);
    free(nfc);
    free(spelled);
}

void rules_add_spellings(pack_rules *rules, const pack_source *source)
{
    const char *previous = "";
    for (size_t i = 0; i < source->count; i++) {
        const char *const spelled = source->files[i].spelled;
        const char *rest = spelled + cli_shared_directories(spelled, previous);
        while (*rest != '\0') {
            const larder_name part = {rest, strcspn(rest, "/")};
            if (!larder_name_is_ascii(part)) {
                add_spellings_of_part(rules, part);
            }
            rest += part.length + (rest[part.length] == '/');
        }
        previous = spelled;
    }
}

void rules_release(pack_rules *rules)
{
    free((void *)rules->plan.search_paths.items);
    free((void *)rules->plan.resolutions.items);
    free((void *)rules->plan.maps[LARDER_ALIASES]);
    free((void *)rules->variants.items);
    free(rules->spellings);
    larder_plist_free_aliases(&rules->aliases);
    cli_arena_release(&rules->strings);
}
