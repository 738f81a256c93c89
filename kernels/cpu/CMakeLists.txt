sabre_layer(cpu .)
target_link_libraries(sabre_cpu PUBLIC sabre_catalogue PRIVATE OpenMP::OpenMP_CXX)
