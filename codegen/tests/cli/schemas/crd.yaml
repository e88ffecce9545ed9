# Two documents, as a bundle has them.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: carts.shop.example
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Cart, plural: carts}
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [owner]
              properties:
                owner: {type: string}
                mode: {type: string, enum: [Open, Paid]}
                port: {x-kubernetes-int-or-string: true}
                items:
                  type: array
                  items: {type: object, properties: {count: {type: integer}}}
