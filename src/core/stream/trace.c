/* Chrome's trace event format, with a process for each device and a thread for each stream. The
 * file is a complete JSON array after every write, so it survives a crash. Device times are put on
 * the host's clock by matching when each command was queued. */
#include "trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

typedef struct span {
  cl_event event;
  uint64_t start, end;
  int device;
  unsigned long long stream;
  const char *category;
  size_t bytes;
  struct span *prev, *next;
  char name[];
} span;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *file;
static atomic_bool paused;
static uint64_t origin;
static span *pending;
static unsigned named_devices;
static _Thread_local cl_event last_event;
static _Thread_local uint64_t last_asked;

static void finish_array(void) {
  static const char end[] = "\n]\n";
  fputs(end, file);
  fflush(file);
  fseek(file, -(long)strlen(end), SEEK_CUR);
}

/* `%p` in the name is the process's id, which keeps MPI ranks apart. */
static void open_file(void) {
  const char *name = getenv("CUDASHIM_TRACE");
  if (!name || !*name)
    return;
  char path[PATH_MAX];
  const char *mark = strstr(name, "%p");
  if (mark)
    snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - name), name, getpid(), mark + 2);
  file = fopen(mark ? path : name, "we");
  if (!file) {
    cs_say("cannot write the trace to %s: %m", name);
    return;
  }
  origin = cs_now();
  fputs("[", file);
  finish_array();
}

static bool tracing(void) {
  pthread_once(&once, open_file);
  return file && !paused;
}

void cs_trace_pause(bool pause) { paused = pause; }

cl_event *cs_trace_event(void) {
  if (!tracing())
    return NULL;
  if (last_event)
    clReleaseEvent(last_event);
  last_event = NULL;
  last_asked = cs_now();
  return &last_event;
}

uint64_t cs_trace_clock(void) { return tracing() ? cs_now() : 0; }

void cs_trace_work(const cs_stream *stream, const char *category, const char *name, size_t bytes,
                   uint64_t host_start) {
  if (!tracing() || (!host_start && !last_event))
    return;
  span *work = malloc(sizeof *work + strlen(name) + 1);
  if (!work)
    return;
  *work = (span){.start = host_start,
                 .end = cs_now(),
                 .device = stream->device->index,
                 .stream = stream->id,
                 .category = category,
                 .bytes = bytes};
  memcpy(work->name, name, strlen(name) + 1);
  if (!host_start) {
    work->event = last_event;
    work->start = last_asked;
    last_event = NULL;
  }
  pthread_mutex_lock(&lock);
  DL_APPEND(pending, work);
  pthread_mutex_unlock(&lock);
}

static void write_string(const char *text) {
  fputc('"', file);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    if (*at < ' ' || *at == '"' || *at == '\\')
      fprintf(file, "\\u%04x", *at);
    else
      fputc(*at, file);
  fputc('"', file);
}

/* Whole numbers only: the program's locale may have a decimal comma. */
static void write_time(const char *field, uint64_t nanoseconds) {
  fprintf(file, ",\"%s\":%llu.%03u", field, (unsigned long long)(nanoseconds / 1000),
          (unsigned)(nanoseconds % 1000));
}

static void write_span(const span *work) {
  cs_device *device;
  if (!(named_devices >> work->device & 1) && !cs_device_get(work->device, &device)) {
    fprintf(file, "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":",
            named_devices ? "," : "", work->device);
    write_string(device->name);
    fputs("}}", file);
    named_devices |= 1u << work->device;
  }
  fprintf(file, ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"pid\":%d,\"tid\":%llu,\"name\":", work->category,
          work->device, work->stream);
  write_string(work->name);
  write_time("ts", work->start > origin ? work->start - origin : 0);
  write_time("dur", work->end > work->start ? work->end - work->start : 0);
  if (work->bytes)
    fprintf(file, ",\"args\":{\"bytes\":%zu}", work->bytes);
  fputc('}', file);
}

/* False while the command is still to finish. */
static bool resolve(span *work) {
  cl_int status = -1;
  clGetEventInfo(work->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status > CL_COMPLETE)
    return false;
  const cl_profiling_info moments[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
                                       CL_PROFILING_COMMAND_END};
  cl_ulong times[3] = {0};
  for (int i = 0; i < 3; i++)
    clGetEventProfilingInfo(work->event, moments[i], sizeof *times, &times[i], NULL);
  work->end = work->start + (times[2] - times[0]);
  work->start += times[1] - times[0];
  clReleaseEvent(work->event);
  return true;
}

void cs_trace_collect(void) {
  pthread_once(&once, open_file);
  if (!file)
    return;
  span *work, *next;
  pthread_mutex_lock(&lock);
  DL_FOREACH_SAFE(pending, work, next) {
    if (work->event && !resolve(work))
      continue;
    write_span(work);
    DL_DELETE(pending, work);
    free(work);
  }
  finish_array();
  pthread_mutex_unlock(&lock);
}
