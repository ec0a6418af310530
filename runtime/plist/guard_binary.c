/* Walking a binary plist as libplist will, but allocating nothing, to learn what it grows into.
 *
 * The file is "bplist00", the objects, a table of their offsets, and a trailer. An object starts
 * with a byte of type and length; containers hold the numbers of other objects. */
#include "guard.h"

enum { HEADER_SIZE = 8, TRAILER_SIZE = 32, LENGTH_FOLLOWS = 0xF };

typedef enum object_type {
    SIMPLE = 0x0,
    INTEGER = 0x1,
    REAL = 0x2,
    DATE = 0x3,
    DATA = 0x4,
    ASCII = 0x5,
    UTF16 = 0x6,
    UID = 0x8,
    ARRAY = 0xA,
    SET = 0xC,
    DICTIONARY = 0xD
} object_type;

typedef struct object {
    object_type type;
    uint64_t length;
    const uint8_t *body;
    uint64_t room; /* from the body to the end of the objects */
} object;

typedef struct walker {
    const uint8_t *bytes;
    size_t size;
    const char *label;
    larder_error *error;
    unsigned offset_size;
    unsigned reference_size;
    uint64_t object_count;
    uint64_t table;

    uint64_t values;
    uint64_t content_size;
    unsigned depth;
    const uint8_t *open[LARDER_PLIST_MAX_DEPTH]; /* the containers around the object in hand */
} walker;

static uint64_t big_endian(const uint8_t *at, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) {
        value = value << 8 | at[i];
    }
    return value;
}

static larder_status broken(const walker *self, const char *cause)
{
    return LARDER_FAIL(self->error, LARDER_BAD_SYNTAX, self->label, "is a broken binary plist: %s",
                       cause);
}

/* A long length is an integer object of its own, in front of the body. */
static bool take_length(object *found)
{
    if (found->room == 0 || found->body[0] >> 4 != INTEGER) {
        return false;
    }
    const unsigned size = 1U << (found->body[0] & 0xF);
    if (size > 8 || size >= found->room) {
        return false;
    }
    found->length = big_endian(found->body + 1, size);
    found->body += 1 + size;
    found->room -= 1 + size;
    return true;
}

static bool find_object(const walker *self, uint64_t number, object *found)
{
    if (number >= self->object_count) {
        return false;
    }
    const uint64_t offset =
        big_endian(self->bytes + self->table + number * self->offset_size, self->offset_size);
    if (offset < HEADER_SIZE || offset >= self->table) {
        return false;
    }
    const uint8_t marker = self->bytes[offset];
    *found = (object){(object_type)(marker >> 4), marker & 0xFU, self->bytes + offset + 1,
                      self->table - offset - 1};
    return found->length != LENGTH_FOLLOWS || found->type < DATA || found->type == UID ||
           take_length(found);
}

static bool is_utf16(const uint8_t *units, uint64_t count)
{
    bool awaits_low = false;
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t unit = big_endian(units + 2 * i, 2);
        if (unit == 0 || ((unit & 0xFC00) == 0xDC00) != awaits_low) {
            return false;
        }
        awaits_low = (unit & 0xFC00) == 0xD800;
    }
    return !awaits_low;
}

static larder_status visit_content(walker *self, const object *content)
{
    const unsigned unit_size = content->type == UTF16 ? 2 : 1;
    if (content->length > content->room / unit_size) {
        return broken(self, "a value is cut short");
    }
    self->content_size += content->length * unit_size;
    if (self->content_size > LARDER_PLIST_MAX_SIZE) {
        return LARDER_FAIL(self->error, LARDER_OVER_LIMIT, self->label,
                           "with its shared values copied, it " LARDER_PLIST_TOO_LARGE);
    }
    const larder_name text = {(const char *)content->body, (size_t)content->length};
    if ((content->type == ASCII && larder_utf8_span(text) != text.length) ||
        (content->type == UTF16 && !is_utf16(content->body, content->length))) {
        return LARDER_FAIL(self->error, LARDER_BAD_ENCODING, self->label,
                           "holds a string that is not Unicode text");
    }
    return LARDER_OK;
}

static larder_status count_value(walker *self)
{
    if (++self->values > LARDER_PLIST_MAX_VALUES) {
        return LARDER_FAIL(self->error, LARDER_OVER_LIMIT, self->label, LARDER_PLIST_TOO_MANY);
    }
    /* Each value takes a byte of the file, unless its container is shared. */
    if (self->values > self->size + LARDER_PLIST_MAX_GROWTH) {
        return LARDER_FAIL(self->error, LARDER_OVER_LIMIT, self->label,
                           "its shared references expand past the limit of 250,000 values more "
                           "than it has bytes");
    }
    return LARDER_OK;
}

static larder_status visit(walker *self, uint64_t number, bool is_key);

static larder_status visit_container(walker *self, const object *container)
{
    const unsigned columns = container->type == DICTIONARY ? 2 : 1;
    if (container->length > container->room / self->reference_size / columns) {
        return broken(self, "a container is cut short");
    }
    for (unsigned i = 0; i < self->depth; i++) {
        if (self->open[i] == container->body) {
            return broken(self, "a container holds itself");
        }
    }
    if (self->depth == LARDER_PLIST_MAX_DEPTH) {
        return LARDER_FAIL(self->error, LARDER_OVER_LIMIT, self->label, LARDER_PLIST_TOO_DEEP);
    }
    self->open[self->depth++] = container->body;
    larder_status status = LARDER_OK;
    for (uint64_t i = 0; i < container->length * columns && status == LARDER_OK; i++) {
        const uint8_t *const reference = container->body + i * self->reference_size;
        status = visit(self, big_endian(reference, self->reference_size),
                       container->type == DICTIONARY && i < container->length);
    }
    self->depth--;
    return status;
}

static bool is_whole_scalar(const object *scalar)
{
    const uint64_t length = scalar->length;
    switch (scalar->type) {
    case SIMPLE:
        return length == 8 || length == 9; /* false and true */
    case INTEGER:
        return length <= 4 && 1U << length <= scalar->room;
    case REAL:
        return (length == 2 || length == 3) && 1U << length <= scalar->room;
    case DATE:
        return length == 3 && 8 <= scalar->room;
    case UID:
        return length < 8 && length < scalar->room;
    default:
        return false;
    }
}

static larder_status visit(walker *self, uint64_t number, bool is_key)
{
    object found;
    if (!find_object(self, number, &found)) {
        return broken(self, "a reference leads nowhere");
    }
    const bool is_string = found.type == ASCII || found.type == UTF16;
    if (is_key) {
        return is_string ? visit_content(self, &found) : broken(self, "a key is not a string");
    }
    const larder_status status = count_value(self);
    if (status != LARDER_OK) {
        return status;
    }
    if (is_string || found.type == DATA) {
        return visit_content(self, &found);
    }
    if (found.type == ARRAY || found.type == SET || found.type == DICTIONARY) {
        return visit_container(self, &found);
    }
    return is_whole_scalar(&found) ? LARDER_OK : broken(self, "a value is of no known type");
}

larder_status larder_plist_guard_binary(const uint8_t *bytes, size_t size, const char *label,
                                        larder_error *error)
{
    walker self = {.bytes = bytes, .size = size, .label = label, .error = error};
    if (size < HEADER_SIZE + TRAILER_SIZE) {
        return broken(&self, "it is cut short");
    }
    const uint64_t table_end = size - TRAILER_SIZE;
    const uint8_t *const trailer = bytes + table_end;
    self.offset_size = trailer[6];
    self.reference_size = trailer[7];
    self.object_count = big_endian(trailer + 8, 8);
    self.table = big_endian(trailer + 24, 8);
    if (self.offset_size < 1 || self.offset_size > 8 || self.reference_size < 1 ||
        self.reference_size > 8 || self.table > table_end ||
        self.object_count > (table_end - self.table) / self.offset_size) {
        return broken(&self, "it is cut short, or its trailer is damaged");
    }
    return visit(&self, big_endian(trailer + 16, 8), false);
}
