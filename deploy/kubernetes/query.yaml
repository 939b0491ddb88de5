# Query servers hold only caches. Run any number.
apiVersion: apps/v1
kind: Deployment
metadata: {name: tidecube-query}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: tidecube-query}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tidecube-query, app.kubernetes.io/part-of: tidecube}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: tidecube
          image: tidecube
          args: [serve, --config, /etc/tidecube/cluster.yaml, --roles, query, --bind, 0.0.0.0]
          env: [{name: TIDECUBE_HEAP, value: 4g}]
          envFrom: [{secretRef: {name: tidecube-store}}]
          ports:
            - {name: http, containerPort: 7070}
            - {name: postgres, containerPort: 5433}
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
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
metadata: {name: tidecube-query}
spec:
  selector: {app.kubernetes.io/name: tidecube-query}
  ports:
    - {name: http, port: 7070}
    - {name: postgres, port: 5433}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: tidecube-query}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tidecube-query}
