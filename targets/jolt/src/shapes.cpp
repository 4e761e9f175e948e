#include "shapes.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>
#include <numeric>

namespace crumple::jolt {
namespace {

/// Triangles go in batches, so that the core can pass over those that are far away.
constexpr int BATCH = JPH::Shape::cGetTrianglesMinTrianglesRequested;
constexpr auto BATCH_CORNERS = [] {
    std::array<uint32_t, size_t{3} * BATCH> corners{};
    std::iota(corners.begin(), corners.end(), 0);
    return corners;
}();
/// The corners of a cylinder's rim. Chosen to stray by under a hundredth of the radius.
constexpr int RIM_CORNERS = 24;
constexpr float THINNEST = 1e-6F;

Float3 plain(Vec3 point) {
    return {point.GetX(), point.GetY(), point.GetZ()};
}

/// The points that stick out furthest, all round the y axis. That is the axis of Jolt's cylinders and tapered shapes.
Array<Float3> outline(const JPH::ConvexShape &shape, Vec3 scale) {
    JPH::ConvexShape::SupportBuffer buffer;
    const auto *support = shape.GetSupportFunction(JPH::ConvexShape::ESupportMode::IncludeConvexRadius, buffer, scale);
    Array<Float3> points;
    for (int corner = 0; corner < RIM_CORNERS; corner++) {
        const float angle = 2 * JPH::JPH_PI * static_cast<float>(corner) / RIM_CORNERS;
        for (const float rise : {-8.0F, -1.0F, -0.1F, 0.1F, 1.0F, 8.0F}) {
            const Vec3 point = support->GetSupport(Vec3(JPH::Cos(angle), rise, JPH::Sin(angle)));
            if (std::ranges::none_of(points, [&](const Float3 &known) { return point.IsClose(Vec3(known)); })) {
                points.push_back(plain(point));
            }
        }
    }
    return points;
}

} // namespace

void Shapes::add(const Body &body, const AABox &region) {
    const AABox local = region.Transformed(body.GetWorldTransform().InversedRotationTranslation());
    const JPH::Shape &shape = *body.GetShape();
    JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> leaves;
    shape.CollectTransformedShapes(local, shape.GetCenterOfMass(), Quat::sIdentity(), Vec3::sOne(), {}, leaves, {});
    for (const JPH::TransformedShape &leaf : leaves.mHits) {
        CrumpleCollider collider;
        crumple_collider_defaults(&collider);
        if (leaf.mShape->GetType() == JPH::EShapeType::Convex) {
            collider.kinematics = kinematics(Vec3(leaf.mShapePositionCOM), leaf.mShapeRotation);
            add_convex(leaf, collider);
        } else if (leaf.mShape->GetSubType() == JPH::EShapeSubType::Plane) {
            const JPH::Plane plane =
                static_cast<const JPH::PlaneShape &>(*leaf.mShape).GetPlane().Scaled(leaf.GetShapeScale());
            const Vec3 on_plane = leaf.mShapeRotation * plane.ProjectPointOnPlane(Vec3::sZero());
            collider.shape = CRUMPLE_COLLIDER_SHAPE_PLANE;
            collider.kinematics = kinematics(Vec3(leaf.mShapePositionCOM) + on_plane, leaf.mShapeRotation);
            store(plane.GetNormal(), collider.normal);
            colliders.push_back(collider);
        } else {
            add_triangles(leaf, local, collider);
        }
    }
}

void Shapes::add_convex(const JPH::TransformedShape &leaf, CrumpleCollider collider) {
    const auto &shape = static_cast<const JPH::ConvexShape &>(*leaf.mShape);
    const Vec3 scale = leaf.GetShapeScale();
    const Vec3 half = Vec3::sMax(shape.GetLocalBounds().GetExtent() * scale.Abs(), Vec3::sReplicate(THINNEST));
    collider.radius = half.GetX();
    switch (shape.GetSubType()) {
    case JPH::EShapeSubType::Sphere:
        collider.shape = CRUMPLE_COLLIDER_SHAPE_BALL;
        break;
    case JPH::EShapeSubType::Capsule:
        collider.shape = CRUMPLE_COLLIDER_SHAPE_CAPSULE;
        store(Vec3(0, half.GetY() - half.GetX(), 0), collider.half_axis);
        break;
    case JPH::EShapeSubType::Box:
        collider.shape = CRUMPLE_COLLIDER_SHAPE_CUBOID;
        store(half, collider.half_extent);
        break;
    case JPH::EShapeSubType::ConvexHull: {
        const auto &hull = static_cast<const JPH::ConvexHullShape &>(shape);
        Array<Float3> corners;
        for (JPH::uint index = 0; index < hull.GetNumPoints(); index++) {
            corners.push_back(plain(scale * hull.GetPoint(index)));
        }
        collider.shape = CRUMPLE_COLLIDER_SHAPE_CONVEX_HULL;
        return add_points(std::move(corners), collider);
    }
    default:
        collider.shape = CRUMPLE_COLLIDER_SHAPE_CONVEX_HULL;
        return add_points(outline(shape, scale), collider);
    }
    colliders.push_back(collider);
}

/// Jolt's triangles and the core's both push toward the side from which their corners run anticlockwise.
void Shapes::add_triangles(const JPH::TransformedShape &leaf, const AABox &region, CrumpleCollider collider) {
    JPH::Shape::GetTrianglesContext context;
    leaf.GetTrianglesStart(context, region, RVec3::sZero());
    collider.shape = CRUMPLE_COLLIDER_SHAPE_TRIANGLES;
    collider.triangles = BATCH_CORNERS.data();
    while (true) {
        Array<Float3> corners(BATCH_CORNERS.size());
        collider.triangle_count = static_cast<size_t>(leaf.GetTrianglesNext(context, BATCH, corners.data()));
        if (collider.triangle_count == 0) {
            return;
        }
        corners.resize(3 * collider.triangle_count);
        add_points(std::move(corners), collider);
    }
}

void Shapes::add_points(Array<Float3> &&own, CrumpleCollider collider) {
    points.push_back(std::move(own));
    collider.points = &points.back().data()->x;
    collider.point_count = points.back().size();
    colliders.push_back(collider);
}

} // namespace crumple::jolt
