/* The one interface to the file formats that name other assets: bytes in, a document out. Readers
 * touch no disk and no resolver, and keep no state, so any number may run at once. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_FORMAT_H
#define LARDER_PACKER_REFERENCES_FORMATS_FORMAT_H

#include <larder/larder.h>

#include "../../support/allocate.h"

enum {
    FORMAT_MAX_SIZE = 64 * 1024 * 1024, /* bytes in a file that is parsed */
    FORMAT_MAX_DEPTH = 256,
    FORMAT_MAX_VALUES = 10 * 1000 * 1000,
    LFS_POINTER_MAX_SIZE = 1024
};

typedef enum document_kind {
    DOCUMENT_FOREIGN, /* some other kind of .plist, .json or .atlas: it names nothing */
    DOCUMENT_SHEET,
    DOCUMENT_PARTICLES,
    DOCUMENT_ANIMATIONS,
    DOCUMENT_MAP,      /* Tiled, as XML or JSON */
    DOCUMENT_TILESET,  /* likewise */
    DOCUMENT_TEMPLATE, /* likewise */
    DOCUMENT_WORLD,    /* Tiled's list of maps */
    DOCUMENT_FONT,
    DOCUMENT_SPINE_ATLAS,
    DOCUMENT_ARMATURE, /* Cocos Studio 1.x */
    DOCUMENT_SCENE,    /* Cocos Studio: a csb, or a 1.x layout */
    DOCUMENT_MATERIAL,
    DOCUMENT_MODEL
} document_kind;

/* What a reference is relative to. graph/edges.c applies these. */
typedef enum reference_base {
    BASE_ROOT,      /* it is looked up as it stands */
    BASE_ASKED_DIR, /* the directory of the name that the game asked for, then the whole search */
    BASE_FOUND_DIR, /* the directory of the file that was found: no alias and no search */
    BASE_PARTICLE,  /* as BASE_ASKED_DIR, but that directory replaces the reference's own */
    BASE_ASKED_STEM /* the text is an extension, put in place of that of the asked name */
} reference_base;

typedef enum reference_flag {
    REFERENCE_BARE_ALIAS = 1 << 0,  /* the text is tried as an alias before the base is applied */
    REFERENCE_REPLACEABLE = 1 << 1, /* the game can supply another, or runs on without it */
    REFERENCE_OPTIONAL = 1 << 2,    /* it keeps its target in use, but a miss is no fault */
    REFERENCE_OWN_TEXTURE = 1 << 3  /* a sheet loaded with a texture that this file names */
} reference_flag;

/* Lines count from 1. They are 0 in a binary file, and for what is implied. The text is never
 * empty. Outside XML and JSON it is the file's own bytes, which need not be UTF-8. */
typedef struct reference {
    const char *text;
    uint32_t line;
    reference_base base;
    unsigned flags; /* of reference_flag */
} reference;

/* Sprite frames have a namespace of their own, shared by every loaded sheet. */
typedef struct frame_name {
    const char *text;
    uint32_t line;
} frame_name;

/* Each distinct reference and frame is listed once, at its first line, in the file's order. */
typedef struct document {
    document_kind kind;
    reference *references;
    size_t reference_count;
    frame_name *frames; /* that a sheet defines, their aliases included */
    size_t frame_count;
    frame_name *frame_uses; /* that it shows */
    size_t frame_use_count;
    cli_arena strings; /* holds every text above */
} document;

typedef struct format_error {
    bool is_utf16; /* with a byte order mark */
    uint32_t line;
    char cause[200]; /* without the file's name */
} format_error;

/* Judged by the extension alone, so that other files need never be read. */
bool format_is_known(const char *path);

/* Whether its names come first, so that the start of a file past FORMAT_MAX_SIZE will do. */
bool format_names_come_first(const char *path);
/* The usual extension of Tiled's XML or JSON, if these bytes are that; otherwise NULL. Tiled saves
 * under any name. */
const char *format_by_content(larder_name bytes);

/* LARDER_OK, with a document to release. Otherwise the document is empty, and `error` explains
 * LARDER_BAD_SYNTAX, or, for a file that the game may well load, LARDER_BAD_ENCODING or
 * LARDER_OVER_LIMIT. Past
 * FORMAT_MAX_SIZE the data is not looked at, and may be NULL. A broken file whose extension other
 * programs share (.json, .atlas) is foreign, unless what there is of it shows its format. */
larder_status format_read(const char *path, const void *data, uint64_t size, document *result,
                          format_error *error);
void document_release(document *result);

/* Such as "sprite sheet". */
const char *document_kind_text(document_kind kind);

/* Whether these bytes, a whole file, are what Git LFS leaves in place of a file never fetched. */
bool is_lfs_pointer(const void *data, size_t size);

#endif
