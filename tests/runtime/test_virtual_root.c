/* A root that callbacks serve, as Android's assets are. */
#include "support/suite.h"

#include "support/memory_reader.h"

typedef struct fake_file {
    const char *path;
    memory_reader source;
    size_t opens;
} fake_file;

typedef struct fake_root {
    fake_file files[8];
    size_t count;
    larder_status failure;
} fake_root;

/* What follows "DIRECTORY/" in the path, or NULL. */
static const char *within(const char *directory, const char *path)
{
    const size_t length = strlen(directory);
    if (length == 0) {
        return path;
    }
    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static larder_status test_path(void *user, const char *path, larder_kind *kind, uint64_t *size)
{
    const fake_root *root = user;
    for (size_t i = 0; i < root->count && root->failure == LARDER_OK; i++) {
        const bool is_file = strcmp(root->files[i].path, path) == 0;
        if (is_file || within(path, root->files[i].path)) {
            *kind = is_file ? LARDER_FILE : LARDER_DIRECTORY;
            *size = root->files[i].source.bytes.size;
            return LARDER_OK;
        }
    }
    return root->failure != LARDER_OK ? root->failure : LARDER_NOT_FOUND;
}

static larder_status open_path(void *user, const char *path, larder_reader *reader)
{
    fake_root *root = user;
    for (size_t i = 0; i < root->count && root->failure == LARDER_OK; i++) {
        if (strcmp(root->files[i].path, path) == 0) {
            root->files[i].opens++;
            *reader = reader_of(&root->files[i].source);
            return LARDER_OK;
        }
    }
    return root->failure != LARDER_OK ? root->failure : LARDER_NOT_FOUND;
}

static larder_status list_path(void *user, const char *path, larder_entry_fn add, void *sink)
{
    const fake_root *root = user;
    larder_status status = root->failure;
    bool found = false;
    for (size_t i = 0; i < root->count && status == LARDER_OK; i++) {
        const char *rest = within(path, root->files[i].path);
        if (rest) {
            const size_t length = strcspn(rest, "/");
            status = add(sink, text_of("%.*s", (int)length, rest),
                         rest[length] ? LARDER_DIRECTORY : LARDER_FILE);
            found = true;
        }
    }
    return status == LARDER_OK && !found ? LARDER_NOT_FOUND : status;
}

static void add_file(fake_root *root, const char *path, larder_bytes bytes)
{
    root->files[root->count].path = path;
    root->files[root->count++].source.bytes = bytes;
}

static fake_root *open_virtual(larder_strings paths)
{
    fake_root *root = scratch_memory(sizeof *root);
    for (size_t i = 0; i < paths.count; i++) {
        const char *text = text_of("apk:%s", paths.items[i]);
        add_file(root, paths.items[i], (larder_bytes){(char *)text, strlen(text)});
    }
    const larder_virtual_root callbacks = {test_path, open_path, list_path, root};
    game.options.root = "assets/";
    game.options.virtual_root = &callbacks;
    reopen_game();
    game.options.virtual_root = NULL;
    return root;
}

TEST(names_resolve_by_the_same_rules)
{
    open_virtual(LIST("res/hd/a.png", "res/a.png", "UI/b.png"));
    set_search_paths(LIST("res"));
    set_resolutions(LIST("hd"));
    expect_finds("./a.png", "apk:res/hd/a.png");
    expect_misses("res");
    expect_misses("../../a.png");
    expect_misses("ui/b.png");
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_finds("ui/B.png", "apk:UI/b.png");
}

TEST(the_roots_name_makes_a_name_absolute)
{
    open_virtual(LIST("hd/a.png", "a.png", "res/b.png"));
    set_resolutions(LIST("hd"));
    assert_string_equal(larder_root(game.context), "assets/");
    assert_true(larder_is_absolute(game.context, "assets/a.png"));
    assert_false(larder_is_absolute(game.context, "assets2/a.png"));
    expect_finds("assets/a.png", "apk:a.png");

    const larder_asset asset = asset_named("a.png");
    larder_path path;
    larder_full_path(game.context, &asset, &path);
    assert_string_equal(path.text, "assets/hd/a.png");
    set_search_paths(LIST("assets/res/"));
    expect_finds("b.png", "apk:res/b.png");
}

TEST(the_disk_is_still_there)
{
    open_virtual(LIST("a.png", "b.png"));
    put_files("update", LIST("a.png"));
    set_search_paths(LIST(scratch_path("update")));
    expect_text("a.png", "update:a.png");
    mount_directory("mod", LIST("b.png"));
    expect_finds("b.png", "mod:b.png");
}

TEST(directories_list)
{
    open_virtual(LIST("ui/b.png", "ui/hd/b.png", "a.png"));
    assert_true(larder_is_directory(game.context, "ui/hd", NULL));
    expect_list("ui", "b.png|hd/");
    expect_list("assets/ui/", "b.png|hd/");
    expect_walk("", "a.png|ui/|ui/b.png|ui/hd/|ui/hd/b.png");
}

TEST(a_pack_or_a_directory_mounts_from_it)
{
    fake_root *root = open_virtual(LIST("hd/a.ogg", "dlc/c.png"));
    add_file(root, "game.lpak", file_bytes(fixture_path("ranked.lpak")));
    set_live(LARDER_LIVE_OFF);
    mount_path("game.lpak");
    mount_path("dlc");
    expect_finds("b.ogg", "ranked:hd/b.ogg");
    expect_text("a.ogg", "apk:hd/a.ogg");
    expect_text("c.png", "apk:dlc/c.png");
}

TEST(a_real_path_is_a_copy_and_there_is_no_descriptor)
{
    open_virtual(LIST("a.ogg"));
    const larder_asset asset = asset_named("a.ogg");
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    assert_string_equal(file_bytes(path.text).data, "apk:a.ogg");
    larder_range range;
    expect_status(larder_open_range(game.context, &asset, &range, &game.error), LARDER_NOT_RAW);
}

TEST(it_cannot_hold_saves_or_the_cache)
{
    open_virtual(LIST("a.png"));
    expect_status(larder_set_writable_directory(game.context, "saves", &game.error),
                  LARDER_INVALID_ARGUMENT);

    const larder_virtual_root callbacks = {test_path, open_path, list_path, NULL};
    const larder_options options = {
        .root = "assets/", .virtual_root = &callbacks, .cache_directory = "cache"};
    larder_context *context = NULL;
    expect_status(larder_open(&options, &context, &game.error), LARDER_INVALID_ARGUMENT);
    expect_message("assets/cache/: a virtual root cannot be written to");
}

TEST(a_path_that_climbs_out_of_it_is_refused_as_that)
{
    open_virtual(LIST("a.png"));
    expect_status(larder_mount(game.context, "../game.lpak", NULL, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
    expect_message("../game.lpak: it leaves the virtual root");
    expect_status(larder_set_root(game.context, "assets/../res", &game.error),
                  LARDER_INVALID_ARGUMENT);
    expect_status(larder_set_writable_directory(game.context, "../saves", &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(every_reader_is_closed)
{
    fake_root *root = open_virtual(LIST("a.png"));
    fake_file *file = &root->files[0];
    expect_finds("a.png", "apk:a.png");
    larder_stream_close(stream_named("a.png"));
    fault_arm(&file->source.fault, 1, true);
    larder_bytes bytes;
    expect_status(larder_load(game.context, "a.png", &bytes, &game.error), LARDER_IO_ERROR);
    expect_message("a.png");
    assert_int_equal(file->source.closes, file->opens);
}

TEST(a_failure_of_the_callbacks_is_reported)
{
    fake_root *root = open_virtual(LIST("a.png", "b.png"));
    expect_finds("a.png", "apk:a.png");
    root->failure = LARDER_IO_ERROR;
    larder_bytes bytes;
    larder_listing listing;
    expect_status(larder_load(game.context, "a.png", &bytes, &game.error), LARDER_IO_ERROR);
    expect_status(larder_load(game.context, "b.png", &bytes, &game.error), LARDER_IO_ERROR);
    expect_status(larder_list(game.context, "", &listing, &game.error), LARDER_IO_ERROR);
}
