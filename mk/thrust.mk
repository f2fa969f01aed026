# Thrust is optional, and only headers.
SKIP_SAMPLES += $(if $(wildcard /usr/include/thrust/version.h),,thrust_histogram)
