//! What the marks do to a pixel: they sharpen the folds, and wear the paint away. `marks.glsl` in the core does the same.

use super::stage::Vertex;
use crumple_bake::internal::{Facet, Vec3, smoothstep};

/// The height of the shaded folds at the sharpest crease, in fold lengths. Like all the numbers here, it is by eye.
const FACET_HEIGHT: f32 = 0.2;
const MOST_SLOPE: f32 = 0.9;

/// The surface at a pixel.
pub struct Worn {
    pub normal: Vec3,
    /// How much of the pixel has lost its colour, and how much its primer too.
    pub primer: f32,
    pub metal: f32,
}

impl Worn {
    /// `point` lies between the `corners`, and `normal` is its unit normal without the folds.
    pub fn at([a, b, c]: [&Vertex; 3], point: &Vertex, normal: Vec3) -> Self {
        let (crease, scratch) = (point.marks.x, point.marks.y);
        if crease + scratch == 0.0 {
            return Self { normal, primer: 0.0, metal: 0.0 };
        }
        let rest = [b.rest - a.rest, c.rest - a.rest];
        let (mut gradient, mut crest) = (Vec3::zeros(), 0f32);
        for (axis, &weight) in point.families.iter().enumerate() {
            let facet = Facet::at(point.rest, axis);
            gradient += facet.gradient * weight;
            crest = crest.max(weight - 4.0 * facet.below_crest);
        }
        // The surface gradient of Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
        let (across, along) = ((c.position - a.position).cross(&normal), normal.cross(&(b.position - a.position)));
        let area = (b.position - a.position).dot(&across);
        let slope = (across * gradient.dot(&rest[0]) + along * gradient.dot(&rest[1])) * area.signum();
        // By the square, so that a panel which is only bowed stays smooth.
        let slope = slope * (FACET_HEIGHT * crease * crease * point.fold_length / area.abs().max(1e-20));
        let normal = (normal - slope.cap_magnitude(MOST_SLOPE)).normalize();

        // Paint flakes off the crests first, and in patches.
        let flakes = 0.6 * noise(point.rest * 8.0) + 0.4 * noise(point.rest * 25.0);
        let patches = noise(point.rest * 1.1);
        let cracked = crease * (0.22 + crest) * (flakes + patches) * 0.6 - 0.5;
        // Streaks run level on walls, and lengthwise on roofs.
        let up = rest[0].cross(&rest[1]);
        let at = if 2.0 * up.y * up.y > up.norm_squared() { point.rest.yxz() } else { point.rest };
        let streak = |along: f32, across: f32| noise(at.component_mul(&Vec3::new(along, across, along)));
        let streaks = 0.6 * streak(0.8, 40.0) + 0.3 * streak(0.5, 6.0) + 0.1 * flakes;
        let scraped = 2.0 * (0.6 * scratch.sqrt() - streaks - 0.03);
        let depth = cracked.max(scraped);
        Self { normal, primer: smoothstep(0.0, 0.04, depth), metal: smoothstep(0.06, 0.14, depth) }
    }
}

/// Value noise from 0 to 1, on the unit lattice.
fn noise(point: Vec3) -> f32 {
    let (cell, ease) = (point.map(|x| x.floor() as i32), point.map(|x| smoothstep(0.0, 1.0, x - x.floor())));
    let corner = |corner: i32| {
        let side = |axis: usize| corner >> axis & 1;
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis].wrapping_add(side(axis)).cast_unsigned());
        let hash = x.wrapping_mul(0x8da6_b343) ^ y.wrapping_mul(0xd816_3841) ^ z.wrapping_mul(0xcb1a_b31f);
        let value = ((hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / (1 << 24) as f32;
        (0..3).fold(value, |value, axis| value * if side(axis) == 1 { ease[axis] } else { 1.0 - ease[axis] })
    };
    (0..8).map(corner).sum()
}
