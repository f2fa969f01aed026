/* NVTX's marks and ranges are notes for an attached NVIDIA profiler. Each function here does what
 * NVTX does with none attached: nothing. */
#ifndef CUDASHIM_NVTOOLSEXT_H
#define CUDASHIM_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define __NVTX_ARG(type, name) type name __attribute__((unused))
#define __NVTX_TEXT __NVTX_ARG(const char *, text)
#define __NVTX_WIDE __NVTX_ARG(const wchar_t *, text)
#define __NVTX_EVENT __NVTX_ARG(const nvtxEventAttributes_t *, event)
#define __NVTX_DOMAIN __NVTX_ARG(nvtxDomainHandle_t, domain)
#define __NVTX_NUMBER __NVTX_ARG(uint32_t, number)

static __inline__ void nvtxInitialize(__NVTX_ARG(const void *, reserved)) {}
static __inline__ void nvtxMarkA(__NVTX_TEXT) {}
static __inline__ void nvtxMarkW(__NVTX_WIDE) {}
static __inline__ void nvtxMarkEx(__NVTX_EVENT) {}
static __inline__ int nvtxRangePushA(__NVTX_TEXT) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushW(__NVTX_WIDE) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushEx(__NVTX_EVENT) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(__NVTX_TEXT) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartW(__NVTX_WIDE) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(__NVTX_EVENT) { return 0; }
static __inline__ void nvtxRangeEnd(__NVTX_ARG(nvtxRangeId_t, range)) {}
static __inline__ void nvtxNameCategoryA(__NVTX_NUMBER, __NVTX_TEXT) {}
static __inline__ void nvtxNameOsThreadA(__NVTX_NUMBER, __NVTX_TEXT) {}

static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(__NVTX_TEXT) { return 0; }
static __inline__ void nvtxDomainDestroy(__NVTX_DOMAIN) {}
static __inline__ void nvtxDomainMarkEx(__NVTX_DOMAIN, __NVTX_EVENT) {}
static __inline__ int nvtxDomainRangePushEx(__NVTX_DOMAIN, __NVTX_EVENT) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxDomainRangePop(__NVTX_DOMAIN) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(__NVTX_DOMAIN, __NVTX_EVENT) { return 0; }
static __inline__ void nvtxDomainRangeEnd(__NVTX_DOMAIN, __NVTX_ARG(nvtxRangeId_t, range)) {}
static __inline__ void nvtxDomainNameCategoryA(__NVTX_DOMAIN, __NVTX_NUMBER, __NVTX_TEXT) {}
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(__NVTX_DOMAIN, __NVTX_TEXT) {
  return 0;
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
