//! Streaming filters over jsaw's own output: a run of records, each valid JSON ending in LF, cut
//! at arbitrary bytes. No filter holds anything back once a record has ended.

mod ascii;
mod characters;
mod color;
mod crlf;
mod terminal;
mod width;

use ascii::Ascii;
use color::Color;
use crlf::Crlf;
use terminal::Terminal;
use width::Joiner;

#[derive(Clone, Debug, Default)]
pub struct Style {
    pub ascii: bool,
    pub width: Option<Width>,
    pub color: bool,
    /// Escape control characters. On its own, this also suits text that is not JSON.
    pub terminal: bool,
    /// NUL ends fields, so `terminal` lets it through.
    pub keep_nul: bool,
    pub crlf: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Width {
    /// In Unicode scalar values; a tab is one.
    pub limit: usize,
}

impl Style {
    pub fn is_plain(&self) -> bool {
        !(self.ascii || self.width.is_some() || self.color || self.terminal || self.crlf)
    }
}

trait Filter {
    /// Appends to `out` what `text` lets it decide.
    fn apply(&mut self, text: &[u8], out: &mut Vec<u8>);
}

pub struct Styler {
    style: Style,
    ascii: Option<Ascii>,
    width: Option<Joiner>,
    terminal: Option<Terminal>,
    color: Option<Color>,
    crlf: Option<Crlf>,
    output: Vec<u8>,
    spare: Vec<u8>,
}

impl Styler {
    pub fn is_plain(&self) -> bool {
        self.style.is_plain()
    }

    pub fn new(style: &Style) -> Self {
        Self {
            style: style.clone(),
            ascii: style.ascii.then(Ascii::default),
            width: style.width.map(|width| Joiner::new(width.limit)),
            terminal: style.terminal.then(|| Terminal::new(style.keep_nul)),
            color: style.color.then(Color::default),
            crlf: style.crlf.then_some(Crlf),
            output: Vec::new(),
            spare: Vec::new(),
        }
    }

    pub fn apply<'a>(&'a mut self, text: &'a [u8]) -> &'a [u8] {
        let filters = [
            erase(&mut self.ascii),
            erase(&mut self.width),
            erase(&mut self.terminal),
            erase(&mut self.color),
            erase(&mut self.crlf),
        ];
        let mut filtered = false;
        for filter in filters.into_iter().flatten() {
            self.spare.clear();
            filter.apply(if filtered { &self.output } else { text }, &mut self.spare);
            std::mem::swap(&mut self.output, &mut self.spare);
            filtered = true;
        }
        if filtered { &self.output } else { text }
    }

    /// For whole lines between records that are not JSON.
    pub fn verbatim<'a>(&'a mut self, text: &'a [u8]) -> &'a [u8] {
        let Some(terminal) = &mut self.terminal else { return text };
        self.output.clear();
        terminal.apply(text, &mut self.output);
        &self.output
    }

    /// Forgets a record that will never be finished. Returns what turns its colour off, if any is on.
    pub fn abandon_record(&mut self) -> &'static [u8] {
        let reset = self.color.as_ref().map_or(&b""[..], Color::reset);
        *self = Self::new(&self.style);
        reset
    }
}

fn erase(filter: &mut Option<impl Filter>) -> Option<&mut dyn Filter> {
    filter.as_mut().map(|filter| filter as _)
}

/// Styles `text`, checking that it comes out the same however it is split.
#[cfg(test)]
fn styled(style: &Style, text: impl AsRef<[u8]>) -> String {
    let mut styler = Styler::new(style);
    let whole = String::from_utf8(styler.apply(text.as_ref()).to_vec()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for longest in [1, 3, 20] {
        let (mut rest, mut out) = (text.as_ref(), Vec::new());
        while !rest.is_empty() {
            let piece = rest.split_off(..random.usize(..=longest).min(rest.len())).unwrap();
            out.extend_from_slice(styler.apply(piece));
        }
        assert_eq!(String::from_utf8(out).unwrap(), whole);
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_counts_escapes_but_not_colour() {
        let style = |limit| Style {
            ascii: true,
            width: Some(Width { limit }),
            color: true,
            crlf: true,
            ..Style::default()
        };
        let (text, string) = ("[\n \"é\"\n]\n", "\x1b[32m\"\\u00e9\"\x1b[0m");
        assert_eq!(styled(&style(10), text), format!("[{string}]\r\n"));
        assert_eq!(styled(&style(9), text), format!("[\r\n {string}\r\n]\r\n"));
        assert_eq!(styled(&Style::default(), text), text);
    }

    #[test]
    fn verbatim_lines_are_only_made_safe() {
        let style = Style { ascii: true, color: true, terminal: true, ..Style::default() };
        let mut styler = Styler::new(&style);
        assert_eq!(styler.verbatim("\"é\x1b\n".as_bytes()), "\"é\\u001b\n".as_bytes());
        assert_eq!(styler.apply(b"[]\n"), b"[]\n");
    }

    #[test]
    fn an_abandoned_record_leaves_no_trace() {
        let mut styler = Styler::new(&Style { color: true, ..Style::default() });
        styler.apply(b"{\"a");
        assert_eq!(styler.abandon_record(), b"\x1b[0m");
        assert_eq!(styler.apply(b"[]\n"), b"[]\n");
    }
}
