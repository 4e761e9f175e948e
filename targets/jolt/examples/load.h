// Reads an asset from a file.
#pragma once

#include <crumple/jolt.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

/// Ends the program if it cannot.
inline JPH::Ref<crumple::jolt::Asset> load(const char *path) {
    std::ifstream file(path, std::ios::binary);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    const std::string blob = bytes.str();
    const auto asset = crumple::jolt::Asset::load(std::as_bytes(std::span(blob)));
    if (asset.HasError()) {
        const char *cause = file.is_open() ? asset.GetError().c_str() : "it cannot be opened";
        std::fprintf(stderr, "error: %s: %s. Make it with `crumple bake`.\n", path, cause);
        std::exit(EXIT_FAILURE);
    }
    return asset.Get();
}
