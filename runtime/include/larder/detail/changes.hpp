/* The part of the FileUtils subclass that installs it, changes its layers, and follows edits and
 * updates. */
#ifndef LARDER_DETAIL_CHANGES_HPP
#define LARDER_DETAIL_CHANGES_HPP

#include <larder/detail/fileutils.hpp>
#include <larder/detail/reload_fonts.hpp>
#include <larder/detail/reload_maps.hpp>

#include <larder/inspect.h>
#include <larder/mods.h>

namespace larder
{
namespace detail
{

template <class Engine> class ChangingFileUtils : public FileUtilsOver<Engine>
{
    using Base = FileUtilsOver<Engine>;

protected:
    using Guard = typename Base::Guard;

public:
    using Root = typename Engine::Root;
    using Platform = typename Engine::Platform;

    ~ChangingFileUtils() override
    {
        writeTrace();
    }

    /* Replaces the engine's instance with a `Subclass`, which takes over its settings. */
    template <class Subclass>
    static bool install(const std::string &pack, const engine::Options &options)
    {
        const Root &old = *Root::getInstance();
        std::unique_ptr<Subclass> created(new Subclass);
        Subclass &fresh = *created;
        fresh.writable_ = old.getWritablePath();
        if (!fresh.handles_->template open<Engine>(pack, options, fresh.writable_)) {
            return false;
        }
        const auto settings = Subclass::settingsOf(old);
        Root::setDelegate(created.release());
        /* Only now: on Android, the old instance's destructor closes what init opens. */
        fresh.init();
        fresh.Platform::setWritablePath(fresh.writable_);
        fresh.adopt(settings);
        fresh.purgeCachedEntries();
        fresh.startWatching(options);
        if (!options.mods.empty()) {
            fresh.mountMods(options.mods);
        }
        return larder_fileutils_layer(fresh.files()) != 0;
    }

    static void logNotInstalled(const char *call)
    {
        Engine::log((std::string(call) + " needs install first, also after Director::restart, "
                                         "which brings the stock FileUtils back")
                        .c_str());
    }

    /* The caller may keep what it lends, on any thread, so nothing is reclaimed from now on. */
    larder_context *context()
    {
        const Guard guard(this->lock());
        if (!lent_) {
            lent_.reset(new Pin(this->handles_->context));
        }
        return this->handles_->context;
    }

    bool mount(const std::string &path, Strings *changed)
    {
        const auto call = [&](larder_path_fn, void *, larder_error *error) {
            const std::string full = fromWritable(path);
            larder_layer layer;
            const larder_status status =
                larder_fileutils_mount(this->files(), full.c_str(), &layer, error);
            if (status == LARDER_OK && layer != 0) {
                mounted_.emplace(full, layer);
            }
            return status;
        };
        return change(call, changed);
    }

    bool unmount(const std::string &path, Strings *changed)
    {
        const auto found = mounted_.find(fromWritable(path));
        if (found == mounted_.end()) {
            Engine::log((path + " is no pack or directory that mount was given").c_str());
            return false;
        }
        const auto call = [&](larder_path_fn, void *, larder_error *error) {
            const larder_status status =
                larder_fileutils_unmount(this->files(), found->second, error);
            if (status == LARDER_OK) {
                mounted_.erase(found);
            }
            return status;
        };
        return change(call, changed);
    }

    bool removePatch(Strings *changed)
    {
        if (updater()) {
            Engine::log("with updates, call goBack in place of removePatch");
            return false;
        }
        const auto call = [this](larder_path_fn gather, void *user, larder_error *error) {
            return larder_remove_patch(this->handles_->context,
                                       larder_fileutils_layer(this->files()), gather, user, error);
        };
        return change(call, changed);
    }

    bool change(const engine::Change &call, Strings *changed)
    {
        Changes changes;
        {
            const Guard guard(this->lock());
            this->catchUp();
            this->loaded_.forEach(Loaded::Kind::Map, [this](Loaded &map) {
                map.text = this->reload_ ? map.text : this->textAt(map.file.path);
            });
            larder_error error = {};
            if (call(larder_fileutils_gather, this->files(), &error) != LARDER_OK) {
                Engine::log(error.message);
                return false;
            }
            changes = takeChanges(larder_fileutils_take_changes(this->files()));
        }
        showChanges(changes);
        if (changed) {
            changed->swap(changes.paths);
        }
        return true;
    }

    larder_update *updater() const
    {
        return this->handles_->updater;
    }

    void downloadUpdate()
    {
        if (hasUpdater()) {
            updates().calls->download(updater());
        }
    }

    bool changeRelease(decltype(&UpdateCalls::goBack) which)
    {
        const auto call = [&](larder_path_fn gather, void *user, larder_error *error) {
            return (updates().calls->*which)(updater(), gather, user, error);
        };
        Strings changed;
        if (!hasUpdater() || !change(call, &changed)) {
            return false;
        }
        tell(changed.empty() ? nullptr : updates().onSwitch, changed);
        return true;
    }

private:
    /* It takes a copy of the callback, since the game may install again from it. */
    template <class Callback, class... Arguments>
    static void tell(Callback callback, const Arguments &...arguments)
    {
        if (callback) {
            callback(arguments...);
        }
    }

    const engine::Updates &updates() const
    {
        return this->handles_->updates;
    }

    bool hasUpdater() const
    {
        if (!updater()) {
            Engine::log("there is no updater: install needs the option updates, and its pack");
        }
        return updater() != nullptr;
    }

    void mountMods(const std::string &folder)
    {
        const auto call = [&](larder_path_fn gather, void *user, larder_error *) {
            larder_mods_options options = {};
            options.struct_size = sizeof options;
            options.on_change = gather;
            options.user = user;
            options.on_mod = [](void *, const larder_mod *mod) {
                if (mod->message) {
                    logForC<Engine>(nullptr, mod->message);
                }
            };
            larder_error error;
            if (larder_mount_mods(this->handles_->context, fromWritable(folder).c_str(), &options,
                                  &error) != LARDER_OK) {
                Engine::log(("not all of " + folder + " is mounted: " + error.message).c_str());
            }
            return LARDER_OK; /* the other mods are */
        };
        change(call, nullptr);
    }

    std::string fromWritable(const std::string &path) const
    {
        return this->isAbsolute(path) ? path : this->writable_ + path;
    }

    Changes takeChanges(larder_name gathered)
    {
        Changes changes;
        for (size_t at = 0; at < gathered.length; at += changes.paths.back().size() + 1) {
            changes.paths.emplace_back(gathered.text + at);
        }
        this->purgeCachedEntries();
        this->loaded_.forEach(Loaded::Kind::Sheet,
                              [&](const Loaded &sheet) { changes.sheets.push_back(sheet); });
        this->loaded_.forEach(Loaded::Kind::Map, [&](Loaded &map) {
            changes.maps.push_back(map);
            map.text = this->reload_ ? map.text : nullptr;
        });
        changes.stale = this->loaded_.takeStale(changes.paths, this->resolver());
        return changes;
    }

    void showChanges(const Changes &changes)
    {
        if (changes.paths.empty() || !cc::Director::getInstance()->getTextureCache()) {
            return;
        }
        choices_.forgetDeadNodes();
        MapReload<Engine> maps(changes, choices_);
        const Replacements replacements = CacheReload<Engine>::run(changes, maps.tilesetsInDoubt());
        maps.run(replacements);
        NodeReload::run(replacements, choices_);
        FontReload<Engine>::run(changes);
    }

    /* ---- Each frame -------------------------------------------------------------------------- */

    /* The scheduler may outlast this instance, so its callback asks for the one in force. */
    void startWatching(const engine::Options &options)
    {
        this->reload_ = options.reload;
        onReload_ = options.onReload;
        larder_error error;
        if (!options.trace.empty()) {
            trace_ = fromWritable(options.trace);
            if (larder_record(this->handles_->context, true, &error) != LARDER_OK) {
                Engine::log(error.message);
            }
        }
        if (options.reload || !trace_.empty() || updates().calls) {
            static char target;
            cc::Scheduler &scheduler = *cc::Director::getInstance()->getScheduler();
            scheduler.unschedule("larder", &target);
            scheduler.schedule(onFrame, &target, 0, false, "larder");
        }
    }

    static void onFrame(float seconds)
    {
        if (auto *self = dynamic_cast<ChangingFileUtils *>(Root::getInstance())) {
            /* A phone ends a game without a word, so the trace cannot wait for the destructor. */
            self->sinceTrace_ += seconds;
            if (self->sinceTrace_ >= secondsBetweenTraces) {
                self->writeTrace();
            }
            if (self->reload_) {
                self->pollEdits();
            }
        }
        /* Asked again, since the game may have installed anew from a callback. */
        auto *self = dynamic_cast<ChangingFileUtils *>(Root::getInstance());
        if (self && self->updater()) {
            self->pollUpdates();
        }
    }

    /* At most one callback a frame. The updater checks again and again, but the game hears of each
     * release once. */
    void pollUpdates()
    {
        larder_update_progress now = {};
        now.struct_size = sizeof now;
        const larder_update_phase phase = updates().calls->poll(updater(), &now, nullptr);
        if (phase == LARDER_UPDATE_AVAILABLE && isNews(toldAvailable_, now.newest, now.total)) {
            toldProgress_ = {0, now.total};
            tell(updates().onAvailable, now.total);
        } else if (phase == LARDER_UPDATE_DOWNLOADING &&
                   isNews(toldProgress_, now.done, now.total)) {
            tell(updates().onProgress, now.done, now.total);
        } else if (phase == LARDER_UPDATE_READY && toldProgress_.first != toldProgress_.second) {
            toldProgress_.first = toldProgress_.second; /* the last bytes came between two frames */
            tell(updates().onProgress, toldProgress_.first, toldProgress_.second);
        } else if (phase == LARDER_UPDATE_READY && isNews(toldReady_, now.newest, 1)) {
            if (updates().switchAtOnce) {
                changeRelease(&UpdateCalls::switchRelease);
            } else {
                tell(updates().onReady);
            }
        }
    }

    using Told = std::pair<uint64_t, uint64_t>;

    static bool isNews(Told &told, uint64_t first, uint64_t second)
    {
        const Told before = told;
        told = {first, second};
        return told != before;
    }

    void pollEdits()
    {
        Changes changes;
        {
            const Guard guard(this->lock());
            this->catchUp();
            larder_fileutils_poll(this->files());
            const larder_name gathered = larder_fileutils_take_changes(this->files());
            if (gathered.length == 0) {
                return;
            }
            changes = takeChanges(gathered);
        }
        showChanges(changes);
        tell(onReload_, changes.paths);
    }

    void writeTrace()
    {
        sinceTrace_ = 0;
        larder_error error;
        if (!trace_.empty() &&
            larder_write_trace(this->handles_->context, trace_.c_str(), &error) != LARDER_OK) {
            Engine::log(error.message);
        }
    }

    static constexpr float secondsBetweenTraces = 5;

    std::unique_ptr<Pin> lent_;
    std::multimap<std::string, larder_layer> mounted_;
    GameChoices choices_;
    Told toldAvailable_;
    Told toldProgress_;
    Told toldReady_;
    std::function<void(const Strings &)> onReload_;
    std::string trace_;
    float sinceTrace_ = 0;
};

} // namespace detail
} // namespace larder

#endif
