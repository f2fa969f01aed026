#include "call_graph.h"

CallGraph call_graph(LLVMModuleRef module) {
  CallGraph graph = {0};
  List all = {0};
  FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function)) {
      CallNode *node = NEW(CallNode, 1);
      node->function = function;
      map_put(&graph.nodes, function, node);
      list_add(&all, node);
    }
  for (size_t i = 0; i < all.count; i++) {
    CallNode *caller = all.items[i];
    FOR_INSTRUCTIONS (instruction, caller->function)
      if (defined_callee_of(instruction))
        connect_nodes(&caller->node, map_get(&graph.nodes, callee_of(instruction)));
  }
  List groups = components(&all);
  for (size_t i = groups.count; i--;) {
    const List *group = groups.items[i];
    for (size_t member = 0; member < group->count; member++) {
      CallNode *node = group->items[member];
      node->cycle = is_cycle(group) ? group : NULL;
      list_add(&graph.bottom_up, node);
    }
  }
  return graph;
}
