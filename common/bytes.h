/* Little-endian integers at any alignment. */
#ifndef LARDER_COMMON_BYTES_H
#define LARDER_COMMON_BYTES_H

#include <stdint.h>
#include <string.h>

/* Loads are spelled as copies where they can be, because GCC does not always merge the shifts. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&                        \
    !defined(LARDER_PORTABLE)

static inline uint16_t larder_get16(const uint8_t *at)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint32_t larder_get32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint64_t larder_get64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

#else

static inline uint16_t larder_get16(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t larder_get32(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t larder_get64(const uint8_t *at)
{
    return larder_get32(at) | (uint64_t)larder_get32(at + 4) << 32;
}

#endif

static inline void larder_put16(uint8_t *at, uint16_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static inline void larder_put32(uint8_t *at, uint32_t value)
{
    larder_put16(at, (uint16_t)value);
    larder_put16(at + 2, (uint16_t)(value >> 16));
}

static inline void larder_put64(uint8_t *at, uint64_t value)
{
    larder_put32(at, (uint32_t)value);
    larder_put32(at + 4, (uint32_t)(value >> 32));
}

#endif
