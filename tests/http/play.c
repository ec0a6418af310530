/* A game with a remote pack, for test_hosts.py.
 *
 *     play URL PACK CERTIFICATES CACHE NAME
 *
 * It writes the file NAME to its output. Then, as a last line, it tells whether it was offline and
 * how much it downloaded, or why it failed. */
#include <larder/http.h>
#include <larder/remote.h>

#include <stdio.h>
#include <stdlib.h>

enum { URL = 1, PACK, CERTIFICATES, CACHE, NAME, WORDS };

int main(int count, char **words)
{
    if (count != WORDS) {
        return EXIT_FAILURE;
    }
    const larder_options options = {.struct_size = sizeof options, .cache_directory = words[CACHE]};
    const larder_http_options http = {
        .struct_size = sizeof http,
        .certificates = words[CERTIFICATES][0] != '\0' ? words[CERTIFICATES] : NULL};
    larder_context *assets = NULL;
    larder_transport server = {0};
    larder_remote *remote = NULL;
    larder_bytes file = {0};
    larder_remote_progress progress = {.struct_size = sizeof progress};
    larder_error error;
    if (larder_open(&options, &assets, &error) == LARDER_OK &&
        larder_http_open(words[URL], &http, &server, &error) == LARDER_OK &&
        larder_remote_open(assets, &server, words[PACK], NULL, &remote, &error) == LARDER_OK &&
        larder_remote_mount(remote, NULL, NULL, &error) == LARDER_OK &&
        larder_load(assets, words[NAME], &file, &error) == LARDER_OK &&
        larder_remote_poll(remote, &progress, &error) == LARDER_OK) {
        (void)fwrite(file.data, 1, file.size, stdout);
        printf("\n%s %llu", progress.offline ? "offline" : "online",
               (unsigned long long)progress.downloaded);
    } else {
        printf("\n%s: %s", larder_status_text(error.status), error.message);
    }
    larder_free(assets, file.data);
    larder_remote_close(remote);
    larder_http_close(&server);
    larder_close(assets);
    return EXIT_SUCCESS;
}
