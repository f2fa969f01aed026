/* Eight threads at once each make a seeded random sequence of calls over several streams, which
 * must agree with a model on the host. Only the rules that CUDA promises keep the calls in order.
 */
#include "../support/expect.h"
#include "parts/module.h"

#include <pthread.h>
#include <stdbool.h>

enum { THREADS = 8, CALLS = 600, STREAMS = 5, BUFFERS = 4, N = 96, BYTES = N * sizeof(unsigned) };
enum { LEGACY, PER_THREAD, BLOCKING, NON_BLOCKING };
enum { PLAIN, POOLED, PINNED, MANAGED };

typedef struct {
  unsigned *pointer, model[N];
  int last_stream; /* or -1 */
} buffer;

typedef struct {
  unsigned seed;
  cudaStream_t streams[STREAMS];
  cudaEvent_t event;
  buffer buffers[BUFFERS];
} world;

static test_module module;

static unsigned below(world *w, unsigned limit) {
  w->seed = w->seed * 1664525u + 1013904223u;
  return (w->seed >> 10) % limit;
}

/* Makes a stream follow the buffer's last use, with an event only if nothing else does. */
static unsigned *use(world *w, buffer *b, int stream) {
  int last = b->last_stream;
  bool implied =
      last < NON_BLOCKING && stream < NON_BLOCKING && (last == LEGACY || stream == LEGACY);
  if (last >= 0 && last != stream && !implied) {
    CK(cudaEventRecord(w->event, w->streams[last]));
    CK(cudaStreamWaitEvent(w->streams[stream], w->event, 0));
  }
  b->last_stream = stream;
  return b->pointer;
}

static void renew(world *w, int kind, int stream) {
  buffer *b = &w->buffers[kind];
  size_t size = BYTES + ((size_t)below(w, 64) << below(w, 16));
  if (kind == POOLED) {
    CK(cudaFreeAsync(use(w, b, stream), w->streams[stream]));
    CK(cudaMallocAsync((void **)&b->pointer, size, w->streams[stream]));
  } else if (kind == PINNED) {
    CK(cudaFreeHost(b->pointer));
    CK(cudaMallocHost((void **)&b->pointer, size));
  } else {
    CK(cudaFree(b->pointer));
    CK(kind == PLAIN ? cudaMalloc((void **)&b->pointer, size)
                     : cudaMallocManaged((void **)&b->pointer, size, cudaMemAttachGlobal));
  }
  CK(cudaMemcpyAsync(use(w, b, stream), b->model, BYTES, cudaMemcpyDefault, w->streams[stream]));
}

static void compare(world *w, buffer *b, int stream) {
  unsigned seen[N];
  if (stream == LEGACY) {
    CK(cudaMemcpy(seen, use(w, b, stream), BYTES, cudaMemcpyDefault));
  } else {
    CK(cudaMemcpyAsync(seen, use(w, b, stream), BYTES, cudaMemcpyDefault, w->streams[stream]));
    CK(cudaStreamSynchronize(w->streams[stream]));
  }
  for (int i = 0; i < N; i++)
    AT(i, seen[i], b->model[i]);
}

static void invert(void *data) { *(unsigned *)data = ~*(unsigned *)data; }

static void random_call(world *w) {
  int s = (int)below(w, STREAMS), kind = (int)below(w, BUFFERS);
  buffer *b = &w->buffers[kind], *other = &w->buffers[(kind + 1 + below(w, BUFFERS - 1)) % BUFFERS];
  unsigned start = below(w, N), count = 1 + below(w, N - start), value = below(w, 256);
  unsigned *model = b->model + start;
  size_t size = count * sizeof(unsigned);
  cudaStream_t stream = w->streams[s];
  switch (below(w, 12)) {
  case 0:
    CK(cudaMemsetAsync(use(w, b, s) + start, (int)value, size, stream));
    memset(model, (int)value, size);
    break;
  case 1:
  case 2:
    CK(cudaMemcpyAsync(use(w, b, s) + start, use(w, other, s), size, cudaMemcpyDefault, stream));
    memcpy(model, other->model, size);
    break;
  case 3:
    for (unsigned i = 0; i < count; i++)
      model[i] = below(w, 1 << 20);
    CK(cudaMemcpy(use(w, b, LEGACY) + start, model, size, cudaMemcpyDefault));
    break;
  case 4:
    CK(cudaLaunchHostFunc(stream, invert, use(w, &w->buffers[PINNED], s) + start));
    invert(&w->buffers[PINNED].model[start]);
    break;
  case 5:
    compare(w, b, s);
    break;
  case 6:
    renew(w, kind, s);
    break;
  case 7:
    if (s >= BLOCKING && value < 128) { /* It is destroyed with its work in flight. */
      for (int i = 0; i < BUFFERS; i++)
        if (w->buffers[i].last_stream == s)
          use(w, &w->buffers[i], PER_THREAD);
      CK(cudaStreamDestroy(stream));
      CK(cudaStreamCreateWithFlags(&w->streams[s], s >= NON_BLOCKING));
    } else if (cudaStreamQuery(stream) == cudaSuccess && b->last_stream == s && kind >= PINNED) {
      EQ(memcmp(b->pointer, b->model, BYTES), 0);
    }
    break;
  default:
    CK(launch_step(&module, use(w, b, s) + start, count, value, stream));
    for (unsigned i = 0; i < count; i++)
      model[i] = 3 * model[i] + value;
  }
}

static void *work(void *argument) {
  world *w = argument;
  w->streams[PER_THREAD] = cudaStreamPerThread;
  for (int s = BLOCKING; s < STREAMS; s++)
    CK(cudaStreamCreateWithFlags(&w->streams[s], s >= NON_BLOCKING));
  CK(cudaEventCreate(&w->event));
  for (int kind = 0; kind < BUFFERS; kind++)
    renew(w, kind, LEGACY);
  for (int i = 0; i < CALLS; i++)
    random_call(w);
  for (int kind = 0; kind < BUFFERS; kind++)
    compare(w, &w->buffers[kind], LEGACY);
  CK(cudaGetLastError());
  return NULL;
}

int main(void) {
  static world worlds[THREADS + 1];
  pthread_t threads[THREADS];
  write_module(&module);
  register_module(&module);
  for (unsigned t = 0; t <= THREADS; t++)
    worlds[t].seed = t + 1;
  for (int t = 0; t < THREADS; t++)
    CK(pthread_create(&threads[t], NULL, work, &worlds[t]));
  for (int t = 0; t < THREADS; t++)
    CK(pthread_join(threads[t], NULL));
  /* Alone, a thread finds streams idle, which takes other paths. */
  CK(cudaDeviceReset());
  work(&worlds[THREADS]);
  puts("PASS");
  return 0;
}
