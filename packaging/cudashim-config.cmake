# find_package(cudashim) gives the targets cudashim::cudashim and cudashim::cc, and
# cudashim_TOOLKIT_DIR, the folder that is shaped like NVIDIA's toolkit.
get_filename_component(_cudashim_root "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set(cudashim_TOOLKIT_DIR "${_cudashim_root}/lib/cudashim/toolkit")

if(NOT TARGET cudashim::cudashim)
  add_library(cudashim::cudashim SHARED IMPORTED)
  set_target_properties(cudashim::cudashim PROPERTIES
    IMPORTED_LOCATION "${_cudashim_root}/lib/libcudashim.so.0"
    IMPORTED_SONAME libcudashim.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${cudashim_TOOLKIT_DIR}/include")
  if(EXISTS "${_cudashim_root}/bin/cudashim-cc")
    add_executable(cudashim::cc IMPORTED)
    set_target_properties(cudashim::cc PROPERTIES
      IMPORTED_LOCATION "${_cudashim_root}/bin/cudashim-cc")
  endif()
endif()
unset(_cudashim_root)
