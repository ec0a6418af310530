/* The command's side of the platform seam, on POSIX systems. */
#include "../../common/platform/posix.h"

#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/statvfs.h>

#include "../../common/hash.h"
#include "tool.h"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

/* ---- The process ----------------------------------------------------------------------------- */

static atomic_bool interrupted;

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces the arguments
bool larder_os_start_tool(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    if (setlocale(LC_CTYPE, "C.UTF-8") == NULL) {
        (void)setlocale(LC_CTYPE, "en_US.UTF-8"); /* macOS lacks the first */
    }
    (void)signal(SIGXFSZ, SIG_IGN);
#if defined(__GLIBC__)
    /* Left to adapt these, glibc holds on to the large arrays of each finished step. */
    (void)mallopt(M_MMAP_THRESHOLD, 2 * 1024 * 1024);
    (void)mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
#endif
    return true;
}

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

void larder_os_catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < LARDER_COUNT(numbers); i++) {
        struct sigaction before;
        /* nohup, and a shell's background jobs, ignore a signal on purpose. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            (void)sigaction(numbers[i], &action, NULL);
        }
    }
}

bool larder_os_interrupted(void)
{
    return interrupted;
}

bool larder_os_messages_go_to_terminal(void)
{
    return isatty(STDERR_FILENO) == 1;
}

/* ---- Source trees ---------------------------------------------------------------------------- */

static larder_os_entry entry_of(const struct stat *facts)
{
    if (!S_ISREG(facts->st_mode) && !S_ISDIR(facts->st_mode)) {
        return (larder_os_entry){.type = LARDER_OS_SPECIAL};
    }
    /* A program can put the modification time back, but not the time of the last change. */
    const uint64_t marks[] = {(uint64_t)facts->st_mtim.tv_sec, (uint64_t)facts->st_mtim.tv_nsec,
                              (uint64_t)facts->st_ctim.tv_sec, (uint64_t)facts->st_ctim.tv_nsec,
                              (uint64_t)facts->st_size};
    return (larder_os_entry){
        .type = S_ISDIR(facts->st_mode) ? LARDER_OS_DIRECTORY : LARDER_OS_REGULAR,
        .size = (uint64_t)facts->st_size,
        .device = (uint64_t)facts->st_dev,
        .inode = (uint64_t)facts->st_ino,
        .stamp = larder_hash64(marks, sizeof marks),
    };
}

typedef struct scan_request {
    const char *path;
    larder_os_scan_fn add;
    void *sink;
    larder_error *error;
} scan_request;

static larder_status scan_entry(const void *request, int directory, const struct dirent *found)
{
    const scan_request *const scan = request;
    const char *const name = found->d_name;
    struct stat facts;
    larder_os_entry entry = {.type = LARDER_OS_DANGLING};
    const int code = fstatat(directory, name, &facts, 0) == 0 ? 0 : errno;
    if (code == 0) {
        entry = entry_of(&facts);
    } else if (code == ELOOP) {
        entry.type = LARDER_OS_LOOP;
    } else if (code != ENOENT && code != ENOTDIR) {
        char full[LARDER_MAX_FULL_PATH];
        (void)snprintf(full, sizeof full, "%s/%s", scan->path, name);
        return larder_posix_fail(scan->error, code, full, "read it");
    } else if (fstatat(directory, name, &facts, AT_SYMLINK_NOFOLLOW) != 0) {
        return LARDER_OK; /* no link: it was removed a moment ago */
    }
    return scan->add(scan->sink, name, &entry);
}

larder_status larder_os_scan(const char *path, larder_os_scan_fn add, void *sink,
                             larder_error *error)
{
    return larder_posix_visit(path, scan_entry, &(scan_request){path, add, sink, error}, error);
}

larder_status larder_os_examine(const larder_os_file *file, const char *label,
                                larder_os_entry *entry, larder_error *error)
{
    struct stat facts;
    if (fstat(larder_posix_descriptor(file), &facts) != 0) {
        return larder_posix_fail(error, errno, label, "read it");
    }
    *entry = entry_of(&facts);
    return LARDER_OK;
}

bool larder_os_is_link(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

bool larder_os_remove_empty_directory(const char *path)
{
    return rmdir(path) == 0;
}

uint64_t larder_os_free_space(const char *directory)
{
    struct statvfs disk;
    const bool known = statvfs(directory, &disk) == 0 && disk.f_blocks > 0;
    return known ? (uint64_t)disk.f_bavail * disk.f_frsize : UINT64_MAX;
}
