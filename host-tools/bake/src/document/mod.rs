//! The TOML reader behind asset, scene and world files.
//!
//! Every value knows where it was written, so each error points at its line.

mod quantity;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use quantity::{Range, Unit};
pub use table::Table;
pub use value::Value;

use crate::{Error, Result, file};
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

type Span = std::ops::Range<usize>;

const MAX_BYTES: u64 = 16 << 20;

/// A parsed file, or one value from the command line.
#[derive(Debug)]
pub struct Document {
    /// `None` for a value from the command line.
    file: Option<PathBuf>,
    text: String,
    root: Node,
}

#[derive(Debug)]
struct Node {
    span: Span,
    data: Data,
}

#[derive(Debug)]
enum Data {
    Number(f64),
    Text(String),
    Boolean(bool),
    Date,
    List(Vec<Node>),
    /// In the file's order.
    Table(Vec<(Spanned<String>, Node)>),
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = file::read_text(path, MAX_BYTES)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let at = error.valid_up_to();
            Error::new("the file is not UTF-8 text", "save it as UTF-8").at(&bytes, at..at + 1).in_file(path)
        })?;
        Self::parse(path, text)
    }

    /// Parses `text` as if it were the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let remedy = "write `key = value`, with text, units and paths in quotes, and `/` in paths";
            let span = error.span().unwrap_or_default();
            // A span may be empty, and then stands before the fault.
            let found =
                text.get(span.start..).unwrap_or_default().char_indices().take_while(|(at, _)| *at <= span.len());
            let error = match found.map(|(_, found)| found).find_map(lookalike) {
                Some((cause, remedy)) => Error::new(format!("invalid TOML: {cause}"), remedy),
                None => Error::new(format!("invalid TOML: {}", error.message()), remedy),
            };
            error.at(text.as_bytes(), span).in_file(path)
        })?;
        let root = Node::new(Spanned::new(0..0, DeValue::Table(table.into_inner())));
        Ok(Self { file: Some(path.to_owned()), text: text.to_owned(), root })
    }

    /// A flag's value: TOML where it parses as such, and otherwise text that needs no quotes.
    pub fn flag(text: &str) -> Self {
        let root = DeValue::parse(text).map_or_else(|_| Node { span: 0..0, data: Data::Text(text.into()) }, Node::new);
        Self { file: None, text: text.to_owned(), root }
    }

    /// The top-level table, which may hold only `keys`.
    pub fn root(&self, keys: &[&str]) -> Result<Table<'_>> {
        self.value("").table(keys)
    }

    /// The whole document, under the name that errors give it.
    pub fn value<'d>(&'d self, key: &'d str) -> Value<'d> {
        Value { document: self, key, node: &self.root }
    }

    fn error(&self, span: Span, cause: String, remedy: String) -> Error {
        match &self.file {
            Some(file) if span == (0..0) => Error::new(cause, remedy).in_file(file),
            Some(file) => Error::new(cause, remedy).at(self.text.as_bytes(), span).in_file(file),
            None => Error::new(format!("{cause} (given as `{}`)", self.text), remedy),
        }
    }
}

/// The cause and the remedy, for a character that web pages and word processors put in the place of a plain one.
fn lookalike(found: char) -> Option<(String, &'static str)> {
    let (name, remedy) = match found {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible zero-width space", "delete it"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "type a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "type a plain `-`"),
        _ if found.is_whitespace() && !found.is_ascii() => ("a no-break or other special space", "type a plain space"),
        _ => return None,
    };
    Some((format!("there is {name} (U+{:04X})", u32::from(found)), remedy))
}

impl Node {
    /// The parser bounds the nesting, and so this recursion.
    fn new(value: Spanned<DeValue<'_>>) -> Self {
        let span = value.span();
        let data = match value.into_inner() {
            DeValue::String(text) => Data::Text(text.into_owned()),
            DeValue::Integer(n) => {
                Data::Number(i128::from_str_radix(n.as_str(), n.radix()).map_or(f64::INFINITY, |n| n as f64))
            }
            DeValue::Float(x) => Data::Number(x.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(truth) => Data::Boolean(truth),
            DeValue::Datetime(_) => Data::Date,
            DeValue::Array(items) => Data::List(items.into_iter().map(Self::new).collect()),
            DeValue::Table(table) => {
                let owned = |key: Spanned<std::borrow::Cow<'_, str>>| Spanned::new(key.span(), key.into_inner().into());
                let mut entries: Vec<_> = table.into_iter().map(|(key, item)| (owned(key), Self::new(item))).collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                Data::Table(entries)
            }
        };
        Self { span, data }
    }
}
