/* Where a mod's files start. Most players zip the folder that holds them, not the files. */
#ifndef LARDER_RUNTIME_MODS_WRAPPING_H
#define LARDER_RUNTIME_MODS_WRAPPING_H

#include "../context/state.h"

/* What shows that a folder of a mod stands for the game's root. Each is surer than the last. */
typedef enum larder_likeness {
    LARDER_LIKE_NOTHING,
    LARDER_LIKE_FOLDER,        /* it holds a folder that the game has */
    LARDER_LIKE_FILE,          /* it holds a file that the game has */
    LARDER_LIKE_FILE_IN_FOLDER /* both, the one inside the other */
} larder_likeness;

/* The names point into the paths that were given, and end in '/' unless they are empty. */
typedef struct larder_wrapping {
    larder_name folder;
    larder_likeness likeness;
    larder_name rivals[2]; /* folders that are equally likely, so that neither was taken */
} larder_wrapping;

/* Questions to the game's layers. A failure counts as "no", and a lack of memory is noted. */
typedef struct larder_game_query {
    const larder_state *state;
    bool lacked_memory;
} larder_game_query;

static inline bool larder_game_said_yes(larder_game_query *game, larder_status status)
{
    game->lacked_memory |= status == LARDER_NO_MEMORY;
    return status == LARDER_OK;
}

/* `paths` are those of the layer's files, in byte order. */
larder_wrapping larder_find_wrapping(larder_game_query *game, const larder_mounted *layer,
                                     larder_listing paths);

/* Whether a file is only for people to read or look at, by its name. */
bool larder_is_for_people(larder_name base);

/* Whether the layer has this folder under any search path. If so, `folder` gets its spelling. */
bool larder_layer_has_folder(larder_game_query *game, const larder_mounted *layer,
                             larder_path *folder, bool fold_case);

#endif
