/* Access by one device to another's memory. */
#include "api.h"

bool cs_can_access_peer(const cs_device *device, const cs_device *peer) {
  return device != peer && device->can.any_host_address && peer->can.any_host_address;
}

static cudaError_t peers(int ordinal, int peer_ordinal, bool *can) {
  cs_device *device, *peer;
  cudaError_t error = cs_device_get(ordinal, &device);
  if (!error)
    error = cs_device_get(peer_ordinal, &peer);
  *can = !error && cs_can_access_peer(device, peer);
  return error;
}

cudaError_t cudaDeviceCanAccessPeer(int *result, int ordinal, int peer) {
  bool can;
  cudaError_t error = result ? peers(ordinal, peer, &can) : cudaErrorInvalidValue;
  if (!error)
    *result = can;
  return CS_RESULT(error);
}

static cudaError_t set_peer_access(int peer, bool enable) {
  bool can;
  cs_device *device;
  cudaError_t error = peers(cs_current_device, peer, &can);
  if (!error)
    error = peer == cs_current_device ? cudaErrorInvalidDevice : cs_device_current(&device);
  if (error)
    return error;
  unsigned bit = 1u << peer;
  if (!enable)
    return atomic_fetch_and(&device->peers, ~bit) & bit ? cudaSuccess
                                                        : cudaErrorPeerAccessNotEnabled;
  if (!can)
    return cudaErrorPeerAccessUnsupported;
  return atomic_fetch_or(&device->peers, bit) & bit ? cudaErrorPeerAccessAlreadyEnabled
                                                    : cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return CS_RESULT(flags ? cudaErrorInvalidValue : set_peer_access(peer, true));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return CS_RESULT(set_peer_access(peer, false));
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int ordinal,
                                      int peer) {
  if (!value || attribute < cudaDevP2PAttrPerformanceRank ||
      attribute > cudaDevP2PAttrCudaArrayAccessSupported)
    return CS_RESULT(cudaErrorInvalidValue);
  bool can;
  cudaError_t error = ordinal == peer ? cudaErrorInvalidDevice : peers(ordinal, peer, &can);
  if (!error)
    *value = can && attribute != cudaDevP2PAttrPerformanceRank;
  return CS_RESULT(error);
}
