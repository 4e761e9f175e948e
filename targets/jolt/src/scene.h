// What Jolt's bodies are, whether they may collide, and where they touch.
#pragma once

#include "prop.h"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <optional>

namespace crumple::jolt {

/// One contact point, in the world.
struct Touch {
    /// On the first body.
    Vec3 point;
    /// From the first body to the second.
    Vec3 normal;
    /// Metres. Negative where they overlap.
    float gap;
    /// The leaves of the two shapes, by which the game may choose their friction.
    std::array<JPH::SubShapeID, 2> shapes;
    /// Along the normal, in N s.
    float impulse = 0;
    /// From now until the two are there.
    float seconds = 0;
};

/// The physics system between two steps. Any number of jobs may read it at once.
struct Scene {
    /// Null unless it is in the system. The invalid id is the world, as in a constraint.
    Body *body(BodyID id) const;
    Prop *prop(BodyID id) const;
    /// The same unless it is frozen.
    Prop *yielding(BodyID id) const;

    /// The bodies whose bounds overlap a box, and that the layers and groups let `own` collide with, in order of id.
    Array<const Body *> neighbours(const Body &own, const AABox &box) const;

    /// Adds the points of a hit that are within `reach`, unless the game's listener rejects it. The hit is measured
    /// from the first body's centre of mass.
    void add_points(const Body &a, const Body &b, const JPH::CollideShapeResult &hit, float reach,
                    Array<Touch> &touches) const;

    /// Where two bodies are within `reach`, once the first has moved by `shift`.
    Array<Touch> touches(const Body &a, const Body &b, float reach, Vec3 shift = Vec3::sZero()) const;

    /// The first such point that is found.
    std::optional<Touch> any_touch(const Body &a, const Body &b, float reach) const;

    /// Its shapes and its last change of velocity are left out.
    CrumpleActor actor(const Body &body) const;
    CrumplePair pair(const Body &a, const Body &b, CrumplePairKind kind, const Touch &touch) const;

    JPH::PhysicsSystem &physics;
    Table &props;
    /// The pairs that pass through each other.
    const Set<Pair> &entangled;
    const CrumpleWorldSettings &settings;
    float dt;
};

/// The centre-of-mass frame of a body, measured from the centre of mass of `origin`. That keeps its digits.
Mat44 frame_from(const Body &body, const Body &origin);

inline float inverse_mass(const Body &body) {
    return body.IsDynamic() ? body.GetMotionProperties()->GetInverseMass() : 0;
}

} // namespace crumple::jolt
