if(NOT LARDER_WITH_PLIST)
  return()
endif()

larder_require(plist)
larder_add_library(plist
  DESCRIPTION "Property lists through Larder"
  SOURCES aliases.c entries.c guard_binary.c guard_xml.c read_plist.c scalars.c utf8.c write.c
    xml_scan.c
  HEADERS ../include/larder/plist.h
  USES runtime
  LINK larder_deps::plist
  MODULES libplist-2.0)
