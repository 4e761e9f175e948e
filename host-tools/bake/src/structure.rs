//! What a vehicle's model has besides its elements.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// Where in a vehicle something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The skin, outside any panel.
    Body,
    /// A panel that is a node of the mesh, and so can part from the body.
    Panel(u16),
    /// The bonnet or the boot of a body in one piece.
    Lid(u16),
    Frame,
    /// A wheel or a rigid part.
    Block(u16),
}

/// How a tie holds.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    /// N/m.
    pub stiffness: f64,
    pub normal: Vector3<f64>,
    /// The forces at which it slips: pressed in, slid along, and pulled off.
    pub limits: [f64; 3],
}

#[derive(Clone, Debug)]
pub struct Structure {
    /// For each of the model's nodes.
    pub places: Vec<Place>,
    /// For each of those, whether what lies deep inside follows it. A bonnet lifts off the engine, but a door pushes the seat.
    pub carriers: Vec<bool>,
    /// For each of the scene's nodes.
    pub scene_places: Vec<Place>,
    /// For each tie.
    pub grips: Vec<Grip>,
    pub up: Vector3<f64>,
    pub notes: VehicleNotes,
}

impl Structure {
    /// The panel that a node parts from the body with, counted from one; or zero.
    pub fn parted_panel(&self, node: u32) -> usize {
        if let Place::Panel(panel) = self.places[node as usize] { usize::from(panel) + 1 } else { 0 }
    }
}

/// What a line of the structure stands for, in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Member {
    /// In a crush zone.
    Rail,
    /// A sill, a pillar or the edge of the roof.
    Cabin,
    /// An edge of a wheel or of a rigid part.
    Block,
}

/// What the tools show of a vehicle. The blob keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VehicleNotes {
    pub guessed: bool,
    /// Axes, such as `+z`.
    pub forward: String,
    pub up: String,
    /// The factors on the front, rear, side and roof strengths.
    pub strengths: [f64; 4],
    /// The lengths of the front and the rear crush zone.
    pub crush_zones: [f64; 2],
    pub panels: Vec<String>,
    pub hard_parts: Vec<String>,
    /// Pairs of nodes.
    pub members: Vec<([u32; 2], Member)>,
}
