# shellcheck shell=bash disable=SC2154 # state and dev_home come from processes.sh
# A Kubernetes control plane without nodes. Validation, RBAC, Pod Security, the workload controllers and garbage
# collection are real; pods stay Pending until the local node (dev/e2e) runs them.

kubernetes_version=1.34.3

# need_x86 CONDA_PACKAGE PROGRAM...: conda-forge builds these for x86-64 alone, so other machines emulate them.
need_x86() {
  local program emulator=
  have "${@:2}" && return
  if [[ $(uname -m) != x86_64 ]]; then
    need qemu-x86_64-static qemu-user-static
    [[ -d /usr/x86_64-linux-gnu/lib ]] || debian_install libc6-amd64-cross ||
      die "emulating x86-64 needs its C library (on Debian: apt-get install libc6-amd64-cross)"
    emulator='qemu-x86_64-static -L /usr/x86_64-linux-gnu'
  fi
  conda_install "$dev_home/conda-x86" --platform linux-64 --no-deps "$1" ||
    die "${*:2}: not on PATH, and not to be had from conda-forge. Install them, or micromamba, and try again."
  mkdir -p "$dev_home/bin"
  for program in "${@:2}"; do
    printf '#!/usr/bin/env bash\nexec %s %q "$@"\n' "$emulator" "$dev_home/conda-x86/bin/$program" >"$dev_home/bin/$program"
    chmod +x "$dev_home/bin/$program"
  done
}

install_control_plane() {
  need openssl openssl openssl
  need curl curl curl
  need_x86 kubernetes-helm helm
  need_x86 "kubernetes-client=$kubernetes_version" kubectl
  need_x86 "kubernetes-server=$kubernetes_version" kube-apiserver kube-controller-manager
  need etcd etcd-server etcd
}

write_cluster_credentials() {
  local token
  token=$(openssl rand -hex 24)
  echo "$token,admin,admin,system:masters" >tokens.csv
  echo "Authorization: Bearer $token" >admin.header
  local key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes)
  openssl req -x509 "${key[@]}" -days 365 -subj /CN=rowferry-dev -addext subjectAltName=IP:127.0.0.1 \
    -keyout server.key -out server.crt
  openssl ecparam -name prime256v1 -genkey -noout -out service-accounts.key
  cat >kubeconfig <<YAML
apiVersion: v1
kind: Config
clusters:
  - name: rowferry-dev
    cluster:
      server: $api_server
      certificate-authority-data: $(base64 -w0 server.crt)
users:
  - name: admin
    user: {token: "$token"}
contexts:
  - name: rowferry-dev
    context: {cluster: rowferry-dev, user: admin, namespace: default}
current-context: rowferry-dev
YAML
}

api_answers() { curl -fs -m 10 --noproxy '*' --cacert server.crt -H @admin.header "$api_server$1"; }

start_control_plane() {
  local api_port etcd
  api_port=$(free_port 26443) etcd=http://127.0.0.1:$(free_port 22379)
  api_server=https://127.0.0.1:$api_port
  chmod 700 "$state"
  write_cluster_credentials 2>openssl.log

  # Before 3.5, etcd starts on Arm only if this variable names the architecture.
  spawn etcd KILL env ETCD_UNSUPPORTED_ARCH=arm64 etcd --data-dir "$state/etcd" --listen-client-urls "$etcd" \
    --advertise-client-urls "$etcd" --listen-peer-urls "http://127.0.0.1:$(free_port 22479)"
  # Debian's etcd lacks what SizeBasedListCostEstimate needs. A lazy garbage collector saves much of the CPU time.
  spawn kube-apiserver KILL env GOGC=400 kube-apiserver --etcd-servers="$etcd" \
    --bind-address=127.0.0.1 --secure-port="$api_port" --advertise-address=127.0.0.1 --endpoint-reconciler-type=none \
    --tls-cert-file=server.crt --tls-private-key-file=server.key --token-auth-file=tokens.csv \
    --kubelet-client-certificate=server.crt --kubelet-client-key=server.key \
    --authorization-mode=RBAC --enable-admission-plugins=OwnerReferencesPermissionEnforcement \
    --service-cluster-ip-range=10.96.0.0/24 --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=service-accounts.key --service-account-signing-key-file=service-accounts.key \
    --feature-gates=SizeBasedListCostEstimate=false
  await kube-apiserver api_answers /readyz
  local controllers=cronjob,job,ttl-after-finished,deployment,replicaset,disruption,garbagecollector,namespace
  controllers+=,serviceaccount,root-ca-cert-publisher,resourcequota,clusterrole-aggregation,pvc-protection
  spawn kube-controller-manager KILL env GOGC=400 kube-controller-manager --kubeconfig=kubeconfig \
    --controllers="$controllers" --leader-elect=false --secure-port=0 --root-ca-file=server.crt
  await kube-controller-manager api_answers /api/v1/namespaces/default/serviceaccounts/default

  export_variable ROWFERRY_TEST_KUBECONFIG "$state/kubeconfig"
}
