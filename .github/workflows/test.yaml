name: Test
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: azure/setup-helm@v4
        with: {version: v4.0.0}
      # For the control plane, which comes from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
