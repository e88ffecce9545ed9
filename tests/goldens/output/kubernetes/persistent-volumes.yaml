apiVersion: v1
kind: PersistentVolume
metadata:
  name: aws
spec:
  accessModes:
  - ReadWriteOnce
  - ReadOnlyMany
  awsElasticBlockStore:
    fsType: ext4
    partition: 1
    readOnly: true
    volumeID: vol-0123
  capacity:
    storage: 50Gi
  claimRef:
    name: aws
    namespace: shop
  mountOptions:
  - ro
  - soft
  persistentVolumeReclaimPolicy: Retain
  storageClassName: fast
  volumeMode: Filesystem
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: azure
spec:
  accessModes:
  - ReadWriteOnce
  - ReadOnlyMany
  azureDisk:
    cachingMode: None
    diskName: data
    diskURI: https://example.com/vhds/data.vhd
    fsType: ext4
    kind: Shared
    readOnly: false
  capacity:
    storage: 50Gi
  claimRef:
    name: azure
    namespace: shop
  mountOptions:
  - ro
  - soft
  persistentVolumeReclaimPolicy: Retain
  storageClassName: fast
  volumeMode: Filesystem
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: gce
spec:
  accessModes:
  - ReadWriteOnce
  - ReadOnlyMany
  capacity:
    storage: 50Gi
  claimRef:
    name: gce
    namespace: shop
  gcePersistentDisk:
    fsType: xfs
    partition: 0
    pdName: data
    readOnly: true
  mountOptions:
  - ro
  - soft
  persistentVolumeReclaimPolicy: Retain
  storageClassName: fast
  volumeMode: Filesystem
