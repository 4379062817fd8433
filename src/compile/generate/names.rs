//! Reading variables, fields, constants and whatever else a bare name can mean.

use std::cell::Cell;

use super::call::Arguments;
use super::emit::LATER;
use super::*;
use crate::compile::UnitKind;
use crate::compile::declarations::Global;
use crate::compile::walk::is_constant_name;
use crate::library::{self, Member};
use crate::syntax::ast::{Arg, Body, Call, ErrorClass, Name, Node, NodeKind, UnaryOp};
use crate::value::{Namespace, Value};

/// What a name that is not a variable means, as far as this file can tell.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Declared(Global),
    Builtin(&'static Member),
    Namespace(library::Owner),
    /// A method of `self`, by its position among the functions.
    Method(usize),
    Unknown,
}

impl<'a> Generator<'a> {
    /// Whether a read comes before the variable's first assignment, as it can in a loop.
    fn is_early(&self, name: &Name, variable: VariableId) -> bool {
        name.span.start < self.names.variable(variable).span.start
    }

    pub(super) fn home_of(&self, name: &Name) -> Option<Home> {
        name.variable.get().map(|variable| self.homes[variable.0 as usize])
    }

    pub(super) fn register_of(&self, name: &Name) -> Option<Reg> {
        if let Home::Register(register) = self.home_of(name)? { Some(register) } else { None }
    }

    /// The register that already holds the value of `node`, if one does.
    pub(super) fn held_in(&self, node: &Node) -> Option<Reg> {
        match node.kind {
            NodeKind::Name(name) if !self.is_early(name, name.variable.get()?) => self.register_of(name),
            NodeKind::SelfRef => self.frame.side.filter(|side| side.is_instance).map(|_| Reg::SELF),
            _ => None,
        }
    }

    pub(super) fn is_written_within(&self, node: &Node, span: Span) -> bool {
        let NodeKind::Name(name) = node.kind else { return false };
        name.variable.get().is_some_and(|variable| self.names.variable(variable).is_written_within(span))
    }

    pub(super) fn meaning(&self, name: &str) -> Meaning {
        let kind = self.options.kind;
        let declared = self.declarations.global(name).filter(|_| kind != UnitKind::Session);
        if let Some(global) = declared {
            return Meaning::Declared(global);
        }
        // Another file's declarations may come before any of the rest.
        if kind != UnitKind::Script {
            return Meaning::Unknown;
        }
        let builtin = library::Owner::Global.find(name.as_bytes()).map(Meaning::Builtin);
        let builtin = builtin.or_else(|| library::Owner::namespace(name.as_bytes()).map(Meaning::Namespace));
        let method =
            || self.declarations.methods(self.frame.side?).get(name).map(|method| Meaning::Method(method.function));
        let builtin = builtin.filter(|_| !self.options.inputs.contains(&name));
        builtin.or_else(|| method().filter(|_| name != "require")).unwrap_or(Meaning::Unknown)
    }

    /// What `node` is known to mean, if it is a bare name that is neither a variable nor an entry of the class.
    pub(super) fn meaning_of(&self, node: &Node) -> Option<Meaning> {
        match node.kind {
            NodeKind::Name(name) if name.variable.get().is_none() && self.own_constant(name.text).is_none() => {
                Some(self.meaning(name.text))
            }
            NodeKind::SelfRef => self
                .frame
                .side
                .filter(|side| !side.is_instance)
                .map(|side| Meaning::Declared(Global::Class(side.class))),
            _ => None,
        }
    }

    pub(super) fn declared_as(&self, node: &Node) -> Option<Global> {
        if let Meaning::Declared(global) = self.meaning_of(node)? { Some(global) } else { None }
    }

    /// Whether the name is a variable, or a function or input of the script's own.
    pub(super) fn is_defined(&self, name: &Name) -> bool {
        name.variable.get().is_some()
            || self.declarations.global(name.text).is_some()
            || self.options.inputs.contains(&name.text)
            || self.frame.side.is_some_and(|side| self.declarations.methods(side).contains_key(name.text))
    }

    pub(super) fn entry_of(&self, class: usize, name: &str) -> Option<Static> {
        self.names.classes[class].entries.position(name).map(|position| *self.classes[class].entries.at(position).1)
    }

    pub(super) fn own_entry(&self, name: &str) -> Option<Static> {
        self.entry_of(self.frame.side?.class, name)
    }

    fn own_constant(&self, name: &str) -> Option<Static> {
        self.own_entry(name).filter(|_| is_constant_name(name))
    }

    pub(super) fn field(&self, name: &str) -> Option<Field> {
        let side = self.frame.side.filter(|side| side.is_instance)?;
        self.names.classes[side.class].fields.position(name).map(|slot| Field(slot as u32))
    }

    pub(super) fn get_field(&mut self, name: &str, dst: Reg, span: Span) {
        match self.field(name) {
            Some(field) => self.emit(Op::GetField { dst, field }, span),
            None => self.no_instance(name, span),
        }
    }

    pub(super) fn no_instance(&mut self, name: &str, span: Span) {
        self.fail(ErrorClass::Runtime, &format!("`@{name}` can only be used in an instance method"), span);
    }

    pub(super) fn get_class_variable(&mut self, name: &str, dst: Reg, span: Span) {
        match self.own_entry(name) {
            Some(slot) => self.get_static(slot, dst, span),
            None => self.no_class(name, span),
        }
    }

    pub(super) fn no_class(&mut self, name: &str, span: Span) {
        self.fail(ErrorClass::Runtime, &format!("`@@{name}` can only be used in a class or module"), span);
    }

    pub(super) fn get_static(&mut self, slot: Static, dst: Reg, span: Span) {
        self.emit(Op::GetStatic { dst, slot, program: self.id }, span);
    }

    /// Gives the label to bind after the code for a static that is not set.
    pub(super) fn try_get_static(&mut self, slot: Static, dst: Reg, span: Span) -> Label {
        let found = self.out.label();
        self.out.emit_to(Op::TryGetStatic { dst, slot, program: self.id, to: LATER }, found, span);
        found
    }

    pub(super) fn set_static(&mut self, slot: Static, src: Src, span: Span) {
        self.emit(Op::SetStatic { mode: src.mode(), src: src.reg, slot, program: self.id }, span);
    }

    pub(super) fn self_value(&mut self, dest: Dest, span: Span) {
        match self.frame.side {
            Some(side) => self.constant(self.global_value(Global::Class(side.class)), dest, span),
            None => self.fail(ErrorClass::Runtime, "`self` can only be used in a class or module", span),
        }
    }

    /// What a bare call is sent to: `self`, or nil where there is none.
    pub(super) fn implicit_receiver(&mut self, span: Span) -> Src {
        if self.frame.side.is_some_and(|side| side.is_instance) {
            return Src::borrowed(Reg::SELF);
        }
        let receiver = self.temporary();
        let class = self.frame.side.map(|side| self.global_value(Global::Class(side.class)));
        self.load(class.unwrap_or_default(), receiver, span);
        Src::taken(receiver)
    }

    pub(super) fn name(&mut self, name: &'a Name<'a>, dest: Dest) {
        let span = name.span;
        let Some(variable) = name.variable.get() else {
            let Some(slot) = self.own_constant(name.text) else {
                return self.call_by_name(name, Arguments::NONE, dest, span);
            };
            return self.via_register(dest, span, |this, dst| {
                let found = this.try_get_static(slot, dst, span);
                this.call_by_name(name, Arguments::NONE, Dest::Reg(dst), span);
                this.out.bind(found);
            });
        };
        self.via_register(dest, span, |this, dst| {
            let (global, end) = (this.out.label(), this.out.label());
            let is_early = this.is_early(name, variable);
            if is_early {
                let name = this.string(name.text);
                this.out.emit_to(Op::JumpIfGlobal { to: LATER, name }, global, span);
            }
            match this.homes[variable.0 as usize] {
                Home::Register(register) => this.copy(dst, Src::borrowed(register), span),
                Home::Static(slot) => this.get_static(slot, dst, span),
            }
            if is_early {
                this.out.jump(end, span);
                this.out.bind(global);
                this.call_by_name(name, Arguments::NONE, Dest::Reg(dst), span);
                this.out.bind(end);
            }
        });
    }

    pub(super) fn bare_call(&mut self, call: &'a Call<'a>, dest: Dest, span: Span) {
        if call.name.variable.get().is_some_and(|variable| !self.is_early(&call.name, variable)) {
            // `a and b` reads as `a(and(b))`.
            let message = match call.args.first() {
                Some(Arg::Positional(Node { kind: NodeKind::Call(Call { name, .. }), .. }))
                    if matches!(name.text, "and" | "or") =>
                {
                    library::advice::unknown_name(name.text, &[])
                }
                _ => format!("`{}` is a variable here, so it cannot be called", call.name.text),
            };
            return self.fail(ErrorClass::Runtime, &message, span);
        }
        self.call_by_name(&call.name, Arguments::of(call), dest, span);
    }

    fn call_by_name(&mut self, name: &'a Name<'a>, args: Arguments<'a>, dest: Dest, span: Span) {
        if name.text == "block_given?" && args.list.is_empty() {
            return self.block_given(dest, span);
        }
        match self.meaning(name.text) {
            Meaning::Declared(Global::Function(function)) => self.call_function(function, None, args, dest, span),
            Meaning::Method(function) => {
                let receiver = self.frame.side.filter(|side| side.is_instance).map(|_| Src::borrowed(Reg::SELF));
                self.call_function(function, receiver, args, dest, span);
            }
            Meaning::Builtin(member) => self.call_builtin(member, args, dest, span),
            Meaning::Declared(global) if args.is_absent() => self.constant(self.global_value(global), dest, span),
            Meaning::Namespace(_) if args.is_absent() => {
                let namespace = Namespace { name: self.string(name.text), entries: None };
                self.constant(made(Value::new(namespace)), dest, span);
            }
            _ if args.is_absent() && self.frame.side.is_none() && self.options.kind == UnitKind::Script => {
                self.via_register(dest, span, |this, dst| this.global(name, dst));
            }
            _ => self.via_sink(dest, span, |this, dst| {
                let receiver = this.implicit_receiver(span);
                this.send(receiver, None, name.text, Callee::Name, args, dst, span);
            }),
        }
    }

    fn global(&mut self, name: &'a Name<'a>, dst: Reg) {
        let (text, unused) = (self.string(name.text), self.temporary());
        // A hint saves the charge for looking up a very long name, which would make prices depend on it.
        if self.options.optimize && text.len() < 64 {
            self.emit(Op::TryGetGlobal { dst, hint: Cell::new(0), name: text }, name.span);
        }
        self.send(Src::borrowed(unused), None, name.text, Callee::Name, Arguments::NONE, dst.into(), name.span);
    }

    fn block_given(&mut self, dest: Dest, span: Span) {
        let Some(block) = self.frame.block else { return self.constant(Value::FALSE, dest, span) };
        self.via_temporary(dest, span, |this, dst| {
            for src in [block, dst] {
                this.emit(Op::Unary { mode: Mode::default(), dst, src, op: UnaryOp::Not }, span);
            }
        });
    }

    /// Lets variables be moved out within `node`: `only` the one that is about to be assigned its value, or else any
    /// of the scope that ends with it. Nothing may be able to see the old value afterwards.
    pub(super) fn allow_moves(&mut self, only: Option<VariableId>, node: &Node) {
        use NodeKind::*;
        let could_gain =
            matches!(node.kind, Call(_) | Chain { .. } | Binary { .. } | Interpolated(_) | If { .. } | Case { .. });
        let is_safe = self.frame.handlers == 0 && !self.jumps_within(node.span);
        self.frame.moves = (could_gain && is_safe).then_some(Moves { span: node.span, only });
    }

    /// One arm of the `if` or `case` at `whole`. No other arm will run, so their mentions do not prevent a move.
    pub(super) fn arm(&mut self, body: Body<'a>, dest: Dest, whole: Span) {
        let outer = self.frame.moves;
        if let Some((moves, last)) = self.frame.moves.as_mut().filter(|moves| moves.span == whole).zip(body.last()) {
            moves.span = last.span;
        }
        self.branch(body, dest, whole);
        self.frame.moves = outer;
    }

    pub(super) fn without_moves(&mut self, generate: impl FnOnce(&mut Self)) {
        let outer = self.frame.moves.take();
        generate(self);
        self.frame.moves = outer;
    }

    /// If `node` is a variable that may be moved here: its register, and whether it is of an enclosing scope.
    pub(super) fn movable(&self, node: &Node) -> Option<(Reg, bool)> {
        let (NodeKind::Name(name), Some(Moves { span, only })) = (&node.kind, self.frame.moves) else { return None };
        let id = name.variable.get()?;
        let variable = self.names.variable(id);
        let is_outer = variable.scope != self.frame.scope;
        let may_move = only.map_or(!is_outer, |only| only == id)
            && (span.start..span.end).contains(&name.span.start)
            && variable.mentions_within(span) == 1;
        Some((self.held_in(node).filter(|_| may_move)?, is_outer))
    }
}
