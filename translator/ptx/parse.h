/* A parser for PTX text. It knows the grammar but no instruction, hands out one statement at a
 * time and allocates nothing: every name points into the text. */
#ifndef CUDASHIM_TRANSLATOR_PTX_PARSE_H
#define CUDASHIM_TRANSLATOR_PTX_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PTX_MAX_MODIFIERS = 16, PTX_MAX_OPERANDS = 8, PTX_MAX_TERMS = 8 };

typedef struct {
  const char *start;
  int length;
} ptx_text;

/* The two arguments of "%.*s". */
#define PTX_TEXT(text) (text).length, (text).start

typedef enum {
  PTX_TERM_NAME,
  PTX_TERM_INTEGER,
  PTX_TERM_FLOAT,  /* 0f3F800000 */
  PTX_TERM_DOUBLE, /* 0d3FF0000000000000 or 1.0 */
} ptx_term_kind;

typedef struct {
  ptx_term_kind kind;
  bool inverted; /* !p */
  ptx_text name;
  ptx_text selector; /* the x of %tid.x, the b0 of r.b0 */
  uint64_t bits;     /* of a literal */
} ptx_term;

typedef enum {
  PTX_SINGLE,  /* a */
  PTX_PAIR,    /* a|b */
  PTX_VECTOR,  /* {a, b} */
  PTX_ADDRESS, /* [a + offset] */
} ptx_operand_form;

typedef struct {
  ptx_operand_form form;
  int count;
  ptx_term terms[PTX_MAX_TERMS];
  uint64_t offset;
} ptx_operand;

typedef enum {
  PTX_INSTRUCTION,
  PTX_REGISTER, /* one name of a .reg directive, whose types are the modifiers */
  PTX_LABEL,
  PTX_OPEN,
  PTX_CLOSE,
  PTX_DIRECTIVE, /* in a whole module, any other: `name` is without its dot */
} ptx_statement_kind;

typedef struct {
  ptx_statement_kind kind;
  const char *start;
  const char *rest;  /* what follows a directive's name or a call's modifiers, and is not parsed */
  ptx_text name;     /* the opcode, the register or the label */
  ptx_text spelling; /* the opcode with its modifiers */
  bool guarded;
  ptx_term guard;
  int modifier_count;
  ptx_text modifiers[PTX_MAX_MODIFIERS]; /* without their dots */
  int operand_count;
  ptx_operand operands[PTX_MAX_OPERANDS];
  bool numbered; /* r<count> declares r0 and up */
  uint64_t count;
} ptx_statement;

/* Set `at` to a string and the rest to zero. A copy of a parser reads ahead without moving it. */
typedef struct {
  const char *at;
  const char *failed_at;
  const char *error;    /* why ptx_next stopped early, or null */
  bool unsupported;     /* that error is a limit of ours, and the text may be good */
  const char *declared; /* the types of a .reg directive that has more names to come */
  bool in_module;       /* the text is a function's body in a whole module */
} ptx_parser;

/* Returns false at the end of the text or at an error. After an error, `statement` still has its
 * name and spelling if the parser got that far. */
bool ptx_next(ptx_parser *parser, ptx_statement *statement);

bool ptx_text_is(ptx_text text, const char *string);

/* The parts of the grammar, for a module's directives. An error empties the rest of the input. */
void ptx_parse_fail(ptx_parser *p, const char *error);
/* Skips spaces and comments. */
char ptx_parse_peek(ptx_parser *p);
bool ptx_parse_accept(ptx_parser *p, char c);
void ptx_parse_expect(ptx_parser *p, char c, const char *error);
ptx_text ptx_parse_word(ptx_parser *p, bool is_modifier);
bool ptx_parse_at_name(ptx_parser *p);
ptx_text ptx_parse_name(ptx_parser *p);
/* Takes the operators that bind tighter than `precedence`. A caller starts with two zeros. */
uint64_t ptx_parse_expression(ptx_parser *p, int precedence, int nesting);
ptx_term ptx_parse_term(ptx_parser *p);
/* Up to the next `end` that is in no comment or string, and past it. */
void ptx_parse_skip(ptx_parser *p, char end);

#endif
