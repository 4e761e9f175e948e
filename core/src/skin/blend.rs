//! Moves a vertex by the blend of its four matrices.
//!
//! The arithmetic is written once, for one vertex or for many, so all forms give the same bits.

use super::settings::SETTINGS;
use crate::base::math::sqrt;
use crate::base::simd::wide::f32x16;
use crate::base::simd::{Lanes, Select, SimdBase, SimdFloat, f32x8};
use core::ops::{Add, Div, Mul, Sub};

/// One number, or one for each vertex of a block.
pub(super) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn constant(self, value: f32) -> Self;
    fn root(self) -> Self;
    /// `yes` where this is more than `floor`, and `no` elsewhere.
    fn above(self, floor: f32, yes: Self, no: Self) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn root(self) -> Self {
        sqrt(self)
    }

    #[inline(always)]
    fn above(self, floor: f32, yes: Self, no: Self) -> Self {
        if self > floor { yes } else { no }
    }
}

macro_rules! real_vectors {
    ($($vector:ident),+) => {$(
        impl<S: Lanes> Real for $vector<S> {
            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                Self::splat(self.simd, value)
            }

            #[inline(always)]
            fn root(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn above(self, floor: f32, yes: Self, no: Self) -> Self {
                self.simd_gt(floor).select(yes, no)
            }
        }
    )+};
}
real_vectors!(f32x8, f32x16);

#[inline(always)]
pub(super) fn combine<T: Real>([a, b, c]: [[T; 3]; 3], [x, y, z]: [T; 3]) -> [T; 3] {
    [a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z]
}

#[inline(always)]
pub(super) fn cross<T: Real>(a: [T; 3], b: [T; 3]) -> [T; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub(super) fn scale<T: Real>([x, y, z]: [T; 3], factor: T) -> [T; 3] {
    [x * factor, y * factor, z * factor]
}

#[inline(always)]
pub(super) fn add<T: Real>([a, b, c]: [T; 3], [x, y, z]: [T; 3]) -> [T; 3] {
    [a + x, b + y, c + z]
}

#[inline(always)]
pub(super) fn dot<T: Real>([a, b, c]: [T; 3], [x, y, z]: [T; 3]) -> T {
    a * x + b * y + c * z
}

/// A direction that was crushed to nothing falls back on the authored one.
#[inline(always)]
fn unit<T: Real>([x, y, z]: [T; 3], authored: [T; 3]) -> [T; 3] {
    let squared = x * x + y * y + z * z;
    let (scale, unpack) = (x.constant(1.0) / squared.root(), x.constant(1.0 / i16::MAX as f32));
    [
        squared.above(SETTINGS.least_squared_direction, x * scale, authored[0] * unpack),
        squared.above(SETTINGS.least_squared_direction, y * scale, authored[1] * unpack),
        squared.above(SETTINGS.least_squared_direction, z * scale, authored[2] * unpack),
    ]
}

/// A blend of [`Frame::matrix`](super::frame::Frame::matrix).
pub(super) struct Blend<T>(pub [T; 16]);

impl<T: Real> Blend<T> {
    #[inline(always)]
    pub(super) fn position(&self, [x, y, z]: [T; 3], origin: [f32; 3]) -> [T; 3] {
        let m = &self.0;
        let gradient = [[m[0], m[1], m[2]], [m[4], m[5], m[6]], [m[8], m[9], m[10]]];
        let [u, v, w] = combine(gradient, [x - m[3], y - m[7], z - m[11]]);
        [
            x + (u + m[12]) + x.constant(origin[0]),
            y + (v + m[13]) + x.constant(origin[1]),
            z + (w + m[14]) + x.constant(origin[2]),
        ]
    }

    /// The deformation gradient, by columns.
    #[inline(always)]
    pub(super) fn deformation(&self) -> [[T; 3]; 3] {
        let (m, one) = (&self.0, self.0[0].constant(1.0));
        [[m[0] + one, m[1], m[2]], [m[4], m[5] + one, m[6]], [m[8], m[9], m[10] + one]]
    }

    /// By the cofactor matrix, so that the two sides of a crease each turn with their own face.
    #[inline(always)]
    pub(super) fn normal(&self, authored: [T; 3]) -> [T; 3] {
        let [x, y, z] = self.deformation();
        unit(combine([cross(y, z), cross(z, x), cross(x, y)], authored), authored)
    }

    #[inline(always)]
    pub(super) fn tangent(&self, [x, y, z, handedness]: [T; 4]) -> [T; 4] {
        let [x, y, z] = unit(combine(self.deformation(), [x, y, z]), [x, y, z]);
        [x, y, z, handedness]
    }
}
