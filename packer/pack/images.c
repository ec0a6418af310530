/* Each picture is one job. Its new bytes wait in a temporary file beside the output, so the rest of
 * the packer reads it like any other file, and memory holds only the pictures being worked on. */
#include "images.h"

#include "../../common/error.h"
#include "../../common/names.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/stored.h"
#include "../support/table.h"
#include "../support/workers.h"
#include "treatment.h"

enum {
    /* What all threads may hold together. A picture that needs more is converted alone. */
    SHARED_MEMORY = 256 * 1024 * 1024,
    LARGEST_FILE = 256 * 1024 * 1024
};

typedef struct picture_task {
    source_file *file;
    uint64_t source_size;
    image_form asked;
    image_form made;
    image_obstacle obstacle;
    bool is_reused;
} picture_task;

typedef struct converter {
    const pack_options *options;
    pack_source *source;
    LIST_OF(picture_task) tasks;
    cli_pack earlier;
    larder_decoder *decoders; /* by thread */

    larder_os_mutex mutex; /* guards all below, and the source's draft */
    larder_os_condition memory_freed;
    uint64_t memory_held;
    uint64_t bytes_done;
    uint64_t bytes_total;
} converter;

/* ---- The options ----------------------------------------------------------------------------- */

/* IMAGE_FORMS if FORM[:GLOB] names none. */
static image_form form_named_by(const char *rule)
{
    const larder_name name = {rule, strcspn(rule, ":")};
    image_form form = IMAGE_KEEP;
    while (form < IMAGE_FORMS &&
           larder_name_compare(name, larder_name_of(image_form_name(form))) != 0) {
        form++;
    }
    return form;
}

static const char *glob_of(const char *rule)
{
    const char *const colon = strchr(rule, ':');
    return colon != NULL ? colon + 1 : "*";
}

larder_status images_check_options(const pack_options *options, larder_error *error)
{
    for (size_t i = 0; i < options->images.count; i++) {
        const char *const rule = options->images.items[i];
        if (form_named_by(rule) == IMAGE_FORMS || *glob_of(rule) == '\0') {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                               "--images takes keep, png or pvr, and then perhaps "
                               "':' and a glob, not '%s'",
                               rule);
        }
    }
    if (options->image_growth != 0 && options->images.count == 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "--image-growth needs --images");
    }
    return LARDER_OK;
}

bool images_are_asked_for(const pack_options *options)
{
    for (size_t i = 0; i < options->images.count; i++) {
        if (form_named_by(options->images.items[i]) != IMAGE_KEEP) {
            return true;
        }
    }
    return false;
}

bool images_may_convert(const char *path)
{
    return larder_name_equal_folded(larder_name_of(larder_extension(path)), larder_name_of(".png"));
}

/* `matched` has a flag for each rule. */
static image_form form_asked_for(larder_strings rules, const char *path, bool *matched)
{
    image_form form = IMAGE_KEEP;
    if (images_may_convert(path)) {
        for (size_t i = 0; i < rules.count; i++) {
            if (cli_glob_matches(glob_of(rules.items[i]), path)) {
                form = form_named_by(rules.items[i]);
                matched[i] = true;
            }
        }
    }
    return form;
}

static void list_tasks(converter *self)
{
    const larder_strings rules = self->options->images;
    bool *const matched = cli_allocate(rules.count, sizeof *matched);
    for (size_t i = 0; i < self->source->count; i++) {
        source_file *const file = &self->source->files[i];
        const image_form asked = form_asked_for(rules, file->path, matched);
        if (asked != IMAGE_KEEP) {
            LIST_ADD(self->tasks, (picture_task){file, file->size, asked, IMAGE_KEEP, 0, false});
            self->bytes_total += file->size;
        }
    }
    /* The parts of a game share their options, and each holds only some of the pictures. */
    const bool is_part = self->options->includes.count + self->options->needed_by.count +
                                 self->options->excepts.count >
                             0 ||
                         self->options->thin;
    for (size_t i = 0; i < rules.count && !is_part; i++) {
        if (!matched[i] && strchr(rules.items[i], ':') != NULL) {
            cli_warning("--images '%s' matches no PNG", rules.items[i]);
        }
    }
    free(matched);
}

/* ---- The earlier pack ------------------------------------------------------------------------ */

/* The file that it has at a picture's path, if that bears this very mark. Otherwise no bytes. */
static image_file take_from_earlier(const converter *self, const cli_job *job, const char *path,
                                    const larder_image_mark *wanted, uint64_t largest)
{
    const larder_pack *const pack = self->earlier.pack;
    larder_file file;
    if (pack == NULL || !stored_find(pack, path, &file) || file.size > largest ||
        file.size < LARDER_MARKED_HEAD_SIZE) {
        return (image_file){0};
    }
    const size_t size = (size_t)file.size;
    uint8_t *const bytes = cli_require(malloc(size));
    larder_image_mark mark;
    if (stored_read_start(pack, &file, &self->decoders[job->thread], bytes, size) &&
        larder_read_image_mark(bytes, size, &mark) && memcmp(&mark, wanted, sizeof mark) == 0) {
        return (image_file){bytes, size};
    }
    free(bytes);
    return (image_file){0};
}

/* ---- One picture, on any thread -------------------------------------------------------------- */

static void hold_memory(converter *self, uint64_t bytes)
{
    larder_os_lock(&self->mutex);
    while (self->memory_held > 0 && self->memory_held + bytes > SHARED_MEMORY) {
        larder_os_wait(&self->memory_freed, &self->mutex);
    }
    self->memory_held += bytes;
    larder_os_unlock(&self->mutex);
}

static void free_memory(converter *self, uint64_t bytes)
{
    larder_os_lock(&self->mutex);
    self->memory_held -= bytes;
    larder_os_wake_all(&self->memory_freed);
    larder_os_unlock(&self->mutex);
}

static larder_status convert(converter *self, const cli_job *job, const uint8_t *bytes,
                             uint64_t memory, larder_error *error)
{
    picture_task *const task = &self->tasks.items[job->number];
    const size_t size = (size_t)task->source_size;
    const int growth =
        self->options->image_growth != 0 ? self->options->image_growth : IMAGE_DEFAULT_GROWTH;
    const larder_image_mark mark = image_mark_for(bytes, size, task->asked, (uint8_t)growth);
    image_choice choice = {
        .file = take_from_earlier(self, job, task->file->path, &mark, memory - size)};
    task->is_reused = choice.file.bytes != NULL;
    if (task->is_reused) {
        choice.form = image_form_of(choice.file.bytes, &mark);
    } else {
        choice = image_choose(bytes, size, &mark);
    }
    task->made = choice.form;
    task->obstacle = choice.obstacle;
    if (choice.form == IMAGE_KEEP) {
        return LARDER_OK;
    }
    larder_os_lock(&self->mutex);
    const larder_status status = source_replace(self->source, task->file, self->options->output,
                                                choice.file.bytes, choice.file.size, error);
    larder_os_unlock(&self->mutex);
    free(choice.file.bytes);
    return status;
}

/* What can be told before the file is given any memory. */
static larder_status look_at_head(const converter *self, picture_task *task, image_shape *shape,
                                  larder_error *error)
{
    if (treatment_of(self->options, task->file->path) != TREAT_COMPRESS) {
        task->obstacle = IMAGE_NOT_COMPRESSED;
        return LARDER_OK;
    }
    uint8_t head[LARDER_MARKED_HEAD_SIZE];
    const size_t size = larder_least(task->source_size, sizeof head);
    const larder_status status = source_read(self->source, task->file, 0, head, size, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_image_mark mark;
    task->obstacle = image_read_shape(head, size, shape);
    if (task->obstacle == IMAGE_NOT_A_PNG && larder_read_image_mark(head, size, &mark)) {
        task->obstacle = IMAGE_DECODED_ALREADY;
    } else if (task->obstacle == IMAGE_NO_OBSTACLE && task->source_size > LARGEST_FILE) {
        task->obstacle = IMAGE_TOO_LARGE;
    }
    return LARDER_OK;
}

static larder_status run_task(void *user, const cli_job *job, larder_error *error)
{
    converter *const self = user;
    picture_task *const task = &self->tasks.items[job->number];
    image_shape shape = {0};
    larder_status status = cli_check_interrupt(self->options->output, error);
    if (status == LARDER_OK) {
        status = look_at_head(self, task, &shape, error);
    }
    if (status == LARDER_OK && task->obstacle == IMAGE_NO_OBSTACLE) {
        const size_t size = (size_t)task->source_size;
        const uint64_t memory = image_memory_needed(size, &shape);
        hold_memory(self, memory);
        uint8_t *const bytes = cli_require(malloc(size));
        status = source_read(self->source, task->file, 0, bytes, size, error);
        if (status == LARDER_OK) {
            status = convert(self, job, bytes, memory, error);
        }
        free(bytes);
        free_memory(self, memory);
    }
    larder_os_lock(&self->mutex);
    self->bytes_done += task->source_size;
    cli_progress("decoding pictures", self->bytes_done, self->bytes_total);
    larder_os_unlock(&self->mutex);
    return status;
}

/* ---- All of them ----------------------------------------------------------------------------- */

static larder_status run_tasks(converter *self, larder_error *error)
{
    const size_t threads = (size_t)self->options->jobs;
    larder_error ignored; /* without an earlier pack, it only takes longer */
    if (cli_pack_open(&self->options->keys, self->options->output, &self->earlier, &ignored) !=
        LARDER_OK) {
        cli_pack_close(&self->earlier);
    }
    self->decoders = cli_allocate(threads, sizeof *self->decoders);
    for (size_t i = 0; i < threads; i++) {
        self->decoders[i].allocator = &cli_allocator;
    }
    larder_os_mutex_init(&self->mutex);
    larder_os_condition_init(&self->memory_freed);

    const cli_work work = {self->tasks.count, threads, run_task, NULL, self};
    const larder_status status = cli_run_jobs(&work, error);

    larder_os_condition_destroy(&self->memory_freed);
    larder_os_mutex_destroy(&self->mutex);
    for (size_t i = 0; i < threads; i++) {
        larder_decoder_release(&self->decoders[i]);
    }
    free(self->decoders);
    cli_pack_close(&self->earlier);
    return status;
}

static void tally_task(const picture_task *task, images_summary *summary)
{
    if (task->made != IMAGE_KEEP) {
        tally_add(&summary->made[task->made], task->source_size);
        tally_add(&summary->converted, task->source_size);
        summary->decoded_bytes += task->file->size;
        summary->reused += task->is_reused;
        return;
    }
    tally_add(&summary->kept[task->obstacle], task->source_size);
    if (summary->first_kept[task->obstacle] == NULL) {
        summary->first_kept[task->obstacle] = cli_copy(task->file->path);
    }
}

larder_status images_convert(const pack_options *options, pack_source *source,
                             images_summary *summary, larder_error *error)
{
    if (options->images.count == 0) {
        return LARDER_OK;
    }
    converter self = {.options = options, .source = source};
    list_tasks(&self);
    const larder_status status = self.tasks.count > 0 ? run_tasks(&self, error) : LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < self.tasks.count; i++) {
        tally_task(&self.tasks.items[i], summary);
    }
    free(self.tasks.items);
    return status;
}

void images_tally_packed(const pack_source *source, const uint64_t *shipped,
                         images_summary *summary)
{
    for (size_t i = 0; i < source->count; i++) {
        summary->packed_bytes += source->files[i].is_replaced ? shipped[i] : 0;
    }
}

void images_release_summary(images_summary *summary)
{
    for (size_t i = 0; i < IMAGE_OBSTACLES; i++) {
        free((void *)summary->first_kept[i]);
    }
}
