//! What the filters that escape characters share.

const REPLACEMENT: &str = "\u{fffd}";

/// Makes whole characters of bytes that arrive in pieces.
#[derive(Default)]
pub struct Characters {
    partial: Vec<u8>,
}

impl Characters {
    /// Passes `text` on in runs, with U+FFFD for each invalid sequence.
    pub fn decode(&mut self, mut text: &[u8], mut each: impl FnMut(&str)) {
        while !self.partial.is_empty() {
            let Some((&byte, rest)) = text.split_first() else { return };
            self.partial.push(byte);
            if is_cut_short(&self.partial) {
                text = rest;
                continue;
            }
            match str::from_utf8(&self.partial) {
                Ok(character) => {
                    each(character);
                    text = rest;
                }
                Err(_) => each(REPLACEMENT),
            }
            self.partial.clear();
        }

        let tail = (text.len().saturating_sub(3)..text.len()).find(|&at| is_cut_short(&text[at..]));
        let (text, partial) = text.split_at(tail.unwrap_or(text.len()));
        self.partial.extend_from_slice(partial);
        if let Ok(text) = simdutf8::basic::from_utf8(text) {
            return each(text);
        }
        for chunk in text.utf8_chunks() {
            each(chunk.valid());
            if !chunk.invalid().is_empty() {
                each(REPLACEMENT);
            }
        }
    }
}

/// Whether `bytes` are the start of one character.
fn is_cut_short(bytes: &[u8]) -> bool {
    str::from_utf8(bytes)
        .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
}

/// Appends `\uxxxx`, or two of them for a surrogate pair.
pub fn escape(character: char, out: &mut Vec<u8>) {
    for &mut unit in character.encode_utf16(&mut [0; 2]) {
        let digit = |shift: u16| b"0123456789abcdef"[usize::from((unit >> shift) & 0xf)];
        out.extend_from_slice(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_split_decodes_as_std_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let alphabet = b"a\x80\x9f\xa0\xc2\xe0\xed\xf0\xf4\xff";
            let mut bytes: Vec<_> = (0..9).map(|_| *random.choice(alphabet).unwrap()).collect();
            bytes.push(b'\n');
            let (mut characters, mut text) = (Characters::default(), String::new());
            for piece in bytes.chunks(random.usize(1..8)) {
                characters.decode(piece, |run| text.push_str(run));
            }
            assert_eq!(text, String::from_utf8_lossy(&bytes));
        }
    }
}
