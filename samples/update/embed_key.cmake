# cmake -DKEY=NAME.public -DOUTPUT=FILE -P embed_key.cmake writes a key as a C string literal.
file(READ "${KEY}" text)
if(NOT text MATCHES "larder-(public|key)-1:[0-9a-f]+")
  message(FATAL_ERROR "${KEY} is neither a NAME.public nor a NAME.key from `larder keygen`")
endif()
file(WRITE "${OUTPUT}" "\"${CMAKE_MATCH_0}\"\n")
