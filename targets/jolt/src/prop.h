// One prop's memory.
#pragma once

#include "collider.h"

namespace crumple::jolt {

struct Prop : JPH::NonCopyable {
    explicit Prop(const Asset &of) : asset(&of), hulls(of.hulls), memory(zeroed(of.sizes.state_bytes)) {
        size_t record_bytes = 0;
        crumple_body_init(&body, of.get(), memory.data(), bytes_of(memory));
        crumple_body_record_bytes(&body, &record_bytes);
        record = zeroed(record_bytes);
    }

    /// Gives the settings of its rigid body what the asset decides.
    static void outfit(const Asset &of, JPH::BodyCreationSettings &settings) {
        set_shape_and_mass(settings, of.shape, of.mass);
        if (of.sizes.anchored) {
            settings.mMotionType = JPH::EMotionType::Static;
            settings.mAllowDynamicOrKinematic = true;
        }
    }

    /// Whether a lasting force, in its own frame, may be more than it carries.
    bool is_overloaded(Vec3 force) const {
        std::array<float, 3> newtons{};
        store(force, newtons.data());
        bool overloaded = false;
        crumple_record_is_overloaded(record.data(), bytes_of(record), newtons.data(), &overloaded);
        return overloaded && !is_frozen;
    }

    JPH::RefConst<Asset> asset;
    /// By the core's indices, with null for one that is not in use.
    Array<JPH::ShapeRefC> hulls;
    Array<uint32_t> memory, record;
    CrumpleBody body{};
    float priority = 1;
    bool is_frozen = false;
    /// The game has changed it, so it may grow by any amount.
    bool is_edited = false;
};

using Table = Map<BodyID, Prop>;

} // namespace crumple::jolt
