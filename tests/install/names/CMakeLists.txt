cmake_minimum_required(VERSION 3.22)
project(names LANGUAGES CXX)

find_package(kernport 0.1 REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_library(awkward STATIC)
kernport_add_kernels(awkward "2 it's.kern" NAMESPACE my::own)

add_executable(names names.cpp)
target_link_libraries(names awkward)
