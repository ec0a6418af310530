/* The ledger's rules, and its bytes, which docs/internals/update-format.md specifies. */
#include "ledger.h"

#include "../../common/bytes.h"

larder_ledger larder_ledger_begin(const larder_hash *base)
{
    const larder_installed shipped = {.id = *base};
    return (larder_ledger){
        .base = *base, .newest = shipped, .fallback = shipped, .confirmed = true};
}

static bool same_id(const larder_installed *a, const larder_installed *b)
{
    return larder_hash_equal(&a->id, &b->id);
}

larder_installed larder_ledger_before(const larder_ledger *ledger, const larder_installed *version)
{
    return same_id(version, &ledger->fallback) ? larder_ledger_base(ledger) : ledger->fallback;
}

/* ---- Its files ------------------------------------------------------------------------------- */

static larder_hash ledger_file(const larder_ledger *ledger, size_t number)
{
    const larder_hash files[LARDER_LEDGER_FILES] = {{{0}},
                                                    ledger->newest.pack,
                                                    ledger->newest.patch,
                                                    ledger->fallback.pack,
                                                    ledger->fallback.patch};
    return files[number];
}

bool larder_ledger_names_file(const larder_ledger *ledger, const larder_hash *file)
{
    return !larder_names_a_file(file) || larder_uses_file(&ledger->newest, file) ||
           larder_uses_file(&ledger->fallback, file);
}

bool larder_ledger_is_damaged(const larder_ledger *ledger, const larder_hash *file)
{
    for (size_t i = 0; i < ledger->damaged_count; i++) {
        if (larder_hash_equal(file, &ledger->damaged[i])) {
            return true;
        }
    }
    return false;
}

bool larder_ledger_is_sound(const larder_ledger *ledger, const larder_installed *version)
{
    return !larder_ledger_is_damaged(ledger, &version->pack) &&
           !(larder_names_a_file(&version->patch) &&
             larder_ledger_is_damaged(ledger, &version->patch));
}

static void mark_damaged(larder_ledger *ledger, larder_hash file)
{
    if (larder_ledger_names_file(ledger, &file) && !larder_ledger_is_damaged(ledger, &file)) {
        ledger->damaged[ledger->damaged_count++] = file;
    }
}

static void forget_damage_of_old_files(larder_ledger *ledger)
{
    const size_t count = ledger->damaged_count;
    ledger->damaged_count = 0;
    for (size_t i = 0; i < count; i++) {
        mark_damaged(ledger, ledger->damaged[i]);
    }
}

/* ---- Events ---------------------------------------------------------------------------------- */

static void confirm(larder_ledger *ledger, const larder_installed *version)
{
    if (same_id(version, &ledger->newest)) {
        ledger->confirmed = true;
    } else if (version->release > ledger->fallback.release &&
               version->release != ledger->rejected_release) {
        ledger->fallback = *version;
    }
}

static void drop(larder_ledger *ledger, const larder_installed *version,
                 bool (*matches)(const larder_installed *, const larder_installed *))
{
    if (matches(version, &ledger->fallback)) {
        ledger->fallback = larder_ledger_base(ledger);
    }
    if (matches(version, &ledger->newest)) {
        ledger->newest = ledger->fallback;
        ledger->confirmed = true;
    }
}

static void reject(larder_ledger *ledger, const larder_installed *version)
{
    /* Going back twice must not bring the newer of the two again. */
    if (version->release >= ledger->rejected_release) {
        ledger->rejected_id = version->id;
        ledger->rejected_release = version->release;
    }
    drop(ledger, version, same_id);
}

static void install(larder_ledger *ledger, const larder_installed *version)
{
    if (same_id(version, &ledger->newest)) { /* a repair, whose trial goes on */
        ledger->newest.pack = version->pack;
        ledger->newest.patch = version->patch;
    } else if (version->release > ledger->rejected_release) {
        ledger->fallback = ledger->confirmed ? ledger->newest : ledger->fallback;
        ledger->newest = *version;
        ledger->confirmed = larder_is_base(version);
        ledger->starts = 0;
    }
}

void larder_ledger_apply(larder_ledger *ledger, const larder_ledger_event *event)
{
    const larder_installed *const version = &event->version;
    const bool is_newest = same_id(version, &ledger->newest);
    switch (event->kind) {
    case LARDER_LEDGER_START:
        if (is_newest && event->starts > ledger->starts) {
            ledger->starts = event->starts;
        }
        break;
    case LARDER_LEDGER_CONFIRM:
        confirm(ledger, version);
        break;
    case LARDER_LEDGER_REJECT:
        reject(ledger, version);
        break;
    case LARDER_LEDGER_DROP:
        drop(ledger, version, larder_same_files);
        break;
    case LARDER_LEDGER_DAMAGE:
        mark_damaged(ledger, version->pack);
        break;
    case LARDER_LEDGER_INSTALL:
        install(ledger, version);
        break;
    case LARDER_LEDGER_NUMBER:
        if (is_newest && version->release > ledger->newest.release) {
            ledger->newest.release = version->release;
        }
        break;
    case LARDER_LEDGER_FORGET_NUMBERS:
        ledger->newest.release = ledger->fallback.release = ledger->rejected_release = 0;
        break;
    }
    forget_damage_of_old_files(ledger);
}

/* ---- Amendments ------------------------------------------------------------------------------ */

/* In the order of the kinds. A digit follows, which is that of a file or of the release it is in.
 */
static const char amendment_letters[] = "scrxd";

static void replay_one(larder_ledger *ledger, larder_ledger_event_kind kind, size_t file)
{
    larder_ledger_event event = {kind, ledger->starts + 1,
                                 file < 3 ? ledger->newest : ledger->fallback};
    if (kind == LARDER_LEDGER_DAMAGE) {
        event.version.pack = ledger_file(ledger, file);
    }
    larder_ledger_apply(ledger, &event);
}

void larder_ledger_replay(larder_ledger *ledger, const char *amendments)
{
    for (const char *at = amendments; at[0] != '\0' && at[1] != '\0'; at += 2) {
        const char *const letter = strchr(amendment_letters, at[0]);
        const size_t file = (size_t)(at[1] - '0');
        if (letter != NULL && file < LARDER_LEDGER_FILES) {
            replay_one(ledger, (larder_ledger_event_kind)(letter - amendment_letters), file);
        }
    }
}

void larder_ledger_amend(larder_ledger *ledger, const larder_ledger_event *event,
                         char amendments[LARDER_AMENDMENTS_SIZE])
{
    const size_t length = strlen(amendments);
    larder_ledger wanted = *ledger;
    larder_ledger_apply(&wanted, event);
    if (event->kind > LARDER_LEDGER_DAMAGE || length + 2 >= LARDER_AMENDMENTS_SIZE) {
        return;
    }
    for (size_t file = 0; file < LARDER_LEDGER_FILES && !larder_ledger_equal(ledger, &wanted);
         file++) {
        larder_ledger replayed = *ledger;
        replay_one(&replayed, event->kind, file);
        if (larder_ledger_equal(&replayed, &wanted)) {
            const char letters[] = {amendment_letters[event->kind], (char)('0' + file), '\0'};
            memcpy(amendments + length, letters, sizeof letters);
            *ledger = wanted;
        }
    }
}

/* ---- Bytes ----------------------------------------------------------------------------------- */

enum {
    AT_BASE = 8,
    AT_NEWEST = 24,
    AT_FALLBACK = 80,
    AT_REJECTED_ID = 136,
    AT_REJECTED_RELEASE = 152,
    AT_STARTS = 160,
    AT_CONFIRMED = 164,
    AT_DAMAGED = 165,
    AT_CHECK = LARDER_LEDGER_SIZE - 8,
    HASH_SIZE = sizeof(larder_hash)
};

static const char magic[AT_BASE] = {'\x89', 'L', 's', 't', 'a', 't', 'e', '1'};

static void put_installed(uint8_t *at, const larder_installed *version)
{
    larder_put64(at, version->release);
    memcpy(at + 8, &version->id, HASH_SIZE);
    memcpy(at + 8 + HASH_SIZE, &version->pack, HASH_SIZE);
    memcpy(at + 8 + 2 * HASH_SIZE, &version->patch, HASH_SIZE);
}

static void get_installed(const uint8_t *at, larder_installed *version)
{
    version->release = larder_get64(at);
    memcpy(&version->id, at + 8, HASH_SIZE);
    memcpy(&version->pack, at + 8 + HASH_SIZE, HASH_SIZE);
    memcpy(&version->patch, at + 8 + 2 * HASH_SIZE, HASH_SIZE);
}

void larder_ledger_encode(const larder_ledger *ledger, uint8_t bytes[LARDER_LEDGER_SIZE])
{
    memset(bytes, 0, LARDER_LEDGER_SIZE);
    memcpy(bytes, magic, sizeof magic);
    memcpy(bytes + AT_BASE, &ledger->base, HASH_SIZE);
    put_installed(bytes + AT_NEWEST, &ledger->newest);
    put_installed(bytes + AT_FALLBACK, &ledger->fallback);
    memcpy(bytes + AT_REJECTED_ID, &ledger->rejected_id, HASH_SIZE);
    larder_put64(bytes + AT_REJECTED_RELEASE, ledger->rejected_release);
    larder_put32(bytes + AT_STARTS, ledger->starts);
    bytes[AT_CONFIRMED] = ledger->confirmed;
    for (size_t i = 0; i < LARDER_LEDGER_FILES; i++) {
        const larder_hash file = ledger_file(ledger, i);
        bytes[AT_DAMAGED] |= (uint8_t)(larder_ledger_is_damaged(ledger, &file) << i);
    }
    larder_put64(bytes + AT_CHECK, larder_hash64(bytes, AT_CHECK));
}

bool larder_ledger_equal(const larder_ledger *a, const larder_ledger *b)
{
    uint8_t bytes[2][LARDER_LEDGER_SIZE];
    larder_ledger_encode(a, bytes[0]);
    larder_ledger_encode(b, bytes[1]);
    return memcmp(bytes[0], bytes[1], LARDER_LEDGER_SIZE) == 0;
}

bool larder_ledger_decode(const uint8_t *bytes, size_t size, larder_ledger *ledger)
{
    if (size != LARDER_LEDGER_SIZE || memcmp(bytes, magic, sizeof magic) != 0 ||
        larder_get64(bytes + AT_CHECK) != larder_hash64(bytes, AT_CHECK)) {
        return false;
    }
    memcpy(&ledger->base, bytes + AT_BASE, HASH_SIZE);
    get_installed(bytes + AT_NEWEST, &ledger->newest);
    get_installed(bytes + AT_FALLBACK, &ledger->fallback);
    memcpy(&ledger->rejected_id, bytes + AT_REJECTED_ID, HASH_SIZE);
    ledger->rejected_release = larder_get64(bytes + AT_REJECTED_RELEASE);
    ledger->starts = larder_get32(bytes + AT_STARTS);
    ledger->confirmed = bytes[AT_CONFIRMED] != 0;
    ledger->damaged_count = 0;
    for (size_t i = 0; i < LARDER_LEDGER_FILES; i++) {
        if ((bytes[AT_DAMAGED] >> i & 1) != 0) {
            mark_damaged(ledger, ledger_file(ledger, i));
        }
    }
    return true;
}
