/* Fuzzes the reading of a zip, and its fitting as a mod to a game that ignores case. */
#include "trial.h"

#include "runtime/mods/fitted_layer.h"

#include <larder/zip.h>

/* larder_mount_mods takes only files, and this zip is in memory. */
static larder_status fit_as_mod(larder_context *context, larder_mounted **layer,
                                larder_error *error)
{
    (*layer)->place.mod.fit = larder_fit_layer;
    return larder_fit_layer(context, layer, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"a.png", "ui/b.png"};
    const pack_recipe recipe = {.place = "game", .paths = {paths, 2}, .ignore_case = true};
    larder_bytes game;
    REQUIRE(build_pack(&recipe, &game, NULL) == LARDER_OK);
    fuzz_trial trial;
    open_trial(&trial, false, NULL);
    larder_context *const context = trial.context;
    REQUIRE(larder_mount_memory(context, game.data, game.size, NULL, NULL, NULL) == LARDER_OK);

    larder_accept_zips(context);
    larder_opener opener = *(const larder_opener *)larder_pointer_load(&context->zip_opener);
    opener.fit = fit_as_mod;
    (void)larder_pointer_swap(&context->zip_opener, &opener);
    if (larder_mount_memory(context, data, size, NULL, NULL, NULL) == LARDER_OK) {
        survey_mounted(context);
    }
    close_trial(&trial);
    free(game.data);
    return 0;
}
