//! Solid, shell and beam sections.

use super::cards::{Card, fields, in_full, numbers};
use super::materials::{self, Materials};
use crate::Result;
use crate::error::suggest;
use crate::import::cells::THICKNESS;
use crate::import::profile::Profile;
use crate::material::Material;
use crate::model::{BeamSection, Point, Section};
use std::f64::consts::PI;

pub const KEYWORDS: &[&str] =
    &["SOLIDSECTION", "SHELLSECTION", "SHELLGENERALSECTION", "MEMBRANESECTION", "BEAMSECTION", "BEAMGENERALSECTION"];

const SHAPES: [&str; 10] =
    ["RECTANGULAR", "CIRCULAR", "PIPE", "THICKPIPE", "BOX", "HEX", "I", "L", "TRAPEZOID", "GENERAL"];

/// What `card` makes the elements of one `dimension` of.
pub fn read(card: &Card<'_>, dimension: usize, materials: &mut Materials<'_>) -> Result<(Material, Section)> {
    let is_beam = card.keyword.starts_with("BEAM");
    let section = match dimension {
        1 if is_beam => Section::Beam(beam(card, materials)?),
        1 if card.keyword == "SOLIDSECTION" => {
            let diameter = 2.0 * (size(card, 1.0)? / PI).sqrt();
            Section::Beam(Profile::ellipse(diameter, diameter).into())
        }
        2 if !is_beam => Section::Shell { thickness: thickness(card, materials)? },
        3 if !is_beam => Section::Solid,
        _ => {
            return Err(
                card.error("this section does not suit some elements of its set", "give them their own section")
            );
        }
    };
    Ok((material(card, materials)?, section))
}

fn material(card: &Card<'_>, materials: &mut Materials<'_>) -> Result<Material> {
    if card.parameter("COMPOSITE").is_some() {
        materials.remark("a composite section is taken to be all of its first layer's material");
        let name = card.data.first().and_then(|&layer| fields(layer).nth(2));
        return materials.named(name.ok_or_else(|| card.error("the first layer names no material", "add one"))?);
    }
    if card.keyword == "BEAMGENERALSECTION" && card.parameter("MATERIAL").is_none() {
        let [youngs, shear] = card.row(if has_axis(card) { 2 } else { 1 })?;
        let density = card.parameter("DENSITY").map(|density| density.number()).transpose()?;
        let poisson = (youngs / (2.0 * shear) - 1.0).clamp(-0.99, 0.499);
        return materials::elastic(card, youngs, poisson, density.unwrap_or(Material::STEEL.density));
    }
    materials.named(card.need("MATERIAL")?)
}

/// The first number of the data: a thickness or an area.
fn size(card: &Card<'_>, default: f64) -> Result<f64> {
    match card.row(0)? {
        [0.0] => Ok(default),
        [size @ 1e-15..1e15] => Ok(size),
        _ => Err(card.data[0].error("the section's size is out of range", "give a positive size")),
    }
}

fn thickness(card: &Card<'_>, materials: &mut Materials<'_>) -> Result<f64> {
    if card.keyword == "SOLIDSECTION" {
        return size(card, 1.0);
    }
    if card.parameter("NODALTHICKNESS").is_some() || card.row(0)? == [0.0] {
        materials.remark("a shell has no thickness, or one for each node, which is ignored: check `thickness`");
    }
    if card.parameter("OFFSET").is_some_and(|offset| offset.number().ok() != Some(0.0)) {
        materials.remark("a shell's OFFSET is ignored: its nodes are taken to lie on its middle surface");
    }
    let mut thickness = size(card, THICKNESS)?;
    for &layer in card.data.iter().skip(1).filter(|_| card.parameter("COMPOSITE").is_some()) {
        thickness += numbers::<1>(fields(layer))?[0].clamp(0.0, 1e15);
    }
    Ok(thickness)
}

/// Whether the second line of a beam's section is there, with its first axis.
fn has_axis(card: &Card<'_>) -> bool {
    let has_moduli = card.keyword == "BEAMGENERALSECTION" && card.parameter("MATERIAL").is_none();
    !(card.skips_second_line() || (has_moduli && card.data.len() == 2))
}

fn beam(card: &Card<'_>, materials: &mut Materials<'_>) -> Result<BeamSection> {
    let (shape, sizes) = (in_full(card.option("SECTION"), SHAPES.into_iter()), card.row::<7>(0)?);
    let profile = match (&*shape, sizes) {
        ("RECTANGULAR", [side, 0.0, ..]) => Profile::plates(&[[0.0, 0.0, side, side]]),
        ("RECTANGULAR", [width, height, ..]) => Profile::plates(&[[0.0, 0.0, width, height]]),
        // Abaqus gives a radius, and CalculiX the two axes of an ellipse.
        ("CIRCULAR", [radius, 0.0, ..]) => Profile::ellipse(2.0 * radius, 2.0 * radius),
        ("CIRCULAR", [width, height, ..]) => Profile::ellipse(width, height),
        ("PIPE" | "THICKPIPE", [radius, wall, ..]) => Profile::pipe(radius, wall),
        ("BOX", [width, height, right, top, left, bottom, _]) => {
            Profile::tube(width, height, [right, top, left, bottom])
        }
        ("HEX", [radius, wall, ..]) => Profile::hexagon(radius, wall),
        ("TRAPEZOID", [bottom, height, top, ..]) => Profile::trapezoid(bottom, height, top),
        ("I", [_, height, foot, head, bottom, top, web]) => Profile::plates(&[
            [-foot / 2.0, 0.0, foot, bottom],
            [-web / 2.0, bottom, web, height - bottom - top],
            [-head / 2.0, height - top, head, top],
        ]),
        ("L", [width, height, foot, leg, ..]) => {
            Profile::plates(&[[0.0, 0.0, width, foot], [0.0, foot, leg, height - foot]])
        }
        ("GENERAL" | "", [area, first, _, second, torsion, ..]) => Profile::general(area, [first, second], torsion),
        _ => return Err(card.error(format!("the beam section `{shape}` is not supported"), suggest(&shape, SHAPES))),
    };
    if !profile.is_sound() {
        return Err(card.error("the section's sizes give it no area or no stiffness", "check the line below this card"));
    }
    if shape == "CIRCULAR" && sizes[1] == 0.0 {
        materials.remark("a CIRC section with one number is read as Abaqus's radius; CalculiX reads a diameter, so for its decks give that twice");
    }
    if shape == "L" || ["GENERAL", ""].contains(&&*shape) && sizes[2] != 0.0 {
        materials.remark("a beam's product of inertia is ignored: it bends about its section's two axes apart");
    }
    let (section, axis) =
        (BeamSection::from(profile), Point::from(if has_axis(card) { card.row(1)? } else { [0.0; 3] }));
    Ok(BeamSection { first_axis: axis.try_normalize(0.0).unwrap_or(section.first_axis), ..section })
}
