//! Eight scalars or vectors at a time, for kernels that take one element a lane.

use super::transpose::transpose_halves;
use super::{Lanes, Select, SimdBase, f32x4, f32x8};
use crate::base::index::{CheckedIndex, check_index};
use core::ops::{Add, Mul, Neg, Sub};

pub(crate) use super::extremes::{least, most, positive};

/// One value for each of eight elements, as it lies in memory.
pub(crate) type Row = [f32; 8];

#[inline(always)]
pub(crate) fn load<S: Lanes>(s: S, row: &Row) -> f32x8<S> {
    f32x8::load_array_ref(s, row)
}

#[inline(always)]
pub(crate) fn splat<S: Lanes>(s: S, x: f32) -> f32x8<S> {
    f32x8::splat(s, x)
}

/// The wide form of [`crate::base::math::flush`].
#[inline(always)]
pub(crate) fn flushed<S: Lanes>(a: f32x8<S>) -> Row {
    a.abs().simd_gt(1e-18).select(a, splat(a.simd, 0.0)).to_array()
}

/// Sums the lanes in a fixed order.
#[inline(always)]
pub(crate) fn total<S: Lanes>(a: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h] = a.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// Eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Lanes> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Lanes> Wide<S> {
    #[inline(always)]
    pub(crate) fn splat(s: S, [x, y, z]: [f32; 3]) -> Self {
        Self { x: splat(s, x), y: splat(s, y), z: splat(s, z) }
    }

    #[inline(always)]
    pub(crate) fn load(s: S, [x, y, z]: &[Row; 3]) -> Self {
        Self { x: load(s, x), y: load(s, y), z: load(s, z) }
    }

    /// Zeros if any node strays.
    #[inline(always)]
    pub(crate) fn gather(s: S, from: &[[f32; 4]], nodes: &[u16; 8]) -> Self {
        if !are_within(nodes, from.len()) {
            return Self::splat(s, [0.0; 3]);
        }
        // SAFETY: every node is below the length.
        let fetch = |node: &u16| f32x4::load_array_ref(s, unsafe { from.get_unchecked(reread(node)) });
        let [a, b, c, d, e, f, g, h] = nodes;
        Self::from_lanes([fetch(a), fetch(b), fetch(c), fetch(d), fetch(e), fetch(f), fetch(g), fetch(h)]).0
    }

    /// From one vector for each lane. Their fourth numbers come apart.
    #[inline(always)]
    pub(crate) fn from_lanes([a, b, c, d, e, f, g, h]: [f32x4<S>; 8]) -> (Self, f32x8<S>) {
        let s = a.simd;
        let [x, y, z, w] = transpose_halves([
            s.combine_f32x4(a, e),
            s.combine_f32x4(b, f),
            s.combine_f32x4(c, g),
            s.combine_f32x4(d, h),
        ]);
        (Self { x, y, z }, w)
    }

    /// One padded vector for each lane.
    #[inline(always)]
    pub(crate) fn lanes(self) -> [f32x4<S>; 8] {
        let s = self.x.simd;
        let [ae, bf, cg, dh] = transpose_halves([self.x, self.y, self.z, splat(s, 0.0)]);
        let ((a, e), (b, f), (c, g), (d, h)) =
            (s.split_f32x8(ae), s.split_f32x8(bf), s.split_f32x8(cg), s.split_f32x8(dh));
        [a, b, c, d, e, f, g, h]
    }

    /// Adds each lane to its node, in lane order. Nothing is added if any node strays.
    #[inline(always)]
    pub(crate) fn scatter(self, to: &mut [[f32; 4]], nodes: &[u16; 8]) {
        if !are_within(nodes, to.len()) {
            return;
        }
        for (lane, node) in self.lanes().iter().zip(nodes) {
            // SAFETY: every node is below the length.
            let sum = unsafe { to.get_unchecked_mut(reread(node)) };
            *sum = (f32x4::load_array_ref(lane.simd, sum) + *lane).to_array();
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub(crate) fn cross(self, o: Self) -> Self {
        Self { x: self.y * o.z - self.z * o.y, y: self.z * o.x - self.x * o.z, z: self.x * o.y - self.y * o.x }
    }
}

/// Adds a padded vector to a node's.
#[inline(always)]
pub(crate) fn deposit<S: Lanes>(vector: f32x4<S>, to: &mut [[f32; 4]], node: u16) {
    if let Some(sum) = to.get_mut(usize::from(node)) {
        *sum = (f32x4::load_array_ref(vector.simd, sum) + vector).to_array();
    }
}

/// A node's padded vector.
#[inline(always)]
pub(crate) fn fetch<S: Lanes>(s: S, from: &[[f32; 4]], node: u16) -> f32x4<S> {
    f32x4::load_array_ref(s, from.get(usize::from(node)).unwrap_or(&[0.0; 4]))
}

/// One scalar for each lane. An index past the end stands for none, and reads zero.
#[inline(always)]
pub(crate) fn gather<S: Lanes>(s: S, from: &[f32], indices: &[impl Copy + Into<u32>; 8]) -> f32x8<S> {
    let mut row = [0.0; 8];
    for (value, index) in row.iter_mut().zip(indices) {
        *value = from.at_or_zero((*index).into() as usize);
    }
    load(s, &row)
}

/// Adds each lane to its own scalar, in lane order.
#[inline(always)]
pub(crate) fn scatter<S: Lanes>(values: f32x8<S>, to: &mut [f32], indices: &[impl Copy + Into<u32>; 8]) {
    for (value, index) in values.to_array().iter().zip(indices) {
        if let Some(sum) = to.get_mut((*index).into() as usize) {
            *sum += value;
        }
    }
}

/// One check for all eight, which compiles to a few vector instructions. A check for each took a third of the cage's time.
#[inline(always)]
fn are_within(nodes: &[u16; 8], len: usize) -> bool {
    let greatest = nodes.iter().fold(0, |greatest: u16, node| greatest.max(*node));
    check_index(usize::from(greatest), len);
    usize::from(greatest) < len
}

/// Loads a node's number again. The compiler would pick it out of the vector that was checked, which is slower.
#[inline(always)]
fn reread(node: &u16) -> usize {
    // SAFETY: a reference is valid to read.
    usize::from(unsafe { core::ptr::read_volatile(node) })
}

impl<S: Lanes> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, o: Self) -> Self {
        Self { x: self.x + o.x, y: self.y + o.y, z: self.z + o.z }
    }
}

impl<S: Lanes> Sub for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, o: Self) -> Self {
        Self { x: self.x - o.x, y: self.y - o.y, z: self.z - o.z }
    }
}

impl<S: Lanes> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<S: Lanes> Mul<f32x8<S>> for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, k: f32x8<S>) -> Self {
        Self { x: self.x * k, y: self.y * k, z: self.z * k }
    }
}
