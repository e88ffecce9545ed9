# What production runs.
namePrefix: prod-
resources:
  - ../base
configMapGenerator:
  - name: settings
    literals: [mode=fast]
