/* The ways in which the same files can reach a game, for tests that must hold in all of them. */
#ifndef LARDER_TESTS_SERVED_H
#define LARDER_TESTS_SERVED_H

#include "support/suite.h"

/* Runs the check on a fresh context that has these files packed, in the root, and in a mounted
 * directory. Each file holds "root:PATH". */
void packed_and_loose(larder_strings paths, void (*check)(void));

/* Runs the check on each file of the fixture "game", with the bytes that it should hold. */
typedef void (*file_check)(const char *name, larder_bytes expected);
void for_each_game_file(file_check check);
/* The same, with the game mapped, unmapped, in memory, behind a reader, unchecked and loose. */
void for_each_game_file_served_each_way(file_check check);

larder_bytes game_file(const char *name);
/* Mounts game.lpak, over a root that has its loose file. */
larder_layer mount_game(void);

#endif
