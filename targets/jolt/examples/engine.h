// What any game sets up for Jolt, with nothing of crumple in it.
#pragma once

#include <utility>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

/// What is scenery meets only what moves, and a ghost meets only scenery.
constexpr JPH::ObjectLayer SCENERY = 0, MOVING = 1, GHOST = 2;

struct Layers final : JPH::BroadPhaseLayerInterface, JPH::ObjectVsBroadPhaseLayerFilter, JPH::ObjectLayerPairFilter {
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer == SCENERY ? 0 : 1);
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(JPH::BroadPhaseLayer layer) const override {
        return layer.GetValue() == 0 ? "scenery" : "moving";
    }
#endif
    bool ShouldCollide(JPH::ObjectLayer own, JPH::BroadPhaseLayer other) const override {
        return own != SCENERY || other.GetValue() != 0;
    }
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return (a == SCENERY) != (b == SCENERY) || (a == MOVING && b == MOVING);
    }
};

/// Jolt's global state, for as long as it lives.
struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    ~Library() {
        JPH::UnregisterTypes();
        delete std::exchange(JPH::Factory::sInstance, nullptr);
    }
};

struct Engine {
    explicit Engine(int threads = -1) : jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads) {
        physics.Init(2048, 0, 16384, 8192, layers, layers, layers);
    }

    JPH::BodyID add_block(JPH::RVec3 centre, JPH::Vec3 half_sides, JPH::Quat rotation = JPH::Quat::sIdentity()) {
        JPH::BodyCreationSettings block(new JPH::BoxShape(half_sides), centre, rotation, JPH::EMotionType::Static,
                                        SCENERY);
        block.mFriction = 1;
        return physics.GetBodyInterface().CreateAndAddBody(block, JPH::EActivation::DontActivate);
    }

    JPH::BodyID add_ground() { return add_block({0, -1, 0}, {100, 1, 100}); }

    Layers layers;
    JPH::TempAllocatorImpl temp{size_t{32} << 20};
    JPH::JobSystemThreadPool jobs;
    JPH::PhysicsSystem physics;
};
