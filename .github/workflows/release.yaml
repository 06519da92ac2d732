name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yaml

  kind:
    uses: ./.github/workflows/kind.yaml

  publish:
    needs: [test, kind]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: azure/setup-helm@v4
        with: {version: v4.0.0}
      - name: Check that the tag is the version
        run: grep -x "appVersion. ${GITHUB_REF_NAME#v}" helm/rowferry/Chart.yaml
      - name: Publish
        run: |
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          docker login ghcr.io -u "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm registry login ghcr.io -u "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          dev/release "$registry"
          helm push "target/release/rowferry-${GITHUB_REF_NAME#v}.tgz" "oci://$registry/charts"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/release/*
