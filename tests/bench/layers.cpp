/* Measures lookups among mods, aliases and other spellings, and what a stack of mods costs. */
#include "measures.h"
#include "timed_lookups.h"

#include <absl/container/flat_hash_map.h>
#include <malloc.h>
#include <sys/resource.h>

/* The quickest cache of paths that a C++ engine could keep, with every answer already in it. */
struct FlatMap : WarmMapOf<absl::flat_hash_map<std::string, std::string>> {
    static constexpr const char *label = "flat_hash_map";
    using WarmMapOf::WarmMapOf;
};

static void race_flat(const char *measure, Larder &larder, const Questions &questions)
{
    FlatMap flat(questions);
    race(measure, 25, {hits(larder, questions), hits(flat, questions)});
}

static Questions spelled(Questions questions, const std::string &prefix)
{
    for (std::string &name : questions.names) {
        name.insert(0, prefix);
    }
    return questions;
}

static void measure_spellings(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    Larder larder(corpus);
    race_flat("hit_flat", larder, questions);
    race_flat("hit_dotted", larder, spelled(questions, "./"));
    race_flat("hit_full_path", larder, spelled(questions, larder_root(larder.context)));
    Larder behind(corpus, LARDER_LIVE_FIRST);
    race_flat("hit_behind_live_again", behind, questions);
}

static void measure_aliases(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    Larder larder(corpus);
    race_flat("hit_alias", larder, questions);

    std::vector<larder_alias> aliases;
    aliases.reserve(questions.names.size());
    for (size_t i = 0; i < questions.names.size(); i++) {
        aliases.push_back({questions.names[i].c_str(), questions.paths[i].c_str()});
    }
    require(larder_set_aliases(larder.context, aliases.data(), aliases.size(), nullptr) ==
                LARDER_OK,
            Larder::label, "refused the aliases");
    race_flat("hit_own_alias", larder, questions);
}

/* `made` is "ruled" or "plain". */
static void mount_mods(Larder &larder, const Corpus &corpus, const std::string &made, int count)
{
    const std::string folder = corpus.directory + "/" + made + "/";
    for (int number = 0; number < count; number++) {
        larder.mount(folder + std::to_string(number) + ".lpak");
    }
}

static void measure_stacks(const Corpus &corpus)
{
    const Questions questions = load_questions(corpus);
    for (const std::string made : {"ruled", "plain"}) {
        for (const int count : {1, 10, 100}) {
            Larder larder(corpus);
            mount_mods(larder, corpus, made, count);
            race_flat(("hit_" + made + "_" + std::to_string(count)).c_str(), larder, questions);
        }
    }
    Larder stacked(corpus, LARDER_LIVE_OFF);
    mount_mods(stacked, corpus, "plain", 100);
    race_flat("hit_in_mod", stacked, load_questions(Corpus{corpus.directory + "/in-mods"}));

    FlatMap flat(questions);
    const Names absent = absent_names(questions);
    race("miss_stacked", 25, {misses(stacked, absent), misses(flat, absent)});

    const Answers answers = checked_answers(stacked, questions);
    const auto first_time = [&](int count) {
        Larder fresh(corpus);
        mount_mods(fresh, corpus, "plain", count);
        return time_lookups(fresh, questions.names, answers);
    };
    race("hit_first", 25,
         {{"one pack", [&] { return first_time(0); }},
          {"100 mods", [&] { return first_time(100); }}},
         Turn::single);
}

static size_t allocated_bytes()
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Nothing is reclaimed, as in a game written for release 1. */
static void measure_many_mounts(const Corpus &corpus)
{
    rlimit descriptors = {};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    const auto contender = [&](int count, const char *label) -> Contender {
        return {label, [&corpus, count] {
                    Larder larder(corpus);
                    const Stopwatch watch;
                    mount_mods(larder, corpus, "plain", count);
                    return watch.seconds();
                }};
    };
    race("mount_mods", 9, {contender(100, "100 mods"), contender(1000, "1,000 mods")},
         Turn::single);
    for (const auto &[count, label] : {std::pair{100, "100 mods"}, {1000, "1,000 mods"}}) {
        Larder larder(corpus);
        const size_t before = allocated_bytes();
        mount_mods(larder, corpus, "plain", count);
        report("mount_mods_memory", label, static_cast<double>(allocated_bytes() - before));
    }
}

static const Measurement measurements[] = {
    {"spellings", measure_spellings},
    {"aliases", measure_aliases},
    {"stacks", measure_stacks},
    {"many-mounts", measure_many_mounts},
};
