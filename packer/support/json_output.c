/* Results as JSON, through jansson. */
#include "json_output.h"

#include <inttypes.h>
#include <stdio.h>

#include "../../common/hash.h"
#include "allocate.h"
#include "message.h"
#include "unicode.h"

json_t *cli_json_text(const char *text)
{
    if (text == NULL) {
        return json_null();
    }
    char *const repaired = cli_repair_utf8(text);
    json_t *const value = json_string_nocheck(repaired);
    free(repaired);
    return value;
}

json_t *cli_json_texts(larder_strings texts)
{
    json_t *const array = json_array();
    for (size_t i = 0; i < texts.count; i++) {
        json_array_append_new(array, cli_json_text(texts.items[i]));
    }
    return array;
}

json_t *cli_json_number(uint64_t number)
{
    return json_integer((json_int_t)number);
}

json_t *cli_json_hash(const larder_hash *hash)
{
    char hex[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(hash, hex);
    return json_string(hex);
}

json_t *cli_json_answer(const char *name, const larder_asset *asset)
{
    static const char *const origins[] = {[LARDER_ORIGIN_PACKED] = "packed",
                                          [LARDER_ORIGIN_LOOSE] = "loose",
                                          [LARDER_ORIGIN_LIVE] = "live",
                                          [LARDER_ORIGIN_OUTSIDE] = "outside"};
    json_t *const answer = json_object();
    json_object_set_new(answer, "name", cli_json_text(name));
    json_object_set_new(answer, "path", cli_json_text(asset != NULL ? asset->path : NULL));
    if (asset != NULL) {
        char key[17]; /* as text, since many readers of JSON keep only 53 bits of a number */
        (void)snprintf(key, sizeof key, "%016" PRIx64, asset->key);
        json_object_set_new(answer, "key", json_string(key));
        json_object_set_new(answer, "size", cli_json_number(asset->size));
        json_object_set_new(answer, "resolution", cli_json_text(asset->resolution));
        json_object_set_new(answer, "origin", json_string(origins[asset->origin]));
    }
    return answer;
}

/* Not json_dumpf: on Windows jansson may use another C runtime, with streams of its own. */
static int write_out(const char *text, size_t size, void *user)
{
    (void)user;
    return fwrite(text, 1, size, stdout) == size ? 0 : -1;
}

void cli_print_json(json_t *value)
{
    cli_progress_end();
    (void)json_dump_callback(value, write_out, NULL, JSON_INDENT(2));
    (void)putchar('\n');
    json_decref(value);
}
