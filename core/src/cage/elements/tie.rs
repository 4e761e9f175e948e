//! Alignment springs, which hold a shell to its filling. They slip at the force that crushes the
//! filling under one node, and peel off far sooner, so the shell can dent and buckle outward finer
//! than the tetrahedra.

use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, flush, length};
use crate::base::simd::eight::{Wide, deposit, fetch, least, most, splat, total};
use crate::base::simd::{Lanes, Select, SimdBase, SimdFloat, SimdMask, f32x4};
use crate::cage::field::Field;
use crate::cage::pass::{Mode, PAIRS, Pass, padded, vector};
use crate::format::cage::Tie;

impl Tie {
    pub(crate) fn is_awake(&self, active: &[u8]) -> bool {
        self.nodes.iter().any(|node| active.at(*node) != 0)
    }

    #[inline(always)]
    fn extension<S: Lanes>(&self, s: S, x: &Field) -> f32x4<S> {
        // The weights sum to zero, so measuring from the shell's node keeps f32's digits.
        let ([own, a, b, c, d, _], [_, t, u, v, w]) = (self.nodes, self.weights);
        let origin = fetch(s, x, own);
        ((fetch(s, x, a) - origin) * t + (fetch(s, x, b) - origin) * u)
            + ((fetch(s, x, c) - origin) * v + (fetch(s, x, d) - origin) * w)
    }

    #[inline(always)]
    fn pull<S: Lanes>(&self, force: f32x4<S>, gradient: &mut Field) {
        let ([own, a, b, c, d, _], [first, t, u, v, w]) = (self.nodes, self.weights);
        deposit(force * first, gradient, own);
        deposit(force * t, gradient, a);
        deposit(force * u, gradient, b);
        deposit(force * v, gradient, c);
        deposit(force * w, gradient, d);
    }

    /// What [`Tie::visit`] does in an explicit step, for eight ties at once and with no branch on any one of them.
    #[inline(always)]
    pub(crate) fn flow<S: Lanes>(s: S, ties: &[Self; 8], slips: &mut [[f32; 3]; 8], pass: &mut Pass) -> f32 {
        let [mut stretches, mut normals, mut limits] = [[f32x4::splat(s, 0.0); 8]; 3];
        let lanes = stretches.iter_mut().zip(normals.iter_mut().zip(&mut limits));
        for ((tie, &[x, y, z]), (stretch, (normal, limit))) in ties.iter().zip(&*slips).zip(lanes) {
            let ([a, b, c], [pressed, slid, peeled]) = (tie.normal, tie.limits);
            *stretch = tie.extension(s, pass.x) - f32x4::load_array(s, [x, y, z, 0.0]);
            *normal = f32x4::load_array(s, [tie.stiffness, a, b, c]);
            *limit = f32x4::load_array(s, [c, pressed, slid, peeled]);
        }
        let (Wide { x: stiffness, y: a, z: b }, c) = Wide::from_lanes(normals);
        let (Wide { y: pressed, z: slid, .. }, peeled) = Wide::from_lanes(limits);
        let (trial, normal) = (Wide::from_lanes(stretches).0 * stiffness, Wide { x: a, y: b, z: c });
        let lift = trial.dot(normal);
        let (upright, along) = (most(least(lift, peeled), -pressed), trial - normal * lift);
        let (sideways, slips_off) = (along.dot(along), lift.simd_gt(peeled) | lift.simd_lt(-pressed));
        let (mut force, mut work) = (trial, 0.0);
        let slides = sideways.simd_gt(slid * slid);
        if (slips_off | slides).any_true() {
            let kept = slides.select(slid / (sideways + 1e-30).sqrt(), splat(s, 1.0));
            force = normal * upright + along * kept;
            let compliance = splat(s, 1.0) / most(stiffness, splat(s, 1e-18));
            let slip = normal * ((lift - upright) * compliance) + along * ((-kept + 1.0) * compliance);
            work = total(slip.dot(force));
            for (slipped, slip) in slips.iter_mut().zip(slip.lanes()) {
                *slipped = (Vec3::from(*slipped) + vector(slip.to_array())).map(flush).into();
            }
        }
        for (tie, force) in ties.iter().zip(force.lanes()) {
            tie.pull(force, pass.gradient);
        }
        work
    }

    /// The spring's potential, or when committing, its plastic work.
    #[inline(always)]
    pub(crate) fn visit<S: Lanes>(&self, s: S, slipped: &mut [f32; 3], pass: &mut Pass) -> f32 {
        let extension = vector(self.extension(s, pass.x).to_array());
        if pass.mode == Mode::Anneal {
            *slipped = extension.map(flush).into();
            return 0.0;
        }
        let (elastic, normal) = (extension - Vec3::from(*slipped), Vec3::from(self.normal));
        let (lift, [pressed, slid, peeled]) = (elastic.dot(&normal), self.limits);
        let (across, along) = (normal * lift, elastic - normal * lift);
        let (upright, sideways) =
            (self.slip(lift.abs(), if lift > 0.0 { peeled } else { pressed }), self.slip(length(along), slid));
        let held = across * upright.kept + along * sideways.kept;
        let work = upright.work + sideways.work;
        if pass.mode.commits() && work > 0.0 {
            *slipped = (Vec3::from(*slipped) + (elastic - held)).map(flush).into();
        }
        if !pass.mode.has_forces() {
            return work;
        }
        self.pull(f32x4::load_array(s, padded(held)) * self.stiffness, pass.gradient);
        if pass.mode == Mode::Linearise {
            for (block, (a, b)) in self.blocks.iter().zip(PAIRS) {
                let stiffness = self.stiffness * self.weights.at(a) * self.weights.at(b);
                pass.stiffen(*block, normal, stiffness * (upright.kept - sideways.kept), stiffness * sideways.kept);
            }
        }
        if pass.mode == Mode::Flow { work } else { 0.5 * self.stiffness * held.dot(&held) + work }
    }

    /// Adds Gershgorin's bound on each node's stiffness.
    pub(crate) fn bound(&self, stiffness: &mut [f32]) {
        let all = self.weights.iter().fold(0.0, |sum, weight| sum + weight.abs());
        for (node, weight) in self.nodes.iter().zip(self.weights) {
            stiffness.put(*node, stiffness.at(*node) + self.stiffness * all * weight.abs());
        }
    }

    #[inline(always)]
    fn slip(&self, stretch: f32, limit: f32) -> Slip {
        let trial = stretch * self.stiffness;
        if trial > limit {
            Slip { kept: limit / trial, work: limit * (stretch - limit / self.stiffness) }
        } else {
            Slip { kept: 1.0, work: 0.0 }
        }
    }
}

struct Slip {
    /// The share of the stretch that stays elastic.
    kept: f32,
    work: f32,
}
