/* unportable-path: files and folders that some platform cannot hold, or cannot tell apart. A folder
 * is reported once, not with each file in it. */
#include "../../../common/names.h"
#include "../../../common/platform/platform.h"
#include "../../support/unicode.h"
#include "findings.h"

static bool is_device_name(const char *part)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    static const char *const ports[] = {"com", "lpt"};
    const size_t length = strcspn(part, ".");
    const bool is_port = length == 4 && part[3] >= '1' && part[3] <= '9';
    const char *const *names = is_port ? ports : devices;
    for (size_t i = 0; i < (is_port ? LARDER_COUNT(ports) : LARDER_COUNT(devices)); i++) {
        if (larder_name_equal_folded((larder_name){part, length - is_port},
                                     larder_name_of(names[i]))) {
            return true;
        }
    }
    return false;
}

/* What is wrong with one part of a path, or NULL. Packed paths are NFC already. */
static const char *fault_of(check_result *check, const char *part)
{
    for (const char *at = part; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("<>:\"\\|?*", *at)) {
            return check_text(check, "Windows forbids '%c' in a name", *at);
        }
    }
    if (strchr(". ", part[strlen(part) - 1])) {
        return "Windows forbids a name that ends in a dot or a space";
    }
    if (is_device_name(part)) {
        return "Windows keeps that name for a device";
    }
    if (larder_name_is_ascii(larder_name_of(part))) {
        return NULL;
    }
    if (!cli_is_utf8(part)) {
        return "the name is not UTF-8";
    }
    char *composed = cli_nfc(part);
    const bool is_composed = strcmp(composed, part) == 0;
    free(composed);
    return is_composed ? NULL
                       : "the name is not in Unicode form NFC, so the name as typed misses the "
                         "loose file on Linux, Android and Windows";
}

typedef struct path_search {
    check_result *check;
    table paths;     /* each file and folder, to the first file at or under it */
    table by_folded; /* a folder with a folded last part, to rows of `paths` */
    table compared;  /* the paths that were looked for on disk */
} path_search;

static void report_fault(check_result *check, const char *path, const char *fault, size_t file)
{
    finding *found = finding_begin(check, CODE_UNPORTABLE_PATH, LEVEL_WARNING);
    found->message = check_text(check, "%s is not portable: %s", path, fault);
    found->advice = "Rename it.";
    finding_add_file(found, check_file(check, file)->path, NULL);
}

static bool is_on_disk(const check_result *check, const char *path)
{
    larder_os_info info;
    char *full_path = cli_format("%s%s", larder_root(check->assets.input.context), path);
    const bool exists = larder_os_stat(full_path, &info, NULL) == LARDER_OK;
    free(full_path);
    return exists;
}

/* A pack lists a loose file in NFC, whatever its name on disk. `path` is that file or a folder
 * above it. */
static void compare_with_disk(path_search *search, const char *path, size_t file)
{
    check_result *check = search->check;
    const size_t base = larder_base_start(larder_name_of(path));
    if (larder_name_is_ascii(larder_name_of(path + base)) ||
        !table_insert(&search->compared, path) || is_on_disk(check, path)) {
        return;
    }
    char *part = cli_nfd(path + base);
    char *decomposed = cli_format("%.*s%s", (int)base, path, part);
    const char *fault = is_on_disk(check, decomposed) ? fault_of(check, part) : NULL;
    if (fault) {
        report_fault(check, decomposed, fault, file);
    }
    free(decomposed);
    free(part);
}

static void add_path(path_search *search, const char *path, size_t file)
{
    check_result *check = search->check;
    if (table_find(&search->paths, path)) {
        return;
    }
    table_add(&search->paths, path, file);
    const char *slash = strrchr(path, '/');
    const char *part = slash ? slash + 1 : path;
    char *folded = fold_name(path);
    table_add(&search->by_folded, folded, search->paths.rows.count - 1);
    free(folded);

    const char *fault = fault_of(check, part);
    if (fault) {
        report_fault(check, path, fault, file);
    }
}

static void report_twins(path_search *search, const number_list *twins)
{
    check_result *check = search->check;
    finding *found = finding_begin(check, CODE_UNPORTABLE_PATH, LEVEL_WARNING);
    text_list spellings = {0};
    for (size_t i = 0; i < twins->count; i++) {
        const table_row *twin = &search->paths.rows.items[twins->items[i]];
        LIST_ADD(spellings, twin->key);
        finding_add_file(found, check_file(check, twin->numbers.items[0])->path, NULL);
    }
    found->message =
        check_text(check, "%s differ only in case or Unicode form, so some disks take them for one",
                   list_in_words(check, &spellings, ""));
    found->advice = "Rename or merge them.";
    free(spellings.items);
}

/* Twin folders with twin files in them are reported through those files. */
static bool is_told_by_files(const path_search *search, const number_list *twins)
{
    for (size_t i = 0; i < twins->count; i++) {
        const table_row *twin = &search->paths.rows.items[twins->items[i]];
        const char *file = check_file(search->check, twin->numbers.items[0])->path;
        char *folded = fold_name(file);
        const table_row *row = table_find(&search->by_folded, folded);
        free(folded);
        if (row && row->numbers.count > 1 && &row->numbers != twins) {
            return true;
        }
    }
    return false;
}

void find_unportable_paths(check_result *check)
{
    path_search search = {.check = check};
    for (size_t i = 0; i < check->assets.files.count; i++) {
        char *path = cli_copy(check_file(check, i)->path);
        const size_t length = check_file(check, i)->excluded ? 0 : strlen(path);
        for (size_t end = 1; end <= length; end++) {
            const char next = path[end];
            if ((next == '/' || next == '\0') && path[end - 1] != '/') {
                path[end] = '\0';
                add_path(&search, path, i);
                if (check_file(check, i)->asset.origin == LARDER_ORIGIN_LOOSE) {
                    compare_with_disk(&search, path, i);
                }
                path[end] = next;
            }
        }
        free(path);
    }
    for (size_t i = 0; i < search.by_folded.rows.count; i++) {
        const number_list *twins = &search.by_folded.rows.items[i].numbers;
        if (twins->count > 1 && !is_told_by_files(&search, twins)) {
            report_twins(&search, twins);
        }
    }
    table_release(&search.paths);
    table_release(&search.by_folded);
    table_release(&search.compared);
}
