//! Joins the states of paths that meet.

use std::rc::Rc;

use evmgate_plugin_api::{Id, NONE, op};

use super::builder::Builder;
use super::cells::{Cell, Cells, Content, Parts};
use super::memory::{FREE_POINTER, Memory};
use super::walk::{Incoming, Returned, State};

/// Links the open block to its predecessors and returns its state. `incoming` is not empty.
pub fn join(incoming: &mut [Incoming], builder: &mut Builder) -> State {
    let block = builder.block_id();
    incoming.iter().filter(|edge| edge.from != NONE).for_each(|edge| builder.link(edge.from, edge.way, block));
    if let [only] = incoming {
        return std::mem::take(&mut only.state);
    }
    let first = &incoming[0].state;
    let mut stack = first.stack.clone();
    for (position, item) in stack.iter_mut().enumerate() {
        if incoming.iter().any(|edge| edge.state.stack[position] != *item) {
            *item = phi(&incoming.iter().map(|edge| edge.state.stack[position]).collect::<Parts>(), builder);
        }
    }
    let memories: Vec<&Memory> = incoming.iter().map(|edge| &edge.state.memory).collect();
    let agreed = incoming.iter().all(|edge| edge.state.returned.is(&first.returned));
    let returned = if agreed { first.returned.clone() } else { Returned::Unknown };
    State { stack, memory: join_memories(&memories, builder), returned, frame: first.frame, tested: None }
}

fn phi(choices: &[Id], builder: &mut Builder) -> Id {
    let class = builder.class(choices[0]);
    let id = match *choices {
        [a, b] => {
            builder.emit_as((op::PHI, builder.class(a), builder.class(b), builder.block_id()), op::PHI, choices, NONE)
        }
        _ => builder.emit(op::PHI, choices, NONE),
    };
    if choices.iter().all(|&choice| builder.class(choice) == class) && !crate::words::is_constant(class) {
        builder.equate(id, class);
    }
    let width = choices.iter().map(|&choice| builder.width(choice)).max().unwrap_or(256);
    builder.narrow(id, width)
}

fn join_memories(memories: &[&Memory], builder: &mut Builder) -> Memory {
    let mut joined = memories[0].clone();
    for other in memories.iter().filter(|other| !Rc::ptr_eq(&other.boundaries, &memories[0].boundaries)) {
        Rc::make_mut(&mut joined.boundaries).retain(|boundary| other.boundaries.binary_search(boundary).is_ok());
    }
    if memories.iter().all(|other| Rc::ptr_eq(&other.cells, &joined.cells)) {
        return joined;
    }
    let all: Vec<&Cells> = memories.iter().map(|memory| &*memory.cells).collect();
    builder.budget = builder.budget.saturating_sub(all.len() * all[0].0.len() / 8);
    joined.cells = Rc::new(join_cells(&all, builder));
    if let Some(free) =
        joined.cells.filling(FREE_POINTER).filter(|cell| cell.is_word() && !joined.boundaries.is_empty())
    {
        joined.allocate(free.value, builder);
    }
    joined
}

/// Cells that all paths have stay exact. The others are kept loosely, for pointers that differ between the paths.
pub fn join_cells(all: &[&Cells], builder: &mut Builder) -> Cells {
    let mut cursors = vec![0; all.len()];
    let (mut common, mut others) = (Cells(Vec::with_capacity(all[0].0.len() + 4)), Vec::new());
    let mut choices = Parts::new();
    while let Some(cell) =
        all.iter().zip(&cursors).filter_map(|(cells, &at)| cells.0.get(at)).min_by_key(|it| it.extent)
    {
        choices.clear();
        for (cells, at) in all.iter().zip(&mut cursors) {
            if let Some(twin) =
                cells.0.get(*at).filter(|twin| (twin.extent, twin.content) == (cell.extent, cell.content))
            {
                choices.push(twin.value);
                *at += 1;
            }
        }
        let agreed = choices.iter().all(|&choice| choice == cell.value);
        if choices.len() == all.len() && (agreed || !matches!(cell.content, Content::Output(_))) {
            common.0.push(Cell { value: if agreed { cell.value } else { phi(&choices, builder) }, ..*cell });
        } else {
            choices.dedup();
            others.extend(choices.iter().map(|&value| Cell { value, ..*cell }));
        }
    }
    for cell in others {
        if common.within(cell.extent).next().is_some() {
            let part = cell.part(builder);
            common.smear(cell.extent, &[part], builder);
        } else if let Content::Output(_) = cell.content {
            common.replace(cell.extent, &[cell]);
        } else {
            common.replace(cell.extent, &[Cell::loose(cell.extent, cell.value)]);
        }
    }
    common
}
