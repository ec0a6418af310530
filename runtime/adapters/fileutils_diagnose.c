/* What the log tells a developer: that the pack is stale, or a name is in the wrong case. */
#include "fileutils_state.h"

#include "../../common/format/image_mark.h"
#include "../../common/hash.h"
#include "../context/context.h"

/* ---- A stale pack ---------------------------------------------------------------------------- */

static void open_sources(larder_fileutils *files)
{
    const char *given = files->options.sources;
    larder_path root;
    larder_error error;
    const larder_options options = {
        .struct_size = sizeof options, .root = root.text, .allocator = &files->allocator};
    if (larder_locate(files->context, given ? given : ".", &root, &error) != LARDER_OK ||
        larder_open(&options, &files->sources, &error) != LARDER_OK) {
        larder_fileutils_log(files, "%s", error.message);
    }
}

/* A picture that was stored in another form tells what it was made from. */
static bool was_made_from(larder_fileutils *files, const larder_asset *packed,
                          const larder_hash *source)
{
    uint8_t head[LARDER_MARKED_HEAD_SIZE];
    size_t size = 0;
    larder_stream *stream;
    if (larder_stream_open(files->context, packed, &stream, NULL) == LARDER_OK) {
        larder_stream_read(stream, head, sizeof head, &size, NULL);
        larder_stream_close(stream);
    }
    larder_image_mark mark;
    return larder_read_image_mark(head, size, &mark) && larder_hash_equal(&mark.source, source);
}

static bool differs(larder_fileutils *files, const larder_asset *packed, const larder_asset *source)
{
    larder_hash packed_hash;
    larder_hash source_hash;
    return larder_content_hash(files->context, packed, &packed_hash, NULL) == LARDER_OK &&
           larder_content_hash(files->sources, source, &source_hash, NULL) == LARDER_OK &&
           !larder_hash_equal(&packed_hash, &source_hash) &&
           !was_made_from(files, packed, &source_hash);
}

void larder_fileutils_check_source(larder_fileutils *files, const larder_asset *asset)
{
    /* A patch is meant to differ from the sources. */
    if (!files->options.diagnose || files->sources_checked || files->virtual_root ||
        files->is_patched || !files->layer || asset->layer != files->layer) {
        return;
    }
    if (!files->sources) {
        open_sources(files);
    }
    larder_asset source;
    files->sources_checked = !files->sources;
    if (files->sources && larder_resolve(files->sources, asset->path, &source, NULL) == LARDER_OK &&
        differs(files, asset, &source)) {
        larder_fileutils_log(files,
                             "%s is stale: %s%s has changed; pack again, or set the option reload",
                             files->options.pack, larder_root(files->sources), source.path);
        files->sources_checked = true;
    }
}

/* ---- The wrong case -------------------------------------------------------------------------- */

/* Whether the path is one of the name's candidates only when case is ignored. A name in another
 * Unicode form is no candidate either way, and so no mismatch. */
static bool is_miscased(larder_name path, larder_strings search_paths, larder_name name,
                        const char *resolution)
{
    bool folded = false;
    for (size_t i = 0; i < search_paths.count; i++) {
        larder_path built;
        if (larder_candidate_path(&built, larder_name_of(search_paths.items[i]), name,
                                  larder_name_of(resolution)) &&
            built.length == path.length) {
            if (memcmp(built.text, path.text, path.length) == 0) {
                return false;
            }
            folded = folded || larder_name_equal_folded(larder_name_of_path(&built), path);
        }
    }
    return folded;
}

void larder_fileutils_check_case(larder_fileutils *files, larder_name name, bool absolute,
                                 const larder_asset *asset)
{
    static const char *const root[] = {""};
    const larder_name path = {asset->path, asset->path_length};
    larder_name rest;
    const bool miscased =
        absolute ? larder_fileutils_in_root(files, name, &rest) &&
                       is_miscased(path, (larder_strings){root, 1}, rest, "")
                 : is_miscased(path, larder_search_paths(files->context),
                               larder_fileutils_target_of(files, name), asset->resolution);
    if (miscased) {
        larder_fileutils_log(files, "\"%.*s\" finds %s only because case is ignored",
                             (int)name.length, name.text, asset->path);
    }
}

static larder_name base_of(larder_name name)
{
    return larder_name_from(name, larder_base_start(name));
}

/* Scripts miss names all day, so the game's files are walked once, not for each miss. */
void larder_fileutils_explain_miss(larder_fileutils *files, larder_name name)
{
    if (!files->options.diagnose || larder_ignores_case(files->context) ||
        (!files->every_path.entries && larder_walk(files->context, larder_root(files->context),
                                                   &files->every_path, NULL) != LARDER_OK)) {
        return;
    }
    const larder_name target = larder_fileutils_target_of(files, name);
    const larder_strings resolutions = larder_resolutions(files->context);
    for (size_t i = 0; i < files->every_path.count; i++) {
        const larder_entry *entry = &files->every_path.entries[i];
        const larder_name path = larder_name_of(entry->name);
        const bool alike =
            entry->kind == LARDER_FILE && larder_name_equal_folded(base_of(path), base_of(target));
        for (size_t r = 0; alike && r < resolutions.count; r++) {
            if (is_miscased(path, larder_search_paths(files->context), target,
                            resolutions.items[r])) {
                larder_fileutils_log(files, "\"%.*s\" misses %s only by its case", (int)name.length,
                                     name.text, entry->name);
                return;
            }
        }
    }
}
