/* cusolverSp's orderings and permutations, whose arrays are on the host. */
#include "sparse_factors.h"

#include <string.h>

static cusolverStatus_t fetch(cusolverSpHandle_t handle, cs_given_rows given, const void *result,
                              cs_di **rows) {
  *rows = NULL;
  if (!handle || !given.settings || !result)
    return handle ? CUSOLVER_STATUS_INVALID_VALUE : CUSOLVER_STATUS_NOT_INITIALIZED;
  return cs_fetch_rows(handle->stream, given, rows);
}
#define PATTERN(m, n) ((cs_given_rows){m, n, nnz, settings, CUDA_R_64F, NULL, starts, columns})

static cs_di *with_transpose(const cs_di *a) {
  cs_di *other = cs_di_transpose(a, false), *sum = cs_di_add(a, other, 0, 0);
  cs_di_spfree(other);
  return sum;
}

static int degree_of(const cs_di *graph, int node) { return graph->p[node + 1] - graph->p[node]; }

static int by_degree(const void *first, const void *second, void *graph) {
  const int i = *(const int *)first, j = *(const int *)second;
  return degree_of(graph, i) != degree_of(graph, j) ? degree_of(graph, i) - degree_of(graph, j)
                                                    : i - j;
}

/* Lists what `root` reaches, breadth first and by rising degree. */
static int spread(cs_di *graph, int root, int mark, int *marks, int *order) {
  int count = 1;
  order[0] = root, marks[root] = mark;
  for (int done = 0; done < count; done++) {
    const int before = count;
    for (int k = graph->p[order[done]]; k < graph->p[order[done] + 1]; k++)
      if (marks[graph->i[k]] != mark)
        marks[order[count++] = graph->i[k]] = mark;
    qsort_r(order + before, count - before, sizeof *order, by_degree, graph);
  }
  return count;
}

/* Cuthill and McKee's order, reversed. Each part starts from the far end of a first search. */
static int *by_bandwidth(const cs_di *a) {
  cs_di *graph = with_transpose(a);
  int *order = graph ? calloc(2 * (size_t)a->n, sizeof *order) : NULL;
  for (int node = 0, done = 0; order && node < a->n; node++)
    if (!order[a->n + node]) {
      const int count = spread(graph, node, 1, order + a->n, order + done);
      done += spread(graph, order[done + count - 1], 2, order + a->n, order + done);
    }
  for (int i = 0, j = a->n - 1; order && i < j; i++, j--) {
    const int kept = order[i];
    order[i] = order[j], order[j] = kept;
  }
  cs_di_spfree(graph);
  return order;
}

static int *by_fill(const cs_di *a) { return cs_di_amd(1, a); }

static cusolverStatus_t reorder(cusolverSpHandle_t handle, cs_given_rows given,
                                int *(*method)(const cs_di *), int *p) {
  cs_di *rows;
  const cusolverStatus_t status = fetch(handle, given, p, &rows);
  int *order = status ? NULL : method(rows);
  const bool found = order;
  if (found)
    memcpy(p, order, given.rows * sizeof *p);
  free(order), cs_di_spfree(rows);
  return status || found ? status : CUSOLVER_STATUS_ALLOC_FAILED;
}

#define ORDERING(name, method, ...)                                                                \
  cusolverStatus_t cusolverSpXcsr##name##Host(cusolverSpHandle_t handle, int n, int nnz,           \
                                              cusparseMatDescr_t settings, const int *starts,      \
                                              const int *columns, __VA_ARGS__) {                   \
    return reorder(handle, PATTERN(n, n), method, p);                                              \
  }
ORDERING(symrcm, by_bandwidth, int *p)
ORDERING(symamd, by_fill, int *p)
ORDERING(symmdq, by_fill, int *p)
ORDERING(metisnd, by_fill, __attribute__((unused)) const int64_t *options, int *p)

cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
                                         cusparseMatDescr_t settings, const int *starts,
                                         const int *ends, const int *columns, int *symmetric) {
  if (!handle || n < 1 || !starts || !ends || !columns || !symmetric)
    return handle ? CUSOLVER_STATUS_INVALID_VALUE : CUSOLVER_STATUS_NOT_INITIALIZED;
  const int base = (int)cusparseGetMatIndexBase(settings);
  cs_di *listed = cs_di_spalloc(n, n, nnz, false, true);
  bool sound = true, whole = listed;
  for (int i = 0; i < n && sound && whole; i++)
    for (int k = starts[i] - base; k < ends[i] - base && sound && whole; k++) {
      sound = k >= 0 && (unsigned)(columns[k] - base) < (unsigned)n;
      whole = !sound || cs_di_entry(listed, i, columns[k] - base, 0);
    }
  cs_di *a = sound && whole ? cs_di_compress(listed) : NULL, *sum = a ? with_transpose(a) : NULL;
  const cusolverStatus_t status = sum     ? CUSOLVER_STATUS_SUCCESS
                                  : sound ? CUSOLVER_STATUS_ALLOC_FAILED
                                          : CUSOLVER_STATUS_INVALID_VALUE;
  if (sum)
    *symmetric = sum->p[n] == a->p[n];
  cs_di_spfree(listed), cs_di_spfree(a), cs_di_spfree(sum);
  return status;
}

cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                                   cusparseMatDescr_t settings, const int *starts,
                                                   const int *columns, const int *p, const int *q,
                                                   size_t *size) {
  cs_di *rows;
  const cusolverStatus_t status = fetch(handle, PATTERN(m, n), p && q ? size : NULL, &rows);
  cs_di_spfree(rows);
  if (!status)
    *size = 256;
  return status;
}

/* Null if `p` is no permutation. */
static int *inverse_of(const int *p, int n) {
  int *inverse = malloc(n * sizeof *inverse);
  if (inverse)
    memset(inverse, -1, n * sizeof *inverse);
  for (int i = 0; inverse && i < n; i++)
    if ((unsigned)p[i] < (unsigned)n && inverse[p[i]] < 0)
      inverse[p[i]] = i;
    else
      inverse = cs_di_free(inverse);
  return inverse;
}

/* The pattern becomes that of A(p, q). `map` travels as its values, and two transpositions sort it.
 */
cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                        cusparseMatDescr_t settings, int *starts, int *columns,
                                        const int *p, const int *q, int *map, void *buffer) {
  (void)buffer;
  cs_di *rows;
  cusolverStatus_t status = fetch(handle, PATTERN(m, n), p && q ? map : NULL, &rows);
  if (status)
    return status;
  int *new_rows = inverse_of(p, m), *new_columns = inverse_of(q, n);
  rows->x = calloc(nnz + 1, sizeof *rows->x);
  for (int k = 0; rows->x && k < nnz; k++)
    rows->x[k] = map[k];
  cs_di *moved =
      new_rows && new_columns && rows->x ? cs_di_permute(rows, new_columns, p, true) : NULL;
  cs_di *flipped = cs_di_transpose(moved, true), *sorted = cs_di_transpose(flipped, true);
  const int base = (int)cusparseGetMatIndexBase(settings);
  for (int i = 0; sorted && i <= m; i++)
    starts[i] = sorted->p[i] + base;
  for (int k = 0; sorted && k < nnz; k++)
    columns[k] = sorted->i[k] + base, map[k] = (int)sorted->x[k];
  if (!sorted)
    status = new_rows && new_columns ? CUSOLVER_STATUS_ALLOC_FAILED : CUSOLVER_STATUS_INVALID_VALUE;
  free(new_rows), free(new_columns);
  cs_di_spfree(rows), cs_di_spfree(moved), cs_di_spfree(flipped), cs_di_spfree(sorted);
  return status;
}
