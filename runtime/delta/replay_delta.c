/* Replaying a delta. A turn reads one record, or makes one block of the file that is in the making.
 * Every failure goes into `failure`, and makes the rest of the turn do nothing. */
#include "replay.h"

#include "../../common/format/delta.h"
#include "../../common/hash.h"
#include "../storage/pack.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reading one of a delta's two files ------------------------------------------------------ */

/* It goes from the start to the end. The first failure sticks, and all that is read after it is
 * zero, so that a run of reads needs one test. */
typedef struct part_reader {
    const larder_pack *delta;
    larder_decoder *decoder;
    larder_error *failure;
    larder_file file;
    uint32_t next_block;
    uint8_t *block; /* room for one, which the caller gives */
    size_t at;
    size_t size;
} part_reader;

/* Fails the part, unless it has failed already or `holds`. Returns whether it is still sound. */
static bool part_expect(part_reader *part, bool holds)
{
    if (!holds && part->failure->status == LARDER_OK) {
        larder_describe(part->failure, LARDER_DAMAGED, part->delta->label,
                        "its list of changes is damaged");
    }
    return part->failure->status == LARDER_OK;
}

/* Fills in the rest of a part whose `delta`, `decoder`, `failure` and `block` are set. */
static void part_open(part_reader *part, larder_delta_part which)
{
    part->next_block = 0;
    part->at = part->size = 0;
    (void)part_expect(part, larder_index_file(&part->delta->index, which, &part->file));
}

static bool load_next_block(part_reader *part)
{
    larder_block_ref ref = {.pack = part->delta,
                            .number = part->file.first_block + part->next_block,
                            .path = part->file.path};
    if (!part_expect(part, part->next_block < part->file.block_count &&
                               larder_index_block(&part->delta->index, ref.number, &ref.block)) ||
        larder_block_read(&ref, part->decoder, part->block, part->failure) != LARDER_OK) {
        return false;
    }
    part->next_block++;
    part->at = 0;
    part->size = ref.block.size;
    return true;
}

static void part_read(part_reader *part, void *out, size_t size)
{
    uint8_t *rest = out;
    while (size > 0 && part->failure->status == LARDER_OK &&
           (part->at < part->size || load_next_block(part))) {
        const size_t count = larder_least(part->size - part->at, size);
        memcpy(rest, part->block + part->at, count);
        part->at += count;
        rest += count;
        size -= count;
    }
    memset(rest, 0, size);
}

/* One above `most` is a failure. */
static uint64_t part_number(part_reader *part, uint64_t most)
{
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; byte >= 0x80 && shift < 64; shift += 7) {
        part_read(part, &byte, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    return part_expect(part, byte < 0x80 && number <= most) ? number : 0;
}

static bool part_has_ended(const part_reader *part)
{
    return part->at == part->size && part->next_block == part->file.block_count;
}

/* ---- Replaying ------------------------------------------------------------------------------- */

/* Bytes of an older file that go into the block. */
typedef struct older_bytes {
    const larder_placed_file *source;
    uint64_t offset;
    uint32_t at;
    uint32_t size;
} older_bytes;

struct larder_delta_replay {
    larder_replay *replay;
    larder_error failure;
    part_reader changes;
    part_reader literals;
    uint64_t last_source; /* that a record named */

    bool is_making;
    bool is_kept;
    larder_placed_file made;
    uint64_t made_size;
    larder_hasher hasher;
    const larder_placed_file *loose_source; /* or NULL */
    uint8_t check[LARDER_DELTA_CHECK_SIZE];
    const larder_placed_file *source; /* of the last copy, */
    uint64_t source_offset;           /* which ended here */
    larder_buffer copies;

    uint8_t block[LARDER_MAX_BLOCK];
    uint8_t part_blocks[LARDER_DELTA_PARTS][LARDER_MAX_BLOCK];
};

larder_delta_replay *larder_delta_replay_new(larder_replay *replay)
{
    const larder_allocator *const allocator = replay->patched->options.packs.allocator;
    larder_delta_replay *const delta = larder_allocate(allocator, sizeof *delta);
    if (delta != NULL) {
        memset(delta, 0, offsetof(larder_delta_replay, block));
        delta->replay = replay;
        delta->copies.allocator = allocator;
    }
    return delta;
}

void larder_delta_replay_free(larder_delta_replay *delta)
{
    if (delta != NULL) {
        larder_buffer_release(&delta->copies);
        larder_release(delta->copies.allocator, delta);
    }
}

static bool expect(larder_delta_replay *delta, bool holds)
{
    return part_expect(&delta->changes, holds);
}

static bool is_sound(const larder_delta_replay *delta)
{
    return delta->failure.status == LARDER_OK;
}

static void expect_memory(larder_delta_replay *delta, bool was_given)
{
    if (!was_given && is_sound(delta)) {
        (void)LARDER_OUT_OF_MEMORY(&delta->failure, delta->changes.delta->label);
    }
}

static uint64_t number(larder_delta_replay *delta, uint64_t most)
{
    return part_number(&delta->changes, most);
}

static larder_status outcome(const larder_delta_replay *delta, larder_error *error)
{
    if (!is_sound(delta) && error != NULL) {
        *error = delta->failure;
    }
    return delta->failure.status;
}

/* ---- Texts ----------------------------------------------------------------------------------- */

/* `head`, then `length` bytes of the changes, then `tail`. */
static const char *read_text(larder_delta_replay *delta, larder_name head, size_t length,
                             larder_name tail)
{
    const size_t total = head.length + length + tail.length;
    if (!expect(delta, total <= LARDER_MAX_NAME)) {
        return "";
    }
    char *const text = larder_patched_text(delta->replay->patched, total);
    if (text == NULL) {
        expect_memory(delta, false);
        return "";
    }
    memcpy(text, head.text, head.length);
    part_read(&delta->changes, text + head.length, length);
    memcpy(text + head.length + length, tail.text, tail.length);
    (void)expect(delta, strlen(text) == total);
    return text;
}

static void read_pairs(larder_delta_replay *delta, larder_buffer *map)
{
    const larder_name none = {"", 0};
    for (uint64_t left = number(delta, UINT32_MAX); left > 0 && is_sound(delta); left--) {
        larder_alias pair = {
            .name = read_text(delta, none, (size_t)number(delta, LARDER_MAX_NAME), none)};
        const size_t target = (size_t)number(delta, LARDER_MAX_NAME + 1);
        pair.target = target > 0 ? read_text(delta, none, target - 1, none) : NULL;
        larder_buffer_append(map, &pair, sizeof pair);
        expect_memory(delta, !map->failed);
    }
}

/* A path starts like the one before it, and ends like its model's. */
static void read_path(larder_delta_replay *delta, const larder_placed_file *model,
                      larder_file *file)
{
    const larder_buffer *const files = &delta->replay->patched->files;
    const uint32_t count = larder_placed_file_count(files);
    larder_name head = larder_name_of(
        count > 0 ? ((const larder_placed_file *)files->data)[count - 1].file.path : "");
    larder_name tail = larder_name_of(model != NULL ? model->file.path : "");
    head.length = (size_t)number(delta, head.length);
    tail = larder_name_from(tail, (size_t)number(delta, tail.length));
    file->path = read_text(delta, head, (size_t)number(delta, LARDER_MAX_NAME), tail);
    file->path_length = (uint32_t)strlen(file->path);
}

larder_status larder_delta_replay_begin(larder_delta_replay *delta, larder_error *error)
{
    larder_patched *const patched = delta->replay->patched;
    part_reader *const parts[LARDER_DELTA_PARTS] = {&delta->changes, &delta->literals};
    for (int which = 0; which < LARDER_DELTA_PARTS; which++) {
        *parts[which] = (part_reader){.delta = patched->newest,
                                      .decoder = &patched->decoder,
                                      .failure = &delta->failure,
                                      .block = delta->part_blocks[which]};
        part_open(parts[which], (larder_delta_part)which);
    }
    delta->last_source = 0;
    if (larder_pack_has(patched->newest, LARDER_FEATURE_SIGNED)) {
        part_read(&delta->changes, patched->signature, sizeof patched->signature);
    }
    read_pairs(delta, &patched->maps[LARDER_ALIASES]);
    read_pairs(delta, &patched->maps[LARDER_SPELLINGS]);
    return outcome(delta, error);
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static const larder_placed_file *older_numbered(larder_delta_replay *delta, uint64_t older)
{
    const bool exists = older < delta->replay->older_count;
    return expect(delta, exists) && exists ? &delta->replay->older[older] : NULL;
}

/* Returns how many bytes it brings. */
static uint32_t read_copy(larder_delta_replay *delta, uint32_t at, uint32_t room)
{
    const uint64_t source = number(delta, UINT32_MAX);
    if (source > 0) {
        delta->source = older_numbered(delta, source - 1);
        delta->source_offset = 0;
    }
    const uint64_t offset = larder_unzigzag(delta->source_offset, number(delta, UINT64_MAX));
    if (delta->source == NULL || offset >= delta->source->file.size) {
        return expect(delta, false);
    }
    const uint32_t most = (uint32_t)larder_least(delta->source->file.size - offset, room);
    const uint32_t size = (uint32_t)number(delta, most);
    const older_bytes found = {delta->source, offset, at, size > 0 ? size : most};
    larder_buffer_append(&delta->copies, &found, sizeof found);
    expect_memory(delta, !delta->copies.failed);
    delta->source_offset = offset + found.size;
    return found.size;
}

static int by_place_in_source(const void *left, const void *right)
{
    const older_bytes *const a = left;
    const older_bytes *const b = right;
    return a->source != b->source ? (a->source > b->source) - (a->source < b->source)
                                  : (a->offset > b->offset) - (a->offset < b->offset);
}

/* The copies are done in the order of their sources, so that none of those is decoded twice. */
static void fill_block(larder_delta_replay *delta, uint32_t size)
{
    delta->copies.size = 0;
    for (uint32_t at = 0; at < size && is_sound(delta);) {
        const uint32_t count = (uint32_t)number(delta, size - at);
        part_read(&delta->literals, delta->block + at, count);
        at += count;
        if (at < size) {
            at += read_copy(delta, at, size - at);
        }
    }
    older_bytes *const copies = delta->copies.data;
    const size_t count = delta->copies.size / sizeof *copies;
    if (count > 1) {
        qsort(copies, count, sizeof *copies, by_place_in_source);
    }
    for (size_t i = 0; i < count && is_sound(delta); i++) {
        (void)larder_patched_read(delta->replay->patched, copies[i].source, copies[i].offset,
                                  delta->block + copies[i].at, copies[i].size, &delta->failure);
    }
}

/* A block that is a copy of a whole older one stays where that is. */
static bool find_older_placed(const larder_delta_replay *delta, uint32_t size,
                              larder_placed_block *placed)
{
    const older_bytes *const only = delta->copies.data;
    return !delta->is_kept && delta->copies.size == sizeof *only && only->size == size &&
           only->source->holding != LARDER_HELD_ON_DISK &&
           larder_patched_block_at(delta->replay->patched, only->source, only->offset, placed,
                                   NULL) == LARDER_OK &&
           placed->block.start == only->offset && placed->block.size == size;
}

static void make_block(larder_delta_replay *delta)
{
    larder_patched *const patched = delta->replay->patched;
    const uint64_t left = delta->made.file.size - delta->made_size;
    const uint32_t size =
        (uint32_t)(left < LARDER_MAX_BLOCK ? left : number(delta, LARDER_MAX_BLOCK));
    fill_block(delta, size);
    if (!expect(delta, size > 0) ||
        larder_patched_add_blocks(patched, 1, &delta->failure) != LARDER_OK) {
        return;
    }
    larder_placed_block *const placed =
        larder_placed_block_numbered(patched, larder_placed_block_count(patched) - 1);
    const bool is_older = find_older_placed(delta, size, placed);
    if (!is_older) {
        *placed = (larder_placed_block){
            .block = {.hash = larder_hash64(delta->block, size), .size = size}};
    }
    placed->block.start = delta->made_size;
    placed->is_kept = delta->is_kept;
    if (!is_older) {
        (void)larder_patched_store(patched, placed, delta->block, delta->replay->spool,
                                   &delta->failure);
    }
    if (patched->options.needs_digests && !placed->has_digest) {
        patched->options.packs.keyring->digest(delta->block, size, placed->digest);
        placed->has_digest = true;
    }
    larder_hasher_add(&delta->hasher, delta->block, size);
    delta->made_size += size;
    delta->made.file.block_count++;
}

/* ---- Records --------------------------------------------------------------------------------- */

static void add(larder_delta_replay *delta, const larder_placed_file *files, uint32_t count)
{
    if (is_sound(delta)) {
        (void)larder_patched_add(delta->replay->patched, files, count, &delta->failure);
    }
}

static void begin_making(larder_delta_replay *delta, unsigned record,
                         const larder_placed_file *source, const larder_file *named)
{
    delta->is_making = true;
    delta->is_kept = (record & LARDER_DELTA_KEPT) != 0;
    delta->made = (larder_placed_file){
        .file = {.path = named->path,
                 .path_length = named->path_length,
                 .flags = (record & LARDER_DELTA_LOOSE) != 0 ? LARDER_FILE_LOOSE : 0,
                 .size = larder_unzigzag(source != NULL ? source->file.size : 0,
                                         number(delta, UINT64_MAX)),
                 .first_block = larder_placed_block_count(delta->replay->patched)},
        .holding = LARDER_HELD_IN_BLOCKS};
    delta->made_size = 0;
    delta->source = source;
    delta->source_offset = 0;
    delta->loose_source = source != NULL && larder_placed_file_is_loose(source) ? source : NULL;
    if (delta->loose_source != NULL) {
        part_read(&delta->changes, delta->check, sizeof delta->check);
    }
    larder_hasher_begin(&delta->hasher);
}

/* The id would show a wrong result too, but not which loose file was to blame. */
static void end_making(larder_delta_replay *delta)
{
    larder_hash *const content = &delta->made.file.content;
    *content = larder_hasher_end(&delta->hasher);
    delta->is_making = false;
    if (delta->loose_source != NULL &&
        memcmp(content->bytes, delta->check, sizeof delta->check) != 0) {
        (void)larder_patched_blame_loose(delta->replay->patched, delta->loose_source->file.path,
                                         &delta->failure);
    }
    add(delta, &delta->made, 1);
}

static const larder_placed_file *read_twin(larder_delta_replay *delta)
{
    const larder_buffer *const files = &delta->replay->patched->files;
    const uint32_t count = larder_placed_file_count(files);
    const uint64_t back = number(delta, count);
    return expect(delta, back > 0) ? (const larder_placed_file *)files->data + (count - back)
                                   : NULL;
}

static void read_file(larder_delta_replay *delta, unsigned record)
{
    const unsigned kind = record & LARDER_DELTA_RECORD_MASK;
    const larder_placed_file *const replaced = (record & LARDER_DELTA_REPLACES) != 0
                                                   ? older_numbered(delta, delta->replay->passed++)
                                                   : NULL;
    const larder_placed_file *source = replaced;
    if (kind == LARDER_DELTA_TWIN) {
        source = read_twin(delta);
    } else if ((record & LARDER_DELTA_HAS_SOURCE) != 0) {
        delta->last_source = larder_unzigzag(delta->last_source, number(delta, UINT64_MAX));
        source = older_numbered(delta, delta->last_source);
    }
    larder_file named;
    if (replaced != NULL) {
        named = replaced->file;
    } else {
        read_path(delta, source, &named);
    }
    if (kind == LARDER_DELTA_MAKE) {
        begin_making(delta, record, source, &named);
    } else if (source == NULL || source->holding == LARDER_HELD_ON_DISK) {
        (void)expect(delta, false);
    } else {
        larder_placed_file item = *source;
        item.file.path = named.path;
        item.file.path_length = named.path_length;
        add(delta, &item, 1);
    }
}

static void read_record(larder_delta_replay *delta)
{
    larder_replay *const replay = delta->replay;
    const unsigned record = (unsigned)number(delta, LARDER_DELTA_RECORD_LIMIT - 1);
    const unsigned kind = record & LARDER_DELTA_RECORD_MASK;
    if (kind > LARDER_DELTA_DROP) {
        if (expect(delta, kind <= LARDER_DELTA_MAKE)) {
            read_file(delta, record);
        }
        return;
    }
    const uint32_t left = replay->older_count - replay->passed;
    const uint32_t count = kind == LARDER_DELTA_END ? left : (uint32_t)number(delta, left);
    if (kind != LARDER_DELTA_DROP && count > 0) {
        add(delta, replay->older + replay->passed, count);
    }
    replay->passed += count;
    replay->is_done =
        kind == LARDER_DELTA_END &&
        expect(delta, part_has_ended(&delta->changes) && part_has_ended(&delta->literals));
}

larder_status larder_delta_replay_next(larder_delta_replay *delta, larder_error *error)
{
    if (!delta->is_making) {
        read_record(delta);
    } else if (delta->made_size < delta->made.file.size) {
        make_block(delta);
    } else {
        end_making(delta);
    }
    return outcome(delta, error);
}
