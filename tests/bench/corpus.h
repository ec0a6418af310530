/* What a measurement runs on: a directory that corpora.py has prepared. */
#ifndef LARDER_BENCH_CORPUS_H
#define LARDER_BENCH_CORPUS_H

#include <cstdint>
#include <string>
#include <vector>

struct Corpus {
    std::string directory;

    std::string tree() const
    {
        return directory + "/tree";
    }
    std::string pack() const
    {
        return directory + "/game.lpak";
    }
    std::string patch() const
    {
        return directory + "/edit.lpatch";
    }
    std::string zip() const
    {
        return directory + "/peer.zip";
    }
};

/* Names in random order, each with the path that it must reach. Every peer is given these same
 * strings, and takes from them the form that suits it best. */
struct Questions {
    std::vector<std::string> names;
    std::vector<std::string> paths;
};

Questions load_questions(const Corpus &corpus, size_t most = SIZE_MAX);
std::vector<char> load_file(const std::string &path);

#endif
