//! Compression, byte order marks, UTF-16 and UTF-32.

use crate::harness::{Folder, gzip, log, pipe, utf16, zstd};

#[test]
fn every_member_and_frame_is_read() {
    let text = log(10_000);
    let (start, end) = text.as_bytes().split_at(100_001);
    pipe("minify", [gzip(start), gzip(end)].concat()).prints(&text);
    pipe("minify", [zstd(start), zstd(end)].concat()).prints(&text);
}

#[test]
fn damaged_compression_is_the_datas_fault() {
    for (name, bytes) in [("gzip", gzip("[1]")), ("zstd", zstd("[1]"))] {
        let message = format!("jsaw: error: <stdin>: damaged {name} data");
        pipe("validate", &bytes[..bytes.len() - 2]).gives(1, "", &message);
    }
}

#[test]
fn a_utf8_mark_is_skipped_and_not_counted() {
    pipe("minify", "\u{feff}[ 1 ]").prints("[1]\n");
    pipe("minify", "\u{feff}[x]").gives(1, "", "<stdin>:1:2: error:");
    pipe("validate", "\u{feff}1").gives(0, "", "<stdin>:1:1: warning: byte order mark");
}

#[test]
fn utf16_is_decoded_only_with_a_mark() {
    for (name, order) in
        [("UTF-16LE", u16::to_le_bytes as fn(_) -> _), ("UTF-16BE", u16::to_be_bytes)]
    {
        let marked = utf16("\u{feff}[ \"é😀\" ]", order);
        pipe("minify", &marked).prints("[\"é😀\"]\n");
        pipe("minify", gzip(&marked)).prints("[\"é😀\"]\n");
        let message = format!("<stdin>:1:1: error: the input is {name}");
        pipe("validate", &marked).gives(1, "", &message);
        pipe("minify", &marked[2..]).gives(1, "", &message);
    }
    pipe("minify", b"[\0\0\0]\0\0\0").gives(1, "", "<stdin>:1:1: error: the input is UTF-32LE");
}

#[test]
fn the_command_in_the_hint_converts_the_file() {
    for (name, text, command) in [
        ("a.json", "\u{feff}1\n", "pretty --write"),
        ("a.jsonl", "\u{feff}1\n2\n", "minify --lines --write"),
    ] {
        for bytes in [utf16(text, u16::to_le_bytes), text.into()] {
            let folder = Folder::new();
            folder.write(name, bytes);
            folder.run(&format!("validate {name}")).mentions(&format!("`jsaw {command}"));
            folder.run(&format!("{command} {name}")).prints("");
            assert_eq!(folder.text(name), text.trim_start_matches('\u{feff}'));
        }
    }
}
