//! From time to units of work.

use super::budget::Budget;
use super::math::clamp;

/// Learns how many units of work this machine does in a microsecond, from what the game reports. The core has no clock.
///
/// A budget that comes from it depends on the machine. For the same bits, record the budgets or send them along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// Fading sums.
    units: f32,
    microseconds: f32,
}

/// The microseconds of work over which a report fades. Chosen as some twenty-five busy frames.
const MEMORY: f32 = 50_000.0;
/// A step counts as at most so many times as long as expected. Chosen so that one that lost its thread hardly matters.
const MOST_SURPRISE: f32 = 2.0;

impl Default for Calibration {
    fn default() -> Self {
        Self::new()
    }
}

impl Calibration {
    /// It starts at a desktop core's unit a nanosecond.
    pub const fn new() -> Self {
        Self { units: 1e6, microseconds: 1e3 }
    }

    /// The budget that takes about so many microseconds.
    pub fn budget(&self, microseconds: f32) -> Budget {
        Budget::new(clamp(microseconds * self.units / self.microseconds, 0.0, 1e15) as u64)
    }

    /// Notes that so many `units` took so many `microseconds`. Time all that the budget is to cover, such as the
    /// search for crashes and the building of colliders.
    pub fn record(&mut self, units: u64, microseconds: f32) {
        let (units, rate) = (units as f32, self.units / self.microseconds);
        if !(units > 0.0 && rate > 0.0 && microseconds.is_finite()) {
            return;
        }
        let expected = units / rate;
        let taken = clamp(microseconds, expected / MOST_SURPRISE, expected * MOST_SURPRISE);
        let kept = 1.0 / (1.0 + taken / MEMORY);
        (self.units, self.microseconds) = (self.units * kept + units, self.microseconds * kept + taken);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_a_slow_or_a_fast_machine_and_shrugs_off_a_stall() {
        for rate in [100.0, 900.0, 4000.0] {
            let mut calibration = Calibration::new();
            for frame in 0..400 {
                let units = calibration.budget(2000.0).left();
                calibration.record(units, if frame == 390 { 1e6 } else { units as f32 / rate });
            }
            calibration.record(1000, f32::NAN);
            let microseconds = calibration.budget(2000.0).left() as f32 / rate;
            assert!((1900.0..2100.0).contains(&microseconds), "{microseconds} at {rate}");
        }
    }
}
