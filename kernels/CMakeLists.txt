sabre_layer(core core)
target_link_libraries(sabre_core PUBLIC fmt::fmt)

sabre_layer(device device)
target_link_libraries(sabre_device INTERFACE sabre_core)

sabre_layer(catalogue catalogue)
sabre_precompile(sabre_catalogue)
target_link_libraries(sabre_catalogue PUBLIC sabre_core sabre_device)
file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS core/shared/*.h device/*.h device/*.cuh)
sabre_embed(sabre_catalogue device_headers ${device_headers})

add_subdirectory(runtime)
add_subdirectory(cpu)
