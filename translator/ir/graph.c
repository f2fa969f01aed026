#include "graph.h"

void connect_nodes(Node *from, Node *to) {
  list_add(&from->next, to);
  list_add(&to->previous, from);
}

/* Gives the nodes a mark that no other has. A walk takes it off those it visits. */
static unsigned mark_all(const List *all) {
  static unsigned marks;
  marks++;
  for (size_t i = 0; i < all->count; i++)
    ((Node *)all->items[i])->mark = marks;
  return marks;
}

static void visit(List *stack, Node *node, unsigned mark) {
  if (node->mark != mark)
    return;
  node->mark = 0;
  node->cursor = 0;
  list_add(stack, node);
}

/* With its own stack, since a kernel can have more blocks than the C stack has frames. */
static void walk(List *finished, Node *start, bool backwards, unsigned mark) {
  List stack = {0};
  visit(&stack, start, mark);
  while (stack.count) {
    Node *node = stack.items[stack.count - 1];
    const List *edges = backwards ? &node->previous : &node->next;
    if (node->cursor < edges->count) {
      visit(&stack, edges->items[edges->count - ++node->cursor], mark);
    } else {
      list_add(finished, node);
      stack.count--;
    }
  }
}

List postorder(const List *all, Node *start, bool backwards) {
  List finished = {0};
  walk(&finished, start, backwards, mark_all(all));
  return finished;
}

/* Kosaraju's algorithm. */
List components(const List *all) {
  List finished = {0}, result = {0};
  unsigned mark = mark_all(all);
  for (size_t i = 0; i < all->count; i++)
    walk(&finished, all->items[i], false, mark);
  mark = mark_all(all);
  for (size_t i = finished.count; i--;) {
    List members = {0};
    walk(&members, finished.items[i], true, mark);
    if (!members.count)
      continue;
    List *component = NEW(List, 1);
    while (members.count)
      list_add(component, members.items[--members.count]);
    list_add(&result, component);
  }
  return result;
}

bool is_cycle(const List *component) {
  const Node *node = component->items[0];
  for (size_t i = 0; i < node->next.count; i++)
    if (node->next.items[i] == node)
      return true;
  return component->count > 1;
}
