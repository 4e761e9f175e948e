//! Bakes dents: presses the model with the cage solver, and keeps what it learns.

mod ladder;
mod modes;
mod pack;
mod probe;
mod profile;
mod rig;
mod sites;
mod striker;
mod survey;
mod trial;

use crate::blob::Writer;
use crate::limits::limits;
use crate::model::{Element, Kind, Model, Section};
use crate::{Report, Result, Settings};
use crumple_core::internal::compliance::ComplianceManifest;
use crumple_core::internal::compliance::dent::{DentManifest, MOST_MODES, Scales, Site};
use crumple_core::internal::{CACHE_LINE, SolverManifest};
use ladder::Ladder;
use pack::Tables;
use rayon::prelude::*;
use rig::{Bench, Rig};
use sites::Target;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use striker::Striker;
use survey::Survey;
use trial::Trial;

/// Sites that find a striker's first energy for the others.
const PILOTS: usize = 3;
/// The most sites of the small ball, and the sides from which walls and blasts come.
const MOST_SMALL: usize = 320;
const WALLS: usize = 26;
const BLASTS: usize = 12;
/// For so many sites of a ball, rims get up to one more.
const RIM_ONE_IN: usize = 3;
/// The least detail that is kept, over its dent's depth: with room to spare, and with none.
const FINEST: f32 = 0.07;
const COARSEST: f32 = 0.25;
/// From so many nodes, pressing takes over a minute on two cores.
const SLOW_NODES: usize = 750;
/// Held-out hits.
const TRIALS: usize = 31;
/// One in so many of a ball's ladders is deep.
const DEEP_ONE_IN: usize = 4;
/// From the best to the smallest: the share of the sites, and the number of modes.
const GRADES: [(f32, usize); 8] =
    [(1.0, MOST_MODES), (0.8, 40), (0.6, 32), (0.45, 24), (0.3, 20), (0.2, 12), (0.1, 8), (0.04, 4)];

/// Everything that the cage said of a model. Pressing is slow; writing is quick, and can be repeated.
pub struct Presses<'m> {
    model: &'m Model,
    survey: Survey,
    /// The small ball, the large ball, the wall and the blast.
    ladders: [(Striker, Vec<Ladder>); 4],
    trials: Vec<Trial>,
}

impl<'m> Presses<'m> {
    /// `None` when nothing can yield.
    pub fn new(model: &'m Model, settings: &Settings, report: &dyn Report) -> Result<Option<Self>> {
        let yields = |element: &&Element| element.material.yield_stress.is_some();
        let (beams, others): (Vec<_>, Vec<_>) =
            model.elements.iter().filter(yields).partition(|e| e.kind == Kind::Beam2);
        if beams.into_iter().any(rig::stranded_beams(model)) {
            report.warn(
                "beams that leave the surface take no baked dents, and hold what is joined to them as clamps would: \
                 set `solver = \"cage\"` to bend them",
            );
        }
        if others.is_empty() || model.surface.is_empty() {
            return Ok(None);
        }
        let survey = Survey::new(model);
        let targets = sites::targets(&survey);
        if targets.is_empty() {
            return Ok(None);
        }
        if model.nodes.len() > SLOW_NODES {
            report.note("pressing the dents of so many nodes will take minutes: fewer `nodes` are much quicker");
        }
        let rig = Rig::cage(model, settings)?;
        let (cage, plan) = (rig.open()?, plan(&survey, &targets));
        let (done, total) = (AtomicUsize::new(0), TRIALS + plan.iter().map(|(_, sites)| sites.len()).sum::<usize>());
        let tick = || report.progress("pressing dents", done.fetch_add(1, Ordering::Relaxed) + 1, total);

        let guess = first_guess(&others, survey.scales.length);
        let mut ladders = plan.each_ref().map(|(striker, _)| (*striker, Vec::new()));
        ladders.par_iter_mut().zip(&plan).try_for_each(|((striker, ladders), (_, sites))| {
            climb_all(*striker, &survey, &cage, sites, guess, &tick).map(|climbed| *ladders = climbed)
        })?;
        let energy = typical_energy(&ladders[0].1, &survey).unwrap_or(guess);
        let trial = |number| Trial::run(&survey, &cage, &targets, energy, number).inspect(|_| tick());
        let trials = (0..TRIALS).into_par_iter().map(trial).collect::<Result<_>>()?;
        Ok(Some(Self { model, survey, ladders, trials }))
    }

    /// Writes the dents within about `bytes`, or as small as they go if that is not enough. Also
    /// returns their error on hits that they were not baked from.
    pub fn write(&self, bytes: Option<usize>, writer: &mut Writer) -> Result<(DentManifest, Option<f64>)> {
        let (tables, tolerance) = self.fit(bytes.unwrap_or(usize::MAX));
        let error = trial::error(&self.survey, &self.trials, &self.rig(&tables, tolerance).open()?)?;
        Ok((self.push(&tables, tolerance, writer), error))
    }

    fn rig(&self, tables: &Tables, tolerance: f32) -> Rig {
        let mut writer = Writer::default();
        let dents = DentManifest { limits: Default::default(), ..self.push(tables, tolerance, &mut writer) };
        let solver = SolverManifest::Compliance(writer.nest(&ComplianceManifest { dents, ..Default::default() }));
        Rig::new(self.model, solver, writer)
    }

    /// Gives up small details first, and sites and modes once the details would be too coarse.
    fn fit(&self, bytes: usize) -> (Tables, f32) {
        let tables = |(kept, modes): (f32, usize)| {
            let some = self.ladders.each_ref().map(|(striker, ladders)| {
                let kept = if matches!(striker, Striker::Ball(_)) { kept } else { kept.sqrt() };
                (*striker, &ladders[..(ladders.len() as f32 * kept).ceil() as usize])
            });
            Tables::new(&self.survey, some, modes)
        };
        let fitting = |tables: Tables| {
            let fits = |tolerance: &f32| {
                let mut writer = Writer::default();
                self.push(&tables, *tolerance, &mut writer);
                // In the blob, they and what follows them may each need more padding.
                writer.bytes().len() + 2 * CACHE_LINE <= bytes
            };
            let tolerances = std::iter::successors(Some(FINEST), |tolerance| Some(tolerance * 1.12));
            let tolerance = tolerances.take_while(|tolerance| *tolerance < COARSEST).find(fits)?;
            Some((tables, tolerance))
        };
        let found = GRADES.into_iter().map(tables).find_map(fitting);
        found.unwrap_or_else(|| (tables(GRADES[GRADES.len() - 1]), 1.0))
    }

    fn push(&self, tables: &Tables, tolerance: f32, writer: &mut Writer) -> DentManifest {
        let ([small, large, walls, blasts], (stages, details)) = (&tables.sites, tables.stages(tolerance));
        let rungs = self.ladders.iter().flat_map(|(_, ladders)| ladders).flat_map(|ladder| &ladder.rungs);
        let deepest = rungs.map(|rung| rung.peak).fold(0.1 * self.survey.scales.length, f32::max);
        DentManifest {
            scales: Scales { furthest: (1.5 * deepest).min(self.model.size() as f32), ..self.survey.scales },
            nodes: writer.push(&self.survey.nodes),
            groups: writer.push(&self.survey.groups()),
            balls: [writer.push(small), writer.push(large)],
            walls: writer.push(walls),
            blasts: writer.push(blasts),
            stages: writer.push(&stages),
            profiles: writer.push(&tables.profiles),
            modes: writer.push(&tables.modes.blocks()),
            weights: writer.push(&tables.weights),
            mode_count: tables.modes.count() as u8,
            details: writer.push(&details),
            limits: writer.push(&limits(self.model)),
            hardening: writer.push(&hardening(self.model, small)),
        }
    }
}

/// Where each striker presses. A large ball's dents are wide, so it needs fewer sites.
fn plan(survey: &Survey, targets: &[Target]) -> [(Striker, Vec<Target>); 4] {
    let [small, large] = survey.scales.radii.map(Striker::Ball);
    let count = (targets.len() / 5).clamp(96, MOST_SMALL);
    let close = sites::spread(survey, targets, count, &[]);
    let wide = sites::spread(survey, targets, count * 2 / 3, &close);
    let rims = sites::rims(survey, targets);
    let sharp = sites::spread(survey, &rims, (count / RIM_ONE_IN).min(rims.len() / 3), &close);
    let blunt = sites::spread(survey, &rims, (wide.len() / RIM_ONE_IN).min(rims.len() / 4), &sharp);
    // Shuffled together, so that any prefix has its share of both.
    let mix = |all: Vec<Target>, rims: Vec<Target>| {
        let places = |sites: Vec<Target>| {
            let count = sites.len() as f32;
            sites.into_iter().enumerate().map(move |(place, site)| ((place as f32 + 0.5) / count, site))
        };
        let mut both: Vec<_> = places(all).chain(places(rims)).collect();
        both.sort_by(|a, b| a.0.total_cmp(&b.0));
        both.into_iter().map(|(_, site)| site).collect()
    };
    [
        (small, mix(close, sharp)),
        (large, mix(wide, blunt)),
        (Striker::Wall, sites::sides(survey, WALLS)),
        (Striker::Blast, sites::sides(survey, BLASTS)),
    ]
}

/// The order of the energy of a dent that is a fortieth of the body's length deep.
fn first_guess(elements: &[&Element], length: f32) -> f32 {
    let depth = 0.025 * f64::from(length);
    let energy = |element: &&Element| {
        let thickness =
            if let Section::Shell { thickness } = element.section { thickness.min(depth) } else { 10.0 * depth };
        element.material.yield_stress.unwrap_or(0.0) * element.paint.strength * thickness * depth * depth / 2.0
    };
    (elements.iter().map(|element| energy(element).max(1e-12).ln()).sum::<f64>() / elements.len() as f64).exp() as f32
}

fn climb_all(
    striker: Striker,
    survey: &Survey,
    cage: &Bench,
    sites: &[Target],
    guess: f32,
    tick: &(dyn Fn() + Sync),
) -> Result<Vec<Ladder>> {
    let deep = if matches!(striker, Striker::Ball(_)) { sites.len().div_ceil(DEEP_ONE_IN) } else { sites.len() };
    let climb = |range: Range<usize>, energy: f32| -> Result<Vec<_>> {
        let one =
            |site: usize| Ladder::climb(striker, survey, cage, sites[site], site < deep, energy).inspect(|_| tick());
        range.into_par_iter().with_max_len(1).map(one).collect()
    };
    // Each batch starts from the energy that those before it found.
    let mut ladders = Vec::new();
    for end in [PILOTS, deep, sites.len()] {
        let energy = typical_energy(&ladders, survey).unwrap_or(guess);
        ladders.extend(climb(ladders.len()..end.min(sites.len()), energy)?);
    }
    Ok(ladders)
}

/// The median energy of the first rung.
fn typical_energy(ladders: &[Ladder], survey: &Survey) -> Option<f32> {
    let mut energies: Vec<_> = ladders.iter().filter_map(|ladder| ladder.first_energy(survey.scales.length)).collect();
    energies.sort_by(f32::total_cmp);
    energies.get(energies.len() / 2).copied()
}

/// The most painted hardening around each site. Empty when there is none.
fn hardening(model: &Model, sites: &[Site]) -> Vec<f32> {
    let mut at_nodes = vec![0f32; model.nodes.len()];
    for Element { nodes, paint, .. } in &model.elements {
        nodes.iter().for_each(|&node| at_nodes[node as usize] = at_nodes[node as usize].max(paint.hardening as f32));
    }
    let at_sites: Vec<_> = sites.iter().map(|site| at_nodes[usize::from(site.node)]).collect();
    if at_sites.iter().any(|&hardening| hardening > 0.0) { at_sites } else { Vec::new() }
}
