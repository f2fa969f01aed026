/* Thrust includes this and uses nothing from it. The stand-alone cudaOcc* calculator models
 * NVIDIA's chips and is not provided; the runtime's cudaOccupancy* functions answer for the real
 * device. */
#include <cuda_runtime_api.h>
