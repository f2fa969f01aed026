/* Names and operands. A register is a variable on the stack. The declared ones form one chain for
 * the whole function, newest first, since a scope may open in one asm statement and close in
 * another. A label is known only within its statement: C++ code cannot be jumped over. */
#include "translator/ptx/lower.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct ptx_symbol {
  ptx_symbol *next;
  const char *name; /* null marks where a scope opens */
  LLVMTypeRef type;
  LLVMValueRef variable, address; /* a register has the first, a name for memory the second */
  bool numbered;
  uint64_t count;
  Map members; /* those of a numbered set that have been used, by their numbers */
  LLVMBasicBlockRef block;
};

static ptx_symbol *push(ptx_symbol **chain, const char *name, LLVMTypeRef type) {
  ptx_symbol *symbol = NEW(ptx_symbol, 1);
  *symbol = (ptx_symbol){.next = *chain, .name = name, .type = type};
  return *chain = symbol;
}

static const char *copy(ptx_text text) { return format("%.*s", PTX_TEXT(text)); }

static bool is_member(const ptx_symbol *set, ptx_text name) {
  size_t stem = strlen(set->name);
  if ((size_t)name.length <= stem || memcmp(name.start, set->name, stem) != 0)
    return false;
  char *end;
  return isdigit((unsigned char)name.start[stem]) &&
         strtoull(name.start + stem, &end, 10) < set->count && end == name.start + name.length;
}

static ptx_symbol *find(ptx_symbol *symbol, ptx_text name) {
  for (; symbol; symbol = symbol->next) {
    if (symbol->numbered && is_member(symbol, name)) {
      void *number = (void *)(strtoul(name.start + strlen(symbol->name), NULL, 10) + 1);
      if (!map_get(&symbol->members, number))
        map_put(&symbol->members, number, push(&(ptx_symbol *){NULL}, NULL, symbol->type));
      return map_get(&symbol->members, number);
    }
    if (symbol->name && !symbol->numbered && ptx_text_is(name, symbol->name))
      return symbol;
  }
  return NULL;
}

static ptx_symbol *find_in_module(ptx_state *s, const char *name) {
  LLVMValueRef global = LLVMGetNamedGlobal(s->module, name);
  if (!global)
    global = LLVMGetNamedFunction(s->module, name);
  if (!global)
    return NULL;
  ptx_symbol *symbol = NEW(ptx_symbol, 1);
  symbol->address = LLVMConstPointerCast(global, LLVMPointerTypeInContext(s->context, 0));
  return symbol;
}

/* The parts of a vector register are declared under names such as v.x. */
static ptx_symbol *find_register(ptx_state *s, const ptx_term *term) {
  if (term->kind != PTX_TERM_NAME)
    return NULL;
  ptx_text name = term->name;
  name.length += term->selector.length ? 1 + term->selector.length : 0;
  ptx_symbol *symbol = find(s->arguments, name);
  if (!symbol)
    symbol = find(s->registers, name);
  if (!symbol && s->in_module)
    symbol = find_in_module(s, copy(name));
  if (symbol && !symbol->variable && !symbol->address)
    symbol->variable = ptx_variable(s, symbol->type);
  return symbol;
}

void ptx_declare(ptx_state *s) {
  const ptx_statement *d = &s->statement;
  const ptx_type *type = d->modifier_count == 1 ? ptx_type_named(d->modifiers[0]) : NULL;
  if (!type) {
    ptx_fail(s, "'%.*s' must have one scalar type", PTX_TEXT(d->name));
    return;
  }
  ptx_symbol *symbol = push(&s->registers, copy(d->name), ptx_llvm_type(s, *type));
  symbol->numbered = d->numbered;
  symbol->count = d->count;
}

void ptx_declare_address(ptx_state *s, ptx_text name, LLVMValueRef address) {
  push(&s->registers, copy(name), NULL)->address = address;
}

void ptx_declare_register(ptx_state *s, ptx_text name, LLVMValueRef variable) {
  push(&s->registers, copy(name), LLVMGetAllocatedType(variable))->variable = variable;
}

void ptx_declare_argument(ptx_state *s, unsigned number, LLVMValueRef initial) {
  ptx_symbol *symbol = push(&s->arguments, format("%%%u", number), LLVMTypeOf(initial));
  symbol->variable = ptx_variable(s, symbol->type);
  LLVMBuildStore(s->builder, initial, symbol->variable);
}

LLVMValueRef ptx_argument_value(ptx_state *s, unsigned number) {
  const char *name = format("%%%u", number);
  return ptx_register_value(s, &(ptx_term){.name = {name, (int)strlen(name)}});
}

void ptx_open_scope(ptx_state *s) {
  push(&s->registers, NULL, NULL);
  push(&s->labels, NULL, NULL);
}

/* A block is unfinished only if an error came before its label. */
static void drop_label(ptx_state *s) {
  LLVMBasicBlockRef block = s->labels->block;
  if (block && s->failed && !LLVMGetBasicBlockTerminator(block) &&
      block != LLVMGetInsertBlock(s->builder))
    ptx_enter(s, block);
  s->labels = s->labels->next;
}

void ptx_close_scope(ptx_state *s) {
  ptx_symbol *mark = s->registers;
  while (mark && mark->name)
    mark = mark->next;
  if (mark)
    s->registers = mark->next;
  else
    ptx_fail(s, "this '}' closes no scope");

  /* The labels have no mark if an earlier statement opened the scope. */
  mark = s->labels;
  while (mark && mark->name)
    mark = mark->next;
  while (mark && s->labels != mark->next)
    drop_label(s);
}

void ptx_forget_labels(ptx_state *s) {
  while (s->labels)
    drop_label(s);
}

/* Reads ahead for the labels of the scope that starts here, since a branch may come first. */
void ptx_declare_labels(ptx_state *s, ptx_parser ahead) {
  bool outermost = !s->labels && !s->in_module;
  ptx_statement statement;
  for (int depth = 0; ptx_next(&ahead, &statement);) {
    if (statement.kind == PTX_OPEN) {
      depth++;
    } else if (statement.kind == PTX_CLOSE && depth > 0) {
      depth--;
    } else if (statement.kind == PTX_CLOSE && !outermost) {
      return;
    } else if (statement.kind == PTX_LABEL && depth == 0) {
      for (ptx_symbol *label = s->labels; label && label->name; label = label->next)
        if (ptx_text_is(statement.name, label->name))
          ptx_fail(s, "the label '%s' is defined twice", label->name);
      push(&s->labels, copy(statement.name), NULL)->block = ptx_new_block(s);
    }
  }
}

LLVMBasicBlockRef ptx_label(ptx_state *s, ptx_text name) {
  ptx_symbol *label = find(s->labels, name);
  if (!label) {
    ptx_fail(s, "the label '%.*s' is not in this %s", PTX_TEXT(name),
             s->in_module ? "function" : "asm statement");
    label = push(&s->labels, copy(name), NULL);
    label->block = ptx_new_block(s);
  }
  return label->block;
}

LLVMValueRef ptx_carry(ptx_state *s) {
  if (!s->carry)
    s->carry = ptx_variable(s, ptx_int(s, 1));
  return s->carry;
}

LLVMValueRef ptx_register_value(ptx_state *s, const ptx_term *term) {
  ptx_symbol *symbol = find_register(s, term);
  if (!symbol || symbol->address)
    return symbol ? symbol->address : NULL;
  return LLVMBuildLoad2(s->builder, symbol->type, symbol->variable, "");
}

static void fail_for_name(ptx_state *s, const ptx_term *term) {
  if (term->kind != PTX_TERM_NAME)
    ptx_fail(s, "a constant stands where a register must");
  else if (term->selector.length)
    ptx_refuse(s, "'%.*s.%.*s' is not a register that is supported here", PTX_TEXT(term->name),
               PTX_TEXT(term->selector));
  else
    ptx_refuse(s, "'%.*s' is not a declared register or a supported special one",
               PTX_TEXT(term->name));
}

static LLVMValueRef literal(ptx_state *s, const ptx_term *term, ptx_type type) {
  LLVMValueRef value = LLVMConstInt(ptx_int(s, 64), term->bits, false);
  if (ptx_is_narrow(type))
    ptx_fail(s, "an operand of type .%s must be a register", type.name);
  if (term->kind == PTX_TERM_INTEGER) {
    if (type.class == PTX_REAL)
      return ptx_like(LLVMConstNull(ptx_llvm_type(s, type)), (int64_t)term->bits);
    return type.class == PTX_PREDICATE ? ptx_is_number(s, LLVMIntNE, value, 0) : value;
  }
  if (type.class != PTX_REAL && (type.class != PTX_BITS || (type.bits != 32 && type.bits != 64))) {
    ptx_fail(s, "an operand of type .%s cannot be a floating-point constant", type.name);
    return value;
  }
  ptx_type written = ptx_resized(ptx_f32, term->kind == PTX_TERM_FLOAT ? 32 : 64);
  value = ptx_reinterpret(s, value, ptx_llvm_type(s, written), false);
  return LLVMBuildFPCast(s->builder, value, ptx_llvm_type(s, ptx_resized(ptx_f32, type.bits)), "");
}

LLVMValueRef ptx_read_term(ptx_state *s, const ptx_term *term, ptx_type type) {
  LLVMValueRef value =
      term->kind == PTX_TERM_NAME ? ptx_register_value(s, term) : literal(s, term, type);
  if (!value)
    value = ptx_special_register(s, term);
  if (!value) {
    fail_for_name(s, term);
    return LLVMConstNull(ptx_llvm_type(s, type));
  }
  if (type.class == PTX_PREDICATE ? ptx_width(value) != 1 : term->inverted)
    ptx_fail(s, "'%.*s' is not a predicate", PTX_TEXT(term->name));
  value = ptx_reinterpret(s, value, ptx_llvm_type(s, type), type.class == PTX_SIGNED);
  return term->inverted && type.class == PTX_PREDICATE ? ptx_not(s, value) : value;
}

/* A register may be wider than the type of ld or cvt, which then extends the value. */
void ptx_write_term(ptx_state *s, const ptx_term *term, ptx_type type, LLVMValueRef value) {
  if (ptx_text_is(term->name, "_"))
    return;
  ptx_symbol *symbol = find_register(s, term);
  if (!symbol)
    fail_for_name(s, term);
  else if (symbol->address)
    ptx_fail(s, "'%.*s' is not a register", PTX_TEXT(term->name));
  else if (term->inverted)
    ptx_fail(s, "a result cannot be inverted");
  else
    LLVMBuildStore(s->builder, ptx_reinterpret(s, value, symbol->type, type.class == PTX_SIGNED),
                   symbol->variable);
}

const ptx_operand *ptx_operand_of(ptx_state *s, int index, ptx_operand_form form) {
  static const char *const forms[] = {"a register or a constant", "a pair", "a vector",
                                      "an address"};
  const ptx_operand *operand = &s->statement.operands[index];
  if (index >= s->statement.operand_count)
    ptx_fail(s, "it has too few operands");
  else if (operand->form != form)
    ptx_fail(s, "operand %d must be %s", index + 1, forms[form]);
  return operand;
}

const ptx_term *ptx_terms(ptx_state *s, int index, int count) {
  bool bare = count == 1 && s->statement.operands[index].form != PTX_VECTOR;
  const ptx_operand *operand = ptx_operand_of(s, index, bare ? PTX_SINGLE : PTX_VECTOR);
  if (operand->count != count)
    ptx_fail(s, "operand %d must have %d elements", index + 1, count);
  return operand->terms;
}

LLVMValueRef ptx_read(ptx_state *s, int index, ptx_type type) {
  return ptx_read_term(s, ptx_terms(s, index, 1), type);
}

uint64_t ptx_read_literal(ptx_state *s, int index) {
  const ptx_term *term = ptx_terms(s, index, 1);
  if (term->kind != PTX_TERM_INTEGER)
    ptx_fail(s, "operand %d must be an integer constant", index + 1);
  return term->bits;
}

void ptx_write(ptx_state *s, ptx_type type, LLVMValueRef value) {
  ptx_write_term(s, ptx_terms(s, 0, 1), type, value);
}

void ptx_write_pair(ptx_state *s, ptx_type type, LLVMValueRef value, LLVMValueRef predicate) {
  const ptx_operand *pair = &s->statement.operands[0];
  if (pair->form != PTX_PAIR) {
    ptx_write(s, type, value);
    return;
  }
  ptx_write_term(s, &pair->terms[0], type, value);
  ptx_write_term(s, &pair->terms[1], ptx_pred, predicate);
}
