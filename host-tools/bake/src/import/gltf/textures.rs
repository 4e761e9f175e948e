//! Which sets of UVs a material's textures use, and how `KHR_texture_transform` moves them.
//!
//! A blob has two sets. Each takes the transform of its first texture, the colour's before any other, so that whatever
//! draws or paints by UVs need not know of the extension.

use crate::Report;
use nalgebra::{Matrix2, Matrix3, Vector2};
use serde_json::{Value, json};

const EXTENSION: &str = "KHR_texture_transform";

/// One of the file's sets, as a blob keeps it.
#[derive(Clone, Copy, PartialEq)]
pub struct UvSet {
    pub number: u64,
    pub transform: Matrix3<f64>,
}

/// A material's first set, and its second if it needs one.
pub type UvSets = (UvSet, Option<UvSet>);

impl UvSet {
    pub const PLAIN: Self = Self { number: 0, transform: Matrix3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0) };

    fn of(texture: &Value) -> Self {
        let moved = &texture["extensions"][EXTENSION];
        let pair = |key: &str, default: f64| Vector2::from_fn(|axis, _| moved[key][axis].as_f64().unwrap_or(default));
        // The v axis points down, so the turn is the other way than in the usual plane.
        let turn = Matrix3::new_rotation(-moved["rotation"].as_f64().unwrap_or(0.0));
        let transform = turn.prepend_nonuniform_scaling(&pair("scale", 1.0)).append_translation(&pair("offset", 0.0));
        Self { number: moved["texCoord"].as_f64().or(texture["texCoord"].as_f64()).unwrap_or(0.0) as u64, transform }
    }

    pub fn apply(&self, uv: [f64; 2]) -> [f64; 2] {
        self.transform.transform_point(&uv.into()).into()
    }

    /// The extension's object that takes this set's UVs to those of `other`. `None` if that needs a shear.
    fn to(&self, other: &Self) -> Option<Value> {
        let rest = other.transform * self.transform.try_inverse()?;
        let linear: Matrix2<f64> = rest.fixed_view::<2, 2>(0, 0).into();
        let (u, v) = (linear.column(0), linear.column(1));
        (u.dot(&v).abs() <= 1e-6 * u.norm() * v.norm() && u.norm() > 0.0).then(|| {
            let scale = [u.norm(), linear.determinant() / u.norm()];
            json!({ "offset": [rest.m13, rest.m23], "rotation": -u.y.atan2(u.x), "scale": scale })
        })
    }
}

/// Rewrites a material's textures for the blob's sets, and returns those. `colour` is its colour texture, or null.
pub fn renumber(material: &mut Value, colour: &Value, report: &dyn Report) -> UvSets {
    let mut sets = Vec::from_iter(colour.is_object().then(|| UvSet::of(colour)));
    let name = material["name"].as_str().unwrap_or_default().to_owned();
    retain_textures(material, &mut |key, texture| {
        let own = UvSet::of(texture);
        let reaches = |set: &UvSet| set.number == own.number && (*set == own || set.to(&own).is_some());
        if sets.len() < 2 && !sets.iter().any(reaches) {
            sets.push(own);
        }
        let Some((index, texture)) = sets.iter().position(reaches).zip(texture.as_object_mut()) else {
            report.warn(&format!("`{key}` of the material {name:?} is left out: a blob keeps two sets of UVs"));
            return false;
        };
        let mut extensions =
            texture.shift_remove("extensions").and_then(|it| it.as_object().cloned()).unwrap_or_default();
        extensions.shift_remove(EXTENSION);
        extensions.extend(sets[index].to(&own).filter(|_| sets[index] != own).map(|rest| (EXTENSION.into(), rest)));
        texture.shift_remove("texCoord");
        texture.extend((index > 0).then(|| ("texCoord".into(), index.into())));
        texture.extend((!extensions.is_empty()).then(|| ("extensions".into(), extensions.into())));
        true
    });
    (sets.first().copied().unwrap_or(UvSet::PLAIN), sets.get(1).copied())
}

fn retain_textures(value: &mut Value, keeps: &mut dyn FnMut(&str, &mut Value) -> bool) {
    let Value::Object(members) = value else { return };
    members.retain(|key, member| match key.as_str() {
        "extras" => true,
        _ if key.ends_with("Texture") => member.is_object() && keeps(key, member),
        _ => {
            retain_textures(member, keeps);
            true
        }
    });
}
