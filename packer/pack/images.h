/* --images: the step that puts other forms in the place of a source's PNGs. */
#ifndef LARDER_PACKER_PACK_IMAGES_H
#define LARDER_PACKER_PACK_IMAGES_H

#include "../images/choose.h"
#include "pack_source.h"

typedef struct images_summary {
    file_tally made[IMAGE_FORMS]; /* by the sizes of the PNGs */
    file_tally kept[IMAGE_OBSTACLES];
    const char *first_kept[IMAGE_OBSTACLES]; /* paths, which the summary owns */
    file_tally converted;                    /* all that were made */
    uint64_t decoded_bytes;                  /* their sizes now */
    uint64_t packed_bytes;                   /* and in the pack */
    uint64_t reused;                         /* how many the earlier pack had ready */
} images_summary;

larder_status images_check_options(const pack_options *options, larder_error *error);
bool images_are_asked_for(const pack_options *options);
/* Judged by the name. */
bool images_may_convert(const char *path);

/* Converts the pictures on all threads. From then on the source gives their new sizes and bytes. */
larder_status images_convert(const pack_options *options, pack_source *source,
                             images_summary *summary, larder_error *error);
/* `shipped` is that of pack_contents. */
void images_tally_packed(const pack_source *source, const uint64_t *shipped,
                         images_summary *summary);
void images_release_summary(images_summary *summary);

#endif
