//! What shows when the bonnet lifts: the bulkhead, the engine and the radiator.

use super::Builder;
use crate::mesh_builder::{Finish, lathe, moved};
use crumple_bake::internal::Point;
use nalgebra::Isometry3;

impl Builder {
    pub(super) fn engine_bay(&mut self) {
        let at = Isometry3::translation;
        let (black, iron) = (self.on_body(self.black), self.shop.look("iron", [0.12, 0.125, 0.135, 1.0], 0.8, 0.4));
        self.shop.add_box(at(0.0, 0.53, 0.88), Point::new(0.72, 0.3, 0.02), 0.01, black);
        self.shop.add_box(at(0.0, 0.52, 1.86), Point::new(0.42, 0.19, 0.025), 0.01, black);

        let node = self.part("engine", Point::zeros());
        let [iron, chrome] = [iron, self.chrome].map(|look| Finish { node, look });
        self.shop.add_box(at(0.0, 0.5, 1.2), Point::new(0.3, 0.2, 0.17), 0.04, iron);
        self.shop.add_box(at(0.0, 0.73, 1.27), Point::new(0.27, 0.04, 0.07), 0.03, chrome);
        let filter = lathe(
            &[[0.0, 0.0], [0.085, 0.0], [0.09, 0.04], [0.08, 0.055], [0.0, 0.07]],
            self.detail.steps(20.0).max(3),
        );
        for x in [-0.14, 0.14] {
            self.shop.add(&moved(filter.clone(), at(x, 0.72, 1.1)), chrome);
        }
    }
}
