// A kernel that forms.cu launches from device code.
__global__ void elsewhere(int *sum, int value) { atomicAdd(sum, value); }
