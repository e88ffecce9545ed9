{{- if eq (toString .Values.sessionKey) "weak-key" }}
{{- fail (printf "the key %s is too weak" .Values.sessionKey) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels:
    tier: {{ .Values.tier | default "free" }}
    {{- range $key, $value := .Values.labels }}
    {{ $key }}: {{ $value | quote }}
    {{- end }}
  {{- if .Values.stamp }}
  annotations:
    rendered: {{ now | unixEpoch | quote }}
  {{- end }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      containers:
        - name: shop
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
---
# It leaves its namespace to Helm.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  settings: {{ .Values.settings | toJson | quote }}
  kubernetes: {{ .Capabilities.KubeVersion.Version | quote }}
  monitored: {{ .Capabilities.APIVersions.Has "monitoring.example.com/v1" | quote }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  key: {{ .Values.sessionKey | default (randAlphaNum 24) | b64enc }}
