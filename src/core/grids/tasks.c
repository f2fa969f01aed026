#include "tasks.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* The latest task of one parent's stream or event. A handle is never both. */
typedef struct cs_task_mark {
  struct {
    cs_task *parent;
    uint64_t handle;
  } key;
  cs_task *latest;
  UT_hash_handle hh;
} cs_task_mark;

static cs_task_mark *mark_of(cs_tasks *tasks, cs_task *parent, uint64_t handle) {
  cs_task_mark wanted = {.key = {parent, handle}}, *mark;
  /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key has no padding. */
  HASH_FIND(hh, tasks->marks, &wanted.key, sizeof wanted.key, mark);
  if (mark)
    return mark;
  mark = malloc(sizeof *mark);
  if (!mark)
    return NULL;
  *mark = wanted;
  HASH_ADD(hh, tasks->marks, key, sizeof mark->key, mark);
  if (mark->hh.tbl)
    return mark;
  free(mark);
  return NULL;
}

static void forget_marks(cs_tasks *tasks) {
  cs_task_mark *mark = tasks->marks;
  HASH_CLEAR(hh, tasks->marks);
  for (cs_task_mark *next; mark; mark = next) {
    next = mark->hh.next;
    free(mark);
  }
}

static void follow(cs_task *task, cs_task *leader) {
  if (!leader)
    return;
  cs_task_edge *edge = &task->edges[task->edges[0].follower != NULL];
  edge->follower = task;
  LL_PREPEND(leader->followers, edge);
  task->leaders++;
}

static void let_go(cs_tasks *tasks, cs_task *task) {
  if (!--task->leaders)
    LL_PREPEND2(tasks->ready, task, next_ready);
}

bool cs_tasks_add(cs_tasks *tasks, cs_task *parent, const __cudashim_request *request) {
  bool on_event = request->kind != __cudashim_grid, tail = request->stream == __CUDASHIM_TAIL;
  cs_task_mark *stream = mark_of(tasks, parent, request->stream);
  cs_task_mark *event = on_event ? mark_of(tasks, parent, request->subject) : NULL;
  cs_task *task =
      stream && (event || !on_event) ? malloc(offsetof(cs_task, request) + tasks->stride) : NULL;
  if (!task)
    return false;
  *task = (cs_task){.parent = parent, .leaders = 1, .depth = parent ? parent->depth + !tail : 0};
  memcpy(&task->request, request, tasks->stride);
  DL_APPEND(tasks->all, task);
  if (request->stream != __CUDASHIM_FORGOTTEN)
    follow(task, stream->latest);
  stream->latest = task;
  if (event && request->kind == __cudashim_wait)
    follow(task, event->latest);
  else if (event)
    event->latest = task;
  if (parent)
    ++*(tail ? &parent->tails : &parent->children);
  if (parent && tail && !parent->first_tail)
    parent->first_tail = task;
  else
    let_go(tasks, task);
  return true;
}

void cs_tasks_ran(cs_tasks *tasks, cs_task *task) {
  forget_marks(tasks);
  while (task && !task->children) {
    if (task->tails) {
      task->children = task->tails, task->tails = 0;
      let_go(tasks, task->first_tail);
      return;
    }
    for (const cs_task_edge *edge = task->followers; edge; edge = edge->next)
      let_go(tasks, edge->follower);
    cs_task *parent = task->parent;
    DL_DELETE(tasks->all, task);
    free(task);
    task = parent;
    if (parent)
      parent->children--;
  }
}

cs_task *cs_tasks_take(cs_tasks *tasks) {
  for (cs_task *task; (task = tasks->ready);) {
    tasks->ready = task->next_ready;
    if (task->request.kind == __cudashim_grid)
      return task;
    cs_tasks_ran(tasks, task);
  }
  return NULL;
}

void cs_tasks_free(cs_tasks *tasks) {
  forget_marks(tasks);
  for (cs_task *task = tasks->all, *next; task; task = next) {
    next = task->next;
    free(task);
  }
}
