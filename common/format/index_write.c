/* The last step of building an index: putting its sections out in order. Only the buckets and
 * guides are ever held whole. */
#include "../bytes.h"
#include "../compiler.h"
#include "../error.h"
#include "index_layout.h"
#include "index_tables.h"

#include <stdlib.h>

typedef struct writer {
    const larder_index_names *gathered;
    const larder_index_plan *plan;
    const larder_index_sink *sink;
    const larder_index_name *names;
    larder_index_tables tables;
} writer;

static size_t shape_count(const writer *out)
{
    return out->gathered->shapes.size / sizeof(larder_index_shape);
}

static uint64_t total_size(const writer *out)
{
    const larder_index_plan *const plan = out->plan;
    const uint64_t per_block = BLOCK_RECORD_SIZE + (plan->digests != NULL ? LARDER_DIGEST_SIZE : 0);
    uint64_t size = HEADER_SIZE + out->tables.size + out->tables.entries_size +
                    (uint64_t)plan->file_count * FILE_RECORD_SIZE + plan->block_count * per_block +
                    shape_count(out) * SHAPE_SIZE;
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        size_t count;
        (void)larder_index_names_pairs(out->gathered, map, &count);
        size += (uint64_t)count * PAIR_SIZE;
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        size += out->gathered->rules[kind].count * TEXT_REFERENCE_SIZE;
    }
    return size;
}

/* ---- The header ------------------------------------------------------------------------------ */

static void put_bytes(const writer *out, const void *bytes, size_t size)
{
    out->sink->put(out->sink->user, bytes, size);
}

static void put_reference(const writer *out, uint32_t offset)
{
    uint8_t reference[TEXT_REFERENCE_SIZE];
    larder_put32(reference, offset);
    put_bytes(out, reference, sizeof reference);
}

static void put_header(const writer *out)
{
    const larder_index_plan *const plan = out->plan;
    const larder_hash id = plan->is_patch ? plan->patched_id : larder_index_names_id(out->gathered);
    uint8_t header[HEADER_SIZE] = {0};
    memcpy(header + HEADER_ID, id.bytes, sizeof id.bytes);
    memcpy(header + HEADER_BASE_ID, plan->base_id.bytes, sizeof plan->base_id.bytes);
    larder_put32(header + HEADER_BUCKET_COUNT, out->tables.bucket_counts[LARDER_SHORTEST_NAMES]);
    larder_put32(header + HEADER_OTHER_BUCKET_COUNT, out->tables.bucket_counts[LARDER_OTHER_NAMES]);
    larder_put32(header + HEADER_ENTRIES_SIZE, (uint32_t)out->tables.entries_size);
    larder_put32(header + HEADER_FILE_COUNT, (uint32_t)plan->file_count);
    larder_put32(header + HEADER_BLOCK_COUNT, (uint32_t)plan->block_count);
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        size_t count;
        (void)larder_index_names_pairs(out->gathered, map, &count);
        larder_put32(header + HEADER_MAP_SIZES + 4 * map, (uint32_t)count);
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        larder_put32(header + HEADER_SEARCH_PATH_COUNT + 4 * kind,
                     (uint32_t)out->gathered->rules[kind].count);
    }
    larder_put32(header + HEADER_SHAPE_COUNT, (uint32_t)shape_count(out));
    larder_put32(header + HEADER_NAME_COUNT, (uint32_t)out->tables.entry_count);
    header[HEADER_FLAGS] = (uint8_t)((plan->ignore_case ? HEADER_IGNORE_CASE : 0) |
                                     (plan->digests != NULL ? HEADER_HAS_DIGESTS : 0));
    larder_put32(header + HEADER_ZSTD_VERSION, plan->zstd_version);
    larder_put32(header + HEADER_LEVEL, (uint32_t)plan->level);
    put_bytes(out, header, sizeof header);
}

/* ---- The entries ----------------------------------------------------------------------------- */

static bool has_data(const writer *out, const larder_file *file)
{
    return file->block_count > 0 && file->first_block < out->plan->block_count;
}

static void put_facts(const writer *out, const larder_file *file)
{
    uint8_t facts[FACTS_SIZE];
    larder_put32(facts + FACTS_FIRST_BLOCK, file->first_block);
    larder_put32(facts + FACTS_BLOCK_COUNT, file->block_count);
    larder_put32(facts + FACTS_DATA_HINT,
                 has_data(out, file)
                     ? (uint32_t)(out->plan->blocks[file->first_block].offset / DATA_HINT_UNIT)
                     : file->data_hint);
    larder_put64(facts + FACTS_FILE_SIZE, file->size);
    put_bytes(out, facts, sizeof facts);
}

static uint16_t shape_of(const larder_index_name *name)
{
    const unsigned telling = ENTRY_IS_FILE | ENTRY_HAS_VARIANTS | LARDER_FILE_LOOSE;
    if ((name->flags & larder_map_flag(LARDER_ALIASES)) != 0) {
        return SHAPE_NONE;
    }
    return (name->flags & telling) == ENTRY_IS_FILE ? SHAPE_LONE_FILE : name->shape;
}

static void put_head_and_name(const writer *out, const larder_index_name *name)
{
    uint8_t entry[ENTRY_NAME + LARDER_MAX_NAME + 1 + VARIANT_COUNT_SIZE];
    uint8_t *const terminator = entry + ENTRY_NAME + name->length;
    larder_put16(entry + ENTRY_LENGTH, name->length);
    larder_put16(entry + ENTRY_SHAPE, shape_of(name));
    larder_put32(entry + ENTRY_FILE, name->file);
    entry[ENTRY_FLAGS] = name->flags;
    larder_index_name_spell(name, (char *)entry + ENTRY_NAME);
    *terminator = '\0';
    larder_put16(terminator + 1, name->variant_count);
    put_bytes(out, entry,
              (size_t)(terminator + 1 - entry) +
                  (name->variant_count > 0 ? VARIANT_COUNT_SIZE : 0));
}

static void put_variant(const writer *out, const larder_index_name *path, uint16_t rule)
{
    const bool is_file = (path->flags & ENTRY_IS_FILE) != 0; /* a shortcut's target may be none */
    uint8_t record[VARIANT_SIZE];
    larder_put64(record + VARIANT_KEY, path->hash);
    larder_put64(record + VARIANT_FILE_SIZE, is_file ? out->plan->files[path->file].size : 0);
    larder_put32(record + VARIANT_ENTRY, path->offset);
    larder_put16(record + VARIANT_PATH_LENGTH, path->length);
    larder_put16(record + VARIANT_RULE, rule);
    put_bytes(out, record, sizeof record);
}

/* From the last found to the first, as they are linked. */
static void put_variants(const writer *out, const larder_index_name *name)
{
    const larder_index_variant *const variants = out->gathered->variants.data;
    uint32_t number = name->last_variant;
    for (size_t i = 0; i < name->variant_count; i++, number = variants[number].previous) {
        put_variant(out, &out->names[out->gathered->file_names[variants[number].file]],
                    variants[number].rule);
    }
}

static int compare_with_pair(const void *text, const void *item)
{
    return strcmp(text, ((const larder_index_pair_name *)item)->pair->name);
}

static void put_values(const writer *out, const larder_index_name *name)
{
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        if ((name->flags & larder_map_flag(map)) != 0) {
            char text[LARDER_MAX_NAME + 1];
            larder_index_name_spell(name, text);
            text[name->length] = '\0';
            size_t count;
            const larder_index_pair_name *item =
                larder_index_names_pairs(out->gathered, map, &count);
            item = bsearch(text, item, count, sizeof *item, compare_with_pair);
            put_reference(out, item->target);
            if ((name->flags & ENTRY_HAS_SHORTCUT) != 0) {
                put_variant(out, &out->names[item->shortcut],
                            shape_of(&out->names[item->shortcut]));
            }
        }
    }
}

static const larder_index_name *placed_name(const writer *out, size_t position)
{
    return &out->names[out->tables.order[position]];
}

/* The entries' order is not that of the names, files or blocks, and each leads to the next. */
static void prefetch_ahead_of(const writer *out, size_t position)
{
    const size_t lead = 4;
    if (position + 3 * lead >= out->tables.entry_count) {
        return;
    }
    const larder_index_name *const last = placed_name(out, position + 3 * lead);
    const larder_index_name *const later = placed_name(out, position + 2 * lead);
    const larder_index_name *const next = placed_name(out, position + lead);
    larder_prefetch_range(last, sizeof *last);
    larder_prefetch_range(later->text, later->length);
    if ((later->flags & next->flags & ENTRY_IS_FILE) != 0) {
        const larder_file *const files = out->plan->files;
        larder_prefetch_range(&files[later->file], sizeof *files);
        if (has_data(out, &files[next->file])) {
            LARDER_PREFETCH(&out->plan->blocks[files[next->file].first_block]);
        }
    }
}

static void put_entries(const writer *out)
{
    for (size_t i = 0; i < out->tables.entry_count; i++) {
        const larder_index_name *const name = placed_name(out, i);
        prefetch_ahead_of(out, i);
        if ((name->flags & ENTRY_IS_FILE) != 0) {
            put_facts(out, &out->plan->files[name->file]);
        }
        put_head_and_name(out, name);
        put_variants(out, name);
        put_values(out, name);
    }
}

static void put_texts(const writer *out)
{
    static const uint8_t padding[ENTRIES_PADDING] = {0};
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        size_t count;
        const larder_index_pair_name *item = larder_index_names_pairs(out->gathered, map, &count);
        for (; count > 0; count--, item++) {
            if (item->pair->target != NULL) {
                put_bytes(out, item->pair->target, strlen(item->pair->target) + 1);
            }
        }
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        const larder_strings list = out->gathered->rules[kind];
        for (size_t i = 0; i < list.count; i++) {
            put_bytes(out, list.items[i], strlen(list.items[i]) + 1);
        }
    }
    put_bytes(out, padding, sizeof padding);
}

/* ---- The records ----------------------------------------------------------------------------- */

static void put_files(const writer *out)
{
    for (size_t i = 0; i < out->plan->file_count; i++) {
        uint8_t record[FILE_RECORD_SIZE];
        larder_put32(record + FILE_ENTRY, out->names[out->gathered->file_names[i]].offset);
        memcpy(record + FILE_CONTENT, out->plan->files[i].content.bytes, sizeof(larder_hash));
        put_bytes(out, record, sizeof record);
    }
}

static void put_blocks(const writer *out)
{
    for (size_t i = 0; i < out->plan->block_count; i++) {
        const larder_block *const block = &out->plan->blocks[i];
        uint8_t record[BLOCK_RECORD_SIZE];
        larder_put64(record + BLOCK_OFFSET, block->offset);
        larder_put64(record + BLOCK_START, block->start);
        larder_put64(record + BLOCK_HASH, block->hash);
        larder_put32(record + BLOCK_STORED_SIZE, block->stored_size);
        larder_put32(record + BLOCK_DECODED_SIZE, block->size);
        record[BLOCK_CODEC] = (uint8_t)block->codec;
        put_bytes(out, record, sizeof record);
    }
}

static void put_shapes_and_digests(const writer *out)
{
    const larder_index_shape *const shapes = out->gathered->shapes.data;
    for (size_t i = 0; i < shape_count(out); i++) {
        uint8_t record[SHAPE_SIZE];
        larder_put16(record + SHAPE_SHORTER, shapes[i].shorter);
        larder_put16(record + SHAPE_RULE, shapes[i].rule);
        put_bytes(out, record, sizeof record);
    }
    if (out->plan->digests != NULL) {
        put_bytes(out, out->plan->digests, out->plan->block_count * LARDER_DIGEST_SIZE);
    }
}

static void put_maps_and_rules(const writer *out)
{
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        size_t count;
        const larder_index_pair_name *item = larder_index_names_pairs(out->gathered, map, &count);
        for (; count > 0; count--, item++) {
            put_reference(out, out->names[item->name].offset + ENTRY_NAME);
            put_reference(out, item->target);
        }
    }
    uint32_t offset = out->tables.first_rule;
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        const larder_strings list = out->gathered->rules[kind];
        for (size_t i = 0; i < list.count; i++) {
            put_reference(out, offset);
            offset += (uint32_t)strlen(list.items[i]) + 1;
        }
    }
}

static larder_status put_sections(const writer *out, const char *label, larder_error *error)
{
    if (out->tables.entries_size >= LARDER_NO_TEXT) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, "over the limit of 4 GiB of names");
    }
    if (!out->sink->begin(out->sink->user, total_size(out))) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    put_header(out);
    put_bytes(out, out->tables.bytes, out->tables.size);
    put_entries(out);
    put_texts(out);
    put_files(out);
    put_blocks(out);
    put_shapes_and_digests(out);
    put_maps_and_rules(out);
    return LARDER_OK;
}

static larder_status write_gathered(const larder_index_names *gathered, const char *label,
                                    const larder_index_sink *sink, larder_error *error)
{
    writer out = {
        .gathered = gathered, .plan = gathered->plan, .sink = sink, .names = gathered->names.data};
    const larder_status status = larder_index_tables_make(&out.tables, gathered)
                                     ? put_sections(&out, label, error)
                                     : LARDER_OUT_OF_MEMORY(error, label);
    larder_index_tables_release(&out.tables, gathered->allocator);
    return status;
}

larder_status larder_index_write(const larder_index_plan *plan, const larder_allocator *allocator,
                                 const char *label, const larder_index_sink *sink,
                                 larder_error *error)
{
    if (plan->file_count > LARDER_MAX_FILES) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, "over the limit of %d files in a pack",
                           LARDER_MAX_FILES);
    }
    larder_index_names gathered;
    larder_status status = larder_index_names_gather(&gathered, plan, allocator, label, error);
    if (status == LARDER_OK) {
        status = write_gathered(&gathered, label, sink, error);
    }
    larder_index_names_release(&gathered);
    return status;
}

/* ---- Into memory ----------------------------------------------------------------------------- */

typedef struct memory_sink {
    const larder_allocator *allocator;
    uint8_t *bytes;
    size_t size;
} memory_sink;

static bool begin_in_memory(void *user, uint64_t size)
{
    memory_sink *const self = user;
    self->bytes = larder_allocate(self->allocator, size);
    return self->bytes != NULL;
}

static void put_in_memory(void *user, const void *bytes, size_t size)
{
    memory_sink *const self = user;
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
}

larder_status larder_index_build(const larder_index_plan *plan, const larder_allocator *allocator,
                                 const char *label, uint8_t **bytes, size_t *size,
                                 larder_error *error)
{
    memory_sink memory = {.allocator = allocator};
    const larder_index_sink sink = {begin_in_memory, put_in_memory, &memory};
    const larder_status status = larder_index_write(plan, allocator, label, &sink, error);
    *bytes = memory.bytes;
    *size = memory.size;
    return status;
}
