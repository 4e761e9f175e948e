// Four cars ram each other in a ring, and the result is drawn. Usage: derby CAR.crumple PICTURE.png

#include "car.h"
#include "load.h"
#include "picture.h"

#include <deque>
#include <numbers>

namespace {

using crumple::jolt::Asset, crumple::jolt::Props, JPH::Vec3;

constexpr float DT = 1.0F / 60, SECONDS = 6.8F, RING = 9;
constexpr int BARRIERS = 20;

/// Makes for its target, and backs off for a new run whenever it has been stopped.
struct Driver {
    void steer(const JPH::BodyInterface &bodies, Car &car, JPH::RVec3 target) {
        const Vec3 way = Vec3(bodies.GetWorldTransform(car.id).InversedRotationTranslation() * target);
        const float right = std::clamp(-2 * std::atan2(way.GetX(), way.GetZ()), -1.0F, 1.0F);
        stalled = bodies.GetLinearVelocity(car.id).Length() < 1.5F && backing <= 0 ? stalled + DT : 0;
        backing = stalled > 0.8F ? 2 : backing - DT;
        car.drive(backing > 0 ? -1 : 1, backing > 0 ? -right : right);
    }

    /// Seconds.
    float stalled = 0, backing = 0;
};

/// Skins a car, and draws each part with the transform of whatever carries it.
void draw_car(Picture &picture, const JPH::BodyInterface &bodies, const Props &props, const Asset &asset,
              const Car &car, Vec3 paint) {
    CrumpleMeshInfo mesh;
    crumple_mesh_info(asset.get(), 0, &mesh);
    std::vector<JPH::Float3> vertices(mesh.vertex_count);
    std::vector<uint32_t> scratch(asset.info().scratch_bytes / 4 + 1);
    constexpr uint32_t STRIDE = sizeof(JPH::Float3);
    const CrumpleVertexBuffer buffer{
        vertices.data(), STRIDE * vertices.size(), STRIDE, 0, CRUMPLE_NONE, CRUMPLE_NONE, 0, 0, 0};
    crumple_body_skin(props.read(car.id), 0, &buffer, scratch.data(), 4 * scratch.size());
    for (uint32_t index = 0; index < mesh.draw_count; index++) {
        CrumpleDraw run;
        CrumplePart part{};
        crumple_mesh_draw(asset.get(), 0, index, &run);
        crumple_asset_part(asset.get(), run.part, &part);
        const JPH::BodyID carrier = props.carrier(car.id, run.part);
        if (carrier.IsInvalid()) {
            continue;
        }
        JPH::RMat44 transform = bodies.GetWorldTransform(carrier);
        const bool is_wheel = carrier == car.id && car.wheel_transform(run.part, transform);
        const Vec3 glass(0.08F, 0.14F, 0.18F);
        const Vec3 colour = is_wheel ? Vec3::sReplicate(0.03F) : part.kind == CRUMPLE_PART_KIND_GLASS ? glass : paint;
        const auto corner = [&](size_t at) {
            const size_t vertex = mesh.index_bytes == 2 ? static_cast<const uint16_t *>(mesh.indices)[at]
                                                        : static_cast<const uint32_t *>(mesh.indices)[at];
            return Vec3(transform * Vec3(vertices[vertex]));
        };
        for (size_t at = 3 * run.first_triangle; at < 3 * (run.first_triangle + run.triangle_count); at += 3) {
            picture.draw({corner(at), corner(at + 1), corner(at + 2)}, colour);
        }
    }
}

void draw_block(Picture &picture, const JPH::TransformedShape &block) {
    JPH::Shape::GetTrianglesContext context;
    std::array<JPH::Float3, size_t{3} * JPH::Shape::cGetTrianglesMinTrianglesRequested> corners;
    block.GetTrianglesStart(context, block.GetWorldSpaceBounds(), JPH::RVec3::sZero());
    const size_t count = block.GetTrianglesNext(context, corners.size() / 3, corners.data());
    for (size_t at = 0; at < 3 * count; at += 3) {
        picture.draw({Vec3(corners[at]), Vec3(corners[at + 1]), Vec3(corners[at + 2])}, Vec3::sReplicate(0.5F));
    }
}

/// So many metres from the middle, at a share of a turn.
JPH::RVec3 on_circle(float metres, float share) {
    const float angle = 2 * std::numbers::pi_v<float> * share;
    return {metres * JPH::Sin(angle), 0, metres * JPH::Cos(angle)};
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3) {
        std::fputs("usage: derby CAR.crumple PICTURE.png\n", stderr);
        return EXIT_FAILURE;
    }
    const Library jolt;
    const auto saloon = load(argv[1]);

    for (const char *hub : Car::HUBS) {
        if (uint32_t index = 0; crumple_asset_find_socket(saloon->get(), hub, &index) != CRUMPLE_STATUS_OK) {
            std::fprintf(stderr, "error: %s has no socket %s. Bake it from car.toml.\n", argv[1], hub);
            return EXIT_FAILURE;
        }
    }
    Engine engine;
    JPH::BodyInterface &bodies = engine.physics.GetBodyInterface();
    Props props(engine.physics);
    engine.add_ground();
    std::vector<JPH::BodyID> barriers;
    for (int index = 0; index < BARRIERS; index++) {
        const float share = static_cast<float>(index) / BARRIERS;
        barriers.push_back(engine.add_block(on_circle(RING + 0.3F, share) + Vec3(0, 0.4F, 0), {1.4F, 0.4F, 0.3F},
                                            JPH::Quat::sRotation(Vec3::sAxisY(), 2 * JPH::JPH_PI * share)));
    }
    std::deque<Car> cars;

    for (const float share : {0.0F, 0.27F, 0.5F, 0.72F}) {
        cars.emplace_back(engine.physics, props, *saloon, on_circle(RING - 2.5F, share),
                          2 * JPH::JPH_PI * (share + 0.5F));
        bodies.SetLinearVelocity(cars.back().id, Vec3(on_circle(7 + 6 * share, share + 0.5F)));
    }

    std::array<Driver, 4> drivers;
    size_t pieces = 0;
    for (int frame = 0; frame < static_cast<int>(SECONDS / DT); frame++) {
        for (size_t index = 0; index < cars.size(); index++) {
            drivers[index].steer(bodies, cars[index], bodies.GetPosition(cars[(index + 2) % cars.size()].id));
        }
        const crumple::jolt::Outcome &outcome = props.update(DT, 1, engine.temp, engine.jobs);
        if (outcome.status != CRUMPLE_STATUS_OK) {
            std::fprintf(stderr, "error: frame %d was refused with status %u\n", frame, outcome.status);
            return EXIT_FAILURE;
        }
        for (Car &car : cars) {
            if (std::ranges::count(outcome.moved, car.id) > 0) {
                car.follow_sockets();
            }
        }
        pieces += std::ranges::count_if(outcome.events, [](const auto &event) { return !event.piece.IsInvalid(); });
    }

    Picture picture({11, 12, 8}, {0, 0, 0});
    for (const JPH::BodyID barrier : barriers) {
        draw_block(picture, bodies.GetTransformedShape(barrier));
    }
    const std::array paints{Vec3(0.7F, 0.06F, 0.04F), Vec3(0.05F, 0.2F, 0.7F), Vec3(0.8F, 0.55F, 0.03F),
                            Vec3(0.1F, 0.45F, 0.15F)};
    for (size_t index = 0; index < cars.size(); index++) {
        draw_car(picture, bodies, props, *saloon, cars[index], paints[index]);

        CrumpleBodyInfo damage;
        crumple_body_info(props.read(cars[index].id), &damage);

        std::printf("car %zu: %.0f kJ, dented by %.0f mm\n", index + 1, damage.absorbed / 1e3, damage.dent * 1e3);
    }
    std::printf("%zu parts opened or left\n", pieces);
    if (const std::string error = picture.write(argv[2]); !error.empty()) {
        std::fprintf(stderr, "error: %s: %s. Name a file that can be written.\n", argv[2], error.c_str());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
