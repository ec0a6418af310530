/* Finds the nodes that a game is showing, and moves them to new textures and frames. What the game
 * has set on a node stays, and a node that cannot follow is not touched. */
#ifndef LARDER_DETAIL_RELOAD_NODES_HPP
#define LARDER_DETAIL_RELOAD_NODES_HPP

#include <larder/detail/reload_caches.hpp>

#include <cmath>
#include <typeinfo>
#include <unordered_set>

namespace larder
{
namespace detail
{

/* ---- Finding nodes --------------------------------------------------------------------------- */

struct DirectorAccess : cc::Director {
    static const cc::Vector<cc::Scene *> &scenesOf(const cc::Director &director)
    {
        return director.*&DirectorAccess::_scenesStack;
    }
};

struct TransitionAccess : cc::TransitionScene {
    static std::vector<cc::Node *> scenesOf(const cc::TransitionScene &transition)
    {
        return {transition.*&TransitionAccess::_inScene, transition.*&TransitionAccess::_outScene};
    }
};

/* Widgets keep their sprites and labels apart from their children. */
struct WidgetAccess : cc::ProtectedNode {
    static const cc::Vector<cc::Node *> &partsOf(const cc::ProtectedNode &widget)
    {
        return widget.*&WidgetAccess::_protectedChildren;
    }
};

/* Its children, and the nodes that it draws without being their parent. */
inline std::vector<cc::Node *> nodesUnder(cc::Node &node)
{
    std::vector<cc::Node *> under(node.getChildren().begin(), node.getChildren().end());
    if (const auto *widget = dynamic_cast<cc::ProtectedNode *>(&node)) {
        const auto &parts = WidgetAccess::partsOf(*widget);
        under.insert(under.end(), parts.begin(), parts.end());
    } else if (const auto *transition = dynamic_cast<cc::TransitionScene *>(&node)) {
        const auto scenes = TransitionAccess::scenesOf(*transition);
        under.insert(under.end(), scenes.begin(), scenes.end());
    } else if (const auto *clipping = dynamic_cast<cc::ClippingNode *>(&node)) {
        under.push_back(clipping->getStencil());
    } else if (auto *toggle = dynamic_cast<cc::MenuItemToggle *>(&node)) {
        under.insert(under.end(), toggle->getSubItems().begin(), toggle->getSubItems().end());
    }
    return under;
}

/* In every scene that the director knows, and under the notification node; parents first. */
template <class Wanted> std::vector<Wanted *> nodesInScenes()
{
    cc::Director &director = *cc::Director::getInstance();
    const auto &stack = DirectorAccess::scenesOf(director);
    std::vector<cc::Node *> waiting(stack.begin(), stack.end());
    waiting.push_back(director.getRunningScene());
    waiting.push_back(director.getNotificationNode());
    std::unordered_set<cc::Node *> seen = {nullptr};
    std::vector<Wanted *> found;
    while (!waiting.empty()) {
        cc::Node *node = waiting.back();
        waiting.pop_back();
        if (seen.insert(node).second) {
            if (auto *wanted = dynamic_cast<Wanted *>(node)) {
                found.push_back(wanted);
            }
            const std::vector<cc::Node *> under = nodesUnder(*node);
            waiting.insert(waiting.end(), under.begin(), under.end());
        }
    }
    return found;
}

/* ---- What the game has set ------------------------------------------------------------------- */

inline bool isNear(float a, float b)
{
    return std::abs(a - b) < 0.001F;
}

inline bool isNear(const cc::Size &a, const cc::Size &b)
{
    return isNear(a.width, b.width) && isNear(a.height, b.height);
}

inline bool isNear(const cc::Rect &a, const cc::Rect &b)
{
    return isNear(a.origin.x, b.origin.x) && isNear(a.origin.y, b.origin.y) &&
           isNear(a.size, b.size);
}

/* A value that differs from the file's is the game's own. But a new file may happen to agree with
 * it, and the next change must not take it for the file's then. Only such values are noted. */
class GameChoices
{
public:
    struct OfNode {
        cc::RefPtr<cc::Node> node; /* so that no other node gets its address */
        cc::Size size;
        cc::Rect rect;
        cc::Rect insets;
        cc::Rect insetsInForce; /* which were cut to fit the picture */
        std::set<size_t> tiles;
    };

    const OfNode &of(const cc::Node &node) const
    {
        const auto found = nodes_.find(&node);
        return found == nodes_.end() ? none_ : found->second;
    }

    OfNode &note(cc::Node &node)
    {
        OfNode &choices = nodes_[&node];
        choices.node = &node;
        return choices;
    }

    void forgetDeadNodes()
    {
        for (auto at = nodes_.begin(); at != nodes_.end();) {
            at = at->first->getReferenceCount() == 1 ? nodes_.erase(at) : std::next(at);
        }
    }

private:
    std::map<const cc::Node *, OfNode> nodes_;
    OfNode none_;
};

/* ---- Moving nodes ---------------------------------------------------------------------------- */

inline cc::Rect allOf(const cc::Texture2D &texture)
{
    const cc::Size size = texture.getContentSize();
    return {0, 0, size.width, size.height};
}

/* The engine chooses a blend for a texture, and the game may have chosen another. */
inline cc::BlendFunc blendAfter(const cc::BlendFunc &blend, const cc::Texture2D &old,
                                const cc::Texture2D &now)
{
    const auto usual = [](const cc::Texture2D &texture) {
        return texture.hasPremultipliedAlpha() ? cc::BlendFunc::ALPHA_PREMULTIPLIED
                                               : cc::BlendFunc::ALPHA_NON_PREMULTIPLIED;
    };
    return blend == usual(old) ? usual(now) : blend;
}

inline void giveTexture(cc::SpriteBatchNode &batch, cc::Texture2D &texture)
{
    const cc::BlendFunc blend = blendAfter(batch.getBlendFunc(), *batch.getTexture(), texture);
    batch.setTexture(&texture);
    batch.setBlendFunc(blend);
}

struct SpriteAccess : cc::Sprite {
    /* getSpriteFrame would make one up. */
    static const cc::SpriteFrame *frameOf(const cc::Sprite &sprite)
    {
        return sprite.*&SpriteAccess::_spriteFrame;
    }

    /* Its size if the game had not stretched it. */
    static cc::Size naturalSize(const cc::Sprite &sprite)
    {
#if LARDER_ENGINE_STRETCHES
        return sprite.*&SpriteAccess::_originalContentSize;
#else
        return sprite.getContentSize();
#endif
    }

    static bool isSliced(const cc::Sprite &sprite)
    {
#if LARDER_ENGINE_STRETCHES
        return !isNear(sprite.getCenterRectNormalized(), cc::Rect(0, 0, 1, 1));
#else
        (void)sprite;
        return false;
#endif
    }

    static bool isPolygon(const cc::Sprite &sprite)
    {
        const void *vertices = (sprite.*&SpriteAccess::_polyInfo).triangles.verts;
        return vertices != &(sprite.*&SpriteAccess::_quad) && !isSliced(sprite);
    }

    /* setTexture would undo the game's shader and blend, and passes over a batched sprite. */
    static void giveTexture(cc::Sprite &sprite, cc::Texture2D &texture)
    {
        cc::Texture2D *old = sprite.getTexture();
        sprite.setBlendFunc(blendAfter(sprite.getBlendFunc(), *old, texture));
        if (old->hasPremultipliedAlpha() != texture.hasPremultipliedAlpha()) {
            sprite.setOpacityModifyRGB(texture.hasPremultipliedAlpha());
        }
        texture.retain();
        sprite.*&SpriteAccess::_texture = &texture;
        old->release();
#if LARDER_ENGINE_AXMOL
        (sprite.*&SpriteAccess::updateProgramStateTexture)(&texture);
#elif LARDER_ENGINE_BACKEND
        (sprite.*&SpriteAccess::updateProgramStateTexture)();
#endif
    }
};

struct TimerAccess : cc::ProgressTimer {
    /* It works its vertices out anew only for another sprite. */
    static void refresh(cc::ProgressTimer &timer)
    {
        const cc::RefPtr<cc::Sprite> sprite = timer.getSprite();
        timer.setSprite(cc::Sprite::createWithTexture(sprite->getTexture()));
        timer.setSprite(sprite.get());
        (timer.*&TimerAccess::updateProgress)();
    }
};

struct ParticleAccess : cc::ParticleSystemQuad {
    static bool showsAll(const cc::ParticleSystemQuad &system)
    {
        const auto *quad = system.*&ParticleAccess::_quads;
        return quad && isNear(quad->tr.texCoords.u - quad->bl.texCoords.u, 1) &&
               isNear(std::abs(quad->tr.texCoords.v - quad->bl.texCoords.v), 1);
    }
};

#if LARDER_ENGINE_STRETCHES
/* Each of these takes the size of its part as that of the picture, and lays the widget out. */
struct ButtonAccess : cc::ui::Button {
    static void measure(cc::ui::Button &button, const cc::Sprite *part)
    {
        if (part == button.getRendererNormal()) {
            (button.*&ButtonAccess::setupNormalTexture)(true);
        } else if (part == button.getRendererClicked()) {
            (button.*&ButtonAccess::setupPressedTexture)(true);
        } else if (part == button.getRendererDisabled()) {
            (button.*&ButtonAccess::setupDisabledTexture)(true);
        }
    }
};

struct ImageViewAccess : cc::ui::ImageView {
    static void measure(cc::ui::ImageView &view, const cc::Sprite *)
    {
        (view.*&ImageViewAccess::setupTexture)();
    }
};
#endif

class NodeReload
{
public:
    static void run(const Replacements &replacements, GameChoices &choices)
    {
        if (!replacements.textures.empty() || !replacements.frames.empty()) {
            NodeReload reload(replacements, choices);
            for (cc::Node *node : nodesInScenes<cc::Node>()) {
                reload.visit(*node);
            }
        }
    }

private:
    /* Where a sprite is to go. It has no texture if the sprite need not or cannot follow. */
    struct Move {
        cc::Texture2D *texture;
        const Replacements::Frame *frame; /* null if it shows none */
        bool showsAll;
    };

    NodeReload(const Replacements &replacements, GameChoices &choices)
        : replacements_(replacements), choices_(choices)
    {
    }

    /* A node that lays sprites out moves them itself, before their own turn. */
    void visit(cc::Node &node)
    {
        if (auto *sprite = dynamic_cast<cc::Sprite *>(&node)) {
            /* One with an atlas belongs to a batch, or is a label's letter. */
            if (!sprite->getTextureAtlas() && !settled_.count(sprite)) {
                follow(*sprite);
            }
        } else if (auto *batch = dynamic_cast<cc::SpriteBatchNode *>(&node)) {
            followBatch(*batch);
        } else if (auto *timer = dynamic_cast<cc::ProgressTimer *>(&node)) {
            followWith(node, timer->getSprite(), [&] { TimerAccess::refresh(*timer); });
        } else if (auto *item = dynamic_cast<cc::MenuItemSprite *>(&node)) {
            followWith(node, dynamic_cast<cc::Sprite *>(item->getNormalImage()), [] {});
        } else if (auto *particles = dynamic_cast<cc::ParticleSystemQuad *>(&node)) {
            followParticles(*particles);
        } else if (auto *widget = dynamic_cast<cc::ProtectedNode *>(&node)) {
            followWidget(*widget);
        } else if (dynamic_cast<FastLayer *>(&node)) {
            settled_.insert(node.getChildren().begin(), node.getChildren().end());
        }
    }

    /* ---- Sprites ----------------------------------------------------------------------------- */

    Move moveOf(const cc::Sprite &sprite) const
    {
        const cc::Rect &rect = sprite.getTextureRect();
        const auto frame = replacements_.frames.find(SpriteAccess::frameOf(sprite));
        if (frame != replacements_.frames.end() && isNear(rect, frame->second.rect) &&
            sprite.getTexture() == frame->second.texture.get()) {
            return {frame->second.frame->getTexture(), &frame->second, false};
        }
        const Replacements::Texture *replaced = replacements_.of(sprite.getTexture());
        if (!replaced || SpriteAccess::isPolygon(sprite)) {
            return {};
        }
        const cc::Rect all = allOf(*replaced->old.get());
        const bool showsAll = isNear(rect, all) && !isNear(rect, choices_.of(sprite).rect);
        const bool repeats = rect.size.width > all.size.width || rect.size.height > all.size.height;
        if ((replaced->rearranged && !showsAll) || (repeats && !LARDER_ENGINE_OPENGL)) {
            return {};
        }
        return {replaced->now, nullptr, showsAll};
    }

    bool follow(cc::Sprite &sprite)
    {
        settled_.insert(&sprite);
        const Move move = moveOf(sprite);
        if (!move.texture) {
            return false;
        }
        const cc::Size size = sprite.getContentSize();
        const bool ownSize = hasOwnSize(sprite, SpriteAccess::naturalSize(sprite));
        keepingSlices(sprite, move, [&] {
            SpriteAccess::giveTexture(sprite, *move.texture);
            if (move.frame) {
                showFrame(sprite, *move.frame);
            } else {
                showRect(sprite, move.showsAll);
            }
        });
        if (ownSize) {
            keepSize(sprite, size, SpriteAccess::naturalSize(sprite));
        }
        return true;
    }

    static void showFrame(cc::Sprite &sprite, const Replacements::Frame &was)
    {
        const cc::Vec2 anchor = sprite.getAnchorPoint();
        if (SpriteAccess::isPolygon(sprite) && !sprite.getBatchNode()) {
            sprite.setBatchNode(nullptr); /* the only way back to a quad */
        }
        sprite.setSpriteFrame(was.frame.get());
        sprite.setAnchorPoint(anchor == was.anchor ? anchorOf(*was.frame.get()) : anchor);
    }

    /* Setting the same rectangle again works its texture coordinates out anew. */
    void showRect(cc::Sprite &sprite, bool showsAll)
    {
        const cc::Rect all = allOf(*sprite.getTexture());
        const cc::Rect rect = showsAll ? all : sprite.getTextureRect();
        sprite.setTextureRect(rect, sprite.isTextureRectRotated(),
                              showsAll ? all.size : SpriteAccess::naturalSize(sprite));
        if (!showsAll && isNear(rect, all)) {
            choices_.note(sprite).rect = rect;
        }
    }

    bool hasOwnSize(const cc::Node &node, const cc::Size &natural) const
    {
        return !isNear(node.getContentSize(), natural) || isNear(natural, choices_.of(node).size);
    }

    void keepSize(cc::Node &node, const cc::Size &size, const cc::Size &natural)
    {
        node.setContentSize(size);
        if (isNear(size, natural)) {
            choices_.note(node).size = size;
        }
    }

#if LARDER_ENGINE_STRETCHES
    /* Unless it is told otherwise, a Scale9Sprite is cut in thirds. */
    static bool isInThirds(const cc::ui::Scale9Sprite &sprite)
    {
        const float width = sprite.getOriginalSize().width / 3;
        const float height = sprite.getOriginalSize().height / 3;
        return isNear(sprite.getCapInsets(), cc::Rect(width, height, width, height));
    }

    template <class Show> void keepingSlices(cc::Sprite &sprite, const Move &move, Show show)
    {
        auto *scale9 = dynamic_cast<cc::ui::Scale9Sprite *>(&sprite);
        if (!scale9) {
            const cc::Rect centre = sprite.getCenterRectNormalized();
            const bool framesOwn = move.frame && isNear(sprite.getCenterRect(), move.frame->centre);
            const bool sliced = SpriteAccess::isSliced(sprite);
            show();
            if (sliced && !framesOwn) {
                sprite.setCenterRectNormalized(centre);
            }
            return;
        }
        const GameChoices::OfNode &noted = choices_.of(sprite);
        const cc::Rect insets = isNear(scale9->getCapInsets(), noted.insetsInForce) ? noted.insets
                                : isInThirds(*scale9)                               ? cc::Rect()
                                                      : scale9->getCapInsets();
        show();
        scale9->setCapInsets(insets);
        if (!isNear(insets, cc::Rect()) &&
            (isInThirds(*scale9) || !isNear(scale9->getCapInsets(), insets))) {
            choices_.note(sprite).insets = insets;
            choices_.note(sprite).insetsInForce = scale9->getCapInsets();
        }
    }
#else
    template <class Show> void keepingSlices(cc::Sprite &, const Move &, Show show)
    {
        show();
    }
#endif

    /* ---- Nodes that are made of sprites ------------------------------------------------------ */

    /* All of its sprites must go to one texture, or none does. */
    void followBatch(cc::SpriteBatchNode &batch)
    {
#if !LARDER_ENGINE_AXMOL
        if (dynamic_cast<cc::TMXLayer *>(&batch)) {
            return;
        }
#endif
        const std::vector<cc::Sprite *> sprites = batch.getDescendants();
        const Replacements::Texture *replaced = replacements_.of(batch.getTexture());
        std::set<cc::Texture2D *> textures;
        for (const cc::Sprite *sprite : sprites) {
            cc::Texture2D *texture = moveOf(*sprite).texture;
            textures.insert(texture ? texture : sprite->getTexture());
        }
        if (textures.empty() && replaced) {
            textures.insert(replaced->now);
        }
        if (textures.size() == 1) {
            giveTexture(batch, **textures.begin());
            for (cc::Sprite *sprite : sprites) {
                follow(*sprite);
            }
        }
    }

    /* For a node that takes its size from a sprite. */
    template <class Refresh> void followWith(cc::Node &node, cc::Sprite *sprite, Refresh refresh)
    {
        if (!sprite) {
            return;
        }
        const cc::Size size = node.getContentSize();
        const bool ownSize = hasOwnSize(node, sprite->getContentSize());
        if (settled_.count(sprite) || follow(*sprite)) {
            refresh();
            if (ownSize) {
                keepSize(node, size, sprite->getContentSize());
            } else {
                node.setContentSize(sprite->getContentSize());
            }
        }
    }

    void followParticles(cc::ParticleSystemQuad &system) const
    {
        const Replacements::Texture *replaced = replacements_.of(system.getTexture());
        if (replaced && !system.getBatchNode() && ParticleAccess::showsAll(system)) {
            const cc::BlendFunc blend =
                blendAfter(system.getBlendFunc(), *replaced->old.get(), *replaced->now);
            system.setTexture(replaced->now);
            system.setBlendFunc(blend);
        }
    }

    void followWidget(cc::ProtectedNode &widget)
    {
        std::vector<cc::Node *> parts;
        for (cc::Node *part : WidgetAccess::partsOf(widget)) {
            parts.push_back(part);
            if (typeid(*part) == typeid(cc::Node)) { /* such as a slider's knob */
                parts.insert(parts.end(), part->getChildren().begin(), part->getChildren().end());
            }
        }
        for (cc::Node *node : parts) {
            auto *part = dynamic_cast<cc::Sprite *>(node);
            if (!part) {
                continue;
            }
            settled_.insert(part);
#if LARDER_ENGINE_STRETCHES
            if (followPartOf<cc::ui::Button, ButtonAccess>(widget, *part) ||
                followPartOf<cc::ui::ImageView, ImageViewAccess>(widget, *part)) {
                continue;
            }
#endif
            if (keepsItsMeasures(*part)) {
                follow(*part);
            }
        }
    }

    /* False for a widget of another kind. */
    template <class Widget, class Access> bool followPartOf(cc::Node &node, cc::Sprite &part)
    {
        auto *widget = dynamic_cast<Widget *>(&node);
        const cc::Size before = SpriteAccess::naturalSize(part);
        if (widget && follow(part) && !isNear(SpriteAccess::naturalSize(part), before)) {
            part.setContentSize(SpriteAccess::naturalSize(part));
            Access::measure(*widget, &part);
        }
        return widget != nullptr;
    }

    /* The other widgets have measured their pictures once and for all. */
    bool keepsItsMeasures(const cc::Sprite &part) const
    {
        const Move move = moveOf(part);
        if (move.frame) {
            return isNear(move.frame->frame->getOriginalSize(), SpriteAccess::naturalSize(part));
        }
        return move.texture && (isNear(allOf(*move.texture), allOf(*part.getTexture())) ||
                                (move.showsAll && SpriteAccess::isSliced(part)));
    }

    const Replacements &replacements_;
    GameChoices &choices_;
    std::unordered_set<const cc::Node *> settled_;
};

} // namespace detail
} // namespace larder

#endif
