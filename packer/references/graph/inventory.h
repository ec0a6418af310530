/* Every file of an INPUT, once, as the front-most layer has it. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_INVENTORY_H
#define LARDER_PACKER_REFERENCES_GRAPH_INVENTORY_H

#include "../../support/input.h"
#include "../../support/table.h"
#include "../formats/format.h"
#include "../formats/strings.h"

#define NO_FILE SIZE_MAX

/* Why a file could not be read or parsed. */
typedef enum fault_kind {
    FAULT_NONE,
    FAULT_BROKEN,
    FAULT_LFS_POINTER,
    FAULT_UTF16,
    FAULT_OUT_OF_REACH, /* a loose file that is not beside its pack */
    /* With these two, the game may well load it. */
    FAULT_OVER_LIMIT,
    FAULT_UNDECODED
} fault_kind;

typedef struct inventory_file {
    const char *path;
    larder_asset asset; /* to read it by; its path is NULL if no name can reach the file */
    size_t depth;       /* how many layers lie in front of its own */
    uint64_t size;      /* as the game reads it */
    larder_hash content;
    bool has_content; /* known for all files of a pack; in a directory, only where sizes collide */
    bool excluded;    /* names still find it, but it is neither read nor reported */
    document document;
    file_strings strings; /* once it is examined */
    bool is_examined;
    fault_kind fault;
    char *fault_text; /* the cause, without the file's name; NULL for none, or FAULT_OUT_OF_REACH */
    uint32_t fault_line;
} inventory_file;

typedef struct listed_file {
    const char *path;
    uint64_t size;
} listed_file;

/* Gives the first `size` bytes of a file. */
typedef larder_status (*listed_read_fn)(void *user, size_t file, void *buffer, size_t size,
                                        larder_error *error);

/* Files that someone else has found, in the byte order of their paths and each once. */
typedef struct file_listing {
    const listed_file *files;
    size_t count;
    listed_read_fn read;
    void *user;
} file_listing;

typedef struct inventory_options {
    const char *path;
    const input_options *input;
    larder_strings excludes;
    size_t jobs;
} inventory_options;

typedef struct inventory {
    cli_input input;               /* zeroes for a listing */
    file_listing listed;           /* zeroes for an INPUT */
    bool knows_root;               /* whether a pack's loose files must be there */
    LIST_OF(inventory_file) files; /* in the byte order of their paths */
    text_list
        companions; /* "._a.png", which macOS leaves on other disks. They are no files here. */
    size_t jobs;
    size_t layer_count;
    table by_path;
    table by_folded_path;
    cli_arena strings;
} inventory;

/* Opens an INPUT, lists its files, and parses those that may name others. A file that cannot be
 * read gets a fault, and is no failure. Close the inventory either way. */
larder_status inventory_open(const inventory_options *options, inventory *assets,
                             larder_error *error);
/* Reads nothing. The paths are lent. */
void inventory_of_listing(const file_listing *listed, inventory *assets);
void inventory_close(inventory *assets);

/* A file's number, or NO_FILE. */
size_t inventory_find(const inventory *assets, const char *path);
/* The number of the first file whose path does not sort before the text. */
size_t inventory_first_from(const inventory *assets, const char *text);
/* The path from the root of a file or folder that is named from the working directory. NULL if it
 * lies outside the root, or the root is a pack's. */
const char *inventory_path_of(const inventory *assets, const char *typed, cli_arena *strings);
/* Reads the start of a file: at most `limit` bytes. Release `bytes->data` with free(). */
larder_status inventory_read(const inventory *assets, const inventory_file *file, size_t limit,
                             larder_bytes *bytes, larder_error *error);
/* The same, but false if the bytes are not the asset. The file then has a fault. */
bool inventory_read_asset(const inventory *assets, inventory_file *file, size_t limit,
                          larder_bytes *bytes);

/* For a file that something asks for: gives it its document and its strings, once. */
const inventory_file *inventory_examine(const inventory *assets, size_t number);
/* Why some names in an examined file may have gone unseen, or NULL. */
const char *unread_cause(const inventory_file *file);
/* A file keeps its first fault. */
void set_fault(inventory_file *file, fault_kind kind, const char *cause);
void set_read_fault(inventory_file *file, const larder_error *error);

/* The key of `by_folded_path`. Release it with free(). */
char *fold_name(const char *name);
/* In a table that is keyed on folded names. */
const table_row *find_folded(const table *in, larder_name name);

/* `thread` is below the number of threads: an index for working memory. */
typedef void (*inventory_file_fn)(void *user, size_t file, size_t thread);

/* Visits every file, on several threads at once, and shows progress as `activity`. */
void inventory_each_file(const inventory *assets, const char *activity, size_t thread_count,
                         inventory_file_fn visit, void *user);

#endif
