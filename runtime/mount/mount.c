/* Mounting: from a path, memory, a descriptor or a reader to a layer of the right kind. */
#include "mount.h"

#include "../../common/format/keyring.h"
#include "../context/options.h"
#include "../layer/directory_layer.h"
#include "../layer/pack_layer.h"
#include "../storage/verify.h"
#include "edit.h"
#include "patch.h"

typedef struct mount_request {
    larder_context *context;
    larder_mount_options options;
    larder_placement place;
    larder_path mount_point;
    bool without_keys; /* for a mod that need not be signed, and is not */
    larder_layer *layer;
    larder_error *error;
} mount_request;

static larder_status clean_mount_point(const char *given, larder_path *path, larder_error *error)
{
    larder_path_cut(path, 0);
    if (given == NULL) {
        return LARDER_OK;
    }
    if (!larder_path_descend(path, larder_name_of(given)) || path->length >= LARDER_MAX_NAME) {
        return larder_name_too_long(given, LARDER_MAX_NAME, error);
    }
    if (larder_climbs_out(larder_name_of_path(path))) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, given,
                           "a mount point cannot leave the root");
    }
    (void)larder_path_end_directory(path);
    return LARDER_OK;
}

static larder_status begin_request(mount_request *request, larder_context *context,
                                   const larder_mount_options *options, const char *default_label,
                                   larder_layer *layer, larder_error *error)
{
    if (layer != NULL) {
        *layer = 0;
    }
    const larder_status status = larder_copy_mount_options(&request->options, options, error);
    request->context = context;
    request->without_keys = false;
    request->place = (larder_placement){
        .allocator = &context->allocator,
        .label = request->options.label != NULL ? request->options.label : default_label,
        .mount_point = request->mount_point.text};
    request->layer = layer;
    request->error = error;
    return status == LARDER_OK
               ? clean_mount_point(request->options.mount_point, &request->mount_point, error)
               : status;
}

/* `fit` may be NULL. */
static larder_status add_to_context(const mount_request *request, larder_mounted *layer,
                                    larder_fit_fn fit)
{
    const larder_status status =
        fit != NULL ? fit(request->context, &layer, request->error) : LARDER_OK;
    if (status != LARDER_OK) {
        larder_layer_release(layer);
        return status;
    }
    return larder_edit_layers(request->context, layer, &request->options, NULL, request->layer,
                              request->error);
}

/* Or whoever can write where an update is expected could put one of these in its place. */
static larder_status admit_unsigned(const mount_request *request, bool is_allowed, const char *what)
{
    if (larder_keyring_trusts(request->context->pack_settings.keyring) && !is_allowed &&
        !request->place.mod.allow_unsigned) {
        return LARDER_FAIL(request->error, LARDER_UNTRUSTED, request->place.label,
                           "it is %s, and only signed packs are trusted", what);
    }
    return LARDER_OK;
}

static larder_status mount_open_pack(const mount_request *request, larder_pack *pack)
{
    larder_status status;
    const bool is_mod = request->place.mod.folder != 0;
    if (larder_pack_has(pack, LARDER_FEATURE_PATCH) && is_mod) {
        status = LARDER_FAIL(request->error, LARDER_WRONG_TYPE, pack->label,
                             "it is a patch, which would take the place of the game's updates; a "
                             "mod is a pack of just its own files");
    } else if (larder_pack_has(pack, LARDER_FEATURE_PATCH)) {
        status = larder_mount_patch(request->context, pack, &request->place, &request->options,
                                    request->layer, request->error);
    } else {
        larder_mounted *layer = NULL;
        status = larder_pack_prove(pack, NULL, request->error);
        if (status == LARDER_OK && request->options.verify) {
            status = larder_pack_verify(pack, NULL, request->error);
        }
        if (status == LARDER_OK) {
            status = larder_pack_layer_new((larder_packs){pack, NULL}, &request->place, &layer,
                                           request->error);
        }
        if (status == LARDER_OK) {
            status = add_to_context(request, layer, is_mod ? request->place.mod.fit : NULL);
        }
    }
    larder_pack_release(pack);
    return status;
}

/* A pack is a zip too, and one that is damaged must still be told as a pack. */
static larder_status look_for_pack(const larder_source *source, const char *label, bool *is_pack,
                                   larder_error *error)
{
    uint8_t bytes[LARDER_TAIL_SIZE];
    const size_t head_size = larder_least(source->size, LARDER_HEAD_SIZE);
    larder_status status = larder_source_read(source, label, 0, bytes, head_size, error);
    *is_pack = status == LARDER_OK && larder_starts_like_pack(bytes, head_size);
    if (status != LARDER_OK || *is_pack) {
        return status;
    }
    const size_t tail_size = larder_least(source->size, sizeof bytes);
    larder_trailer trailer;
    status = larder_source_read(source, label, source->size - tail_size, bytes, tail_size, error);
    *is_pack = status == LARDER_OK && larder_trailer_find(bytes, tail_size, source->size, label,
                                                          &trailer, NULL) != LARDER_NOT_A_PACK;
    return status;
}

static larder_status mount_zip(const mount_request *request, const larder_opener *opener,
                               const larder_source *source)
{
    larder_mounted *layer = NULL;
    larder_status status = admit_unsigned(request, request->options.allow_unsigned_zip, "no pack");
    if (status == LARDER_OK) {
        status =
            opener->open(source, &request->place, request->options.verify, &layer, request->error);
    } else {
        larder_source_close(source);
    }
    return status == LARDER_OK ? add_to_context(request, layer, opener->fit) : status;
}

static LARDER_NOINLINE bool is_in_sealed_bundle(const larder_context *context, const char *path)
{
    larder_path bundle;
    larder_name rest;
    return LARDER_OS_SEALS_RESOURCES && path != NULL &&
           larder_find_place(context, LARDER_OS_RESOURCES, NULL, &bundle, NULL) == LARDER_OK &&
           larder_lies_within(larder_name_of(path), larder_name_of_path(&bundle), &rest);
}

static void map_if_unchanging(const mount_request *request, const char *path, larder_source *source)
{
    if (request->options.map || is_in_sealed_bundle(request->context, path)) {
        larder_source_map(source);
    }
}

static larder_status mount_source(const mount_request *request, larder_source *source)
{
    map_if_unchanging(request, request->place.path, source);
    const larder_opener *const zip_opener = larder_pointer_load(&request->context->zip_opener);
    bool is_pack = true;
    larder_status status =
        zip_opener != NULL ? look_for_pack(source, request->place.label, &is_pack, request->error)
                           : LARDER_OK;
    if (status != LARDER_OK) {
        larder_source_close(source);
        return status;
    }
    if (!is_pack) {
        return mount_zip(request, zip_opener, source);
    }
    larder_pack *pack;
    larder_pack_settings settings = request->context->pack_settings;
    settings.keyring = request->without_keys ? NULL : settings.keyring;
    status =
        larder_pack_open_unproven(source, request->place.label, &settings, &pack, request->error);
    return status == LARDER_OK ? mount_open_pack(request, pack) : status;
}

static larder_status mount_directory(mount_request *request, larder_path *path)
{
    const larder_status status =
        admit_unsigned(request, request->options.allow_unsigned_directory, "a directory");
    if (status != LARDER_OK) {
        return status;
    }
    if (!larder_path_end_directory(path)) {
        return larder_path_too_long(path->text, request->error);
    }
    larder_mounted *const layer =
        larder_directory_layer_new(&request->context->disk, &request->place);
    return layer != NULL ? add_to_context(request, layer, request->place.mod.fit)
                         : LARDER_OUT_OF_MEMORY(request->error, path->text);
}

static larder_status mount_file(const mount_request *request)
{
    larder_source source;
    const larder_status status =
        larder_disk_open(&request->context->disk, request->place.path, &source, request->error);
    return status == LARDER_OK ? mount_source(request, &source) : status;
}

static larder_mod_terms terms_of_replaced(const mount_request *request)
{
    if (request->options.replace == 0 || request->mount_point.length > 0) {
        return (larder_mod_terms){0};
    }
    const larder_ticket ticket = larder_pin(request->context);
    const larder_mounted *const old =
        larder_stack_find(&larder_current(request->context)->stack, request->options.replace);
    const larder_mod_terms terms = old != NULL ? old->place.mod : (larder_mod_terms){0};
    larder_unpin(request->context, ticket);
    return terms;
}

larder_status larder_mount_mod(larder_context *context, const char *path,
                               const larder_mount_options *options, const larder_mod_terms *terms,
                               larder_layer *layer, larder_error *error)
{
    larder_path located;
    larder_path_cut(&located, 0);
    mount_request request;
    larder_status status = begin_request(&request, context, options, located.text, layer, error);
    if (status == LARDER_OK && (path == NULL || path[0] == '\0')) {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "there is no path to mount");
    }
    if (status == LARDER_OK) {
        status = larder_locate(context, path, &located, error);
    }
    if (status == LARDER_OK) {
        request.place.path = located.text;
        request.place.mod = terms != NULL ? *terms : terms_of_replaced(&request);
        status = larder_disk_stat(&context->disk, located.text, &request.place.info, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    if (request.place.info.kind == LARDER_DIRECTORY) {
        return mount_directory(&request, &located);
    }
    status = mount_file(&request); /* with the keys first, since it may be encrypted */
    request.without_keys = status == LARDER_UNTRUSTED && request.place.mod.allow_unsigned;
    return request.without_keys ? mount_file(&request) : status;
}

larder_status larder_mount(larder_context *context, const char *path,
                           const larder_mount_options *options, larder_layer *layer,
                           larder_error *error)
{
    return larder_mount_mod(context, path, options, NULL, layer, error);
}

larder_status larder_mount_memory(larder_context *context, const void *data, size_t size,
                                  const larder_mount_options *options, larder_layer *layer,
                                  larder_error *error)
{
    mount_request request;
    const larder_status status =
        begin_request(&request, context, options, "(pack in memory)", layer, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (data == NULL && size > 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, request.place.label, "its data is NULL");
    }
    larder_source source = larder_source_of_memory(data, size);
    return mount_source(&request, &source);
}

larder_status larder_mount_range_at(larder_context *context, const larder_range *range,
                                    const char *path, const larder_mount_options *options,
                                    larder_layer *layer, larder_error *error)
{
    mount_request request;
    larder_source source;
    larder_status status =
        begin_request(&request, context, options, "(pack in a descriptor)", layer, error);
    larder_path located;
    if (path != NULL && context->disk.virtual_name.length > 0 &&
        larder_path_set(&located, context->disk.virtual_name) &&
        larder_path_descend(&located, larder_name_of(path))) {
        request.place.path = located.text;
    }
    if (status == LARDER_OK) {
        status = larder_source_open_range(&source, range, request.place.label, error);
    }
    return status == LARDER_OK ? mount_source(&request, &source) : status;
}

larder_status larder_mount_range(larder_context *context, const larder_range *range,
                                 const larder_mount_options *options, larder_layer *layer,
                                 larder_error *error)
{
    return larder_mount_range_at(context, range, NULL, options, layer, error);
}

larder_status larder_mount_reader(larder_context *context, const larder_reader *reader,
                                  const larder_mount_options *options, larder_layer *layer,
                                  larder_error *error)
{
    larder_source source = larder_source_of_reader(reader);
    mount_request request;
    larder_status status =
        begin_request(&request, context, options, "(pack from a reader)", layer, error);
    if (status == LARDER_OK && reader->read == NULL) {
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, request.place.label, "`read` is NULL");
    }
    if (status != LARDER_OK) {
        larder_source_close(&source);
        return status;
    }
    return mount_source(&request, &source);
}

larder_status larder_mount_pack(larder_context *context, larder_pack *pack,
                                const larder_mount_options *options, larder_layer *layer,
                                larder_error *error)
{
    mount_request request;
    const larder_status status =
        begin_request(&request, context, options, pack->label, layer, error);
    if (status != LARDER_OK) {
        larder_pack_release(pack);
        return status;
    }
    return mount_open_pack(&request, pack);
}

/* ---- A pack together with its patch ---------------------------------------------------------- */

/* Without a label, its path names it. */
static larder_status open_half(const mount_request *request, const char *given, const char *label,
                               larder_path *path, larder_os_info *info, larder_pack **pack)
{
    larder_context *const context = request->context;
    larder_source source;
    larder_status status = larder_locate(context, given, path, request->error);
    if (status == LARDER_OK) {
        status = larder_disk_stat(&context->disk, path->text, info, request->error);
    }
    if (status == LARDER_OK) {
        status = larder_disk_open(&context->disk, path->text, &source, request->error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    map_if_unchanging(request, path->text, &source);
    return larder_pack_open_unproven(&source, label != NULL ? label : path->text,
                                     &context->pack_settings, pack, request->error);
}

static larder_status check_pair(larder_packs packs, bool verify, larder_error *error)
{
    if (larder_pack_has(packs.base, LARDER_FEATURE_PATCH) ||
        !larder_pack_has(packs.patch, LARDER_FEATURE_PATCH) ||
        larder_pack_has(packs.patch, LARDER_FEATURE_DELTA) ||
        !larder_patch_fits(packs.patch, packs.base)) {
        return LARDER_FAIL(error, LARDER_WRONG_BASE, packs.patch->label,
                           "it is not a patch that can be mounted over %s", packs.base->label);
    }
    larder_status status = larder_pack_prove(packs.base, NULL, error);
    if (status == LARDER_OK) {
        status = larder_pack_prove(packs.patch, packs.base, error);
    }
    if (status == LARDER_OK && verify) {
        status = larder_pack_verify(packs.base, NULL, error);
    }
    return status == LARDER_OK && verify ? larder_pack_verify(packs.patch, packs.base, error)
                                         : status;
}

larder_status larder_mount_pair(larder_context *context, const char *pack_path,
                                const char *patch_path, const larder_mount_options *options,
                                larder_error *error)
{
    larder_path pack;
    larder_path patch;
    larder_packs packs = {NULL, NULL};
    mount_request request;
    larder_placement *const place = &request.place;
    larder_path_cut(&pack, 0);
    larder_status status = begin_request(&request, context, options, pack.text, NULL, error);
    place->path = pack.text;
    place->patch_path = patch.text;
    if (status == LARDER_OK) {
        status = open_half(&request, pack_path, place->label, &pack, &place->info, &packs.base);
    }
    if (status == LARDER_OK) {
        status = open_half(&request, patch_path, NULL, &patch, &place->patch_info, &packs.patch);
    }
    if (status == LARDER_OK) {
        status = check_pair(packs, request.options.verify, error);
    }
    larder_mounted *layer = NULL;
    if (status == LARDER_OK) {
        const larder_ticket ticket = larder_pin(context);
        status = larder_patched_layer_new(context, packs, place, &layer, error);
        larder_unpin(context, ticket);
    }
    larder_pack_release(packs.patch);
    larder_pack_release(packs.base);
    return status == LARDER_OK ? add_to_context(&request, layer, NULL) : status;
}
