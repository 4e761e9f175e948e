//! Dihedral angles (Grinspun et al., Discrete Shells), and the forces of the moments about them.

use crate::base::index::CheckedIndex;
use crate::base::math::max;
use crate::base::simd::eight::{Row, Wide, load, most, positive, scatter, splat, total};
use crate::base::simd::{Lanes, Select, SimdBase, SimdFloat, SimdMask, f32x8};
use crate::cage::field::Field;
use crate::cage::pass::{Mode, PAIRS, Pass};
use crate::cage::settings::SETTINGS;
use crate::cage::workspace::Bends;
use crate::format::cage::Hinges;
use core::f32::consts::{PI, TAU};

/// A change of angle that can only be a jump across the cut at ±π.
const JUMP: f32 = 4.5;

/// From a hinge's first node to the other three, in edges.
#[inline(always)]
fn arms<S: Lanes>(batch: &Hinges, unit: f32x8<S>, x: &Field) -> [Wide<S>; 3] {
    let (s, [n0, n1, n2, n3], [e, a, b]) = (unit.simd, &batch.nodes, &batch.arms);
    let origin = Wide::gather(s, x, n0);
    [
        Wide::load(s, e) + (Wide::gather(s, x, n1) - origin) * unit,
        Wide::load(s, a) + (Wide::gather(s, x, n2) - origin) * unit,
        Wide::load(s, b) + (Wide::gather(s, x, n3) - origin) * unit,
    ]
}

/// Measures every awake hinge's turn from rest, and clears its moment. With `follow`, the moment of one whose angle
/// has jumped across the cut holds that jump instead. Returns whether any does.
#[inline(always)]
pub(crate) fn measure<S: Lanes>(
    s: S,
    hinges: &[Hinges],
    awake: &[u8],
    edge: f32,
    x: &Field,
    follow: bool,
    [angles, moments]: [&mut [Row]; 2],
) -> bool {
    let (unit, mut jumped) = (splat(s, 1.0 / edge), false);
    for ((batch, awake), (turn, moment)) in hinges.iter().zip(awake).zip(angles.iter_mut().zip(moments)) {
        *moment = [0.0; 8];
        if *awake == 0 {
            continue;
        }
        // A knife edge rests near ±π, and may open across the cut.
        let change = dihedral(arms(batch, unit, x)) - load(s, &batch.angle);
        let change = change.abs().simd_gt(JUMP).select(change - splat(s, TAU).copysign(change), change);
        let since = change - load(s, turn);
        if follow && since.abs().simd_gt(JUMP).any_true() {
            *moment = since.abs().simd_gt(JUMP).select(splat(s, TAU).copysign(since), splat(s, 0.0)).to_array();
            jumped = true;
        }
        *turn = change.to_array();
    }
    jumped
}

/// A blunt ridge that is pressed flat rolls sideways through the metal. One that is already sharper than the mesh
/// resolves cannot, so all of its turn counts as unresolved. A corner, at over twice that angle, stays where it is.
fn rolling(turn: f32, rest: f32) -> f32 {
    let is_ridge = (SETTINGS.resolved_turn..2.0 * SETTINGS.resolved_turn).contains(&rest.abs());
    if is_ridge && turn * rest < 0.0 { SETTINGS.resolved_turn } else { 0.0 }
}

/// Gives each node the sharpest turn of a hinge that holds it, if the mesh does not resolve that. Returns whether
/// there is any.
pub(crate) fn sharpest(hinges: &[Hinges], awake: &[u8], angles: &[Row], nodes: &mut [f32]) -> bool {
    let mut any = false;
    nodes.fill(0.0);
    for ((batch, _), turns) in hinges.iter().zip(awake).zip(angles).filter(|((_, awake), _)| **awake != 0) {
        let turns = turns.iter().zip(batch.angle).map(|(turn, rest)| turn.abs() + rolling(*turn, rest));
        for (lane, turn) in turns.enumerate().filter(|(_, turn)| *turn > SETTINGS.resolved_turn) {
            batch.nodes.iter().for_each(|corner| nodes.put(corner.at(lane), max(nodes.at(corner.at(lane)), turn)));
            any = true;
        }
    }
    any
}

/// Turns the moments that the triangles left into forces. Returns the energy in the stops.
///
/// The matrix takes only the outer product of the angle's gradient (Gauss-Newton), so it is
/// positive semi-definite at any stiffness and any angle.
#[inline(always)]
pub(crate) fn apply<S: Lanes>(
    s: S,
    hinges: &[Hinges],
    awake: &[u8],
    edge: f32,
    [angles, moments, stiffnesses]: [&[Row]; 3],
    pass: &mut Pass,
) -> f32 {
    let (unit, mut energy) = (splat(s, 1.0 / edge), splat(s, 0.0));
    let inputs = angles.iter().zip(moments).enumerate();
    for ((batch, awake), (index, (turn, moment))) in hinges.iter().zip(awake).zip(inputs) {
        if *awake == 0 {
            continue;
        }
        let (rest, stop) = (load(s, &batch.angle), load(s, &batch.stop));
        let angle = rest + load(s, turn);
        let past = positive(angle.abs() - most(splat(s, SETTINGS.shut_angle), rest.abs() + 0.05));
        energy += stop * past * past * 0.5;
        let moment = load(s, moment) + (stop * past).copysign(angle);
        let ([g0, g1, g2, g3], [n0, n1, n2, n3]) = (gradients(arms(batch, unit, pass.x), unit), &batch.nodes);
        (g0 * moment).scatter(pass.gradient, n0);
        (g1 * moment).scatter(pass.gradient, n1);
        (g2 * moment).scatter(pass.gradient, n2);
        (g3 * moment).scatter(pass.gradient, n3);
        if pass.mode == Mode::Linearise {
            let root = (load(s, &stiffnesses.at(index)) + past.simd_gt(0.0).select(stop, splat(s, 0.0))).sqrt();
            let vectors = [(g0 * root).lanes(), (g1 * root).lanes(), (g2 * root).lanes(), (g3 * root).lanes()];
            for (lane, blocks) in batch.blocks.iter().enumerate() {
                for (block, (a, b)) in blocks.iter().zip(PAIRS) {
                    let node = |corner: usize| batch.nodes.get(corner).map_or(0, |nodes| nodes.at(lane));
                    let (row, column) = if node(a) >= node(b) { (a, b) } else { (b, a) };
                    let vector = |corner: usize| vectors.get(corner).and_then(|lanes| lanes.get(lane));
                    if let (Some(row), Some(column)) = (vector(row), vector(column)) {
                        pass.add_products(s, *block, [row], [column], None);
                    }
                }
            }
        }
    }
    total(energy)
}

/// Adds Gershgorin's bound to each node, from the hinges' own stiffness, which their moments hold, and that of the stops
/// that are within a radian.
#[inline(always)]
pub(crate) fn bound<S: Lanes>(
    s: S,
    hinges: &[Hinges],
    awake: &[u8],
    edge: f32,
    x: &Field,
    bends: &Bends,
    nodes: &mut [f32],
) {
    let unit = splat(s, 1.0 / edge);
    let own = bends.moments.iter().zip(&*bends.angles);
    for ((batch, _), (stiffness, turn)) in hinges.iter().zip(awake).zip(own).filter(|((_, awake), _)| **awake != 0) {
        let near = (load(s, &batch.angle) + load(s, turn)).abs().simd_gt(SETTINGS.shut_angle - 1.0);
        let [g0, g1, g2, g3] = gradients(arms(batch, unit, x), unit);
        let lengths @ [a, b, c, d] = [g0.dot(g0).sqrt(), g1.dot(g1).sqrt(), g2.dot(g2).sqrt(), g3.dot(g3).sqrt()];
        let all = (load(s, stiffness) + near.select(load(s, &batch.stop), splat(s, 0.0))) * ((a + b) + (c + d));
        for (length, corner) in lengths.into_iter().zip(&batch.nodes) {
            scatter(all * length, nodes, corner);
        }
    }
}

/// The angle between the wings `a` and `b` about the edge `e`.
#[inline(always)]
fn dihedral<S: Lanes>([e, a, b]: [Wide<S>; 3]) -> f32x8<S> {
    let (na, nb) = (e.cross(a), b.cross(e));
    arctangent((e.dot(e) + 1e-12).sqrt() * b.dot(na), na.dot(nb))
}

/// The gradient of that angle at the four nodes.
#[inline(always)]
fn gradients<S: Lanes>([e, a, b]: [Wide<S>; 3], unit: f32x8<S>) -> [Wide<S>; 4] {
    let (na, nb, squared) = (e.cross(a), b.cross(e), e.dot(e) + 1e-12);
    // A wing that is crushed flat has no normal; the floor keeps its force finite.
    let (floor, scale) = (squared * squared * 1e-6, squared.sqrt() * unit);
    let (ga, gb) = (na * (scale / most(na.dot(na), floor)), nb * (scale / most(nb.dot(nb), floor)));
    let back = splat(unit.simd, -1.0) / squared;
    let ge = ga * (a.dot(e) * back) + gb * (b.dot(e) * back);
    [-(ge + ga + gb), ge, ga, gb]
}

/// `atan2` through the half angle, with polynomial 4.4.49 of Abramowitz and Stegun.
#[inline(always)]
fn arctangent<S: Lanes>(sin: f32x8<S>, cos: f32x8<S>) -> f32x8<S> {
    const TERMS: [f32; 8] =
        [-0.016_165_737, 0.042_909_615, -0.075_289_64, 0.106_562_64, -0.142_089, 0.199_935_51, -0.333_331_45, 1.0];
    let t = sin / ((sin * sin + cos * cos + 1e-28).sqrt() + cos.abs());
    let (squared, mut sum) = (t * t, splat(t.simd, 0.002_866_225_7));
    for term in TERMS {
        sum = sum * squared + term;
    }
    let acute = sum * t * 2.0;
    cos.simd_lt(0.0).select(splat(t.simd, PI).copysign(sin) - acute, acute)
}

impl Hinges {
    /// Fills in [`Hinges::angle`] with the solver's own arithmetic, so that rest is exactly rest.
    pub fn measure_rest(&mut self) {
        let (s, [e, a, b]) = (fearless_simd::Fallback::new(), &self.arms);
        self.angle = dihedral([Wide::load(s, e), Wide::load(s, a), Wide::load(s, b)]).to_array();
    }
}
