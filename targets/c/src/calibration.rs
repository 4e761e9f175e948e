//! From time to units of work.

use crate::opaque::Opaque;
use crate::pointer::give;
use crate::status::{CrumpleStatus, status};
use core::mem::MaybeUninit;
use crumple_core::Calibration;

/// Learns how many units of work this machine does in a microsecond, from what the game reports. A budget that comes
/// from it depends on the machine: for the same bits, record the budgets or send them along.
#[repr(C)]
pub struct CrumpleCalibration {
    opaque: [MaybeUninit<usize>; 4],
}

// SAFETY: it is as the trait asks.
unsafe impl Opaque for CrumpleCalibration {
    type Value = Calibration;
    const TAG: [u8; 4] = *b"CALI";
}

/// Starts at a desktop core's unit a nanosecond.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_calibration_init(calibration: Option<&mut CrumpleCalibration>) -> CrumpleStatus {
    status(|| CrumpleCalibration::set(calibration, Ok(Calibration::new())))
}

/// Gives the budget that takes about so many `microseconds`.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_calibration_budget(
    calibration: Option<&CrumpleCalibration>,
    microseconds: f32,
    budget: Option<&mut MaybeUninit<u64>>,
) -> CrumpleStatus {
    status(|| give(budget, CrumpleCalibration::get(calibration)?.budget(microseconds).left()))
}

/// Notes that so many `units`, such as a world's `work`, took so many `microseconds`. Time all that the budget is to
/// cover, such as the search for crashes and the building of colliders.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_calibration_record(
    calibration: Option<&mut CrumpleCalibration>,
    units: u64,
    microseconds: f32,
) -> CrumpleStatus {
    status(|| CrumpleCalibration::get_mut(calibration).map(|calibration| calibration.record(units, microseconds)))
}
