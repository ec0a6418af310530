/* Measures the loading queue, and a first screen from a server that topic_loading.py has started.
 */
#include "measures.h"
#include "peers.h"

#include <larder/http.h>
#include <larder/queue.h>
#include <larder/remote.h>

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

namespace
{

using Names = std::vector<std::string>;
using Contents = std::vector<std::vector<char>>;

/* What a game has loaded, in the order of its names. */
struct Level : Uncopied {
    larder_context *context;
    std::vector<larder_bytes> files;

    Level(larder_context *owner, size_t count) : context(owner), files(count)
    {
    }
    ~Level()
    {
        for (const larder_bytes &file : files) {
            larder_free(context, file.data);
        }
    }
};

struct Server : Uncopied {
    larder_transport transport = {};

    explicit Server(const Corpus &site)
    {
        const std::vector<char> url = load_file(site.directory + "/url.txt");
        require(larder_http_open(std::string(url.begin(), url.end()).c_str(), nullptr, &transport,
                                 nullptr) == LARDER_OK,
                site.directory, "has no server");
    }
    ~Server()
    {
        larder_http_close(&transport);
    }
};

} /* namespace */

static void succeed(larder_status status, const larder_error &error)
{
    if (status != LARDER_OK) {
        fail("Larder", error.message);
    }
}

static Contents load_contents(const Corpus &corpus, const Names &names)
{
    Contents contents;
    for (const std::string &name : names) {
        contents.push_back(load_file(corpus.tree() + '/' + name));
    }
    return contents;
}

static void compare(const Level &level, const Contents &right)
{
    for (size_t i = 0; i < right.size(); i++) {
        const larder_bytes &file = level.files[i];
        require(
            file.size == right[i].size() &&
                (file.data == nullptr || std::equal(right[i].begin(), right[i].end(), file.data)),
            "a file", "was loaded wrongly");
    }
}

static void keep(void *file, larder_loaded *loaded)
{
    *static_cast<larder_bytes *>(file) = loaded->bytes;
    loaded->bytes.data = nullptr;
}

static void drop(void *file, larder_loaded *loaded)
{
    static_cast<larder_bytes *>(file)->size = loaded->bytes.size;
}

static void load_in_a_loop(Level &level, const Names &names, larder_loaded_fn on_loaded)
{
    larder_error error;
    for (size_t i = 0; i < names.size(); i++) {
        larder_loaded loaded = {};
        succeed(larder_load(level.context, names[i].c_str(), &loaded.bytes, &error), error);
        on_loaded(&level.files[i], &loaded);
        larder_free(level.context, loaded.bytes.data);
    }
}

static void load_in_a_queue(Level &level, const Names &names, larder_loaded_fn on_loaded)
{
    larder_error error;
    larder_queue *queue = nullptr;
    succeed(larder_queue_open(level.context, nullptr, &queue, &error), error);
    for (size_t i = 0; i < names.size(); i++) {
        succeed(larder_queue_load(queue, names[i].c_str(), 0, on_loaded, &level.files[i], nullptr,
                                  &error),
                error);
    }
    succeed(larder_queue_finish(queue, &error), error);
    larder_queue_close(queue);
}

/* ---- Local ----------------------------------------------------------------------------------- */

static void measure_queue(const Corpus &corpus)
{
    const Names names = load_questions(corpus).names;
    const Contents right = load_contents(corpus, names);
    const auto lap = [&](decltype(load_in_a_loop) load, larder_loaded_fn on_loaded) {
        malloc_trim(0); /* or one lap would find the pages of another */
        const Larder larder(corpus);
        Level level(larder.context, names.size());
        const Stopwatch watch;
        load(level, names, on_loaded);
        const double seconds = watch.seconds();
        compare(level, right);
        return seconds;
    };
    for (const larder_loaded_fn on_loaded : {keep, drop}) {
        race(on_loaded == keep ? "load_and_keep" : "load_and_drop", 9,
             {{"one loop", [&] { return lap(load_in_a_loop, on_loaded); }},
              {"queue", [&] { return lap(load_in_a_queue, on_loaded); }}},
             Turn::single);
    }
}

/* ---- From a server --------------------------------------------------------------------------- */

/* Fetches whole files over this many connections. */
static Contents download(const Corpus &site, const Names &names, size_t connections)
{
    const Server server(site);
    const larder_transport &transport = server.transport;
    Contents contents(names.size());
    std::vector<larder_transfer *> transfers;
    std::vector<size_t> numbers;
    std::vector<char> buffer(1 << 16);
    larder_error error;
    for (size_t next = 0; next < names.size() || !transfers.empty();) {
        for (; next < names.size() && transfers.size() < connections; next++) {
            larder_request request = {};
            request.struct_size = sizeof request;
            request.name = names[next].c_str();
            succeed(transport.start(transport.user, &request, &transfers.emplace_back(), &error),
                    error);
            numbers.push_back(next);
        }
        transport.wait(transport.user, transfers.data(), transfers.size(), 100);
        for (size_t i = transfers.size(); i-- > 0;) {
            larder_arrival arrival = {};
            arrival.struct_size = sizeof arrival;
            succeed(transport.receive(transport.user, transfers[i], buffer.data(), buffer.size(),
                                      &arrival, &error),
                    error);
            std::vector<char> &file = contents[numbers[i]];
            file.insert(file.end(), buffer.data(), buffer.data() + arrival.size);
            if (arrival.done) {
                transport.end(transport.user, transfers[i]);
                transfers.erase(transfers.begin() + static_cast<ptrdiff_t>(i));
                numbers.erase(numbers.begin() + static_cast<ptrdiff_t>(i));
            }
        }
    }
    return contents;
}

static double time_download(const Corpus &site, const Names &names, size_t connections,
                            const Contents &right)
{
    const Stopwatch watch;
    const Contents contents = download(site, names, connections);
    const double seconds = watch.seconds();
    require(contents == right, names[0], "was downloaded wrongly");
    return seconds;
}

static double time_first_screen(const Corpus &site, const char *pack, bool is_first_start,
                                const Names &names, const Contents &right)
{
    const std::string cache = site.directory + "/cache";
    if (is_first_start) {
        std::filesystem::remove_all(cache);
    }
    const Stopwatch watch;
    const Server server(site);
    larder_options options = {};
    options.struct_size = sizeof options;
    options.cache_directory = cache.c_str();
    larder_context *context = nullptr;
    larder_remote *remote = nullptr;
    larder_error error;
    succeed(larder_open(&options, &context, &error), error);
    succeed(larder_remote_open(context, &server.transport, pack, nullptr, &remote, &error), error);
    succeed(larder_remote_mount(remote, nullptr, nullptr, &error), error);
    double seconds = 0;
    {
        Level level(context, names.size());
        load_in_a_queue(level, names, keep);
        seconds = watch.seconds();
        compare(level, right);
    }
    larder_remote_close(remote);
    larder_close(context);
    return seconds;
}

static void measure_first_screen(const Corpus &site)
{
    const Names names = load_questions(site).names;
    const Contents right = load_contents(site, names);
    Names loose;
    for (const std::string &name : names) {
        loose.push_back("tree/" + name);
    }
    const auto remote = [&](const char *pack, bool is_first_start) {
        return [&, pack, is_first_start] {
            return time_first_screen(site, pack, is_first_start, names, right);
        };
    };
    race("first_screen", 2,
         {{"Larder", remote("game.lpak", true)},
          {"Larder, second start", remote("game.lpak", false)},
          {"Larder, unordered pack", remote("unordered.lpak", true)},
          {"loose files", [&] { return time_download(site, loose, 6, right); }}},
         Turn::single);
    report("first_screen", "whole pack",
           time_download(site, {"game.lpak"}, 1, {load_file(site.pack())}));
}

/* In processor time, from a directory, so that only the scheduling grows with the count. */
static void measure_priorities(const Corpus &site)
{
    const Names names = load_questions(site).names;
    const Contents right = load_contents(site, names);
    const auto lap = [&] {
        larder_error error;
        larder_context *context = nullptr;
        larder_transport transport;
        larder_remote *remote = nullptr;
        larder_queue *queue = nullptr;
        larder_remote_options remote_options = {};
        remote_options.no_cache = remote_options.no_thread = true;
        larder_queue_options queue_options = {};
        queue_options.no_threads = true;
        succeed(larder_open(nullptr, &context, &error), error);
        succeed(
            larder_directory_transport_open(site.directory.c_str(), nullptr, &transport, &error),
            error);
        succeed(
            larder_remote_open(context, &transport, "game.lpak", &remote_options, &remote, &error),
            error);
        succeed(larder_remote_mount(remote, nullptr, nullptr, &error), error);
        succeed(larder_queue_open(context, &queue_options, &queue, &error), error);
        double seconds = 0;
        {
            Level level(context, names.size());
            const std::clock_t start = std::clock();
            for (size_t i = 0; i < names.size(); i++) {
                succeed(larder_queue_load(queue, names[i].c_str(), static_cast<int>(i), keep,
                                          &level.files[i], nullptr, &error),
                        error);
            }
            succeed(larder_queue_finish(queue, &error), error);
            seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            compare(level, right);
        }
        larder_queue_close(queue);
        larder_remote_close(remote);
        larder_directory_transport_close(&transport);
        larder_close(context);
        return seconds;
    };
    race("priorities", 7, {{"Larder", lap}}, Turn::single);
}

static const Measurement measurements[] = {{"queue", measure_queue},
                                           {"priorities", measure_priorities},
                                           {"first-screen", measure_first_screen}};
