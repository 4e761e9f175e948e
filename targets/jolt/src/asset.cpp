#include "collider.h"
#include "tuning.h"

namespace crumple::jolt {

JPH::Result<JPH::Ref<Asset>> Asset::load(std::span<const std::byte> blob) {
    JPH::Result<JPH::Ref<Asset>> result;
    const JPH::Ref<Asset> loaded = new Asset;
    loaded->words = zeroed(blob.size());
    std::ranges::copy(blob, reinterpret_cast<std::byte *>(loaded->words.data()));

    CrumpleStatus status = crumple_asset_load(&loaded->asset, loaded->words.data(), blob.size());
    size_t hull_count = 0;
    if (status == CRUMPLE_STATUS_OK) {
        crumple_asset_info(&loaded->asset, &loaded->sizes);
        status = crumple_asset_hulls(&loaded->asset, &hull_count, nullptr);
    }
    if (status != CRUMPLE_STATUS_OK) {
        const char *text = "";
        crumple_status_text(status, &text);
        result.SetError(text);
        return result;
    }

    Array<uint32_t> memory = zeroed(loaded->sizes.state_bytes);
    CrumpleBody body{};
    crumple_body_init(&body, &loaded->asset, memory.data(), bytes_of(memory));
    crumple_body_mass_properties(&body, &loaded->mass);
    for (size_t index = 0; index < hull_count; index++) {
        std::array<float, size_t{3} * CRUMPLE_COLLIDER_POINTS> points{};
        size_t count = 0;
        crumple_body_hull(&body, index, points.data(), CRUMPLE_COLLIDER_POINTS, &count);
        loaded->hulls.push_back(make_hull(points.data(), count, tuning::SHEET));
    }
    loaded->shape = make_collider(loaded->hulls, vector(loaded->mass.centre_of_mass));
    result.Set(loaded);
    return result;
}

} // namespace crumple::jolt
