# The half of scripts/bench that measures inside one process. It needs Linux and every peer.
enable_language(CXX)
larder_require(physfs png zip xxhash)
find_package(absl REQUIRED)
find_package(Threads REQUIRED)
find_path(LARDER_ZIPARCHIVE_INCLUDE_DIR ziparchive/zip_archive.h PATH_SUFFIXES android REQUIRED)
find_library(LARDER_ZIPARCHIVE_LIBRARY ziparchive PATH_SUFFIXES android REQUIRED)
find_library(LARDER_WEBP_LIBRARY webp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(larder_bench ${sources})
larder_configure_target(larder_bench)
target_compile_features(larder_bench PRIVATE cxx_std_17)
target_include_directories(larder_bench SYSTEM PRIVATE "${LARDER_ZIPARCHIVE_INCLUDE_DIR}")
target_link_libraries(larder_bench PRIVATE
  larder::runtime larder::crypto larder::delta larder::http larder::remote larder::update
  larder_deps::physfs larder_deps::png larder_deps::zip larder_deps::xxhash Threads::Threads
  absl::flat_hash_map "${LARDER_ZIPARCHIVE_LIBRARY}" "${LARDER_WEBP_LIBRARY}")
