# The instructor's commands. They are a program of their own, which `warplab` builds when one of them
# is asked for, so that a student's build waits for none of this.

# Without libarchive all still builds, and only archives cannot be read.
# conda's compiler links against an older C library than the system's libarchive needs. That does no
# harm, since the program runs with the system's.
find_path(WARPLAB_LIBARCHIVE_INCLUDE archive.h HINTS "${WARPLAB_OWN_PREFIX}/include"
  DOC "The folder of libarchive's headers")
find_library(WARPLAB_LIBARCHIVE archive HINTS "${WARPLAB_OWN_PREFIX}/lib"
  PATHS "${WARPLAB_DEBIAN_LIBRARIES}" DOC "libarchive's shared library")
set(libarchive "${WARPLAB_LIBARCHIVE}" -Wl,--allow-shlib-undefined)
if(WARPLAB_LIBARCHIVE AND WARPLAB_LIBARCHIVE_INCLUDE)
  string(MD5 library_id "${libarchive}")
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES ${libarchive})
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles(
    "extern \"C\" int archive_version_number(); int main() { return archive_version_number(); }"
    WARPLAB_LINKS_${library_id})
  if(NOT WARPLAB_LINKS_${library_id})
    message(STATUS "Archives cannot be graded: this compiler cannot link ${WARPLAB_LIBARCHIVE}")
  endif()
endif()
# The launcher takes these two to mean that it works, and the next configuration searches afresh.
if(NOT WARPLAB_LINKS_${library_id})
  unset(WARPLAB_LIBARCHIVE CACHE)
  unset(WARPLAB_LIBARCHIVE_INCLUDE CACHE)
endif()

warplab_sources(grade_sources . intake records marks sandbox run gradebook results export)
add_library(warplab_grade STATIC EXCLUDE_FROM_ALL ${grade_sources})
target_link_libraries(warplab_grade PUBLIC warplab_core)
# The compiler and the students' programs take the time.
target_compile_options(warplab_grade PRIVATE -O0)
if(WARPLAB_LINKS_${library_id})
  # Last on the path, as the folder may also hold the headers of another C library.
  set_property(SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/intake/archive.cpp" APPEND_STRING PROPERTY
    COMPILE_FLAGS " -DWARPLAB_HAS_LIBARCHIVE -idirafter \"${WARPLAB_LIBARCHIVE_INCLUDE}\"")
  target_link_libraries(warplab_grade PRIVATE ${libarchive})
endif()

add_executable(warplab-grade EXCLUDE_FROM_ALL ../cli/grade_main.cpp)
target_link_libraries(warplab-grade PRIVATE warplab_grade warplab_cli)

add_executable(warplab-supervisor EXCLUDE_FROM_ALL sandbox/supervisor/confine.cpp
  sandbox/supervisor/main.cpp sandbox/supervisor/usage.cpp)
target_link_libraries(warplab-supervisor PRIVATE warplab_core)
