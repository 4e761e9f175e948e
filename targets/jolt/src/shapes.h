// Jolt's shapes as the convex pieces and triangles that press into a cage.
#pragma once

#include "convert.h"

namespace crumple::jolt {

class Shapes {
public:
    /// Adds those of a body that may reach into a `region` of the world, placed in the body's frame.
    void add(const Body &body, const AABox &region);

    Array<CrumpleCollider> colliders;

private:
    void add_convex(const JPH::TransformedShape &leaf, CrumpleCollider collider);
    void add_triangles(const JPH::TransformedShape &leaf, const AABox &region, CrumpleCollider collider);
    void add_points(Array<Float3> &&own, CrumpleCollider collider);

    /// What the colliders point to. An array that moves keeps its elements in place.
    Array<Array<Float3>> points;
};

} // namespace crumple::jolt
