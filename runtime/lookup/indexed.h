/* What the base and the overlay say of a name, each in one probe. Nothing here asks a disk. */
#ifndef LARDER_RUNTIME_LOOKUP_INDEXED_H
#define LARDER_RUNTIME_LOOKUP_INDEXED_H

#include "../context/state.h"
#include "base_probe.h"

typedef struct larder_question {
    larder_name name; /* after any alias. One that is not collapsed finds nothing */
    uint64_t hash;
    bool is_path; /* and so means that file alone. Otherwise, only these ranks count: */
    uint32_t first_rank;
    uint32_t end_rank;
} larder_question;

typedef struct larder_hit {
    const larder_mounted *layer; /* NULL for none */
    const larder_name_record *record;
} larder_hit;

/* The best file of any layer but the base. */
larder_hit larder_ask_overlay(const larder_state *state, const larder_question *question);
larder_asset larder_asset_of_hit(const larder_state *state, const larder_hit *hit);

/* For a ranked base, with its patch. */
larder_outcome larder_ask_base(const larder_state *state, const larder_question *question,
                               larder_asset *asset);

/* The target of an alias, or NULL. */
const char *larder_find_alias(const larder_state *state, larder_name name, uint64_t hash);

LARDER_INLINE bool larder_is_dotted(larder_name name)
{
    return name.length > 2 && name.text[0] == '.' && name.text[1] == '/';
}

/* The second step of a lookup, where `indexes_settle`. A miss is one of the name as it was typed.
 */
larder_outcome larder_ask_indexes(const larder_state *state, larder_name name, uint64_t hash,
                                  larder_asset *asset);

#endif
