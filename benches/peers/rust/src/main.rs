//! jsaw's jobs done with sonic-rs and serde_json, as a careful engineer would write them:
//! mmap, mimalloc, native CPU features, and every core on JSON Lines.
//!
//! usage: rust_peer JOB FILE [POINTER...]

use rayon::prelude::*;
use serde::de::IgnoredAny;
use std::io::{BufWriter, Write};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    // SAFETY: the benchmark never changes an input while a peer reads it.
    let text = unsafe { memmap2::Mmap::map(&std::fs::File::open(&args[2])?)? };
    let mut out = BufWriter::with_capacity(1 << 17, std::io::stdout().lock());
    match args[1].as_str() {
        "sonic-validate" => drop(sonic_rs::from_slice::<sonic_rs::LazyValue>(&text)?),
        "serde-validate" => drop(serde_json::from_str::<IgnoredAny>(std::str::from_utf8(&text)?)?),
        "sonic-minify" => out.write_all(&sonic_rs::to_vec(&tree(&text)?)?)?,
        "sonic-pretty" => out.write_all(&sonic_rs::to_vec_pretty(&tree(&text)?)?)?,
        "serde-minify" => serde_transcode::transcode(
            &mut serde_json::Deserializer::from_slice(&text),
            &mut serde_json::Serializer::new(&mut out),
        )?,
        "serde-pretty" => serde_transcode::transcode(
            &mut serde_json::Deserializer::from_slice(&text),
            &mut serde_json::Serializer::pretty(&mut out),
        )?,
        "sonic-lines" => pieces(&text).par_iter().try_for_each(|piece| {
            lines(piece)
                .try_for_each(|line| sonic_rs::from_slice::<sonic_rs::LazyValue>(line).map(drop))
        })?,
        "sonic-extract" => {
            let mut paths = sonic_rs::PointerTree::new();
            for pointer in &args[3..] {
                paths.add_path(pointer.split('/').skip(1).collect::<Vec<_>>());
            }
            for batch in pieces(&text).chunks(32) {
                let rows: Result<Vec<_>, _> =
                    batch.par_iter().map(|piece| extract(piece, &paths)).collect();
                rows?.iter().try_for_each(|row| out.write_all(row))?;
            }
        }
        job => return Err(format!("no job {job}").into()),
    }
    Ok(out.flush()?)
}

fn tree(text: &[u8]) -> sonic_rs::Result<sonic_rs::Value> {
    sonic_rs::Deserializer::from_slice(text).use_rawnumber().deserialize()
}

/// Cuts the text into pieces of about 1 MiB that end at line ends.
fn pieces(mut text: &[u8]) -> Vec<&[u8]> {
    let mut all = Vec::new();
    while !text.is_empty() {
        let from = text.len().min(1 << 20);
        let end = memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |at| from + at + 1);
        all.push(&text[..end]);
        text = &text[end..];
    }
    all
}

fn lines(piece: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', piece)
        .map(move |end| &piece[std::mem::replace(&mut start, end + 1)..end])
}

fn extract(piece: &[u8], paths: &sonic_rs::PointerTree) -> sonic_rs::Result<Vec<u8>> {
    let mut rows = Vec::new();
    for line in lines(piece) {
        for value in sonic_rs::get_many(line, paths)? {
            rows.extend_from_slice(value.as_ref().map_or("null", |v| v.as_raw_str()).as_bytes());
            rows.push(b'\t');
        }
        rows.pop();
        rows.push(b'\n');
    }
    Ok(rows)
}
