//! What is bolted on: wheels, lamps, bumpers, mirrors, handles and linings.

use super::{AXLES, Builder, DOOR, HALF_LENGTH, HALF_WIDTH, SIDES, bow};
use crate::mesh_builder::{Finish, Grid, arc, lathe, moved};
use crumple_bake::internal::Point;
use nalgebra::Isometry3;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const TYRE: f64 = 0.31;

/// A place on the nose (`end` is 1) or the tail (-1), whose z axis points out of the car.
fn on_end(end: f64, x: f64, y: f64) -> Isometry3<f64> {
    let slope = (bow(x - 0.01) - bow(x + 0.01)) / 0.02;
    let turn = if end > 0.0 { slope } else { PI - slope };
    Isometry3::new(Point::new(x, y, end * (HALF_LENGTH + bow(x))), Point::y() * turn)
}

impl Builder {
    pub(super) fn wheels(&mut self) {
        let tread = |y: f64, from: f64| arc([TYRE - 0.045, y], 0.045, [from, from + FRAC_PI_2], self.detail.steps(3.0));
        let tyre: Vec<_> = [[0.0, -0.1]]
            .into_iter()
            .chain(tread(-0.055, -FRAC_PI_2))
            .chain(tread(0.055, 0.0))
            .chain([[0.205, 0.094]])
            .collect();
        let rim = [
            [0.205, 0.094],
            [0.2, 0.102],
            [0.188, 0.1],
            [0.175, 0.07],
            [0.16, 0.07],
            [0.09, 0.085],
            [0.06, 0.09],
            [0.045, 0.108],
            [0.0, 0.112],
        ];
        // Eight spokes, each of a whole number of sides.
        let spoke = 2 * self.detail.steps(3.0);
        for ((side, side_name), (z, end_name)) in
            SIDES.into_iter().flat_map(|side| AXLES.into_iter().zip(["front", "rear"]).map(move |axle| (side, axle)))
        {
            let hub = Point::new(side * (HALF_WIDTH - 0.115), TYRE, z);
            let node = self.part(&format!("wheel-{end_name}-{side_name}"), hub);
            let turned =
                |profile| moved(lathe(profile, 8 * spoke), Isometry3::new(hub, Point::z() * -side * FRAC_PI_2));
            let [black, chrome] = [self.black, self.chrome].map(|look| Finish { node, look });
            self.shop.add(&turned(&tyre), black);
            self.shop.add_cells(&turned(&rim), |row, column| {
                Some(if row == 4 && column % spoke < spoke / 2 { black } else { chrome })
            });
        }
    }

    /// The bumpers, the grille and the lamps.
    pub(super) fn ends(&mut self) {
        let clear = self.shop.look("headlamp", [0.95, 0.93, 0.8, 1.0], 0.2, 0.15);
        let red = self.shop.look("tail lamp", [0.3, 0.0, 0.005, 1.0], 0.0, 0.15);
        let amber = self.shop.look("indicator", [0.95, 0.35, 0.01, 1.0], 0.0, 0.15);
        for (end, name) in [(1.0, "front"), (-1.0, "rear")] {
            let node = self.part(&format!("bumper-{name}"), Point::zeros());
            self.shop.add(&self.bar(end, 0.43, [0.045, 0.04], 0.8), Finish { node, look: self.chrome });
            self.shop.add(&self.bar(end, 0.635, [0.012, 0.095], 0.68), self.on_body(self.black));
        }
        for y in [0.585, 0.635, 0.685] {
            self.shop.add(&self.bar(1.0, y, [0.02, 0.006], 0.34), self.on_body(self.chrome));
        }
        self.shop.add_box(on_end(-1.0, 0.0, 0.635), Point::new(0.2, 0.055, 0.018), 0.008, self.on_body(self.white));
        for (side, name) in SIDES {
            let front = self.part(&format!("lamp-front-{name}"), Point::zeros());
            self.lamp(front, on_end(1.0, side * 0.575, 0.635), 0.082, clear);
            self.lamp(front, on_end(1.0, side * 0.41, 0.635), 0.064, clear);
            let rear = self.part(&format!("lamp-rear-{name}"), Point::zeros());
            self.lamp(rear, on_end(-1.0, side * 0.575, 0.635), 0.075, red);
            self.lamp(rear, on_end(-1.0, side * 0.42, 0.635), 0.055, amber);
        }
    }

    /// A bar that follows the nose or the tail and curls back at its tips. `half` is its depth and its height.
    fn bar(&self, end: f64, y: f64, half: [f64; 2], reach: f64) -> Grid {
        let ring = |x: f64, size: f64| -> Vec<Point> {
            let z = HALF_LENGTH + bow(x) - 0.14 * (x / 0.8).powi(24);
            let square = |t: f64| t.signum() * t.abs().sqrt() * size;
            let outline = arc([0.0; 2], 1.0, [0.2, 0.2 + TAU], 12);
            outline
                .map(|[out, up]| Point::new(end * x, y + half[1] * square(up), end * (z + half[0] * square(out))))
                .collect()
        };
        let along = self
            .detail
            .between(-FRAC_PI_2, FRAC_PI_2, 32.0)
            .chain([FRAC_PI_2])
            .map(|angle| ring(reach * angle.sin(), 1.0));
        [ring(-reach, 0.0)].into_iter().chain(along).chain([ring(reach, 0.0)]).collect()
    }

    fn lamp(&mut self, node: u32, place: Isometry3<f64>, radius: f64, lens: u32) {
        let profile =
            [[1.0, -0.01], [1.0, 0.028], [0.93, 0.034], [0.84, 0.03], [0.6, 0.04], [0.3, 0.046], [0.0, 0.048]];
        let grid = lathe(&profile.map(|[share, y]| [share * radius, y]), self.detail.steps(20.0).max(3));
        let (grid, chrome) = (moved(grid, place * Isometry3::rotation(Point::x() * FRAC_PI_2)), self.chrome);
        self.shop.add_cells(&grid, |row, _| Some(Finish { node, look: if row < 3 { chrome } else { lens } }));
    }

    pub(super) fn door_fittings(&mut self) {
        for ((side, _), node) in SIDES.into_iter().zip(self.doors) {
            let chrome = Finish { node, look: self.chrome };
            let mut add = |[x, y, z]: [f64; 3], half: [f64; 3], radius| {
                self.shop.add_box(Isometry3::translation(side * x, y, z), half.into(), radius, chrome);
            };
            add([HALF_WIDTH - 0.005, 0.71, DOOR[0] + 0.15], [0.018, 0.013, 0.075], 0.01);
            add([HALF_WIDTH - 0.03, 0.895, DOOR[1] - 0.16], [0.01, 0.04, 0.012], 0.008);
            add([HALF_WIDTH, 0.955, DOOR[1] - 0.16], [0.065, 0.04, 0.02], 0.018);
            let lining = Isometry3::translation(side * (HALF_WIDTH - 0.1), 0.57, DOOR[0].midpoint(DOOR[1]));
            let half = Point::new(0.03, 0.27, (DOOR[1] - DOOR[0]) / 2.0 - 0.03);
            self.shop.add_box(lining, half, 0.02, Finish { node, look: self.leather });
        }
    }
}
