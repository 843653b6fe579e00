//! Faults and tokens at the places that random text seldom reaches.

use fastrand::Rng;
use jsaw::fault::Framing;
use jsaw::jobs::Indent;
use jsaw::jobs::format::{Format, Order};
use jsaw::kernel::AnyKernel;
use jsaw::pipeline::Setup;

use crate::checks::verdict;
use crate::generate;
use crate::harness::{Way, run};

#[test]
fn values_across_blocks_planes_and_windows() {
    let plan = Format { indent: Some(Indent::TAB), order: Order::AsWritten, max_value: u64::MAX };
    let setup = Setup { plan: Some(&plan), ..verdict::setup(Framing::Document) };
    for text in generate::across_edges() {
        let (wanted, _) = run(&setup, Way::REFERENCE, &text);
        for kernel in AnyKernel::available().skip(1) {
            let (found, _) = run(&setup, Way { kernel, ..Way::REFERENCE }, &text);
            assert_eq!(found, wanted, "{kernel:?} {}", text.escape_ascii());
        }
    }
}

#[test]
fn blame_that_lies_many_chunks_back() {
    let mut random = Rng::with_seed(0);
    let cases =
        [("[\"é\",", "]"), ("{\"a\":1,", "}"), ("[1,\n{\"é\":[2", ""), ("[\"é", ""), ("", "")];
    for (start, end) in cases {
        for gap in [" ", "\n", "\t \r\n"] {
            for length in [159, 160, 319, 320, 480, 640, 641, 5000] {
                let text = [start, &gap.repeat(length / gap.len()), end].concat();
                for framing in [Framing::Document, Framing::Stream, Framing::Lines] {
                    if framing != Framing::Lines || gap == " " {
                        verdict::faults(text.as_bytes(), framing, &mut random);
                    }
                }
            }
        }
    }
}
