// Jolt's shapes for props and their pieces.
#pragma once

#include "convert.h"

namespace crumple::jolt {

/// The convex hull of `count` points, at least a `share` of its size thick. Null if there are none.
JPH::ShapeRefC make_hull(const float *points, size_t count, float share);

/// The hulls that are not null, as one shape. Jolt turns a body about its shape's centre, so that is put at `centre`.
JPH::ShapeRefC make_collider(std::span<const JPH::ShapeRefC> hulls, Vec3 centre);

/// Gives a body that is about to be made a shape, and a mass that is not the shape's own.
void set_shape_and_mass(JPH::BodyCreationSettings &body, const JPH::Shape *shape, const CrumpleMassProperties &mass);

} // namespace crumple::jolt
