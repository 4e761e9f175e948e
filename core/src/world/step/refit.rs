//! Brings the props' colliders and masses up to date.

use super::actor::{Actor, Fitting, Prop};
use super::command::{Command, VelocityChange};
use super::contact::Contact;
use super::frame::Step;
use super::notch::notches;
use crate::base::index::{CheckedIndex, copy};
use crate::base::math::Vec3;
use crate::base::rigid::{Twist, apply, solve};
use crate::world::Rigid;
use crate::world::settings::SETTINGS;
use crate::{Budget, COLLIDER_POINTS, MassProperties, Refit};
use bytemuck::Zeroable;
use heapless::Vec;

/// The most planes that hold a collider back as it grows.
const MOST_PLANES: usize = 24;

impl Step<'_, '_> {
    /// The units to keep for the colliders that are due. For a few frames they give way to a hit that is under way.
    pub(super) fn refit_reserve(&self) -> u64 {
        let props = || self.actors.iter().filter_map(|actor| Some((actor.prop.as_ref()?, actor.notes.moved)));
        let patience = if props().any(|(it, _)| it.record.playing.unspent > 0.0) { SETTINGS.unfit_frames } else { 0 };
        let due = props().filter(|(Prop { record, .. }, moved)| {
            !record.playing.is_on() && (*moved || record.unfit > 0) && record.unfit >= patience
        });
        due.map(|(prop, _)| prop.refit_cost()).sum::<u64>().min(self.budget.left() / 2)
    }

    /// Finds the hulls that are due, side by side, for as many props as the budget is likely to serve. Those take turns.
    pub(super) fn plan_refits(&mut self) {
        let (count, mut left, mut is_any_due) = (self.actors.len(), self.budget.left(), false);
        let first = (self.number as usize).checked_rem(count).unwrap_or(0);
        for index in (first..count).chain(0..first) {
            let Some(Actor { prop: Some(prop), notes, .. }) = self.actors.get_mut(index) else { continue };
            let asset = prop.body.asset;
            // The engine has stopped a queued crash, so its collider can wait for the end of the hit.
            let waits = prop.record.playing.is_on() && notes.lost.is_none();
            notes.fitting = if waits || asset.hulls().is_fitted(&prop.body.state, prop.fit) {
                Fitting::Done(Refit { changed: false, pending: false })
            } else if left == 0
                || (left < prop.refit_cost() / 2 && (is_any_due || prop.record.unfit < SETTINGS.unfit_frames))
            {
                Fitting::Late
            } else {
                (left, is_any_due) = (left.saturating_sub(prop.refit_cost()), true);
                Fitting::Due
            };
        }
        let (contacts, due) = (&*self.contacts, self.actors.iter_mut().enumerate());
        self.threads
            .each(due.filter(|(_, it)| it.notes.fitting == Fitting::Due), |(at, it)| it.plan_refit(*at, contacts));
        self.actors.iter_mut().for_each(|actor| self.budget.draw(core::mem::take(&mut actor.notes.spent)));
    }

    /// Gives a prop its new hulls and mass. Its body keeps its momentum, less what it lost with parts.
    pub(super) fn refit(&mut self, index: usize) {
        let Some(Actor { prop: Some(prop), notes, .. }) = self.actors.get(index) else { return };
        let is_idle = prop.body.is_settled() && matches!(notes.fitting, Fitting::Done(Refit { pending: false, .. }));
        let is_seated = !is_idle && prop.record.seats.iter().any(|seat| seat.outward != [0.0; 3]);
        let notches = if is_seated { notches(self.actors, self.contacts, index) } else { Vec::new() };
        let Some(Actor { id, rigid, prop: Some(prop), notes, .. }) = self.actors.get_mut(index) else { return };
        let (collider, emit, asset, lost) = (*id, &mut *self.emit, prop.body.asset, notes.lost);
        let mut hull = |index, points: &[[f32; 3]]| {
            let mut room = [[0.0; 3]; COLLIDER_POINTS];
            let cut = room.span_mut(0..points.len());
            copy(cut, points);
            notches.iter().for_each(|notch| notch.cut(cut, SETTINGS.probe_depth * asset.shape.size));
            emit(Command::Hull { collider, index, points: cut });
        };
        let refit = match notes.fitting {
            Fitting::Done(refit) => Ok(refit),
            Fitting::Late => Ok(Refit { changed: false, pending: true }),
            Fitting::Due => asset.hulls().report_due(prop.fit, self.budget, &mut hull),
        };
        let Ok(refit) = refit else { return };
        notes.moved |= refit.changed || lost.is_some();
        let is_late = refit.pending && (notes.fitting == Fitting::Late || self.budget.is_spent());
        prop.record.unfit = if is_late { prop.record.unfit.saturating_add(1) } else { 0 };
        notes.watch |= refit.pending || !prop.body.is_settled();
        if prop.body.is_settled() && !refit.pending {
            prop.record.seats = Zeroable::zeroed();
        }
        // What lies in its dent is kept out of the hulls until it has sprung back.
        notes.needs_surroundings |= prop.record.episode.is_on() || (!notches.is_empty() && notes.watch);
        if refit.changed || lost.is_some() {
            let mass = prop.body.mass_properties();
            emit(Command::Mass { collider, mass });
            // Pieces take their own share of the angular momentum along.
            let change = match lost {
                Some(lost) => {
                    Twist { linear: -lost * rigid.inverse_mass_with(&mass, prop.record.mass), angular: Vec3::ZERO }
                }
                None => Twist {
                    linear: Vec3::ZERO,
                    angular: spin_change(rigid, prop.record.inertia, &mass).unwrap_or(Vec3::ZERO),
                },
            };
            if change != Twist::default() {
                emit(Command::Push { collider, before: VelocityChange::default(), after: VelocityChange::of(change) });
            }
            (prop.record.mass, prop.record.inertia) = (mass.mass, mass.inertia);
        }
    }
}

impl Prop<'_> {
    fn refit_cost(&self) -> u64 {
        SETTINGS.refit_cost * self.body.asset.shape.nodes() as u64
    }
}

impl Actor<'_> {
    fn plan_refit(&mut self, index: usize, contacts: &[Contact]) {
        let Self { rigid, prop: Some(prop), notes, .. } = self else { return };
        // The engine meets nothing that an island has played.
        let mut planes: Vec<_, MOST_PLANES> = Vec::new();
        for contact in contacts.iter().filter(|contact| !contact.is_taken) {
            let Some(((side, _), gap)) = contact.across(index).zip(contact.gap()) else { continue };
            let (point, outward) = contact.on(side);
            _ = planes
                .push((rigid.local_point(point + outward * gap.max(0.0)).into(), rigid.local_vector(outward).into()));
        }
        let mut budget = Budget::unlimited();
        let planned = prop.body.asset.hulls().plan(&prop.body.state, prop.fit, planes.iter().copied(), &mut budget);
        notes.fitting = planned.map_or(Fitting::Late, |done| done.map_or(Fitting::Due, Fitting::Done));
        notes.spent = budget.done();
    }
}

/// What keeps the angular momentum of a body whose inertia changes, if the prop is all of it.
fn spin_change(rigid: &Rigid, before: [[f32; 3]; 3], mass: &MassProperties) -> Option<Vec3> {
    ((mass.mass * rigid.inverse_mass - 1.0).abs() < 1e-3).then_some(())?;
    let momentum = apply(before.map(Vec3::from), rigid.local_vector(rigid.spin));
    Some(rigid.world_vector(solve(mass.inertia.map(Vec3::from), momentum)?) - rigid.spin)
}

impl Rigid {
    /// Of its body, once a prop of so many kilograms has the new `mass`.
    fn inverse_mass_with(&self, mass: &MassProperties, before: f32) -> f32 {
        if self.inverse_mass == 0.0 {
            return 0.0;
        }
        1.0 / ((1.0 / self.inverse_mass - before).max(0.0) + mass.mass)
    }
}
