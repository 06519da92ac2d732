{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "rowferry.operator" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rowferry.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "rowferry.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: http}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports:
        {{- range .Values.networkPolicy.apiServerPorts }}
        - port: {{ . }}
        {{- end }}
      {{- with .Values.networkPolicy.apiServerTo }}
      to: {{ toJson . }}
      {{- end }}
    {{- if eq (include "rowferry.runProgress" .) "true" }}
    - ports: [{port: 8080}]
      to:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/managed-by: rowferry}
    {{- end }}
{{- end }}
