driver_api_FLAGS := -lcuda
