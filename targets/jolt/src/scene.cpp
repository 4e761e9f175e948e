#include "scene.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/SimShapeFilter.h>

namespace crumple::jolt {
namespace {

/// Asks the game's listener as Jolt does: the body that moves more freely first, and otherwise the lesser id.
bool is_accepted(JPH::ContactListener *game, const Body &a, const Body &b, const JPH::CollideShapeResult &hit) {
    if (game == nullptr) {
        return true;
    }
    const bool in_order =
        a.GetMotionType() == b.GetMotionType() ? a.GetID() < b.GetID() : a.GetMotionType() > b.GetMotionType();
    const RVec3 origin = a.GetCenterOfMassPosition();
    const JPH::ValidateResult answer =
        in_order ? game->OnContactValidate(a, b, origin, hit) : game->OnContactValidate(b, a, origin, hit.Reversed());
    return answer <= JPH::ValidateResult::AcceptContact;
}

void collide(const Body &a, const Body &b, float reach, Vec3 shift, JPH::CollideShapeCollector &hits) {
    JPH::CollideShapeSettings settings;
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    settings.mMaxSeparationDistance = reach;
    JPH::CollisionDispatch::sCollideShapeVsShape(a.GetShape(), b.GetShape(), Vec3::sOne(), Vec3::sOne(),
                                                 frame_from(a, a).PostTranslated(shift), frame_from(b, a), {}, {},
                                                 settings, hits);
}

} // namespace

Body *Scene::body(BodyID id) const {
    if (id.IsInvalid()) {
        return &Body::sFixedToWorld;
    }
    Body *found = physics.GetBodyLockInterfaceNoLock().TryGetBody(id);
    return found != nullptr && found->IsInBroadPhase() ? found : nullptr;
}

Prop *Scene::prop(BodyID id) const {
    const auto found = props.find(id);
    return found == props.end() ? nullptr : &found->second;
}

Prop *Scene::yielding(BodyID id) const {
    Prop *found = prop(id);
    return found != nullptr && !found->is_frozen ? found : nullptr;
}

Array<const Body *> Scene::neighbours(const Body &own, const AABox &box) const {
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> found;
    physics.GetBroadPhaseQuery().CollideAABox(box, found, physics.GetDefaultBroadPhaseLayerFilter(own.GetObjectLayer()),
                                              physics.GetDefaultLayerFilter(own.GetObjectLayer()));
    std::sort(found.mHits.begin(), found.mHits.end());
    const auto is_solid = [](const Body &it) { return it.IsRigidBody() && !it.IsSensor(); };
    const JPH::SimShapeFilter *filter = physics.GetSimShapeFilter();
    Array<const Body *> bodies;
    for (const BodyID id : found.mHits) {
        // The broad phase's boxes only grow until it is rebuilt.
        const Body *other = body(id);
        if (other != nullptr && other != &own && is_solid(own) && is_solid(*other) &&
            other->GetWorldSpaceBounds().Overlaps(box) && !entangled.contains(ordered(own.GetID(), id)) &&
            own.GetCollisionGroup().CanCollide(other->GetCollisionGroup()) &&
            (filter == nullptr || filter->ShouldCollide(own, own.GetShape(), {}, *other, other->GetShape(), {}))) {
            bodies.push_back(other);
        }
    }
    return bodies;
}

Mat44 frame_from(const Body &body, const Body &origin) {
    return Mat44::sRotationTranslation(body.GetRotation(),
                                       Vec3(body.GetCenterOfMassPosition() - origin.GetCenterOfMassPosition()));
}

void Scene::add_points(const Body &a, const Body &b, const JPH::CollideShapeResult &hit, float reach,
                       Array<Touch> &touches) const {
    const Vec3 normal = hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
    if (normal == Vec3::sZero() || !is_accepted(physics.GetContactListener(), a, b, hit)) {
        return;
    }
    JPH::ContactPoints on_a;
    JPH::ContactPoints on_b;
    const RVec3 origin = a.GetCenterOfMassPosition();
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal, reach, hit.mShape1Face,
                                 hit.mShape2Face, on_a, on_b JPH_IF_DEBUG_RENDERER(, origin));
    if (on_a.size() > 4) {
        JPH::PruneContactPoints(normal, on_a, on_b JPH_IF_DEBUG_RENDERER(, origin));
    }
    for (JPH::uint index = 0; index < on_a.size(); index++) {
        const float gap = (on_b[index] - on_a[index]).Dot(normal);
        touches.push_back({Vec3(origin + on_a[index]), normal, gap, {hit.mSubShapeID1, hit.mSubShapeID2}});
    }
}

Array<Touch> Scene::touches(const Body &a, const Body &b, float reach, Vec3 shift) const {
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> hits;
    collide(a, b, reach, shift, hits);
    Array<Touch> found;
    for (const JPH::CollideShapeResult &hit : hits.mHits) {
        add_points(a, b, hit, reach, found);
    }
    return found;
}

std::optional<Touch> Scene::any_touch(const Body &a, const Body &b, float reach) const {
    struct First final : JPH::CollideShapeCollector {
        First(const Scene &scene, const Body &a, const Body &b) : scene(scene), a(a), b(b) {}
        void AddHit(const JPH::CollideShapeResult &hit) override {
            scene.add_points(a, b, hit, 0, found);
            if (!found.empty()) {
                ForceEarlyOut();
            }
        }
        const Scene &scene;
        const Body &a, &b;
        Array<Touch> found;
    } first(*this, a, b);
    collide(a, b, reach, Vec3::sZero(), first);
    return first.found.empty() ? std::nullopt : std::optional(first.found[0]);
}

CrumpleActor Scene::actor(const Body &body) const {
    CrumpleActor actor{};
    actor.id = collider_id(body.GetID());
    actor.kinematics = kinematics(Vec3(body.GetPosition()), body.GetRotation());
    store(Vec3(body.GetCenterOfMassPosition()), actor.centre_of_mass);
    store(body.GetLinearVelocity(), actor.kinematics.velocity);
    store(body.GetAngularVelocity(), actor.kinematics.angular_velocity);
    if (body.IsDynamic()) {
        const JPH::MotionProperties &motion = *body.GetMotionProperties();
        const Mat44 inverse_inertia = body.GetInverseInertia();
        for (JPH::uint column = 0; column < 3; column++) {
            store(inverse_inertia.GetColumn3(column), actor.inverse_inertia[column]);
        }
        actor.inverse_mass = motion.GetInverseMass();
        const Vec3 weight = motion.GetGravityFactor() * physics.GetGravity();
        store(motion.LockTranslation(weight + actor.inverse_mass * body.GetAccumulatedForce()), actor.acceleration);
    }
    if (Prop *own = prop(body.GetID())) {
        actor.body = &own->body;
        actor.record = own->record.data();
        actor.record_bytes = bytes_of(own->record);
        actor.priority = own->priority;
        actor.frozen = own->is_frozen ? 1 : 0;
    }
    return actor;
}

CrumplePair Scene::pair(const Body &a, const Body &b, CrumplePairKind kind, const Touch &touch) const {
    CrumplePair pair{};
    pair.colliders[0] = collider_id(a.GetID());
    pair.colliders[1] = collider_id(b.GetID());
    pair.kind = kind;
    store(touch.point, pair.point);
    store(touch.normal, pair.normal);
    pair.seconds = touch.seconds;
    pair.gap = touch.gap;
    pair.impulse = touch.impulse;
    pair.friction = std::clamp(physics.GetCombineFriction()(a, touch.shapes[0], b, touch.shapes[1]), 0.0F, 10.0F);
    return pair;
}

} // namespace crumple::jolt
