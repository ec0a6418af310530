/* The runtime agrees with the plain loop of model.c over random trees, rules, layers and changes.
 * The few words that make every path are chosen to collide: each is a directory, a search path and
 * a resolution by turns. */
#include "support/suite.h"

#include "support/model.h"
#include "support/random.h"

enum { WORLDS = 30, CHANGES = 14, NAMES = 24 };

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
    if (below(8) == 0) {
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
        list.items[i + 1] = random_name();
    }
    return list;
}

static model_layer random_layer(const char *place, bool is_pack)
{
    model_layer layer = {.place = place, .is_pack = is_pack, .mounted_at = layers_made++};
    for (size_t tries = below(is_pack ? MODEL_MAX : 6); tries > 0; tries--) {
        const char *path = random_path(is_pack);
        if (!model_holds(&layer.paths, path)) {
            layer.paths.items[layer.paths.count++] = path;
        }
    }
    return layer;
}

/* ---- Changes, made to the model and the game alike ------------------------------------------- */

static void mount_pack_layer(model_layer *layer, const larder_mount_options *options)
{
    const model_list search_paths = random_directories();
    const model_list resolutions = random_directories();
    layer->rules = (model_rules){completed(search_paths), completed(resolutions), random_aliases(),
                                 below(4) == 0};
    const larder_bytes pack = pack_of(&(pack_recipe){.place = layer->place,
                                                     .paths = strings_of(&layer->paths),
                                                     .search_paths = strings_of(&search_paths),
                                                     .resolutions = strings_of(&resolutions),
                                                     .aliases = strings_of(&layer->rules.aliases),
                                                     .ignore_case = layer->rules.ignore_case});
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, options, &layer->handle,
                                  &game.error));
}

static void mount_layer(model *world)
{
    if (world->layer_count == LARDER_COUNT(world->layers)) {
        return;
    }
    model_layer layer = random_layer(text_of("layer%zu", layers_made), below(5) != 0);
    const larder_mount_options options = {.behind = below(3) == 0};
    if (layer.is_pack) {
        mount_pack_layer(&layer, &options);
    } else {
        put_files(layer.place, strings_of(&layer.paths));
        expect_ok(larder_mount(game.context, scratch_path(layer.place), &options, &layer.handle,
                               &game.error));
    }
    const size_t at = options.behind ? world->layer_count : 0;
    memmove(&world->layers[at + 1], &world->layers[at], (world->layer_count++ - at) * sizeof layer);
    world->layers[at] = layer;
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
        expect_finds(names[i].text,
                     answer.path ? text_of("%s:%s", answer.place, answer.path) : NULL);
        if (answer.path) {
            assert_non_null(batch[i].path);
            assert_string_equal(batch[i].path, answer.path);
            assert_string_equal(batch[i].resolution, answer.resolution);
            found++;
        } else {
            assert_null(batch[i].path);
        }
    }
    return found;
}

static size_t play_world(size_t number)
{
    static void (*const changes[])(model *) = {
        mount_layer,         mount_layer,        unmount_layer, unmount_layer,
        change_search_paths, change_resolutions, reorder_rules, change_aliases_or_case,
        change_live};
    seed = number;
    model *world = scratch_memory(sizeof *world);
    world->root = random_layer(text_of("root%zu", number), false);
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
