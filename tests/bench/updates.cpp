/* What many updates leave a game with, and what one more costs its frames. */
#include "measures.h"
#include "peers.h"

#include <larder/crypto.h>
#include <larder/update.h>

#include <algorithm>
#include <filesystem>
#include <thread>

namespace
{

/* As the guide sets one up. `state` is a directory of the corpus. */
struct Game : Uncopied {
    larder_keyring *keyring = nullptr;
    larder_context *context = nullptr;
    larder_transport site = {};
    larder_update *update = nullptr;
    larder_error error = {};

    Game(const Corpus &corpus, const char *base, const char *state)
    {
        std::vector<char> key = load_file(corpus.directory + "/key.public");
        key.push_back('\0');
        const char *const trusted = key.data();
        larder_keyring_options keys = {};
        keys.struct_size = sizeof keys;
        keys.trusted = {&trusted, 1};
        check(larder_keyring_open(&keys, &keyring, &error));

        larder_options options = {};
        options.struct_size = sizeof options;
        options.root = options.writable_directory = corpus.directory.c_str();
        options.live = LARDER_LIVE_OFF;
        options.keyring = keyring;
        check(larder_open(&options, &context, &error));
        check(larder_directory_transport_open((corpus.directory + "/site").c_str(), nullptr, &site,
                                              &error));
        if (state == nullptr) {
            check(larder_mount(context, base, nullptr, nullptr, &error));
            return;
        }
        larder_update_options updating = {};
        updating.struct_size = sizeof updating;
        updating.base = base;
        updating.state = state;
        updating.transport = &site;
        check(larder_update_open(context, &updating, &update, &error));
    }
    ~Game()
    {
        larder_update_close(update);
        larder_directory_transport_close(&site);
        larder_close(context);
        larder_keyring_close(keyring);
    }
    void check(larder_status status) const
    {
        require(status == LARDER_OK, Larder::label, error.message);
    }
};

using Tree = std::map<std::string, std::vector<char>>;

} /* namespace */

static Tree load_tree(const Corpus &corpus)
{
    Tree tree;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(corpus.tree())) {
        if (entry.is_regular_file()) {
            tree[entry.path().lexically_relative(corpus.tree())] = load_file(entry.path());
        }
    }
    return tree;
}

static double time_loads(Game &game, const Tree &tree)
{
    double seconds = 0;
    for (const auto &[name, expected] : tree) {
        larder_bytes bytes;
        const Stopwatch watch;
        game.check(larder_load(game.context, name.c_str(), &bytes, &game.error));
        seconds += watch.seconds();
        require(std::equal(expected.begin(), expected.end(), bytes.data, bytes.data + bytes.size),
                name, "differs from the newest release's file");
        larder_free(game.context, bytes.data);
    }
    return seconds;
}

static void race_starts(const char *measure, const Corpus &corpus, const Tree &tree)
{
    const auto lap = [&](const char *base, const char *state) {
        const Stopwatch watch;
        Game game(corpus, base, state);
        const double seconds = watch.seconds();
        return seconds + time_loads(game, tree);
    };
    race(measure, 7,
         {{"updated", [&] { return lap("first.lpak", "state"); }},
          {"fresh", [&] { return lap("game.lpak", nullptr); }}},
         Turn::single);
}

/* The longest call of an update from the first release to the last. */
static double longest_call(const Corpus &corpus, const Tree &tree, bool of_switch)
{
    std::filesystem::remove_all(corpus.directory + "/frames");
    Game game(corpus, "first.lpak", "frames");
    double longest = 0;
    for (larder_update_phase phase = LARDER_UPDATE_IDLE; phase != LARDER_UPDATE_READY;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        const Stopwatch watch;
        if (phase == LARDER_UPDATE_IDLE) {
            larder_update_download(game.update);
        }
        phase = larder_update_poll(game.update, nullptr, &game.error);
        longest = std::max(longest, watch.seconds());
        require(phase != LARDER_UPDATE_FAILED && phase != LARDER_UPDATE_AVAILABLE &&
                    phase != LARDER_UPDATE_CURRENT,
                Larder::label, "did not update");
    }
    const Stopwatch watch;
    game.check(larder_update_switch(
        game.update, [](void *, const char *) {}, nullptr, &game.error));
    const double switching = watch.seconds();
    time_loads(game, tree);
    return of_switch ? switching : longest;
}

static void measure_updated_game(const Corpus &corpus)
{
    const Tree tree = load_tree(corpus);
    race_starts("update_start", corpus, {});
    race_starts("update_read", corpus, tree);
    race("update_call", 3,
         {{"switch", [&] { return longest_call(corpus, tree, true); }},
          {"any other", [&] { return longest_call(corpus, tree, false); }}},
         Turn::single);
}

static const Measurement measurements[] = {
    {"updated-game", measure_updated_game},
};
