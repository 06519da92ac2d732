{{- define "rowferry.operator" -}}
{{ .Release.Name }}-operator
{{- end }}

{{- define "rowferry.selector" -}}
app.kubernetes.io/name: rowferry
app.kubernetes.io/component: operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The chart's own labels win over commonLabels, since selectors depend on them. */}}
{{- define "rowferry.labels" -}}
{{- $own := dict "app.kubernetes.io/version" .Chart.AppVersion "app.kubernetes.io/managed-by" .Release.Service -}}
{{ merge $own (include "rowferry.selector" . | fromYaml) (.Values.commonLabels | default dict) | toYaml }}
{{- end }}

{{/* Takes a list: the root context, and "operator" or "runner". */}}
{{- define "rowferry.image" -}}
{{- $root := first . -}}
{{- with $root.Values.image.registry }}{{ trimSuffix "/" . }}/{{ end -}}
rowferry-{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- with get ($root.Values.image.digests | default dict) (last .) }}@{{ . }}{{ end }}
{{- end }}

{{/* "true" or "false". The value is absent after helm upgrade --reuse-values from a chart that lacked it. */}}
{{- define "rowferry.runProgress" -}}
{{ ne (toString .Values.runProgress) "false" }}
{{- end }}
