# The end-to-end tests on a cluster with a kubelet and a container runtime, once with each Helm.
name: Kind
on:
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  kind:
    strategy:
      fail-fast: false
      matrix:
        helm: [v3.19.0, v4.0.0]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: azure/setup-helm@v4
        with:
          version: ${{ matrix.helm }}
      - uses: helm/kind-action@v1
        with: {cluster_name: rowferry, registry: true, registry_port: 5001}
        id: kind
      - name: Push the images to kind's registry
        run: ./mvnw -B --no-transfer-progress -DskipTests package -Dimage.registry=localhost:5001 -Djib.allowInsecureRegistries
      - name: Run the end-to-end tests
        env:
          ROWFERRY_E2E_REGISTRY: ${{ steps.kind.outputs.LOCAL_REGISTRY }}
        run: |
          sudo apt-get update && sudo apt-get install -y socat lua5.1
          dev/servers up databases
          eval "$(dev/servers env)"
          # The databases listen on loopback. Pods reach this machine at their network's gateway.
          gateway=$(docker inspect -f '{{.NetworkSettings.Networks.kind.Gateway}}' rowferry-control-plane)
          for port in "$ROWFERRY_TEST_PG_PORT" "$ROWFERRY_TEST_MYSQL_PORT"; do
            socat "TCP-LISTEN:$port,bind=$gateway,fork,reuseaddr" "TCP:127.0.0.1:$port" &
          done
          kind get kubeconfig --name rowferry >"$RUNNER_TEMP/kubeconfig"
          ROWFERRY_E2E_KUBECONFIG=$RUNNER_TEMP/kubeconfig ROWFERRY_E2E_DATABASE_HOST=$gateway \
            ./mvnw -B --no-transfer-progress -pl dev/e2e verify
