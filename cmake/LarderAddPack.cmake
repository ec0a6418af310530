# larder_add_pack: packing as a step of a game's build.
include_guard(GLOBAL)

# larder_host_command(VARIABLE) gives the path of a larder that runs on this machine, possibly as a
# generator expression.
function(larder_host_command variable)
  if(LARDER_HOST_COMMAND)
    set(${variable} "${LARDER_HOST_COMMAND}" PARENT_SCOPE)
  elseif(TARGET larder::larder AND NOT CMAKE_CROSSCOMPILING)
    set(${variable} "$<TARGET_FILE:larder::larder>" PARENT_SCOPE)
  else()
    set(${variable} "" PARENT_SCOPE)
  endif()
endfunction()
