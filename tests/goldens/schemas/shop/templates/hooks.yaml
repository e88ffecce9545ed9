{{- range $name, $events := dict "migrate" "pre-install,pre-upgrade" "announce" "post-install" "drain" "pre-delete" "restore" "post-rollback" "probe" "test" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  namespace: {{ $.Release.Namespace }}
  annotations:
    helm.sh/hook: {{ $events }}
{{- end }}
