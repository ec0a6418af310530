/* The logic behind the FileUtils classes: what works on the stock class has to go on working. */
#define _POSIX_C_SOURCE 200809L /* for seteuid */

#include "engine.h"

#include "common/platform/platform.h"

#ifdef __linux__
#include <sys/stat.h>
#include <unistd.h>
#endif

#define NONE ((larder_strings){0})
#define expect_path(name, path) assert_string_equal(full_path_of(name), (path))

static void put_pack(const char *name, const char *fixture)
{
    const larder_bytes pack = file_bytes(fixture_path(fixture));
    put_bytes(name, pack.data, pack.size);
}

/* The pack was built for the search path "res" and the resolution "hd". */
static void start_with(larder_fileutils_options options)
{
    put_pack("root/game.lpak", "game.lpak");
    options.pack = "game.lpak";
    start_engine(options);
    assert_int_not_equal(larder_fileutils_layer(engine.files), 0);
}

static void start(void)
{
    start_with((larder_fileutils_options){0});
}

static const char *in_root(const char *path)
{
    return text_of("%s%s", engine.root, path);
}

static const char *contents_of(const char *name)
{
    larder_asset asset;
    larder_path path;
    assert_true(find(name, &asset) >= LARDER_FILEUTILS_ON_DISK);
    larder_fileutils_disk_path(engine.files, &asset, &path);
    return file_bytes(path.text).data;
}

static size_t lines_logged(void)
{
    size_t lines = 0;
    for (const char *letter = engine.log; *letter; letter++) {
        lines += *letter == '\n';
    }
    return lines;
}

/* ---- Rules ----------------------------------------------------------------------------------- */

TEST(the_rules_of_the_pack_never_stand_in_for_the_engine_s)
{
    const larder_bytes pack = pack_of(&(pack_recipe){.place = "pack",
                                                     .paths = LIST("a.png", "res/hd/a.png"),
                                                     .search_paths = LIST("res"),
                                                     .resolutions = LIST("hd"),
                                                     .aliases = LIST("b.png", "a.png")});
    put_bytes("root/game.lpak", pack.data, pack.size);
    start_engine((larder_fileutils_options){.pack = "game.lpak"});
    expect_path("a.png", "a.png");
    expect_path("b.png", "missing");

    follow(LIST("res"), LIST("hd"));
    larder_fileutils_set_aliases(engine.files, &(larder_alias){"b.png", "a.png"}, 1);
    expect_path("b.png", "res/hd/a.png");
    stop_engine();
}

TEST(every_spelling_gives_one_full_path)
{
    start();
    follow(LIST("res"), LIST("hd"));
    expect_path("./ui//b.png", "res/ui/hd/b.png");
    expect_path("ui\\b.png", "res/ui/hd/b.png");
    expect_path(in_root("res/ui/hd/b.png"), "res/ui/hd/b.png");
    expect_path(in_root("res/maps/../ui/hd/b.png"), "res/ui/hd/b.png");
    stop_engine();
}

TEST(takes_the_same_search_path_any_number_of_times)
{
    enum { TIMES = 3 * LARDER_MAX_SEARCH_PATHS };
    start();
    const char *paths[TIMES];
    for (size_t i = 0; i < TIMES; i++) {
        paths[i] = i % 2 ? "res" : in_root("res");
    }
    follow((larder_strings){paths, TIMES}, NONE);
    expect_path("a.png", "res/a.png");
    assert_string_equal(engine.log, "");

    for (size_t i = 0; i < TIMES; i++) {
        paths[i] = text_of("level%u", (unsigned)i);
    }
    follow((larder_strings){paths, TIMES}, NONE);
    expect_holds(engine.log, "256");
    expect_path("nothing.png", "ask the engine");
    stop_engine();
}

TEST(following_the_same_lists_again_costs_no_memory)
{
    put_files("root/mods", LIST("a.png"));
    start();
    follow(LIST("mods", "res"), NONE);
    const size_t before = game.heap.bytes;
    follow(LIST("mods", "res"), NONE);
    assert_int_equal(game.heap.bytes, before);
    expect_path("a.png", "mods/a.png");
    stop_engine();
}

TEST(leaves_to_the_engine_what_only_it_can_find)
{
    put_text("saves/slot.json", "{}");
    start();
    expect_path("nothing.png", "missing");
    expect_path("", "missing");
    expect_path("../shared/logo.png", "ask the engine");
    expect_path(scratch_path("saves/slot.json"), "ask the engine");
    expect_path(in_root("not yet written.json"), "ask the engine");
    expect_path(scratch_path("saves/x/../slot.json"), scratch_path("saves/slot.json"));

    larder_fileutils_set_aliases(engine.files, &(larder_alias){"up", "../logo.png"}, 1);
    expect_path("up", "ask the engine");
    stop_engine();
}

TEST(joins_a_name_that_the_engine_calls_relative_despite_its_slash)
{
    start();
    follow(LIST("res"), NONE);
    larder_asset asset;
    assert_int_equal(larder_fileutils_find(engine.files, larder_name_of("/a.png"), false, &asset),
                     LARDER_FILEUTILS_PACKED);
    assert_string_equal(asset.path, "res/a.png");
    stop_engine();
}

#ifdef __linux__
TEST(passes_over_a_search_path_that_it_may_not_enter)
{
    const uid_t user = geteuid();
    const uid_t nobody = 65534;
    put_directory("card");
    start();
    assert_int_equal(chmod(scratch_path("card"), 0), 0);
    assert_int_equal(seteuid(user == 0 ? nobody : user), 0); /* root may enter anything */
    follow(LIST(scratch_path("card"), "res"), NONE);
    const char *found = full_path_of("a.png");
    assert_int_equal(seteuid(user), 0);
    assert_int_equal(chmod(scratch_path("card"), 0700), 0);

    assert_string_equal(found, "res/a.png");
    expect_holds(engine.log, "skipping a search path");
    stop_engine();
}
#endif

/* ---- Files that appear while the game runs --------------------------------------------------- */

TEST(a_download_in_front_overrides_the_pack)
{
    start();
    const char *update = scratch_path("saves/update");
    follow(LIST(update, "res"), NONE);
    expect_path("a.png", "res/a.png");
    expect_path("new.png", "missing");

    put_files("saves/update", LIST("a.png", "new.png"));
    expect_path("new.png", scratch_path("saves/update/new.png"));
    follow(LIST(update, "res"), NONE);
    expect_path("a.png", scratch_path("saves/update/a.png"));
    stop_engine();
}

TEST(a_folder_of_mods_in_the_root_keeps_its_rank)
{
    put_files("root/mods", LIST("a.png"));
    start();
    follow(LIST("mods", "res"), NONE);
    expect_path("a.png", "mods/a.png");
    expect_path("ui/b.png", "res/ui/b.png");
    follow(LIST("res", "", "mods"), NONE);
    expect_path("a.png", "res/a.png");
    stop_engine();
}

TEST(so_does_a_writable_folder_in_the_root_that_is_made_later)
{
    game.options.writable_directory = scratch_path("root/saves");
    start();
    follow(LIST("saves/update", "res"), NONE);
    put_files("root/saves/update", LIST("a.png"));
    expect_path("a.png", "saves/update/a.png");
    stop_engine();
}

TEST(so_does_a_folder_of_mods_that_is_made_before_a_purge)
{
    start();
    follow(LIST("mods", "res"), NONE);
    expect_path("a.png", "res/a.png");
    put_files("root/mods", LIST("a.png"));
    follow(LIST("mods", "res"), NONE);
    expect_path("a.png", "mods/a.png");
    stop_engine();
}

TEST(otherwise_the_pack_comes_before_the_disk)
{
    put_files("root", LIST("res/a.png"));
    start();
    follow(LIST("absent", "res"), NONE);
    assert_string_equal(contents_of("a.png"), "pack:res/a.png");
    stop_engine();
}

TEST(a_packed_file_that_the_game_overwrites_is_read_back)
{
    start();
    put_text("root/other.txt", "other");
    larder_fileutils_wrote(engine.files, larder_name_of(in_root("other.txt")));
    assert_string_equal(engine.log, "");

    put_text("root/a.png", "written");
    larder_fileutils_wrote(engine.files, larder_name_of(in_root("a.png")));
    assert_string_equal(contents_of("a.png"), "written");
    expect_holds(engine.log, "--loose");
    follow(NONE, NONE);
    assert_string_equal(contents_of("a.png"), "written");
    stop_engine();
}

/* ---- Finding the pack ------------------------------------------------------------------------ */

TEST(runs_on_loose_files_without_the_pack)
{
    put_files("root", LIST("res/a.png"));
    start_engine((larder_fileutils_options){.pack = "game.lpak"});
    follow(LIST("res"), NONE);
    assert_int_equal(larder_fileutils_layer(engine.files), 0);
    expect_path("./a.png", "res/a.png");
    expect_holds(engine.log, "game.lpak is not in");
    assert_int_equal(lines_logged(), 1);
    stop_engine();
}

TEST(says_why_a_pack_is_refused)
{
    put_text("root/game.lpak", repeated("not a pack", 100));
    start_engine((larder_fileutils_options){.pack = "game.lpak"});
    assert_int_equal(larder_fileutils_layer(engine.files), 0);
    expect_holds(engine.log, "game.lpak: ");
    stop_engine();
}

TEST(finds_the_pack_once_the_game_has_set_its_root)
{
    game.options.root = scratch_path("no such root");
    put_pack("share/game.lpak", "game.lpak");
    start_engine((larder_fileutils_options){.pack = "game.lpak"});
    engine.root = scratch_path("share/");
    follow(LIST("res"), NONE);
    expect_path("a.png", "res/a.png");
    stop_engine();
}

TEST(finds_the_pack_in_a_search_path)
{
    put_pack("bin/game.lpak", "game.lpak");
    start_engine((larder_fileutils_options){.pack = "game.lpak"});
    follow(LIST("", scratch_path("bin")), NONE);
    expect_path("res/a.png", scratch_path("bin/res/a.png"));
    stop_engine();
}

TEST(the_pack_stays_where_it_is_when_the_root_moves)
{
    put_files("saves/new", LIST("a.png"));
    start();
    engine.root = scratch_path("root/res/");
    follow(NONE, NONE);
    assert_string_equal(contents_of("a.png"), "pack:res/a.png");
    engine.root = scratch_path("saves/new/");
    follow(NONE, NONE);
    assert_string_equal(contents_of("a.png"), "saves/new:a.png");
    stop_engine();
}

TEST(mounts_a_saved_patch_and_survives_a_bad_one)
{
    const larder_fileutils_options options = {.patch = "update.lpak"};
    start_with(options);
    assert_string_equal(engine.log, "");
    stop_engine();

    put_pack("saves/update.lpak", "patch.lpak");
    start_with(options);
    assert_string_equal(contents_of("res/a.png"), "patch:res/a.png");
    stop_engine();

    const larder_bytes patch = file_bytes(fixture_path("patch.lpak"));
    put_bytes("saves/update.lpak", patch.data, patch.size / 2);
    start_with(options);
    assert_string_equal(contents_of("res/a.png"), "pack:res/a.png");
    expect_holds(engine.log, "update.lpak");
    stop_engine();
}

TEST(refuses_context_options_of_a_newer_release)
{
    struct {
        larder_options known;
        size_t added;
    } newer = {game.options, 1};
    newer.known.struct_size = sizeof newer;
    const larder_fileutils_options options = {.context = &newer.known};
    larder_fileutils *files;
    expect_status(larder_fileutils_open(&options, &files, &game.error), LARDER_UNSUPPORTED);
    assert_null(files);
}

TEST(refuses_its_own_options_of_a_newer_release)
{
    const struct {
        larder_fileutils_options known;
        size_t added;
    } newer = {{.struct_size = sizeof newer, .context = &game.options}, 1};
    larder_fileutils *files;
    expect_status(larder_fileutils_open(&newer.known, &files, &game.error), LARDER_UNSUPPORTED);
    assert_null(files);
}

TEST(opening_survives_every_failed_allocation)
{
    const larder_fileutils_options options = {
        .context = &game.options, .pack = "game.lpak", .patch = "update.lpak"};
    larder_status status = LARDER_NO_MEMORY;
    size_t refusals = 0;
    for (; status == LARDER_NO_MEMORY; refusals++) {
        larder_fileutils *files;
        game.heap.cap = game.heap.bytes + 1 + refusals * 4;
        status = larder_fileutils_open(&options, &files, NULL);
        larder_fileutils_close(files);
    }
    assert_int_equal(status, LARDER_OK);
    assert_true(refusals > 1);
}

/* ---- What the engine opens by path ----------------------------------------------------------- */

TEST(a_loose_sound_plays_from_the_root)
{
    put_files("root", LIST("sounds/loose.ogg"));
    start();
    expect_path("./sounds/loose.ogg", "sounds/loose.ogg");
    assert_string_equal(engine.log, "");
    stop_engine();
}

TEST(a_packed_sound_plays_from_a_copy_and_is_logged_once)
{
    start();
    const char *copy = full_path_of("sounds/packed.wav");
    assert_string_equal(file_bytes(copy).data, "pack:sounds/packed.wav");
    assert_string_equal(larder_extension(copy), ".wav");
    expect_path("./sounds/packed.wav", copy);
    expect_holds(engine.log, "sounds/packed.wav is packed");
    expect_holds(engine.log, "--preset cocos2d-x");
    assert_int_equal(lines_logged(), 1);

    expect_path("web/help.html", "web/help.html");
    expect_holds(engine.log, "web/help.html is packed");
    stop_engine();
}

TEST(a_packed_script_has_a_real_path_and_no_warning)
{
    start();
    assert_string_equal(file_bytes(full_path_of("scripts/main.js")).data, "pack:scripts/main.js");
    expect_path("scripts/main.json", "scripts/main.json");
    assert_string_equal(engine.log, "");
    stop_engine();
}

TEST(a_copy_that_failed_is_tried_again)
{
    game.options.cache_directory = scratch_path("blocked/cache");
    put_text("blocked", "a file, where the cache needs a directory");
    start();
    expect_path("sounds/packed.wav", "sounds/packed.wav");
    expect_ok(larder_os_remove(scratch_path("blocked"), &game.error));
    assert_string_equal(file_bytes(full_path_of("sounds/packed.wav")).data,
                        "pack:sounds/packed.wav");
    stop_engine();
}

TEST(an_engine_with_streams_needs_no_copy)
{
    start_with((larder_fileutils_options){.has_streams = true});
    expect_path("sounds/packed.wav", "sounds/packed.wav");
    assert_string_equal(engine.log, "");
    stop_engine();
}

TEST(a_mounted_directory_s_sound_plays_from_that_directory)
{
    put_files("dlc", LIST("sounds/loose.ogg", "sounds/NEW.MP3", "a.png"));
    start();
    expect_ok(larder_mount(larder_fileutils_context(engine.files), scratch_path("dlc"), NULL, NULL,
                           &game.error));
    expect_path("sounds/loose.ogg", scratch_path("dlc/sounds/loose.ogg"));
    expect_path("sounds/NEW.MP3", scratch_path("dlc/sounds/NEW.MP3"));
    expect_path("a.png", "a.png");
    assert_string_equal(contents_of("a.png"), "dlc:a.png");
    stop_engine();
}

/* ---- Case ------------------------------------------------------------------------------------ */

static bool is_own_answer(const char *full_path)
{
    return larder_fileutils_is_own_answer(engine.files, larder_name_of(full_path));
}

TEST(an_answer_is_known_as_its_own_until_something_changes)
{
    put_files("root", LIST("hit.ogg"));
    put_files("mod", LIST("hit.ogg"));
    start();
    const char *const shipped = in_root("hit.ogg");
    assert_false(is_own_answer(shipped));
    expect_path("hit.ogg", "hit.ogg");
    assert_string_equal(larder_fileutils_last_name(engine.files), "hit.ogg");
    assert_true(is_own_answer(shipped));

    expect_ok(larder_fileutils_mount(engine.files, scratch_path("mod"), NULL, &game.error));
    assert_false(is_own_answer(shipped));
    expect_path(shipped, scratch_path("mod/hit.ogg"));
    assert_false(is_own_answer(shipped));
    stop_engine();
}

TEST(a_save_is_its_own_answer_unless_it_needs_collapsing)
{
    start();
    const char *const plain = scratch_path("saves/.config/slot.json");
    const char *const winding = scratch_path("saves/x/../slot.json");
    expect_path(plain, "ask the engine");
    expect_path(winding, "ask the engine");
    assert_true(is_own_answer(plain));
    assert_false(is_own_answer(winding));
    stop_engine();
}

TEST(case_is_exact_where_the_stock_class_is)
{
    start();
    expect_path("A.png", "missing");
    stop_engine();
}

TEST(each_mismatch_of_case_is_logged_once)
{
    start_with((larder_fileutils_options){.ignore_case = true});
    follow(LIST("res"), LIST("hd"));
    larder_fileutils_set_aliases(engine.files, &(larder_alias){"Logo", "ui/b.png"}, 1);
    expect_path("./x/../ui/b.png", "res/ui/hd/b.png");
    expect_path("Logo", "res/ui/hd/b.png");
    expect_path(in_root("res/a.png"), "res/a.png");
    assert_string_equal(engine.log, "");

    for (int round = 0; round < 2; round++) {
        expect_path("UI/b.png", "res/ui/hd/b.png");
        expect_path("ui/B.PNG", "res/ui/hd/b.png");
        expect_path(in_root("res/A.png"), "res/a.png");
    }
    expect_holds(engine.log, "\"UI/b.png\" finds res/ui/hd/b.png only because case is ignored");
    assert_int_equal(lines_logged(), 3);

    follow(LIST("Res"), NONE);
    expect_path("font.fnt", "res/font.fnt");
    assert_int_equal(lines_logged(), 4);
    expect_path("\xC3\x89.png", "ask the engine");
    stop_engine();
}

/* ---- Directories ----------------------------------------------------------------------------- */

static const char *directory_of(const char *name, larder_fileutils_form form)
{
    larder_path path;
    return larder_fileutils_directory(engine.files, larder_name_of(name), form, &path)
               ? text_of("%s", path.text)
               : "";
}

TEST(a_directory_is_the_first_in_the_engine_s_order)
{
    put_files("root", LIST("res/hd/sounds/x.wav"));
    put_directory("saves/sounds");
    start();
    follow(LIST("res"), NONE);
    assert_string_equal(directory_of("ui", LARDER_FILEUTILS_IN_FRONT), in_root("res/ui/"));
    assert_string_equal(directory_of("sounds/", LARDER_FILEUTILS_IN_FRONT), in_root("sounds/"));
    assert_string_equal(directory_of(in_root("res/ui"), LARDER_FILEUTILS_ABSOLUTE),
                        in_root("res/ui/"));
    assert_string_equal(directory_of("a.png", LARDER_FILEUTILS_IN_FRONT), "");
    assert_string_equal(directory_of("", LARDER_FILEUTILS_IN_FRONT), "");
    assert_string_equal(directory_of(scratch_path("saves"), LARDER_FILEUTILS_ABSOLUTE), "");

    follow(LIST("res"), LIST("hd"));
    assert_string_equal(directory_of("sounds", LARDER_FILEUTILS_IN_FRONT),
                        in_root("res/hd/sounds/"));
    assert_string_equal(directory_of("ui/", LARDER_FILEUTILS_AS_A_FILE), in_root("res/ui/hd/"));
    larder_fileutils_set_aliases(engine.files, &(larder_alias){"menus/", "ui/"}, 1);
    assert_string_equal(directory_of("menus", LARDER_FILEUTILS_IN_FRONT), in_root("res/ui/"));
    follow(LIST(scratch_path("saves")), NONE);
    assert_string_equal(directory_of("sounds", LARDER_FILEUTILS_IN_FRONT),
                        scratch_path("saves/sounds/"));
    stop_engine();
}

TEST(a_listing_joins_the_pack_and_the_disk)
{
    put_files("root", LIST("res/ui/c.png"));
    start();
    larder_listing listing;
    assert_false(larder_fileutils_list(engine.files, scratch_path("saves/"), false, &listing));
    assert_true(larder_fileutils_list(engine.files, in_root("res/ui/"), true, &listing));
    assert_int_equal(listing.count, 4);
    assert_string_equal(listing.entries[1].name, "c.png");
    assert_string_equal(listing.entries[3].name, "hd/b.png");
    larder_free(larder_fileutils_context(engine.files), listing.entries);
    stop_engine();
}
