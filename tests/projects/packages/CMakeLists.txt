# Checks the three packages by which a project without the CUDA language finds a toolkit.
cmake_minimum_required(VERSION 3.18)
project(packages LANGUAGES C CXX)
set(samples ${CMAKE_CURRENT_SOURCE_DIR}/../../../samples)

find_package(CUDA 10 REQUIRED)
cuda_add_executable(by_find_cuda ${samples}/vector_add.cu OPTIONS -arch=sm_35)

find_package(CUDAToolkit 11 REQUIRED)
add_executable(by_find_toolkit ${samples}/device_query.c)
target_link_libraries(by_find_toolkit PRIVATE CUDA::cudart_static)

find_package(cudashim 0.1 REQUIRED)
add_executable(by_find_cudashim ${samples}/device_query.c)
target_link_libraries(by_find_cudashim PRIVATE cudashim::cudashim)

# An optional library that cudashim lacks must not be found, here or in another toolkit.
find_library(nccl nccl HINTS ${CUDAToolkit_LIBRARY_DIR} /usr/local/cuda PATH_SUFFIXES lib lib64)
find_path(cudnn cudnn.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(nccl OR cudnn)
  message(FATAL_ERROR "found ${nccl} and ${cudnn}")
endif()
