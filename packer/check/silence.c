/* The user's word on findings: --allow, --baseline and --deny. */
#include "silence.h"

#include <jansson.h>
#include <string.h>

#include "../../common/error.h"
#include "../support/pattern.h"
#include "../support/text.h"
#include "../support/unicode.h"

/* A source is the same one under `--code ./Classes` as under `--code Classes`. */
static const char *without_dot(const char *path)
{
    while (strncmp(path, "./", 2) == 0) {
        path += 2;
    }
    return path;
}

/* ---- Selectors ------------------------------------------------------------------------------- */

static larder_status refuse_code(const char *option, const char *text, size_t length,
                                 larder_error *error)
{
    char *codes = cli_copy(finding_code_text(0));
    for (finding_code code = 1; code < CODE_COUNT; code++) {
        char *longer = cli_format("%s, %s", codes, finding_code_text(code));
        free(codes);
        codes = longer;
    }
    larder_describe(error, LARDER_INVALID_ARGUMENT, option,
                    "no finding is called \"%.*s\"; the codes are %s", (int)length, text, codes);
    free(codes);
    return LARDER_INVALID_ARGUMENT;
}

static larder_status add_selector(selector_list *selectors, const char *option, const char *text,
                                  larder_error *error)
{
    const size_t length = strcspn(text, ":");
    if (text[length] && !text[length + 1]) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, option, "a glob must follow \"%s\"",
                           text);
    }
    for (finding_code code = 0; code < CODE_COUNT; code++) {
        const char *name = finding_code_text(code);
        if (strlen(name) == length && strncmp(name, text, length) == 0) {
            LIST_ADD(*selectors, (selector){code, text[length] ? text + length + 1 : NULL});
            return LARDER_OK;
        }
    }
    return refuse_code(option, text, length, error);
}

static bool glob_matches(const char *glob, const finding *found)
{
    bool matches = false;
    for (size_t i = 0; i < found->paths.count && !matches; i++) {
        matches = cli_glob_matches(glob, found->paths.items[i]);
    }
    for (size_t i = 0; i < found->places.count && !matches; i++) {
        matches = cli_glob_matches(glob, without_dot(found->places.items[i].file));
    }
    return matches;
}

bool is_selected(const selector_list *selectors, const finding *found)
{
    for (size_t i = 0; i < selectors->count; i++) {
        const selector *one = &selectors->items[i];
        if (one->code == found->code && (!one->glob || glob_matches(one->glob, found))) {
            return true;
        }
    }
    return false;
}

bool selects_code(const selector_list *selectors, finding_code code)
{
    for (size_t i = 0; i < selectors->count; i++) {
        if (selectors->items[i].code == code) {
            return true;
        }
    }
    return false;
}

/* ---- The baseline ---------------------------------------------------------------------------- */

/* The path is made what JSON would have made of it. Release the key with free(). */
static char *key_of(const char *code, const char *path)
{
    char *repaired = cli_repair_utf8(without_dot(path));
    char *key = cli_format("%s:%s", code, repaired);
    free(repaired);
    return key;
}

static bool add_known(silencer *silent, const json_t *entry, size_t number)
{
    const char *code = json_string_value(json_object_get(entry, "code"));
    const json_t *paths = json_object_get(entry, "paths");
    bool is_sound = code && json_is_array(paths);
    for (size_t i = 0; is_sound && i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        is_sound = path != NULL;
        if (is_sound) {
            char *key = key_of(code, path);
            table_add(&silent->known, key, number);
            free(key);
        }
    }
    return is_sound;
}

static larder_status add_baseline(silencer *silent, const char *path, const json_t *baseline,
                                  larder_error *error)
{
    const json_t *findings = json_object_get(baseline, "findings");
    if (!json_is_array(findings)) {
        return LARDER_FAIL(error, LARDER_WRONG_TYPE, path,
                           "it has no \"findings\" list; write one with `larder check --json`");
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (!add_known(silent, json_array_get(findings, i), i)) {
            return LARDER_FAIL(error, LARDER_WRONG_TYPE, path,
                               "finding %zu needs a \"code\" and a list of \"paths\"", i + 1);
        }
    }
    return LARDER_OK;
}

static larder_status read_baseline(silencer *silent, const char *path, larder_error *error)
{
    larder_bytes bytes;
    larder_status status = cli_read_text(path, &bytes, error);
    if (status != LARDER_OK) {
        return status;
    }
    json_error_t fault;
    json_t *baseline = json_loadb(bytes.data, bytes.size, 0, &fault);
    free(bytes.data);
    if (!baseline) {
        return LARDER_FAIL(error, LARDER_BAD_SYNTAX, path,
                           "line %d: %s; a baseline is the output of `larder check --json`",
                           fault.line, fault.text);
    }
    status = add_baseline(silent, path, baseline, error);
    json_decref(baseline);
    return status;
}

static int compare_numbers(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static bool all_hold(const number_list *lists, size_t count, size_t number)
{
    for (size_t i = 0; i < count; i++) {
        if (lists[i].count == 0 ||
            !bsearch(&number, lists[i].items, lists[i].count, sizeof number, compare_numbers)) {
            return false;
        }
    }
    return true;
}

bool is_known(const silencer *silent, const finding *found)
{
    if (silent->known.rows.count == 0) {
        return false;
    }
    /* For each path, the baseline's findings that have it. The rarest has the fewest to try. */
    number_list *holders = cli_allocate(found->paths.count, sizeof *holders);
    size_t rarest = 0;
    for (size_t i = 0; i < found->paths.count; i++) {
        char *key = key_of(finding_code_text(found->code), found->paths.items[i]);
        const table_row *row = table_find(&silent->known, key);
        free(key);
        holders[i] = row ? row->numbers : (number_list){0};
        rarest = holders[i].count < holders[rarest].count ? i : rarest;
    }
    bool known = false;
    for (size_t i = 0; found->paths.count > 0 && i < holders[rarest].count && !known; i++) {
        known = all_hold(holders, found->paths.count, holders[rarest].items[i]);
    }
    free(holders);
    return known;
}

larder_status silencer_open(const check_options *options, silencer *silent, larder_error *error)
{
    *silent = (silencer){0};
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < options->allows.count && status == LARDER_OK; i++) {
        status = add_selector(&silent->allowed, "--allow", options->allows.items[i], error);
    }
    for (size_t i = 0; i < options->denies.count && status == LARDER_OK; i++) {
        status = add_selector(&silent->denied, "--deny", options->denies.items[i], error);
    }
    return status == LARDER_OK && options->baseline
               ? read_baseline(silent, options->baseline, error)
               : status;
}

void silencer_release(silencer *silent)
{
    free(silent->allowed.items);
    free(silent->denied.items);
    table_release(&silent->known);
}
