/* What the engine has loaded, and by which names. Its own caches cannot be asked: they are private,
 * and forget where a frame or an atlas came from. */
#ifndef LARDER_DETAIL_LOADED_HPP
#define LARDER_DETAIL_LOADED_HPP

#include <larder/larder.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace larder
{
namespace detail
{

using Strings = std::vector<std::string>;
using StringSet = std::set<std::string>;

/* A name, and the full path that it found. */
struct Link {
    std::string name;
    std::string path;
};

struct Loaded {
    enum class Kind { Other, Image, Font, Sheet, Animations, Map };

    Kind kind = Kind::Other;
    Link file;
    Link texture;                            /* of a sheet */
    Strings members;                         /* its frames or animations */
    std::shared_ptr<const std::string> text; /* of a map, which tells the game's edits from it */
    bool premultiplied = true;               /* whether the engine was set to premultiply PNGs */
    bool offThread = false;                  /* it may still be on its way into the texture cache */
    bool current = true;                     /* the name still stands for this file */
};

struct Stale {
    Loaded was;
    Link now;            /* what to load in its place; the path is "" if there is nothing */
    StringSet contested; /* members that another file names too */
};

struct Changes {
    Strings paths;
    std::vector<Stale> stale;
    std::vector<Loaded> sheets; /* all of them, as they were */
    std::vector<Loaded> maps;   /* likewise */
};

inline std::string extensionOf(const std::string &name)
{
    std::string extension = larder_extension(name.c_str());
    for (char &letter : extension) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return extension;
}

/* Plists are told apart by what they hold. */
inline Loaded::Kind kindByExtension(const std::string &name)
{
    const std::string extension = extensionOf(name);
    for (const char *font : {".ttf", ".otf", ".ttc", ".fnt"}) {
        if (extension == font) {
            return Loaded::Kind::Font;
        }
    }
    for (const char *image : {".png", ".jpg", ".jpeg", ".webp", ".pvr", ".ccz", ".pkm", ".ktx",
                              ".astc", ".dds", ".tga", ".tif", ".tiff", ".bmp"}) {
        if (extension == image) {
            return Loaded::Kind::Image;
        }
    }
    return extension == ".tmx" ? Loaded::Kind::Map : Loaded::Kind::Other;
}

template <class Engine> void logUnreadable(const std::string &path)
{
    Engine::log((path + " has changed, but cannot be loaded; keeping the old one").c_str());
}

template <class Map> Strings keysOf(const Map &map)
{
    Strings keys;
    for (const auto &entry : map) {
        keys.emplace_back(entry.first);
    }
    return keys;
}

/* The texture that the engine takes for a sheet, unless the game names another. */
template <class Files, class Map>
std::string textureOfSheet(Files &files, const std::string &sheet, const Map *metadata)
{
    if (metadata && metadata->count("textureFileName")) {
        const std::string named = metadata->at("textureFileName").asString();
        if (!named.empty()) {
            return files.fullPathFromRelativeFile(named, sheet);
        }
    }
    return sheet.substr(0, sheet.find_last_of('.')) + ".png";
}

template <class Map> const Map *dictionaryIn(const Map &map, const char *key)
{
    const auto found = map.find(key);
    using Type = decltype(found->second.getType());
    return found != map.end() && found->second.getType() == Type::MAP ? &found->second.asValueMap()
                                                                      : nullptr;
}

/* All but the path of a sheet's texture. */
template <class Files, class Map>
Loaded describePlist(Files &files, const Link &file, const Map &plist)
{
    Loaded loaded;
    loaded.file = file;
    if (const Map *frames = dictionaryIn(plist, "frames")) {
        loaded.kind = Loaded::Kind::Sheet;
        loaded.members = keysOf(*frames);
        loaded.texture.name = textureOfSheet(files, file.name, dictionaryIn(plist, "metadata"));
    } else if (const Map *animations = dictionaryIn(plist, "animations")) {
        loaded.kind = Loaded::Kind::Animations;
        loaded.members = keysOf(*animations);
    }
    return loaded;
}

/* Each `resolve` gives a name's full path, or "". */
class LoadedFiles
{
public:
    void note(Loaded loaded)
    {
        const Key key(loaded.file.name, loaded.file.path);
        entries_[key] = std::move(loaded);
    }

    template <class Visit> void forEach(Loaded::Kind kind, Visit visit)
    {
        for (auto &entry : entries_) {
            if (entry.second.kind == kind) {
                visit(entry.second);
            }
        }
    }

    /* The game has changed the rules. As in the stock engine, what is loaded stays as it is. */
    template <class Resolve> void keepAsLoaded(Resolve resolve)
    {
        for (auto &entry : entries_) {
            Loaded &loaded = entry.second;
            loaded.current = resolve(loaded.file.name) == loaded.file.path;
            if (!loaded.texture.name.empty() &&
                resolve(loaded.texture.name) != loaded.texture.path) {
                loaded.texture.name = loaded.texture.path;
            }
        }
    }

    /* All that came from these paths, or by a name that now finds another file. */
    template <class Resolve> std::vector<Stale> takeStale(const Strings &paths, Resolve resolve)
    {
        const StringSet changed(paths.begin(), paths.end());
        const auto hasMoved = [&](const Link &link) {
            const std::string now = link.name.empty() ? "" : resolve(link.name);
            return !now.empty() && now != link.path;
        };
        std::vector<Stale> stale;
        for (const auto &entry : entries_) {
            const Loaded &was = entry.second;
            if (changed.count(was.file.path) ||
                (was.current && (hasMoved(was.file) || hasMoved(was.texture)))) {
                const std::string &name = was.current ? was.file.name : was.file.path;
                stale.push_back({was, {name, resolve(name)}, contested(was)});
            }
        }
        for (const Stale &file : stale) {
            retire(file);
        }
        return stale;
    }

    /* The name for the engine to cache a font under: one for each file, and a new one once the file
     * has changed, since the engine keeps the old bytes while any label uses them. It finds the
     * font and the font's page as `name` does. */
    template <class Resolve>
    std::string fontKey(const std::string &name, const std::string &path, Resolve resolve)
    {
        std::string &key = fontKeys_[path];
        if (key.empty() || resolve(key) != path) {
            key = name;
            if (!usedFontKeys_.insert(key).second) {
                key.insert(name.find_last_of("/\\") + 1, std::to_string(++fontRevision_) + "/../");
            }
        }
        return key;
    }

private:
    using Key = std::pair<std::string, std::string>;

    StringSet contested(const Loaded &loaded) const
    {
        StringSet names;
        if (loaded.members.empty()) {
            return names;
        }
        const StringSet own(loaded.members.begin(), loaded.members.end());
        for (const auto &entry : entries_) {
            const Loaded &other = entry.second;
            if (other.kind == loaded.kind && other.file.path != loaded.file.path) {
                std::copy_if(other.members.begin(), other.members.end(),
                             std::inserter(names, names.end()),
                             [&](const std::string &name) { return own.count(name) > 0; });
            }
        }
        return names;
    }

    void retire(const Stale &file)
    {
        fontKeys_.erase(file.was.file.path);
        if (!file.now.path.empty() && file.now.path != file.was.file.path) {
            entries_.erase(Key(file.was.file.name, file.was.file.path));
            Loaded moved = file.was;
            moved.file = file.now;
            note(std::move(moved));
        }
    }

    std::map<Key, Loaded> entries_;
    std::map<std::string, std::string> fontKeys_; /* by full path */
    StringSet usedFontKeys_;
    unsigned fontRevision_ = 0;
};

} // namespace detail
} // namespace larder

#endif
