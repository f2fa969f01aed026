/* The translator's two outputs, each made from the List of EmittedKernels. */
#ifndef CUDASHIM_TRANSLATOR_MODULE_WRITER_H
#define CUDASHIM_TRANSLATOR_MODULE_WRITER_H

#include "translator/emit/emit.h"

Text write_module(List *kernels, const Variables *variables);

/* One OpenCL C program with every kernel in it. */
Text write_program(const List *kernels, cs_route_set routes);

#endif
