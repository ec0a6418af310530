/* Brings changed textures, sheets and animations into the engine's caches.
 *
 * A repainted picture goes into the texture that shows it. One of another size or arrangement gets
 * another texture, and nodes are moved to that. So a node that cannot be found or moved, such as a
 * sprite in a pool, goes on drawing the old picture whole. Frames keep their objects, because
 * animations and the game hold pointers to them.
 *
 * Like the other reload_ headers, this follows the engine's own, and knows its namespace as `cc`. A
 * member pointer, taken in a subclass, reaches what is protected in any instance. */
#ifndef LARDER_DETAIL_RELOAD_CACHES_HPP
#define LARDER_DETAIL_RELOAD_CACHES_HPP

#include <larder/detail/fileutils.hpp>

namespace larder
{
namespace detail
{

/* ---- What a game sets on a texture ----------------------------------------------------------- */

template <class Size> bool isPowerOfTwo(Size size)
{
    return (size & (size - 1)) == 0;
}

/* The engines repeat only such a texture, and give only such a one mipmaps. */
inline bool canRepeat(const cc::Texture2D &texture)
{
    return isPowerOfTwo(texture.getPixelsWide()) && isPowerOfTwo(texture.getPixelsHigh());
}

#if LARDER_ENGINE_OPENGL
/* The engines do not tell what was set, but OpenGL does. */
class Sampling
{
public:
    explicit Sampling(const cc::Texture2D &texture)
    {
        GLint bound = 0;
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
        glBindTexture(GL_TEXTURE_2D, nameOf(texture));
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &shrinking_);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &growing_);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &across_);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, &down_);
        glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>(bound));
    }

    void applyTo(cc::Texture2D &texture) const
    {
        if (growing_ == GL_NEAREST) {
            texture.setAliasTexParameters();
        } else {
            texture.setAntiAliasTexParameters();
        }
        const bool needsMipmaps = shrinking_ != GL_NEAREST && shrinking_ != GL_LINEAR;
        const GLint shrinking = needsMipmaps && !texture.hasMipmaps() ? growing_ : shrinking_;
#if LARDER_ENGINE_BACKEND
        texture.setTexParameters({filter(growing_), filter(shrinking), wrap(across_), wrap(down_)});
#else
        const auto wrap = [&](GLint mode) {
            return static_cast<GLuint>(canRepeat(texture) ? mode : GL_CLAMP_TO_EDGE);
        };
        texture.setTexParameters({static_cast<GLuint>(shrinking), static_cast<GLuint>(growing_),
                                  wrap(across_), wrap(down_)});
#endif
    }

private:
    static GLuint nameOf(const cc::Texture2D &texture)
    {
#if LARDER_ENGINE_AXMOL
        return static_cast<GLuint>(texture.getBackendTexture()->getHandler());
#elif LARDER_ENGINE_BACKEND
        return static_cast<cc::backend::Texture2DGL *>(texture.getBackendTexture())->getHandler();
#else
        return texture.getName();
#endif
    }

#if LARDER_ENGINE_BACKEND
    static cc::backend::SamplerFilter filter(GLint mode)
    {
        using Filter = cc::backend::SamplerFilter;
        switch (mode) {
        case GL_NEAREST:
            return Filter::NEAREST;
        case GL_NEAREST_MIPMAP_NEAREST:
            return Filter::NEAREST_MIPMAP_NEAREST;
        case GL_NEAREST_MIPMAP_LINEAR:
            return Filter::NEAREST_MIPMAP_LINEAR;
        case GL_LINEAR_MIPMAP_NEAREST:
            return Filter::LINEAR_MIPMAP_NEAREST;
        case GL_LINEAR_MIPMAP_LINEAR:
            return Filter::LINEAR_MIPMAP_LINEAR;
        default:
            return Filter::LINEAR;
        }
    }

    static cc::backend::SamplerAddressMode wrap(GLint mode)
    {
        using Mode = cc::backend::SamplerAddressMode;
        return mode == GL_REPEAT            ? Mode::REPEAT
               : mode == GL_MIRRORED_REPEAT ? Mode::MIRROR_REPEAT
                                            : Mode::CLAMP_TO_EDGE;
    }
#endif

    GLint shrinking_ = GL_LINEAR;
    GLint growing_ = GL_LINEAR;
    GLint across_ = GL_CLAMP_TO_EDGE;
    GLint down_ = GL_CLAMP_TO_EDGE;
};
#else
/* Metal cannot be asked. A texture keeps its own sampling, but another gets only its smoothing. */
class Sampling
{
public:
    explicit Sampling(const cc::Texture2D &texture) : smooth_(Access::isSmooth(texture))
    {
    }

    void applyTo(cc::Texture2D &texture) const
    {
        if (smooth_) {
            texture.setAntiAliasTexParameters();
        } else {
            texture.setAliasTexParameters();
        }
    }

private:
    struct Access : cc::Texture2D {
        static bool isSmooth(const cc::Texture2D &texture)
        {
#if LARDER_ENGINE_AXMOL
            /* A bit-field has no member pointer. */
            const auto flags = static_cast<const Access &>(texture)._flags;
            return (flags & cc::TextureFlag::ANTIALIAS_ENABLED) != 0;
#else
            return texture.*&Access::_antialiasEnabled;
#endif
        }
    };

    bool smooth_;
};
#endif

#if LARDER_ENGINE_BACKEND
struct BackendAccess : cc::backend::TextureBackend {
    /* The backend makes storage only when the format changes, and mipmaps only once. */
    static void prepareFor(cc::Texture2D &texture, cc::Image &image)
    {
        cc::backend::TextureBackend &backend = *texture.getBackendTexture();
        backend.*&BackendAccess::_hasMipmaps = false;
        if (image.getWidth() != texture.getPixelsWide() ||
            image.getHeight() != texture.getPixelsHigh()) {
            backend.*&BackendAccess::_textureFormat = cc::backend::PixelFormat::NONE;
        }
    }
};
#endif

/* ---- The caches ------------------------------------------------------------------------------ */

/* What the nodes need to know of a change. */
struct Replacements {
    struct Texture {
        cc::RefPtr<cc::Texture2D> old;
        cc::Texture2D *now;
        bool rearranged; /* a part of the old picture may lie elsewhere in the new one */
    };

    /* A frame that was changed in place, and what it was. */
    struct Frame {
        cc::RefPtr<cc::SpriteFrame> frame;
        cc::RefPtr<cc::Texture2D> texture;
        cc::Rect rect;
        cc::Vec2 anchor;
        cc::Rect centre;
    };

    const Texture *of(const cc::Texture2D *texture) const
    {
        const auto found = textures.find(texture);
        return found == textures.end() ? nullptr : &found->second;
    }

    std::map<const cc::Texture2D *, Texture> textures;
    std::map<const cc::SpriteFrame *, Frame> frames;
};

inline cc::Rect scaled(const cc::Rect &rect, float factor)
{
    return {rect.origin.x * factor, rect.origin.y * factor, rect.size.width * factor,
            rect.size.height * factor};
}

inline cc::Vec2 anchorOf(const cc::SpriteFrame &frame)
{
    return frame.hasAnchorPoint() ? frame.getAnchorPoint() : cc::Vec2(0.5F, 0.5F);
}

/* A texture that is replaced stays in the cache under another key, since games keep pointers that
 * they have not retained. removeUnusedTextures frees it, and the next change may fill it again. */
struct TextureCacheAccess : cc::TextureCache {
    static bool isLoading(const cc::TextureCache &cache)
    {
        return cache.*&TextureCacheAccess::_asyncRefCount > 0;
    }

    /* getTextureForKey would look a path that is not there up as a name. */
    static cc::Texture2D *at(const cc::TextureCache &cache, const std::string &path)
    {
        const auto &textures = cache.*&TextureCacheAccess::_textures;
        const auto found = textures.find(path);
        return found == textures.end() ? nullptr : found->second;
    }

    static void rename(cc::TextureCache &cache, const std::string &from, const std::string &to)
    {
        auto &textures = cache.*&TextureCacheAccess::_textures;
        cc::Texture2D *texture = textures.find(from)->second;
        textures.erase(from);
        textures.emplace(to, texture);
    }

    static void setAside(cc::TextureCache &cache, const std::string &path)
    {
        static unsigned long long serial = 1000000000; /* so that keys sort by age */
        rename(cache, path, path + " before change " + std::to_string(serial++));
    }

    /* By key, the oldest first. */
    static std::map<std::string, cc::Texture2D *> setAsideFor(const cc::TextureCache &cache,
                                                              const std::string &path)
    {
        const std::string start = path + " before change ";
        std::map<std::string, cc::Texture2D *> found;
        for (const auto &entry : cache.*&TextureCacheAccess::_textures) {
            if (entry.first.compare(0, start.size(), start) == 0) {
                found.emplace(entry.first, entry.second);
            }
        }
        return found;
    }
};

template <class Engine> class CacheReload
{
public:
    /* `rearranged` are pictures whose parts some changed file describes. */
    static Replacements run(const Changes &changes, StringSet rearranged)
    {
        CacheReload reload(changes, std::move(rearranged));
        reload.reloadAll();
        return std::move(reload.done_);
    }

private:
    using Frames = std::map<std::string, cc::RefPtr<cc::SpriteFrame>>;

    CacheReload(const Changes &changes, StringSet rearranged)
        : changes_(changes), rearranged_(std::move(rearranged))
    {
    }

    void reloadAll()
    {
        /* First, while each frame's texture still tells which sheet it is from. */
        std::map<std::string, std::pair<const Stale *, Frames>> sheets;
        for (const Stale &file : changes_.stale) {
            if (file.was.kind == Loaded::Kind::Sheet) {
                const Frames frames = framesFrom(file);
                sheets[file.was.file.path] = {&file, frames};
                if (!frames.empty()) {
                    rearranged_.insert(frames.begin()->second->getTexture()->getPath());
                }
            } else if (file.was.kind == Loaded::Kind::Image) {
                premultiplied_[file.was.file.path] = file.was.premultiplied;
            }
        }
        reloadTextures();
        for (const auto &sheet : sheets) {
            reloadSheet(*sheet.second.first, sheet.second.second);
        }
        for (const Loaded &sheet : changes_.sheets) {
            if (!done_.textures.empty() && !sheets.count(sheet.file.path)) {
                moveFrames(sheet);
            }
        }
        for (const Stale &file : changes_.stale) {
            if (file.was.kind == Loaded::Kind::Animations) {
                reloadAnimations(file);
            }
        }
    }

    /* ---- Textures ---------------------------------------------------------------------------- */

    /* Games turn premultiplying off around single loads. */
    class AsFirstLoaded
    {
    public:
        AsFirstLoaded(const CacheReload &reload, const std::string &path)
        {
            const auto found = reload.premultiplied_.find(path);
            if (found != reload.premultiplied_.end() && found->second != before_) {
                cc::Image::setPNGPremultipliedAlphaEnabled(found->second);
            }
        }
        AsFirstLoaded(const AsFirstLoaded &) = delete;
        AsFirstLoaded &operator=(const AsFirstLoaded &) = delete;
        ~AsFirstLoaded()
        {
            if (ImageAccess::premultipliesPngs() != before_) {
                cc::Image::setPNGPremultipliedAlphaEnabled(before_);
            }
        }

    private:
        const bool before_ = ImageAccess::premultipliesPngs();
    };

    static std::string stemOf(const std::string &path)
    {
        return path.substr(0, path.size() - extensionOf(path).size());
    }

    void reloadTextures()
    {
        for (const std::string &path : changes_.paths) {
            if (extensionOf(path) == ".atlas" || extensionOf(path) == ".fnt") {
                describedStems_.insert(stemOf(path));
            }
        }
        std::vector<std::pair<cc::Texture2D *, const Stale *>> moved;
        for (const Stale &file : changes_.stale) {
            if (file.was.kind == Loaded::Kind::Image && !file.now.path.empty() &&
                file.now.path != file.was.file.path) {
                moved.emplace_back(TextureCacheAccess::at(textures_, file.was.file.path), &file);
            }
        }
        for (const std::string &path : changes_.paths) {
            reloadTexture(path);
        }
        for (const auto &move : moved) {
            if (move.first) {
                followMove(*move.first, *move.second);
            }
        }
        for (const Stale &file : changes_.stale) {
            overtakeAsyncLoad(file);
        }
    }

    /* The pages of a skeleton's atlas and of a bitmap font have its name, and perhaps a number. */
    bool isRearranged(const std::string &path) const
    {
        const std::string stem = stemOf(path);
        return rearranged_.count(path) > 0 || describedStems_.count(stem) > 0 ||
               describedStems_.count(stem.substr(0, stem.find_last_not_of("_0123456789") + 1)) > 0;
    }

    /* What the game has set on a texture. */
    struct Settings {
        explicit Settings(const cc::Texture2D &texture)
            : format(texture.getPixelFormat()), mipmaps(texture.hasMipmaps()), sampling(texture)
        {
        }

        decltype(std::declval<cc::Texture2D>().getPixelFormat()) format;
        bool mipmaps;
        Sampling sampling;
    };

    /* A picture that could not repeat has lost that setting, but an earlier one still has it. */
    Settings settingsOf(const cc::Texture2D &texture, const std::string &path) const
    {
        const cc::Texture2D *source = &texture;
        if (!canRepeat(texture)) {
            for (const auto &earlier : TextureCacheAccess::setAsideFor(textures_, path)) {
                source = canRepeat(*earlier.second) ? earlier.second : source;
            }
        }
        return Settings(*source);
    }

    static void fill(cc::Texture2D &texture, cc::Image &image, const Settings &settings)
    {
#if LARDER_ENGINE_BACKEND
        BackendAccess::prepareFor(texture, image);
#endif
        if (Engine::isReduced(settings.format)) {
            texture.initWithImage(&image, settings.format);
        } else {
            texture.initWithImage(&image);
        }
        if (settings.mipmaps && canRepeat(texture) && !texture.hasMipmaps()) {
            texture.generateMipmap();
        }
        settings.sampling.applyTo(texture);
    }

    static bool decode(cc::Image &image, const std::string &path)
    {
        const int largest = cc::Configuration::getInstance()->getMaxTextureSize();
        if (!image.initWithImageFile(path) || image.getWidth() > largest ||
            image.getHeight() > largest) {
            logUnreadable<Engine>(path);
            return false;
        }
        return true;
    }

    void reloadTexture(const std::string &path)
    {
        cc::Texture2D *old = TextureCacheAccess::at(textures_, path);
        if (!old) {
            return;
        }
        if (!files_.isFileExist(path)) {
            TextureCacheAccess::setAside(textures_, path);
            return;
        }
        const AsFirstLoaded asFirstLoaded(*this, path);
        cc::Image image;
        if (!decode(image, path)) {
            return;
        }
        const Settings settings = settingsOf(*old, path);
        const bool resized =
            image.getWidth() != old->getPixelsWide() || image.getHeight() != old->getPixelsHigh();
        /* Only addImage reads the border of a nine-patch. */
        const bool ninePatch = extensionOf(stemOf(path)) == ".9";
        if (!resized && !ninePatch && !isRearranged(path) &&
            image.hasPremultipliedAlpha() == old->hasPremultipliedAlpha()) {
            fill(*old, image, settings);
            return;
        }
        const std::string spare = ninePatch ? "" : spareFor(path);
        TextureCacheAccess::setAside(textures_, path);
        if (!spare.empty()) {
            TextureCacheAccess::rename(textures_, spare, path);
        }
        if (cc::Texture2D *now = textures_.addImage(path)) {
            fill(*now, image, settings);
            done_.textures[old] = {old, now, isRearranged(path) || (ninePatch && resized)};
        }
    }

    /* The key of an earlier texture that nothing draws any more, or "". */
    std::string spareFor(const std::string &path) const
    {
        for (const auto &earlier : TextureCacheAccess::setAsideFor(textures_, path)) {
            if (earlier.second->getReferenceCount() == 1) {
                return earlier.first;
            }
        }
        return {};
    }

    /* The name finds another file. If that is loaded already, it has settings of its own. */
    void followMove(cc::Texture2D &old, const Stale &file)
    {
        const AsFirstLoaded asFirstLoaded(*this, file.was.file.path);
        cc::Texture2D *now = TextureCacheAccess::at(textures_, file.now.path);
        cc::Image image;
        if (!now && decode(image, file.now.path) && (now = textures_.addImage(file.now.name))) {
            fill(*now, image, Settings(old));
        }
        if (now) {
            done_.textures[&old] = {&old, now, isRearranged(file.was.file.path)};
        }
    }

    /* The engine's loader may hold the old picture, but gives way to one that is in the cache. */
    void overtakeAsyncLoad(const Stale &image)
    {
        if (image.was.kind == Loaded::Kind::Image && image.was.offThread &&
            image.now.path == image.was.file.path && TextureCacheAccess::isLoading(textures_)) {
            textures_.addImage(image.now.path);
        }
    }

    /* ---- Sheets and animations --------------------------------------------------------------- */

    Loaded readPlist(const Link &file) const
    {
        return describePlist(files_, file, files_.getValueMapFromFile(file.name));
    }

    /* Of two sheets that name a frame, the engine keeps the first that it loaded. */
    Frames framesFrom(const Stale &sheet) const
    {
        const cc::Texture2D *own = textures_.getTextureForKey(sheet.was.texture.path);
        Frames found;
        for (const std::string &name : sheet.was.members) {
            cc::SpriteFrame *frame = frames_.getSpriteFrameByName(name);
            if (frame && (!sheet.contested.count(name) || frame->getTexture() == own)) {
                found[name] = frame;
            }
        }
        return found;
    }

    void reloadSheet(const Stale &sheet, const Frames &old)
    {
        if (old.empty()) {
            return;
        }
        const bool gone = sheet.now.path.empty();
        const Loaded now = gone ? Loaded() : readPlist(sheet.now);
        /* The game may have chosen a texture other than the one that the sheet names. */
        cc::Texture2D *oldTexture = old.begin()->second->getTexture();
        const bool ownTexture = oldTexture->getPath() == sheet.was.texture.path;
        if (!gone && (now.kind != Loaded::Kind::Sheet ||
                      (ownTexture && !files_.isFileExist(now.texture.name)))) {
            logUnreadable<Engine>(sheet.now.path);
            return;
        }
        for (const auto &entry : old) {
            frames_.removeSpriteFrameByName(entry.first);
        }
        if (gone) {
            return;
        }
        if (ownTexture) {
            frames_.addSpriteFramesWithFile(sheet.now.name, now.texture.name);
        } else {
            const Replacements::Texture *replaced = done_.of(oldTexture);
            frames_.addSpriteFramesWithFile(sheet.now.name, replaced ? replaced->now : oldTexture);
        }
        for (const std::string &name : now.members) {
            const auto kept = old.find(name);
            if (kept != old.end() && kept->second->getReferenceCount() > 1) {
                keepFrameObject(name, kept->second.get());
            }
        }
    }

    void noteFrame(cc::SpriteFrame *frame)
    {
        cc::Rect centre;
#if LARDER_ENGINE_STRETCHES
        centre = frame->getCenterRect();
#endif
        done_.frames.insert(
            {frame, {frame, frame->getTexture(), frame->getRect(), anchorOf(*frame), centre}});
    }

    /* For a sheet that is as it was, on a picture that may not be. */
    void moveFrames(const Loaded &sheet)
    {
        for (const std::string &name : sheet.members) {
            cc::SpriteFrame *frame = frames_.getSpriteFrameByName(name);
            if (!frame) {
                continue;
            }
            if (const Replacements::Texture *replaced = done_.of(frame->getTexture())) {
                noteFrame(frame);
                frame->setTexture(replaced->now);
            }
        }
    }

    void keepFrameObject(const std::string &name, cc::SpriteFrame *kept)
    {
        if (cc::SpriteFrame *fresh = frames_.getSpriteFrameByName(name)) {
            noteFrame(kept);
            kept->setTexture(fresh->getTexture());
            kept->setRectInPixels(fresh->getRectInPixels());
            kept->setRotated(fresh->isRotated());
            kept->setOffsetInPixels(fresh->getOffsetInPixels());
            kept->setOriginalSize(fresh->getOriginalSize());
            kept->setOriginalSizeInPixels(fresh->getOriginalSizeInPixels());
            kept->setAnchorPoint(fresh->getAnchorPoint());
            kept->setPolygonInfo(fresh->getPolygonInfo());
#if LARDER_ENGINE_STRETCHES
            kept->setCenterRectInPixels(scaled(
                fresh->getCenterRect(), cc::Director::getInstance()->getContentScaleFactor()));
#endif
        }
        frames_.addSpriteFrame(kept, name);
    }

    void reloadAnimations(const Stale &file)
    {
        cc::AnimationCache &cache = *cc::AnimationCache::getInstance();
        const Strings &names = file.was.members;
        if (std::none_of(names.begin(), names.end(),
                         [&](const std::string &name) { return cache.getAnimation(name); })) {
            return;
        }
        const bool gone = file.now.path.empty();
        if (!gone && readPlist(file.now).kind != Loaded::Kind::Animations) {
            logUnreadable<Engine>(file.now.path);
            return;
        }
        for (const std::string &name : names) {
            if (!file.contested.count(name)) {
                cache.removeAnimation(name);
            }
        }
        if (!gone) {
            cache.addAnimationsWithFile(file.now.name);
        }
    }

    const Changes &changes_;
    StringSet rearranged_;
    StringSet describedStems_;
    std::map<std::string, bool> premultiplied_; /* by path */
    cc::TextureCache &textures_ = *cc::Director::getInstance()->getTextureCache();
    cc::SpriteFrameCache &frames_ = *cc::SpriteFrameCache::getInstance();
    cc::FileUtils &files_ = *cc::FileUtils::getInstance();
    Replacements done_;
};

} // namespace detail
} // namespace larder

#endif
