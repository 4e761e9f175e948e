// Jolt's constraints in the core's terms.
#pragma once

#include "scene.h"

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace crumple::jolt {

struct Joint {
    JPH::Ref<JPH::TwoBodyConstraint> constraint;
    CrumpleJoint described;
};

/// Each enabled constraint between two bodies of the scene. Gears, pulleys, paths and vehicles are left out.
/// `per_second` turns an impulse of Jolt's last collision step into a force.
Array<Joint> find_joints(const Scene &scene, float per_second);

} // namespace crumple::jolt
