# An object of each common kind, spelled as charts and `kubectl get` spell them: with empty and null
# values, quantities that the server respells, and fields that only the server sets.
apiVersion: v1
kind: Namespace
metadata: {name: extra, namespace: kinds, creationTimestamp: null, labels: {team: web}}
spec: {finalizers: [example.com/audit]}
status: {phase: Active}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: kinds, annotations: {}, uid: 3f0c6d1e-0000-4000-8000-000000000001, resourceVersion: "7"}
data: {host: "", readOnly: "false", status: "1000m"}
binaryData: {}
immutable: false
---
apiVersion: v1
kind: Secret
metadata: {name: included, namespace: kinds}
type: ""
data: {key: AAEC, user: b2xk}
stringData: {user: shop, password: planted-in-yaml, empty: ""}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: kinds}
automountServiceAccountToken: false
imagePullSecrets: []
secrets: null
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: kinds}
spec:
  type: ClusterIP
  clusterIP: ""
  externalIPs: []
  loadBalancerIP: ""
  publishNotReadyAddresses: false
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http, nodePort: null}
    - {name: metrics, port: 9090, targetPort: 9090, protocol: "", nodePort: 0}
    - {name: admin, port: 9091, targetPort: 0}
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Pod
metadata: {name: debug, namespace: kinds}
spec:
  tolerations: [{key: dedicated, operator: Exists, value: "", effect: ""}]
  containers:
    - name: debug
      image: example.com/debug:1
      stdin: false
      tty: false
      env: [{name: EMPTY, value: ""}]
      resources: {requests: {cpu: 0.5}, limits: {cpu: 1000m, memory: 0.5Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: files, namespace: kinds, finalizers: [example.com/backup]}
spec:
  capacity: {storage: 1024Gi}
  accessModes: [ReadWriteMany]
  storageClassName: ""
  mountOptions: []
  csi: {driver: files.example.com, volumeHandle: files, readOnly: false, fsType: "", volumeAttributes: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: files, namespace: kinds}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ""
  volumeName: ""
  resources: {requests: {storage: 1.5Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: limited}
spec:
  hard: {pods: 1000, requests.cpu: "2.5", limits.memory: 2048Mi, requests.storage: 1e3}
  scopes: []
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: limited}
spec:
  limits:
    - type: Container
      max: {cpu: 2000m, memory: 1.5Gi}
      min: {cpu: 100u}
      default: {cpu: 0.5}
      defaultRequest: {cpu: 0.1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: kinds, generation: 4}
spec:
  replicas: 0
  minReadySeconds: 0
  paused: false
  strategy: {}
  selector: {matchLabels: {app: web}, matchExpressions: []}
  template:
    metadata: {creationTimestamp: null, labels: {app: web}, annotations: {}}
    spec:
      hostNetwork: false
      priorityClassName: ""
      nodeSelector: {}
      affinity: {}
      tolerations: []
      securityContext: {runAsUser: 0}
      initContainers: null
      containers:
        - name: web
          image: example.com/web:1
          args: ["", --verbose]
          imagePullPolicy: ""
          ports: [{name: http, containerPort: 8080, hostPort: 0}]
          env:
            - {name: EMPTY, value: ""}
            - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}
          resources: {requests: {cpu: 0.25, memory: 1.1Gi}, limits: {cpu: 2, memory: 2000M}}
          readinessProbe:
            initialDelaySeconds: 0
            httpGet: {path: /, port: http, host: "", httpHeaders: [{name: Accept, value: ""}]}
          securityContext: {privileged: false, capabilities: {add: [], drop: [ALL]}}
          volumeMounts: [{name: cache, mountPath: /cache, readOnly: false, subPath: ""}]
      volumes:
        - {name: cache, emptyDir: {medium: "", sizeLimit: 0.5Gi}}
        - {name: scratch, emptyDir: {}}
        - {name: host, hostPath: {path: /var/log, type: ""}}
        - {name: inline, csi: {driver: files.example.com, readOnly: false}}
status: {replicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: kinds}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: "example.com/db:1", resources: {}}]}
  volumeClaimTemplates:
    - metadata: {name: data, creationTimestamp: null}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10240Mi}}}
      status: {}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: kinds, annotations: {owner: platform}}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostPID: false
      tolerations: [{key: "", operator: Exists}]
      containers: [{name: agent, image: "example.com/agent:1", command: []}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: kinds}
spec:
  backoffLimit: 0
  suspend: false
  template:
    metadata: {labels: {app: migrate}}
    spec: {restartPolicy: Never, containers: [{name: migrate, image: "example.com/web:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: kinds}
spec:
  schedule: "@daily"
  successfulJobsHistoryLimit: 0
  jobTemplate:
    metadata: {creationTimestamp: null}
    spec:
      template:
        metadata: {labels: {app: report}}
        spec:
          restartPolicy: OnFailure
          containers:
            - {name: report, image: "example.com/report:1", env: [{name: TO, value: ""}], resources: {limits: {cpu: "1.0"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: db, namespace: kinds}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}
  maxReplicas: 4
  behavior: {scaleUp: {stabilizationWindowSeconds: 0}}
  metrics:
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 0.5Gi}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "10000"}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: kinds}
spec: {maxUnavailable: 0, selector: {matchLabels: {}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: kinds}
spec:
  tls: [{hosts: [], secretName: ""}]
  rules:
    - host: ""
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http, number: 0}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: public}
spec: {controller: example.com/ingress}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: open, namespace: kinds}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress: [{from: [], ports: []}, {from: [{namespaceSelector: {matchLabels: {}}}]}]
  egress: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: web, namespace: kinds}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web, namespace: kinds}
roleRef: {apiGroup: "", kind: Role, name: web}
subjects: [{apiGroup: "", kind: ServiceAccount, name: web, namespace: ""}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: monitoring, namespace: kinds}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/monitoring: "true"}}]}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: monitoring}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: monitoring}
subjects: []
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {fsType: ""}
allowVolumeExpansion: false
mountOptions: []
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 0
globalDefault: false
description: ""
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead: {podFixed: {cpu: 0.25}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {caBundle: "", service: {name: web, namespace: kinds}}
    namespaceSelector: {}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [DELETE], resources: [widgets]}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com, creationTimestamp: null}
spec:
  group: example.com
  scope: Namespaced
  preserveUnknownFields: false
  names: {kind: Widget, plural: widgets, shortNames: []}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Size, type: string, jsonPath: .spec.size, priority: 0}]
      schema:
        openAPIV3Schema:
          type: object
          description: ""
          properties:
            spec:
              type: object
              required: []
              properties:
                description: {type: string, default: "", nullable: false}
                default: {type: array, items: {type: string}, description: ""}
                size: {type: integer, minimum: 0}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}
