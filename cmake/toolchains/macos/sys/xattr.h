/* zig leaves this header of Apple's out, though its libSystem has the function. */
#include <stddef.h>
#include <stdint.h>

int setxattr(const char *path, const char *name, const void *value, size_t size, uint32_t position,
             int options);
