/* Reads a corpus's list of names, and its loose files. */
#include "corpus.h"

#include "race.h"

#include <filesystem>
#include <fstream>

/* Apart from the paths, so that the names lie together in the order in which they are asked. */
static std::vector<std::string> load_lines(const std::string &path, size_t most)
{
    std::ifstream file(path);
    std::vector<std::string> lines;
    for (std::string line; lines.size() < most && std::getline(file, line);) {
        lines.push_back(line);
    }
    require(!lines.empty(), path, "cannot be read");
    return lines;
}

Questions load_questions(const Corpus &corpus, size_t most)
{
    return {load_lines(corpus.directory + "/names.txt", most),
            load_lines(corpus.directory + "/paths.txt", most)};
}

std::vector<char> load_file(const std::string &path)
{
    std::vector<char> bytes(std::filesystem::file_size(path));
    std::ifstream file(path, std::ios::binary);
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    require(file.good(), path, "cannot be read");
    return bytes;
}
