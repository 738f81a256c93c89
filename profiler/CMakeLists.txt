sabre_layer(profiler .)
target_link_libraries(sabre_profiler PUBLIC sabre_runtime sabre_cpu sabre_reference)
