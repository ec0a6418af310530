/* Larder and its peers behind one shape, each used in the fastest way that its API allows. They are
 * template arguments, so no call in a timed loop is virtual.
 *
 *   Peer(corpus)        opens and mounts
 *   find(name)          0 for a miss; otherwise a number that tells this file from others
 *   leads_to(name, p)   whether the name reaches the path; slow, and never timed
 *   read(name, buffer)  finds and reads a whole file, and gives its size */
#ifndef LARDER_BENCH_PEERS_H
#define LARDER_BENCH_PEERS_H

#include "corpus.h"
#include "race.h"

#include <larder/larder.h>

#include <fcntl.h>
#include <physfs.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>
#include <ziparchive/zip_archive.h>

#include <map>
#include <unordered_map>

struct Uncopied {
    Uncopied() = default;
    Uncopied(const Uncopied &) = delete;
    Uncopied &operator=(const Uncopied &) = delete;
};

struct Larder : Uncopied {
    static constexpr const char *label = "Larder";
    larder_context *context = nullptr;

    explicit Larder(const Corpus &corpus, larder_live live = LARDER_LIVE_LAST,
                    const larder_mount_options *mounting = nullptr)
    {
        larder_options options = {};
        options.struct_size = sizeof options;
        options.root = corpus.directory.c_str();
        options.live = live;
        larder_error error;
        if (larder_open(&options, &context, &error) != LARDER_OK) {
            fail(label, error.message);
        }
        mount(corpus.pack(), mounting);
    }
    ~Larder()
    {
        larder_close(context);
    }
    void mount(const std::string &path, const larder_mount_options *options = nullptr)
    {
        larder_error error;
        if (larder_mount(context, path.c_str(), options, nullptr, &error) != LARDER_OK) {
            fail(label, error.message);
        }
    }
    larder_status resolve(const std::string &name, larder_asset &asset)
    {
        return larder_resolve_n(context, name.data(), name.size(), &asset, nullptr);
    }
    uint64_t find(const std::string &name)
    {
        larder_asset asset;
        const larder_status status = resolve(name, asset);
        if (status == LARDER_OK) {
            return asset.key;
        }
        return status == LARDER_NOT_FOUND ? 0 : UINT64_MAX;
    }
    bool leads_to(const std::string &name, const std::string &path)
    {
        larder_asset asset;
        return resolve(name, asset) == LARDER_OK && asset.path == path &&
               asset.origin == LARDER_ORIGIN_PACKED;
    }
    size_t read(const std::string &name, std::vector<char> &buffer)
    {
        larder_asset asset;
        size_t size = 0;
        const bool ok =
            resolve(name, asset) == LARDER_OK &&
            larder_read(context, &asset, buffer.data(), buffer.size(), &size, nullptr) == LARDER_OK;
        require(ok, name, "Larder cannot read it");
        return size;
    }
};

struct MappedLarder : Larder {
    static constexpr const char *label = "Larder, mapped";
    static constexpr larder_mount_options mapping = [] {
        larder_mount_options options = {};
        options.map = true;
        return options;
    }();

    explicit MappedLarder(const Corpus &corpus) : Larder(corpus, LARDER_LIVE_LAST, &mapping)
    {
    }
};

/* The cache of full paths that an engine keeps, with every answer already in it. */
template <class Map> struct WarmMapOf : Uncopied {
    Map paths;

    explicit WarmMapOf(const Questions &questions)
    {
        /* Filled in another order than it is asked, as an index is. */
        std::map<std::string_view, std::string_view> sorted;
        for (size_t i = 0; i < questions.names.size(); i++) {
            sorted.emplace(questions.names[i], questions.paths[i]);
        }
        paths.reserve(sorted.size());
        for (const auto &[name, path] : sorted) {
            paths.emplace(name, path);
        }
    }
    uint64_t find(const std::string &name) const
    {
        const auto found = paths.find(name);
        return found == paths.end() ? 0 : reinterpret_cast<uintptr_t>(found->second.data());
    }
    bool leads_to(const std::string &name, const std::string &path) const
    {
        return paths.at(name) == path;
    }
};

struct WarmMap : WarmMapOf<std::unordered_map<std::string, std::string>> {
    static constexpr const char *label = "unordered_map";
    using WarmMapOf::WarmMapOf;
};

/* Its state is global, so only one may exist at a time. */
struct PhysicsFs : Uncopied {
    static constexpr const char *label = "PhysicsFS";

    explicit PhysicsFs(const Corpus &corpus)
    {
        require(PHYSFS_init(nullptr) != 0, label, "cannot start");
        PHYSFS_permitSymbolicLinks(1); /* Otherwise it looks up every directory on the way. */
        require(PHYSFS_mount(corpus.zip().c_str(), nullptr, 1) != 0, label, "cannot mount");
    }
    ~PhysicsFs()
    {
        PHYSFS_deinit();
    }
    static uint64_t find(const std::string &name)
    {
        return PHYSFS_exists(name.c_str()) != 0 ? 1 : 0;
    }
    static bool leads_to(const std::string &name, const std::string &path)
    {
        return find(name) != 0 && name == path;
    }
    static size_t read(const std::string &name, std::vector<char> &buffer)
    {
        PHYSFS_File *file = PHYSFS_openRead(name.c_str());
        require(file != nullptr, name, "PhysicsFS cannot open it");
        const PHYSFS_sint64 size = PHYSFS_readBytes(file, buffer.data(), buffer.size());
        PHYSFS_close(file);
        return static_cast<size_t>(size);
    }
};

struct LibZip : Uncopied {
    static constexpr const char *label = "libzip";
    zip_t *archive;

    explicit LibZip(const Corpus &corpus)
        : archive(zip_open(corpus.zip().c_str(), ZIP_RDONLY, nullptr))
    {
        require(archive != nullptr, label, "cannot mount");
    }
    ~LibZip()
    {
        zip_discard(archive);
    }
    uint64_t find(const std::string &name)
    {
        return static_cast<uint64_t>(zip_name_locate(archive, name.c_str(), 0) + 1);
    }
    bool leads_to(const std::string &name, const std::string &path)
    {
        const char *found = zip_get_name(archive, find(name) - 1, 0);
        return found != nullptr && found == path;
    }
    size_t read(const std::string &name, std::vector<char> &buffer)
    {
        zip_file_t *file = zip_fopen(archive, name.c_str(), 0);
        require(file != nullptr, name, "libzip cannot open it");
        const zip_int64_t size = zip_fread(file, buffer.data(), buffer.size());
        zip_fclose(file);
        return static_cast<size_t>(size);
    }
};

/* What Android reads an APK with. */
struct LibZipArchive : Uncopied {
    static constexpr const char *label = "libziparchive";
    ZipArchiveHandle archive = nullptr;

    explicit LibZipArchive(const Corpus &corpus)
    {
        require(OpenArchive(corpus.zip().c_str(), &archive) == 0, label, "cannot mount");
    }
    ~LibZipArchive()
    {
        CloseArchive(archive);
    }
    uint64_t find(const std::string &name)
    {
        ZipEntry entry;
        return FindEntry(archive, name, &entry) == 0 ? static_cast<uint64_t>(entry.offset) : 0;
    }
    bool leads_to(const std::string &name, const std::string &path)
    {
        return find(name) != 0 && name == path;
    }
    size_t read(const std::string &name, std::vector<char> &buffer)
    {
        ZipEntry entry;
        const bool ok = FindEntry(archive, name, &entry) == 0 &&
                        ExtractToMemory(archive, &entry, reinterpret_cast<uint8_t *>(buffer.data()),
                                        static_cast<uint32_t>(buffer.size())) == 0;
        require(ok, name, "libziparchive cannot read it");
        return entry.uncompressed_length;
    }
};

/* Relative to an open directory, and with one read a file. */
struct LooseFiles : Uncopied {
    static constexpr const char *label = "loose files";
    int root;

    explicit LooseFiles(const Corpus &corpus) : root(open(corpus.tree().c_str(), O_RDONLY))
    {
        require(root >= 0, corpus.tree(), "cannot be opened");
    }
    ~LooseFiles()
    {
        close(root);
    }
    uint64_t find(const std::string &name) const
    {
        struct stat info;
        return fstatat(root, name.c_str(), &info, 0) == 0 ? info.st_ino : 0;
    }
    bool leads_to(const std::string &name, const std::string &path) const
    {
        return find(name) != 0 && name == path;
    }
    size_t read(const std::string &name, std::vector<char> &buffer) const
    {
        const int file = openat(root, name.c_str(), O_RDONLY);
        require(file >= 0, name, "cannot be opened");
        const ssize_t size = ::read(file, buffer.data(), buffer.size());
        close(file);
        return static_cast<size_t>(size);
    }
};

#endif
