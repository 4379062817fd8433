//! Functions: their frames, their parameters and the ways out of them.

use std::rc::Rc;

use super::emit::LATER;
use super::*;
use crate::compile::declarations::{DeclaredFunction, FunctionCode, Global};
use crate::compile::resolve::ScopeKind;
use crate::compile::{UnitKind, price};
use crate::syntax::ast::{self, Def, ParamKind};
use crate::value::{Kinds, Type, TypeForm, Value};

/// What happens to a function's result on its way out.
#[derive(Default)]
pub struct Ending {
    check: Option<Rc<TypeCheck>>,
    /// `initialize` gives the instance, so that `new` is an ordinary call.
    gives_self: bool,
    /// The code at the function's end, outside every region, for returns that cannot be done on the spot.
    landing: Option<Landing>,
}

impl<'a> Generator<'a> {
    pub(super) fn measure_scopes(&mut self) {
        let scopes = &self.names.scopes;
        self.scope_sizes = vec![0; scopes.len()];
        // A scope comes after its parent, and scopes that are side by side share their registers.
        for (index, scope) in scopes.iter().enumerate().rev() {
            self.scope_sizes[index] += match scope.kind {
                ScopeKind::Top if self.options.kind != UnitKind::Script => 0,
                ScopeKind::Block { .. } => scope.variables.len() + scope.unnamed_parameters,
                _ => scope.variables.len(),
            };
            if let Some(parent) = scope.parent {
                self.scope_sizes[parent.0 as usize] = self.scope_sizes[parent.0 as usize].max(self.scope_sizes[index]);
            }
        }
    }

    /// Gives the scope's variables their registers: first `leading`, where `None` leaves one unnamed, then the rest.
    fn open_scope(&mut self, scope: ScopeId, leading: &[Option<VariableId>]) -> Regs {
        let first = Reg(self.frame.variables_end);
        self.frame.scope = scope;
        for variable in &self.names.scope(scope).variables {
            const MOST_BYTES: usize = 1024;
            let (names, name) = (&mut self.frame.variable_names, self.names.variable(*variable).name);
            if names.len() + name.len() < MOST_BYTES {
                names.extend([name, " "]);
            }
        }
        let unplaced = |home: Home| matches!(home, Home::Register(Reg(Reg::LIMIT)));
        for variable in leading.iter().copied().chain(self.names.scope(scope).variables.iter().copied().map(Some)) {
            match variable.map(|variable| &mut self.homes[variable.0 as usize]) {
                Some(home) if unplaced(*home) => *home = Home::Register(Reg(self.frame.variables_end)),
                Some(_) => continue,
                None => {}
            }
            self.frame.variables_end = self.frame.variables_end.saturating_add(1);
        }
        Regs::between(first, Reg(self.frame.variables_end))
    }

    pub(super) fn within_scope(
        &mut self,
        scope: ScopeId,
        leading: &[Option<VariableId>],
        generate: impl FnOnce(&mut Self, Regs),
    ) {
        let outer = (self.frame.scope, self.frame.variables_end);
        let variables = self.open_scope(scope, leading);
        generate(self, variables);
        (self.frame.scope, self.frame.variables_end) = outer;
    }

    fn begin_frame(&mut self, index: usize, side: Option<Side>, params: usize, locals: usize, span: Span) -> u32 {
        let locals = locals.min(Reg::LIMIT.into()) as u16;
        self.frame = Frame {
            variable_names: String::with_capacity(32),
            side,
            locals_end: locals,
            top: locals,
            ..Frame::default()
        };
        self.out.function = index as u32;
        self.out.open_region(RegionKind::Function);
        let result = self.temporary();
        self.frame.ending.landing = Some(Landing { keep: locals, ..self.landing(result.into()) });
        let entry = self.out.here();
        self.emit(Op::Enter { params: params as u16, locals, size: 0, steps: 0, function: index as u32 }, span);
        entry
    }

    /// Starts a function whose first `unnamed` registers hold arguments that are not variables.
    pub(super) fn begin_function(
        &mut self,
        index: usize,
        side: Option<Side>,
        scope: ScopeId,
        unnamed: u16,
        span: Span,
    ) -> u32 {
        let declared = self.names.scope(scope);
        let params =
            declared.variables.iter().take_while(|variable| self.names.variable(**variable).is_parameter).count();
        let locals = usize::from(unnamed) + usize::from(declared.uses_block) + self.scope_sizes[scope.0 as usize];
        let entry = self.begin_frame(index, side, usize::from(unnamed) + params, locals, span);
        self.frame.variables_end = unnamed;
        self.open_scope(scope, &[]);
        if declared.uses_block {
            self.frame.block = Some(Reg(self.frame.variables_end));
            self.frame.variables_end = self.frame.variables_end.saturating_add(1);
        }
        entry
    }

    fn ending_landing(&self) -> Landing {
        self.frame.ending.landing.expect("a function has begun")
    }

    pub(super) fn ending_register(&self) -> Reg {
        Reg(self.ending_landing().dst.0)
    }

    /// Ends the function with the code that returns its ending register.
    pub(super) fn end_function(&mut self, entry: u32, price: u32, span: Span) -> Result<(), Span> {
        self.out.bind(self.ending_landing().label);
        self.return_from(Src::taken(self.ending_register()), span);
        if let Op::Enter { size, steps, .. } = &mut self.out.code[entry as usize] {
            // Setting up and clearing a great many variables takes time even if no statement runs.
            (*size, *steps) = (self.frame.size, price + u32::from(self.frame.locals_end) / 16);
        }
        if self.frame.size < Reg::LIMIT && self.copied_steps <= MOST_COPIED_STEPS { Ok(()) } else { Err(span) }
    }

    pub(super) fn return_from(&mut self, src: Src, span: Span) {
        let landing = self.ending_landing();
        let Ending { check, gives_self, .. } = &self.frame.ending;
        let (check, gives_self) = (check.clone(), *gives_self);
        // The function's own handlers do not cover the check of its result.
        if self.frame.barriers > 0 || (check.is_some() && self.frame.handlers > 0) {
            return self.land(Some(src), landing, span);
        }
        if let Some(check) = check {
            self.check_type(src.reg, check, span);
        }
        let has_live_temporaries = self.frame.top > landing.keep + 1 + u16::from(src.reg.0 > landing.keep);
        let live = if has_live_temporaries || gives_self { self.frame.top } else { self.frame.variables_end };
        self.emit(Op::Return { src: if gives_self { Reg::SELF } else { src.reg }, live }, span);
    }

    pub(super) fn type_check(&mut self, written: &ast::Type, subject: String, blames_caller: bool) -> Rc<TypeCheck> {
        let ty = made(Type::from_syntax(written, &mut self.type_ids));
        Rc::new(TypeCheck { declared: self.class_or_enum_of(&ty).unwrap_or_default(), ty, subject, blames_caller })
    }

    fn class_or_enum_of(&self, ty: &Type) -> Option<Value> {
        match &ty.form {
            TypeForm::Nullable(inner) => self.class_or_enum_of(inner),
            TypeForm::Named { namespace: None, name } if self.options.optimize => {
                match self.declarations.global(name.as_str()?)? {
                    Global::Class(class) => Some(self.classes[class].class.clone().into()),
                    Global::Enum(index) => Some(self.enums[index].clone().into()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The check on an instance variable. It is made once, however many assignments there are.
    pub(super) fn field_check(&mut self, written: &ast::Type, name: &str, blames_caller: bool) -> Rc<TypeCheck> {
        let key = (written.span.start, blames_caller);
        let known = self.field_checks.get(&key).cloned();
        let check = known.unwrap_or_else(|| self.type_check(written, format!("`@{name}`"), blames_caller));
        self.field_checks.insert(key, check.clone());
        check
    }

    pub(super) fn check_type(&mut self, src: Reg, check: Rc<TypeCheck>, span: Span) {
        self.emit(Op::CheckType { src, certain: check.ty.certain_kinds(), check }, span);
    }

    pub(super) fn function(&mut self, index: usize) -> Result<Function, Span> {
        let DeclaredFunction { code, owner: side } = self.declarations.functions[index];
        self.out.bind(self.entries[index]);
        let (name, suffix) = match code {
            FunctionCode::Def(def) => (def.name, ""),
            FunctionCode::Getter(accessor) => (accessor.name, ""),
            FunctionCode::Setter(accessor) => (accessor.name, "="),
        };
        let class = side.map_or("", |side| self.declarations.classes[side.class].syntax.name.text);
        let separator = side.map_or("", |side| if side.is_instance { "#" } else { "." });
        let mut function = Function {
            name: [abridged(class), separator, abridged(name.text), suffix].concat(),
            entry: self.out.here(),
            params: Vec::new(),
            owner: side.map(|side| Owner { class: side.class as u32, is_instance: side.is_instance }),
            block: None,
            returns: None,
            accessor: None,
            signature: name.span,
            variables: String::new(),
        };
        let price = match code {
            FunctionCode::Def(def) => self.def(index, side, def, &mut function),
            FunctionCode::Getter(accessor) => self.accessor(index, side, accessor, false, &mut function),
            FunctionCode::Setter(accessor) => self.accessor(index, side, accessor, true, &mut function),
        };
        self.end_function(function.entry, price, name.span)?;
        function.variables = std::mem::take(&mut self.frame.variable_names);
        Ok(function)
    }

    fn def(&mut self, index: usize, side: Option<Side>, def: &'a Def<'a>, function: &mut Function) -> u32 {
        self.begin_function(index, side, def.scope.get(), function.has_self().into(), def.name.span);
        function.returns =
            def.returns.map(|ty| self.type_check(ty, format!("the result of `{}`", function.name), true));
        (function.signature, function.block) = (def.signature, self.frame.block);
        self.frame.ending.check = function.returns.clone();
        self.frame.ending.gives_self = function.has_self() && def.name.text == "initialize";
        function.params = def.params.iter().map(|param| self.parameter(param, &function.name)).collect();
        if self.frame.ending.gives_self && def.returns.is_none() {
            self.body(def.body, Dest::Discard, def.name.span);
        } else {
            self.body(def.body, Dest::Return, def.name.span);
        }
        let defaults = def.params.iter().flat_map(|param| &param.default).map(price::nodes_paid_for).sum::<usize>();
        price::of(def.body, def.params.len() + defaults)
    }

    fn parameter(&mut self, param: &'a ast::Param<'a>, function: &str) -> Parameter {
        let (name, span) = (param.name.text, param.name.span);
        let register = self.register_of(&param.name).expect("a parameter has a register");
        if let Some(default) = &param.default {
            let given = self.out.label();
            self.out.emit_to(Op::JumpIfGiven { src: register, to: LATER }, given, span);
            self.expression(default, Dest::Reg(register));
            self.out.bind(given);
        }
        let check = param.ty.map(|ty| self.type_check(ty, format!("argument `{name}` of `{function}`"), true));
        if let Some(check) = &check {
            self.check_type(register, check.clone(), span);
        }
        if param.stores_field {
            self.set_field(name, Src::borrowed(register), true, span);
        }
        Parameter { name: self.string(name), kind: param.kind, is_optional: !unit::is_required(param), check }
    }

    fn accessor(
        &mut self,
        index: usize,
        side: Option<Side>,
        accessor: &'a ast::Accessor<'a>,
        writes: bool,
        function: &mut Function,
    ) -> u32 {
        let (name, span) = (accessor.name.text, accessor.name.span);
        let params = 1 + usize::from(writes);
        self.begin_frame(index, side, params, params, span);
        self.frame.variables_end = params as u16;
        let (field, result) = (self.field(name).expect("an accessor has a field"), self.ending_register());
        let check = accessor.ty.map(|ty| self.type_check(ty, format!("`{name}`"), true));
        let certain = check.as_ref().map_or(Kinds::ANY, |check| check.ty.certain_kinds());
        function.accessor = Some(Accessor { field, writes, certain });
        if writes {
            let value = Reg(1);
            check.into_iter().for_each(|check| self.check_type(value, check, span));
            self.emit(Op::SetField { mode: Mode::default(), src: value, field }, span);
            self.copy(result, Src::taken(value), span);
            let (name, kind) = (self.string(name), ParamKind::Positional);
            function.params.push(Parameter { name, kind, is_optional: false, check: None });
        } else {
            self.emit(Op::GetField { dst: result, field }, span);
            self.frame.ending.check = check;
        }
        1
    }
}

/// Names are copied into every message about their function, so an absurd one is cut short.
fn abridged(name: &str) -> &str {
    &name[..name.floor_char_boundary(100)]
}
