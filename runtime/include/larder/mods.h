/* Mounts all that a player has put in a folder. The conventions are those of <larder/larder.h>.
 *
 *     larder_mount(assets, "game.lpak", NULL, NULL, NULL);
 *     larder_accept_zips(assets);                                 from <larder/zip.h>
 *     if (larder_mount_mods(assets, "mods", NULL, &error) != LARDER_OK) {
 *         puts(error.message);                                    the others are mounted
 *     } */
#ifndef LARDER_MODS_H
#define LARDER_MODS_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Valid during the callback. */
typedef struct larder_mod {
    const char *name;     /* in the folder, such as "hats.zip"; or as `order` has it */
    larder_layer layer;   /* 0 if it was skipped, or if `order` leaves it out */
    larder_status status; /* why it was skipped, or else LARDER_OK */
    const char *message;  /* why it was skipped or may not work, ready to print; or NULL */
} larder_mod;

typedef void (*larder_mod_fn)(void *user, const larder_mod *mod);

typedef struct larder_mods_options {
    size_t struct_size;
    bool allow_unsigned;         /* a context that trusts a key takes only signed packs otherwise */
    const larder_strings *order; /* mounts just these: names in the folder, or absolute paths */
    larder_mod_fn on_mod;        /* told of each mod, in order, and then of those left out */
    larder_path_fn on_change;    /* as for larder_mount */
    void *user;
} larder_mods_options;

/* Mounts each pack, directory and (after larder_accept_zips) zip in `folder`, in the order of their
 * names with case ignored, so that the last one wins. A relative folder starts at the root, and one
 * that is not there holds no mods. Mount the game's own pack and set its rules first: they show
 * where a mod starts inside a wrapping folder, and how its names are spelled. Mods stay in front of
 * all other layers, even of those mounted later.
 *
 * A bad mod is skipped and the rest are mounted; the first such failure is returned. A further call
 * follows the folder and `order`: it mounts what is new or changed, and unmounts what is gone.
 * The call belongs to one thread at a time, and its callbacks may not repeat it. */
LARDER_API larder_status larder_mount_mods(larder_context *context, const char *folder,
                                           const larder_mods_options *options, larder_error *error);

#ifdef __cplusplus
}
#endif

#endif
