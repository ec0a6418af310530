/* What a cocos2d-x or axmol game calls. Include <larder/cocos.hpp> or <larder/axmol.hpp>, which
 * offer all of this as larder::cocos and larder::axmol.
 *
 * The calls are templates only because the engine's header defines `Files` later. Never name it. */
#ifndef LARDER_ENGINE_HPP
#define LARDER_ENGINE_HPP

#include <larder/update.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace larder
{
namespace detail
{

class EngineFileUtils;

/* Only a game that asks for updates refers to these, and so has to link them. */
struct UpdateCalls {
    decltype(&larder_update_open_url) open;
    decltype(&larder_update_close) close;
    decltype(&larder_update_poll) poll;
    decltype(&larder_update_download) download;
    decltype(&larder_update_switch) switchRelease;
    decltype(&larder_update_go_back) goBack;
};

inline const UpdateCalls *updateCalls()
{
    static const UpdateCalls calls = {larder_update_open_url, larder_update_close,
                                      larder_update_poll,     larder_update_download,
                                      larder_update_switch,   larder_update_go_back};
    return &calls;
}

template <class Files> Files *installed()
{
    return dynamic_cast<Files *>(Files::getInstance());
}

template <class Files> Files *installedFor(const char *call)
{
    Files *files = installed<Files>();
    if (!files) {
        Files::logNotInstalled(call);
    }
    return files;
}

} // namespace detail

namespace engine
{

using Paths = std::vector<std::string>;

/* Keeps the pack at the newest release that `larder publish` has put at the URL. With nothing more
 * set, a release is downloaded unasked and used from the next start. Failures are logged, and the
 * game keeps the assets that it has. Link larder::update_url. */
struct Updates {
    Updates() = default;
    Updates(std::string folderUrl, std::string channelName, std::string publicKeyText)
        : url(std::move(folderUrl)), channel(std::move(channelName)),
          publicKey(std::move(publicKeyText)), calls(detail::updateCalls())
    {
    }

    std::string url;
    std::string channel;
    std::string publicKey; /* the text of NAME.public */
    std::string state;     /* where downloads go; default: off phones, in the writable path */
    bool switchAtOnce = false;

    /* These are called on the engine's thread. If the first is set, a release waits for
     * downloadUpdate, so that the player can be asked. */
    std::function<void(uint64_t bytes)> onAvailable;
    std::function<void(uint64_t done, uint64_t total)> onProgress;
    std::function<void()> onReady; /* the next start, or switchRelease, takes it */
    std::function<void(const Paths &changed)> onSwitch; /* after the engine's caches have them */
    /* Sets the updater's other options, such as `http` and `trial_starts`. */
    std::function<void(larder_update_options &)> configure;

    const detail::UpdateCalls *calls = nullptr; /* not for games */
};

struct Options {
    std::string patch;                       /* mounted if it is there; from the writable path */
    const larder_keyring *keyring = nullptr; /* must outlive the FileUtils */
    larder_live live = LARDER_LIVE_LAST;
    bool skipChecks = false;
    std::string cacheDirectory; /* for copies of packed sounds; default: the platform's */

    bool reload = false; /* show edited files, and a pack that is made again, as the game runs */
    std::function<void(const Paths &changed)> onReload; /* after the engine's caches have them */
    /* The folder that was packed; default: the root. `reload` reads it in front of the pack.
     * Otherwise a debug build only logs that the pack is stale. */
    std::string sources;
    std::string trace; /* a file in the writable path, to record for `larder check --trace` */

    Updates updates;  /* = {url, channel, publicKey} */
    std::string mods; /* a folder of them, from the writable path; see <larder/mods.h> */
};

/* Makes Larder the engine's FileUtils, keeping what has been set on the old one. True if the pack
 * is mounted; otherwise the log says why, and the game runs on loose files. */
template <class Files = detail::EngineFileUtils>
bool install(const std::string &pack = "", const Options &options = {})
{
    return Files::template install<Files>(pack, options);
}

/* Mounts a patch, another pack or a directory; a relative path starts at the writable path. The
 * engine's caches and scenes take up what it changes, and those full paths go to `changed`. Call it
 * and the other calls that change layers on the engine's thread. A failure is logged, and changes
 * nothing. */
template <class Files = detail::EngineFileUtils>
bool mount(const std::string &path, Paths *changed = nullptr)
{
    auto *files = detail::installedFor<Files>("mount");
    return files && files->mount(path, changed);
}

/* Takes away the pack or directory that `mount` was given this path for. */
template <class Files = detail::EngineFileUtils>
bool unmount(const std::string &path, Paths *changed = nullptr)
{
    auto *files = detail::installedFor<Files>("unmount");
    return files && files->unmount(path, changed);
}

/* Goes back to the pack as it was shipped. */
template <class Files = detail::EngineFileUtils> bool removePatch(Paths *changed = nullptr)
{
    auto *files = detail::installedFor<Files>("removePatch");
    return files && files->removePatch(changed);
}

/* Fetches the release that `onAvailable` told of. */
template <class Files = detail::EngineFileUtils> void downloadUpdate()
{
    if (auto *files = detail::installedFor<Files>("downloadUpdate")) {
        files->downloadUpdate();
    }
}

/* Takes up the release that `onReady` told of, on any frame. */
template <class Files = detail::EngineFileUtils> bool switchRelease()
{
    auto *files = detail::installedFor<Files>("switchRelease");
    return files && files->changeRelease(&detail::UpdateCalls::switchRelease);
}

/* Gives the running release up for the one before, as larder_update_go_back does. */
template <class Files = detail::EngineFileUtils> bool goBack()
{
    auto *files = detail::installedFor<Files>("goBack");
    return files && files->changeRelease(&detail::UpdateCalls::goBack);
}

/* For larder_update_confirm, larder_update_cancel and the like; null without updates. */
template <class Files = detail::EngineFileUtils> larder_update *updater()
{
    auto *files = detail::installed<Files>();
    return files ? files->updater() : nullptr;
}

/* Changes layers through the C API, as larder_mount_mods does. `call` passes its three arguments
 * on, as `on_change`, `user` and `error`. */
using Change = std::function<larder_status(larder_path_fn, void *, larder_error *)>;

template <class Files = detail::EngineFileUtils>
bool change(const Change &call, Paths *changed = nullptr)
{
    auto *files = detail::installedFor<Files>("change");
    return files && files->change(call, changed);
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
