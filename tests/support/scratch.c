/* Scratch files, through the platform seam so that they work wherever the runtime does. */
#include "scratch.h"

#include "testing.h"

#include "common/memory.h"
#include "common/platform/platform.h"

#include <stdio.h>

static larder_buffer owned = {.allocator = &larder_malloc_allocator}; /* of pointers */
static const char *home;

static void check(larder_status status, const larder_error *error)
{
    if (status != LARDER_OK) {
        fail_msg("%s", error->message);
    }
}

void *scratch_adopt(void *memory)
{
    assert_non_null(memory);
    larder_buffer_append(&owned, &memory, sizeof memory);
    assert_false(owned.failed);
    return memory;
}

void *scratch_memory(size_t size)
{
    return scratch_adopt(calloc(size ? size : 1, 1));
}

const char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = scratch_memory(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *repeated(const char *text, size_t times)
{
    const size_t length = strlen(text);
    char *result = scratch_memory(length * times + 1);
    for (size_t i = 0; i < times; i++) {
        memcpy(result + i * length, text, length + 1);
    }
    return result;
}

static const char *from_working_directory(const char *directory, const char *name)
{
    static larder_path working; /* the first, since a test may change it */
    larder_error error;
    if (working.length == 0) {
        check(larder_os_find_place(LARDER_OS_WORKING, NULL, &working, &error), &error);
    }
    const int length = (int)working.length - (working.text[working.length - 1] == '/');
    return text_of("%.*s/%s/%s", length, working.text, directory, name);
}

const char *scratch_path(const char *name)
{
    return text_of("%s/%s", home, name);
}

const char *fixture_path(const char *name)
{
    return from_working_directory("fixtures", name);
}

bool path_exists(const char *path)
{
    larder_os_info info;
    return larder_os_stat(path, &info, NULL) == LARDER_OK;
}

static void remove_if_there(const char *path)
{
    larder_error error;
    const larder_status status = larder_os_remove_tree(path, &error);
    check(status == LARDER_NOT_FOUND ? LARDER_OK : status, &error);
}

void scratch_begin(const char *suite)
{
    home = from_working_directory("scratch", suite);
    remove_if_there(home);
}

void scratch_end(void)
{
    remove_if_there(home);
    void **pointers = owned.data;
    for (size_t i = 0; i < owned.size / sizeof *pointers; i++) {
        free(pointers[i]);
    }
    larder_buffer_release(&owned);
}

void put_directory(const char *name)
{
    larder_error error;
    check(larder_os_make_directories(scratch_path(name), &error), &error);
}

void put_bytes(const char *name, const void *data, size_t size)
{
    const char *slash = strrchr(name, '/');
    if (slash) {
        put_directory(text_of("%.*s", (int)(slash - name), name));
    }
    larder_os_draft draft;
    larder_error error;
    check(larder_os_draft_begin(&draft, scratch_path(name), LARDER_DRAFT_DISPLACE, &error), &error);
    check(larder_os_draft_write(&draft, data, size, &error), &error);
    check(larder_os_draft_commit(&draft, &error), &error);
}

void put_text(const char *name, const char *text)
{
    put_bytes(name, text, strlen(text));
}

void put_fixture(const char *name, const char *fixture)
{
    const larder_bytes bytes = file_bytes(fixture_path(fixture));
    put_bytes(name, bytes.data, bytes.size);
}

void put_files(const char *directory, larder_strings paths)
{
    put_directory(directory);
    for (size_t i = 0; i < paths.count; i++) {
        put_text(text_of("%s/%s", directory, paths.items[i]),
                 text_of("%s:%s", directory, paths.items[i]));
    }
}

void delete_tree(const char *name)
{
    remove_if_there(scratch_path(name));
}

larder_bytes file_bytes(const char *path)
{
    larder_os_file file;
    larder_error error;
    check(larder_os_open(path, &file, &error), &error);
    const larder_bytes bytes = {scratch_memory((size_t)file.size + 1), (size_t)file.size};
    check(larder_os_read(&file, path, 0, bytes.data, bytes.size, &error), &error);
    larder_os_close(&file);
    return bytes;
}
