/* Putting mods in the game's folder "root/mods", and mounting them. */
#ifndef LARDER_TESTS_MODS_H
#define LARDER_TESTS_MODS_H

#include "support/suite.h"

#include "support/zip_builder.h"

#include <larder/mods.h>
#include <larder/zip.h>

/* Each file holds "NAME:PATH", with the path that the zip has for it. */
static inline void put_zip(const char *name, larder_strings paths)
{
    const larder_bytes zip = build_zip(&(pack_recipe){.place = name, .paths = paths});
    put_bytes(text_of("root/mods/%s", name), scratch_adopt(zip.data), zip.size);
}

/* Likewise. */
static inline void put_folder(const char *name, larder_strings paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        put_text(text_of("root/mods/%s/%s", name, paths.items[i]),
                 text_of("%s:%s", name, paths.items[i]));
    }
}

typedef struct mods_log {
    const char *names; /* each followed by '+' if it is mounted, '!' if skipped, '-' if left out */
    const char *messages;
    path_log changes;
} mods_log;

static inline void note_mod(void *user, const larder_mod *mod)
{
    mods_log *const log = user;
    const char *const unmounted = mod->status != LARDER_OK ? "!" : "-";
    log->names = text_of("%s%s%s", log->names, mod->name, mod->layer != 0 ? "+" : unmounted);
    log->messages = text_of("%s%s", log->messages, mod->message != NULL ? mod->message : "");
}

static inline void note_change(void *user, const char *path)
{
    log_path(&((mods_log *)user)->changes, path);
}

static inline larder_status try_mods(larder_mods_options options, mods_log *log)
{
    *log = (mods_log){.names = "", .messages = ""};
    options.on_mod = note_mod;
    options.on_change = note_change;
    options.user = log;
    larder_accept_zips(game.context);
    return larder_mount_mods(game.context, "mods", &options, &game.error);
}

/* Gives the messages. */
static inline const char *mount_all(void)
{
    mods_log log;
    expect_ok(try_mods((larder_mods_options){0}, &log));
    return log.messages;
}

#endif
