# How many pods serve the shop.
replicas: 1

image:
  # -- Where the image is.
  repository: example.com/shop
  tag: "" # The chart's `appVersion` if it is empty.

# A label here replaces one of the chart's own.
labels: {}

# Whatever the shop's configuration file takes.
settings:
  debug: no

# What the shop signs sessions with. Each rendering makes one up if it is null.
sessionKey: fixed

# Notes the time of rendering in an annotation.
stamp: false

cache:
  enabled: false
