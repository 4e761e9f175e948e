//! `*MATERIAL`, with `*ELASTIC`, `*PLASTIC`, `*RATE DEPENDENT` and `*DENSITY`.

use super::cards::{Card, key, shortens};
use crate::Result;
use crate::error::suggest;
use crate::import::span::Span;
use crate::material::{Material, StrainRate};
use std::collections::{BTreeMap, BTreeSet};

/// The plastic strain up to which a hardening curve is fitted with one slope.
const FITTED_STRAIN: f64 = 0.3;

/// A material is read only when a section uses it, so a library of unusable ones does no harm.
pub struct Materials<'a> {
    /// The cards from each `*MATERIAL` up to the next.
    cards: BTreeMap<String, &'a [Card<'a>]>,
    /// Warnings, each once however many sections earn it.
    pub remarks: BTreeSet<String>,
}

impl<'a> Materials<'a> {
    pub fn new(cards: &'a [Card<'a>]) -> Self {
        let runs = cards.chunk_by(|_, next| next.keyword != "MATERIAL").filter(|run| run[0].keyword == "MATERIAL");
        Self { cards: runs.map(|run| (run[0].option("NAME"), run)).collect(), remarks: BTreeSet::new() }
    }

    pub fn remark(&mut self, warning: impl Into<String>) {
        self.remarks.insert(warning.into());
    }

    pub fn named(&mut self, name: Span<'_>) -> Result<Material> {
        let quoted = name.quoted();
        let Some(&cards) = self.cards.get(&key(name)) else {
            let remedy = suggest(&name.text(), self.cards.keys().map(String::as_str));
            let remedy = if self.cards.is_empty() { "define it with *MATERIAL".to_owned() } else { remedy };
            return Err(name.error(format!("there is no material {quoted}"), remedy));
        };
        let find = |keyword: &str| cards.iter().find(|card| card.keyword == keyword);
        let Some(card) = find("ELASTIC").filter(|card| "ISOTROPIC".starts_with(&card.option("TYPE"))) else {
            self.remark(format!("material {quoted} has no isotropic *ELASTIC, and is steel unless you set `material`"));
            return Ok(Material::STEEL);
        };
        let [density] = find("DENSITY").map_or(Ok([0.0]), |card| card.row(0))?;
        if density == 0.0 {
            self.remark(format!("material {quoted} has no *DENSITY, and is given steel's"));
        } else if density < 1e-3 {
            self.remark(format!("material {quoted} looks to be in mm, t and MPa: for SI, set `size` and `material`"));
        }
        let [youngs, poisson] = card.row(0)?;
        let elastic = elastic(card, youngs, poisson, if density == 0.0 { Material::STEEL.density } else { density })?;
        let mut material = find("PLASTIC").map_or(Ok(elastic), |card| plastic(card, elastic))?;
        if let Some(card) = find("RATEDEPENDENT") {
            // The power law, which is the default, is Cowper and Symonds's: rate = D (ratio - 1)^n.
            let is_power_law = "POWERLAW".starts_with(&card.option("TYPE"));
            material.strain_rate = if is_power_law { StrainRate::new(card.row(0)?) } else { None };
            if material.strain_rate.is_none() {
                let wanted = StrainRate::RANGES;
                self.remark(format!(
                    "material {quoted}: *RATE DEPENDENT is ignored, as it is no power law with {wanted}"
                ));
            }
        }
        Ok(material)
    }
}

/// Checks the constants that `card` gave.
pub fn elastic(card: &Card<'_>, youngs_modulus: f64, poisson_ratio: f64, density: f64) -> Result<Material> {
    let line = card.data.first().unwrap_or(&card.line);
    if ![youngs_modulus, density].iter().all(|x| (1e-18..1e18).contains(x)) {
        return Err(line.error("the material has no stiffness or no mass", "give it a positive modulus and density"));
    }
    if !(-1.0 < poisson_ratio && poisson_ratio < 0.5) {
        return Err(line.error(format!("Poisson's ratio is {poisson_ratio}"), "give one above -1 and below 0.5"));
    }
    Ok(Material::elastic(youngs_modulus, poisson_ratio, density))
}

fn plastic(card: &Card<'_>, elastic: Material) -> Result<Material> {
    let [yield_stress, factor, exponent] = card.row(0)?;
    let (mut stress, mut strain) = (yield_stress, 0.0);
    if shortens(&card.option("HARDENING"), "JOHNSONCOOK") {
        (stress, strain) = (yield_stress + factor * FITTED_STRAIN.powf(exponent), FITTED_STRAIN);
    }
    for row in 1..card.data.len() {
        let [next_stress, next_strain] = card.row(row)?;
        // A strain that falls back starts the curve for another temperature.
        if next_strain <= strain || strain > 0.0 && next_strain > FITTED_STRAIN {
            break;
        }
        (stress, strain) = (next_stress, next_strain);
    }
    let hardening_modulus = if strain > 0.0 { ((stress - yield_stress) / strain).max(0.0) } else { 0.0 };
    if !(1e-18..1e18).contains(&yield_stress) || hardening_modulus > 1e18 {
        return Err(card.error("the yield stress or its slope is out of range", "start the data with the yield stress"));
    }
    Ok(Material { yield_stress: Some(yield_stress), hardening_modulus, ..elastic })
}
