// What the checks share: a world to play in, and a tally of failures.
#pragma once

#include "../examples/engine.h"
#include "../examples/load.h"

#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <functional>
#include <string>
#include <vector>

using crumple::jolt::Outcome, JPH::BodyID, JPH::Quat, JPH::RVec3, JPH::Vec3;

inline int failures = 0;

inline void expect(bool holds, const char *claim, const char *file, int line) {
    if (!holds) {
        std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, claim);
        failures++;
    }
}

inline void expect_within(double value, double least, double most, const char *what, const char *file, int line) {
    const std::string claim = std::string(what) + " is " + std::to_string(value) + ", outside " +
                              std::to_string(least) + " to " + std::to_string(most);
    expect(least <= value && value <= most, claim.c_str(), file, line);
}

#define EXPECT(claim) expect(claim, #claim, __FILE__, __LINE__)
#define EXPECT_WITHIN(value, least, most) expect_within(value, least, most, #value, __FILE__, __LINE__)

/// Jolt's default settings, but for no damping. Blobs are read from the working directory.
struct Rig : Engine {
    static constexpr float DT = 1.0F / 60;

    explicit Rig(bool is_on_earth, int threads = 1) : Engine(threads) {
        if (is_on_earth) {
            ground = add_ground();
        } else {
            physics.SetGravity(Vec3::sZero());
        }
    }

    static JPH::BodyCreationSettings placed(RVec3 position, Vec3 velocity = Vec3::sZero()) {
        JPH::BodyCreationSettings body;
        body.mPosition = position;
        body.mLinearVelocity = velocity;
        body.mObjectLayer = MOVING;
        body.mFriction = 0.5F;
        body.mLinearDamping = body.mAngularDamping = 0;
        return body;
    }

    BodyID add_prop(const std::string &name, const JPH::BodyCreationSettings &body) {
        asset = load((name + ".crumple").c_str());
        return props.add(*asset, body);
    }

    BodyID add_plain(const JPH::Shape *shape, float mass, JPH::BodyCreationSettings body) {
        body.SetShape(shape);
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = mass;
        return bodies.CreateAndAddBody(body, JPH::EActivation::Activate);
    }

    /// Of 20 kg, toward the side of a drum at the origin.
    BodyID throw_ball(float speed = 15) {
        return add_plain(new JPH::SphereShape(0.15F), 20, placed({1.5F, 0.5F, 0}, {-speed, 0, 0}));
    }

    void play(float seconds, const std::function<void(const Outcome &)> &each = {}) {
        for (long frame = std::lround(seconds / DT); frame > 0; frame--) {
            uint64_t left = budget;
            const Outcome &outcome = props.update(DT, collision_steps, temp, jobs, &left);
            EXPECT(outcome.status == CRUMPLE_STATUS_OK && outcome.physics == JPH::EPhysicsUpdateError::None);
            if (each) {
                each(outcome);
            }
        }
    }

    const JPH::Body &body(BodyID id) const { return *physics.GetBodyLockInterfaceNoLock().TryGetBody(id); }
    float mass(BodyID id) const { return 1 / body(id).GetMotionProperties()->GetInverseMass(); }

    /// Of every body, pieces too.
    Vec3 momentum() const {
        JPH::BodyIDVector all;
        physics.GetBodies(all);
        Vec3 sum = Vec3::sZero();
        for (const BodyID id : all) {
            sum += body(id).IsDynamic() ? mass(id) * body(id).GetLinearVelocity() : Vec3::sZero();
        }
        return sum;
    }

    CrumpleBodyInfo damage(BodyID prop) const {
        CrumpleBodyInfo info{};
        EXPECT(crumple_body_info(props.read(prop), &info) == CRUMPLE_STATUS_OK);
        return info;
    }

    JPH::BodyInterface &bodies = physics.GetBodyInterface();
    crumple::jolt::Props props{physics};
    /// Of the latest prop.
    JPH::Ref<crumple::jolt::Asset> asset;
    BodyID ground;
    uint64_t budget = UINT64_MAX;
    int collision_steps = 1;
};

void write_worlds();
void compare_worlds();
void check_bodies();
void check_parts();
void check_game();
