/* Measures what hot reload costs a running game, and how soon it tells of an edit. */
#include "measures.h"
#include "race.h"

#include <larder/watch.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <memory>
#include <thread>

namespace
{

constexpr double frame_seconds = 1.0 / 60;

class WatchingGame
{
public:
    explicit WatchingGame(const Corpus &corpus)
    {
        const std::string root = corpus.tree();
        larder_options options = {};
        options.root = root.c_str();
        larder_context *opened = nullptr;
        check(larder_open(&options, &opened, &error));
        context.reset(opened);
        const char *const resolutions[] = {"hd", "sd"};
        check(larder_add_search_path(opened, "res", LARDER_FRONT, &error));
        check(larder_set_resolutions(opened, resolutions, 2, &error));
        check(larder_watch(opened, true, &error));
    }

    void look_up(const std::string &name)
    {
        larder_asset asset;
        check(larder_resolve(context.get(), name.c_str(), &asset, &error));
    }

    void add_search_path(const char *path)
    {
        check(larder_add_search_path(context.get(), path, LARDER_FRONT, &error));
    }

    /* Gives the time of the poll, and sleeps for the rest. */
    double frame()
    {
        const Stopwatch watch;
        const auto tell = [](void *last, const char *path) noexcept {
            *static_cast<uint64_t *>(last) = larder_key_of(path);
        };
        check(larder_poll_changes(context.get(), tell, &told, &error));
        const double seconds = watch.seconds();
        longest_poll = std::max(longest_poll, seconds);
        std::this_thread::sleep_for(std::chrono::duration<double>(frame_seconds - seconds));
        return seconds;
    }

    uint64_t told = 0;
    double longest_poll = 0;

private:
    void check(larder_status status) const
    {
        require(status == LARDER_OK, "Larder", status == LARDER_OK ? "" : error.message);
    }

    std::unique_ptr<larder_context, void (*)(larder_context *)> context{nullptr, larder_close};
    larder_error error = {};
};

void measure_watch(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    WatchingGame game(corpus);
    for (const std::string &name : questions.names) {
        game.look_up(name);
    }
    for (int frame = 0; frame < 300; frame++) {
        game.frame();
    }

    constexpr int frames = 180;
    const std::clock_t started = std::clock();
    double polling = 0;
    for (int frame = 0; frame < frames; frame++) {
        polling += game.frame();
    }
    require(game.told == 0, "Larder", "told of a file that did not change");
    report("watch_poll", "Larder", polling / frames);
    report("watch_poll", "a 60 Hz frame", frame_seconds);
    report("watch_processor", "Larder",
           static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC / frames);
    report("watch_processor", "a 60 Hz frame", frame_seconds);

    double slowest = 0;
    for (size_t edit = 0; edit < 8; edit++) {
        const std::string &path = questions.paths[edit];
        std::ofstream(corpus.tree() + "/" + path, std::ios::app) << '+';
        const Stopwatch watch;
        while (game.told != larder_key_of(path.c_str())) {
            require(watch.seconds() < 10, "Larder", "did not tell of an edit");
            game.frame();
        }
        slowest = std::max(slowest, watch.seconds());
        for (size_t pause = 0; pause < 6 * edit; pause++) {
            game.frame();
        }
    }
    report("watch_delay", "Larder", slowest);
    report("watch_delay", "a second", 1);

    /* Every name must then be sought again. */
    game.add_search_path("mods");
    for (int frame = 0; frame < 300; frame++) {
        game.frame();
    }
    report("watch_longest_poll", "Larder", game.longest_poll);
    report("watch_longest_poll", "4 ms", 0.004);
}

const Measurement watching("watch", measure_watch);

} // namespace
