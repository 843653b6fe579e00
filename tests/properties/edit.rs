//! `edit` against the same edits on serde_json's tree, and against the bytes that it must keep.

use fastrand::Rng;
use jsaw::sizes::{Sizes, VisibleSizes};
use serde_json::{Value, json};
use serde_json_path::JsonPath;

use crate::checks::edits::{Flag, Input, are_sound, pointer, value};
use crate::checks::layout::commented_anywhere;
use crate::checks::queries::document;
use crate::harness::{Way, assert_mixed, seeds, shrunk_visible_sizes};
use crate::model::jsonc::{is_comment, pieces};
use crate::model::parse::Parser;
use crate::model::query::tokens;
use crate::model::tree::{Node, Wins};
use crate::{Framing, generate};

fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

/// With a space for each byte of a comment.
fn blanked(text: &str) -> String {
    let mut blanked = text.to_owned();
    for comment in pieces(text).into_iter().filter(|it| is_comment(it)) {
        let start = offset_in(text, comment);
        blanked.replace_range(start..start + comment.len(), &" ".repeat(comment.len()));
    }
    blanked
}

fn tree(text: &str) -> Value {
    let mut tokens = Vec::from_iter(pieces(text).into_iter().filter(|it| !is_comment(it)).rev());
    tokens.dedup_by(|earlier, later| *earlier == "," && ["]", "}"].contains(later));
    serde_json::from_str(&String::from_iter(tokens.into_iter().rev())).expect(text)
}

fn set(tree: &mut Value, way: &[String], new: &Value) -> Option<()> {
    let Some((token, rest)) = way.split_first() else {
        *tree = new.clone();
        return Some(());
    };
    let fresh = || {
        if rest.first().is_some_and(|next| next == "-" || next == "0") {
            json!([])
        } else {
            json!({})
        }
    };
    let child = match tree {
        Value::Object(members) => members.entry(token).or_insert_with(fresh),
        Value::Array(elements) => {
            let index = if token == "-" { elements.len() } else { token.parse().ok()? };
            elements.extend((index == elements.len()).then(fresh));
            elements.get_mut(index)?
        }
        _ => return None,
    };
    set(child, rest, new)
}

/// Nothing at a scalar on the way; or else what was removed.
fn delete(tree: &mut Value, way: &[String]) -> Option<Option<Value>> {
    let (token, rest) = way.split_first()?;
    let index = token.parse().unwrap_or(usize::MAX);
    let child = match tree {
        Value::Object(members) if rest.is_empty() => return Some(members.remove(token)),
        Value::Array(all) if rest.is_empty() => {
            return Some((index < all.len()).then(|| all.remove(index)));
        }
        Value::Object(members) => members.get_mut(token),
        Value::Array(elements) => elements.get_mut(index),
        _ => return None,
    };
    child.map_or(Some(None), |child| delete(child, rest))
}

fn merge(tree: &mut Value, patch: &Value) {
    let Value::Object(members) = patch else { return *tree = patch.clone() };
    if !tree.is_object() {
        *tree = json!({});
    }
    for (key, patch) in members {
        match patch {
            Value::Null => drop(tree.as_object_mut().unwrap().remove(key)),
            _ => merge(&mut tree[key], patch),
        }
    }
}

fn operate(tree: &mut Value, operation: &Value) -> Option<()> {
    let [op, path, from] = ["op", "path", "from"].map(|key| operation[key].as_str().unwrap());
    let new = match op {
        "remove" => return delete(tree, &tokens(path)?)?.map(drop),
        "replace" => return tree.pointer_mut(path).map(|old| *old = operation["value"].clone()),
        "move" => delete(tree, &tokens(from)?)??,
        "copy" => tree.pointer(from)?.clone(),
        _ => operation["value"].clone(),
    };
    let token = tokens(path)?.pop()?;
    match tree.pointer_mut(&path[..path.rfind('/')?])? {
        Value::Object(members) => drop(members.insert(token, new)),
        Value::Array(all) if token == "-" => all.push(new),
        Value::Array(all) => all.insert(token.parse().ok().filter(|&at| at <= all.len())?, new),
        _ => return None,
    }
    Some(())
}

/// Splits a query whose last segments are a filter and a name in brackets, before that name.
fn split_after_filter(query: &str) -> Option<(&str, &str)> {
    let (parents, name) = query.strip_suffix("']")?.rsplit_once("['")?;
    if name.contains('\'') || !parents.ends_with(']') {
        return None;
    }
    let mut depth = 0;
    for character in parents.chars().rev() {
        match character {
            ']' => depth += 1,
            '[' if depth == 1 => break,
            '[' => depth -= 1,
            '?' => return Some((parents, name)),
            _ => {}
        }
    }
    None
}

/// The way to each match of `query`, or to the member that a filter's objects are to get.
fn ways_to(tree: &Value, query: &str, adds_members: bool) -> Vec<Vec<String>> {
    let (query, name) = match split_after_filter(query) {
        Some((parents, name)) if adds_members => (parents, Some(name)),
        _ => (query, None),
    };
    let mut ways = Vec::new();
    for found in JsonPath::parse(query).unwrap().query_located(tree) {
        if name.is_none() || found.node().is_object() {
            let mut way = tokens(&found.location().to_json_pointer()).unwrap();
            way.extend(name.map(String::from));
            ways.push(way);
        }
    }
    ways
}

fn apply(tree: &mut Value, flag: &Flag) -> Option<()> {
    match flag {
        Flag::Merge(patch) => merge(tree, patch),
        Flag::Patch(all) => all.as_array()?.iter().try_for_each(|it| operate(tree, it))?,
        Flag::Set(query, _) | Flag::Delete(query) if query.starts_with('$') => {
            let mut ways = ways_to(tree, query, matches!(flag, Flag::Set(..)));
            // The last and the innermost go first, so that no way changes before it is taken.
            ways.sort_by_key(|way| Vec::from_iter(way.iter().map(|it| (it.len(), it.clone()))));
            ways.dedup();
            for way in ways.iter().rev() {
                match flag {
                    Flag::Set(_, new) => set(tree, way, new).unwrap(),
                    _ => drop(delete(tree, way).unwrap().unwrap()),
                }
            }
        }
        Flag::Set(pointer, new) => set(tree, &tokens(pointer)?, new)?,
        Flag::Delete(pointer) => drop(delete(tree, &tokens(pointer)?)?),
    }
    Some(())
}

/// Gives whether the edits could be made, and changed anything.
fn means_what_the_model_does(text: &str, flags: &[Flag], way: Way) -> bool {
    means_the_same_on(&Input::JSONC, text, flags, way)
}

fn means_the_same_on(input: &Input, text: &str, flags: &[Flag], way: Way) -> bool {
    let (before, edited) = (tree(text), input.run(flags, way, text.as_bytes()));
    let has_short_reach = input.visible.edit_reach < Input::JSONC.visible.edit_reach;
    if has_short_reach && edited.messages.concat().contains("cannot edit here") {
        return false;
    }
    let mut wanted = before.clone();
    let label =
        format!("{flags:?} {way:?}\n{text:.3000}\n{:.3000} {:?}", edited.output, edited.messages);
    if flags.iter().try_for_each(|flag| apply(&mut wanted, flag)).is_none() {
        assert!(edited.messages.len() == 1 && blanked(&edited.output).trim().is_empty(), "{label}");
        return false;
    }
    assert!(edited.messages.is_empty() && tree(&edited.output) == wanted, "{label}");
    wanted != before
}

#[test]
fn edits_mean_what_they_do_on_a_tree() {
    assert_mixed(800, |random| {
        let mut text = document(random, 3, false);
        if random.bool() {
            text = commented_anywhere(random, &text);
        }
        let flags = Vec::from_iter((0..random.usize(1..4)).map(|_| Flag::random(random)));
        means_what_the_model_does(&format!("{{\"a\":{text}}}"), &flags, Way::any(random))
            | means_what_the_model_does(&format!("[{text},\n{text}]"), &flags, Way::any(random))
    });
}

#[test]
fn with_a_short_reach_an_edit_is_right_or_is_refused() {
    assert_mixed(1000, |random| {
        let json = document(random, 3, false);
        let text = commented_anywhere(random, &format!("[{json},{json}]"));
        let flags = Vec::from_iter((0..random.usize(1..3)).map(|_| Flag::random(random)));
        let input = Input { visible: shrunk_visible_sizes(random), ..Input::JSONC };
        means_the_same_on(&input, &text, &flags, Way::any(random))
    });
}

#[test]
fn a_gap_out_of_reach_is_reported_before_a_later_fault() {
    let mut input = Input::JSONC;
    input.visible.edit_reach = 16;
    let flags = [Flag::Delete("/a".into())];
    for mut random in seeds(200) {
        let (gap, tail) = (" ".repeat(random.usize(30..90)), "0,".repeat(random.usize(..60)));
        let text = format!(r#"{{"a":1{gap},"b":[{tail}x]}}"#);
        for way in [Way::REFERENCE, Way::any(&mut random)] {
            let messages = input.run(&flags, way, text.as_bytes()).messages;
            assert!(messages[0].contains("cannot edit here"), "{way:?} {text} {messages:?}");
        }
    }
}

#[test]
fn a_later_edit_does_not_see_the_replacement_of_an_invalid_word() {
    let flags = [Flag::Set("/a".into(), json!("x")), Flag::Delete("/a/b".into())];
    let input = Input { jsonc: false, ..Input::JSONC };
    for chunk in 1..12 {
        let messages =
            input.run(&flags, Way { chunk, ..Way::REFERENCE }, br#"{"a":fal4e}"#).messages;
        assert!(messages[0].contains("`fal4e` is not a JSON value"), "{chunk} {messages:?}");
    }
}

#[test]
fn an_invalid_word_is_reported_before_the_key_that_is_too_long_to_remove() {
    let visible = VisibleSizes { edit_reach: 20, ..Sizes::USUAL.visible };
    let input = Input { jsonc: false, visible, ..Input::JSONC };
    for (value, message) in [("tr!", "is not a JSON value"), ("true", "cannot edit here")] {
        let text = format!(r#"{{"b":1,"{}":{value}}}"#, "k".repeat(30));
        for chunk in (1..12).chain([100]) {
            let way = Way { chunk, ..Way::REFERENCE };
            let messages = input.run(&[Flag::Delete("$.*".into())], way, text.as_bytes()).messages;
            assert!(messages[0].contains(message), "{chunk} {messages:?}");
        }
    }
}

#[test]
fn a_long_patch_gives_the_bytes_of_its_operations_one_at_a_time() {
    for mut random in seeds(150) {
        let random = &mut random;
        let json = format!("{:#}", json!({"a": value(random, 2), "b": [value(random, 2), 1]}));
        let text = if random.bool() { commented_anywhere(random, &json) } else { json };
        let (mut model, mut operations) = (tree(&text), Vec::new());
        for _ in 0..150 {
            let op = generate::pick(random, &["add", "add", "remove", "replace", "move", "copy"]);
            let (path, from) = (pointer(random), pointer(random));
            let operation =
                json!({"op": op, "path": path, "from": from, "value": value(random, 1)});
            let mut next = model.clone();
            if !path.starts_with(&from) && operate(&mut next, &operation).is_some() {
                model = next;
                operations.push(operation);
            }
        }
        let patched = |text: &str, operations: &[Value], way| {
            Input::JSONC.run(&[Flag::Patch(operations.into())], way, text.as_bytes()).output
        };
        let at_once = patched(&text, &operations, Way::any(random));
        assert_eq!(tree(&at_once), model, "{text}\n{operations:?}");
        // Each run finds the level of indentation afresh, which is two spaces only without comments.
        if !text.contains("/*") && !text.contains("//") && text.starts_with("{\n  \"a") {
            let stepwise = operations
                .chunks(1)
                .fold(text.clone(), |text, one| patched(&text, one, Way::REFERENCE));
            assert_eq!(at_once, stepwise, "{text}\n{operations:?}");
        }
    }
}

#[test]
fn a_record_that_is_handed_on_in_parts_gets_the_same_edits() {
    for mut random in seeds(6) {
        let random = &mut random;
        let all = Value::from_iter((0..150).map(|_| value(random, 3)));
        let text = format!("{:#}", json!({"a": all, "b": 1}));
        let mut input = Input::JSONC;
        input.visible.edit_reach = 1000;
        assert!(text.len() > 50 * input.visible.edit_reach);
        let flags = [
            Flag::Delete(
                generate::pick(random, &["$.a[*].a", "$..b", "$.a[?@.b]", "$.a[-50::2]"]).into(),
            ),
            Flag::Set(
                generate::pick(random, &["$..a.b", "$.a[*][-1]", "$.a..[0]"]).into(),
                value(random, 1),
            ),
            Flag::Delete("/b".into()),
            Flag::Set("/c/-".into(), json!(1)),
            Flag::Merge(json!({"d": {"e": null}})),
        ];
        let way = Way { chunk: random.usize(50..10_000), ..Way::any(random) };
        assert!(means_the_same_on(&input, &text, &flags, way));
        let edited = input.run(&flags, way, text.as_bytes()).output;
        assert!(edited.ends_with("],\n  \"c\": [\n    1\n  ],\n  \"d\": {}\n}"));
    }
}

#[test]
fn children_that_threads_share_out_get_the_edits_of_a_whole_record() {
    assert_mixed(200, |random| {
        let children = |random: &mut Rng| {
            let all = (0..random.usize(..30)).map(|_| value(random, 2));
            let mut all = Value::from_iter(Vec::from_iter(all));
            if let (Value::Array(elements), true) = (&all, random.bool()) {
                all = elements
                    .iter()
                    .enumerate()
                    .map(|(n, it)| (n.to_string(), it.clone()))
                    .collect();
            }
            if random.bool() { format!("{all:#}") } else { all.to_string() }
        };
        let [wanted, other] = [(); 2].map(|()| children(random));
        let (mut text, parent) = match random.u8(..3) {
            0 => (wanted, "$"),
            1 => (format!("[{other},{wanted},{other}]"), "$[1]"),
            _ => (format!(r#"{{"b":{{"a":{other}}},"a":{{"a":{wanted},"b":{other}}}}}"#), "$.a.a"),
        };
        if random.bool() {
            text = commented_anywhere(random, &text);
        }
        let flags = Vec::from_iter((0..random.usize(1..4)).map(|_| Flag::within(parent, random)));
        let way = Way { threads: random.usize(1..4), ..Way::any(random) };
        let [shared, whole] =
            [way, Way::REFERENCE].map(|way| Input::JSONC.run(&flags, way, text.as_bytes()));
        assert_eq!(shared, whole, "{flags:?} {way:?}\n{text}");
        means_what_the_model_does(&text, &flags, way)
    });
}

/// What an edit at `way` may change: from the token before the member to the one after, commas
/// aside. Also gives the member itself, whose comments go with it.
fn reach(record: &Node, way: &[String], deletes: bool) -> [std::ops::Range<usize>; 2] {
    let end = |node: &Node| node.offset + node.text.len();
    let depth =
        (0..=way.len()).rfind(|&depth| record.lookup(&way[..depth], Wins::Last).is_some()).unwrap();
    let found = record.lookup(&way[..depth], Wins::Last).unwrap();
    if depth < way.len() {
        let closer = end(found) - 1;
        let start =
            if deletes { closer } else { found.children.last().map_or(found.offset + 1, end) };
        return [start..closer, closer..closer];
    } else if !deletes {
        return [found.offset..end(found), found.offset..end(found)];
    }
    let parent = record.lookup(&way[..depth - 1], Wins::Last).unwrap();
    let index = parent.children.iter().position(|child| child.offset == found.offset).unwrap();
    let start =
        |index| parent.keys.get(index).or(parent.children.get(index)).map(|it: &Node| it.offset);
    let before = index.checked_sub(1).map_or(parent.offset + 1, |it| end(&parent.children[it]));
    [before..start(index + 1).unwrap_or(end(parent) - 1), start(index).unwrap()..end(found)]
}

#[test]
fn nothing_changes_but_the_edited_member() {
    assert_mixed(1500, |random| {
        let json = document(random, 3, false);
        let (text, pointer) = (commented_anywhere(random, &json), pointer(random));
        let deletes = random.bool();
        let flag = if deletes {
            Flag::Delete(pointer.clone())
        } else {
            Flag::Set(pointer.clone(), value(random, 1))
        };
        let edited =
            Input::JSONC.run(std::slice::from_ref(&flag), Way::any(random), text.as_bytes());
        if !edited.messages.is_empty() {
            return false;
        }
        let (blanked, output) = (blanked(&text), edited.output);
        let mut parser =
            Parser { text: blanked.as_bytes(), at: 0, one_line: false, trailing_commas: true };
        let [reach, member] = reach(&parser.value(0).unwrap(), &tokens(&pointer).unwrap(), deletes);
        let label = format!("{flag:?}\n{text}\n{output}");
        let middle = output
            .strip_prefix(&text[..reach.start])
            .and_then(|it| it.strip_suffix(&text[reach.end..]));
        let comments = |text| Vec::from_iter(pieces(text).into_iter().filter(|it| is_comment(it)));
        let kept = [&text[reach.start..member.start], &text[member.end..reach.end]].map(comments);
        assert_eq!(comments(middle.expect(&label)), kept.concat(), "{label}");
        output != text
    });
}

#[test]
fn every_way_of_reading_gives_one_valid_result_and_edits_compose() {
    assert_mixed(1000, |random: &mut Rng| {
        let framing = generate::pick(random, &[Framing::Document, Framing::Stream, Framing::Lines]);
        let input = Input::random(random, framing);
        let mut text = match random.u8(..3) {
            0 => generate::doubtful_input(random, framing),
            _ => generate::input(random, framing),
        };
        if input.skip_prefix {
            text = generate::with_prefixes(random, &text);
        } else if input.jsonc {
            text = generate::with_comments(random, &text);
        }
        crate::checks::is_plain(&text) && are_sound(&text, &input, random)
    });
}
