//! Builds serde_json's tree from valid JSON. Its own parser recurses, refuses lone surrogates, and
//! takes the key `$serde_json::private::Number` for a number.

use serde_json::{Map, Value};

use crate::jobs::tokens::{Token, tokens};
use crate::string;

/// The value and its depth, or else the offset of the first bracket that goes past `max_depth`.
/// Of repeated keys the last wins.
pub fn build(json: &[u8], max_depth: usize) -> Result<(Value, usize), usize> {
    // Each container with the key that it will have in its parent.
    let mut open: Vec<(String, Value)> = Vec::new();
    let mut key = String::new();
    let mut depth = 0;
    for (offset, token) in tokens(json) {
        let value = match token {
            Token::OpenObject | Token::OpenArray => {
                if open.len() == max_depth {
                    return Err(offset);
                }
                let empty = match token {
                    Token::OpenObject => Value::Object(Map::new()),
                    _ => Value::Array(Vec::new()),
                };
                open.push((std::mem::take(&mut key), empty));
                depth = depth.max(open.len());
                continue;
            }
            Token::Key(body) => {
                key = decode(body);
                continue;
            }
            Token::Close => {
                let Some((own_key, container)) = open.pop() else { break };
                key = own_key;
                container
            }
            Token::String(body) => Value::String(decode(body)),
            Token::Number(text) => serde_json::from_slice(text).map_or(Value::Null, Value::Number),
            Token::Bool(truth) => Value::Bool(truth),
            Token::Null => Value::Null,
        };
        match open.last_mut() {
            Some((_, Value::Object(members))) => {
                drop(members.insert(std::mem::take(&mut key), value))
            }
            Some((_, Value::Array(elements))) => elements.push(value),
            _ => return Ok((value, depth)),
        }
    }
    Ok((Value::Null, 0))
}

/// A key or string as the tree holds it.
pub fn decode(body: &[u8]) -> String {
    let mut decoded = Vec::with_capacity(body.len());
    string::decode_into(body, &mut decoded);
    String::from_utf8(decoded).unwrap_or_default()
}
