option(LARDER_WITH_DELTA "Build larder::delta, which folds delta patches" ${PROJECT_IS_TOP_LEVEL})
if(NOT (LARDER_WITH_DELTA OR LARDER_WITH_UPDATE OR LARDER_BUILD_PACKER))
  return()
endif()

larder_add_library(delta
  DESCRIPTION "Folds Larder's delta patches into one that mounts"
  SOURCES chain.c fold.c folded.c patched.c replay_delta.c replay_patch.c spellings.c spool.c
  HEADERS ../include/larder/delta.h
  USES runtime)
