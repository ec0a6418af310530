/* The rest of the platform seam: what the `larder` command needs, and a game does not. The
 * conventions are those of platform.h. */
#ifndef LARDER_PACKER_PLATFORM_TOOL_H
#define LARDER_PACKER_PLATFORM_TOOL_H

#include "../../common/platform/thread.h"

/* ---- The process ----------------------------------------------------------------------------- */

/* Called first, with main's arguments, which it makes UTF-8 and which last until the end. Makes the
 * standard streams binary, the console and libarchive's names UTF-8, and a file size limit a failed
 * write rather than a signal. Numbers keep the "C" locale. False if memory ran out. */
bool larder_os_start_tool(int *count, char ***arguments);

/* From now on Ctrl-C, or a request to end, only makes larder_os_interrupted true. */
void larder_os_catch_interrupts(void);
bool larder_os_interrupted(void); /* from any thread */

/* Whether standard error is a terminal, on which '\r' starts a line again. */
bool larder_os_messages_go_to_terminal(void);

/* ---- Source trees ---------------------------------------------------------------------------- */

typedef enum larder_os_type {
    LARDER_OS_REGULAR,
    LARDER_OS_DIRECTORY,
    LARDER_OS_DANGLING, /* a link to nothing */
    LARDER_OS_LOOP,     /* a link that leads back to itself */
    LARDER_OS_SPECIAL   /* a pipe, a socket or a device */
} larder_os_type;

/* What a name stands for, links followed. Only regular files and directories fill the numbers. */
typedef struct larder_os_entry {
    larder_os_type type;
    uint64_t size;
    uint64_t device; /* with `inode`, the same identity that larder_os_stat gives */
    uint64_t inode;
    uint64_t stamp; /* of a regular file: differs once it has been written to or replaced */
} larder_os_entry;

typedef larder_status (*larder_os_scan_fn)(void *sink, const char *name,
                                           const larder_os_entry *entry);

/* As larder_os_list, but leaves nothing out. A name that is not Unicode arrives as bytes that are
 * not UTF-8. An entry that cannot be examined is a failure that names it. */
larder_status larder_os_scan(const char *path, larder_os_scan_fn add, void *sink,
                             larder_error *error);
/* What larder_os_scan would say of an open file now. */
larder_status larder_os_examine(const larder_os_file *file, const char *label,
                                larder_os_entry *entry, larder_error *error);
/* Whether the last part of the path is itself a link or a junction, dangling or not. */
bool larder_os_is_link(const char *path);
/* False if it holds anything, or is no directory. */
bool larder_os_remove_empty_directory(const char *path);
/* The bytes that this user may still write on a directory's disk; UINT64_MAX if that is unknown. */
uint64_t larder_os_free_space(const char *directory);

#endif
