cmake_minimum_required(VERSION 3.21)
project(crumple_jolt_examples LANGUAGES C CXX)

find_package(Jolt CONFIG REQUIRED)
find_package(PNG REQUIRED)
if(NOT TARGET crumple::jolt)
    add_subdirectory(.. crumple_jolt)
endif()

add_executable(models models.cpp)
target_compile_features(models PRIVATE cxx_std_20)

add_executable(derby derby.cpp)
target_link_libraries(derby PRIVATE crumple::jolt PNG::PNG)
