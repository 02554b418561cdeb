"""Describes the library's public interface with abidw, and compares two descriptions with abidiff.

At a release, store its description: abi.py INCLUDE_FOLDER LIBRARY > tests/data/abi.xml
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

BRIEF = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-architecture",
         "--no-elf-needed", "--no-parameter-names", "--short-locs"]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def probe_source(include, library):
    """A variable for each public type and exported function. Compiled against the public headers
    alone, it shows what a program sees, and works with a library that has no debug information."""
    headers = sorted((include / "meshtool").glob("*.h"))
    text = re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in headers), flags=re.S)
    exported = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    functions = set(re.findall(r"\b(mt_\w+)\(", text)) & set(exported)
    types = set(re.findall(r"^(?:\}|typedef .*?[ *])\s*(mt_\w+)(?:;|\()", text, re.M))
    lines = [f"#include <meshtool/{path.name}>" for path in headers]
    return "\n".join(lines + [f"__typeof__({name}) *abi_{name};" for name in sorted(functions | types)])


def describe(include, library):
    soname = re.search(r"SONAME +(\S+)", output_of("objdump", "-p", library))[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text(probe_source(include, library))
        output_of("gcc", "-g", "-shared", "-fPIC", f"-I{include.resolve()}", f"-Wl,-soname,{soname}",
                  "probe.c", "-o", "probe.so", cwd=folder)
        text = output_of("abidw", *BRIEF, "probe.so", cwd=folder)
    return re.sub(r"^ +| visibility='default'| access='public'|(?<=')type-id-", "", text, flags=re.M)


def forget_new_enumerators(released, current):
    known = {value.get("name") for value in released.iter("enumerator")}
    for enum in current.iter("enum-decl"):
        for value in enum.findall("enumerator"):
            if value.get("name") not in known:
                enum.remove(value)


def forget_growth(released, current):
    """A program that is recompiled depends on the fields' order, but not on their offsets."""
    counts = {struct.get("name"): len(struct) for struct in released.iter("class-decl") if len(struct)}
    for array in [*released.iter("array-type-def"), *current.iter("array-type-def")]:
        array.attrib.pop("size-in-bits", None)
    for struct in [*released.iter("class-decl"), *current.iter("class-decl")]:
        del struct[counts.get(struct.get("name"), len(struct)):]
        if len(struct):
            struct.set("size-in-bits", str(64 * len(struct)))
        for index, field in enumerate(struct):
            field.set("layout-offset-in-bits", str(64 * index))


def breaks(released_text, current_text):
    """abidiff's report of what would break a program, or "" if nothing would."""
    released, current = map(ElementTree.fromstring, (released_text, current_text))
    forget_new_enumerators(released, current)
    if released.get("soname") != current.get("soname"):
        forget_growth(released, current)
        current.set("soname", released.get("soname"))
    with tempfile.TemporaryDirectory() as folder:
        for name, tree in ("released.xml", released), ("current.xml", current):
            ElementTree.indent(tree)
            ElementTree.ElementTree(tree).write(Path(folder, name))
        # abidiff calls a renamed field harmless, but it stops a program from compiling.
        done = subprocess.run(["abidiff", "--harmless", "--no-added-syms", "--no-default-suppression",
                               "released.xml", "current.xml"], cwd=folder, capture_output=True, text=True)
    return f"abidiff exits with {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""


if __name__ == "__main__":
    print(describe(Path(sys.argv[1]), Path(sys.argv[2])), end="")
