/* Finding the strings in source code, and how each is used.
 *
 * This is no parser. Brackets make groups; a group is a row of expressions; an expression is a row
 * of operands between joining operators. Whatever else it meets only ends an expression. */
#include "literals.h"

#include "../../../common/names.h"
#include "../../support/table.h"
#include "../text/holes.h"
#include "../text/slices.h"
#include "escapes.h"

enum { MAX_NESTING = 128, MAX_WRAPPING = 4 };

typedef struct literal_search {
    language syntax;
    LIST_OF(token) tokens;
    size_t *closers; /* for each opening bracket, the token that closes it */
    uint32_t stretch;
    uint64_t
        lua_blocks; /* a bit for each open block, the innermost lowest: whether it is an `if` */
    literal_visitor visitor;
} literal_search;

/* Tokens from `first` up to `end`. */
typedef struct token_range {
    size_t first;
    size_t end;
} token_range;

static const larder_name no_word = {"", 0};

/* ---- Tokens ---------------------------------------------------------------------------------- */

/* Past either end, a TOKEN_END. */
static token token_at(const literal_search *scan, size_t at)
{
    return at < scan->tokens.count ? scan->tokens.items[at] : (token){.text = no_word};
}

static bool is_any_sign(token sign, const char *letters)
{
    return sign.kind == TOKEN_SIGN && sign.text.text[0] && strchr(letters, sign.text.text[0]);
}

static larder_name word_at(const literal_search *scan, size_t at)
{
    const token word = token_at(scan, at);
    return word.kind == TOKEN_WORD ? word.text : no_word;
}

/* "`a${b}c`" becomes "a" + (b) + "c". */
static void add_token(literal_search *scan, token next)
{
    const token join = {.kind = TOKEN_JOIN, .text = no_word, .line = next.line};
    if (next.kind == TOKEN_TEMPLATE_OPEN) {
        LIST_ADD(scan->tokens, join);
        next = (token){.kind = TOKEN_SIGN, .text = {"(", 1}, .line = next.line};
    } else if (next.kind == TOKEN_TEMPLATE_CLOSE) {
        LIST_ADD(scan->tokens, (token){.kind = TOKEN_SIGN, .text = {")", 1}, .line = next.line});
        next = join;
    }
    LIST_ADD(scan->tokens, next);
}

/* A bracket that is never closed, or lies too deep, keeps a closer of 0 and opens no group. */
static void pair_brackets(literal_search *scan)
{
    scan->closers = cli_allocate(scan->tokens.count, sizeof *scan->closers);
    size_t open[MAX_NESTING];
    size_t depth = 0;
    for (size_t i = 0; i < scan->tokens.count; i++) {
        if (is_any_sign(scan->tokens.items[i], "([{")) {
            if (depth < MAX_NESTING) {
                open[depth] = i;
            }
            depth++;
        } else if (is_any_sign(scan->tokens.items[i], ")]}") && depth > 0 &&
                   --depth < MAX_NESTING) {
            scan->closers[open[depth]] = i;
        }
    }
}

/* The token after this one, or after the group that it opens. */
static size_t after(const literal_search *scan, size_t at)
{
    return (scan->closers[at] ? scan->closers[at] : at) + 1;
}

static bool is_keyword(token word)
{
    static const char *const keywords[] = {
        "return", "co_return", "throw", "else",   "case",  "and",    "or",    "not", "then",
        "do",     "end",       "if",    "elseif", "while", "for",    "until", "in",  "local",
        "repeat", "function",  "const", "var",    "let",   "switch", NULL};
    return token_is_one_of(word, keywords);
}

/* ---- Expressions ----------------------------------------------------------------------------- */

static bool ends_value(token last)
{
    return last.kind == TOKEN_WORD || last.kind == TOKEN_STRING || last.kind == TOKEN_VALUE ||
           is_any_sign(last, ")]}");
}

static bool continues_expression(const literal_search *scan, size_t at)
{
    const token next = token_at(scan, at);
    const token last = token_at(scan, at - 1);
    if (next.kind == TOKEN_WORD) {
        /* Two values in a row are two statements, but in C a macro may continue a string. */
        return (!is_keyword(next) || last.kind == TOKEN_JOIN || last.kind == TOKEN_MEMBER) &&
               (!ends_value(last) || (scan->syntax == LANGUAGE_C && last.kind == TOKEN_STRING));
    }
    if (next.kind == TOKEN_STRING) {
        return !ends_value(last) || (scan->syntax == LANGUAGE_C && last.kind != TOKEN_SIGN);
    }
    if (token_is_sign(next, '{')) {
        return scan->syntax == LANGUAGE_LUA || !is_any_sign(last, ")");
    }
    return next.kind == TOKEN_JOIN || next.kind == TOKEN_VALUE || next.kind == TOKEN_MEMBER ||
           is_any_sign(next, "([*/%-#");
}

static bool starts_expression(token first)
{
    return (first.kind == TOKEN_WORD && !is_keyword(first)) || first.kind == TOKEN_STRING ||
           first.kind == TOKEN_VALUE || is_any_sign(first, "([{");
}

static size_t expression_end(const literal_search *scan, size_t first, size_t limit)
{
    size_t end = after(scan, first);
    const bool is_block = token_is_sign(token_at(scan, first), '{');
    while (!is_block && end < limit && continues_expression(scan, end)) {
        end = after(scan, end);
    }
    return end;
}

static bool is_juxtaposed(const literal_search *scan, size_t at)
{
    const token_kind left = token_at(scan, at - 1).kind;
    const token_kind right = token_at(scan, at).kind;
    return (left == TOKEN_STRING && (right == TOKEN_STRING || right == TOKEN_WORD)) ||
           (left == TOKEN_WORD && right == TOKEN_STRING);
}

static token_range operand_at(const literal_search *scan, size_t first, size_t limit)
{
    size_t end = after(scan, first);
    while (end < limit && token_at(scan, end).kind != TOKEN_JOIN && !is_juxtaposed(scan, end)) {
        end = after(scan, end);
    }
    return (token_range){first, end};
}

/* The last word of "a", "a.b" or "a::b", and where it ends. */
static size_t end_of_name(const literal_search *scan, token_range operand)
{
    size_t end = operand.first;
    while (end < operand.end && token_at(scan, end).kind == TOKEN_WORD) {
        const bool goes_on = end + 2 < operand.end && token_at(scan, end + 1).kind == TOKEN_MEMBER;
        if (!goes_on) {
            return end + 1;
        }
        end += 2;
    }
    return operand.first;
}

/* The expression in "(...)", "std::string(...)" or "(...).c_str()". Empty for other operands. */
static token_range wrapped_in(const literal_search *scan, token_range operand)
{
    static const char *const wrappers[] = {"string", "String", "_T", "TEXT", "path", NULL};
    static const char *const views[] = {"c_str", "data", NULL};
    const size_t open = end_of_name(scan, operand);
    if (open + 2 >= operand.end || !token_is_sign(token_at(scan, open), '(') ||
        (open > operand.first && !token_is_one_of(token_at(scan, open - 1), wrappers))) {
        return (token_range){0, 0};
    }
    const token_range inside = {open + 1, scan->closers[open]};
    const bool is_all =
        inside.end + 1 == operand.end ||
        (inside.end + 5 == operand.end && token_is_one_of(token_at(scan, inside.end + 2), views));
    return is_all && inside.first < inside.end &&
                   expression_end(scan, inside.first, inside.end) == inside.end
               ? inside
               : (token_range){0, 0};
}

/* ---- Visiting -------------------------------------------------------------------------------- */

typedef struct builder {
    literal *found; /* where the expression stands */
    decoded text;
    size_t strings;
    size_t operands;
    size_t wrapping;
} builder;

static void scan_group(literal_search *scan, token_range inside, literal around);

/* Fills in the call that the bracket at `open` makes. */
static literal call_at(const literal_search *scan, size_t open, literal around)
{
    around.callee = is_keyword(token_at(scan, open - 1)) ? no_word : word_at(scan, open - 1);
    const bool is_member = token_at(scan, open - 2).kind == TOKEN_MEMBER;
    around.receiver = word_at(scan, open - (is_member ? 3 : 2));
    around.subject = word_at(scan, open + 1);
    around.list = no_word;
    around.is_fragment = false;
    return around;
}

static void visit_word(const literal_search *scan, size_t at, const literal *around)
{
    const token next = token_at(scan, at + 1);
    const bool is_argument = is_any_sign(token_at(scan, at - 1), "(,") && is_any_sign(next, ",)");
    const source_word word = {.text = token_at(scan, at).text,
                              .callee = is_argument ? around->callee : no_word,
                              .assigns = around->key,
                              .line = token_at(scan, at).line,
                              .is_assigned = token_is_sign(next, '=') || next.kind == TOKEN_APPEND};
    if (scan->visitor.on_word) {
        scan->visitor.on_word(scan->visitor.user, &word);
    }
}

/* Visits the words and groups of an operand that is no string. */
static void scan_operand(literal_search *scan, token_range operand, literal around)
{
    for (size_t at = operand.first; at < operand.end; at = after(scan, at)) {
        const token next = token_at(scan, at);
        literal inner = around;
        if (next.kind == TOKEN_WORD) {
            visit_word(scan, at, &around);
        } else if (next.kind == TOKEN_STRING) {
            inner.is_fragment = true; /* ("%d.png"):format(n), "a.png".length */
            scan_group(scan, (token_range){at, at + 1}, inner);
        } else if (scan->closers[at]) {
            if (at > operand.first && token_is_sign(next, '(')) {
                inner = call_at(scan, at, around);
            } else if (!token_is_sign(next, '(')) {
                inner.list = around.key.length > 0 ? around.key : around.list;
                inner.is_fragment = false;
                inner.receiver = no_word;
            }
            scan->stretch += token_is_sign(next, '{');
            scan_group(scan, (token_range){at + 1, scan->closers[at]}, inner);
            scan->stretch += token_is_sign(next, '{');
        }
    }
}

static bool is_spelt_like_constant(larder_name word)
{
    const size_t start = word.length > 1 && strchr("k_", word.text[0]) ? 1 : 0;
    return word.length > 0 && word.text[start] >= 'A' && word.text[start] <= 'Z';
}

static void add_hole(const literal_search *scan, builder *build, token_range operand)
{
    static const char *const counters[] = {"to_string", NULL};
    const size_t name_end = end_of_name(scan, operand);
    const token name = token_at(scan, name_end > operand.first ? name_end - 1 : SIZE_MAX);
    if (name_end == operand.end && is_spelt_like_constant(name.text)) {
        decode_verbatim(&build->text, larder_name_of(CONSTANT_MARK));
        decode_verbatim(&build->text, name.text);
        decode_verbatim(&build->text, larder_name_of(CONSTANT_MARK));
    } else {
        const bool is_number = token_is_one_of(name, counters);
        decode_verbatim(&build->text, larder_name_of(is_number ? HOLE_NUMBER : HOLE_TEXT));
    }
    for (size_t at = operand.first; build->operands == 1 && at < operand.end;
         at = after(scan, at)) {
        if (token_at(scan, at).kind == TOKEN_WORD) {
            build->found->origin = token_at(scan, at).text;
        }
    }
}

static void add_operands(literal_search *scan, builder *build, token_range expression)
{
    static const char *const suffixes[] = {"s", "sv", NULL};
    for (size_t at = expression.first; at < expression.end;) {
        const token first = token_at(scan, at);
        if (first.kind == TOKEN_JOIN) {
            at++;
            continue;
        }
        const token_range operand = operand_at(scan, at, expression.end);
        const token_range inside = wrapped_in(scan, operand);
        const bool is_alone = operand.first == expression.first && operand.end == expression.end;
        if (first.kind == TOKEN_STRING && operand.end == at + 1) {
            build->found->line = build->strings++ ? build->found->line : first.line;
            build->operands++;
            decode_string(&build->text, first, scan->syntax);
        } else if (inside.end > 0 && build->wrapping < MAX_WRAPPING) {
            build->wrapping++;
            add_operands(scan, build, inside);
            build->wrapping--;
        } else if (!token_is_one_of(first, suffixes) || !is_juxtaposed(scan, at)) {
            build->operands++;
            add_hole(scan, build, operand);
            literal around = *build->found;
            around.is_fragment |= !is_alone || around.is_appended;
            scan_operand(scan, operand, around);
        }
        at = operand.end;
    }
}

/* The word in `word = ...`, `word[] = ...`, `word += ...` and `{word: ...}`. */
static larder_name key_before(const literal_search *scan, size_t first)
{
    const token sign = token_at(scan, first - 1);
    const bool is_array = token_is_sign(token_at(scan, first - 2), ']') &&
                          token_is_sign(token_at(scan, first - 3), '[');
    const bool is_entry = scan->syntax == LANGUAGE_JAVASCRIPT && token_is_sign(sign, ':') &&
                          is_any_sign(token_at(scan, first - 3), "{,");
    return token_is_sign(sign, '=') || sign.kind == TOKEN_APPEND || is_entry
               ? word_at(scan, first - (is_array ? 4 : 2))
               : no_word;
}

static void scan_expression(literal_search *scan, token_range expression, literal found)
{
    const token before = token_at(scan, expression.first - 1);
    const token next = token_at(scan, expression.end);
    if (scan->syntax != LANGUAGE_C && before.kind == TOKEN_WORD && !is_keyword(before) &&
        token_at(scan, expression.first).kind == TOKEN_STRING) {
        found = call_at(scan, expression.first, found); /* require "menu", import "./a.js" */
    } else if (scan->syntax == LANGUAGE_C && token_is_sign(before, ':') &&
               word_at(scan, expression.first - 2).length > 0) {
        found.callee = word_at(scan, expression.first - 2); /* [Sprite spriteWithFile:@"a.png"] */
    }
    found.key = key_before(scan, expression.first);
    found.is_member = token_at(scan, expression.first - 3).kind == TOKEN_MEMBER;
    found.origin = no_word;
    found.line = token_at(scan, expression.first).line;
    found.stretch = scan->stretch;
    found.is_appended = before.kind == TOKEN_APPEND;
    found.is_fragment |= before.kind == TOKEN_COMPARE || next.kind == TOKEN_COMPARE;
    found.is_later_argument = token_is_sign(before, ',');
    found.more_arguments = token_is_sign(next, ',');
    found.next = found.more_arguments ? token_at(scan, expression.end + 1).text : no_word;

    builder build;
    build.found = &found;
    build.text.length = build.strings = build.operands = build.wrapping = 0;
    build.text.is_no_name = false;
    if (before.kind == TOKEN_JOIN) {
        decode_verbatim(&build.text, larder_name_of(HOLE_TEXT));
    }
    add_operands(scan, &build, expression);
    if (token_at(scan, expression.end - 1).kind == TOKEN_JOIN) {
        decode_verbatim(&build.text, larder_name_of(HOLE_TEXT));
    }
    static const char *const appenders[] = {"append", NULL};
    if (token_is_one_of((token){.kind = TOKEN_WORD, .text = found.callee}, appenders) &&
        found.receiver.length > 0) {
        found.is_appended = true;
        found.key = found.receiver;
    }
    if ((build.strings > 0 || found.is_appended) && build.text.length > 0 &&
        !build.text.is_no_name) {
        /* A bundler's "text!menu.json" names its loader first. */
        const char *bang =
            scan->syntax == LANGUAGE_JAVASCRIPT ? strrchr(build.text.text, '!') : NULL;
        found.text = bang && has_fixed_extension(bang) ? bang + 1 : build.text.text;
        scan->visitor.on_literal(scan->visitor.user, &found);
    }
}

/* Returns whether the keyword starts a branch of C or JavaScript. */
static bool track_keyword(literal_search *scan, token word)
{
    static const char *const branches[] = {"if", "else", "elseif", "case", NULL};
    static const char *const turns[] = {"for", "while", "do", "end", "until", "function", NULL};
    static const char *const lua_openers[] = {"if", "function", "do", "repeat", NULL};
    static const char *const lua_closers[] = {"end", "until", NULL};
    const bool is_branch = token_is_one_of(word, branches);
    scan->stretch += is_branch || token_is_one_of(word, turns);
    if (scan->syntax != LANGUAGE_LUA) {
        return is_branch;
    }
    if (token_is_one_of(word, lua_openers)) {
        scan->lua_blocks = scan->lua_blocks << 1 | is_branch;
    } else if (token_is_one_of(word, lua_closers)) {
        scan->lua_blocks >>= 1;
    }
    return false;
}

static void scan_group(literal_search *scan, token_range inside, literal around)
{
    const uint32_t first_stretch = scan->stretch;
    bool in_branch = false;
    for (size_t at = inside.first; at < inside.end;) {
        const token next = token_at(scan, at);
        const bool is_expression = starts_expression(next);
        const size_t end = is_expression ? expression_end(scan, at, inside.end) : at + 1;
        if (is_expression) {
            literal found = around;
            found.is_conditional |= in_branch || scan->lua_blocks != 0;
            /* A function's body is no argument of the call that the function is passed to. */
            if (scan->stretch != first_stretch || token_is_sign(token_at(scan, end), ';')) {
                found.callee = found.receiver = found.list = no_word;
            }
            scan_expression(scan, (token_range){at, end}, found);
        } else if (next.kind == TOKEN_WORD) {
            in_branch |= track_keyword(scan, next);
        }
        if (in_branch && is_any_sign(token_at(scan, end - 1), ";}")) {
            in_branch = false;
            scan->stretch++;
        }
        at = end;
    }
}

char *without_constants(const char *text)
{
    char *plain = cli_copy(text);
    size_t length = 0;
    bool in_constant = false;
    for (const char *at = text; *at; at++) {
        if (*at == *CONSTANT_MARK) {
            in_constant = !in_constant;
        }
        if (!in_constant) {
            plain[length++] = (char)(*at == *CONSTANT_MARK ? *HOLE_TEXT : *at);
        }
    }
    plain[length] = '\0';
    return plain;
}

void scan_literals(language syntax, const char *source, size_t size, literal_visitor visitor)
{
    literal_search scan = {.syntax = syntax, .visitor = visitor};
    lexer input = {.syntax = syntax,
                   .at = source,
                   .end = source + size,
                   .is_legacy_text = !text_is_utf8((larder_name){source, size})};
    for (token next = lexer_next(&input); next.kind != TOKEN_END; next = lexer_next(&input)) {
        add_token(&scan, next);
    }
    pair_brackets(&scan);
    const literal nowhere = {
        .callee = no_word, .receiver = no_word, .subject = no_word, .list = no_word};
    scan_group(&scan, (token_range){0, scan.tokens.count}, nowhere);
    free(scan.tokens.items);
    free(scan.closers);
}
