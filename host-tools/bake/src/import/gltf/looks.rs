//! Materials and their images. A fault in them never stops a bake.

use super::data::Data;
use super::error::invalid;
use super::schema::Resource;
use super::textures::{self, UvSets};
use crate::Result;
use crate::import::image;
use crate::source::{Look, Scene};
use serde_json::{Value, json};

/// A scene with no nodes, and for each material the sets of UVs that it uses.
pub fn read(data: &Data<'_>) -> (Scene, Vec<UvSets>) {
    let root = data.root;
    let embed = |(index, resource): (usize, &Resource)| {
        let file = resource.uri.clone().filter(|uri| !uri.starts_with("data:"));
        image::embed(&file.unwrap_or_else(|| format!("image {index}")), image_bytes(data, resource), data.report)
    };
    let images = root.images.iter().enumerate().map(embed).collect();
    let (looks, uv_sets) = root.materials.iter().map(|material| look(data, material)).unzip();
    let textures = json!({ "textures": root.textures, "samplers": root.samplers });
    let textures_json = if root.textures.is_empty() { String::new() } else { textures.to_string() };
    (Scene { nodes: Vec::new(), looks, textures_json, images }, uv_sets)
}

fn image_bytes(data: &Data<'_>, image: &Resource) -> Result<Vec<u8>> {
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => data.fetch(uri),
        (None, Some(view)) => data.view(view).and_then(|bytes| data.spend(bytes.len()).map(|()| bytes.to_vec())),
        (None, None) => Err(invalid("an image has no data")),
    }
}

fn look(data: &Data<'_>, material: &Value) -> (Look, UvSets) {
    let (surface, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
    let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
    let either = |key: &str, old: &str| if surface[key].is_null() { &glossy[old] } else { &surface[key] };
    let (colour, texture) = (either("baseColorFactor", "diffuseFactor"), either("baseColorTexture", "diffuseTexture"));
    let share = |value: &Value| value.as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32;
    let image = whole(&texture["index"]).and_then(|index| whole(&data.root.textures.get(index as usize)?["source"]));
    let transmission = extensions["KHR_materials_transmission"]["transmissionFactor"].as_f64();
    let mut json = material.clone();
    let uv_sets = textures::renumber(&mut json, texture, data.report);
    let look = Look {
        name: material["name"].as_str().unwrap_or_default().to_owned(),
        colour: [0, 1, 2, 3].map(|channel| share(&colour[channel])),
        colour_image: image.filter(|&image| image < data.root.images.len() as u64).map(|image| image as u32),
        metallic: share(&surface["metallicFactor"]),
        roughness: share(&surface["roughnessFactor"]),
        see_through: material["alphaMode"] == "BLEND" || transmission.is_some_and(|share| share > 0.0),
        json: if json.is_object() { json.to_string() } else { String::new() },
    };
    (look, uv_sets)
}

fn whole(value: &Value) -> Option<u64> {
    value.as_f64().map(|number| number as u64)
}
