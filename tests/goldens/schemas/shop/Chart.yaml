apiVersion: v2
name: shop
description: A small chart with one of everything that a release must handle.
version: 1.2.0
appVersion: "3.1"
dependencies:
  - name: store
    alias: cache
    version: 0.1.0
    condition: cache.enabled
