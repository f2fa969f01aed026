/* What kernels tell the host: printf output, failed asserts and other errors. */
#ifndef CUDASHIM_CORE_REPORT_H
#define CUDASHIM_CORE_REPORT_H

#include "stream.h"

/* With the stream's launch lock held: its status block, and a note that a kernel was given it. */
cudaError_t cs_report_block(cs_stream *stream, void **status);
void cs_report_expect(cs_stream *stream);

/* The same as below, for a stream whose later kernels are all held back. */
cudaError_t cs_report_drain(cs_stream *stream);

/* Prints what finished kernels have reported, and makes their errors the device's. */
cudaError_t cs_reports_collect(cs_device *device);

/* Has the threads that wait for others give up, as they do after a failed assert. */
void cs_reports_release_waiters(cs_device *device);

#endif
