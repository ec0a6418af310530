/* The strings of a file that the game loads: data, a script, or a format that has no reader. Any of
 * them may name another file. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_STRINGS_H
#define LARDER_PACKER_REFERENCES_FORMATS_STRINGS_H

#include "../../support/table.h"

typedef enum string_kind {
    STRING_NAME,   /* a value with an extension: a name, or a path from the file's own folder */
    STRING_IMPORT, /* JavaScript's "./menu", or a page's link */
    STRING_MODULE, /* Lua's "app.menu" */
    STRING_FRAME,  /* a frame that a sheet of some other engine defines */
    STRING_BYTES,  /* of a binary file, with nothing to mark where a name starts */
    STRING_WORD,   /* any other string. It may have holes (holes.h). */
    STRING_BARE    /* the same, of plain text in which it stands without quotes */
} string_kind;

typedef struct file_string {
    const char *text;
    uint32_t line; /* 0 where there are no lines */
    string_kind kind;
} file_string;

/* How much of a file was understood, best first. */
typedef enum strings_source {
    STRINGS_PARSED,
    STRINGS_OF_TEXT,      /* of a format that has no reader, so it was cut into fields */
    STRINGS_OF_UNDECODED, /* text that is not UTF-8: only its ASCII can be trusted */
    STRINGS_OF_BINARY,
    STRINGS_OF_COMPRESSED
} strings_source;

/* Starts as zeroes. */
typedef struct file_strings {
    LIST_OF(file_string) list;
    table seen;         /* holds the texts */
    uint64_t text_hash; /* of a script, to tell whether --code has it too */
    strings_source source;
} file_strings;

/* What engines add to a stem to find another size of a file. It ends with NULL. */
extern const char *const size_suffixes[];

/* A picture, a sound, a film or a font. Judged by the extension. */
bool is_media_path(const char *path);
/* False for those and the like, which need not be read. Likewise. */
bool may_hold_names(const char *path);
bool is_program_path(const char *path);
bool is_shader_path(const char *path);
/* Whether it is a script whose strings cannot be seen. Likewise. */
bool is_compiled_script(const char *path);
/* Whether its format is known to name files, though it has no reader. Likewise. */
bool is_known_to_name_files(const char *path);

/* Equal for two copies of a script. A compiled one goes by its name. Release it with free(). */
char *script_key(const char *path, uint64_t text_hash);

/* Adds each distinct string but those in `seen` already. Any bytes may be given. */
void strings_read(const char *path, larder_name bytes, file_strings *strings);
void strings_release(file_strings *strings);

#endif
