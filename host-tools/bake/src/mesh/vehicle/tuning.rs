//! How strong a vehicle is. Forces are in multiples of its weight, so every vehicle stops in about the same distance,
//! as real ones do.
//!
//! A *fitted* number was set, with the others, on five car meshes of 1,200 to 2,500 kg. The targets are NHTSA's
//! rigid wall at 56 km/h (500 to 750 mm, in about 75 ms), its side pole at 32 km/h (169 to 537 mm), and the roof of
//! FMVSS 216a (three times the weight within 127 mm). A *chosen* one has no source, and says what it has to achieve.

pub const GRAVITY: f64 = 9.81;
/// Metres. A shorter vehicle has less room to stop in, and is stronger for its weight in proportion.
pub const SHORTEST: f64 = 3.2;
/// Metres. Cells harden with strain, so the longer and wider ones of a large vehicle would crush deeper. Between these
/// lengths it gets stronger in proportion. Fitted to the pole, on a car of 5.5 m and a van of 5.8 m.
pub const LONG: [f64; 2] = [4.5, 5.4];
/// Mass over the volume of the bounds, in kg/m³, where none is given: 1,400 kg in 4.5 by 1.9 by 1.5 m.
pub const USUAL_DENSITY: f64 = 110.0;
/// The shares of the mass in the skin, in a wheel and in a rigid part. Chosen as about what outer panels, a wheel with
/// its hub, and a block that may be one of a dozen weigh.
pub const SKIN_MASS: f64 = 0.08;
pub const WHEEL_MASS: f64 = 0.02;
pub const RIGID_MASS: f64 = 0.04;
/// How many times finer the skin is at the nose, and underneath. Chosen to give a bonnet seven rows of nodes.
pub const DETAIL: [f64; 2] = [1.25, 0.55];

/// The forces at which the whole frame starts to crush. The skin adds its own.
pub struct FrameTuning {
    /// Lengthwise: at the bumper, at the bulkhead, and in the cabin. Fitted to the wall.
    pub bumper: f64,
    pub bulkhead: f64,
    pub cabin: f64,
    /// The rear over the front. Chosen, as a boot has no engine in it.
    pub rear: f64,
    /// Sideways, if all of the length were like the doors, and like the cabin's middle. Fitted to the pole.
    pub doors: f64,
    pub tunnel: f64,
    /// The same for the crush zones. Fitted so that a side gives more than the nose that strikes it.
    pub ends: f64,
    /// Upright, if all of the length were like the pillars. Fitted to the roof.
    pub pillars: f64,
    /// The same under a bonnet or a boot, and below the waist. Chosen to outlast the pillars.
    pub lids: f64,
    pub floor: f64,
    /// The lower layer's share: lengthwise in a crush zone and in the cabin, and sideways. Chosen so that the cabin stays
    /// upright at a wall, and a door gives to a bumper sooner than the whole side does to a pole.
    pub low: [f64; 3],
    /// The outer columns' share: lengthwise, as rails and sills, and upright, as pillars. Chosen.
    pub outer: [f64; 2],
    /// The share of the width that each of them takes. Chosen so that a deep dent in a door meets the stronger middle.
    pub outer_width: f64,
    /// Strength in shear (yz, zx, xy) over the mean of that along the two axes. Fitted to the roof and the pole.
    pub shear: [f64; 3],
    /// The strength that a cell would gain by being crushed flat, over its first. Chosen so that the whole crush zone
    /// gives together, and not cell by cell.
    pub hardening: f64,
    /// Chosen so that a car leaves a wall at about a ninth of its speed.
    pub yield_strain: f64,
    /// Cells along a model of 1,000 nodes. Chosen to put three in a crush zone.
    pub bays: f64,
}

pub const FRAME: FrameTuning = FrameTuning {
    bumper: 7.2,
    bulkhead: 6.5,
    cabin: 19.0,
    rear: 0.75,
    doors: 7.0,
    tunnel: 30.0,
    ends: 8.0,
    pillars: 7.0,
    lids: 60.0,
    floor: 100.0,
    low: [0.78, 0.7, 0.2],
    outer: [0.85, 0.8],
    outer_width: 0.24,
    shear: [0.35, 0.5, 0.5],
    hardening: 2.0,
    yield_strain: 0.005,
    bays: 11.0,
};

/// The sheet. All of it is chosen by eye, so that it folds and does not shrink; the frame is fitted with it in place.
pub struct SheetTuning {
    /// The force at which a whole ring of it would yield in its plane.
    pub ring: f64,
    /// Factors on that: for the cabin's sides, roof and floor, and on top of those for a door and for another panel.
    pub sides: f64,
    pub roof: f64,
    pub floor: f64,
    pub door: f64,
    pub panel: f64,
    /// The same for the triangles around a panel that parts from the body, and around a lid that only lifts.
    pub gap: f64,
    pub seam: f64,
    /// Its depth in bending, in edges: of the body, and of a panel, which folds once instead of rippling. The first is
    /// fitted so that a crushed nose keeps its area, in folds that are too wide to stretch the mesh.
    pub depths: [f64; 2],
    /// Factors on the material's elastic and hardening moduli, over that on its strength. A panel buckles long before it
    /// stretches, so the first is low: a step is the longer by its root, and at twice this the crush differs by 2%.
    pub stiffness: f64,
    pub hardening: f64,
    /// In edges: a panel's ridge and its bumps, and the body's bumps and its ripples.
    pub ridge: f64,
    pub panel_bumps: f64,
    pub bumps: f64,
    pub ripples: f64,
    /// The ripples' length, in edges.
    pub wavelength: f64,
}

pub const SHEET: SheetTuning = SheetTuning {
    ring: 10.0,
    sides: 0.5,
    roof: 0.85,
    floor: 0.7,
    door: 1.3,
    panel: 2.7,
    gap: 0.02,
    seam: 0.5,
    depths: [0.4, 0.5],
    stiffness: 0.2,
    hardening: 2.0,
    ridge: 0.7,
    panel_bumps: 0.05,
    bumps: 0.3,
    ripples: 0.2,
    wavelength: 3.0,
};

/// The ties. Chosen with the sheet. A pair is the force that would slide, and that would peel, all of the skin.
pub struct TieTuning {
    /// The force that presses a whole side, top and end into the frame: far more than crushes that.
    pub bearing: [f64; 3],
    /// The shares of an end's that slide and peel it, so that a sloping nose still loads the rails.
    pub ends: [f64; 2],
    /// In a crush zone, where the skin folds freely, and on the cabin, where it is welded.
    pub loose: [f64; 2],
    pub welded: [f64; 2],
    /// At a panel's hinges and its latch, and between them.
    pub held: [f64; 2],
    pub free: [f64; 2],
    /// The share of each half of a panel that is held.
    pub held_share: f64,
    /// On a wheel or a rigid part.
    pub riding: [f64; 2],
    /// The floor folds upward, clear of the road. These press it in, in a crush zone and in the cabin, and peel it.
    pub floor: [f64; 3],
    /// The force that pushes a hard part through the frame: level, and upright.
    pub mount: [f64; 2],
    /// Stiffnesses, in weights for the vehicle's length: of all of the skin's ties, of one of a mount's, and across a
    /// hard part. Chosen as about the most that a step bears with no added mass.
    pub stiffnesses: [f64; 3],
}

pub const TIES: TieTuning = TieTuning {
    bearing: [130.0, 150.0, 320.0],
    ends: [0.5, 0.02],
    loose: [12.0, 2.0],
    welded: [100.0, 30.0],
    held: [200.0, 200.0],
    free: [3.0, 2.0],
    held_share: 0.25,
    riding: [40.0, 20.0],
    floor: [3.0, 100.0, 80.0],
    mount: [0.7, 1.4],
    stiffnesses: [4e5, 1500.0, 15e3],
};
