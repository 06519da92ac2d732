# A namespace as the operator 0.1.0 left it. The batch shop has run. The task days has delivered one slot, failed one
# and owes two. The task minutes owes three, and its CronJob's Job waits. Both are paused.
# Left out: connections, finished Jobs, and what the API server assigns. TENANT stands for the namespace and database.
apiVersion: rowferry.io/v1alpha1
kind: BatchSyncTask
metadata:
  name: shop
spec:
  select:
    include:
    - a
    - b
  source:
    connection: shop
  target:
    connection: warehouse
    mode: Append
status:
  conditions:
  - lastTransitionTime: '2027-01-01T04:02:19Z'
    message: The spec is in force.
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-01T04:02:19Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Reconciling
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Stalled
  - lastTransitionTime: '2027-01-01T04:02:28Z'
    message: Every task's latest run succeeded.
    observedGeneration: 1
    reason: Succeeded
    status: 'True'
    type: Synced
  createdBy: kubectl-client-side-apply
  endTime: '2027-01-01T04:02:18Z'
  lastCompleteSlot: '2027-01-01T04:02:18Z'
  observedGeneration: 1
  phase: Completed
  startTime: '2027-01-01T04:02:18Z'
  synced: 2/2
  tasks:
    created: 2
    failed: 0
    total: 2
---
apiVersion: rowferry.io/v1alpha1
kind: SyncTask
metadata:
  annotations:
    rowferry.io/backfill: 2024-03-01/2024-03-02
    rowferry.io/pause-until: '2999-01-01T00:00:00Z'
  name: days
spec:
  schedule:
    daily:
      at: 02:00
    notAfter: '2024-12-31'
  source:
    connection: shop
    table: days
    where: day = '${slot:yyyy-MM-dd}'
  target:
    connection: warehouse
    mode: Append
status:
  conditions:
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: The spec is in force.
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Reconciling
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Stalled
  - lastTransitionTime: '2027-01-01T04:02:28Z'
    message: The source table TENANT.days does not exist in SyncConnection 'shop', or the login may not see it. Check its spelling and case, source.schema and the privileges.
    observedGeneration: 1
    reason: SourceMissing
    status: 'False'
    type: Synced
  cronExpression: 0 2 * * *
  history:
  - attempt: 1
    bytesRead: 10
    endTime: '2027-01-01T04:02:18Z'
    id: backfill:2024-02-27/2024-02-27@2024-02-27T02:00:00Z
    job: days-r7fe2259b5
    result: Succeeded
    rowsDeleted: 0
    rowsRead: 1
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 1
    seconds: 1.752
    slot: '2024-02-27T02:00:00Z'
  lastRun:
    attempt: 1
    bytesRead: 0
    endTime: '2027-01-01T04:02:28Z'
    id: backfill:2024-02-28/2024-02-28@2024-02-28T02:00:00Z
    job: days-ra0f5c52f3
    message: The source table TENANT.days does not exist in SyncConnection 'shop', or the login may not see it. Check its spelling and case, source.schema and the privileges.
    reason: SourceMissing
    result: Failed
    rowsDeleted: 0
    rowsRead: 0
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 0
    seconds: 2.205
    slot: '2024-02-28T02:00:00Z'
  lastSuccessTime: '2027-01-01T04:02:18Z'
  ledger:
    backlog: []
    failed:
    - backfill: backfill:2024-02-28/2024-02-28
      from: '2024-02-28T02:00:00Z'
      through: '2024-02-28T02:00:00Z'
    newestSuccess: '2024-02-27T02:00:00Z'
    openRuns:
    - attempts: 0
      cause: Backfill
      failures: 0
      id: backfill:2024-03-01/2024-03-02@2024-03-01T02:00:00Z
      since: '2027-01-01T04:02:30Z'
      slot: '2024-03-01T02:00:00Z'
    redo:
    - backfill: backfill:2024-03-01/2024-03-02
      from: '2024-03-02T02:00:00Z'
      through: '2024-03-02T02:00:00Z'
    requests:
      backfill: 2024-03-01/2024-03-02
    schedule: daily 02:00 UTC
    settledThrough: '2027-01-01T04:02:09Z'
    skipping: true
    toSkip: []
  observedGeneration: 1
  reason: Paused
  schedule: daily 02:00
  source: TENANT.days
  state: Queued
  target: public.days
  targetClaim: 0de7ab4f0fb2f26e
  totals:
    alreadyDone: 0
    bytesRead: 10
    failed: 1
    rowsDeleted: 0
    rowsRead: 1
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 1
    succeeded: 1
  waitingFor: 2999-01-01T00:00:00Z, the pause-until of SyncTask/days
---
apiVersion: rowferry.io/v1alpha1
kind: SyncTask
metadata:
  annotations:
    rowferry.io/pause-until: '2999-01-01T00:00:00Z'
  name: minutes
spec:
  schedule:
    cron: '* * * * *'
    notAfter: '2027-01-01T04:05:00Z'
  source:
    connection: shop
    query: SELECT '${slot:HH:mm}' AS minute
  target:
    connection: warehouse
    mode: Append
    table: minutes
status:
  conditions:
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: The spec is in force.
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Reconciling
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Stalled
  - lastTransitionTime: '2027-01-01T04:02:11Z'
    message: No run has ended yet.
    observedGeneration: 1
    reason: NoRunYet
    status: Unknown
    type: Synced
  cronExpression: '* * * * *'
  ledger:
    backlog:
    - from: '2027-01-01T04:04:00Z'
      through: '2027-01-01T04:05:00Z'
    failed: []
    openRuns:
    - attempts: 0
      cause: Slot
      failures: 0
      id: slot:2027-01-01T04:03:00Z
      since: '2027-01-01T04:03:00Z'
      slot: '2027-01-01T04:03:00Z'
    redo: []
    requests: {}
    schedule: '* * * * * UTC'
    settledThrough: '2027-01-01T04:05:00Z'
    skipping: true
    toSkip: []
  observedGeneration: 1
  reason: Paused
  schedule: '* * * * *'
  source: query
  state: Queued
  target: public.minutes
  targetClaim: 5574676160a04c61
  waitingFor: 2999-01-01T00:00:00Z, the pause-until of SyncTask/minutes
---
apiVersion: rowferry.io/v1alpha1
kind: SyncTask
metadata:
  annotations:
    rowferry.io/discovered: 'true'
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-a
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
spec:
  source:
    connection: shop
    table: a
  target:
    connection: warehouse
    mode: Append
status:
  conditions:
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: The spec is in force.
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Reconciling
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Stalled
  - lastTransitionTime: '2027-01-01T04:02:28Z'
    message: The latest run succeeded.
    observedGeneration: 1
    reason: Succeeded
    status: 'True'
    type: Synced
  lastRun:
    attempt: 1
    bytesRead: 2
    endTime: '2027-01-01T04:02:27Z'
    id: spec:3239c3dc776853dd
    job: shop-a-r4069cce7e
    result: Succeeded
    rowsDeleted: 0
    rowsRead: 2
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 2
    seconds: 3.164
    slot: '2027-01-01T04:02:18Z'
  lastSuccessTime: '2027-01-01T04:02:27Z'
  ledger:
    backlog: []
    failed: []
    newestSuccess: '2027-01-01T04:02:18Z'
    openRuns: []
    redo: []
    requests: {}
    skipping: false
    specRun: spec:3239c3dc776853dd
    specWork: fd4f915d5722fe95
    toSkip: []
  observedGeneration: 1
  source: TENANT.a
  state: Succeeded
  target: public.a
  targetClaim: 6c90b976a676e347
  totals:
    alreadyDone: 0
    bytesRead: 2
    failed: 0
    rowsDeleted: 0
    rowsRead: 2
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 2
    succeeded: 1
---
apiVersion: rowferry.io/v1alpha1
kind: SyncTask
metadata:
  annotations:
    rowferry.io/discovered: 'true'
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-b
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
spec:
  source:
    connection: shop
    table: b
  target:
    connection: warehouse
    mode: Append
status:
  conditions:
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: The spec is in force.
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Reconciling
  - lastTransitionTime: '2027-01-01T04:02:18Z'
    message: ''
    observedGeneration: 1
    reason: InForce
    status: 'False'
    type: Stalled
  - lastTransitionTime: '2027-01-01T04:02:28Z'
    message: The latest run succeeded.
    observedGeneration: 1
    reason: Succeeded
    status: 'True'
    type: Synced
  lastRun:
    attempt: 1
    bytesRead: 1
    endTime: '2027-01-01T04:02:27Z'
    id: spec:49a305357feb87fb
    job: shop-b-rf3c8aece5
    result: Succeeded
    rowsDeleted: 0
    rowsRead: 1
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 1
    seconds: 2.897
    slot: '2027-01-01T04:02:18Z'
  lastSuccessTime: '2027-01-01T04:02:27Z'
  ledger:
    backlog: []
    failed: []
    newestSuccess: '2027-01-01T04:02:18Z'
    openRuns: []
    redo: []
    requests: {}
    skipping: false
    specRun: spec:49a305357feb87fb
    specWork: 18311ab7fda68b4d
    toSkip: []
  observedGeneration: 1
  source: TENANT.b
  state: Succeeded
  target: public.b
  targetClaim: d69980f129aa076b
  totals:
    alreadyDone: 0
    bytesRead: 1
    failed: 0
    rowsDeleted: 0
    rowsRead: 1
    rowsRejected: 0
    rowsSkipped: 0
    rowsWritten: 1
    succeeded: 1
---
apiVersion: v1
data:
  ddl.sql: ''
  plan.json: '{"question":{"selection":"c8d8fb2349794f8a","listing":"a9c4a0c3d7b26e0e","detail":"","id":"c0727130939a6fc7","retry":"","time":"2027-01-01T04:02:11Z"},"defaultSchema":"TENANT","tables":[{"schema":"TENANT","name":"a"},{"schema":"TENANT","name":"b"}],"excluded":[],"failed":{}}'
  plan.txt: 'The batch shop at 2027-01-01T04:02:11Z. Tables selected: 2. For each task''s plan, set creation: Hold.

    '
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-plan
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-plan
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-plan
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
rules:
- apiGroups:
  - ''
  resourceNames:
  - shop-plan
  resources:
  - configmaps
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
  name: shop-plan
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: BatchSyncTask
    name: shop
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop-plan
subjects:
- kind: ServiceAccount
  name: shop-plan
  namespace: TENANT
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    rowferry.io/rendered: 5d76c32d4310ba4as/1
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/task: days
  name: days
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: SyncTask
    name: days
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 100
  jobTemplate:
    metadata:
      annotations:
        rowferry.io/owner: SyncTask/days
        rowferry.io/template: 5d76c32d4310ba4a
      labels:
        app.kubernetes.io/managed-by: rowferry
        rowferry.io/task: days
    spec:
      activeDeadlineSeconds: 87300
      backoffLimit: 0
      podFailurePolicy:
        rules:
        - action: FailJob
          onPodConditions:
          - status: 'True'
            type: DisruptionTarget
      suspend: true
      template:
        metadata:
          annotations:
            rowferry.io/owner: SyncTask/days
            rowferry.io/spec: '{"version":1,"task":"days","spec":{"source":{"connection":"shop","table":"days","where":"day = ''${slot:yyyy-MM-dd}''"},"target":{"connection":"warehouse","mode":"Append"},"schedule":{"daily":{"at":"02:00"},"notAfter":"2024-12-31"}},"source":{"name":"shop","spec":{"type":"mysql","host":"localhost","port":23306,"database":"TENANT","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}},"target":{"name":"warehouse","spec":{"type":"postgresql","host":"localhost","port":25432,"database":"TENANT","access":"ReadWrite","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}}}'
          labels:
            app.kubernetes.io/managed-by: rowferry
            rowferry.io/task: days
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - pod-run
            - --spec
            - /run/rowferry/spec/run.json
            - --admission
            - /run/rowferry/spec/admission.json
            - --connections
            - /run/rowferry/connections
            - --report
            - /dev/termination-log
            image: rowferry-runner:0.1.0
            imagePullPolicy: IfNotPresent
            name: runner
            resources:
              limits:
                memory: 1Gi
              requests:
                cpu: 250m
                memory: 512Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /tmp
              name: rowferry-tmp
            - mountPath: /run/rowferry/spec
              name: rowferry-spec
              readOnly: true
            - mountPath: /run/rowferry/connections
              name: rowferry-connections
              readOnly: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: false
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          volumes:
          - emptyDir: {}
            name: rowferry-tmp
          - downwardAPI:
              defaultMode: 420
              items:
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/admission']
                path: admission.json
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/spec']
                path: run.json
            name: rowferry-spec
          - name: rowferry-connections
            projected:
              defaultMode: 420
              sources:
              - secret:
                  items:
                  - key: username
                    path: source/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: source/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: source/ca.crt
                  name: database-ca
              - secret:
                  items:
                  - key: username
                    path: target/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: target/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: target/ca.crt
                  name: database-ca
  schedule: 0 2 * * *
  successfulJobsHistoryLimit: 100
  suspend: true
  timeZone: UTC
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    rowferry.io/rendered: dcff7ae8ce184f76/1
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/task: minutes
  name: minutes
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: SyncTask
    name: minutes
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 100
  jobTemplate:
    metadata:
      annotations:
        rowferry.io/owner: SyncTask/minutes
        rowferry.io/template: dcff7ae8ce184f76
      labels:
        app.kubernetes.io/managed-by: rowferry
        rowferry.io/task: minutes
    spec:
      activeDeadlineSeconds: 87300
      backoffLimit: 0
      podFailurePolicy:
        rules:
        - action: FailJob
          onPodConditions:
          - status: 'True'
            type: DisruptionTarget
      suspend: true
      template:
        metadata:
          annotations:
            rowferry.io/owner: SyncTask/minutes
            rowferry.io/spec: '{"version":1,"task":"minutes","spec":{"source":{"connection":"shop","query":"SELECT ''${slot:HH:mm}'' AS minute"},"target":{"connection":"warehouse","table":"minutes","mode":"Append"},"schedule":{"cron":"* * * * *","notAfter":"2027-01-01T04:05:00Z"}},"source":{"name":"shop","spec":{"type":"mysql","host":"localhost","port":23306,"database":"TENANT","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}},"target":{"name":"warehouse","spec":{"type":"postgresql","host":"localhost","port":25432,"database":"TENANT","access":"ReadWrite","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}}}'
          labels:
            app.kubernetes.io/managed-by: rowferry
            rowferry.io/task: minutes
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - pod-run
            - --spec
            - /run/rowferry/spec/run.json
            - --admission
            - /run/rowferry/spec/admission.json
            - --connections
            - /run/rowferry/connections
            - --report
            - /dev/termination-log
            image: rowferry-runner:0.1.0
            imagePullPolicy: IfNotPresent
            name: runner
            resources:
              limits:
                memory: 1Gi
              requests:
                cpu: 250m
                memory: 512Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /tmp
              name: rowferry-tmp
            - mountPath: /run/rowferry/spec
              name: rowferry-spec
              readOnly: true
            - mountPath: /run/rowferry/connections
              name: rowferry-connections
              readOnly: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: false
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          volumes:
          - emptyDir: {}
            name: rowferry-tmp
          - downwardAPI:
              defaultMode: 420
              items:
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/admission']
                path: admission.json
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/spec']
                path: run.json
            name: rowferry-spec
          - name: rowferry-connections
            projected:
              defaultMode: 420
              sources:
              - secret:
                  items:
                  - key: username
                    path: source/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: source/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: source/ca.crt
                  name: database-ca
              - secret:
                  items:
                  - key: username
                    path: target/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: target/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: target/ca.crt
                  name: database-ca
  schedule: '* * * * *'
  successfulJobsHistoryLimit: 100
  suspend: false
  timeZone: UTC
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    rowferry.io/rendered: 54882a51412db262s/1
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
    rowferry.io/task: shop-a
  name: shop-a
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: SyncTask
    name: shop-a
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 100
  jobTemplate:
    metadata:
      annotations:
        rowferry.io/owner: SyncTask/shop-a
        rowferry.io/template: 54882a51412db262
      labels:
        app.kubernetes.io/managed-by: rowferry
        rowferry.io/batch: shop
        rowferry.io/task: shop-a
    spec:
      activeDeadlineSeconds: 87300
      backoffLimit: 0
      podFailurePolicy:
        rules:
        - action: FailJob
          onPodConditions:
          - status: 'True'
            type: DisruptionTarget
      suspend: true
      template:
        metadata:
          annotations:
            rowferry.io/owner: SyncTask/shop-a
            rowferry.io/spec: '{"version":1,"task":"shop-a","spec":{"source":{"connection":"shop","table":"a"},"target":{"connection":"warehouse","mode":"Append"}},"source":{"name":"shop","spec":{"type":"mysql","host":"localhost","port":23306,"database":"TENANT","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}},"target":{"name":"warehouse","spec":{"type":"postgresql","host":"localhost","port":25432,"database":"TENANT","access":"ReadWrite","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}}}'
          labels:
            app.kubernetes.io/managed-by: rowferry
            rowferry.io/batch: shop
            rowferry.io/task: shop-a
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - pod-run
            - --spec
            - /run/rowferry/spec/run.json
            - --admission
            - /run/rowferry/spec/admission.json
            - --connections
            - /run/rowferry/connections
            - --report
            - /dev/termination-log
            image: rowferry-runner:0.1.0
            imagePullPolicy: IfNotPresent
            name: runner
            resources:
              limits:
                memory: 1Gi
              requests:
                cpu: 250m
                memory: 512Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /tmp
              name: rowferry-tmp
            - mountPath: /run/rowferry/spec
              name: rowferry-spec
              readOnly: true
            - mountPath: /run/rowferry/connections
              name: rowferry-connections
              readOnly: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: false
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          volumes:
          - emptyDir: {}
            name: rowferry-tmp
          - downwardAPI:
              defaultMode: 420
              items:
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/admission']
                path: admission.json
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/spec']
                path: run.json
            name: rowferry-spec
          - name: rowferry-connections
            projected:
              defaultMode: 420
              sources:
              - secret:
                  items:
                  - key: username
                    path: source/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: source/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: source/ca.crt
                  name: database-ca
              - secret:
                  items:
                  - key: username
                    path: target/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: target/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: target/ca.crt
                  name: database-ca
  schedule: '@yearly'
  successfulJobsHistoryLimit: 100
  suspend: true
  timeZone: UTC
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    rowferry.io/rendered: b2ef69f206807847s/1
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/batch: shop
    rowferry.io/task: shop-b
  name: shop-b
  ownerReferences:
  - apiVersion: rowferry.io/v1alpha1
    controller: true
    kind: SyncTask
    name: shop-b
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 100
  jobTemplate:
    metadata:
      annotations:
        rowferry.io/owner: SyncTask/shop-b
        rowferry.io/template: b2ef69f206807847
      labels:
        app.kubernetes.io/managed-by: rowferry
        rowferry.io/batch: shop
        rowferry.io/task: shop-b
    spec:
      activeDeadlineSeconds: 87300
      backoffLimit: 0
      podFailurePolicy:
        rules:
        - action: FailJob
          onPodConditions:
          - status: 'True'
            type: DisruptionTarget
      suspend: true
      template:
        metadata:
          annotations:
            rowferry.io/owner: SyncTask/shop-b
            rowferry.io/spec: '{"version":1,"task":"shop-b","spec":{"source":{"connection":"shop","table":"b"},"target":{"connection":"warehouse","mode":"Append"}},"source":{"name":"shop","spec":{"type":"mysql","host":"localhost","port":23306,"database":"TENANT","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}},"target":{"name":"warehouse","spec":{"type":"postgresql","host":"localhost","port":25432,"database":"TENANT","access":"ReadWrite","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}}}'
          labels:
            app.kubernetes.io/managed-by: rowferry
            rowferry.io/batch: shop
            rowferry.io/task: shop-b
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - pod-run
            - --spec
            - /run/rowferry/spec/run.json
            - --admission
            - /run/rowferry/spec/admission.json
            - --connections
            - /run/rowferry/connections
            - --report
            - /dev/termination-log
            image: rowferry-runner:0.1.0
            imagePullPolicy: IfNotPresent
            name: runner
            resources:
              limits:
                memory: 1Gi
              requests:
                cpu: 250m
                memory: 512Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /tmp
              name: rowferry-tmp
            - mountPath: /run/rowferry/spec
              name: rowferry-spec
              readOnly: true
            - mountPath: /run/rowferry/connections
              name: rowferry-connections
              readOnly: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: false
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          volumes:
          - emptyDir: {}
            name: rowferry-tmp
          - downwardAPI:
              defaultMode: 420
              items:
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/admission']
                path: admission.json
              - fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.annotations['rowferry.io/spec']
                path: run.json
            name: rowferry-spec
          - name: rowferry-connections
            projected:
              defaultMode: 420
              sources:
              - secret:
                  items:
                  - key: username
                    path: source/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: source/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: source/ca.crt
                  name: database-ca
              - secret:
                  items:
                  - key: username
                    path: target/username
                  name: login
              - secret:
                  items:
                  - key: password
                    path: target/password
                  name: login
              - configMap:
                  items:
                  - key: ca.crt
                    path: target/ca.crt
                  name: database-ca
  schedule: '@yearly'
  successfulJobsHistoryLimit: 100
  suspend: true
  timeZone: UTC
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    batch.kubernetes.io/cronjob-scheduled-timestamp: '2027-01-01T04:03:00Z'
    rowferry.io/owner: SyncTask/minutes
    rowferry.io/template: dcff7ae8ce184f76
  labels:
    app.kubernetes.io/managed-by: rowferry
    rowferry.io/task: minutes
  name: minutes-29979603
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: CronJob
    name: minutes
spec:
  activeDeadlineSeconds: 87300
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podFailurePolicy:
    rules:
    - action: FailJob
      onPodConditions:
      - status: 'True'
        type: DisruptionTarget
  podReplacementPolicy: Failed
  suspend: true
  template:
    metadata:
      annotations:
        rowferry.io/owner: SyncTask/minutes
        rowferry.io/spec: '{"version":1,"task":"minutes","spec":{"source":{"connection":"shop","query":"SELECT ''${slot:HH:mm}'' AS minute"},"target":{"connection":"warehouse","table":"minutes","mode":"Append"},"schedule":{"cron":"* * * * *","notAfter":"2027-01-01T04:05:00Z"}},"source":{"name":"shop","spec":{"type":"mysql","host":"localhost","port":23306,"database":"TENANT","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}},"target":{"name":"warehouse","spec":{"type":"postgresql","host":"localhost","port":25432,"database":"TENANT","access":"ReadWrite","credentials":{"secretName":"login"},"tls":{"ca":{"configMapName":"database-ca"}}}}}'
      labels:
        app.kubernetes.io/managed-by: rowferry
        batch.kubernetes.io/job-name: minutes-29979603
        job-name: minutes-29979603
        rowferry.io/task: minutes
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - pod-run
        - --spec
        - /run/rowferry/spec/run.json
        - --admission
        - /run/rowferry/spec/admission.json
        - --connections
        - /run/rowferry/connections
        - --report
        - /dev/termination-log
        image: rowferry-runner:0.1.0
        imagePullPolicy: IfNotPresent
        name: runner
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 250m
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: rowferry-tmp
        - mountPath: /run/rowferry/spec
          name: rowferry-spec
          readOnly: true
        - mountPath: /run/rowferry/connections
          name: rowferry-connections
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 30
      volumes:
      - emptyDir: {}
        name: rowferry-tmp
      - downwardAPI:
          defaultMode: 420
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['rowferry.io/admission']
            path: admission.json
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['rowferry.io/spec']
            path: run.json
        name: rowferry-spec
      - name: rowferry-connections
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: username
                path: source/username
              name: login
          - secret:
              items:
              - key: password
                path: source/password
              name: login
          - configMap:
              items:
              - key: ca.crt
                path: source/ca.crt
              name: database-ca
          - secret:
              items:
              - key: username
                path: target/username
              name: login
          - secret:
              items:
              - key: password
                path: target/password
              name: login
          - configMap:
              items:
              - key: ca.crt
                path: target/ca.crt
              name: database-ca
