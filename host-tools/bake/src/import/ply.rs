//! Stanford PLY, as text and in either byte order.

use super::scalar::{Encoding, Numbers, Scalar};
use super::span::{EXPORT_AGAIN, Span};
use super::vertices::{self, Splitter};
use super::{Input, limits, mtl, normals, polygon};
use crate::model::Point;
use crate::source::{Look, RenderMesh, Scene, Source};
use crate::{Error, Report, Result};

struct Header<'a> {
    encoding: Encoding,
    elements: Vec<Element<'a>>,
    textures: Vec<Span<'a>>,
}

struct Element<'a> {
    name: Span<'a>,
    count: usize,
    properties: Vec<Property<'a>>,
}

struct Property<'a> {
    name: Span<'a>,
    scalar: Scalar,
    /// The type of the length, if this is a list.
    length: Option<Scalar>,
}

/// The vertex properties that we use, each under all of its names.
const SLOTS: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a", "diffuse_alpha"],
];
const FIRST_UV: usize = 6;
const FIRST_COLOUR: usize = 8;

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    let mut rest = Span::new(input);
    let header = Header::read(&mut rest)?;
    let (mut numbers, mut mesh, mut faces) = (Numbers::new(rest, header.encoding), RenderMesh::default(), Vec::new());
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        let least = element.properties.iter().map(|it| numbers.least_bytes(it.length.unwrap_or(it.scalar))).sum();
        element.name.fits(element.count, least, numbers.rest)?;
        if element.name.is("vertex") {
            mesh = read_vertices(element, &mut numbers)?;
            continue;
        }
        // Faces may come before the vertices that cutting them needs.
        if element.name.is("face") || element.name.is("tristrips") {
            element.name.within(limits::TRIANGLES, element.count)?;
            faces.push((element, numbers));
        }
        for _ in 0..element.count {
            element.properties.iter().try_for_each(|property| property.skip(&mut numbers))?;
        }
    }
    for (element, numbers) in faces {
        read_faces(element, numbers, &mut mesh)?;
    }
    // A face that names no texture of the file has the look after theirs.
    let (mut images, last) = (Vec::new(), header.textures.len() as u32);
    let triangle_looks: Vec<_> = mesh.triangle_looks.iter().map(|look| last.min(*look)).collect();
    let look = |name: &Span<'_>| Look {
        colour_image: mtl::add_image(&mut images, &name.text(), input, report),
        ..super::bare_metal()
    };
    let looks =
        header.textures.iter().map(look).chain(triangle_looks.contains(&last).then(super::bare_metal)).collect();
    let mut source = super::plain(mesh);
    source.mesh.triangle_looks = triangle_looks;
    source.scene = Scene { nodes: source.scene.nodes, ..mtl::textured(looks, images) };
    Ok(source)
}

impl<'a> Header<'a> {
    fn read(rest: &mut Span<'a>) -> Result<Self> {
        let magic = rest.next();
        if !magic.is("ply") {
            return Err(magic.expected("`ply`"));
        }
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new() };
        while let Some(mut line) = rest.filled_line() {
            let (keyword, first) = (line.next(), line.next());
            match &*keyword.text().to_lowercase() {
                "end_header" => return Ok(header),
                "format" if first.is("ascii") => {}
                "format" if first.is("binary_little_endian") => header.encoding = Encoding::Little,
                "format" if first.is("binary_big_endian") => header.encoding = Encoding::Big,
                "format" => return Err(first.expected("`ascii`, `binary_little_endian` or `binary_big_endian`")),
                "comment" if first.is("TextureFile") => header.textures.push(line.trim()),
                "element" => {
                    header.elements.push(Element {
                        name: first,
                        count: line.next().integer()?,
                        properties: Vec::new(),
                    });
                }
                "property" => {
                    let element = header.elements.last_mut().ok_or_else(|| keyword.expected("`element`"))?;
                    let length = first.is("list").then(|| Scalar::named(line.next())).transpose()?;
                    let scalar = Scalar::named(if length.is_some() { line.next() } else { first })?;
                    element.properties.push(Property { name: line.next(), scalar, length });
                }
                _ => {}
            }
        }
        Err(Error::new("the header has no `end_header`", EXPORT_AGAIN))
    }
}

impl Property<'_> {
    /// How many values this item has.
    fn count(&self, numbers: &mut Numbers<'_>) -> Result<usize> {
        self.length.map_or(Ok(1), |length| numbers.count(length, numbers.least_bytes(self.scalar)))
    }

    fn skip(&self, numbers: &mut Numbers<'_>) -> Result<()> {
        let count = self.count(numbers)?;
        numbers.skip(self.scalar, count)
    }
}

fn read_vertices(element: &Element<'_>, numbers: &mut Numbers<'_>) -> Result<RenderMesh> {
    let slot =
        |it: &Property<'_>| SLOTS.iter().position(|names| it.length.is_none() && names.iter().any(|n| it.name.is(n)));
    let slots: Vec<Option<usize>> = element.properties.iter().map(slot).collect();
    let [x, y, z, has_uvs, has_colours] = [0, 1, 2, FIRST_UV, FIRST_COLOUR].map(|slot| slots.contains(&Some(slot)));
    if !(x && y && z) {
        return Err(element.name.error("the vertices lack `x`, `y` or `z`", EXPORT_AGAIN));
    }
    let mut mesh = RenderMesh::default();
    for _ in 0..element.name.within(limits::VERTICES, element.count)? {
        let mut values = [0.0; SLOTS.len()];
        values[FIRST_COLOUR..].fill(1.0);
        for (property, &slot) in element.properties.iter().zip(&slots) {
            match slot {
                Some(slot @ ..3) => values[slot] = numbers.finite(property.scalar)?,
                Some(slot @ ..FIRST_COLOUR) => values[slot] = numbers.float(property.scalar)?,
                Some(slot) => values[slot] = numbers.float(property.scalar)? / property.scalar.full_scale(),
                None => property.skip(numbers)?,
            }
        }
        let [x, y, z, nx, ny, nz, u, v, colour @ ..] = values;
        mesh.positions.push(Point::new(x, y, z));
        mesh.normals.push(normals::unit(Point::new(nx, ny, nz)));
        mesh.uvs.extend(has_uvs.then(|| vertices::flipped_uv(u, v)));
        mesh.colours.extend(has_colours.then(|| vertices::linear_colour(colour)));
    }
    Ok(mesh)
}

fn read_faces(element: &Element<'_>, mut numbers: Numbers<'_>, mesh: &mut RenderMesh) -> Result<()> {
    let is_strip = element.name.is("tristrips");
    let mut splitter = Splitter::new(mesh.positions.len());
    let (mut corners, mut uvs) = (Vec::new(), Vec::new());
    for _ in 0..element.count {
        corners.clear();
        uvs.clear();
        let mut look = 0;
        for property in &element.properties {
            if property.name.is("vertex_indices") || property.name.is("vertex_index") {
                for _ in 0..property.count(&mut numbers)? {
                    corners.push(read_corner(&mut numbers, property.scalar, mesh.positions.len(), is_strip)?);
                }
            } else if property.name.is("texcoord") {
                (0..property.count(&mut numbers)?)
                    .try_for_each(|_| numbers.float(property.scalar).map(|x| uvs.push(x)))?;
            } else if property.name.is("texnumber") && property.length.is_none() {
                look = u32::try_from(numbers.float(property.scalar)? as i64).unwrap_or(u32::MAX);
            } else {
                property.skip(&mut numbers)?;
            }
        }
        if is_strip {
            mesh.triangles.extend(corners.split(|&corner| corner == END_OF_STRIP).flat_map(polygon::strip));
        } else {
            numbers.last.within(limits::CORNERS, corners.len())?;
            let mut own = uvs.as_chunks().0.iter().map(|&[u, v]| vertices::flipped_uv(u, v).map(f32::to_bits));
            corners.iter_mut().for_each(|corner| *corner = splitter.vertex(*corner, (own.next(), look)));
            let position = |vertex: u32| mesh.positions[splitter.origins[vertex as usize] as usize];
            polygon::triangulate(&corners, position, &mut mesh.triangles);
        }
        mesh.triangle_looks.resize(numbers.last.within(limits::TRIANGLES, mesh.triangles.len())?, look);
    }
    vertices::gather(mesh, &splitter.origins);
    let uv = |key: &Option<(Option<[u32; 2]>, u32)>| Some((*key)?.0?.map(f32::from_bits));
    if splitter.keys.iter().any(|key| uv(key).is_some()) {
        mesh.uvs = splitter.keys.iter().map(|key| uv(key).unwrap_or_default()).collect();
    }
    Ok(())
}

const END_OF_STRIP: u32 = u32::MAX;

fn read_corner(numbers: &mut Numbers<'_>, scalar: Scalar, vertices: usize, is_strip: bool) -> Result<u32> {
    match numbers.float(scalar)? {
        -1.0 if is_strip => Ok(END_OF_STRIP),
        index if (0.0..vertices as f64).contains(&index) => Ok(index as u32),
        index => {
            Err(numbers.last.error(format!("a face names vertex {index}, but the file has {vertices}"), EXPORT_AGAIN))
        }
    }
}
