/* The second half of building an index: laying its names and records out as bytes. */
#include "bytes.h"
#include "error.h"
#include "hash.h"
#include "index_layout.h"
#include "index_names.h"

/* Of a bucket's twelve slots. Fuller buckets spill more often; emptier ones are more to hash. */
enum { NAMES_PER_BUCKET = 5 };

typedef struct name_table {
    uint8_t *buckets;
    uint32_t bucket_count;
} name_table;

typedef struct writer {
    const larder_index_names *gathered;
    const larder_index_plan *plan;
    larder_index_name *names;
    size_t name_count;
    name_table shortest;
    name_table others;
    uint8_t *entries;
    uint64_t next_text; /* texts follow the last entry */
    uint8_t *next;      /* of the sections after the entries */
} writer;

static const larder_index_pair_name *pairs_of(const writer *out, size_t map, size_t *count)
{
    *count = out->gathered->maps[map].size / sizeof(larder_index_pair_name);
    return out->gathered->maps[map].data;
}

static size_t shape_count(const writer *out)
{
    return out->gathered->shapes.size / sizeof(larder_index_shape);
}

static uint64_t variants_start(const larder_index_name *name)
{
    return (uint64_t)name->offset + ENTRY_NAME + name->length + 1 +
           (name->variant_count > 0 ? VARIANTS_SHAPE_SIZE : 0);
}

/* Where its value in that map starts. Past the last map, that is the entry's end. */
static uint64_t value_start(const larder_index_name *name, size_t map)
{
    uint64_t start = variants_start(name) + (uint64_t)name->variant_count * VARIANT_SIZE;
    for (size_t earlier = 0; earlier < map; earlier++) {
        start += (name->flags & larder_map_flag(earlier)) != 0 ? TEXT_REFERENCE_SIZE : 0;
    }
    return start;
}

static uint64_t lay_out_names(const writer *out, bool shortest, uint64_t size)
{
    for (size_t i = 0; i < out->name_count; i++) {
        larder_index_name *const name = &out->names[i];
        if (name->is_shortest == shortest) {
            size += (name->flags & ENTRY_IS_FILE) != 0 ? FACTS_SIZE : 0;
            name->offset = (uint32_t)size;
            size += value_start(name, LARDER_COUNT(out->plan->maps)) - name->offset;
        }
    }
    return size;
}

/* Gives each name its offset, and returns the section's size. The offsets hold only if that fits in
 * 32 bits. The shortest names come first, so that they fill few cache lines. */
static uint64_t lay_out_entries(writer *out)
{
    uint64_t size = lay_out_names(out, false, lay_out_names(out, true, 0));
    out->next_text = size;
    for (size_t map = 0; map < LARDER_COUNT(out->plan->maps); map++) {
        size_t count;
        const larder_index_pair_name *const items = pairs_of(out, map, &count);
        for (size_t i = 0; i < count; i++) {
            size += items[i].pair->target != NULL ? strlen(items[i].pair->target) + 1 : 0;
        }
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        for (size_t i = 0; i < out->gathered->rules[kind].count; i++) {
            size += strlen(out->gathered->rules[kind].items[i]) + 1;
        }
    }
    return size + ENTRIES_PADDING;
}

static uint64_t records_size(const writer *out)
{
    const larder_index_plan *const plan = out->plan;
    const uint64_t per_block = BLOCK_RECORD_SIZE + (plan->digests != NULL ? LARDER_DIGEST_SIZE : 0);
    uint64_t size = (uint64_t)plan->file_count * FILE_RECORD_SIZE + plan->block_count * per_block +
                    shape_count(out) * SHAPE_SIZE;
    for (size_t map = 0; map < LARDER_COUNT(plan->maps); map++) {
        size_t count;
        (void)pairs_of(out, map, &count);
        size += (uint64_t)count * PAIR_SIZE;
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        size += out->gathered->rules[kind].count * TEXT_REFERENCE_SIZE;
    }
    return size;
}

static uint8_t *next_record(writer *out, size_t size)
{
    out->next += size;
    return out->next - size;
}

static uint32_t put_text(writer *out, const char *text)
{
    if (text == NULL) {
        return LARDER_NO_TEXT;
    }
    const uint32_t offset = (uint32_t)out->next_text;
    const size_t size = strlen(text) + 1;
    memcpy(out->entries + offset, text, size);
    out->next_text += size;
    return offset;
}

static void put_in_bucket(const name_table *table, const larder_index_name *name)
{
    for (uint32_t number = larder_home_bucket(name->hash, table->bucket_count);;
         number = (number + 1) % table->bucket_count) {
        uint8_t *const bucket = table->buckets + (size_t)number * BUCKET_SIZE;
        uint8_t *const tag = memchr(bucket, 0, BUCKET_SLOTS);
        if (tag != NULL) {
            *tag = larder_tag_of(name->hash);
            larder_put32(bucket + BUCKET_ENTRIES + 4 * (tag - bucket), name->offset);
            return;
        }
        larder_put32(bucket + BUCKET_SPILLED,
                     larder_get32(bucket + BUCKET_SPILLED) | larder_spill_bit(name->hash));
    }
}

static void put_names(const writer *out)
{
    for (size_t i = 0; i < out->name_count; i++) {
        const larder_index_name *const name = &out->names[i];
        uint8_t *const entry = out->entries + name->offset;
        larder_put16(entry + ENTRY_LENGTH, name->length);
        entry[ENTRY_FLAGS] = name->flags;
        larder_index_name_spell(name, (char *)entry + ENTRY_NAME);
        put_in_bucket(name->is_shortest ? &out->shortest : &out->others, name);
    }
}

static void put_variants(const writer *out)
{
    const larder_index_variant *const variants = out->gathered->variants.data;
    for (size_t i = 0; i < out->gathered->variants.size / sizeof *variants; i++) {
        const larder_index_name *const name = &out->names[variants[i].name];
        uint8_t *const count = out->entries + name->offset + ENTRY_VARIANT_COUNT;
        const uint16_t position = larder_get16(count);
        larder_put16(count, (uint16_t)(position + 1));

        uint8_t *const first = out->entries + variants_start(name);
        larder_put16(first - VARIANTS_SHAPE_SIZE, name->shape);

        const uint32_t file = variants[i].file;
        const larder_index_name *const path = &out->names[out->gathered->file_names[file]];
        uint8_t *const record = first + position * VARIANT_SIZE;
        larder_put64(record + VARIANT_KEY, path->hash);
        larder_put64(record + VARIANT_FILE_SIZE, out->plan->files[file].size);
        larder_put32(record + VARIANT_ENTRY, path->offset);
        larder_put32(record + VARIANT_FILE, file | (uint32_t)path->flags << 24);
        larder_put16(record + VARIANT_PATH_LENGTH, path->length);
        larder_put16(record + VARIANT_RULE, variants[i].rule);
    }
}

static void put_files(writer *out)
{
    for (size_t i = 0; i < out->plan->file_count; i++) {
        const larder_file *const file = &out->plan->files[i];
        const larder_index_name *const name = &out->names[out->gathered->file_names[i]];
        uint8_t *const entry = out->entries + name->offset;
        uint8_t *const facts = entry - FACTS_SIZE;
        larder_put32(entry + ENTRY_FILE, (uint32_t)i | (uint32_t)name->flags << 24);
        larder_put32(facts + FACTS_FIRST_BLOCK, file->first_block);
        larder_put32(facts + FACTS_BLOCK_COUNT, file->block_count);
        larder_put64(facts + FACTS_KEY, name->hash);
        larder_put64(facts + FACTS_FILE_SIZE, file->size);

        uint8_t *const record = next_record(out, FILE_RECORD_SIZE);
        larder_put32(record + FILE_ENTRY, name->offset);
        memcpy(record + FILE_CONTENT, file->content.bytes, sizeof file->content.bytes);
    }
}

static void put_blocks(writer *out)
{
    for (size_t i = 0; i < out->plan->block_count; i++) {
        const larder_block *const block = &out->plan->blocks[i];
        uint8_t *const record = next_record(out, BLOCK_RECORD_SIZE);
        larder_put64(record + BLOCK_OFFSET, block->offset);
        larder_put64(record + BLOCK_START, block->start);
        larder_put64(record + BLOCK_HASH, block->hash);
        larder_put32(record + BLOCK_STORED_SIZE, block->stored_size);
        larder_put32(record + BLOCK_DECODED_SIZE, block->size);
        record[BLOCK_CODEC] = (uint8_t)block->codec;
    }
}

static void put_shapes_and_digests(writer *out)
{
    const larder_index_shape *const shapes = out->gathered->shapes.data;
    for (size_t i = 0; i < shape_count(out); i++) {
        uint8_t *const record = next_record(out, SHAPE_SIZE);
        larder_put16(record + SHAPE_SHORTER, shapes[i].shorter);
        larder_put16(record + SHAPE_RULE, shapes[i].rule);
        larder_put16(record + SHAPE_POSITION, shapes[i].position);
    }
    if (out->plan->digests != NULL) {
        const size_t size = out->plan->block_count * LARDER_DIGEST_SIZE;
        memcpy(next_record(out, size), out->plan->digests, size);
    }
}

static void put_maps_and_rules(writer *out, uint8_t *header)
{
    for (size_t map = 0; map < LARDER_COUNT(out->plan->maps); map++) {
        size_t count;
        const larder_index_pair_name *const items = pairs_of(out, map, &count);
        larder_put32(header + HEADER_MAP_SIZES + 4 * map, (uint32_t)count);
        for (size_t i = 0; i < count; i++) {
            const larder_index_name *const name = &out->names[items[i].name];
            const uint32_t target = put_text(out, items[i].pair->target);
            larder_put32(out->entries + value_start(name, map), target);
            larder_put32(next_record(out, TEXT_REFERENCE_SIZE), name->offset + ENTRY_NAME);
            larder_put32(next_record(out, TEXT_REFERENCE_SIZE), target);
        }
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        const larder_strings list = out->gathered->rules[kind];
        larder_put32(header + HEADER_SEARCH_PATH_COUNT + 4 * kind, (uint32_t)list.count);
        for (size_t i = 0; i < list.count; i++) {
            larder_put32(next_record(out, TEXT_REFERENCE_SIZE), put_text(out, list.items[i]));
        }
    }
}

static void hash_text(larder_hasher *hasher, const char *text)
{
    larder_hasher_add(hasher, text, strlen(text) + 1);
}

static void hash_number(larder_hasher *hasher, uint64_t number)
{
    uint8_t bytes[8];
    larder_put64(bytes, number);
    larder_hasher_add(hasher, bytes, sizeof bytes);
}

/* All that decides what a game sees, and nothing of how it is stored. */
static larder_hash compute_id(const writer *out)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    hash_number(&hasher, out->plan->file_count);
    for (size_t i = 0; i < out->plan->file_count; i++) {
        const larder_file *const file = &out->plan->files[i];
        hash_text(&hasher, file->path);
        hash_number(&hasher, file->size);
        hash_number(&hasher, file->flags & LARDER_FILE_LOOSE);
        larder_hasher_add(&hasher, file->content.bytes, sizeof file->content.bytes);
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        hash_number(&hasher, out->gathered->rules[kind].count);
        for (size_t i = 0; i < out->gathered->rules[kind].count; i++) {
            hash_text(&hasher, out->gathered->rules[kind].items[i]);
        }
    }
    hash_number(&hasher, out->plan->ignore_case);
    size_t count;
    const larder_index_pair_name *const aliases = pairs_of(out, LARDER_ALIASES, &count);
    for (size_t i = 0; i < count; i++) {
        hash_text(&hasher, aliases[i].pair->name);
        hash_text(&hasher, aliases[i].pair->target);
    }
    return larder_hasher_end(&hasher);
}

static void put_header(const writer *out, uint8_t *header, uint32_t entries_size)
{
    const larder_index_plan *const plan = out->plan;
    const larder_hash id = plan->is_patch ? plan->patched_id : compute_id(out);
    memcpy(header + HEADER_ID, id.bytes, sizeof id.bytes);
    memcpy(header + HEADER_BASE_ID, plan->base_id.bytes, sizeof plan->base_id.bytes);
    larder_put32(header + HEADER_BUCKET_COUNT, out->shortest.bucket_count);
    larder_put32(header + HEADER_OTHER_BUCKET_COUNT, out->others.bucket_count);
    larder_put32(header + HEADER_ENTRIES_SIZE, entries_size);
    larder_put32(header + HEADER_FILE_COUNT, (uint32_t)plan->file_count);
    larder_put32(header + HEADER_BLOCK_COUNT, (uint32_t)plan->block_count);
    larder_put32(header + HEADER_SHAPE_COUNT, (uint32_t)shape_count(out));
    larder_put32(header + HEADER_NAME_COUNT, (uint32_t)out->name_count);
    header[HEADER_FLAGS] = (uint8_t)((plan->ignore_case ? HEADER_IGNORE_CASE : 0) |
                                     (plan->digests != NULL ? HEADER_HAS_DIGESTS : 0));
    larder_put32(header + HEADER_ZSTD_VERSION, plan->zstd_version);
    larder_put32(header + HEADER_LEVEL, (uint32_t)plan->level);
}

static void count_buckets(writer *out)
{
    size_t others = 0;
    for (size_t i = 0; i < out->name_count; i++) {
        others += !out->names[i].is_shortest;
    }
    out->shortest.bucket_count = (uint32_t)((out->name_count - others) / NAMES_PER_BUCKET + 1);
    out->others.bucket_count = (uint32_t)((others + NAMES_PER_BUCKET - 1) / NAMES_PER_BUCKET);
}

static larder_status write_index(const larder_index_names *gathered, const char *label,
                                 uint8_t **bytes, size_t *size, larder_error *error)
{
    writer out = {.gathered = gathered,
                  .plan = gathered->plan,
                  .names = gathered->names.data,
                  .name_count = gathered->names.size / sizeof(larder_index_name)};
    count_buckets(&out);
    const uint64_t entries_size = lay_out_entries(&out);
    if (entries_size >= LARDER_NO_TEXT) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, "over the limit of 4 GiB of names");
    }
    const uint64_t buckets_size =
        ((uint64_t)out.shortest.bucket_count + out.others.bucket_count) * BUCKET_SIZE;
    const uint64_t total = HEADER_SIZE + buckets_size + entries_size + records_size(&out);
    uint8_t *const header = larder_allocate_zeroed(gathered->allocator, total);
    if (header == NULL) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    out.shortest.buckets = header + HEADER_SIZE;
    out.others.buckets = out.shortest.buckets + (size_t)out.shortest.bucket_count * BUCKET_SIZE;
    out.entries = out.shortest.buckets + buckets_size;
    out.next = out.entries + entries_size;

    put_header(&out, header, (uint32_t)entries_size);
    put_names(&out);
    put_variants(&out);
    put_files(&out);
    put_blocks(&out);
    put_shapes_and_digests(&out);
    put_maps_and_rules(&out, header);
    *bytes = header;
    *size = (size_t)total;
    return LARDER_OK;
}

larder_status larder_index_build(const larder_index_plan *plan, const larder_allocator *allocator,
                                 const char *label, uint8_t **bytes, size_t *size,
                                 larder_error *error)
{
    if (plan->file_count > LARDER_MAX_FILES) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, "over the limit of %d files in a pack",
                           LARDER_MAX_FILES);
    }
    larder_index_names gathered;
    larder_status status = larder_index_names_gather(&gathered, plan, allocator, label, error);
    if (status == LARDER_OK) {
        status = write_index(&gathered, label, bytes, size, error);
    }
    larder_index_names_release(&gathered);
    return status;
}
