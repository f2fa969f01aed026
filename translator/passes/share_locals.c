/* Needs the lifetime markers, which `legalise` drops. Each inlined copy of a function brings its
 * own arrays, and a CPU keeps those of a whole block on one stack. Arrays that are never in use at
 * the same time become one here, as they would in a compiler's stack frame. */
#include "passes.h"

#include <stdlib.h>

/* A driver may turn a smaller array into registers, which sharing could prevent. */
enum { SMALLEST_SHARED = 512 };

typedef struct {
  LLVMValueRef alloca;
  uint64_t bytes;
  size_t order;
  List starts;
  Map overlaps; /* the arrays that start while this one may be in use */
  List lodgers; /* those that live in its space, itself included */
} Array;

/* What a lifetime marker of that kind is about, or NULL for any other instruction. */
static LLVMValueRef marked(LLVMValueRef call, const char *kind) {
  return callee_of(call) && starts_with(name_of(callee_of(call)), kind)
             ? LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)
             : NULL;
}

static void find_overlaps(Array *array) {
  Map entered = {0};
  List pending = {0};
  list_extend(&pending, array->starts);
  while (pending.count) {
    LLVMValueRef at = pending.items[--pending.count];
    for (; at && marked(at, "llvm.lifetime.end") != array->alloca;
         at = LLVMGetNextInstruction(at)) {
      if (marked(at, "llvm.lifetime.start"))
        map_put(&array->overlaps, marked(at, "llvm.lifetime.start"), at);
      for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(at, i);
        if (!map_get(&entered, next))
          list_add(&pending, LLVMGetFirstInstruction(next));
        map_put(&entered, next, next);
      }
    }
  }
}

/* None, if LLVM has merged two markers so that it is no longer plain which array one starts. */
static List find_arrays(LLVMTargetDataRef layout, LLVMValueRef function) {
  List arrays = {0};
  Map by_alloca = {0};
  FOR_INSTRUCTIONS (instruction, function) {
    LLVMValueRef alloca = marked(instruction, "llvm.lifetime.start");
    if (!alloca || LLVMIsUndef(alloca))
      continue;
    if (!LLVMIsAAllocaInst(alloca) || !LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)))
      return (List){0};
    uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)) *
                     LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca));
    if (bytes < SMALLEST_SHARED)
      continue;
    Array *array = map_get(&by_alloca, alloca);
    if (!array) {
      array = NEW(Array, 1);
      *array = (Array){.alloca = alloca, .bytes = bytes, .order = arrays.count};
      map_put(&by_alloca, alloca, array);
      list_add(&arrays, array);
    }
    list_add(&array->starts, instruction);
  }
  return arrays;
}

static int largest_first(const void *left, const void *right) {
  const Array *a = *(Array *const *)left, *b = *(Array *const *)right;
  if (a->bytes != b->bytes)
    return a->bytes > b->bytes ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static bool can_lodge(const Array *host, const Array *array) {
  for (size_t i = 0; i < host->lodgers.count; i++) {
    const Array *other = host->lodgers.items[i];
    if (map_get(&other->overlaps, array->alloca) || map_get(&array->overlaps, other->alloca))
      return false;
  }
  return host->lodgers.count;
}

static void merge(LLVMBuilderRef builder, LLVMValueRef function, const Array *host) {
  build_before(builder, first_instruction(function));
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)));
  LLVMValueRef space = LLVMBuildAlloca(builder, LLVMArrayType2(byte, host->bytes), "");
  for (size_t i = 0; i < host->lodgers.count; i++) {
    LLVMValueRef alloca = ((Array *)host->lodgers.items[i])->alloca;
    if (LLVMGetAlignment(alloca) > LLVMGetAlignment(space))
      LLVMSetAlignment(space, LLVMGetAlignment(alloca));
    replace_instruction(alloca, space);
  }
}

void share_local_arrays(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List arrays = find_arrays(LLVMGetModuleDataLayout(module), function);
    if (arrays.count < 2)
      continue;
    qsort(arrays.items, arrays.count, sizeof *arrays.items, largest_first);
    for (size_t i = 0; i < arrays.count; i++) {
      size_t host = 0;
      find_overlaps(arrays.items[i]);
      while (host < i && !can_lodge(arrays.items[host], arrays.items[i]))
        host++;
      list_add(&((Array *)arrays.items[host])->lodgers, arrays.items[i]);
    }
    for (size_t i = 0; i < arrays.count; i++)
      if (((Array *)arrays.items[i])->lodgers.count > 1)
        merge(builder, function, arrays.items[i]);
  }
  LLVMDisposeBuilder(builder);
}
