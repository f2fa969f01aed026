runtime/graphs_FLAGS := --default-stream per-thread
runtime/two_devices_ENV := POCL_DEVICES="pthread pthread" CUDASHIM_DEVICE=Portable
