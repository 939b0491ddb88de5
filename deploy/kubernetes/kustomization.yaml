# Edit cluster.yaml and the image, make the two secrets, then: kubectl apply -k .  See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tidecube
resources: [control.yaml, query.yaml, users.yaml, flink.yaml]
images:
  - {name: tidecube, newName: registry.example.com/tidecube, newTag: 0.1.0}
configMapGenerator:
  - {name: tidecube, files: [cluster.yaml]}
