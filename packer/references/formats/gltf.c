/* glTF models, as JSON (.gltf) and in the binary container (.glb). Versions 1 and 2 name their
 * files alike: by a "uri" in each buffer, image and shader. */
#include "../../../common/bytes.h"
#include "../text/slices.h"
#include "json.h"

enum { GLB_JSON_LENGTH_AT = 12, GLB_JSON_AT = 20 };

static void refer(reading *file, const json_t *object, unsigned flags)
{
    const larder_name uri = text_of_member(object, "uri");
    if (!text_is_url(uri)) {
        char *name = text_of_uri(uri);
        reading_refer(file, larder_name_of(name), (text_place){.key = "uri"},
                      (reference_rule){BASE_FOUND_DIR, flags});
        free(name);
    }
}

static void read_needed(reading *file, const json_t *object)
{
    refer(file, object, 0);
}

/* Loaders show a model without the texture that they cannot find. */
static void read_image(reading *file, const json_t *object)
{
    refer(file, object, REFERENCE_REPLACEABLE);
}

static void read_model(reading *file, const json_t *root)
{
    file->kind = DOCUMENT_MODEL;
    visit_json_objects(file, json_object_get(root, "buffers"), read_needed);
    visit_json_objects(file, json_object_get(root, "shaders"), read_needed);
    visit_json_objects(file, json_object_get(root, "images"), read_image);
    visit_json_objects(file, json_object_get(root, "extensions"), read_image);
}

void read_gltf(reading *file)
{
    read_json_with(file, read_model);
}

void read_glb(reading *file)
{
    const larder_name bytes = file->bytes;
    if (bytes.length < GLB_JSON_AT || !text_starts(bytes, "glTF")) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "it does not start as a binary glTF file does");
        return;
    }
    const uint32_t length = larder_get32((const uint8_t *)bytes.text + GLB_JSON_LENGTH_AT);
    if (length > bytes.length - GLB_JSON_AT) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "a binary glTF file that is cut short");
        return;
    }
    file->bytes = (larder_name){bytes.text + GLB_JSON_AT, length};
    read_json_with(file, read_model);
}
