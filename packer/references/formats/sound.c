/* Reads the length of a sound from its headers, without decoding it. */
#include "sound.h"

#include "../../../common/bytes.h"
#include "../text/slices.h"

enum { SAMPLE_SIZE = 2 };

static sound_info measure_wav(const uint8_t *bytes, size_t size)
{
    enum { FIRST_CHUNK = 12, CHUNK_HEADER = 8, FORMAT_SIZE = 16 };
    sound_info sound = {0};
    for (uint64_t at = FIRST_CHUNK; at + CHUNK_HEADER <= size;) {
        const uint8_t *chunk = bytes + at;
        const uint64_t length = larder_get32(chunk + 4);
        const uint64_t left = size - at - CHUNK_HEADER;
        if (memcmp(chunk, "fmt ", 4) == 0 && left >= FORMAT_SIZE) {
            sound.bytes_per_second = larder_get32(chunk + CHUNK_HEADER + 8);
        } else if (memcmp(chunk, "data", 4) == 0) {
            sound.decoded_bytes = length < left ? length : left;
        }
        at += CHUNK_HEADER + length + length % 2;
    }
    return sound;
}

/* The first page holds the format, and each page the number of samples up to its end. */
static sound_info measure_vorbis(const uint8_t *bytes, size_t size)
{
    enum { PAGE_HEADER = 27, FIRST_PACKET = 28, FORMAT_SIZE = 16 };
    const uint8_t *format = bytes + FIRST_PACKET;
    if (size < FIRST_PACKET + FORMAT_SIZE || memcmp(format, "\1vorbis", 7) != 0) {
        return (sound_info){0};
    }
    uint64_t samples = 0;
    for (size_t at = 0; at + PAGE_HEADER <= size && memcmp(bytes + at, "OggS", 4) == 0;) {
        const uint64_t position = larder_get64(bytes + at + 6); /* all ones if no packet ends */
        samples = position <= UINT32_MAX ? position : samples;
        const size_t body = at + PAGE_HEADER + bytes[at + PAGE_HEADER - 1];
        size_t segment = at + PAGE_HEADER;
        for (at = body; segment < body && segment < size; segment++) {
            at += bytes[segment];
        }
    }
    const uint64_t frame_size = (uint64_t)format[11] * SAMPLE_SIZE;
    return (sound_info){samples * frame_size, larder_get32(format + 12) * frame_size};
}

/* Adds the frame of layer III that starts here, and returns its length; 0 if there is none. */
static size_t add_mp3_frame(const uint8_t *header, sound_info *sound)
{
    static const uint16_t kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0}};
    static const uint32_t rates[4] = {44100, 48000, 32000, 0};
    static const uint32_t rate_quarters[4] = {1, 0, 2, 4}; /* MPEG 2.5, none, 2 and 1 */
    const unsigned version = header[1] >> 3 & 3;
    const uint32_t rate = rates[header[2] >> 2 & 3] * rate_quarters[version] / 4;
    const uint32_t bits_per_second = 1000U * kilobits[version == 3][header[2] >> 4];
    if (header[0] != 0xFF || (header[1] & 0xE6) != 0xE2 || rate == 0 || bits_per_second == 0) {
        return 0;
    }
    const uint32_t samples = version == 3 ? 1152 : 576;
    const uint64_t frame_size = header[3] >> 6 == 3 ? SAMPLE_SIZE : 2 * SAMPLE_SIZE;
    sound->decoded_bytes += samples * frame_size;
    sound->bytes_per_second = rate * frame_size;
    return samples / 8 * bits_per_second / rate + (header[2] >> 1 & 1);
}

static sound_info measure_mp3(const uint8_t *bytes, size_t size)
{
    enum { TAG_HEADER = 10, FRAME_HEADER = 4 };
    size_t at = 0;
    while (at + TAG_HEADER <= size && memcmp(bytes + at, "ID3", 3) == 0) {
        size_t length = 0;
        for (size_t i = 6; i < TAG_HEADER; i++) {
            length = length << 7 | (bytes[at + i] & 0x7FU);
        }
        at += TAG_HEADER + length;
    }
    while (at < size && bytes[at] == 0) { /* padding that the tag does not count */
        at++;
    }
    sound_info sound = {0};
    for (size_t length = 1; length > 0 && at + FRAME_HEADER <= size; at += length) {
        length = add_mp3_frame(bytes + at, &sound);
    }
    return sound;
}

bool sound_measure(const void *data, size_t size, sound_info *info)
{
    const larder_name file = {data, size};
    if (text_starts(file, "RIFF")) {
        *info = measure_wav(data, size);
    } else {
        *info = text_starts(file, "OggS") ? measure_vorbis(data, size) : measure_mp3(data, size);
    }
    return info->decoded_bytes > 0 && info->bytes_per_second > 0;
}

bool is_sound_path(const char *path)
{
    static const char *const extensions[] = {".wav", ".ogg",  ".mp3",  ".m4a",  ".aac", ".caf",
                                             ".aif", ".aiff", ".flac", ".opus", NULL};
    return text_has_any_extension(larder_name_of(path), extensions);
}
