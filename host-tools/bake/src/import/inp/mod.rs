//! Abaqus and CalculiX input decks.

mod cards;
mod materials;
mod scope;
mod sections;
mod types;

use super::cells::Cells;
use super::{Input, limits};
use crate::error::suggest;
use crate::model::Point;
use crate::source::Source;
use crate::{Report, Result};
use cards::{Card, Includes, fields, key};
use materials::Materials;
use nalgebra::{Isometry3, Translation3};
use std::collections::{BTreeMap, BTreeSet};

/// Cards that make nodes or elements out of others.
const GENERATORS: &[&str] = &["NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY"];
/// Cards that join parts.
const CONSTRAINTS: &[&str] =
    &["TIE", "EQUATION", "MPC", "COUPLING", "RIGIDBODY", "CONTACT", "CONTACTPAIR", "EMBEDDEDELEMENT", "FASTENER"];

/// Cards that share one numbering of nodes and elements.
type Cards<'a> = Vec<&'a Card<'a>>;

#[derive(Default)]
struct Assembly<'a> {
    /// What stands outside every part and instance.
    top: Cards<'a>,
    parts: BTreeMap<String, Cards<'a>>,
    /// Each starts with its `*INSTANCE`.
    instances: Vec<Cards<'a>>,
}

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    let includes = Includes::load(input, report)?;
    let mut cards = Vec::new();
    includes.splice(input, &mut cards);
    screen(&cards, report)?;
    let assembly = Assembly::new(&cards)?;
    let (mut cells, mut materials) = (Cells::default(), Materials::new(&cards));
    let mut add = |cards: &[&Card<'_>], place| scope::add(cards, place, &mut materials, &mut cells);
    for own in &assembly.instances {
        let name = own[0].need("PART")?;
        let part = assembly.parts.get(&key(name)).ok_or_else(|| {
            let known = assembly.parts.keys().map(String::as_str);
            name.error(format!("there is no part {}", name.quoted()), suggest(&name.text(), known))
        })?;
        add(&[&part[..], own].concat(), placement(own[0])?)?;
    }
    if assembly.instances.is_empty() {
        assembly.parts.values().try_for_each(|part| add(part, Isometry3::identity()))?;
    }
    add(&assembly.top, Isometry3::identity())?;
    materials.remarks.iter().for_each(|remark| report.warn(remark));
    cells.finish(report)
}

/// Refuses the cards that we cannot do without, and warns of those that we ignore.
fn screen(cards: &[Card<'_>], report: &dyn Report) -> Result<()> {
    if let Some(card) = cards.iter().find(|card| GENERATORS.contains(&&*card.keyword)) {
        let remedy = "list every node and element: import the deck into a preprocessor, and write it out again";
        return Err(card.error(format!("{} is not supported", card.title()), remedy));
    }
    if let Some(card) = cards.iter().find(|card| !card.meanings().is_empty()) {
        return Err(
            card.error(format!("{} could be any of {}", card.title(), card.meanings().join(", ")), "write it in full")
        );
    }
    for (keywords, advice) in [
        (&["BOUNDARY"][..], "clamp nodes with `[[fixed]]` in an asset file"),
        (&["STEP"], "give loads in a scene file"),
        (CONSTRAINTS, "pieces that share no nodes are separate bodies"),
    ] {
        let found: BTreeSet<_> =
            cards.iter().filter(|card| keywords.contains(&&*card.keyword)).map(Card::title).collect();
        if !found.is_empty() {
            report.warn(&format!("{} cards are ignored: {advice}", Vec::from_iter(found).join(", ")));
        }
    }
    Ok(())
}

impl<'a> Assembly<'a> {
    fn new(cards: &'a [Card<'a>]) -> Result<Self> {
        let mut assembly = Self::default();
        let mut cards = cards.iter();
        while let Some(card) = cards.next() {
            let mut until =
                |end: &'static str| cards.by_ref().take_while(|card| card.keyword != end).collect::<Cards<'_>>();
            match &*card.keyword {
                "PART" => drop(assembly.parts.insert(key(card.need("NAME")?), until("ENDPART"))),
                "INSTANCE" => {
                    assembly.instances.push([vec![card], until("ENDINSTANCE")].concat());
                    card.line.within(limits::INSTANCES, assembly.instances.len())?;
                }
                _ => assembly.top.push(card),
            }
        }
        Ok(assembly)
    }
}

/// An instance is translated first, and then turned by some degrees about the line through two points.
fn placement(instance: &Card<'_>) -> Result<Isometry3<f64>> {
    // With no translation, its line is blank.
    let turn = usize::from(instance.data.first().is_none_or(|&line| fields(line).count() < 7));
    let shift = if turn == 1 { instance.row::<3>(0)? } else { [0.0; 3] };
    let [ax, ay, az, bx, by, bz, degrees] = instance.row(turn)?;
    let (from, to) = (Point::new(ax, ay, az), Point::new(bx, by, bz));
    let axis = match (to - from).try_normalize(0.0) {
        Some(axis) => axis,
        None if degrees == 0.0 => Point::z(),
        None => {
            return Err(instance.data[turn].error("the axis of rotation has no length", "give two different points"));
        }
    };
    let turn = Translation3::from(from) * Isometry3::rotation(axis * degrees.to_radians()) * Translation3::from(-from);
    Ok(turn * Translation3::from(shift))
}
