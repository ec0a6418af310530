/* larder pack: makes a pack, and sums it up. */
#include <string.h>

#include "../pack/make_pack.h"
#include "../support/json_output.h"
#include "commands.h"

static const char *options_of_step(const pack_options *options, selection_step step)
{
    if (step != SELECT_WANTED) {
        return step == SELECT_THIN ? "--thin" : "--except";
    }
    return options->needed_by.count == 0  ? "--include"
           : options->includes.count == 0 ? "--needed-by"
                                          : "--include and --needed-by";
}

/* Another level changes most bytes of a pack, and a store's patcher then sends them all. */
static void print_default_level(const pack_options *options, const pack_summary *summary)
{
    const char *const reason = images_are_asked_for(options) ? "with --images" : "for this size";
    const int earlier = summary->earlier_level;
    if (earlier != 0 && earlier != summary->level) {
        cli_print_line("  level       changed from %d to %d, the default %s, so a "
                       "store's patcher will see new bytes; --level %d holds it",
                       earlier, summary->level, reason, earlier);
    } else {
        cli_print_line("  level       %d, the default %s; --level %d holds it", summary->level,
                       reason, summary->level);
    }
}

static const struct {
    const char *key;
    const char *words;
} obstacles[IMAGE_OBSTACLES] = {
    [IMAGE_NOT_A_PNG] = {"not_png", "not really a PNG"},
    [IMAGE_DAMAGED] = {"damaged", "damaged"},
    [IMAGE_ANIMATED] = {"animated", "animated"},
    [IMAGE_TOO_LARGE] = {"too_large", "over the limit of 8192 by 4096 pixels"},
    [IMAGE_WOULD_GROW] = {"would_grow", "smaller undecoded"},
    [IMAGE_DECODED_ALREADY] = {"decoded_already", "decoded already"},
    [IMAGE_NOT_COMPRESSED] = {"loose_or_stored", "loose or stored"},
};

static void print_images(const images_summary *images)
{
    cli_print_line("  images      %s decoded ahead of time: %s as PNGs, %s in the pack",
                   cli_count(images->converted.count, "picture").text,
                   cli_size(images->converted.bytes).text, cli_size(images->packed_bytes).text);
    for (image_form form = 0; form < IMAGE_FORMS; form++) {
        if (images->made[form].count > 0) {
            cli_print_line("    %-10s%s, %s", image_form_name(form),
                           cli_count(images->made[form].count, "file").text,
                           cli_size(images->made[form].bytes).text);
        }
    }
    for (image_obstacle why = 0; why < IMAGE_OBSTACLES; why++) {
        const file_tally kept = images->kept[why];
        if (kept.count > 0) {
            cli_print_line("    kept      %s, %s, %s: %s%s", cli_count(kept.count, "file").text,
                           cli_size(kept.bytes).text, obstacles[why].words, images->first_kept[why],
                           kept.count > 1 ? " and others" : "");
        }
    }
}

static json_t *images_as_json(const images_summary *images)
{
    json_t *const json = json_object();
    json_t *const kept = json_object();
    for (image_form form = IMAGE_KEEP + 1; form < IMAGE_FORMS; form++) {
        json_object_set_new(json, image_form_name(form), cli_json_number(images->made[form].count));
    }
    for (image_obstacle why = IMAGE_NO_OBSTACLE + 1; why < IMAGE_OBSTACLES; why++) {
        json_object_set_new(kept, obstacles[why].key, cli_json_number(images->kept[why].count));
    }
    json_object_set_new(json, "kept", kept);
    json_object_set_new(json, "source_bytes", cli_json_number(images->converted.bytes));
    json_object_set_new(json, "decoded_bytes", cli_json_number(images->decoded_bytes));
    json_object_set_new(json, "packed_bytes", cli_json_number(images->packed_bytes));
    json_object_set_new(json, "reused", cli_json_number(images->reused));
    return json;
}

/* With pictures as the source has them. */
static uint64_t source_bytes(const pack_summary *summary)
{
    return summary->contents.all.bytes - summary->images.decoded_bytes +
           summary->images.converted.bytes;
}

static void print_text(const pack_options *options, const pack_summary *summary)
{
    const pack_contents *const contents = &summary->contents;
    cli_print_line("%s: %s, %s, %s%s%s", options->output,
                   cli_count(contents->all.count, "file").text,
                   cli_count(summary->written.name_count, "name").text,
                   cli_count(cli_warnings().count, "warning").text,
                   options->keys.sign != NULL ? ", signed" : "",
                   cli_cipher_key(&options->keys) != NULL ? ", encrypted" : "");
    cli_print_line("  size        %s before, %s after",
                   cli_size(source_bytes(summary) - contents->loose.bytes).text,
                   cli_size(summary->written.size).text);
    cli_print_line("  duplicates  %s, %s saved%s",
                   cli_count(contents->duplicates.count, "file").text,
                   cli_size(contents->duplicates.bytes).text,
                   contents->duplicates.count > 0 ? "; 'larder check' lists them" : "");
    if (images_are_asked_for(options)) {
        print_images(&summary->images);
    }
    if (options->level == 0) {
        print_default_level(options, summary);
    }
    if (contents->loose.count > 0) {
        const bool copied = options->loose_to != NULL;
        cli_print_line("  loose       %s, %s more, %s%s",
                       cli_count(contents->loose.count, "file").text,
                       cli_size(contents->loose.bytes).text,
                       copied ? "copied to " : "to ship with the pack; --loose-to copies them",
                       copied ? options->loose_to : "");
    }
    if (options->sources.count > 1) {
        cli_print_line("  replaced    %s, by later sources",
                       cli_count(summary->hidden_files, "file").text);
    }
    for (selection_step step = 0; step < SELECT_STEPS; step++) {
        if (selection_takes(options, step)) {
            cli_print_line(
                "  dropped     %s, %s, by %s", cli_count(summary->dropped[step].count, "file").text,
                cli_size(summary->dropped[step].bytes).text, options_of_step(options, step));
        }
    }
    if (options->orders.count > 0) {
        cli_print_line("  ordered     %s", cli_count(summary->ordered_files, "file").text);
    }
    if (contents->reused_blocks > 0) {
        cli_print_line("  reused      %s of the earlier pack",
                       cli_count(contents->reused_blocks, "block").text);
    }
}

static void print_json(const pack_summary *summary)
{
    const pack_contents *const contents = &summary->contents;
    const struct {
        const char *key;
        uint64_t number;
    } figures[] = {
        {"files", contents->all.count},
        {"names", summary->written.name_count},
        {"source_bytes", source_bytes(summary)},
        {"pack_bytes", summary->written.size},
        {"duplicate_files", contents->duplicates.count},
        {"duplicate_bytes", contents->duplicates.bytes},
        {"loose_files", contents->loose.count},
        {"loose_bytes", contents->loose.bytes},
        {"replaced_files", summary->hidden_files},
        {"unwanted_files", summary->dropped[SELECT_WANTED].count},
        {"unwanted_bytes", summary->dropped[SELECT_WANTED].bytes},
        {"thinned_files", summary->dropped[SELECT_THIN].count},
        {"thinned_bytes", summary->dropped[SELECT_THIN].bytes},
        {"excepted_files", summary->dropped[SELECT_EXCEPT].count},
        {"excepted_bytes", summary->dropped[SELECT_EXCEPT].bytes},
        {"ordered_files", summary->ordered_files},
        {"level", (uint64_t)summary->level},
        {"earlier_level", (uint64_t)summary->earlier_level},
        {"blocks", contents->block_count},
        {"reused_blocks", contents->reused_blocks},
    };
    json_t *const json = json_object();
    json_object_set_new(json, "id", cli_json_hash(&summary->written.id));
    for (size_t i = 0; i < LARDER_COUNT(figures); i++) {
        json_object_set_new(json, figures[i].key, cli_json_number(figures[i].number));
    }
    json_object_set_new(json, "images", images_as_json(&summary->images));
    json_object_set_new(json, "warnings", cli_json_texts(cli_warnings()));
    cli_print_json(json);
}

static void name_largest(const char *kind, const largest_paths *largest)
{
    if (largest->count > 0) {
        cli_note("the largest %s, as shipped:", kind);
    }
    for (size_t i = 0; i < largest->count; i++) {
        cli_note("%12s  %s", cli_size(largest->items[i].bytes).text, largest->items[i].path);
    }
}

static void explain_excess(const pack_options *options, const pack_summary *summary)
{
    const uint64_t loose = summary->contents.loose.bytes;
    const uint64_t size = summary->written.size + loose;
    cli_error("%s: not written, since %s would take %s, which is %s over the --max-size of %s",
              options->output, loose > 0 ? "it and its loose files" : "it", cli_size(size).text,
              cli_size(size - options->max_size).text, cli_size(options->max_size).text);
    name_largest("files", &summary->largest.files);
    name_largest("folders", &summary->largest.folders);
}

static pack_options options_of(const cli_arguments *arguments)
{
    pack_options options = arguments->pack;
    options.sources = arguments->operands;
    options.guard = arguments->guard;
    options.output = arguments->output;
    options.rules = arguments->input.rules;
    options.keys = arguments->input.keys;
    options.excludes = arguments->excludes;
    options.variants = arguments->check.variants;
    options.jobs = arguments->jobs;
    options.quiet = arguments->quiet;
    return options;
}

static cli_exit sum_up(const cli_arguments *arguments, const pack_options *options,
                       const pack_summary *summary)
{
    if (summary->is_too_large) {
        explain_excess(options, summary);
        return CLI_FOUND_FAULT;
    }
    if (arguments->json) {
        print_json(summary);
    } else if (!arguments->quiet) {
        print_text(options, summary);
    }
    return CLI_FINE;
}

cli_exit command_pack(const cli_arguments *arguments)
{
    const pack_options options = options_of(arguments);
    pack_summary summary = {0};
    larder_error error;
    const bool is_made = output_check(&arguments->guard, "-o", arguments->output, OUTPUT_PACK,
                                      &error) == LARDER_OK &&
                         pack_make(&options, &summary, &error) == LARDER_OK;
    const cli_exit result = is_made ? sum_up(arguments, &options, &summary) : cli_fail(&error);
    for (size_t i = 1; !is_made && i < options.sources.count; i++) {
        if (strcmp(error.file, options.sources.items[i]) == 0) {
            cli_note("that was taken for a source; if the shell expanded a glob, put it in quotes");
        }
    }
    images_release_summary(&summary.images);
    return result;
}
