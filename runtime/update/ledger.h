/* Which releases a device holds, and the events by which that changes. Nothing here does I/O.
 *
 * Several copies of a game share one ledger, so none writes back a ledger that it has kept. Each
 * applies its events to what is on disk, and an event that is applied twice does no more. */
#ifndef LARDER_RUNTIME_UPDATE_LEDGER_H
#define LARDER_RUNTIME_UPDATE_LEDGER_H

#include "../../common/hash.h"

enum {
    LARDER_LEDGER_SIZE = 184,
    LARDER_LEDGER_FILES = 5, /* the base, and two for each release */
    LARDER_AMENDMENTS_SIZE = 64
};

/* A release as it lies on the device: a pack, and perhaps one patch over it. The two are named by
 * hashes in the state directory, where zeroes stand for the base and for no patch. */
typedef struct larder_installed {
    uint64_t release; /* 0 if unknown */
    larder_hash id;
    larder_hash pack;
    larder_hash patch;
} larder_installed;

typedef struct larder_ledger {
    larder_hash base;          /* the id of the pack that shipped */
    larder_installed newest;   /* what the next start mounts */
    larder_installed fallback; /* the last good one before it */
    larder_hash rejected_id;   /* with the next, a release that was given up */
    uint64_t rejected_release;
    uint32_t starts; /* on `newest`, while it was unconfirmed */
    bool confirmed;
    larder_hash damaged[LARDER_LEDGER_FILES]; /* those of its files that a read has found so */
    size_t damaged_count;
} larder_ledger;

typedef enum larder_ledger_event_kind {
    LARDER_LEDGER_START,   /* the game has started on it, for the `starts`th time */
    LARDER_LEDGER_CONFIRM, /* it works */
    LARDER_LEDGER_REJECT,  /* it is given up, and must not be fetched again */
    LARDER_LEDGER_DROP,    /* its files are of no use, and it may be fetched again */
    LARDER_LEDGER_DAMAGE,  /* the file that `pack` names needs repair */
    LARDER_LEDGER_INSTALL, /* it is complete, and is to be the newest */
    LARDER_LEDGER_NUMBER,  /* that id has this number */
    LARDER_LEDGER_FORGET_NUMBERS
} larder_ledger_event_kind;

typedef struct larder_ledger_event {
    larder_ledger_event_kind kind;
    uint32_t starts;
    larder_installed version;
} larder_ledger_event;

static inline bool larder_names_a_file(const larder_hash *hash)
{
    return !larder_hash_equal(hash, &(const larder_hash){{0}});
}

static inline bool larder_same_files(const larder_installed *a, const larder_installed *b)
{
    return larder_hash_equal(&a->pack, &b->pack) && larder_hash_equal(&a->patch, &b->patch);
}

static inline bool larder_is_base(const larder_installed *version)
{
    return !larder_names_a_file(&version->pack) && !larder_names_a_file(&version->patch);
}

static inline bool larder_uses_file(const larder_installed *version, const larder_hash *file)
{
    return larder_hash_equal(file, &version->pack) || larder_hash_equal(file, &version->patch);
}

static inline larder_installed larder_ledger_base(const larder_ledger *ledger)
{
    return (larder_installed){.id = ledger->base};
}

/* Of a device that has only its base. */
larder_ledger larder_ledger_begin(const larder_hash *base);
void larder_ledger_apply(larder_ledger *ledger, const larder_ledger_event *event);
bool larder_ledger_equal(const larder_ledger *a, const larder_ledger *b);

/* What takes the place of a release that is given up. */
larder_installed larder_ledger_before(const larder_ledger *ledger, const larder_installed *version);
bool larder_ledger_names_file(const larder_ledger *ledger, const larder_hash *file);
bool larder_ledger_is_damaged(const larder_ledger *ledger, const larder_hash *file);
/* Whether neither of its files is. */
bool larder_ledger_is_sound(const larder_ledger *ledger, const larder_installed *version);

void larder_ledger_encode(const larder_ledger *ledger, uint8_t bytes[LARDER_LEDGER_SIZE]);
bool larder_ledger_decode(const uint8_t *bytes, size_t size, larder_ledger *ledger);

/* Amendments are events in two letters each, few enough to stand in a file's name. */

/* Applies the event and adds its letters, unless it has none or they do not fit. */
void larder_ledger_amend(larder_ledger *ledger, const larder_ledger_event *event,
                         char amendments[LARDER_AMENDMENTS_SIZE]);
void larder_ledger_replay(larder_ledger *ledger, const char *amendments);

#endif
