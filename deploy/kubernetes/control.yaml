# Control processes share the cubes through the catalog, and take over from each other.
apiVersion: apps/v1
kind: Deployment
metadata: {name: tidecube-control}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: tidecube-control}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tidecube-control, app.kubernetes.io/part-of: tidecube}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: tidecube
          image: tidecube
          args: [serve, --config, /etc/tidecube/cluster.yaml, --roles, control, --bind, 0.0.0.0]
          env: [{name: TIDECUBE_HEAP, value: 2g}]
          envFrom: [{secretRef: {name: tidecube-store}}]
          ports:
            - {name: http, containerPort: 7070}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 3Gi}
          startupProbe: {httpGet: {path: /health, port: http}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 90}
          readinessProbe: {httpGet: {path: /health, port: http}, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: http}, failureThreshold: 6}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: config, mountPath: /etc/tidecube, readOnly: true}
            - {name: scratch, mountPath: /var/lib/tidecube}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: tidecube}}
        - {name: scratch, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: tidecube-control}
spec:
  selector: {app.kubernetes.io/name: tidecube-control}
  ports:
    - {name: http, port: 7070}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: tidecube-control}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tidecube-control}
