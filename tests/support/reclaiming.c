#include "reclaiming.h"

#include "expect.h"
#include "memory_reader.h"

#include <larder/inspect.h>

static memory_reader replaceable;
static larder_layer replaceable_layer;

/* Through a reader, so that the index is in the game's heap. */
void replace_and_reclaim(void)
{
    const larder_reader reader = reader_of(&replaceable);
    const larder_mount_options options = {.replace = replaceable_layer};
    expect_ok(
        larder_mount_reader(game.context, &reader, &options, &replaceable_layer, &game.error));
    larder_reclaim(game.context);
}

void mount_replaceable(const pack_recipe *recipe)
{
    replaceable.bytes = pack_of(recipe);
    replaceable_layer = 0;
    replace_and_reclaim();
}

static void on_lookup(void *user, const larder_lookup *lookup)
{
    (void)user;
    (void)lookup;
    replace_and_reclaim();
}

void reclaim_after_each_lookup(void)
{
    expect_ok(larder_set_observer(game.context, on_lookup, NULL, &game.error));
}
