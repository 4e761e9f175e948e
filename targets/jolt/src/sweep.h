// Finds the impacts that the coming step would bring. Only fast bodies are looked at, so a world at rest costs nothing.
#pragma once

#include "scene.h"

namespace crumple::jolt {

struct Impact {
    const Body *prop, *other;
    /// Their first touch.
    Touch touch;
};

/// In order of their pairs. Those that are closing in a crash of `world` already are passed over.
Array<Impact> find_impacts(const Scene &scene, const CrumpleWorld &world, JPH::JobSystem &jobs);

} // namespace crumple::jolt
