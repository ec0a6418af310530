/* Chooses the reader for a file. */
#include "format.h"

#include "../text/slices.h"
#include "json.h"

typedef struct format {
    const char *extension;
    format_reader *read;
} format;

typedef struct json_signs {
    json_reader *read;
    bool is_sure;
} json_signs;

static void note_sign(void *user, const json_text *string)
{
    static const char *const studio_signs[] = {"armature_data", "widgetTree", "nodeTree", NULL};
    static const char *const tiled_signs[] = {
        "tiledversion",     "nextobjectid", "nextlayerid", "renderorder",
        "compressionlevel", "tilewidth",    NULL};
    static const char *const tiled_hints[] = {"tilesets", "tileset", "template", "world", NULL};
    json_signs *signs = user;
    if (string->depth != 1 || signs->is_sure) {
        return;
    }
    if (text_is_any(string->text, studio_signs)) {
        *signs = (json_signs){read_studio_tree, true};
    } else if (text_is_any(string->text, tiled_signs) || text_is_any(string->text, tiled_hints)) {
        *signs = (json_signs){read_tiled_tree, text_is_any(string->text, tiled_signs)};
    }
}

/* Most .json files are a game's own data, which may be large, or not strictly JSON. The strings at
 * the top level tell: a sure sign makes a broken file a fault, and a hint only earns it a parse. */
static void read_json(reading *file)
{
    json_signs signs = {0};
    visit_json_strings(text_of_file(file->bytes), note_sign, &signs);
    if (signs.read != NULL) {
        read_json_with(file, signs.read);
    }
    if (!signs.is_sure && file->status != LARDER_OVER_LIMIT) {
        file->status = LARDER_OK;
    }
}

static const format formats[] = {
    {".plist", read_plist},
    {".tmx", read_tmx},
    {".tsx", read_tsx},
    {".tx", read_tiled_template},
    {".tmj", read_tiled_json},
    {".tsj", read_tiled_json},
    {".tj", read_tiled_json},
    {".json", read_json},
    {".exportjson", read_studio_json},
    {".csb", read_csb},
    {".fnt", read_bmfont},
    {".atlas", read_spine_atlas},
    {".atlas.txt", read_spine_atlas},
    {".material", read_material},
    {".c3t", read_c3t},
    {".c3b", read_c3b},
    {".gltf", read_gltf},
    {".glb", read_glb},
    {".obj", read_obj},
    {".mtl", read_mtl},
    {".world", read_json},
};

static format_reader *reader_for(const char *path)
{
    const larder_name name = larder_name_of(path);
    for (size_t i = 0; i < LARDER_COUNT(formats); i++) {
        if (text_has_extension(name, formats[i].extension)) {
            return formats[i].read;
        }
    }
    return NULL;
}

bool format_is_known(const char *path)
{
    return reader_for(path) != NULL;
}

bool format_names_come_first(const char *path)
{
    return reader_for(path) == read_glb || reader_for(path) == read_obj;
}

const char *format_by_content(larder_name bytes)
{
    larder_name text = cli_trim(text_of_file(bytes));
    if (text_starts(text, "{")) {
        return text_contains(text, "\"tilewidth\"") ? ".json" : NULL;
    }
    while (text_starts(text, "<?") || text_starts(text, "<!")) {
        text = cli_trim(text_after(text, text_starts(text, "<!--") ? "-->" : ">"));
    }
    /* Games have a <map> or a <template> of their own. */
    const larder_name root = text_before(text, '>');
    const bool is_tiled = text_starts(root, "<tileset ") || text_is(root, "<tileset") ||
                          (text_starts(root, "<map") && text_contains(root, "tilewidth")) ||
                          (text_is(root, "<template") && text_contains(text, "<object"));
    return is_tiled ? ".tmx" : NULL;
}

/* Reads the file only to learn whether it is ours. */
static void refuse_utf16(reading *file, format_reader *read)
{
    larder_bytes text;
    if (reading_decode(file, file->bytes, &text)) {
        file->bytes = (larder_name){text.data, text.size};
        read(file);
        free(text.data);
    }
    if (file->kind != DOCUMENT_FOREIGN || file->status != LARDER_OK) {
        file->status = LARDER_OK;
        reading_fail(file, LARDER_BAD_ENCODING, 1, "it is saved as UTF-16, not as UTF-8");
        file->error.is_utf16 = true;
    }
}

larder_status format_read(const char *path, const void *data, uint64_t size, document *result,
                          format_error *error)
{
    format_reader *read = reader_for(path);
    reading file = {.bytes = {"", 0}};
    if (read != NULL && size > FORMAT_MAX_SIZE) {
        reading_fail(&file, LARDER_OVER_LIMIT, 0, "larger than the limit of %d MiB",
                     FORMAT_MAX_SIZE >> 20);
    } else if (read != NULL) {
        if (size > 0) {
            file.bytes = (larder_name){data, (size_t)size};
        }
        if (text_is_utf16(file.bytes)) {
            refuse_utf16(&file, read);
        } else {
            read(&file);
        }
    }
    reading_finish(&file, result);
    *error = file.error;
    return file.status;
}

const char *document_kind_text(document_kind kind)
{
    static const char *const texts[] = {
        [DOCUMENT_FOREIGN] = "file",
        [DOCUMENT_SHEET] = "sprite sheet",
        [DOCUMENT_PARTICLES] = "particle system",
        [DOCUMENT_ANIMATIONS] = "animation list",
        [DOCUMENT_MAP] = "map",
        [DOCUMENT_TILESET] = "tileset",
        [DOCUMENT_TEMPLATE] = "object template",
        [DOCUMENT_WORLD] = "world",
        [DOCUMENT_FONT] = "bitmap font",
        [DOCUMENT_SPINE_ATLAS] = "Spine atlas",
        [DOCUMENT_ARMATURE] = "armature",
        [DOCUMENT_SCENE] = "scene",
        [DOCUMENT_MATERIAL] = "material",
        [DOCUMENT_MODEL] = "model",
    };
    return texts[kind];
}

bool is_lfs_pointer(const void *data, size_t size)
{
    if (size == 0 || size > LFS_POINTER_MAX_SIZE) {
        return false;
    }
    const larder_name text = text_of_file((larder_name){data, size});
    return text_starts(text, "version https://git-lfs.github.com/spec/") &&
           text_contains(text, "\noid ");
}
