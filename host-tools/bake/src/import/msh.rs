//! Gmsh MSH 2 and 4.1, as text and binary.

use super::cells::{Cells, Numbering, Shape};
use super::scalar::{Encoding, Numbers, Scalar};
use super::span::{EXPORT_AGAIN, Span};
use super::{Input, limits};
use crate::source::Source;
use crate::{Error, Report, Result};

const SAVE_AS: &str = "save it from Gmsh with `-format msh41` or `-format msh22`";

struct Reader<'a> {
    numbers: Numbers<'a>,
    /// The type of counts and tags: `size_t` in version 4, and `int` before.
    size: Scalar,
    numbering: Numbering,
    cells: Cells,
}

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    let mut rest = Span::new(input);
    seek(&mut rest, "$MeshFormat").ok_or_else(|| Error::new("the file has no `$MeshFormat`", SAVE_AS))?;
    let mut line = rest.filled_line().unwrap_or(rest);
    let (version, is_binary, word_size) = (line.next(), line.next().is("1"), line.next());
    let (in_blocks, size) = match version.number()? {
        2.0..3.0 => (false, Scalar::I32),
        4.1 => (true, if word_size.is("4") { Scalar::U32 } else { Scalar::U64 }),
        _ => return Err(version.error(format!("MSH version {} is not supported", version.quoted()), SAVE_AS)),
    };
    // A binary file shows its byte order with the integer 1.
    let encoding = match is_binary.then(|| rest.take(4).bytes()) {
        None => Encoding::Text,
        Some([0, 0, 0, 1]) => Encoding::Big,
        Some(_) => Encoding::Little,
    };
    let numbers = Numbers::new(rest, encoding);
    let mut reader = Reader { numbers, size, numbering: Numbering::default(), cells: Cells::default() };
    while let Some(line) = reader.numbers.rest.filled_line() {
        match line.text().to_lowercase().as_str() {
            "$nodes" if in_blocks => reader.node_blocks()?,
            "$nodes" => reader.node_list(false)?,
            "$parametricnodes" => reader.node_list(true)?,
            "$elements" if in_blocks => reader.element_blocks()?,
            "$elements" => reader.element_list()?,
            _ => continue,
        }
        let end = reader.numbers.rest.next();
        if !end.text().to_lowercase().starts_with("$end") {
            return Err(end.error(format!("{} does not end where its count says", line.quoted()), EXPORT_AGAIN));
        }
    }
    reader.cells.finish(report)
}

fn seek<'a>(rest: &mut Span<'a>, section: &str) -> Option<Span<'a>> {
    std::iter::from_fn(|| rest.filled_line()).find(|line| line.is(section))
}

impl Reader<'_> {
    /// Version 2 writes its counts as text, even in a binary file.
    fn list_length(&mut self, limit: limits::Limit) -> Result<usize> {
        let line = self.numbers.rest.filled_line().unwrap_or(self.numbers.rest);
        line.within(limit, line.fits(line.integer()?, 8, self.numbers.rest)?)
    }

    /// Version 4 starts a section with its count of blocks, its count of items, and their least and greatest tags.
    fn block_count(&mut self, limit: limits::Limit) -> Result<usize> {
        let (blocks, items) = (self.numbers.count(self.size, 8)?, self.numbers.count(self.size, 4)?);
        self.numbers.last.within(limit, items)?;
        self.numbers.skip(self.size, 2)?;
        Ok(blocks)
    }

    /// A parametric node goes on with its entity's dimension and tag, and its place on a curve or a surface.
    fn node_list(&mut self, is_parametric: bool) -> Result<()> {
        for _ in 0..self.list_length(limits::NODES)? {
            let tag = self.numbers.whole(self.size)?;
            self.numbering.define(tag, self.numbers.point(Scalar::F64)?, &mut self.cells)?;
            if is_parametric {
                let (dimension, _entity) = (self.numbers.whole(Scalar::I32)?, self.numbers.float(Scalar::I32)?);
                self.numbers.skip(Scalar::F64, if dimension < 3 { dimension } else { 0 })?;
            }
        }
        Ok(())
    }

    fn node_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count(limits::NODES)? {
            let (dimension, _entity) = (self.numbers.whole(Scalar::I32)?, self.numbers.float(Scalar::I32)?);
            let parameters = if self.numbers.whole(Scalar::I32)? == 0 { 0 } else { dimension };
            let count = self.numbers.count(self.size, 8)?;
            for tag in (0..count).map(|_| self.numbers.whole(self.size)).collect::<Result<Vec<_>>>()? {
                self.numbering.define(tag, self.numbers.point(Scalar::F64)?, &mut self.cells)?;
                self.numbers.skip(Scalar::F64, parameters)?;
            }
        }
        Ok(())
    }

    fn element_list(&mut self) -> Result<()> {
        let mut left = self.list_length(limits::ELEMENTS)?;
        while left > 0 {
            // Text has a number, a type and a count of tags on each line. Binary has the last two once for each run.
            let is_text = self.numbers.encoding == Encoding::Text;
            self.numbers.skip(Scalar::I32, is_text.into())?;
            let kind = self.numbers.whole(Scalar::I32)?;
            let run = if is_text { 1 } else { self.numbers.count(Scalar::I32, 8)? };
            let tags = self.numbers.count(Scalar::I32, 2)?;
            for _ in 0..run {
                self.numbers.skip(Scalar::I32, tags + usize::from(!is_text))?;
                self.element(kind)?;
            }
            left = left.saturating_sub(run);
        }
        Ok(())
    }

    fn element_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count(limits::ELEMENTS)? {
            self.numbers.skip(Scalar::I32, 2)?;
            let kind = self.numbers.whole(Scalar::I32)?;
            for _ in 0..self.numbers.count(self.size, 4)? {
                self.numbers.skip(self.size, 1)?;
                self.element(kind)?;
            }
        }
        Ok(())
    }

    fn element(&mut self, kind: usize) -> Result<()> {
        self.cells.count_one()?;
        let name = format!("Gmsh type {kind}");
        let Some((shape, count)) = element_type(kind) else {
            if self.numbers.encoding != Encoding::Text {
                let remedy = "mesh with an order of 1 or 2, or save the file as text";
                return Err(Error::new(format!("the binary file has elements of {name}, which crumple lacks"), remedy));
            }
            self.numbers.rest.line();
            self.cells.lack(&name);
            return Ok(());
        };
        let node = |_| self.numbering.index(self.numbers.whole(self.size)?, self.numbers.last);
        let mut nodes = (0..count).map(node).collect::<Result<Vec<_>>>()?;
        if shape == Shape::Tet10 {
            nodes.swap(8, 9);
        }
        self.cells.push(&name, shape, nodes)
    }
}

/// A type's shape, and its count of nodes.
fn element_type(kind: usize) -> Option<(Shape, usize)> {
    use Shape::*;
    const FAMILIES: &[(Shape, &[(usize, usize)])] = &[
        (Vertex, &[(15, 1)]),
        (Line2, &[(1, 2), (26, 4), (27, 5), (28, 6)]),
        (Line3, &[(8, 3)]),
        (Tri3, &[(2, 3), (20, 9), (21, 10), (22, 12), (23, 15), (24, 15), (25, 21)]),
        (Tri6, &[(9, 6)]),
        (Quad4, &[(3, 4), (36, 16), (37, 25), (38, 36)]),
        (Quad8, &[(16, 8)]),
        (Quad9, &[(10, 9)]),
        (Tet4, &[(4, 4), (29, 20), (30, 35), (31, 56)]),
        (Tet10, &[(11, 10)]),
        (Pyramid, &[(7, 5), (14, 14), (19, 13)]),
        (Wedge, &[(6, 6), (13, 18), (18, 15), (90, 40)]),
        (Brick, &[(5, 8), (12, 27), (17, 20), (92, 64), (93, 125)]),
    ];
    FAMILIES.iter().find_map(|(shape, types)| types.iter().find(|it| it.0 == kind).map(|it| (*shape, it.1)))
}
