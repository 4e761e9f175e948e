//! STL, as text and binary. Its normals are ignored, as they only repeat the winding, and often wrongly.

use super::scalar::{Encoding, Numbers, Scalar};
use super::span::{EXPORT_AGAIN, Span};
use super::{Input, limits, polygon, vertices};
use crate::model::Point;
use crate::source::Source;
use crate::{Error, Report, Result};
use std::collections::HashMap;

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

/// Joins the corners that coincide within one solid.
struct Welder {
    source: Source,
    known: HashMap<[u64; 3], u32>,
}

/// Whether the length is exactly what a binary header claims. Such a header may start with `solid` too.
pub fn is_binary(bytes: &[u8]) -> bool {
    claimed(bytes).is_some_and(|count| count > 0 && HEADER_BYTES + count * FACET_BYTES == bytes.len())
}

fn claimed(bytes: &[u8]) -> Option<usize> {
    bytes.get(HEADER_BYTES - 4..HEADER_BYTES).map(|count| Scalar::U32.decode(count) as usize)
}

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    let mut welder = Welder { source: super::plain(Default::default()), known: HashMap::new() };
    // Any count below 2^24 ends in a zero byte.
    let has_keyword = input.bytes.windows(5).take(1024).any(|word| word.eq_ignore_ascii_case(b"solid"));
    let is_text = has_keyword && input.bytes.get(HEADER_BYTES - 1) != Some(&0);
    if is_text {
        welder.read_text(Span::new(input), report)?
    } else {
        welder.read_binary(Span::new(input))?
    }
    Ok(welder.source)
}

impl Welder {
    fn read_binary(&mut self, mut rest: Span<'_>) -> Result<()> {
        let count = claimed(rest.take(HEADER_BYTES).bytes());
        let count = count.ok_or_else(|| Error::new("the file is too short for an STL header", EXPORT_AGAIN))?;
        let held = rest.len() / FACET_BYTES;
        if count > held {
            return Err(Error::new(
                format!("the header claims {count} triangles, but the file holds {held}"),
                EXPORT_AGAIN,
            ));
        }
        // An exporter that streams may never go back to fill in the count.
        for _ in 0..limits::TRIANGLES.check(if count == 0 { held } else { count })? {
            let mut facet = Numbers::new(rest.take(FACET_BYTES), Encoding::Little);
            facet.rest.take(12);
            let corners = [self.vertex(&mut facet)?, self.vertex(&mut facet)?, self.vertex(&mut facet)?];
            self.facet(&corners)?;
        }
        Ok(())
    }

    fn read_text(&mut self, rest: Span<'_>, report: &dyn Report) -> Result<()> {
        let mut has_ended = false;
        let (mut numbers, mut corners) = (Numbers::new(rest, Encoding::Text), Vec::new());
        self.source.scene.nodes.clear();
        while let Some(word) = numbers.rest.word() {
            has_ended = word.is("endsolid") || (has_ended && !word.is("solid") && !word.is("facet"));
            if word.is("vertex") {
                corners.push(self.vertex(&mut numbers)?);
                word.within(limits::CORNERS, corners.len())?;
            } else if word.is("endloop") || word.is("endfacet") {
                self.facet(&corners)?;
                corners.clear();
            } else if word.is("endsolid") {
                numbers.rest.line();
            } else if word.is("solid") {
                let name = numbers
                    .rest
                    .line()
                    .map(|name| name.text().trim_matches(['\0', ' ', '\t']).into())
                    .unwrap_or_default();
                self.source.scene.nodes.push(super::node(name, None));
                word.within(limits::SCENE_NODES, self.source.scene.nodes.len())?;
                self.known = HashMap::new();
            }
        }
        if !corners.is_empty() {
            return Err(numbers.rest.expected("`endloop`"));
        }
        if !has_ended {
            report.warn(
                "the file does not end in `endsolid`, so it may have been cut short: check that no faces are missing",
            );
        }
        Ok(())
    }

    fn vertex(&mut self, numbers: &mut Numbers<'_>) -> Result<u32> {
        let point = numbers.point(Scalar::F32)?;
        let positions = &mut self.source.mesh.positions;
        Ok(*self.known.entry(vertices::place(&point)).or_insert_with(|| {
            positions.push(point);
            positions.len() as u32 - 1
        }))
    }

    fn facet(&mut self, corners: &[u32]) -> Result<()> {
        let Source { mesh, scene, .. } = &mut self.source;
        if scene.nodes.is_empty() {
            scene.nodes.push(super::node(String::new(), None));
        }
        polygon::triangulate(corners, |vertex| -> Point { mesh.positions[vertex as usize] }, &mut mesh.triangles);
        mesh.triangle_nodes.resize(limits::TRIANGLES.check(mesh.triangles.len())?, scene.nodes.len() as u32 - 1);
        mesh.triangle_looks.resize(mesh.triangles.len(), 0);
        Ok(())
    }
}
