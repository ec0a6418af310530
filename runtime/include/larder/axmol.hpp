/* Larder as the FileUtils of axmol 2. A game needs one line, first in
 * AppDelegate::applicationDidFinishLaunching:
 *
 *     larder::axmol::install("game.lpak");
 *
 * <larder/engine.hpp> describes that call and the others. */
#ifndef LARDER_AXMOL_HPP
#define LARDER_AXMOL_HPP

#include <larder/engine.hpp>

#if __has_include("axmol/platform/FileUtils.h") && !__has_include("platform/FileUtils.h")
#error "Larder's FileUtils is for axmol 2, and these are the headers of axmol 3"
#endif

#include "axmol.h"

#include "2d/FontAtlas.h"
#include "2d/FontAtlasCache.h"
#include "ui/UIButton.h"
#include "ui/UIImageView.h"
#include "ui/UIScale9Sprite.h"

#if AX_TARGET_PLATFORM == AX_PLATFORM_WIN32
#include "platform/win32/FileUtils-win32.h"
#define LARDER_AXMOL_PLATFORM FileUtilsWin32
#elif AX_TARGET_PLATFORM == AX_PLATFORM_ANDROID
#include "platform/android/FileUtils-android.h"
#define LARDER_AXMOL_PLATFORM FileUtilsAndroid
#elif AX_TARGET_PLATFORM == AX_PLATFORM_IOS || AX_TARGET_PLATFORM == AX_PLATFORM_MAC
#ifndef __OBJC__
class NSBundle; /* which the header names even in plain C++ */
#endif
#include "platform/apple/FileUtils-apple.h"
#define LARDER_AXMOL_PLATFORM FileUtilsApple
#elif AX_TARGET_PLATFORM == AX_PLATFORM_LINUX
#include "platform/linux/FileUtils-linux.h"
#define LARDER_AXMOL_PLATFORM FileUtilsLinux
#elif AX_TARGET_PLATFORM == AX_PLATFORM_WASM
#include "platform/wasm/FileUtils-wasm.h"
#define LARDER_AXMOL_PLATFORM FileUtilsEmscripten
#else
#error "Larder knows the FileUtils of Windows, Android, iOS, macOS, Linux and the web only"
#endif

#define LARDER_ENGINE_AXMOL 1
#define LARDER_ENGINE_STRETCHES 1
#define LARDER_ENGINE_BACKEND 1
#ifdef AX_USE_METAL
#define LARDER_ENGINE_OPENGL 0
#else
#define LARDER_ENGINE_OPENGL 1
#include "platform/GL.h"
#endif

namespace larder::detail
{
namespace cc = ax;
using FastMap = cc::FastTMXTiledMap;
using FastLayer = cc::FastTMXLayer;
} // namespace larder::detail

#include <larder/detail/changes.hpp>

#include <algorithm>
#include <climits>
#include <cstdio>

namespace larder::detail
{

struct Axmol {
    using Root = ax::FileUtils;
    using Platform = ax::LARDER_AXMOL_PLATFORM;
    using Name = std::string_view;
    using Buffer = ax::ResizableBuffer;

    static constexpr int target = AX_TARGET_PLATFORM;
    static constexpr bool isPhone = target == AX_PLATFORM_IOS || target == AX_PLATFORM_ANDROID;
    static constexpr bool asksBundle = target == AX_PLATFORM_IOS || target == AX_PLATFORM_MAC;
    static constexpr bool ignoresCase = target == AX_PLATFORM_WIN32 || target == AX_PLATFORM_MAC;
    static constexpr bool directoriesAreFiles = asksBundle;
    static constexpr larder_fileutils_form directoryForm = LARDER_FILEUTILS_IN_FRONT;
    static constexpr bool listsBareFiles = target == AX_PLATFORM_ANDROID;
    static constexpr bool listsDots = false;
    static constexpr bool hasStreams = true;
    static constexpr bool addingAlwaysGrows = false; /* AX_NO_DUP_SEARCH_PATH moves an entry */
#if defined(_AX_DEBUG) && _AX_DEBUG > 0
    static constexpr bool isDebugBuild = true;
#else
    static constexpr bool isDebugBuild = false;
#endif

    static void log([[maybe_unused]] const char *line)
    {
        AXLOGW("larder: {}", line);
    }

    static void logMiss([[maybe_unused]] Name name)
    {
        AXLOGD("larder: no file found for {}", name);
    }

    static void createDirectory(Name path)
    {
        Root::getInstance()->createDirectories(path);
    }

    static void discard(Buffer &buffer)
    {
        buffer.resize(0);
    }

    /* Formats that a game or a sheet asks for, to save memory. */
    template <class Format> static bool isReduced(Format format)
    {
        return format == Format::RGBA4 || format == Format::RGB565 || format == Format::RGB5A1;
    }
};

/* A packed file, open for reading. */
class AxmolStream final : public ax::IFileStream
{
public:
    explicit AxmolStream(std::shared_ptr<Handles> handles) : handles_(std::move(handles))
    {
    }

    ~AxmolStream() override
    {
        larder_stream_close(stream_);
    }

    bool open(larder_context *context, const larder_asset &asset)
    {
        larder_error error;
        return check(larder_stream_open(context, &asset, &stream_, &error), error);
    }

    /* Another file needs another stream, from openFileStream. */
    bool open(std::string_view, Mode) override
    {
        return false;
    }

    int close() override
    {
        larder_stream_close(stream_);
        stream_ = nullptr;
        return 0;
    }

    int64_t seek(int64_t offset, int origin) const override
    {
        const larder_whence whence = origin == SEEK_SET   ? LARDER_SEEK_SET
                                     : origin == SEEK_CUR ? LARDER_SEEK_CURRENT
                                                          : LARDER_SEEK_END;
        return stream_ && larder_stream_seek(stream_, offset, whence, nullptr) == LARDER_OK ? tell()
                                                                                            : -1;
    }

    int read(void *buffer, unsigned int size) const override
    {
        const size_t wanted = std::min<size_t>(size, INT_MAX);
        size_t count = 0;
        larder_error error;
        return stream_ && check(larder_stream_read(stream_, buffer, wanted, &count, &error), error)
                   ? static_cast<int>(count)
                   : -1;
    }

    int write(const void *, unsigned int) const override
    {
        return -1;
    }

    int64_t tell() const override
    {
        return stream_ ? static_cast<int64_t>(larder_stream_tell(stream_)) : -1;
    }

    int64_t size() const override
    {
        return stream_ ? static_cast<int64_t>(larder_stream_size(stream_)) : -1;
    }

    bool isOpen() const override
    {
        return stream_ != nullptr;
    }

private:
    static bool check(larder_status status, const larder_error &error)
    {
        if (status != LARDER_OK) {
            Axmol::log(error.message);
        }
        return status == LARDER_OK;
    }

    std::shared_ptr<Handles> handles_;
    larder_stream *stream_ = nullptr;
};

class EngineFileUtils final : public ChangingFileUtils<Axmol>
{
    friend class ChangingFileUtils<Axmol>;
    using Stream = std::unique_ptr<ax::IFileStream>;

public:
    using Root::getContents;
    using Root::getFileSize;

    Status getContents(Name name, ax::ResizableBuffer *buffer) const override
    {
        return contents(name, buffer,
                        [&](Name path) { return Platform::getContents(path, buffer); });
    }

    Stream openFileStream(Name name, ax::IFileStream::Mode mode) const override
    {
        const auto stock = [&](Name path) { return Platform::openFileStream(path, mode); };
        if (mode != ax::IFileStream::Mode::READ) {
            return writing(name, [&] { return stock(name); });
        }
        if (!isAbsolute(name)) {
            /* It is not searched for: the working directory is usually the root. */
            Stream stream = stock(name);
            const std::string inRoot = _defaultResRootPath + std::string(name);
            return stream || !isAbsolute(inRoot) ? std::move(stream) : openFileStream(inRoot, mode);
        }
        const auto packed = [&](larder_context *context, const larder_asset &asset) {
            auto stream = std::make_unique<AxmolStream>(handles_);
            return stream->open(context, asset) ? Stream(std::move(stream)) : nullptr;
        };
        return withFile(name, Use::Contents, packed, stock);
    }

    ax::ValueMap getValueMapFromFile(Name name) const override
    {
        return dictionary(name, [&] { return Platform::getValueMapFromFile(name); });
    }

    int64_t getFileSize(Name name) const override
    {
        return sizeOf<int64_t>(name, [&](Name path) { return Platform::getFileSize(path); });
    }

    std::string fullPathForDirectory(Name name) const override
    {
        const std::string path = directory(name);
        return path.empty() ? Platform::fullPathForDirectory(name) : path;
    }

    Strings listFiles(Name name) const override
    {
        Strings found;
        return list(name, false, found) ? found : Platform::listFiles(name);
    }

    void listFilesRecursively(Name name, Strings *found) const override
    {
        if (!list(name, true, *found)) {
            Platform::listFilesRecursively(name, found);
        }
    }

    bool createDirectories(Name path) const override
    {
        return creatingDirectory([&] { return Platform::createDirectories(path); });
    }

private:
    struct Settings {
        std::string root;
        Strings searchPaths;
        Strings originalSearchPaths;
    };

    static Settings settingsOf(const Root &old)
    {
        return {old.getDefaultResourceRootPath(), old.getSearchPaths(),
                old.getOriginalSearchPaths()};
    }

    void adopt(const Settings &settings)
    {
        _defaultResRootPath = settings.root;
        _searchPathArray = settings.searchPaths;
        _originalSearchPaths = settings.originalSearchPaths;
    }
};

} // namespace larder::detail

namespace larder::axmol
{
using namespace engine;
} // namespace larder::axmol

#undef LARDER_AXMOL_PLATFORM

#endif
