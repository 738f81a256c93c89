sabre_layer(reference .)
target_link_libraries(sabre_reference PUBLIC sabre_core PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

file(GLOB reference_headers CONFIGURE_DEPENDS shared/*.h device/*.cuh)
sabre_embed(sabre_reference reference_headers ${reference_headers}
            ${PROJECT_SOURCE_DIR}/kernels/core/shared/conv_geometry.h)
set_property(SOURCE jobs.cpp PROPERTY COMPILE_OPTIONS -O2)
set_property(SOURCE product/host_product.cpp PROPERTY COMPILE_OPTIONS -O3 -ffp-contract=fast)
set_property(SOURCE product/multiplier.cpp PROPERTY COMPILE_DEFINITIONS
             SABRE_REFERENCE_CUBLAS=$<BOOL:${CUDAToolkit_FOUND}>)
if(CUDAToolkit_FOUND)
  target_link_libraries(sabre_reference PRIVATE CUDA::toolkit)
  set_source_files_properties(vendor/without_cuda.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
if(CUDNN_FOUND)
  target_include_directories(sabre_reference SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR})
  set_source_files_properties(vendor/without_cudnn.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

# OpenBLAS is loaded on first use, by the name that its run-time package has too.
set_property(SOURCE vendor/openblas_library.cpp PROPERTY COMPILE_DEFINITIONS
             SABRE_OPENBLAS_LIBRARY="$<$<BOOL:${OPENBLAS_LIBRARY}>:${OPENBLAS_LIBRARY}.0>")
set_property(SOURCE vendor/blas_operand.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)
