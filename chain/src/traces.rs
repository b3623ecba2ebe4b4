//! A block's activity from either kind of trace.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use alloy_primitives::{Address, B256, Bytes, U256};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::optional::Optional;
use crate::{Activity, At, Backoff, Block, Creation, Error, Fault, Node, Payment, Untraced};

const TIMEOUT: Duration = Duration::from_secs(10);
/// For a transaction that is traced alone. geth ends a request after 30 seconds.
const LONE_TIMEOUT: Duration = Duration::from_secs(25);
/// Tracing one by one stops after so many failures.
const LONE_FAILURES: usize = 4;

/// One transaction of `debug_traceBlockByNumber`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Traced<'a> {
    /// Older nodes leave it out.
    tx_hash: Option<B256>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Frame<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    from: Option<Address>,
    to: Option<Address>,
    value: Option<U256>,
    input: Option<Bytes>,
    output: Option<Bytes>,
    error: Option<String>,
    /// Parsed one level at a time: a sender chooses how deep calls nest.
    #[serde(borrow)]
    calls: Option<Vec<&'a RawValue>>,
}

/// One item of `trace_block`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Flat {
    action: Action,
    result: Option<Made>,
    error: Option<String>,
    block_hash: Option<B256>,
    /// Rewards have none.
    transaction_hash: Option<B256>,
    #[serde(default)]
    trace_address: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Action {
    call_type: Option<String>,
    #[serde(alias = "address")]
    from: Option<Address>,
    #[serde(alias = "refundAddress")]
    to: Option<Address>,
    #[serde(alias = "balance")]
    value: Option<U256>,
    init: Option<Bytes>,
}

#[derive(Deserialize)]
struct Made {
    address: Option<Address>,
    code: Option<Bytes>,
}

/// A call, creation or self-destruction that was not undone.
struct Step {
    from: Option<Address>,
    to: Option<Address>,
    pays: bool,
    /// Creation code and runtime code.
    made: Option<(Bytes, Bytes)>,
}

/// Gathers steps, and notes which transactions the traces leave out.
struct Reading<'a> {
    block: &'a Block,
    indices: HashMap<B256, usize>,
    /// Those that a chain itself sends, from address zero, need no trace.
    missing: BTreeSet<usize>,
    activity: Activity,
}

type Reader = fn(&mut Reading, &str) -> serde_json::Result<()>;

const METHODS: [(&str, Reader); 2] = [("debug_traceBlockByNumber", read_frames), ("trace_block", read_flat)];

impl Node {
    /// The activity of the transactions that the node traces, and which others there are.
    pub(crate) fn traced_activity(&self, block: &Block) -> Result<Activity, Error> {
        let mut best = Reading::new(block);
        let read = |node: &Self| node.retry_for(block, |backoff| node.trace_either_way(&mut best, backoff));
        let Err(error) = self.optional(Optional::Traces, block.place(), read)? else { return Ok(best.activity) };
        // One costly transaction must not hide the rest of its block. This is slow, so the head does not wait for it.
        if matches!(error.fault, Fault::Other | Fault::TooWide) && !self.is_hurried {
            let failures =
                best.missing.clone().into_iter().filter(|&index| self.trace_alone(&mut best, index).is_none());
            failures.take(LONE_FAILURES).for_each(drop);
        }
        let indices = Vec::from_iter(best.missing);
        Ok(Activity { untraced: (!indices.is_empty()).then_some(Untraced { error, indices }), ..best.activity })
    }

    fn trace_either_way(&self, best: &mut Reading, backoff: &Backoff) -> Result<(), Error> {
        let mut failure =
            Error::new(Fault::Unsupported, "the node offers neither `debug_traceBlockByNumber` nor `trace_block`");
        let has_worked = [0, 1].map(|kind| self.offers.traces[kind].load(Relaxed));
        for kind in if has_worked == [false, true] { [1, 0] } else { [0, 1] } {
            let error = match self.trace(best, kind, backoff) {
                Ok(()) => return Ok(()),
                // One node of a pool may lack what the others have.
                Err(error) if error.fault == Fault::Unsupported && has_worked[kind] => {
                    Error { fault: Fault::Other, ..error }
                }
                Err(error) => error,
            };
            // A fault that may pass outranks one that will not, so that the block is tried again.
            if error.fault != Fault::Unsupported && !failure.is_from_load() && (error.may_pass() || !failure.may_pass())
            {
                failure = error;
            }
        }
        Err(failure)
    }

    /// Keeps the reading that leaves out the fewest transactions.
    fn trace(&self, best: &mut Reading, kind: usize, backoff: &Backoff) -> Result<(), Error> {
        let ((method, read), number) = (METHODS[kind], At::Block(best.block.number()).tag());
        let params = if kind == 0 { json!([number, { "tracer": "callTracer" }]) } else { json!([number]) };
        let traces = self.send(method, &params, backoff.timeout(TIMEOUT))?;
        let mut reading = Reading::new(best.block);
        read(&mut reading, traces.get()).map_err(|cause| self.malformed(method, &traces, &cause))?;
        self.offers.traces[kind].store(true, Relaxed);
        if reading.missing.len() <= best.missing.len() {
            *best = reading;
        }
        if best.missing.is_empty() {
            Ok(())
        } else {
            Err(self.error(Fault::Other, method, "it left transactions untraced"))
        }
    }

    fn trace_alone(&self, reading: &mut Reading, index: usize) -> Option<()> {
        let options = json!({ "tracer": "callTracer", "timeout": format!("{}s", LONE_TIMEOUT.as_secs()) });
        let params = json!([reading.block.transactions[index].hash, options]);
        reading.add_frames(index, &self.send("debug_traceTransaction", &params, LONE_TIMEOUT).ok()?).ok()
    }
}

impl<'a> Reading<'a> {
    fn new(block: &'a Block) -> Self {
        let sent = || block.transactions.iter().enumerate();
        let indices = sent().map(|(index, sent)| (sent.hash, index)).collect();
        let missing = sent().filter(|(_, sent)| !sent.from.is_zero()).map(|(index, _)| index).collect();
        Self { block, indices, missing, activity: Activity::default() }
    }

    fn add(&mut self, index: usize, step: Step) {
        let (Some(from), Some(to)) = (step.from, step.to) else { return };
        let sent = &self.block.transactions[index];
        let (transaction, index) = (sent.hash, index as u64);
        if let Some((creation_code, runtime_code)) = step.made {
            let (deployer, factory) = (sent.from, Some(from).filter(|&from| from != sent.from));
            let creation = Creation { address: to, deployer, factory, transaction, index, creation_code, runtime_code };
            self.activity.creations.push(creation);
        } else if step.pays {
            self.activity.payments.push(Payment { from, to, transaction, index });
        }
    }

    /// Adds all of a transaction's calls, or none.
    fn add_frames(&mut self, index: usize, root: &RawValue) -> serde_json::Result<()> {
        let (mut pending, mut steps) = (vec![root], Vec::new());
        while let Some(frame) = pending.pop() {
            let frame: Frame = serde_json::from_str(frame.get())?;
            if frame.error.is_some_and(|error| !error.is_empty()) {
                continue;
            }
            let kind = frame.kind.to_ascii_uppercase();
            let pays = matches!(kind.as_str(), "CALL" | "SELFDESTRUCT") && frame.value.is_some_and(|it| !it.is_zero());
            let made =
                kind.starts_with("CREATE").then(|| (frame.input.unwrap_or_default(), frame.output.unwrap_or_default()));
            steps.push(Step { from: frame.from, to: frame.to, pays, made });
            pending.extend(frame.calls.into_iter().flatten().rev());
        }
        steps.into_iter().for_each(|step| self.add(index, step));
        self.missing.remove(&index);
        Ok(())
    }
}

fn read_frames(reading: &mut Reading, traces: &str) -> serde_json::Result<()> {
    for (position, traced) in serde_json::from_str::<Vec<Traced>>(traces)?.into_iter().enumerate() {
        let hash = traced.tx_hash.or_else(|| Some(reading.block.transactions.get(position)?.hash));
        if let (Some(&index), Some(root)) = (hash.and_then(|hash| reading.indices.get(&hash)), traced.result) {
            reading.add_frames(index, root)?;
        }
    }
    Ok(())
}

fn read_flat(reading: &mut Reading, traces: &str) -> serde_json::Result<()> {
    // Calls come in the order in which they began, so all that a failed one undid follows it.
    let mut failed: Option<(usize, Vec<u32>)> = None;
    for Flat { action, result, error, block_hash, transaction_hash, trace_address } in
        serde_json::from_str::<Vec<Flat>>(traces)?
    {
        let hash = transaction_hash.filter(|_| block_hash.is_none_or(|hash| hash == reading.block.hash));
        let Some(&index) = hash.and_then(|hash| reading.indices.get(&hash)) else { continue };
        reading.missing.remove(&index);
        if failed.as_ref().is_some_and(|(within, path)| *within == index && trace_address.starts_with(path)) {
            continue;
        }
        if error.is_some() {
            failed = Some((index, trace_address));
            continue;
        }
        let pays = action.call_type.is_none_or(|kind| kind == "call") && action.value.is_some_and(|it| !it.is_zero());
        let (address, code) = result.map_or((None, None), |made| (made.address, made.code));
        let made = action.init.map(|init| (init, code.unwrap_or_default()));
        reading.add(index, Step { from: action.from, to: address.or(action.to), pays, made });
    }
    Ok(())
}
