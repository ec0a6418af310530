/* One version of a pack, as patches have led to it from a base. It lists every file, but holds no
 * contents: only where they are, which is in the base, a patch, a spool or a loose file. */
#ifndef LARDER_RUNTIME_DELTA_PATCHED_H
#define LARDER_RUNTIME_DELTA_PATCHED_H

#include "../../common/format/index_build.h"
#include "../storage/disk.h"
#include "../storage/file_digest.h"
#include "spool.h"

/* One block of a file. */
typedef struct larder_placed_block {
    larder_block block;        /* as its holder has it, but for `start` */
    const larder_pack *pack;   /* its holder, or else */
    const larder_spool *spool; /* where it lies raw, */
    const larder_keyring *key; /* and encrypted unless this is NULL */
    uint64_t base_place;       /* as LARDER_CODEC_BASE gives it, if the base is its holder */
    uint32_t number;           /* in the pack */
    uint32_t record;           /* 1 + its number in the folded patch, once it has one */
    bool is_kept;              /* whether its file is kept raw on request */
    bool has_digest;
    uint8_t digest[LARDER_DIGEST_SIZE]; /* of its decoded bytes */
} larder_placed_block;

typedef enum larder_holding {
    LARDER_HELD_BY_BASE,   /* it has the blocks of the base's file `base_number` */
    LARDER_HELD_IN_BLOCKS, /* its block numbers are those of placed blocks */
    LARDER_HELD_ON_DISK    /* a loose file of the base, at its own path */
} larder_holding;

typedef struct larder_placed_file {
    larder_file file; /* of the flags, only LARDER_FILE_LOOSE */
    larder_holding holding;
    uint32_t base_number;
    bool has_digest;
    larder_file_digest digest;
} larder_placed_file;

typedef struct larder_patched_options {
    larder_pack_settings packs;
    const larder_disk *disk;
    /* Where the base's loose files are sought, in this order. Both end in '/'. */
    const char *beside; /* may be NULL */
    const char *root;
    bool needs_digests;
} larder_patched_options;

typedef struct larder_patched {
    larder_patched_options options;
    larder_pack *base;
    larder_pack *newest; /* whose index has the id and the rules */
    larder_buffer files; /* in the order of their paths */
    larder_buffer placed_blocks;
    /* The changes to the base's aliases, and all spellings. The later of two holds, and one without
     * a target removes. */
    larder_buffer maps[LARDER_MAPS];
    bool may_have_stale_spellings;
    uint8_t signature[LARDER_SIGNATURE_SIZE]; /* of the release, if `newest` brought one */

    larder_buffer holders; /* the patches that placed blocks and paths point into */
    larder_buffer text_pages;
    size_t text_room;

    uint64_t work; /* counts up, in about the time of a byte read */
    larder_decoder decoder;
    uint8_t *sealed; /* room for an encrypted block */
    uint8_t *cache;
    larder_placed_block cached;
    larder_source loose;
    const char *loose_path; /* of the file that `loose` is open on, or NULL */
} larder_patched;

/* With no files yet. Release it after a failure too; zeroes are fine. */
larder_status larder_patched_open(larder_patched *patched, const larder_patched_options *options,
                                  larder_pack *base, larder_error *error);
void larder_patched_release(larder_patched *patched);

static inline uint32_t larder_placed_file_count(const larder_buffer *files)
{
    return (uint32_t)(files->size / sizeof(larder_placed_file));
}

static inline uint32_t larder_placed_block_count(const larder_patched *patched)
{
    return (uint32_t)(patched->placed_blocks.size / sizeof(larder_placed_block));
}

static inline larder_placed_block *larder_placed_block_numbered(const larder_patched *patched,
                                                                uint32_t number)
{
    return (larder_placed_block *)patched->placed_blocks.data + number;
}

static inline bool larder_placed_file_is_loose(const larder_placed_file *item)
{
    return (item->file.flags & LARDER_FILE_LOOSE) != 0;
}

/* These blame `newest` for what cannot be. */
larder_status larder_patched_damaged(const larder_patched *patched, larder_error *error);
larder_status larder_patched_misses_id(const larder_patched *patched, larder_error *error);

/* Appends files, which are in order among themselves. */
larder_status larder_patched_add(larder_patched *patched, const larder_placed_file *files,
                                 uint32_t count, larder_error *error);
/* Appends zeroed placed blocks. */
larder_status larder_patched_add_blocks(larder_patched *patched, uint32_t count,
                                        larder_error *error);
/* Appends to a map all that the index has in it. */
larder_status larder_patched_add_pairs(larder_patched *patched, const larder_pack *pack,
                                       larder_map map, larder_error *error);
/* Room for a text of at most LARDER_MAX_NAME bytes, terminated, while the patched pack lasts; or
 * NULL.
 */
char *larder_patched_text(larder_patched *patched, size_t length);
/* A plan with the patched pack's rules, maps and level. It points to `rules`. */
larder_index_plan larder_patched_plan(const larder_patched *patched,
                                      const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES]);

bool larder_placed_file_is_kept(const larder_patched *patched, const larder_placed_file *item);
/* `nth` is below the file's block count. */
larder_status larder_patched_block(const larder_patched *patched, const larder_placed_file *item,
                                   uint32_t nth, larder_placed_block *placed, larder_error *error);
/* The placed block that holds the byte at `position`, of a file that is not on disk. */
larder_status larder_patched_block_at(const larder_patched *patched, const larder_placed_file *item,
                                      uint64_t position, larder_placed_block *placed,
                                      larder_error *error);
/* Lends a placed block's checked bytes until the next read. `path` is for messages. */
larder_status larder_patched_load(larder_patched *patched, const larder_placed_block *placed,
                                  const char *path, const uint8_t **bytes, larder_error *error);
/* The range lies within the file. The bytes of one on disk are not checked. */
larder_status larder_patched_read(larder_patched *patched, const larder_placed_file *item,
                                  uint64_t offset, uint8_t *out, size_t size, larder_error *error);
/* For a file on disk whose bytes turn out to be others than the base lists. */
larder_status larder_patched_blame_loose(const larder_patched *patched, const char *path,
                                         larder_error *error);
/* Writes a placed block's bytes to a spool, under the key of `newest`, and points the placed block
 * there. */
larder_status larder_patched_store(larder_patched *patched, larder_placed_block *placed,
                                   const uint8_t *bytes, larder_spool *spool, larder_error *error);

#endif
