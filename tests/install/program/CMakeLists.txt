cmake_minimum_required(VERSION 3.22)
project(program LANGUAGES C)

find_package(kernport 0.1 REQUIRED)
add_executable(compile compile.c)
target_link_libraries(compile PRIVATE kernport::core)
