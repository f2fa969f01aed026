/* Gathers the functions that a kernel reaches, and puts the blocks of each in an order that shows
 * its loops. The order is also the one in which diverged lanes of a warp are made to catch up. */
#include "kernel.h"

Value *value_of(Kernel *kernel, LLVMValueRef value) {
  Value *info = map_get(&kernel->value_map, value);
  if (!info) {
    info = NEW(Value, 1);
    map_put(&kernel->value_map, value, info);
  }
  return info;
}

Block *block_of(const Kernel *kernel, LLVMBasicBlockRef block) {
  return map_get(&kernel->block_map, block);
}

Function *function_in(const Kernel *kernel, LLVMValueRef function) {
  return map_get(&kernel->function_map, function);
}

bool loop_contains(const Kernel *kernel, const Loop *loop, LLVMValueRef value) {
  const Block *block =
      LLVMIsAInstruction(value) ? block_of(kernel, LLVMGetInstructionParent(value)) : NULL;
  return block && block->position >= loop->first && block->position <= loop->last;
}

static bool follows_ordered_block(const Function *function, const Block *block) {
  for (size_t i = 0; i < block->node.previous.count; i++) {
    const Block *before = block->node.previous.items[i];
    if (before->position < function->blocks.count &&
        function->blocks.items[before->position] == before)
      return true;
  }
  return false;
}

/* Puts an entry of the component first. */
static Block *choose_header(const Function *function, const List *group) {
  size_t at = 0;
  while (at + 1 < group->count && !follows_ordered_block(function, group->items[at]))
    at++;
  Block *header = group->items[at];
  group->items[at] = group->items[0];
  return group->items[0] = header;
}

/* A cycle without its header falls into smaller components. That holds for loops with several
 * entries too, which have no header in the usual sense. */
static void order_blocks(Function *function, const List *blocks) {
  List groups = components(blocks);
  for (size_t i = 0; i < groups.count; i++) {
    const List *group = groups.items[i];
    Block *header = choose_header(function, group);
    header->position = function->blocks.count;
    list_add(&function->blocks, header);
    if (!is_cycle(group))
      continue;
    List body = {.items = group->items + 1, .count = group->count - 1};
    order_blocks(function, &body);
    Loop *loop = NEW(Loop, 1);
    *loop = (Loop){.first = header->position, .last = function->blocks.count - 1};
    list_add(&function->loops, loop);
  }
}

static Block *reach_block(Kernel *kernel, List *reached, LLVMBasicBlockRef ir) {
  Block *block = block_of(kernel, ir);
  if (!block) {
    block = NEW(Block, 1);
    block->ir = ir;
    map_put(&kernel->block_map, ir, block);
    list_add(reached, block);
  }
  return block;
}

static void collect_blocks(Kernel *kernel, Function *function) {
  List reached = {0};
  reach_block(kernel, &reached, LLVMGetEntryBasicBlock(function->ir));
  for (size_t i = 0; i < reached.count; i++) {
    Block *block = reached.items[i];
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block->ir);
    for (unsigned next = 0; next < LLVMGetNumSuccessors(last); next++)
      connect_nodes(&block->node,
                    &reach_block(kernel, &reached, LLVMGetSuccessor(last, next))->node);
  }
  order_blocks(function, &reached);
}

static Function *reach_function(Kernel *kernel, LLVMValueRef ir, const CallGraph *calls) {
  Function *function = function_in(kernel, ir);
  if (!function) {
    function = NEW(Function, 1);
    function->ir = ir;
    function->number = (unsigned)kernel->functions.count;
    function->cycle = ((CallNode *)map_get(&calls->nodes, ir))->cycle;
    map_put(&kernel->function_map, ir, function);
    list_add(&kernel->functions, function);
    collect_blocks(kernel, function);
  }
  return function;
}

void list_instructions(Kernel *kernel) {
  kernel->instructions.count = 0;
  for (size_t f = 0; f < kernel->functions.count; f++) {
    const Function *function = kernel->functions.items[f];
    for (size_t b = 0; b < function->blocks.count; b++)
      FOR_BLOCK (instruction, ((Block *)function->blocks.items[b])->ir)
        list_add(&kernel->instructions, instruction);
  }
}

Kernel *collect_kernel(LLVMValueRef ir, const CallGraph *calls, const Variables *variables) {
  Kernel *kernel = NEW(Kernel, 1);
  kernel->ir = ir;
  kernel->layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(ir));
  kernel->variables = variables;
  reach_function(kernel, ir, calls);
  unsigned labels = 0;
  for (size_t f = 0; f < kernel->functions.count; f++) {
    const Function *function = kernel->functions.items[f];
    for (size_t b = 0; b < function->blocks.count; b++) {
      Block *block = function->blocks.items[b];
      block->label = labels++;
      FOR_BLOCK (instruction, block->ir) {
        const Builtin *builtin = builtin_of(instruction);
        if (builtin)
          kernel->builtin_flags |= builtin->flags;
        else if (defined_callee_of(instruction))
          list_add(&reach_function(kernel, callee_of(instruction), calls)->callers, instruction);
      }
    }
  }
  list_instructions(kernel);
  return kernel;
}
