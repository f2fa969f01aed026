/* Barriers: the block's, those by number for some of its warps, and mbarrier. The portable forms of
 * the last two are in kernels/barrier.cl. */
#include "translator/ir/reach.h"
#include "translator/ptx/lower.h"

enum { NUMBERS = 16 };
static const char words_name[] = "__cs_barriers", counted_name[] = "__cs_barriers_counted";

static LLVMValueRef operate(ptx_state *s, const char *condition, const char *instruction,
                            const char *helper, const char *constants, unsigned results,
                            LLVMValueRef *operands) {
  return ptx_native(
      s, (Native){condition, instruction, *helper ? "barrier" : "", helper, constants, 0}, results,
      operands);
}

static LLVMValueRef module_variable(ptx_state *s, const char *name, LLVMValueRef initial,
                                    unsigned space) {
  LLVMValueRef variable = LLVMGetNamedGlobal(s->module, name);
  if (!variable) {
    variable = LLVMAddGlobalInAddressSpace(s->module, LLVMTypeOf(initial), name, space);
    LLVMSetInitializer(variable, initial);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
  }
  return variable;
}

/* A constant: whether any barrier of the module has a thread count. */
static LLVMValueRef any_counted(ptx_state *s) {
  LLVMValueRef variable = module_variable(s, counted_name, ptx_word(s, 0), IR_GLOBAL_SPACE);
  LLVMSetGlobalConstant(variable, true);
  return variable;
}

static LLVMValueRef word_address(ptx_state *s, LLVMValueRef number) {
  LLVMValueRef words = module_variable(
      s, words_name, LLVMGetUndef(LLVMVectorType(ptx_int(s, 32), NUMBERS)), IR_SHARED_SPACE);
  LLVMSetAlignment(words, 16);
  words = LLVMConstAddrSpaceCast(words, LLVMPointerTypeInContext(s->context, 0));
  number = ptx_op_number(s, LLVMAnd, number, NUMBERS - 1);
  return ptx_shared_offset(s, LLVMBuildGEP2(s->builder, ptx_int(s, 32), words, &number, 1, ""));
}

typedef struct {
  bool waits;
  LLVMValueRef number, threads;
  LLVMValueRef vote, votes; /* a word, and the variable for their sum; null unless it reduces */
} meeting;

/* A warp arrives as one, so its first lane acts for it. */
static void meet_portably(ptx_state *s, const meeting *m) {
  LLVMTypeRef word = ptx_int(s, 32);
  LLVMValueRef all = ptx_word(s, ~0U), votes = ptx_word(s, 0), address = word_address(s, m->number);
  LLVMValueRef present = ptx_call(s, "__cs_ballot", word, PTX_ARGUMENTS(all, ptx_word(s, 1)));
  LLVMValueRef leader =
      ptx_intrinsic(s, "llvm.cttz", PTX_ARGUMENTS(present, LLVMConstNull(ptx_int(s, 1))));
  if (m->vote)
    votes =
        ptx_intrinsic(s, "llvm.ctpop",
                      PTX_ARGUMENTS(ptx_call(s, "__cs_ballot", word, PTX_ARGUMENTS(all, m->vote))));
  LLVMBasicBlockRef others = ptx_if(s, ptx_is(s, LLVMIntEQ, ptx_lane(s), leader));
  LLVMValueRef ticket = operate(s, "CS_HAS_NONE", "", "arrive_warp", "", 1,
                                PTX_ARGUMENTS(address, m->threads, votes));
  if (m->waits) {
    LLVMBasicBlockRef again = ptx_new_block(s);
    ptx_enter(s, again);
    LLVMValueRef seen = operate(s, "CS_HAS_NONE", "", "opened", "", 2,
                                PTX_ARGUMENTS(address, ptx_result(s, ticket, 0)));
    if (m->vote)
      LLVMBuildStore(s->builder, ptx_result(s, seen, 1), m->votes);
    LLVMBasicBlockRef open = ptx_if(s, ptx_is_number(s, LLVMIntEQ, ptx_result(s, seen, 0), 0));
    ptx_call(s, "__cs_yield", NULL, NULL);
    LLVMBuildBr(s->builder, again);
    LLVMPositionBuilderAtEnd(s->builder, open);
  }
  ptx_enter(s, others);
  if (m->waits)
    ptx_call(s, "__cs_syncwarp", NULL, PTX_ARGUMENTS(all));
  if (m->vote) {
    votes = LLVMBuildLoad2(s->builder, word, m->votes, "");
    votes =
        ptx_call(s, "__cs_shuffle_idx", word, PTX_ARGUMENTS(all, votes, leader, ptx_word(s, 31)));
    LLVMBuildStore(s->builder, votes, m->votes);
  }
}

static void meet_by_number(ptx_state *s, const meeting *m) {
  LLVMBasicBlockRef portable = ptx_if(s, ptx_has(s, "70"));
  if (m->vote) {
    LLVMValueRef votes =
        operate(s, "CS_HAS_70",
                "{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc.u32 %0, %1, %2, p; }", "",
                "", 1, PTX_ARGUMENTS(m->number, m->threads, m->vote));
    LLVMBuildStore(s->builder, ptx_result(s, votes, 0), m->votes);
  } else {
    operate(s, "CS_HAS_70", m->waits ? "barrier.sync %0, %1;" : "barrier.arrive %0, %1;", "", "", 0,
            PTX_ARGUMENTS(m->number, m->threads));
  }
  LLVMBasicBlockRef done = ptx_else(s, portable);
  meet_portably(s, m);
  ptx_enter(s, done);
}

static void meet_as_block(ptx_state *s, const meeting *m) {
  if (m->vote)
    LLVMBuildStore(s->builder,
                   ptx_call(s, "__cs_syncthreads_count", ptx_int(s, 32), PTX_ARGUMENTS(m->vote)),
                   m->votes);
  else
    ptx_call(s, "__cs_syncthreads", NULL, NULL);
}

/* The number is operand `first`, and the count follows it if there are more than `uncounted`. With
 * no count the whole block takes part, and the number matters only if others may give one. */
static void meet(ptx_state *s, meeting m, int first, int uncounted) {
  ptx_take(s, "cta");
  ptx_take(s, "aligned");
  m.number = ptx_read(s, first, ptx_u32);
  if (s->statement.operand_count > uncounted) {
    LLVMSetInitializer(any_counted(s), ptx_word(s, 1));
    m.threads = ptx_read(s, first + 1, ptx_u32);
    meet_by_number(s, &m);
  } else if (LLVMIsNull(m.number)) {
    meet_as_block(s, &m);
  } else {
    LLVMValueRef counted = LLVMBuildLoad2(s->builder, ptx_int(s, 32), any_counted(s), "");
    LLVMBasicBlockRef whole = ptx_if(s, ptx_is_number(s, LLVMIntNE, counted, 0));
    m.threads = ptx_op_number(s, LLVMAnd, ptx_op_number(s, LLVMAdd, ptx_block_threads(s), 31), -32);
    meet_by_number(s, &m);
    LLVMBasicBlockRef done = ptx_else(s, whole);
    meet_as_block(s, &m);
    ptx_enter(s, done);
  }
}

static void barrier(ptx_state *s) {
  bool waits = !ptx_require(s, "sync arrive");
  if (!waits)
    ptx_require_operands(s, 2);
  if (waits && ptx_take(s, "warp"))
    ptx_call(s, "__cs_syncwarp", NULL, PTX_ARGUMENTS(ptx_read(s, 0, ptx_u32)));
  else
    meet(s, (meeting){.waits = waits}, 0, 1);
}

static void reducing_barrier(ptx_state *s) {
  ptx_require(s, "red");
  bool counts = s->type.class != PTX_PREDICATE, all = ptx_require(s, counts ? "popc" : "or and");
  LLVMValueRef vote = ptx_read(s, s->statement.operand_count - 1, ptx_pred);
  meeting m = {.waits = true,
               .vote = ptx_resize(s, all ? ptx_not(s, vote) : vote, 32, false),
               .votes = ptx_variable(s, ptx_int(s, 32))};
  meet(s, m, 1, 3);
  LLVMValueRef count = LLVMBuildLoad2(s->builder, ptx_int(s, 32), m.votes, "");
  ptx_write(s, s->type, counts ? count : ptx_is_number(s, all ? LLVMIntEQ : LLVMIntNE, count, 0));
}

void ptx_clear_barriers(ptx_state *s) {
  LLVMValueRef words = LLVMGetNamedGlobal(s->module, words_name);
  if (!words || LLVMIsNull(LLVMGetInitializer(any_counted(s))))
    return;
  List kernels = kernels_reaching(words);
  for (size_t i = 0; i < kernels.count; i++) {
    build_before(s->builder, first_instruction(kernels.items[i]));
    LLVMSetAlignment(
        LLVMBuildStore(s->builder, LLVMConstNull(LLVMGlobalGetValueType(words)), words), 16);
    ptx_call(s, "__cs_syncthreads", NULL, NULL);
  }
}

/* Before compute capability 9.0, only an arrival that does not end the phase can have a count. */
static void arrive(ptx_state *s, bool drops) {
  bool counted = s->statement.operand_count > 2, completes = !ptx_take(s, "noComplete");
  const char *name = drops ? "mbarrier.arrive_drop" : "mbarrier.arrive";
  const char *last = format("%s.shared.b64 t, [%%2];", name);
  const char *early = format("%s.noComplete.shared.b64 t, [%%2], n;", name);
  const char *body = !completes ? format("mov.b32 n, %%3; %s", early)
                     : counted
                         ? format("sub.u32 n, %%3, 1; setp.ne.u32 p, n, 0; @p %s %s", early, last)
                         : last;
  LLVMValueRef token = operate(
      s, "CS_HAS_80",
      format("{ .reg .b64 t; .reg .b32 n; .reg .pred p; %s mov.b64 {%%0, %%1}, t; }", body),
      "arrive", format(", %d", drops), 2,
      PTX_ARGUMENTS(ptx_shared_address(s, 1), counted ? ptx_read(s, 2, ptx_u32) : ptx_word(s, 1)));
  ptx_write(s, s->type, ptx_wide_result(s, token, 0));
}

/* A thread that finds the phase unfinished is about to ask again, so the others get a turn. */
static void test(ptx_state *s) {
  bool by_parity = ptx_take(s, "parity");
  LLVMValueRef token = ptx_resize(s, ptx_read(s, 2, by_parity ? ptx_u32 : ptx_u64), 64, false);
  LLVMValueRef results =
      operate(s, "CS_HAS_80",
              format("{ .reg .b64 t; .reg .pred p; mov.b64 t, {%%2, %%3}; mbarrier.test_wait%s; "
                     "selp.u32 %%0, 1, 0, p; }",
                     by_parity ? ".parity.shared.b64 p, [%1], %2" : ".shared.b64 p, [%1], t"),
              "test", format(", %d", by_parity), 1,
              PTX_ARGUMENTS(ptx_shared_address(s, 1), ptx_field(s, token, 0, 32),
                            ptx_field(s, token, 32, 32)));
  LLVMValueRef finished = ptx_is_number(s, LLVMIntNE, ptx_result(s, results, 0), 0);
  LLVMBasicBlockRef after = ptx_if(s, ptx_not(s, finished));
  ptx_call(s, "__cs_yield", NULL, NULL);
  ptx_enter(s, after);
  ptx_write(s, ptx_pred, finished);
}

static void pending_count(ptx_state *s) {
  LLVMValueRef token = ptx_read(s, 1, ptx_u64);
  LLVMValueRef count = operate(
      s, "CS_HAS_80", "{ .reg .b64 t; mov.b64 t, {%1, %2}; mbarrier.pending_count.b64 %0, t; }",
      "pending", "", 1, PTX_ARGUMENTS(ptx_field(s, token, 0, 32), ptx_field(s, token, 32, 32)));
  ptx_write(s, ptx_u32, ptx_result(s, count, 0));
}

static void memory_barrier(ptx_state *s) {
  enum { INIT, INVALIDATE, ARRIVE, DROP, PENDING };
  int kind = ptx_require(s, "init inval arrive arrive_drop pending_count test_wait try_wait");
  ptx_take(s, "release acquire relaxed");
  ptx_take(s, "cta");
  if (kind == INIT)
    operate(s, "CS_HAS_80", "mbarrier.init.shared.b64 [%0], %1;", "init", "", 0,
            PTX_ARGUMENTS(ptx_shared_address(s, 0), ptx_read(s, 1, ptx_u32)));
  else if (kind == INVALIDATE)
    operate(s, "CS_HAS_80", "mbarrier.inval.shared.b64 [%0];", "", "", 0,
            PTX_ARGUMENTS(ptx_shared_address(s, 0)));
  else if (kind == PENDING)
    pending_count(s);
  else if (kind > PENDING)
    test(s);
  else
    arrive(s, kind == DROP);
}

static void arrive_after_copies(ptx_state *s) {
  ptx_require(s, "async");
  ptx_require(s, "mbarrier");
  ptx_require(s, "arrive");
  bool arrives = ptx_take(s, "noinc");
  operate(s, "CS_HAS_80",
          format("cp.async.mbarrier.arrive%s.shared.b64 [%%0];", arrives ? ".noinc" : ""),
          "after_copies", format(", %d", arrives), 0, PTX_ARGUMENTS(ptx_shared_address(s, 0)));
}

const ptx_row ptx_barrier_rows[] = {
    {"bar", "", 1, 2, barrier, 0},
    {"bar", "u32 pred", 3, 4, reducing_barrier, 0},
    {"barrier", "", 0, 2, barrier, 0},
    {"barrier", "u32 pred", 3, 4, reducing_barrier, 0},
    {"mbarrier", "b64", 1, 4, memory_barrier, 0},
    {"cp", "b64", 1, 1, arrive_after_copies, 0},
    {0},
};
