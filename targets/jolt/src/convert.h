// Between Jolt's types and the C API's, and containers on Jolt's allocator.
#pragma once

#include <crumple/jolt.h>

#include <Jolt/Core/STLAllocator.h>
#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace crumple::jolt {

using JPH::AABox, JPH::Array, JPH::Body, JPH::BodyID, JPH::Float3, JPH::Mat44, JPH::Quat, JPH::RVec3, JPH::Vec3;

// Ordered, so that every run gives the same.
template <class Key, class Value>
using Map = std::map<Key, Value, std::less<>, JPH::STLAllocator<std::pair<const Key, Value>>>;
template <class Key>
using Set = std::set<Key, std::less<>, JPH::STLAllocator<Key>>;

/// Two iterators, for a loop. Clang before 16 cannot compile the GNU library's `std::ranges::subrange`.
template <class Iterator>
struct Range {
    Iterator first, last;
    Iterator begin() const { return first; }
    Iterator end() const { return last; }
};

/// The entries of a sorted list of pairs that start with an id.
template <class Entries>
auto starting_with(const Entries &entries, BodyID id) {
    const auto first = std::partition_point(entries.begin(), entries.end(), [&](auto &it) { return it.first < id; });
    return Range<decltype(entries.begin())>{
        first, std::find_if(first, entries.end(), [&](auto &it) { return it.first != id; })};
}

/// The lesser id comes first, as in Jolt's contacts and the world's commands.
using Pair = std::pair<BodyID, BodyID>;

inline Pair ordered(BodyID a, BodyID b) {
    return a < b ? Pair{a, b} : Pair{b, a};
}

/// A body has one shape, so it is one of the world's colliders.
inline uint64_t collider_id(BodyID body) {
    return body.GetIndexAndSequenceNumber();
}

inline BodyID body_id(uint64_t collider) {
    return BodyID(static_cast<uint32_t>(collider));
}

inline Vec3 vector(const float *from) {
    return {from[0], from[1], from[2]};
}

inline void store(Vec3 from, float *to) {
    std::ranges::copy(std::array{from.GetX(), from.GetY(), from.GetZ()}, to);
}

inline CrumpleKinematics kinematics(Vec3 position, Quat turn) {
    CrumpleKinematics place{{}, {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}, {}, {}};
    store(position, place.position);
    return place;
}

inline JPH::MassProperties mass_properties(const CrumpleMassProperties &from) {
    JPH::MassProperties to{std::max(from.mass, 1e-9F), Mat44::sIdentity()};
    for (JPH::uint column = 0; column < 3; column++) {
        to.mInertia.SetColumn3(column, vector(from.inertia[column]));
    }
    return to;
}

/// Zeros on a four-byte boundary, as the C API takes its memory.
inline Array<uint32_t> zeroed(size_t bytes) {
    return Array<uint32_t>((bytes + 3) / 4, 0);
}

inline size_t bytes_of(const Array<uint32_t> &words) {
    return 4 * words.size();
}

} // namespace crumple::jolt
