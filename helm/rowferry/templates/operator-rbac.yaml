{{- $name := include "rowferry.operator" . }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rowferry.labels" . | nindent 4 }}
{{- /* The namespace "" stands for the whole cluster. */}}
{{- range $namespace := .Values.watchNamespaces | default (list "") }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "rowferry.labels" $ | nindent 4 }}
rules:
  # What users write, the operator only reads.
  - apiGroups: [rowferry.io]
    resources: [syncconnections, batchsynctasks, syncresourcegroups]
    verbs: [get, list, watch]
  - apiGroups: [rowferry.io]
    resources: [synctasks]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rowferry.io]
    resources: [syncconnections/status, batchsynctasks/status, syncresourcegroups/status, synctasks/status]
    verbs: [update, patch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch, create, update, patch, delete]
  # A run's report is in its pod's status. A pod is patched to release or stop it, and deleted when its node is dead.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch, delete]
  # Listed to quote why a pod cannot start.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
  # A batch's plan, and the account with which its planning pod may patch that one ConfigMap.
  # The operator deletes none of these. After a restore it gives them their owner back, and where the API server
  # enforces the permissions of owner references, as on OpenShift, that takes the right to delete.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "rowferry.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects: {{ toJson $subjects }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-leader
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rowferry.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-leader
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rowferry.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-leader}
subjects: {{ toJson $subjects }}
