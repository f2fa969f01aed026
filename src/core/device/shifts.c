/* zink keeps one record for each buffer of who last wrote it, so a queue can miss its own write if
 * another has used the buffer since. Small allocations share a buffer, and streams often share an
 * array. So only one queue at a time may have commands under way.
 *
 * A shift is a run of one queue's commands, behind a gate. It gets in line only when the queue
 * reaches that gate, and it ends before the queue next waits. The shift at the head of the line
 * thus depends on nothing, and a stream that a host function holds up delays no other. A shift
 * stays open until another is in line, so a program with one stream pays next to nothing. */
#include "device.h"

#include <stdlib.h>
#include <utlist.h>
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct shift {
  cs_device *device;
  struct member *member; /* null once it is closed */
  cl_event gate;         /* null once it has been let through */
  bool done;
  struct shift *prev, *next;
} shift;

typedef struct member {
  cl_command_queue queue;
  cs_device *device;
  shift *open;
  unsigned users; /* threads that are enqueueing in that shift */
  UT_hash_handle hh;
} member;

/* Recursive, since a driver may make a callback from within the call that sets it. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t user_left = PTHREAD_COND_INITIALIZER;
static atomic_bool any_members;
static member *members;
static shift *lines[CS_MAX_DEVICES];

/* Takes the lock if the queue is a member. */
static member *lock_member(cl_command_queue queue) {
  if (!any_members)
    return NULL;
  member *found;
  pthread_mutex_lock(&lock);
  HASH_FIND_PTR(members, &queue, found);
  if (!found)
    pthread_mutex_unlock(&lock);
  return found;
}

static void advance(const cs_device *device);

static void CL_CALLBACK note_ready(cl_event marker, cl_int status, void *data) {
  (void)marker, (void)status;
  shift *ready = data;
  pthread_mutex_lock(&lock);
  DL_APPEND(lines[ready->device->index], ready);
  advance(ready->device);
  pthread_mutex_unlock(&lock);
}

static void CL_CALLBACK note_done(cl_event marker, cl_int status, void *data) {
  (void)marker, (void)status;
  shift *ended = data;
  pthread_mutex_lock(&lock);
  ended->done = true;
  advance(ended->device);
  pthread_mutex_unlock(&lock);
}

/* Once a shift cannot be followed, answers cannot be trusted. */
static void call_at(cl_command_queue queue, cl_event marker, cl_int code, shift *subject,
                    void(CL_CALLBACK *call)(cl_event, cl_int, void *)) {
  if (!code)
    CS_INSIST(code, clFlush(queue));
  if (!code)
    CS_INSIST(code, clSetEventCallback(marker, CL_COMPLETE, call, subject));
  if (code) {
    (void)cs_device_fail(subject->device, cs_cl(code, "working in shifts"));
    call(marker, code, subject);
  }
  if (marker)
    clReleaseEvent(marker);
}

static void close_shift(member *owner) {
  shift *closing = owner->open;
  owner->open = NULL;
  closing->member = NULL;
  cl_event marker = NULL;
  cl_int code;
  CS_INSIST(code, clEnqueueMarkerWithWaitList(owner->queue, 0, NULL, &marker));
  call_at(owner->queue, marker, code, closing, note_done);
}

/* Each step may call this again, so the head is looked up afresh. */
static void advance(const cs_device *device) {
  for (shift *head; (head = lines[device->index]) && !cs_device_gone(device);) {
    if (head->gate) {
      cl_event gate = head->gate;
      head->gate = NULL;
      cl_int code;
      CS_INSIST(code, clSetUserEventStatus(gate, CL_COMPLETE));
      clReleaseEvent(gate);
    } else if (head->done) {
      DL_DELETE(lines[device->index], head);
      free(head);
    } else if (head->next && head->member && !head->member->users) {
      close_shift(head->member);
    } else {
      return;
    }
  }
}

static bool open_shift(member *owner) {
  shift *fresh = malloc(sizeof *fresh);
  cl_event gate = fresh ? clCreateUserEvent(owner->device->context, NULL) : NULL, marker = NULL;
  if (!gate || clEnqueueMarkerWithWaitList(owner->queue, 0, NULL, &marker) ||
      clEnqueueBarrierWithWaitList(owner->queue, 1, &gate, NULL)) {
    if (marker)
      clReleaseEvent(marker);
    if (gate)
      clReleaseEvent(gate);
    free(fresh);
    return false;
  }
  *fresh = (shift){.device = owner->device, .member = owner, .gate = gate};
  owner->open = fresh;
  call_at(owner->queue, marker, CL_SUCCESS, fresh, note_ready);
  return true;
}

bool cs_shift_enter(cl_command_queue queue) {
  member *owner = lock_member(queue);
  if (!owner)
    return true;
  owner->users++;
  bool entered = owner->open || open_shift(owner);
  owner->users -= !entered;
  pthread_mutex_unlock(&lock);
  return entered;
}

cl_int cs_shift_leave(cl_command_queue queue, cl_int code, bool waits) {
  member *owner = lock_member(queue);
  if (!owner)
    return code;
  if (--owner->users == 0) {
    advance(owner->device);
    pthread_cond_broadcast(&user_left);
  }
  pthread_mutex_unlock(&lock);
  if (waits && !code)
    CS_INSIST(code, clFinish(queue));
  return code;
}

bool cs_works_in_shifts(cl_command_queue queue) {
  const member *owner = lock_member(queue);
  if (owner)
    pthread_mutex_unlock(&lock);
  return owner;
}

static void end_shift(member *owner) {
  while (owner->users)
    pthread_cond_wait(&user_left, &lock);
  if (owner->open)
    close_shift(owner);
}

cudaError_t cs_queue_await(cl_command_queue queue, cl_event event) {
  member *owner = lock_member(queue);
  if (owner)
    end_shift(owner);
  cl_int code = clEnqueueBarrierWithWaitList(queue, 1, &event, NULL);
  if (owner)
    pthread_mutex_unlock(&lock);
  return cs_cl(code, "clEnqueueBarrierWithWaitList");
}

cudaError_t cs_shifts_join(cs_device *device, cl_command_queue queue) {
  if (!device->can.loses_concurrent_writes)
    return cudaSuccess;
  member *fresh = malloc(sizeof *fresh);
  if (!fresh)
    return cudaErrorMemoryAllocation;
  *fresh = (member){.queue = queue, .device = device};
  pthread_mutex_lock(&lock);
  HASH_ADD_PTR(members, queue, fresh);
  bool added = fresh->hh.tbl;
  any_members = true;
  pthread_mutex_unlock(&lock);
  if (!added)
    free(fresh);
  return added ? cudaSuccess : cudaErrorMemoryAllocation;
}

void cs_shifts_quit(cl_command_queue queue) {
  member *owner = lock_member(queue);
  if (!owner)
    return;
  end_shift(owner);
  HASH_DEL(members, owner);
  pthread_mutex_unlock(&lock);
  free(owner);
}
