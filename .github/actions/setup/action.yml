name: Set up
description: Installs Rust and Node.js, and restores what an earlier run built.

inputs:
  cache:
    description: The name of this job's build cache.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 20
        cache: npm
        cache-dependency-path: web/package-lock.json
    # The release that Cargo.toml names: a newer clippy has lints of its own.
    - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      shell: bash
    - uses: Swatinem/rust-cache@v2
      with:
        shared-key: ${{ inputs.cache }}
