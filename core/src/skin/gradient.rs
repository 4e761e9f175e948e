//! Solves a fit's normal equations in the proxy's principal axes.
//!
//! As in [`blend`](super::blend), the arithmetic is written once, for one proxy or for eight.

use super::blend::{Real, add, combine, cross, dot, scale};
use super::settings::SETTINGS;
use crate::base::math::Vec3;
use crate::base::simd::{Lanes, SimdBase, f32x8};
use crate::format::skin::{LANES, Proxy};

/// As they are stored in a [`Proxy`].
pub(super) struct Axes<T> {
    first: [T; 3],
    second: [T; 3],
    gains: [T; 3],
    lift: T,
}

impl Axes<f32> {
    #[inline(always)]
    pub(super) fn of(&Proxy { axes: [first, second], gains, lift, .. }: &Proxy) -> Self {
        Self { first, second, gains, lift }
    }
}

impl<T: Real> Axes<T> {
    /// Both are by columns.
    #[inline(always)]
    pub(super) fn gradient(self, moment: [[T; 3]; 3]) -> [[T; 3]; 3] {
        let Self { first, second, gains: [gain_1, gain_2, gain_3], lift } = self;
        let (normal, one) = (cross(first, second), lift.constant(1.0));
        let (along_1, along_2) = (scale(combine(moment, first), gain_1), scale(combine(moment, second), gain_2));
        // A sheet says nothing of its thickness, so its normal keeps unit length and stays square to it.
        let swell = add(cross(first, along_2), cross(along_1, add(second, along_2)));
        let growth = lift.constant(2.0) * dot(normal, swell) + dot(swell, swell);
        // The floor fades the normal out as the fan collapses, where its direction is noise.
        let growth = growth.above(SETTINGS.least_area_growth, growth, lift.constant(SETTINGS.least_area_growth));
        let area = (one + growth).root();
        let tilt = scale(subtract(swell, scale(normal, growth / (one + area))), lift / area);
        let mut gradient = [[lift.constant(0.0); 3]; 3];
        add_outer(&mut gradient, along_1, first);
        add_outer(&mut gradient, along_2, second);
        add_outer(&mut gradient, add(scale(combine(moment, normal), gain_3), tilt), normal);
        gradient
    }
}

/// [`Axes::gradient`] of each.
#[inline(always)]
pub(super) fn of_eight<S: Lanes>(
    lanes: S,
    proxies: &[Proxy; LANES],
    moments: &[[Vec3; 3]; LANES],
) -> [[Vec3; 3]; LANES] {
    let axes = Axes {
        first: gather(lanes, proxies, |proxy| proxy.axes[0]),
        second: gather(lanes, proxies, |proxy| proxy.axes[1]),
        gains: gather(lanes, proxies, |proxy| proxy.gains),
        lift: gather(lanes, proxies, |proxy| [proxy.lift; 3])[0],
    };
    let [x, y, z] = axes.gradient([
        gather(lanes, moments, |moment| moment[0].into()),
        gather(lanes, moments, |moment| moment[1].into()),
        gather(lanes, moments, |moment| moment[2].into()),
    ]);
    let mut gradients = [[Vec3::ZERO; 3]; LANES];
    for (gradient, ((x, y), z)) in gradients.iter_mut().zip(scatter(x).into_iter().zip(scatter(y)).zip(scatter(z))) {
        *gradient = [x, y, z];
    }
    gradients
}

#[inline(always)]
fn gather<S: Lanes, T>(lanes: S, items: &[T; LANES], read: impl Fn(&T) -> [f32; 3]) -> [f32x8<S>; 3] {
    let [mut xs, mut ys, mut zs] = [[0.0; LANES]; 3];
    for (item, ((x, y), z)) in items.iter().zip(xs.iter_mut().zip(&mut ys).zip(&mut zs)) {
        [*x, *y, *z] = read(item);
    }
    [f32x8::load_array(lanes, xs), f32x8::load_array(lanes, ys), f32x8::load_array(lanes, zs)]
}

#[inline(always)]
fn scatter<S: Lanes>([xs, ys, zs]: [f32x8<S>; 3]) -> [Vec3; LANES] {
    let mut vectors = [Vec3::ZERO; LANES];
    for (vector, ((&x, &y), &z)) in vectors.iter_mut().zip(xs.as_slice().iter().zip(ys.as_slice()).zip(zs.as_slice())) {
        *vector = Vec3::new(x, y, z);
    }
    vectors
}

#[inline(always)]
fn add_outer<T: Real>([x, y, z]: &mut [[T; 3]; 3], a: [T; 3], b: [T; 3]) {
    *x = add(*x, scale(a, b[0]));
    *y = add(*y, scale(a, b[1]));
    *z = add(*z, scale(a, b[2]));
}

#[inline(always)]
fn subtract<T: Real>([a, b, c]: [T; 3], [x, y, z]: [T; 3]) -> [T; 3] {
    [a - x, b - y, c - z]
}
