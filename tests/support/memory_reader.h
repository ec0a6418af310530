/* A larder_reader over bytes in memory that counts, and fails on request. */
#ifndef LARDER_TESTS_MEMORY_READER_H
#define LARDER_TESTS_MEMORY_READER_H

#include "fault.h"

#include <larder/larder.h>

/* Starts as {.bytes = ...}. */
typedef struct memory_reader {
    larder_bytes bytes;
    fault_plan fault; /* a read that it picks is LARDER_IO_ERROR */
    atomic_size_t bytes_read;
    atomic_size_t closes;
} memory_reader;

/* A read outside the bytes aborts: the library must never ask for one. */
larder_reader reader_of(memory_reader *source);

#endif
