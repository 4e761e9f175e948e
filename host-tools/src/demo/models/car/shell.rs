//! The body below the windows, lofted through sections along z.

use super::{AXLES, Builder, DOOR, HALF_LENGTH, HALF_WIDTH, bow, mirrored, unmirror};
use crate::mesh_builder::{Finish, Grid};
use crumple_bake::internal::Point;
use std::f64::consts::{FRAC_PI_2, PI};

const SILL: f64 = 0.2;
/// Half the length of a wheel arch, and its height above the sill.
const ARCH: [f64; 2] = [0.375, 0.47];
/// The radius of the edge between the sides and the top.
const SHOULDER: f64 = 0.075;
/// The width of the gap between two panels.
const GAP: f64 = 0.012;
/// The z of the opening under the cabin.
const COCKPIT: [f64; 2] = [-1.12, 0.6];
/// The z of the bonnet's rear edge, and of the boot lid's front edge.
const LIDS: [f64; 2] = [1.0, -1.5];

/// The strips that run along the car, from the sill to the middle of the top.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Strip {
    Sill,
    DoorGap,
    Side,
    Stripe,
    Shoulder,
    LidGap,
    Top,
    TopStripe,
}

/// Each strip, and its usual number of steps.
const STRIPS: [(Strip, f64); 8] = [
    (Strip::Sill, 1.0),
    (Strip::DoorGap, 0.0),
    (Strip::Side, 10.0),
    (Strip::Stripe, 1.0),
    (Strip::Shoulder, 5.0),
    (Strip::LidGap, 0.0),
    (Strip::Top, 10.0),
    (Strip::TopStripe, 4.0),
];

/// The outline of the body at one z.
struct Section {
    z: f64,
    bottom: f64,
    top: f64,
    half_width: f64,
}

impl Section {
    fn at(z: f64) -> Self {
        let from_end = HALF_LENGTH - z.abs();
        let rounding = |radius: f64| radius - (radius.powi(2) - (radius - from_end).max(0.0).powi(2)).max(0.0).sqrt();
        let arch = |axle: f64| ARCH[1] * (1.0 - ((z - axle).abs() / ARCH[0]).powf(2.4)).max(0.0).powf(1.0 / 2.4);
        let share = z / HALF_LENGTH;
        Self {
            z,
            bottom: SILL + arch(AXLES[0]) + arch(AXLES[1]) + 0.45 * (0.3 - from_end).max(0.0),
            top: 0.885 - 0.02 * share - 0.055 * share.powi(4) - rounding(0.06),
            half_width: HALF_WIDTH - 0.045 * share.powi(4) - rounding(0.14),
        }
    }

    /// The side bulges, and is widest at the height of the hubs' tops.
    fn side(&self, y: f64) -> [f64; 2] {
        [self.half_width - 0.42 * (y - 0.58).powi(2), y]
    }

    /// The x and y that lie a `share` of the way across a strip.
    fn point(&self, strip: Strip, share: f64) -> [f64; 2] {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let [edge, shoulder] = self.side(self.top - SHOULDER);
        let (stripe, rim) = (shoulder - 0.055, edge - SHOULDER);
        let sill = self.bottom + 0.12 * (stripe - self.bottom);
        let door = sill + 0.025 * (stripe - self.bottom);
        let crowned = |x: f64| [x, self.top + 0.04 * (1.0 - (x / rim).powi(2))];
        match strip {
            Strip::Sill => self.side(mix(self.bottom, sill)),
            Strip::DoorGap => self.side(mix(sill, door)),
            Strip::Side => self.side(mix(door, stripe)),
            Strip::Stripe => self.side(mix(stripe, shoulder)),
            Strip::Shoulder => {
                [rim + SHOULDER * (share * FRAC_PI_2).cos(), shoulder + SHOULDER * (share * FRAC_PI_2).sin()]
            }
            Strip::LidGap => crowned(mix(rim, rim - GAP)),
            Strip::Top => crowned(mix(rim - GAP, 0.2)),
            Strip::TopStripe => crowned(mix(0.2, 0.0)),
        }
    }

    /// A row of a grid, from the right of the car to its left.
    fn row(&self, half: impl Iterator<Item = [f64; 2]>) -> Vec<Point> {
        mirrored(half.map(|[x, y]| Point::new(-x, y, self.z + bow(x) * (self.z / HALF_LENGTH).powi(5))).collect())
    }
}

impl Builder {
    /// The z of each section: evenly spaced, but closer around arches and corners, and on each side of a gap.
    fn stations(&self) -> Vec<f64> {
        let (detail, end) = (self.detail, HALF_LENGTH - 0.14);
        let corner = detail.between(FRAC_PI_2, 0.0, 6.0).map(|angle| end + 0.14 * angle.sin());
        let arch = |axle: f64| detail.between(0.0, PI, 22.0).chain([PI]).map(move |angle| axle + ARCH[0] * angle.cos());
        let gaps = DOOR.into_iter().chain(LIDS).flat_map(|z| [z - GAP / 2.0, z + GAP / 2.0]);
        let open = |z: &f64| AXLES.iter().all(|axle| (z - axle).abs() > ARCH[0]);
        let even = detail.between(-end, end, 74.0).chain([end]).filter(open);
        let mut stations: Vec<f64> = corner.flat_map(|z| [z, -z]).chain(AXLES.into_iter().flat_map(arch)).collect();
        stations.extend(gaps.chain(even).chain(COCKPIT));
        stations.sort_by(f64::total_cmp);
        stations.dedup_by(|a, b| *a - *b < 1e-4);
        stations
    }

    pub(super) fn shell(&mut self) {
        let across = |(strip, usual)| self.detail.between(0.0, 1.0, usual).map(move |share| (strip, share));
        let columns: Vec<(Strip, f64)> = STRIPS.into_iter().flat_map(across).chain([(Strip::TopStripe, 1.0)]).collect();
        // A section, squeezed toward the middle to close the nose or the tail.
        let closing: Vec<f64> = self.detail.between(0.0, 1.0, 8.0).collect();
        let mut rows: Vec<(f64, f64)> = closing.iter().map(|&width| (-HALF_LENGTH, width)).collect();
        rows.extend(self.stations().into_iter().map(|z| (z, 1.0)));
        rows.extend(closing.iter().rev().map(|&width| (HALF_LENGTH, width)));

        let row = |&(z, width): &(f64, f64)| {
            let section = Section::at(z);
            section.row(columns.iter().map(|&(strip, share)| section.point(strip, share)).map(|[x, y]| [x * width, y]))
        };
        let grid: Grid = rows.iter().map(row).collect();
        let finishes = |row: usize, column: usize| {
            let (half, cell) = unmirror(column, columns.len() - 1);
            self.finish_of(rows[row].0.midpoint(rows[row + 1].0), columns[cell].0, 1 - half)
        };
        let cells: Vec<Vec<_>> =
            (0..rows.len() - 1).map(|r| (0..grid[0].len() - 1).map(|c| finishes(r, c)).collect()).collect();
        self.shop.add_cells(&grid, |row, column| cells[row][column]);
    }

    fn finish_of(&self, z: f64, strip: Strip, side: usize) -> Option<Finish> {
        let in_gap = |edges: [f64; 2]| edges.iter().any(|edge| (z - edge).abs() < GAP / 2.0);
        let (by_door, by_lid) = ((DOOR[0]..DOOR[1]).contains(&z), !(LIDS[1]..LIDS[0]).contains(&z));
        let colour = if matches!(strip, Strip::Stripe | Strip::TopStripe) { self.white } else { self.paint };
        let on = |node: u32| Finish { node, look: colour };
        Some(match strip {
            _ if z.abs() >= HALF_LENGTH => self.on_body(self.paint),
            Strip::Sill => self.on_body(self.black),
            Strip::DoorGap if by_door => self.on_body(self.black),
            Strip::Side | Strip::Stripe | Strip::Shoulder if in_gap(DOOR) => self.on_body(self.black),
            Strip::Side | Strip::Stripe | Strip::Shoulder if by_door => on(self.doors[side]),
            Strip::Side | Strip::Stripe | Strip::Shoulder if z > DOOR[1] => on(self.wings[side]),
            Strip::LidGap if by_door => on(self.doors[side]),
            Strip::LidGap if by_lid => self.on_body(self.black),
            Strip::Top | Strip::TopStripe if (COCKPIT[0]..COCKPIT[1]).contains(&z) => return None,
            Strip::Top | Strip::TopStripe if in_gap(LIDS) => self.on_body(self.black),
            Strip::Top | Strip::TopStripe if by_lid => on(if z > 0.0 { self.bonnet } else { self.boot }),
            _ => on(self.body),
        })
    }

    /// The floor and the wheel wells.
    pub(super) fn underside(&mut self) {
        let row = |z: f64| {
            let section = Section::at(z);
            let floor = if AXLES.iter().any(|axle| (z - axle).abs() < ARCH[0]) { SILL } else { section.bottom };
            let half = [section.side(section.bottom), [0.56, section.bottom], [0.55, floor], [0.0, floor]];
            section.row(half.into_iter())
        };
        let grid: Grid = self.stations().into_iter().rev().map(row).collect();
        self.shop.add(&grid, self.on_body(self.black));
    }
}
