# A server refuses to listen on the network until the store has a user.
apiVersion: batch/v1
kind: Job
metadata: {name: tidecube-users}
spec:
  # A job cannot be changed, so it must be gone before the next apply.
  ttlSecondsAfterFinished: 10
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: tidecube
          image: tidecube
          command: [add-users, /etc/tidecube/cluster.yaml]
          envFrom: [{secretRef: {name: tidecube-store}}, {secretRef: {name: tidecube-users}}]
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: config, mountPath: /etc/tidecube, readOnly: true}
            - {name: scratch, mountPath: /var/lib/tidecube}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: tidecube}}
        - {name: scratch, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
