//! The two decoders that read stored bytes survive any damage to them.

mod messages;

use messages::{Ending, Sandbox};
use vibescript::host::digest;
use vibescript::host::wire::{Decoder, Reader};
use vibescript::quota::{Meter, Quotas};
use vibescript::value::Heap;

const SOURCE: &str =
    "a = echo([1, 2.5, 2 ** 70, 'some long text', { k: nil }, { k: money('1.00 USD') }, 5.seconds, Time.now])
act(a.size) + rand(1)";

/// Each byte of `bytes` changed in several ways, and each prefix.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let changed = move |at: usize| {
        [1, 8, 0x80, (!bytes[at]).max(2)].map(|flip| [&bytes[..at], &[bytes[at] ^ flip], &bytes[at + 1..]].concat())
    };
    (0..bytes.len()).flat_map(move |at| changed(at).into_iter().chain([bytes[..at].to_vec()]))
}

fn paused(sandbox: &Sandbox) -> Vec<u8> {
    let Ending::Paused(state) = sandbox.run(SOURCE) else { panic!("the run did not pause") };
    assert_eq!(sandbox.resume(&state), Ending::Done("8".into()));
    state
}

#[test]
fn a_damaged_state_is_refused_and_a_forged_one_is_harmless() {
    let sandbox = Sandbox::new(Quotas::default());
    let state = paused(&sandbox);
    assert!(damaged(&state).all(|state| sandbox.resume(&state) == Ending::Halted("state".into())));
    for mut forged in damaged(&state[..state.len() - 8]) {
        forged.extend(digest(0, &forged).to_le_bytes());
        sandbox.resume(&forged);
    }
    assert_eq!(sandbox.resume(&state), Ending::Done("8".into()));
}

#[test]
fn decoding_any_bytes_leaves_nothing_behind() {
    let state = paused(&Sandbox::new(Quotas::default()));
    let heap = Heap::new(Meter::new(&Quotas { steps: u64::MAX, ..Quotas::default() }, None));
    for bytes in damaged(&state).step_by(7) {
        heap.enter(|| {
            (0..bytes.len()).for_each(|start| drop(Decoder::default().value(&mut Reader::new(&bytes[start..]))))
        });
        assert_eq!(heap.meter().live_bytes(), 0);
    }
}
