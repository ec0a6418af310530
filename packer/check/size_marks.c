/* Folders and suffixes that look like resolutions, though nobody declared them. */
#include "size_marks.h"

#include "../references/text/slices.h"

/* Such as "hd", "xhdpi", "2x", "1080p" and "960x640". */
static bool is_size_word(larder_name word)
{
    static const char *const words[] = {
        "hd",     "sd",       "md",     "ld",      "hdr",      "uhd",       "xhd",   "retina",
        "ipad",   "ipadhd",   "iphone", "iphone5", "iphonehd", "iphone5hd", "phone", "phonehd",
        "tablet", "tablethd", "small",  "medium",  "large",    "xlarge",    "low",   "high",
        "ldpi",   "mdpi",     "hdpi",   "xhdpi",   "xxhdpi",   "xxxhdpi",   NULL};
    if (text_is_any_folded(word, words)) {
        return true;
    }
    return strspn(word.text, "0123456789xp") >= word.length &&
           strcspn(word.text, "0123456789") < word.length && strcspn(word.text, "xp") < word.length;
}

/* Where the last word of a folder's name or a file's stem starts, if it is a size; else its end. */
static size_t size_start(larder_name part)
{
    size_t start = part.length;
    while (start > 0 && !strchr("-_@", part.text[start - 1])) {
        start--;
    }
    return is_size_word(larder_name_from(part, start)) ? start : part.length;
}

bool variants_are_sizes(const check_result *check)
{
    for (size_t i = 0; i < check->devices.variants.count; i++) {
        const larder_name folder = larder_name_of(check->devices.variants.items[i]);
        const larder_name last = larder_name_from(folder, larder_base_start(folder));
        if (size_start(last) < last.length) {
            return true;
        }
    }
    return false;
}

bool differ_in_size(const check_result *check, size_t file, size_t other)
{
    return check_variant(check, file)->variant == check_variant(check, other)->variant ||
           variants_are_sizes(check);
}

/* Whether a declared resolution or variant beside this folder holds the same file. */
static bool has_declared_sibling(check_result *check, const char *path, larder_name folder)
{
    const char *without = check_text(check, "%.*s%s", (int)(folder.text - path), path,
                                     folder.text + folder.length + 1);
    return table_find(&check->devices.variant_names, without) != NULL;
}

const char *without_size(check_result *check, size_t file, const char **size)
{
    const char *path = check_variant(check, file)->family;
    const bool is_declared = strcmp(path, check_file(check, file)->path) != 0;
    larder_name part = {path, strcspn(path, "/")};
    for (; part.text[part.length] == '/'; part.length = strcspn(part.text, "/")) {
        if (size_start(part) < part.length ||
            (!is_declared && has_declared_sibling(check, path, part))) {
            *size = check_text(check, "%.*s/", (int)part.length, part.text);
            return check_text(check, "%.*s%s", (int)(part.text - path), path,
                              part.text + part.length + 1);
        }
        part.text += part.length + 1;
    }
    const char *extension = larder_extension(path);
    part.length = (size_t)(extension - part.text);
    const size_t start = size_start(part);
    if (start == 0 || start == part.length) {
        return path;
    }
    *size = check_text(check, "%.*s", (int)(part.length - start + 1), part.text + start - 1);
    return check_text(check, "%.*s%s", (int)(part.text + start - 1 - path), path, extension);
}
