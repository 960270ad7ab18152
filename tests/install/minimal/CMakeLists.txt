cmake_minimum_required(VERSION 3.22)
project(minimal LANGUAGES CXX)

find_package(kernport REQUIRED)
kernport_add_plugin(minimal SOURCES plugin.cpp)
