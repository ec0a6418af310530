/* Measures finding a file by name. */
#include "measures.h"
#include "timed_lookups.h"

#include <array>
#include <future>

static void measure_lookups(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    const Names absent = absent_names(questions);
    Larder larder(corpus);
    Larder pack_only(corpus, LARDER_LIVE_OFF);
    WarmMap map(questions);
    PhysicsFs physfs(corpus);
    LibZip zip(corpus);
    LibZipArchive android(corpus);
    LooseFiles loose(corpus);
    race("hit", 25,
         {hits(larder, questions), hits(map, questions), hits(physfs, questions),
          hits(zip, questions), hits(android, questions), hits(loose, questions)});
    race("miss", 25,
         {misses(pack_only, absent), misses(map, absent), misses(physfs, absent),
          misses(zip, absent), misses(android, absent), misses(loose, absent)});
}

static void measure_live_lookups(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    const Names absent = absent_names(questions);
    Larder larder(corpus);
    race("miss_live", 5, {misses(larder, absent)});

    const Answers answers = checked_answers(larder, questions);
    const auto first_time = [&] {
        Larder fresh(corpus, LARDER_LIVE_FIRST);
        return time_lookups(fresh, questions.names, answers);
    };
    race("hit_behind_live_first", 5, {{Larder::label, first_time}});
}

static void measure_reordered_rules(const Corpus &corpus)
{
    /* corpora.py packs with the opposite orders, and works out the winners for these. */
    const std::array search_paths = {"base", "expansion", "update"};
    const std::array resolutions = {"sd", "hd", "uhd"};
    const Questions questions = load_questions(corpus);
    Larder larder(corpus);
    require(larder_set_search_paths(larder.context, search_paths.data(), search_paths.size(),
                                    nullptr) == LARDER_OK &&
                larder_set_resolutions(larder.context, resolutions.data(), resolutions.size(),
                                       nullptr) == LARDER_OK,
            Larder::label, "refused the rules");
    WarmMap map(questions);
    race("hit_rules", 25, {hits(larder, questions), hits(map, questions)});
}

static double time_batches(Larder &larder, const Names &names, const Answers &answers)
{
    constexpr size_t batch_size = 256;
    std::array<larder_name, batch_size> batch;
    std::array<larder_asset, batch_size> assets;
    size_t wrong = 0;
    const Stopwatch watch;
    for (size_t first = 0; first < names.size(); first += batch_size) {
        const size_t count = std::min(batch_size, names.size() - first);
        for (size_t i = 0; i < count; i++) {
            batch[i] = {names[first + i].data(), names[first + i].size()};
        }
        wrong += larder_resolve_many(larder.context, batch.data(), count, assets.data(), nullptr) !=
                 LARDER_OK;
        for (size_t i = 0; i < count; i++) {
            wrong += assets[i].key != answers[first + i];
        }
    }
    const double seconds = watch.seconds();
    require(wrong == 0, Larder::label, "gave a wrong answer in a batch");
    return seconds / static_cast<double>(names.size());
}

static void measure_large_index(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    Larder larder(corpus);
    WarmMap map(questions);
    const Answers answers = checked_answers(larder, questions);
    race("hit_1m", 7,
         {hits(larder, questions),
          {"Larder, batched", [&] { return time_batches(larder, questions.names, answers); }},
          hits(map, questions)});
}

static void measure_patched_lookups(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    Larder plain(corpus);
    Larder patched(corpus);
    patched.mount(corpus.patch());
    race("hit_patched", 25, {hits(plain, questions, "plain"), hits(patched, questions, "patched")});
}

static void measure_threaded_lookups(const Corpus &corpus)
{
    constexpr int passes = 50; /* enough to hide the start of a thread */
    const Questions questions = load_questions(corpus);
    Larder larder(corpus);
    const Answers answers = checked_answers(larder, questions);
    const auto work = [&] {
        for (int pass = 0; pass < passes; pass++) {
            time_lookups(larder, questions.names, answers);
        }
    };
    const auto with_threads = [&](size_t count) {
        const Stopwatch watch;
        std::vector<std::future<void>> threads(count);
        for (auto &thread : threads) {
            thread = std::async(std::launch::async, work);
        }
        for (auto &thread : threads) {
            thread.get();
        }
        return watch.seconds() / static_cast<double>(count * passes * answers.size());
    };
    race("hit_threads", 15,
         {{"one thread", [&] { return with_threads(1); }},
          {"two threads", [&] { return with_threads(2); }}});
}

static const Measurement measurements[] = {
    {"lookups", measure_lookups},
    {"live-lookups", measure_live_lookups},
    {"reordered-rules", measure_reordered_rules},
    {"large-index", measure_large_index},
    {"patched-lookups", measure_patched_lookups},
    {"threaded-lookups", measure_threaded_lookups},
};
