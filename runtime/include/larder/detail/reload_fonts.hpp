/* Moves labels to a font that has changed, and frees its old atlases.
 *
 * FontAtlasCache::purgeCachedData will not do: it forgets atlases that labels still use, and the
 * engine never frees an atlas that its cache does not hold. So labels let go of one first. */
#ifndef LARDER_DETAIL_RELOAD_FONTS_HPP
#define LARDER_DETAIL_RELOAD_FONTS_HPP

#include <larder/detail/reload_nodes.hpp>

#include <cmath>

namespace larder
{
namespace detail
{

struct LabelAccess : cc::Label {
    static bool isBitmap(const cc::Label &label)
    {
        return label.*&LabelAccess::_currentLabelType == LabelType::BMFONT;
    }

    /* The name that the game gave, or "" for a system font or a character map. */
    static std::string fontOf(const cc::Label &label)
    {
        const bool outline = label.*&LabelAccess::_currentLabelType == LabelType::TTF;
        return outline           ? label.getTTFConfig().fontFilePath
               : isBitmap(label) ? std::string(label.getBMFontFilePath())
                                 : std::string();
    }

    static float &bitmapSize(cc::Label &label)
    {
        return label.*&LabelAccess::_bmFontSize;
    }

    static float lineHeight(const cc::Label &label)
    {
        return label.*&LabelAccess::_lineHeight;
    }

    static void letGoOfAtlas(cc::Label &label)
    {
        (label.*&LabelAccess::setFontAtlas)(nullptr, false, false);
    }
};

template <class Engine> class FontReload
{
public:
    static void run(const Changes &changes)
    {
        std::map<std::string, Strings> keysByPath;
        for (const Stale &file : changes.stale) {
            if (file.was.kind == Loaded::Kind::Font && file.was.current && !file.now.path.empty()) {
                keysByPath[file.now.path].push_back(file.was.file.name);
            }
        }
        for (const auto &font : keysByPath) {
            reload(font.first, font.second);
        }
    }

private:
    /* What the game has set on a label, which a new atlas would undo; 0 for the font's own. */
    struct Style {
        cc::Label *label;
        float lineHeight;
        float bitmapSize;
    };

    static void reload(const std::string &path, const Strings &keys)
    {
        const std::vector<Style> styles = labelsIn(path);
        if (!styles.empty() && !canLoad(*styles.front().label)) {
            logUnreadable<Engine>(path);
            return;
        }
        /* The events also reach labels that are in no scene. Holding the atlases keeps their
         * addresses, which the events go by, from being used again. */
        std::map<cc::FontAtlas *, cc::RefPtr<cc::FontAtlas>> atlases;
        for (const Style &style : styles) {
            if (LabelAccess::isBitmap(*style.label)) {
                LabelAccess::letGoOfAtlas(*style.label);
            } else {
                atlases[style.label->getFontAtlas()] = style.label->getFontAtlas();
            }
        }
        cc::EventDispatcher &events = *cc::Director::getInstance()->getEventDispatcher();
        const bool enabled = events.isEnabled(); /* a transition turns all events off */
        events.setEnabled(true);
        for (const auto &atlas : atlases) {
            events.dispatchCustomEvent(cc::FontAtlas::CMD_PURGE_FONTATLAS, atlas.first);
        }
        for (const std::string &key : keys) {
            /* Of any kind of font. It looks for the text anywhere; a space precedes each name. */
            cc::FontAtlasCache::unloadFontAtlasTTF(" " + key);
        }
        cc::FontFNT::purgeCachedData();
        for (const auto &atlas : atlases) {
            events.dispatchCustomEvent(cc::FontAtlas::CMD_RESET_FONTATLAS, atlas.first);
        }
        events.setEnabled(enabled);
        for (const Style &style : styles) {
            restore(style);
        }
    }

    static std::vector<Style> labelsIn(const std::string &path)
    {
        std::vector<Style> styles;
        for (cc::Label *label : nodesInScenes<cc::Label>()) {
            const std::string font = LabelAccess::fontOf(*label);
            if (!font.empty() && label->getFontAtlas() &&
                cc::FileUtils::getInstance()->fullPathForFilename(font) == path) {
                styles.push_back(styleOf(*label));
            }
        }
        return styles;
    }

    static Style styleOf(cc::Label &label)
    {
        const cc::FontAtlas &atlas = *label.getFontAtlas();
        Style style = {&label, 0, 0};
        if (LabelAccess::isBitmap(label)) {
            const auto &font = *static_cast<const cc::FontFNT *>(atlas.getFont());
            const float scale = LabelAccess::bitmapSize(label) /
                                static_cast<float>(font.getOriginalFontSize()) *
                                cc::Director::getInstance()->getContentScaleFactor();
            style.bitmapSize = isNear(scale, 1) ? 0 : LabelAccess::bitmapSize(label);
        }
        const float height = LabelAccess::lineHeight(label);
        style.lineHeight = isNear(height, atlas.getLineHeight()) ? 0 : height;
        return style;
    }

    /* A label that is given a font that does not load loses its text. */
    static bool canLoad(const cc::Label &label)
    {
        cc::TTFConfig config = label.getTTFConfig();
        return LabelAccess::isBitmap(label)
                   ? cc::FontAtlasCache::getFontAtlasFNT(LabelAccess::fontOf(label))
                   : cc::FontAtlasCache::getFontAtlasTTF(&config);
    }

    static void restore(const Style &style)
    {
        cc::Label &label = *style.label;
        if (LabelAccess::isBitmap(label)) {
            label.setBMFontFilePath(LabelAccess::fontOf(label));
        }
        if (style.bitmapSize > 0) {
            LabelAccess::bitmapSize(label) = style.bitmapSize;
        }
        if (const cc::FontAtlas *atlas = label.getFontAtlas()) {
            label.setLineHeight(style.lineHeight > 0 ? style.lineHeight : atlas->getLineHeight());
        }
    }
};

} // namespace detail
} // namespace larder

#endif
