//! The syntax of a deck: keyword lines, their data, and included files.

use crate::import::span::Span;
use crate::import::{Input, limits};
use crate::{Error, Report, Result};

/// The keywords that we read, refuse or warn of. A deck may shorten each for as long as no other begins the same.
const KEYWORDS: &str = "BEAMGENERALSECTION BEAMSECTION BOUNDARY CONTACT CONTACTPAIR COUPLING DENSITY ELASTIC ELCOPY \
    ELEMENT ELGEN ELSET EMBEDDEDELEMENT ENDINSTANCE ENDPART EQUATION FASTENER INCLUDE INSTANCE MATERIAL MEMBRANESECTION \
    MPC NCOPY NFILL NGEN NMAP NODE PART PLASTIC RATEDEPENDENT RIGIDBODY SHELLGENERALSECTION SHELLSECTION SOLIDSECTION \
    STEP SYSTEM TIE";

/// The files that a file includes, in order.
pub struct Includes(Vec<(Input, Includes)>);

/// A keyword line, and the data lines under it.
pub struct Card<'a> {
    /// In capitals with no spaces, as Abaqus ignores both: `SOLIDSECTION`.
    pub keyword: String,
    pub line: Span<'a>,
    pub data: Vec<Span<'a>>,
    /// How many blank lines stand before the first line of data, and before the second.
    blanks: [usize; 2],
}

/// What all the includes of one deck have cost so far.
#[derive(Default)]
struct Cost {
    files: usize,
    bytes: usize,
}

impl Includes {
    pub fn load(deck: &Input, report: &dyn Report) -> Result<Self> {
        Self::load_from(deck, deck, 0, &mut Cost::default(), report)
    }

    fn load_from(file: &Input, deck: &Input, depth: usize, cost: &mut Cost, report: &dyn Report) -> Result<Self> {
        let mut includes = Vec::new();
        for written in lines(file).filter_map(|(_, line)| Card::new(line)?.included()) {
            let name = written.text();
            // Abaqus looks from the folder that it runs in, which is usually the main deck's.
            let found = file.linked(&name, report).or_else(|error| deck.linked(&name, report).or(Err(error)));
            let mut included = found.map_err(|error| written.locate(error))?;
            included.decode_text();
            written.within(limits::INCLUDE_DEPTH, depth + 1)?;
            cost.files = written.within(limits::INCLUDES, cost.files + 1)?;
            cost.bytes = written.within(limits::LINKED_BYTES, cost.bytes + included.bytes.len())?;
            let below = Self::load_from(&included, deck, depth + 1, cost, report)?;
            includes.push((included, below));
        }
        Ok(Self(includes))
    }

    /// Appends the cards of `file`, with the lines of each include in its place.
    pub fn splice<'a>(&'a self, file: &'a Input, cards: &mut Vec<Card<'a>>) {
        let mut includes = self.0.iter();
        for (blanks, line) in lines(file) {
            let Some(card) = Card::new(line) else {
                if let Some(card) = cards.last_mut() {
                    card.blanks.get_mut(card.data.len()).into_iter().for_each(|count| *count = blanks);
                    card.data.push(line);
                }
                continue;
            };
            let included = card.included().and_then(|_| includes.next());
            cards.extend((card.keyword != "INCLUDE").then_some(card));
            if let Some((file, below)) = included {
                below.splice(file, cards);
            }
        }
    }
}

/// The lines that are neither blank nor comments, each with the number of blank ones just before it. A keyword line comes
/// with those that continue it.
fn lines(file: &Input) -> impl Iterator<Item = (usize, Span<'_>)> {
    let mut rest = Span::new(file);
    let filled =
        move || std::iter::from_fn(|| rest.line()).map(Span::trim).enumerate().find(|(_, line)| !line.is_empty());
    let mut all = std::iter::from_fn(filled).peekable();
    let joined = std::iter::from_fn(move || {
        let (blanks, mut line) = all.next()?;
        // A stray comma is common, so the next line must look like parameters too.
        let continues = |(_, next): &(usize, Span<'_>)| {
            !next.bytes().starts_with(b"*") && (next.bytes().contains(&b'=') || shortens(&key(*next), "GENERATE"))
        };
        while line.bytes().starts_with(b"*")
            && line.bytes().ends_with(b",")
            && let Some((_, next)) = all.next_if(continues)
        {
            line = line.through(next);
        }
        Some((blanks, line))
    });
    joined.filter(|(_, line)| !line.bytes().starts_with(b"**"))
}

/// Whether a [`key`] is a word, or its start.
pub fn shortens(key: &str, word: &str) -> bool {
    !key.is_empty() && word.starts_with(key)
}

/// The one of some `words` that a [`key`] stands for, or else that key.
pub fn in_full<'w>(key: String, words: impl Iterator<Item = &'w str>) -> String {
    match words.filter(|word| shortens(&key, word)).collect::<Vec<_>>()[..] {
        [only] => only.to_owned(),
        _ => key,
    }
}

/// What lies between a line's commas, trimmed. A comma in quotes is text.
pub fn fields(mut line: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    std::iter::from_fn(move || {
        let mut quoted = false;
        let ends_field = |&byte: &u8| {
            quoted ^= byte == b'"';
            byte == b',' && !quoted
        };
        let field =
            (!line.is_empty()).then(|| line.take(line.bytes().iter().position(ends_field).unwrap_or(usize::MAX)));
        line.take(1);
        field.map(Span::trim)
    })
}

/// The first `N` numbers of a line. One that is left out is zero.
pub fn numbers<'a, const N: usize>(fields: impl Iterator<Item = Span<'a>>) -> Result<[f64; N]> {
    let mut numbers = [0.0; N];
    for (number, field) in numbers.iter_mut().zip(fields).filter(|(_, field)| !field.is_empty()) {
        *number = field.number()?;
    }
    Ok(numbers)
}

/// A keyword or a name as Abaqus compares it.
pub fn key(word: Span<'_>) -> String {
    word.text().chars().filter(|&c| !c.is_whitespace() && c != '"').flat_map(char::to_uppercase).collect()
}

impl<'a> Card<'a> {
    fn new(line: Span<'a>) -> Option<Self> {
        let mut rest = line;
        let keyword = rest.take(1).is("*").then(|| in_full(key(rest.until(b',')), KEYWORDS.split(' ')))?;
        Some(Self { keyword, line, data: Vec::new(), blanks: [0; 2] })
    }

    /// The keywords that it may be short for, if it is not one itself.
    pub fn meanings(&self) -> Vec<&'static str> {
        let all = KEYWORDS.split(' ').filter(|word| shortens(&self.keyword, word)).collect::<Vec<_>>();
        if all.contains(&&*self.keyword) { Vec::new() } else { all }
    }

    /// Whether a blank line stands for the second line of data, and leaves it at its defaults. In a deck that has one
    /// after every line, it takes two.
    pub fn skips_second_line(&self) -> bool {
        self.blanks[1] > self.blanks[0]
    }

    fn included(&self) -> Option<Span<'a>> {
        self.parameter("INPUT").filter(|_| ["INCLUDE", "NODE", "ELEMENT", "ELSET"].contains(&&*self.keyword))
    }

    /// A parameter's value, without quotes. It is empty if the parameter stands alone.
    pub fn parameter(&self, name: &str) -> Option<Span<'a>> {
        let named = |mut field: Span<'a>| shortens(&key(field.until(b'=')), name).then_some(field);
        let mut value = fields(self.line).skip(1).find_map(named)?.trim();
        Some(if value.bytes().starts_with(b"\"") { (value.take(1), value.until(b'"')).1 } else { value })
    }

    /// A parameter's value as a [`key`], which is empty if it is missing.
    pub fn option(&self, name: &str) -> String {
        self.parameter(name).map(key).unwrap_or_default()
    }

    pub fn need(&self, name: &str) -> Result<Span<'a>> {
        self.parameter(name).ok_or_else(|| self.error(format!("the card lacks `{name}=`"), "add it"))
    }

    /// The numbers on data line `index`, which are all zero if there is no such line.
    pub fn row<const N: usize>(&self, index: usize) -> Result<[f64; N]> {
        numbers(self.data.get(index).into_iter().flat_map(|&line| fields(line)))
    }

    /// The keyword as it is written, for a message.
    pub fn title(&self) -> String {
        self.line.clone().until(b',').trim().text().to_uppercase()
    }

    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.line.error(cause, remedy)
    }
}
