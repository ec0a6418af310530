/* Brings tile maps in line with their tileset's picture and with their file.
 *
 * A map keeps its layers, which the game holds, and the tiles that the game has set or removed:
 * those are the ones that differ from the old file. If the new file has other layers or another
 * size, the map stays as it is. */
#ifndef LARDER_DETAIL_RELOAD_MAPS_HPP
#define LARDER_DETAIL_RELOAD_MAPS_HPP

#include <larder/detail/reload_nodes.hpp>

namespace larder
{
namespace detail
{

using Tiles = std::vector<uint32_t>;
using TileSprites = std::map<int, cc::Sprite *>; /* which the game has had from getTileAt */

template <class Layer> size_t tileCountOf(const Layer &layer)
{
    return static_cast<size_t>(layer.getLayerSize().width * layer.getLayerSize().height);
}

/* ---- The engine's two kinds of layer --------------------------------------------------------- */

struct FastLayerAccess : FastLayer {
    using Map = FastMap;
    using Layer = FastLayer;

    /* "" where the map does not know. */
    static std::string fileOf(const Map &map)
    {
#if LARDER_ENGINE_AXMOL
        return std::string(map.getResourceFile());
#else
        (void)map;
        return {};
#endif
    }

    static cc::Texture2D *textureOf(const Layer &layer)
    {
        return layer.*&FastLayerAccess::_texture;
    }

    static bool canRebuild(const Layer &layer)
    {
        return layer.getTiles() != nullptr;
    }

    static TileSprites spritesOf(const Layer &layer)
    {
        TileSprites sprites;
        for (const auto &entry : layer.*&FastLayerAccess::_spriteContainer) {
            sprites[entry.first] = entry.second.first;
        }
        return sprites;
    }

    /* A tile that has become a sprite is kept beside it. */
    static Tiles tilesOf(const Layer &layer)
    {
        Tiles tiles(layer.getTiles(), layer.getTiles() + tileCountOf(layer));
        for (const auto &entry : layer.*&FastLayerAccess::_spriteContainer) {
            tiles[static_cast<size_t>(entry.first)] = static_cast<uint32_t>(entry.second.second);
        }
        return tiles;
    }

    static void rebuild(Layer &layer, Tiles tiles, cc::Texture2D &texture)
    {
        for (auto &entry : layer.*&FastLayerAccess::_spriteContainer) {
            uint32_t &tile = tiles[static_cast<size_t>(entry.first)];
            entry.second.second = static_cast<decltype(entry.second.second)>(tile);
            tile = 0;
        }
        std::copy(tiles.begin(), tiles.end(), layer.*&FastLayerAccess::_tiles);
        texture.retain();
        textureOf(layer)->release();
        layer.*&FastLayerAccess::_texture = &texture;
        layer.getTileSet()->_imageSize = texture.getContentSizeInPixels();
        layer.*&FastLayerAccess::_quadsDirty = true;
        layer.*&FastLayerAccess::_dirty = true;
#if LARDER_ENGINE_BACKEND
        /* They hold the texture and its blend, and are made again when they are missing. */
        auto &commands = layer.*&FastLayerAccess::_customCommands;
        for (const auto &command : commands) {
            command.second->getPipelineDescriptor().programState->release();
            delete command.second;
        }
        commands.clear();
#endif
    }
};

#if !LARDER_ENGINE_AXMOL
struct BatchLayerAccess : cc::TMXLayer {
    using Map = cc::TMXTiledMap;
    using Layer = cc::TMXLayer;

    static std::string fileOf(const Map &map)
    {
        return map.getResourceFile();
    }

    static cc::Texture2D *textureOf(const Layer &layer)
    {
        return layer.getTexture();
    }

    /* The engine numbers the sprites of a hexagonal map unlike its quads. */
    static bool canRebuild(const Layer &layer)
    {
        return layer.getTiles() != nullptr &&
               (layer.getChildren().empty() ||
                layer.getLayerOrientation() != cc::TMXOrientationHex);
    }

    static TileSprites spritesOf(const Layer &layer)
    {
        TileSprites sprites;
        for (cc::Node *child : layer.getChildren()) {
            sprites[child->getTag()] = static_cast<cc::Sprite *>(child);
        }
        return sprites;
    }

    static Tiles tilesOf(const Layer &layer)
    {
        return {layer.getTiles(), layer.getTiles() + tileCountOf(layer)};
    }

    static void rebuild(Layer &layer, const Tiles &tiles, cc::Texture2D &texture)
    {
        std::copy(tiles.begin(), tiles.end(), layer.getTiles());
        giveTexture(layer, texture);
        if (cc::Sprite *stamp = layer.*&BatchLayerAccess::_reusedTile) {
            SpriteAccess::giveTexture(*stamp, texture);
        }
        layer.getTextureAtlas()->removeAllQuads();
        (layer.*&BatchLayerAccess::_atlasIndexArray)->num = 0;
        layer.setupTiles();
        for (const auto &entry : spritesOf(layer)) {
            const auto quad = (layer.*&BatchLayerAccess::atlasIndexForExistantZ)(entry.first);
            entry.second->setAtlasIndex(static_cast<unsigned>(quad));
        }
    }
};
#endif

/* ---- Maps ------------------------------------------------------------------------------------ */

template <class Engine> class MapReload
{
public:
    MapReload(const Changes &changes, GameChoices &choices) : changes_(changes), choices_(choices)
    {
        /* Which maps use a tileset's file is not known. */
        tilesetChanged_ =
            std::any_of(changes.paths.begin(), changes.paths.end(),
                        [](const std::string &path) { return extensionOf(path) == ".tsx"; });
        const auto isMap = [](const Stale &file) { return file.was.kind == Loaded::Kind::Map; };
        if (tilesetChanged_ || std::any_of(changes.stale.begin(), changes.stale.end(), isMap)) {
            findChanged<FastLayerAccess>();
#if !LARDER_ENGINE_AXMOL
            findChanged<BatchLayerAccess>();
#endif
        }
    }

    /* The pictures of maps whose files have changed. */
    const StringSet &tilesetsInDoubt() const
    {
        return tilesets_;
    }

    void run(const Replacements &replacements)
    {
        if (!changed_.empty() || !replacements.textures.empty()) {
            followAll<FastLayerAccess>(replacements);
#if !LARDER_ENGINE_AXMOL
            followAll<BatchLayerAccess>(replacements);
#endif
        }
    }

private:
    struct FileChange {
        cc::RefPtr<cc::TMXMapInfo> was;
        Link now;
    };

    /* What a layer is to become. */
    template <class Layer> struct Plan {
        Layer *layer;
        cc::TMXTilesetInfo *tileset;
        cc::Texture2D *texture;
        Tiles tiles;
        std::set<size_t> ownTiles; /* the game's, which the new file agrees with */
    };

    template <class Access> static std::vector<typename Access::Layer *> layersOf(cc::Node &map)
    {
        std::vector<typename Access::Layer *> layers;
        for (cc::Node *child : map.getChildren()) {
            if (auto *layer = dynamic_cast<typename Access::Layer *>(child)) {
                layers.push_back(layer);
            }
        }
        return layers;
    }

    /* The engine tags a layer with its place among the visible ones. */
    static std::vector<cc::TMXLayerInfo *> visibleLayers(cc::TMXMapInfo &file)
    {
        std::vector<cc::TMXLayerInfo *> layers;
        std::copy_if(file.getLayers().begin(), file.getLayers().end(), std::back_inserter(layers),
                     [](const cc::TMXLayerInfo *layer) { return layer->_visible; });
        return layers;
    }

    /* Null unless the file has that layer, in that size. */
    template <class Layer> static cc::TMXLayerInfo *inFile(cc::TMXMapInfo &file, Layer &layer)
    {
        const std::vector<cc::TMXLayerInfo *> layers = visibleLayers(file);
        const auto place = static_cast<size_t>(layer.getTag());
        cc::TMXLayerInfo *found = place < layers.size() ? layers[place] : nullptr;
        return found && found->_tiles && found->_name == layer.getLayerName() &&
                       isNear(found->_layerSize, layer.getLayerSize())
                   ? found
                   : nullptr;
    }

    /* ---- Which file a map is from ------------------------------------------------------------ */

    cc::TMXMapInfo *parsed(const Loaded &file)
    {
        cc::RefPtr<cc::TMXMapInfo> &info = parsed_[file.file.path];
        if (!info.get() && file.text) {
            const std::string folder = file.file.path.substr(0, file.file.path.rfind('/'));
            info = cc::TMXMapInfo::createWithXML(*file.text, folder);
        }
        return info.get();
    }

    /* How many more of its tiles are the file's than are not. */
    template <class Access> static long likeness(cc::Node &map, cc::TMXMapInfo &file)
    {
        long sum = 0;
        for (auto *layer : layersOf<Access>(map)) {
            const cc::TMXLayerInfo *was = inFile(file, *layer);
            const Tiles tiles = Access::canRebuild(*layer) ? Access::tilesOf(*layer) : Tiles();
            for (size_t i = 0; i < tiles.size(); i++) {
                sum += !was || was->_tiles[i] != tiles[i] ? -1 : tiles[i] != 0 ? 1 : 0;
            }
        }
        return sum;
    }

    /* A map that does not know its file is from the one that it is most like. */
    template <class Access> const Loaded *fileOf(typename Access::Map &map)
    {
        const std::string name = Access::fileOf(map);
        const Loaded *best = nullptr;
        long bestLikeness = 0;
        for (const Loaded &file : changes_.maps) {
            if (name == file.file.name || name == file.file.path) {
                best = !best || file.current ? &file : best;
            } else if (name.empty() && parsed(file)) {
                const long found = likeness<Access>(map, *parsed(file));
                best = found > bestLikeness ? &file : best;
                bestLikeness = (std::max)(found, bestLikeness);
            }
        }
        return best;
    }

    template <class Access> void findChanged()
    {
        for (auto *map : nodesInScenes<typename Access::Map>()) {
            const Loaded *file = fileOf<Access>(*map);
            if (!file) {
                continue;
            }
            const auto stale =
                std::find_if(changes_.stale.begin(), changes_.stale.end(), [&](const Stale &other) {
                    return other.was.file.name == file->file.name &&
                           other.was.file.path == file->file.path;
                });
            if (stale != changes_.stale.end() || tilesetChanged_) {
                changed_[map] = {parsed(*file),
                                 stale != changes_.stale.end() ? stale->now : file->file};
                for (auto *layer : layersOf<Access>(*map)) {
                    tilesets_.insert(std::string(Access::textureOf(*layer)->getPath()));
                }
            }
        }
    }

    /* ---- Following --------------------------------------------------------------------------- */

    template <class Access> void followAll(const Replacements &replacements)
    {
        for (auto *map : nodesInScenes<typename Access::Map>()) {
            const auto file = changed_.find(map);
            if (file == changed_.end()) {
                followPictures<Access>(*map, replacements);
            } else if (!file->second.now.path.empty() && !followFile<Access>(*map, file->second)) {
                Engine::log((file->second.now.path + " has changed, but a map that is showing "
                                                     "cannot follow it, and stays as it is")
                                .c_str());
            }
        }
    }

    template <class Access> void followPictures(cc::Node &map, const Replacements &replacements)
    {
        std::vector<Plan<typename Access::Layer>> plans;
        for (auto *layer : layersOf<Access>(map)) {
            if (const Replacements::Texture *replaced =
                    replacements.of(Access::textureOf(*layer))) {
                if (!Access::canRebuild(*layer) || !fits(*layer->getTileSet(), *replaced->now)) {
                    return;
                }
                plans.push_back({layer, layer->getTileSet(), replaced->now, Access::tilesOf(*layer),
                                 choices_.of(*layer).tiles});
            }
        }
        carryOut<Access>(plans);
    }

    template <class Access> bool followFile(typename Access::Map &map, const FileChange &file)
    {
        cc::TMXMapInfo *was = file.was.get();
        cc::TMXMapInfo *now = cc::TMXMapInfo::create(file.now.name);
        if (!was || !now || !haveOneShape(map, *was, *now)) {
            return false;
        }
        std::vector<Plan<typename Access::Layer>> plans;
        for (auto *layer : layersOf<Access>(map)) {
            plans.push_back({layer, nullptr, nullptr, {}, {}});
            if (!plan<Access>(plans.back(), *was, *now)) {
                return false;
            }
        }
        carryOut<Access>(plans);
        followData(map, *was, *now);
        return true;
    }

    static uint32_t highestTile(const cc::TMXLayerInfo &layer)
    {
        const auto count = static_cast<size_t>(layer._layerSize.width * layer._layerSize.height);
        uint32_t highest = 0;
        for (size_t i = 0; layer._tiles && i < count; i++) {
            highest = (std::max)(highest, layer._tiles[i] & cc::kTMXFlippedMask);
        }
        return highest;
    }

    /* The engine makes no layer of one that is empty, so none may be filled. */
    static bool haveOneShape(const cc::Node &map, cc::TMXMapInfo &was, cc::TMXMapInfo &now)
    {
        const auto before = visibleLayers(was);
        const auto after = visibleLayers(now);
        bool alike = before.size() == after.size() &&
                     was.getOrientation() == now.getOrientation() &&
                     isNear(was.getTileSize(), now.getTileSize());
        for (size_t i = 0; alike && i < before.size(); i++) {
            const bool filled = highestTile(*before[i]) == 0 && highestTile(*after[i]) != 0;
            alike = before[i]->_opacity == after[i]->_opacity &&
                    before[i]->_offset == after[i]->_offset &&
                    (!filled || map.getChildByTag(static_cast<int>(i)));
        }
        return alike;
    }

    /* The engine gives a layer the last tileset that it uses; an empty one keeps its own. */
    static cc::TMXTilesetInfo *tilesetOf(cc::TMXMapInfo &file, const cc::TMXLayerInfo &layer)
    {
        const uint32_t highest = highestTile(layer);
        cc::TMXTilesetInfo *found = nullptr;
        for (cc::TMXTilesetInfo *tileset : file.getTilesets()) {
            found = static_cast<uint32_t>(tileset->_firstGid) <= highest ? tileset : found;
        }
        return found;
    }

    /* The engine divides by the number of tiles in a row. */
    static bool fits(const cc::TMXTilesetInfo &tileset, const cc::Texture2D &texture)
    {
        return tileset._tileSize.width > 0 &&
               static_cast<float>(texture.getPixelsWide() - 2 * tileset._margin) >=
                   tileset._tileSize.width;
    }

    template <class Access>
    bool plan(Plan<typename Access::Layer> &plan, cc::TMXMapInfo &wasFile, cc::TMXMapInfo &nowFile)
    {
        typename Access::Layer &layer = *plan.layer;
        const cc::TMXLayerInfo *was = inFile(wasFile, layer);
        const cc::TMXLayerInfo *now = inFile(nowFile, layer);
        if (!was || !now || !Access::canRebuild(layer)) {
            return false;
        }
        cc::TMXTilesetInfo *tileset = tilesetOf(nowFile, *now);
        plan.tileset = tileset ? tileset : layer.getTileSet();
        plan.texture =
            cc::Director::getInstance()->getTextureCache()->addImage(plan.tileset->_sourceImage);
        if (!plan.texture || !fits(*plan.tileset, *plan.texture)) {
            return false;
        }
        const bool renumbered = plan.tileset->_firstGid != layer.getTileSet()->_firstGid;
        const std::set<size_t> &noted = choices_.of(layer).tiles;
        const Tiles shown = plan.tiles = Access::tilesOf(layer);
        for (size_t i = 0; i < shown.size(); i++) {
            if (shown[i] == was->_tiles[i] && !noted.count(i)) {
                plan.tiles[i] = now->_tiles[i];
            } else if (renumbered && shown[i] != 0) {
                return false;
            } else if (shown[i] == now->_tiles[i]) {
                plan.ownTiles.insert(i);
            }
        }
        /* A sprite that the game holds can show another tile, but can neither go nor turn. */
        const TileSprites sprites = Access::spritesOf(layer);
        return std::all_of(sprites.begin(), sprites.end(), [&](TileSprites::value_type sprite) {
            const auto i = static_cast<size_t>(sprite.first);
            return plan.tiles[i] != 0 && ((plan.tiles[i] ^ shown[i]) & ~cc::kTMXFlippedMask) == 0;
        });
    }

    template <class Access> void carryOut(const std::vector<Plan<typename Access::Layer>> &plans)
    {
        const float toPoints = 1 / cc::Director::getInstance()->getContentScaleFactor();
        for (const auto &plan : plans) {
            const cc::RefPtr<cc::Texture2D> old = Access::textureOf(*plan.layer);
            const Sampling sampling(*old.get());
            plan.layer->setTileSet(plan.tileset);
            Access::rebuild(*plan.layer, plan.tiles, *plan.texture);
            sampling.applyTo(*plan.texture);
            for (const auto &entry : Access::spritesOf(*plan.layer)) {
                if (entry.second->getTexture() == old.get()) {
                    const uint32_t tile = plan.tiles[static_cast<size_t>(entry.first)];
                    SpriteAccess::giveTexture(*entry.second, *plan.texture);
                    entry.second->setTextureRect(
                        scaled(plan.tileset->getRectForGID(tile), toPoints));
                }
            }
            if (plan.ownTiles != choices_.of(*plan.layer).tiles) {
                choices_.note(*plan.layer).tiles = plan.ownTiles;
            }
        }
    }

    /* Objects and properties, wherever the game has left them as they were. */
    template <class Map> static void followData(Map &map, cc::TMXMapInfo &was, cc::TMXMapInfo &now)
    {
        struct Access : Map {
            static decltype(&Access::_tileProperties) tileProperties()
            {
                return &Access::_tileProperties;
            }
        };
        map.*Access::tileProperties() = now.getTileProperties();
        if (map.getProperties() == was.getProperties()) {
            map.setProperties(now.getProperties());
        }
        for (cc::TMXObjectGroup *group : map.getObjectGroups()) {
            const auto named = [&](cc::TMXMapInfo &file) -> cc::TMXObjectGroup * {
                for (cc::TMXObjectGroup *other : file.getObjectGroups()) {
                    if (other->getGroupName() == group->getGroupName()) {
                        return other;
                    }
                }
                return nullptr;
            };
            if (named(was) && named(now) && group->getObjects() == named(was)->getObjects()) {
                group->setObjects(named(now)->getObjects());
            }
        }
    }

    const Changes &changes_;
    GameChoices &choices_;
    bool tilesetChanged_ = false;
    std::map<std::string, cc::RefPtr<cc::TMXMapInfo>> parsed_; /* old files, by path */
    std::map<const cc::Node *, FileChange> changed_;           /* by map */
    StringSet tilesets_;
};

} // namespace detail
} // namespace larder

#endif
