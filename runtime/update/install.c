/* A file's hash only finds accidents. What keeps a forger out is that each pack and delta has its
 * own signature, and that the result must have the id that the signed manifest gives. */
#include "install.h"

#include "../../common/memory.h"
#include "../mount/edit.h"
#include "../mount/patch.h"

/* ---- Opening a release ----------------------------------------------------------------------- */

static larder_status not_the_release(const char *label, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_UNTRUSTED, label,
                       "is not the release that the manifest names");
}

static larder_status open_file(const larder_update_dir *dir, const char *path, larder_pack **pack,
                               larder_error *error)
{
    larder_pack_settings settings = dir->context->pack_settings;
    settings.keyring = dir->keyring;
    larder_source source;
    const larder_status status = larder_source_open(&source, path, error);
    return status == LARDER_OK ? larder_pack_open_unproven(&source, path, &settings, pack, error)
                               : status;
}

static larder_status open_whole_pack(const larder_update_dir *dir, larder_pack *base,
                                     const larder_hash *name, larder_pack **pack,
                                     larder_error *error)
{
    if (!larder_names_a_file(name)) {
        *pack = larder_pack_retain(base);
        return LARDER_OK;
    }
    larder_path path;
    const larder_status status = open_file(
        dir, larder_update_dir_file(dir, name, LARDER_INSTALLED_SUFFIX, &path), pack, error);
    return status == LARDER_OK && larder_pack_has(*pack, LARDER_FEATURE_PATCH)
               ? not_the_release(path.text, error)
               : status;
}

static void release_packs(larder_packs packs)
{
    larder_pack_release(packs.patch);
    larder_pack_release(packs.base);
}

/* Release `packs` after a failure too. */
static larder_status open_version(const larder_update_dir *dir, larder_pack *base,
                                  const larder_installed *version, larder_packs *packs,
                                  larder_error *error)
{
    *packs = (larder_packs){NULL, NULL};
    larder_path path;
    larder_status status = open_whole_pack(dir, base, &version->pack, &packs->base, error);
    if (status == LARDER_OK && larder_names_a_file(&version->patch)) {
        (void)larder_update_dir_file(dir, &version->patch, LARDER_INSTALLED_SUFFIX, &path);
        status = open_file(dir, path.text, &packs->patch, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    const larder_pack *const patch = packs->patch;
    const larder_pack *const front = patch != NULL ? patch : packs->base;
    if (!larder_hash_equal(&front->index.id, &version->id) ||
        (patch != NULL && (!larder_pack_has(patch, LARDER_FEATURE_PATCH) ||
                           larder_pack_has(patch, LARDER_FEATURE_DELTA) ||
                           !larder_patch_fits(patch, packs->base)))) {
        return not_the_release(front->label, error);
    }
    return patch != NULL ? larder_pack_prove(patch, packs->base, error) : LARDER_OK;
}

/* ---- The layer ------------------------------------------------------------------------------- */

larder_status larder_update_layer_open(larder_update_layer *layer, larder_update_dir *dir,
                                       const char *base, larder_error *error)
{
    larder_context *const context = dir->context;
    const larder_status status = larder_mount(context, base, NULL, &layer->id, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_ticket ticket = larder_pin(context);
    const larder_mounted *const mounted =
        larder_stack_find(&larder_current(context)->stack, layer->id);
    const larder_packs packs = mounted != NULL ? larder_layer_packs(mounted) : (larder_packs){0};
    if (packs.base != NULL && packs.patch == NULL) {
        layer->base = larder_pack_retain(packs.base);
        layer->mounted.base = larder_pack_retain(packs.base);
        layer->base_info = mounted->place.info;
        dir->base = packs.base->index.id;
        (void)larder_path_set(&dir->base_path, larder_name_of(mounted->place.path));
    }
    larder_unpin(context, ticket);
    if (layer->base == NULL) {
        (void)(packs.patch != NULL ? larder_remove_patch : larder_unmount)(context, layer->id, NULL,
                                                                           NULL, NULL);
        return LARDER_FAIL(error, LARDER_NOT_A_PACK, base, "only a pack can be updated");
    }
    larder_hold_layer(context, layer->id);
    return LARDER_OK;
}

void larder_update_layer_close(larder_update_layer *layer)
{
    release_packs(layer->mounted);
    larder_pack_release(layer->base);
}

/* Hot reload may have put a newly built base there, which no release fits. The caller holds a pin.
 */
static larder_status check_still_ours(const larder_update_layer *layer,
                                      const larder_update_dir *dir, larder_error *error)
{
    const larder_mounted *const mounted =
        larder_stack_find(&larder_current(dir->context)->stack, layer->id);
    const larder_pack *const pack = mounted != NULL ? larder_layer_packs(mounted).base : NULL;
    return pack != NULL && larder_hash_equal(&pack->index.id, &layer->mounted.base->index.id)
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_REPLACED, dir->base_path.text,
                             "has been replaced or unmounted since its updater was opened");
}

larder_status larder_update_layer_mount(larder_update_layer *layer, const larder_update_dir *dir,
                                        const larder_installed *version, larder_path_fn on_change,
                                        void *user, larder_error *error)
{
    larder_context *const context = dir->context;
    larder_packs packs;
    larder_mounted *made = NULL;
    larder_status status = open_version(dir, layer->base, version, &packs, error);
    const larder_ticket ticket = larder_pin(context);
    if (status == LARDER_OK) {
        status = check_still_ours(layer, dir, error);
    }
    if (status == LARDER_OK) {
        /* Only the base has its path, so hot reload leaves the state directory alone. */
        const larder_placement place = {.allocator = &context->allocator,
                                        .label = packs.base->label,
                                        .path =
                                            packs.base == layer->base ? dir->base_path.text : NULL,
                                        .info = layer->base_info};
        status = larder_patched_layer_new(context, packs, &place, &made, error);
    }
    larder_unpin(context, ticket);
    if (status == LARDER_OK) {
        const larder_mount_options options = {
            .on_change = on_change, .user = user, .replace = layer->id};
        status = larder_edit_layers(context, made, &options, NULL, NULL, error);
    }
    release_packs(status == LARDER_OK ? layer->mounted : packs);
    layer->mounted = status == LARDER_OK ? packs : layer->mounted;
    return status;
}

/* ---- Deltas ---------------------------------------------------------------------------------- */

/* True if it has its final name. */
static bool locate_download(const larder_installer *self, uint32_t number, larder_path *path)
{
    uint64_t size;
    const larder_hash name = larder_route_file_name(self->route, self->manifest, number);
    return larder_update_dir_locate(self->dir, &name, path, &size);
}

static larder_status begin_fold(larder_installer *self, larder_error *error)
{
    const larder_update_dir *const dir = self->dir;
    const larder_route *const route = self->route;
    const size_t own = larder_names_a_file(&route->start.patch);
    const size_t count = own + route->file_count;
    const size_t room = dir->path.length + LARDER_UPDATE_DIR_ROOM;
    const char **const paths =
        larder_allocate(&dir->context->allocator, (uint64_t)count * (sizeof *paths + room));
    if (paths == NULL) {
        return LARDER_OUT_OF_MEMORY(error, dir->path.text);
    }
    larder_path path;
    for (size_t i = 0; i < count; i++) {
        if (i < own) {
            (void)larder_update_dir_file(dir, &route->start.patch, LARDER_INSTALLED_SUFFIX, &path);
        } else {
            (void)locate_download(self, (uint32_t)(i - own), &path);
        }
        paths[i] = memcpy((char *)(paths + count) + i * room, path.text, path.length + 1);
    }
    const larder_fold_options options = {
        .patches = {paths, count},
        .output =
            larder_update_dir_file(dir, &route->result.patch, LARDER_INSTALLED_SUFFIX, &path)};
    larder_status status = larder_fold_begin(dir->context, &options, &self->fold, error);
    larder_release(&dir->context->allocator, paths);
    if (status == LARDER_OK) {
        status = open_whole_pack(dir, self->base, &route->start.pack, &self->pack, error);
    }
    if (status == LARDER_OK) {
        larder_fold_over(self->fold, self->pack, dir->base_path.text, dir->keyring);
    }
    return status;
}

static larder_status step_fold(larder_installer *self, bool *finished, larder_error *error)
{
    if (self->fold == NULL) {
        return begin_fold(self, error);
    }
    larder_fold_progress progress = {.struct_size = sizeof progress};
    const larder_status status = larder_fold_step(self->fold, &progress, error);
    self->done = progress.done;
    self->total = progress.total;
    if (!progress.finished) {
        return status;
    }
    *finished = larder_hash_equal(&progress.id, &self->route->result.id);
    return *finished ? LARDER_OK : not_the_release("the result of the patches", error);
}

bool larder_install_has_key(const larder_installer *installer)
{
    larder_path path;
    larder_pack *pack = NULL;
    (void)locate_download(installer, installer->route->file_count - 1, &path);
    const larder_status status = open_file(installer->dir, path.text, &pack, NULL);
    larder_pack_release(pack);
    return status != LARDER_WRONG_KEY;
}

/* ---- A whole pack, and the patch that carries its loose files -------------------------------- */

static larder_status open_download(larder_installer *self, larder_error *error)
{
    larder_path path;
    (void)locate_download(self, self->verified_count, &path);
    larder_status status = open_file(self->dir, path.text, &self->pack, error);
    if (status == LARDER_OK) {
        status = larder_pack_prove(self->pack, NULL, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    self->verifier = (larder_verifier){.pack = self->pack};
    const larder_index *const index = &self->pack->index;
    const bool is_patch = larder_pack_has(self->pack, LARDER_FEATURE_PATCH);
    return is_patch == (self->verified_count > 0) &&
                   larder_hash_equal(&index->id, &self->route->result.id) &&
                   (!is_patch || larder_hash_equal(&index->base_id, &index->id))
               ? LARDER_OK
               : not_the_release(path.text, error);
}

static void close_pack(larder_installer *self)
{
    larder_verifier_release(&self->verifier);
    larder_pack_release(self->pack);
    self->pack = NULL;
}

static larder_status give_final_names(const larder_installer *self, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (uint32_t i = 0; i < self->route->file_count && status == LARDER_OK; i++) {
        const larder_hash name = larder_route_file_name(self->route, self->manifest, i);
        larder_path from;
        larder_path to;
        if (!locate_download(self, i, &from)) {
            status = larder_os_rename(
                from.text, larder_update_dir_file(self->dir, &name, LARDER_INSTALLED_SUFFIX, &to),
                error);
        }
        status = status == LARDER_NOT_DURABLE ? LARDER_OK : status;
    }
    return status;
}

static larder_status step_whole(larder_installer *self, bool *finished, larder_error *error)
{
    if (self->verified_count == self->route->file_count) {
        const larder_status status = give_final_names(self, error);
        *finished = status == LARDER_OK;
        return status;
    }
    if (self->pack == NULL) {
        return open_download(self, error);
    }
    const larder_status status = larder_verifier_step(&self->verifier, error);
    if (self->verified_count == 0) {
        self->done = self->verifier.next_file;
        self->total = self->pack->index.file_count;
    }
    if (status == LARDER_OK && self->verifier.is_done) {
        close_pack(self);
        self->verified_count++;
    }
    return status;
}

/* ---- Any route ------------------------------------------------------------------------------- */

larder_status larder_install_step(larder_installer *installer, bool *finished, larder_error *error)
{
    if (installer->route->kind == LARDER_ROUTE_DELTAS) {
        return step_fold(installer, finished, error);
    }
    if (installer->route->kind == LARDER_ROUTE_WHOLE) {
        return step_whole(installer, finished, error);
    }
    larder_packs packs;
    const larder_status status =
        open_version(installer->dir, installer->base, &installer->route->result, &packs, error);
    release_packs(packs);
    *finished = status == LARDER_OK;
    return status;
}

void larder_install_stop(larder_installer *installer)
{
    larder_fold_close(installer->fold);
    close_pack(installer);
    installer->fold = NULL;
    installer->done = installer->total = installer->verified_count = 0;
}
