// Jolt calls a contact listener before it solves, so a listener never sees an impulse. Its estimate,
// EstimateCollisionResponse, knows only two bodies: under a stack it gives the weight of one. The solver's own impulses
// come out in one place, the contact cache that PhysicsSystem::SaveState writes, so they are read from there. The order
// of the fields is that of ContactConstraintManager::ManifoldCache::SaveState.

#include "contacts.h"

#include <Jolt/Physics/StateRecorder.h>
#include <cstring>

static_assert(JPH_VERSION_MAJOR == 5 && JPH_VERSION_MINOR == 5,
              "crumple::jolt reads the saved contacts of Jolt 5.5: compare contacts.cpp with this release's");

namespace crumple::jolt {
namespace {

/// Jolt's own recorder is a string stream, on the standard allocator.
class Tape final : public JPH::StateRecorder {
public:
    void WriteBytes(const void *data, size_t count) override {
        if (bytes.size() + count > bytes.capacity()) {
            bytes.reserve(2 * (bytes.size() + count));
        }
        bytes.resize(bytes.size() + count);
        std::memcpy(bytes.data() + bytes.size() - count, data, count);
    }
    void ReadBytes(void *data, size_t count) override {
        std::memset(data, 0, count);
        read += count;
        if (!IsEOF()) {
            std::memcpy(data, bytes.data() + read - count, count);
        }
    }
    bool IsEOF() const override { return read > bytes.size(); }
    bool IsFailed() const override { return IsEOF(); }

    template <class Value>
    Value next() {
        Value value;
        Read(value);
        return value;
    }

private:
    Array<std::byte> bytes;
    size_t read = 0;
};

/// In each body's centre-of-mass frame.
struct SavedPoint {
    Float3 on_first, on_second;
    float impulse;
    std::array<float, 2> friction;
};

/// A prop's crash is passed on by the bodies around it, so the plain ones' contacts count too.
struct Solid final : JPH::StateRecorderFilter {
    Solid(const Scene &scene, const Set<Pair> &skipped) : scene(scene), skipped(skipped) {}
    bool ShouldSaveContact(const BodyID &first, const BodyID &second) const override {
        const Body *a = scene.body(first);
        const Body *b = scene.body(second);
        return a != nullptr && b != nullptr && !a->IsSensor() && !b->IsSensor() && (a->IsDynamic() || b->IsDynamic()) &&
               !skipped.contains({first, second});
    }
    const Scene &scene;
    const Set<Pair> &skipped;
};

} // namespace

Contacts::Contacts(const Scene &scene, float scale, const Set<Pair> &skipped) {
    Tape tape;
    const Solid filter(scene, skipped);
    scene.physics.SaveState(tape, JPH::EStateRecorderState::Contacts, &filter);
    tape.next<JPH::EStateRecorderState>();
    for (auto pair_count = tape.next<uint32_t>(); pair_count > 0; pair_count--) {
        const auto [first, second] = tape.next<std::array<BodyID, 2>>();
        tape.next<std::array<Float3, 2>>(); // Where the second was from the first.
        const JPH::RMat44 a = scene.body(first)->GetCenterOfMassTransform();
        const JPH::RMat44 b = scene.body(second)->GetCenterOfMassTransform();
        Array<Touch> touches;
        for (auto manifold_count = tape.next<uint32_t>(); manifold_count > 0; manifold_count--) {
            const auto key = tape.next<JPH::SubShapeIDPair>();
            const auto point_count = tape.next<uint16_t>();
            const Vec3 normal = b.Multiply3x3(Vec3(tape.next<Float3>()));
            for (uint16_t index = 0; index < point_count; index++) {
                const auto saved = tape.next<SavedPoint>();
                const RVec3 point = a * Vec3(saved.on_first);
                const float gap = Vec3(b * Vec3(saved.on_second) - point).Dot(normal);
                touches.push_back({Vec3(point),
                                   normal,
                                   gap,
                                   {key.GetSubShapeID1(), key.GetSubShapeID2()},
                                   std::max(scale * saved.impulse, 0.0F)});
            }
        }
        if (!touches.empty()) {
            pairs.emplace_hint(pairs.end(), Pair{first, second}, std::move(touches));
            sides.push_back({first, second});
            sides.push_back({second, first});
        }
    }
    std::sort(sides.begin(), sides.end());
}

Array<BodyID> Contacts::partners(BodyID body) const {
    Array<BodyID> found;
    for (const Pair &side : starting_with(sides, body)) {
        found.push_back(side.second);
    }
    return found;
}

bool Contacts::squeezes(BodyID body, BodyID partner) const {
    const auto toward = [&](BodyID other) {
        const Vec3 normal = pairs.find(ordered(body, other))->second[0].normal;
        return body < other ? normal : -normal;
    };
    return std::ranges::any_of(partners(body),
                               [&](BodyID other) { return toward(other).Dot(toward(partner)) < -0.5F; });
}

Vec3 Contacts::impulse(const Array<Touch> &touches) {
    Vec3 sum = Vec3::sZero();
    for (const Touch &touch : touches) {
        sum += touch.impulse * touch.normal;
    }
    return sum;
}

} // namespace crumple::jolt
