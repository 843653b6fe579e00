//! A value that keeps its tokens as they were written.

pub struct Node<'a> {
    pub offset: usize,
    pub text: &'a str,
    /// Of an object; one for each child.
    pub keys: Vec<Node<'a>>,
    pub children: Vec<Node<'a>>,
}

/// Which of repeated keys counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Wins {
    First,
    Last,
}

impl Node<'_> {
    pub fn is_container(&self) -> bool {
        self.text.starts_with(['[', '{'])
    }

    pub fn is_string(&self) -> bool {
        self.text.starts_with('"')
    }

    /// A string's code points, lone surrogates included.
    pub fn code_points(&self) -> Vec<u32> {
        let mut units = Vec::new();
        let mut rest = self.text[1..self.text.len() - 1].chars();
        while let Some(character) = rest.next() {
            if character != '\\' {
                units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
                continue;
            }
            units.push(match rest.next().unwrap() {
                'u' => u16::from_str_radix(&String::from_iter(rest.by_ref().take(4)), 16).unwrap(),
                'b' => 0x08,
                't' => 0x09,
                'n' => 0x0A,
                'f' => 0x0C,
                'r' => 0x0D,
                itself => itself as u16,
            });
        }
        char::decode_utf16(units)
            .map(|point| point.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
            .collect()
    }

    pub fn decoded(&self) -> String {
        self.code_points().into_iter().map(|it| char::from_u32(it).unwrap_or('\u{FFFD}')).collect()
    }

    pub fn lookup(&self, tokens: &[String], wins: Wins) -> Option<&Self> {
        let Some((token, rest)) = tokens.split_first() else { return Some(self) };
        let name = |index: usize| self.keys.get(index).map_or(index.to_string(), Node::decoded);
        let mut found = (0..self.children.len()).filter(|&index| name(index) == *token);
        let index = if wins == Wins::First { found.next() } else { found.next_back() };
        self.children[index?].lookup(rest, wins)
    }

    /// The offsets of the keys that repeat an earlier one, in order.
    pub fn repeated_keys(&self) -> Vec<usize> {
        let names: Vec<_> = self.keys.iter().map(Node::code_points).collect();
        let mut offsets = Vec::new();
        for (index, child) in self.children.iter().enumerate() {
            if names.get(index).is_some_and(|name| names[..index].contains(name)) {
                offsets.push(self.keys[index].offset);
            }
            offsets.extend(child.repeated_keys());
        }
        offsets
    }
}
