// The same scenes in Jolt and in Rapier. Each is written as a world file, which `crumple simulate` plays. Its answer
// comes back in NAME.rapier, as a line for each body: the dent, and the velocity.

#include "rig.h"

namespace {

struct Entry {
    /// A blob, or "ball" or "weight".
    std::string kind;
    Vec3 position;
    Vec3 velocity = Vec3::sZero();
    /// Of a plain body.
    float mass = 0;
    /// About y, in degrees.
    float heading = 0;
    float friction = 0.5F;
};

struct World {
    std::string name;
    float seconds;
    bool is_on_earth;
    std::vector<Entry> entries;
    /// The least dent that Rapier must find, so that the two cannot agree on nothing. Zero if nothing may dent.
    float least_dent;
};

constexpr float BALL_RADIUS = 0.15F, WEIGHT_SIDE = 0.5F;

std::vector<World> worlds() {
    const Entry ball{"ball", {1.5F, 0.5F, 0}, {-15, 0, 0}, 20};
    const Vec3 origin = Vec3::sZero();
    return {
        {"ball-on-drum", 1, true, {{"drum", origin}, ball}, 0.02F},
        {"ball-on-drum-in-space", 1, false, {{"drum", origin}, ball}, 0.02F},
        {"ball-on-baked-drum", 1, false, {{"baked-drum", origin}, ball}, 0.02F},
        {"stack-at-rest", 3, true, {{"drum", origin}, {"drum", {0, 0.881F, 0}}, {"drum", {0, 1.762F, 0}}}, 0},
        {"twin-drums", 1, false, {{"drum", {-1, 0, 0}, {12, 0, 0}}, {"drum", {1, 0, 0}, {-12, 0, 0}, 0, 180}}, 0.02F},
        {"twin-cars",
         1,
         false,
         {{"saloon", {0, 0, -2.5F}, {0, 0, 14}}, {"saloon", {0, 0, 2.5F}, {0, 0, -14}, 0, 180}},
         0.2F},
        {"weight-on-pipe", 3, true, {{"pipe", origin}, {"weight", {0, 0.551F, 0}, origin, 1000}}, 0.02F},
        {"car-through-post", 1, true, {{"post", origin}, {"saloon", {0, 0, -3}, {0, 0, 12}, 0, 0, 0.02F}}, 0.5F},
    };
}

bool is_plain(const Entry &entry) {
    return entry.mass > 0;
}

std::string listed(Vec3 it) {
    return "[" + std::to_string(it.GetX()) + ", " + std::to_string(it.GetY()) + ", " + std::to_string(it.GetZ()) + "]";
}

/// As `crumple simulate` measures it: over the render vertices that are still attached, once the body has sprung back.
float dent_of(Rig &rig, const crumple::jolt::Asset &asset, BodyID prop) {
    CrumpleBody *body = rig.props.edit(prop);
    std::vector<uint32_t> scratch(asset.info().scratch_bytes / 4 + 1);
    for (CrumpleProgress progress{}; !progress.settled;) {
        crumple_body_advance(body, 1, nullptr, scratch.data(), 4 * scratch.size(), &progress);
    }
    CrumpleMeshInfo mesh;
    crumple_mesh_info(asset.get(), 0, &mesh);
    float dent = 0;
    for (uint32_t index = 0; index < mesh.vertex_count; index++) {
        CrumpleVertex vertex;
        CrumplePartState part{};
        CrumpleDisplacement moved;
        crumple_mesh_vertex(asset.get(), 0, index, &vertex);
        crumple_body_part(body, vertex.part, &part);
        crumple_body_displacement(body, 0, index, &moved);
        const auto &[x, y, z] = moved.permanent;
        dent = std::max(dent, part.detached ? 0 : std::hypot(x, y, z));
    }
    return dent;
}

void compare(const World &world) {
    Rig rig(world.is_on_earth);
    // The world file's rule: the mean, or a body's own against the ground.
    rig.physics.SetCombineFriction(
        [](const JPH::Body &a, const JPH::SubShapeID &, const JPH::Body &b, const JPH::SubShapeID &) {
            const bool has_ground = a.GetObjectLayer() == SCENERY || b.GetObjectLayer() == SCENERY;
            return has_ground ? a.GetFriction() * b.GetFriction() : 0.5F * (a.GetFriction() + b.GetFriction());
        });
    std::vector<std::pair<BodyID, JPH::Ref<crumple::jolt::Asset>>> added;
    float scale = 0;
    float fastest = 0;
    for (const Entry &entry : world.entries) {
        JPH::BodyCreationSettings body = Rig::placed(RVec3(entry.position), entry.velocity);
        body.mRotation = Quat::sRotation(Vec3::sAxisY(), JPH::DegreesToRadians(entry.heading));
        body.mFriction = entry.friction;
        body.mAllowSleeping = world.is_on_earth;
        const BodyID id = entry.kind == "ball" ? rig.add_plain(new JPH::SphereShape(BALL_RADIUS), entry.mass, body)
                          : is_plain(entry)
                              ? rig.add_plain(new JPH::BoxShape(Vec3::sReplicate(WEIGHT_SIDE / 2), 0), entry.mass, body)
                              : rig.add_prop(entry.kind, body);
        added.emplace_back(id, rig.asset);
        scale += rig.mass(id) * entry.velocity.Length();
        fastest = std::max(fastest, entry.velocity.Length());
    }
    const Vec3 before = rig.momentum();
    rig.play(world.seconds);
    if (!world.is_on_earth) {
        const float lost = (rig.momentum() - before).Length() / scale;
        std::printf("  %-22s momentum changes by %.3f%%\n", world.name.c_str(), 100 * lost);
        EXPECT_WITHIN(lost, 0, 0.005);
    }

    std::ifstream answers(world.name + ".rapier");
    float deepest = 0;
    for (size_t index = 0; index < added.size(); index++) {
        const auto &[id, asset] = added[index];
        float rapier = 0;
        JPH::Float3 velocity(0, 0, 0);
        answers >> rapier >> velocity.x >> velocity.y >> velocity.z;
        EXPECT(!answers.fail());
        const float dent = is_plain(world.entries[index]) ? 0 : dent_of(rig, *asset, id);
        const float speed = rig.bodies.GetLinearVelocity(id).Length();
        std::printf("  %-22s %-10s dent %6.1f mm, in Rapier %6.1f; speed %5.2f m/s, in Rapier %5.2f\n",
                    world.name.c_str(), world.entries[index].kind.c_str(), 1e3 * dent, 1e3 * rapier, speed,
                    Vec3(velocity).Length());
        EXPECT_WITHIN(dent, 0.75 * rapier, 1.25 * rapier);
        // What starts at rest must end so. Rapier is no measure of that, since it shivers under a heavy load.
        const float expected = fastest > 0 ? Vec3(velocity).Length() : 0;
        EXPECT_WITHIN(speed - expected, -0.1 * fastest, 0.1 * fastest + 0.03);
        deepest = std::max(deepest, rapier);
        if (world.least_dent == 0) {
            EXPECT(rig.damage(id).absorbed == 0 && !rig.bodies.IsActive(id));
            EXPECT_WITHIN((Vec3(rig.bodies.GetPosition(id)) - world.entries[index].position).Length(), 0, 0.01);
        }
    }
    EXPECT(deepest >= world.least_dent);
}

} // namespace

void write_worlds() {
    for (const World &world : worlds()) {
        std::ofstream file(world.name + ".world.toml");
        file << "seconds = " << world.seconds << (world.is_on_earth ? "\n" : "\nground = false\ngravity = [0, 0, 0]\n");
        for (size_t index = 0; index < world.entries.size(); index++) {
            const Entry &entry = world.entries[index];
            file << "[[body]]\nname = '" << index << "'\nposition = " << listed(entry.position)
                 << "\nvelocity = " << listed(entry.velocity) << "\nrotation = " << listed({0, entry.heading, 0})
                 << "\nfriction = " << entry.friction << "\n";
            if (!is_plain(entry)) {
                file << "blob = '" << entry.kind << ".crumple'\n";
            } else if (entry.kind == "ball") {
                file << "mass = " << entry.mass << "\nsphere = " << BALL_RADIUS << "\n";
            } else {
                file << "mass = " << entry.mass << "\nbox = " << listed(Vec3::sReplicate(WEIGHT_SIDE)) << "\n";
            }
        }
        EXPECT(file.good());
    }
}

void compare_worlds() {
    for (const World &world : worlds()) {
        compare(world);
    }
}
