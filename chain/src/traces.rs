//! A block's activity from either kind of trace.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use alloy_primitives::{Address, B256, Bytes, U256};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::{Activity, At, Backoff, Block, Creation, Error, Fault, Node, Payment};

const TIMEOUT: Duration = Duration::from_secs(10);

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

/// Gathers steps, and notes which transactions the traces cover.
struct Reading<'a> {
    block: &'a Block,
    indices: HashMap<B256, usize>,
    covered: HashSet<usize>,
    activity: Activity,
}

type Reader = fn(&mut Reading, &str) -> serde_json::Result<()>;

const METHODS: [(&str, Reader); 2] = [("debug_traceBlockByNumber", read_frames), ("trace_block", read_flat)];

impl Node {
    pub(crate) fn traced_activity(&self, block: &Block) -> Result<Activity, Error> {
        // Waiting for every block would leave a watcher ever further behind a node whose traces never work.
        let is_hopeless = self.offers.traces_fail.load(Relaxed);
        let traced = self.retry_for(block, |backoff| {
            let mut failure =
                Error::new(Fault::Unsupported, "the node offers neither `debug_traceBlockByNumber` nor `trace_block`");
            for kind in (0..METHODS.len()).filter(|&kind| self.offers.traces[kind].get() != Some(&false)) {
                match self.trace(block, kind, backoff) {
                    Ok(activity) => return Ok(Ok(activity)),
                    // A fault that may pass outranks one that will not, so that the block is tried again.
                    Err(error) if error.fault == Fault::Unsupported || failure.is_from_load() => {}
                    Err(error) if failure.may_pass() && !error.may_pass() => {}
                    Err(error) => failure = error,
                }
            }
            if is_hopeless && failure.fault == Fault::Other { Ok(Err(failure)) } else { Err(failure) }
        });
        let traced = traced.flatten();
        self.offers.traces_fail.store(traced.as_ref().is_err_and(|error| error.fault == Fault::Other), Relaxed);
        traced
    }

    fn trace(&self, block: &Block, kind: usize, backoff: &Backoff) -> Result<Activity, Error> {
        let ((method, read), number) = (METHODS[kind], At::Block(block.number()).tag());
        let params = if kind == 0 { json!([number, { "tracer": "callTracer" }]) } else { json!([number]) };
        let has_worked = |works| *self.offers.traces[kind].get_or_init(|| works);
        let traces = self.send(method, &params, backoff.timeout(TIMEOUT)).map_err(|error| match error.fault {
            // One node of a pool may lack what the others have.
            Fault::Unsupported if has_worked(false) => Error { fault: Fault::Other, ..error },
            _ => error,
        })?;
        let mut reading = Reading::new(block);
        read(&mut reading, traces.get()).map_err(|cause| self.malformed(method, &traces, &cause))?;
        has_worked(true);
        reading.finish().ok_or_else(|| self.error(Fault::Other, method, "it left transactions untraced"))
    }
}

impl<'a> Reading<'a> {
    fn new(block: &'a Block) -> Self {
        let indices = block.transactions.iter().enumerate().map(|(index, sent)| (sent.hash, index)).collect();
        Self { block, indices, covered: HashSet::new(), activity: Activity::default() }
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

    /// `None` if a transaction is missing. Those that a chain itself sends, from address zero, need not be traced.
    fn finish(self) -> Option<Activity> {
        let mut sent = self.block.transactions.iter().enumerate();
        sent.all(|(index, sent)| sent.from.is_zero() || self.covered.contains(&index)).then_some(self.activity)
    }
}

fn read_frames(reading: &mut Reading, traces: &str) -> serde_json::Result<()> {
    for (position, traced) in serde_json::from_str::<Vec<Traced>>(traces)?.into_iter().enumerate() {
        let hash = traced.tx_hash.or_else(|| Some(reading.block.transactions.get(position)?.hash));
        let (Some(&index), Some(root)) = (hash.and_then(|hash| reading.indices.get(&hash)), traced.result) else {
            continue;
        };
        reading.covered.insert(index);
        let mut pending = vec![root];
        while let Some(frame) = pending.pop() {
            let frame: Frame = serde_json::from_str(frame.get())?;
            if frame.error.is_some_and(|error| !error.is_empty()) {
                continue;
            }
            let kind = frame.kind.to_ascii_uppercase();
            let pays = matches!(kind.as_str(), "CALL" | "SELFDESTRUCT") && frame.value.is_some_and(|it| !it.is_zero());
            let made =
                kind.starts_with("CREATE").then(|| (frame.input.unwrap_or_default(), frame.output.unwrap_or_default()));
            reading.add(index, Step { from: frame.from, to: frame.to, pays, made });
            pending.extend(frame.calls.into_iter().flatten().rev());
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
        reading.covered.insert(index);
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
