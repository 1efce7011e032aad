# Pushing a tag such as v0.2.0 drafts a release with the game for each system, and publishes the site.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      matrix:
        include:
          - { system: windows, runner: windows-latest, targets: x86_64-pc-windows-msvc }
          - { system: macos, runner: macos-latest, targets: aarch64-apple-darwin x86_64-apple-darwin }
          # A program that is built on an older Linux runs on newer ones too.
          - { system: linux, runner: ubuntu-22.04, targets: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: .ci/release/check-tag "$GITHUB_REF_NAME"
      - run: rustup target add ${{ matrix.targets }}
      - run: .ci/release/desktop ${{ matrix.targets }}
      - uses: actions/upload-artifact@v5
        with:
          name: archive-${{ matrix.system }}
          path: target/dist

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: .ci/release/check-tag "$GITHUB_REF_NAME"
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo install --locked mdbook@0.5.2
      - run: .ci/release/site
      - uses: actions/upload-artifact@v5
        with:
          name: archive-web
          path: target/dist
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  release:
    needs: [desktop, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: [desktop, site]
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      id-token: write
      pages: write
    steps:
      - uses: actions/deploy-pages@v4
