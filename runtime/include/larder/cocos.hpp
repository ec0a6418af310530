/* Larder as the FileUtils of cocos2d-x 3.13 to 4.0. A game needs one line, first in
 * AppDelegate::applicationDidFinishLaunching:
 *
 *     larder::cocos::install("game.lpak");
 *
 * <larder/engine.hpp> describes that call and the others. */
#ifndef LARDER_COCOS_HPP
#define LARDER_COCOS_HPP

#include <larder/engine.hpp>

#include "cocos2d.h"

#include "2d/CCFontAtlas.h"
#include "2d/CCFontAtlasCache.h"
#include "ui/UIButton.h"
#include "ui/UIImageView.h"
#include "ui/UIScale9Sprite.h"

#if CC_TARGET_PLATFORM == CC_PLATFORM_WIN32
#include "platform/win32/CCFileUtils-win32.h"
#define LARDER_COCOS_PLATFORM FileUtilsWin32
#elif CC_TARGET_PLATFORM == CC_PLATFORM_ANDROID
#include "platform/android/CCFileUtils-android.h"
#define LARDER_COCOS_PLATFORM FileUtilsAndroid
#elif CC_TARGET_PLATFORM == CC_PLATFORM_IOS || CC_TARGET_PLATFORM == CC_PLATFORM_MAC
#ifndef __OBJC__
class NSBundle; /* which the header names even in plain C++ */
#endif
#include "platform/apple/CCFileUtils-apple.h"
#define LARDER_COCOS_PLATFORM FileUtilsApple
#elif CC_TARGET_PLATFORM == CC_PLATFORM_LINUX
#include "platform/linux/CCFileUtils-linux.h"
#define LARDER_COCOS_PLATFORM FileUtilsLinux
#else
#error "Larder knows the FileUtils of Windows, Android, iOS, macOS and Linux only"
#endif

#if COCOS2D_VERSION < 0x00031300
#error "Larder needs cocos2d-x 3.13 or later"
#endif

/* 3.15 brought listings. 3.17.1 brought a lock, const methods and fullPathForDirectory. */
#define LARDER_COCOS_3_15 (COCOS2D_VERSION >= 0x00031500)
#define LARDER_COCOS_3_17_1 (COCOS2D_VERSION >= 0x00031701)
#if LARDER_COCOS_3_17_1
#define LARDER_COCOS_CONST const
#else
#define LARDER_COCOS_CONST
#endif

/* 3.14 taught sprites to stretch. 4.0 put a backend in front of OpenGL and Metal. */
#define LARDER_ENGINE_AXMOL 0
#define LARDER_ENGINE_STRETCHES (COCOS2D_VERSION >= 0x00031400)
#define LARDER_ENGINE_BACKEND (COCOS2D_VERSION >= 0x00040000)
#ifdef CC_USE_METAL
#define LARDER_ENGINE_OPENGL 0
#else
#define LARDER_ENGINE_OPENGL 1
#endif
#if LARDER_ENGINE_BACKEND && LARDER_ENGINE_OPENGL
#include "renderer/backend/opengl/TextureGL.h"
#endif

namespace larder
{
namespace detail
{
namespace cc = cocos2d;
#if LARDER_ENGINE_BACKEND
using FastMap = cc::FastTMXTiledMap;
using FastLayer = cc::FastTMXLayer;
#else
using FastMap = cc::experimental::TMXTiledMap;
using FastLayer = cc::experimental::TMXLayer;
#endif
} // namespace detail
} // namespace larder

#include <larder/detail/changes.hpp>

namespace larder
{
namespace detail
{

struct Cocos {
    using Root = cocos2d::FileUtils;
    using Platform = cocos2d::LARDER_COCOS_PLATFORM;
    using Name = const std::string &;
    using Buffer = cocos2d::ResizableBuffer;

    static constexpr int target = CC_TARGET_PLATFORM;
    static constexpr bool isPhone = target == CC_PLATFORM_IOS || target == CC_PLATFORM_ANDROID;
    static constexpr bool asksBundle = target == CC_PLATFORM_IOS || target == CC_PLATFORM_MAC;
    static constexpr bool ignoresCase = target == CC_PLATFORM_WIN32 || target == CC_PLATFORM_MAC;
    static constexpr bool directoriesAreFiles =
        asksBundle || (target == CC_PLATFORM_LINUX && !LARDER_COCOS_3_17_1);
    static constexpr larder_fileutils_form directoryForm =
        LARDER_COCOS_3_17_1 ? LARDER_FILEUTILS_IN_FRONT : LARDER_FILEUTILS_AS_A_FILE;
    static constexpr bool listsBareFiles = target == CC_PLATFORM_ANDROID;
    static constexpr bool listsDots = true;
    static constexpr bool hasStreams = false;
    static constexpr bool addingAlwaysGrows = true;
#if defined(COCOS2D_DEBUG) && COCOS2D_DEBUG > 0
    static constexpr bool isDebugBuild = true;
#else
    static constexpr bool isDebugBuild = false;
#endif

    static void log(const char *line)
    {
        cocos2d::log("larder: %s", line);
    }

    static void logMiss(Name name)
    {
        CCLOG("larder: no file found for %s", name.c_str());
        (void)name;
    }

    static void createDirectory(Name path)
    {
        Root::getInstance()->createDirectory(path);
    }

    /* Resizing a Data to nothing leaves it with a freed pointer, so it keeps one zero byte. */
    static void discard(Buffer &buffer)
    {
        if (!dynamic_cast<cocos2d::ResizableBufferAdapter<cocos2d::Data> *>(&buffer)) {
            buffer.resize(0);
        } else if (buffer.buffer()) {
            buffer.resize(1);
            *static_cast<char *>(buffer.buffer()) = 0;
        }
    }

    /* Formats that a game or a sheet asks for, to save memory. */
    template <class Format> static bool isReduced(Format format)
    {
        return format == Format::RGBA4444 || format == Format::RGB565 || format == Format::RGB5A1;
    }
};

class EngineFileUtils final : public ChangingFileUtils<Cocos>
{
    friend class ChangingFileUtils<Cocos>;

public:
    using Root::createDirectory;
    using Root::getContents;
    using Root::getDataFromFile;
    using Root::getFileSize;
    using Root::writeDataToFile;
    using Root::writeValueMapToFile;
    using Root::writeValueVectorToFile;

    /* ---- Reading ----------------------------------------------------------------------------- */

    Status getContents(Name name, cocos2d::ResizableBuffer *buffer) LARDER_COCOS_CONST override
    {
        return contents(name, buffer,
                        [&](Name path) { return this->Platform::getContents(path, buffer); });
    }

    /* The stock call drops the status, and would hand on the byte that `discard` left. */
    cocos2d::Data getDataFromFile(Name name) LARDER_COCOS_CONST override
    {
        cocos2d::Data data = Platform::getDataFromFile(name);
        std::string again;
        if (data.getSize() == 1 && getContents(name, &again) != Status::OK) {
            data.clear();
        }
        return data;
    }

    long getFileSize(Name name) LARDER_COCOS_CONST override
    {
        return sizeOf<long>(name, [&](Name path) { return this->Platform::getFileSize(path); });
    }

    cocos2d::ValueMap getValueMapFromFile(Name name) LARDER_COCOS_CONST override
    {
        return dictionary(name, [&] { return this->Platform::getValueMapFromFile(name); });
    }

    /* Apple's class opens the path itself. */
    cocos2d::ValueVector getValueVectorFromFile(Name name) LARDER_COCOS_CONST override
    {
        return Platform::getValueVectorFromFile(Cocos::asksBundle ? realPath(name) : name);
    }

#if LARDER_COCOS_3_15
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
#endif

    /* ---- Rules ------------------------------------------------------------------------------- */

    /* The engine keys font atlases on this. */
    std::string getNewFilename(Name name) const override
    {
        std::string target = Platform::getNewFilename(name);
        if (kindByExtension(target) != Loaded::Kind::Font) {
            return target;
        }
        const Guard guard(lock());
        catchUp();
        const std::string path = resolve(name);
        return path.empty() ? target : loaded_.fontKey(target, path, resolver());
    }

    /* A companion's bare name must not be taken for some font's. */
    std::string fullPathFromRelativeFile(Name name, Name file) LARDER_COCOS_CONST override
    {
        return file.substr(0, file.rfind('/') + 1) + Platform::getNewFilename(name);
    }

    void setSearchResolutionsOrder(const Strings &order) override
    {
        const Guard guard(lock());
        Platform::setSearchResolutionsOrder(order);
        followRules();
    }

    void addSearchResolutionsOrder(Name order, const bool front = false) override
    {
        const Guard guard(lock());
        Platform::addSearchResolutionsOrder(order, front);
        followRules();
    }

    void setFilenameLookupDictionary(const cocos2d::ValueMap &dictionary) override
    {
        const Guard guard(lock());
        Platform::setFilenameLookupDictionary(dictionary);
        Strings targets;
        std::vector<larder_alias> aliases;
        targets.reserve(dictionary.size());
        aliases.reserve(dictionary.size());
        for (const auto &entry : dictionary) {
            targets.push_back(entry.second.asString());
            aliases.push_back({entry.first.c_str(), targets.back().c_str()});
        }
        larder_fileutils_set_aliases(files(), aliases.data(), aliases.size());
        followRules();
    }

    /* ---- Writing ----------------------------------------------------------------------------- */

    bool createDirectory(Name path) LARDER_COCOS_CONST override
    {
        return creatingDirectory([&] { return this->Platform::createDirectory(path); });
    }

    bool writeDataToFile(const cocos2d::Data &data, Name path) LARDER_COCOS_CONST override
    {
        return writing(path, [&] { return this->Platform::writeDataToFile(data, path); });
    }

    bool writeValueMapToFile(const cocos2d::ValueMap &map, Name path) LARDER_COCOS_CONST override
    {
        return writing(path, [&] { return this->Platform::writeValueMapToFile(map, path); });
    }

    bool writeValueVectorToFile(const cocos2d::ValueVector &vector,
                                Name path) LARDER_COCOS_CONST override
    {
        return writing(path, [&] { return this->Platform::writeValueVectorToFile(vector, path); });
    }

private:
    struct Settings {
        std::string root;
        Strings searchPaths;
        Strings originalSearchPaths;
        Strings resolutions;
        cocos2d::ValueMap aliases;
    };

    /* Member pointers reach what is protected in another instance. */
    static Settings settingsOf(const Root &old)
    {
        Settings settings;
        settings.root = old.*&EngineFileUtils::_defaultResRootPath;
        settings.searchPaths = old.getSearchPaths();
#if LARDER_COCOS_3_15
        settings.originalSearchPaths = old.getOriginalSearchPaths();
#endif
        settings.resolutions = old.getSearchResolutionsOrder();
        settings.aliases = old.*&EngineFileUtils::_filenameLookupDict;
        return settings;
    }

    void adopt(const Settings &settings)
    {
        _defaultResRootPath = settings.root;
        _searchPathArray = settings.searchPaths;
#if LARDER_COCOS_3_15
        _originalSearchPaths = settings.originalSearchPaths;
#endif
        _searchResolutionsOrderArray = settings.resolutions;
        setFilenameLookupDictionary(settings.aliases);
    }

    Strings resolutions() const override
    {
        return _searchResolutionsOrderArray;
    }

#if LARDER_COCOS_3_17_1
    std::recursive_mutex &lock() const override
    {
        return _mutex;
    }

    std::string fullPathForDirectory(Name name) const override
    {
        const std::string path = isAbsolute(name) ? name : directory(name);
        return path.empty() ? Platform::fullPathForDirectory(name) : path;
    }
#endif
};

} // namespace detail

namespace cocos
{
using namespace engine;
} // namespace cocos
} // namespace larder

#undef LARDER_COCOS_PLATFORM
#undef LARDER_COCOS_3_15
#undef LARDER_COCOS_3_17_1
#undef LARDER_COCOS_CONST

#endif
