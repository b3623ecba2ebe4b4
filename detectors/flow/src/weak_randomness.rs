use evmgate_plugin_api::{Access, Consequences, Contract, Effect, Host, Level, Rule, Value, abi, op};

pub const RULE: Rule = rule!(
    "weak-randomness",
    "A block's hash, number, coinbase or `prevrandao` is used as chance",
    "take chance from a commit-reveal scheme or a randomness oracle"
);

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    let writes = contract.functions.iter().flat_map(|function| function.writes());
    let seeds: Vec<Access> = writes.filter(|it| it.stored().is_some_and(|it| noise(it, &[]).is_some())).collect();
    for function in contract.entry_points().filter(|function| !function.is(abi::FUNCTION_VIEW)) {
        let sources = abi::FROM_BLOCK | if seeds.is_empty() { 0 } else { abi::FROM_STORAGE };
        let draws = function.all_values().filter(|it| it.comes_from(sources) && !it.block().reverts());
        let mut findings = draws.filter_map(|draw| {
            let (source, consequences) = (drawn_from(draw, &seeds)?, Consequences::of(draw));
            let payment = consequences.first(Effect::Payment);
            let effect = payment.or(consequences.first(Effect::Write)).or(consequences.first(Effect::Call))?;
            let level = if payment.is_some() || consequences.credits_account { Level::Error } else { Level::Warning };
            let finding =
                RULE.at(draw, "a number that callers or validators can foresee is used as chance").level(level);
            Some(finding.because(source, "it comes from here").because(effect, "it decides this"))
        });
        // One draw stands for the function: the first of the worst.
        let Some(first) = findings.next() else { continue };
        let worse = (first.level < Level::Error).then(|| findings.find(|it| it.level == Level::Error)).flatten();
        host.report(&worse.unwrap_or(first));
    }
}

/// The block value or stored seed that makes this look random. A remainder has been drawn already.
fn noise<'a>(value: Value<'a>, seeds: &[Access]) -> Option<Value<'a>> {
    let parts = value.slice(|it| !matches!(it.op(), op::MOD | op::LT..=op::ISZERO));
    parts.into_iter().find(|part| match part.op() {
        op::BLOCKHASH | op::PREVRANDAO | op::COINBASE => true,
        op::NUMBER | op::SLOTNUM => value.comes_from(abi::FROM_HASH),
        _ => part.as_access().is_some_and(|read| seeds.iter().any(|seed| seed.overlaps_field(read))),
    })
}

fn drawn_from<'a>(draw: Value<'a>, seeds: &[Access]) -> Option<Value<'a>> {
    let is_short = |mask: Value| mask.constant().is_some_and(|it| it.bit_len() <= 32);
    match draw.op() {
        op::MOD | op::AND if matches!(draw.operand(0).uncast().op(), op::NUMBER | op::SLOTNUM) => {
            // A longer or a stored period is a schedule.
            let range = draw.operand(1);
            let is_count =
                range.reads().any(|it| it.variable().open_bytes != 0) || range.comes_from(abi::FROM_CALLDATA);
            (is_count || range.small().is_some_and(|it| it < 100)).then(|| draw.operand(0).uncast())
        }
        op::MOD => noise(draw.operand(0), seeds),
        op::AND if is_short(draw.operand(1)) && draw.uncast().as_access().is_none() => noise(draw.operand(0), seeds),
        op::BYTE => noise(draw.operand(1), seeds),
        op::SHR if draw.operand(0).small()? >= 224 => noise(draw.operand(1), seeds),
        op::LT | op::GT
            if !draw.is(abi::VALUE_BOILERPLATE) && !draw.operands().all(|it| it.comes_from(abi::FROM_HASH)) =>
        {
            draw.operands().find_map(|side| noise(side, seeds).filter(|_| !draw.operands().any(Value::is_zero)))
        }
        _ => None,
    }
}
