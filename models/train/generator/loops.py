"""Loops and recursions that can stall, each with a twin that cannot."""

import random
import re
from collections.abc import Iterator

from ..places import LOOP
from ..solc import Unit
from .sample import COMMON, CONTRACT, PRELUDE, Sample, assemble, pick_settings

STATE = """uint256[] items; mapping(uint256 => uint256) next; mapping(uint256 => bool) skipped; uint256 total;
uint256 head; uint256 tail; bool waiting = true;
function add(uint256 n) external { items.push(n); tail++; skipped[n] = n > 9; }
function wake() external { waiting = false; }"""
WORK = ("total += 1;", "emit Note(msg.sender, n);", "total ^= n;", "payable(owner).transfer(1);", "")

# Name: code in which [flawed|safe] marks the difference. WHILE(c){ and WORK are filled in.
TWINS = {
    "no step": "uint256 i; WHILE(i < n){ WORK [|i++;] }",
    "wrong counter": "uint256 i; uint256 j; WHILE(i < n){ WORK [j|i]++; } total = j;",
    "inner counter": "for (uint256 i; i < n; i++) { for (uint256 j; j < m; [i|j]++) { WORK } }",
    "continue": "uint256 i; while (i < items.length) { if (items[i] == 0) { [|i++;] continue; } WORK i++; }",
    "guarded step": "uint256 i; WHILE(i < n){ if (!skipped[i]) { WORK i++; } [|else { i += 2; }] }",
    "stored cursor": "while (head < tail) { if (skipped[head]) { [|head++;] continue; } WORK head++; }",
    "zero step": "[|require(m > 0);] for (uint256 i; i < n; i += m) { WORK }",
    "rounded step": "uint256 step = n / 10[| + 1]; for (uint256 i; i < n; i += step) { WORK }",
    "chunks": "[|require(m != 0 && n < 1e6);] WHILE(n > 0){ uint256 part = n < m ? n : m; WORK n -= part; }",
    "doubling": "[|if (m == 0) m = 1;] WHILE(m < n){ m *= 2; WORK }",
    "dividing": "require(m > [0|1]); WHILE(n != 0){ n /= m; WORK }",
    "narrow": "for ([uint8|uint256] i; i < n; ) { WORK unchecked { i++; } }",
    "narrow limit": "[|require(n < 200);] for (uint8 i; i < n; ) { WORK unchecked { ++i; } }",
    "narrow checked": "uint16 i; WHILE(i < n){ WORK [unchecked { i++; }|i++;] }",
    "narrow length": "for ([uint8|uint64] i; i < items.length; ) { WORK unchecked { i++; } }",
    "never negative": "unchecked { for (uint256 i = n; i [>=|>] 0; i--) { WORK } }",
    "stepping over": "unchecked { for (uint256 i; i [!=|<] n; i += 2) { WORK } }",
    "growing": "for (uint256 i; i < [items.length|n]; i++) { items.push(i); }",
    "flag": "WHILE(waiting){ WORK [|if (++head >= n) waiting = false;] }",
    "done": "bool done; uint256 i; WHILE(!done){ WORK if ([m|++i] > n) done = true; }",
    "forever": "uint256 i; while (true) { total++; [|if (++i > n) break;] }",
    "search": "uint256 low; uint256 high = n; WHILE(low < high){ uint256 mid = (low + high) / 2;"
    " if (next[mid] < m) low = mid[| + 1]; else high = mid; } total = low;",
    "search down": "uint256 low = 1; uint256 high = n; WHILE(low <= high){ uint256 mid = (low + high) / 2;"
    " if (next[mid] < m) low = mid + 1; else high = mid[| - 1]; } total = low;",
    "root": "require(n > 1); uint256 x = n; uint256 y = (n + 1) / 2; WHILE(y [!=|<] x){ x = y; y = (n / y + y) / 2; }"
    " total = x;",
    "euclid": "[|require(n > 0 && m > 0);] WHILE(n != m){ if (n > m) n -= m; else m -= n; } total = n;",
    "parser": "uint256 at; WHILE(at < data.length){ WORK at += uint8(data[at])[| + 1]; }",
    "retry": "for (uint256 i; [true|i < 3]; ) { if (payable(msg.sender).send(n)) break; unchecked { i++; } }",
    "assembly": "assembly { for { let i := 0 } lt(i, n) { i := add(i, [m|add(and(m, 255), 1)]) } { log0(0, 0) } }",
    "copy": "uint256 left = n; WHILE(left > 0){ uint256 less = left - 1; [|left = less;] total = less; }",
    "gas": "uint256 floor = gasleft(); WHILE([floor|gasleft()] > 50000){ WORK }",
    "chain": "uint256 at = n; WHILE(next[at] != 0){ at = next[at]; } total = at;"
    " } function link(uint256 n, uint256 m) external { require(m [!=|<] n); next[n] = m;",
    "probe": "[|require(tail < 8); tail++;] uint256 at = n % 8; WHILE(next[at] != 0){ at = (at + 1) % 8; } next[at] = m;",
    "same argument": "total = down(n); } function down(uint256 k) private returns (uint256) {"
    " if (k == 0) return 0; emit Note(msg.sender, k); return 1 + down(k[| - 1]);",
    "mutual": "ping(n); } function ping(uint256 k) private { if (k > 0) pong(k); }"
    " function pong(uint256 k) private { total += 1; ping(k[| / 2]);",
    "no base": "spin(n); } function spin(uint256 k) private { [|if (k > 20) return;] total ^= k; spin(k + 1);",
    "drain": "drain(); } function drain() private { if (head < tail) { [total|head]++; drain(); }",
}
SAFE = {
    "digits": "WHILE(n != 0){ n /= 10; WORK }",
    "bits": "WHILE(n > 0){ n &= n - 1; WORK }",
    "gcd": "WHILE(m != 0){ (n, m) = (m, n % m); } total = n;",
    "two ends": "WHILE(n < m){ if (skipped[n]) n++; else m--; }",
    "pop": "WHILE(items.length > 0){ items.pop(); WORK }",
    "swap and pop": "uint256 i; WHILE(i < items.length){ if (items[i] == n) { items[i] = items[items.length - 1];"
    " items.pop(); } else { i++; } }",
    "list": "for (uint256 at = head; at != 0; at = next[at]) { WORK } }"
    " function push() external { next[++tail] = head; head = tail;",
    "free id": "WHILE(skipped[n]){ n++; } skipped[n] = true;",
    "rehash": "WHILE(n % 4 != 0){ n = uint256(keccak256(abi.encode(n))); } total = n;",
    "heap": "WHILE(n > 1 && items[n / 2] < items[n]){ (items[n], items[n / 2]) = (items[n / 2], items[n]); n /= 2; }",
    "weeks": "for (uint256 t = head; t < block.timestamp; t += 1 weeks) { WORK }",
}


def _fill(template: str, side: int, work: str, loop: str) -> str:
    code = re.sub(r"\[([^][|]*)\|([^][|]*)\]", lambda choice: choice.group(1 + side), template)
    return re.sub(r"WHILE\((.*?)\)\{", lambda test: loop.replace("TEST", test.group(1)), code).replace("WORK", work)


def samples(rng: random.Random, pairs: int) -> Iterator[Sample]:
    loops = ("while (TEST) {", "for (; TEST; ) {", "while (true) { if (!(TEST)) break;")
    for _ in range(pairs):
        settings, work, loop = pick_settings(rng), rng.choice(WORK), rng.choice(loops)
        family, template = rng.choice(list((TWINS | SAFE).items()))
        access = rng.choice(["", "", "onlyOwner"])
        for side in (0, 1) if family in TWINS else (1,):
            body = _fill(template, side, work, loop)
            entry = f"function act(uint256 n, uint256 m, bytes calldata data) external {access} {{ {body} }}"
            unit = Unit(assemble([*COMMON, STATE, entry], [PRELUDE], rng), settings, CONTRACT)
            yield Sample(LOOP, family, unit, flaw=side == 0, textbook=side == 0)
