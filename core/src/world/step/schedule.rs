//! Gives each queued crash its dents in the frame in which it comes, under a budget that cannot play them all.
//!
//! The sides that matter most become hits on their cages, as far as those can start at once and end in time. Every
//! other side takes its cheap dent.

use super::actor::{Actor, Task};
use super::frame::{Allowance, Step, find};
use super::queue::{Entry, Queue, actors_of};
use super::record::Playing;
use crate::base::index::CheckedIndex;
use crate::base::math::{max, sqrt};
use crate::world::settings::SETTINGS;
use bytemuck::Zeroable;

/// What the cages can still take on, in units of work.
#[derive(Clone, Copy)]
struct Room {
    /// For whole hits, until they are due.
    total: f32,
    /// For one slice of each, until the last must have begun to show.
    slices: f32,
}

impl Room {
    fn less(self, playing: &Playing) -> Self {
        Self { total: self.total - playing.cost * sqrt(playing.unspent), slices: self.slices - playing.slice }
    }

    fn is_enough(&self) -> bool {
        self.total >= 0.0 && self.slices >= 0.0
    }
}

impl Actor<'_> {
    /// The hit that its cage plays, unless that is about to be hastened.
    fn playing(&self) -> Option<&Playing> {
        self.prop.as_ref().map(|prop| &prop.record.playing).filter(|it| it.is_on() && !self.notes.is_hastened)
    }
}

impl Step<'_, '_> {
    /// Finishes the crashes that wait, which come strongest first.
    pub(super) fn schedule(&mut self, queue: &mut Queue, allowance: Allowance) {
        for actor in self.actors.iter_mut() {
            actor.notes.is_hastened = actor.playing().is_some_and(|playing| playing.seconds >= SETTINGS.longest_hit);
        }
        // Cheap dents may overdraw the budget by as much again. Any that are left then come in the next frame.
        let mut left = self.budget.left() as f32 + allowance.now;
        for entry in &mut queue.entries {
            entry.is_due = entry.is_waiting() && left > 0.0;
            if entry.is_due {
                left -= self.choose(entry, max(allowance.now, allowance.usual));
            }
        }
        // What is left of a hit once its striker is spent hardly shows, and must not slow another.
        let hits = || self.actors.iter().filter_map(Actor::playing).chain(self.actors.iter().map(|it| &it.notes.claim));
        if hits().any(|it| it.unspent > 0.0) && hits().map(|it| it.slice).sum::<f32>() > allowance.now {
            for actor in self.actors.iter_mut() {
                actor.notes.is_hastened |= actor.playing().is_some_and(|playing| playing.unspent == 0.0);
            }
        }
        self.hasten();
        // In each round a prop takes one dent, so that the props of a round can take theirs side by side.
        while queue.entries.iter().any(|entry| entry.is_due) {
            queue.entries.iter_mut().filter(|entry| entry.is_due).for_each(|entry| self.begin_layer(entry));
            self.run_tasks();
            for entry in &mut queue.entries {
                let Some(index) = entry.pressing.take() else { continue };
                let absorbed = self.actors.get(index).map_or(0.0, |actor| actor.notes.last_pressed);
                entry.crash.end_layer(absorbed);
                entry.is_due = entry.is_waiting();
            }
        }
    }

    /// Ends the hits that have not shown by the end of their last frame for that.
    pub(super) fn hasten_unseen(&mut self) {
        for actor in self.actors.iter_mut().filter(|_| !self.budget.is_unlimited()) {
            actor.notes.is_hastened =
                actor.playing().is_some_and(|it| it.has_shown == 0 && it.frames > SETTINGS.showing_frames);
        }
        self.hasten();
    }

    fn hasten(&mut self) {
        for actor in self.actors.iter_mut().filter(|actor| actor.notes.is_hastened) {
            (actor.notes.task, actor.notes.is_hastened) = (Some(Task::Hasten), false);
            actor.prop.iter_mut().for_each(|prop| prop.record.playing = Playing::zeroed());
        }
        self.run_tasks();
    }

    /// Decides which sides of a crash go to their cages. Returns the units that it will take in this frame.
    fn choose(&mut self, entry: &mut Entry, allowance: f32) -> f32 {
        let mut cost = 0.0;
        for (side, (id, on_cage)) in entry.colliders.into_iter().zip(&mut entry.on_cage).enumerate() {
            let Some(index) = find(self.actors, id) else { continue };
            let Some(actor) = self.actors.get_mut(index).filter(|actor| actor.yielding().is_some()) else { continue };
            let energy = entry.crash.offer(side);
            let (weight, is_claimed) = (energy * actor.priority, actor.notes.claim.is_on());
            let Some(body) = actor.prop.as_mut().map(|prop| &mut prop.body) else { continue };
            cost += (SETTINGS.strike_cost * body.asset.shape.nodes()) as f32;
            let Some(cage) = body.asset.method.cage() else { continue };
            let (slice, whole) = (body.slice().units as f32, cage.hit_cost(energy));
            let claim = Playing { weight, cost: whole, slice, seconds: 1e-6, frames: 0.0, unspent: 1.0, has_shown: 0 };
            *on_cage = weight > 0.0 && !is_claimed && self.make_room(index, claim, allowance);
            cost += if *on_cage { 0.0 } else { cage.press_cost() as f32 };
        }
        cost
    }

    /// Claims time for a hit on an actor's cage, and hastens lesser hits if that makes it fit.
    fn make_room(&mut self, index: usize, claim: Playing, allowance: f32) -> bool {
        let frames = SETTINGS.hit_share * SETTINGS.longest_hit / max(self.dt, 1e-6);
        let whole = Room { total: allowance * frames, slices: allowance * SETTINGS.showing_frames }.less(&claim);
        let gives_way = |playing: &Playing| SETTINGS.precedence * playing.weight_left() < claim.weight;
        let room = |actors: &[Actor], counts: &dyn Fn(&Playing) -> bool| {
            let playing = actors.iter().filter_map(Actor::playing).filter(|it| counts(it));
            playing.chain(actors.iter().map(|actor| &actor.notes.claim)).fold(whole, Room::less)
        };
        // It takes no turns from a hit that it would have to give way to.
        let left = room(self.actors, &|playing| !gives_way(playing));
        let hits = self.actors.iter().filter_map(Actor::playing).chain(self.actors.iter().map(|it| &it.notes.claim));
        let is_lesser = hits.into_iter().any(|it| SETTINGS.precedence * claim.weight < it.weight_left());
        let fits = left.is_enough() && !(is_lesser && whole.slices + claim.slice - left.slices > allowance);
        let Some(own) = self.actors.get_mut(index).filter(|_| fits) else { return false };
        // A cage plays one hit at a time, and one that the game has begun is not ours to cut short.
        let is_free = match own.playing() {
            Some(playing) => gives_way(playing),
            None => own.notes.is_hastened || own.prop.as_mut().is_some_and(|prop| !prop.body.is_struck()),
        };
        if !is_free {
            return false;
        }
        own.notes.is_hastened |= own.playing().is_some();
        while !room(self.actors, &|_| true).is_enough() {
            let weight = |actor: &Actor| actor.playing().map_or(f32::INFINITY, Playing::weight_left);
            let playing = self.actors.iter_mut().filter(|actor| actor.playing().is_some());
            let Some(least) = playing.reduce(|a, b| if weight(b) < weight(a) { b } else { a }) else { break };
            least.notes.is_hastened = true;
        }
        self.actors.get_mut(index).into_iter().for_each(|own| own.notes.claim = claim);
        true
    }

    /// Goes on with a crash until a side needs a cheap dent, and gives it that task unless it has one already.
    fn begin_layer(&mut self, entry: &mut Entry) {
        while entry.is_due {
            let side = entry.crash.next_side();
            let (id, on_cage) = (entry.colliders.at(side), entry.on_cage.get(side) == Some(&true));
            let index = find(self.actors, id);
            let [first, second] =
                actors_of(self.actors, entry.colliders).map(|it| it.filter(|it| it.yielding().is_some()));
            let (own, other) = if side == 0 { (first, second) } else { (second, first) };
            if own.as_ref().is_some_and(|own| own.notes.task.is_some()) {
                return;
            }
            let mut absorbed = 0.0;
            if let Some(Actor { prop: Some(prop), notes, .. }) = own {
                let other = other.as_ref().and_then(|it| it.prop.as_ref()).map(|prop| &prop.body);
                match entry.crash.next_hit(&prop.body, other, self.budget) {
                    // It is taken to absorb all that it is offered, so that the other side need not wait for it.
                    Some(hit) if on_cage && prop.body.hit(&hit).is_ok() => {
                        (prop.record.playing, absorbed) = (notes.claim, f32::INFINITY);
                        prop.record.served_at = self.number;
                    }
                    Some(hit) => {
                        (notes.task, entry.pressing) = (Some(Task::Press(hit)), index);
                        return;
                    }
                    None => {}
                }
            }
            entry.crash.end_layer(absorbed);
            entry.is_due = entry.is_waiting();
        }
    }
}
