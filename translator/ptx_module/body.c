/* The statements of a function that inline PTX does not have: variables, vector registers, calls,
 * returns and tables of branches. */
#include "reader.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_DEPTH = 256 };

/* A vector register and its width, or a table of branches and its text. */
typedef struct {
  const char *name, *targets;
  int width;
} Named;

typedef struct {
  Reader *r;
  ptx_text last_label;
  List named;
} Body;

static const Named *find_named(const Body *b, const ptx_term *term) {
  for (size_t i = b->named.count; i-- && !term->selector.length;)
    if (ptx_text_is(term->name, ((Named *)b->named.items[i])->name))
      return b->named.items[i];
  return NULL;
}

static void add_named(Body *b, Named named) {
  list_add(&b->named, memcpy(NEW(Named, 1), &named, sizeof named));
}

static ptx_text part_name(const char *vector, char letter) {
  return (ptx_text){format("%s.%c", vector, letter), (int)strlen(vector) + 2};
}

static void declare_register(Body *b) {
  ptx_state *s = &b->r->s;
  const ptx_statement *d = &s->statement;
  int vector = d->modifier_count == 2 ? ptx_find_word("v2 v4", d->modifiers[0]) : -1;
  const ptx_type *type = vector < 0 || d->numbered ? NULL : ptx_type_named(d->modifiers[1]);
  if (!type) {
    ptx_declare(s);
    return;
  }
  add_named(b, (Named){copy_of(d->name), .width = 2 << vector});
  for (int i = 0; i < 2 << vector; i++) {
    LLVMValueRef variable = ptx_variable(s, ptx_llvm_type(s, *type));
    ptx_declare_register(s, part_name(copy_of(d->name), "xyzw"[i]), variable);
    ptx_declare_register(s, part_name(copy_of(d->name), "rgba"[i]), variable);
  }
}

static void spell_out_vectors(Body *b) {
  ptx_statement *statement = &b->r->s.statement;
  for (int i = 0; i < statement->operand_count; i++) {
    ptx_operand *operand = &statement->operands[i];
    const Named *vector = operand->form == PTX_SINGLE ? find_named(b, operand->terms) : NULL;
    if (!vector || !vector->width)
      continue;
    *operand = (ptx_operand){PTX_VECTOR, .count = vector->width};
    for (int k = 0; k < vector->width; k++)
      operand->terms[k].name = part_name(vector->name, "xyzw"[k]);
  }
}

static void declare_variables(Reader *r, Space space) {
  ptx_state *s = &r->s;
  ptx_parser p = {.at = s->statement.rest};
  Declaration d = read_declaration(r, &p, space);
  for (;; read_declarator(r, &p, &d)) {
    const char *name = format("%s.%.*s.%u", name_of(s->function), PTX_TEXT(d.name), s->serial++);
    ptx_declare_address(
        s, d.name,
        space < SHARED ? local_memory(r, &d)
                       : LLVMConstPointerCast(define_variable(r, &p, name, &d, LLVMInternalLinkage),
                                              LLVMPointerTypeInContext(s->context, 0)));
    if (!ptx_parse_accept(&p, ','))
      break;
  }
  ptx_parse_expect(&p, ';', "expected ';'");
  check(r, &p);
}

static void read_directive(Body *b) {
  const ptx_statement *statement = &b->r->s.statement;
  int space = ptx_find_word(SPACE_NAMES, statement->name);
  if (space >= 0)
    declare_variables(b->r, space);
  else if (ptx_text_is(statement->name, "branchtargets"))
    add_named(b, (Named){copy_of(b->last_label), .targets = statement->rest});
  else if (ptx_find_word("callprototype calltargets", statement->name) < 0)
    reject(b->r, "the directive .%.*s is not supported here", PTX_TEXT(statement->name));
}

static void branch_by_table(Body *b) {
  ptx_state *s = &b->r->s;
  const Named *table = find_named(b, ptx_terms(s, 1, 1));
  if (!table || !table->targets)
    reject(b->r, "the branch's table has not been declared");
  ptx_parser p = {.at = table->targets};
  LLVMValueRef index = ptx_read(s, 0, ptx_u32);
  LLVMBasicBlockRef next = ptx_new_block(s);
  LLVMValueRef choice = LLVMBuildSwitch(s->builder, index, next, 0);
  uint32_t count = 0;
  do
    LLVMAddCase(choice, ptx_word(s, count++), ptx_label(s, ptx_parse_name(&p)));
  while (ptx_parse_accept(&p, ','));
  check(b->r, &p);
  LLVMPositionBuilderAtEnd(s->builder, next);
}

static void lower_instruction(Body *b) {
  enum { CALL, RETURN, TABLE };
  ptx_state *s = &b->r->s;
  const ptx_statement *statement = &s->statement;
  int own = ptx_find_word("call ret brx", statement->name);
  if (own < 0) {
    spell_out_vectors(b);
    ptx_lower_instruction(s);
    return;
  }
  ptx_require_operands(s, own == TABLE ? 2 : 0);
  for (int i = 0; i < statement->modifier_count; i++)
    if (ptx_find_word(own == TABLE ? "uni idx" : "uni", statement->modifiers[i]) < 0)
      ptx_fail(s, "the modifier .%.*s is not known", PTX_TEXT(statement->modifiers[i]));
  LLVMBasicBlockRef after =
      statement->guarded ? ptx_if(s, ptx_read_term(s, &statement->guard, ptx_pred)) : NULL;
  if (own == CALL) {
    lower_call(b->r);
  } else if (own == TABLE) {
    branch_by_table(b);
  } else {
    LLVMBuildBr(s->builder, s->rest);
    LLVMPositionBuilderAtEnd(s->builder, ptx_new_block(s));
  }
  if (after)
    ptx_enter(s, after);
}

/* Labels are made before the code between them, and later passes expect the order of the text. */
static void enter_label(ptx_state *s) {
  LLVMBasicBlockRef block = ptx_label(s, s->statement.name);
  LLVMMoveBasicBlockBefore(block, s->rest);
  ptx_enter(s, block);
}

/* First, or a fault would hide the labels after it, and an earlier branch get the blame. */
static void check_syntax(Reader *r, ptx_parser p) {
  ptx_statement statement;
  for (int depth = 1; depth;
       depth += (statement.kind == PTX_OPEN) - (statement.kind == PTX_CLOSE)) {
    if (!ptx_next(&p, &statement))
      ptx_parse_fail(&p, "expected '}'");
    if (depth > MAX_DEPTH)
      ptx_parse_fail(&p, "scopes are nested too deeply");
    check(r, &p);
  }
}

void read_body(Reader *r, ptx_parser *p) {
  ptx_state *s = &r->s;
  Body b = {.r = r};
  check_syntax(r, *p);
  s->statement = (ptx_statement){.kind = PTX_OPEN};
  for (int depth = 0;;) {
    switch (s->statement.kind) {
    case PTX_OPEN:
      depth++;
      ptx_open_scope(s);
      ptx_declare_labels(s, *p);
      break;
    case PTX_CLOSE:
      ptx_close_scope(s);
      if (!--depth)
        return;
      break;
    case PTX_LABEL:
      b.last_label = s->statement.name;
      enter_label(s);
      break;
    case PTX_REGISTER:
      declare_register(&b);
      break;
    case PTX_DIRECTIVE:
      read_directive(&b);
      break;
    case PTX_INSTRUCTION:
      lower_instruction(&b);
      break;
    }
    check(r, NULL);
    ptx_next(p, &s->statement);
    r->at = s->statement.start;
    LLVMSetCurrentDebugLocation2(
        s->builder, LLVMDIBuilderCreateDebugLocation(s->context, current_line(r), 0,
                                                     LLVMGetSubprogram(s->function), NULL));
  }
}
