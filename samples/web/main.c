/* Fetches a pack, mounts it from memory, and puts one of its images on the page. */
#include <larder/larder.h>

#include <emscripten.h>

// clang-format off
EM_JS(void, show_caption, (const char *text), {
    document.getElementById("caption").textContent = UTF8ToString(text);
})

EM_JS(void, show_picture, (const char *png, size_t size), {
    const blob = new Blob([HEAPU8.slice(png, png + size)], {type: "image/png"});
    document.getElementById("picture").src = URL.createObjectURL(blob);
})
// clang-format on

static larder_status show_logo(larder_context *assets, larder_error *error)
{
    larder_asset logo;
    larder_bytes png;
    larder_status status = larder_resolve(assets, "ui/logo.png", &logo, error);
    if (status == LARDER_OK) {
        status = larder_load(assets, "ui/logo.png", &png, error);
    }
    if (status == LARDER_OK) {
        show_picture(png.data, png.size);
        show_caption(logo.path);
        larder_free(assets, png.data);
    }
    return status;
}

/* Emscripten frees `pack` on return. A game that keeps the pack mounted makes a copy. */
static void on_fetched(void *user, void *pack, int size)
{
    (void)user;
    const larder_options options = {.struct_size = sizeof options, .live = LARDER_LIVE_OFF};
    const larder_mount_options mount = {.struct_size = sizeof mount, .label = "game.lpak"};
    larder_context *assets = NULL;
    larder_error error;
    if (larder_open(&options, &assets, &error) != LARDER_OK ||
        larder_mount_memory(assets, pack, (size_t)size, &mount, NULL, &error) != LARDER_OK ||
        show_logo(assets, &error) != LARDER_OK) {
        show_caption(error.message);
    }
    larder_close(assets);
}

static void on_failed(void *user)
{
    (void)user;
    show_caption("game.lpak could not be fetched. Serve this directory over HTTP.");
}

int main(void)
{
    emscripten_async_wget_data("game.lpak", NULL, on_fetched, on_failed);
    return 0;
}
