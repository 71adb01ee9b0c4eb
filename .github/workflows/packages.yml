# Builds the wheels, the npm tarball and the binaries as artifacts. It publishes nothing.
# This has passed actionlint, and has never run.
name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, node: linux-x64, library: libandroid_ctl_node.so }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, node: linux-arm64, library: libandroid_ctl_node.so }
          - { os: macos-15, target: aarch64-apple-darwin, node: darwin-arm64, library: libandroid_ctl_node.dylib }
          - { os: macos-15, target: x86_64-apple-darwin, node: darwin-x64, library: libandroid_ctl_node.dylib }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, node: win32-x64, library: android_ctl_node.dll, suffix: .exe }
          - { os: ubuntu-24.04, target: aarch64-linux-android, node: android-arm64, library: libandroid_ctl_node.so }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - name: Use the NDK's compiler, for API level 26
        if: matrix.node == 'android-arm64'
        run: |
          tools=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$tools/aarch64-linux-android26-clang"
            echo "CC_aarch64_linux_android=$tools/aarch64-linux-android26-clang"
            echo "AR_aarch64_linux_android=$tools/llvm-ar"
          } >> "$GITHUB_ENV"
      - name: Build the binary and the addon
        run: |
          cargo build --release --locked --target "$TARGET" --package android-ctl --package android-ctl-node
          cp "target/$TARGET/release/${{ matrix.library }}" "android-ctl.${{ matrix.node }}.node"
          tar -czf "android-ctl-$TARGET.tar.gz" LICENSE-* -C "target/$TARGET/release" "android-ctl${{ matrix.suffix }}"
      - uses: actions/upload-artifact@v4
        with: { name: "binary-${{ matrix.target }}", path: "*.tar.gz", if-no-files-found: error }
      - uses: actions/upload-artifact@v4
        with: { name: "addon-${{ matrix.node }}", path: "*.node", if-no-files-found: error }

      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - name: Build the wheel
        if: matrix.node != 'android-arm64'
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out wheels --target-dir target/wheel
      # On Android a module links to libpython, which cibuildwheel supplies.
      - name: Build the wheel for Android
        if: matrix.node == 'android-arm64'
        run: pipx run cibuildwheel --only cp313-android_arm64_v8a --output-dir wheels
        env:
          ANDROID_API_LEVEL: "26"
      - name: Try the wheel
        if: matrix.node != 'android-arm64' && matrix.node != 'darwin-x64'
        run: pip install wheels/*.whl && android-ctl demo && python examples/python/crash_check.py
      - uses: actions/upload-artifact@v4
        with: { name: "wheel-${{ matrix.target }}", path: wheels, if-no-files-found: error }

  tarball:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 20 }
      - uses: actions/download-artifact@v5
        with: { pattern: "addon-*", merge-multiple: true, path: target/addons }
      - run: npm ci && npm pack && node bindings/node/dist/cli.js demo
        env:
          ANDROID_CTL_ADDONS: target/addons
      - uses: actions/upload-artifact@v4
        with: { name: npm, path: "*.tgz", if-no-files-found: error }
