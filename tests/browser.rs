//! The engine in a real browser, driven through its messages. The package's own tests cover the rest.

#![cfg(all(target_arch = "wasm32", not(feature = "tools")))]

mod messages;

use messages::{Ending, Sandbox};
use vibescript::quota::Quotas;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn a_script_calls_the_host_and_returns() {
    let ending = Sandbox::new(Quotas::default()).run("(1..4).map { |n| echo(n * n) }");
    assert_eq!(ending, Ending::Done("[1, 4, 9, 16]".into()));
}

#[wasm_bindgen_test]
fn each_quota_ends_its_run_and_the_next_one_works() {
    let sandbox = Sandbox::new(Quotas::default());
    for (source, halt) in
        [("loop { }", "steps"), ("s = 'x'\nloop { s += s }", "memory"), ("def f\n f\nend\nf", "recursion")]
    {
        assert_eq!(sandbox.run(source), Ending::Halted(halt.into()));
        assert_eq!(sandbox.run("6 * 7"), Ending::Done("42".into()));
    }
}

#[wasm_bindgen_test]
fn sizes_do_not_wrap_at_32_bits() {
    let sandbox = Sandbox::new(Quotas { steps: u64::MAX, ..Quotas::default() });
    assert!(!matches!(sandbox.run("'ab' * 2_147_483_649"), Ending::Done(_)));
    assert_eq!(sandbox.run("echo(2 ** 32 + 1)"), Ending::Done("4294967297".into()));
}

#[wasm_bindgen_test]
fn deep_recursion_stays_off_the_native_stack() {
    let sandbox = Sandbox::new(Quotas { recursion: 10_000, ..Quotas::default() });
    let source = "def depth(n)\n  n == 0 ? 0 : [n].map { |m| depth(m - 1) }.first + 1\nend\ndepth(9000)";
    assert_eq!(sandbox.run(source), Ending::Done("9000".into()));
}
