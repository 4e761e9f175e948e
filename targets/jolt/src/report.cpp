#include "report.h"
#include "tuning.h"

namespace crumple::jolt {
namespace {

float speed_of(const Body &body) {
    return body.GetLinearVelocity().Length();
}

float size_of(const Body &body) {
    return body.GetShape()->GetLocalBounds().GetSize().ReduceMax();
}

AABox around(const Body &body, float metres) {
    AABox bounds = body.GetWorldSpaceBounds();
    bounds.ExpandBy(Vec3::sReplicate(metres));
    return bounds;
}

void add_once(Array<BodyID> &bodies, BodyID body) {
    if (std::ranges::find(bodies, body) == bodies.end()) {
        bodies.push_back(body);
    }
}

} // namespace

Report::Report(const Scene &scene, const Contacts &contacts, const Array<Joint> &all_joints)
    : scene(scene), contacts(contacts), all_joints(all_joints) {}

void Report::add_impact(const Impact &impact, const CrumpleWorld &world) {
    const auto &[a, b, touch] = impact;
    add_pair(*a, *b, CRUMPLE_PAIR_KIND_APPROACH, touch);
    const std::array sides{scene.actor(*a), scene.actor(*b)};
    bool can_damage = false;
    crumple_world_needs_surroundings(&world, &sides[0], &sides[1], &pairs.back(), &can_damage);
    const float speed = speed_of(*a) + speed_of(*b);
    for (const auto &[own, other] : {std::pair{a, b}, std::pair{b, a}}) {
        if (can_damage && scene.yielding(own->GetID()) != nullptr) {
            actors[other->GetID()].Encapsulate(around(*own, reach(*own, speed)));
            add_surroundings(*own, speed);
        }
        if (can_damage) {
            add_holds(*own);
        }
    }
}

void Report::add_watched(const Body &body, bool with_surroundings, float fastest) {
    actors.try_emplace(body.GetID());
    if (with_surroundings) {
        add_surroundings(body, scene.settings.least_speed + speed_of(body) + fastest);
    } else if (const Prop *prop = scene.prop(body.GetID())) {
        (void)add_touches_of(body);
        if (prop->is_edited) {
            (void)add_touches_within(body, tuning::GROWTH * size_of(body));
        }
    }
}

void Report::add_loads() {
    const float least_speed = scene.settings.least_speed;
    const auto try_load = [&](const Body &body, bool is_sudden, Vec3 force) {
        const Prop *prop = scene.yielding(body.GetID());
        if (prop != nullptr && (is_sudden || prop->is_overloaded(force * scene.settings.exaggeration))) {
            add_surroundings(body, least_speed + speed_of(body));
        }
    };
    for (const auto &[pair, touches] : contacts.pairs) {
        if (scene.prop(pair.first) == nullptr && scene.prop(pair.second) == nullptr) {
            continue;
        }
        const Body &a = *scene.body(pair.first);
        const Body &b = *scene.body(pair.second);
        const Vec3 force = Contacts::impulse(touches) / std::max(scene.dt, 1e-6F);
        try_load(a, false, a.GetRotation().InverseRotate(force));
        try_load(b, false, b.GetRotation().InverseRotate(force));
        const auto slides = [&](const Touch &it) {
            const RVec3 point(it.point);
            return it.impulse > 0 && (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Length() > least_speed;
        };
        if (std::ranges::any_of(touches, slides)) {
            add_touches(pair, touches);
        }
    }
    for (const auto &[constraint, joint] : all_joints) {
        const Body &a = *constraint->GetBody1();
        const Body &b = *constraint->GetBody2();
        if (constraint->IsActive()) {
            // Which way it pulls is not known, so the world takes it along x.
            const bool may_snap =
                joint.rope > 0 && (a.GetLinearVelocity() - b.GetLinearVelocity()).Length() > least_speed;
            try_load(a, may_snap, Vec3::sAxisX() * joint.force);
            try_load(b, may_snap, Vec3::sAxisX() * joint.force);
        }
    }
}

void Report::add_pair(const Body &a, const Body &b, CrumplePairKind kind, const Touch &touch) {
    actors.try_emplace(a.GetID());
    actors.try_emplace(b.GetID());
    pairs.push_back(scene.pair(a, b, kind, touch));
}

void Report::add_touches(const Pair &pair, const Array<Touch> &touches) {
    if (touching.insert(pair).second) {
        for (const Touch &touch : touches) {
            add_pair(*scene.body(pair.first), *scene.body(pair.second), CRUMPLE_PAIR_KIND_TOUCH, touch);
        }
    }
}

/// Returns the bodies that it touches.
Array<BodyID> Report::add_touches_of(const Body &body) {
    Array<BodyID> partners = contacts.partners(body.GetID());
    for (const BodyID other : partners) {
        const Pair pair = ordered(body.GetID(), other);
        add_touches(pair, contacts.pairs.find(pair)->second);
    }
    // Jolt forgets the contacts of a body that sleeps, but a drum that leans on a wall is held by it all the same.
    if (!body.IsActive()) {
        const float distance = scene.physics.GetPhysicsSettings().mSpeculativeContactDistance;
        for (const BodyID other : add_touches_within(body, distance)) {
            add_once(partners, other);
        }
    }
    return partners;
}

/// Seeks the contacts that Jolt does not have, and returns the bodies that they are with.
Array<BodyID> Report::add_touches_within(const Body &body, float reach) {
    Array<BodyID> partners;
    for (const Body *other : scene.neighbours(body, around(body, reach))) {
        const Pair pair = ordered(body.GetID(), other->GetID());
        if ((body.IsDynamic() || other->IsDynamic()) && !touching.contains(pair) && !contacts.pairs.contains(pair)) {
            const Array<Touch> touches = scene.touches(*scene.body(pair.first), *scene.body(pair.second), reach);
            if (!touches.empty()) {
                add_touches(pair, touches);
                partners.push_back(other->GetID());
            }
        }
    }
    return partners;
}

/// Adds what a prop may be thrown against at so many m/s, and the same for the props among those. An anchored one meets
/// what is static too: a post falls on the ground.
void Report::add_surroundings(const Body &prop, float speed) {
    Array<BodyID> reached{prop.GetID()};
    for (size_t next = 0; next < std::min(reached.size(), tuning::MOST_BODIES); next++) {
        const Body &own = *scene.body(reached[next]);
        const Prop *known = scene.prop(own.GetID());
        if (known == nullptr || !surrounded.insert(own.GetID()).second) {
            continue;
        }
        actors.try_emplace(own.GetID());
        for (const Body *other : scene.neighbours(own, around(own, reach(own, speed)))) {
            const float metres = reach(own, speed + speed_of(*other));
            const bool is_splinter = inverse_mass(*other) * tuning::SPLINTER * known->asset->info().mass > 1;
            if (const std::optional<Touch> touch = is_splinter ? std::nullopt : scene.any_touch(own, *other, metres)) {
                add_pair(own, *other, CRUMPLE_PAIR_KIND_NEAR, *touch);
                actors[other->GetID()].Encapsulate(around(own, metres));
                if (scene.yielding(other->GetID()) != nullptr) {
                    add_once(reached, other->GetID());
                }
            }
        }
        add_holds(own);
    }
}

/// Adds the contacts and joints of a body, and of the moving bodies nearest to it.
void Report::add_holds(const Body &prop) {
    Array<BodyID> reached{prop.GetID()};
    for (size_t next = 0; next < std::min(reached.size(), tuning::MOST_BODIES); next++) {
        // What cannot move passes nothing on, and the ground touches everything.
        const BodyID id = reached[next];
        const Body &body = *scene.body(id);
        if (!(body.IsDynamic() || (next == 0 && scene.prop(id) != nullptr)) || !held.insert(id).second) {
            continue;
        }
        for (const auto &[constraint, joint] : all_joints) {
            const std::array ends{constraint->GetBody1()->GetID(), constraint->GetBody2()->GetID()};
            if ((ends[0] == id || ends[1] == id) && joined.insert(joint.id).second) {
                joints.push_back(joint);
                for (const BodyID end : ends) {
                    actors.try_emplace(end);
                    add_once(reached, end);
                }
            }
        }
        for (const BodyID other : add_touches_of(body)) {
            add_once(reached, other);
        }
    }
}

/// How far a prop gets in one step, if it goes at so many m/s.
float Report::reach(const Body &prop, float speed) const {
    const float margin = scene.physics.GetPhysicsSettings().mSpeculativeContactDistance;
    return speed * scene.dt + tuning::BULGE * size_of(prop) + margin;
}

} // namespace crumple::jolt
