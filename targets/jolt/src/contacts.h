// The contacts of Jolt's last step, with their impulses.
#pragma once

#include "scene.h"

namespace crumple::jolt {

struct Contacts {
    /// `scale` turns an impulse of Jolt's last collision step into one of the coming update. The `skipped` pairs had no
    /// constraints in that step.
    Contacts(const Scene &scene, float scale, const Set<Pair> &skipped);

    /// The bodies that one has contacts with, in order of id. A sleeping body has none.
    Array<BodyID> partners(BodyID body) const;

    /// Whether a body touches something on the side that faces away from one of its partners.
    bool squeezes(BodyID body, BodyID partner) const;

    /// What the first of a pair gave the second, without friction.
    static Vec3 impulse(const Array<Touch> &touches);

    Map<Pair, Array<Touch>> pairs;

private:
    /// Each pair both ways round, sorted.
    Array<Pair> sides;
};

} // namespace crumple::jolt
