#include "ir.h"

#include <llvm/Config/llvm-config.h>

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

LLVMValueRef first_instruction(LLVMValueRef function) {
  LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  if (next)
    return next;
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

List instructions_of(LLVMValueRef function) {
  List all = {0};
  FOR_INSTRUCTIONS (instruction, function)
    list_add(&all, instruction);
  return all;
}

const char *name_of(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

LLVMValueRef callee_of(LLVMValueRef value) {
  return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

LLVMValueRef defined_callee_of(LLVMValueRef value) {
  LLVMValueRef callee = callee_of(value);
  return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

bool is_call_of(LLVMValueRef value, const char *name) {
  return callee_of(value) && !strcmp(name_of(callee_of(value)), name);
}

bool is_kernel(LLVMValueRef function) {
  return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

bool is_shared_variable(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == IR_SHARED_SPACE;
}

bool contains_pointer(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMPointerTypeKind:
    return true;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return contains_pointer(LLVMGetElementType(type));
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (contains_pointer(LLVMStructGetTypeAtIndex(type, i)))
        return true;
    return false;
  default:
    return false;
  }
}

unsigned integer_bits(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

unsigned variable_alignment(LLVMTargetDataRef layout, LLVMValueRef variable) {
  unsigned stated = LLVMGetAlignment(variable);
  return stated ? stated : LLVMPreferredAlignmentOfGlobal(layout, variable);
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef function, unsigned index, const char *name) {
  unsigned kind = attribute_kind(name);
  if (LLVMIsACallInst(function))
    return LLVMGetCallSiteEnumAttribute(function, index, kind);
  return kind ? LLVMGetEnumAttributeAtIndex(function, index, kind)
              : LLVMGetStringAttributeAtIndex(function, index, name, (unsigned)strlen(name));
}

const char *attribute_text(LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute = find_attribute(function, WHOLE_FUNCTION, name);
  unsigned length = 0;
  const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return length ? format("%.*s", (int)length, text) : "";
}

uint32_t attribute_number(LLVMValueRef function, const char *name) {
  return (uint32_t)strtoul(attribute_text(function, name), NULL, 10);
}

void add_attribute(LLVMValueRef function, unsigned index, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  unsigned kind = attribute_kind(name);
  LLVMAddAttributeAtIndex(
      function, index,
      kind ? LLVMCreateEnumAttribute(context, kind, 0)
           : LLVMCreateStringAttribute(context, name, (unsigned)strlen(name), "", 0));
}

void remove_attribute(LLVMValueRef value, unsigned index, const char *name) {
  if (LLVMIsACallInst(value))
    LLVMRemoveCallSiteEnumAttribute(value, index, attribute_kind(name));
  else
    LLVMRemoveEnumAttributeAtIndex(value, index, attribute_kind(name));
}

LLVMTypeRef by_value_type(LLVMValueRef function, unsigned position) {
  LLVMAttributeRef attribute = find_attribute(function, position + 1, "byval");
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

LLVMValueRef move_body(LLVMValueRef old, LLVMTypeRef *types, unsigned count) {
  const char *name = format("%s", name_of(old));
  LLVMSetValueName2(old, "", 0);
  LLVMValueRef function = LLVMAddFunction(
      LLVMGetGlobalParent(old), name,
      LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(old)), types, count, false));
  LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
  LLVMSetLinkage(function, LLVMGetLinkage(old));
  LLVMSetSubprogram(function, LLVMGetSubprogram(old));
  for (unsigned index = WHOLE_FUNCTION; index != LLVMCountParams(old) + 1; index++) {
    unsigned size = LLVMGetAttributeCountAtIndex(old, index);
    LLVMAttributeRef *attributes = NEW(LLVMAttributeRef, size);
    LLVMGetAttributesAtIndex(old, index, attributes);
    for (unsigned i = 0; i < size; i++)
      LLVMAddAttributeAtIndex(function, index, attributes[i]);
  }
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(function, block);
  }
  for (unsigned i = 0; i < LLVMCountParams(old); i++) {
    const char *own = name_of(LLVMGetParam(old, i));
    LLVMSetValueName2(LLVMGetParam(function, i), own, strlen(own));
  }
  LLVMReplaceAllUsesWith(old, function);
  return function;
}

void build_before(LLVMBuilderRef builder, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(builder, instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef build_named_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function)
    function = LLVMAddFunction(module, name, type);
  return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

/* The old block keeps its end, so its successors' phis stay right. */
LLVMBasicBlockRef split_block_before(LLVMValueRef instruction) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(context, rest, "");
  LLVMBuilderRef mover = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(mover, head);
  for (LLVMValueRef first; (first = LLVMGetFirstInstruction(rest)) != instruction;) {
    LLVMInstructionRemoveFromParent(first);
    LLVMInsertIntoBuilder(mover, first);
  }
  /* Replacing a block also rewrites the phis of its successors, unless it has no terminator. */
  LLVMValueRef end = LLVMGetBasicBlockTerminator(rest);
  LLVMInstructionRemoveFromParent(end);
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(rest), LLVMBasicBlockAsValue(head));
  LLVMPositionBuilderAtEnd(mover, rest);
  LLVMInsertIntoBuilder(mover, end);
  LLVMDisposeBuilder(mover);
  return head;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement) {
  if (LLVMGetFirstUse(instruction))
    LLVMReplaceAllUsesWith(instruction, replacement);
  LLVMInstructionEraseFromParent(instruction);
}

int64_t element_offset(LLVMTargetDataRef layout, LLVMValueRef gep,
                       void (*variable)(void *context, LLVMValueRef index, uint64_t stride),
                       void *context) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  uint64_t offset = 0;
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
      offset += LLVMOffsetOfElement(layout, type, field);
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    if (i > 1)
      type = LLVMGetElementType(type);
    uint64_t stride = LLVMABISizeOfType(layout, type);
    if (LLVMIsAConstantInt(index))
      offset += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
    else
      variable(context, index, stride);
  }
  return (int64_t)offset;
}

unsigned by_value_alignment(LLVMValueRef function, unsigned position) {
  LLVMAttributeRef stated = find_attribute(function, position + 1, "align");
  if (stated)
    return (unsigned)LLVMGetEnumAttributeValue(stated);
  LLVMValueRef owner = LLVMIsACallInst(function) ? function_of(function) : function;
  return LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(owner)),
                                by_value_type(function, position));
}

LLVMValueRef address_operand(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
}

LLVMValueRef case_value(LLVMValueRef instruction, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(instruction, successor);
#else
  return LLVMGetOperand(instruction, 2 * successor);
#endif
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unsigned edge = 0;
  while (LLVMGetIncomingBlock(phi, edge) != from)
    edge++;
  return LLVMGetIncomingValue(phi, edge);
}

LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type, unsigned alignment) {
  LLVMBuilderRef at_start = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
  build_before(at_start, first_instruction(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))));
  LLVMValueRef variable = LLVMBuildAlloca(at_start, type, "");
  LLVMSetAlignment(variable, alignment);
  LLVMDisposeBuilder(at_start);
  return variable;
}
