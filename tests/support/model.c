/* The plain loop. It is meant to be read beside docs/reference/resolution.md, and not to be fast.
 */
#include "model.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 4 * MODEL_MAX_TEXT };

bool model_holds(const model_list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], item) == 0) {
            return true;
        }
    }
    return false;
}

model_rules model_rules_in_force(const model *world)
{
    model_rules rules = {.search_paths = {{""}, 1}, .resolutions = {{""}, 1}};
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; i < world->layer_count; i++) {
        if (world->layers[i].is_pack && world->layers[i].mounted_at < earliest) {
            earliest = world->layers[i].mounted_at;
            rules = world->layers[i].rules;
        }
    }
    if (world->owns_search_paths) {
        rules.search_paths = world->own.search_paths;
    }
    if (world->owns_resolutions) {
        rules.resolutions = world->own.resolutions;
    }
    if (world->owns_case) {
        rules.ignore_case = world->own.ignore_case;
    }
    return rules;
}

static const char *target_in(const model_list *aliases, const char *name)
{
    const char *target = NULL;
    for (size_t i = 0; i < aliases->count; i += 2) {
        if (strcmp(aliases->items[i], name) == 0) {
            target = aliases->items[i + 1];
        }
    }
    return target;
}

static const char *after_alias(const model *world, const char *name)
{
    const char *target = world->owns_aliases ? target_in(&world->own.aliases, name) : NULL;
    for (size_t i = 0; !world->owns_aliases && !target && i < world->layer_count; i++) {
        target = target_in(&world->layers[i].rules.aliases, name);
    }
    return target ? target : name;
}

/* False if it climbs out. */
static bool collapse(char *text, char path[PATH_SIZE])
{
    size_t length = 0;
    path[0] = '\0';
    for (const char *part = strtok(text, "/\\"); part; part = strtok(NULL, "/\\")) {
        if (strcmp(part, "..") == 0) {
            if (length == 0) {
                return false;
            }
            const char *slash = strrchr(path, '/');
            length = slash ? (size_t)(slash - path) : 0;
            path[length] = '\0';
        } else if (strcmp(part, ".") != 0) {
            length += (size_t)snprintf(path + length, PATH_SIZE - length, "%s%s", length ? "/" : "",
                                       part);
        }
    }
    return true;
}

static bool same_but_for_case(const char *a, const char *b)
{
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

static const char *find_in(const model_layer *layer, const char *path, bool any_case)
{
    const char *first = NULL;
    for (size_t i = 0; i < layer->paths.count; i++) {
        const char *file = layer->paths.items[i];
        const bool matches = any_case ? same_but_for_case(file, path) : strcmp(file, path) == 0;
        if (matches && (!first || strcmp(file, first) < 0)) {
            first = file;
        }
    }
    return first;
}

static model_answer search_layer(const model_layer *layer, const model_rules *rules,
                                 const char *name, const char *base, bool any_case)
{
    for (size_t s = 0; s < rules->search_paths.count; s++) {
        for (size_t r = 0; r < rules->resolutions.count; r++) {
            char text[PATH_SIZE];
            char path[PATH_SIZE];
            snprintf(text, sizeof text, "%s/%.*s/%s/%s", rules->search_paths.items[s],
                     (int)(base - name), name, rules->resolutions.items[r], base);
            const char *file = collapse(text, path) ? find_in(layer, path, any_case) : NULL;
            if (file) {
                const bool is_patched = model_holds(&layer->patched, file);
                return (model_answer){is_patched ? layer->patch_place : layer->place, file,
                                      rules->resolutions.items[r]};
            }
        }
    }
    return (model_answer){0};
}

static model_answer search(const model *world, const model_rules *rules, const char *name,
                           const char *base, bool any_case)
{
    model_answer answer = {0};
    if (world->live == LARDER_LIVE_FIRST) {
        answer = search_layer(&world->root, rules, name, base, any_case);
    }
    for (size_t i = 0; !answer.path && i < world->layer_count; i++) {
        answer = search_layer(&world->layers[i], rules, name, base, any_case);
    }
    if (!answer.path && world->live == LARDER_LIVE_LAST) {
        answer = search_layer(&world->root, rules, name, base, any_case);
    }
    return answer;
}

model_answer model_resolve(const model *world, const char *name)
{
    name = name[0] ? after_alias(world, name) : name;
    const char *base = name + strlen(name);
    while (base > name && base[-1] != '/' && base[-1] != '\\') {
        base--;
    }
    if (strcmp(base, "") == 0 || strcmp(base, ".") == 0 || strcmp(base, "..") == 0) {
        return (model_answer){0};
    }
    const model_rules rules = model_rules_in_force(world);
    const model_answer exact = search(world, &rules, name, base, false);
    return exact.path || !rules.ignore_case ? exact : search(world, &rules, name, base, true);
}

model_answer model_resolve_path(const model *world, const char *path)
{
    const model_rules none = {.search_paths = {{""}, 1}, .resolutions = {{""}, 1}};
    const model_answer exact = search(world, &none, path, path, false);
    return exact.path || !model_rules_in_force(world).ignore_case
               ? exact
               : search(world, &none, path, path, true);
}
