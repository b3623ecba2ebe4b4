"""Times `evmgate watch` and `scan` on an anvil of its own, and follows the watcher's memory. For Linux.

python3 scripts/benchmark_watch.py [BLOCKS]     with evmgate, anvil and solc-0.8.24 on PATH
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[1] / "tests/fixtures/chain/Contracts.sol"
SENDER = "0xf39fd6e51aad88f6f4ce6ab8827279cfffb92266"
TIMED_ALERTS = 40
SCANNED_BLOCKS = 200
"""Further back, anvil reloads each state from disk, and its own time hides ours."""


def suspect() -> str:
    settings = {"optimizer": {"enabled": True}, "outputSelection": {"*": {"Suspect": ["evm.bytecode.object"]}}}
    request = {"language": "Solidity", "sources": {"S": {"content": SOURCE.read_text()}}, "settings": settings}
    built = subprocess.run(
        ["solc-0.8.24", "--standard-json"], input=json.dumps(request), capture_output=True, text=True
    )
    return str(json.loads(built.stdout)["contracts"]["S"]["Suspect"]["evm"]["bytecode"]["object"])


def deploy(url: str, code: str, number: int) -> Any:
    """Each copy names another address, so that no analysis is reused."""
    sent = {"from": SENDER, "data": "0x" + code.replace("d1b2c3d4", f"{0xD1000000 + number:08x}"), "gas": "0x400000"}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "eth_sendTransactionSync", "params": [sent]}).encode()
    with urllib.request.urlopen(urllib.request.Request(url, body, {"content-type": "application/json"})) as reply:
        return json.load(reply)["result"]["contractAddress"]


def scan(common: list[str], folder: str) -> None:
    started = time.perf_counter()
    scanned = subprocess.run(
        ["evmgate", "scan", *common, "--from-block", "0"], cwd=folder, capture_output=True, text=True
    )
    print(f"{scanned.stderr.strip()}, in {time.perf_counter() - started:.1f} s")


def measure(url: str, blocks: int, folder: str) -> None:
    code, common = suspect(), ["--rpc-url", url, "--format", "json"]
    watcher = subprocess.Popen(
        ["evmgate", "watch", *common], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    assert watcher.stdout and watcher.stderr
    try:
        watcher.stderr.readline()
        delays = []
        for number in range(TIMED_ALERTS):
            time.sleep(number % 10 / 37)  # so that blocks fall anywhere between two polls
            address, started = deploy(url, code, number), time.perf_counter()
            next(line for line in watcher.stdout if address in line)
            delays.append(1000 * (time.perf_counter() - started))
        print(f"block to alert: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")
        for number in range(TIMED_ALERTS, blocks, 10):
            last = [deploy(url, code, number + offset) for offset in range(10)][-1]
            next(line for line in watcher.stdout if last in line)
            if number + 10 == SCANNED_BLOCKS:
                scan(common, folder)
            if (number + 10) % (blocks // 4) < 10:
                memory = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{watcher.pid}/status").read_text())[0]
                print(f"memory after {number + 10} alerts: {int(memory) // 1024} MiB", flush=True)
    finally:
        watcher.kill()


def main() -> None:
    anvil = subprocess.Popen(["anvil", "--port", "0"], stdout=subprocess.PIPE, text=True)
    assert anvil.stdout
    try:
        url = "http://" + next(line for line in anvil.stdout if line.startswith("Listening on")).split()[-1]
        subprocess.Popen(["cat"], stdin=anvil.stdout, stdout=subprocess.DEVNULL)
        with tempfile.TemporaryDirectory() as folder:
            measure(url, int(sys.argv[1]) if sys.argv[1:] else 2400, folder)
    finally:
        anvil.kill()


if __name__ == "__main__":
    main()
