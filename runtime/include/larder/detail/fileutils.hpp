/* The part of a FileUtils subclass that cocos2d-x and axmol share: finding and reading.
 *
 * Only public calls are overridden. The platform class's private probes stay as they are, so it can
 * still be asked about anything that is not in a pack. */
#ifndef LARDER_DETAIL_FILEUTILS_HPP
#define LARDER_DETAIL_FILEUTILS_HPP

#include <larder/detail/loaded.hpp>
#include <larder/engine.hpp>
#include <larder/fileutils.h>

#ifdef __ANDROID__
#include <larder/android.h>
#endif

#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace larder
{
namespace detail
{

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

/* C calls it, so nothing may be thrown out of it. A line that cannot be logged is lost. */
template <class Engine> void logForC(void *, const char *line) noexcept
{
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        Engine::log(line);
    } catch (...) {
        return;
    }
#else
    Engine::log(line);
#endif
}

/* The C objects. Streams share them, because the engine may destroy its FileUtils first. */
struct Handles {
    Handles() = default;
    Handles(const Handles &) = delete;
    Handles &operator=(const Handles &) = delete;
    ~Handles()
    {
        if (updater) {
            updates.calls->close(updater);
        }
        larder_fileutils_close(files);
    }

    /* A failure is logged. */
    template <class Engine>
    bool open(const std::string &pack, const engine::Options &given, const std::string &writable)
    {
        keepUpdates<Engine>(given, writable);
        larder_options inner = {};
        inner.struct_size = sizeof inner;
        inner.live = given.live;
        inner.skip_checks = given.skipChecks;
        inner.keyring = given.keyring;

        larder_fileutils_options options = {};
        options.struct_size = sizeof options;
        options.context = &inner;
        options.pack = pack.empty() && updates.calls ? "game.lpak" : pack.c_str();
        options.patch = updates.calls ? nullptr : given.patch.c_str();
        options.ignore_case = Engine::ignoresCase;
        options.has_streams = Engine::hasStreams;
        options.log = logForC<Engine>;
        options.mount = mountPack<Engine>;
        options.user = this;
        options.sources = given.sources.c_str();
        options.reload = given.reload;
        options.diagnose = Engine::isDebugBuild;
        stockFindsMore = Engine::asksBundle;

        std::string cache = given.cacheDirectory;
#ifdef __EMSCRIPTEN__
        cache = cache.empty() ? writable + "larder-cache" : cache;
#endif
        inner.cache_directory = cache.empty() ? nullptr : cache.c_str();
#ifdef __ANDROID__
        const larder_virtual_root assets = larder_android_root(Engine::Platform::getAssetManager());
        inner.root = "assets/";
        inner.virtual_root = &assets;
        if (Engine::Platform::getObbFile()) {
            inner.live = LARDER_LIVE_OFF;
            stockFindsMore = true;
        }
#endif

        larder_error error;
        if (larder_fileutils_open(&options, &files, &error) != LARDER_OK) {
            Engine::log(error.message);
            return false;
        }
        context = larder_fileutils_context(files);
        return true;
    }

    larder_fileutils *files = nullptr;
    larder_context *context = nullptr;
    bool stockFindsMore = false; /* only the stock class sees into an Apple bundle or an OBB */
    engine::Updates updates;
    larder_update *updater = nullptr; /* once the pack has been found */

private:
    template <class Engine>
    void keepUpdates(const engine::Options &given, const std::string &writable)
    {
        updates = given.updates;
        if (updates.calls && !given.patch.empty()) {
            Engine::log((given.patch + " is not mounted, since updates patch the pack").c_str());
        }
        /* On a phone, the engine's writable path is backed up, and the updater's own place is not.
         */
        if (updates.state.empty() && !Engine::isPhone) {
            updates.state = writable + "updates";
        }
    }

    template <class Engine> static void logUpdateFailure(void *, const larder_error *error) noexcept
    {
        char line[sizeof error->message + 16];
        std::snprintf(line, sizeof line, "no update: %s", error->message);
        logForC<Engine>(nullptr, line);
    }

    template <class Engine>
    static larder_status mountPack(void *user, larder_context *context, const char *pack,
                                   larder_layer *layer, larder_error *error)
    {
        Handles &self = *static_cast<Handles *>(user);
        if (self.updates.calls) {
            return self.openUpdater<Engine>(pack, *layer, error);
        }
#ifdef __ANDROID__
        if (*pack != '/') {
            return larder_android_mount(context, Engine::Platform::getAssetManager(), pack, nullptr,
                                        layer, error);
        }
#endif
        return larder_mount(context, pack, nullptr, layer, error);
    }

    template <class Engine>
    larder_status openUpdater(const char *pack, larder_layer &layer, larder_error *error)
    {
        larder_update_options options = {};
        options.struct_size = sizeof options;
        options.base = pack;
        options.url = updates.url.c_str();
        options.channel = updates.channel.c_str();
        options.public_key = updates.publicKey.empty() ? nullptr : updates.publicKey.c_str();
        options.state = updates.state.empty() ? nullptr : updates.state.c_str();
        options.ask_first = static_cast<bool>(updates.onAvailable);
        options.on_failure = logUpdateFailure<Engine>;
        if (updates.configure) {
            updates.configure(options);
        }
        const larder_status status = updates.calls->open(context, &options, &updater, error);
        larder_update_progress progress = {};
        progress.struct_size = sizeof progress;
        updates.calls->poll(updater, &progress, nullptr);
        layer = progress.layer;
        return status;
    }
};

/* Keeps what the context has lent alive, while other threads change its rules and layers. */
class Pin
{
public:
    explicit Pin(larder_context *context) : context_(context), ticket_(larder_pin(context))
    {
    }
    Pin(const Pin &) = delete;
    Pin &operator=(const Pin &) = delete;
    ~Pin()
    {
        larder_unpin(context_, ticket_);
    }

private:
    larder_context *context_;
    larder_ticket ticket_;
};

struct ImageAccess : cc::Image {
    static bool &premultipliesPngs()
    {
        return PNG_PREMULTIPLIED_ALPHA_ENABLED;
    }
};

/* A picture that was packed as a PVR must load as its PNG would. That depends on the engine's
 * version, its build and what the game has set just now, so the engine is shown a PNG. */
inline void matchPremultiplying(void *file, size_t size)
{
    static const unsigned char halfClearWhite[] = {
        0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48,
        0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x06, 0x00, 0x00,
        0x00, 0x1F, 0x15, 0xC4, 0x89, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x44, 0x41, 0x54, 0x78,
        0x9C, 0x63, 0xF8, 0xFF, 0xFF, 0x7F, 0x03, 0x00, 0x09, 0x7C, 0x03, 0x7E, 0x4E, 0xBB,
        0x1B, 0x5D, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};
    if (!larder_fileutils_is_premultiplied(file, size)) {
        return;
    }
    cc::Image pixel;
    if (pixel.initWithImageData(halfClearWhite, sizeof halfClearWhite) && *pixel.getData() == 255) {
        larder_fileutils_unpremultiply(file, size, pixel.hasPremultipliedAlpha());
    }
}

/* `Engine` names the engine's types, and says how its stock class behaves on this platform:
 *
 *   isPhone               it runs on Android or iOS
 *   asksBundle            it asks Apple's bundle, which also has localised resources
 *   ignoresCase           the disk ignores case for it
 *   directoriesAreFiles   fullPathForFilename and isFileExist find directories too
 *   directoryForm         where a directory's name takes the resolution
 *   listsBareFiles        listFiles gives the names of files, not full paths
 *   listsDots             listFiles includes "./" and "../"
 *   hasStreams            sounds and zips are read through it
 *   addingAlwaysGrows     addSearchPath always makes the list longer */
template <class Engine> class FileUtilsOver : public Engine::Platform
{
public:
    using Root = typename Engine::Root;
    using Platform = typename Engine::Platform;
    using Name = typename Engine::Name;
    using Status = typename Root::Status;

    using Root::isDirectoryExist;
    using Root::isFileExist;

    std::string realPath(Name name) const
    {
        const Guard guard(lock());
        larder_asset asset;
        return isFound(find(name, asset)) ? diskPath(asset) : fullPathForFilename(name);
    }

    /* ---- Overrides whose signatures are the same in every version ---------------------------- */

    std::string fullPathForFilename(Name name) const override
    {
        const bool absolute = isAbsolute(name);
        if (absolute && larder_fileutils_is_own_answer(handles_->files, nameOf(name))) {
            return std::string(name);
        }
        const Guard guard(lock());
        larder_name path;
        const larder_fileutils_answer answer = findPath(name, absolute, &path);
        return isFound(answer) ? std::string(path.text, path.length)
                               : fullPathForMiss(name, answer);
    }

    bool isFileExist(Name name) const override
    {
        const Guard guard(lock());
        if (!isAbsolute(name)) {
            const larder_fileutils_answer answer = findPath(name, false, nullptr);
            return isFound(answer) || !fullPathForMiss(name, answer).empty();
        }
        larder_asset asset;
        const larder_fileutils_answer answer = find(name, asset);
        if (answer == LARDER_FILEUTILS_PACKED) {
            return true;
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
        followRules();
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
        catchUp();
        follow();
    }

protected:
    using Guard = std::lock_guard<std::recursive_mutex>;

    enum class Use { Size, Contents };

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
        return handles_->files;
    }

    void follow() const
    {
        followed_ = this->_searchPathArray;
        const Strings order = resolutions();
        const std::vector<const char *> paths = pointersTo(followed_);
        const std::vector<const char *> directories = pointersTo(order);
        larder_fileutils_follow(handles_->files, this->_defaultResRootPath.c_str(),
                                writable_.c_str(), {paths.data(), paths.size()},
                                {directories.data(), directories.size()});
        larder_reclaim(handles_->context);
    }

    void followRules() const
    {
        follow();
        loaded_.keepAsLoaded(resolver());
    }

    /* With addSearchPath, which is not virtual. */
    void catchUp() const
    {
        if (Engine::addingAlwaysGrows ? followed_.size() != this->_searchPathArray.size()
                                      : followed_ != this->_searchPathArray) {
            followRules();
        }
    }

    /* Calls `packed(context, asset)` or `stock(path)`, outside the lock. */
    template <class Packed, class Stock>
    auto withFile(Name name, Use use, Packed packed, Stock stock) const -> decltype(stock(name))
    {
        std::unique_lock<std::recursive_mutex> guard(lock());
        const Pin pin(handles_->context);
        larder_asset asset;
        const larder_fileutils_answer answer = find(name, asset);
        if (isFound(answer) && use == Use::Contents) {
            noteRead(name, asset);
        }
        if (answer == LARDER_FILEUTILS_PACKED) {
            guard.unlock();
            return packed(handles_->context, asset);
        }
        const std::string path = isFound(answer) ? diskPath(asset) : std::string(name);
        guard.unlock();
        return stock(path);
    }

    /* Notes a sheet or a list of animations, and passes any plist through. */
    template <class Stock> auto dictionary(Name name, Stock stock) const -> decltype(stock())
    {
        Link file;
        {
            const Guard guard(lock());
            prepare(name);
            file = linkTo(std::string(name), resolve(std::string(name)));
        }
        auto plist = stock();
        Loaded loaded = describePlist(*Root::getInstance(), file, plist);
        if (loaded.kind != Loaded::Kind::Other && !file.path.empty()) {
            const Guard guard(lock());
            larder_path texture;
            larder_fileutils_peek(handles_->files, loaded.texture.name.c_str(), &texture);
            loaded.texture.path = textOf(texture);
            loaded_.note(std::move(loaded));
        }
        return plist;
    }

    /* The full path or "", by the rules last followed, and with no word in the log. */
    std::string resolve(const std::string &name) const
    {
        larder_asset asset;
        return !name.empty() && isFound(larder_fileutils_find(handles_->files, nameOf(name),
                                                              isAbsolute(name), &asset))
                   ? fullPath(asset)
                   : std::string();
    }

    std::function<std::string(const std::string &)> resolver() const
    {
        return [this](const std::string &name) { return resolve(name); };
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
                Engine::log(error.message);
                Engine::discard(*buffer);
                return Status::ReadFailed;
            }
            matchPremultiplying(buffer->buffer(), size);
            return Status::OK;
        };
        return withFile(name, Use::Contents, decode, stock);
    }

    template <class Size, class Stock> Size sizeOf(Name name, Stock stock) const
    {
        const auto packed = [](larder_context *, const larder_asset &asset) {
            return static_cast<Size>(asset.size);
        };
        return withFile(name, Use::Size, packed, stock);
    }

    /* Its full path, or "". */
    std::string directory(Name name, larder_fileutils_form form = Engine::directoryForm) const
    {
        const Guard guard(lock());
        form = prepare(name) ? LARDER_FILEUTILS_ABSOLUTE : form;
        larder_path path;
        return larder_fileutils_directory(handles_->files, nameOf(name), form, &path)
                   ? textOf(path)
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
        if (!larder_fileutils_list(handles_->files, top.c_str(), recursive, &listing)) {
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
        larder_free(handles_->context, listing.entries);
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
            larder_fileutils_wrote(handles_->files, nameOf(name));
        }
        return result;
    }

    std::shared_ptr<const std::string> textAt(const std::string &path) const
    {
        larder_bytes bytes;
        if (larder_load(handles_->context, path.c_str(), &bytes, nullptr) != LARDER_OK) {
            return nullptr;
        }
        auto text = std::make_shared<const std::string>(bytes.data, bytes.size);
        larder_free(handles_->context, bytes.data);
        return text;
    }

    bool isAbsolute(Name name) const
    {
#ifndef _WIN32
        if (!name.empty() && name.front() == '/') {
            return true; /* which spares a virtual call */
        }
#endif
        return !name.empty() && this->isAbsolutePath(name);
    }

    const std::shared_ptr<Handles> handles_ = std::make_shared<Handles>();
    std::string writable_;
    mutable LoadedFiles loaded_;
    bool reload_ = false;

private:
    static bool isFound(larder_fileutils_answer answer)
    {
        return answer == LARDER_FILEUTILS_PACKED || answer == LARDER_FILEUTILS_ON_DISK;
    }

    /* Whether the name is absolute. Such a name must leave the search paths alone: in an engine
     * without a lock, loader threads use full paths while the list changes. */
    bool prepare(Name name) const
    {
        const bool absolute = isAbsolute(name);
        if (!absolute) {
            catchUp();
        }
        return absolute;
    }

    larder_fileutils_answer find(Name name, larder_asset &asset) const
    {
        return larder_fileutils_find(handles_->files, nameOf(name), prepare(name), &asset);
    }

    larder_fileutils_answer findPath(Name name, bool absolute, larder_name *path) const
    {
        if (!absolute) {
            catchUp();
        }
        return larder_fileutils_find_path(handles_->files, nameOf(name), absolute, path);
    }

    /* The engine's loaders ask for a name's full path, and then read by that. */
    Link linkTo(const std::string &name, const std::string &path) const
    {
        const std::string last = larder_fileutils_last_name(handles_->files);
        return {isAbsolute(name) && resolve(last) == path ? last : name, path};
    }

    void noteRead(Name name, const larder_asset &asset) const
    {
        larder_fileutils_check_source(handles_->files, &asset);
        Loaded loaded;
        loaded.kind = kindByExtension(asset.path);
        if (loaded.kind != Loaded::Kind::Other) {
            loaded.file = linkTo(std::string(name), fullPath(asset));
            loaded.offThread = std::this_thread::get_id() != engineThread_;
            loaded.premultiplied = ImageAccess::premultipliesPngs();
            if (loaded.kind == Loaded::Kind::Map && reload_) {
                loaded.text = textAt(loaded.file.path); /* an edit gives no notice */
            }
            loaded_.note(std::move(loaded));
        }
    }

    std::string fullPath(const larder_asset &asset) const
    {
        larder_path path;
        larder_fileutils_full_path(handles_->files, &asset, &path);
        return textOf(path);
    }

    std::string diskPath(const larder_asset &asset) const
    {
        larder_path path;
        larder_fileutils_disk_path(handles_->files, &asset, &path);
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
        if (answer == LARDER_FILEUTILS_ASK_ENGINE || handles_->stockFindsMore) {
            return Platform::fullPathForFilename(name);
        }
        if (!name.empty() && this->isPopupNotify()) {
            Engine::logMiss(name);
            larder_fileutils_explain_miss(handles_->files, nameOf(name));
        }
        return {};
    }

    const std::thread::id engineThread_ = std::this_thread::get_id();
    mutable std::recursive_mutex ownLock_;
    mutable Strings followed_; /* the engine's search paths when Larder last saw them */
    mutable bool creating_ = false;
};

} // namespace detail
} // namespace larder

#endif
