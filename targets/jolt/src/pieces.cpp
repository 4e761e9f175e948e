#include "pieces.h"
#include "tuning.h"

#include <Jolt/Physics/Constraints/HingeConstraint.h>

namespace crumple::jolt {
namespace {

/// The entries of one prop, in a map by prop and part.
template <class Entries>
auto entries_of(Entries &entries, BodyID prop) {
    return Range<decltype(entries.begin())>{entries.lower_bound(std::pair{prop, 0U}),
                                            entries.upper_bound(std::pair{prop, uint32_t{CRUMPLE_NONE}})};
}

CrumplePart part_of(const Scene &scene, BodyID prop, uint32_t index) {
    CrumplePart part{};
    part.parent = CRUMPLE_NONE;
    crumple_asset_part(scene.prop(prop)->asset->get(), index, &part);
    return part;
}

} // namespace

BodyID Pieces::body_of(BodyID prop, uint32_t part) const {
    const auto found = bodies.find(Key{prop, part});
    return found == bodies.end() ? BodyID() : found->second;
}

BodyID Pieces::release(const Scene &scene, const CrumpleCommand &command) {
    const Key key{body_id(command.collider), command.index};
    if (const auto known = bodies.find(key); known != bodies.end()) {
        unhinge(scene.physics, key);
        const bool is_there = scene.body(known->second) != nullptr;
        if (is_there) {
            scene.physics.GetBodyInterface().ActivateBody(known->second);
        }
        return is_there ? known->second : BodyID();
    }
    const CrumplePiece &piece = *command.piece;
    const Vec3 centre = vector(piece.mass.centre_of_mass);
    const JPH::ShapeRefC hull = make_hull(piece.points[0], piece.point_count, tuning::PIECE);
    JPH::BodyCreationSettings settings = scene.body(key.first)->GetBodyCreationSettings();
    set_shape_and_mass(settings, make_collider({&hull, 1}, centre), piece.mass);
    settings.mMotionType = JPH::EMotionType::Dynamic;
    settings.mAllowedDOFs = JPH::EAllowedDOFs::All;
    // A shard is thinner than its travel in a step, and so may be the floor.
    settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
    settings.mLinearVelocity = settings.mAngularVelocity = Vec3::sZero();
    const Body *door = swinging_mount(scene, key);
    if (door != nullptr) {
        settings.mPosition = door->GetPosition();
        settings.mRotation = door->GetRotation();
    }
    JPH::BodyInterface &all = scene.physics.GetBodyInterface();
    Body *body = all.CreateBody(settings);
    if (body == nullptr) {
        return {};
    }
    body->SetLinearVelocityClamped(door != nullptr ? door->GetPointVelocity(body->GetCenterOfMassPosition())
                                                   : vector(command.before[0]));
    body->SetAngularVelocityClamped(door != nullptr ? door->GetAngularVelocity() : vector(command.before[1]));
    all.AddBody(body->GetID(), JPH::EActivation::Activate);
    entangled.insert(ordered(body->GetID(), key.first));
    for (const Body *other : scene.neighbours(*body, body->GetWorldSpaceBounds())) {
        if (other->IsDynamic()) {
            entangled.insert(ordered(body->GetID(), other->GetID()));
        }
    }
    bodies[key] = body->GetID();
    newborn.insert(body->GetID());
    if (command.hinge != nullptr) {
        hang(scene, key, *command.hinge);
    }
    return body->GetID();
}

/// The body of the part that another was mounted on, if that has been swinging on its own.
const Body *Pieces::swinging_mount(const Scene &scene, Key key) const {
    while ((key.second = part_of(scene, key.first, key.second).parent) != CRUMPLE_NONE) {
        if (const auto mount = bodies.find(key); mount != bodies.end()) {
            return newborn.contains(mount->second) ? nullptr : scene.body(mount->second);
        }
    }
    return nullptr;
}

/// A piece has its prop's frame, so the hinge is the same in both, and its angle is zero where the part is shut.
void Pieces::hang(const Scene &scene, const Key &key, const CrumpleHinge &hinge) {
    Body &prop = *scene.body(key.first);
    Body &piece = *scene.body(bodies[key]);
    const Vec3 middle = 0.5F * (vector(hinge.axis[0]) + vector(hinge.axis[1]));
    JPH::HingeConstraintSettings settings;
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    settings.mPoint1 = RVec3(middle - prop.GetShape()->GetCenterOfMass());
    settings.mPoint2 = RVec3(middle - piece.GetShape()->GetCenterOfMass());
    settings.mHingeAxis1 = settings.mHingeAxis2 = (vector(hinge.axis[1]) - middle).NormalizedOr(Vec3::sAxisX());
    settings.mNormalAxis1 = settings.mNormalAxis2 = settings.mHingeAxis1.GetNormalizedPerpendicular();
    settings.mLimitsMin = hinge.range[0];
    settings.mLimitsMax = hinge.range[1];
    JPH::Ref<JPH::TwoBodyConstraint> &slot = hinges[key];
    if (slot != nullptr) {
        scene.physics.RemoveConstraint(slot);
    }
    slot = settings.Create(prop, piece);
    scene.physics.AddConstraint(slot);
}

void Pieces::unhinge(JPH::PhysicsSystem &physics, Key key) {
    const auto hinge = hinges.extract(key);
    if (hinge) {
        physics.RemoveConstraint(hinge.mapped());
    }
}

/// Jolt's hinge cannot be given a new axis, so it is made anew.
void Pieces::follow_hinges(const Scene &scene, BodyID prop) {
    for (const auto &[key, constraint] : entries_of(hinges, prop)) {
        CrumpleHinge hinge;
        if (crumple_body_hinge(&scene.prop(prop)->body, key.second, &hinge) == CRUMPLE_STATUS_OK) {
            hang(scene, key, hinge);
        }
    }
}

void Pieces::take_back(const Scene &scene, BodyID prop, uint32_t part, Array<BodyID> &spare) {
    const auto own = entries_of(bodies, prop);
    for (auto entry = own.begin(); entry != own.end();) {
        const auto [key, body] = *entry;
        const CrumplePart known = part_of(scene, prop, key.second);
        if (key.second != part && !(known.is_fragment && known.parent == part)) {
            ++entry;
            continue;
        }
        unhinge(scene.physics, key);
        entry = bodies.erase(entry);
        spare.push_back(body);
    }
}

void Pieces::forget(JPH::PhysicsSystem &physics, BodyID prop) {
    const auto own = entries_of(bodies, prop);
    for (const auto &[key, body] : own) {
        unhinge(physics, key);
    }
    bodies.erase(own.begin(), own.end());
}

void Pieces::tidy(const Scene &scene) {
    newborn.clear();
    Set<Pair> hanging;
    for (auto entry = hinges.begin(); entry != hinges.end();) {
        const Key key = (entry++)->first;
        if (scene.body(key.first) == nullptr || scene.body(bodies[key]) == nullptr) {
            unhinge(scene.physics, key);
        } else {
            hanging.insert(ordered(key.first, bodies[key]));
        }
    }
    std::erase_if(entangled, [&](const Pair &pair) {
        const Body *a = scene.body(pair.first);
        const Body *b = scene.body(pair.second);
        return a == nullptr || b == nullptr ||
               ((a->IsActive() || b->IsActive()) && !hanging.contains(pair) && !scene.any_touch(*a, *b, 0));
    });
}

Array<BodyID> Pieces::pass_knocks(const Scene &scene, const Contacts &contacts) const {
    Array<BodyID> knocked;
    for (const auto &[key, hinge] : hinges) {
        const Body &piece = *hinge->GetBody2();
        float impulse = 0;
        for (const BodyID other : contacts.partners(piece.GetID())) {
            impulse += Contacts::impulse(contacts.pairs.find(ordered(piece.GetID(), other))->second).Length();
        }
        Prop *prop = scene.yielding(key.first);
        if (prop != nullptr && impulse * inverse_mass(piece) > scene.settings.least_speed) {
            crumple_body_load_part(&prop->body, key.second, impulse);
            knocked.push_back(key.first);
        }
    }
    return knocked;
}

} // namespace crumple::jolt
