//! The work that each prop does alone, and so side by side with the others.
//!
//! The budget is shared out beforehand, and a step that is cut short keeps a slot of the scratch to itself. So the
//! bits do not depend on the threads.

use super::actor::{Actor, Task, Turn};
use super::frame::Step;
use super::queue::Queue;
use super::record::{Episode, Playing};
use crate::Budget;
use crate::base::arena::CACHE_LINE;
use crate::world::settings::SETTINGS;
use bytemuck::Zeroable;

impl Step<'_, '_> {
    /// Advances the props that play a hit, that the game has edited, that the weather has loaded, or that spring back.
    /// Impacts come first.
    pub(super) fn advance_props(&mut self, queue: &Queue) {
        let dt = self.paced();
        for Actor { id, prop, notes, .. } in self.actors.iter_mut() {
            let Some(prop) = prop else { continue };
            if notes.turn == Turn::Played || prop.body.is_settled() {
                prop.record.playing = Playing::zeroed();
            }
            if notes.turn != Turn::Played {
                prop.record.episode = Episode::zeroed();
                notes.slice = (!prop.body.is_settled() && !queue.waits_for(*id)).then(|| prop.body.slice());
            }
            let playing = &mut prop.record.playing;
            if playing.is_on() && self.dt > 0.0 {
                (playing.seconds, playing.frames) = (playing.seconds + self.dt, playing.frames + 1.0);
            }
        }
        let served = self.advance_impacts(dt);

        // One slot is left to the impacts. A step that is cut short stays in its own, so none follows it there.
        let slots = self.slots().1;
        let is_resumed = |actor: &&mut Actor| actor.notes.slice.is_some_and(|slice| slice.is_resumed);
        let is_starved = |actor: &mut Actor| {
            actor.prop.as_ref().is_some_and(|it| it.record.waited(self.number) > SETTINGS.unfit_frames)
        };
        // With one slot alone, a step that has waited long is tried all the same, and is finished once it has been lost too often.
        let shares = slots == 1
            && (!served || self.budget.is_unlimited() || self.actors.iter_mut().filter(is_resumed).any(is_starved));
        let kept = if shares { 1 } else { slots - 1 };
        while !self.budget.is_spent() {
            let count = self.actors.iter_mut().filter(is_resumed).take(kept).count();
            for actor in self.actors.iter_mut().filter(is_resumed).take(count) {
                (actor.notes.slice, actor.notes.task) =
                    (None, Some(Task::Advance(dt, self.budget.share(count as u64))));
            }
            if count == 0 || self.run_in_slots(count, true) {
                break;
            }
        }
    }

    /// Shares the budget among as many impacts as it has a slice for, and tells whether any was served. They take
    /// turns, and those that matter more get more turns.
    fn advance_impacts(&mut self, dt: f32) -> bool {
        let (left, mut taken, mut count) = (self.budget.left(), 0, 0);
        while !self.budget.is_spent() {
            let need = |actor: &Actor| actor.prop.as_ref().map_or(0.0, |prop| prop.record.need(self.number));
            let waits = |it: &&mut Actor| it.notes.task.is_none() && it.notes.slice.is_some_and(|it| !it.is_resumed);
            let next = self.actors.iter_mut().filter(waits).reduce(|a, b| if need(b) > need(a) { b } else { a });
            let Some((units, next)) = next.and_then(|next| Some((next.notes.slice?.units as u64, next))) else { break };
            // The first may overdraw: by half of a slice, or by all of it once it has been passed over twice.
            let is_starved = next.prop.as_ref().is_some_and(|prop| prop.record.waited(self.number) > 1);
            if taken + units > left && (count > 0 || !(units / 2 <= left || is_starved)) {
                break;
            }
            (next.notes.task, taken, count) = (Some(Task::Advance(dt, Budget::new(0))), taken + units, count + 1);
        }
        for Actor { notes, .. } in self.actors.iter_mut().filter(|actor| actor.notes.task.is_some()) {
            (notes.slice, notes.task) = (None, Some(Task::Advance(dt, self.budget.share(count))));
        }
        self.run_tasks();
        count > 0
    }

    /// The bytes of a slot that suits every prop, and how many the scratch has.
    fn slots(&self) -> (usize, usize) {
        let bytes = (self.scratch_bytes & !(CACHE_LINE - 1)).saturating_add(CACHE_LINE);
        (bytes, self.scratch.len().checked_div(bytes).unwrap_or(0).max(1))
    }

    /// Runs the tasks that keep nothing in the scratch, clear of the slots of those that do.
    pub(super) fn run_tasks(&mut self) {
        if self.actors.iter().all(|actor| actor.notes.task.is_none()) {
            return;
        }
        let props = self.actors.iter_mut().filter_map(|actor| actor.prop.as_mut());
        let kept = props.map(|prop| !prop.body.is_settled() && prop.body.slice().is_resumed).filter(|it| *it).count();
        // The same with no threads: a hit that ends in a step which is cut short must leave it in the same slot.
        self.run_in_slots(self.slots().1.saturating_sub(kept).max(1), false);
    }

    /// Runs all tasks, so many at a time, in the slots at the start of the scratch or at its end. Tells whether any
    /// ran out of budget.
    fn run_in_slots(&mut self, count: usize, at_end: bool) -> bool {
        let ((bytes, slots), number) = (self.slots(), self.number);
        let has_task = |actor: &&mut Actor| actor.notes.task.is_some();
        if slots == 1 {
            self.actors.iter_mut().filter(has_task).for_each(|actor| actor.work(self.scratch, number));
        }
        while self.actors.iter().any(|actor| actor.notes.task.is_some()) {
            let first = if at_end { slots.saturating_sub(count) } else { 0 };
            let mut room = self.scratch.get_mut(first * bytes..slots.min(first + count) * bytes).unwrap_or_default();
            let slots = core::iter::from_fn(|| room.split_off_mut(room.len().checked_sub(bytes)?..));
            let tasks = slots.zip(self.actors.iter_mut().filter(has_task));
            self.threads.each(tasks, |(scratch, actor)| actor.work(scratch, number));
        }
        self.actors.iter_mut().fold(false, |any, Actor { notes, .. }| {
            self.budget.draw(core::mem::take(&mut notes.spent));
            core::mem::take(&mut notes.is_cut_short) || any
        })
    }
}

impl Actor<'_> {
    fn work(&mut self, scratch: &mut [u8], number: u32) {
        let (Some(task), Self { prop: Some(prop), notes, .. }) = (self.notes.task.take(), self) else { return };
        let (body, record) = (&mut prop.body, &mut *prop.record);
        let (before, given) =
            (body.absorbed(), if let Task::Advance(_, budget) = task { budget } else { Budget::unlimited() });
        let mut budget = given;
        notes.moved |= match task {
            Task::Press(hit) => body.press(&hit, &mut budget, scratch).unwrap_or_default(),
            Task::Hasten => body.hasten(&mut budget, scratch),
            Task::Advance(dt, _) => body.advance(dt, &mut budget, scratch).is_ok_and(|progress| progress.moved()),
        };
        (notes.spent, notes.is_cut_short) = (budget.done(), budget.is_spent());
        if let Task::Advance(..) = task {
            // Springing back does a little work, and disproves nothing.
            if record.proven_at == before && !body.is_struck() && !record.playing.is_on() {
                record.proven_at = body.absorbed();
            }
            if given.left() > 0 {
                record.served_at = number.wrapping_add(1);
            }
            if body.is_settled() {
                record.playing = Playing::zeroed();
            } else if record.playing.is_on() {
                let (slice, visible) = (body.slice(), SETTINGS.least_move * body.asset.shape.size);
                (record.playing.unspent, record.playing.has_shown) =
                    (slice.unspent, u32::from(slice.excursion >= visible));
            }
        } else {
            notes.last_pressed = body.absorbed() - before;
            notes.pressed += notes.last_pressed;
        }
    }
}
