/* Fuzzes the formats that `larder check` reads. An input is a name, a newline, and the file. */
#include "fuzz.h"

#include "packer/references/formats/format.h"
#include "packer/references/formats/image.h"
#include "packer/references/formats/sound.h"
#include "packer/references/formats/strings.h"
#include "packer/references/graph/edges.h"
#include "packer/references/text/slices.h"

static void require_text(const char *text)
{
    REQUIRE(text[0] != '\0');
}

static void read_document(const char *path, larder_name file)
{
    document result;
    format_error error;
    const larder_status status = format_read(path, file.text, file.length, &result, &error);
    if (status != LARDER_OK) {
        REQUIRE(status == LARDER_BAD_SYNTAX || status == LARDER_BAD_ENCODING ||
                status == LARDER_OVER_LIMIT);
        REQUIRE(error.cause[0] != '\0' && result.kind == DOCUMENT_FOREIGN);
    }
    REQUIRE(result.kind != DOCUMENT_FOREIGN || result.reference_count + result.frame_count == 0);

    for (size_t i = 0; i < result.reference_count; i++) {
        const reference *link = &result.references[i];
        require_text(link->text);
        REQUIRE(link->line <= file.length);
    }
    for (size_t i = 0; i < result.frame_count; i++) {
        require_text(result.frames[i].text);
    }
    document_release(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) {
        return 0;
    }
    const larder_name input = {(const char *)data, size};
    const larder_name name = text_before(input, '\n');
    const larder_name file = text_after(input, "\n");

    char *path = cli_copy_n(name.text, name.length);
    read_document(path, file);
    file_strings strings = {0};
    strings_read(path, file, &strings);
    for (size_t i = 0; i < strings.list.count; i++) {
        const file_string *string = &strings.list.items[i];
        REQUIRE(string->text[0] != '\0' && strlen(string->text) <= LARDER_MAX_NAME);
        string_target target;
        for (size_t turn = 0; string_target_at(path, string, turn, &target); turn++) {
            REQUIRE(strlen(target.name.text) == target.name.length);
        }
    }
    strings_release(&strings);
    (void)format_by_content(file);
    free(path);

    image_info image;
    if (image_measure(file.text, file.length, &image)) {
        REQUIRE(image.width > 0 && image.height > 0);
    }
    sound_info sound;
    (void)sound_measure(file.text, file.length, &sound);
    (void)is_lfs_pointer(file.text, file.length);
    return 0;
}
