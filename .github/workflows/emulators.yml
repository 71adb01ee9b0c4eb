# Runs the part of the behaviour suite that needs none of the virtual phone's apps, on both routes, on real emulators.
# This has passed actionlint, and has never run.
name: Emulators

on:
  workflow_dispatch:
  pull_request:
    paths: ["device-helper/**", "crates/android-ctl-core/**"]

permissions:
  contents: read

jobs:
  behaviour:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The oldest, the newest, and each at which the helper takes another path.
        api-level: [26, 28, 29, 30, 31, 33, 34, 36]
    env:
      ANDROID_CTL_TEST_DEVICE: emulator-5554
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build first, so that the emulator does not wait
        run: cargo test --locked --test behaviour --no-run && cargo build --locked -p android-ctl
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          script: |
            target/debug/android-ctl unlock
            target/debug/android-ctl doctor --self-test
            cargo test --locked --test behaviour -- --ignored --test-threads 1 on_a_real_device
