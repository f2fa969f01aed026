/* One kernel on its way to OpenCL C: the functions that it reaches, and what the analyses find. */
#ifndef CUDASHIM_TRANSLATOR_KERNEL_H
#define CUDASHIM_TRANSLATOR_KERNEL_H

#include "src/module_format.h"
#include "translator/ir/builtins.h"
#include "translator/ir/call_graph.h"
#include "translator/ir/variables.h"

/* A set of the places that a pointer can point to. */
typedef unsigned Spaces;
enum {
  SPACE_GLOBAL = 1 << 0,
  SPACE_SHARED = 1 << 1,
  SPACE_PRIVATE = 1 << 2,
  SPACE_NULL = 1 << 3, /* apart from global, so that it adds no case to an access */
};

typedef struct Block {
  Node node;
  LLVMBasicBlockRef ir;
  size_t position; /* in its function's order */
  unsigned label;  /* unique in the kernel */
  /* Set by nest_blocks. The owner is the dominator, or the header of the loop that this is past. */
  struct Block *dominator, *owner;
  struct Loop *loop; /* the innermost that holds it, or NULL */
} Block;

/* The blocks at these positions. The first is the header. */
typedef struct Loop {
  size_t first, last;
  Block *header; /* set by nest_blocks, as is the next */
  struct Loop *outer;
} Loop;

typedef struct {
  LLVMValueRef ir;
  unsigned number;
  const List *cycle; /* as in CallNode */
  List blocks;       /* every loop is contiguous, and all other edges lead forward */
  List loops;
  List callers; /* call instructions */
} Function;

typedef struct {
  Spaces spaces;
  bool kept;         /* across a wait or a call */
  bool regroups;     /* a warp operation before which sub-groups wait for the whole block */
  unsigned number;   /* of its C variable, from 1 */
  unsigned handover; /* the marks of check_format.h */
} Value;

typedef struct {
  LLVMValueRef ir;
  LLVMTargetDataRef layout;
  const Variables *variables;
  List functions; /* the kernel, then its subroutines */
  List instructions;
  Map function_map, block_map, value_map;
  unsigned builtin_flags; /* of all its calls */

  cs_module_argument *parameters; /* how each one travels */
  cs_module_parameter *layouts;   /* and where it lies among the others */
  unsigned layout_count;          /* which a CS_ARG_MEMBER has none of */
  uint32_t spilled_bytes;
  bool indirect;            /* CS_KERNEL_INDIRECT */
  bool subroutines_observe; /* one of them can see another thread's progress */
  bool yields;              /* and so takes a status block, which tells it when to stop waiting */
  cs_route_set routes;      /* that it may take */
  uint32_t route_flags;     /* the CS_KERNEL_ flags that say on what terms */
  const Block *opening_end; /* see find_opening; NULL if it has none */
  bool hands_over;          /* it has a fence, or an atomic that orders other accesses */
  bool flat;                /* every pointer is held as a global one, as a CPU allows */
} Kernel;

/* Is it written inside the frame of resume.cl? */
static inline bool is_framed(const Kernel *kernel) { return kernel->routes & CS_ROUTE_FOLDED; }

/* The steps, in order. */
Kernel *collect_kernel(LLVMValueRef ir, const CallGraph *calls, const Variables *variables);
void plan_parameters(Kernel *kernel);
void infer_spaces(Kernel *kernel);
void add_waiting_points(Kernel *kernel);
void find_routes(Kernel *kernel);
void find_kept_values(Kernel *kernel);
void find_handovers(Kernel *kernel);

/* Prints its instructions on stderr, with what the steps have found so far. */
void dump_kernel(Kernel *kernel);
const char *route_names(cs_route_set routes);

Value *value_of(Kernel *kernel, LLVMValueRef value);
Block *block_of(const Kernel *kernel, LLVMBasicBlockRef block);
Function *function_in(const Kernel *kernel, LLVMValueRef function);
/* Lists the reachable instructions again, after a step has added some. */
void list_instructions(Kernel *kernel);
Spaces spaces_of(Kernel *kernel, LLVMValueRef value);
bool has_side_entry(const Function *function);
void nest_blocks(Function *function);
/* No loop holds everything. */
bool loop_holds(const Loop *loop, const Block *block);
bool loop_contains(const Kernel *kernel, const Loop *loop, LLVMValueRef value);

/* The shared accesses before which the lanes of a warp must be in step, although no call says so.
 */
List find_unordered_accesses(Kernel *kernel);
/* The last store of those that start a kernel, if another warp reads one with no barrier. */
LLVMValueRef find_unordered_start(Kernel *kernel);

/* May the loop be waiting for another thread? The first of these prepares for the second. */
void find_observing_subroutines(Kernel *kernel);
bool may_wait(Kernel *kernel, const Function *function, const Loop *loop);

/* For a function's calls of its own cycle: from each call to the List of values that it must save,
 * because they are used after it. */
Map live_across_calls(const Kernel *kernel, const Function *function);

#endif
