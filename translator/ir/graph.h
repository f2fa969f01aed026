/* Directed graphs, for calls between functions and branches between blocks. */
#ifndef CUDASHIM_TRANSLATOR_GRAPH_H
#define CUDASHIM_TRANSLATOR_GRAPH_H

#include "support/containers.h"

#include <stdbool.h>

/* The first member of whatever is in a graph. */
typedef struct Node {
  List next, previous;
  unsigned mark; /* for the walks below */
  size_t cursor;
} Node;

void connect_nodes(Node *from, Node *to);

/* The nodes that `start` leads to (or, backwards, that lead to it), each after those it leads to.
 * `all` is the part of the graph to stay within. */
List postorder(const List *all, Node *start, bool backwards);

/* The strongly connected components of a part of a graph: Lists of nodes, each before those it
 * leads to. A component's first node is the one by which a walk in the given order enters it. */
List components(const List *all);

bool is_cycle(const List *component);

#endif
