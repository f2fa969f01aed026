/* The wide route: one work-item runs a block, a warp at a time, and a warp's lanes are one vector.
 *
 * A warp is cut into rows: runs of lanes that have the same threadIdx.y and z, and whose
 * threadIdx.x counts up. How long they are follows from the block's shape, so the text leaves that
 * to macros (kernels/lanes.cl). A value that steps by a constant along a row is held as one scalar
 * a row. */
#ifndef CUDASHIM_TRANSLATOR_WIDE_H
#define CUDASHIM_TRANSLATOR_WIDE_H

#include "translator/emit/emit.h"

/* Needs each kernel's first text, since it changes the IR. Adds a second to those that can take the
 * route, and a remark to the others. */
void add_wide_texts(LLVMModuleRef ir, const List *emitted, const EmitOptions *options, bool dumps);

/* The rest is shared among this folder's files. */

/* Among how many threads a value is known to be the same, or to step evenly. */
typedef enum { PER_BLOCK, PER_WARP, PER_ROW, PER_LANE } Spread;

typedef struct {
  Spread spread;
  int64_t stride; /* from each lane of a row to the next */
  /* Unless `scale` is 0, the steps are those of a 32-bit value that was widened and multiplied by
   * it. That value can wrap within a row, so its holder keeps it. */
  int64_t scale;
  LLVMValueRef narrow_holder;
  unsigned zeros;    /* low bits of a row's first value that are known to be zero */
  bool counts_width; /* which is so only if a row's length divides blockDim.x */
} Form;

/* How the lanes come to a block. All blocks run in their order, each for the lanes that are there.
 */
typedef struct {
  List pending;  /* the later Blocks, in order, at which other lanes may be waiting meanwhile */
  bool deferred; /* lanes may gather here, from several edges or several trips of a loop */
} Arrival;

typedef struct Holder Holder;

typedef struct {
  const EmitOptions *options;
  const Variables *variables;
  CallGraph calls;
  Map bodies;  /* from each helper that stays a call to a function that does the same */
  Map helpers; /* and from that to its text, once it is written */
} WideModule;

/* One function on its way to wide text: a kernel, or a helper that is too long to inline. */
typedef struct {
  Emitter e; /* first, so that its hook can find the rest */
  Kernel *kernel;
  Function *function;
  WideModule *module;
  Map shared_accesses; /* those that can reach shared memory, to themselves if nothing else */
  Map global_accesses; /* those that reach nothing else */
  uint64_t private_bytes;
  unsigned private_alignment;

  unsigned row_bits; /* the logarithm of the longest row that the forms allow for */
  bool aligned_rows; /* a form has used `counts_width` */
  bool whole_rows;   /* a row must be a whole warp */
  bool whole_warps;  /* the kernel needs all 32 lanes in step */
  bool rows_alike;   /* CS_ROWS_ALIKE */
  bool has_warp_operations;
  Map forms;
  Arrival *by_row, *by_warp; /* by position: for the lanes of one row, and for all */
  Map turns;                 /* instructions before which the other warps run */

  Map holders;
  List all_holders, lines; /* see lines.c */
  unsigned stops;
  Holder **masks;     /* by position; NULL stands for the whole warp */
  const Block *block; /* being written */
  bool by_lane;       /* a loop over the lanes is being written */
  Text stashes;       /* its operands, as arrays */
  List instances;     /* of the CS_DEFINE_ macros */
  unsigned temporaries;
} Wide;

/* prepare.c, helpers.c, arrays.c, addresses.c: the IR. */
void simplify_flow(LLVMModuleRef module);
void lower_for_lanes(Wide *w);
Map link_helpers(LLVMModuleRef module);
void place_private_arrays(Wide *w);
void repeat_addresses(Wide *w);
/* Calls that stand for the number of lanes, a lane's number, and the warp's private memory. */
#define WIDE_COUNT "__cs_wide_count"
#define WIDE_LANE "__cs_wide_lane"
#define WIDE_PRIVATE "__cs_wide_private"
#define WIDE_PRIVATE_END "__cs_wide_private_end"
/* (first word, byte, words, bytes in a word): sets part of an interleaved array. */
#define WIDE_FILL "__cs_wide_fill"
/* What a call of one of OpenCL's own functions starts with. */
#define OPENCL_BUILTIN "opencl."

/* forms.c */
void find_forms(Wide *w);
Form form_of(const Wide *w, LLVMValueRef value);
static inline bool is_level(Form form) { return form.spread != PER_LANE && !form.stride; }

/* arrivals.c. Follows the lanes through the branches whose condition spreads further than `alike`.
 * Returns whether it has learned anything. */
bool find_arrivals(const Wide *w, Arrival *arrivals, Spread alike);
bool parts_lanes(const Wide *w, const Block *block, Spread alike);
/* Where the warp goes after a block, with lanes for `taken` (and `also`, unless it is NULL). */
const Block *next_block(const Arrival *arrival, const Block *taken, const Block *also);
static inline bool is_back_edge(const Block *from, const Block *to) {
  return to->position <= from->position;
}

/* hazards.c: why the kernel cannot take the route, or NULL. The second needs the arrivals. */
const char *find_obstacle(const Kernel *kernel);
const char *find_hazard(Wide *w);
void find_turns(Wide *w);
/* Can nothing tell threads apart but threadIdx.x, or count them? */
bool has_alike_rows(const Kernel *kernel);

/* neighbours.c */
void join_neighbours(Wide *w);

/* costs.c. The first is a rough count of cycles, and says whether any access is scattered. */
double cost_of_accesses(const Wide *w, bool *any_scattered);
bool is_faster_by_thread(const Wide *w);

/* lines.c: variables, and the lines that set and use them. */
typedef enum { IN_PROLOGUE, IN_WARP, IN_ROWS } Scope;
/* A line that only sets `result` is left out if nothing needs that. */
void begin_line(Wide *w, Scope scope, Holder *result);
void end_line(Wide *w);
Holder *new_holder(Wide *w);
Holder *holder_of(Wide *w, LLVMValueRef value);
/* Declares the variable at the first call, and notes that this line uses it. */
const char *slot_name(Wide *w, Holder *holder, unsigned slot, const char *type, bool by_row);
/* Other warps run here. */
unsigned add_stop(Wide *w);
void note_loop(Wide *w, size_t first_line);
typedef struct {
  Text declarations, kept_vectors, kept_scalars, aliases, prologue, body;
  uint64_t kept_bytes; /* for each lane */
} Assembled;
Assembled assemble_lines(Wide *w);

/* operands.c. A vector's parts are those of emit.h, but that a truth value is a bit for each lane.
 */
const char *name_scalar(Emitter *e, LLVMValueRef value, unsigned part);
const char *lane_type(Part part);
const char *vector_type(Part part);
/* `half` is 1 for the upper bits of a part that has more than 64. */
const char *vector_variable(Wide *w, LLVMValueRef value, unsigned part, unsigned half);
const char *narrow_variable(Wide *w, LLVMValueRef holder);
const char *vector_half(Wide *w, LLVMValueRef value, unsigned index, unsigned half);
const char *vector_of(Wide *w, LLVMValueRef value, unsigned part);
/* A truth value as a vector of 0 and -1. */
const char *truth_of(Wide *w, LLVMValueRef value, unsigned part);
const char *blend(Part part, const char *truth, const char *yes, const char *no);
/* Does it only pick or gather parts? Then it needs no variable. */
bool only_moves(LLVMValueRef value);
List vector_pieces(Wide *w, LLVMValueRef value);
const char *cut_pieces(const List *pieces, uint64_t position, unsigned bits);
void assign_vector_pieces(Wide *w, const List *pieces);

/* arithmetic.c: NULL for what has no vector form. */
const char *vector_expression(Wide *w, LLVMValueRef instruction, unsigned part);
const char *vector_comparison(Wide *w, LLVMValueRef comparison, unsigned part);

/* accesses.c, calls.c: each returns false if it is to be done lane by lane. */
bool emit_vector_access(Wide *w);
/* Can words of that size be picked from one load? */
bool is_spaced(Form address, uint64_t bytes);
bool emit_vector_atomic(Wide *w);
void emit_interleaved_fill(Wide *w);
/* "narrow, step, scale", as lanes.cl takes them. */
const char *stepping_of(Wide *w, Form form);
bool emit_vector_call(Wide *w);
/* For any spread. False if the call is not one of those that need this. */
bool emit_special_call(Wide *w);
bool has_vector_form(LLVMValueRef call);

/* halves.c. If the call widens a float that was just narrowed, and any NaN will do: that float. */
#define HALF_WIDEN "__cs_half_widen"
#define HALF_NARROW "__cs_half_narrow_rn"
LLVMValueRef only_rounded(const Wide *w, LLVMValueRef call);

/* natives.c */
void drop_native_forms(LLVMModuleRef module);
void emit_wide_native(Wide *w);

/* warps.c */
bool is_known_wait(LLVMValueRef call);
Spread spread_of_wait(const Wide *w, LLVMValueRef call);
void emit_wide_wait(Wide *w);
void emit_turn(Wide *w);

/* instructions.c, control.c, text.c */
/* Has it no effect, and no place in the order of memory? */
bool only_gives_value(LLVMValueRef instruction);
void emit_wide_instruction(Wide *w, LLVMValueRef instruction);
void emit_by_lane(Wide *w, const char *lanes);
/* Makes the text use a macro of that topic, once. */
void add_instance(Wide *w, const char *topic, const char *instance);
/* The lanes that run the block being written, as bits. */
const char *active_lanes(Wide *w);
void emit_wide_blocks(Wide *w);
/* Makes the text include the helper's wide function, and returns that function's name. */
const char *need_helper(Wide *w, LLVMValueRef body);

#endif
