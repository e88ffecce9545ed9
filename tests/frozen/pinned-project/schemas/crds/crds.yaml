apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  names: {kind: Backup, plural: backups}
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: use example.com/v1
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A copy of a volume.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [port]
              oneOf: [{required: [bucket]}, {required: [volume]}]
              properties:
                bucket: {type: string}
                volume: {type: string}
                port: {x-kubernetes-int-or-string: true}
                size: {x-kubernetes-int-or-string: true, pattern: '^[0-9]+([KMGTPE]i)?$'}
                keep: {type: integer, nullable: true, default: 5}
                match: {type: string, enum: ["", "=", "!=", "=~", "*"]}
                tags:
                  type: object
                  additionalProperties: {type: object, additionalProperties: {type: string}}
                values: {x-kubernetes-preserve-unknown-fields: true}
                hook:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
