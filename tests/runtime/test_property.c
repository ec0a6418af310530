/* The runtime agrees with the plain loop of model.c over random trees, rules, layers and changes:
 * packs, patches, zips and directories, some under mount points. The few words that make every path
 * are chosen to collide: each is a directory, a search path and a resolution by turns. */
#include "support/suite.h"

#include "common/memory.h"
#include "support/model.h"
#include "support/random.h"
#include "support/zip_builder.h"

#include <larder/zip.h>

enum { WORLDS = 30, CHANGES = 20, NAMES = 24, PATCH_PATHS = 4 };

static uint64_t seed;
static size_t layers_made;

static size_t below(size_t bound)
{
    return random_below(&seed, bound);
}

static const char *one_of(larder_strings choices)
{
    return choices.items[below(choices.count)];
}

static larder_strings strings_of(const model_list *list)
{
    return (larder_strings){list->items, list->count};
}

/* ---- Random things --------------------------------------------------------------------------- */

/* Twins in case would collide on some disks, so only packs get them. */
static const char *random_path(bool any_case)
{
    const char *path = one_of(any_case ? LIST("a.png", "b.png", "A.png") : LIST("a.png", "b.png"));
    for (size_t depth = below(4); depth > 0; depth--) {
        const char *directory =
            any_case && below(8) == 0 ? "UI" : one_of(LIST("res", "ui", "hd", "sd"));
        path = text_of("%s/%s", directory, path);
    }
    return path;
}

static const char *random_name(void)
{
    if (below(6) == 0) {
        return one_of(LIST("hero", "boss", "ui", "a.png/", "ui/.."));
    }
    const char *name = one_of(LIST("a.png", "b.png", "a.png", "b.png", "A.PNG"));
    for (size_t depth = below(3); depth > 0; depth--) {
        const char *directory =
            below(3) ? one_of(LIST("res", "ui", "hd", "sd")) : one_of(LIST(".", "..", "Ui"));
        const char *separator = below(5) ? "/" : one_of(LIST("\\", "//"));
        name = text_of("%s%s%s", directory, separator, name);
    }
    return name;
}

static const char *random_directory(void)
{
    return one_of(LIST("res", "ui", "hd", "sd", "res/ui", "res/hd", "hd/sd", "none", ""));
}

static model_list random_directories(void)
{
    model_list list = {.count = below(4)};
    for (size_t i = 0; i < list.count; i++) {
        list.items[i] = random_directory();
    }
    return list;
}

static model_list completed(model_list list)
{
    if (!model_holds(&list, "")) {
        list.items[list.count++] = "";
    }
    return list;
}

static model_list random_aliases(void)
{
    model_list list = {.count = 2 * below(4)};
    for (size_t i = 0; i < list.count; i += 2) {
        list.items[i] = one_of(LIST("hero", "boss", "a.png", "ui/b.png", "./a.png"));
        list.items[i + 1] = below(2) ? random_name() : random_path(false);
    }
    return list;
}

static model_list random_paths(bool any_case)
{
    model_list paths = {0};
    for (size_t tries = below(any_case ? MODEL_MAX - PATCH_PATHS : 6); tries > 0; tries--) {
        const char *path = random_path(any_case);
        if (!model_holds(&paths, path)) {
            paths.items[paths.count++] = path;
        }
    }
    return paths;
}

static larder_strings lasting(model_list list)
{
    model_list *copy = scratch_memory(sizeof *copy);
    *copy = list;
    return strings_of(copy);
}

static void choose_rules(pack_recipe *recipe)
{
    recipe->search_paths = lasting(random_directories());
    recipe->resolutions = lasting(random_directories());
    recipe->aliases = lasting(random_aliases());
    recipe->ignore_case = below(4) == 0;
}

/* ---- Layers, made in the model and the game alike -------------------------------------------- */

/* By handle: how each layer that is a pack was made, without its patch. */
static const pack_recipe *recipes[2 * CHANGES];

static void append_under(model_list *list, const char *mount_point, larder_strings texts)
{
    for (size_t i = 0; i < texts.count; i++) {
        list->items[list->count++] =
            texts.items[i] ? text_of("%s%s", mount_point, texts.items[i]) : NULL;
    }
}

static model_rules rules_of(const pack_recipe *recipe)
{
    model_rules rules = {.ignore_case = recipe->ignore_case};
    append_under(&rules.search_paths, "", recipe->search_paths);
    append_under(&rules.resolutions, "", recipe->resolutions);
    rules.search_paths = completed(rules.search_paths);
    rules.resolutions = completed(rules.resolutions);
    if (recipe->base) {
        append_under(&rules.aliases, recipe->mount_point, recipe->base->aliases);
    }
    append_under(&rules.aliases, recipe->mount_point, recipe->aliases);
    return rules;
}

static void follow_recipe(model_layer *layer, const pack_recipe *recipe)
{
    layer->place = recipe->place;
    layer->rules = rules_of(recipe);
    layer->paths.count = layer->patched.count = 0;
    append_under(&layer->paths, recipe->mount_point, recipe->paths);
}

static larder_layer mount_bytes(larder_bytes bytes, const larder_mount_options *options)
{
    larder_layer handle;
    expect_ok(
        larder_mount_memory(game.context, bytes.data, bytes.size, options, &handle, &game.error));
    return handle;
}

static larder_layer mount_live(const pack_recipe *recipe, const larder_mount_options *options)
{
    put_directory(recipe->place);
    for (size_t i = 0; i < recipe->paths.count; i++) {
        const char *path = recipe->paths.items[i];
        put_text(text_of("%s/%s", recipe->place, path),
                 text_of("%s:%s%s", recipe->place, recipe->mount_point, path));
    }
    larder_layer handle;
    expect_ok(
        larder_mount(game.context, scratch_path(recipe->place), options, &handle, &game.error));
    return handle;
}

static model_layer mount_any_kind(larder_mount_options options)
{
    enum { DIRECTORY, ZIP, KINDS = 6 };
    const size_t kind = below(KINDS);
    pack_recipe *recipe = scratch_memory(sizeof *recipe);
    recipe->place = text_of("layer%zu", layers_made);
    recipe->mount_point = below(3) ? "" : one_of(LIST("res/", "ui/", "hd/", "res/ui/"));
    recipe->paths = lasting(random_paths(kind != DIRECTORY));
    options.struct_size = sizeof options;
    options.mount_point = recipe->mount_point;

    model_layer layer = {.mounted_at = layers_made++};
    if (kind == DIRECTORY) {
        layer.handle = mount_live(recipe, &options);
#ifdef LARDER_HAS_ZIP
    } else if (kind == ZIP && !larder_ignores_case(game.context)) { /* or it would be respelled */
        const larder_bytes zip = build_zip(recipe);
        larder_accept_zips(game.context);
        layer.handle = mount_bytes((larder_bytes){scratch_adopt(zip.data), zip.size}, &options);
#endif
    } else {
        choose_rules(recipe);
        layer.is_pack = recipe->mount_point[0] == '\0';
        layer.handle = mount_bytes(pack_of(recipe), &options);
    }
    recipes[layer.handle] = recipe->search_paths.items ? recipe : NULL;
    follow_recipe(&layer, recipe);
    return layer;
}

static void mount_layer(model *world)
{
    if (world->layer_count == LARDER_COUNT(world->layers)) {
        return;
    }
    const larder_mount_options options = {.behind = below(3) == 0};
    const size_t at = options.behind ? world->layer_count : 0;
    memmove(&world->layers[at + 1], &world->layers[at],
            (world->layer_count++ - at) * sizeof *world->layers);
    world->layers[at] = mount_any_kind(options);
}

static void replace_layer(model *world)
{
    if (world->layer_count > 0) {
        model_layer *layer = &world->layers[below(world->layer_count)];
        const size_t mounted_at = layer->mounted_at;
        *layer = mount_any_kind((larder_mount_options){.replace = layer->handle});
        layer->mounted_at = mounted_at;
    }
}

/* It changes, removes and adds files and aliases, and half of the time brings other rules. */
static void mount_patch(model_layer *layer, const pack_recipe *base)
{
    pack_recipe patch = *base;
    patch.base = base;
    patch.place = text_of("patch%zu", layers_made++);
    if (below(2)) {
        choose_rules(&patch);
    }
    model_list aliases = random_aliases();
    aliases.items[1] = below(2) ? NULL : aliases.items[1];
    model_list carried = {0};
    model_list removed = {0};
    model_list kept = {0};
    for (size_t i = 0; i < base->paths.count; i++) {
        model_list *fate = below(2) ? &kept : below(2) ? &carried : &removed;
        fate->items[fate->count++] = base->paths.items[i];
    }
    for (size_t i = 0; i < PATCH_PATHS; i++) {
        const char *path = random_path(true);
        if (!model_holds(&kept, path) && !model_holds(&carried, path) &&
            !model_holds(&removed, path)) {
            carried.items[carried.count++] = path;
        }
    }
    patch.paths = strings_of(&carried);
    patch.removed = strings_of(&removed);
    patch.aliases = strings_of(&aliases);
    const larder_mount_options options = {.struct_size = sizeof options, .replace = layer->handle};
    mount_bytes(pack_of(&patch), &options);

    follow_recipe(layer, &patch);
    layer->place = base->place;
    layer->patch_place = patch.place;
    layer->patched = layer->paths;
    append_under(&layer->paths, base->mount_point, strings_of(&kept));
}

static void patch_or_roll_back(model *world)
{
    model_layer *layer = world->layer_count > 0 ? &world->layers[below(world->layer_count)] : NULL;
    const pack_recipe *base = layer ? recipes[layer->handle] : NULL;
    if (base && below(4)) {
        mount_patch(layer, base);
    } else if (base) {
        expect_ok(larder_remove_patch(game.context, layer->handle, NULL, NULL, &game.error));
        follow_recipe(layer, base);
    }
}

static void unmount_layer(model *world)
{
    if (world->layer_count > 0) {
        const size_t at = below(world->layer_count);
        unmount(world->layers[at].handle);
        memmove(&world->layers[at], &world->layers[at + 1],
                (--world->layer_count - at) * sizeof *world->layers);
    }
}

/* ---- Rules, likewise ------------------------------------------------------------------------- */

/* Sets the list anew, or adds to the one in force. */
static model_list change_list(model_list list, void (*set)(larder_strings),
                              larder_status (*add)(larder_context *, const char *, larder_end,
                                                   larder_error *))
{
    if (below(2)) {
        list = random_directories();
        set(strings_of(&list));
        return completed(list);
    }
    const char *directory = random_directory();
    const larder_end end = below(2) ? LARDER_FRONT : LARDER_BACK;
    expect_ok(add(game.context, directory, end, &game.error));
    const size_t at = end == LARDER_FRONT ? 0 : list.count;
    memmove(&list.items[at + 1], &list.items[at], (list.count++ - at) * sizeof *list.items);
    list.items[at] = directory;
    return list;
}

static void change_search_paths(model *world)
{
    world->own.search_paths = change_list(model_rules_in_force(world).search_paths,
                                          set_search_paths, larder_add_search_path);
    world->owns_search_paths = true;
}

static void change_resolutions(model *world)
{
    world->own.resolutions = change_list(model_rules_in_force(world).resolutions, set_resolutions,
                                         larder_add_resolution);
    world->owns_resolutions = true;
}

/* Any order and subset of what a pack was built with takes the index's fast path. */
static void reorder_rules(model *world)
{
    model_rules rules = model_rules_in_force(world);
    model_list *list = below(2) ? &rules.search_paths : &rules.resolutions;
    const size_t other = below(list->count);
    const char *first = list->items[0];
    list->items[0] = list->items[other];
    list->items[other] = first;
    list->count -= below(2);
    set_search_paths(strings_of(&rules.search_paths));
    set_resolutions(strings_of(&rules.resolutions));
    world->own.search_paths = completed(rules.search_paths);
    world->own.resolutions = completed(rules.resolutions);
    world->owns_search_paths = world->owns_resolutions = true;
}

static void change_aliases_or_case(model *world)
{
    if (below(2)) {
        world->own.aliases = random_aliases();
        world->owns_aliases = true;
        set_aliases(strings_of(&world->own.aliases));
    } else {
        world->own.ignore_case = below(2);
        world->owns_case = true;
        expect_ok(larder_set_ignore_case(game.context, world->own.ignore_case, &game.error));
    }
}

static void change_live(model *world)
{
    world->live = (larder_live)below(3);
    set_live(world->live);
    larder_reclaim(game.context);
}

/* ---- Comparing ------------------------------------------------------------------------------- */

static void expect_answer(const char *name, model_answer answer)
{
    expect_finds(name, answer.path ? text_of("%s:%s", answer.place, answer.path) : NULL);
}

static void gather_files(const model_layer *layer, const char *directory, larder_buffer *files)
{
    for (size_t i = 0; i < layer->paths.count; i++) {
        if (strncmp(layer->paths.items[i], directory, strlen(directory)) == 0) {
            const char *name = layer->paths.items[i] + strlen(directory);
            larder_buffer_append(files, (const void *)&name, sizeof name);
        }
    }
}

/* A walk has each file of each layer once, and nothing else but directories. */
static void compare_walk(const model *world, const char *directory)
{
    larder_buffer files = {.allocator = &larder_malloc_allocator};
    for (size_t i = 0; i < world->layer_count; i++) {
        gather_files(&world->layers[i], directory, &files);
    }
    if (world->live != LARDER_LIVE_OFF) {
        gather_files(&world->root, directory, &files);
    }
    if (files.size == 0) {
        return;
    }
    const char *const *names = scratch_adopt(files.data);
    const size_t count = files.size / sizeof *names;
    const char *walk =
        text_of("|%s|", listed(larder_walk, text_of("%s%s", larder_root(game.context), directory)));
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        expect_holds(walk, text_of("|%s|", names[i]));
        distinct += larder_rules_find((larder_strings){names, count}, names[i]) == i;
    }
    for (const char *end = walk; (end = strstr(end + 1, ".png|")) != NULL;) {
        distinct--;
    }
    assert_int_equal(distinct, 0);
}

/* Returns how many names were found. */
static size_t compare(const model *world)
{
    larder_name names[NAMES];
    for (size_t i = 0; i < NAMES; i++) {
        const char *name = random_name();
        names[i] = (larder_name){name, strlen(name)};
    }
    larder_asset batch[NAMES];
    expect_ok(larder_resolve_many(game.context, names, NAMES, batch, &game.error));

    size_t found = 0;
    for (size_t i = 0; i < NAMES; i++) {
        const model_answer answer = model_resolve(world, names[i].text);
        expect_answer(names[i].text, answer);
        const char *path = random_path(true);
        expect_answer(text_of("%s%s", larder_root(game.context), path),
                      model_resolve_path(world, path));
        if (answer.path) {
            assert_non_null(batch[i].path);
            assert_string_equal(batch[i].path, answer.path);
            assert_string_equal(batch[i].resolution, answer.resolution);
            found++;
        } else {
            assert_null(batch[i].path);
        }
    }
    compare_walk(world, one_of(LIST("", "res/", "res/ui/", "hd/")));
    return found;
}

static size_t play_world(size_t number)
{
    static void (*const changes[])(model *) = {
        mount_layer,         mount_layer,        mount_layer,        unmount_layer,
        unmount_layer,       replace_layer,      patch_or_roll_back, patch_or_roll_back,
        change_search_paths, change_resolutions, reorder_rules,      change_aliases_or_case,
        change_live};
    seed = number;
    model *world = scratch_memory(sizeof *world);
    world->root = (model_layer){.place = text_of("root%zu", number), .paths = random_paths(false)};
    world->live = game.options.live = below(2) ? LARDER_LIVE_OFF : LARDER_LIVE_LAST;
    put_files(world->root.place, strings_of(&world->root.paths));
    game.options.root = scratch_path(world->root.place);
    reopen_game();

    mount_layer(world);
    size_t found = compare(world);
    for (size_t i = 0; i < CHANGES; i++) {
        changes[below(LARDER_COUNT(changes))](world);
        found += compare(world);
    }
    return found;
}

TEST(the_runtime_agrees_with_a_plain_loop)
{
    const char *asked = getenv("LARDER_PROPERTY_WORLDS");
    const size_t worlds = asked ? strtoul(asked, NULL, 10) : WORLDS;
    size_t found = 0;
    for (size_t number = 0; number < worlds; number++) {
        found += play_world(number);
    }
    /* Agreeing on misses alone would prove little. */
    assert_true(found > worlds * CHANGES * NAMES / 5);
}
