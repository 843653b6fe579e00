//! RFC 8259 by recursive descent. An error is the offset of the byte to blame.

use super::tree::Node;

pub const MAX_DEPTH: usize = 150;

pub fn is_space(byte: &u8) -> bool {
    b" \t\n\r".contains(byte)
}

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Whether an LF ends the text.
    pub one_line: bool,
    pub trailing_commas: bool,
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied().filter(|&byte| !(self.one_line && byte == b'\n'))
    }

    fn eat(&mut self, choices: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| choices.contains(&byte));
        self.at += usize::from(found);
        found
    }

    /// Passes over white space, and gives whether that was all.
    pub fn is_done(&mut self) -> bool {
        while self.eat(b" \t\n\r") {}
        self.peek().is_none()
    }

    fn eat_token(&mut self, token: u8) -> bool {
        !self.is_done() && self.eat(&[token])
    }

    fn content_end(&self) -> usize {
        self.text.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)
    }

    fn require(&self, holds: bool) -> Result<(), usize> {
        match self.peek() {
            _ if holds => Ok(()),
            Some(_) => Err(self.at),
            None => Err(self.content_end()),
        }
    }

    pub fn value(&mut self, depth: usize) -> Result<Node<'a>, usize> {
        self.is_done();
        let mut node = Node { offset: self.at, text: "", keys: Vec::new(), children: Vec::new() };
        match self.peek() {
            Some(b'[') if depth < MAX_DEPTH => self.container(b']', depth, &mut node),
            Some(b'{') if depth < MAX_DEPTH => self.container(b'}', depth, &mut node),
            Some(b'"') => self.string(),
            Some(b't') => self.word(b"true", depth),
            Some(b'f') => self.word(b"false", depth),
            Some(b'n') => self.word(b"null", depth),
            _ => self.number(),
        }?;
        node.text = str::from_utf8(&self.text[node.offset..self.at]).unwrap();
        Ok(node)
    }

    fn container(&mut self, closer: u8, depth: usize, node: &mut Node<'a>) -> Result<(), usize> {
        self.at += 1;
        let mut comma = None;
        while !self.eat_token(closer) {
            if closer == b'}' {
                self.require(self.peek() == Some(b'"'))?;
                node.keys.push(self.value(depth + 1)?);
                let has_colon = self.eat_token(b':');
                self.require(has_colon)?;
            }
            node.children.push(self.value(depth + 1)?);
            comma = self.eat_token(b',').then_some(self.at - 1);
            self.require(comma.is_some() || self.peek() == Some(closer))?;
        }
        comma.filter(|_| !self.trailing_commas).map_or(Ok(()), Err)
    }

    fn word(&mut self, word: &[u8], depth: usize) -> Result<(), usize> {
        let rest = &self.text[self.at..];
        let length =
            rest.iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == b'_').count();
        if rest[..length] != *word {
            let is_cut_short = depth > 0 && word.starts_with(rest);
            return Err(if is_cut_short { self.text.len() } else { self.at });
        }
        self.at += length;
        Ok(())
    }

    fn digits(&mut self) -> Result<(), usize> {
        self.require(self.peek().is_some_and(|byte| byte.is_ascii_digit()))?;
        while self.eat(b"0123456789") {}
        Ok(())
    }

    fn number(&mut self) -> Result<(), usize> {
        self.eat(b"-");
        if self.eat(b"0") {
            self.require(!self.peek().is_some_and(|byte| byte.is_ascii_digit()))?;
        } else {
            self.digits()?;
        }
        if self.eat(b".") {
            self.digits()?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits()?;
        }
        Ok(())
    }

    fn string(&mut self) -> Result<(), usize> {
        self.at += 1;
        while !self.eat(b"\"") {
            self.require(self.peek().is_some_and(|byte| byte >= b' '))?;
            let start = self.at;
            if self.eat(b"\\") {
                let is_valid = self.eat(b"\"\\/bfnrt")
                    || (self.eat(b"u") && (0..4).all(|_| self.eat(b"0123456789abcdefABCDEF")));
                if !is_valid {
                    return Err(if self.at == self.text.len() { self.at } else { start });
                }
            } else {
                let near = &self.text[start..self.text.len().min(start + 4)];
                let character = near.utf8_chunks().next().unwrap().valid().chars().next();
                self.at += character.ok_or(start)?.len_utf8();
            }
        }
        Ok(())
    }
}
