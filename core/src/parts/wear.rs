//! Parts that give way in two stages. A door opens and a pane cracks before either leaves, and their blows add up.

use super::log::Change;
use super::model::{Parts, Wearing};
use super::settings::SETTINGS;
use crate::base::index::CheckedIndex;
use crate::base::math::{flush, min};
use crate::format::v1::state::Entry;
use crate::format::wear::{Wear, WearRecord};
use crate::shape::Shape;
use crate::state::State;
use crate::{Error, PartId};

impl Parts<'_> {
    /// Adds a blow to what a part has taken. Returns the impulse to hold against its `breaks_at`.
    pub(super) fn wear_down(&self, shape: &Shape, state: &mut State, wearing: Wearing, blow: f32) -> f32 {
        let (index, record) = wearing;
        let Some(wear) = self.view(state.parts).and_then(|view| view.wear.get_mut(index)) else { return blow };
        let mut load = blow;
        if record.flags & WearRecord::ADDS_UP != 0 && blow > SETTINGS.endurance * record.gives_at {
            wear.taken = min(wear.taken + blow, f32::MAX);
            load = wear.taken;
        }
        if load > record.gives_at && load <= self.records.at(record.part).breaks_at {
            self.give(shape, state, wearing);
        }
        load
    }

    /// Opens the parts whose metal has been pushed too far, however slowly.
    #[inline(always)]
    pub(super) fn burst_crushed_latches(&self, shape: &Shape, state: &mut State) {
        for wearing @ (_, record) in self.wear_records().iter().enumerate() {
            let part = PartId(record.part);
            let is_latched = self.hinged(record.part).is_some() && !self.is_piece(state, part);
            if is_latched && self.damage(state, part) > record.gives_at_depth {
                self.give(shape, state, wearing);
            }
        }
    }

    /// Bursts a part's latch, or cracks a pane.
    pub(super) fn give(&self, shape: &Shape, state: &mut State, (index, record): Wearing) {
        let Some(view) = self.view(state.parts) else { return };
        let wear = view.wear.at(index);
        if wear.given != 0 {
            return;
        }
        view.wear.put(index, Wear { given: 1, ..wear });
        let opens = self.hinged(record.part).is_some();
        view.ledger.log.push(Entry::change(record.part, if opens { Change::Opened } else { Change::Cracked }));
        if opens {
            self.lose_mass(shape, state.head, self.records.at(record.part).mass);
        }
    }

    /// Loads one part with an impulse that has already moved it, so it leaves at once and with no more speed.
    pub(crate) fn load_one(&self, shape: &Shape, state: &mut State, part: PartId, impulse: f32) -> Result<(), Error> {
        if part.index() >= self.records.len() || !(0.0..=f32::MAX).contains(&impulse) {
            return Err(Error::InvalidArgument);
        }
        if !self.is_detached(state, part) {
            let (owner, blow) = (self.owner(part), flush(impulse));
            let load = self.wearing(owner).map_or(blow, |wearing| self.wear_down(shape, state, wearing, blow));
            if load > self.records.at(owner).breaks_at {
                self.release(shape, state, owner);
            }
        }
        Ok(())
    }

    /// Undoes a share of what every part has taken.
    pub(crate) fn repair(&self, state: &mut State, share: f32) {
        if let Some(view) = self.view(state.parts) {
            view.wear.iter_mut().for_each(|wear| wear.taken = flush(wear.taken * (1.0 - share)));
        }
    }
}
