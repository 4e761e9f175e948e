//! A prop's collider: convex hulls that stand firmly.
//!
//! Parry makes contacts from the first four corners of a face. On the end of a drum those lie side by side, so a
//! stack of drums rocks and falls: a [`Hull`] spreads the four out. And between two shapes that just touch, parry's
//! search for the closest points has no direction to give, and may return a sideways one. So, as in Bullet and Jolt,
//! contacts are made on a slightly smaller core, with a margin around it.

use crate::corners::Corners;
use crate::tuning::TUNING;
use bytemuck::TransparentWrapper;
use crumple_core::{Body, COLLIDER_POINTS};
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SupportMap,
    TypedShape,
};
use rapier3d::prelude::{MassProperties, Pose, SharedShape, Vector};
use std::sync::OnceLock;

/// The margin around a hull's core, as a share of its longest side. Chosen far above rounding, and far below what
/// Rapier lets bodies overlap.
const MARGIN: f32 = 3e-4;

/// The least thickness of one of a prop's hulls, likewise. It stands proud of its neighbours by half of that, so it is
/// chosen just wide enough for the margins: at ten times this, a bin rocks on the halves of its bottom.
const SHEET: f32 = 1e-3;

/// The cosine below which a face is too steep to a contact to be clipped against, and only its leading edge is. Parry
/// divides by it, so on the rim of a thin wall it found contacts 0.1 m deep. Chosen as about 80°.
const EDGE_ON: f32 = 0.2;

/// The hulls of one prop, by the core's indices. A copy shares them.
#[derive(Clone, Default)]
pub struct Hulls(Vec<Option<SharedShape>>);

impl Hulls {
    pub fn of(body: &Body) -> Self {
        let mut hulls = Self::default();
        for index in 0..body.asset().hull_count() {
            hulls.set(index, Self::build(body.hull(index, &mut [[0.0; 3]; COLLIDER_POINTS])));
        }
        hulls
    }

    /// With no points there is none.
    pub fn build(points: &[[f32; 3]]) -> Option<SharedShape> {
        let points: Vec<Vector> = points.iter().map(|&point| point.into()).collect();
        (!points.is_empty()).then(|| Hull::thickened(&points, SHEET))
    }

    /// Replaces one.
    pub fn set(&mut self, index: usize, hull: Option<SharedShape>) {
        if hull.is_some() && self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        if let Some(slot) = self.0.get_mut(index) {
            *slot = hull;
        }
    }

    /// The shape of a new collider.
    pub fn shape(&self) -> SharedShape {
        match self.0.as_slice() {
            [Some(only)] => only.clone(),
            _ => self.replacement(),
        }
    }

    /// The shape to take the place of another. Rapier would keep a resting pair's contacts with a single old hull, but
    /// it finds those of a compound anew.
    pub fn replacement(&self) -> SharedShape {
        let mut parts: Vec<_> = self.0.iter().flatten().map(|hull| (Pose::IDENTITY, hull.clone())).collect();
        // A compound cannot be empty, so a prop that has lost everything is a speck.
        parts.extend(parts.is_empty().then(|| (Pose::IDENTITY, Hull::around(&[]))));
        SharedShape::compound(parts)
    }
}

#[derive(Clone)]
pub struct Hull {
    polyhedron: ConvexPolyhedron,
    corners: Corners,
    bounds: Aabb,
    margin: f32,
    /// Of its core, along each axis.
    scale: Vector,
    /// At a density of one. Rapier's continuous detection asks for them in every step.
    unit_mass: OnceLock<MassProperties>,
}

/// A hull, shrunk so that each side of its bounds moves in by the margin.
#[derive(TransparentWrapper)]
#[repr(transparent)]
struct Core(Hull);

impl Hull {
    /// The hull of some points, which is never a compound. Those that lie in a plane or on a line are given some thickness.
    pub fn around(points: &[Vector]) -> SharedShape {
        Self::thickened(points, TUNING.least_thickness)
    }

    /// That thickness is a `share` of its longest side.
    fn thickened(points: &[Vector], share: f32) -> SharedShape {
        let bounds = Aabb::from_points(points.iter().copied().chain(points.is_empty().then_some(Vector::ZERO)));
        let thickness = share * bounds.extents().max_element().max(1e-4);
        let plump = |hull: &ConvexPolyhedron| {
            let is_thick = |first: u32, normal: Vector| {
                let on_face = hull.points()[hull.vertices_adj_to_face()[first as usize] as usize];
                hull.points().iter().any(|&point| (on_face - point).dot(normal) > 0.5 * thickness)
            };
            hull.faces().len() >= 4 && hull.faces().iter().all(|face| is_thick(face.first_vertex_or_edge, face.normal))
        };
        let thickened = || {
            let sides = [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]].map(Vector::from_array);
            let points: Vec<_> =
                points.iter().flat_map(|&point| sides.map(|side| point + side * 0.5 * thickness)).collect();
            ConvexPolyhedron::from_convex_hull(&points)
        };
        let exact = (points.len() >= 4).then(|| ConvexPolyhedron::from_convex_hull(points)).flatten();
        let block = || {
            let block = Aabb::from_half_extents(bounds.center(), bounds.half_extents().max(Vector::splat(thickness)));
            ConvexPolyhedron::from_convex_hull(&block.vertices())
        };
        let hull = exact.filter(plump).or_else(|| (!points.is_empty()).then(thickened).flatten()).or_else(block);
        hull.map_or_else(|| SharedShape::ball(thickness), |polyhedron| SharedShape::new(Self::new(polyhedron)))
    }

    fn new(polyhedron: ConvexPolyhedron) -> Self {
        let (bounds, corners) = (polyhedron.local_aabb(), Corners::new(polyhedron.points()));
        let margin = (MARGIN * bounds.extents().max_element()).min(0.5 * bounds.half_extents().min_element());
        let scale = 1.0 - margin / bounds.half_extents();
        Self { polyhedron, corners, bounds, margin, scale, unit_mass: OnceLock::new() }
    }
}

impl Core {
    fn shrink(&self, point: Vector) -> Vector {
        let centre = self.0.bounds.center();
        centre + (point - centre) * self.0.scale
    }
}

impl SupportMap for Core {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.shrink(self.0.corners.furthest(direction * self.0.scale))
    }
}

impl PolygonalFeatureMap for Core {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        self.0.spread_face(direction, feature);
        feature.vertices = feature.vertices.map(|corner| self.shrink(corner));
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl Hull {
    /// The face that looks most along a direction, by four corners that lie far apart, or its leading edge.
    fn spread_face(&self, direction: Vector, feature: &mut PolygonalFeature) {
        let hull = &self.polyhedron;
        hull.local_support_feature(direction, feature);
        let FeatureId::Face(face) = feature.fid.unpack() else { return };
        let face = &hull.faces()[face as usize];
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        let is_edge_on = face.normal.dot(direction) < EDGE_ON * direction.length();
        if count <= 4 && !is_edge_on {
            return;
        }
        let corners = &hull.vertices_adj_to_face()[first..first + count];
        let reach = |place: usize| hull.points()[corners[place] as usize].dot(direction);
        let four = |start: usize| [0, 1, 2, 3].map(|quarter| (start + quarter * count / 4) % count);
        // The same four while it lies flat, so that the solver can start from its last answer.
        let furthest = (0..count).max_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
        if is_edge_on {
            let [before, after] = [count - 1, 1].map(|step| (furthest + step) % count);
            let start = if reach(before) > reach(after) { before } else { furthest };
            for (slot, place) in [start, (start + 1) % count].into_iter().enumerate() {
                feature.vertices[slot] = hull.points()[corners[place] as usize];
                feature.vids[slot] = PackedFeatureId::vertex(corners[place]);
            }
            feature.eids = [PackedFeatureId::edge(hull.edges_adj_to_face()[first + start]); 4];
            feature.num_vertices = 2;
            return;
        }
        let slack = TUNING.corner_margin * self.bounds.extents().max_element();
        let flat = four(0).into_iter().any(|place| reach(place) > reach(furthest) - slack);
        for (slot, place) in four(if flat { 0 } else { furthest }).into_iter().enumerate() {
            feature.vertices[slot] = hull.points()[corners[place] as usize];
            feature.vids[slot] = PackedFeatureId::vertex(corners[place]);
            feature.eids[slot] = PackedFeatureId::edge(hull.edges_adj_to_face()[first + place]);
        }
    }
}

impl SupportMap for Hull {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.corners.furthest(direction)
    }
}

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, longest: f32, solid: bool) -> Option<RayIntersection> {
        self.polyhedron.cast_local_ray_and_get_normal(ray, longest, solid)
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.polyhedron.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.polyhedron.project_local_point_and_get_feature(point)
    }
}

impl Shape for Hull {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_aabb(&self, position: &Pose) -> Aabb {
        self.corners.bounds(position)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.polyhedron.local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vector, _: u32) -> Option<Box<dyn Shape>> {
        Some(Box::new(Self::new(self.polyhedron.clone().scaled(scale)?)))
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        let mut mass = *self.unit_mass.get_or_init(|| self.polyhedron.mass_properties(1.0));
        mass.set_mass(mass.mass() * density, true);
        mass
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    /// Debug drawing and serialisation see a plain polyhedron.
    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::ConvexPolyhedron(&self.polyhedron)
    }

    fn ccd_thickness(&self) -> f32 {
        self.bounds.half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.polyhedron.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((Core::wrap_ref(self), self.margin))
    }
}
