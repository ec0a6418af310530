/* The page that `larder report` writes, and its parts. */
#ifndef LARDER_PACKER_REPORT_REPORT_H
#define LARDER_PACKER_REPORT_REPORT_H

#include "../../common/memory.h"
#include "../check/output.h"

/* Appends the whole page. The same input gives the same bytes. */
larder_status report_page(check_result *result, larder_buffer *page, larder_error *error);

/* Fills in what each file of the inventory adds to a pack: nothing, for a copy of an earlier one.
 * For a directory these are estimates. */
larder_status report_packed_sizes(const check_options *options, const inventory *assets,
                                  uint64_t *sizes, larder_error *error);

/* The parts of the page's data, which page/data.d.ts describes. */
/* Adds to the array `reasons` the texts that its column "reason" numbers. */
json_t *report_files(check_result *result, const uint64_t *packed_sizes, json_t *reasons);
json_t *report_links(check_result *check);
json_t *report_variants(const check_result *check);
/* How many names the code and the traces ask for. */
size_t report_game_references(check_result *check);

/* [{"path", "width", "height", "source"}] for the first file of each group of identical images.
 * `source` is a data: URL, or null once the page's allowance for pictures is spent. */
json_t *report_thumbnails(const check_result *result);

/* Appends a PNG whose longer side is at most `side`. False unless the file is a sound PNG, or what
 * --images has made of one. */
bool report_shrink_png(larder_bytes file, uint32_t side, larder_buffer *small);

#endif
