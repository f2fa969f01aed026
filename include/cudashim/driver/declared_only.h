/* What CCCL's headers name and the library lacks, so that a call of it fails to link. */
#ifndef CUDASHIM_DRIVER_DECLARED_ONLY_H
#define CUDASHIM_DRIVER_DECLARED_ONLY_H

#include "types.h"

typedef CUlaunchAttributeID CUkernelNodeAttrID;
typedef CUlaunchAttributeValue CUkernelNodeAttrValue;
CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value);

#endif
