/* Cocos Studio 2.x scenes, which are FlatBuffers. Every name in them is looked up as it stands. */
#include "../../../common/bytes.h"
#include "../text/slices.h"
#include "reading.h"

/* ---- Reading FlatBuffers without trusting them ----------------------------------------------- */

/* Tables and vectors are offsets into the file, and 0 is an absent one, whose fields are all
 * absent. An offset that leaves the file fails the reading. */
typedef uint32_t flat_table;

typedef struct flat_vector {
    uint32_t start;
    uint32_t count;
} flat_vector;

enum { OFFSET_SIZE = 4, VTABLE_HEADER_SIZE = 4 };

static bool holds(reading *file, uint64_t at, uint64_t size)
{
    if (at > file->bytes.length || size > file->bytes.length - at) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "cut short or damaged: an offset leaves the file");
    }
    return file->status == LARDER_OK;
}

static uint16_t get16(reading *file, uint64_t at)
{
    return holds(file, at, 2) ? larder_get16((const uint8_t *)file->bytes.text + at) : 0;
}

static uint32_t get32(reading *file, uint64_t at)
{
    return holds(file, at, 4) ? larder_get32((const uint8_t *)file->bytes.text + at) : 0;
}

/* Where the offset that is stored at `at` points. */
static uint32_t follow(reading *file, uint64_t at)
{
    const uint64_t target = at + get32(file, at);
    return holds(file, target, OFFSET_SIZE) ? (uint32_t)target : 0;
}

/* Where a field is stored, or 0. */
static uint64_t find_field(reading *file, flat_table table, unsigned field)
{
    if (table == 0) {
        return 0;
    }
    const uint32_t vtable = table - get32(file, table); /* a signed distance, so this wraps */
    const uint64_t entry = VTABLE_HEADER_SIZE + 2 * (uint64_t)field;
    const uint16_t offset = entry + 2 <= get16(file, vtable) ? get16(file, vtable + entry) : 0;
    return offset != 0 ? (uint64_t)table + offset : 0;
}

static flat_vector vector_at(reading *file, uint32_t at, uint64_t item_size)
{
    const flat_vector vector = {at + OFFSET_SIZE, at != 0 ? get32(file, at) : 0};
    return at != 0 && holds(file, vector.start, vector.count * item_size) ? vector
                                                                          : (flat_vector){0};
}

static larder_name string_at(reading *file, uint32_t at)
{
    const flat_vector letters = vector_at(file, at, 1);
    return (larder_name){file->bytes.text + letters.start, letters.count};
}

static flat_table flat_root(reading *file)
{
    return follow(file, 0);
}

/* Fields count from 0, in the schema's order. */
static uint32_t flat_number(reading *file, flat_table table, unsigned field)
{
    const uint64_t at = find_field(file, table, field);
    return at != 0 ? get32(file, at) : 0;
}

static flat_table flat_child(reading *file, flat_table table, unsigned field)
{
    const uint64_t at = find_field(file, table, field);
    return at != 0 ? follow(file, at) : 0;
}

static larder_name flat_string(reading *file, flat_table table, unsigned field)
{
    return string_at(file, flat_child(file, table, field));
}

/* A vector of tables or of strings. */
static flat_vector flat_list(reading *file, flat_table table, unsigned field)
{
    return vector_at(file, flat_child(file, table, field), OFFSET_SIZE);
}

static flat_table flat_child_at(reading *file, flat_vector vector, uint32_t index)
{
    return follow(file, vector.start + (uint64_t)index * OFFSET_SIZE);
}

static larder_name flat_string_at(reading *file, flat_vector vector, uint32_t index)
{
    return string_at(file, flat_child_at(file, vector, index));
}

/* ---- Scenes ---------------------------------------------------------------------------------- */

/* The fields of the schema's tables. */
enum { SCENE_SHEETS = 1, SCENE_NODES = 3, SCENE_ACTION = 4 };
enum { NODE_CLASS = 0, NODE_CHILDREN = 1, NODE_OPTIONS = 2, OPTIONS_DATA = 0 };
enum { RESOURCE_PATH = 0, RESOURCE_SHEET = 1, RESOURCE_TYPE = 2 };
enum { PROJECT_FILE = 1, ARMATURE_FILE = 1, ARMATURE_FILE_PATH = 1 };
enum { TAB_CONTROL_TABS = 7, TAB_HEADER = 0, TAB_CONTAINER = 1 };
enum { HEADER_FONT = 1, HEADER_FIRST_IMAGE = 5, HEADER_LAST_IMAGE = 9 };
enum { ACTION_TIMELINES = 2, TIMELINE_FRAMES = 2, FRAME_TEXTURE = 3, TEXTURE_RESOURCE = 2 };

enum { RESOURCE_IS_FILE = 0, RESOURCE_IS_FRAME = 1 };

/* The fields of a class's options that are resource records. */
typedef struct node_class {
    const char *name;
    unsigned first;
    unsigned last;
    unsigned flags;
} node_class;

/* A label falls back to the system's font, and a sky box is read only if it is turned on. */
static const node_class classes[] = {
    {"Sprite", 1, 1, 0},
    {"Particle", 1, 1, 0},
    {"GameMap", 1, 1, 0},
    {"Button", 1, 4, 0},
    {"TextButton", 1, 4, 0},
    {"CheckBox", 1, 5, 0},
    {"ImageView", 1, 1, 0},
    {"TextAtlas", 1, 1, 0},
    {"LabelAtlas", 1, 1, 0},
    {"TextBMFont", 1, 1, 0},
    {"LabelBMFont", 1, 1, 0},
    {"Text", 1, 1, REFERENCE_REPLACEABLE},
    {"Label", 1, 1, REFERENCE_REPLACEABLE},
    {"TextArea", 1, 1, REFERENCE_REPLACEABLE},
    {"TextField", 1, 1, REFERENCE_REPLACEABLE},
    {"LoadingBar", 1, 1, 0},
    {"Slider", 1, 5, 0},
    {"Panel", 1, 1, 0},
    {"Layout", 1, 1, 0},
    {"ScrollView", 1, 1, 0},
    {"PageView", 1, 1, 0},
    {"ListView", 1, 1, 0},
    {"SimpleAudio", 5, 5, 0},
    {"Sprite3D", 1, 1, 0},
    {"Particle3D", 1, 1, 0},
    {"UserCamera", 6, 11, REFERENCE_REPLACEABLE},
    {"GameNode3D", 3, 8, REFERENCE_REPLACEABLE},
};

typedef struct scene {
    reading *file;
    size_t steps_left;
} scene;

/* Tables can be shared, so that a small file could describe an endless tree. A real one stores an
 * offset for each step. */
static bool take_step(scene *walk)
{
    if (walk->steps_left-- == 0) {
        reading_fail(walk->file, LARDER_BAD_SYNTAX, 0, "damaged: its nodes hold one another");
    }
    return walk->file->status == LARDER_OK;
}

static void refer(reading *file, larder_name name, unsigned flags)
{
    /* The editor fills empty slots with stand-ins, which games rarely ship. */
    if (text_starts(name, "Default/")) {
        flags |= REFERENCE_REPLACEABLE;
    }
    reading_refer(file, name, (text_place){0}, (reference_rule){BASE_ROOT, flags});
}

static void read_resources(reading *file, flat_table options, node_class fields)
{
    for (unsigned field = fields.first; field <= fields.last; field++) {
        const flat_table resource = flat_child(file, options, field);
        const uint32_t type = flat_number(file, resource, RESOURCE_TYPE);
        if (type == RESOURCE_IS_FILE) {
            refer(file, flat_string(file, resource, RESOURCE_PATH), fields.flags);
        } else if (type == RESOURCE_IS_FRAME) {
            /* The frame may come from any sheet that is loaded. */
            refer(file, flat_string(file, resource, RESOURCE_SHEET), REFERENCE_REPLACEABLE);
            reading_use_frame(file, flat_string(file, resource, RESOURCE_PATH), (text_place){0});
        }
    }
}

static void read_node(scene *walk, flat_table node, size_t depth);

static void read_tabs(scene *walk, flat_table options, size_t depth)
{
    reading *file = walk->file;
    const flat_vector tabs = flat_list(file, options, TAB_CONTROL_TABS);
    for (uint32_t i = 0; i < tabs.count && take_step(walk); i++) {
        const flat_table tab = flat_child_at(file, tabs, i);
        const flat_table header = flat_child(file, tab, TAB_HEADER);
        read_resources(file, header,
                       (node_class){NULL, HEADER_FONT, HEADER_FONT, REFERENCE_REPLACEABLE});
        read_resources(file, header, (node_class){NULL, HEADER_FIRST_IMAGE, HEADER_LAST_IMAGE, 0});
        read_node(walk, flat_child(file, tab, TAB_CONTAINER), depth + 1);
    }
}

static void read_options(scene *walk, larder_name class_name, flat_table options, size_t depth)
{
    reading *file = walk->file;
    if (text_is(class_name, "ProjectNode")) {
        refer(file, flat_string(file, options, PROJECT_FILE), 0);
    } else if (text_is(class_name, "ArmatureNode")) {
        const flat_table armature = flat_child(file, options, ARMATURE_FILE);
        refer(file, flat_string(file, armature, ARMATURE_FILE_PATH), 0);
    } else if (text_is(class_name, "TabControl")) {
        read_tabs(walk, options, depth);
    }
    for (size_t i = 0; i < LARDER_COUNT(classes); i++) {
        if (text_is(class_name, classes[i].name)) {
            read_resources(file, options, classes[i]);
        }
    }
}

static void read_node(scene *walk, flat_table node, size_t depth)
{
    reading *file = walk->file;
    if (!reading_within_limits(file, depth, 0, 0)) {
        return;
    }
    const flat_table options = flat_child(file, flat_child(file, node, NODE_OPTIONS), OPTIONS_DATA);
    read_options(walk, flat_string(file, node, NODE_CLASS), options, depth);

    const flat_vector children = flat_list(file, node, NODE_CHILDREN);
    for (uint32_t i = 0; i < children.count && take_step(walk); i++) {
        read_node(walk, flat_child_at(file, children, i), depth + 1);
    }
}

static void read_action(scene *walk, flat_table action)
{
    reading *file = walk->file;
    const flat_vector timelines = flat_list(file, action, ACTION_TIMELINES);
    for (uint32_t i = 0; i < timelines.count && take_step(walk); i++) {
        const flat_vector frames =
            flat_list(file, flat_child_at(file, timelines, i), TIMELINE_FRAMES);
        for (uint32_t j = 0; j < frames.count && take_step(walk); j++) {
            const flat_table texture =
                flat_child(file, flat_child_at(file, frames, j), FRAME_TEXTURE);
            read_resources(file, texture,
                           (node_class){NULL, TEXTURE_RESOURCE, TEXTURE_RESOURCE, 0});
        }
    }
}

/* Two older formats have the same extension: that of Studio 1.x, and Protocol Buffers. The latter
 * starts with its version, a short string in field 2, where no aligned offset could. */
static bool is_older_format(larder_name bytes)
{
    return text_starts(bytes, "Cocostudio") || text_starts(bytes, "\x12");
}

void read_csb(reading *file)
{
    if (is_older_format(file->bytes)) {
        return;
    }
    const flat_table root = flat_root(file);
    if (root == 0) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "damaged: it has no root table");
    }
    const flat_table nodes = flat_child(file, root, SCENE_NODES);
    if (nodes == 0) {
        return; /* a table of translations */
    }
    file->kind = DOCUMENT_SCENE;

    const flat_vector sheets = flat_list(file, root, SCENE_SHEETS);
    for (uint32_t i = 0; i < sheets.count; i++) {
        refer(file, flat_string_at(file, sheets, i), 0);
    }
    scene walk = {file, file->bytes.length / 4};
    read_node(&walk, nodes, 1);
    read_action(&walk, flat_child(file, root, SCENE_ACTION));
}
