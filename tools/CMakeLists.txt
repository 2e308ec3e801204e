# Most of a file's time goes on the libraries' headers, so a target's files are compiled several at once.
# CMake before 3.16 ignores this.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 26)
endif()
# Looking for warnings takes a tenth of the first build, and a student can do nothing about these.
if(NOT WARPLAB_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-w>)
endif()

# Sets `result` to the sources in the folders named, and configures again when one gains or loses a file.
function(warplab_sources result)
  set(all "")
  foreach(folder IN LISTS ARGN)
    file(GLOB sources "${folder}/*.cpp")
    list(FILTER sources EXCLUDE REGEX "/\\.[^/]*$")
    list(APPEND all ${sources})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Only these libraries see this folder's headers, so a lab cannot look its answers up in hardware/.
warplab_sources(support_sources support)
add_library(warplab_support STATIC ${support_sources})
target_include_directories(warplab_support PUBLIC .)
target_link_libraries(warplab_support PUBLIC warplab_files external_fmt)

add_library(warplab_hardware STATIC hardware/architecture.cpp hardware/counters.cpp hardware/device.cpp
  hardware/model.cpp hardware/mystery.cpp hardware/occupancy.cpp hardware/peaks.cpp)
target_link_libraries(warplab_hardware PUBLIC warplab_support)

add_library(warplab_pictures STATIC
  pictures/grid.cpp pictures/roofline.cpp pictures/series.cpp pictures/svg.cpp pictures/table.cpp
  pictures/timeline.cpp pictures/timeline_svg.cpp pictures/timeline_text.cpp)
target_link_libraries(warplab_pictures PUBLIC warplab_support)

add_library(warplab_judge STATIC judge/account.cpp judge/ending.cpp judge/evidence.cpp judge/invariant.cpp
  judge/main.cpp judge/profiled_cause.cpp judge/timing.cpp)
target_link_libraries(warplab_judge PUBLIC warplab_hardware warplab_pictures external_gtest)
target_compile_options(warplab_judge PRIVATE -O0)

warplab_sources(kernel_judge_sources judge/kernel)
add_library(warplab_kernel_judge STATIC ${kernel_judge_sources})
target_link_libraries(warplab_kernel_judge PUBLIC warplab_judge warplab_cases Threads::Threads)
target_compile_options(warplab_kernel_judge PRIVATE -O0)
# It looks at millions of elements.
set_source_files_properties(judge/kernel/outputs.cpp PROPERTIES COMPILE_FLAGS -O1)

add_executable(warplab-bindings author/bindings.cpp)
target_link_libraries(warplab-bindings PRIVATE warplab_cases)
target_compile_options(warplab-bindings PRIVATE -O0)

add_library(warplab_explain STATIC explain/failures.cpp explain/layout.cpp explain/listing.cpp
  explain/markup.cpp explain/names.cpp explain/repeats.cpp explain/review.cpp explain/wording.cpp)
target_link_libraries(warplab_explain PUBLIC warplab_hardware)

warplab_sources(core_sources course doctor run report)
add_library(warplab_core STATIC ${core_sources})
target_link_libraries(warplab_core PUBLIC warplab_pictures warplab_hardware warplab_cases PRIVATE ${CMAKE_DL_LIBS})

warplab_sources(cli_sources cli)
list(FILTER cli_sources EXCLUDE REGEX "main\\.cpp$")
add_library(warplab_cli STATIC ${cli_sources})
target_link_libraries(warplab_cli PUBLIC warplab_core warplab_explain warplab_author PRIVATE external_cli)
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPLAB_VERSION=\"${PROJECT_VERSION}\"")
# Optimising these would take longer than all the commands that they will ever run.
target_compile_options(warplab_core PRIVATE -O0)
target_compile_options(warplab_cli PRIVATE -O0)
set_target_properties(warplab_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_executable(warplab cli/main.cpp)
target_link_libraries(warplab PRIVATE warplab_cli)

add_library(warplab_author STATIC author/generate.cpp author/outline.cpp)
target_link_libraries(warplab_author PUBLIC warplab_core)
target_compile_options(warplab_author PRIVATE -O0)
add_executable(warplab-author author/gpus_page.cpp author/main.cpp)
target_link_libraries(warplab-author PRIVATE warplab_author)

if(WARPLAB_HAS_CUDA)
  add_executable(warplab-probe probe/probe.cu)
  target_link_libraries(warplab-probe PRIVATE warplab_common)
endif()

add_subdirectory(exec)
add_subdirectory(grade)
add_subdirectory(vgpu)
add_subdirectory(website)
