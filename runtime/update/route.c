/* The way from what a device holds to the newest release. */
#include "route.h"

typedef struct route_search {
    const larder_manifest *manifest;
    const larder_ledger *ledger;
    const larder_dead_ends *dead_ends;
    larder_installed starts[LARDER_STARTS];
} route_search;

static larder_hash hash_of_pair(const larder_hash *first, const larder_hash *second)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_hasher_add(&hasher, first, sizeof *first);
    larder_hasher_add(&hasher, second, sizeof *second);
    return larder_hasher_end(&hasher);
}

/* A damaged file stays in use until its repair is complete, so that needs another name. */
static larder_hash free_name(const larder_ledger *ledger, larder_hash name)
{
    while (larder_names_a_file(&name) && larder_ledger_is_damaged(ledger, &name)) {
        name = hash_of_pair(&name, &name);
    }
    return name;
}

static const larder_installed *find_start(const route_search *search, const larder_hash *id)
{
    const larder_dead_ends *const dead_ends = search->dead_ends;
    for (const larder_installed *start = search->starts; start < search->starts + LARDER_STARTS;
         start++) {
        bool is_usable =
            larder_hash_equal(&start->id, id) && larder_ledger_is_sound(search->ledger, start);
        for (size_t i = 0; i < dead_ends->start_count && is_usable; i++) {
            is_usable = !larder_same_files(start, &dead_ends->starts[i]);
        }
        if (is_usable) {
            return start;
        }
    }
    return NULL;
}

static larder_route whole_route(const route_search *search)
{
    const larder_manifest *const manifest = search->manifest;
    if (search->dead_ends->whole_pack) {
        return (larder_route){.kind = LARDER_ROUTE_BLOCKED, .size = UINT64_MAX};
    }
    return (larder_route){.kind = LARDER_ROUTE_WHOLE,
                          .result.pack = free_name(search->ledger, manifest->pack.hash),
                          .result.patch = free_name(search->ledger, manifest->loose.hash),
                          .file_count = manifest->loose.size > 0 ? 2 : 1,
                          .size = manifest->pack.size + manifest->loose.size};
}

static bool has_history(const route_search *search)
{
    return search->manifest->history.size > 0 && !search->dead_ends->history;
}

/* Walks back from the newest step, so the first start that it meets is the nearest. */
static larder_route find_download(const route_search *search)
{
    const larder_manifest *const manifest = search->manifest;
    const larder_route whole = whole_route(search);
    uint64_t size = 0;
    for (uint32_t number = manifest->step_count; number-- > 0;) {
        const larder_step step = larder_manifest_step(manifest, number);
        size += step.delta.size;
        if (size > whole.size || !larder_step_has_delta(&step) ||
            number < search->dead_ends->first_usable_step) {
            return whole;
        }
        const larder_installed *const start = find_start(search, &step.from);
        if (start != NULL) {
            /* One release over one pack has one name, and no other has it. */
            const larder_hash folded = hash_of_pair(&manifest->id, &start->pack);
            return (larder_route){.kind = LARDER_ROUTE_DELTAS,
                                  .start = *start,
                                  .result.pack = start->pack,
                                  .result.patch = free_name(search->ledger, folded),
                                  .first_step = number,
                                  .file_count = manifest->step_count - number,
                                  .size = size};
        }
    }
    return has_history(search) ? (larder_route){.kind = LARDER_ROUTE_HISTORY} : whole;
}

static bool is_wanted(const larder_manifest *manifest, const larder_ledger *ledger,
                      uint64_t least_release)
{
    if (manifest->release < least_release || manifest->release == ledger->rejected_release) {
        return false;
    }
    return larder_hash_equal(&manifest->id, &ledger->newest.id)
               ? !larder_ledger_is_sound(ledger, &ledger->newest)
               : manifest->release > ledger->newest.release &&
                     manifest->release > ledger->rejected_release;
}

static larder_route find_way(const route_search *search, uint64_t least_release)
{
    const larder_manifest *const manifest = search->manifest;
    const larder_ledger *const ledger = search->ledger;
    if (!is_wanted(manifest, ledger, least_release)) {
        return (larder_route){.kind = LARDER_ROUTE_NONE};
    }
    const bool has_number =
        least_release > 0 || ledger->newest.release > 0 || ledger->rejected_release > 0;
    if (!has_number && !larder_manifest_lists(manifest, &ledger->base) &&
        manifest->replaces != LARDER_REPLACES_ANY) {
        if (manifest->history.size > 0) {
            return (larder_route){.kind = has_history(search) ? LARDER_ROUTE_HISTORY
                                                              : LARDER_ROUTE_BLOCKED};
        }
        if (!larder_manifest_replaces_any(manifest)) {
            return (larder_route){.kind = LARDER_ROUTE_UNKNOWN_BASE};
        }
    }
    const larder_installed *const held = find_start(search, &manifest->id);
    return held != NULL
               ? (larder_route){.kind = LARDER_ROUTE_AT_HAND, .start = *held, .result = *held}
               : find_download(search);
}

larder_route larder_find_route(const larder_manifest *manifest, const larder_ledger *ledger,
                               uint64_t least_release, const larder_dead_ends *dead_ends)
{
    const route_search search = {manifest,
                                 ledger,
                                 dead_ends,
                                 {larder_ledger_base(ledger), ledger->newest, ledger->fallback}};
    larder_route route = find_way(&search, least_release);
    route.result.release = manifest->release;
    route.result.id = manifest->id;
    return route;
}

larder_published larder_route_file(const larder_route *route, const larder_manifest *manifest,
                                   uint32_t number)
{
    if (route->kind == LARDER_ROUTE_WHOLE) {
        return number == 0 ? manifest->pack : manifest->loose;
    }
    return larder_manifest_step(manifest, route->first_step + number).delta;
}

larder_hash larder_route_file_name(const larder_route *route, const larder_manifest *manifest,
                                   uint32_t number)
{
    if (route->kind == LARDER_ROUTE_WHOLE) {
        return number == 0 ? route->result.pack : route->result.patch;
    }
    return larder_route_file(route, manifest, number).hash;
}
