/* Finds an instruction's row by its name and first type, and keeps track of which modifiers its
 * lowering has understood. */
#include "translator/ir/diagnostics.h"
#include "translator/ptx/lower.h"

#include <string.h>

const ptx_type ptx_pred = {"pred", PTX_PREDICATE, 1}, ptx_b32 = {"b32", PTX_BITS, 32},
               ptx_u32 = {"u32", PTX_UNSIGNED, 32}, ptx_s32 = {"s32", PTX_SIGNED, 32},
               ptx_u64 = {"u64", PTX_UNSIGNED, 64}, ptx_f32 = {"f32", PTX_REAL, 32};

static const ptx_type types[] = {
    {"b8", PTX_BITS, 8},       {"b16", PTX_BITS, 16},      {"b32", PTX_BITS, 32},
    {"b64", PTX_BITS, 64},     {"b128", PTX_BITS, 128},    {"u8", PTX_UNSIGNED, 8},
    {"u16", PTX_UNSIGNED, 16}, {"u32", PTX_UNSIGNED, 32},  {"u64", PTX_UNSIGNED, 64},
    {"s8", PTX_SIGNED, 8},     {"s16", PTX_SIGNED, 16},    {"s32", PTX_SIGNED, 32},
    {"s64", PTX_SIGNED, 64},   {"f32", PTX_REAL, 32},      {"f64", PTX_REAL, 64},
    {"f16", PTX_HALF, 16},     {"f16x2", PTX_HALF, 32},    {"bf16", PTX_BFLOAT, 16},
    {"tf32", PTX_BITS, 32},    {"bf16x2", PTX_BFLOAT, 32}, {"pred", PTX_PREDICATE, 1},
};

const ptx_row *const ptx_families[] = {
    ptx_integer_rows, ptx_bit_rows,  ptx_compare_rows,
    ptx_float_rows,   ptx_move_rows, ptx_convert_rows,
    ptx_memory_rows,  ptx_warp_rows, ptx_control_rows,
    ptx_video_rows,   ptx_half_rows, ptx_matrix_rows,
    ptx_barrier_rows, NULL,
};

/* These change an instruction's operands, which would otherwise look wrong before they were seen.
 */
static const char newer_modifiers[] =
    "bulk proxy shared::cluster sp sp::ordered_metadata block_scale mbarrier::complete_tx::bytes";

static const char *complaint(const ptx_state *s, const char *pattern, va_list arguments) {
  Text text = {0};
  text_print(&text, s->in_module ? "PTX" : "inline PTX");
  if (s->statement.spelling.length)
    text_print(&text, " '%.*s'", PTX_TEXT(s->statement.spelling));
  text_print(&text, ": ");
  text_vprint(&text, pattern, arguments);
  return text.data;
}

/* Only a statement's first fault is reported: the others mostly follow from it. */
void ptx_fail(ptx_state *s, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  if (!s->failed && s->in_module)
    s->fault = complaint(s, pattern, arguments);
  else if (!s->failed)
    error_at(s->call, "%s", complaint(s, pattern, arguments));
  va_end(arguments);
  s->failed = true;
}

void ptx_refuse(ptx_state *s, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  if (!s->failed && s->in_module) {
    s->fault = complaint(s, pattern, arguments);
  } else if (!s->failed) {
    /* The rest of the statement is dropped, so the mark goes where all its paths meet. */
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(s->context);
    build_before(builder, s->call);
    build_named_call(builder, format(UNSUPPORTED_PREFIX "%s", complaint(s, pattern, arguments)),
                     LLVMVoidTypeInContext(s->context), NULL, 0);
    LLVMDisposeBuilder(builder);
  }
  va_end(arguments);
  s->failed = true;
}

int ptx_find_word(const char *words, ptx_text word) {
  for (int position = 0; *words; position++) {
    int length = (int)strcspn(words, " ");
    if (length == word.length && memcmp(words, word.start, length) == 0)
      return position;
    words += length + (words[length] == ' ');
  }
  return -1;
}

/* Returns the modifier, or null. */
static const ptx_text *take(ptx_state *s, const char *words) {
  for (int i = 0; i < s->statement.modifier_count; i++)
    if (!(s->taken >> i & 1) && ptx_find_word(words, s->statement.modifiers[i]) >= 0) {
      s->taken |= 1u << i;
      return &s->statement.modifiers[i];
    }
  return NULL;
}

bool ptx_take(ptx_state *s, const char *words) { return take(s, words); }

int ptx_choose(ptx_state *s, const char *words) {
  const ptx_text *modifier = take(s, words);
  return modifier ? ptx_find_word(words, *modifier) : -1;
}

int ptx_require(ptx_state *s, const char *words) {
  int position = ptx_choose(s, words);
  if (position >= 0)
    return position;
  ptx_refuse(s, "it is supported only with one of these modifiers: %s", words);
  return 0;
}

const ptx_type *ptx_type_named(ptx_text name) {
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (ptx_text_is(name, types[i].name))
      return &types[i];
  return NULL;
}

const char *ptx_require_word(ptx_state *s, const char *words) {
  return split(words, " ").strings[ptx_require(s, words)];
}

ptx_type ptx_require_type(ptx_state *s, const char *names) {
  const char *name = ptx_require_word(s, names);
  const ptx_type *type = ptx_type_named((ptx_text){name, (int)strlen(name)});
  return type ? *type : ptx_u32;
}

ptx_type ptx_resized(ptx_type type, unsigned bits) {
  type.bits = bits;
  return type;
}

void ptx_require_operands(ptx_state *s, int count) {
  if (s->statement.operand_count != count)
    ptx_fail(s, "it takes %d operands, not %d", count, s->statement.operand_count);
}

static const ptx_row *find_row(ptx_state *s) {
  const ptx_statement *statement = &s->statement;
  const ptx_type *type = NULL;
  int at = 0;
  while (at < statement->modifier_count && !(type = ptx_type_named(statement->modifiers[at])))
    at++;
  s->type = type ? *type : ptx_u32;
  s->taken = type ? 1u << at : 0;

  bool known = false;
  for (size_t f = 0; ptx_families[f]; f++)
    for (const ptx_row *row = ptx_families[f]; row->name; row++) {
      if (!ptx_text_is(statement->name, row->name))
        continue;
      if (type ? ptx_find_word(row->types, statement->modifiers[at]) >= 0 : !*row->types)
        return row;
      known = true;
    }
  if (!known)
    ptx_refuse(s, "this instruction is not supported");
  else if (type)
    ptx_refuse(s, "the type .%s is not supported here", type->name);
  else
    ptx_refuse(s, "it has no type that is supported");
  return NULL;
}

void ptx_lower_instruction(ptx_state *s) {
  const ptx_statement *statement = &s->statement;
  const ptx_row *row = find_row(s);
  if (!row)
    return;
  for (int i = 0; i < statement->modifier_count; i++)
    if (ptx_find_word(newer_modifiers, statement->modifiers[i]) >= 0)
      ptx_refuse(s, "the modifier .%.*s is not supported", PTX_TEXT(statement->modifiers[i]));
  if (statement->operand_count < row->least || statement->operand_count > row->most) {
    ptx_require_operands(s, statement->operand_count < row->least ? row->least : row->most);
    return;
  }
  s->variant = row->variant;
  /* The optimiser turns the branch into a select where that pays. */
  LLVMBasicBlockRef after =
      statement->guarded ? ptx_if(s, ptx_read_term(s, &statement->guard, ptx_pred)) : NULL;
  row->lower(s);
  if (after)
    ptx_enter(s, after);
  for (int i = 0; i < statement->modifier_count; i++)
    if (!(s->taken >> i & 1))
      ptx_refuse(s, "the modifier .%.*s is not supported here", PTX_TEXT(statement->modifiers[i]));
}
