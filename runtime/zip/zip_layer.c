/* A zip as a layer. Its entries become a catalog at the mount, so it is searched as a pack is. */
#include <larder/zip.h>

#include "../mods/fitted_layer.h"
#include "../mods/unicode_forms.h"
#include "code_page.h"
#include "member.h"

#include <stdlib.h>

enum {
    MOST_DEFLATE_RATIO = 1032, /* two bits can stand for 258 bytes, and no fewer can */
    ZIP_VERIFY_SIZE = 256 * 1024
};

typedef struct zip_layer {
    larder_mounted layer;
    larder_zip zip;
    larder_built_index built; /* a file's first block is where its record is in the directory */
} zip_layer;

static const larder_zip *zip_of(const larder_mounted *layer)
{
    return &((const zip_layer *)layer)->zip;
}

static uint32_t record_of_zipped(larder_listed file)
{
    return larder_get32(larder_entry_facts(file.entry) + FACTS_FIRST_BLOCK);
}

static larder_status open_zipped(const larder_mounted *layer, larder_listed file,
                                 larder_content *content, larder_error *error)
{
    return larder_zip_member_open(layer, zip_of(layer), record_of_zipped(file),
                                  larder_entry_name(file.entry), &content->file, error);
}

static int64_t time_of_zipped(const larder_mounted *layer, larder_listed file)
{
    return larder_zip_entry_time(zip_of(layer), record_of_zipped(file));
}

static void release_zip(larder_mounted *layer)
{
    zip_layer *const self = (zip_layer *)layer;
    larder_source_close(&self->zip.source);
    larder_release(layer->place.allocator, self->zip.directory);
    larder_release(layer->place.allocator, self->built.bytes);
}

static const larder_layer_kind zip_kind = {.find = larder_find_in_catalog,
                                           .list = larder_list_catalog,
                                           .open = open_zipped,
                                           .time = time_of_zipped,
                                           .release = release_zip};

/* ---- The catalog ----------------------------------------------------------------------------- */

typedef struct zip_gathering {
    const larder_zip *zip;
    larder_code_page page;
    uint64_t room; /* the bytes of the zip that no entry has claimed yet */
    larder_buffer files;
    larder_buffer paths; /* end to end; they may move, so the files get them later */
} zip_gathering;

static const char *method_name(uint16_t method)
{
    switch (method) {
    case 9:
        return "Deflate64";
    case 12:
        return "bzip2";
    case 14:
        return "LZMA";
    case 93:
        return "Zstandard";
    case 95:
        return "XZ";
    case 98:
        return "PPMd";
    default:
        return "an unknown method";
    }
}

/* A game allocates by the declared size, so that must be one that the stored bytes can give. */
static bool has_possible_size(const larder_zip_entry *entry, uint64_t room)
{
    /* An empty file is never read, so its CRC is checked here. */
    if (entry->stored_size > room || (entry->size == 0 && entry->crc != 0)) {
        return false;
    }
    return entry->method == LARDER_ZIP_STORED
               ? entry->size == entry->stored_size
               : entry->size / MOST_DEFLATE_RATIO <= entry->stored_size;
}

/* A file that cannot be read fails the mount, or it would hide the game's own. */
static larder_status admit_entry(zip_gathering *all, const larder_zip_entry *entry,
                                 larder_path *path, larder_error *error)
{
    const char *const label = all->zip->label;
    const bool is_readable = entry->method == LARDER_ZIP_STORED ||
                             entry->method == LARDER_ZIP_DEFLATED || entry->size == 0;
    if (is_readable && !entry->has_password && has_possible_size(entry, all->room)) {
        all->room -= entry->stored_size;
        return LARDER_OK;
    }
    larder_make_printable(path);
    if (entry->has_password) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, label, "%s has a password; extract the zip",
                           path->text);
    }
    if (!is_readable) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, label,
                           "%s is compressed with %s (method %u); extract the zip, or make it "
                           "again with Deflate",
                           path->text, method_name(entry->method), (unsigned)entry->method);
    }
    return LARDER_FAIL(error, LARDER_DAMAGED, label,
                       "%s declares %llu bytes, which its %llu stored bytes cannot give",
                       path->text, (unsigned long long)entry->size,
                       (unsigned long long)entry->stored_size);
}

static larder_status gather_zipped(zip_gathering *all, const larder_zip_entry *entry,
                                   larder_error *error)
{
    const char *const label = all->zip->label;
    if (entry->name.length > LARDER_MAX_NAME) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label,
                           "a name is over the limit of %d bytes: %.200s", LARDER_MAX_NAME,
                           entry->name.text);
    }
    larder_path name;
    larder_path path;
    larder_zip_decode_name(entry, all->page, &name);
    larder_path_cut(&path, 0);
    (void)larder_path_descend(&path, larder_name_of_path(&name));
    if (!larder_can_name_file(larder_name_of_path(&name)) || larder_is_separator(name.text[0]) ||
        larder_climbs_out(larder_name_of_path(&path)) || entry->is_link) {
        return LARDER_OK;
    }
    const larder_status status = admit_entry(all, entry, &path, error);
    if (status != LARDER_OK) {
        return status;
    }
    /* In place of a hash, what tells a changed file when one zip replaces another. */
    larder_file file = {
        .path_length = (uint32_t)path.length, .size = entry->size, .first_block = entry->at};
    larder_put64(file.content.bytes, entry->size);
    larder_put32(file.content.bytes + 8, entry->crc);
    larder_buffer_append(&all->files, &file, sizeof file);
    larder_buffer_append(&all->paths, path.text, path.length + 1);
    if (all->files.size / sizeof file > LARDER_MAX_FILES) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, "over the limit of %d files",
                           LARDER_MAX_FILES);
    }
    return all->files.failed || all->paths.failed ? LARDER_OUT_OF_MEMORY(error, label) : LARDER_OK;
}

/* By path, and then the later entry first. */
static int compare_zipped(const void *left, const void *right)
{
    const larder_file *const a = left;
    const larder_file *const b = right;
    const int order = strcmp(a->path, b->path);
    return order != 0 ? order
                      : (a->first_block < b->first_block) - (a->first_block > b->first_block);
}

/* Of two entries with one path the later holds, as it would if the zip were unpacked. */
static larder_index_plan plan_catalog(larder_file *files, size_t count, const char *paths)
{
    for (size_t i = 0; i < count; paths += files[i++].path_length + 1) {
        files[i].path = paths;
    }
    if (count > 0) {
        qsort(files, count, sizeof *files, compare_zipped);
    }
    larder_index_plan plan = {.files = files};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(files[plan.file_count - 1].path, files[i].path) != 0) {
            files[plan.file_count++] = files[i];
        }
    }
    return plan;
}

static larder_status make_zip_catalog(zip_layer *self, larder_error *error)
{
    const larder_zip *const zip = &self->zip;
    zip_gathering all = {.zip = zip,
                         .page = larder_zip_code_page(zip),
                         .room = zip->directory_start,
                         .files = {.allocator = zip->allocator},
                         .paths = {.allocator = zip->allocator}};
    larder_status status = LARDER_OK;
    larder_zip_entry entry = {0};
    for (uint32_t at = 0; status == LARDER_OK && at < zip->directory_size; at = entry.next) {
        status = larder_zip_entry_at(zip, at, &entry)
                     ? gather_zipped(&all, &entry, error)
                     : LARDER_FAIL(error, LARDER_DAMAGED, zip->label,
                                   "the zip's list of entries is damaged");
    }
    if (status == LARDER_OK) {
        const larder_index_plan plan =
            plan_catalog(all.files.data, all.files.size / sizeof(larder_file), all.paths.data);
        status = larder_build_index(&plan, &self->layer.place, &self->built, error);
    }
    larder_buffer_release(&all.files);
    larder_buffer_release(&all.paths);
    self->layer.catalog.index = &self->built.index;
    self->layer.file_count = self->built.index.file_count;
    return status;
}

/* ---- Mounting -------------------------------------------------------------------------------- */

static larder_status verify_zipped(const larder_mounted *layer, larder_listed file, void *buffer,
                                   larder_error *error)
{
    larder_content content;
    larder_status status = open_zipped(layer, file, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    const uint64_t size = content.file.size;
    for (uint64_t at = 0; status == LARDER_OK && at < size; at += ZIP_VERIFY_SIZE) {
        status = larder_source_read(&content.file, layer->place.label, at, buffer,
                                    larder_least(size - at, ZIP_VERIFY_SIZE), error);
    }
    larder_source_close(&content.file);
    return status;
}

static larder_status verify_zip(const larder_mounted *layer, larder_error *error)
{
    void *const buffer = larder_allocate(layer->place.allocator, ZIP_VERIFY_SIZE);
    larder_status status =
        buffer != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, layer->place.label);
    larder_cursor cursor = {.catalog = layer->catalog};
    for (larder_listed file;
         status == LARDER_OK && (file = larder_cursor_next(&cursor)).entry.head != NULL;) {
        status = verify_zipped(layer, file, buffer, error);
    }
    larder_release(layer->place.allocator, buffer);
    return status;
}

static larder_status open_zip_layer(const larder_source *source, const larder_placement *place,
                                    bool verify, larder_mounted **layer, larder_error *error)
{
    zip_layer *const self = larder_layer_new(&zip_kind, sizeof *self, place);
    if (self == NULL) {
        larder_source_close(source);
        return LARDER_OUT_OF_MEMORY(error, place->label);
    }
    self->zip = (larder_zip){
        .source = *source, .label = self->layer.place.label, .allocator = place->allocator};
    larder_status status = larder_zip_read_directory(&self->zip, error);
    if (status == LARDER_OK) {
        status = make_zip_catalog(self, error);
    }
    if (status == LARDER_OK && verify) {
        status = verify_zip(&self->layer, error);
    }
    if (status != LARDER_OK) {
        larder_layer_release(&self->layer);
        return status;
    }
    *layer = &self->layer;
    return LARDER_OK;
}

void larder_accept_zips(larder_context *context)
{
    static const larder_opener opener = {open_zip_layer, larder_fit_layer};
    (void)larder_pointer_swap(&context->zip_opener, (void *)&opener);
}
