/* The pass: finds each asm statement, binds its operands and walks its text.
 *
 * As in nvcc, operands are substituted as text. A constant becomes its digits, so it may sit in an
 * address, an expression or a name. Every other operand becomes a register called %0, %1 and so
 * on, which happen to be valid PTX names. */
#include "translator/ptx/ptx.h"

#include "translator/ir/diagnostics.h"
#include "translator/ptx/lower.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  unsigned outputs;
  List texts; /* what stands for each operand */
  bool clobbers_memory;
} binding;

static LLVMTypeRef output_type(LLVMValueRef call, unsigned index) {
  LLVMTypeRef type = LLVMTypeOf(call);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index) : type;
}

static bool fits_a_register(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || kind == LLVMHalfTypeKind ||
         kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static void bind_operand(ptx_state *s, binding *b, const char *constraint, int length) {
  unsigned number = (unsigned)b->texts.count;
  bool in_memory = memchr(constraint, '*', length), is_output = *constraint == '=';
  LLVMValueRef value = NULL;
  if (!in_memory)
    value = is_output ? LLVMConstNull(output_type(s->call, b->outputs++))
                      : LLVMGetOperand(s->call, number - b->outputs);
  char *text = format("%%%u", number);
  if (!value || !fits_a_register(LLVMTypeOf(value))) {
    ptx_fail(s, "operand %u is not a scalar in a register", number);
  } else if (isdigit((unsigned char)*constraint)) {
    unsigned output = (unsigned)strtoul(constraint, NULL, 10);
    LLVMTypeRef type = output_type(s->call, output);
    ptx_declare_argument(s, output, ptx_reinterpret(s, value, type, false));
    text = format("%%%u", output);
  } else if (strchr("ni", *constraint) && LLVMIsAConstantInt(value) && ptx_width(value) <= 64) {
    long long constant = LLVMConstIntGetSExtValue(value);
    text = format("%lld", ptx_width(value) == 1 ? -constant : constant);
  } else {
    ptx_declare_argument(s, number, value);
  }
  list_add(&b->texts, text);
}

static binding bind_operands(ptx_state *s, LLVMValueRef assembly) {
  binding b = {0};
  size_t size;
  const char *at = LLVMGetInlineAsmConstraintString(assembly, &size);
  for (at = format("%.*s", (int)size, at); *at && !s->failed; at += *at == ',') {
    int length = (int)strcspn(at, ",");
    if (*at == '~')
      b.clobbers_memory |= ptx_text_is((ptx_text){at, length}, "~{memory}");
    else
      bind_operand(s, &b, at, length);
    at += length;
  }
  return b;
}

/* LLVM writes an operand as $0 or ${0:modifier}, %= as ${:uid} and a dollar as $$. */
static const char *substitute(ptx_state *s, LLVMValueRef assembly, const binding *b) {
  Text text = {0};
  size_t size;
  const char *at = LLVMGetInlineAsmAsmString(assembly, &size);
  for (at = format("%.*s", (int)size, at); *at;) {
    if (*at != '$' || at[1] == '$') {
      text_append(&text, at, 1);
      at += *at == '$' ? 2 : 1;
    } else if (strncmp(at, "${:uid}", 7) == 0) {
      text_print(&text, "%u", s->serial);
      at += 7;
    } else {
      bool braced = at[1] == '{';
      const char *digits = at + 1 + braced;
      char *end;
      unsigned long number = strtoul(digits, &end, 10);
      if (!isdigit((unsigned char)*digits) || number >= b->texts.count) {
        text_append(&text, at++, 1); /* An asm with no operands is not escaped. */
        continue;
      }
      text_print(&text, "%s", (const char *)b->texts.items[number]);
      at = braced && strchr(end, '}') ? strchr(end, '}') + 1 : end;
    }
  }
  return text_string(&text);
}

/* Returns how many instructions there were. */
static unsigned lower_text(ptx_state *s, const char *text) {
  ptx_parser parser = {.at = text};
  unsigned instructions = 0;
  ptx_declare_labels(s, parser);
  while (!s->failed && ptx_next(&parser, &s->statement)) {
    switch (s->statement.kind) {
    case PTX_INSTRUCTION:
      ptx_lower_instruction(s);
      instructions++;
      break;
    case PTX_REGISTER:
      ptx_declare(s);
      break;
    case PTX_LABEL:
      ptx_enter(s, ptx_label(s, s->statement.name));
      break;
    case PTX_OPEN:
      ptx_open_scope(s);
      ptx_declare_labels(s, parser);
      break;
    case PTX_CLOSE:
      ptx_close_scope(s);
      break;
    case PTX_DIRECTIVE:
      break;
    }
  }
  if (parser.error)
    (parser.unsupported ? ptx_refuse : ptx_fail)(s, "%s", parser.error);
  ptx_forget_labels(s);
  return instructions;
}

static LLVMValueRef results(ptx_state *s, unsigned outputs) {
  LLVMValueRef all = LLVMConstNull(LLVMTypeOf(s->call));
  if (s->failed)
    return all;
  if (LLVMGetTypeKind(LLVMTypeOf(all)) != LLVMStructTypeKind)
    return ptx_argument_value(s, 0);
  for (unsigned i = 0; i < outputs; i++)
    all = LLVMBuildInsertValue(s->builder, all, ptx_argument_value(s, i), i, "");
  return all;
}

static void lower_statement(ptx_state *s, LLVMValueRef call) {
  s->call = call;
  s->arguments = s->labels = NULL;
  s->rest = NULL;
  s->failed = false;
  s->statement = (ptx_statement){0};
  s->serial++;
  LLVMPositionBuilderBefore(s->builder, call);
  LLVMSetCurrentDebugLocation2(s->builder, LLVMInstructionGetDebugLoc(call));

  LLVMValueRef assembly = LLVMGetCalledValue(call);
  binding b = bind_operands(s, assembly);
  if (lower_text(s, substitute(s, assembly, &b)) == 0 && b.clobbers_memory)
    LLVMBuildFence(s->builder, LLVMAtomicOrderingSequentiallyConsistent, /*singleThread=*/true, "");
  if (s->rest) {
    LLVMBuildBr(s->builder, s->rest);
    LLVMPositionBuilderBefore(s->builder, call);
  }
  if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind)
    LLVMReplaceAllUsesWith(call, results(s, b.outputs));
  LLVMInstructionEraseFromParent(call);
}

/* The order of the blocks stands for the order of the text, in which PTX's scopes open and close.
 */
static void lower_function(ptx_state *s, LLVMValueRef function) {
  List calls = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i)) {
      if (LLVMIsACallInst(i) && LLVMIsAInlineAsm(LLVMGetCalledValue(i)))
        list_add(&calls, i);
      else if (LLVMGetInstructionOpcode(i) == LLVMCallBr)
        error_at(i, "inline PTX: asm goto is not supported");
    }
  s->function = function;
  s->carry = NULL;
  s->registers = NULL;
  for (size_t i = 0; i < calls.count; i++)
    lower_statement(s, calls.items[i]);
}

void lower_inline_ptx(LLVMModuleRef module) {
  ptx_state s = {.module = module, .context = LLVMGetModuleContext(module)};
  s.builder = LLVMCreateBuilderInContext(s.context);
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
    lower_function(&s, f);
  ptx_clear_barriers(&s);
  LLVMDisposeBuilder(s.builder);
}
