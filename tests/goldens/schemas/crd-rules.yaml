apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  names: {kind: Pool, plural: pools}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [zone]
              x-kubernetes-validations:
                - {rule: self.min <= self.max, message: min must not be above max, fieldPath: .min}
                - {rule: self.zone == oldSelf.zone}
              properties:
                zone: {type: string, pattern: '^[a-z]+$'}
                min: {type: integer, minimum: 0, default: 1}
                max: {type: integer, default: 3}
                ranges:
                  type: array
                  x-kubernetes-list-type: set
                  items: {type: string, format: cidr}
            status:
              type: object
              properties:
                ready: {type: integer, minimum: 0}
