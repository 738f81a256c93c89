sabre_layer(reference .)

# OpenBLAS is loaded on first use, by the name that its run-time package has too.
set_property(SOURCE vendor/openblas_library.cpp PROPERTY COMPILE_DEFINITIONS
             SABRE_OPENBLAS_LIBRARY="$<$<BOOL:${OPENBLAS_LIBRARY}>:${OPENBLAS_LIBRARY}.0>")
set_property(SOURCE vendor/blas_operand.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)
target_link_libraries(sabre_reference PUBLIC sabre_core PRIVATE ${CMAKE_DL_LIBS})
