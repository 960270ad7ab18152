kernport_add_part(kernport_grid *.cpp api/*.cpp arrays/*.cpp blocks/*.cpp fused/*.cpp kernels/*.cpp
                  simulation/*.cpp site/*.cpp split/*.cpp storage/*.cpp tune/*.cpp)
target_link_libraries(kernport_grid PRIVATE Threads::Threads)
kernport_add_part(kernport_checkpoint checkpoint/*.cpp)
target_include_directories(kernport_checkpoint SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
kernport_add_part(kernport_files files/*.cpp)
target_link_libraries(kernport_files PRIVATE PNG::PNG Threads::Threads)
