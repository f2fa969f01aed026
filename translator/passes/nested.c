/* Launches from device code. A launch only adds a request to a queue, by the functions of
 * include/cudashim/nested, and the runtime runs the queue's requests after the grid has ended.
 *
 * A kernel that launches or is launched so gets a twin, which takes its parameters and its grid
 * from a table of requests. One launch of the twin can then run thousands of small grids. */
#include "include/cudashim/nested/queue.h"
#include "translator/ir/reach.h"
#include "twins.h"

static const char configure[] = "__cudaPushCallConfiguration";

/* A kernel's parameters as CUDA packs them. `holder` is the kernel, or a call of it. */
typedef struct {
  LLVMTypeRef copied; /* or NULL */
  unsigned alignment;
  LLVMValueRef offset, bytes;
} Packed;

static Packed pack_next(LLVMModuleRef module, LLVMValueRef holder, unsigned position,
                        uint64_t *end) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  LLVMTypeRef size = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
  Packed packed = {.copied = by_value_type(holder, position)};
  LLVMTypeRef type = packed.copied
                         ? packed.copied
                         : LLVMTypeOf(LLVMIsAFunction(holder) ? LLVMGetParam(holder, position)
                                                              : LLVMGetOperand(holder, position));
  unsigned alignment =
      packed.copied ? by_value_alignment(holder, position) : LLVMABIAlignmentOfType(layout, type);
  *end = align_up(*end, alignment);
  packed.alignment = alignment < 16 ? alignment : 16;
  packed.offset = LLVMConstInt(size, *end, false);
  packed.bytes = LLVMConstInt(size, LLVMABISizeOfType(layout, type), false);
  *end += LLVMABISizeOfType(layout, type);
  return packed;
}

static LLVMValueRef step(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)));
  return LLVMBuildGEP2(builder, byte, pointer, &bytes, 1, "");
}

/* A function of the headers, which are compiled only for a program that needs them. */
static LLVMValueRef call_header(LLVMBuilderRef builder, LLVMValueRef function,
                                LLVMValueRef *arguments) {
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments,
                        LLVMCountParams(function), "");
}

/* clang writes k<<<shape>>>(arguments) as `if (!configure(shape)) k(arguments)`. So the kernel's is
 * the last call before the two paths join. */
static LLVMValueRef launch_after(LLVMValueRef configuration) {
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(configuration));
  if (LLVMGetNumSuccessors(test) != 2)
    return NULL;
  FOR_USES (edge, LLVMBasicBlockAsValue(LLVMGetSuccessor(test, 0)))
    for (LLVMValueRef call = LLVMGetUser(edge) == test ? NULL : LLVMGetUser(edge); call;
         call = LLVMGetPreviousInstruction(call))
      if (LLVMIsACallInst(call) && !LLVMIsAIntrinsicInst(call))
        return call;
  return NULL;
}

static void lower_launch(LLVMBuilderRef builder, LLVMValueRef request, LLVMValueRef configuration) {
  LLVMModuleRef module = LLVMGetGlobalParent(request);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef call = launch_after(configuration);
  if (!call)
    return;
  uint64_t end = 0;
  Packed *packed = NEW(Packed, LLVMGetNumArgOperands(call));
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    packed[i] = pack_next(module, call, i, &end);
  build_before(builder, call);
  LLVMValueRef buffer =
      build_variable(builder, LLVMArrayType2(LLVMInt8TypeInContext(context), end), 16);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef place = step(builder, buffer, packed[i].offset), value = LLVMGetOperand(call, i);
    if (packed[i].copied)
      LLVMBuildMemCpy(builder, place, packed[i].alignment, value, packed[i].alignment,
                      packed[i].bytes);
    else
      LLVMBuildStore(builder, value, place);
  }
  LLVMValueRef arguments[7] = {[4] = LLVMGetCalledValue(call),
                               buffer,
                               LLVMConstInt(LLVMInt64TypeInContext(context), end, false)};
  for (unsigned i = 0; i < 4; i++)
    arguments[i] = LLVMGetOperand(configuration, i);
  call_header(builder, request, arguments);
  LLVMInstructionEraseFromParent(call);
  replace_instruction(configuration, LLVMConstNull(LLVMTypeOf(configuration)));
}

void lower_launches(LLVMModuleRef module) {
  LLVMValueRef request = LLVMGetNamedFunction(module, "__cudashim_launch");
  List configurations = users_of(LLVMGetNamedFunction(module, configure));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (size_t i = 0; request && i < configurations.count; i++)
    lower_launch(builder, request, configurations.items[i]);
  LLVMDisposeBuilder(builder);
}

static LLVMValueRef load_word(LLVMBuilderRef builder, LLVMValueRef request, size_t offset) {
  LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(request)));
  return LLVMBuildLoad2(builder, word, step(builder, request, LLVMConstInt(word, offset, false)),
                        "");
}

static LLVMValueRef *load_parameters(LLVMBuilderRef builder, LLVMValueRef kernel,
                                     LLVMValueRef from) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
  LLVMValueRef *arguments = NEW(LLVMValueRef, LLVMCountParams(kernel));
  uint64_t end = 0;
  from = step(builder, from,
              LLVMConstInt(LLVMInt32TypeInContext(context), sizeof(__cudashim_request), false));
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
    Packed packed = pack_next(LLVMGetGlobalParent(kernel), kernel, i, &end);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
    LLVMValueRef place = step(builder, from, packed.offset);
    if (packed.copied) {
      arguments[i] = build_variable(builder, packed.copied, by_value_alignment(kernel, i));
      LLVMBuildMemCpy(builder, arguments[i], packed.alignment, place, packed.alignment,
                      packed.bytes);
    } else if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
      LLVMTypeRef global = LLVMPointerTypeInContext(context, IR_GLOBAL_SPACE);
      arguments[i] =
          LLVMBuildPointerCast(builder, LLVMBuildLoad2(builder, global, place, ""), type, "");
    } else {
      arguments[i] = LLVMBuildLoad2(builder, type, place, "");
    }
  }
  return arguments;
}

typedef struct {
  const char *name;
  LLVMValueRef value;
} Coordinate;

/* The blocks of all the requests are numbered in one row. */
static void find_coordinates(LLVMBuilderRef builder, LLVMValueRef request, LLVMValueRef block,
                             Coordinate coordinates[6]) {
  LLVMValueRef first = load_word(builder, request, offsetof(__cudashim_request, first_block));
  LLVMValueRef rest = LLVMBuildSub(builder, block, first, "");
  for (unsigned axis = 0; axis < 3; axis++) {
    LLVMValueRef size =
        load_word(builder, request, offsetof(__cudashim_request, grid) + sizeof(uint32_t) * axis);
    coordinates[axis] = (Coordinate){format(SPECIAL_REGISTER "nctaid.%c", "xyz"[axis]), size};
    coordinates[3 + axis] = (Coordinate){format(SPECIAL_REGISTER "ctaid.%c", "xyz"[axis]),
                                         LLVMBuildURem(builder, rest, size, "")};
    rest = LLVMBuildUDiv(builder, rest, size, "");
  }
}

/* Only the twin's own body can be told where its block lies. */
static bool must_run_alone(LLVMValueRef kernel) {
  FOR_FUNCTIONS (reader, LLVMGetGlobalParent(kernel)) {
    bool reads = starts_with(name_of(reader), SPECIAL_REGISTER) && strstr(name_of(reader), "ctaid");
    List functions = reads ? functions_reaching(reader) : (List){0};
    for (size_t i = 0; i < functions.count; i++)
      FOR_USES (use, functions.items[i])
        if (callee_of(LLVMGetUser(use)) == functions.items[i] &&
            function_of(LLVMGetUser(use)) == kernel)
          return true;
  }
  return false;
}

static void make_twin(LLVMBuilderRef builder, LLVMValueRef kernel, bool launches) {
  LLVMModuleRef module = LLVMGetGlobalParent(kernel);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
  const LLVMTypeRef types[] = {pointer, pointer, LLVMInt32TypeInContext(context)};
  LLVMValueRef twin = begin_twin(builder, kernel, CS_TWIN_NESTED, 0, types, 3), arguments[4];
  LLVMGetParams(twin, arguments);
  LLVMValueRef block = arguments[3] = build_rank(builder, "ctaid");
  LLVMValueRef request =
      call_header(builder, LLVMGetNamedFunction(module, "__cudashim_find"), arguments);
  Coordinate coordinates[6];
  find_coordinates(builder, request, block, coordinates);
  if (launches)
    call_header(builder, LLVMGetNamedFunction(module, "__cudashim_begin"),
                (LLVMValueRef[]){arguments[0], request, block});
  finish_twin(builder, kernel, load_parameters(builder, kernel, request));

  bool alone = must_run_alone(kernel);
  add_flags(kernel, CS_KERNEL_NESTS | (launches ? CS_KERNEL_LAUNCHES : 0) |
                        (alone ? CS_KERNEL_RUNS_ALONE : 0));
  for (LLVMValueRef next, at = block; !alone && at; at = next) {
    next = next_instruction(at);
    for (unsigned i = 0; i < 6 && at; i++)
      if (is_call_of(at, coordinates[i].name)) {
        replace_instruction(at, coordinates[i].value);
        at = NULL;
      }
  }
}

/* Any use but by the lists that only keep a symbol alive. */
static bool is_named(LLVMValueRef value) {
  FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGlobalVariable(user) ? !starts_with(name_of(user), "llvm.")
                                    : LLVMIsAInstruction(user) || is_named(user))
      return true;
  }
  return false;
}

void make_nested_twins(LLVMModuleRef module) {
  if (!LLVMGetNamedFunction(module, "__cudashim_find"))
    return;
  List launching = kernels_reaching(LLVMGetNamedGlobal(module, "__cudashim_context")),
       kernels = {0};
  Map launches = {0};
  for (size_t i = 0; i < launching.count; i++)
    map_put(&launches, launching.items[i], &launches);
  FOR_FUNCTIONS (kernel, module)
    if (is_kernel(kernel) && !LLVMIsDeclaration(kernel) &&
        (map_get(&launches, kernel) || is_named(kernel)))
      list_add(&kernels, kernel);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (size_t i = 0; i < kernels.count; i++)
    make_twin(builder, kernels.items[i], map_get(&launches, kernels.items[i]));
  LLVMDisposeBuilder(builder);
}
