//! Any bytes decode or are refused, within the memory quota. What decodes is encoded, and comes back the same.

#![no_main]

use vibescript::host::wire::{Allowance, Decoder, Reader, Writer};
use vibescript::quota::{Meter, Quotas};
use vibescript::value::Result;

fn reencoded(message: &[u8]) -> Result<Vec<u8>> {
    let value = Decoder::default().value(&mut Reader::new(message))?;
    let mut out = Writer::default();
    out.value(&value, &mut Allowance::for_memory_quota(1 << 20))?;
    Ok(out.as_bytes().into())
}

libfuzzer_sys::fuzz_target!(|message: &[u8]| {
    // The smaller quota makes decoding fail part of the way through.
    for memory_bytes in [1 << 20, message.len() as u64 * 4] {
        let meter = Meter::new(&Quotas { steps: 100_000, memory_bytes, recursion: 1 }, None);
        let first = meter.enter(|| reencoded(message).ok());
        assert_eq!(meter.live_bytes(), 0);
        if let Some(first) = first {
            assert_eq!(reencoded(&first).expect("what was encoded decodes"), first);
        }
    }
});
