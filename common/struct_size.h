/* Structs that cross to a program which may have been compiled against another release. Each
 * starts with `struct_size`, and grows only past its old size, never into its padding. */
#ifndef LARDER_COMMON_STRUCT_SIZE_H
#define LARDER_COMMON_STRUCT_SIZE_H

#include <larder/larder.h>

typedef struct larder_struct_layout {
    size_t size;     /* in this release */
    size_t unstated; /* what a `struct_size` of zero stands for: its size in 1.2 */
} larder_struct_layout;

/* NOLINTBEGIN(bugprone-sizeof-expression): the field may be a pointer */
#define LARDER_SIZE_THROUGH(type, field)                                                           \
    ((offsetof(type, field) + sizeof(((type *)0)->field) + _Alignof(type) - 1) / _Alignof(type) *  \
     _Alignof(type))
/* NOLINTEND(bugprone-sizeof-expression) */

/* `last_field` is the last that the struct has in 1.2, which does not compile with any other. */
#define LARDER_LAYOUT(type, last_field)                                                            \
    ((larder_struct_layout){                                                                       \
        sizeof(type),                                                                              \
        sizeof(                                                                                    \
            char[LARDER_VERSION_MINOR > 2 || LARDER_SIZE_THROUGH(type, last_field) == sizeof(type) \
                     ? (int)LARDER_SIZE_THROUGH(type, last_field)                                  \
                     : -1])})

/* Copies the caller's options, which may be NULL. Fields that it lacks are zero, and one that it
 * sets and this release lacks is refused. */
larder_status larder_read_options(void *options, larder_struct_layout layout, const void *given,
                                  larder_error *error);
/* Fills as much of the caller's struct, which may be NULL, as both sides know. */
void larder_write_progress(void *given, larder_struct_layout layout, const void *progress);

#endif
