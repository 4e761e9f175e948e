//! Decides what the parts are, from the asset file and from names.

use super::closures::Edge;
use super::guess;
use super::part::{Hinge, Part, Pivot};
use super::shell::{Shell, place};
use crate::mesh::surface::Groups;
use crate::model::{Point, bounds};
use crate::settings::{HingeRule, PartKind, PartRule};
use crate::source::{Scene, Source};
use crate::{Error, Report, Result, Settings};
use crumple_core::Solver;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use wildmatch::WildMatch;

/// A node with more loose pieces of glass than this has them all in one pane.
const MOST_PIECES: usize = 1024;

pub struct PartPlan {
    /// One entry for each of the scene's nodes.
    pub node_kinds: Vec<PartKind>,
    /// For each of the scene's nodes, whether it is called a wheel or springs back as one.
    pub wheels: Vec<bool>,
    /// Whether parts may open or crack before they leave.
    pub(super) wears: bool,
    /// For each of the scene's nodes, its part. Some parts have no triangles.
    node_parts: Vec<u32>,
    parts: Vec<Part>,
    /// For each part, whether the asset file lists it.
    listed: Vec<bool>,
    /// For each look, whether it was guessed to be glass.
    glass_looks: Vec<bool>,
}

pub fn plan_parts(source: &Source, settings: &Settings, solver: Solver, report: &dyn Report) -> Result<PartPlan> {
    let scene = &source.scene;
    // A firmware with baked dents alone has no code for wear, so only a hinge in the asset file asks for it there.
    let wears = solver == Solver::Cage || settings.parts.iter().any(|rule| rule.hinge.is_some());
    let (listed, heading) = ((&settings.parts[..], match_rules(source, &settings.parts)?), settings.vehicle.heading());
    let guess::Guess { rules, node_rules, mut wheels, glass_looks, fittings } =
        guess::guess(source, listed, heading, wears, report);
    let edges = LazyCell::new(|| guess::edges(source, heading));

    // Part zero takes the nodes that have no name, nor any named ancestor.
    let (mut parts, mut part_rules) = (vec![Part::new("", None, None)], vec![None]);
    let mut node_parts = vec![0; scene.nodes.len()];
    for (node, parent) in mounting_order(scene, &fittings) {
        let (rule, above) = (node_rules[node], parent.map_or(0, |parent| node_parts[parent]));
        let inherited = part_rules[above as usize];
        let has_name = !scene.nodes[node].name.is_empty();
        let apart = if rule.is_some() { rule != inherited } else { inherited.is_none() && has_name };
        if apart {
            let (name, entry) = (scene.name(node as u32), rule.map(|rule| &rules[rule]));
            let hinge =
                entry.and_then(|entry| entry.hinge).map(|rule| hinge(rule, name, || edges[node])).transpose()?;
            parts.push(Part { hinge, ..Part::new(name, Some(above).filter(|&above| above > 0), entry) });
            part_rules.push(rule);
        }
        node_parts[node] = if apart { parts.len() as u32 - 1 } else { above };
    }
    tell_of_hinges(&parts, report);
    let node_kinds: Vec<_> = node_parts.iter().map(|&part| parts[part as usize].kind).collect();
    wheels.iter_mut().zip(&node_kinds).for_each(|(wheel, &kind)| *wheel |= kind == PartKind::Elastic);
    let listed = part_rules.iter().map(|rule| rule.is_some_and(|rule| rule < settings.parts.len())).collect();
    Ok(PartPlan { node_kinds, wheels, wears, node_parts, parts, listed, glass_looks })
}

/// Each node, after the one that it is mounted on and with it: its parent, or a fitting's hinged node.
fn mounting_order(scene: &Scene, fittings: &[(usize, usize)]) -> Vec<(usize, Option<usize>)> {
    let mut order: Vec<_> = scene.nodes.iter().map(|node| node.parent.map(|up| up as usize)).enumerate().collect();
    let mut late = vec![false; order.len()];
    for &(fitting, carrier) in fittings {
        (order[fitting].1, late[fitting]) = (Some(carrier), true);
    }
    for &(node, parent) in &order {
        late[node] |= parent.is_some_and(|parent| late[parent]);
    }
    order.sort_by_key(|&(node, _)| late[node]);
    order
}

fn hinge(HingeRule { axis, opens_at }: HingeRule, name: &str, edge: impl Fn() -> Option<Edge>) -> Result<Hinge> {
    let pivot = axis.map(|axis| Pivot::Axis(axis.map(Point::from))).or_else(|| edge().map(Pivot::Edge));
    pivot.map(|pivot| Hinge { pivot, opens_at }).ok_or_else(|| {
        let cause = format!("the part {name:?} is not named and placed as a door, bonnet, boot or bumper is");
        Error::new(cause, "give two points of its axis: `hinge = [[x, y, z], [x, y, z]]`")
    })
}

fn tell_of_hinges(parts: &[Part], report: &dyn Report) {
    let mut by_edge = BTreeMap::<_, BTreeSet<_>>::new();
    for part in parts {
        if let Some(Hinge { pivot: Pivot::Edge(edge), .. }) = part.hinge {
            by_edge.entry(edge.name).or_default().insert(part.name.as_str());
        }
    }
    for (edge, names) in by_edge {
        report.note(&format!("guessed hinges at the {edge}: {}", guess::list(names)));
    }
}

/// For each node, the last rule whose glob matches its own name.
fn match_rules(source: &Source, rules: &[PartRule]) -> Result<Vec<Option<usize>>> {
    let scene = &source.scene;
    let drawn = drawn_nodes(source);
    let candidates = || {
        scene
            .nodes
            .iter()
            .enumerate()
            .filter(|&(index, node)| drawn[index] && (!node.name.is_empty() || node.parent.is_none()))
    };
    let mut node_rules = vec![None; scene.nodes.len()];
    for (index, rule) in rules.iter().enumerate() {
        let glob = WildMatch::new(&rule.name);
        let mut matches = candidates().filter(|(_, node)| node.is_named(&glob)).peekable();
        if matches.peek().is_none() {
            return Err(no_match(&rule.name, scene, &drawn));
        }
        matches.for_each(|(node, _)| node_rules[node] = Some(index));
    }
    Ok(node_rules)
}

/// For each node, whether it or a node under it has triangles.
fn drawn_nodes(source: &Source) -> Vec<bool> {
    let mut drawn = vec![source.finite_elements.is_some(); source.scene.nodes.len()];
    source.mesh.triangle_nodes.iter().for_each(|&node| drawn[node as usize] = true);
    source.scene.gather(drawn, |parent, child| parent || child)
}

fn no_match(glob: &str, scene: &Scene, drawn: &[bool]) -> Error {
    let named = scene.nodes.iter().zip(drawn).filter(|&(node, &drawn)| drawn && !node.name.is_empty());
    let names: BTreeSet<&str> = named.map(|(node, _)| node.name.as_str()).collect();
    let remedy = if names.is_empty() {
        "name the mesh's nodes: none has a name".to_owned()
    } else {
        format!("the names are {}", guess::list(names))
    };
    Error::new(format!("the part {glob:?} matches no node"), remedy)
}

impl PartPlan {
    /// Gives each triangle its part, and lists the parts. One with no triangles is left out.
    pub(super) fn assign(&self, shell: &mut Shell) -> Vec<Part> {
        let mut parts = self.parts.clone();
        let part_of = |&node: &u32| self.node_parts.get(node as usize).copied().unwrap_or(0);
        shell.parts = shell.mesh.triangle_nodes.iter().map(part_of).collect();
        for (owner, mut triangles) in (0..).zip(shell.members(parts.len())) {
            triangles.retain(|&t| self.glass_looks.get(shell.mesh.triangle_looks[t] as usize) == Some(&true));
            if parts[owner as usize].kind != PartKind::Panel || self.listed[owner as usize] {
                continue;
            }
            for (number, pane) in panes(shell, &triangles).into_iter().enumerate() {
                pane.into_iter().for_each(|triangle| shell.parts[triangle] = parts.len() as u32);
                let name = format!("{}.glass{}", parts[owner as usize].name, number + 1);
                let rule = PartRule { name, kind: PartKind::Glass, breaks_at: None, hinge: None, collides: true };
                parts.push(Part::new(rule.name.trim_start_matches('.'), Some(owner), Some(&rule)));
            }
        }

        let (mut kept, mut renumbered) = (Vec::new(), Vec::new());
        for (part, triangles) in parts.iter().zip(shell.members(parts.len())) {
            let parent = part.parent.and_then(|parent| renumbered[parent as usize]);
            if !triangles.is_empty() {
                kept.push(Part { parent, ..part.clone() });
            }
            renumbered.push(if triangles.is_empty() { parent } else { Some(kept.len() as u32 - 1) });
        }
        shell.parts.iter_mut().for_each(|part| *part = renumbered[*part as usize].unwrap_or(0));
        kept
    }
}

/// Sorts triangles into panes: pieces that hang together, or that lie within each other's bounds as
/// the two sides of a window do.
fn panes(shell: &Shell, triangles: &[usize]) -> Vec<Vec<usize>> {
    let (mut joined, mut first) = (Groups::new(triangles.len()), HashMap::new());
    for (index, &triangle) in (0..).zip(triangles) {
        shell
            .corners(triangle)
            .into_iter()
            .for_each(|corner| joined.join(index, *first.entry(place(corner)).or_insert(index)));
    }
    let resolve = |members: Vec<u32>| members.into_iter().map(|index| triangles[index as usize]).collect();
    let pieces: Vec<Vec<usize>> = joined.members().into_iter().map(resolve).collect();
    if pieces.len() > MOST_PIECES {
        return vec![triangles.to_vec()];
    }
    let boxes: Vec<[Point; 2]> =
        pieces.iter().map(|piece| bounds(piece.iter().flat_map(|&t| shell.corners(t)))).collect();
    let mut layered = Groups::new(pieces.len());
    for (outer, [low, high]) in (0..).zip(&boxes) {
        let slack = 0.05 * (high - low).max();
        let inside =
            |[other_low, other_high]: &[Point; 2]| (low - other_low).max().max((other_high - high).max()) < slack;
        (0..).zip(&boxes).filter(|(_, other)| inside(other)).for_each(|(inner, _)| layered.join(outer, inner));
    }
    let merge = |members: Vec<u32>| members.into_iter().flat_map(|piece| pieces[piece as usize].clone()).collect();
    layered.members().into_iter().map(merge).collect()
}
