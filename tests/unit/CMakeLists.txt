foreach(topic IN ITEMS names cut index tree)
  larder_add_test(unit_${topic} SOURCES test_${topic}.c LINK larder_test_parts)
endforeach()
