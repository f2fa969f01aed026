/* NVVM IR from other compilers names warp and barrier instructions as intrinsics. Each call becomes
 * the inline PTX that it stands for. Where the mode is an operand, every mode is there under a
 * guard, and the optimiser keeps the one that is chosen. */
#include "passes.h"

#define MODE(number, operand, instruction)                                                         \
  "{ .reg .pred m; setp.eq.u32 m, " operand ", " #number "; @m " instruction "; }"
#define SHUFFLE(number, mode) MODE(number, "$3", "shfl.sync." mode ".b32 $0|$1, $4, $5, $6, $2")
#define VOTE(number, mode) MODE(number, "$3", "vote.sync." mode ".pred $1, $4, $2")
#define REDUCED(operation)                                                                         \
  "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red." operation                                       \
  ".pred p, 0, p; selp.u32 $0, 1, 0, p; }"
#define SHUFFLES(mode)                                                                             \
  {"shfl.sync." mode ".i32", "shfl.sync." mode ".b32 $0, $2, $3, $4, $1;"},                        \
      {"shfl.sync." mode ".f32", "shfl.sync." mode ".b32 $0, $2, $3, $4, $1;"}

/* The results are the first operands. */
static const struct {
  const char *name, *text;
} intrinsics[] = {
    {"shfl.sync.i32", SHUFFLE(0, "idx") SHUFFLE(1, "up") SHUFFLE(2, "down") SHUFFLE(3, "bfly")},
    {"vote.sync",
     VOTE(0, "all") VOTE(1, "any") VOTE(2, "uni") MODE(3, "$3", "vote.sync.ballot.b32 $0, $4, $2")},
    SHUFFLES("idx"),
    SHUFFLES("up"),
    SHUFFLES("down"),
    SHUFFLES("bfly"),
    {"vote.all.sync", "vote.sync.all.pred $0, $2, $1;"},
    {"vote.any.sync", "vote.sync.any.pred $0, $2, $1;"},
    {"vote.uni.sync", "vote.sync.uni.pred $0, $2, $1;"},
    {"vote.ballot.sync", "vote.sync.ballot.b32 $0, $2, $1;"},
    {"match.any.sync.i32", "match.any.sync.b32 $0, $2, $1;"},
    {"match.any.sync.i64", "match.any.sync.b64 $0, $2, $1;"},
    {"match.all.sync.i32", "match.all.sync.b32 $0|$1, $3, $2;"},
    {"match.all.sync.i64", "match.all.sync.b64 $0|$1, $3, $2;"},
    {"match.all.sync.i32p", "match.all.sync.b32 $0|$1, $3, $2;"},
    {"match.all.sync.i64p", "match.all.sync.b64 $0|$1, $3, $2;"},
    {"barrier0.popc", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.popc.u32 $0, 0, p; }"},
    {"barrier0.and", REDUCED("and")},
    {"barrier0.or", REDUCED("or")},
};

/* The ptx pass takes an operand's type from its value, whatever the constraint's letter. */
static LLVMValueRef assembly_for(LLVMValueRef intrinsic, const char *text) {
  LLVMTypeRef type = LLVMGlobalGetValueType(intrinsic), result = LLVMGetReturnType(type);
  unsigned outputs =
      LLVMGetTypeKind(result) == LLVMStructTypeKind ? LLVMCountStructElementTypes(result) : 1;
  Text constraints = {0};
  for (unsigned i = 0; i < outputs + LLVMCountParamTypes(type); i++)
    text_print(&constraints, i < outputs ? "=r," : "r,");
  text_print(&constraints, "~{memory}");
  return LLVMGetInlineAsm(type, text, strlen(text), constraints.data, constraints.size, true, false,
                          LLVMInlineAsmDialectATT, false);
}

void intrinsics_to_assembly(LLVMModuleRef module) {
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
    LLVMValueRef intrinsic =
        LLVMGetNamedFunction(module, format("llvm.nvvm.%s", intrinsics[i].name));
    while (intrinsic && LLVMGetFirstUse(intrinsic)) {
      LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(intrinsic));
      LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                     assembly_for(intrinsic, intrinsics[i].text));
    }
  }
}
