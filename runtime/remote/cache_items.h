/* The items of a remote pack's cache: their names, and getting and putting them.
 *
 * A record is a larder_pack_end, and then little-endian 64-bit numbers: the time of the last use,
 * the pack's `cache_limit`, the key of its index, those of its blocks, and a hash of all this. */
#ifndef LARDER_RUNTIME_REMOTE_CACHE_ITEMS_H
#define LARDER_RUNTIME_REMOTE_CACHE_ITEMS_H

#include "state.h"

enum {
    CLUSTER = 4096,
    RECORD_USED_AT = sizeof(larder_pack_end),
    RECORD_LIMIT = RECORD_USED_AT + 8,
    RECORD_KEYS = RECORD_LIMIT + 8
};

/* Those of one pack are given up in this order. */
typedef enum item_kind { ITEM_BLOCK, ITEM_INDEX, ITEM_RECORD } item_kind;

typedef struct cache_item {
    uint64_t key;
    uint64_t size;
    uint64_t used_at; /* by the latest record that names it, or 0 */
    item_kind kind;
    uint8_t shelf;
    bool is_own;
} cache_item;

/* That of a block or an index holds its size, so that a listing tells all there is to know. */
typedef struct item_name {
    char text[40];
} item_name;

item_name larder_item_name_of(cache_item item);
bool larder_item_parse_name(const char *name, cache_item *item);
uint64_t larder_disk_cost(uint64_t size);

cache_item larder_record_item(const larder_remote *remote);
cache_item larder_tail_item_of_1_1(const larder_remote *remote);
cache_item larder_index_item(const larder_remote *remote);
cache_item larder_piece_item(const larder_remote *remote, const larder_piece *piece);

/* The lock is held for these four, and is given up while the shelf works. */
larder_status larder_item_get(larder_remote *remote, cache_item *item, uint8_t **bytes);
larder_status larder_item_put(larder_remote *remote, const char *name, const void *bytes,
                              uint64_t size, larder_error *error);
bool larder_item_is_lacking(larder_remote *remote, const char *name);
void larder_item_remove(larder_remote *remote, cache_item item);

/* What identifies a pack: its URL, without what signs that. */
void larder_append_pack_identity(larder_buffer *text, const char *location, const char *name);

#endif
