//! The materials of an OBJ file. They only colour the export, so every fault in them is at most a warning.

use super::span::Span;
use super::vertices::finite_or_zero;
use super::wavefront::{statement, words};
use super::{Input, image};
use crate::source::{Image, Look, Scene};
use crate::{Report, Result};
use serde_json::json;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Library {
    loaded: HashSet<String>,
    defined: HashMap<String, Material>,
    /// The names that faces use, each with its index among the looks.
    used: HashMap<String, u32>,
}

struct Material {
    look: Look,
    /// The colour texture's name, and the file that it is relative to.
    texture: Option<(String, Rc<Input>)>,
    tiling: Tiling,
}

/// The options `-o` and `-s` of a colour texture.
#[derive(Clone, Copy)]
pub struct Tiling {
    offset: [f32; 2],
    scale: [f32; 2],
}

impl Tiling {
    const NONE: Self = Self { offset: [0.0; 2], scale: [1.0; 2] };

    /// Moves a UV whose origin is at the top left. The options have theirs at the bottom.
    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let Self { offset, scale } = self;
        [offset[0] + scale[0] * u, 1.0 - offset[1] - scale[1] + scale[1] * v].map(finite_or_zero)
    }
}

impl Library {
    /// Reads a `mtllib` statement: one name that may hold spaces, or several names.
    pub fn load(&mut self, obj: &Input, names: Span<'_>, report: &dyn Report) {
        let is_list = words(names).all(|word| word.text().to_lowercase().ends_with(".mtl"));
        for name in if is_list { words(names).collect() } else { vec![names] } {
            let name = name.text();
            if self.loaded.insert(name.to_string()) {
                match obj.linked(name.trim_matches('"'), report) {
                    Ok(file) => self.define(file),
                    Err(error) => report.warn(&format!("materials are left plain: {}", error.cause())),
                }
            }
        }
    }

    /// Reads the materials of one MTL file.
    pub fn define(&mut self, mut file: Input) {
        file.decode_text();
        let file = Rc::new(file);
        let (mut rest, mut current) = (Span::new(&file), None);
        while let Some((keyword, arguments)) = statement(&mut rest) {
            if keyword.is("newmtl") {
                let name = arguments.text().into_owned();
                let look = Look { name: name.clone(), metallic: 0.0, ..super::bare_metal() };
                current = Some(
                    self.defined
                        .entry(name)
                        .insert_entry(Material { look, texture: None, tiling: Tiling::NONE })
                        .into_mut(),
                );
            } else if let Some(material) = &mut current {
                if keyword.is("map_Kd") {
                    let (name, tiling) = texture(arguments);
                    (material.texture, material.tiling) = (Some((name, file.clone())), tiling);
                } else {
                    set(&mut material.look, keyword, arguments).ok();
                }
            }
        }
    }

    /// The index that a material will have among the scene's looks.
    pub fn look(&mut self, name: &str) -> u32 {
        let next = self.used.len() as u32;
        *self.used.entry(name.to_owned()).or_insert(next)
    }

    /// One for each look.
    pub fn tilings(&self) -> Vec<Tiling> {
        let mut tilings = vec![Tiling::NONE; self.used.len()];
        for (material, &look) in self.used.iter().filter_map(|(name, look)| Some((self.defined.get(name)?, look))) {
            tilings[look as usize] = material.tiling;
        }
        tilings
    }

    /// A scene with the looks in use and their images, and no nodes.
    pub fn finish(mut self, report: &dyn Report) -> Scene {
        let mut used: Vec<_> = self.used.into_iter().collect();
        used.sort_by_key(|&(_, index)| index);
        let (mut looks, mut images, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (name, _) in used {
            let Some(Material { mut look, texture, .. }) = self.defined.remove(&name) else {
                looks.push(Look { name, ..super::bare_metal() });
                continue;
            };
            if let Some((name, file)) = texture {
                look.colour_image =
                    *known.entry(name).or_insert_with_key(|name| add_image(&mut images, name, &file, report));
            }
            looks.push(look);
        }
        textured(looks, images)
    }
}

/// Loads the texture that `file` names, and gives its index unless it is missing.
pub fn add_image(images: &mut Vec<Image>, name: &str, file: &Input, report: &dyn Report) -> Option<u32> {
    let image = image::embed(name, file.linked(name, report).map(|file| file.bytes), report);
    (!image.bytes.is_empty()).then(|| {
        images.push(image);
        images.len() as u32 - 1
    })
}

/// A scene in which texture `k` shows image `k`. A texture takes the place of its look's colour.
pub fn textured(mut looks: Vec<Look>, images: Vec<Image>) -> Scene {
    looks.iter_mut().filter(|look| look.colour_image.is_some()).for_each(|look| look.colour[..3].fill(1.0));
    let textures: Vec<_> = (0..images.len()).map(|source| json!({ "source": source })).collect();
    let textures_json = if images.is_empty() { String::new() } else { json!({ "textures": textures }).to_string() };
    Scene { nodes: Vec::new(), looks, textures_json, images }
}

fn set(look: &mut Look, keyword: Span<'_>, arguments: Span<'_>) -> Result<()> {
    let numbers = words(arguments).take(3).map(Span::number).collect::<Result<Vec<_>>>()?;
    let share = |x: f64| x.clamp(0.0, 1.0) as f32;
    match (&*keyword.text().to_lowercase(), &numbers[..]) {
        ("kd", &[grey]) => look.colour[..3].fill(share(grey)),
        ("kd", &[red, green, blue]) => look.colour[..3].copy_from_slice(&[red, green, blue].map(share)),
        // `Tr` is left alone: exporters disagree on which way it runs.
        ("d", &[opacity]) => (look.colour[3], look.see_through) = (share(opacity), opacity < 1.0),
        // Blender's mapping between the specular exponent and roughness.
        ("ns", &[exponent]) => look.roughness = 1.0 - share(exponent / 1000.0).sqrt(),
        ("pr", &[roughness]) => look.roughness = share(roughness),
        ("pm", &[metallic]) => look.metallic = share(metallic),
        _ => {}
    }
    Ok(())
}

/// The name that follows options such as `-s 1 1 1` or `-clamp on`, and what those say.
fn texture(mut arguments: Span<'_>) -> (String, Tiling) {
    let mut tiling = Tiling::NONE;
    loop {
        let mut rest = arguments;
        let option = rest.next().text().to_lowercase();
        let most_numbers = match &*option {
            "-o" | "-s" | "-t" => 3,
            "-mm" => 2,
            "-bm" | "-boost" | "-texres" => 1,
            "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => (rest.next(), 0).1,
            _ => return (arguments.trim().text().trim_matches('"').to_owned(), tiling),
        };
        for index in 0..most_numbers {
            let mut after = rest;
            let Some(number) = after.next().number().ok().filter(|_| !after.is_empty()) else { break };
            match (&*option, index) {
                ("-o", ..2) => tiling.offset[index] = number as f32,
                ("-s", ..2) => tiling.scale[index] = number as f32,
                _ => {}
            }
            rest = after;
        }
        arguments = rest;
    }
}
