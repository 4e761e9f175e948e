//! The windows, pillars and roof, lofted through rings along y; and the seats under them.

use super::{Builder, DOOR, SIDES, mirrored, unmirror};
use crate::mesh_builder::{Finish, Grid, arc, lathe, moved};
use crumple_bake::internal::Point;
use nalgebra::Isometry3;
use std::f64::consts::{FRAC_PI_2, TAU};

const BASE: f64 = 0.865;
const EAVES: f64 = 1.345;
/// The radius of a corner pillar, seen from above.
const CORNER: f64 = 0.06;
/// The width of the rubber around a window.
const SEAL: f64 = 0.018;

/// What a run of cells around the cabin is made of. Panes are numbered from the rear.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Run {
    Pane(usize),
    Seal,
    Pillar,
}

/// What a run of cells up the cabin is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Course {
    Frame,
    Seal,
    Glass,
    Roof,
}

impl Builder {
    /// Half of the ring at some height, from the middle of the rear, along the left side, to the middle of the front.
    fn ring(&self, y: f64) -> Vec<(Point, Run)> {
        let rise = (y - BASE) / (EAVES - BASE);
        let side = 0.755 - 0.11 * rise - 0.035 * rise * rise;
        let (rear, front) = (-1.32 + 0.3 * rise + 0.06 * rise * rise, 0.8 - 0.42 * rise - 0.06 * rise * rise);
        let (inner, post, sail) = (side - CORNER, DOOR[0] - 0.04 * rise, rear + 0.3 - 0.12 * rise);

        let mut ring = Vec::new();
        let detail = self.detail;
        let across = |from, to, usual, z, run| detail.between(from, to, usual).map(move |x| ([x, z], run));
        let along = |from, to, usual, run| detail.between(from, to, usual).map(move |z| ([side, z], run));
        let corner =
            |z, from: f64| arc([inner, z], CORNER, [from, from + FRAC_PI_2], 4).take(4).map(|at| (at, Run::Pillar));
        ring.extend(across(0.0, inner - SEAL, 10.0, rear, Run::Pane(0)).chain(across(
            inner - SEAL,
            inner,
            0.0,
            rear,
            Run::Seal,
        )));
        ring.extend(corner(rear + CORNER, -FRAC_PI_2).chain(along(rear + CORNER, sail, 4.0, Run::Pillar)));
        ring.extend(along(sail, sail + SEAL, 0.0, Run::Seal).chain(along(
            sail + SEAL,
            post - 0.035,
            10.0,
            Run::Pane(1),
        )));
        ring.extend(along(post - 0.035, post + 0.035, 1.0, Run::Seal));
        let end = front - CORNER - SEAL;
        ring.extend(along(post + 0.035, end, 16.0, Run::Pane(2)).chain(along(end, end + SEAL, 0.0, Run::Seal)));
        ring.extend(corner(front - CORNER, 0.0).chain(across(inner, inner - SEAL, 0.0, front, Run::Seal)));
        ring.extend(across(inner - SEAL, 0.0, 12.0, front, Run::Pane(3)).chain([([0.0, front], Run::Pane(3))]));

        // The windscreen and the rear window are bowed.
        let bowed = |[x, z]: [f64; 2]| z + 0.12 * (1.0 - (x / side).powi(2)) * (z - rear.midpoint(front)).signum();
        ring.into_iter().map(|(at, run)| (Point::new(at[0], y, bowed(at)), run)).collect()
    }

    pub(super) fn cabin(&mut self) {
        let (low, high) = (0.935, EAVES - 0.035);
        let courses = [
            (BASE, low, 1.0, Course::Frame),
            (low, low + SEAL, 0.0, Course::Seal),
            (low + SEAL, high - SEAL, 8.0, Course::Glass),
            (high - SEAL, high, 0.0, Course::Seal),
            (high, EAVES, 0.0, Course::Frame),
        ];
        let points = |y| mirrored(self.ring(y).into_iter().map(|(point, _)| point).collect());
        let heights = courses
            .into_iter()
            .flat_map(|(from, to, usual, course)| self.detail.between(from, to, usual).map(move |y| (y, course)));
        let mut rows: Vec<(Vec<Point>, Course)> = heights.map(|(y, course)| (points(y), course)).collect();
        let (eaves, crown) = (points(EAVES), Point::new(0.0, EAVES, -0.32));
        rows.extend(self.detail.between(0.0, FRAC_PI_2, 14.0).chain([FRAC_PI_2]).map(|angle| {
            let dome = |point: &Point| crown.lerp(point, angle.cos()) + Point::y() * 0.065 * angle.sin().powf(0.8);
            (eaves.iter().map(dome).collect(), Course::Roof)
        }));

        let glass = self.shop.look("glass", [0.1, 0.2, 0.24, 0.45], 0.0, 0.05);
        let (rear, windscreen) = (self.part("window-rear", Point::zeros()), self.part("windscreen", Point::zeros()));
        let doors = self.doors;
        let panes = [0, 1].map(|half| {
            let side = SIDES[half].1;
            let quarter = self.part(&format!("window-quarter-{side}"), Point::zeros());
            let front = self.shop.node(&format!("window-front-{side}"), Some(doors[half]), Point::zeros());
            [rear, quarter, front, windscreen]
        });
        let [paint, white, black] = [self.paint, self.white, self.black].map(|look| self.on_body(look));
        let (ring, (grid, courses)): (_, (Grid, Vec<Course>)) = (self.ring(BASE), rows.into_iter().unzip());
        self.shop.add_cells(&grid, |row, column| {
            let (half, cell) = unmirror(column, ring.len() - 1);
            Some(match (courses[row], ring[cell].1) {
                (Course::Roof, _) => white,
                // A door's window has no frame but at its foot.
                (Course::Frame, Run::Pane(2)) if grid[row][column].y < high => Finish { node: doors[half], ..paint },
                (Course::Seal, Run::Pane(2)) if grid[row][column].y <= low => Finish { node: doors[half], ..black },
                (Course::Frame, _) | (_, Run::Pillar) => paint,
                (Course::Glass, Run::Pane(pane)) => Finish { node: panes[half][pane], look: glass },
                _ => black,
            })
        });
    }

    pub(super) fn seats(&mut self) {
        let node = self.part("interior", Point::zeros());
        let leather = Finish { node, look: self.leather };
        let black = Finish { node, look: self.black };
        let tilted = |x, y, z, tilt| Isometry3::new(Point::new(x, y, z), Point::x() * tilt);
        for (x, z, half_width) in [(0.35, 0.05, 0.24), (-0.35, 0.05, 0.24), (0.0, -0.72, 0.52)] {
            self.shop.add_box(tilted(x, 0.4, z, -0.1), Point::new(half_width, 0.08, 0.25), 0.06, leather);
            self.shop.add_box(tilted(x, 0.72, z - 0.3, -0.25), Point::new(half_width, 0.32, 0.06), 0.055, leather);
        }
        self.shop.add_box(tilted(0.0, 0.83, 0.66, 0.0), Point::new(0.66, 0.115, 0.11), 0.05, black);
        let rim: Vec<_> = arc([0.16, 0.0], 0.016, [0.0, TAU], 6).collect();
        self.shop.add(&moved(lathe(&rim, 24), tilted(0.35, 0.88, 0.47, -1.15)), black);
    }
}
