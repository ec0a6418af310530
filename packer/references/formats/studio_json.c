/* What Cocos Studio 1.x exports as .ExportJson or .json: armatures, and layouts of widgets. */
#include "../text/slices.h"
#include "json.h"

static const reference_rule sheet_with_texture = {BASE_ASKED_DIR, REFERENCE_OWN_TEXTURE};

static void refer_to_sibling(reading *file, larder_name name, const char *extension,
                             reference_rule rule)
{
    const larder_name stem = text_without_extension(name);
    if (stem.length > 0) {
        char *sibling = cli_format("%.*s%s", (int)stem.length, stem.text, extension);
        reading_refer(file, larder_name_of(sibling), (text_place){.key = "config_file_path"}, rule);
        free(sibling);
    }
}

/* Each entry stands for a .plist and a .png, whatever its own extension. The list also holds
 * particle systems, which have no such image. */
static void read_armature(reading *file, const json_t *root)
{
    const reference_rule image = {BASE_ASKED_DIR, REFERENCE_REPLACEABLE};
    const json_t *sheets = json_object_get(root, "config_file_path");
    for (size_t i = 0; i < json_array_size(sheets); i++) {
        const larder_name name = text_of_json(json_array_get(sheets, i));
        refer_to_sibling(file, name, ".plist", sheet_with_texture);
        refer_to_sibling(file, name, ".png", image);
    }
}

static void refer_to_each(reading *file, const json_t *root, const char *key, reference_rule rule)
{
    const json_t *names = json_object_get(root, key);
    for (size_t i = 0; i < json_array_size(names); i++) {
        reading_refer(file, text_of_json(json_array_get(names, i)), (text_place){.key = key}, rule);
    }
}

/* A widget keeps records that its settings leave unread, so a miss need not show. */
static void read_resource(reading *file, const json_t *record)
{
    const json_t *type = json_object_get(record, "resourceType");
    const bool is_file = json_is_number(type) && json_number_value(type) <= 0;
    if (is_file) {
        reading_refer(file, text_of_member(record, "path"), (text_place){.key = "path"},
                      (reference_rule){BASE_ASKED_DIR, REFERENCE_REPLACEABLE});
    } else if (json_is_number(type)) {
        reading_use_frame(file, text_of_member(record, "path"), (text_place){.key = "path"});
    }
}

void read_studio_tree(reading *file, const json_t *root)
{
    const json_t *widgets = json_object_get(root, "widgetTree");
    const json_t *nodes = json_object_get(root, "nodeTree");
    if (widgets != NULL) {
        file->kind = DOCUMENT_SCENE;
        refer_to_each(file, root, "textures", (reference_rule){BASE_ASKED_DIR, 0});
        visit_json_objects(file, widgets, read_resource);
    } else if (nodes != NULL) {
        file->kind = DOCUMENT_SCENE;
        refer_to_each(file, root, "textures", sheet_with_texture);
        refer_to_each(file, root, "texturesPng", (reference_rule){BASE_ASKED_DIR, 0});
        visit_json_objects(file, nodes, read_resource);
    } else if (json_object_get(root, "armature_data") != NULL ||
               json_object_get(root, "config_file_path") != NULL) {
        file->kind = DOCUMENT_ARMATURE;
        read_armature(file, root);
    }
}

void read_studio_json(reading *file)
{
    read_json_with(file, read_studio_tree);
}
