#include "commands.h"
#include "jobs.h"
#include "tuning.h"

namespace crumple::jolt {
namespace {

/// The velocity steps with which a prop holds up a load, or zero if the usual ones do. Each step passes on only the
/// light body's share: at Jolt's ten, a tonne sinks through a pipe before the impulses tell of its weight.
JPH::uint steps_under(const Scene &scene, BodyID prop, BodyID load) {
    const Body *own = scene.prop(prop) != nullptr ? scene.body(prop) : nullptr;
    const Body *other = own != nullptr && own->IsDynamic() ? scene.body(load) : nullptr;
    if (other == nullptr || (!other->IsDynamic() && other->GetLinearVelocity() == Vec3::sZero())) {
        return 0;
    }
    constexpr float MOST_STEPS = 255; // Jolt keeps them in a byte.
    const float ratio = inverse_mass(*own) / std::max(inverse_mass(*other), 1e-12F);
    const auto steps = static_cast<JPH::uint>(std::min(tuning::STEPS_PER_MASS_RATIO * ratio, MOST_STEPS));
    return steps > scene.physics.GetPhysicsSettings().mNumVelocitySteps ? steps : 0;
}

} // namespace

Commands::Commands(const Scene &scene, Pieces &pieces, const Array<Joint> &joints, Outcome &outcome)
    : scene(scene), pieces(pieces), joints(joints), outcome(outcome) {}

void Commands::obey(const CrumpleCommand &command) {
    const BodyID id = body_id(command.collider);
    switch (command.kind) {
    case CRUMPLE_COMMAND_KIND_WATCH:
        watched[id] |= command.flag;
        break;
    case CRUMPLE_COMMAND_KIND_IGNORE:
        ignored.insert(ordered(id, body_id(command.other)));
        for (const BodyID side : {id, body_id(command.other)}) {
            fastest = std::max(fastest, command.flag ? scene.body(side)->GetLinearVelocity().Length() : 0);
        }
        break;
    case CRUMPLE_COMMAND_KIND_BOUNCE:
        bounces[ordered(id, body_id(command.other))] = command.amount;
        break;
    case CRUMPLE_COMMAND_KIND_RELEASE:
        release_joint(command);
        break;
    case CRUMPLE_COMMAND_KIND_PUSH:
        for (size_t kind = 0; kind < 2 && scene.body(id)->IsDynamic(); kind++) {
            pushes[id].before[kind] += vector(command.before[kind]);
            pushes[id].after[kind] += vector(command.after[kind]);
        }
        break;
    case CRUMPLE_COMMAND_KIND_HULL:
        hulls.push_back({id, command.index, Array<float>(command.points, command.points + 3 * command.point_count)});
        reshaped.try_emplace(id);
        break;
    case CRUMPLE_COMMAND_KIND_MASS:
        reshaped[id] = *command.mass;
        break;
    case CRUMPLE_COMMAND_KIND_SPAWN:
        spawned = pieces.release(scene, command);
        break;
    case CRUMPLE_COMMAND_KIND_DESPAWN:
        pieces.take_back(scene, id, command.index, spare);
        break;
    case CRUMPLE_COMMAND_KIND_UNANCHOR:
        scene.physics.GetBodyInterface().SetMotionType(id, JPH::EMotionType::Dynamic, JPH::EActivation::Activate);
        unanchored.push_back(id);
        break;
    case CRUMPLE_COMMAND_KIND_MOVED:
        outcome.moved.push_back(id);
        break;
    case CRUMPLE_COMMAND_KIND_SCRATCHED:
        outcome.scratched.push_back(id);
        break;
    case CRUMPLE_COMMAND_KIND_EVENT:
        outcome.events.push_back({id, std::exchange(spawned, {}), *command.event});
        break;
    case CRUMPLE_COMMAND_KIND_CONTACT:
        outcome.contacts.push_back({id, command.index, vector(command.point), vector(command.normal),
                                    command.closing_speed, command.sliding_speed, command.amount});
        break;
    default:
        break;
    }
}

void Commands::release_joint(const CrumpleCommand &command) {
    const Joint &joint = *std::ranges::find(joints, command.other, [](const Joint &it) { return it.described.id; });
    // An anchor is measured from the centre of mass, so it moves one way when told that the centre moved the other.
    joint.constraint->NotifyShapeChanged(body_id(command.collider), -vector(command.point));
    joint.constraint->SetEnabled(false);
    released.push_back(joint.constraint);
}

void Commands::before_step(const Array<Impact> &impacts, JPH::JobSystem &jobs) {
    Array<JPH::ShapeRefC> built(hulls.size());
    for_each_index(jobs, hulls.size(), [&](size_t at) {
        built[at] = make_hull(hulls[at].points.data(), hulls[at].points.size() / 3, tuning::SHEET);
    });
    for (size_t at = 0; at < hulls.size(); at++) {
        scene.prop(hulls[at].prop)->hulls[hulls[at].index] = built[at];
    }
    const JPH::Constraints constraints = reshaped.empty() ? JPH::Constraints() : scene.physics.GetConstraints();
    for (const auto &[id, mass] : reshaped) {
        reshape(id, mass ? &*mass : nullptr, constraints);
    }
    for (const Impact &impact : impacts) {
        cast_linearly(ordered(impact.prop->GetID(), impact.other->GetID()));
    }
    for (const auto &[pair, scale] : bounces) {
        cast_linearly(pair);
    }
    // The second push takes back part of the first, so Jolt must not clamp that in between.
    for (auto &[id, push] : pushes) {
        JPH::MotionProperties &motion = *scene.body(id)->GetMotionProperties();
        push.most_speed = motion.GetMaxLinearVelocity();
        push.most_spin = motion.GetMaxAngularVelocity();
        motion.SetMaxLinearVelocity(push.most_speed + push.before[0].Length());
        motion.SetMaxAngularVelocity(push.most_spin + push.before[1].Length());
        scene.physics.GetBodyInterface().AddLinearAndAngularVelocity(id, push.before[0], push.before[1]);
        scene.physics.GetBodyInterface().ActivateBody(id);
    }
}

/// The body keeps its frame and its velocities, while its centre of mass moves.
void Commands::reshape(BodyID id, const CrumpleMassProperties *mass, const JPH::Constraints &constraints) {
    Body &body = *scene.body(id);
    JPH::BodyInterface &all = scene.physics.GetBodyInterface();
    const Vec3 before = body.GetShape()->GetCenterOfMass();
    AABox bounds = body.GetWorldSpaceBounds();
    const Vec3 centre = mass != nullptr ? vector(mass->centre_of_mass) : before;
    all.SetShape(id, make_collider(scene.prop(id)->hulls, centre), false, JPH::EActivation::DontActivate);
    if (JPH::MotionProperties *motion = body.GetMotionPropertiesUnchecked(); motion != nullptr && mass != nullptr) {
        motion->SetMassProperties(motion->GetAllowedDOFs(), mass_properties(*mass));
    }
    // A body does not know its constraints, whose anchors are measured from its centre of mass.
    for (JPH::Constraint *constraint : constraints) {
        constraint->NotifyShapeChanged(id, centre - before);
    }
    // Jolt wakes nothing that rested on the old shape.
    bounds.ExpandBy(Vec3::sReplicate(scene.physics.GetPhysicsSettings().mSpeculativeContactDistance));
    all.ActivateBodiesInAABox(bounds, scene.physics.GetDefaultBroadPhaseLayerFilter(body.GetObjectLayer()),
                              scene.physics.GetDefaultLayerFilter(body.GetObjectLayer()));
}

/// Has Jolt stop a pair at its surfaces however fast it is, unless the world has played it.
void Commands::cast_linearly(const Pair &pair) {
    for (const BodyID id : {pair.first, pair.second}) {
        const Body *body = scene.body(id);
        if (!ignored.contains(pair) && body != nullptr && body->IsDynamic() &&
            body->GetMotionProperties()->GetMotionQuality() == JPH::EMotionQuality::Discrete) {
            scene.physics.GetBodyInterface().SetMotionQuality(id, JPH::EMotionQuality::LinearCast);
            cast.push_back(id);
        }
    }
}

void Commands::converge(const Contacts &contacts, const Set<Pair> &played) {
    for (const auto &[pair, touches] : contacts.pairs) {
        for (const auto &[own, other] : {pair, Pair{pair.second, pair.first}}) {
            if (const JPH::uint steps = steps_under(scene, own, other); steps > 0 && contacts.squeezes(own, other)) {
                iterate(own, steps);
            }
        }
    }
    for (const auto &[first, second] : played) {
        iterate(first, steps_under(scene, first, second));
        iterate(second, steps_under(scene, second, first));
    }
}

void Commands::iterate(BodyID prop, JPH::uint steps) {
    JPH::MotionProperties *motion = steps > 0 ? scene.body(prop)->GetMotionProperties() : nullptr;
    if (motion != nullptr && steps > motion->GetNumVelocityStepsOverride()) {
        iterated.try_emplace(prop, motion->GetNumVelocityStepsOverride());
        motion->SetNumVelocityStepsOverride(steps);
    }
}

void Commands::after_step() {
    JPH::BodyInterface &all = scene.physics.GetBodyInterface();
    for (const auto &[id, steps] : iterated) {
        scene.body(id)->GetMotionProperties()->SetNumVelocityStepsOverride(steps);
    }
    for (const auto &[id, push] : pushes) {
        JPH::MotionProperties &motion = *scene.body(id)->GetMotionProperties();
        motion.SetMaxLinearVelocity(push.most_speed);
        motion.SetMaxAngularVelocity(push.most_spin);
        all.AddLinearAndAngularVelocity(id, push.after[0], push.after[1]);
    }
    for (const BodyID id : cast) {
        all.SetMotionQuality(id, JPH::EMotionQuality::Discrete);
    }
    for (JPH::TwoBodyConstraint *constraint : released) {
        constraint->SetEnabled(true);
    }
    // One that the game has taken out of the system is the game's to destroy.
    for (const BodyID piece : spare) {
        if (all.IsAdded(piece)) {
            all.RemoveBody(piece);
            all.DestroyBody(piece);
        }
    }
    for (const BodyID prop : outcome.moved) {
        pieces.follow_hinges(scene, prop);
    }
}

} // namespace crumple::jolt
