# In the repository, set Settings > Pages > Build and deployment > Source to "GitHub Actions".
name: Deploy the page

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

# The page is built with unstable flags, which another Rust may refuse.
env:
  RUSTUP_TOOLCHAIN: "1.100.1"

concurrency:
  group: pages

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/cache@v5
        with:
          path: .tools
          key: tools-${{ hashFiles('Cargo.lock', 'scripts/setup.sh') }}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist
      - id: deployment
        uses: actions/deploy-pages@v4
