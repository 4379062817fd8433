//! Blocks. A block's code stands right after its call and uses the registers of the function around it, so there
//! are no closures. The same code serves when a builtin such as `each` runs it as a plain loop.

use super::call::Arguments;
use super::emit::LATER;
use super::*;
use crate::compile::price;
use crate::syntax::ast::{Arg, Block, NodeKind, Target};

impl<'a> Generator<'a> {
    /// The variable, if any, that each argument of the block arrives in.
    fn arrivals(&self, block: &Block) -> Vec<Option<VariableId>> {
        let Some(params) = block.params else {
            let [it, numbered @ ..] = self.names.scope(block.scope.get()).implicit;
            return match numbered.iter().rposition(Option::is_some) {
                Some(last) => numbered[..=last].to_vec(),
                None => it.into_iter().map(Some).collect(),
            };
        };
        params.iter().map(|param| if let Target::Name(name, _) = param { name.variable.get() } else { None }).collect()
    }

    pub(super) fn can_walk(&self, walk: Walk, args: Arguments) -> bool {
        let arity = match walk {
            Walk::Forever => 0..=0,
            Walk::Times | Walk::Upto | Walk::EachChar => 0..=1,
            Walk::EachWithIndex | Walk::Reduce => 2..=2,
            _ => 0..=usize::MAX,
        };
        let arguments_fit = match args.list {
            [] => walk != Walk::Upto,
            [Arg::Positional(_)] => matches!(walk, Walk::Upto | Walk::Reduce),
            _ => false,
        };
        self.options.optimize
            && arguments_fit
            && args.block.is_some_and(|block| arity.contains(&self.arrivals(block).len()))
    }

    /// A call that runs its block as a plain loop when the receiver is of the usual kind.
    #[expect(clippy::too_many_arguments)]
    pub(super) fn walk(
        &mut self,
        walk: Walk,
        receiver: Src,
        name: &'a str,
        callee: Callee,
        args: Arguments<'a>,
        dst: Sink,
        span: Span,
    ) {
        if receiver.take && receiver.reg.0 + 1 == self.frame.top && Sink::from(receiver.reg) != dst {
            self.frame.top -= 1;
        }
        let state = WalkState(self.temporaries(WalkState::SIZE).first);
        let result = Src::taken(state.source());
        self.copy(result.reg, receiver, span);
        let first_argument = Reg(self.frame.top);
        let shape = self.scoped(|this| this.lay_out(args, span));
        self.emit(Op::TryWalk { mode: Mode::default().walking(walk), state }, span);
        let site = Site::new(self.string(name), callee, shape, None);
        self.emit_send(result, first_argument, site, result.reg.into(), span);
        self.block(args.block.expect("a walk has a block"), Some((walk, state)), result.reg.into());
        self.deliver(result, dst.into(), span);
    }

    /// Generates the block of the call that was just emitted, whose result goes to `dst`.
    pub(super) fn block(&mut self, block: &'a Block<'a>, walk: Option<(Walk, WalkState)>, dst: Sink) {
        let span = self.out.origins.last().expect("a call was emitted").span;
        let mut on_break = self.landing(dst);
        on_break.keep = walk.map_or(on_break.keep, |(_, state)| state.cursor().0);
        let mut arrivals = self.arrivals(block);
        let arity = arrivals.len() as u16;
        if arrivals.is_empty() && walk.is_some() {
            arrivals.push(None);
        }
        let outer = (self.frame.moves.take(), self.frame.stale_value.take());
        self.within_scope(block.scope.get(), &arrivals, |this, locals| {
            let patterns = block.params.unwrap_or_default().iter().map(price::nodes_of_target).sum::<usize>();
            let steps = price::of(block.body, patterns) + u32::from(locals.count) / 16;
            // The header has room for any price, but the instruction that closes a walk has not.
            let (steps, surcharge) = (steps.min(u16::MAX.into()), steps.saturating_sub(u16::MAX.into()));
            let params = Regs { first: locals.first, count: arity };
            this.out.emit_to(Op::Block { params, to: LATER, steps }, on_break.label, span);

            let (first_temporary, cursor) = (Reg(this.frame.top), walk.map(|(_, state)| state.cursor()));
            this.out.open_region(RegionKind::Block { locals, first_temporary, cursor });
            this.frame.barriers += 1;
            let start = this.out.label_here();
            if let Some((_, state)) = walk.filter(|(walk, _)| arity > 1 && !walk.yields_two()) {
                this.emit(Op::SpreadItem { state, params }, span);
            }
            if surcharge > 0 {
                this.charge(surcharge, span);
            }
            let result = this.scoped(|this| {
                this.bind_patterns(block, params);
                this.block_body(block, on_break)
            });
            let (mode, src) = (result.mode(), result.reg);
            if let Some((walk, state)) = walk {
                let (mode, steps, to) = (mode.walking(walk), steps as u16, LATER);
                let next = match walk.gathers() {
                    true => Op::TryGatherNext { mode, state, src, steps, locals, to },
                    false => Op::TryEachNext { mode, state, src, steps, locals, to },
                };
                this.out.emit_to(next, start, span);
            }
            this.emit(Op::EndBlock { mode, src, locals }, span);
            this.frame.barriers -= 1;
            this.out.close_region();
        });
        (self.frame.moves, self.frame.stale_value) = outer;
        self.out.bind(on_break.label);
    }

    fn bind_patterns(&mut self, block: &'a Block<'a>, params: Regs) {
        if let [Some(it), numbered @ ..] = self.names.scope(block.scope.get()).implicit
            && let Home::Register(it) = self.homes[it.0 as usize]
            && numbered.iter().any(Option::is_some)
        {
            self.copy(it, Src::borrowed(params.first), block.span);
        }
        for (param, position) in block.params.unwrap_or_default().iter().zip(0..params.count) {
            self.store(param, Src::taken(params.first.plus(position)), block.span);
        }
    }

    fn block_body(&mut self, block: &'a Block<'a>, on_break: Landing) -> Src {
        let (start, result) = (block.span.start, self.temporary());
        let on_next = self.landing(result.into());
        self.frame.exits.push(Exit::Repeated {
            start,
            on_break,
            on_next,
            bare_break_keeps_value: false,
            is_block: true,
        });
        let mut src = Src::taken(result);
        match block.body.split_last() {
            Some((last, others)) => {
                self.body(others, Dest::Discard, block.span);
                // A variable that the block ends with need not be copied to be its value.
                let variable = match last.kind {
                    NodeKind::Assign { target: Target::Name(name, _), .. }
                    | NodeKind::Update { target: Target::Name(name, _), .. } => self.register_of(name),
                    _ => self.held_in(last),
                };
                match variable.filter(|_| !self.jumps_within(block.span)) {
                    Some(variable) => {
                        self.expression(last, Dest::Discard);
                        src = Src::borrowed(variable);
                    }
                    None => {
                        self.allow_moves(None, last);
                        self.expression(last, Dest::Reg(result));
                    }
                }
            }
            None => self.body(&[], Dest::Reg(result), block.span),
        }
        self.frame.exits.pop();
        self.out.bind(on_next.label);
        src
    }
}
