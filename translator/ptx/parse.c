/* Recursive descent straight over the characters. An error empties the rest of the input, so every
 * loop ends by itself and no caller has to check. */
#include "translator/ptx/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 64, MAX_NAME = 1024 };

bool ptx_text_is(ptx_text text, const char *string) {
  return strlen(string) == (size_t)text.length &&
         (text.length == 0 || memcmp(text.start, string, text.length) == 0);
}

void ptx_parse_fail(ptx_parser *p, const char *error) {
  if (!p->error)
    p->error = error, p->failed_at = p->at;
  p->at = "";
}

static void refuse(ptx_parser *p, const char *error) {
  p->unsupported |= !p->error;
  ptx_parse_fail(p, error);
}

char ptx_parse_peek(ptx_parser *p) {
  for (;;) {
    if (isspace((unsigned char)*p->at)) {
      p->at++;
    } else if (strncmp(p->at, "//", 2) == 0) {
      p->at += strcspn(p->at, "\n");
    } else if (strncmp(p->at, "/*", 2) == 0) {
      const char *end = strstr(p->at + 2, "*/");
      if (end)
        p->at = end + 2;
      else
        ptx_parse_fail(p, "a comment is not closed");
    } else {
      return *p->at;
    }
  }
}

bool ptx_parse_accept(ptx_parser *p, char c) {
  if (ptx_parse_peek(p) != c)
    return false;
  p->at++;
  return true;
}

void ptx_parse_expect(ptx_parser *p, char c, const char *error) {
  if (!ptx_parse_accept(p, c))
    ptx_parse_fail(p, error);
}

void ptx_parse_skip(ptx_parser *p, char end) {
  for (char next; (next = ptx_parse_peek(p)) && next != end;) {
    const char *close = next == '"' ? strchr(p->at + 1, '"') : NULL;
    p->at = (close ? close : p->at) + 1;
  }
  ptx_parse_expect(p, end, end == ';' ? "expected ';'" : "expected '}'");
}

static bool continues_name(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static bool starts_name(char c) {
  return c == '%' || (continues_name(c) && !isdigit((unsigned char)c));
}

/* A modifier may start with a digit (.2d) and hold colons (.L2::evict_last). */
ptx_text ptx_parse_word(ptx_parser *p, bool is_modifier) {
  const char *start = p->at;
  int length = *start == '%';
  while (length < MAX_NAME) {
    if (continues_name(start[length]))
      length++;
    else if (is_modifier && strncmp(start + length, "::", 2) == 0)
      length += 2;
    else
      break;
  }
  p->at += length;
  if (length == 0)
    ptx_parse_fail(p, "expected a name");
  if (length >= MAX_NAME)
    ptx_parse_fail(p, "a name is too long");
  return (ptx_text){start, length};
}

ptx_text ptx_parse_name(ptx_parser *p) {
  if (!starts_name(ptx_parse_peek(p)))
    ptx_parse_fail(p, "expected a name");
  return ptx_parse_word(p, false);
}

static bool at_warp_size(const ptx_parser *p) {
  return strncmp(p->at, "WARP_SZ", 7) == 0 && !continues_name(p->at[7]);
}

static uint64_t integer_literal(ptx_parser *p) {
  bool binary = p->at[0] == '0' && tolower((unsigned char)p->at[1]) == 'b';
  const char *digits = p->at + (binary ? 2 : 0);
  if (!isdigit((unsigned char)*digits)) {
    ptx_parse_fail(p, "expected an operand");
    return 0;
  }
  char *end;
  errno = 0;
  uint64_t value = strtoull(digits, &end, binary ? 2 : 0);
  p->at = end + (*end == 'U');
  if (errno || continues_name(*p->at))
    ptx_parse_fail(p, "a number is malformed");
  return value;
}

static uint64_t unary(ptx_parser *p, int nesting) {
  if (nesting > MAX_NESTING) {
    ptx_parse_fail(p, "an expression is nested too deeply");
    return 0;
  }
  if (ptx_parse_accept(p, '-'))
    return -unary(p, nesting + 1);
  if (ptx_parse_accept(p, '+'))
    return unary(p, nesting + 1);
  if (ptx_parse_accept(p, '~'))
    return ~unary(p, nesting + 1);
  if (ptx_parse_accept(p, '!'))
    return !unary(p, nesting + 1);
  if (ptx_parse_accept(p, '(')) {
    uint64_t value = ptx_parse_expression(p, 0, nesting + 1);
    ptx_parse_expect(p, ')', "expected ')'");
    return value;
  }
  if (at_warp_size(p)) {
    p->at += strlen("WARP_SZ");
    return 32;
  }
  return integer_literal(p);
}

static uint64_t apply(ptx_parser *p, char operation, uint64_t a, uint64_t b) {
  /* The result of these depends on a signedness that is not tracked here. */
  if (strchr("/%>", operation) && (a | b) >> 63) {
    ptx_parse_fail(p, "a constant expression divides or shifts a negative number");
    return 0;
  }
  if (strchr("/%", operation) && b == 0) {
    ptx_parse_fail(p, "a constant expression divides by zero");
    return 0;
  }
  switch (operation) {
  case '|':
    return a | b;
  case '^':
    return a ^ b;
  case '&':
    return a & b;
  case '<':
    return b < 64 ? a << b : 0;
  case '>':
    return b < 64 ? a >> b : 0;
  case '+':
    return a + b;
  case '-':
    return a - b;
  case '*':
    return a * b;
  case '/':
    return b ? a / b : 0;
  default:
    return b ? a % b : 0;
  }
}

uint64_t ptx_parse_expression(ptx_parser *p, int precedence, int nesting) {
  static const struct {
    const char *text;
    int precedence;
  } operators[] = {{"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4},
                   {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6},  {"%", 6}};
  const size_t count = sizeof operators / sizeof *operators;
  uint64_t value = unary(p, nesting);
  for (;;) {
    ptx_parse_peek(p);
    size_t i = 0;
    while (i < count && strncmp(p->at, operators[i].text, strlen(operators[i].text)) != 0)
      i++;
    if (i == count || operators[i].precedence <= precedence)
      return value;
    p->at += strlen(operators[i].text);
    uint64_t right = ptx_parse_expression(p, operators[i].precedence, nesting + 1);
    value = apply(p, operators[i].text[0], value, right);
  }
}

static bool float_literal(ptx_parser *p, ptx_term *term) {
  bool negative = *p->at == '-';
  const char *start = p->at + (negative || *p->at == '+');
  int letter = *start == '0' ? tolower((unsigned char)start[1]) : 0;
  size_t digits = strspn(start, "0123456789");
  char *end;
  if (letter == 'f' || letter == 'd') {
    term->kind = letter == 'f' ? PTX_TERM_FLOAT : PTX_TERM_DOUBLE;
    if (strspn(start + 2, "0123456789abcdefABCDEF") != (letter == 'f' ? 8 : 16)) {
      ptx_parse_fail(p, "a number is malformed");
      return true;
    }
    term->bits = strtoull(start + 2, &end, 16);
  } else if (start[digits] == '.' || (digits && tolower((unsigned char)start[digits]) == 'e')) {
    double value = strtod(start, &end);
    term->kind = PTX_TERM_DOUBLE;
    memcpy(&term->bits, &value, sizeof value);
  } else {
    return false;
  }
  term->bits ^= (uint64_t)negative << (term->kind == PTX_TERM_FLOAT ? 31 : 63);
  p->at = end;
  if (end == start || continues_name(*end))
    ptx_parse_fail(p, "a number is malformed");
  return true;
}

bool ptx_parse_at_name(ptx_parser *p) { return starts_name(ptx_parse_peek(p)) && !at_warp_size(p); }

ptx_term ptx_parse_term(ptx_parser *p) {
  ptx_term result = {.kind = PTX_TERM_NAME};
  ptx_parser ahead = *p;
  if (ptx_parse_accept(&ahead, '!') && ptx_parse_at_name(&ahead)) {
    result.inverted = true;
    *p = ahead;
  }
  if (ptx_parse_at_name(p)) {
    result.name = ptx_parse_name(p);
    if (*p->at == '.') {
      p->at++;
      result.selector = ptx_parse_word(p, false);
    }
  } else if (!float_literal(p, &result)) {
    result.kind = PTX_TERM_INTEGER;
    result.bits = ptx_parse_expression(p, 0, 0);
  }
  return result;
}

static void operand(ptx_parser *p, ptx_operand *result) {
  if (ptx_parse_accept(p, '{')) {
    result->form = PTX_VECTOR;
    do
      result->terms[result->count++] = ptx_parse_term(p);
    while (result->count < PTX_MAX_TERMS && ptx_parse_accept(p, ','));
    if (ptx_parse_accept(p, ','))
      refuse(p, "a vector this long is not supported");
    ptx_parse_expect(p, '}', "expected '}'");
  } else if (ptx_parse_accept(p, '[')) {
    result->form = PTX_ADDRESS;
    result->terms[result->count++] = ptx_parse_term(p);
    if (ptx_parse_peek(p) == '+' || ptx_parse_peek(p) == '-')
      result->offset = ptx_parse_expression(p, 0, 0);
    if (ptx_parse_accept(p, ','))
      refuse(p, "an address with coordinates is not supported");
    ptx_parse_expect(p, ']', "expected ']'");
  } else {
    result->terms[result->count++] = ptx_parse_term(p);
    if (ptx_parse_accept(p, '|')) {
      result->form = PTX_PAIR;
      result->terms[result->count++] = ptx_parse_term(p);
    }
  }
}

static void modifiers(ptx_parser *p, ptx_statement *s) {
  while (ptx_parse_accept(p, '.')) {
    if (s->modifier_count == PTX_MAX_MODIFIERS) {
      ptx_parse_fail(p, "there are too many modifiers");
      return;
    }
    s->modifiers[s->modifier_count++] = ptx_parse_word(p, true);
    if (!p->error && s->kind == PTX_INSTRUCTION && p->at - s->name.start < MAX_NAME)
      s->spelling.length = (int)(p->at - s->name.start);
  }
}

static void next_register(ptx_parser *p, ptx_statement *s) {
  s->kind = PTX_REGISTER;
  modifiers(&(ptx_parser){.at = p->declared}, s);
  s->name = ptx_parse_name(p);
  if (ptx_parse_accept(p, '<')) {
    s->numbered = true;
    s->count = unary(p, 0);
    ptx_parse_expect(p, '>', "expected '>'");
  }
  if (!ptx_parse_accept(p, ',')) {
    p->declared = NULL;
    ptx_parse_expect(p, ';', "expected ';'");
  }
}

/* Returns false for a directive that means nothing here. */
static bool directive(ptx_parser *p, ptx_statement *s) {
  const char *start = p->at++;
  ptx_text directive = ptx_parse_word(p, false);
  s->spelling = (ptx_text){start, directive.length + 1};
  if (ptx_text_is(directive, "pragma")) {
    ptx_parse_skip(p, ';');
    return false;
  }
  if (p->in_module && (ptx_text_is(directive, "loc") || ptx_text_is(directive, "file"))) {
    p->at += strcspn(p->at, "\n");
    return false;
  }
  if (p->in_module && !ptx_text_is(directive, "reg")) {
    s->kind = PTX_DIRECTIVE;
    s->name = directive;
    s->rest = p->at;
    ptx_parse_skip(p, ';');
    return true;
  }
  if (!ptx_text_is(directive, "reg")) {
    refuse(p, "this directive is not supported");
    return true;
  }
  s->kind = PTX_REGISTER;
  p->declared = p->at;
  modifiers(p, s);
  s->modifier_count = 0;
  next_register(p, s);
  return true;
}

static void instruction_or_label(ptx_parser *p, ptx_statement *s) {
  if (ptx_parse_accept(p, '@')) {
    s->guarded = true;
    s->guard.inverted = ptx_parse_accept(p, '!');
    s->guard.name = ptx_parse_name(p);
  }
  s->spelling = s->name = ptx_parse_name(p);
  if (!s->guarded && ptx_parse_accept(p, ':')) {
    s->kind = PTX_LABEL;
    return;
  }
  modifiers(p, s);
  if (p->in_module && ptx_text_is(s->name, "call")) {
    s->rest = p->at;
    ptx_parse_skip(p, ';');
    return;
  }
  if (ptx_parse_accept(p, ';'))
    return;
  do
    operand(p, &s->operands[s->operand_count++]);
  while (s->operand_count < PTX_MAX_OPERANDS && ptx_parse_accept(p, ','));
  if (ptx_parse_accept(p, ','))
    refuse(p, "this many operands are not supported");
  ptx_parse_expect(p, ';', "expected ';'");
}

bool ptx_next(ptx_parser *p, ptx_statement *s) {
  for (;;) {
    memset(s, 0, sizeof *s);
    ptx_parse_peek(p);
    s->start = p->at;
    if (p->declared)
      next_register(p, s);
    else if (ptx_parse_peek(p) == '\0')
      return false;
    else if (ptx_parse_accept(p, '{'))
      s->kind = PTX_OPEN;
    else if (ptx_parse_accept(p, '}'))
      s->kind = PTX_CLOSE;
    else if (ptx_parse_peek(p) != '.' && ptx_parse_peek(p) != ';')
      instruction_or_label(p, s);
    else if (ptx_parse_accept(p, ';') || !directive(p, s))
      continue;
    return !p->error;
  }
}
