//! Keeps an engine's copy of the hulls up to date, as cheaply as it can.

use super::collider::COLLIDER_POINTS;
use super::hulls::{Hulls, Offsets, Point, ROOT};
use super::settings::SETTINGS;
use crate::base::arena::{Arena, claim};
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, all_finite, length, max, min, unit};
use crate::state::State;
use crate::{Budget, Error};
use bytemuck::{Pod, Zeroable};

/// What a call to [`Body::refit`](crate::Body::refit) did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refit {
    /// Whether it reported any hull.
    pub changed: bool,
    /// Whether the budget or an obstacle held something back, so that it should be called again.
    pub pending: bool,
}

/// Planes: a point of each, and its normal.
pub(crate) trait Obstacles: ExactSizeIterator<Item = ([f32; 3], [f32; 3])> + Clone {}

impl<I: ExactSizeIterator<Item = ([f32; 3], [f32; 3])> + Clone> Obstacles for I {}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// Of the shape that the points last went after.
    digest: [u32; 2],
    /// The hulls in use. Zero until a point first moves: they are then those of the shape as baked.
    used: u32,
    is_open: u32,
    /// The calls in a row in which an obstacle has held that shape back.
    held: u32,
    /// Non-zero while hulls wait for the budget.
    behind: u32,
    /// The hull whose turn is next.
    turn: u32,
    /// The hulls that the engine has, if that is more than are in use.
    reported: u32,
    /// At most how far a point has moved since the body was cut up, in metres.
    uncut: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    patch: u32,
    /// At most how far its points have moved since it was reported, in metres. Infinite once it stands for another patch.
    drift: f32,
}

/// Further than any point moves, in metres.
const URGENT: f32 = 1e18;

/// A point as the collider has it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Fitted {
    offset: [f32; 3],
    /// Its latest move, in metres. [`URGENT`] if the engine must hear of that however small it was.
    step: f32,
    lost: u32,
}

struct Record<'m> {
    head: &'m mut Head,
    slots: &'m mut [Slot],
    points: &'m mut [Fitted],
}

fn recorded(points: &[Fitted]) -> impl Offsets {
    |point: &Point| points.get(point.index).filter(|fitted| fitted.lost == 0).map(|fitted| fitted.offset.into())
}

impl Hulls<'_> {
    pub(crate) fn record_bytes(&self) -> usize {
        let mut arena = Arena::measure();
        self.lay_out(&mut arena);
        arena.used()
    }

    fn lay_out<'m>(&self, arena: &mut Arena<'m>) -> Option<Record<'m>> {
        let (head, slots, points) = (arena.one(), arena.take(self.count()), arena.take(self.point_count()));
        Some(Record { head: head?, slots, points })
    }

    #[cfg(feature = "cage")]
    pub(crate) fn is_fitted(&self, state: &State, record: &[u8]) -> bool {
        let head = record.get(..size_of::<Head>()).and_then(|bytes| bytemuck::try_from_bytes::<Head>(bytes).ok());
        head.is_some_and(|head| head.held == 0 && head.behind == 0 && head.digest == self.digest(state))
    }

    /// Of a shape. It is zero for the baked one. Four chains of whole words run side by side.
    fn digest(&self, state: &State) -> [u32; 2] {
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let (rows, rest) = state.displacement.as_flattened().as_chunks::<8>();
        let mut hashes = [0; 4];
        for row in rows {
            for (hash, word) in hashes.iter_mut().zip(bytemuck::cast::<_, [u64; 4]>(*row)) {
                *hash = mix(*hash, word);
            }
        }
        let words = hashes.into_iter().chain(rest.iter().map(|x| x.to_bits().into()));
        bytemuck::cast(words.fold(self.losses(state), mix))
    }

    fn open<'m>(&self, record: &'m mut [u8]) -> Result<Record<'m>, Error> {
        let needed = self.record_bytes();
        self.lay_out(&mut Arena::new(claim(record, needed)?)).ok_or(Error::ShortMemory { needed })
    }

    pub(crate) fn refit(
        &self,
        state: &State,
        record: &mut [u8],
        obstacles: impl Obstacles,
        budget: &mut Budget,
        report: &mut dyn FnMut(usize, &[[f32; 3]]),
    ) -> Result<Refit, Error> {
        match self.plan(state, record, obstacles, budget)? {
            Some(refit) => Ok(refit),
            None => self.report_due(record, budget, report),
        }
    }

    /// The first half of a refit, which calls no engine: it finds the hulls that are due. With `None`,
    /// [`Self::report_due`] must follow.
    pub(crate) fn plan(
        &self,
        state: &State,
        record: &mut [u8],
        obstacles: impl Obstacles,
        budget: &mut Budget,
    ) -> Result<Option<Refit>, Error> {
        let mut record = self.open(record)?;
        if !obstacles.clone().all(|(point, normal)| all_finite(&point) && all_finite(&normal)) {
            return Err(Error::InvalidArgument);
        }
        let now = self.digest(state);
        let held = if now == record.head.digest { record.head.held } else { 0 };
        let retries = held > 0 && (held < SETTINGS.patience || obstacles.len() == 0);
        let moves = now != record.head.digest || retries;
        let idle = !moves && record.head.behind == 0;
        if idle || budget.is_spent() {
            return Ok(Some(Refit { changed: false, pending: !idle }));
        }
        if moves {
            let (step, is_held) = self.follow(state, record.points, obstacles, budget);
            (record.head.digest, record.head.held) = (now, if is_held { held + 1 } else { 0 });
            let is_due = step.is_some() && self.drift(&mut record, budget);
            record.head.uncut += step.unwrap_or(0.0);
            let share = if state.head.awake == 0 { SETTINGS.recut_at_rest } else { SETTINGS.recut_in_motion };
            if is_due && record.head.uncut >= share * self.decomposition.tolerance {
                self.recut(&mut record, budget);
            }
        }
        Ok(None)
    }

    fn least_move(&self) -> f32 {
        SETTINGS.least_move * self.shape.size
    }

    /// Moves the points as far toward the state as the obstacles let them. Returns the longest step if any moved,
    /// which is infinite if one came or went, and whether any was held back.
    fn follow(
        &self,
        state: &State,
        points: &mut [Fitted],
        obstacles: impl Obstacles,
        budget: &mut Budget,
    ) -> (Option<f32>, bool) {
        let scale = min(self.shape.size, 1.0);
        let (slop, overlap) = (SETTINGS.slop * scale, SETTINGS.resting_overlap * scale);
        let (current, mut longest, mut is_held) = (self.current(state), 0.0, false);
        self.points(ROOT).for_each(|point| {
            let Some(fitted) = points.get_mut(point.index) else { return };
            let (before, target) = (Vec3::from(fitted.offset), current(&point));
            if target == Some(before) && fitted.lost == 0 {
                fitted.step = 0.0;
                return;
            }
            let (mut offset, mut held) = (target.unwrap_or(before), false);
            for (on_plane, normal) in obstacles.clone().filter(|_| target.is_some_and(|target| target != before)) {
                let Some(normal) = unit(normal.into()) else { continue };
                let height =
                    |offset: Vec3| (point.rest + offset - (Vec3::from(on_plane) - self.shape.origin)).dot(&normal);
                let excess = height(offset) - max(height(before), slop);
                // What is already well beyond a plane lies beside the neighbour, and not in it.
                if excess > 0.0 && height(before) < overlap {
                    offset -= normal * excess;
                    held |= excess > slop;
                }
            }
            let (step, lost) = (length(offset - before), u32::from(target.is_none()));
            // A neighbour only makes way for what the engine has seen.
            let urgent = lost != fitted.lost || (held && step > 0.25 * slop);
            longest = max(if lost == fitted.lost { step } else { f32::INFINITY }, longest);
            *fitted = Fitted { offset: offset.into(), step: if urgent { URGENT } else { step }, lost };
            is_held |= held;
        });
        budget.spend(points.len().saturating_mul(SETTINGS.visit_cost.saturating_mul(2 + obstacles.len())));
        ((longest > 0.0).then_some(longest), is_held)
    }

    /// Adds the points' steps to the hulls that they are in. Tells whether any hull is due.
    fn drift(&self, record: &mut Record, budget: &mut Budget) -> bool {
        if record.head.used == 0 {
            let baked = self.cut(|_: &Point| Some(Vec3::ZERO));
            record.slots.iter_mut().zip(&baked.patches).for_each(|(slot, &patch)| slot.patch = patch.into());
            record.head.used = baked.patches.len() as u32;
            budget.spend(baked.work);
        }
        let mut due = false;
        for slot in record.slots.iter_mut().take(record.head.used as usize) {
            let patch = self.patch(slot.patch as u16);
            let steps = self.points(slot.patch as u16).map(|point| record.points.at_or_zero(point.index).step);
            let behind = record.points.at_or_zero(patch.opposite).step;
            slot.drift += steps.fold(if patch.backing > 0.0 { patch.backing * behind } else { 0.0 }, max);
            due |= slot.drift > self.least_move();
        }
        budget.spend(record.points.len().saturating_mul(2 * SETTINGS.visit_cost));
        due
    }

    /// Marks the hulls that now stand for another patch.
    fn recut(&self, record: &mut Record, budget: &mut Budget) {
        let (cut, head) = (self.cut(recorded(record.points)), &mut *record.head);
        budget.spend(cut.work);
        let is_same = (head.is_open != 0) == cut.is_open;
        for (index, (slot, &patch)) in (0..).zip(record.slots.iter_mut().zip(&cut.patches)) {
            if !(is_same && index < head.used && slot.patch == u32::from(patch)) {
                *slot = Slot { patch: patch.into(), drift: f32::INFINITY };
            }
        }
        (head.reported, head.used, head.is_open) = (head.used, cut.patches.len() as u32, cut.is_open.into());
        head.uncut = 0.0;
    }

    /// Reports the hulls that stand for another patch or for none, whatever the budget: half of them would leave holes.
    /// Those that have drifted follow in turn, until the budget is spent. A call reports at least one.
    pub(crate) fn report_due(
        &self,
        record: &mut [u8],
        budget: &mut Budget,
        report: &mut dyn FnMut(usize, &[[f32; 3]]),
    ) -> Result<Refit, Error> {
        let Record { head, slots, points } = self.open(record)?;
        let (used, is_open) = (slots.len().min(head.used as usize), head.is_open != 0);
        let (reported, turn) = (core::mem::take(&mut head.reported) as usize, used.min(head.turn as usize));
        let mut changed = false;
        for (index, slot) in slots.iter_mut().enumerate().take(used.max(reported)) {
            if index >= used {
                report(index, &[]);
            } else if slot.drift == f32::INFINITY {
                self.report(slot.patch as u16, points, is_open, budget, |points| report(index, points));
            } else {
                continue;
            }
            (slot.drift, changed) = (0.0, true);
        }
        head.behind = 0;
        for index in (turn..used).chain(0..turn) {
            let Some(slot) = slots.get_mut(index).filter(|slot| slot.drift > self.least_move()) else { continue };
            if changed && budget.is_spent() {
                (head.behind, head.turn) = (1, index as u32);
                break;
            }
            self.report(slot.patch as u16, points, is_open, budget, |points| report(index, points));
            (slot.drift, changed) = (0.0, true);
        }
        Ok(Refit { changed, pending: head.behind != 0 || (1..SETTINGS.patience).contains(&head.held) })
    }

    fn report(&self, patch: u16, points: &[Fitted], is_open: bool, budget: &mut Budget, to: impl FnOnce(&[[f32; 3]])) {
        let mut room = [[0.0; 3]; COLLIDER_POINTS];
        let (corners, work) = self.patch_hull(patch, recorded(points), is_open, &mut room);
        budget.spend(work + SETTINGS.hull_cost + corners.len() * SETTINGS.corner_cost);
        to(corners);
    }
}
