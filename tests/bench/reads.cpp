/* Measures reading. A lap mounts afresh, so it pays for its own page faults and decoders, as a game
 * that reads each file once does. The clock stops while the bytes are compared. */
#include "measures.h"
#include "peers.h"

#include <sys/mman.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <random>

namespace
{

struct File {
    std::string name;
    size_t size;
    uint64_t hash;
};

using Files = std::vector<File>;

} /* namespace */

static Files load_files(const Corpus &corpus, size_t most = SIZE_MAX)
{
    Files files;
    for (const std::string &name : load_questions(corpus, most).names) {
        const std::vector<char> bytes = load_file(corpus.tree() + '/' + name);
        files.push_back({name, bytes.size(), XXH3_64bits(bytes.data(), bytes.size())});
    }
    return files;
}

template <class Peer> static double time_reads(Peer &peer, const Files &files)
{
    size_t largest = 0;
    for (const File &file : files) {
        largest = std::max(largest, file.size);
    }
    std::vector<char> buffer(largest + 1);
    double seconds = 0;
    for (const File &file : files) {
        const Stopwatch watch;
        const size_t size = peer.read(file.name, buffer);
        seconds += watch.seconds();
        require(size == file.size && XXH3_64bits(buffer.data(), size) == file.hash, file.name,
                "was read wrongly");
    }
    return seconds;
}

template <class Peer> static Contender reads(const Corpus &corpus, const Files &files)
{
    return {Peer::label, [&corpus, &files] {
                Peer peer(corpus);
                return time_reads(peer, files);
            }};
}

static void race_reads(const char *measure, const Corpus &corpus, const Files &files)
{
    race(measure, 9,
         {reads<Larder>(corpus, files), reads<MappedLarder>(corpus, files),
          reads<PhysicsFs>(corpus, files), reads<LibZip>(corpus, files),
          reads<LibZipArchive>(corpus, files), reads<LooseFiles>(corpus, files)},
         Turn::single);
}

static void measure_reads(const Corpus &corpus)
{
    const Files all = load_files(corpus);
    Files small;
    std::copy_if(all.begin(), all.end(), std::back_inserter(small),
                 [](const File &file) { return file.size < 16 * 1024; });
    race_reads("read_small", corpus, small);
    race_reads("read_all", corpus, all);
}

static void measure_own_reads(const Corpus &corpus)
{
    const Files all = load_files(corpus);
    race("read_own", 9, {reads<Larder>(corpus, all)}, Turn::single);
}

static void measure_threaded_reads(const Corpus &corpus)
{
    const Files all = load_files(corpus);
    std::array<Files, 2> halves;
    std::array<size_t, 2> sizes = {};
    for (const File &file : all) {
        const size_t lighter = sizes[0] <= sizes[1] ? 0 : 1;
        halves[lighter].push_back(file);
        sizes[lighter] += file.size;
    }
    /* Only a wall clock shows whether the threads overlap, so here the comparing is timed too. */
    const auto lap = [&](std::launch second_half) {
        Larder larder(corpus);
        const Stopwatch watch;
        auto other = std::async(second_half, [&] { time_reads(larder, halves[1]); });
        time_reads(larder, halves[0]);
        other.get();
        return watch.seconds();
    };
    race("read_threads", 7,
         {{"one thread", [&] { return lap(std::launch::deferred); }},
          {"two threads", [&] { return lap(std::launch::async); }}});
}

/* Drops a file's pages from the cache, which needs no privilege. Gives whether its first is gone.
 */
static bool evict(const std::string &path)
{
    const int file = open(path.c_str(), O_RDONLY);
    require(file >= 0, path, "cannot be opened");
    fdatasync(file);
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    void *page = mmap(nullptr, 1, PROT_READ, MAP_SHARED, file, 0);
    unsigned char resident = 1;
    if (page != MAP_FAILED) {
        mincore(page, 1, &resident);
        munmap(page, 1);
    }
    close(file);
    return (resident & 1) == 0;
}

template <class Peer> static Contender cold_reads(const Corpus &corpus, const Files &files)
{
    return {Peer::label, [&corpus, &files] {
                require(evict(corpus.pack()) && evict(corpus.zip()), corpus.directory,
                        "stayed in the page cache");
                for (const File &file : files) {
                    evict(corpus.tree() + '/' + file.name);
                }
                const Stopwatch watch;
                Peer peer(corpus);
                const double mounting = watch.seconds();
                return mounting + time_reads(peer, files);
            }};
}

static void measure_cold_reads(const Corpus &corpus)
{
    if (!evict(corpus.pack())) {
        return; /* A file system in memory is never cold. */
    }
    const Files files = load_files(corpus, 1000);
    race("read_cold", 3,
         {cold_reads<Larder>(corpus, files), cold_reads<MappedLarder>(corpus, files),
          cold_reads<PhysicsFs>(corpus, files), cold_reads<LibZip>(corpus, files),
          cold_reads<LibZipArchive>(corpus, files), cold_reads<LooseFiles>(corpus, files)});
}

using Piece = std::array<char, 4096>;

/* Every lap and every peer gets the same offsets. */
template <class ReadAt> static double time_seeks(const std::vector<char> &expected, ReadAt read_at)
{
    constexpr int count = 50;
    std::mt19937_64 random(1);
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        Piece piece;
        const uint64_t offset = random() % (expected.size() - piece.size());
        const Stopwatch watch;
        const bool ok = read_at(offset, piece);
        seconds += watch.seconds();
        require(ok && std::memcmp(piece.data(), &expected[offset], piece.size()) == 0, "a seek",
                "read the wrong bytes");
    }
    return seconds / count;
}

static double time_larder_seeks(const Corpus &corpus, const std::string &name,
                                const std::vector<char> &expected)
{
    Larder larder(corpus);
    larder_asset asset;
    larder_stream *stream = nullptr;
    const void *view = nullptr;
    require(larder.resolve(name, asset) == LARDER_OK &&
                larder_view(larder.context, &asset, &view, nullptr) == LARDER_NOT_RAW &&
                larder_stream_open(larder.context, &asset, &stream, nullptr) == LARDER_OK,
            name, "is not a compressed asset");
    const double seconds = time_seeks(expected, [&](uint64_t offset, Piece &piece) {
        size_t count = 0;
        return larder_stream_seek(stream, static_cast<int64_t>(offset), LARDER_SEEK_SET, nullptr) ==
                   LARDER_OK &&
               larder_stream_read(stream, piece.data(), piece.size(), &count, nullptr) ==
                   LARDER_OK &&
               count == piece.size();
    });
    larder_stream_close(stream);
    return seconds;
}

static double time_physfs_seeks(const Corpus &corpus, const std::string &name,
                                const std::vector<char> &expected)
{
    const PhysicsFs physfs(corpus);
    PHYSFS_File *file = PHYSFS_openRead(name.c_str());
    require(file != nullptr, name, "PhysicsFS cannot open it");
    const double seconds = time_seeks(expected, [&](uint64_t offset, Piece &piece) {
        return PHYSFS_seek(file, offset) != 0 &&
               PHYSFS_readBytes(file, piece.data(), piece.size()) == sizeof piece;
    });
    PHYSFS_close(file);
    return seconds;
}

static double time_loose_seeks(const std::string &path, const std::vector<char> &expected)
{
    const int file = open(path.c_str(), O_RDONLY);
    const double seconds = time_seeks(expected, [&](uint64_t offset, Piece &piece) {
        return pread(file, piece.data(), piece.size(), static_cast<off_t>(offset)) == sizeof piece;
    });
    close(file);
    return seconds;
}

static void measure_seeks(const Corpus &corpus)
{
    const std::string name = load_questions(corpus, 1).names[0];
    const std::string path = corpus.tree() + '/' + name;
    const std::vector<char> expected = load_file(path);
    race("seek", 3,
         {{Larder::label, [&] { return time_larder_seeks(corpus, name, expected); }},
          {PhysicsFs::label, [&] { return time_physfs_seeks(corpus, name, expected); }},
          {LooseFiles::label, [&] { return time_loose_seeks(path, expected); }}});
}

static const Measurement measurements[] = {
    {"reads", measure_reads},           {"own-reads", measure_own_reads},
    {"cold-reads", measure_cold_reads}, {"threaded-reads", measure_threaded_reads},
    {"seeks", measure_seeks},
};
