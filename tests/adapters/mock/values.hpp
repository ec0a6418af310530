/* Stand-ins for the engines' values, buffers and log, which writes to journal(). */
#ifndef LARDER_TESTS_MOCK_VALUES_HPP
#define LARDER_TESTS_MOCK_VALUES_HPP

#include <cstdint>
#include <map>
#include <memory>
#include <sstream>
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

inline bool &logThrows()
{
    static bool throws = false;
    return throws;
}

inline void log(const char *format, const char *text)
{
    if (logThrows()) {
        throw std::bad_alloc();
    }
    note(std::string(format) + " " + text);
}

struct Value;
using ValueMap = std::map<std::string, Value>;

struct Value {
    enum class Type { STRING, MAP };

    Value(std::string given = "") : text(std::move(given))
    {
    }

    bool operator==(const Value &other) const
    {
        return text == other.text;
    }

    Type getType() const
    {
        return map ? Type::MAP : Type::STRING;
    }

    std::string asString() const
    {
        return text;
    }

    const ValueMap &asValueMap() const
    {
        return *map;
    }

    std::string text;
    std::shared_ptr<ValueMap> map;
};

/* A plist is lines of "dictionary key text". */
inline ValueMap parsePlist(const std::string &text)
{
    ValueMap plist;
    std::istringstream lines(text);
    for (std::string outer, key, rest; lines >> outer >> key >> std::ws && getline(lines, rest);) {
        std::shared_ptr<ValueMap> &inner = plist[outer].map;
        inner = inner ? inner : std::make_shared<ValueMap>();
        (*inner)[key] = rest;
    }
    return plist;
}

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

} // namespace mock

#endif
