# A project whose kernels are compiled with it. It builds on its own, or as part of kernport.
cmake_minimum_required(VERSION 3.22)
project(plate LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(kernport 0.1 REQUIRED)
endif()

set(PLATE_BACKENDS cpu CACHE STRING "What to embed, such as cuda;opencl;cpu")

add_executable(plate main.cpp)
kernport_add_kernels(plate plate.kern EMBED ${PLATE_BACKENDS})
