/* Gives a kernel a parameter for each pointer that it reads from a struct parameter. The runtime
 * then finds that pointer's buffer once for the launch, where with handles the kernel would look
 * it up at each access. It is how libraries pass iterators and views. */
#include "passes.h"
#include "translator/ir/variables.h"

/* See parameters.c. A struct that is too large for the arguments leaves room for a few. */
enum { ROOM = 368, PAIR_BYTES = 16, BESIDE_SPILLED = 4 };

typedef struct {
  unsigned parameter;
  int64_t offset;
  List readers;
} Member;

static void note_unknown(void *known, LLVMValueRef index, uint64_t stride) {
  (void)index, (void)stride;
  *(bool *)known = false;
}

/* Neighbouring loads have been merged, and may be of integers. */
static bool reads_member(LLVMValueRef kernel, LLVMValueRef pointer, Member *member) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
  LLVMValueRef value = LLVMIsAIntToPtrInst(pointer) ? LLVMGetOperand(pointer, 0) : pointer;
  bool known = LLVMABISizeOfType(layout, LLVMTypeOf(value)) == 8;
  *member = (Member){0};
  if (LLVMIsAExtractElementInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
    member->offset = 8 * (int64_t)constant_word(LLVMGetOperand(value, 1), 0);
    value = LLVMGetOperand(value, 0);
  }
  if (!LLVMIsALoadInst(value))
    return false;
  for (value = LLVMGetOperand(value, 0); LLVMIsAGetElementPtrInst(value);
       value = LLVMGetOperand(value, 0))
    member->offset += element_offset(layout, value, note_unknown, &known);
  while (member->parameter < LLVMCountParams(kernel) &&
         LLVMGetParam(kernel, member->parameter) != value)
    member->parameter++;
  LLVMTypeRef type = LLVMIsAArgument(value) ? by_value_type(kernel, member->parameter) : NULL;
  return known && type && find_attribute(kernel, member->parameter + 1, "readonly") &&
         member->offset >= 0 && member->offset + 8 <= (int64_t)LLVMABISizeOfType(layout, type);
}

static size_t room_for_members(LLVMValueRef kernel) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
  size_t bytes = 0;
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    bytes += by_value_type(kernel, i)
                 ? align_up(LLVMABISizeOfType(layout, by_value_type(kernel, i)), 8)
             : contains_pointer(LLVMTypeOf(LLVMGetParam(kernel, i))) ? PAIR_BYTES
                                                                     : 8;
  return bytes > ROOM ? BESIDE_SPILLED : (ROOM - bytes) / PAIR_BYTES;
}

static List find_members(LLVMValueRef kernel) {
  List members = {0};
  size_t room = room_for_members(kernel);
  FOR_INSTRUCTIONS (instruction, kernel) {
    Member found;
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMPointerTypeKind ||
        !reads_member(kernel, instruction, &found))
      continue;
    size_t at = 0;
    while (at < members.count && (((Member *)members.items[at])->parameter != found.parameter ||
                                  ((Member *)members.items[at])->offset != found.offset))
      at++;
    if (at == room)
      continue;
    if (at == members.count)
      list_add(&members, memcpy(NEW(Member, 1), &found, sizeof found));
    list_add(&((Member *)members.items[at])->readers, instruction);
  }
  return members;
}

static LLVMValueRef add_pointer_parameters(LLVMValueRef old, size_t more) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(old));
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count + more);
  for (size_t i = 0; i < count + more; i++)
    types[i] = i < count ? LLVMTypeOf(LLVMGetParam(old, i)) : LLVMPointerTypeInContext(context, 0);
  LLVMValueRef function = move_body(old, types, count + more);
  for (unsigned i = 0; i < count; i++)
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
  LLVMDeleteFunction(old);
  return function;
}

static bool is_called(LLVMValueRef function) {
  FOR_USES (use, function)
    if (callee_of(LLVMGetUser(use)) == function)
      return true;
  return false;
}

static void lift(LLVMBuilderRef builder, LLVMValueRef kernel, const List *members) {
  unsigned first = LLVMCountParams(kernel);
  kernel = add_pointer_parameters(kernel, members->count);
  for (unsigned i = 0; i < members->count; i++) {
    const Member *member = members->items[i];
    const char *place = format("%u %lld", member->parameter, (long long)member->offset);
    LLVMAddAttributeAtIndex(kernel, first + i + 1,
                            LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(kernel)),
                                                      ATTRIBUTE_MEMBER, strlen(ATTRIBUTE_MEMBER),
                                                      place, strlen(place)));
    for (size_t k = 0; k < member->readers.count; k++) {
      LLVMValueRef reader = member->readers.items[k];
      build_before(builder, reader);
      replace_instruction(reader, LLVMBuildPointerCast(builder, LLVMGetParam(kernel, first + i),
                                                       LLVMTypeOf(reader), ""));
    }
  }
}

void lift_member_pointers(LLVMModuleRef module) {
  List kernels = {0};
  FOR_FUNCTIONS (function, module)
    if (is_kernel(function) && !LLVMIsDeclaration(function) && !is_called(function))
      list_add(&kernels, function);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  bool lifted = false;
  for (size_t i = 0; i < kernels.count; i++) {
    List members = find_members(kernels.items[i]);
    if (members.count)
      lift(builder, kernels.items[i], &members);
    lifted |= members.count;
  }
  LLVMDisposeBuilder(builder);
  if (lifted)
    run_llvm_passes(module, "function(instsimplify,dce)");
}
