/* Packs that a command is given as URLs. */
#include "url.h"

#include <larder/http.h>

#include "../../common/names.h"
#include "../../runtime/storage/transport.h"
#include "allocate.h"

enum { MOST_KEPT = 512 * 1024 * 1024 };

bool cli_is_url(const char *path)
{
    const larder_url url = larder_url_split(path);
    return larder_url_has_scheme(&url, "http") || larder_url_has_scheme(&url, "https");
}

char *cli_shown_input(const char *path)
{
    char *const shown = cli_copy(path);
    if (cli_is_url(path)) {
        const larder_url url = larder_url_split(path);
        const size_t length = (size_t)(url.path.text - url.host.text) + url.path.length;
        char *const host = shown + url.scheme.length + strlen("://");
        memcpy(host, url.host.text, length);
        host[length] = '\0';
    }
    return shown;
}

larder_status cli_http_open(const char *url, const char *certificates, larder_transport *transport,
                            larder_error *error)
{
#if defined(LARDER_HAS_HTTP)
    const larder_http_options options = {.struct_size = sizeof options,
                                         .certificates = certificates};
    return larder_http_open(url, &options, transport, error);
#else
    (void)url;
    (void)certificates;
    *transport = (larder_transport){0};
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                       "this larder was built without libcurl, and takes no URLs");
#endif
}

void cli_http_close(larder_transport *transport)
{
#if defined(LARDER_HAS_HTTP)
    larder_http_close(transport);
#else
    (void)transport;
#endif
}

larder_status cli_remote_open(larder_context *context, const char *url, cli_remote **list,
                              larder_error *error)
{
    cli_remote *const added = cli_allocate(1, sizeof *added);
    *added = (cli_remote){.next = *list};
    *list = added;
    larder_status status = cli_http_open(url, NULL, &added->transport, error);
    if (status == LARDER_OK) {
        char *const label = cli_shown_input(url);
        /* Whoever types a URL has chosen it, and nothing is installed from it. */
        const larder_remote_options options = {.struct_size = sizeof options,
                                               .label = label,
                                               .memory_limit = MOST_KEPT,
                                               .no_cache = true,
                                               .allow_unsigned = true};
        status =
            larder_remote_open(context, &added->transport, "", &options, &added->remote, error);
        free(label);
    }
    return status;
}

void cli_remotes_fetch_ahead(const cli_remote *list)
{
    for (; list != NULL; list = list->next) {
        larder_pack *pack = NULL;
        if (larder_remote_pack(list->remote, &pack, NULL) == LARDER_OK &&
            pack->source.supplier != NULL) {
            pack->source.supplier->prefetch(pack->source.reader.user, 0, MOST_KEPT / 2);
        }
        larder_pack_release(pack);
    }
}

void cli_remotes_close(cli_remote *list)
{
    while (list != NULL) {
        cli_remote *const closed = list;
        list = list->next;
        larder_remote_close(closed->remote);
        cli_http_close(&closed->transport);
        free(closed);
    }
}
