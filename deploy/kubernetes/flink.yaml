# A session cluster. It needs no high availability and no storage: the catalog holds all progress,
# and the control processes submit the jobs again.
apiVersion: v1
kind: ConfigMap
metadata: {name: flink}
data:
  properties: |
    jobmanager.rpc.address: flink-jobmanager
    blob.server.port: 6124
    jobmanager.memory.process.size: 1600m
    taskmanager.numberOfTaskSlots: 4
    taskmanager.memory.process.size: 4g
    taskmanager.memory.managed.size: 16m
    taskmanager.memory.jvm-metaspace.size: 512m
    heartbeat.interval: 2s
    heartbeat.timeout: 20s
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: flink-jobmanager}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: flink-jobmanager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: flink-jobmanager, app.kubernetes.io/part-of: tidecube}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 9999, runAsGroup: 9999, fsGroup: 9999, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: flink
          image: flink:2.2.1-java17
          args: [jobmanager]
          env: [{name: FLINK_PROPERTIES, valueFrom: {configMapKeyRef: {name: flink, key: properties}}}]
          ports:
            - {name: rpc, containerPort: 6123}
            - {name: blob, containerPort: 6124}
            - {name: rest, containerPort: 8081}
          livenessProbe: {tcpSocket: {port: rpc}, initialDelaySeconds: 60, failureThreshold: 6}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: v1
kind: Service
metadata: {name: flink-jobmanager}
spec:
  selector: {app.kubernetes.io/name: flink-jobmanager}
  ports:
    - {name: rpc, port: 6123}
    - {name: blob, port: 6124}
    - {name: rest, port: 8081}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: flink-taskmanager}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: flink-taskmanager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: flink-taskmanager, app.kubernetes.io/part-of: tidecube}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 9999, runAsGroup: 9999, fsGroup: 9999, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: flink
          image: flink:2.2.1-java17
          args: [taskmanager]
          env: [{name: FLINK_PROPERTIES, valueFrom: {configMapKeyRef: {name: flink, key: properties}}}]
          envFrom: [{secretRef: {name: tidecube-store}}]
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
# Flink asks for no credentials, and runs whatever it is sent beside the store's secrets.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: flink}
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [flink-jobmanager, flink-taskmanager]}]
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [flink-jobmanager, flink-taskmanager, tidecube-control]}
