/* Bytes in both directions between Larder and PhysicsFS. */
#ifndef LARDER_ADAPTERS_PHYSFS_IO_H
#define LARDER_ADAPTERS_PHYSFS_IO_H

#include <larder/larder.h>

#include <physfs.h>

/* Whether it is LARDER_OK. Otherwise it sets the nearest error code. */
bool larder_physfs_check(larder_status status);

/* An asset as a file for PhysicsFS, or NULL. */
PHYSFS_Io *larder_physfs_open_asset(larder_context *context, const char *name);

/* An archive's bytes as a reader. `io` stays the caller's, and must outlast the reader. */
larder_status larder_physfs_reader(PHYSFS_Io *io, larder_reader *reader);

static inline void *larder_physfs_allocate(size_t size)
{
    return PHYSFS_getAllocator()->Malloc(size);
}

static inline void larder_physfs_release(void *memory)
{
    PHYSFS_getAllocator()->Free(memory);
}

#endif
