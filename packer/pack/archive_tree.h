/* An archive, seen as a directory tree. Its members' bytes wait in a scratch file beside
 * the output, since a pack takes them in its own order. Its links never lead out of it. */
#ifndef LARDER_PACKER_PACK_ARCHIVE_TREE_H
#define LARDER_PACKER_PACK_ARCHIVE_TREE_H

#include "../platform/tool.h"
#include "options.h"

typedef struct archive_tree archive_tree;

/* Close it after a failure too. The options must outlive it. */
larder_status archive_tree_open(const pack_options *options, const char *path, archive_tree **tree,
                                larder_error *error);
void archive_tree_close(archive_tree *tree); /* NULL is fine */

extern const larder_os_entry archive_tree_top;
/* False if there is no directory at that path. */
bool archive_tree_find(const archive_tree *tree, const char *path, larder_os_entry *directory);

/* As larder_os_scan, for the top or a directory that an earlier scan gave. A file's stamp is its
 * offset in the scratch file. */
larder_status archive_tree_scan(const archive_tree *tree, const larder_os_entry *directory,
                                larder_os_scan_fn add, void *sink);
/* Frees what only scanning needs. */
void archive_tree_forget_names(archive_tree *tree);

larder_status archive_tree_read(const archive_tree *tree, uint64_t offset, void *buffer,
                                size_t size, larder_error *error);

#endif
