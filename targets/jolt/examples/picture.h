// Draws flat-shaded triangles, with their shadows on the ground, and writes a PNG.
#pragma once

#include "engine.h"

#include <array>
#include <png.h>
#include <vector>

class Picture {
public:
    Picture(JPH::Vec3 eye, JPH::Vec3 target) : view(JPH::Mat44::sLookAt(eye, target, JPH::Vec3::sAxisY())), eye(eye) {}

    void draw(std::array<JPH::Vec3, 3> corners, JPH::Vec3 colour) {
        JPH::Vec3 normal = (corners[1] - corners[0]).Cross(corners[2] - corners[0]).NormalizedOr(sun);
        const JPH::Vec3 sight = (eye - corners[0]).Normalized();
        normal = normal.Dot(sight) < 0 ? -normal : normal;
        const float gloss = 0.3F * std::pow(std::max(normal.Dot((sun + sight).Normalized()), 0.0F), 30.0F);
        fill(corners, colour * (0.25F + 0.75F * std::max(normal.Dot(sun), 0.0F)) + JPH::Vec3::sReplicate(gloss));
        // A little below the ground, since Jolt lets what lies there sink by its slop.
        for (JPH::Vec3 &corner : corners) {
            corner -= sun * ((corner.GetY() + 0.03F) / sun.GetY());
        }
        fill(corners, 0.45F * ground);
    }

    /// Gives libpng's message if it fails.
    std::string write(const char *path) const {
        std::vector<png_byte> bytes;
        for (int pixel = 0; pixel < WIDTH * HEIGHT / 4; pixel++) {
            const int at = 2 * (pixel / (WIDTH / 2) * WIDTH + pixel % (WIDTH / 2));
            const JPH::Vec3 mean = (colours[at] + colours[at + 1] + colours[at + WIDTH] + colours[at + WIDTH + 1]) / 4;
            for (JPH::uint channel = 0; channel < 3; channel++) {
                bytes.push_back(static_cast<png_byte>(255 * std::pow(std::min(mean[channel], 1.0F), 1 / 2.2F)));
            }
        }
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        image.width = WIDTH / 2;
        image.height = HEIGHT / 2;
        image.format = PNG_FORMAT_RGB;
        return png_image_write_to_file(&image, path, 0, bytes.data(), 0, nullptr) != 0 ? "" : image.message;
    }

private:
    /// Twice the picture's, to smooth its edges.
    static constexpr int WIDTH = 2200, HEIGHT = 1300;

    void fill(std::array<JPH::Vec3, 3> corners, JPH::Vec3 colour) {
        // To pixels, and one over the depth.
        for (JPH::Vec3 &corner : corners) {
            const JPH::Vec3 seen = view * corner;
            if (seen.GetZ() > -0.1F) {
                return;
            }
            const JPH::Vec3 flat = JPH::Vec3(1.4F * WIDTH * seen.GetX(), -1.4F * WIDTH * seen.GetY(), 1) / -seen.GetZ();
            corner = flat + JPH::Vec3(0.5F * WIDTH, 0.5F * HEIGHT, 0);
        }
        const auto &[a, b, c] = corners;
        const auto area = [](JPH::Vec3 p, JPH::Vec3 q, JPH::Vec3 r) { return (q - p).Cross(r - p).GetZ(); };
        const JPH::Vec3 least = JPH::Vec3::sMax(JPH::Vec3::sMin(JPH::Vec3::sMin(a, b), c), JPH::Vec3::sZero());
        const JPH::Vec3 most = JPH::Vec3::sMin(JPH::Vec3::sMax(JPH::Vec3::sMax(a, b), c), {WIDTH - 1, HEIGHT - 1, 0});
        for (auto y = static_cast<int>(least.GetY()); y <= static_cast<int>(most.GetY()); y++) {
            for (auto x = static_cast<int>(least.GetX()); x <= static_cast<int>(most.GetX()); x++) {
                const JPH::Vec3 at(static_cast<float>(x), static_cast<float>(y), 0);
                const JPH::Vec3 shares = JPH::Vec3(area(b, c, at), area(c, a, at), area(a, b, at)) / area(a, b, c);
                const float nearness = shares.Dot({a.GetZ(), b.GetZ(), c.GetZ()});
                if (shares.ReduceMin() >= 0 && nearness > nearnesses[y * WIDTH + x]) {
                    nearnesses[y * WIDTH + x] = nearness;
                    colours[y * WIDTH + x] = colour;
                }
            }
        }
    }

    JPH::Mat44 view;
    JPH::Vec3 eye, sun = JPH::Vec3(0.6F, 1, 0.2F).Normalized(), ground{0.5F, 0.45F, 0.38F};
    std::vector<JPH::Vec3> colours = std::vector(size_t{WIDTH} * HEIGHT, ground);
    std::vector<float> nearnesses = std::vector(size_t{WIDTH} * HEIGHT, 0.0F);
};
