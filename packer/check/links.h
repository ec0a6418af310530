/* The graph, as seen from each file. */
#ifndef LARDER_PACKER_CHECK_LINKS_H
#define LARDER_PACKER_CHECK_LINKS_H

#include "result.h"

/* Its texts last as long as the check. */
typedef struct file_links {
    text_list names;               /* that find it on some device, aliases too; sorted */
    LIST_OF(game_place) referrers; /* each with a note that gives the name asked for */
    number_list needs;             /* the files that it names itself */
} file_links;

/* One for each file. */
file_links *links_of_files(check_result *check);
void links_release(file_links *links, size_t count);

#endif
