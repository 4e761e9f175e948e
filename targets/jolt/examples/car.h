// A prop on Jolt's vehicle constraint, whose wheels follow its sockets.
#pragma once

#include "engine.h"

#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <array>
#include <crumple/jolt.h>

class Car : JPH::NonCopyable {
public:
    static constexpr std::array HUBS{"hub-front-left", "hub-front-right", "hub-rear-left", "hub-rear-right"};

    /// The asset faces +z, and has the sockets `HUBS`.
    Car(JPH::PhysicsSystem &physics, crumple::jolt::Props &props, const crumple::jolt::Asset &asset,
        JPH::RVec3 position, float heading)
        : physics(physics), props(props) {
        JPH::BodyCreationSettings chassis;
        chassis.mPosition = position;
        chassis.mRotation = JPH::Quat::sRotation(JPH::Vec3::sAxisY(), heading);
        chassis.mObjectLayer = MOVING;
        chassis.mFriction = 0.4F;
        id = props.add(asset, chassis);

        JPH::VehicleConstraintSettings settings;
        for (size_t index = 0; index < HUBS.size(); index++) {
            CrumpleSocket socket{};
            crumple_asset_find_socket(asset.get(), HUBS[index], &sockets[index]);
            crumple_asset_socket(asset.get(), sockets[index], &socket);
            parts[index] = socket.part;
            wheels[index] = new JPH::WheelSettingsWV;
            wheels[index]->mRadius = 0.31F;
            wheels[index]->mWidth = 0.2F;
            wheels[index]->mSuspensionMinLength = RISE - 0.1F;
            wheels[index]->mSuspensionMaxLength = RISE + 0.07F;
            wheels[index]->mSuspensionSpring.mFrequency = 1.8F;
            wheels[index]->mMaxSteerAngle = index < 2 ? JPH::DegreesToRadians(35) : 0;
            settings.mWheels.push_back(wheels[index].GetPtr());
        }
        follow_sockets();
        auto *controller = new JPH::WheeledVehicleControllerSettings;
        controller->mDifferentials.resize(2);
        for (int axle = 0; axle < 2; axle++) {
            controller->mDifferentials[axle].mLeftWheel = 2 * axle;
            controller->mDifferentials[axle].mRightWheel = 2 * axle + 1;
            controller->mDifferentials[axle].mEngineTorqueRatio = 0.5F;
        }
        settings.mController = controller;
        vehicle = new JPH::VehicleConstraint(*physics.GetBodyLockInterfaceNoLock().TryGetBody(id), settings);
        // The wheels stand on scenery alone, or a shard of glass would throw the car.
        vehicle->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(GHOST));
        physics.AddConstraint(vehicle);
        physics.AddStepListener(vehicle);
    }

    ~Car() {
        physics.RemoveStepListener(vehicle);
        physics.RemoveConstraint(vehicle);
    }

    /// Call it when the prop has moved. Jolt reads a wheel's settings in each step, in the frame of the mesh.
    void follow_sockets() {
        for (size_t index = 0; index < HUBS.size(); index++) {
            const JPH::Mat44 hub = hub_frame(index);
            JPH::WheelSettings &wheel = *wheels[index];
            wheel.mPosition = hub * JPH::Vec3(0, RISE, 0);
            wheel.mWheelUp = wheel.mSteeringAxis = hub.GetAxisY();
            wheel.mSuspensionDirection = -hub.GetAxisY();
            wheel.mWheelForward = hub.GetAxisZ();
        }
    }

    /// Each from -1 to 1.
    void drive(float forward, float right) {
        static_cast<JPH::WheeledVehicleController *>(vehicle->GetController())->SetDriverInput(forward, right, 0, 0);
        physics.GetBodyInterface().ActivateBody(id);
    }

    /// What places a part's skinned vertices in the world, if it is a wheel.
    bool wheel_transform(uint32_t part, JPH::RMat44 &transform) const {
        const size_t index = std::find(parts.begin(), parts.end(), part) - parts.begin();
        if (index < parts.size()) {
            transform = vehicle->GetWheelWorldTransform(index, -JPH::Vec3::sAxisX(), JPH::Vec3::sAxisY()) *
                        hub_frame(index).InversedRotationTranslation();
        }
        return index < parts.size();
    }

    JPH::BodyID id;

private:
    /// From a hub to the top of its suspension, in metres.
    static constexpr float RISE = 0.25F;

    JPH::Mat44 hub_frame(size_t index) const {
        CrumplePose pose{{}, {0, 0, 0, 1}};
        crumple_body_socket(props.read(id), sockets[index], &pose);
        const auto &[at, turn] = pose;
        return JPH::Mat44::sRotationTranslation(JPH::Quat(turn[0], turn[1], turn[2], turn[3]).Normalized(),
                                                {at[0], at[1], at[2]});
    }

    JPH::PhysicsSystem &physics;
    crumple::jolt::Props &props;
    std::array<uint32_t, 4> sockets{}, parts{};
    std::array<JPH::Ref<JPH::WheelSettingsWV>, 4> wheels;
    JPH::Ref<JPH::VehicleConstraint> vehicle;
};
