/* The engine's property lists that name other assets: sprite sheets, animations, particle systems
 * and character maps. */
#include "plist.h"

static const reference_rule beside_name = {BASE_ASKED_DIR, REFERENCE_BARE_ALIAS};

static bool has(const plist_item *dictionary, const char *key)
{
    return plist_member(dictionary, key)->size > 0;
}

static void refer(reading *file, const plist_item *name, reference_rule rule)
{
    reading_refer(file, name->text, (text_place){.line = name->line}, rule);
}

static bool has_rectangle(const plist_item *frames)
{
    for (const plist_item *frame = NULL; (frame = plist_next(frames, frame)) != NULL;) {
        if (has(frame, "frame") || has(frame, "textureRect") || has(frame, "originalWidth") ||
            (has(frame, "x") && has(frame, "width"))) {
            return true;
        }
    }
    return false;
}

/* Formats 0 to 3. */
static void read_sheet(reading *file, const plist_item *root)
{
    const plist_item *frames = plist_member_of_kind(root, "frames", ITEM_DICTIONARY);
    const plist_item *metadata = plist_member(root, "metadata");
    const plist_item *texture = plist_member(metadata, "textureFileName");
    if (frames->size == 0 ||
        !(texture->text.length > 0 || has(metadata, "format") || has_rectangle(frames))) {
        return;
    }
    file->kind = DOCUMENT_SHEET;
    for (const plist_item *frame = NULL; (frame = plist_next(frames, frame)) != NULL;) {
        reading_define_frame(file, frame->key, (text_place){.line = frame->key_line});
        const plist_item *aliases = plist_member_of_kind(frame, "aliases", ITEM_ARRAY);
        for (const plist_item *alias = NULL; (alias = plist_next(aliases, alias)) != NULL;) {
            reading_define_frame(file, alias->text, (text_place){.line = alias->line});
        }
    }
    if (texture->text.length > 0) {
        refer(file, texture, beside_name);
    } else {
        reading_refer(file, larder_name_of(".png"), (text_place){0},
                      (reference_rule){BASE_ASKED_STEM, REFERENCE_REPLACEABLE});
    }
}

/* Formats 1 and 2. */
static void read_animations(reading *file, const plist_item *root)
{
    const plist_item *animations = plist_member_of_kind(root, "animations", ITEM_DICTIONARY);
    if (animations->size == 0) {
        return;
    }
    for (const plist_item *animation = NULL;
         (animation = plist_next(animations, animation)) != NULL;) {
        const plist_item *frames = plist_member_of_kind(animation, "frames", ITEM_ARRAY);
        file->kind = frames->size > 0 ? DOCUMENT_ANIMATIONS : file->kind;
        for (const plist_item *frame = NULL; (frame = plist_next(frames, frame)) != NULL;) {
            const plist_item *name =
                frame->kind == ITEM_STRING ? frame : plist_member(frame, "spriteframe");
            reading_use_frame(file, name->text, (text_place){.line = name->line});
        }
    }
    const plist_item *sheets =
        plist_member_of_kind(plist_member(root, "properties"), "spritesheets", ITEM_ARRAY);
    for (const plist_item *sheet = NULL; (sheet = plist_next(sheets, sheet)) != NULL;) {
        file->kind = DOCUMENT_ANIMATIONS;
        refer(file, sheet, beside_name);
    }
}

/* A system without its texture still runs, and games often set one in code. */
static void read_particles(reading *file, const plist_item *root)
{
    const plist_item *texture = plist_member_of_kind(root, "textureFileName", ITEM_STRING);
    if (texture->size > 0 || has(root, "maxParticles")) {
        const bool is_embedded = plist_member(root, "textureImageData")->text.length > 0;
        file->kind = DOCUMENT_PARTICLES;
        refer(file, texture,
              (reference_rule){BASE_PARTICLE,
                               REFERENCE_REPLACEABLE | (is_embedded ? REFERENCE_OPTIONAL : 0U)});
    }
}

/* A font whose letters lie on a grid in one image. */
static void read_char_map(reading *file, const plist_item *root)
{
    const plist_item *texture = plist_member_of_kind(root, "textureFilename", ITEM_STRING);
    if (texture->size > 0 && has(root, "firstChar")) {
        file->kind = DOCUMENT_FONT;
        refer(file, texture, (reference_rule){BASE_FOUND_DIR, 0});
    }
}

static void read_any_kind(reading *file, const plist_item *root)
{
    static plist_reader *const readers[] = {read_sheet, read_animations, read_particles,
                                            read_char_map};
    for (size_t i = 0; i < LARDER_COUNT(readers) && file->kind == DOCUMENT_FOREIGN; i++) {
        readers[i](file, root);
    }
}

void read_plist(reading *file)
{
    read_plist_with(file, read_any_kind);
}
