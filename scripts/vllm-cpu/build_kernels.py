"""Compile vLLM's AVX2 kernels from its source distribution, and add them to the installed wheel.

oneDNN is left out, because its source is not on PyPI. vLLM then multiplies matrices with torch.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SITE = Path(sysconfig.get_path("purelib"))
# Most of a small kernel's time goes on torch's headers, so those that do not clash are compiled together.
UNITS = {
    "attention": ["cpu_attn"],
    "small": [
        *("activation", "cpu_fused_moe", "cpu_isa", "dynamic_4bit_int_moe_cpu", "layernorm", "mamba_cpu"),
        *("mla_decode", "pos_encoding", "sampling_kernels", "spec_decode_utils", "utils", "sgl-kernels/fla"),
    ],
    "bindings": ["torch_bindings"],
}


def edit(path: Path, pattern: str, replacement: str) -> None:
    text, found = re.subn(pattern, replacement, path.read_text(), count=1)
    if not found:
        sys.exit(f"{path} no longer holds {pattern!r}")
    path.unlink()  # An installed file is a link into uv's cache.
    path.write_text(text)


def compile_unit(csrc: Path, name: str) -> Path:
    source = csrc / "cpu" / f"unit_{name}.cpp"
    source.write_text("".join(f'#include "{kernel}.cpp"\n' for kernel in UNITS[name]))
    headers = [SITE / "torch/include", SITE / "torch/include/torch/csrc/api/include", sysconfig.get_path("include")]
    command = ["g++", "-c", "-w", "-O2", "-std=gnu++20", "-fPIC", "-fopenmp", "-mavx2", "-mf16c", f"-I{csrc}"]
    command += [f"-D{macro}" for macro in ("NDEBUG", "VLLM_CPU_EXTENSION", "Py_LIMITED_API=3")]
    command += [f"-isystem{folder}" for folder in headers]
    subprocess.run([*command, source, "-o", source.with_suffix(".o")], check=True)
    return source.with_suffix(".o")


def build(csrc: Path) -> None:
    subprocess.run([sys.executable, "generate_cpu_attn_dispatch.py"], cwd=csrc / "cpu", check=True)
    needs_onednn = r"(  // Quantization\n#if) defined\(__AVX512F__\) \|\| \S+ \|\|"
    edit(csrc / "cpu/torch_bindings.cpp", needs_onednn, r"\1 0 &&")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(lambda name: compile_unit(csrc, name), UNITS))
    library = SITE / "vllm/_C.abi3.so"
    links = [f"-L{SITE / 'torch/lib'}", "-lc10", "-ltorch", "-ltorch_cpu", "-lnuma"]
    subprocess.run(["g++", "-shared", "-fopenmp", *objects, *links, "-o", library], check=True)
    # vLLM picks one of three names by what the processor can do.
    for variant in ("AVX2", "AVX512"):
        shutil.copy(library, library.with_name(f"_C_{variant}.abi3.so"))


def repair_fallback() -> None:
    """In 0.32.0, the stand-in for a Triton kernel takes two arguments that its caller no longer passes."""
    path = SITE / "vllm/utils/cpu_triton_utils.py"
    edit(path, r"(?m)^    block_size: int,\n", "")
    edit(path, r"(?m)^        block_size,$", "        KV_CACHE_BLOCK_SIZE,")
    edit(path, r"(?m)^    BLOCKS_PER_KV_BLOCK.*\n", "")
    edit(path, r"(?m)^    if BLOCKS_PER_KV_BLOCK.*\n.*\n", "")


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve() / "csrc")
    repair_fallback()
