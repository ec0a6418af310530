# Turns the page's sources into C. CMake does it alone, so a cross build needs no host tool, and it
# writes arrays of bytes, since MSVC limits the length of a string.

# Sets `variable` to a file's text, and configures again when the file changes.
function(_larder_read_source variable file)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# larder_embed_page(DIRECTORY OUTPUT) writes index.html, with its styles and scripts inside it, as
# the array of template.h.
function(larder_embed_page directory output)
  _larder_read_source(page "${directory}/index.html")
  while(page MATCHES "<link rel=\"stylesheet\" href=\"([^\"]+)\">")
    _larder_read_source(style "${directory}/${CMAKE_MATCH_1}")
    string(REPLACE "${CMAKE_MATCH_0}" "<style>\n${style}</style>" page "${page}")
  endwhile()
  while(page MATCHES "<script src=\"([^\"]+)\"></script>")
    _larder_read_source(script "${directory}/${CMAKE_MATCH_1}")
    string(REPLACE "${CMAKE_MATCH_0}" "<script>\n${script}</script>" page "${page}")
  endwhile()

  string(HEX "${page}" bytes)
  string(REPEAT "." 32 row)
  string(REGEX REPLACE "${row}" "\\0\n" bytes "${bytes}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
/* Made by embed.cmake. */
#include "@CMAKE_CURRENT_FUNCTION_LIST_DIR@/template.h"

const unsigned char report_template[] = {
@bytes@0};
]])
endfunction()
