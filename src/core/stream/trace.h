/* The timeline that CUDASHIM_TRACE asks for. All of this does nothing when it is off. */
#ifndef CUDASHIM_CORE_TRACE_H
#define CUDASHIM_CORE_TRACE_H

#include "stream.h"

/* Where an enqueue should put its event, or null. */
cl_event *cs_trace_event(void);
/* When work that the host does itself starts. */
uint64_t cs_trace_clock(void);
/* Notes the command whose event was just asked for, or else host work since `host_start`. */
void cs_trace_work(const cs_stream *stream, const char *category, const char *name, size_t bytes,
                   uint64_t host_start);
/* Writes out the commands that have finished. */
void cs_trace_collect(void);
/* For cudaProfilerStop and cudaProfilerStart. */
void cs_trace_pause(bool paused);

#endif
