# Makes cudashim the CUDA toolkit of a CMake build. `cudashim exec` names this file in
# CMAKE_TOOLCHAIN_FILE; it can also be given to cmake --toolchain, or included from another
# toolchain file.
get_filename_component(_cudashim_lib "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
set(_cudashim_toolkit "${_cudashim_lib}/cudashim/toolkit")

# Projects often name /usr/local/cuda only if these are not set.
set(CMAKE_CUDA_COMPILER "${_cudashim_toolkit}/bin/nvcc" CACHE FILEPATH "The CUDA compiler")
set(CUDAToolkit_ROOT "${_cudashim_toolkit}" CACHE PATH "The CUDA toolkit")
set(CUDA_TOOLKIT_ROOT_DIR "${_cudashim_toolkit}" CACHE PATH "The CUDA toolkit")
list(PREPEND CMAKE_PREFIX_PATH "${_cudashim_toolkit}")
set(cudashim_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The cudashim package")

# A search for NCCL or cuDNN often has /usr/local/cuda as a hint. Libraries there need NVIDIA's
# runtime, so for this build they are absent.
file(GLOB _cudashim_foreign /usr/local/cuda*/include /usr/local/cuda*/lib /usr/local/cuda*/lib64
  /opt/cuda/include /opt/cuda/lib /opt/cuda/lib64)
if(IS_SYMLINK /usr/local/lib64 AND EXISTS /usr/local/lib64/libcudart.so)
  list(APPEND _cudashim_foreign /usr/local/lib64)
endif()
list(APPEND CMAKE_IGNORE_PATH ${_cudashim_foreign})

# A project may count on a toolkit's headers being on the default path, where NVIDIA's may be.
list(APPEND CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${_cudashim_toolkit}/include")
list(APPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${_cudashim_toolkit}/include")

# CMake takes the runtime for a static library, which would need no run path.
list(APPEND CMAKE_BUILD_RPATH "${_cudashim_lib}")
list(APPEND CMAKE_INSTALL_RPATH "${_cudashim_lib}")

# OpenMP in .cu files needs LLVM's library, and a program must not have two.
if(EXISTS "${_cudashim_toolkit}/lib64/libgomp.so")
  set(OpenMP_gomp_LIBRARY "${_cudashim_toolkit}/lib64/libgomp.so" CACHE FILEPATH "OpenMP")
endif()
