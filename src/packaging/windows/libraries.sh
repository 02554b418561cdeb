#!/usr/bin/env bash
# libraries.sh FOLDER: builds for Windows, from Debian's source packages, the libraries that Debian
# has only for Linux. Those that meshtool loads on first use become DLLs in FOLDER/bin.
set -euo pipefail
mkdir -p "$1"/{bin,include,lib,licences,source/lists/partial}
prefix=$(realpath "$1")
cd "$prefix/source"

# The system's own list of sources stays as it is.
# shellcheck disable=SC2016 # apt expands these
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
"${apt[@]}" update
"${apt[@]}" source jansson libdeflate lz4 giflib meshoptimizer cmocka >/dev/null

tools=x86_64-w64-mingw32

# dll NAME COMPILER HEADER SOURCE...
dll() {
    cp "$3" "$prefix/include"
    "$tools-$2-win32" -O2 -DNDEBUG -s -shared -static -I "$prefix/include" "${@:4}" \
        -o "$prefix/bin/lib$1.dll" \
        -Wl,--out-implib,"$prefix/lib/lib$1.dll.a",--export-all-symbols,--exclude-libs,ALL
}
dll deflate gcc libdeflate-*/libdeflate.h libdeflate-*/lib/{,x86/}*.c
dll lz4 gcc lz4-*/lib/lz4.h lz4-*/lib/lz4.c
dll gif gcc giflib-*/gif_lib.h giflib-*/{egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
dll meshoptimizer g++ meshoptimizer-*/src/meshoptimizer.h meshoptimizer-*/src/*.cpp

# archive PACKAGE [cmake options]
archive() {
    # Microsoft's printf would give jansson's exponents three digits.
    cmake -S "$1"-*/ -B "build_$1" -G Ninja -Wno-dev -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER="$tools-gcc-win32" -DCMAKE_C_FLAGS=-D__USE_MINGW_ANSI_STDIO \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" "${@:2}" >/dev/null
    cmake --build "build_$1" --target install >/dev/null
}
archive jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
archive cmocka -DWITH_EXAMPLES=OFF -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc

cp -r /usr/include/cglm /usr/include/stb "$prefix/include"
for package in jansson libdeflate lz4 giflib meshoptimizer; do
    cp "$package"-*/debian/copyright "$prefix/licences/$package.txt"
done
for package in libcglm-dev libstb-dev libz-mingw-w64-dev mingw-w64-x86-64-dev; do
    cp "/usr/share/doc/$package/copyright" "$prefix/licences/${package%-dev}.txt"
done
cd "$prefix" && rm -r source
