/* Stand-ins for sprites and the nodes that are made of them, as cocos2d-x 4.0's behave. */
#ifndef LARDER_TESTS_MOCK_SPRITES_HPP
#define LARDER_TESTS_MOCK_SPRITES_HPP

#include "textures.hpp"

namespace mock
{

enum class BlendFunc { ALPHA_PREMULTIPLIED, ALPHA_NON_PREMULTIPLIED, ADDITIVE };

inline BlendFunc usualBlend(const Texture2D &texture)
{
    return texture.hasPremultipliedAlpha() ? BlendFunc::ALPHA_PREMULTIPLIED
                                           : BlendFunc::ALPHA_NON_PREMULTIPLIED;
}

/* A node that holds a texture, and takes the usual blend with it. */
struct TexturedNode : Node {
    Texture2D *getTexture() const
    {
        return _texture;
    }

    virtual void setTexture(Texture2D *texture)
    {
        texture->retain();
        if (_texture) {
            _texture->release();
        }
        _texture = texture;
        setBlendFunc(usualBlend(*texture));
    }

    MOCK_PROPERTY(BlendFunc, getBlendFunc, setBlendFunc)
    Texture2D *_texture = nullptr;
};

struct SpriteBatchNode;

/* It copies its frame's rectangle and texture, and does not look at them again. */
struct Sprite : TexturedNode {
    using Batch = SpriteBatchNode *;

    Sprite()
    {
        _polyInfo.triangles.verts = &_quad;
        setCenterRectNormalized({0, 0, 1, 1});
    }

    template <class Kind = Sprite> static Kind *createWithTexture(Texture2D *texture)
    {
        auto *sprite = Ref::make<Kind>();
        sprite->setTexture(texture);
        sprite->setTextureRect(
            {0, 0, texture->getContentSize().width, texture->getContentSize().height});
        return sprite;
    }

    void setTexture(Texture2D *texture) override
    {
        TexturedNode::setTexture(texture);
        updateProgramStateTexture();
    }

    void updateProgramStateTexture(
#ifdef MOCK_AXMOL
        Texture2D * = nullptr
#endif
    )
    {
        bound = _texture;
    }

    void setSpriteFrame(SpriteFrame *frame)
    {
        frame->retain();
        if (_spriteFrame) {
            _spriteFrame->release();
        }
        _spriteFrame = frame;
        if (frame->getTexture() != _texture) {
            setTexture(frame->getTexture());
        }
        setTextureRect(frame->getRect(), false, frame->getOriginalSize());
    }

    /* It undoes any stretching. */
    void setTextureRect(Rect rect, bool, Size untrimmed)
    {
        rect_ = rect;
        _originalContentSize = untrimmed;
        setContentSize(untrimmed);
        coordinatesFor = _texture->getPixelsWide();
    }

    void setTextureRect(Rect rect)
    {
        setTextureRect(rect, false, rect.size);
    }

    const Rect &getTextureRect() const
    {
        return rect_;
    }

    Rect getCenterRect() const
    {
        return {0, 0, rect_.size.width * getCenterRectNormalized().size.width, rect_.size.height};
    }

    const void *getTextureAtlas() const
    {
        return getBatchNode();
    }

    MOCK_PROPERTY(bool, isTextureRectRotated, setTextureRectRotated)
    MOCK_PROPERTY(bool, isOpacityModifyRGB, setOpacityModifyRGB)
    MOCK_PROPERTY(Rect, getCenterRectNormalized, setCenterRectNormalized)
    MOCK_PROPERTY(Batch, getBatchNode, setBatchNode)
    MOCK_PROPERTY(unsigned, getAtlasIndex, setAtlasIndex)
    SpriteFrame *_spriteFrame = nullptr;
    Size _originalContentSize;
    int _quad = 0;
    struct {
        struct {
            const int *verts;
        } triangles;
    } _polyInfo = {};

    Texture2D *bound = nullptr; /* what a backend draws with */
    int coordinatesFor = 0;     /* the width of the texture that they were worked out on */

private:
    Rect rect_;
};

struct SpriteBatchNode : TexturedNode {
    std::vector<Sprite *> getDescendants() const
    {
        std::vector<Sprite *> sprites;
        for (Node *child : children) {
            sprites.push_back(static_cast<Sprite *>(child));
        }
        return sprites;
    }
};

/* Its sprite is not its child, and is measured only when another is set. */
struct ProgressTimer : Node {
    Sprite *getSprite() const
    {
        return sprite;
    }

    void setSprite(Sprite *given)
    {
        if (given != sprite) {
            given->retain();
            sprite = given;
            setContentSize(given->getContentSize());
            drawnWidth = given->getContentSize().width;
        }
    }

    void updateProgress()
    {
    }

    Sprite *sprite = nullptr;
    float drawnWidth = 0;
};

struct MenuItemSprite : Node {
    Node *getNormalImage() const
    {
        return children.front();
    }
};

struct MenuItemToggle : Node {
    const Vector<Node *> &getSubItems() const
    {
        return items;
    }

    Vector<Node *> items;
};

struct ParticleSystemQuad : TexturedNode {
    struct Corner {
        struct {
            float u, v;
        } texCoords;
    };
    struct Quad {
        Corner bl, tr;
    };

    const void *getBatchNode() const
    {
        return nullptr;
    }

    Quad quad = {{{0, 1}}, {{1, 0}}};
    Quad *_quads = &quad;
};

namespace ui
{

/* Insets are thirds unless given, and are cut to fit the picture. */
struct Scale9Sprite : Sprite {
    Size getOriginalSize() const
    {
        return _originalContentSize;
    }

    void setCapInsets(Rect given)
    {
        const Size third(getOriginalSize().width / 3, getOriginalSize().height / 3);
        insets = given.size.width > 0 ? given
                                      : Rect(third.width, third.height, third.width, third.height);
        insets.origin.x = insets.origin.x > getOriginalSize().width ? 0 : insets.origin.x;
    }

    Rect getCapInsets() const
    {
        return insets;
    }

    Rect insets;
};

/* It takes its size from its first part, when it is told to measure. */
struct Widget : ProtectedNode {
    Sprite *getRendererNormal() const
    {
        return static_cast<Sprite *>(_protectedChildren.front());
    }

    void setupTexture()
    {
        setContentSize(getRendererNormal()->getContentSize());
    }
};

struct ImageView : Widget {
};

struct Button : Widget {
    void setupNormalTexture(bool)
    {
        setupTexture();
    }

    void setupPressedTexture(bool)
    {
    }

    void setupDisabledTexture(bool)
    {
    }

    using Part = Sprite *;
    MOCK_PROPERTY(Part, getRendererClicked, setRendererClicked)
    MOCK_PROPERTY(Part, getRendererDisabled, setRendererDisabled)
};

} // namespace ui
} // namespace mock

#endif
