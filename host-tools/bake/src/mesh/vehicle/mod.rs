//! Gives a vehicle what a car has: a frame with crush zones and a cabin, hard parts, and panels.

mod blocks;
mod frame;
mod guess;
mod layout;
mod panels;
mod silhouette;
mod skin;
mod tuning;

use super::body::LARGE_NODES;
use super::frame::{Cuboid, UnitFrame};
use super::imperfection::node_areas;
use super::mass;
use super::sizing::{AREA_PER_NODE, Zone};
use super::surface::direction;
use crate::model::{Element, MOST_NODES, Model, Point, Section, bounds, union};
use crate::settings::{BodyKind, Strengths, VehicleRule};
use crate::source::Source;
use crate::structure::{Grip, Member, Place, Structure, VehicleNotes};
use crate::{Error, Report, Result, Settings};
use blocks::{Block, HardPart};
use crumple_core::Solver;
use frame::Frame;
use guess::Axes;
use layout::Layout;
use panels::Panels;
use silhouette::Silhouette;
use skin::Skin;
use tuning::{DETAIL, GRAVITY, LONG, RIGID_MASS, SHORTEST, SKIN_MASS, TIES, USUAL_DENSITY, WHEEL_MASS};

pub struct Vehicle<'a> {
    source: &'a Source,
    /// For each of the scene's nodes: the bounds of its own triangles, and whether it is left out of the skin.
    boxes: Vec<[Point; 2]>,
    rides: &'a [bool],
    hard_parts: Vec<HardPart>,
    axes: Axes,
    mass: f64,
    /// The unit of its strengths, in newtons.
    weight: f64,
    nodes: usize,
    strengths: Strengths,
    guessed: bool,
}

/// The setting that rules a vehicle's structure out, and its remedy.
fn obstacle(source: &Source, settings: &Settings) -> Option<(&'static str, &'static str)> {
    let obstacles = [
        (source.finite_elements.is_some(), "finite elements are used as given", "bake a surface mesh"),
        (settings.solver == Some(Solver::Compliance), "only the cage solver has one", "remove `solver`"),
        (settings.body == Some(BodyKind::Solid), "`body` is \"solid\"", "remove `body`"),
        (settings.filling.is_some(), "`filling` takes its place", "remove `filling`"),
    ];
    obstacles.into_iter().find(|obstacle| obstacle.0).map(|(_, cause, remedy)| (cause, remedy))
}

impl<'a> Vehicle<'a> {
    /// `None` for a prop. `wheels` and `rides` have an entry for each of the scene's nodes.
    pub fn find(
        source: &'a Source,
        settings: &Settings,
        wheels: &[bool],
        rides: &'a [bool],
        report: &dyn Report,
    ) -> Result<Option<Self>> {
        let (strengths, guessed) = match (settings.vehicle, obstacle(source, settings)) {
            (VehicleRule::Yes(strengths, _), None) => (strengths, false),
            (VehicleRule::Yes(..), Some((cause, remedy))) => {
                let cause = format!("`vehicle` asks for a vehicle's structure, but {cause}");
                return Err(Error::new(cause, format!("{remedy}, or remove `vehicle`")));
            }
            (VehicleRule::Guess, None) if settings.body.is_none() && settings.fixed.is_empty() => {
                (Strengths::USUAL, true)
            }
            _ => return Ok(None),
        };
        let boxes = source.node_bounds();
        let mut hard_parts = blocks::hard_parts(source, wheels, rides, &boxes);
        let wheels: Vec<_> = hard_parts.iter().filter(|part| part.is_wheel).map(|part| part.bounds).collect();
        let (axes, [low, high]) = (guess::axes(source, &boxes, &wheels, settings.vehicle.heading()), source.bounds());
        let mass = settings.mass.unwrap_or(USUAL_DENSITY * (high - low).product());
        if guessed {
            let (is_sized, on_wheels) = (guess::is_sized(source, axes, mass), guess::has_road_wheels(&wheels, axes));
            let has_mass = settings.mass.is_some();
            if !(is_sized && has_mass && (on_wheels || Silhouette::new(source, axes).is_a_vehicles())) {
                if is_sized && has_mass {
                    report.note("guessed a prop, as it has no road wheels and no car's profile (`vehicle = true` makes it a vehicle)");
                } else if is_sized && on_wheels {
                    report.note("this looks like a vehicle: give its `mass`, or `vehicle = true`, and it gets a car's structure");
                }
                return Ok(None);
            }
        }
        if (high - low).min() < 0.02 * (high - low).max() {
            return Err(Error::new("`vehicle` is set, but the mesh is too flat to hold a frame", "remove `vehicle`"));
        }
        if settings.mass.is_none() {
            report.note(&format!("took {mass:.0} kg as usual for a vehicle of this size; `mass` sets it"));
        }
        let nodes = settings.nodes.unwrap_or(LARGE_NODES).min(MOST_NODES * 7 / 8);
        // Hard parts get at most a third of the nodes, and come in pairs.
        hard_parts.truncate(nodes / 3 / blocks::MOST_NODES / 2 * 2);
        let length = (high - low).max();
        let weight = mass * GRAVITY * (SHORTEST / length).max((length / LONG[0]).clamp(1.0, LONG[1] / LONG[0]));
        Ok(Some(Self { source, boxes, rides, hard_parts, axes, mass, weight, nodes, strengths, guessed }))
    }

    fn blocks(&self) -> Vec<Block> {
        let whole = self.axes.enter_box(self.source.bounds());
        self.hard_parts.iter().map(|part| Block::new(part, self.axes, whole)).collect()
    }

    /// What the frame and the hard parts leave of the nodes.
    pub fn skin_nodes(&self) -> usize {
        let hard: usize = self.blocks().iter().map(|block| block.nodes.len()).sum();
        self.nodes.saturating_sub(frame::node_count(frame::counts(self.nodes)) + hard).max(16)
    }

    /// The skin is finer at the nose, where it folds most, and coarser underneath, where nobody looks.
    pub fn detail(&self, unit: UnitFrame) -> [(Zone, f64); 2] {
        let own = self.boxes.iter().zip(self.rides).filter(|(_, rides)| !**rides).map(|(own, _)| *own);
        let [low, high] = self.axes.enter_box(own.fold(bounds([]), union));
        let slab = |from: Point, to: Point, fade: f64| {
            let [low, high] = bounds([from, to].map(|corner| unit.enter(self.axes.leave(corner))));
            Zone::Slab(Cuboid { low, high }, fade / unit.size)
        };
        let (sides, inset) = (high - low, Point::new(0.2 * (high.x - low.x), 0.0, 0.0));
        let floor = Point::new(high.x, low.y + 0.12 * sides.y, high.z);
        [
            (slab(Point::new(low.x, low.y, high.z - 0.25 * sides.z), high, 0.15 * sides.z), DETAIL[0]),
            (slab(low + inset, floor - inset, inset.x), DETAIL[1]),
        ]
    }

    /// Adds the structure to a model that so far is the skin.
    pub fn build(&self, model: &mut Model, report: &dyn Report) {
        let (axes, weight) = (self.axes, self.weight);
        let points: Vec<_> = model.nodes.iter().map(|&node| axes.enter(node)).collect();
        let areas: Vec<_> = node_areas(model).into_iter().map(|area| axes.enter(area)).collect();
        let (normals, area) =
            (areas.iter().copied().map(direction).collect::<Vec<_>>(), areas.iter().map(Point::norm).sum::<f64>());
        let edge = (area / AREA_PER_NODE / points.len() as f64).sqrt();
        let layout = Layout::new(&points, edge);
        let Panels { mut places, mut scene_places, names } =
            Panels::new((self.source, &self.boxes, self.rides), model, (&points, &normals), &layout, edge);

        let frame = Frame::new(&points, &layout, frame::counts(self.nodes));
        let mut skin = Skin { layout: &layout, places: &places.clone(), points, areas: &areas, edge };
        let spans = skin.spans();
        skin.crown(&spans);
        model.nodes = skin.points.iter().map(|&point| axes.leave(point)).collect();
        frame.add_to(model, axes, &layout, weight, self.strengths);
        places.resize(model.nodes.len(), Place::Frame);

        let (mut members, mut grips, mut placed) = (frame.members(&layout), Vec::new(), Vec::new());
        let [of_skin, of_mount, of_block] = TIES.stiffnesses.map(|stiffness| stiffness * weight / layout.sides().z);
        for (number, (block, part)) in (0..).zip(self.blocks().into_iter().zip(&self.hard_parts)) {
            let first = model.nodes.len() as u32;
            let share = if block.is_wheel { WHEEL_MASS } else { RIGID_MASS };
            block.add_to(model, axes, share * self.mass, of_block);
            places.resize(model.nodes.len(), Place::Block(number));
            part.nodes.iter().for_each(|&node| scene_places[node as usize] = Place::Block(number));
            members.extend(block.edges(first).map(|ends| (ends, Member::Block)));
            let [level, upright] = TIES.mount.map(|force| force * weight / (block.nodes.len() - 1) as f64);
            for (node, &point) in (first..).zip(&block.nodes).skip(1) {
                model.ties.push(frame.tie(node, point));
                grips.push(Grip {
                    stiffness: of_mount,
                    normal: axes.leave(Point::y()),
                    limits: [upright, level, upright],
                });
            }
            placed.push((first, block));
        }
        for (node, (&point, &normal)) in skin.points.iter().zip(&normals).enumerate() {
            let mut limits = skin.limits(node, spans[node], area, self.strengths).map(|limit| limit * weight);
            let share = areas[node].norm() / area;
            model.ties.push(match placed.iter().find(|(_, block)| block.covers(point)) {
                Some((first, block)) => {
                    [limits[1], limits[2]] = TIES.riding.map(|force| force * share * weight);
                    block.tie(*first, node as u32, point)
                }
                None => frame.tie(node as u32, point),
            });
            grips.push(Grip { stiffness: of_skin * share, normal: axes.leave(normal), limits });
        }

        let carries = |(node, place): (usize, &Place)| match place {
            Place::Body | Place::Frame => true,
            Place::Panel(_) | Place::Lid(_) => normals[node].y < panels::LEVEL,
            Place::Block(_) => false,
        };
        let carriers = places.iter().enumerate().map(carries).collect();
        let Strengths { front, rear, side, roof } = self.strengths;
        let notes = VehicleNotes {
            guessed: self.guessed,
            forward: axes.name(2),
            up: axes.name(1),
            strengths: [front, rear, side, roof],
            crush_zones: layout.crush_zones,
            panels: names,
            hard_parts: self.hard_parts.iter().map(|part| self.source.scene.name(part.nodes[0]).to_owned()).collect(),
            members,
        };
        tell(&notes, report);
        model.structure = Some(Structure { places, carriers, scene_places, grips, up: axes.leave(Point::y()), notes });
    }

    /// Once the model is painted: presses its panels, lets painted strength act on the ties, and shares out the mass.
    pub fn finish(&self, model: &mut Model) {
        let area: f64 = node_areas(model).iter().map(Point::norm).sum();
        let Model { structure: Some(structure), elements, nodes, ties, .. } = model else { return };
        let skin_nodes = structure.places.iter().position(|&place| place == Place::Frame).unwrap_or(0);
        let points: Vec<_> = nodes[..skin_nodes].iter().map(|&node| self.axes.enter(node)).collect();
        let edge = (area / AREA_PER_NODE / skin_nodes as f64).sqrt();
        let layout = &Layout { crush_zones: structure.notes.crush_zones, ..Layout::new(&points, edge) };
        let (skin, mut painted) =
            (Skin { layout, places: &structure.places, points, areas: &[], edge }, vec![1.0; nodes.len()]);
        for element in elements.iter_mut().filter(|element| element.section != Section::Solid) {
            element.nodes.iter().for_each(|&node| painted[node as usize] = element.paint.strength);
            skin.press(element, self.weight, self.strengths);
        }
        for (tie, grip) in ties.iter().zip(&mut structure.grips) {
            grip.limits = grip.limits.map(|limit| limit * painted[tie.node as usize]);
        }

        let group = |element: &Element| match structure.places[element.nodes[0] as usize] {
            Place::Frame => 2,
            Place::Block(_) => 1,
            _ => 0,
        };
        let mut masses = [0.0; 3];
        elements.iter().for_each(|element| masses[group(element)] += mass::of(element, nodes));
        let skin = SKIN_MASS * self.mass;
        let factors = [skin / masses[0], 1.0, (self.mass - skin - masses[1]) / masses[2]];
        elements.iter_mut().for_each(|element| element.material.density *= factors[group(element)]);
    }
}

fn tell(notes: &VehicleNotes, report: &dyn Report) {
    let VehicleNotes { forward, up, crush_zones: [front, rear], .. } = notes;
    let (verb, undo) = if notes.guessed { ("guessed", " (`vehicle = false` makes it a prop)") } else { ("built", "") };
    report.note(&format!(
        "{verb} a vehicle that faces {forward} with {up} up, with crush zones of {front:.2} m and {rear:.2} m{undo}"
    ));
    for (what, names) in
        [("panels that buckle on their own", &notes.panels), ("hard parts that carry load", &notes.hard_parts)]
    {
        if !names.is_empty() {
            report.note(&format!(
                "{what}: {}",
                names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
            ));
        }
    }
}
