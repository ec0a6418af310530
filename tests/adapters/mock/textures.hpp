/* Stand-ins for textures, frames and animations, which cache as cocos2d-x 4.0's do.
 * An image is "WIDTH HEIGHT picture", and is opaque if that starts with a capital. A frame is its
 * width, and an animation names its frames. */
#ifndef LARDER_TESTS_MOCK_TEXTURES_HPP
#define LARDER_TESTS_MOCK_TEXTURES_HPP

#include "nodes.hpp"
#include "stock.hpp"

#include <array>
#include <thread>

using GLint = int;
using GLuint = unsigned;
enum {
    GL_TEXTURE_MIN_FILTER,
    GL_TEXTURE_MAG_FILTER,
    GL_TEXTURE_WRAP_S,
    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_2D,
    GL_TEXTURE_BINDING_2D,
    GL_NEAREST,
    GL_LINEAR,
    GL_NEAREST_MIPMAP_NEAREST,
    GL_NEAREST_MIPMAP_LINEAR,
    GL_LINEAR_MIPMAP_NEAREST,
    GL_LINEAR_MIPMAP_LINEAR,
    GL_REPEAT,
    GL_MIRRORED_REPEAT,
    GL_CLAMP_TO_EDGE
};

namespace mock
{

template <class Self> struct Singleton {
    static Self *getInstance()
    {
        static Self only;
        return &only;
    }
};

template <class Object>
Object *findIn(const std::map<std::string, RefPtr<Object>> &cache, const std::string &key)
{
    return cache.count(key) ? cache.at(key).get() : nullptr;
}

namespace backend
{

enum class PixelFormat { NONE, RGBA8888, RGBA4444, RGBA4, RGB565, RGB5A1 };
enum class SamplerAddressMode { REPEAT = GL_REPEAT, MIRROR_REPEAT, CLAMP_TO_EDGE };
enum class SamplerFilter {
    NEAREST = GL_NEAREST,
    LINEAR,
    NEAREST_MIPMAP_NEAREST,
    NEAREST_MIPMAP_LINEAR,
    LINEAR_MIPMAP_NEAREST,
    LINEAR_MIPMAP_LINEAR
};

struct TextureBackend {
    GLuint getHandler() const
    {
        return name;
    }

    GLuint name = 0;
    bool _hasMipmaps = false;
    PixelFormat _textureFormat = PixelFormat::NONE;
};

using Texture2DGL = TextureBackend;

} // namespace backend

using backend::PixelFormat;

struct Configuration : Singleton<Configuration> {
    int getMaxTextureSize() const
    {
        return 4096;
    }
};

template <class> struct ImageSettings {
    static bool PNG_PREMULTIPLIED_ALPHA_ENABLED;
};
template <class Unused> bool ImageSettings<Unused>::PNG_PREMULTIPLIED_ALPHA_ENABLED = true;

struct Image : ImageSettings<void> {
    static void setPNGPremultipliedAlphaEnabled(bool enabled)
    {
        PNG_PREMULTIPLIED_ALPHA_ENABLED = enabled;
    }

    bool initWithImageFile(const std::string &name)
    {
        path = FileUtils::getInstance()->fullPathForFilename(name);
        std::istringstream text(FileUtils::getInstance()->getStringFromFile(path));
        wasPremultiplied = PNG_PREMULTIPLIED_ALPHA_ENABLED;
        return text >> getWidth_ >> getHeight_ >> std::ws && getline(text, picture);
    }

    /* Any data is a white pixel, half clear. */
    bool initWithImageData(const unsigned char *, size_t)
    {
        red = PNG_PREMULTIPLIED_ALPHA_ENABLED ? 128 : 255;
        return true;
    }

    const unsigned char *getData() const
    {
        return &red;
    }

    /* With premultiplying off, later versions take the picture for premultiplied already. */
    bool hasPremultipliedAlpha() const
    {
        return !isupper(picture[0]) && (MOCK_BACKEND || PNG_PREMULTIPLIED_ALPHA_ENABLED);
    }

    MOCK_PROPERTY(int, getWidth, setWidth)
    MOCK_PROPERTY(int, getHeight, setHeight)
    std::string path;
    std::string picture;
    bool wasPremultiplied = false;
    unsigned char red = 0;
};

struct Texture2D : Ref {
    struct TexParams {
#if MOCK_BACKEND
        backend::SamplerFilter mag, min;
        backend::SamplerAddressMode s, t;
#else
        GLuint min, mag, s, t;
#endif
    };

    Texture2D()
    {
        storage.name = static_cast<GLuint>(Ref::all().size());
    }

    /* A backend makes new storage only for another format, and 3.x always. That forgets sampling.
     */
    void initWithImage(const Image *given, PixelFormat format = PixelFormat::RGBA8888)
    {
        loads++;
        image = *given;
        setPremultiplied(given->hasPremultipliedAlpha());
        setPixelFormat(format);
        if (!MOCK_BACKEND || format != storage._textureFormat) {
            storage._textureFormat = format;
            storage._hasMipmaps = MOCK_BACKEND && storage._hasMipmaps;
            storageWidth = given->getWidth();
            sampling = {{GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE}};
        }
    }

    void generateMipmap()
    {
        mipmapsOf = storage._hasMipmaps ? mipmapsOf : image.picture;
        storage._hasMipmaps = true;
    }

    bool hasMipmaps() const
    {
        return storage._hasMipmaps;
    }

    /* Only a width that is a power of two repeats. */
    void setTexParameters(const TexParams &given)
    {
        const bool repeats = (storageWidth & (storageWidth - 1)) == 0;
        sampling = {{static_cast<GLint>(given.min), static_cast<GLint>(given.mag),
                     repeats ? static_cast<GLint>(given.s) : GL_CLAMP_TO_EDGE,
                     repeats ? static_cast<GLint>(given.t) : GL_CLAMP_TO_EDGE}};
    }

    void setAliasTexParameters()
    {
        sampling[GL_TEXTURE_MIN_FILTER] = sampling[GL_TEXTURE_MAG_FILTER] = GL_NEAREST;
    }

    void setAntiAliasTexParameters()
    {
        sampling[GL_TEXTURE_MIN_FILTER] = sampling[GL_TEXTURE_MAG_FILTER] = GL_LINEAR;
    }

    int getPixelsWide() const
    {
        return image.getWidth();
    }

    int getPixelsHigh() const
    {
        return image.getHeight();
    }

    Size getContentSize() const
    {
        return {static_cast<float>(getPixelsWide()), static_cast<float>(getPixelsHigh())};
    }

    Size getContentSizeInPixels() const
    {
        return getContentSize();
    }

    std::string getPath() const
    {
        return image.path;
    }

    GLuint getName() const
    {
        return storage.name;
    }

    backend::TextureBackend *getBackendTexture() const
    {
        return &storage;
    }

    MOCK_PROPERTY(PixelFormat, getPixelFormat, setPixelFormat)
    MOCK_PROPERTY(bool, hasPremultipliedAlpha, setPremultiplied)
    Image image;
    mutable backend::TextureBackend storage;
    std::array<GLint, 4> sampling = {};
    std::string mipmapsOf;
    int storageWidth = 0;
    int loads = 0;
};

class TextureCache
{
public:
    Texture2D *getTextureForKey(const std::string &key) const
    {
        return _textures.count(key) ? _textures.at(key) : nullptr;
    }

    Texture2D *addImage(const std::string &name)
    {
        const std::string path = FileUtils::getInstance()->fullPathForFilename(name);
        Image image;
        return getTextureForKey(path) || !image.initWithImageFile(path) ? getTextureForKey(path)
                                                                        : add(image);
    }

    /* The picture is decoded at once, and enters the cache in finishAsync. */
    void addImageAsync(const std::string &name)
    {
        const std::string path = FileUtils::getInstance()->fullPathForFilename(name);
        _asyncRefCount++;
        std::thread([&] { decoded_.initWithImageFile(path); }).join();
    }

    Texture2D *finishAsync()
    {
        _asyncRefCount--;
        Texture2D *cached = getTextureForKey(decoded_.path);
        return cached ? cached : add(decoded_);
    }

protected:
    std::map<std::string, Texture2D *> _textures;
    int _asyncRefCount = 0;

private:
    Texture2D *add(const Image &image)
    {
        auto *texture = Ref::make<Texture2D>();
        texture->initWithImage(&image);
        texture->retain();
        _textures[image.path] = texture;
        return texture;
    }

    Image decoded_;
};

inline TextureCache &textures()
{
    return *Singleton<TextureCache>::getInstance();
}

struct SpriteFrame : Ref {
    Rect getRect() const
    {
        return getRectInPixels();
    }

    Texture2D *getTexture() const
    {
        return texture.get();
    }

    void setTexture(Texture2D *given)
    {
        texture = given;
    }

    bool hasAnchorPoint() const
    {
        return false;
    }

    void letGo() override
    {
        texture = nullptr;
    }

    RefPtr<Texture2D> texture;
    MOCK_PROPERTY(Rect, getCenterRect, setCenterRectInPixels)
    MOCK_PROPERTY(Rect, getRectInPixels, setRectInPixels)
    MOCK_PROPERTY(bool, isRotated, setRotated)
    MOCK_PROPERTY(Size, getOffsetInPixels, setOffsetInPixels)
    MOCK_PROPERTY(Size, getOriginalSize, setOriginalSize)
    MOCK_PROPERTY(Size, getOriginalSizeInPixels, setOriginalSizeInPixels)
    MOCK_PROPERTY(Vec2, getAnchorPoint, setAnchorPoint)
    MOCK_PROPERTY(Size, getPolygonInfo, setPolygonInfo)
};

struct SpriteFrameCache : Singleton<SpriteFrameCache> {
    /* A frame that is cached already stays as it is. */
    void addSpriteFramesWithFile(const std::string &name, Texture2D *texture)
    {
        FileUtils &files = *FileUtils::getInstance();
        const ValueMap sheet = files.getValueMapFromFile(files.fullPathForFilename(name));
        for (const auto &entry : sheet.at("frames").asValueMap()) {
            if (!frames.count(entry.first)) {
                auto *frame = Ref::make<SpriteFrame>();
                frame->setTexture(texture);
                frame->setRectInPixels({0, 0, std::stof(entry.second.text), 1});
                frame->setOriginalSize(frame->getRect().size);
                addSpriteFrame(frame, entry.first);
            }
        }
    }

    void addSpriteFramesWithFile(const std::string &name, const std::string &texture)
    {
        addSpriteFramesWithFile(name, textures().addImage(texture));
    }

    void addSpriteFrame(SpriteFrame *frame, const std::string &name)
    {
        frames[name] = frame;
    }

    SpriteFrame *getSpriteFrameByName(const std::string &name) const
    {
        return findIn(frames, name);
    }

    void removeSpriteFrameByName(const std::string &name)
    {
        frames.erase(name);
    }

    std::map<std::string, RefPtr<SpriteFrame>> frames;
};

struct Animation : Ref {
    void letGo() override
    {
        frames.clear();
    }

    std::vector<RefPtr<SpriteFrame>> frames;
};

struct AnimationCache : Singleton<AnimationCache> {
    void addAnimationsWithFile(const std::string &name)
    {
        const ValueMap plist = FileUtils::getInstance()->getValueMapFromFile(name);
        for (const auto &entry : plist.at("animations").asValueMap()) {
            auto *animation = Ref::make<Animation>();
            std::istringstream names(entry.second.text);
            for (std::string frame; names >> frame;) {
                animation->frames.emplace_back(
                    SpriteFrameCache::getInstance()->getSpriteFrameByName(frame));
            }
            animations[entry.first] = animation;
        }
    }

    Animation *getAnimation(const std::string &name) const
    {
        return findIn(animations, name);
    }

    void removeAnimation(const std::string &name)
    {
        animations.erase(name);
    }

    std::map<std::string, RefPtr<Animation>> animations;
};

inline GLuint &boundTexture()
{
    static GLuint name = 0;
    return name;
}

} // namespace mock

inline void glBindTexture(int, GLuint name)
{
    mock::boundTexture() = name;
}

inline void glGetIntegerv(int, GLint *value)
{
    *value = static_cast<GLint>(mock::boundTexture());
}

inline void glGetTexParameteriv(int, size_t which, GLint *value)
{
    *value =
        dynamic_cast<mock::Texture2D &>(*mock::Ref::all()[mock::boundTexture()]).sampling[which];
}

#endif
