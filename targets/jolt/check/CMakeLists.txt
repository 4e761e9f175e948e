cmake_minimum_required(VERSION 3.21)
project(crumple_jolt_checks LANGUAGES C CXX)

find_package(Jolt CONFIG REQUIRED)
add_subdirectory(../examples examples)

add_executable(check bodies.cpp game.cpp main.cpp parts.cpp worlds.cpp)
target_link_libraries(check PRIVATE crumple::jolt)
