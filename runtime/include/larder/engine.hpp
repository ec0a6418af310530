/* What a cocos2d-x or axmol game calls. Include <larder/cocos.hpp> or <larder/axmol.hpp>, which
 * offer all of this as larder::cocos and larder::axmol.
 *
 * The calls are templates only because the engine's header defines `Files` later. Never name it. */
#ifndef LARDER_ENGINE_HPP
#define LARDER_ENGINE_HPP

#include <larder/larder.h>

#include <string>
#include <vector>

namespace larder
{
namespace detail
{

class EngineFileUtils;

template <class Files> Files *installed()
{
    return dynamic_cast<Files *>(Files::getInstance());
}

} // namespace detail

namespace engine
{

struct Options {
    std::string patch;                       /* mounted if it is there; from the writable path */
    const larder_keyring *keyring = nullptr; /* must outlive the FileUtils */
    larder_live live = LARDER_LIVE_LAST;
    bool skipChecks = false;
    std::string cacheDirectory; /* for copies of packed sounds; default: the platform's */
};

/* Makes Larder the engine's FileUtils, keeping what has been set on the old one. True if the pack
 * is mounted; otherwise the log says why, and the game runs on loose files. */
template <class Files = detail::EngineFileUtils>
bool install(const std::string &pack = "", const Options &options = {})
{
    return Files::template install<Files>(pack, options);
}

/* Mounts a patch, another pack or a directory; a relative path starts at the writable path. What a
 * patch or pack changes is dropped from the engine's caches, and its full paths go to `changed`.
 * Call it on the engine's thread. A failure is logged, and changes nothing. */
template <class Files = detail::EngineFileUtils>
bool mount(const std::string &path, std::vector<std::string> *changed = nullptr)
{
    auto *files = detail::installed<Files>();
    return files && files->mount(path, changed);
}

/* Goes back to the pack as it was shipped, in the same way. */
template <class Files = detail::EngineFileUtils>
bool removePatch(std::vector<std::string> *changed = nullptr)
{
    auto *files = detail::installed<Files>();
    return files && files->removePatch(changed);
}

/* A path for fopen and the like. A packed file is copied to the cache, to be read only. */
template <class Files = detail::EngineFileUtils> std::string realPath(typename Files::Name name)
{
    auto *files = detail::installed<Files>();
    return files ? files->realPath(name) : Files::getInstance()->fullPathForFilename(name);
}

/* For the C API and the other adapters; null before install. It lasts as long as the FileUtils. Set
 * rules through the engine, not on it. */
template <class Files = detail::EngineFileUtils> larder_context *context()
{
    auto *files = detail::installed<Files>();
    return files ? files->context() : nullptr;
}

} // namespace engine
} // namespace larder

#endif
