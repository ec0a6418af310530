/* Measures what it costs to get from nothing to the first answer. */
#include "measures.h"
#include "peers.h"

#include <malloc.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

template <class Peer> static Contender mounts(const Corpus &corpus, const Questions &first)
{
    return {Peer::label, [&corpus, &first] {
                malloc_trim(0); /* a game's first mount gets no pages that another lap has used */
                const Stopwatch watch;
                Peer peer(corpus);
                const bool found = peer.find(first.names[0]) != 0;
                const double seconds = watch.seconds();
                require(found && peer.leads_to(first.names[0], first.paths[0]), Peer::label,
                        "gave a wrong answer");
                return seconds;
            }};
}

static void measure_mounts(const Corpus &corpus)
{
    const Questions first = load_questions(corpus, 1);
    std::vector<Contender> contenders = {mounts<Larder>(corpus, first),
                                         mounts<MappedLarder>(corpus, first)};
    if (std::filesystem::exists(corpus.zip())) {
        contenders.push_back(mounts<PhysicsFs>(corpus, first));
        contenders.push_back(mounts<LibZip>(corpus, first));
        contenders.push_back(mounts<LibZipArchive>(corpus, first));
    }
    race("mount", 7, contenders);
}

static void measure_patch_mount(const Corpus &corpus)
{
    const Questions first = load_questions(corpus, 1);
    const auto lap = [&] {
        Larder larder(corpus);
        const Stopwatch watch;
        larder.mount(corpus.patch());
        const bool found = larder.leads_to(first.names[0], first.paths[0]);
        const double seconds = watch.seconds();
        require(found, Larder::label, "gave a wrong answer");
        return seconds;
    };
    race("mount_patch", 9, {{"the patch", lap}, {"its base", mounts<Larder>(corpus, first).lap}});
}

static double anonymous_bytes()
{
    std::ifstream file("/proc/self/smaps_rollup");
    for (std::string word; file >> word;) {
        double kibibytes = 0;
        if (word == "Anonymous:" && file >> kibibytes) {
            return kibibytes * 1024;
        }
    }
    fail("/proc/self/smaps_rollup", "cannot be read");
}

/* In a child, so that no peer is handed memory that another has freed. */
template <class Peer> static void report_memory(const Corpus &corpus, const std::string &name)
{
    const pid_t child = fork();
    if (child == 0) {
        anonymous_bytes(); /* Its own first call takes memory. */
        malloc_trim(0);
        const double before = anonymous_bytes();
        Peer peer(corpus);
        require(peer.find(name) != 0, Peer::label, "gave a wrong answer");
        report("mount_memory", Peer::label, anonymous_bytes() - before);
        _exit(0);
    }
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, Peer::label,
            "could not be measured");
}

static void measure_memory(const Corpus &corpus)
{
    const std::string name = load_questions(corpus, 1).names[0];
    report_memory<Larder>(corpus, name);
    report_memory<MappedLarder>(corpus, name);
    if (std::filesystem::exists(corpus.zip())) {
        report_memory<PhysicsFs>(corpus, name);
        report_memory<LibZip>(corpus, name);
        report_memory<LibZipArchive>(corpus, name);
    }
}

static const Measurement measurements[] = {
    {"mounts", measure_mounts},
    {"patch-mount", measure_patch_mount},
    {"memory", measure_memory},
};
