/* The publisher's side of runtime/crypto/release.c. */
#include "release.h"

#include "../../runtime/crypto/release.h"
#include "../../runtime/crypto/seal.h"
#include "../../runtime/storage/file_digest.h"
#include "../support/message.h"

static larder_status digest_file(file_reader *release, const larder_file *file,
                                 larder_file_digest *digest, larder_error *error)
{
    for (uint32_t nth = 0; nth < file->block_count; nth++) {
        larder_block_ref ref;
        larder_status status = larder_file_block(release->pack, file, nth, &ref, error);
        if (status != LARDER_OK) {
            return status;
        }
        uint8_t computed[LARDER_DIGEST_SIZE];
        const uint8_t *const known = larder_known_digest(ref.pack, ref.number, &ref.block);
        if (known == NULL) {
            status = larder_block_read(&ref, &release->decoder, release->bytes, error);
            if (status != LARDER_OK) {
                return status;
            }
            larder_digest(release->bytes, ref.block.size, computed);
        }
        larder_file_digest_add(digest, &ref.block, known != NULL ? known : computed, larder_digest);
    }
    return LARDER_OK;
}

static larder_status make_message(const compared_pack *side, file_reader *release,
                                  uint8_t message[LARDER_SIGNED_SIZE], larder_error *error)
{
    larder_file_digest *const table = cli_allocate(side->file_count, sizeof *table);
    larder_status status = LARDER_OK;
    for (uint32_t i = 0; i < side->file_count && status == LARDER_OK; i++) {
        cli_progress("signing", i, side->file_count);
        status = digest_file(release, &side->files[i], &table[i], error);
    }
    uint8_t *const parts =
        cli_allocate(side->file_count / LARDER_DIGESTS_IN_PART + 1, LARDER_DIGEST_SIZE);
    size_t part_count = 0;
    for (size_t first = 0; first < side->file_count; first += LARDER_DIGESTS_IN_PART) {
        const size_t count = larder_least(side->file_count - first, LARDER_DIGESTS_IN_PART);
        larder_digest(table + first, count * sizeof *table,
                      parts + part_count++ * LARDER_DIGEST_SIZE);
    }
    if (status == LARDER_OK && !larder_release_message(&(larder_joined){.base = &side->pack->index},
                                                       parts, part_count, message)) {
        status = larder_pack_damaged(side->pack, error);
    }
    free(parts);
    free(table);
    return status;
}

larder_status cli_sign_release(const compared_pack *side, file_reader *release, const char *secret,
                               uint8_t signature[LARDER_SIGNATURE_SIZE], larder_error *error)
{
    larder_key key;
    uint8_t message[LARDER_SIGNED_SIZE];
    larder_status status = cli_read_key(secret, LARDER_KEY_SECRET, &key, error);
    if (status == LARDER_OK) {
        status = make_message(side, release, message, error);
    }
    if (status == LARDER_OK) {
        larder_sign(&key, message, signature);
    }
    larder_wipe(&key, sizeof key);
    return status;
}
