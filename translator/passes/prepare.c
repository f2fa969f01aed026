/* Needs clang's unoptimised output. Leaves kernels marked the same way under every LLVM version,
 * all other functions internal, and no attribute that would let the optimiser break a barrier. */
#include "passes.h"
#include "translator/ir/builtins.h"

#include <llvm-c/Comdat.h>

/* LLVM 19 lists kernels and their launch bounds as (function, key, value) metadata. Later versions
 * use the calling convention and attributes, so that is what this turns them into. */
static void adopt_annotation(LLVMValueRef subject, const char *key, LLVMValueRef value) {
  /* A texture or surface reference is a variable that the host writes, even if it is static. */
  if (LLVMIsAGlobalVariable(subject) && (!strcmp(key, "texture") || !strcmp(key, "surface")))
    LLVMSetExternallyInitialized(subject, true);
  if (LLVMIsAGlobalVariable(subject) && !strcmp(key, "managed"))
    LLVMSetSection(subject, "cudashim.managed");
  if (!LLVMIsAFunction(subject))
    return;
  const char *attribute = !strcmp(key, "maxntidx")   ? ATTRIBUTE_MAX_THREADS
                          : !strcmp(key, "minctasm") ? ATTRIBUTE_MIN_BLOCKS
                                                     : NULL;
  if (attribute)
    LLVMAddTargetDependentFunctionAttr(subject, attribute,
                                       format("%llu", LLVMConstIntGetZExtValue(value)));
  else if (!strcmp(key, "kernel"))
    LLVMSetFunctionCallConv(subject, LLVMPTXKernelCallConv);
}

static void adopt_annotations(LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "nvvm.annotations");
  LLVMValueRef *nodes = NEW(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, "nvvm.annotations", nodes);
  for (unsigned i = 0; i < count; i++) {
    unsigned size = LLVMGetMDNodeNumOperands(nodes[i]);
    LLVMValueRef *fields = NEW(LLVMValueRef, size);
    LLVMGetMDNodeOperands(nodes[i], fields);
    for (unsigned at = 1; at + 1 < size && fields[0]; at += 2) {
      unsigned length;
      const char *key = LLVMGetMDString(fields[at], &length);
      adopt_annotation(fields[0], format("%.*s", (int)length, key), fields[at + 1]);
    }
  }
}

static bool may_synchronise(LLVMValueRef function, const Map *synchronising) {
  FOR_INSTRUCTIONS (instruction, function) {
    if (is_fence(instruction))
      return true;
    if (!LLVMIsACallInst(instruction))
      continue;
    LLVMValueRef callee = callee_of(instruction);
    if (!callee || map_get(synchronising, callee) || sync_kind(instruction) != SYNC_NONE)
      return true;
  }
  return false;
}

/* To LLVM, noalias says that no call changes the memory. But a barrier is a call, and brings in
 * what other threads wrote through the same __restrict__ pointer. */
static void weaken_restrict(LLVMModuleRef module) {
  CallGraph graph = call_graph(module);
  Map synchronising = {0};
  for (size_t i = 0; i < graph.bottom_up.count; i++) {
    const CallNode *node = graph.bottom_up.items[i];
    LLVMValueRef function = node->function;
    if (!node->cycle && !may_synchronise(function, &synchronising))
      continue;
    map_put(&synchronising, function, function);
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
      if (find_attribute(function, index, "noalias") && !find_attribute(function, index, "sret")) {
        remove_attribute(function, index, "noalias");
        add_attribute(function, index, ATTRIBUTE_RESTRICT);
      }
  }
}

/* CUDA code passes unset values, as when one lane sets what a shuffle then hands to all. Told that
 * this cannot happen, LLVM would make every lane take the branch that sets it. */
static void allow_unset_values(LLVMValueRef function) {
  for (unsigned index = 0; index <= LLVMCountParams(function); index++)
    remove_attribute(function, index, "noundef");
  FOR_INSTRUCTIONS (call, function)
    for (unsigned index = 0; LLVMIsACallInst(call) && index <= LLVMGetNumArgOperands(call); index++)
      remove_attribute(call, index, "noundef");
}

static bool holds_shared_address(LLVMValueRef constant) {
  if (LLVMIsAGlobalValue(constant))
    return is_shared_variable(constant);
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    if (holds_shared_address(LLVMGetOperand(constant, i)))
      return true;
  return false;
}

/* For an address in a constant that holds shared addresses: the same place in a new local copy. */
static LLVMValueRef in_local_copy(LLVMBuilderRef builder, LLVMValueRef user, LLVMValueRef address) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function_of(user)));
  int64_t offset = 0;
  for (; LLVMIsAConstantExpr(address); address = LLVMGetOperand(address, 0))
    if (opcode_of(address) == LLVMGetElementPtr)
      offset += element_offset(layout, address, NULL, NULL);
    else if (opcode_of(address) != LLVMAddrSpaceCast)
      return NULL;
  if (!LLVMIsAGlobalVariable(address) || LLVMGetLinkage(address) != LLVMPrivateLinkage ||
      !holds_shared_address(LLVMGetInitializer(address)))
    return NULL;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(address));
  build_before(builder, first_instruction(function_of(user)));
  LLVMValueRef copy = LLVMBuildAlloca(builder, LLVMGlobalGetValueType(address), "");
  LLVMSetAlignment(copy, variable_alignment(layout, address));
  LLVMBuildStore(builder, LLVMGetInitializer(address), copy);
  LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)offset, true);
  return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), copy, &index, 1, "");
}

/* clang takes a shared variable's address for a constant, and so may keep the initialiser of a
 * local variable in the module. But it is known only once a block runs. */
static void localise_shared_addresses(LLVMBuilderRef builder, LLVMValueRef function) {
  List all = instructions_of(function);
  for (size_t i = 0; i < all.count; i++)
    for (int n = LLVMGetNumOperands(all.items[i]); n--;) {
      LLVMValueRef user = all.items[i],
                   copy = in_local_copy(builder, user, LLVMGetOperand(user, n));
      if (copy && LLVMIsAMemCpyInst(user)) { /* whose name has the source's space in it */
        build_before(builder, user);
        LLVMBuildMemCpy(builder, LLVMGetOperand(user, 0), 1, copy, 1, LLVMGetOperand(user, 2));
        LLVMInstructionEraseFromParent(user);
        break;
      }
      if (copy)
        LLVMSetOperand(user, n, copy);
    }
}

void prepare(LLVMModuleRef module) {
  link_libraries(module);
  match_calls(module);
  intrinsics_to_assembly(module);
  adopt_annotations(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    localise_shared_addresses(builder, function);
    allow_unset_values(function);
    remove_attribute(function, WHOLE_FUNCTION, "optnone");
    remove_attribute(function, WHOLE_FUNCTION, "noinline");
    /* clang marks every function convergent, which would pin each math call in its place. */
    if (helper_topic(name_of(function)))
      remove_attribute(function, WHOLE_FUNCTION, "convergent");
    if (LLVMIsDeclaration(function))
      continue;
    LLVMSetComdat(function, NULL);
    LLVMSetLinkage(function, is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
  }
  LLVMDisposeBuilder(builder);
  /* The host can name only __device__ and __constant__ variables. Tables of virtual functions and
   * the like are free to go once nothing uses them. */
  FOR_GLOBALS (variable, module)
    if (!LLVMIsDeclaration(variable) && !starts_with(name_of(variable), "llvm.")) {
      LLVMSetComdat(variable, NULL);
      bool host_sees = LLVMIsExternallyInitialized(variable);
      LLVMSetLinkage(variable, host_sees ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
  run_llvm_passes(module, "globaldce");
  lower_nvvm(module);
  weaken_restrict(module);
  run_llvm_passes(module, format("function(lower-expect,%s,tailcallelim),globalopt,globaldce",
                                 first_simplifications()));
}
