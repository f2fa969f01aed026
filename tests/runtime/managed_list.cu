// Checks managed linked lists that the host builds, a kernel relinks and the host then extends.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "../support/expect.h"

constexpr int LISTS = 8, LENGTH = 6;
struct Node {
  Node *next;
  int *value; // Points into the middle of another allocation.
};
struct List {
  Node *head;
  int digest;
};

// Only the array of lists is an argument; all other allocations are reached through pointers.
__global__ void reverse(List *lists) {
  List &list = lists[threadIdx.x];
  Node *reversed = nullptr;
  list.digest = 0;
  while (Node *node = list.head) {
    list.digest = 3 * list.digest + *node->value;
    *node->value += 100;
    list.head = node->next;
    node->next = reversed;
    reversed = node;
  }
  list.head = reversed;
}

int main() {
  List *lists;
  Node *nodes[LISTS][LENGTH + 2];
  int *values, model[LISTS][LENGTH + 2], order[LISTS][LENGTH + 2], length = 0;
  CK(cudaMallocManaged(&lists, LISTS * sizeof(List)));
  CK(cudaMallocManaged(&values, sizeof model));
  CK(cudaMemset(lists, 0, LISTS * sizeof(List)));
  CK(cudaDeviceSynchronize());
  for (int wanted = LENGTH; wanted <= LENGTH + 2; wanted++) {
    for (; length < wanted; length++)
      for (int l = 0; l < LISTS; l++) {
        Node *&node = nodes[l][length];
        CK(cudaMallocManaged(&node, sizeof(Node)));
        *node = {lists[l].head, values + length * LISTS + l};
        *node->value = model[l][length] = 10 * l + length;
        lists[l].head = node;
        order[l][length] = length; // Node numbers from the tail to the head.
      }
    reverse<<<1, LISTS>>>(lists);
    CK(cudaGetLastError());
    CK(cudaDeviceSynchronize());
    for (int l = 0; l < LISTS; l++) {
      int digest = 0, before[LENGTH + 2];
      for (int i = length - 1; i >= 0; i--) {
        before[i] = order[l][i];
        digest = 3 * digest + model[l][before[i]];
      }
      AT(l, lists[l].digest, digest);
      Node *node = lists[l].head;
      for (int i = 0; i < length; i++, node = node->next) {
        AT(i, node, nodes[l][before[i]]);
        AT(i, *node->value, model[l][before[i]] += 100);
        order[l][length - 1 - i] = before[i];
      }
      AT(l, node, 0);
    }
  }
  for (auto &row : nodes)
    for (Node *node : row)
      CK(cudaFree(node));
  CK(cudaFree(values));
  CK(cudaFree(lists));
  puts("PASS");
  return 0;
}
