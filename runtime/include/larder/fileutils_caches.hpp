/* Dropping changed files from the caches that cocos2d-x and axmol both have. Not for games. */
#ifndef LARDER_FILEUTILS_CACHES_HPP
#define LARDER_FILEUTILS_CACHES_HPP

#include <larder/larder.h>

#include <string>
#include <vector>

namespace larder
{
namespace detail
{

/* The engine crashes when it is given an array plist for a sheet. */
inline bool isSheet(const std::string &plist)
{
    return plist.find("frames") != std::string::npos && plist.find("<dict") <= plist.find("<array");
}

/* Drops the textures and sprite frames that came from these files. True if a font may have too. */
template <class Files, class Textures, class Frames>
bool dropImages(const std::vector<std::string> &paths, Files &files, Textures *textures,
                Frames &frames)
{
    bool fonts = false;
    for (const std::string &path : paths) {
        const std::string extension = larder_extension(path.c_str());
        if (auto *texture = textures ? textures->getTextureForKey(path) : nullptr) {
            frames.removeSpriteFramesFromTexture(texture);
            textures->removeTextureForKey(path);
            fonts = true;
        } else if (extension == ".plist") {
            /* By content, since a sheet is known only by the name that the game loaded it by. */
            const std::string plist = files.getStringFromFile(path);
            if (isSheet(plist)) {
                frames.removeSpriteFramesFromFileContent(plist);
            }
        }
        fonts = fonts || extension == ".fnt" || extension == ".ttf" || extension == ".otf";
    }
    return fonts;
}

} // namespace detail
} // namespace larder

#endif
