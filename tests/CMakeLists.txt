include(GoogleTest)

# Makes the program <folder>_tests from the sources in a folder, linked with the remaining
# arguments. Tests that need a GPU skip without one.
function(sabre_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main rapidcheck ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O0)
  sabre_warnings(${folder}_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

sabre_tests(core sabre_core)

sabre_tests(device sabre_device)

sabre_tests(catalogue sabre_catalogue)

sabre_tests(runtime sabre_runtime)

sabre_tests(cpu sabre_cpu sabre_reference)

sabre_tests(reference sabre_reference sabre_cpu sabre_runtime)

sabre_tests(measure sabre_profiler)

sabre_tests(profiler sabre_profiler)

sabre_tests(gpu sabre_profiler)
