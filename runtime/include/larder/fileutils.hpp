/* The part of a FileUtils subclass that cocos2d-x and axmol share. Games include <larder/cocos.hpp>
 * or <larder/axmol.hpp>; of this file, only EngineOptions is for them.
 *
 * Only public calls are overridden. The platform class's private probes stay as they are, so it can
 * still be asked about anything that is not in a pack. */
#ifndef LARDER_FILEUTILS_HPP
#define LARDER_FILEUTILS_HPP

#include <larder/fileutils.h>

#ifdef __ANDROID__
#include <larder/android.h>
#endif

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace larder
{

struct EngineOptions {
    std::string patch;                       /* mounted if it is there; from the writable path */
    const larder_keyring *keyring = nullptr; /* must outlive the FileUtils */
    larder_live live = LARDER_LIVE_LAST;
    bool skipChecks = false;
    std::string cacheDirectory; /* for copies of packed sounds; default: the platform's */
};

namespace detail
{

using Strings = std::vector<std::string>;

template <class Text> larder_name nameOf(const Text &text)
{
    return {text.data(), text.size()};
}

inline std::string textOf(const larder_path &path)
{
    return {path.text, path.length};
}

inline std::vector<const char *> pointersTo(const Strings &strings)
{
    std::vector<const char *> pointers;
    pointers.reserve(strings.size());
    for (const std::string &text : strings) {
        pointers.push_back(text.c_str());
    }
    return pointers;
}

inline void collectPath(void *paths, const char *path)
{
    static_cast<Strings *>(paths)->emplace_back(path);
}

template <class Subclass> Subclass *installed()
{
    return dynamic_cast<Subclass *>(Subclass::getInstance());
}

/* The engine crashes when it is given an array plist for a sheet. */
inline bool isSheet(const std::string &plist)
{
    return plist.find("frames") != std::string::npos && plist.find("<dict") <= plist.find("<array");
}

/* Drops the textures and sprite frames that came from these files. True if a font may have too. */
template <class Files, class Textures, class Frames>
bool dropImages(const Strings &paths, Files &files, Textures *textures, Frames &frames)
{
    bool fonts = false;
    for (const std::string &path : paths) {
        const std::string extension = larder_extension(path.c_str());
        if (auto *texture = textures ? textures->getTextureForKey(path) : nullptr) {
            frames.removeSpriteFramesFromTexture(texture);
            textures->removeTextureForKey(path);
            fonts = true;
        } else if (extension == ".plist") {
            /* By content, since a sheet is known only by the name that the game loaded it by. */
            const std::string plist = files.getStringFromFile(path);
            if (isSheet(plist)) {
                frames.removeSpriteFramesFromFileContent(plist);
            }
        }
        fonts = fonts || extension == ".fnt" || extension == ".ttf" || extension == ".otf";
    }
    return fonts;
}

/* The C half. Streams share it, because the engine may destroy its FileUtils before them. */
struct Core {
    Core() = default;
    Core(const Core &) = delete;
    Core &operator=(const Core &) = delete;
    ~Core()
    {
        larder_fileutils_close(files);
    }

    larder_fileutils *files = nullptr;
    larder_context *context = nullptr;
    std::atomic<int> users{0}; /* of the context, outside the lock; they hold off larder_reclaim */
};

/* Counts as a user of the context. It is taken under the lock, and given up anywhere. */
class Lease
{
public:
    Lease() = default;
    Lease(const Lease &) = delete;
    Lease &operator=(const Lease &) = delete;
    ~Lease()
    {
        if (core_) {
            core_->users--;
        }
    }

    void take(const std::shared_ptr<Core> &core)
    {
        core_ = core;
        core_->users++;
    }

private:
    std::shared_ptr<Core> core_;
};

/* `Engine` names the engine's types, and says how its stock class behaves on this platform. */
template <class Engine> class FileUtilsOver : public Engine::Platform
{
public:
    using Root = typename Engine::Root;
    using Platform = typename Engine::Platform;
    using Name = typename Engine::Name;
    using Status = typename Root::Status;

    using Root::isDirectoryExist;
    using Root::isFileExist;

    /* Replaces the engine's instance with a `Subclass`, which takes over its settings. */
    template <class Subclass>
    static bool install(const std::string &pack, const EngineOptions &options)
    {
        const Root &old = *Root::getInstance();
        std::unique_ptr<Subclass> created(new Subclass);
        Subclass &fresh = *created;
        if (!fresh.openCore(old, pack, options)) {
            return false;
        }
        const auto settings = Subclass::settingsOf(old);
        Root::setDelegate(created.release());
        /* Only now: on Android, the old instance's destructor closes what init opens. */
        fresh.init();
        fresh.Platform::setWritablePath(fresh.writable_);
        fresh.adopt(settings);
        fresh.purgeCachedEntries();
        return larder_fileutils_layer(fresh.core_->files) != 0;
    }

    /* The caller may keep it and use it on any thread, so nothing is reclaimed from now on. */
    larder_context *context()
    {
        const Guard guard(lock());
        if (!lent_) {
            lent_.reset(new Lease);
            lent_->take(core_);
        }
        return core_->context;
    }

    bool mount(const std::string &path, Strings *changed)
    {
        Strings paths;
        larder_mount_options options = {};
        options.struct_size = sizeof options;
        options.on_change = collectPath;
        options.user = &paths;
        return changeLayers(paths, changed, [&](larder_error *error) {
            const bool absolute = this->isAbsolutePath(path);
            return larder_mount(core_->context, (absolute ? path : writable_ + path).c_str(),
                                &options, nullptr, error);
        });
    }

    bool removePatch(Strings *changed)
    {
        Strings paths;
        return changeLayers(paths, changed, [&](larder_error *error) {
            return larder_remove_patch(core_->context, larder_fileutils_layer(core_->files),
                                       collectPath, &paths, error);
        });
    }

    std::string realPath(Name name) const
    {
        const Guard guard(lock());
        larder_asset asset;
        return isFound(find(name, asset)) ? diskPath(asset) : fullPathForFilename(name);
    }

    /* ---- Overrides whose signatures are the same in every version ---------------------------- */

    std::string fullPathForFilename(Name name) const override
    {
        const Guard guard(lock());
        larder_asset asset;
        const larder_fileutils_answer answer = find(name, asset);
        if (!isFound(answer)) {
            return fullPathForMiss(name, answer);
        }
        larder_path path;
        larder_fileutils_full_path(core_->files, &asset, &path);
        return textOf(path);
    }

    bool isFileExist(Name name) const override
    {
        const Guard guard(lock());
        larder_asset asset;
        const larder_fileutils_answer answer = find(name, asset);
        if (answer == LARDER_FILEUTILS_PACKED) {
            return true;
        }
        if (!isAbsolute(name)) {
            return isFound(answer) || !fullPathForMiss(name, answer).empty();
        }
        /* The game may have written or removed it with plain C calls, so the disk is asked. */
        return Platform::isFileExist(isFound(answer) ? diskPath(asset) : std::string(name));
    }

    bool isDirectoryExist(Name name) const override
    {
        const Guard guard(lock());
        const bool diskOnly = creating_ && isAbsolute(name);
        return (!diskOnly && !directory(name).empty()) || Platform::isDirectoryExist(name);
    }

    /* setDefaultResourceRootPath is not virtual, but ends here. */
    void setSearchPaths(const Strings &paths) override
    {
        const Guard guard(lock());
        Platform::setSearchPaths(paths);
        follow();
    }

    void setWritablePath(Name path) override
    {
        const Guard guard(lock());
        Platform::setWritablePath(path);
        writable_ = this->getWritablePath();
        follow();
    }

    void purgeCachedEntries() override
    {
        const Guard guard(lock());
        Platform::purgeCachedEntries();
        follow();
    }

protected:
    using Guard = std::lock_guard<std::recursive_mutex>;

    /* The engine's own lock where it has one, since addSearchPath takes no other. */
    virtual std::recursive_mutex &lock() const
    {
        return ownLock_;
    }

    virtual Strings resolutions() const
    {
        return {};
    }

    larder_fileutils *files() const
    {
        return core_->files;
    }

    void follow() const
    {
        followed_ = this->_searchPathArray;
        const Strings order = resolutions();
        const std::vector<const char *> paths = pointersTo(followed_);
        const std::vector<const char *> directories = pointersTo(order);
        larder_fileutils_follow(core_->files, this->_defaultResRootPath.c_str(), writable_.c_str(),
                                {paths.data(), paths.size()},
                                {directories.data(), directories.size()});
        if (core_->users == 0) {
            larder_reclaim(core_->context);
        }
    }

    /* Calls `packed(context, asset)` or `stock(path)`, outside the lock. `lease` outlasts them. */
    template <class Packed, class Stock>
    auto withFile(Name name, Lease &lease, Packed packed, Stock stock) const
        -> decltype(stock(name))
    {
        std::unique_lock<std::recursive_mutex> guard(lock());
        larder_asset asset;
        const larder_fileutils_answer answer = find(name, asset);
        if (answer == LARDER_FILEUTILS_PACKED) {
            lease.take(core_);
            guard.unlock();
            return packed(core_->context, asset);
        }
        const std::string path = isFound(answer) ? diskPath(asset) : std::string(name);
        guard.unlock();
        return stock(path);
    }

    template <class Stock>
    Status contents(Name name, typename Engine::Buffer *buffer, Stock stock) const
    {
        const auto decode = [buffer](larder_context *context, const larder_asset &asset) -> Status {
            const auto size = static_cast<size_t>(asset.size);
            if (size != asset.size) {
                return Status::TooLarge;
            }
            buffer->resize(size);
            larder_error error;
            if (larder_read(context, &asset, buffer->buffer(), size, nullptr, &error) !=
                LARDER_OK) {
                Engine::log(nullptr, error.message);
                Engine::discard(*buffer);
                return Status::ReadFailed;
            }
            return Status::OK;
        };
        Lease lease;
        return withFile(name, lease, decode, stock);
    }

    template <class Size, class Stock> Size sizeOf(Name name, Stock stock) const
    {
        const auto packed = [](larder_context *, const larder_asset &asset) {
            return static_cast<Size>(asset.size);
        };
        Lease lease;
        return withFile(name, lease, packed, stock);
    }

    /* Its full path, or "". */
    std::string directory(Name name, larder_fileutils_form form = Engine::directoryForm) const
    {
        const Guard guard(lock());
        form = prepare(name) ? LARDER_FILEUTILS_ABSOLUTE : form;
        larder_path path;
        return larder_fileutils_directory(core_->files, nameOf(name), form, &path) ? textOf(path)
                                                                                   : std::string();
    }

    /* Appends in the stock class's form. False leaves the directory to the stock class. */
    bool list(Name name, bool recursive, Strings &into) const
    {
        const Guard guard(lock());
        const std::string top = directory(name);
        if (top.empty()) {
            /* Asked to list a name that is no directory, cocos2d-x 3.15 frees a wild pointer. */
            return !name.empty() && !isAbsolute(name) && !Platform::isDirectoryExist(name);
        }
        larder_listing listing;
        if (!larder_fileutils_list(core_->files, top.c_str(), recursive, &listing)) {
            return false;
        }
        const bool bare = Engine::listsBareFiles && !recursive;
        if (Engine::listsDots && !recursive && !bare) {
            into.push_back(top + "./");
            into.push_back(top + "../");
        }
        for (size_t i = 0; i < listing.count; i++) {
            const larder_entry &entry = listing.entries[i];
            if (!bare) {
                into.push_back(top + entry.name + (entry.kind == LARDER_DIRECTORY ? "/" : ""));
            } else if (entry.kind == LARDER_FILE) {
                into.emplace_back(entry.name);
            }
        }
        larder_free(core_->context, listing.entries);
        return true;
    }

    /* The stock class would take a packed directory for one that it need not make. */
    template <class Stock> bool creatingDirectory(Stock stock) const
    {
        const Guard guard(lock());
        creating_ = true;
        const bool created = stock();
        creating_ = false;
        return created;
    }

    /* A game may write among its resources, into a directory that is now only in the pack. */
    template <class Stock> auto writing(Name name, Stock stock) const -> decltype(stock())
    {
        if (!isAbsolute(name)) {
            return stock();
        }
        const std::string parent = directory(name.substr(0, name.find_last_of("/\\") + 1));
        if (!parent.empty()) {
            Engine::createDirectory(parent);
        }
        auto result = stock();
        if (result) {
            const Guard guard(lock());
            larder_fileutils_wrote(core_->files, nameOf(name));
        }
        return result;
    }

    bool isAbsolute(Name name) const
    {
        return !name.empty() && this->isAbsolutePath(name);
    }

private:
    static bool isFound(larder_fileutils_answer answer)
    {
        return answer == LARDER_FILEUTILS_PACKED || answer == LARDER_FILEUTILS_ON_DISK;
    }

    bool openCore(const Root &old, const std::string &pack, const EngineOptions &given)
    {
        writable_ = old.getWritablePath();
        std::string cache = given.cacheDirectory;
        larder_options inner = {};
        inner.struct_size = sizeof inner;
        inner.live = given.live;
        inner.skip_checks = given.skipChecks;
        inner.keyring = given.keyring;

        larder_fileutils_options options = {};
        options.struct_size = sizeof options;
        options.context = &inner;
        options.pack = pack.c_str();
        options.patch = given.patch.c_str();
        options.ignore_case = Engine::ignoresCase;
        options.has_streams = Engine::hasStreams;
        options.log = Engine::log;
#if defined(__ANDROID__) || defined(__EMSCRIPTEN__)
        cache = cache.empty() ? writable_ + "larder-cache" : cache;
#endif
#ifdef __ANDROID__
        const larder_virtual_root assets = larder_android_root(Platform::getAssetManager());
        inner.root = "assets/";
        inner.virtual_root = &assets;
        options.mount = mountAsset;
        if (Platform::getObbFile()) { /* Only the stock class can see into it. */
            inner.live = LARDER_LIVE_OFF;
            stockFindsMore_ = true;
        }
#endif
        inner.cache_directory = cache.empty() ? nullptr : cache.c_str();

        larder_error error;
        if (larder_fileutils_open(&options, &core_->files, &error) != LARDER_OK) {
            Engine::log(nullptr, error.message);
            return false;
        }
        core_->context = larder_fileutils_context(core_->files);
        return true;
    }

#ifdef __ANDROID__
    static larder_status mountAsset(void *, larder_context *context, const char *pack,
                                    larder_layer *layer, larder_error *error)
    {
        return *pack == '/' ? larder_mount(context, pack, nullptr, layer, error)
                            : larder_android_mount(context, Platform::getAssetManager(), pack,
                                                   nullptr, layer, error);
    }
#endif

    template <class Change> bool changeLayers(Strings &paths, Strings *changed, Change change)
    {
        std::string root;
        {
            const Guard guard(lock());
            larder_error error;
            if (change(&error) != LARDER_OK) {
                Engine::log(nullptr, error.message);
                return false;
            }
            purgeCachedEntries();
            root = larder_root(core_->context);
        }
        for (std::string &path : paths) {
            path.insert(0, root);
        }
        Engine::dropFromCaches(paths);
        if (changed) {
            changed->swap(paths);
        }
        return true;
    }

    /* Notices addSearchPath, which tells no one, and says whether the name is absolute. Those leave
     * the list alone: engines without a lock use them on loader threads for that reason. */
    bool prepare(Name name) const
    {
        if (isAbsolute(name)) {
            return true;
        }
        if (Engine::addingAlwaysGrows ? followed_.size() != this->_searchPathArray.size()
                                      : followed_ != this->_searchPathArray) {
            follow();
        }
        return false;
    }

    larder_fileutils_answer find(Name name, larder_asset &asset) const
    {
        return larder_fileutils_find(core_->files, nameOf(name), prepare(name), &asset);
    }

    std::string diskPath(const larder_asset &asset) const
    {
        larder_path path;
        larder_fileutils_disk_path(core_->files, &asset, &path);
        return textOf(path);
    }

    std::string fullPathForMiss(Name name, larder_fileutils_answer answer) const
    {
        if (Engine::directoriesAreFiles && !isAbsolute(name)) {
            std::string path = directory(name, LARDER_FILEUTILS_AS_A_FILE);
            if (!path.empty()) {
                path.resize(path.size() - (name.back() == '/' ? 0 : 1));
                return path;
            }
        }
        if (answer == LARDER_FILEUTILS_ASK_ENGINE || stockFindsMore_) {
            return Platform::fullPathForFilename(name);
        }
        if (!name.empty() && this->isPopupNotify()) {
            Engine::logMiss(name);
        }
        return {};
    }

    const std::shared_ptr<Core> core_ = std::make_shared<Core>();
    std::unique_ptr<Lease> lent_;
    std::string writable_;
    bool stockFindsMore_ = Engine::asksBundle;
    mutable std::recursive_mutex ownLock_;
    mutable Strings followed_; /* the engine's search paths when Larder last saw them */
    mutable bool creating_ = false;
};

} // namespace detail
} // namespace larder

#endif
