//! Collects instructions, and ties jumps to labels.

use crate::bytecode::*;
use crate::syntax::Span;

/// Stands for a jump's distance until its label is known.
pub const LATER: Jump = Jump(0);

#[derive(Clone, Copy)]
pub struct Label(u32);

#[derive(Default)]
pub struct Emitter {
    pub code: Vec<Op>,
    pub origins: Vec<Origin>,
    pub regions: Vec<Region>,
    /// The innermost region that is open.
    pub region: u32,
    pub function: u32,
    /// Where each label stands, and whether anything leads to it.
    labels: Vec<(u32, bool)>,
    references: Vec<(u32, Label)>,
}

impl Emitter {
    pub fn for_source(bytes: usize) -> Self {
        let likely_ops = bytes.min(1 << 18) / 6;
        Self { code: Vec::with_capacity(likely_ops), origins: Vec::with_capacity(likely_ops), ..Self::default() }
    }
    pub fn here(&self) -> u32 {
        self.code.len() as u32
    }

    pub fn emit(&mut self, op: Op, span: Span) {
        self.code.push(op);
        self.origins.push(Origin { span, region: self.region });
    }

    /// Emits an instruction whose jump or callee is `label`.
    pub fn emit_to(&mut self, op: Op, label: Label, span: Span) {
        self.labels[label.0 as usize].1 = true;
        self.references.push((self.here(), label));
        self.emit(op, span);
    }

    pub fn jump(&mut self, label: Label, span: Span) {
        self.emit_to(Op::Jump { to: LATER }, label, span);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((u32::MAX, false));
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize].0 = self.here();
    }

    pub fn label_here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn is_used(&self, label: Label) -> bool {
        self.labels[label.0 as usize].1
    }

    pub fn open_region(&mut self, kind: RegionKind) -> u32 {
        self.regions.push(Region { kind, parent: self.region, function: self.function });
        self.region = self.regions.len() as u32 - 1;
        self.region
    }

    pub fn close_region(&mut self) {
        self.region = self.regions[self.region as usize].parent;
    }

    /// Makes the next instruction the handler of a `rescue` or `ensure` region.
    pub fn handle_here(&mut self, region: u32) {
        let here = self.here();
        if let RegionKind::Rescue { handler, .. } | RegionKind::Ensure { handler, .. } =
            &mut self.regions[region as usize].kind
        {
            *handler = here;
        }
    }

    pub fn link(&mut self) {
        for (at, label) in self.references.drain(..) {
            let distance = self.code[at as usize].distance_mut().expect("the instruction leads somewhere");
            *distance = self.labels[label.0 as usize].0.wrapping_sub(at) as i32;
        }
    }
}
