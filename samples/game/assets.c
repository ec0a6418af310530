#include "assets.h"

#include "textures.h"

#include <larder/mods.h>
#include <larder/sdl2.h>
#include <larder/update.h>
#include <larder/watch.h>
#include <larder/zip.h>

#include <SDL_image.h>

static larder_context *assets;
static larder_update *update;
static larder_error error;

static bool check(larder_status status)
{
    if (status != LARDER_OK) {
        SDL_Log("%s", error.message);
    }
    return status == LARDER_OK;
}

static void on_failure(void *user, const larder_error *failure)
{
    (void)user;
    SDL_Log("%s", failure->message);
}

static void on_change(void *user, const char *path)
{
    (void)user;
    textures_forget(larder_key_of(path));
}

bool assets_open(const char *sources)
{
    const larder_update_options updates = {.url = UPDATE_URL,
                                           .public_key = PUBLIC_KEY,
                                           .channel = "pantry",
                                           .on_change = on_change,
                                           .on_failure = on_failure};
    if (!check(larder_open(&(larder_options){.live = LARDER_LIVE_OFF}, &assets, &error)) ||
        !check(UPDATE_URL[0] ? larder_update_open_url(assets, &updates, &update, &error)
                             : larder_mount(assets, "game.lpak", NULL, NULL, &error))) {
        return false;
    }
    larder_accept_zips(assets);
    check(larder_mount_mods(assets, "mods", NULL, &error)); /* a bad mod is skipped */
    return sources == NULL || (check(larder_mount(assets, sources, NULL, NULL, &error)) &&
                               check(larder_watch(assets, true, &error)));
}

void assets_close(void)
{
    larder_update_close(update);
    larder_close(assets);
}

void assets_poll(bool is_sharp)
{
    const char *const order[] = {is_sharp ? "hd" : "sd", is_sharp ? "sd" : "hd"};
    check(larder_set_resolutions(assets, order, 2, &error));
    check(larder_poll_changes(assets, on_change, NULL, &error));
    larder_update_poll(update, NULL, NULL);
    larder_reclaim(assets);
}

SDL_Texture *assets_texture(SDL_Renderer *renderer, const char *name)
{
    larder_asset asset;
    if (!check(larder_resolve(assets, name, &asset, &error))) {
        return NULL;
    }
    if (!textures_has(asset.key)) { /* every name of a file has the same key */
        textures_put(asset.key,
                     IMG_LoadTexture_RW(renderer, larder_sdl2_open_asset(assets, &asset), 1));
    }
    return textures_get(asset.key);
}

void assets_read_line(const char *name, bool is_save, char *line, size_t size)
{
    larder_path save;
    larder_bytes text = {0};
    if (!is_save || check(larder_writable_path(assets, name, &save, &error))) {
        larder_load(assets, is_save ? save.text : name, &text, NULL);
    }
    SDL_strlcpy(line, text.data != NULL ? text.data : "", size);
    line[strcspn(line, "\r\n")] = '\0';
    larder_free(assets, text.data);
}

void assets_save(const char *name, const char *text)
{
    check(larder_write_text(assets, name, text, &error));
}
