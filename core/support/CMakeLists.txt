kernport_add_part(kernport_support abi.cpp log.cpp text.cpp whole_file.cpp)
