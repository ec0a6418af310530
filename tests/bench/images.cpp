/* From a picture's name to its pixels, out of packs that hold it in different forms. */
#include "measures.h"
#include "peers.h"

#include <png.h>
#include <webp/decode.h>
#include <webp/encode.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#define QOI_IMPLEMENTATION
#include <qoi.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <memory>

namespace fs = std::filesystem;

namespace
{

/* ---- Decoders, each of which allocates its result as a game's would -------------------------- */

struct Pixels {
    size_t width;
    size_t height;
    size_t channels;
    std::unique_ptr<uint8_t, decltype(&free)> bytes;

    Pixels(size_t across, size_t down, size_t each, void *memory = nullptr)
        : width(across), height(down), channels(each),
          bytes(static_cast<uint8_t *>(memory != nullptr ? memory : malloc(size())), free)
    {
    }
    size_t size() const
    {
        return width * height * channels;
    }
    std::vector<uint8_t> rgba() const
    {
        std::vector<uint8_t> out(width * height * 4);
        const uint8_t *in = bytes.get();
        for (size_t at = 0; at < out.size(); at += 4, in += channels) {
            for (size_t i = 0; i < 3; i++) {
                out[at + i] = in[channels < 3 ? 0 : i];
            }
            out[at + 3] = channels % 2 == 0 ? in[channels - 1] : 255;
        }
        return out;
    }
    bool operator==(const Pixels &other) const
    {
        return width == other.width && height == other.height &&
               (channels == other.channels ? memcmp(bytes.get(), other.bytes.get(), size()) == 0
                                           : rgba() == other.rgba());
    }
};

using Bytes = std::basic_string_view<uint8_t>;

Pixels by_libpng(Bytes file)
{
    const auto stop = [](png_structp, const char *message) { fail("libpng", message); };
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, stop, [](auto, auto) {});
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, [](png_structp reader, png_bytep out, size_t size) {
        Bytes &rest = *static_cast<Bytes *>(png_get_io_ptr(reader));
        require(size <= rest.size(), "libpng", "the file is cut short");
        memcpy(out, rest.data(), size);
        rest.remove_prefix(size);
    });
    png_read_info(png, info);
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);

    Pixels pixels(png_get_image_width(png, info), png_get_image_height(png, info),
                  png_get_channels(png, info));
    std::vector<png_bytep> rows(pixels.height);
    for (size_t y = 0; y < rows.size(); y++) {
        rows[y] = pixels.bytes.get() + y * pixels.width * pixels.channels;
    }
    png_read_image(png, rows.data());
    png_read_end(png, nullptr);
    png_destroy_read_struct(&png, &info, nullptr);
    return pixels;
}

Pixels by_stb(Bytes file)
{
    int width = 0;
    int height = 0;
    int channels = 0;
    void *const bytes =
        stbi_load_from_memory(file.data(), int(file.size()), &width, &height, &channels, 0);
    require(bytes != nullptr, "stb_image", "cannot decode a picture");
    return {size_t(width), size_t(height), size_t(channels), bytes};
}

/* As cocos2d-x's Image: it copies a PVR's pixels, and premultiplies a PNG's. */
Pixels by_engine(Bytes file)
{
    if (file[0] == 'P') {
        uint32_t header[13];
        memcpy(header, file.data(), sizeof header);
        Pixels pixels(header[7], header[6], file[11] == 'a' ? 4 : 3);
        file.remove_prefix(sizeof header + header[12]);
        require(file.size() == pixels.size(), "a PVR", "has the wrong size");
        memcpy(pixels.bytes.get(), file.data(), file.size());
        return pixels;
    }
    Pixels pixels = by_libpng(file);
    uint8_t *const end = pixels.bytes.get() + pixels.size();
    for (uint8_t *at = pixels.bytes.get(); pixels.channels == 4 && at < end; at += 4) {
        const uint32_t weight = at[3] + 1U;
        const uint32_t whole = at[0] * weight >> 8 | at[1] * weight >> 8 << 8 |
                               at[2] * weight >> 8 << 16 | uint32_t(at[3]) << 24;
        memcpy(at, &whole, sizeof whole);
    }
    return pixels;
}

Pixels by_webp(Bytes file)
{
    int width = 0;
    int height = 0;
    void *const bytes = WebPDecodeRGBA(file.data(), file.size(), &width, &height);
    require(bytes != nullptr, "libwebp", "cannot decode a picture");
    return {size_t(width), size_t(height), 4, bytes};
}

Pixels by_qoi(Bytes file)
{
    qoi_desc shape;
    void *const bytes = qoi_decode(file.data(), int(file.size()), &shape, 0);
    require(bytes != nullptr, "QOI", "cannot decode a picture");
    return {shape.width, shape.height, shape.channels, bytes};
}

/* ---- Loading --------------------------------------------------------------------------------- */

double processor_seconds()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) + double(now.tv_nsec) / 1e9;
}

struct Loader {
    const char *name;
    const char *folder; /* of the corpus, with a game.lpak */
    Pixels (*decode)(Bytes);
};

std::vector<std::string> pictures_of(const Corpus &corpus)
{
    std::vector<std::string> names = load_questions(corpus).names;
    const auto is_other = [](const std::string &name) {
        return fs::path(name).extension() != ".png";
    };
    names.erase(std::remove_if(names.begin(), names.end(), is_other), names.end());
    return names;
}

/* Each loads each picture once. Who goes first changes from one picture to the next. */
void race_loaders(const Corpus &corpus, const char *measure, const std::vector<Loader> &loaders)
{
    std::vector<std::unique_ptr<Larder>> packs;
    packs.reserve(loaders.size());
    for (const Loader &loader : loaders) {
        packs.push_back(std::make_unique<Larder>(Corpus{corpus.directory + "/" + loader.folder}));
    }
    std::vector<double> seconds(loaders.size());
    size_t first = 0;
    for (const std::string &name : pictures_of(corpus)) {
        std::vector<Pixels> results;
        for (size_t turn = first++; results.size() < loaders.size(); turn++) {
            const size_t i = turn % loaders.size();
            const double start = processor_seconds();
            larder_bytes file;
            require(larder_load(packs[i]->context, name.c_str(), &file, nullptr) == LARDER_OK, name,
                    "cannot be loaded");
            Pixels pixels = loaders[i].decode({reinterpret_cast<uint8_t *>(file.data), file.size});
            larder_free(packs[i]->context, file.data);
            seconds[i] += processor_seconds() - start;
            results.push_back(std::move(pixels));
            require(results.back() == results.front(), name, "its pixels differ");
        }
    }
    for (size_t i = 0; i < loaders.size(); i++) {
        report(measure, loaders[i].name, seconds[i]);
    }
}

void measure_images(const Corpus &corpus)
{
    race_loaders(corpus, "images_libpng", {{"keep", "keep", by_libpng}, {"png", "png", by_libpng}});
    race_loaders(corpus, "images_stb", {{"keep", "keep", by_stb}, {"png", "png", by_stb}});
    race_loaders(corpus, "images_engine", {{"keep", "keep", by_engine}, {"pvr", "pvr", by_engine}});
}

void measure_image_peers(const Corpus &corpus)
{
    race_loaders(corpus, "images_growth",
                 {{"keep", "keep", by_engine},
                  {"pvr", "pvr", by_engine},
                  {"pvr, growth 50", "pvr, growth 50", by_engine}});
    race_loaders(corpus, "images_peers",
                 {{"keep", "keep", by_libpng},
                  {"png", "png", by_libpng},
                  {"optipng", "optipng", by_libpng},
                  {"WebP", "WebP", by_webp},
                  {"QOI", "QOI", by_qoi}});
}

/* ---- Preparing ------------------------------------------------------------------------------- */

void save(const Corpus &corpus, const char *folder, const std::string &name, const void *bytes,
          size_t size)
{
    const fs::path path = fs::path(corpus.directory) / folder / name;
    fs::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    require(file.write(static_cast<const char *>(bytes), std::streamsize(size)).flush().good(),
            name, "cannot be written");
}

Pixels original(const Corpus &corpus, const std::string &name)
{
    const std::vector<char> file = load_file(corpus.tree() + "/" + name);
    return by_libpng({reinterpret_cast<const uint8_t *>(file.data()), file.size()});
}

void encode_for_peers(const Corpus &corpus)
{
    for (const std::string &name : pictures_of(corpus)) {
        const Pixels pixels = original(corpus, name);
        const std::vector<uint8_t> rgba = pixels.rgba();

        const qoi_desc shape = {unsigned(pixels.width), unsigned(pixels.height), 4, QOI_SRGB};
        int size = 0;
        void *const qoi = qoi_encode(rgba.data(), &shape, &size);
        save(corpus, "QOI", name, qoi, size_t(size));
        free(qoi);

        WebPConfig config;
        WebPPicture picture;
        WebPMemoryWriter webp;
        require(WebPConfigInit(&config) && WebPPictureInit(&picture), "libwebp", "cannot start");
        WebPMemoryWriterInit(&webp);
        config.lossless = config.exact = picture.use_argb = 1;
        picture.width = int(pixels.width);
        picture.height = int(pixels.height);
        picture.writer = WebPMemoryWrite;
        picture.custom_ptr = &webp;
        require(WebPPictureImportRGBA(&picture, rgba.data(), picture.width * 4) &&
                    WebPEncode(&config, &picture),
                name, "libwebp cannot encode it");
        save(corpus, "WebP", name, webp.mem, webp.size);
        WebPPictureFree(&picture);
        WebPMemoryWriterClear(&webp);
    }
}

void save_png(const Corpus &corpus, const char *folder, const std::string &name,
              const Pixels &pixels)
{
    const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    image.width = png_uint_32(pixels.width);
    image.height = png_uint_32(pixels.height);
    image.format = formats[pixels.channels - 1];
    std::vector<char> file(PNG_IMAGE_PNG_SIZE_MAX(image));
    png_alloc_size_t size = file.size();
    require(
        png_image_write_to_memory(&image, file.data(), &size, 0, pixels.bytes.get(), 0, nullptr),
        name, "libpng cannot encode it");
    save(corpus, folder, name, file.data(), size);
}

/* One tool saves a picture before and after, as in a studio. Had another saved the first, all of
 * the PNG would differ, and not only what follows the edit. */
void repaint(const Corpus &corpus)
{
    constexpr size_t side = 32;
    for (const std::string &name : pictures_of(corpus)) {
        const Pixels pixels = original(corpus, name);
        save_png(corpus, "before", name, pixels);
        const size_t left = (pixels.width - side) / 2;
        const size_t top = (pixels.height - side) / 2;
        for (size_t y = top; y < top + side; y++) {
            uint8_t *const row = pixels.bytes.get() + (y * pixels.width + left) * pixels.channels;
            for (size_t i = 0; i < side * pixels.channels; i++) {
                row[i] = i % pixels.channels == 3 ? 255 : uint8_t(255 - row[i]);
            }
        }
        save_png(corpus, "after", name, pixels);
    }
}

const Measurement measurements[] = {
    {"images", measure_images},
    {"image-peers", measure_image_peers},
    {"encode-for-peers", encode_for_peers},
    {"repaint", repaint},
};

} // namespace
