//! `-o`, and where else output can go.

use crate::harness::{Folder, gunzip};
#[cfg(unix)]
use {crate::harness::Run, std::fs::File};

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let folder = Folder::with(&[("out", "old")]);
    folder.pipe("minify -o out", "1 x").gives(1, "", "<stdin>:1:3");
    folder.pipe("minify -o new - gone", "1").gives(2, "", "jsaw: error: gone");
    assert_eq!((folder.text("out"), folder.names()), ("old".into(), vec!["out".into()]));
    folder.pipe("minify -o out", "[ 1 ]").prints("");
    folder.run("pretty out -o out").prints("");
    assert_eq!(folder.text("out"), "[\n  1\n]\n");
}

#[test]
fn the_suffix_chooses_compression() {
    let folder = Folder::new();
    folder.pipe("minify -o a.gz", "[ 1 ]").prints("");
    folder.pipe("minify -o a.zst", "[ 1 ]").prints("");
    assert_eq!(gunzip(&folder.read("a.gz")), "[1]\n");
    assert_eq!(zstd::decode_all(&folder.read("a.zst")[..]).unwrap(), b"[1]\n");
}

#[cfg(unix)]
#[test]
fn a_fifo_is_written_to_directly() {
    let folder = Folder::with(&[("a.json", "[ 1 ]")]);
    Run::of(std::process::Command::new("mkfifo").arg(folder.path("fifo"))).prints("");
    let child = folder.spawn("minify a.json -o fifo");
    assert_eq!(folder.text("fifo"), "[1]\n");
    Run::wait_for(child).prints("");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("a.json", "1")]);
    folder.run("minify a.json -o /dev/full").gives(2, "", "jsaw: error: /dev/full: cannot write");
    let full = File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command("minify a.json").stdout(full)).gives(
        2,
        "",
        "jsaw: error: <stdout>: cannot write: No space left",
    );
}

#[cfg(unix)]
#[test]
fn the_output_is_never_read_as_an_input() {
    let folder = Folder::with(&[("a.json", "[ 1 ]"), ("out.json", "")]);
    let out = || File::options().read(true).append(true).open(folder.path("out.json")).unwrap();
    Run::of(folder.command("validate --report json .").stdout(out())).prints("");
    Run::of(folder.command("extract /0 .").stdout(out())).prints("");
    Run::of(folder.command("validate out.json").stdout(out())).gives(
        2,
        "",
        "jsaw: error: out.json: this input is also the output",
    );
    Run::of(folder.command("extract --first ''").stdin(out()).stdout(out())).gives(
        2,
        "",
        "jsaw: error: <stdin>: this input is also the output",
    );
    assert_eq!(folder.text("out.json"), "1\n");
}
