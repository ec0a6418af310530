/* Every call that takes a name, while another thread replaces the layer and reclaims. */
#include "served.h"

#include "common/platform/thread.h"
#include "support/reclaiming.h"

#include <larder/inspect.h>
#include <larder/mods.h>
#include <larder/queue.h>
#ifdef LARDER_HAS_PLIST
#include <larder/plist.h>
#endif

#include <sched.h>

#define NAME "logo"
#define PATH "ui/logo.png"

static bool loads(void)
{
    larder_bytes bytes;
    const bool right = larder_load(game.context, NAME, &bytes, NULL) == LARDER_OK &&
                       strcmp(bytes.data, "pack:" PATH) == 0;
    larder_free(game.context, bytes.data);
    return right;
}

static bool measures(void)
{
    uint64_t size;
    return larder_exists(game.context, NAME, NULL) &&
           larder_size(game.context, NAME, &size, NULL) == LARDER_OK &&
           size == strlen("pack:" PATH);
}

static bool lists_one(listing_fn list, const char *name, const char *entry)
{
    larder_listing listing;
    const bool right = list(game.context, name, &listing, NULL) == LARDER_OK &&
                       listing.count == 1 && strcmp(listing.entries[0].name, entry) == 0;
    larder_free(game.context, listing.entries);
    return right;
}

static bool lists(void)
{
    larder_path path;
    return larder_is_directory(game.context, "ui", NULL) &&
           larder_real_directory(game.context, "ui", &path, NULL) == LARDER_OK &&
           lists_one(larder_list, "ui", "logo.png") && lists_one(larder_walk, "ui", "logo.png") &&
           lists_one(larder_near_paths, "lgo.png", PATH);
}

static bool joins_names(void)
{
    larder_path path;
    return !larder_is_absolute(game.context, NAME) &&
           larder_relative_name(game.context, NAME, "a/b.tmx", &path, NULL) == LARDER_OK &&
           strcmp(path.text, "a/" PATH) == 0;
}

static void count_winner(void *count, const larder_candidate *candidate)
{
    *(int *)count += candidate->verdict == LARDER_WINS && strcmp(candidate->path, PATH) == 0;
}

static bool explains(void)
{
    int winners = 0;
    larder_bytes text;
    const bool right =
        larder_explain(game.context, NAME, &text, NULL) == LARDER_OK &&
        strstr(text.data, PATH) != NULL &&
        larder_each_candidate(game.context, NAME, count_winner, &winners, NULL) == LARDER_OK;
    larder_free(game.context, text.data);
    return right && winners == 1;
}

static void check_loaded(void *right, larder_loaded *loaded)
{
    *(bool *)right = loaded->status == LARDER_OK && strcmp(loaded->path, PATH) == 0 &&
                     strcmp(loaded->bytes.data, "pack:" PATH) == 0;
}

static bool queues(void)
{
    bool right = false;
    larder_queue *queue;
    if (larder_queue_open(game.context, NULL, &queue, NULL) == LARDER_OK &&
        larder_queue_load(queue, NAME, 0, check_loaded, &right, NULL, NULL) == LARDER_OK) {
        (void)larder_queue_finish(queue, NULL);
    }
    larder_queue_close(queue);
    return right;
}

static bool saves(void)
{
    larder_path path;
    return larder_make_directory(game.context, "slot", NULL) == LARDER_OK &&
           larder_write_text(game.context, "slot/a", "1", NULL) == LARDER_OK &&
           larder_write_trace(game.context, "slot/trace", NULL) == LARDER_OK &&
           larder_rename(game.context, "slot/a", "slot/b", NULL) == LARDER_OK &&
           larder_writable_path(game.context, "slot/b", &path, NULL) == LARDER_OK &&
           larder_exists(game.context, path.text, NULL) &&
           larder_remove(game.context, "slot/b", NULL) == LARDER_OK &&
           larder_remove_tree(game.context, "slot", NULL) == LARDER_OK;
}

static bool mounts_and_sets_rules(void)
{
    larder_layer layer;
    return larder_mount(game.context, "../mod", NULL, &layer, NULL) == LARDER_OK &&
           larder_unmount(game.context, layer, NULL, NULL, NULL) == LARDER_OK &&
           larder_mount_mods(game.context, "../mods", NULL, NULL) == LARDER_OK &&
           larder_mount_mods(game.context, "../mods",
                             &(larder_mods_options){.order = &(larder_strings){0}},
                             NULL) == LARDER_OK &&
           larder_add_search_path(game.context, "res", LARDER_BACK, NULL) == LARDER_OK &&
           larder_add_resolution(game.context, "hd", LARDER_BACK, NULL) == LARDER_OK &&
           larder_set_writable_directory(game.context, "../saves", NULL) == LARDER_OK;
}

#ifdef LARDER_HAS_PLIST
/* The file is no plist, so the message quotes the path that the lookup lent. */
static bool reads_plists(void)
{
    plist_t plist;
    larder_error first;
    larder_error second;
    return larder_plist_load(game.context, NAME, LARDER_PLIST_ANY, &plist, &first) ==
               LARDER_BAD_SYNTAX &&
           larder_plist_load_aliases(game.context, NAME, &second) == LARDER_BAD_SYNTAX &&
           strcmp(first.file, PATH) == 0 && strcmp(second.file, PATH) == 0;
}
#endif

static bool (*const calls[])(void) = {loads,       measures, lists, joins_names,
                                      explains,    queues,   saves, mounts_and_sets_rules,
#ifdef LARDER_HAS_PLIST
                                      reads_plists
#endif
};

static void start_playing(void)
{
    put_files("mod", LIST("a.png"));
    put_files("mods/hats", LIST("hat.png"));
    mount_replaceable(
        &(pack_recipe){.place = "pack", .paths = LIST(PATH), .aliases = LIST(NAME, PATH)});
}

TEST(a_reclaim_just_after_its_lookup_harms_no_call)
{
    start_playing();
    reclaim_after_each_lookup();
    for (size_t i = 0; i < LARDER_COUNT(calls); i++) {
        if (!calls[i]()) {
            fail_msg("call %zu went wrong", i);
        }
    }
}

static atomic_size_t wrong_calls;
static atomic_bool is_done;

static void call_everything(void *user)
{
    (void)user;
    for (int round = 0; round < 400; round++) {
        for (size_t i = 0; i < LARDER_COUNT(calls); i++) {
            const bool is_slow = calls[i] == saves; /* it flushes the disk */
            wrong_calls += (!is_slow || round % 100 == 0) && !calls[i]();
        }
    }
    is_done = true;
}

TEST(nor_does_a_thread_that_reclaims_all_the_time)
{
    start_playing();
    larder_os_thread caller = {.run = call_everything};
    assert_true(larder_os_thread_start(&caller));
    while (!is_done) {
        replace_and_reclaim();
        (void)sched_yield();
    }
    larder_os_thread_join(&caller);
    assert_int_equal(wrong_calls, 0);
}
