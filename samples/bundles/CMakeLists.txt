# Five packs from one tree. docs/reference/bundles.md explains them.
larder_host_command(larder)
if(NOT larder)
  return()
endif()

add_executable(sample_bundles main.c)
larder_configure_target(sample_bundles)
target_link_libraries(sample_bundles PRIVATE larder::runtime)

# A game that fetches its levels one by one: a boot pack, and what each level needs besides.
larder_add_pack(bundle_boot
  SOURCE Resources OUTPUT boot.lpak BESIDE sample_bundles OPTIONS_FILE game.options
  NEEDED_BY lists/boot.txt ORDER lists/boot.txt STRICT)
foreach(level forest cave)
  larder_add_pack(bundle_${level}
    SOURCE Resources OUTPUT ${level}.lpak BESIDE sample_bundles OPTIONS_FILE game.options
    NEEDED_BY lists/${level}.txt EXCEPT bundle_boot ORDER lists/${level}.txt STRICT)
endforeach()

# A game that ships whole, with only the art that each device shows.
larder_add_pack(bundle_phone
  SOURCE Resources OUTPUT phone.lpak BESIDE sample_bundles
  SEARCH_PATHS res RESOLUTIONS 2x 3x THIN MAX_SIZE 150M STRICT)
larder_add_pack(bundle_tablet
  SOURCE Resources OUTPUT tablet.lpak BESIDE sample_bundles
  SEARCH_PATHS res RESOLUTIONS 3x 2x THIN MAX_SIZE 150M STRICT)

if(LARDER_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(sample_bundles SCRIPT test_bundles.py ARGS $<TARGET_FILE:sample_bundles>)
endif()
