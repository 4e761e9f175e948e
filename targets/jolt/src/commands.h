// Does in Jolt what the core's world asks for in one step.
#pragma once

#include "joints.h"
#include "pieces.h"
#include "sweep.h"

namespace crumple::jolt {

class Commands {
public:
    Commands(const Scene &scene, Pieces &pieces, const Array<Joint> &joints, Outcome &outcome);

    /// While the world has the props.
    void obey(const CrumpleCommand &command);

    /// Gives the props their new colliders, and the bodies their first pushes.
    void before_step(const Array<Impact> &impacts, JPH::JobSystem &jobs);

    /// Gives Jolt's solver the steps that it needs where a prop is squeezed by something heavier, or was `played` in
    /// the last step.
    void converge(const Contacts &contacts, const Set<Pair> &played);

    /// Gives the second pushes, and undoes what was for one step.
    void after_step();

    /// Each with whether it needs its surroundings.
    Map<BodyID, bool> watched;
    Set<Pair> ignored;
    /// The factors on their restitution.
    Map<Pair, float> bounces;
    /// The speed of the fastest body that presses on a prop.
    float fastest = 0;
    Array<BodyID> unanchored;

private:
    struct Hull {
        BodyID prop;
        uint32_t index;
        Array<float> points;
    };
    struct Push {
        std::array<Vec3, 2> before{Vec3::sZero(), Vec3::sZero()}, after = before;
        /// The body's own limits.
        float most_speed = 0, most_spin = 0;
    };

    void release_joint(const CrumpleCommand &command);
    void reshape(BodyID id, const CrumpleMassProperties *mass, const JPH::Constraints &constraints);
    void iterate(BodyID prop, JPH::uint steps);
    void cast_linearly(const Pair &pair);

    const Scene &scene;
    Pieces &pieces;
    const Array<Joint> &joints;
    Outcome &outcome;
    /// The body that the next event is about.
    BodyID spawned;
    Array<Hull> hulls;
    Map<BodyID, std::optional<CrumpleMassProperties>> reshaped;
    Map<BodyID, Push> pushes;
    Array<JPH::Ref<JPH::TwoBodyConstraint>> released;
    Array<BodyID> cast;
    /// The bodies' own overrides of the velocity steps.
    Map<BodyID, JPH::uint> iterated;
    /// The pieces to destroy once nothing of this step names them.
    Array<BodyID> spare;
};

} // namespace crumple::jolt
