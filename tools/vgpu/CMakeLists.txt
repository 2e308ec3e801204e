# Reading, decoding, executing and timing need no CUDA. Only runtime/ sees the toolkit's headers.
file(GLOB core_sources ptx/*.cpp lanes/*.cpp decode/*.cpp ptxas/*.cpp execute/*.cpp engine/*.cpp timing/*.cpp
  untimed/*.cpp sampled/*.cpp check/*.cpp profile/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ptx lanes decode ptxas execute engine timing untimed
  sampled check profile runtime)

# Unlike the other host tools, these are where the time goes. They are a target of their own, since a file
# with flags of its own is left out of a unity build.
set(hot_sources execute/warp.cpp execute/paths.cpp execute/spans.cpp execute/collectives.cpp
  execute/block.cpp execute/barriers.cpp execute/access.cpp execute/surface.cpp execute/texture.cpp
  execute/texture_filter.cpp execute/texture_footprint.cpp engine/claims.cpp timing/memory_timing.cpp timing/sm.cpp
  sampled/ledger.cpp sampled/traffic.cpp check/shared_screen.cpp check/races.cpp check/undefined_memory.cpp
  profile/counts.cpp)
set(vector_sources lanes/vector_integers.cpp lanes/vector_floats.cpp lanes/matrix_floats.cpp
  lanes/matrix_product.cpp lanes/tf32.cpp execute/matrices.cpp)
foreach(source IN LISTS hot_sources vector_sources)
  list(REMOVE_ITEM core_sources "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
endforeach()
# The largest units come first, so that the last to finish is a short one.
add_library(warplab_vgpu_core OBJECT ${core_sources})
add_library(warplab_vgpu_hot OBJECT ${hot_sources})
add_library(warplab_vgpu_vector OBJECT ${vector_sources})
add_library(warplab_vgpu STATIC $<TARGET_OBJECTS:warplab_vgpu_core> $<TARGET_OBJECTS:warplab_vgpu_hot>
  $<TARGET_OBJECTS:warplab_vgpu_vector>)
target_link_libraries(warplab_vgpu PUBLIC warplab_hardware Threads::Threads ${CMAKE_DL_LIBS})
foreach(target warplab_vgpu_core warplab_vgpu_hot warplab_vgpu_vector)
  # CMake 3.10 cannot link an object library.
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:warplab_hardware,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:warplab_hardware,COMPILE_DEFINITIONS>)
  # The host must neither fuse nor reorder arithmetic that a GPU rounds step by step.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fvisibility=hidden)
endforeach()
set_target_properties(warplab_vgpu_hot warplab_vgpu_vector PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(lanes/float_operations.cpp PROPERTIES COMPILE_FLAGS -frounding-math)
if(NOT WARPLAB_SANITIZE)
  target_compile_options(warplab_vgpu_hot PRIVATE -O3)
  target_compile_options(warplab_vgpu_vector PRIVATE -O3 -fno-trapping-math)
else()
  # As one unit they would take the compiler over five minutes and 4 GiB.
  set_target_properties(warplab_vgpu_core PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
endif()
# A function that is marked `flatten` would inline all of its unit, which takes the compiler many minutes.
set_source_files_properties(engine/claims.cpp execute/spans.cpp execute/warp.cpp lanes/matrix_floats.cpp
  sampled/traffic.cpp timing/sm.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT WARPLAB_HAS_CUDA)
  return()
endif()

# Every call that this toolkit's runtime has, and the first calls into NVIDIA's other libraries.
execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${WARPLAB_CUDART}" OUTPUT_VARIABLE symbols)
string(REGEX MATCHALL " T (__)?cuda[A-Za-z0-9_]+" calls "${symbols}")
string(REPLACE " T " "" calls "${calls}")
if(NOT calls)
  message(FATAL_ERROR "Cannot list the calls of ${WARPLAB_CUDART} with nm, which binutils provides.")
endif()
list(REMOVE_ITEM calls cudaGetErrorName cudaGetErrorString cudaCreateChannelDesc)
list(REMOVE_DUPLICATES calls)
list(APPEND calls cuInit cublasCreate_v2 cublasLtCreate cublasXtCreate cublasInit cudnnCreate cufftCreate
  cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany curandCreateGenerator cusolverDnCreate cusparseCreate
  nvrtcCreateProgram)
string(REGEX REPLACE "([^;]+);?" "MISSING(\\1)\n" missing_calls "${calls}")
configure_file(runtime/missing.cpp.in missing.cpp @ONLY)
# It must not see the calls' real declarations.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/missing.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB runtime_sources runtime/*.cpp)
# It defines functions of the C library, which its headers would define inline when fortified. clangd
# takes the flags for this folder from its compile command.
set_source_files_properties(runtime/host_io.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_FLAGS -U_FORTIFY_SOURCE)
add_library(warplab-vgpu SHARED ${runtime_sources} "${CMAKE_CURRENT_BINARY_DIR}/missing.cpp")
target_include_directories(warplab-vgpu SYSTEM PRIVATE "${WARPLAB_CUDA_INCLUDE}")
# A finding takes the name of a failed call from the stack, so each call must keep its frame.
target_compile_options(warplab-vgpu PRIVATE -fno-optimize-sibling-calls)
target_link_libraries(warplab-vgpu PRIVATE warplab_vgpu Threads::Threads)
set_target_properties(warplab-vgpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LINK_FLAGS "-Wl,-Bsymbolic \"-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map\"")
