apiVersion: v2
name: sevwatch
description: Catches support tickets that an AI agent filed at the wrong severity
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.25.0-0"
keywords: [triage, monitoring, kafka]
