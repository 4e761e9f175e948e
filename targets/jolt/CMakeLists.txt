# Gives a game the target `crumple::jolt`: add_subdirectory(crumple/targets/jolt), or install it and
# find_package(crumple). It takes the game's own `Jolt::Jolt` if there is one.
cmake_minimum_required(VERSION 3.21)
project(crumple_jolt LANGUAGES CXX)
include(GNUInstallDirs)

if(NOT TARGET Jolt::Jolt)
    find_package(Jolt CONFIG REQUIRED)
endif()
if(NOT TARGET crumple::crumple)
    add_subdirectory(../c crumple)
endif()

add_library(crumple_jolt STATIC
    src/asset.cpp src/collider.cpp src/commands.cpp src/contacts.cpp src/joints.cpp src/pieces.cpp src/props.cpp
    src/report.cpp src/scene.cpp src/shapes.cpp src/sweep.cpp)
add_library(crumple::jolt ALIAS crumple_jolt)
set_target_properties(crumple_jolt PROPERTIES EXPORT_NAME jolt)
target_compile_features(crumple_jolt PUBLIC cxx_std_20)
target_compile_definitions(crumple_jolt PUBLIC CRUMPLE_USE_VERSION=2)
target_include_directories(crumple_jolt PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(crumple_jolt PUBLIC crumple::crumple Jolt::Jolt)

# CMake exports no imported target, so the package's own file describes the C library.
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/crumple")
get_target_property(c_library crumple::crumple IMPORTED_LOCATION)
cmake_path(GET c_library FILENAME c_library_name)
include(CMakePackageConfigHelpers)
configure_package_config_file(crumpleConfig.cmake.in crumpleConfig.cmake INSTALL_DESTINATION "${package}"
    PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
install(TARGETS crumple_jolt EXPORT crumpleJolt INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT crumpleJolt NAMESPACE crumple:: DESTINATION "${package}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/crumpleConfig.cmake" DESTINATION "${package}")
install(FILES "${c_library}" TYPE LIB)
install(DIRECTORY include/ ../c/include/ TYPE INCLUDE)
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/crumple")
