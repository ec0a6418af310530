/* Stand-ins for the engines' two kinds of tile map. A file is "PICTURE OBJECT TILE...": one layer
 * of one row, whose tiles are 4 pixels wide. */
#ifndef LARDER_TESTS_MOCK_MAPS_HPP
#define LARDER_TESTS_MOCK_MAPS_HPP

#include "sprites.hpp"

#include <iterator>

namespace mock
{

enum { TMXOrientationOrtho, TMXOrientationHex };
const uint32_t kTMXFlippedMask = 0x1FFFFFFF;

struct TMXTilesetInfo : Ref {
    /* It goes by the size that the picture had when a layer was set up. */
    Rect getRectForGID(uint32_t tile) const
    {
        const auto columns = static_cast<uint32_t>(_imageSize.width / 4);
        return {static_cast<float>((tile - 1) % columns * 4), 0, 4, 4};
    }

    std::string _sourceImage;
    Size _imageSize;
    Size _tileSize = {4, 4};
    int _firstGid = 1;
    int _margin = 0;
};

struct TMXLayerInfo {
    std::string _name;
    Size _layerSize;
    uint32_t *_tiles = nullptr;
    bool _visible = true;
    int _opacity = 255;
    Vec2 _offset;
};

struct TMXObjectGroup : Ref {
    MOCK_PROPERTY(std::string, getGroupName, setGroupName)
    MOCK_PROPERTY(std::string, getObjects, setObjects)
};

/* What a map and its file both have. */
struct MapData {
    const Vector<TMXObjectGroup *> &getObjectGroups() const
    {
        return groups;
    }

    MOCK_PROPERTY(ValueMap, getProperties, setProperties)
    Vector<TMXObjectGroup *> groups;
    ValueMap _tileProperties;
};

struct TMXMapInfo : Ref, MapData {
    static TMXMapInfo *createWithXML(const std::string &text, const std::string &folder)
    {
        auto *file = Ref::make<TMXMapInfo>();
        file->tilesets = {Ref::make<TMXTilesetInfo>()};
        file->groups = {Ref::make<TMXObjectGroup>()};
        std::istringstream words(text);
        std::string picture;
        words >> picture >> file->groups[0]->getObjects_;
        file->tilesets[0]->_sourceImage = folder + "/" + picture;
        file->tiles.assign(std::istream_iterator<uint32_t>(words), {});
        file->layer._tiles = file->tiles.data();
        file->layer._layerSize = {static_cast<float>(file->tiles.size()), 1};
        file->layers = {&file->layer};
        return file->tiles.empty() ? nullptr : file;
    }

    static TMXMapInfo *create(const std::string &name)
    {
        const std::string path = FileUtils::getInstance()->fullPathForFilename(name);
        return createWithXML(FileUtils::getInstance()->getStringFromFile(path),
                             path.substr(0, path.rfind('/')));
    }

    const Vector<TMXLayerInfo *> &getLayers() const
    {
        return layers;
    }

    const Vector<TMXTilesetInfo *> &getTilesets() const
    {
        return tilesets;
    }

    ValueMap getTileProperties() const
    {
        return _tileProperties;
    }

    MOCK_PROPERTY(int, getOrientation, setOrientation)
    MOCK_PROPERTY(Size, getTileSize, setTileSize)
    Vector<TMXLayerInfo *> layers;
    Vector<TMXTilesetInfo *> tilesets;
    TMXLayerInfo layer;
    std::vector<uint32_t> tiles;
};

/* What both kinds of layer have. */
template <class Base> struct TileLayer : Base {
    using Tileset = TMXTilesetInfo *;

    void load(const TMXMapInfo &file)
    {
        tiles = file.tiles;
        _tiles = tiles.data();
        setLayerSize(file.layer._layerSize);
        setTileSet(file.tilesets[0]);
        this->setTexture(textures().addImage(getTileSet()->_sourceImage));
        getTileSet()->_imageSize = this->getTexture()->getContentSizeInPixels();
    }

    uint32_t *getTiles() const
    {
        return _tiles;
    }

    /* Where in the picture each tile is taken from, or "-". */
    std::string quads() const
    {
        std::string text;
        for (const uint32_t tile : tiles) {
            const float x = getTileSet()->getRectForGID(tile).origin.x;
            text += " " + (tile == 0 ? "-" : std::to_string(static_cast<int>(x)));
        }
        return text;
    }

    MOCK_PROPERTY(std::string, getLayerName, setLayerName)
    MOCK_PROPERTY(Size, getLayerSize, setLayerSize)
    MOCK_PROPERTY(Tileset, getTileSet, setTileSet)
    MOCK_PROPERTY(int, getLayerOrientation, setLayerOrientation)
    std::vector<uint32_t> tiles;
    uint32_t *_tiles = nullptr;
    std::string drawnQuads;
};

/* Its quads are made when it is set up, and when the game sets a tile. */
struct TMXLayer : TileLayer<SpriteBatchNode> {
    struct Atlas {
        void removeAllQuads()
        {
            quads->clear();
        }

        std::string *quads;
        int num;
    };

    Atlas *getTextureAtlas()
    {
        return &atlas;
    }

    void setupTiles()
    {
        getTileSet()->_imageSize = getTexture()->getContentSizeInPixels();
        drawnQuads += quads();
    }

    void setTileGID(uint32_t tile, size_t at)
    {
        tiles[at] = tile;
        drawnQuads = quads();
    }

    int atlasIndexForExistantZ(int place)
    {
        return place;
    }

    std::string draw() const
    {
        return getTexture()->image.picture + drawnQuads;
    }

    Atlas atlas = {&drawnQuads, 0};
    Atlas *_atlasIndexArray = &atlas;
    Sprite *_reusedTile = nullptr;
};

/* Its quads are made when they are marked dirty. With a backend, its commands keep their texture.
 */
struct FastTMXLayer : TileLayer<TexturedNode> {
    struct Command {
        Command &getPipelineDescriptor()
        {
            return *this;
        }

        Texture2D *programState;
    };

    void setupTiles()
    {
    }

    void setTileGID(uint32_t tile, size_t at)
    {
        tiles[at] = tile;
        _quadsDirty = true;
    }

    std::string draw()
    {
        drawnQuads = _quadsDirty ? quads() : drawnQuads;
        _quadsDirty = false;
        if (MOCK_BACKEND && _customCommands.empty()) {
            _texture->retain();
            _customCommands[0] = new Command{_texture};
        }
        return (MOCK_BACKEND ? _customCommands[0]->programState : _texture)->image.picture +
               drawnQuads;
    }

    ~FastTMXLayer() override
    {
        delete _customCommands[0];
    }

    std::map<int, std::pair<Sprite *, int>> _spriteContainer;
    std::map<int, Command *> _customCommands;
    bool _quadsDirty = true;
    bool _dirty = true;
};

template <class Layer> struct TiledMap : Node, MapData {
    explicit TiledMap(const std::string &name) : layer(add(Ref::make<Layer>()))
    {
        const TMXMapInfo &file = *TMXMapInfo::create(name);
        setResourceFile(name);
        groups = file.groups;
        layer->load(file);
        layer->setupTiles();
    }

    std::string draw() const
    {
        return groups[0]->getObjects() + ": " + layer->draw();
    }

    MOCK_PROPERTY(std::string, getResourceFile, setResourceFile)
    Layer *layer;
};

using TMXTiledMap = TiledMap<TMXLayer>;
using FastTMXTiledMap = TiledMap<FastTMXLayer>;

namespace experimental
{
using TMXLayer = FastTMXLayer;
using TMXTiledMap = FastTMXTiledMap;
} // namespace experimental

} // namespace mock

#endif
