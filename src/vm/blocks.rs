//! Starting one run of a block.

use super::Vm;
use super::stack::Frame;
use crate::bytecode::*;
use crate::fail;
use crate::value::*;

impl Vm {
    /// Goes to the block that follows the call which pushed `frame`. Each of its `count` arguments is asked for once.
    #[inline(always)]
    pub(super) fn start_block(
        &mut self,
        frame: Frame,
        count: usize,
        mut argument: impl FnMut(&mut Vm, usize) -> Value,
    ) {
        let &Op::Block { params, steps, .. } = self.stack.revisit(frame) else { unreachable!("the call has a block") };
        self.stack.skip(1);
        for position in 0..count {
            let value = argument(self, position);
            match value.cast::<Array>() {
                Some(items) if count == 1 && params.count > 1 => {
                    self.stack.row(params).iter_mut().zip(items.iter()).for_each(|(param, item)| *param = item.clone());
                }
                _ if position < params.count.into() => self.stack[params.first.plus(position as u16)].assign(value),
                _ => {}
            }
        }
        self.pay(steps);
    }

    #[inline(never)]
    pub(super) fn yield_to_block(
        &mut self,
        mode: Mode,
        dst: Sink,
        block: Reg,
        args: Regs,
        under_handler: bool,
    ) -> Result<()> {
        if !self.stack[block].is_small_int() {
            fail!(LocalJump: "`yield` has no block to run; call this with one, or test `block_given?` first");
        }
        let (call, first) =
            (self.stack.frames()[self.stack[block].small_int() as usize], self.stack.indices(args).start);
        self.yielded_under_handler |= under_handler;
        self.stack.push_light(dst, false)?;
        self.start_block(call, args.count.into(), |vm, position| {
            let argument = &mut vm.stack.all_mut()[first + position];
            if mode.takes(0) { argument.take() } else { argument.clone() }
        });
        Ok(())
    }
}
