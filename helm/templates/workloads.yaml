{{- $name := include "sevwatch.name" . }}
{{- $auth := include "sevwatch.authSecret" . }}
{{- $embedded := not .Values.kafka.brokers }}
{{- range $component := include "sevwatch.components" . | fromJsonArray }}
{{- $own := get $.Values $component }}
{{- $api := eq $component "api" }}
{{- $port := ternary 8080 8081 $api }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-{{ $component }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "sevwatch.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
spec:
  {{- if $embedded }}
  replicas: 1
  {{- else if or $api (not $own.autoscaling.enabled) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    {{- if $embedded }}
    # One process at a time may have the volume.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    {{- end }}
  selector:
    matchLabels:
      {{- include "sevwatch.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  template:
    metadata:
      labels:
        {{- include "sevwatch.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $component }}
        {{- with $.Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $.Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sevwatch.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: 60
      {{- if not $embedded }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "sevwatch.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $component }}
      {{- end }}
      containers:
        - name: {{ $component }}
          {{- include "sevwatch.container" $ | nindent 10 }}
          args: [{{ ternary "serve" "worker" $api }}, --port, "{{ $port }}"]
          env:
            {{- include "sevwatch.env" $ | trim | nindent 12 }}
            - {name: SEVWATCH_RUBRIC, value: /etc/sevwatch/rubric/rubric.yaml}
            {{- if $embedded }}
            - {name: SEVWATCH_DATA_DIR, value: /data}
            {{- end }}
            {{- include "sevwatch.fromSecret" (list "AUDIT_KEY" $auth "audit-key" true) | nindent 12 }}
            {{- if $api }}
            {{- include "sevwatch.fromSecret" (list "TOKEN" $auth "token" false) | nindent 12 }}
            {{- include "sevwatch.fromSecret" (list "INGEST_TOKEN" $auth "ingest-token" true) | nindent 12 }}
            {{- end }}
            {{- if include "sevwatch.protectsMetrics" $ }}
            {{- include "sevwatch.fromSecret" (list "METRICS_TOKEN" $auth "metrics-token" false) | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: {{ $port }}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            # Without a ready pod, nobody could acknowledge a page while Kafka is down.
            httpGet: {path: "/readyz?without=kafka", port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          {{- if and $api (not $embedded) }}
          lifecycle:
            # Requests keep coming until every proxy has heard that the pod is leaving.
            preStop: {exec: {command: [sleep, "5"]}}
          {{- end }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          volumeMounts:
            {{- include "sevwatch.mounts" $ | nindent 12 }}
            - {name: rubric, mountPath: /etc/sevwatch/rubric, readOnly: true}
            {{- if $embedded }}
            - {name: data, mountPath: /data}
            {{- end }}
      volumes:
        {{- include "sevwatch.volumes" $ | nindent 8 }}
        - name: rubric
          configMap: {name: {{ $.Values.rubric.existingConfigMap | default (printf "%s-rubric" $name) | quote }}}
        {{- if $embedded }}
        - name: data
          persistentVolumeClaim: {claimName: {{ $.Values.persistence.existingClaim | default $name | quote }}}
        {{- end }}
{{- end }}
