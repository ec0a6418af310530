/* Files that the user names. They go through the platform seam, since fopen cannot take UTF-8 on
 * Windows. */
#ifndef LARDER_PACKER_SUPPORT_FILES_H
#define LARDER_PACKER_SUPPORT_FILES_H

#include "../../common/platform/platform.h"

enum { CLI_MAX_PARSED_FILE = 64 * 1024 * 1024 };

/* Reads a whole file of at most CLI_MAX_PARSED_FILE bytes. Release `bytes->data` with free(). */
larder_status cli_read_file(const char *path, larder_bytes *bytes, larder_error *error);
/* The size and the content hash of a file of any size. */
larder_status cli_hash_file(const char *path, uint64_t *size, larder_hash *hash,
                            larder_error *error);
/* False too if the file cannot be read. */
bool cli_file_holds(const char *path, uint64_t size, const larder_hash *content);
/* Whether `path` leads to the file or directory that `info` describes. */
bool cli_is_same_file(const char *path, const larder_os_info *info);

/* Replaces a file in one step, making the directories above it. */
larder_status cli_write_file(const char *path, const void *data, size_t size, larder_error *error);
larder_status cli_make_parents(const char *path, larder_error *error);
/* Makes the directories above the file too. */
larder_status cli_begin_draft(larder_os_draft *draft, const char *path, unsigned flags,
                              larder_error *error);
/* Commits the draft if `status` is LARDER_OK, and otherwise discards it and returns `status`. */
larder_status cli_end_draft(larder_os_draft *draft, larder_status status, larder_error *error);

/* `name` if it is absolute, and otherwise `name` inside `directory`. Release it with free(). */
char *cli_join(const char *directory, const char *name);
/* The directory that holds `path`: "." if it names none. Release it with free(). */
char *cli_parent(const char *path);
/* The length of the directories that two paths start with alike, up to and with the last '/'. */
size_t cli_shared_directories(const char *a, const char *b);
/* A copy in which, on Windows, each backslash is a '/'. Release it with free(). */
char *cli_native_path(const char *typed);
/* From the working directory. */
larder_status cli_absolute(const char *path, larder_path *absolute, larder_error *error);

#endif
