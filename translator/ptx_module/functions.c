/* A function's heading. A scalar travels as an integer of its size, whatever its type, since
 * compilers spell one prototype in several ways. An array travels by value, as a struct does. One
 * scalar result is returned, and any others go through pointers that come first. */
#include "reader.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_LOCAL_BYTES = 512 << 10, MAX_PARAMETER_BYTES = 32764 };

static List read_parameters(Reader *r, ptx_parser *p) {
  List all = {0};
  if (!ptx_parse_accept(p, '(') || ptx_parse_accept(p, ')'))
    return all;
  do {
    int space = take_directive(p, "reg param");
    r->at = p->at;
    if (space < 0)
      reject(r, "expected .param or .reg");
    Declaration *d = NEW(Declaration, 1);
    *d = read_declaration(r, p, space);
    if ((d->rank && space == REGISTER) || bytes_of(d) > MAX_PARAMETER_BYTES)
      reject(r, "the parameter '%.*s' is too large", PTX_TEXT(d->name));
    list_add(&all, d);
  } while (ptx_parse_accept(p, ','));
  ptx_parse_expect(p, ')', "expected ')'");
  return all;
}

typedef struct {
  List results, parameters;
  bool returns;    /* its one result */
  unsigned hidden; /* pointers for the results otherwise */
} Heading;

static LLVMTypeRef type_of(Reader *r, const Heading *h, bool is_kernel) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(r->s.context, 0);
  LLVMTypeRef *types = NEW(LLVMTypeRef, h->hidden + h->parameters.count);
  for (unsigned i = 0; i < h->hidden; i++)
    types[i] = pointer;
  for (size_t i = 0; i < h->parameters.count; i++) {
    const Declaration *d = h->parameters.items[i];
    types[h->hidden + i] = d->rank || (is_kernel && d->is_pointer && d->type.bits == 64)
                               ? pointer
                               : ptx_int(&r->s, d->type.bits);
  }
  return LLVMFunctionType(h->returns
                              ? ptx_int(&r->s, ((Declaration *)h->results.items[0])->type.bits)
                              : LLVMVoidTypeInContext(r->s.context),
                          types, h->hidden + (unsigned)h->parameters.count, false);
}

/* The rest guide NVIDIA's register allocator. */
static void read_limits(Reader *r, ptx_parser *p, LLVMValueRef function) {
  for (int which; (which = take_directive(p, "noreturn pragma maxntid reqntid minnctapersm maxnreg "
                                             "maxnctapersm")) >= 0;) {
    if (which == 1)
      ptx_parse_skip(p, ';');
    if (which < 2)
      continue;
    uint64_t product = 1;
    do
      product *= ptx_parse_expression(p, 0, 0);
    while (ptx_parse_accept(p, ','));
    if (which < 5)
      LLVMAddTargetDependentFunctionAttr(function,
                                         which < 4 ? ATTRIBUTE_MAX_THREADS : ATTRIBUTE_MIN_BLOCKS,
                                         format("%u", (unsigned)product));
  }
  check(r, p);
}

LLVMValueRef local_memory(Reader *r, const Declaration *d) {
  if (bytes_of(d) > MAX_LOCAL_BYTES)
    reject(r, "'%.*s' is larger than a thread's stack", PTX_TEXT(d->name));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(r->s.context);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(r->s.function);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMTypeRef element = ptx_int(&r->s, d->type.bits);
  LLVMValueRef memory =
      LLVMBuildAlloca(builder, d->rank ? LLVMArrayType2(element, d->count) : element, "");
  LLVMSetAlignment(memory, d->alignment);
  LLVMDisposeBuilder(builder);
  return memory;
}

/* `given` is the argument that holds it, or null. Returns where it is kept. */
static LLVMValueRef declare_parameter(Reader *r, const Declaration *d, LLVMValueRef given) {
  LLVMValueRef memory = given && d->rank ? given : local_memory(r, d);
  if (given && !d->rank)
    LLVMBuildStore(r->s.builder, ptx_bits_of(&r->s, given), memory);
  (d->space == REGISTER ? ptx_declare_register : ptx_declare_address)(&r->s, d->name, memory);
  return memory;
}

static void define(Reader *r, ptx_parser *p, LLVMValueRef function, const Heading *h) {
  ptx_state *s = &r->s;
  const char *name = name_of(function);
  LLVMSetSubprogram(function,
                    LLVMDIBuilderCreateFunction(
                        r->lines, r->file, name, strlen(name), "", 0, r->file, current_line(r),
                        LLVMDIBuilderCreateSubroutineType(r->lines, r->file, NULL, 0, 0), false,
                        true, current_line(r), 0, false));
  s->function = function;
  s->carry = NULL;
  LLVMPositionBuilderAtEnd(s->builder, LLVMAppendBasicBlockInContext(s->context, function, ""));
  s->rest = LLVMAppendBasicBlockInContext(s->context, function, "");
  LLVMValueRef *results = NEW(LLVMValueRef, h->results.count);
  for (size_t i = 0; i < h->results.count; i++)
    results[i] = declare_parameter(r, h->results.items[i], NULL);
  for (unsigned i = 0; i < h->parameters.count; i++)
    declare_parameter(r, h->parameters.items[i], LLVMGetParam(function, h->hidden + i));

  read_body(r, p);
  ptx_enter(s, s->rest);
  for (unsigned i = 0; i < h->hidden; i++)
    LLVMBuildMemCpy(s->builder, LLVMGetParam(function, i), 1, results[i], 1,
                    ptx_word(s, (uint32_t)bytes_of(h->results.items[i])));
  if (h->returns)
    LLVMBuildRet(s->builder,
                 LLVMBuildLoad2(s->builder, LLVMGetAllocatedType(results[0]), results[0], ""));
  else
    LLVMBuildRetVoid(s->builder);
  s->registers = NULL;
  LLVMSetCurrentDebugLocation2(s->builder, NULL);
}

void read_function(Reader *r, ptx_parser *p, bool is_kernel, LLVMLinkage linkage) {
  Heading h = {0};
  if (!is_kernel)
    h.results = read_parameters(r, p);
  const char *name = global_name(r, ptx_parse_name(p));
  h.parameters = read_parameters(r, p);
  check(r, p);
  h.returns = h.results.count == 1 && !((Declaration *)h.results.items[0])->rank;
  h.hidden = h.returns ? 0 : (unsigned)h.results.count;

  LLVMTypeRef type = type_of(r, &h, is_kernel);
  unsigned convention = is_kernel ? LLVMPTXKernelCallConv : LLVMCCallConv;
  LLVMValueRef function = LLVMGetNamedFunction(r->s.module, name);
  if (LLVMGetNamedGlobal(r->s.module, name) ||
      (function && (LLVMGlobalGetValueType(function) != type ||
                    LLVMGetFunctionCallConv(function) != convention)))
    reject(r, "'%s' was declared differently before", name);
  if (!function)
    function = LLVMAddFunction(r->s.module, name, type);
  LLVMSetFunctionCallConv(function, convention);
  add_attribute(function, WHOLE_FUNCTION, "convergent");
  add_attribute(function, WHOLE_FUNCTION, "nounwind");
  for (unsigned i = 0; i < h.parameters.count; i++) {
    const Declaration *d = h.parameters.items[i];
    if (d->rank)
      pass_by_value(r, function, h.hidden + i, bytes_of(d), d->alignment);
  }
  read_limits(r, p, function);
  if (ptx_parse_accept(p, ';'))
    return;
  ptx_parse_expect(p, '{', "expected '{' or ';'");
  check(r, p);
  if (!LLVMIsDeclaration(function) || linkage == EXTERN)
    reject(r, "'%s' is defined twice, or is .extern", name);
  LLVMSetLinkage(function,
                 is_kernel && linkage == LLVMInternalLinkage ? LLVMExternalLinkage : linkage);
  define(r, p, function, &h);
}
