/* Stand-ins for the engines' values, buffers, caches and log. The last two write to journal(). */
#ifndef LARDER_TESTS_MOCK_VALUES_HPP
#define LARDER_TESTS_MOCK_VALUES_HPP

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace mock
{

using Strings = std::vector<std::string>;
#ifdef MOCK_AXMOL
using Name = std::string_view;
using FileSize = int64_t;
#else
using Name = const std::string &;
using FileSize = long;
#endif

inline std::string &journal()
{
    static std::string lines;
    return lines;
}

inline void note(const std::string &line)
{
    journal() += line + "\n";
}

inline void log(const char *format, const char *text)
{
    note(std::string(format) + " " + text);
}

struct Value {
    std::string text;

    std::string asString() const
    {
        return text;
    }
};

using ValueMap = std::map<std::string, Value>;
using ValueVector = std::vector<Value>;

struct Data : std::string {
    size_t getSize() const
    {
        return size();
    }
};

struct ResizableBuffer {
    virtual ~ResizableBuffer() = default;
    virtual void resize(size_t size) = 0;
    virtual void *buffer() const = 0;
};

template <class Bytes> class ResizableBufferAdapter : public ResizableBuffer
{
public:
    explicit ResizableBufferAdapter(Bytes *bytes) : bytes_(bytes)
    {
    }

    void resize(size_t size) override
    {
        bytes_->resize(size);
    }

    void *buffer() const override
    {
        return bytes_->empty() ? nullptr : &bytes_->front();
    }

private:
    Bytes *bytes_;
};

struct IFileStream {
    enum class Mode { READ, WRITE };

    virtual ~IFileStream() = default;
    virtual bool open(Name path, Mode mode) = 0;
    virtual int close() = 0;
    virtual int64_t seek(int64_t offset, int origin) const = 0;
    virtual int read(void *buffer, unsigned int size) const = 0;
    virtual int write(const void *buffer, unsigned int size) const = 0;
    virtual int64_t tell() const = 0;
    virtual int64_t size() const = 0;
    virtual bool isOpen() const = 0;
};

template <class Self> struct Singleton {
    static Self *getInstance()
    {
        static Self only;
        return &only;
    }
};

/* A texture is its key. */
struct TextureCache : std::set<std::string> {
    const std::string *getTextureForKey(const std::string &key) const
    {
        return count(key) ? &*find(key) : nullptr;
    }

    void removeTextureForKey(const std::string &key)
    {
        erase(key);
    }
};

struct Director : Singleton<Director> {
    TextureCache *getTextureCache()
    {
        return &textures;
    }

    TextureCache textures;
};

struct SpriteFrameCache : Singleton<SpriteFrameCache> {
    void removeSpriteFramesFromTexture(const std::string *texture)
    {
        note("frames of " + *texture);
    }

    void removeSpriteFramesFromFileContent(const std::string &plist)
    {
        note("frames in " + plist);
    }

    void removeSpriteFrameByName(const std::string &)
    {
    }
};

struct FontFNT {
    static void purgeCachedData()
    {
        note("fonts");
    }
};

using FontAtlasCache = FontFNT;

} // namespace mock

#endif
