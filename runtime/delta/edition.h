/* One version of a pack, as patches have led to it from a base. It lists every file, but holds no
 * contents: only where they are, which is in the base, a patch, a spool or a loose file. */
#ifndef LARDER_RUNTIME_DELTA_EDITION_H
#define LARDER_RUNTIME_DELTA_EDITION_H

#include "../../common/format/index_build.h"
#include "../storage/disk.h"
#include "../storage/file_digest.h"
#include "spool.h"

/* One block of a file. */
typedef struct larder_piece {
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
} larder_piece;

typedef enum larder_holding {
    LARDER_HELD_BY_BASE,   /* it has the blocks of the base's file `base_number` */
    LARDER_HELD_IN_PIECES, /* its block numbers are those of pieces */
    LARDER_HELD_ON_DISK    /* a loose file of the base, at its own path */
} larder_holding;

typedef struct larder_item {
    larder_file file; /* of the flags, only LARDER_FILE_LOOSE */
    larder_holding holding;
    uint32_t base_number;
    bool has_digest;
    larder_file_digest digest;
} larder_item;

typedef struct larder_edition_options {
    larder_pack_settings packs;
    const larder_disk *disk;
    /* Where the base's loose files are sought, in this order. Both end in '/'. */
    const char *beside; /* may be NULL */
    const char *root;
    bool needs_digests;
} larder_edition_options;

typedef struct larder_edition {
    larder_edition_options options;
    larder_pack *base;
    larder_pack *newest; /* whose index has the id and the rules */
    larder_buffer items; /* in the order of their paths */
    larder_buffer pieces;
    /* The changes to the base's aliases, and all spellings. The later of two holds, and one without
     * a target removes. */
    larder_buffer maps[LARDER_MAPS];
    bool may_have_stale_spellings;
    uint8_t signature[LARDER_SIGNATURE_SIZE]; /* of the release, if `newest` brought one */

    larder_buffer holders; /* the patches that pieces and paths point into */
    larder_buffer text_pages;
    size_t text_room;

    uint64_t work; /* counts up, in about the time of a byte read */
    larder_decoder decoder;
    uint8_t *sealed; /* room for an encrypted block */
    uint8_t *cache;
    larder_piece cached;
    larder_source loose;
    const char *loose_path; /* of the item that `loose` is open on, or NULL */
} larder_edition;

/* With no files yet. Release it after a failure too; zeroes are fine. */
larder_status larder_edition_open(larder_edition *edition, const larder_edition_options *options,
                                  larder_pack *base, larder_error *error);
void larder_edition_release(larder_edition *edition);

static inline uint32_t larder_item_count(const larder_buffer *items)
{
    return (uint32_t)(items->size / sizeof(larder_item));
}

static inline uint32_t larder_piece_count(const larder_edition *edition)
{
    return (uint32_t)(edition->pieces.size / sizeof(larder_piece));
}

static inline larder_piece *larder_piece_numbered(const larder_edition *edition, uint32_t number)
{
    return (larder_piece *)edition->pieces.data + number;
}

static inline bool larder_item_is_loose(const larder_item *item)
{
    return (item->file.flags & LARDER_FILE_LOOSE) != 0;
}

/* These blame `newest` for what cannot be. */
larder_status larder_edition_damaged(const larder_edition *edition, larder_error *error);
larder_status larder_edition_misses_id(const larder_edition *edition, larder_error *error);

/* Appends items, which are in order among themselves. */
larder_status larder_edition_add(larder_edition *edition, const larder_item *items, uint32_t count,
                                 larder_error *error);
/* Appends zeroed pieces. */
larder_status larder_edition_add_pieces(larder_edition *edition, uint32_t count,
                                        larder_error *error);
/* Appends to a map all that the index has in it. */
larder_status larder_edition_add_pairs(larder_edition *edition, const larder_pack *pack,
                                       larder_map map, larder_error *error);
/* Room for a text of at most LARDER_MAX_NAME bytes, terminated, while the edition lasts; or NULL.
 */
char *larder_edition_text(larder_edition *edition, size_t length);
/* A plan with the edition's rules, maps and level. It points to `rules`. */
larder_index_plan larder_edition_plan(const larder_edition *edition,
                                      const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES]);

bool larder_item_is_kept(const larder_edition *edition, const larder_item *item);
/* `nth` is below the item's block count. */
larder_status larder_edition_piece(const larder_edition *edition, const larder_item *item,
                                   uint32_t nth, larder_piece *piece, larder_error *error);
/* The piece that holds the byte at `position`, of an item that is not on disk. */
larder_status larder_edition_piece_at(const larder_edition *edition, const larder_item *item,
                                      uint64_t position, larder_piece *piece, larder_error *error);
/* Lends a piece's checked bytes until the next read. `path` is for messages. */
larder_status larder_edition_load(larder_edition *edition, const larder_piece *piece,
                                  const char *path, const uint8_t **bytes, larder_error *error);
/* The range lies within the file. The bytes of one on disk are not checked. */
larder_status larder_edition_read(larder_edition *edition, const larder_item *item, uint64_t offset,
                                  uint8_t *out, size_t size, larder_error *error);
/* For a file on disk whose bytes turn out to be others than the base lists. */
larder_status larder_edition_blame_loose(const larder_edition *edition, const char *path,
                                         larder_error *error);
/* Writes a piece's bytes to a spool, under the key of `newest`, and points the piece there. */
larder_status larder_edition_store(larder_edition *edition, larder_piece *piece,
                                   const uint8_t *bytes, larder_spool *spool, larder_error *error);

#endif
