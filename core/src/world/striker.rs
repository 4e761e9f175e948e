//! Turns the other side of a crash into a striker that the solvers know.

use super::ProxyShape;
use super::Rigid;
use super::rigid::tangents;
use super::settings::SETTINGS;
use crate::base::math::{Vec3, length, max, min, unit};
use crate::{Body, Hit};

/// One side's view of a crash.
pub(super) struct Layer {
    pub own: Rigid,
    pub other: Rigid,
    /// The way that the other presses, in the world.
    pub inward: Vec3,
}

/// A striker in the frame of the body that it strikes.
pub(super) struct Striker {
    point: Vec3,
    direction: Vec3,
    form: Form,
}

enum Form {
    Plane,
    Round { radius: f32, half_axis: Vec3 },
    Cuboid([Vec3; 3]),
}

/// A box, as three perpendicular unit vectors and its least and greatest reach along each.
struct Slabs([(Vec3, [f32; 2]); 3]);

impl Striker {
    pub(super) fn of(layer: &Layer, point: Vec3, body: &Body, other_body: Option<&Body>) -> Self {
        let Layer { own, other, inward } = layer;
        let flat = Self { point: own.local_point(point), direction: own.local_vector(*inward), form: Form::Plane };
        #[cfg(feature = "cage")]
        let flat = flat.on_mesh(body);
        let carried = |vector: Vec3| own.local_vector(other.world_vector(vector));
        let slabs = match (other_body, other.proxy_shape) {
            (Some(other_body), _) => {
                let sink = SETTINGS.sink * min(body.asset.shape.size, other_body.asset.shape.size);
                let contact = other.local_point(point);
                let slabs =
                    Slabs::footprint(other_body, contact, other.local_vector(*inward), sink).carried(other, own);
                return flat.boxed(slabs.clear_of(body, own.local_point(point)), body);
            }
            (None, ProxyShape::Plane) => return flat,
            (None, ProxyShape::Ball { radius }) => {
                return Self { form: Form::Round { radius, half_axis: Vec3::ZERO }, ..flat };
            }
            (None, ProxyShape::Capsule { radius, half_axis }) => {
                return Self { form: Form::Round { radius, half_axis: carried(half_axis.into()) }, ..flat };
            }
            (None, ProxyShape::Cuboid { centre: [x, y, z], half_sides: [a, b, c] }) => {
                Slabs([(Vec3::X, [x - a, x + a]), (Vec3::Y, [y - b, y + b]), (Vec3::Z, [z - c, z + c])])
            }
        };
        flat.boxed(slabs.carried(other, own), body)
    }

    /// A collider stands off the mesh by up to an edge of the cage. Moves the point in to the part that lies under it.
    #[cfg(feature = "cage")]
    fn on_mesh(self, body: &Body) -> Self {
        let (asset, reach) = (body.asset, body.asset.method.cage().map_or(0.0, |cage| cage.totals.longest_edge));
        let depth = asset.parts.depth_under(
            &asset.rig(),
            &body.state,
            [self.point - asset.shape.origin, self.direction],
            reach,
        );
        Self { point: self.point + self.direction * depth.unwrap_or(0.0), ..self }
    }

    /// Cuts a box down to the part that is over the body. One that covers the body stays a plane.
    fn boxed(self, Slabs(slabs): Slabs, body: &Body) -> Self {
        let (size, mut centre, mut open) = (body.asset.shape.size, Vec3::ZERO, 0u8);
        let half_axes = slabs.map(|(axis, [low, high])| {
            let [least, most] = reach(body.outer_points(), axis);
            let facing = axis.dot(&self.direction).abs();
            // What lies behind the leading face is yet to come, so less of it is cut the more it faces the body.
            let [from, to] = [max(low, least - facing * size), min(high, most + facing * size)];
            open += u8::from(
                facing < SETTINGS.face_cosine && (low > least || high < most || facing > 1.0 - SETTINGS.face_cosine),
            );
            centre += axis * (0.5 * (from + to));
            axis * max(0.5 * (to - from), SETTINGS.least_half_side * size)
        });
        if open == 0 {
            return self;
        }
        let point = centre + self.direction * (self.point - centre).dot(&self.direction);
        Self { point, form: Form::Cuboid(half_axes), ..self }
    }

    /// Where and which way it pushes, unless it is a plane, which stops all of a body.
    pub(super) fn lever(&self) -> Option<(Vec3, Vec3)> {
        (!matches!(self.form, Form::Plane)).then_some((self.point, self.direction))
    }

    pub(super) fn hit(&self, speed: f32) -> Hit {
        let (point, velocity, mass) = (self.point.into(), (self.direction * speed).into(), f32::INFINITY);
        match self.form {
            Form::Plane => Hit::wall(self.direction.into(), speed),
            Form::Round { radius, half_axis } if half_axis == Vec3::ZERO => Hit::ball(point, velocity, mass, radius),
            Form::Round { radius, half_axis } => Hit::capsule(point, velocity, mass, radius, half_axis.into()),
            Form::Cuboid(half_axes) => Hit::cuboid(point, velocity, mass, half_axes.map(Into::into)),
        }
    }
}

impl Slabs {
    /// The box around what a body, as it is now, sinks into another when it moves `ahead` by `sink`.
    /// What lies well ahead of the `contact` has passed beside the other.
    fn footprint(body: &Body, contact: Vec3, ahead: Vec3, sink: f32) -> Self {
        let behind = || body.outer_points().filter(|point| (*point - contact).dot(&ahead) < sink);
        let [back, front] = reach(behind().chain([contact - ahead * sink]), ahead);
        // A crushed face lies behind what was spared, and is the very one that presses.
        let rear = front - sink - body.dent();
        let leading = || behind().filter(|point| point.dot(&ahead) >= rear).chain([contact]);
        let along = longest_axis(leading, tangents(ahead));
        let [first, second] = [along, ahead.cross(&along)].map(|axis| {
            let [low, high] = reach(leading(), axis);
            let widening = 0.5 * max(sink - (high - low), 0.0);
            (axis, [low - widening, high + widening])
        });
        Self([first, second, (ahead, [min(back, front - sink), front])])
    }

    /// Narrows a footprint toward the `contact`, until nothing of the struck body stands inside it. The other body is
    /// not there, or they would have met there first.
    fn clear_of(self, body: &Body, contact: Vec3) -> Self {
        let Self([mut first, mut second, third @ (ahead, _)]) = self;
        let (slop, least) = (SETTINGS.probe_depth * body.asset.shape.size, 0.5 * SETTINGS.sink * body.asset.shape.size);
        for point in body.outer_points().filter(|point| (contact - *point).dot(&ahead) > slop) {
            let is_within =
                |(axis, [low, high]): (Vec3, [f32; 2])| (low - least..high + least).contains(&point.dot(&axis));
            if is_within(first) && is_within(second) {
                let [along, across] = [first.0, second.0].map(|axis| (point - contact).dot(&axis));
                let ((axis, [low, high]), aside) =
                    if along.abs() > across.abs() { (&mut first, along) } else { (&mut second, across) };
                let (middle, room) = (contact.dot(axis), max(aside.abs() - least, least));
                if aside > 0.0 { *high = min(*high, middle + room) } else { *low = max(*low, middle - room) }
            }
        }
        Self([first, second, third])
    }

    fn carried(self, from: &Rigid, to: &Rigid) -> Self {
        let origin = to.local_point(from.world_point(Vec3::ZERO));
        Self(self.0.map(|(axis, ends)| {
            let axis = to.local_vector(from.world_vector(axis));
            (axis, ends.map(|end| end + origin.dot(&axis)))
        }))
    }
}

fn reach(points: impl Iterator<Item = Vec3>, axis: Vec3) -> [f32; 2] {
    let reaches = points.map(|point| point.dot(&axis));
    reaches.fold([1e18, -1e18], |[low, high], reach| [min(low, reach), max(high, reach)])
}

/// The principal axis of some points, in the plane of two unit vectors.
fn longest_axis<I: Iterator<Item = Vec3>>(points: impl Fn() -> I, [u, v]: [Vec3; 2]) -> Vec3 {
    let (sum, count) = points().fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    let arms = points().map(|point| point - sum / count).map(|arm| (arm.dot(&u), arm.dot(&v)));
    // The cosine and sine of twice the axis's angle, to some scale.
    let twice = arms.fold(Vec3::ZERO, |sum, (x, y)| sum + Vec3::new(x * x - y * y, 2.0 * x * y, 0.0));
    let [cosine, sine, _]: [f32; 3] = twice.into();
    unit(u * (length(twice) + cosine) + v * sine).unwrap_or(v)
}
