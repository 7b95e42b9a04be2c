apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
---
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  password: bWFkZS11cA==
stringData:
  port: 5432
