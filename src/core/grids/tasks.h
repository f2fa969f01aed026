/* The order in which launches from device code may run.
 *
 * A task is finished when its grid and all its children are. It may start when the task before it
 * in its stream is finished. A tail launch waits for all its parent's other children too. */
#ifndef CUDASHIM_CORE_GRIDS_TASKS_H
#define CUDASHIM_CORE_GRIDS_TASKS_H

#include <cudashim/nested/queue.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cs_task cs_task;

typedef struct cs_task_edge {
  cs_task *follower;
  struct cs_task_edge *next;
} cs_task_edge;

struct cs_task {
  cs_task *parent, *first_tail;
  cs_task *next_ready, *prev, *next; /* the last two link all the unfinished */
  cs_task_edge *followers, edges[2];
  unsigned leaders;                       /* unfinished tasks that it waits for */
  unsigned children, tails;               /* unfinished; the second have not been let go */
  unsigned depth;                         /* how many ancestors wait for it */
  alignas(16) __cudashim_request request; /* and then its parameters */
};

typedef struct {
  size_t stride; /* of a request with its parameters */
  cs_task *all, *ready;
  struct cs_task_mark *marks;
} cs_tasks;

/* Takes a request of a task that has just run, or with no parent the first of all. One parent's
 * come in the order that it made them. False when memory runs out. */
bool cs_tasks_add(cs_tasks *tasks, cs_task *parent, const __cudashim_request *request);
/* Its grid has run, and all its requests have been added. No parent's are still to be added. */
void cs_tasks_ran(cs_tasks *tasks, cs_task *task);
/* A grid that may run, or null. */
cs_task *cs_tasks_take(cs_tasks *tasks);
void cs_tasks_free(cs_tasks *tasks);

#endif
