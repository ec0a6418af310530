/* Plain zips as layers, such as mods, .pk3, .love and .obb files. Link larder::zip, or take the
 * two files. The conventions are those of <larder/larder.h>.
 *
 *     larder_accept_zips(assets);
 *     larder_mount(assets, "mods/hats.zip", NULL, NULL, NULL); */
#ifndef LARDER_ZIP_H
#define LARDER_ZIP_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now on larder_mount and its kin take a zip too. A context that trusts a key also wants
 * `allow_unsigned_zip` in the mount's options. */
LARDER_API void larder_accept_zips(larder_context *context);

#ifdef __cplusplus
}
#endif

#endif
