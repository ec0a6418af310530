/* The page's sources, which the build joins and embeds. */
#ifndef LARDER_PACKER_REPORT_TEMPLATE_H
#define LARDER_PACKER_REPORT_TEMPLATE_H

/* Terminated. It holds the marker once, where the data goes. */
extern const unsigned char report_template[];

#define REPORT_DATA_MARKER "{{data}}"

#endif
