apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    # The only way in.
    - port: 80
---
apiVersion: v1
kind: ServiceAccount
metadata:
  # It needs no role.
  name: web
