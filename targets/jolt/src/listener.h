// What a crash changes in Jolt's own step: it leaves a pair alone, or bounces it less.
#pragma once

#include "convert.h"

namespace crumple::jolt {

/// Stands in front of the game's contact listener while it lives. Jolt calls it from many threads, so it only reads.
class Listener final : public JPH::ContactListener, JPH::NonCopyable {
public:
    Listener(JPH::PhysicsSystem &physics, const Set<Pair> &entangled, const Set<Pair> &ignored,
             const Map<Pair, float> &bounces)
        : physics(physics), game(physics.GetContactListener()), entangled(entangled), ignored(ignored),
          bounces(bounces) {
        physics.SetContactListener(this);
    }
    ~Listener() override { physics.SetContactListener(game); }

    JPH::ValidateResult OnContactValidate(const Body &a, const Body &b, JPH::RVec3Arg origin,
                                          const JPH::CollideShapeResult &hit) override {
        if (entangled.contains(ordered(a.GetID(), b.GetID()))) {
            return JPH::ValidateResult::RejectAllContactsForThisBodyPair;
        }
        return game != nullptr ? game->OnContactValidate(a, b, origin, hit)
                               : JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    }

    void OnContactAdded(const Body &a, const Body &b, const JPH::ContactManifold &manifold,
                        JPH::ContactSettings &settings) override {
        if (game != nullptr) {
            game->OnContactAdded(a, b, manifold, settings);
        }
        adjust(ordered(a.GetID(), b.GetID()), settings);
    }

    void OnContactPersisted(const Body &a, const Body &b, const JPH::ContactManifold &manifold,
                            JPH::ContactSettings &settings) override {
        if (game != nullptr) {
            game->OnContactPersisted(a, b, manifold, settings);
        }
        adjust(ordered(a.GetID(), b.GetID()), settings);
    }

    void OnContactRemoved(const JPH::SubShapeIDPair &pair) override {
        if (game != nullptr) {
            game->OnContactRemoved(pair);
        }
    }

private:
    /// Jolt does not validate a cached contact again, so a played pair cannot be rejected. As a sensor it gets no
    /// constraint, and the game still hears of it.
    void adjust(const Pair &pair, JPH::ContactSettings &settings) const {
        settings.mIsSensor = settings.mIsSensor || ignored.contains(pair);
        if (const auto bounce = bounces.find(pair); bounce != bounces.end()) {
            settings.mCombinedRestitution *= bounce->second;
        }
    }

    JPH::PhysicsSystem &physics;
    JPH::ContactListener *game;
    const Set<Pair> &entangled, &ignored;
    const Map<Pair, float> &bounces;
};

} // namespace crumple::jolt
