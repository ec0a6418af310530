/* Reading an index where it lies. */
#include "../hash.h"
#include "index_probe.h"

static const larder_index_entry no_entry = {NULL, 0};

/* Hands out the sections one after another, and remembers if one did not fit. */
typedef struct section_cursor {
    const uint8_t *at;
    size_t left;
    bool overran;
} section_cursor;

static const uint8_t *take(section_cursor *rest, uint64_t count, uint32_t size)
{
    const uint8_t *const section = rest->at;
    if (count * size > rest->left) {
        rest->overran = true;
    } else {
        rest->at += count * size;
        rest->left -= (size_t)(count * size);
    }
    return section;
}

static void read_header(larder_index *index, const uint8_t *header)
{
    *index = (larder_index){
        .shortest = {.bucket_count = larder_get32(header + HEADER_BUCKET_COUNT)},
        .others = {.bucket_count = larder_get32(header + HEADER_OTHER_BUCKET_COUNT)},
        .entries_size = larder_get32(header + HEADER_ENTRIES_SIZE),
        .file_count = larder_get32(header + HEADER_FILE_COUNT),
        .block_count = larder_get32(header + HEADER_BLOCK_COUNT),
        .shape_count = larder_get32(header + HEADER_SHAPE_COUNT),
        .map_sizes = {larder_get32(header + HEADER_MAP_SIZES),
                      larder_get32(header + HEADER_MAP_SIZES + 4)},
        .search_path_count = larder_get32(header + HEADER_SEARCH_PATH_COUNT),
        .resolution_count = larder_get32(header + HEADER_RESOLUTION_COUNT),
        .name_count = larder_get32(header + HEADER_NAME_COUNT),
        .ignore_case = (header[HEADER_FLAGS] & HEADER_IGNORE_CASE) != 0,
        .zstd_version = larder_get32(header + HEADER_ZSTD_VERSION),
        .level = (int32_t)larder_get32(header + HEADER_LEVEL),
    };
    memcpy(index->id.bytes, header + HEADER_ID, sizeof index->id.bytes);
    memcpy(index->base_id.bytes, header + HEADER_BASE_ID, sizeof index->base_id.bytes);
}

static const char *text_at(const larder_index *index, const uint8_t *reference)
{
    const uint32_t offset = larder_get32(reference);
    return offset < index->entries_size ? (const char *)index->entries + offset : NULL;
}

static const char *rule_at(const larder_index *index, uint32_t number)
{
    return text_at(index, index->rules + (size_t)number * TEXT_REFERENCE_SIZE);
}

static bool rules_are_sound(const larder_index *index)
{
    if (index->search_path_count - 1 > LARDER_MAX_SEARCH_PATHS ||
        index->resolution_count - 1 > LARDER_MAX_RESOLUTIONS) {
        return false;
    }
    for (uint32_t i = 0; i < index->search_path_count + index->resolution_count; i++) {
        if (rule_at(index, i) == NULL) {
            return false;
        }
    }
    return true;
}

bool larder_index_open(larder_index *index, const uint8_t *bytes, size_t size)
{
    if (size < HEADER_SIZE) {
        return false;
    }
    read_header(index, bytes);

    section_cursor rest = {bytes + HEADER_SIZE, size - HEADER_SIZE, false};
    index->shortest.buckets = take(&rest, index->shortest.bucket_count, BUCKET_SIZE);
    index->others.buckets = take(&rest, index->others.bucket_count, BUCKET_SIZE);
    index->guides = take(&rest, larder_guide_count(index->shortest.bucket_count), GUIDE_SIZE);
    index->entries = take(&rest, index->entries_size, 1);
    index->files = take(&rest, index->file_count, FILE_RECORD_SIZE);
    index->blocks = take(&rest, index->block_count, BLOCK_RECORD_SIZE);
    index->shapes = take(&rest, index->shape_count, SHAPE_SIZE);
    if ((bytes[HEADER_FLAGS] & HEADER_HAS_DIGESTS) != 0) {
        index->digests = take(&rest, index->block_count, LARDER_DIGEST_SIZE);
    }
    for (size_t map = 0; map < LARDER_COUNT(index->maps); map++) {
        index->maps[map] = take(&rest, index->map_sizes[map], PAIR_SIZE);
    }
    index->rules = take(&rest, (uint64_t)index->search_path_count + index->resolution_count,
                        TEXT_REFERENCE_SIZE);

    /* The final zero ends every text, wherever a damaged offset makes it start. */
    return !rest.overran && rest.left == 0 && index->shortest.bucket_count > 0 &&
           index->entries_size > 0 && index->entries[index->entries_size - 1] == 0 &&
           index->file_count <= LARDER_MAX_FILES && index->shape_count - 1 < MOST_SHAPES &&
           rules_are_sound(index);
}

static larder_index_entry probe_table(const larder_index *index, const larder_name_table *table,
                                      larder_name name, uint64_t hash)
{
    const uint32_t home = larder_home_bucket(hash, table->bucket_count);
    uint32_t number = home;
    do {
        const uint8_t *const bucket = larder_table_bucket(table, number);
        for (uint64_t matches = larder_bucket_matches(bucket, hash); matches != 0;
             matches &= matches - 1) {
            const larder_index_entry entry =
                larder_index_confirm(index, larder_bucket_first_entry(bucket, matches), name);
            if (entry.head != NULL) {
                return entry;
            }
        }
        if (!larder_may_have_spilled(bucket, hash)) {
            break;
        }
        number = number + 1 < table->bucket_count ? number + 1 : 0;
    } while (number != home);
    return no_entry;
}

larder_index_entry larder_index_probe(const larder_index *index, larder_name name, uint64_t hash)
{
    const larder_index_entry entry = probe_table(index, &index->shortest, name, hash);
    return entry.head != NULL || index->others.bucket_count == 0
               ? entry
               : probe_table(index, &index->others, name, hash);
}

larder_index_entry larder_index_file_entry(const larder_index *index, uint32_t number)
{
    if (number >= index->file_count) {
        return no_entry;
    }
    const uint8_t *const record = index->files + (size_t)number * FILE_RECORD_SIZE;
    const larder_index_entry entry =
        larder_index_entry_at(index, larder_get32(record + FILE_ENTRY));
    const bool sound = larder_entry_has(entry, ENTRY_IS_FILE) && entry.length <= LARDER_MAX_NAME &&
                       larder_entry_name(entry)[entry.length] == '\0';
    return sound ? entry : no_entry;
}

larder_index_entry larder_index_find_file(const larder_index *index, larder_name path)
{
    const larder_index_entry entry =
        larder_index_probe(index, path, larder_hash64(path.text, path.length));
    return larder_entry_has(entry, ENTRY_IS_FILE) ? entry : no_entry;
}

bool larder_index_file(const larder_index *index, uint32_t number, larder_file *file)
{
    const larder_index_entry entry = larder_index_file_entry(index, number);
    if (entry.head == NULL) {
        return false;
    }
    const uint8_t *const record = index->files + (size_t)number * FILE_RECORD_SIZE;
    file->path = larder_entry_name(entry);
    file->path_length = (uint32_t)entry.length;
    file->flags = entry.head[ENTRY_FLAGS] & ENTRY_FILE_FLAGS;
    file->size = larder_get64(larder_entry_facts(entry) + FACTS_FILE_SIZE);
    file->first_block = larder_get32(larder_entry_facts(entry) + FACTS_FIRST_BLOCK);
    file->block_count = larder_get32(larder_entry_facts(entry) + FACTS_BLOCK_COUNT);
    file->data_hint = larder_get32(larder_entry_facts(entry) + FACTS_DATA_HINT);
    memcpy(file->content.bytes, record + FILE_CONTENT, sizeof file->content.bytes);
    return file->block_count <= UINT32_MAX - file->first_block;
}

bool larder_index_block(const larder_index *index, uint32_t number, larder_block *block)
{
    if (number >= index->block_count) {
        return false;
    }
    const uint8_t *const record = index->blocks + (size_t)number * BLOCK_RECORD_SIZE;
    if (record[BLOCK_CODEC] > LARDER_CODEC_BASE) {
        return false;
    }
    *block = (larder_block){
        .offset = larder_get64(record + BLOCK_OFFSET),
        .start = larder_get64(record + BLOCK_START),
        .hash = larder_get64(record + BLOCK_HASH),
        .stored_size = larder_get32(record + BLOCK_STORED_SIZE),
        .size = larder_get32(record + BLOCK_DECODED_SIZE) & BLOCK_SIZE_MASK,
        .codec = (larder_codec)record[BLOCK_CODEC],
    };
    return block->size > 0 && block->size <= LARDER_MAX_BLOCK &&
           block->stored_size <= block->size + LARDER_CIPHER_OVERHEAD;
}

bool larder_index_pair(const larder_index *index, larder_map map, uint32_t number,
                       larder_alias *pair)
{
    if (number >= index->map_sizes[map]) {
        return false;
    }
    const uint8_t *const name = index->maps[map] + (size_t)number * PAIR_SIZE;
    const uint8_t *const target = name + TEXT_REFERENCE_SIZE;
    *pair = (larder_alias){text_at(index, name), text_at(index, target)};
    return pair->name != NULL && (pair->target != NULL || larder_get32(target) == LARDER_NO_TEXT);
}

const char *larder_entry_value(const larder_index *index, larder_index_entry entry, larder_map map)
{
    if (!larder_entry_has(entry, larder_map_flag(map))) {
        return NULL;
    }
    const size_t count = larder_entry_variant_count(entry);
    uint64_t at = larder_entry_variant(index, entry, count) - (count == 0 ? VARIANT_COUNT_SIZE : 0);
    if (map == LARDER_SPELLINGS && larder_entry_has(entry, larder_map_flag(LARDER_ALIASES))) {
        at += TEXT_REFERENCE_SIZE;
    }
    return at + TEXT_REFERENCE_SIZE <= index->entries_size ? text_at(index, index->entries + at)
                                                           : NULL;
}

larder_strings larder_index_rules(const larder_index *index, larder_rule_kind kind,
                                  const char *items[LARDER_MOST_RULES])
{
    const bool paths = kind == LARDER_SEARCH_PATHS;
    const uint32_t first = paths ? 0 : index->search_path_count;
    const uint32_t count = paths ? index->search_path_count : index->resolution_count;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = rule_at(index, first + i);
    }
    return (larder_strings){items, count};
}
