// Gathers what the core's world must be told of in one step.
#pragma once

#include "contacts.h"
#include "joints.h"
#include "sweep.h"

namespace crumple::jolt {

class Report {
public:
    Report(const Scene &scene, const Contacts &contacts, const Array<Joint> &all_joints);

    /// With the surroundings of its props, if `world` needs them.
    void add_impact(const Impact &impact, const CrumpleWorld &world);

    /// A body that the world has asked for. What presses on it goes at up to `fastest` m/s.
    void add_watched(const Body &body, bool with_surroundings, float fastest);

    /// The contacts that scrape a prop, and the surroundings of each prop that may be overloaded.
    void add_loads();

    /// Each actor, with the region of the world in which its shapes may press into a prop. That may be empty.
    Map<BodyID, AABox> actors;
    Array<CrumplePair> pairs;
    Array<CrumpleJoint> joints;

private:
    void add_pair(const Body &a, const Body &b, CrumplePairKind kind, const Touch &touch);
    void add_touches(const Pair &pair, const Array<Touch> &touches);
    Array<BodyID> add_touches_of(const Body &body);
    Array<BodyID> add_touches_within(const Body &body, float reach);
    void add_surroundings(const Body &prop, float speed);
    void add_holds(const Body &prop);
    float reach(const Body &prop, float speed) const;

    const Scene &scene;
    const Contacts &contacts;
    const Array<Joint> &all_joints;
    /// What is listed already.
    Set<Pair> touching;
    Set<BodyID> surrounded, held;
    Set<uint64_t> joined;
};

} // namespace crumple::jolt
