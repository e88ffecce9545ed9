# Values that have more than one spelling, and objects that cannot be typed.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata: {name: keys, creationTimestamp: null, labels: {}}
    data: {text: aGk=, binary: /wAB, empty: ""}
  - apiVersion: v1
    kind: Secret
    metadata: {name: wrapped}
    data: {text: "aGVs\nbG8="}
---
apiVersion: v1
kind: Pod
metadata:
  name: odd
  annotations: {quotes: "\"#\"## {} \\", lines: "a\r\n\tb \n\n", "on": "no"}
spec:
  activeDeadlineSeconds: 5000000000
  tolerations: [{}, {operator: Exists}]
  containers:
    - name: a
      image: a
      args: []
      resources: {limits: {cpu: 0.5, memory: 1Gi, example.com/x: 2}}
      readinessProbe: {tcpSocket: {port: web}}
      livenessProbe: {tcpSocket: {port: 80}}
  volumes: [{name: a, emptyDir: {}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.shop.example}
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Cart, plural: carts}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            open: {type: object, additionalProperties: true, default: {a: [1, null, {}]}}
            counts: {type: object, additionalProperties: {type: integer, minimum: -1.5}}
            any: {type: object, additionalProperties: {}}
            names: {type: array, items: {type: string, enum: [a, b]}}
---
apiVersion: shop.example/v1
kind: Cart
metadata: {name: a}
names: [a]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: patch}
spec: {replicas: 2}
