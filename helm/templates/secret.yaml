{{- if not .Values.auth.existingSecret }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace (include "sevwatch.name" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "sevwatch.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" . | nindent 4 }}
  annotations:
    # The data outlives the release, and so must the key of its audit draw.
    helm.sh/resource-policy: keep
data:
  {{- range list "token" "ingest-token" "metrics-token" "audit-key" }}
  {{ . }}: {{ get $stored . | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
