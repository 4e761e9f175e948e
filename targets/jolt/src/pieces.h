// Makes rigid bodies of the parts that leave a prop, or swing open on it.
#pragma once

#include "contacts.h"

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace crumple::jolt {

class Pieces {
public:
    /// Adds the piece of a `SPAWN`, on its hinge if it has one. One that hangs on its hinge comes off it.
    BodyID release(const Scene &scene, const CrumpleCommand &command);

    /// Moves the body of a part that has been put back, or those of its fragments, to `spare`.
    void take_back(const Scene &scene, BodyID prop, uint32_t part, Array<BodyID> &spare);

    /// Leaves the pieces of a prop to the game.
    void forget(JPH::PhysicsSystem &physics, BodyID prop);

    /// Moves the hinges of a prop whose shape has changed.
    void follow_hinges(const Scene &scene, BodyID prop);

    /// Before a step: drops the hinges whose bodies have gone, and lets the pairs that have come apart collide again.
    void tidy(const Scene &scene);

    /// Lets the knocks that hanging parts have taken wear their hinges, and returns their props.
    Array<BodyID> pass_knocks(const Scene &scene, const Contacts &contacts) const;

    /// Invalid if the part has no body.
    BodyID body_of(BodyID prop, uint32_t part) const;

    /// Pieces start inside their prop's hull and edge to edge with each other. Each passes through what it started in
    /// until it is clear of it, or Jolt would force the two apart.
    Set<Pair> entangled;

private:
    /// A prop, and one of its parts.
    using Key = std::pair<BodyID, uint32_t>;

    void hang(const Scene &scene, const Key &key, const CrumpleHinge &hinge);
    void unhinge(JPH::PhysicsSystem &physics, Key key);
    const Body *swinging_mount(const Scene &scene, Key key) const;

    Map<Key, BodyID> bodies;
    Map<Key, JPH::Ref<JPH::TwoBodyConstraint>> hinges;
    /// Those of this step.
    Set<BodyID> newborn;
};

} // namespace crumple::jolt
