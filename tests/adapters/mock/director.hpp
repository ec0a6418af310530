/* A stand-in for the engines' Director, which holds the other stand-ins together. */
#ifndef LARDER_TESTS_MOCK_DIRECTOR_HPP
#define LARDER_TESTS_MOCK_DIRECTOR_HPP

#include "fonts.hpp"
#include "maps.hpp"

#include <functional>

namespace mock
{

struct Scheduler {
    void schedule(const std::function<void(float)> &callback, void *, float, bool,
                  const std::string &key)
    {
        callbacks.emplace(key, callback);
    }

    void unschedule(const std::string &key, void *)
    {
        callbacks.erase(key);
    }

    void update(float seconds) const
    {
        for (const auto &entry : callbacks) {
            entry.second(seconds);
        }
    }

    std::map<std::string, std::function<void(float)>> callbacks;
};

class Director : public Singleton<Director>
{
public:
    TextureCache *getTextureCache()
    {
        return &textures();
    }

    Scheduler *getScheduler()
    {
        return &scheduler_;
    }

    EventDispatcher *getEventDispatcher()
    {
        return &events_;
    }

    Node *getNotificationNode() const
    {
        return nullptr;
    }

    float getContentScaleFactor() const
    {
        return 1;
    }

    Scene *pushScene()
    {
        _scenesStack.push_back(Ref::make<Scene>());
        return _scenesStack.back();
    }

    void popScenes()
    {
        _scenesStack.clear();
    }

    Scene *getRunningScene() const
    {
        return _scenesStack.empty() ? nullptr : _scenesStack.back();
    }

    /* The scene that was running leaves the stack, and events are off until the transition ends. */
    void startTransitionTo(Scene *next)
    {
        auto *transition = Ref::make<TransitionScene>();
        transition->_inScene = next;
        transition->_outScene = _scenesStack.back();
        _scenesStack.back() = transition;
        events_.setEnabled(false);
    }

    void reset()
    {
        FileUtils::setDelegate(nullptr);
        Image::setPNGPremultipliedAlphaEnabled(true);
        *this = {};
        *AnimationCache::getInstance() = {};
        *SpriteFrameCache::getInstance() = {};
        textures() = {};
        FontAtlasCache::atlases().clear();
        FontFNT::purgeCachedData();
        for (const auto &object : Ref::all()) {
            object->letGo();
        }
        Ref::all().clear();
    }

protected:
    Vector<Scene *> _scenesStack;

private:
    Scheduler scheduler_;
    EventDispatcher events_;
};

} // namespace mock

#endif
