/* Puts a check's results into the page's template, as JSON that its scripts read. */
#include "report.h"

#include "../references/text/slices.h"
#include "../support/files.h"
#include "../support/json_output.h"
#include "template.h"

static bool is_generic(larder_name folder)
{
    static const char *const names[] = {"resources", "resource", "res",  "assets", "content",
                                        "data",      "src",      "main", "app",    NULL};
    return text_is_any_folded(folder, names);
}

/* The root is the input's last part, and the title the last that is not what every game calls its
 * folders. No more is told, since a page is often passed on. */
static void add_names(json_t *data, const char *input)
{
    larder_path path;
    if (cli_absolute(input, &path, NULL) != LARDER_OK) {
        (void)larder_path_set(&path, larder_name_of(""));
    }
    size_t start = larder_base_start(larder_name_of_path(&path));
    json_object_set_new(data, "root", cli_json_text(path.text + start));
    while (start > 1 && is_generic(larder_name_of(path.text + start))) {
        larder_path_cut(&path, start - 1);
        start = larder_base_start(larder_name_of_path(&path));
    }
    json_object_set_new(data, "title", cli_json_text(path.text + start));
}

/* JSON has a '<' only inside strings. Escaped, it cannot end the element that holds the data. */
static int append_script_text(const char *text, size_t size, void *page)
{
    for (const char *bracket; (bracket = memchr(text, '<', size)) != NULL;) {
        const size_t before = (size_t)(bracket - text);
        larder_buffer_append(page, text, before);
        larder_buffer_append_text(page, "\\u003c");
        text += before + 1;
        size -= before + 1;
    }
    larder_buffer_append(page, text, size);
    return 0;
}

static void fill_template(const json_t *data, larder_buffer *page)
{
    const char *start = (const char *)report_template;
    const char *marker = strstr(start, REPORT_DATA_MARKER);
    larder_buffer_append(page, start, (size_t)(marker - start));
    (void)json_dump_callback(data, append_script_text, page, JSON_COMPACT);
    larder_buffer_append_text(page, marker + strlen(REPORT_DATA_MARKER));
}

larder_status report_page(check_result *result, larder_buffer *page, larder_error *error)
{
    const check_options *options = result->options;
    const inventory *assets = &result->assets;
    uint64_t *packed_sizes = cli_allocate(assets->files.count, sizeof *packed_sizes);
    const larder_status status = report_packed_sizes(options, assets, packed_sizes, error);
    if (status == LARDER_OK) {
        json_t *data = check_json(result);
        add_names(data, result->shown_input);
        json_object_set_new(data, "version", cli_json_text(LARDER_VERSION));
        json_object_set_new(data, "estimated", json_boolean(!assets->input.is_pack));
        json_t *reasons = json_array();
        json_object_set_new(data, "files", report_files(result, packed_sizes, reasons));
        json_object_set_new(data, "reasons", reasons);
        json_object_set_new(data, "links", report_links(result));
        json_object_set_new(data, "named_by_game", cli_json_number(report_game_references(result)));
        json_object_set_new(data, "variants", report_variants(result));
        json_object_set_new(data, "thumbnails", report_thumbnails(result));
        fill_template(data, page);
        json_decref(data);
    }
    free(packed_sizes);
    return status;
}
