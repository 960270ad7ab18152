kernport_add_library(dnn)

if(KERNPORT_EXAMPLES)
  add_subdirectory(programs)
endif()
