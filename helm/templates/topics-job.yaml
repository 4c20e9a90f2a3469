{{- if and .Values.kafka.brokers .Values.kafka.topics.create }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "sevwatch.name" . }}-topics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" . | nindent 4 }}
  annotations:
    # Before the workers, which would create the topics with their own defaults.
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 280
  template:
    metadata:
      labels:
        {{- include "sevwatch.labels" . | nindent 8 }}
        app.kubernetes.io/component: topics
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sevwatch.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: topics
          {{- include "sevwatch.container" . | nindent 10 }}
          args:
            - kafka
            - create
            - --partitions={{ .Values.kafka.topics.partitions }}
            {{- with .Values.kafka.topics.replicas }}
            - --replicas={{ . }}
            {{- end }}
          env: {{- include "sevwatch.env" . | trim | nindent 12 }}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          volumeMounts: {{- include "sevwatch.mounts" . | nindent 12 }}
      volumes: {{- include "sevwatch.volumes" . | nindent 8 }}
{{- end }}
