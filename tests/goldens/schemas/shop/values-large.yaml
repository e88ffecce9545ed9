replicas: 5
settings:
  debug: verbose
  workers: 8
cache:
  enabled: yes
notInTheChart: [kept]
