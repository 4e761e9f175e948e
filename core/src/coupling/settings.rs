//! The tuning of colliders and mass properties.
//!
//! A *chosen* number has no source and no recorded fit. Beside it stands what it has to achieve.

pub(super) struct Settings {
    /// The shortest side, as a share of the size, by which a collider's directions are spread. Chosen so that a flat
    /// body keeps some along its plane.
    pub least_side: f32,
    /// Added to the mass's variance along each axis, in sizes squared. Chosen to keep a straight beam's inertia
    /// positive.
    pub least_variance: f32,
    /// The share of the mass below which the whole body's inertia is scaled, and no pieces subtracted. Chosen to stay
    /// clear of cancellation.
    pub least_mass_left: f32,
    /// Added to the spread of a patch's nodes along each axis, as a share of it all. Chosen so that a flat patch has an
    /// affine fit, and one a hundredth as thick as it is wide keeps its own.
    pub ridge: f32,
    /// A patch with no more points gives them all, unsearched. Chosen where an engine sorts them out as fast.
    pub few_points: usize,
    /// The least move of a point that is worth a new hull, as a share of the size. Chosen as 2 mm in a metre.
    pub least_move: f32,
    /// How far a point must have moved, over the baked tolerance, before the body is cut up anew: once it has settled,
    /// and before. Chosen so that no hull ends up much further from the body than that tolerance.
    pub recut_at_rest: f32,
    pub recut_in_motion: f32,
    /// How far a hull may grow into a neighbour, as a share of the size or of a metre, whichever is less. Chosen below
    /// the 5 mm that Rapier and Box2D let bodies overlap, so that nothing jumps.
    pub slop: f32,
    /// Likewise, how far beyond a contact's plane a point may be and still touch that neighbour. Chosen as twice that
    /// overlap.
    pub resting_overlap: f32,
    /// The calls for which a hull tries to grow against its neighbours. Chosen as four seconds at 60 Hz.
    pub patience: u32,
    /// In a budget's units, measured on cars: to look at a point.
    pub visit_cost: usize,
    /// To take a point into an affine fit, or into a short list.
    pub fit_cost: usize,
    /// To try a point in every direction.
    pub search_cost: usize,
    /// For an engine to build a hull.
    pub hull_cost: usize,
    /// More, for each point that it is given.
    pub corner_cost: usize,
}

pub(super) const SETTINGS: Settings = Settings {
    least_side: 0.2,
    least_variance: 1e-5,
    least_mass_left: 0.5,
    ridge: 1e-4,
    few_points: 64,
    least_move: 0.002,
    recut_at_rest: 0.25,
    recut_in_motion: 1.0,
    slop: 0.002,
    resting_overlap: 0.01,
    patience: 240,
    visit_cost: 6,
    fit_cost: 30,
    search_cost: 90,
    hull_cost: 10_000,
    corner_cost: 1_400,
};
