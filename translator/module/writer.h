/* The translator's two outputs, each made from the List of EmittedKernels. */
#ifndef CUDASHIM_TRANSLATOR_MODULE_WRITER_H
#define CUDASHIM_TRANSLATOR_MODULE_WRITER_H

#include "translator/emit/emit.h"

/* Each kernel's wide text is a whole program, under `#ifdef BUILD_ENTRY`. */
Text write_wide_programs(const List *kernels);
Text write_module(List *kernels, const Variables *variables);

/* One OpenCL C program with every kernel in it. */
Text write_program(const List *kernels, cs_route_set routes);

#endif
