/* The evmgate plugin ABI. Generated from plugin-api/src/abi; do not edit. */

#ifndef EVMGATE_H
#define EVMGATE_H

#include <stddef.h>
#include <stdint.h>

// A pointer to item `index` of a table.
#define EVMGATE_AT(Type, table, index) ((const Type *)((const char *)(table).data + (index) * (table).stride))

// One of its operands, in the order of the block's predecessors. Operations below 256 are EVM opcodes.
#define EVMGATE_OP_PHI 256

// Bytes put together in memory from its operands, in a way that is not tracked.
#define EVMGATE_OP_BLEND 257

// What the call in operand 0 returned. `detail` is the byte offset, or `NONE` for any part.
#define EVMGATE_OP_RESULT 258

// An immutable. `detail` tells one from another.
#define EVMGATE_OP_IMMUTABLE 259

// The address of a linked library. `detail` tells one from another.
#define EVMGATE_OP_LIBRARY 260

// An internal call that is not inlined, with its arguments. For recursion, `detail` is the frame that it repeats;
// otherwise `NONE`, and the callee changes no state and calls no contract.
#define EVMGATE_OP_INTERNAL_CALL 261

// A value of which nothing is known. For an opcode that the lifter does not know, `detail` is that byte.
#define EVMGATE_OP_UNKNOWN 262

// Bits of `ValueRecord.sources`: what a value is computed from.
#define EVMGATE_FROM_CALLDATA (1 << 0)

#define EVMGATE_FROM_CALLER (1 << 1)

#define EVMGATE_FROM_ORIGIN (1 << 2)

#define EVMGATE_FROM_CALLVALUE (1 << 3)

// Persistent or transient storage.
#define EVMGATE_FROM_STORAGE (1 << 4)

#define EVMGATE_FROM_TIMESTAMP (1 << 5)

// A block's number, slot, hash, coinbase, randomness, gas limit or fee.
#define EVMGATE_FROM_BLOCK (1 << 6)

#define EVMGATE_FROM_BALANCE (1 << 7)

// What another contract returned, or whether it succeeded.
#define EVMGATE_FROM_CALL (1 << 8)

// An immutable, a constructor argument or a library's address.
#define EVMGATE_FROM_DEPLOYMENT (1 << 9)

#define EVMGATE_FROM_GAS (1 << 10)

#define EVMGATE_FROM_HASH (1 << 11)

// The contract's own address.
#define EVMGATE_FROM_SELF (1 << 12)

// State into which an unprivileged account can put a value of its choice.
#define EVMGATE_FROM_PLANTED (1 << 13)

// The length of the calldata or of return data.
#define EVMGATE_FROM_SIZE (1 << 14)

// Everything that lets the sender of this transaction, or of an earlier one, pick a value.
#define EVMGATE_FROM_CHOICE ((((EVMGATE_FROM_CALLDATA | EVMGATE_FROM_CALLER) | EVMGATE_FROM_ORIGIN) | EVMGATE_FROM_CALLVALUE) | EVMGATE_FROM_PLANTED)

// Bits of `ValueRecord.flags`. The compiler's own work: dispatch, memory management, ABI coding, slot packing.
#define EVMGATE_VALUE_BOILERPLATE (1 << 0)

// `detail` of this call or revert is the selector that its data starts with.
#define EVMGATE_VALUE_HAS_SELECTOR (1 << 1)

// The code checks that this decoded value is 0 or 1.
#define EVMGATE_VALUE_BOOLEAN (1 << 2)

// A `DELEGATECALL` to a linked library, whose code follows inline.
#define EVMGATE_VALUE_INLINED (1 << 3)

// A call whose return data is read on a path that can succeed.
#define EVMGATE_VALUE_RESULT_USED (1 << 4)

// A call whose last word stands for bytes that were not followed one by one. It holds all that they may be made of,
// which can include what lay in that memory before.
#define EVMGATE_VALUE_LOOSE_INPUT (1 << 5)

// A `KECCAK256` of as many bytes as `CREATE2` hashes for an address. Its last operands are the salt and the code's
// hash; those before hold the deployer.
#define EVMGATE_VALUE_CREATE2_ADDRESS (1 << 6)

// Likewise for `CREATE`. Its last operand is the nonce.
#define EVMGATE_VALUE_CREATE_ADDRESS (1 << 7)

// Bits of `BlockRecord.flags`. Every path from here reverts.
#define EVMGATE_BLOCK_REVERTS (1 << 0)

// A branch of which exactly one side always reverts.
#define EVMGATE_BLOCK_GUARD (1 << 1)

// A branch of the compiler's: dispatch, ABI decoding, overflow and bounds checks.
#define EVMGATE_BLOCK_BOILERPLATE (1 << 2)

// A branch whose outcome depends on the caller's privileges.
#define EVMGATE_BLOCK_PRIVILEGE (1 << 3)

// A guard on a flag that some function holds during a call. Whether the lock works is for a detector to say.
#define EVMGATE_BLOCK_LOCK (1 << 4)

// Jumps to a target that is not known, calls a linked library at a function that is not, or ends at an opcode that
// is not.
#define EVMGATE_BLOCK_UNRESOLVED (1 << 5)

// Every path from here ends in a Solidity panic or an invalid instruction.
#define EVMGATE_BLOCK_PANICS (1 << 6)

// Values of `BlockRecord.reach`: the least privileged account that can get there.
#define EVMGATE_REACH_ANYONE 0

// Whoever holds a privileged account's signature.
#define EVMGATE_REACH_SIGNED 1

// An account that the privileged have entered in a mapping, or that an authority contract vouches for.
#define EVMGATE_REACH_LISTED 2

// One fixed account, such as the owner or the contract itself.
#define EVMGATE_REACH_OWNER 3

// Steps of `Variable.path`. Any smaller step is the slot offset of a struct member.
#define EVMGATE_STEP_KEY 4294967280

#define EVMGATE_STEP_INDEX 4294967281

// Values of `Function.kind`.
#define EVMGATE_FUNCTION_SELECTED 0

#define EVMGATE_FUNCTION_RECEIVE 1

#define EVMGATE_FUNCTION_FALLBACK 2

#define EVMGATE_FUNCTION_CONSTRUCTOR 3

// Bits of `Function.flags`. It can succeed when sent ether.
#define EVMGATE_FUNCTION_PAYABLE (1 << 0)

// It writes no storage, logs nothing and makes only static calls.
#define EVMGATE_FUNCTION_VIEW (1 << 1)

// It succeeds once, on fresh storage. What it stores counts as the deployer's choice.
#define EVMGATE_FUNCTION_INITIALIZER (1 << 2)

// It was too large to inline whole, so it holds `OP_INTERNAL_CALL`s. The host reports this itself.
#define EVMGATE_FUNCTION_WIDENED (1 << 3)

// Some of its code is missing. The host reports this itself.
#define EVMGATE_FUNCTION_INCOMPLETE (1 << 4)

// Changes only when old plugins can no longer load.
#define EVMGATE_ABI_VERSION 1

// Grows when fields are appended. A host loads plugins of its own revision and of earlier ones.
#define EVMGATE_ABI_REVISION 0

// No finding: a vote against what another detector may report at the same site.
#define EVMGATE_LEVEL_DISMISSED 4

// Hidden by default: matches a wider textbook definition.
#define EVMGATE_LEVEL_NOTE 1

// A reviewer would want to look.
#define EVMGATE_LEVEL_WARNING 2

// A reviewer would block the merge.
#define EVMGATE_LEVEL_ERROR 3

#define EVMGATE_STATUS_OK 0

#define EVMGATE_STATUS_FAILED 1

// From `check`: the contract takes too much work. The host reports it as `analysis-incomplete`.
#define EVMGATE_STATUS_GAVE_UP 2

// An index into one of the tables below. Where it names a value, it may instead be a `CONSTANT`.
typedef uint32_t EvmgateId;

// Borrowed UTF-8 with no terminator. `data` may be null when `len` is 0.
typedef struct EvmgateText {
  const uint8_t *data;
  size_t len;
} EvmgateText;

// A rule and its documentation.
typedef struct EvmgateRuleRecord {
  // Lower-case letters, digits and hyphens.
  struct EvmgateText id;
  // One line.
  struct EvmgateText summary;
  // One or two sentences on how to fix a finding.
  struct EvmgateText fix;
  // Markdown. Its first paragraph stands alone as a description.
  struct EvmgateText explanation;
  // The highest level that the rule reports.
  uint32_t level;
} EvmgateRuleRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_RuleRecord {
  const struct EvmgateRuleRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_RuleRecord;

// A step in the story of a finding.
typedef struct EvmgateEvidenceRecord {
  EvmgateId function;
  EvmgateId value;
  // 1 if this step, with the site, tells the flaw from others. Findings that agree on those places are merged.
  uint32_t identifies;
  struct EvmgateText message;
} EvmgateEvidenceRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_EvidenceRecord {
  const struct EvmgateEvidenceRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_EvidenceRecord;

// A finding. The host copies it during `report`.
typedef struct EvmgateFindingRecord {
  // The size of this struct in the plugin's revision.
  size_t size;
  // The id of one of the plugin's rules.
  struct EvmgateText rule;
  uint32_t level;
  // A probability, or negative for none.
  float score;
  // The site: a value that is not a constant. With `NONE` as the value, the finding is about the whole contract,
  // and is shown at the head of the function, or, if that is `NONE` too, at the contract's name.
  EvmgateId function;
  EvmgateId value;
  struct EvmgateText message;
  // In the order in which things happen.
  struct EvmgateTable_EvidenceRecord evidence;
  // The level before any model moved it, or 0 if none did. Only a rise of this one revives an accepted finding.
  uint32_t facts;
  // How far the score is from the threshold that gave `level`, in log-odds. Where detectors differ on one site
  // and rule, the level with the greatest sum wins, unless `level` or `facts` of one of them is an error. A report
  // with 0 takes no part in that vote, and stands.
  float certainty;
  // Tells apart several findings of one rule at one site, such as two advisories. Usually empty.
  struct EvmgateText subject;
} EvmgateFindingRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_u8 {
  const uint8_t *data;
  size_t len;
  size_t stride;
} EvmgateTable_u8;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_usize {
  const size_t *data;
  size_t len;
  size_t stride;
} EvmgateTable_usize;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_f32 {
  const float *data;
  size_t len;
  size_t stride;
} EvmgateTable_f32;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_i32 {
  const int32_t *data;
  size_t len;
  size_t stride;
} EvmgateTable_i32;

// A named model input in row-major order. One of `floats` and `integers` holds its data.
typedef struct EvmgateTensorRecord {
  struct EvmgateText name;
  struct EvmgateTable_usize shape;
  struct EvmgateTable_f32 floats;
  struct EvmgateTable_i32 integers;
} EvmgateTensorRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_TensorRecord {
  const struct EvmgateTensorRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_TensorRecord;

// A request to run an ONNX model.
typedef struct EvmgateInference {
  // The size of this struct in the plugin's revision.
  size_t size;
  // The host loads `model` once for each name that a plugin uses.
  struct EvmgateText name;
  struct EvmgateTable_u8 model;
  struct EvmgateTable_TensorRecord inputs;
  // The plugin's buffer for the model's first output, which must be exactly this long.
  float *output;
  size_t output_len;
} EvmgateInference;

// A statement in its file. The texts are valid during `check`.
typedef struct EvmgateSourceRecord {
  // The whole file.
  struct EvmgateText text;
  // The statement's bytes in it.
  uint32_t start;
  uint32_t end;
} EvmgateSourceRecord;

// A run of items in a table.
typedef struct EvmgateSpan {
  uint32_t start;
  uint32_t len;
} EvmgateSpan;

// One operation in SSA form. Operands are in EVM order, except that memory is replaced by its contents:
//
// - every kind of call: gas, target, value, input size, then the input's words after any selector;
// - `CREATE`, `CREATE2`: as a call with unlimited gas, whose target is the start of the code;
// - `LOGn`: topics, then words; `RETURN`, `REVERT`, `KECCAK256`: words;
// - `JUMPI`: the condition alone;
// - `MLOAD`: the address, then what may be there. A load of a known word yields that word and no operation.
typedef struct EvmgateValueRecord {
  uint16_t op;
  uint16_t flags;
  uint32_t sources;
  // The first value that computes the same thing in the same way.
  EvmgateId same_as;
  EvmgateId block;
  uint32_t pc;
  // In `operands`.
  struct EvmgateSpan operands;
  // For storage operations, an index into `accesses`. Otherwise as the operation says.
  uint32_t detail;
} EvmgateValueRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_ValueRecord {
  const struct EvmgateValueRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_ValueRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Id {
  const EvmgateId *data;
  size_t len;
  size_t stride;
} EvmgateTable_Id;

// One basic block of the bytecode in one calling context. Block 0 is the entry. An edge leads to a later block
// unless it closes a loop, and a loop's blocks are consecutive.
typedef struct EvmgateBlockRecord {
  uint16_t flags;
  uint16_t reach;
  EvmgateId frame;
  // The first and the last instruction, in the frame's code.
  uint32_t pc;
  uint32_t last_pc;
  struct EvmgateSpan values;
  // In `edges`. With a condition there are two successors: for non-zero, then for zero.
  struct EvmgateSpan successors;
  struct EvmgateSpan predecessors;
  EvmgateId condition;
  // The immediate dominator.
  EvmgateId dominator;
  // In a depth-first numbering of the dominator tree: this block and all that it dominates.
  struct EvmgateSpan dominated;
  // The header of the innermost loop that holds the block; a header names itself.
  EvmgateId loop_header;
  // For a header, the first block after its loop.
  EvmgateId loop_end;
} EvmgateBlockRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_BlockRecord {
  const struct EvmgateBlockRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_BlockRecord;

// One activation of an internal or linked function. Frame 0 is the entry point itself.
typedef struct EvmgateFrame {
  EvmgateId parent;
  // The block that ends with the call.
  EvmgateId call_block;
  // 0 for the contract's own code, then its linked libraries.
  uint32_t code;
  // In `operands`.
  struct EvmgateSpan arguments;
} EvmgateFrame;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Frame {
  const struct EvmgateFrame *data;
  size_t len;
  size_t stride;
} EvmgateTable_Frame;

// A read or write of storage.
typedef struct EvmgateAccessRecord {
  EvmgateId value;
  EvmgateId variable;
  // The bytes of the slot that are used or changed; bit 0 is the least significant byte. It is 0 for a read that
  // only keeps a packed slot's other fields.
  uint32_t bytes;
  // Mapping keys and array indices, outermost first, in `operands`.
  struct EvmgateSpan keys;
  // For a write, the new contents of `bytes`, in place; otherwise `NONE`.
  EvmgateId stored;
} EvmgateAccessRecord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_AccessRecord {
  const struct EvmgateAccessRecord *data;
  size_t len;
  size_t stride;
} EvmgateTable_AccessRecord;

// A 256-bit number, least significant limb first.
typedef struct EvmgateWord {
  uint64_t limbs[4];
} EvmgateWord;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Word {
  const struct EvmgateWord *data;
  size_t len;
  size_t stride;
} EvmgateTable_Word;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_u32 {
  const uint32_t *data;
  size_t len;
  size_t stride;
} EvmgateTable_u32;

// A storage access in some function of the contract.
typedef struct EvmgateUse {
  EvmgateId function;
  EvmgateId access;
} EvmgateUse;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Use {
  const struct EvmgateUse *data;
  size_t len;
  size_t stride;
} EvmgateTable_Use;

// All slots that differ only in their keys and indices.
typedef struct EvmgateVariable {
  // The declared slot, as a constant; `NONE` where the slot is computed in some other way.
  EvmgateId root;
  // 1 for transient storage.
  uint32_t transient;
  // The bytes that an unprivileged account can set to something other than zero.
  uint32_t open_bytes;
  // The bytes that it can set to a value of its choice.
  uint32_t planted_bytes;
  struct EvmgateTable_u32 path;
  struct EvmgateTable_Use reads;
  struct EvmgateTable_Use writes;
} EvmgateVariable;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Variable {
  const struct EvmgateVariable *data;
  size_t len;
  size_t stride;
} EvmgateTable_Variable;

// An entry point, from the first instruction of the code, with internal calls and linked libraries inlined.
typedef struct EvmgateFunction {
  // Its place in `Contract.functions`.
  EvmgateId id;
  uint16_t kind;
  uint16_t flags;
  uint32_t selector;
  // The ABI signature if known, else the selector in hex; or `receive()`, `fallback()`, `constructor()`.
  struct EvmgateText name;
  struct EvmgateTable_ValueRecord values;
  struct EvmgateTable_Id operands;
  struct EvmgateTable_BlockRecord blocks;
  struct EvmgateTable_Id edges;
  struct EvmgateTable_Frame frames;
  struct EvmgateTable_AccessRecord accesses;
  // Shared by the contract's functions.
  struct EvmgateTable_Word constants;
  // Shared by the contract's functions.
  struct EvmgateTable_Variable variables;
} EvmgateFunction;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Function {
  const struct EvmgateFunction *data;
  size_t len;
  size_t stride;
} EvmgateTable_Function;

// The value that the constructor gives to an immutable.
typedef struct EvmgateImmutable {
  // As in `detail` of `OP_IMMUTABLE`.
  uint32_t detail;
  // A value of the constructor.
  EvmgateId value;
} EvmgateImmutable;

// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
// item, so never index `data` directly.
typedef struct EvmgateTable_Immutable {
  const struct EvmgateImmutable *data;
  size_t len;
  size_t stride;
} EvmgateTable_Immutable;

// A contract. It and all that it points to belong to the host, and last until `check` returns.
typedef struct EvmgateContract {
  // The size of this struct in the host's revision.
  size_t size;
  // Empty for bare bytecode.
  struct EvmgateText name;
  struct EvmgateTable_u8 runtime_code;
  // Empty where it is not known.
  struct EvmgateTable_u8 creation_code;
  // The constructor, where known, is last.
  struct EvmgateTable_Function functions;
  struct EvmgateTable_Variable variables;
  struct EvmgateTable_Immutable immutables;
} EvmgateContract;

// The host's services. Use them only during `check`, from the thread that runs it, passing `context` first.
// The host keeps no pointer that it is given.
typedef struct EvmgateHostTable {
  // The size of this struct in the host's revision.
  size_t size;
  void *context;
  void (*report)(void *context, const struct EvmgateFindingRecord *finding);
  // Says why `check` is about to fail.
  void (*fail)(void *context, struct EvmgateText reason);
  // Returns a status. On failure the host has recorded the reason.
  int32_t (*infer)(void *context, const struct EvmgateInference *request);
  // One of the files that the user keeps for this plugin, by name; or, as `settings/KEY`, a value of its table in
  // `evmgate.toml`. Empty if there is none. Valid during `check`.
  struct EvmgateTable_u8 (*data)(void *context, struct EvmgateText name);
  // Where a value of the contract under check is written. All is empty where there is no source.
  struct EvmgateSourceRecord (*source)(void *context, EvmgateId function, EvmgateId value);
  // The name of one of the contracts under check, this one included; empty for bare bytecode. Writes it and
  // returns `STATUS_OK`, or returns `STATUS_FAILED` past the last.
  int32_t (*contract_name)(void *context, size_t index, struct EvmgateText *name);
  // Lifts that contract and lends it to `visitor`, with `state`. Its values cannot be reported.
  int32_t (*visit)(void *context,
                   size_t index,
                   void (*visitor)(void *state, const struct EvmgateContract *contract),
                   void *state);
  // An optional service by name, or null if the host lacks it.
  const void *(*extension)(void *context, struct EvmgateText name);
} EvmgateHostTable;

// What `evmgate_plugin_v1` returns. It and all that it points to last as long as the process: a library is never
// unloaded.
typedef struct EvmgatePluginTable {
  // The size of this struct in the plugin's revision.
  size_t size;
  uint32_t abi_version;
  uint32_t abi_revision;
  struct EvmgateText name;
  struct EvmgateText version;
  struct EvmgateTable_RuleRecord rules;
  // Judges one contract and returns a status; any but `STATUS_OK` and `STATUS_GAVE_UP` makes the run
  // incomplete. It is called from several threads at once and must not unwind.
  int32_t (*check)(const struct EvmgateHostTable *host, const struct EvmgateContract *contract);
} EvmgatePluginTable;

// The type of the one exported symbol, `evmgate_plugin_v1`.
typedef const struct EvmgatePluginTable *(*EvmgatePluginEntry)(void);

// The extension `evmgate.occasion`. Valid during `check`.
typedef struct EvmgateOccasion {
  // The size of this struct in the host's revision.
  size_t size;
  // Nothing below this level will be shown, so a plugin need not look for it.
  uint32_t lowest_level;
  // The same for each detector that judges this contract, and in one process for no other contract. 0 if unknown.
  uint64_t serial;
} EvmgateOccasion;

// No such item.
#define EVMGATE_NONE 4294967295

// A value id with this bit is a constant; its other bits index `constants`. Equal constants have equal ids.
#define EVMGATE_CONSTANT 2147483648

#endif  /* EVMGATE_H */

// The one symbol that a plugin exports.
#ifdef __cplusplus
extern "C"
#endif
const EvmgatePluginTable *evmgate_plugin_v1(void);
