/* cuRAND's host API. Link with -lcurand. */
#ifndef CURAND_H_
#define CURAND_H_

#include <cuda_runtime.h>
#include <library_types.h>

#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 3
#define CURAND_VER_PATCH 5
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)
#define CURANDAPI

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

/* MT19937 gives CURAND_STATUS_TYPE_ERROR. */
typedef enum curandRngType {
  CURAND_RNG_TEST = 0,
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT = 101,
  CURAND_ORDERING_PSEUDO_SEEDED = 102,
  CURAND_ORDERING_PSEUDO_LEGACY = 103,
  CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104
} curandDirectionVectorSet_t;

typedef unsigned int curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

typedef struct curandGenerator_st *curandGenerator_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;

#define __CUDASHIM_RAND __CUDASHIM_API curandStatus_t
__CUDASHIM_RAND curandGetVersion(int *version);
__CUDASHIM_RAND curandGetProperty(libraryPropertyType type, int *value);

__CUDASHIM_RAND curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type);
__CUDASHIM_RAND curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type);
__CUDASHIM_RAND curandDestroyGenerator(curandGenerator_t generator);
__CUDASHIM_RAND curandSetStream(curandGenerator_t generator, cudaStream_t stream);
__CUDASHIM_RAND curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                   unsigned long long seed);
__CUDASHIM_RAND curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
__CUDASHIM_RAND curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order);
__CUDASHIM_RAND curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                        unsigned int dimensions);
__CUDASHIM_RAND curandGenerateSeeds(curandGenerator_t generator);

__CUDASHIM_RAND curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count);
__CUDASHIM_RAND curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                       size_t count);
__CUDASHIM_RAND curandGenerateUniform(curandGenerator_t generator, float *out, size_t count);
__CUDASHIM_RAND curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count);
__CUDASHIM_RAND curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                     float mean, float stddev);
__CUDASHIM_RAND curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                           double mean, double stddev);
__CUDASHIM_RAND curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                        float mean, float stddev);
__CUDASHIM_RAND curandGenerateLogNormalDouble(curandGenerator_t generator, double *out,
                                              size_t count, double mean, double stddev);
__CUDASHIM_RAND curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
                                      double lambda);

/* For curand_init of a Sobol state: arrays on the host, with an entry for each of 20,000
 * dimensions. */
__CUDASHIM_RAND curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                            curandDirectionVectorSet_t set);
__CUDASHIM_RAND curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                            curandDirectionVectorSet_t set);
__CUDASHIM_RAND curandGetScrambleConstants32(unsigned int **constants);
__CUDASHIM_RAND curandGetScrambleConstants64(unsigned long long **constants);

/* For curand_discrete in a kernel. */
__CUDASHIM_RAND curandCreatePoissonDistribution(double lambda,
                                                curandDiscreteDistribution_t *distribution);
__CUDASHIM_RAND curandDestroyDistribution(curandDiscreteDistribution_t distribution);

#endif
