/* The steps of making a pack, in order. */
#include "make_pack.h"

#include "../write/compressor.h"
#include "loose_copies.h"
#include "pack_rules.h"
#include "source_open.h"
#include "stale_merges.h"
#include "suspects.h"
#include "treatment.h"
#include "warnings.h"

static larder_status choose_files(const pack_options *options, const pack_rules *rules,
                                  pack_source *source, pack_summary *summary, larder_error *error)
{
    larder_status status = source_open(options, source, error);
    if (status == LARDER_OK) {
        warn_about_options(options, source, &rules->plan);
        summary->hidden_files = source->hidden_count;
        status = refuse_stale_merges(options, rules, source, error);
    }
    if (status == LARDER_OK) {
        status = selection_apply(options, rules, source, summary->dropped, error);
    }
    if (status == LARDER_OK) {
        warn_about_paths(options, source);
    }
    return status;
}

static larder_status write_contents(const pack_options *options, const pack_rules *rules,
                                    pack_source *source, cli_writer *writer, pack_summary *summary,
                                    larder_error *error)
{
    const encoder_options encoding = {options->level, options->jobs, options->output,
                                      options->keys};
    pack_encoder *const encoder = encoder_open(&encoding); /* before the listing takes memory */
    pack_layout layout = {0};
    larder_status status = choose_files(options, rules, source, summary, error);
    if (status == LARDER_OK) {
        status = images_convert(options, source, &summary->images, error);
    }
    if (status == LARDER_OK) {
        status = layout_plan(options, &rules->plan, source, &layout, error);
    }
    if (status == LARDER_OK) {
        summary->ordered_files = layout.ordered;
        summary->level = options->level != 0 ? options->level
                         : images_are_asked_for(options)
                             ? IMAGES_LEVEL
                             : default_level_for(layout.bytes_to_compress);
        summary->earlier_level = encoder_earlier_level(encoder);
        encoder_set_level(encoder, summary->level);
        status =
            contents_write(options, source, &layout, encoder, writer, &summary->contents, error);
    }
    layout_release(&layout);
    encoder_close(encoder);
    return status;
}

static larder_status write_index(pack_rules *rules, pack_source *source, cli_writer *writer,
                                 pack_summary *summary, larder_error *error)
{
    rules_add_spellings(rules, source);
    larder_index_plan plan = rules->plan;
    plan.files = summary->contents.files;
    plan.file_count = source->count;
    encoder_describe(summary->level, &plan);
    source_drop_list(source); /* building the index takes the most memory */
    const larder_status status = cli_writer_index(writer, &plan, error);
    contents_release(&summary->contents);
    return status == LARDER_OK ? cli_writer_seal(writer, &summary->written, error) : status;
}

/* Nothing on disk is replaced until the size is known, and every file has been judged. */
static larder_status write_pack(const pack_options *options, pack_rules *rules, cli_writer *writer,
                                pack_summary *summary, larder_error *error)
{
    const pack_contents *const contents = &summary->contents;
    pack_source source;
    loose_copies loose = {0};
    larder_status status = write_contents(options, rules, &source, writer, summary, error);
    if (status == LARDER_OK) {
        status = suspects_judge(options, &source, contents->suspects, error);
    }
    if (status == LARDER_OK) {
        status = loose_plan(options, &source, contents->files, &loose, error);
    }
    if (status == LARDER_OK) {
        images_tally_packed(&source, contents->shipped, &summary->images);
        if (options->max_size > 0) {
            largest_find(contents->files, contents->shipped, source.count, &summary->largest);
        }
        status = write_index(rules, &source, writer, summary, error);
    }
    summary->is_too_large =
        options->max_size > 0 && summary->written.size + contents->loose.bytes > options->max_size;
    const bool is_wanted = status == LARDER_OK && !summary->is_too_large;
    if (is_wanted) {
        status = loose_copy(&loose, error);
    }
    if (is_wanted && status == LARDER_OK) {
        status = cli_writer_commit(writer, error);
    }
    loose_close(&loose, status == LARDER_OK);
    contents_release(&summary->contents);
    source_close(&source);
    return status;
}

larder_status pack_make(const pack_options *options, pack_summary *summary, larder_error *error)
{
    pack_rules rules;
    cli_writer *writer = NULL;
    larder_status status = rules_read(options, &rules, error);
    if (status == LARDER_OK) {
        status = treatment_check_preset(options, error);
    }
    if (status == LARDER_OK) {
        status = images_check_options(options, error);
    }
    if (status == LARDER_OK) { /* before the writer makes directories for a mistyped command */
        status = source_check_operands(options, error);
    }
    if (status == LARDER_OK) {
        status = cli_writer_begin(options->output, &options->keys, &writer, error);
    }
    if (status == LARDER_OK) {
        status = write_pack(options, &rules, writer, summary, error);
    }
    cli_writer_close(writer);
    rules_release(&rules);
    /* The targets of a part's aliases may be in any other part. */
    const bool is_part =
        selection_takes(options, SELECT_WANTED) || selection_takes(options, SELECT_EXCEPT);
    if (status == LARDER_OK && options->rules.aliases != NULL && !is_part &&
        !summary->is_too_large) {
        warn_about_aliases(options);
    }
    return status;
}
