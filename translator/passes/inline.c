/* Inlines every call that can be, because OpenCL C 1.2 has no generic pointer to pass to a
 * function. What stays a call becomes a subroutine of the kernel (see emit_control.c): recursive
 * functions, and those whose copies would make a kernel too large to build. */
#include "passes.h"

/* Counted in instructions. No function grows much past the first, unless it was written so. */
enum { LARGEST_INLINED = 60000, SMALLEST_OUTLINED = 200 };

typedef struct {
  size_t own, inlined; /* before and after its own calls are inlined */
  bool outlined, cooperates;
} Size;

static size_t inlined_size(const CallNode *node, const Map *sizes) {
  size_t total = ((Size *)map_get(sizes, node))->own;
  for (size_t i = 0; i < node->node.next.count; i++) {
    const Size *callee = map_get(sizes, node->node.next.items[i]);
    if (callee && !callee->outlined)
      total += callee->inlined;
  }
  return total;
}

/* The callee that adds the most by being copied more than once. */
static Size *most_wasteful_callee(const CallNode *node, const Map *sizes) {
  Size *worst = NULL;
  size_t most = 0;
  for (size_t i = 0; i < node->node.next.count; i++) {
    const Node *callee = node->node.next.items[i];
    Size *size = map_get(sizes, callee);
    if (!size || size->outlined || size->cooperates || size->inlined < SMALLEST_OUTLINED)
      continue;
    size_t waste = size->inlined * (callee->previous.count - 1);
    if (waste > most) {
      most = waste;
      worst = size;
    }
  }
  return worst;
}

static void choose(LLVMModuleRef module) {
  CallGraph graph = call_graph(module);
  Map sizes = {0};
  for (size_t i = 0; i < graph.bottom_up.count; i++) {
    const CallNode *node = graph.bottom_up.items[i];
    Size *size = NEW(Size, 1);
    map_put(&sizes, node, size);
    size->outlined = node->cycle || find_attribute(node->function, WHOLE_FUNCTION, "noinline");
    FOR_INSTRUCTIONS (instruction, node->function) {
      size->own++;
      /* A kernel can be split only in its own body. */
      const Size *callee = map_get(&sizes, map_get(&graph.nodes, callee_of(instruction)));
      size->cooperates |= is_call_of(instruction, GRID_SYNC) ||
                          is_call_of(instruction, GRID_QUESTION) || (callee && callee->cooperates);
      if (defined_callee_of(instruction)) {
        remove_attribute(instruction, WHOLE_FUNCTION, "noinline");
        remove_attribute(instruction, WHOLE_FUNCTION, "alwaysinline");
      }
    }
    Size *callee;
    while ((size->inlined = inlined_size(node, &sizes)) > LARGEST_INLINED &&
           (callee = most_wasteful_callee(node, &sizes)))
      callee->outlined = true;
  }
  for (size_t i = 0; i < graph.bottom_up.count; i++) {
    const CallNode *node = graph.bottom_up.items[i];
    bool outlined = ((Size *)map_get(&sizes, node))->outlined;
    remove_attribute(node->function, WHOLE_FUNCTION, "alwaysinline");
    if (!is_kernel(node->function))
      add_attribute(node->function, WHOLE_FUNCTION, outlined ? "noinline" : "alwaysinline");
  }
}

void inline_calls(LLVMModuleRef module) {
  choose(module);
  run_llvm_passes(module, format("cgscc(inline,function(%s)),globaldce", first_simplifications()));
}
