# Tests that compile CUDA and run it on the virtual GPU. The quick ones are among the project's tests.
# The matrix, labelled "matrix", takes minutes: CI builds the target `matrix` and runs it.
warplab_test_program(vgpu-tests quick warplab_vgpu)

warplab_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}/matrix")
add_executable(matrix-tests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(matrix-tests PRIVATE test_helpers)
add_custom_target(matrix)
add_dependencies(matrix matrix-tests warplab judges solutions controls)

foreach(suite Mistakes KernelAnswers KernelLabs Programs Faults Differential Timing Mysteries Tours Controls UnseenCards
    Documents OwnBuilds Profiles)
  add_test(NAME Matrix.${suite} COMMAND matrix-tests --gtest_filter=*${suite}.*)
  set_tests_properties(Matrix.${suite} PROPERTIES LABELS matrix TIMEOUT 3000)
endforeach()
# These take longest, so they start first.
set_tests_properties(Matrix.Mistakes Matrix.UnseenCards Matrix.Programs Matrix.Tours PROPERTIES COST 300)

# The program `name`: the solution of `lab`, with `source` in place of its file of the same name.
function(warplab_answer_program name lab source)
  if(NOT TARGET lab-${lab})
    return()
  endif()
  warplab_listed(others "${PROJECT_SOURCE_DIR}/labs/${lab}" sources)
  get_filename_component(own "${source}" NAME)
  list(REMOVE_ITEM others ${own})
  set(sources "${source}")
  foreach(other IN LISTS others)
    if(NOT TARGET solved-${other})
      add_library(solved-${other} OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/solutions/${lab}/${other}")
      target_include_directories(solved-${other} PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
    endif()
    list(APPEND sources $<TARGET_OBJECTS:solved-${other}>)
  endforeach()
  warplab_lab_program(${name} ${lab} EXCLUDE_FROM_ALL ${sources})
  add_dependencies(matrix ${name})
endfunction()

# The checker knows a student's file by its name, so each answer gets that of the lab's first.
file(GLOB answers "${PROJECT_SOURCE_DIR}/tests/variants/*/*.cu")
foreach(answer IN LISTS answers)
  get_filename_component(name "${answer}" NAME_WE)
  string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" lab "${answer}")
  warplab_listed(source "${PROJECT_SOURCE_DIR}/labs/${lab}" sources)
  list(GET source 0 source)
  configure_file("${answer}" ${name}/${source} COPYONLY)
  warplab_answer_program(variant-${name} ${lab} "${CMAKE_CURRENT_BINARY_DIR}/${name}/${source}")
endforeach()

file(GLOB patches "${PROJECT_SOURCE_DIR}/tests/mistakes/*/*.patch"
  "${PROJECT_SOURCE_DIR}/tests/variants/*/*.patch")
list(FILTER patches EXCLUDE REGEX compile-error)
foreach(patch IN LISTS patches)
  get_filename_component(name "${patch}" NAME_WE)
  string(REGEX REPLACE ".*/(mistake|variant)s/[^/]+/[^/]+$" "\\1" kind "${patch}")
  file(STRINGS "${patch}" solution REGEX "^--- a/")
  string(REPLACE "--- a/" "" solution "${solution}")
  string(REGEX REPLACE "solutions/([^/]+)/.*" "\\1" lab "${solution}")
  get_filename_component(source "${solution}" NAME)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(OUTPUT ${name}/${source} VERBATIM
    COMMAND patch --quiet --output=${name}/${source} "${PROJECT_SOURCE_DIR}/${solution}" "${patch}"
    DEPENDS "${PROJECT_SOURCE_DIR}/${solution}" "${patch}")
  warplab_answer_program(${kind}-${name} ${lab} "${CMAKE_CURRENT_BINARY_DIR}/${name}/${source}")
  if(TARGET ${kind}-${name})
    target_compile_options(${kind}-${name} PRIVATE -w)
  endif()
endforeach()

# Lab 08's solution with only its plain tiles, and no padding. That passes on some GPUs and not on others.
set(solution "${PROJECT_SOURCE_DIR}/solutions/08-access-patterns/access_patterns.cu")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/unpadded")
add_custom_command(OUTPUT unpadded/access_patterns.cu VERBATIM DEPENDS "${solution}" profile/unpadded.patch
  COMMAND patch --quiet --output=unpadded/access_patterns.cu "${solution}"
    "${CMAKE_CURRENT_SOURCE_DIR}/profile/unpadded.patch")
warplab_answer_program(unpadded-tile 08-access-patterns "${CMAKE_CURRENT_BINARY_DIR}/unpadded/access_patterns.cu")

# Its recordings are of code for sm_90 by this toolkit.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_subdirectory(differential)
  add_dependencies(matrix differential)
  add_subdirectory(checks)
  add_subdirectory(right)
  add_dependencies(matrix right-tests)
endif()
