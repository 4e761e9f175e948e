// Jolt's shapes, masses, constraints and sleep, as a prop meets them.

#include "rig.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>

namespace {

/// A drum lands on its side at 12 m/s, far from the origin and with y turned to x. The floor is at y = 0 in its frame.
float dent_on(const JPH::Shape *floor) {
    Rig rig(false);
    const RVec3 at(30, 5, -20);
    const Quat turn = Quat::sRotation(Vec3::sAxisZ(), -0.5F * JPH::JPH_PI);
    rig.bodies.CreateAndAddBody({floor, at, turn, JPH::EMotionType::Static, SCENERY}, JPH::EActivation::DontActivate);
    const BodyID drum = rig.add_prop("drum", Rig::placed(at + Vec3(0.6F, -0.44F, 0), {-12, 0, 0}));
    rig.play(0.4F);
    EXPECT_WITHIN(rig.bodies.GetLinearVelocity(drum).GetX(), 0, 6);
    return rig.damage(drum).dent;
}

void every_kind_of_floor_dents_alike() {
    const float expected = dent_on(new JPH::PlaneShape(JPH::Plane(Vec3::sAxisY(), 0)));
    EXPECT(expected > 0.01F);
    const auto sunk = [](const JPH::Shape *shape) -> JPH::ShapeRefC {
        JPH::StaticCompoundShapeSettings compound;
        compound.AddShape({0, -1, 0}, Quat::sRotation(Vec3::sAxisY(), 0.5F), shape);
        compound.AddShape({9, 0, 0}, Quat::sIdentity(), new JPH::SphereShape(1));
        return new JPH::OffsetCenterOfMassShape(compound.Create().Get(), {1, 2, 3});
    };
    const JPH::Array<Vec3> wedge{{-4, 1, -4}, {4, 1, -4}, {0, 1, 5}, {0, -1, 0}};
    const JPH::TriangleList triangles{{Vec3(-3, 0, -3), Vec3(-3, 0, 3), Vec3(3, 0, 3)},
                                      {Vec3(-3, 0, -3), Vec3(3, 0, 3), Vec3(3, 0, -3)}};
    const std::array<float, 64> heights{};
    const std::array<JPH::ShapeRefC, 5> floors{
        sunk(new JPH::ScaledShape(new JPH::BoxShape(Vec3::sReplicate(0.5F)), {4, 2, 6})),
        sunk(new JPH::CylinderShape(1, 2)), sunk(JPH::ConvexHullShapeSettings(wedge).Create().Get()),
        JPH::ShapeRefC(JPH::MeshShapeSettings(triangles).Create().Get()),
        JPH::ShapeRefC(
            JPH::HeightFieldShapeSettings(heights.data(), {-3.3F, 0, -3.3F}, Vec3::sOne(), 8).Create().Get())};
    for (const JPH::ShapeRefC &floor : floors) {
        EXPECT_WITHIN(dent_on(floor), 0.85 * expected, 1.15 * expected);
    }
    // A pole across the drum goes deeper than a floor.
    JPH::StaticCompoundShapeSettings pole;
    pole.AddShape({0, -0.1F, 0}, Quat::sRotation(Vec3::sAxisX(), 0.5F * JPH::JPH_PI), new JPH::CapsuleShape(1, 0.1F));
    EXPECT_WITHIN(dent_on(pole.Create().Get()), 1.15 * expected, 0.3);
}

void the_collider_and_the_mass_follow_a_dent() {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    const Vec3 centre = rig.body(drum).GetShape()->GetCenterOfMass();
    EXPECT(centre.IsClose({0, 0.44F, 0}, 1e-4F) && Vec3(rig.bodies.GetPosition(drum)).IsNearZero(1e-10F));
    const auto reach = [&] {
        const JPH::Shape &shape = *rig.body(drum).GetShape();
        JPH::RayCastResult hit;
        shape.CastRay({Vec3(1, 0.5F, 0) - shape.GetCenterOfMass(), {-2, 0, 0}}, {}, hit);
        return 1 - 2 * hit.mFraction;
    };
    EXPECT_WITHIN(reach(), 0.28, 0.3);
    rig.throw_ball();
    rig.play(1);
    EXPECT_WITHIN((0.29 - reach()) / rig.damage(drum).dent, 0.5, 1.25);
    CrumpleMassProperties now;
    crumple_body_mass_properties(rig.props.read(drum), &now);
    const Vec3 moved(now.centre_of_mass[0], now.centre_of_mass[1], now.centre_of_mass[2]);
    EXPECT_WITHIN((rig.body(drum).GetShape()->GetCenterOfMass() - moved).Length(), 0, 0.2 * (moved - centre).Length());
    const JPH::Mat44 inertia = rig.body(drum).GetMotionProperties()->GetLocalSpaceInverseInertia().Inversed3x3();
    EXPECT_WITHIN(inertia(1, 1) / now.inertia[1][1], 0.99, 1.01);

    crumple_body_repair(rig.props.edit(drum), 1);
    rig.play(0.5F);
    EXPECT_WITHIN(reach(), 0.28, 0.3);
}

/// The force comes from Jolt's saved contacts, so this tells if their layout is read rightly.
void a_sliding_drum_presses_with_its_weight(int collision_steps) {
    Rig rig(true);
    rig.collision_steps = collision_steps;
    // Two floors with sharp edges, and so a seam with no groove.
    for (const RVec3 centre : {RVec3(-2, 0.5F, 0), RVec3(4, 0.5F, 0)}) {
        rig.bodies.CreateAndAddBody(
            {new JPH::BoxShape({3, 0.5F, 3}, 0), centre, Quat::sIdentity(), JPH::EMotionType::Static, SCENERY},
            JPH::EActivation::DontActivate);
    }
    JPH::BodyCreationSettings sliding = Rig::placed({0, 1, 0}, {5, 0, 0});
    sliding.mFriction = 0.01F;
    const BodyID drum = rig.add_prop("drum", sliding);
    rig.play(0.5F);
    int scrapes = 0;
    rig.play(0.2F, [&](const Outcome &outcome) {
        for (const crumple::jolt::Contact &contact : outcome.contacts) {
            EXPECT_WITHIN(contact.force / (9.81 * rig.mass(drum)), 0.98, 1.02);
            EXPECT(contact.prop == drum && contact.normal.GetY() < -0.99F && contact.sliding_speed > 3);
            scrapes++;
        }
    });
    EXPECT(scrapes == 12 && rig.damage(drum).absorbed == 0);
}

/// A queued crash, which is spread over the contacts of the bodies around it.
float dent_of_sleeper(bool has_wall) {
    Rig rig(true);
    const BodyID drum = rig.add_prop("baked-drum", Rig::placed({0, 0, 0}));
    if (has_wall) {
        rig.add_block({-0.79F, 1, 0}, {0.5F, 1, 2});
    }
    rig.play(1);
    EXPECT(rig.physics.GetNumActiveBodies(JPH::EBodyType::RigidBody) == 0);
    rig.throw_ball(10);
    rig.play(0.5F);
    return rig.damage(drum).absorbed;
}

void nothing_passes_through_with_no_budget() {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    const BodyID bullet = rig.add_plain(new JPH::SphereShape(0.03F), 0.5F, Rig::placed({3, 0.44F, 0}, {-100, 0, 0}));
    rig.budget = 0;
    rig.play(0.2F);
    EXPECT(rig.bodies.GetPosition(bullet).GetX() > rig.bodies.GetPosition(drum).GetX());
    EXPECT_WITHIN(rig.momentum().GetX(), -50.1, -49.9);
    EXPECT(rig.bodies.GetMotionQuality(bullet) == JPH::EMotionQuality::Discrete);
    rig.budget = UINT64_MAX;
    rig.play(0.5F);
    EXPECT(rig.damage(drum).dent > 0.01F);
}

/// Restitution is kept by a knock that dents nothing, and lost with the energy that goes into a dent.
float bounce_at(float speed) {
    Rig rig(false);
    JPH::BodyCreationSettings lively = Rig::placed({0, 0.06F, 0});
    lively.mRestitution = 0.8F;
    const BodyID drum = rig.add_prop("baked-drum", lively);
    const BodyID ball = rig.add_plain(new JPH::SphereShape(0.15F), speed < 2 ? 0.01F : 20,
                                      Rig::placed({0.7F, 0.5F, 0}, {-speed, 0, 0}));
    rig.play(0.5F);
    return (rig.bodies.GetLinearVelocity(ball) - rig.bodies.GetLinearVelocity(drum)).GetX() / speed;
}

void a_weld_holds_its_place_and_its_load() {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    JPH::FixedConstraintSettings weld;
    weld.mPoint1 = weld.mPoint2 = RVec3(0, 0.44F, 0);
    rig.physics.AddConstraint(rig.bodies.CreateConstraint(&weld, {}, drum));
    const BodyID ball = rig.throw_ball(10);
    rig.play(1);
    // A free drum would take less than half of the ball's kilojoule.
    EXPECT_WITHIN(rig.damage(drum).absorbed, 700, 1000);
    EXPECT(rig.bodies.GetLinearVelocity(ball).GetX() > -0.1F);
    const float shift = (rig.body(drum).GetShape()->GetCenterOfMass() - Vec3(0, 0.44F, 0)).Length();
    EXPECT_WITHIN(Vec3(rig.bodies.GetPosition(drum)).Length(), 0, 0.2 * shift);
}

void a_rope_that_snaps_taut_pulls_the_wall_out() {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}, {-15, 0, 0}));
    JPH::DistanceConstraintSettings settings;
    settings.mPoint1 = RVec3(1, 0.44F, 0);
    settings.mPoint2 = RVec3(0.29F, 0.44F, 0);
    settings.mMinDistance = 0;
    settings.mMaxDistance = 2;
    const JPH::Ref<JPH::TwoBodyConstraint> rope = rig.bodies.CreateConstraint(&settings, {}, drum);
    rig.physics.AddConstraint(rope);
    rig.play(0.5F);
    const Vec3 anchor =
        rope->GetConstraintToBody2Matrix().GetTranslation() + rig.body(drum).GetShape()->GetCenterOfMass();
    EXPECT(rope->GetEnabled() && rig.damage(drum).dent > 0.01F);
    EXPECT_WITHIN(anchor.GetX() - 0.29, 0.02, rig.damage(drum).dent);
}

void a_kinematic_press_crushes() {
    Rig rig(true);
    const BodyID pipe = rig.add_prop("pipe", Rig::placed({0, 0, 0}));
    JPH::BodyCreationSettings ram = Rig::placed({0, 0.82F, 0}, {0, -0.2F, 0});
    ram.mMotionType = JPH::EMotionType::Kinematic;
    rig.add_plain(new JPH::BoxShape(Vec3::sReplicate(0.5F)), 1, ram);
    rig.play(0.75F);
    EXPECT(rig.damage(pipe).absorbed > 100 && rig.body(pipe).GetMotionProperties()->GetNumVelocityStepsOverride() == 0);
    // The ram is now 0.17 m above the ground.
    JPH::RayCastResult hit;
    rig.body(pipe).GetTransformedShape().CastRay({RVec3(0, 1, 0), {0, -1, 0}}, hit);
    EXPECT_WITHIN(1 - hit.mFraction, 0.12, 0.2);
    EXPECT_WITHIN(Vec3(rig.bodies.GetCenterOfMassPosition(pipe)).Length(), 0, 0.15);
}

} // namespace

void check_bodies() {
    every_kind_of_floor_dents_alike();
    the_collider_and_the_mass_follow_a_dent();
    a_sliding_drum_presses_with_its_weight(1);
    a_sliding_drum_presses_with_its_weight(3);
    EXPECT_WITHIN(dent_of_sleeper(true) / dent_of_sleeper(false), 1.3, 3);
    nothing_passes_through_with_no_budget();
    EXPECT_WITHIN(bounce_at(1.5F), 0.75, 0.85);
    EXPECT_WITHIN(bounce_at(15), -0.01, 0.4);
    a_weld_holds_its_place_and_its_load();
    a_rope_that_snaps_taut_pulls_the_wall_out();
    a_kinematic_press_crushes();
}
