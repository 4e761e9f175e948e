#include "joints.h"

#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

namespace crumple::jolt {
namespace {

/// What a constraint holds, as bits for the axes of its frame. A hinge turns about x, and a slider moves along it.
struct Locks {
    unsigned slides, turns;
    /// The last that it gave, in N s.
    float impulse;
};

template <class Kind>
Locks locks_as(const JPH::Constraint &constraint, unsigned slides, unsigned turns) {
    return {slides, turns, static_cast<const Kind &>(constraint).GetTotalLambdaPosition().Length()};
}

std::optional<Locks> locks_of(const JPH::Constraint &constraint) {
    using enum JPH::EConstraintSubType;
    switch (constraint.GetSubType()) {
    case Fixed:
        return locks_as<JPH::FixedConstraint>(constraint, 0b111, 0b111);
    case Point:
        return locks_as<JPH::PointConstraint>(constraint, 0b111, 0);
    case Cone:
        return locks_as<JPH::ConeConstraint>(constraint, 0b111, 0);
    case SwingTwist:
        return locks_as<JPH::SwingTwistConstraint>(constraint, 0b111, 0);
    case Hinge:
        return locks_as<JPH::HingeConstraint>(constraint, 0b111, 0b110);
    case Slider:
        return locks_as<JPH::SliderConstraint>(constraint, 0b110, 0b111);
    case Distance:
        return Locks{0, 0, std::abs(static_cast<const JPH::DistanceConstraint &>(constraint).GetTotalLambdaPosition())};
    case SixDOF: {
        unsigned fixed = 0;
        for (unsigned axis = 0; axis < 6; axis++) {
            const auto named = static_cast<JPH::SixDOFConstraint::EAxis>(axis);
            fixed |= static_cast<const JPH::SixDOFConstraint &>(constraint).IsFixedAxis(named) ? 1U << axis : 0;
        }
        return locks_as<JPH::SixDOFConstraint>(constraint, fixed & 0b111, fixed >> 3);
    }
    default:
        return std::nullopt;
    }
}

CrumpleJoint describe(const JPH::TwoBodyConstraint &constraint, const Locks &locks, float per_second) {
    CrumpleJoint joint{};
    const JPH::RMat44 first =
        constraint.GetBody1()->GetCenterOfMassTransform() * constraint.GetConstraintToBody1Matrix();
    const JPH::RMat44 second =
        constraint.GetBody2()->GetCenterOfMassTransform() * constraint.GetConstraintToBody2Matrix();
    joint.colliders[0] = collider_id(constraint.GetBody1()->GetID());
    joint.colliders[1] = collider_id(constraint.GetBody2()->GetID());
    store(Vec3(first.GetTranslation()), joint.anchors[0]);
    store(Vec3(second.GetTranslation()), joint.anchors[1]);
    for (unsigned axis = 0; axis < 3; axis++) {
        store(first.GetColumn3(axis) * static_cast<float>(locks.slides >> axis & 1), joint.locked_slides[axis]);
        store(first.GetColumn3(axis) * static_cast<float>(locks.turns >> axis & 1), joint.locked_turns[axis]);
    }
    joint.force = locks.impulse * per_second;
    if (constraint.GetSubType() == JPH::EConstraintSubType::Distance) {
        const auto &distance = static_cast<const JPH::DistanceConstraint &>(constraint);
        // A spring holds nothing for the length of a crash. A rod is taken as a taut rope.
        if (!distance.GetLimitsSpringSettings().HasStiffness()) {
            joint.rope = std::min(distance.GetMaxDistance(), 1e9F);
        }
    }
    return joint;
}

} // namespace

Array<Joint> find_joints(const Scene &scene, float per_second) {
    Array<Joint> joints;
    Map<uint64_t, uint16_t> counts;
    for (JPH::Constraint *constraint : scene.physics.GetConstraints()) {
        const std::optional<Locks> locks = locks_of(*constraint);
        if (!locks || !constraint->GetEnabled()) {
            continue;
        }
        auto *joint = static_cast<JPH::TwoBodyConstraint *>(constraint);
        const BodyID first = joint->GetBody1()->GetID();
        const BodyID second = joint->GetBody2()->GetID();
        if (first != second && scene.body(first) != nullptr && scene.body(second) != nullptr) {
            // An address differs from run to run, and a place in Jolt's list changes when another constraint goes.
            const uint64_t ends = uint64_t{first.GetIndex()} << 40 | uint64_t{second.GetIndex()} << 16;
            joints.push_back({joint, describe(*joint, *locks, per_second)});
            joints.back().described.id = ends | counts[ends]++;
        }
    }
    return joints;
}

} // namespace crumple::jolt
