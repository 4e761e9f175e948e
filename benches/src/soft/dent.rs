//! Measures the dents of both sides in one way.

use nalgebra::{Matrix3, Rotation3, Vector3};

/// Rapier counts as settled once it stays within this share of where it ends. That favours it: a
/// game pays until the body sleeps, and crumple is timed until then.
const SETTLED: f32 = 0.05;

/// Each node's displacement, once the body's rigid motion is taken out.
pub struct Dent(Vec<Vector3<f32>>);

impl Dent {
    pub fn new(rest: &[[f32; 3]], now: impl Iterator<Item = Vector3<f32>>) -> Self {
        let centred = |points: Vec<Vector3<f32>>| {
            let centre = points.iter().sum::<Vector3<f32>>() / points.len() as f32;
            points.into_iter().map(move |point| point - centre)
        };
        let pairs = centred(rest.iter().copied().map(Vector3::from).collect()).zip(centred(now.collect()));
        let moment: Matrix3<f32> = pairs.clone().map(|(rest, now)| now * rest.transpose()).sum();
        let turn = Rotation3::from_matrix_eps(&moment, 1e-6, 100, Rotation3::identity());
        Self(pairs.map(|(rest, now)| turn.inverse() * now - rest).collect())
    }

    pub fn depth(&self) -> f32 {
        self.0.iter().map(Vector3::norm).fold(0.0, f32::max)
    }

    /// The root mean square of the difference, over that of `other`.
    pub fn distance(&self, other: &Self) -> f32 {
        let apart: f32 = self.0.iter().zip(&other.0).map(|(a, b)| (a - b).norm_squared()).sum();
        (apart / other.0.iter().map(Vector3::norm_squared).sum::<f32>()).sqrt()
    }
}

/// Where a dent ends up, and how soon.
pub struct Outcome {
    pub depth: f32,
    /// `None` if it is still moving at the end.
    pub frames: Option<usize>,
    pub last: Dent,
}

impl Outcome {
    pub fn of(mut history: Vec<Dent>) -> Option<Self> {
        let depths: Vec<f32> = history.iter().map(Dent::depth).collect();
        let last_third = &depths[2 * depths.len() / 3..];
        let depth = last_third.iter().sum::<f32>() / last_third.len() as f32;
        let settled = depths.iter().rev().take_while(|&&now| (now / depth - 1.0).abs() <= SETTLED).count();
        let frames = (settled >= last_third.len()).then_some(depths.len() - settled + 1);
        Some(Self { depth, frames, last: history.pop()? })
    }
}
