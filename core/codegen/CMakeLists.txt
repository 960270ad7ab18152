kernport_add_part(kernport_ir ir/*.cpp)
kernport_add_part(kernport_language language/*.cpp language/syntax/*.cpp language/meaning/*.cpp
                  language/meaning/*/*.cpp)
target_link_libraries(kernport_language PRIVATE Boost::headers)
kernport_add_part(kernport_generator *.cpp fuse/*.cpp schedule/*.cpp lower/*.cpp lower/*/*.cpp
                  print/*.cpp split/*.cpp)
