/* <larder/inspect.h>: explanations, what is mounted, observers and traces. */
#include "served.h"

#include <larder/inspect.h>

/* Each of these appends to the text that `user` points to. */
static void append(void *user, const char *item)
{
    const char **text = user;
    *text = text_of("%s%s%s", *text, **text ? "|" : "", item);
}

static void note_candidate(void *user, const larder_candidate *candidate)
{
    static const char *const verdicts[] = {"absent", "wins", "hidden", "skipped"};
    const bool is_file = candidate->verdict == LARDER_WINS || candidate->verdict == LARDER_HIDDEN;
    assert_int_equal(candidate->asset != NULL, is_file);
    append(user,
           text_of("%s %s %s%s", candidate->place, candidate->path, verdicts[candidate->verdict],
                   candidate->ignoring_case ? " in any case" : ""));
}

static void note_rules_of_winner(void *user, const larder_candidate *candidate)
{
    if (candidate->verdict == LARDER_WINS) {
        append(user, text_of("%s %s %s", candidate->search_path, candidate->resolution,
                             candidate->asset->path));
    }
}

static void note_layer(void *user, const larder_layer_info *info)
{
    append(user, text_of("%u %s %s %s %u", (unsigned)info->layer,
                         info->is_pack ? "pack" : "directory", info->label,
                         info->patch_label ? info->patch_label : "-", (unsigned)info->file_count));
}

static void note_alias(void *user, const larder_alias *alias)
{
    log_path(user, text_of("%s=%s", alias->name, alias->target));
}

static void note_lookup(void *user, const larder_lookup *lookup)
{
    append(user, text_of("%.*s %s%s", (int)lookup->name.length, lookup->name.text,
                         lookup->asset ? lookup->asset->path : larder_status_text(lookup->status),
                         lookup->ignored_case ? " in another case" : ""));
}

static const char *candidates(const char *name, larder_candidate_fn note, larder_status status)
{
    const char *text = "";
    expect_status(larder_each_candidate(game.context, name, note, &text, &game.error), status);
    return text;
}

static const char *explanation(const char *name)
{
    larder_bytes text;
    expect_ok(larder_explain(game.context, name, &text, &game.error));
    assert_int_equal(strlen(text.data), text.size);
    const char *copy = text_of("%s", text.data);
    larder_free(game.context, text.data);
    return copy;
}

static void mount_two_packs(void)
{
    set_live(LARDER_LIVE_OFF);
    mount_recipe(&(pack_recipe){.place = "back",
                                .paths = LIST("res/hd/a.png", "ui/logo.png"),
                                .search_paths = LIST("res"),
                                .resolutions = LIST("hd"),
                                .aliases = LIST("hero", "a.png", "boss", "old.png")});
    mount_recipe(&(pack_recipe){
        .place = "front", .paths = LIST("res/a.png", "a.png"), .aliases = LIST("boss", "new.png")});
}

TEST(every_candidate_is_visited_in_order)
{
    mount_two_packs();
    assert_string_equal(
        candidates("hero", note_candidate, LARDER_OK),
        "front res/hd/a.png absent|front res/a.png wins|front hd/a.png absent|front a.png hidden|"
        "back res/hd/a.png hidden|back res/a.png absent|back hd/a.png absent|back a.png absent");
    set_search_paths(LIST("res"));
    set_resolutions(LIST("../res/hd"));
    expect_holds(candidates("../a.png", note_candidate, LARDER_OK), "front ../a.png skipped");
}

TEST(a_candidate_tells_its_rules)
{
    mount_recipe(&(pack_recipe){.place = "pack",
                                .paths = LIST("res/ui/hd/a.png"),
                                .search_paths = LIST("res"),
                                .resolutions = LIST("hd")});
    assert_string_equal(candidates("ui/a.png", note_rules_of_winner, LARDER_OK),
                        "res hd res/ui/hd/a.png");
}

TEST(candidates_are_visited_again_when_case_is_ignored)
{
    set_live(LARDER_LIVE_OFF);
    mount_recipe(&(pack_recipe){.place = "pack", .paths = LIST("a.png"), .ignore_case = true});
    expect_holds(candidates("A.png", note_candidate, LARDER_OK), "pack A.png absent|pack ");
    expect_holds(candidates("A.png", note_candidate, LARDER_OK), " wins in any case");
    assert_string_equal(candidates("b.png", note_candidate, LARDER_NOT_FOUND),
                        "pack b.png absent|pack b.png absent in any case");
}

TEST(an_explanation_shows_the_alias_the_winner_and_what_it_hides)
{
    mount_two_packs();
    const char *text = explanation("hero");
    const char *const parts[] = {"hero\n  is an alias for a.png\n  in front\n",
                                 "wins     res/a.png\n", "in back\n    hidden   res/hd/a.png\n",
                                 "found res/a.png (packed, 15 bytes, key "};
    for (size_t i = 0; i < LARDER_COUNT(parts); i++) {
        expect_holds(text, parts[i]);
    }
}

TEST(a_miss_is_explained_with_near_paths)
{
    mount_two_packs();
    expect_holds(explanation("ui/loge.png"), "ui/logo.png");
    expect_holds(explanation(""), "no file can have such a name");
    expect_holds(explanation("ui/"), "no file can have such a name");
    expect_holds(explanation(scratch_path("outside.png")), scratch_path("outside.png"));
}

static const char *nearest(const char *name)
{
    const char *paths = listed(larder_near_paths, name);
    return text_of("%.*s", (int)strcspn(paths, "|"), paths);
}

static void check_near_paths(void)
{
    assert_string_equal(nearest("ui/Logo.png"), "ui/logo.png");
    assert_string_equal(nearest("ui/lgo.png"), "ui/logo.png");
    assert_string_equal(nearest("ui/lgoo.png"), "ui/logo.png");
    assert_string_equal(nearest("logo.png"), "ui/logo.png");
    assert_string_equal(nearest("sounds/click.wav"), "sounds/click.ogg");
    assert_string_equal(nearest("nothing/like/any.xml"), "");

    larder_listing paths;
    expect_ok(larder_near_paths(game.context, "tile0.png", &paths, &game.error));
    assert_int_equal(paths.count, 5);
    larder_free(game.context, paths.entries);
}

TEST(near_paths_mend_case_typing_directory_and_extension)
{
    packed_and_loose(LIST("ui/logo.png", "ui/lego.jpg", "sounds/click.ogg", "tile1.png",
                          "tile2.png", "tile3.png", "tile4.png", "tile5.png", "tile6.png"),
                     check_near_paths);
}

TEST(layers_are_visited_front_to_back)
{
    const larder_layer pack = mount_fixture("v1.lpak");
    const larder_layer memory = mount_files("memory", LIST("a.png"));
    const larder_layer mod = mount_directory("mod", LIST("a.png"));
    mount_fixture("v3.patch.lpak");
    const char *text = "";
    larder_each_layer(game.context, note_layer, &text);
    expect_holds(text, text_of("%u directory %s", (unsigned)mod, scratch_path("mod")));
    expect_holds(text,
                 text_of("|%u pack memory - 1|%u pack %s %s 9", (unsigned)memory, (unsigned)pack,
                         fixture_path("v1.lpak"), fixture_path("v3.patch.lpak")));
}

TEST(only_the_aliases_in_force_are_visited)
{
    mount_two_packs();
    path_log log = {0};
    larder_each_alias(game.context, note_alias, &log);
    assert_string_equal(logged_paths(&log), "boss=new.png|hero=a.png");
    set_aliases(LIST("own", "a.png"));
    larder_each_alias(game.context, note_alias, &log);
    assert_string_equal(logged_paths(&log), "own=a.png");
}

TEST(an_observer_sees_each_lookup_once_until_it_is_removed)
{
    mount_recipe(&(pack_recipe){.place = "pack",
                                .paths = LIST("a.png"),
                                .aliases = LIST("hero", "a.png"),
                                .ignore_case = true});
    put_files("root", LIST("live.png"));
    const char *text = "";
    expect_ok(larder_set_observer(game.context, note_lookup, &text, &game.error));
    expect_text("hero", "pack:a.png");
    expect_misses("b.png");
    asset_named("A.png");
    asset_named("A.png");
    asset_named("live.png");
    larder_asset assets[2];
    expect_ok(larder_resolve_many(game.context, (larder_name[]){{"a.png!", 5}, {"c", 1}}, 2, assets,
                                  &game.error));
    expect_ok(larder_set_observer(game.context, NULL, NULL, &game.error));
    asset_named("a.png");
    assert_string_equal(
        text, "hero a.png|b.png not found|A.png a.png in another case|A.png a.png in another case|"
              "live.png live.png|a.png a.png|c not found");
}

static void fetch_what_is_missing(void *user, const larder_lookup *lookup)
{
    (void)user;
    if (lookup->status == LARDER_NOT_FOUND) {
        mount_files("download", LIST("a.png"));
    }
}

TEST(an_observer_may_call_the_library)
{
    expect_ok(larder_set_observer(game.context, fetch_what_is_missing, NULL, &game.error));
    expect_ok(larder_record(game.context, true, &game.error));
    assert_false(larder_exists(game.context, "a.png", NULL));
    expect_finds("a.png", "download:a.png");
}

/* The trace's lines without its comments, sorted and joined. */
static const char *written_trace(void)
{
    expect_ok(larder_write_trace(game.context, "trace.txt", &game.error));
    path_log lines = {0};
    char *text = file_bytes(scratch_path("saves/trace.txt")).data;
    for (const char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        if (line[0] != '#') {
            log_path(&lines, line);
        }
    }
    return logged_paths(&lines);
}

TEST(a_trace_has_each_recorded_name_once)
{
    mount_two_packs();
    asset_named("ui/logo.png");
    assert_string_equal(written_trace(), "");
    expect_ok(larder_record(game.context, true, &game.error));
    expect_finds("hero", "front:res/a.png");
    expect_misses("missing.png");
    larder_reclaim(game.context);
    expect_finds("hero", "front:res/a.png");
    expect_ok(larder_record(game.context, false, &game.error));
    asset_named("a.png");
    assert_string_equal(written_trace(), "hero\tres/a.png|missing.png\t");
}

TEST(a_name_cannot_forge_a_line_of_the_trace)
{
    expect_ok(larder_record(game.context, true, &game.error));
    expect_misses("a\nforged.png\tforged.png\nb");
    assert_null(strstr(text_of("|%s|", written_trace()), "|forged.png\tforged.png|"));
}
