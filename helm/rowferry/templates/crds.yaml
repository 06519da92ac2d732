{{- /*
Helm never upgrades a chart's crds/ folder, so the CRDs are templates. files/ holds generated copies of crds/*.yaml.
They stay on uninstall: deleting a CRD deletes every resource of its kind.
*/}}
{{- if .Values.crds.install }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- range $path, $_ := .Files.Glob "files/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- with $.Values.commonLabels }}
{{- $_ := set $crd.metadata "labels" . }}
{{- end }}
---
{{ merge (dict "metadata" (dict "annotations" $keep)) $crd | toYaml }}
{{- end }}
{{- end }}
