#!/usr/bin/env bash
# compile_for_macos.sh FOLDER: compiles every source file for arm64 macOS with `zig cc`.
# A stand-in for Homebrew has Debian's headers and empty libraries, so nothing is linked or run.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"/homebrew/{bin,include,lib}
cd "$1"
homebrew=$PWD/homebrew

printf '#!/bin/sh\necho "%s"\n' "$homebrew" >homebrew/bin/brew
chmod +x homebrew/bin/brew
ln -sf /usr/include/{cglm,stb,assimp,draco} homebrew/include
ln -sf /usr/include/{jansson,jansson_config,zlib,zconf,libdeflate,lz4,gif_lib,meshoptimizer}.h homebrew/include
touch homebrew/lib/lib{jansson,z,deflate,lz4,gif,meshoptimizer,assimp}.dylib

PATH=$homebrew/bin:$PATH CC="zig cc -target aarch64-macos" cmake -S "$source" -B . -G Ninja \
    -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_FLAGS_DEBUG="-g0 -fno-sanitize=all" \
    -DCMAKE_INSTALL_NAME_TOOL=false -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=NEVER \
    -DCMAKE_IGNORE_PREFIX_PATH="/;/usr;/usr/local" -DCMAKE_CXX_COMPILER=NOTFOUND \
    -DMESHTOOL_TESTS=OFF -DMESHTOOL_WERROR=ON >/dev/null
grep -q "$homebrew/lib/libmeshoptimizer.dylib" generated/libraries.h

mapfile -t objects < <(ninja -t targets all | sed -n 's/\(\.c\.o\): .*/\1/p')
ninja -k 0 "${objects[@]}"
for file in "$source"/src/formats/gltf/draco/*.cpp; do
    zig c++ -target aarch64-macos -std=c++17 -I "$source/src" -isystem homebrew/include \
        -c "$file" -o "$(basename "$file").o"
done
echo "Compiled ${#objects[@]} C files and the Draco module for arm64 macOS."
