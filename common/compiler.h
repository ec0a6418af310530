/* Hints that compilers spell differently. */
#ifndef LARDER_COMMON_COMPILER_H
#define LARDER_COMMON_COMPILER_H

#include <stddef.h>

#if defined(__GNUC__)
#define LARDER_INLINE static inline __attribute__((always_inline))
#define LARDER_NOINLINE __attribute__((noinline))
#define LARDER_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define LARDER_PREFETCH(address) __builtin_prefetch(address)
#define LARDER_PREFETCH_FAR(address)                                                               \
    __builtin_prefetch(address, 0, 2) /* not into the first cache */
#elif defined(_MSC_VER)
#define LARDER_INLINE static __forceinline
#define LARDER_NOINLINE __declspec(noinline)
#define LARDER_LIKELY(condition) (condition)
#define LARDER_PREFETCH(address) ((void)(address))
#define LARDER_PREFETCH_FAR(address) ((void)(address))
#else
#define LARDER_INLINE static inline
#define LARDER_NOINLINE
#define LARDER_LIKELY(condition) (condition)
#define LARDER_PREFETCH(address) ((void)(address))
#define LARDER_PREFETCH_FAR(address) ((void)(address))
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define LARDER_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define LARDER_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define LARDER_PRINTF(text, first)
#endif

static inline void larder_prefetch_range(const unsigned char *bytes, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        LARDER_PREFETCH_FAR(bytes + at);
    }
}

#define LARDER_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
