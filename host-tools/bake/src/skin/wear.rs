//! Sets the limits at which parts give way, and places their hinges.

use super::bind::Bound;
use super::cage::Cage;
use super::closures::Edge;
use super::part::{Hinge, Part, Pivot};
use super::shell::Shell;
use crate::model::{Model, Point, bounds, middle};
use crate::settings::PartKind;
use crate::{Error, Result};
use crumple_core::internal::parts::{PartRecord, Sample, WearRecord};

/// Newtons that a door's latch must hold across the car (FMVSS 206).
const LATCH_FORCE: f64 = 8_900.0;
/// Newtons that two hinges hold, if each is as strong as FMVSS 206 asks a latch to be along the car.
const HINGE_FORCE: f64 = 2.0 * 11_000.0;
/// The seconds for which those act: the middle of the 50 to 110 ms in which a car stops in a barrier test.
const PULSE: f64 = 0.08;
/// The kilograms of the door that those hold: one of 1.4 m² at the weight below. Limits go with a part's mass.
const DOOR_MASS: f64 = 15.0;
/// The crush that bursts a latch, in metres and at the most as a share of the body's size. Chosen between what a wall
/// does to a nose at 25 km/h, which a bonnet stays shut in, and at 56 km/h.
const LATCH_CRUSH: [f64; 2] = [0.35, 0.1];
/// The strength of a bumper's mounts over a door's. Chosen so that it hangs after one such test.
const BUMPER_SHARE: f64 = 2.0 / 3.0;
/// Kilograms for each square metre of a closure's outline: two skins of 0.7 mm steel.
const CLOSURE_WEIGHT: f64 = 11.0;
/// How far a part swings, in radians. Chosen as 80°, and for a bumper as enough to reach the road.
const SWING: f64 = 1.4;
const DROOP: f64 = 0.5;
/// Glass cracks at this share of what shatters it. Chosen below the 20 of 30 N s of UN Regulation 43's falling ball,
/// which a windscreen must stop.
const CRACK_SHARE: f32 = 1.0 / 3.0;

/// One record for each pane and each hinged part. A part with no limits of its own gets a car's.
pub fn describe(
    parts: &[Part],
    records: &mut [PartRecord],
    members: &[Vec<usize>],
    (shell, render): (&Shell, &Bound),
    cage: &Cage,
) -> Result<Vec<WearRecord>> {
    let mut described = Vec::new();
    for (((index, part), record), triangles) in (0..).zip(parts).zip(records).zip(members) {
        let wear = match &part.hinge {
            Some(hinge) => {
                let mut vertices: Vec<u32> = triangles.iter().flat_map(|&t| shell.mesh.triangles[t]).collect();
                vertices.sort_unstable();
                vertices.dedup();
                let points: Vec<Point> = vertices.iter().map(|&v| shell.mesh.positions[v as usize]).collect();
                let (ends, swing) = place(part, hinge.pivot, &points, cage)?;
                let pin = |end: Point| {
                    let distances = points.iter().map(|point| (point - end).norm()).zip(&vertices);
                    let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, &v)| v as usize);
                    Sample { position: end.cast().into(), influence: render.influences[nearest], ..Sample::default() }
                };
                WearRecord {
                    pins: ends.map(pin),
                    swing: swing as f32,
                    ..latch(part, hinge, &points, record, cage.model)
                }
            }
            None if part.kind == PartKind::Glass && !part.fragment => pane(part, record, cage.edge),
            None => continue,
        };
        described.push(WearRecord { part: index, ..wear });
    }
    Ok(described)
}

fn pane(part: &Part, record: &mut PartRecord, edge: f64) -> WearRecord {
    // Warp is measured between the nodes under a pane, and under a small one they lie further apart than it is wide.
    record.warps_at *= (2.0 * edge as f32 / record.area.sqrt()).max(1.0);
    WearRecord {
        flags: if part.breaks_at.is_none() { WearRecord::ADDS_UP | WearRecord::FRAMED } else { 0 },
        gives_at: CRACK_SHARE * record.breaks_at,
        gives_at_depth: CRACK_SHARE * record.warps_at,
        ..WearRecord::default()
    }
}

fn latch(part: &Part, hinge: &Hinge, points: &[Point], record: &mut PartRecord, model: &Model) -> WearRecord {
    let (mut flags, mut depth, is_guessed) =
        (WearRecord::ADDS_UP, f64::INFINITY, hinge.opens_at.or(part.breaks_at).is_none());
    if is_guessed || model.structure.is_some() {
        // A share by area would give it a share of the engine's mass.
        let [low, high] = bounds(points.iter().copied());
        let [x, y, z]: [f64; 3] = (high - low).into();
        record.mass = record.mass.min((CLOSURE_WEIGHT * (x * y).max(y * z).max(z * x)) as f32);
    }
    if is_guessed {
        let droops = matches!(hinge.pivot, Pivot::Edge(Edge { droop: Some(_), .. }));
        let share = if droops { BUMPER_SHARE } else { 1.0 };
        record.breaks_at = (HINGE_FORCE * PULSE * f64::from(record.mass) / DOOR_MASS * share) as f32;
        depth = LATCH_CRUSH[0].min(LATCH_CRUSH[1] * model.size()) * share;
        flags |= WearRecord::FRAMED;
    }
    let gives_at = hinge.opens_at.unwrap_or(f64::from(record.breaks_at) * LATCH_FORCE / HINGE_FORCE);
    WearRecord { flags, gives_at: gives_at as f32, gives_at_depth: depth as f32, ..WearRecord::default() }
}

/// The two ends of the hinge beside a part's `points`, and the angle about it that takes the part away from the body.
fn place(part: &Part, pivot: Pivot, points: &[Point], cage: &Cage) -> Result<([Point; 2], f64)> {
    let around = bounds(points.iter().copied());
    let (centre, size) = (middle(around), (around[1] - around[0]).norm());
    let reach = |axis: Point| {
        let reaches = points.iter().map(|point| point.dot(&axis));
        reaches.fold([f64::MAX, f64::MIN], |[low, high], reach| [low.min(reach), high.max(reach)])
    };
    let (through, along, droop) = match pivot {
        Pivot::Axis([first, second]) => (first - cage.origin, (second - first).normalize(), None),
        Pivot::Edge(Edge { toward, along, droop, .. }) => {
            let [near, far] = reach(toward);
            let rim = points.iter().filter(|point| point.dot(&toward) >= far - 0.05 * (far - near));
            (middle(bounds(rim.copied())), along, droop)
        }
    };
    let moves = along.cross(&(centre - through));
    if moves.norm() > size {
        let remedy = "give it in metres, in the mesh's frame after `size`, and give each part an entry of its own";
        return Err(Error::new(format!("the hinge is far from the part {:?}", part.name), remedy));
    }
    // A part that is thin along its hinge still needs two ends that lie apart.
    let [low, high] = reach(along);
    let (half, level) = (((high - low) / 2.0).max(size / 8.0), (low + high) / 2.0 - through.dot(&along));
    let away = droop.unwrap_or(centre - middle(bounds(cage.nodes.iter().copied())));
    let swing = if droop.is_some() { DROOP } else { SWING };
    Ok(([-half, half].map(|end| through + along * (level + end)), swing.copysign(moves.dot(&away))))
}
