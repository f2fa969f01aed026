/* Textures and surfaces in device code. */
#ifndef CUDASHIM_DEVICE_TEXTURE_H
#define CUDASHIM_DEVICE_TEXTURE_H
#endif
