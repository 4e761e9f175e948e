//! The records of the parts that give way in two stages: those on hinges, and glass.

use super::parts::Sample;
use bytemuck::{Pod, Zeroable};

/// How one part gives way before it leaves. They are in the order of their parts.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct WearRecord {
    /// A pane, or else a part on a hinge.
    pub part: u16,
    /// Any of the constants below.
    pub flags: u16,
    /// The newton seconds that burst its latch, or crack it.
    pub gives_at: f32,
    /// The metres of warp that crack it, or of crush that burst its latch; or infinite.
    pub gives_at_depth: f32,
    /// How far it can turn from shut, in radians: right-handed about the line from the first pin to the second.
    pub swing: f32,
    /// Two points of its hinge.
    pub pins: [Sample; 2],
}

impl WearRecord {
    /// Its limits are for the sum of its blows.
    pub const ADDS_UP: u16 = 1;
    /// It sits in a frame, which takes a slow or heavy striker for it.
    pub const FRAMED: u16 = 2;
}

/// What a body keeps for each [`WearRecord`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wear {
    /// The newton seconds that it has taken.
    pub taken: f32,
    /// Non-zero once it has opened or cracked.
    pub given: u32,
}
