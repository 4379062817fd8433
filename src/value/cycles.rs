//! Frees instances that only refer to one another.
//!
//! It needs no roots, so it can run inside any allocation. Among the containers that instances lead to, it subtracts
//! the references that they hold to each other. One with references left over is held from outside, and keeps alive
//! whatever it leads to; the other instances are garbage.

use std::mem::ManuallyDrop;

use super::*;
use crate::quota::{self, Halt};

/// Set in a container's reference count while it is suspected of being garbage.
const SUSPECT: u32 = 1 << 31;

/// A container, without a reference to it.
type Unowned = ManuallyDrop<Value>;

pub(super) fn collect() -> Result<(), Halt> {
    let mut suspects = Vec::new();
    let found = find_suspects(&mut suspects);
    let mut alive = Vec::new();
    let affordable = found.and_then(|edges| {
        alive.try_reserve_exact(suspects.len()).map_err(|_| Halt::Memory)?;
        quota::charge_items(suspects.len() + edges / 8)
    });
    if affordable.is_ok() {
        acquit_the_living(&suspects, alive);
    }
    // Garbage is told by a list, since counts must be true again before anything is freed.
    suspects.retain(|suspect| {
        let is_garbage = is_suspect(suspect) && affordable.is_ok();
        adjust(suspect, |count| count & !SUSPECT);
        is_garbage && suspect.kind() == Kind::Instance
    });
    suspects.iter().for_each(|garbage| adjust(garbage, |count| count + 1));
    for garbage in suspects.into_iter().filter_map(|garbage| ManuallyDrop::into_inner(garbage).cast_into().ok()) {
        instance::empty(&garbage);
    }
    affordable
}

/// Lists and marks every container that an instance leads to. Returns how many values they hold.
fn find_suspects(suspects: &mut Vec<Unowned>) -> Result<usize, Halt> {
    let suspect = |container: &Value, suspects: &mut Vec<Unowned>| {
        if !is_suspect(container) {
            suspects.try_reserve(1).map_err(|_| Halt::Memory)?;
            adjust(container, |count| count | SUSPECT);
            suspects.push(unowned(container));
        }
        Ok(())
    };
    instance::all().try_for_each(|instance| suspect(instance.as_value(), suspects))?;
    let (mut visited, mut edges) = (0, 0);
    while let Some(container) = suspects.get(visited).map(|container| unowned(container)) {
        edges += contents(&container).len();
        containers_in(&container).try_for_each(|inner| suspect(inner, suspects))?;
        visited += 1;
    }
    Ok(edges)
}

/// `alive` is empty, with room for every suspect.
fn acquit_the_living(suspects: &[Unowned], mut alive: Vec<Unowned>) {
    let inner_references = || suspects.iter().flat_map(|suspect| containers_in(suspect));
    inner_references().for_each(|inner| adjust(inner, |count| count - 1));
    alive.extend(suspects.iter().filter(|suspect| suspect.owners() != SUSPECT).map(|suspect| unowned(suspect)));
    inner_references().for_each(|inner| adjust(inner, |count| count + 1));

    alive.iter().for_each(|container| adjust(container, |count| count & !SUSPECT));
    while let Some(container) = alive.pop() {
        for inner in containers_in(&container).filter(|inner| is_suspect(inner)) {
            adjust(inner, |count| count & !SUSPECT);
            alive.push(unowned(inner));
        }
    }
}

fn contents(container: &Value) -> &[Value] {
    match container.view() {
        View::Array(array) => array,
        View::Hash(hash) => hash.slots(),
        // SAFETY: nothing writes to an instance while its contents are being walked.
        View::Instance(instance) => unsafe { &*instance.contents() },
        _ => &[],
    }
}

fn containers_in(container: &Value) -> impl Iterator<Item = &Value> {
    contents(container).iter().filter(|value| matches!(value.kind(), Kind::Array | Kind::Hash | Kind::Instance))
}

fn unowned(container: &Value) -> Unowned {
    ManuallyDrop::new(Value::from_bits(container.bits()))
}

fn is_suspect(container: &Value) -> bool {
    container.owners() & SUSPECT != 0
}

fn adjust(container: &Value, change: impl FnOnce(u32) -> u32) {
    // SAFETY: a container is an object, and nothing is freed while counts are adjusted.
    unsafe { *container.object::<u32>() = change(container.owners()) };
}
