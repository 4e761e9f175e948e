mod binary;
mod elements;
mod fuzz;
mod gltf;
mod refusals;
mod specs;
mod surfaces;

use super::*;
use crate::model::Point;
use std::path::PathBuf;
use std::sync::Mutex;

const TEXT_FIXTURES: &[&str] = &[
    "crate.obj",
    "corner.stl",
    "pyramid.ply",
    "square.gltf",
    "table.inp",
    "corner-2.msh",
    "corner-4.msh",
    "corner-3.vtk",
    "corner-5.vtk",
];

/// Keeps the warnings, and the names of the files read.
#[derive(Default)]
struct Log(Mutex<String>);

impl Report for Log {
    fn warn(&self, message: &str) {
        *self.0.lock().unwrap() += &format!("{message}\n");
    }

    fn input(&self, file: &Path) {
        self.warn(&format!("read {}", file.file_name().unwrap_or_default().display()));
    }
}

impl Log {
    #[track_caller]
    fn expect(&self, words: &[&str]) {
        let said = self.0.lock().unwrap();
        assert!(words.iter().all(|word| said.contains(word)), "wanted {words:?} in:\n{said}");
    }
}

fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

/// Reads `bytes` as if they were a file among the fixtures.
fn try_load(name: &str, bytes: impl AsRef<[u8]>, report: &dyn Report) -> Result<Source> {
    let mut source = parse(Input { path: fixture_path(name), bytes: bytes.as_ref().to_vec() }, report)?;
    normals::complete(&mut source.mesh, Creases::Split);
    Ok(source)
}

#[track_caller]
fn load(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    try_load(name, bytes, &crate::Quiet).unwrap()
}

/// Each triangle's area, along its normal.
fn areas(mesh: &RenderMesh) -> impl Iterator<Item = Point> {
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize]));
    corners.map(|[a, b, c]| (b - a).cross(&(c - a)) / 2.0)
}

/// Positive if the triangles face outward.
fn volume(mesh: &RenderMesh) -> f64 {
    areas(mesh).zip(&mesh.triangles).map(|(area, triangle)| area.dot(&mesh.positions[triangle[0] as usize]) / 3.0).sum()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-6 * wanted.abs(), "found {found}, wanted {wanted}");
}

#[track_caller]
fn assert_bounds(source: &Source, wanted: [[f64; 3]; 2]) {
    let found = source.bounds();
    assert!((0..2).all(|k| (found[k] - Point::from(wanted[k])).amax() < 1e-3), "found {found:?}, wanted {wanted:?}");
}

#[track_caller]
fn assert_same(a: &Source, b: &Source) {
    assert_eq!(format!("{a:?}"), format!("{b:?}"));
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
    for name in TEXT_FIXTURES {
        let text = fixture(name);
        let clean = load(name, &text);
        let respelled = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\t\n"),
            text.replace(", ", ",\t").replace(" 0", "\t0"),
            text.trim_end().to_owned(),
            format!("\u{feff}{text}"),
            format!("\n\n{text}"),
        ];
        respelled.iter().for_each(|text| assert_same(&load(name, text), &clean));
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_same(&load(&name.to_uppercase(), utf16), &clean);
    }
}

#[test]
fn only_an_odd_size_earns_a_warning() {
    for (longest, warns) in [(0.0009, true), (0.02, false), (18.0, false), (900.0, true)] {
        let log = Log::default();
        warn_of_odd_size(longest, &log);
        assert_eq!(log.0.lock().unwrap().contains("`size`"), warns, "{longest} m");
    }
}

#[test]
fn images_decode_to_rgba() {
    let pixels = decode_image(&binary::png()).unwrap();
    assert_eq!((pixels.width, pixels.height, pixels.rgba), (2, 1, vec![[10, 10, 10, 255], [200, 200, 200, 255]]));
    let pixels = decode_image(&binary::jpeg()).unwrap();
    assert_eq!((pixels.width, pixels.height, pixels.rgba), (8, 8, vec![[128, 128, 128, 255]; 64]));
    assert!(decode_image(&binary::png()[..40]).is_err() && decode_image(b"GIF89a").is_err());
}
