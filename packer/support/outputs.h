/* Writing where the user's own files may be. A command replaces only what it can tell that it made,
 * or what --overwrite allows, and never a key or one of its inputs. */
#ifndef LARDER_PACKER_SUPPORT_OUTPUTS_H
#define LARDER_PACKER_SUPPORT_OUTPUTS_H

#include "input.h"
#include "table.h"

typedef struct output_guard {
    bool overwrite;
    larder_strings inputs; /* the paths that the command line reads */
} output_guard;

/* ---- One file -------------------------------------------------------------------------------- */

typedef enum output_kind { OUTPUT_PACK, OUTPUT_PATCH, OUTPUT_REPORT, OUTPUT_MERGES } output_kind;

/* Whether `path`, which `option` gave, may be written: it is vacant, empty, or of that kind. */
larder_status output_check(const output_guard *guard, const char *option, const char *path,
                           output_kind kind, larder_error *error);

/* ---- Folders that a failure must not leave behind -------------------------------------------- */

/* The length of the longest start of `path` that is a folder now. */
size_t output_existing_length(const char *path);
/* Removes the folders above `path` that are longer than that, for as long as they are empty. */
void output_remove_made_folders(const char *path, size_t existing_length);

/* ---- Many files in a folder, all or none ----------------------------------------------------- */

typedef struct output_file {
    char *target;
    size_t number; /* the caller's */
    bool replaces;
    enum { FILE_PLANNED, FILE_WRITTEN, FILE_SWAPPED } stage;
    size_t existing_length;
} output_file;

/* Set the first part, and leave the rest zero. Then plan each file, approve, write, swap, close. */
typedef struct output_folder {
    const char *directory;
    const output_guard *guard;
    const char *earlier; /* NULL, or a pack whose loose files this command put there before */
    larder_strings ciphers;
    bool refuses_links; /* among the folders inside it */

    LIST_OF(output_file) files; /* those that are not right already */
    const char *previous;       /* the path that was planned last */
    bool has_tried_earlier;
    cli_pack earlier_pack;
    size_t refusal_count;
    larder_error refusal;
} output_folder;

/* Changes nothing. The file's path must last until the next call. */
void output_folder_plan(output_folder *folder, const larder_file *file, size_t number);
/* Fails if a planned file may not be written, and names the first several. */
larder_status output_folder_approve(output_folder *folder, larder_error *error);

typedef larder_status (*output_fill_fn)(void *user, size_t number, larder_os_draft *draft,
                                        larder_error *error);

/* Writes the new files in their places, and the others beside those that they will replace. */
larder_status output_folder_write(output_folder *folder, output_fill_fn fill, void *user,
                                  larder_error *error);
larder_status output_folder_swap(output_folder *folder, larder_error *error);
/* Unless `keep` is set, it first puts all back as it was. */
void output_folder_close(output_folder *folder, bool keep);

/* The earlier pack's record of a loose file. False if it has none, or cannot be read. */
bool output_folder_had(output_folder *folder, const char *path, larder_file *file);

#endif
