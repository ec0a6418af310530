/* Stand-ins for fonts and labels, which cache as cocos2d-x 4.0's do. A font is "HEIGHT face". */
#ifndef LARDER_TESTS_MOCK_FONTS_HPP
#define LARDER_TESTS_MOCK_FONTS_HPP

#include "textures.hpp"

namespace mock
{

struct TTFConfig {
    std::string fontFilePath;
    int fontSize;
};

struct FontFNT {
    /* The parsed files, by name. */
    static std::map<std::string, std::string> &parsed()
    {
        static std::map<std::string, std::string> files;
        return files;
    }

    static void purgeCachedData()
    {
        parsed().clear();
    }

    MOCK_PROPERTY(int, getOriginalFontSize, setOriginalFontSize)
};

struct FontAtlas : Ref {
    enum Event { CMD_PURGE_FONTATLAS, CMD_RESET_FONTATLAS };

    const FontFNT *getFont() const
    {
        return &font;
    }

    float getLineHeight() const
    {
        return static_cast<float>(font.getOriginalFontSize());
    }

    FontFNT font;
    std::string name;
    std::string bytes;
};

class FontAtlasCache
{
public:
    static std::map<std::string, FontAtlas *> &atlases()
    {
        static std::map<std::string, FontAtlas *> cache;
        return cache;
    }

    static FontAtlas *getFontAtlasTTF(const TTFConfig *config)
    {
        return atlasOf(std::to_string(config->fontSize), config->fontFilePath, outlineBytes);
    }

    static FontAtlas *getFontAtlasFNT(const std::string &name)
    {
        return atlasOf("0.00", name, [](const std::string &key) {
            std::string &text = FontFNT::parsed()[key];
            return text = text.empty() ? FileUtils::getInstance()->getStringFromFile(key) : text;
        });
    }

    /* cocos2d-x never releases an atlas that is not in its cache. */
    static void releaseFontAtlas(FontAtlas *atlas)
    {
#ifdef MOCK_AXMOL
        atlas->release();
#else
        for (const auto &entry : atlases()) {
            if (entry.second == atlas) {
                atlas->release();
            }
        }
#endif
    }

    static void unloadFontAtlasTTF(const std::string &text)
    {
        for (auto entry = atlases().begin(); entry != atlases().end();) {
            const bool matches = entry->first.find(text) != std::string::npos;
            if (matches) {
                entry->second->release();
            }
            entry = matches ? atlases().erase(entry) : std::next(entry);
        }
    }

private:
    /* cocos2d-x shares a name's bytes while any atlas has them. axmol reads them each time. */
    static std::string outlineBytes(const std::string &name)
    {
#ifndef MOCK_AXMOL
        for (const auto &object : Ref::all()) {
            const auto *atlas = dynamic_cast<const FontAtlas *>(object.get());
            if (atlas && atlas->getReferenceCount() > 0 && atlas->name == name) {
                return atlas->bytes;
            }
        }
#endif
        return FileUtils::getInstance()->getStringFromFile(name);
    }

    static FontAtlas *atlasOf(const std::string &prefix, const std::string &given,
                              std::string (*read)(const std::string &))
    {
        const std::string name = FileUtils::getInstance()->getNewFilename(given);
        const std::string key = prefix + " " + name;
        if (!atlases().count(key)) {
            const std::string bytes = read(name);
            int height = 0;
            if (!(std::istringstream(bytes) >> height)) {
                return nullptr;
            }
            auto *atlas = Ref::make<FontAtlas>();
            atlas->font.setOriginalFontSize(height);
            atlas->name = name;
            atlas->bytes = bytes;
            atlas->retain();
            atlases()[key] = atlas;
        }
        return atlases()[key];
    }
};

class Label : public Node
{
public:
    void setTTFConfig(const TTFConfig &config)
    {
        config_ = config;
        _currentLabelType = LabelType::TTF;
        setFontAtlas(FontAtlasCache::getFontAtlasTTF(&config_), false, true);
    }

    void setBMFontFilePath(const std::string &name)
    {
        bitmapFont_ = name;
        _currentLabelType = LabelType::BMFONT;
        setFontAtlas(FontAtlasCache::getFontAtlasFNT(name), false, false);
        _bmFontSize = _lineHeight;
    }

    const TTFConfig &getTTFConfig() const
    {
        return config_;
    }

    const std::string &getBMFontFilePath() const
    {
        return bitmapFont_;
    }

    FontAtlas *getFontAtlas() const
    {
        return atlas_;
    }

    float getLineHeight() const
    {
        return _lineHeight;
    }

    void setLineHeight(float height)
    {
        _lineHeight = height;
    }

    void hear(FontAtlas::Event event, const FontAtlas *atlas)
    {
        if (_currentLabelType != LabelType::TTF || atlas != atlas_) {
            return;
        }
        if (event == FontAtlas::CMD_PURGE_FONTATLAS) {
            FontAtlasCache::releaseFontAtlas(atlas_);
        } else {
            const float height = _lineHeight;
            atlas_ = nullptr;
            setTTFConfig(config_);
            _lineHeight = height;
        }
    }

protected:
    enum class LabelType { TTF, BMFONT };

    void setFontAtlas(FontAtlas *atlas, bool, bool)
    {
        if (atlas) {
            atlas->retain();
            _lineHeight = atlas->getLineHeight();
        }
        if (atlas_) {
            FontAtlasCache::releaseFontAtlas(atlas_);
        }
        atlas_ = atlas;
    }

    LabelType _currentLabelType = LabelType::TTF;
    float _lineHeight = 0;
    float _bmFontSize = 0;

private:
    TTFConfig config_ = {};
    std::string bitmapFont_;
    FontAtlas *atlas_ = nullptr;
};

struct EventDispatcher {
    EventDispatcher()
    {
        setEnabled(true);
    }

    MOCK_PROPERTY(bool, isEnabled, setEnabled)

    /* Every label listens, whether or not it is in a scene. */
    void dispatchCustomEvent(FontAtlas::Event event, const FontAtlas *atlas)
    {
        for (size_t i = isEnabled() ? Ref::all().size() : 0; i-- > 0;) {
            if (auto *label = dynamic_cast<Label *>(Ref::all()[i].get())) {
                label->hear(event, atlas);
            }
        }
    }
};

} // namespace mock

#endif
