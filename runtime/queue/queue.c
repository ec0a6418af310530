/* The loading queue: how a request moves from one phase to the next, and who moves it. Functions
 * that take a queue are called with its lock held, but for those of <larder/queue.h>. */
#include "../../common/platform/thread.h"
#include "../context/options.h"
#include "tables.h"

enum {
    QUEUE_THREADS = 2,
    QUEUE_MOST_THREADS = 256,
    QUEUE_PUMP_MILLISECONDS = 4,
    QUEUE_MEMORY_LIMIT = 64 << 20,
    QUEUE_FINISH_NAP = 2,
    /* A small file of a local pack takes less time to read than a contended lock does to pass on.
     */
    BATCH_FILES = 64,
    BATCH_BYTES = 512 * 1024
};

/* Starts as zeroes. */
typedef struct load_list {
    larder_load_request *first, *last;
} load_list;

typedef struct source_in_use {
    const larder_source *source;
    size_t requests;
} source_in_use;

struct larder_queue {
    larder_context *context;
    larder_queue_options options;
    larder_os_thread *threads;
    uint32_t thread_count;

    larder_os_mutex lock;
    larder_os_condition has_work;
    larder_os_condition has_paused; /* a worker has found nothing more to do */
    bool is_closing;
    bool has_sleepers;
    uint32_t working; /* threads that are awake, or jobs that were submitted */

    larder_heap distant;
    larder_heap ready;
    load_list ended;

    /* Of the requests that are arriving, those that have news. The others are with a supplier,
     * which wakes them under its own lock, so this list has one that is taken last. */
    larder_os_mutex woken_lock;
    load_list woken;
    larder_buffer sources; /* source_in_use; only the pump takes any out */

    larder_ids ids;
    uint64_t next_order;

    uint64_t held_memory; /* stored blocks of remote packs */
    uint64_t read_memory; /* files that are being read, or wait for the pump */
    larder_queue_progress progress;
};

/* ---- Phases ---------------------------------------------------------------------------------- */

static void add_to_load_list(load_list *list, larder_load_request *request)
{
    request->next = NULL;
    *(list->first != NULL ? &list->last->next : &list->first) = request;
    list->last = request;
}

static void wake_request(larder_waiter *waiter)
{
    larder_load_request *const request =
        (larder_load_request *)(void *)((char *)waiter - offsetof(larder_load_request, waiter));
    larder_queue *const queue = request->queue;
    larder_os_lock(&queue->woken_lock);
    add_to_load_list(&queue->woken, request);
    larder_os_unlock(&queue->woken_lock);
}

/* Puts a request that is in no list or heap where its new phase belongs. */
static void enter_phase(larder_queue *queue, larder_load_request *request, larder_load_phase phase)
{
    request->phase =
        request->is_cancelled || larder_load_request_is_over(request) ? LARDER_LOAD_ENDED : phase;
    if (request->phase == LARDER_LOAD_DISTANT || request->phase == LARDER_LOAD_READY) {
        larder_heap_push(phase == LARDER_LOAD_READY ? &queue->ready : &queue->distant, request);
    } else if (request->phase == LARDER_LOAD_ARRIVING) {
        wake_request(&request->waiter);
    } else {
        add_to_load_list(&queue->ended, request);
    }
}

/* Progress never goes back. */
static void credit_progress(larder_queue *queue, larder_load_request *request, uint64_t bytes)
{
    if (bytes > request->credited && bytes <= request->asset.size) {
        queue->progress.bytes_done += bytes - request->credited;
        request->credited = bytes;
    }
}

/* ---- Requests whose blocks are on a server --------------------------------------------------- */

/* No worker waits for those: the pump asks for them, and makes a request ready once they have come.
 * Its work follows the news, not the number of requests that wait. */

static void count_sources(larder_queue *queue, const larder_load_request *request, bool is_new)
{
    for (size_t i = 0; i < LARDER_COUNT(request->remote_sources); i++) {
        if (request->remote_sources[i] == NULL) {
            continue;
        }
        source_in_use *used = queue->sources.data;
        source_in_use *const end = used + queue->sources.size / sizeof *used;
        while (used != end && used->source != request->remote_sources[i]) {
            used++;
        }
        if (used == end) {
            *used = (source_in_use){.source = request->remote_sources[i]};
            queue->sources.size += sizeof *used;
        }
        if (is_new) {
            used->requests++;
        } else if (--used->requests == 0) {
            *used = end[-1];
            queue->sources.size -= sizeof *used;
        }
    }
}

/* As many as the memory limit allows. */
static void ask_suppliers(larder_queue *queue)
{
    /* The other half is left for reading, so that a slow server does not hold local files up. */
    const uint64_t limit = queue->options.memory_limit;
    for (larder_load_request *request; (request = larder_heap_top(&queue->distant)) != NULL;) {
        const uint64_t held = queue->held_memory + request->remote_size;
        if (queue->held_memory > 0 && (held > limit / 2 || held + queue->read_memory > limit)) {
            return;
        }
        larder_heap_remove(&queue->distant, request);
        queue->held_memory = held;
        request->is_held = true;
        larder_load_request_hold(request);
        enter_phase(queue, request, LARDER_LOAD_ARRIVING);
    }
}

/* Lets the suppliers work, without the lock, and the first of them wait. False if it may not. */
static bool advance_suppliers(larder_queue *queue, uint32_t milliseconds)
{
    bool may_wait = true;
    for (size_t i = 0; i < queue->sources.size / sizeof(source_in_use); i++) {
        const larder_source *const source = ((const source_in_use *)queue->sources.data)[i].source;
        larder_os_unlock(&queue->lock);
        may_wait =
            source->supplier->advance(source->reader.user, i == 0 ? milliseconds : 0) && may_wait;
        larder_os_lock(&queue->lock);
    }
    return may_wait;
}

/* Passes on those that have arrived, failed or been cancelled. */
static void collect_woken(larder_queue *queue)
{
    larder_os_lock(&queue->woken_lock);
    larder_load_request *request = queue->woken.first;
    queue->woken = (load_list){0};
    larder_os_unlock(&queue->woken_lock);
    for (larder_load_request *next; request != NULL; request = next) {
        next = request->next;
        larder_shortfall shortfall;
        larder_error error;
        if (larder_plan_check(&request->content, &shortfall, &error) != LARDER_OK) {
            larder_load_request_fail(queue->context, request, &error);
        }
        const double share = 1 - (double)shortfall.missing / (double)request->remote_size;
        credit_progress(queue, request, (uint64_t)(share * (double)request->asset.size));
        const bool waits =
            shortfall.must_wait && !request->is_cancelled && request->result.status == LARDER_OK;
        if (!waits || !larder_load_request_add_waiter(request)) {
            enter_phase(queue, request, waits ? LARDER_LOAD_ARRIVING : LARDER_LOAD_READY);
        }
    }
}

/* ---- Who reads: the queue's threads, the game's jobs, or the pump ---------------------------- */

/* Whether a file could be started now. */
static bool has_file_to_read(const larder_queue *queue)
{
    const larder_load_request *const next = larder_heap_top(&queue->ready);
    return next != NULL && (next->is_charged || queue->read_memory == 0 ||
                            next->asset.size + queue->read_memory + queue->held_memory <=
                                queue->options.memory_limit);
}

static larder_load_request *take_batch(larder_queue *queue)
{
    const size_t share = queue->ready.count / queue->options.threads;
    load_list batch = {0};
    uint64_t bytes = 0;
    for (size_t count = 0; count <= share && count < BATCH_FILES && has_file_to_read(queue);
         count++) {
        larder_load_request *const request = larder_heap_top(&queue->ready);
        bytes += request->is_quick ? request->asset.size : BATCH_BYTES;
        if (count > 0 && bytes > BATCH_BYTES) {
            break;
        }
        larder_heap_remove(&queue->ready, request);
        queue->read_memory += request->is_charged ? 0 : request->asset.size;
        request->is_charged = true;
        request->phase = LARDER_LOAD_READING;
        add_to_load_list(&batch, request);
    }
    return batch.first;
}

static bool read_a_batch(larder_queue *queue)
{
    larder_load_request *const batch = take_batch(queue);
    if (batch == NULL) {
        return false;
    }
    larder_os_unlock(&queue->lock);
    for (larder_load_request *request = batch; request != NULL; request = request->next) {
        larder_load_request_read_part(queue->context, request);
    }
    larder_os_lock(&queue->lock);
    for (larder_load_request *request = batch, *next; request != NULL; request = next) {
        next = request->next;
        /* A block that was in the cache may have gone from it. */
        const bool must_wait = request->result.status == LARDER_NOT_READY && request->is_held;
        request->result.status = must_wait ? LARDER_OK : request->result.status;
        credit_progress(queue, request, request->cursor.position);
        enter_phase(queue, request, must_wait ? LARDER_LOAD_ARRIVING : LARDER_LOAD_READY);
    }
    return true;
}

static void work_until_paused(larder_queue *queue)
{
    while (read_a_batch(queue)) {
    }
    queue->working--;
    larder_os_wake_all(&queue->has_paused);
}

static void run_queue_job(void *job)
{
    larder_queue *const queue = job;
    larder_os_lock(&queue->lock);
    work_until_paused(queue);
    larder_os_unlock(&queue->lock);
}

static void run_queue_thread(void *user)
{
    larder_queue *const queue = user;
    larder_os_lock(&queue->lock);
    while (!queue->is_closing) {
        queue->working++;
        work_until_paused(queue);
        queue->has_sleepers = true;
        if (!queue->is_closing) {
            larder_os_wait(&queue->has_work, &queue->lock);
        }
    }
    larder_os_unlock(&queue->lock);
}

/* False if memory ran out. Having no threads is no failure. */
static bool start_workers(larder_queue *queue)
{
    const larder_queue_options *const options = &queue->options;
    if (options->no_threads || options->submit != NULL) {
        return true;
    }
    queue->threads = larder_allocate(&queue->context->allocator,
                                     (uint64_t)options->threads * sizeof *queue->threads);
    for (; queue->threads != NULL && queue->thread_count < options->threads;
         queue->thread_count++) {
        larder_os_thread *const thread = &queue->threads[queue->thread_count];
        *thread = (larder_os_thread){.run = run_queue_thread, .user = queue};
        if (!larder_os_thread_start(thread)) {
            break;
        }
    }
    return queue->threads != NULL;
}

/* Waits until none is left, once the queue is closing. */
static void stop_workers(larder_queue *queue)
{
    larder_os_wake_all(&queue->has_work);
    while (queue->working > 0) {
        larder_os_wait(&queue->has_paused, &queue->lock);
    }
    larder_os_unlock(&queue->lock);
    for (uint32_t i = 0; i < queue->thread_count; i++) {
        larder_os_thread_join(&queue->threads[i]);
    }
    larder_os_lock(&queue->lock);
    larder_release(&queue->context->allocator, queue->threads);
}

/* Gives the lock up, and sets idle workers to what is ready. */
static void unlock_and_wake_workers(larder_queue *queue)
{
    const larder_queue_options *const options = &queue->options;
    const bool has_work = has_file_to_read(queue);
    const bool wakes = has_work && queue->has_sleepers;
    size_t jobs = 0;
    if (has_work && options->submit != NULL) {
        jobs = larder_least(options->threads - queue->working, queue->ready.count);
        queue->working += (uint32_t)jobs;
    }
    queue->has_sleepers = queue->has_sleepers && !wakes;
    larder_os_unlock(&queue->lock);
    if (wakes) {
        larder_os_wake_all(&queue->has_work);
    }
    for (; jobs > 0; jobs--) { /* a job system may run one at once */
        options->submit(options->user, run_queue_job, queue);
    }
}

/* If there are no workers, reads for as long as a pump may. */
static void stand_in_for_workers(larder_queue *queue)
{
    if (queue->thread_count == 0 && queue->options.submit == NULL) {
        const uint64_t end = larder_os_milliseconds() + queue->options.pump_milliseconds;
        while (read_a_batch(queue) && larder_os_milliseconds() < end) {
        }
    }
}

/* ---- Asking ---------------------------------------------------------------------------------- */

static size_t requests_left(const larder_queue *queue)
{
    return queue->progress.files - queue->progress.files_done;
}

static larder_status admit_request(larder_queue *queue, larder_load_request *request,
                                   larder_error *error)
{
    if (queue->is_closing) {
        return LARDER_FAIL(error, LARDER_CANCELLED, request->result.name, "the queue is closing");
    }
    const bool is_remote = request->remote_size > 0;
    const size_t count = requests_left(queue) + 1;
    queue->sources.failed = false;
    if (!larder_heap_reserve(&queue->ready, count) ||
        (is_remote && !(larder_heap_reserve(&queue->distant, count) &&
                        larder_buffer_reserve(&queue->sources, 2 * sizeof(source_in_use)))) ||
        !larder_ids_give(&queue->ids, request)) {
        return LARDER_OUT_OF_MEMORY(error, request->result.name);
    }
    if (count == 1) {
        queue->progress = (larder_queue_progress){0};
    }
    queue->progress.files++;
    queue->progress.bytes += request->asset.size;
    request->order = queue->next_order++;
    count_sources(queue, request, true);
    enter_phase(queue, request, is_remote ? LARDER_LOAD_DISTANT : LARDER_LOAD_READY);
    return LARDER_OK;
}

larder_status larder_queue_load(larder_queue *queue, const char *name, int priority,
                                larder_loaded_fn on_loaded, void *user, larder_load_id *id,
                                larder_error *error)
{
    if (id != NULL) {
        *id = 0;
    }
    if (name == NULL || on_loaded == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, name,
                           "a request needs a name and a callback");
    }
    larder_load_request *const request = larder_load_request_new(queue->context, name);
    if (request == NULL) {
        return LARDER_OUT_OF_MEMORY(error, name);
    }
    request->queue = queue;
    request->waiter.wake = wake_request;
    request->priority = priority;
    request->on_loaded = on_loaded;
    request->user = user;
    larder_os_lock(&queue->lock);
    const larder_status status = admit_request(queue, request, error);
    if (status == LARDER_OK && id != NULL) {
        *id = request->result.id;
    }
    unlock_and_wake_workers(queue);
    if (status != LARDER_OK) {
        larder_load_request_free(queue->context, request);
    }
    return status;
}

/* After a change to its priority, or its cancellation. In the other phases it is looked at soon. */
static void place_again(larder_queue *queue, larder_load_request *request)
{
    const larder_load_phase phase = request->phase;
    if (phase == LARDER_LOAD_DISTANT || phase == LARDER_LOAD_READY) {
        larder_heap_remove(phase == LARDER_LOAD_READY ? &queue->ready : &queue->distant, request);
        enter_phase(queue, request, phase);
    } else if (phase == LARDER_LOAD_ARRIVING && request->is_cancelled && request->awaited != NULL) {
        request->awaited->supplier->wake_early(request->awaited->reader.user, &request->waiter);
    }
}

bool larder_queue_cancel(larder_queue *queue, larder_load_id id)
{
    larder_os_lock(&queue->lock);
    larder_load_request *const request = larder_ids_find(&queue->ids, id);
    if (request != NULL) {
        request->is_cancelled = true;
        place_again(queue, request);
    }
    unlock_and_wake_workers(queue);
    return request != NULL;
}

bool larder_queue_set_priority(larder_queue *queue, larder_load_id id, int priority)
{
    larder_os_lock(&queue->lock);
    larder_load_request *const request = larder_ids_find(&queue->ids, id);
    if (request != NULL) {
        request->priority = priority;
        place_again(queue, request);
        if (request->phase == LARDER_LOAD_ARRIVING) {
            larder_load_request_hold(request);
            larder_load_request_let_go(request);
        }
    }
    unlock_and_wake_workers(queue);
    return request != NULL;
}

void larder_queue_get_progress(larder_queue *queue, larder_queue_progress *progress)
{
    larder_os_lock(&queue->lock);
    queue->progress.memory = queue->held_memory + queue->read_memory;
    larder_write_progress(progress, LARDER_LAYOUT(larder_queue_progress, memory), &queue->progress);
    larder_os_unlock(&queue->lock);
}

/* ---- Delivering ------------------------------------------------------------------------------ */

/* Called without the lock. */
static void tell_the_game(larder_context *context, larder_load_request *request)
{
    larder_loaded *const result = &request->result;
    if (request->is_held) {
        larder_load_request_let_go(request);
    }
    larder_error plain;
    result->status = request->is_cancelled ? LARDER_CANCELLED : result->status;
    if (result->status != LARDER_OK) {
        larder_describe(&plain, result->status, result->name, "%s",
                        larder_status_text(result->status));
        result->error = request->error != NULL && !request->is_cancelled ? request->error : &plain;
        larder_free(context, result->bytes.data);
        result->bytes = (larder_bytes){0};
    }
    request->on_loaded(request->user, result);
    result->error = NULL;
}

/* Only those that have ended so far, or a pump might never return. */
static void deliver_ended(larder_queue *queue)
{
    larder_load_request *request = queue->ended.first;
    queue->ended = (load_list){0};
    for (larder_load_request *next; request != NULL; request = next) {
        next = request->next;
        larder_ids_withdraw(&queue->ids, request->result.id);
        count_sources(queue, request, false);
        credit_progress(queue, request, request->asset.size);
        const uint64_t held = request->is_held ? request->remote_size : 0;
        const uint64_t read = request->is_charged ? request->asset.size : 0;
        larder_os_unlock(&queue->lock);
        tell_the_game(queue->context, request);
        larder_load_request_free(queue->context, request);
        larder_os_lock(&queue->lock);
        queue->held_memory -= held;
        queue->read_memory -= read;
        queue->progress.files_done++;
    }
}

size_t larder_queue_pump(larder_queue *queue)
{
    larder_os_lock(&queue->lock);
    ask_suppliers(queue);
    (void)advance_suppliers(queue, 0);
    collect_woken(queue);
    stand_in_for_workers(queue);
    unlock_and_wake_workers(queue);

    larder_os_lock(&queue->lock);
    deliver_ended(queue);
    const size_t left = requests_left(queue);
    unlock_and_wake_workers(queue);
    return left;
}

/* Sleeps, unless another pump would get somewhere at once. False if it may not. */
static bool wait_for_a_pumps_worth(larder_queue *queue)
{
    if (queue->working > 0 || (queue->thread_count > 0 && has_file_to_read(queue))) {
        larder_os_wait_at_most(&queue->has_paused, &queue->lock, QUEUE_FINISH_NAP);
        return true;
    }
    return queue->ended.first != NULL || has_file_to_read(queue) ||
           advance_suppliers(queue, QUEUE_FINISH_NAP);
}

larder_status larder_queue_finish(larder_queue *queue, larder_error *error)
{
    bool goes_on = true;
    while (goes_on && larder_queue_pump(queue) > 0) {
        larder_os_lock(&queue->lock);
        goes_on = wait_for_a_pumps_worth(queue);
        larder_os_unlock(&queue->lock);
    }
    return goes_on
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_NOT_READY, NULL,
                             "files are still arriving, and may not be waited for; go on pumping");
}

/* ---- Opening and closing --------------------------------------------------------------------- */

static larder_status read_queue_options(larder_queue_options *options,
                                        const larder_queue_options *given, larder_error *error)
{
    const larder_status status = larder_read_options(
        options, LARDER_LAYOUT(larder_queue_options, memory_limit), given, error);
    if (status == LARDER_OK && options->no_threads && options->submit != NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "a queue takes `submit` or `no_threads`, not both");
    }
    if (status == LARDER_OK && options->threads > QUEUE_MOST_THREADS) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, NULL, "a queue has at most %d threads",
                           QUEUE_MOST_THREADS);
    }
    options->threads = options->threads != 0 ? options->threads : QUEUE_THREADS;
    options->memory_limit = options->memory_limit != 0 ? options->memory_limit : QUEUE_MEMORY_LIMIT;
    if (options->pump_milliseconds == 0) {
        options->pump_milliseconds = QUEUE_PUMP_MILLISECONDS;
    }
    return status;
}

larder_status larder_queue_open(larder_context *context, const larder_queue_options *options,
                                larder_queue **queue, larder_error *error)
{
    *queue = NULL;
    larder_queue_options chosen;
    const larder_status status = read_queue_options(&chosen, options, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_allocator *const allocator = &context->allocator;
    larder_queue *const opened = larder_allocate(allocator, sizeof *opened);
    if (opened == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    *opened = (larder_queue){.context = context,
                             .options = chosen,
                             .distant.entries.allocator = allocator,
                             .ready.entries.allocator = allocator,
                             .sources.allocator = allocator,
                             .ids.slots.allocator = allocator};
    larder_os_mutex_init(&opened->lock);
    larder_os_mutex_init(&opened->woken_lock);
    larder_os_condition_init(&opened->has_work);
    larder_os_condition_init(&opened->has_paused);
    if (!start_workers(opened)) {
        larder_queue_close(opened);
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    *queue = opened;
    return LARDER_OK;
}

void larder_queue_close(larder_queue *queue)
{
    if (queue == NULL) {
        return;
    }
    larder_os_lock(&queue->lock);
    queue->is_closing = true;
    size_t position = 0;
    for (larder_load_request *request;
         (request = larder_ids_next(&queue->ids, &position)) != NULL;) {
        request->is_cancelled = true;
        place_again(queue, request);
    }
    stop_workers(queue);
    collect_woken(queue);
    deliver_ended(queue);
    larder_os_unlock(&queue->lock);

    larder_buffer_release(&queue->distant.entries);
    larder_buffer_release(&queue->ready.entries);
    larder_buffer_release(&queue->sources);
    larder_buffer_release(&queue->ids.slots);
    larder_os_condition_destroy(&queue->has_paused);
    larder_os_condition_destroy(&queue->has_work);
    larder_os_mutex_destroy(&queue->woken_lock);
    larder_os_mutex_destroy(&queue->lock);
    larder_release(&queue->context->allocator, queue);
}
