/* What a call does with a string, judged by the words of its name. */
#ifndef LARDER_PACKER_REFERENCES_SYNTAX_PURPOSE_H
#define LARDER_PACKER_REFERENCES_SYNTAX_PURPOSE_H

#include "literals.h"

typedef enum purpose {
    PURPOSE_LOAD,    /* a file or a frame, for all that is known */
    PURPOSE_TEXTURE, /* a file, and never a frame */
    PURPOSE_SHEET,   /* a second argument is the texture */
    PURPOSE_MODULE,  /* `require` */
    PURPOSE_IMPORT,
    PURPOSE_FRAME,
    PURPOSE_NEW_FRAME,
    PURPOSE_PROBE, /* the file need not be there */
    PURPOSE_WRITE, /* nor need it be for a load elsewhere */
    PURPOSE_LIST,
    PURPOSE_FRAGMENT, /* a name is built from it */
    PURPOSE_EDIT,     /* it is put in place of part of a name */
    PURPOSE_KEY,      /* it is only compared, or sought in a cache */
    PURPOSE_MESSAGE
} purpose;

purpose purpose_of(const literal *found);
/* Whether a function of this name lists a folder. */
bool lists_folders(larder_name word);
/* Whether a name holds one of these runs of words, such as "frame name" in "setFrameName" and in
 * "set_frame_name". They end in NULL. */
bool holds_words(larder_name name, const char *const *runs);

#endif
